"""Find a Secret's data, and its copies in annotations, which no chart or snapshot may hold."""

import json
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from chartgen.kube.manifests import group_of
from chartgen.tree.paths import Map, dig, leaves

SHORTEST_TO_SEARCH = 6  # A shorter text counts only where it is a whole value.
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


def is_secret(manifest: Map) -> bool:
    return str(manifest.get("kind")).lower() == "secret" and not group_of(manifest)


def secret_texts(objects: Iterable[Map]) -> set[str]:
    """Give every value of the Secrets among the objects, decoded."""
    return {text for each in objects if is_secret(each) for _, text in _entries(each)}


class SecretCopies:
    """Finds the annotations that hold the data of the Secrets among some objects.

    Names are no copies. Nor, outside its Secret, is a value that is there only for convenience,
    such as a host or a port.
    """

    def __init__(self, objects: Sequence[Map]) -> None:
        keys = ("name", "namespace")
        self._names = {str(dig(each, "metadata", key)) for each in objects for key in keys}
        self.texts = frozenset(
            text
            for secret in filter(is_secret, objects)
            for key, text in _entries(secret)
            if len(text) >= SHORTEST_TO_SEARCH and text not in self._names
            if not _SETTING_KEY.search(key)
        )
        self._has_any = _finder(self.texts)

    def find_in(self, manifest: Map) -> Iterator[tuple[Map, str]]:
        """List the copies in one object, each as a map of annotations and a key."""
        has_own = _finder(secret_texts([manifest]) - self._names)
        for annotations in _annotation_maps(manifest) if self.texts or is_secret(manifest) else ():
            for key, value in list(annotations.items()):
                text = str(value or "")
                is_whole = is_secret(manifest) and (key in _WHOLE_COPIES or _is_secret_json(text))
                has_copy = not _NAMING_KEY.search(key) and (has_own(text) or self._has_any(text))
                if text and (is_whole or has_copy):
                    yield annotations, key


def _entries(secret: Map) -> Iterator[tuple[str, str]]:
    for path, value in leaves({key: secret.get(key) for key in ("data", "stringData")}):
        text = "" if value in (None, {}, []) else str(value)
        if path[0] == "data":
            with suppress(ValueError):
                text = b64decode(text).decode()
        if text.strip():
            yield str(path[-1]), text


def _finder(texts: Iterable[str]) -> Callable[[str], bool]:
    """Make a test for whether a value holds one of the texts, plain, in JSON or in base64."""
    forms = {
        form
        for text in texts
        for form in (text.strip(), json.dumps(text)[1:-1], b64encode(text.encode()).decode())
    }
    long = [form for form in forms if len(form) >= SHORTEST_TO_SEARCH]
    return lambda value: value in forms or any(form in value for form in long)


def _is_secret_json(text: str) -> bool:
    return bool(re.search(r'"(data|stringData)"\s*:', text))


def _annotation_maps(tree: Any) -> Iterator[Map]:
    """List the annotations of an object, and of the templates in it."""
    if isinstance(annotations := dig(tree, "metadata", "annotations"), dict):
        yield annotations
    for inner in tree.values() if isinstance(tree, dict) else tree:
        if isinstance(inner, dict | list):
            yield from _annotation_maps(inner)
