"""Tell which texts are secret, and take them out of whatever chartgen stores or reports.

A text is secret if a Secret holds it, or if it is an evident credential.
"""

import re
from base64 import b64decode
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from chartgen.kube.credentials import can_be_credential, credential_spans, named_parts, named_texts
from chartgen.kube.manifests import group_of, name_of, namespace_of
from chartgen.kube.text_search import Span, TextSearch, joined
from chartgen.tree.paths import Map, dig, leaves

# Gives what replaces a secret, from its field's name and text, and its place in that text.
StandIn = Callable[[str, str, Span], str]

SHORTEST_TO_SEARCH = 6  # A shorter text could be a part of another by chance.
# Tools keep the whole object here, perhaps compressed, and perhaps with values that have changed.
_WHOLE_COPIES = (
    "kubectl.kubernetes.io/last-applied-configuration",
    "kapp.k14s.io/original",
    "objectset.rio.cattle.io/applied",
    "banzaicloud.com/last-applied",
    "openshift.io/token-secret.value",
)
_NAMING_KEY = re.compile(r"name(space)?s?\Z", re.IGNORECASE)
_SETTING_KEY = re.compile(r"(name|namespace|user|host|port|database|region)\Z", re.IGNORECASE)
_CREDENTIAL_KEY = re.compile(r"pass|pwd?\Z|secret|token|key\Z|auth\Z|credential", re.IGNORECASE)
_PUBLIC_FIELDS = ("key", "kind", "apiVersion", "image")
_PLAIN = re.compile(r"[A-Za-z][a-z]{0,13}|[A-Z]{1,14}|\d{1,6}|\d+(\.\d+)+|.{1,5}")
_CERTIFICATES = re.compile(r"(-+BEGIN CERTIFICATE-+[\w+/=\s]+-+END CERTIFICATE-+\s*)+")
_KEY_LINE = re.compile(r"^ *([A-Za-z\d+/]{40,}=*)\r?$", re.MULTILINE)


def is_secret(manifest: Map) -> bool:
    return str(manifest.get("kind")).lower() == "secret" and not group_of(manifest)


def secret_texts(objects: Iterable[Map]) -> set[str]:
    """Give every value of the Secrets among the objects, decoded."""
    return {text for each in objects if is_secret(each) for _, text in _entries(each)}


class SecretTexts:
    """The secret texts that have been met so far.

    A password can be a word such as `postgres`, which also names an image or a user. Such a word
    counts only where it evidently is the credential.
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
        """Give a number that grows whenever `hide` may come to give another result."""
        return len(self._texts) + len(self._public) if self._texts else 0

    def add_names(self, names: Iterable[str]) -> None:
        """Note texts that name things, and so count only where they evidently are a credential."""
        self._public.update(names)
        self._search = None

    def add_secrets(self, objects: Collection[Map], made_up: Collection[str] = ()) -> None:
        """Learn the data of the Secrets among the objects, but for the texts in `made_up`."""
        names = {name for each in objects for name in (name_of(each), namespace_of(each))}
        self.add_names(names)
        for secret in filter(is_secret, objects):
            for key, text in _entries(secret):
                self._add(_secret_parts(key, text.strip(), names), made_up)
                self.add_credentials([{key: text}], made_up)

    def add_credentials(self, trees: Iterable[Map], made_up: Collection[str] = ()) -> None:
        """Learn the evident credentials in some objects, or in values."""
        for name, text in set(named_texts([_own_settings(each) for each in trees])):
            self._add((text[slice(*span)] for span in credential_spans(text, name)), made_up)
            if name in _PUBLIC_FIELDS or _SETTING_KEY.search(name):
                self._public.update(filter(_PLAIN.fullmatch, re.findall(r"[^\W_]+", text)))
        self._search = None

    def spans(self, text: str, name: str = "") -> list[Span]:
        """Say where the secrets stand in the text of a field, which is known by `name`."""
        if self._search is None:
            sought = self._texts - self._public
            words = set(filter(_PLAIN.fullmatch, sought))
            self._search = TextSearch(sought - words, words)
        evident = (s for s in credential_spans(text, name) if text[slice(*s)] in self._texts)
        return joined([*self._search.spans(text), *evident])

    def hide(self, tree: Any, stand_in: str | StandIn, name: str = "") -> Any:
        """Give a text or a tree with a stand-in for each secret, in keys too. It is not changed."""
        if not self._texts:
            return tree
        if isinstance(tree, list):
            return [self.hide(part, stand_in, n) for _, n, part in named_parts(tree, name)]
        if isinstance(tree, dict):
            return {
                self.hide(key, stand_in): self.hide(part, stand_in, inner_name)
                for key, inner_name, part in named_parts(tree, name)
            }
        is_long_number = type(tree) is int and not _PLAIN.fullmatch(str(tree))
        if not (isinstance(tree, str) or (is_long_number and str(tree) in self._texts)):
            return tree
        text = hidden = str(tree)
        spans = self.spans(text, name)
        words = [stand_in if isinstance(stand_in, str) else stand_in(name, text, s) for s in spans]
        for (start, end), word in reversed(list(zip(spans, words, strict=True))):
            hidden = hidden[:start] + word + hidden[end:]
        return hidden if spans else tree

    def annotations_in(self, manifest: Map) -> Iterator[tuple[Map, str]]:
        """List an object's annotations that hold a secret, each as their map and a key.

        In a Secret's own annotations, even its user name or its host counts.
        """
        texts = secret_texts([manifest]) - {name_of(manifest), namespace_of(manifest)}
        short = {text for text in texts if len(text) < SHORTEST_TO_SEARCH}
        own = TextSearch(text.strip() for text in texts - short)
        for annotations in _annotation_maps(manifest):
            for key, value in list(annotations.items()):
                text = str(value or "")
                is_whole = is_secret(manifest) and (key in _WHOLE_COPIES or _is_secret_json(text))
                has_copy = text in short or own.spans(text) or self.spans(text, key)
                if text and (is_whole or (has_copy and not _NAMING_KEY.search(key))):
                    yield annotations, key

    def _add(self, texts: Iterable[str], made_up: Collection[str]) -> None:
        for text in texts:
            if text not in made_up:
                self._texts |= {text, unquote(text)}


def _secret_parts(key: str, text: str, names: Collection[str]) -> list[str]:
    """Give a Secret's value and the lines of a private key in it, unless it is no credential.

    A Secret also holds things for convenience: a host, a plain word, a name, a certificate.
    """
    if _SETTING_KEY.search(key) or _CERTIFICATES.fullmatch(text):
        return []
    is_plain = bool(_PLAIN.fullmatch(text))
    if _CREDENTIAL_KEY.search(key):
        is_harmless = is_plain and not can_be_credential(text)
    else:
        is_harmless = is_plain or any(text in name for name in names)
    return [] if is_harmless else [text, *_KEY_LINE.findall(_CERTIFICATES.sub("", text))]


def _own_settings(tree: Map) -> Map:
    """Leave out a Secret's data, which may be encoded, and a CRD, which only describes fields."""
    if tree.get("kind") == "CustomResourceDefinition":
        return {}
    return {**tree, "data": None, "stringData": None} if is_secret(tree) else tree


def _entries(secret: Map) -> Iterator[tuple[str, str]]:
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
    for inner in tree.values() if isinstance(tree, dict) else tree:
        if isinstance(inner, dict | list):
            yield from _annotation_maps(inner)
