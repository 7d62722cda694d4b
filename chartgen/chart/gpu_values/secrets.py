"""Tell which texts of the user's values files must never be printed."""

import re
from base64 import b64decode
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from chartgen.chart.gpu_values.fields import ENV
from chartgen.files.trees import KeyPath, Map, leaves

_SECRET_PLACE = re.compile(
    r"passw|passphrase|secret|token|credential|auth|(api|access|private|license).?key|args$|command$",
    re.IGNORECASE,
)
_LOGIN_IN_URL = re.compile(r"://[^/\s]*:[^/\s]*@")
_SHORTEST_TO_SEARCH = 6  # A shorter text counts only where it is a whole value.


class Secrets:
    """Each variable's value and each argument counts, since no name can rule a secret out."""

    def __init__(self, user_values: Map, rendered: Iterable[Map] = ()) -> None:
        in_secrets = _secret_data(rendered)
        self._texts = {
            str(leaf)
            for path, leaf in leaves(user_values)
            if type(leaf) in (str, int) and leaf != ""
            if _is_secret(path, str(leaf)) or str(leaf) in in_secrets
        }
        self._long = sorted((t for t in self._texts if len(t) >= _SHORTEST_TO_SEARCH), key=len)

    def are_in(self, tree: Any, apart_from: Any) -> bool:
        """Say whether a tree has a secret, other than a text that `apart_from` has too."""
        ours = {str(leaf) for _, leaf in leaves(apart_from)}
        texts = {str(leaf) for _, leaf in leaves(tree)} - ours
        return any(text in self._texts or self.hidden(text) != text for text in texts)

    def hidden(self, message: str) -> str:
        for text in reversed(self._long):
            message = message.replace(text, "(hidden)")
        return message


def _is_secret(path: KeyPath, text: str) -> bool:
    if _LOGIN_IN_URL.search(text):
        return True
    if path[-1] in ("name", "secretName", "mountPath") or "valueFrom" in path:
        return False
    return any(ENV.is_named_by(step) or _SECRET_PLACE.search(str(step)) for step in path)


def _secret_data(objects: Iterable[Map]) -> set[str]:
    found = set()
    for each in objects:
        if each.get("kind") == "Secret":
            found |= {str(text) for _, text in leaves(each.get("stringData"))}
            for _, text in leaves(each.get("data")):
                with suppress(ValueError):
                    found.add(b64decode(str(text)).decode())
    return found
