"""Recognise secret texts, and remove them from whatever chartgen stores or reports.

A text is secret if a Secret holds it, or if it is evidently a credential.
"""

import re
from base64 import b64decode
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import unquote

from chartgen.kube.credentials import can_be_credential, credential_spans, named_parts, named_texts
from chartgen.kube.manifests import group_of, name_of, namespace_of
from chartgen.kube.text_search import Span, TextSearch, merge_spans, replace_spans
from chartgen.tree.paths import Map, dig, leaves

# Returns the replacement for a secret, given its field's name, the field's text and its span.
StandIn = Callable[[str, str, Span], str]

SHORTEST_TO_SEARCH = 6  # A shorter text could be a part of another by chance.
# Tools keep a copy of the whole object here. It may be compressed or hold older values, so a search
# would miss the secrets in it.
_WHOLE_COPY_ANNOTATIONS = (
    "kubectl.kubernetes.io/last-applied-configuration",
    "kapp.k14s.io/original",
    "objectset.rio.cattle.io/applied",
    "banzaicloud.com/last-applied",
    "openshift.io/token-secret.value",
)
# Keys whose value names an object, is a plain setting, or is a credential, in that order.
_NAMING_KEY = re.compile(r"name(space)?s?\Z", re.IGNORECASE)
_SETTING_KEY = re.compile(r"(name|namespace|user|host|port|database|region)\Z", re.IGNORECASE)
_CREDENTIAL_KEY = re.compile(r"pass|pwd?\Z|secret|token|key\Z|auth\Z|credential", re.IGNORECASE)
_PUBLIC_FIELDS = ("key", "kind", "apiVersion", "image")
# A short word, number or version, or any text of up to 5 characters. These occur by chance.
_COMMON_TEXT = re.compile(r"[A-Za-z][a-z]{0,13}|[A-Z]{1,14}|\d{1,6}|\d+(\.\d+)+|.{1,5}")
_CERTIFICATES = re.compile(r"(-+BEGIN CERTIFICATE-+[\w+/=\s]+-+END CERTIFICATE-+\s*)+")
_PRIVATE_KEY_LINE = re.compile(r"^ *([A-Za-z\d+/]{40,}=*)\r?$", re.MULTILINE)


def is_secret(manifest: Map) -> bool:
    return str(manifest.get("kind")).lower() == "secret" and not group_of(manifest)


def secret_texts(objects: Iterable[Map]) -> set[str]:
    """Collect the decoded values of all the Secrets among the objects."""
    texts: set[str] = set()
    for secret in filter(is_secret, objects):
        texts.update(text for _, text in _decoded_entries(secret))
    return texts


class SecretTexts:
    """Collects secret texts, and finds or hides them in other data.

    A password can be a word such as `postgres`, which also names an image or a user. Such a word
    is public: it is hidden only where it is evidently the credential.
    """

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._texts = set(texts)
        self._public: set[str] = set()
        self._search: TextSearch | None = None

    def __or__(self, other: "SecretTexts") -> "SecretTexts":
        both = SecretTexts(self._texts | other._texts)
        both._public = self._public | other._public
        return both

    def count(self) -> int:
        """Return a number that grows whenever the results of `hide` may have changed."""
        return len(self._texts) + len(self._public) if self._texts else 0

    def add_names(self, names: Iterable[str]) -> None:
        """Mark names as public: they are hidden only where they are evidently a credential."""
        self._public.update(names)
        self._search = None

    def add_secrets(self, objects: Collection[Map], made_up: Collection[str] = ()) -> None:
        """Add the data of the Secrets among the objects.

        `made_up` holds sample values that chartgen invented, which are never secret.
        """
        names: set[str] = set()
        for manifest in objects:
            names.update((name_of(manifest), namespace_of(manifest)))
        self.add_names(names)
        for secret in filter(is_secret, objects):
            for key, text in _decoded_entries(secret):
                self._add(_texts_to_hide(key, text.strip(), names), made_up)
                self.add_credentials([{key: text}], made_up)

    def add_credentials(self, trees: Iterable[Map], made_up: Collection[str] = ()) -> None:
        """Add the evident credentials in objects or values, except for the texts in `made_up`."""
        searchable = [_searchable_part(tree) for tree in trees]
        for name, text in set(named_texts(searchable)):
            credentials = [text[start:end] for start, end in credential_spans(text, name)]
            self._add(credentials, made_up)
            if name in _PUBLIC_FIELDS or _SETTING_KEY.search(name):
                self._public.update(filter(_COMMON_TEXT.fullmatch, re.findall(r"[^\W_]+", text)))
        self._search = None

    def spans(self, text: str, name: str = "") -> list[Span]:
        """Find the spans of the secrets in the text of the field `name`."""
        if self._search is None:
            sought = self._texts - self._public
            words = set(filter(_COMMON_TEXT.fullmatch, sought))
            self._search = TextSearch(sought - words, words)
        spans = list(self._search.spans(text))
        for start, end in credential_spans(text, name):
            if text[start:end] in self._texts:
                spans.append((start, end))
        return merge_spans(spans)

    def hide(self, tree: Any, stand_in: str | StandIn, name: str = "") -> Any:
        """Replace each secret in a text or in plain data, keys included, with `stand_in`.

        `name` is the field that holds `tree`. The original is not changed.
        """
        if not self._texts:
            return tree
        if isinstance(tree, list):
            children = named_parts(tree, name)
            return [self.hide(child, stand_in, inner_name) for _, inner_name, child in children]
        if isinstance(tree, dict):
            return {
                self.hide(key, stand_in): self.hide(child, stand_in, inner_name)
                for key, inner_name, child in named_parts(tree, name)
            }
        is_long_number = type(tree) is int and not _COMMON_TEXT.fullmatch(str(tree))
        is_secret_number = is_long_number and str(tree) in self._texts
        if not (isinstance(tree, str) or is_secret_number):
            return tree
        text = str(tree)
        spans = self.spans(text, name)
        if not spans:
            return tree
        if isinstance(stand_in, str):
            return replace_spans(text, spans, lambda _: stand_in)
        return replace_spans(text, spans, partial(stand_in, name, text))

    def annotations_in(self, manifest: Map) -> Iterator[tuple[Map, str]]:
        """List an object's annotations that hold a secret, each as the annotations map and a key.

        In a Secret's own annotations, even its user name or its host counts as secret.
        """
        texts = secret_texts([manifest]) - {name_of(manifest), namespace_of(manifest)}
        short = {text for text in texts if len(text) < SHORTEST_TO_SEARCH}
        data_search = TextSearch(text.strip() for text in texts - short)
        for annotations in _annotation_maps(manifest):
            for key, value in list(annotations.items()):
                text = str(value or "")
                is_whole_copy = is_secret(manifest) and (
                    key in _WHOLE_COPY_ANNOTATIONS or _is_secret_json(text)
                )
                has_copy = text in short or data_search.spans(text) or self.spans(text, key)
                if text and (is_whole_copy or (has_copy and not _NAMING_KEY.search(key))):
                    yield annotations, key

    def _add(self, texts: Iterable[str], made_up: Collection[str]) -> None:
        for text in texts:
            if text not in made_up:
                self._texts |= {text, unquote(text)}


def _texts_to_hide(key: str, text: str, names: Collection[str]) -> list[str]:
    """List the texts to hide for one entry of a Secret: its value, and the lines of a private key.

    The list is empty for what a Secret holds only for convenience: a host, a common word, an
    object's name or a certificate.
    """
    if _SETTING_KEY.search(key) or _CERTIFICATES.fullmatch(text):
        return []
    is_common = bool(_COMMON_TEXT.fullmatch(text))
    if _CREDENTIAL_KEY.search(key):
        is_harmless = is_common and not can_be_credential(text)
    else:
        is_harmless = is_common or any(text in name for name in names)
    if is_harmless:
        return []
    key_lines = _PRIVATE_KEY_LINE.findall(_CERTIFICATES.sub("", text))
    return [text, *key_lines]


def _searchable_part(tree: Map) -> Map:
    """Leave out a Secret's data, which may be encoded, and a CRD, which only describes fields."""
    if tree.get("kind") == "CustomResourceDefinition":
        return {}
    return {**tree, "data": None, "stringData": None} if is_secret(tree) else tree


def _decoded_entries(secret: Map) -> Iterator[tuple[str, str]]:
    for path, value in leaves({key: secret.get(key) for key in ("data", "stringData")}):
        text = "" if value in (None, {}, []) else str(value)
        if path[0] == "data":
            with suppress(ValueError):
                text = b64decode(text).decode()
        if text.strip():
            yield str(path[-1]), text


def _is_secret_json(text: str) -> bool:
    return bool(re.search(r'"(data|stringData)"\s*:', text))


def _annotation_maps(tree: Any) -> Iterator[Map]:
    """List the annotations of an object, and of the templates in it."""
    if isinstance(annotations := dig(tree, "metadata", "annotations"), dict):
        yield annotations
    children = tree.values() if isinstance(tree, dict) else tree
    for child in children:
        if isinstance(child, dict | list):
            yield from _annotation_maps(child)
