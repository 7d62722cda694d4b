"""Find the strings in the user's values files that must never be printed."""

import re
from collections.abc import Iterable
from typing import Any

from chartgen.kube.secrets import SHORTEST_TO_SEARCH, secret_texts
from chartgen.tree.paths import KeyPath, Map, leaves

_SECRET_KEY = re.compile(
    r"passw|passphrase|secret|token|credential|auth|(api|access|account|private|license).?key"
    # These hold free text for a program or a storage driver.
    r"|env(s|vars?|ironment|ironmentvariables|variables|raw)?$|(args|command|options|volumeAttributes|parameters)$",
    re.IGNORECASE,
)
# The values below these keys are not secret, whatever their parent keys are called.
_SCHEDULING_KEYS = (
    "tolerations",
    "nodeSelector",
    "affinity",
    "limits",
    "requests",
    "resourceClaims",
)
# A URL with a password, or an assignment such as token=x.
_CREDENTIAL = re.compile(r"://[^/\s]*:[^/\s]*@|(passw|pwd|secret|token|key|sig)\w*=", re.IGNORECASE)


class Secrets:
    """The strings in the user's values that may be secret.

    Every environment variable's value and every argument counts, since even a harmless name may
    hold a secret.
    """

    def __init__(self, user_values: Map, rendered: Iterable[Map] = ()) -> None:
        in_secrets = secret_texts(rendered)
        self._texts: set[str] = set()
        for path, leaf in leaves(user_values):
            if type(leaf) not in (str, int) or leaf == "":
                continue
            text = str(leaf)
            if _is_secret(path, text) or text in in_secrets:
                self._texts.add(text)
        searchable = [text for text in self._texts if len(text) >= SHORTEST_TO_SEARCH]
        self._searchable = sorted(searchable, key=len)

    def are_in(self, tree: Any, apart_from: Any) -> bool:
        """Say whether plain data holds a secret. Texts that `apart_from` has too are ignored."""
        ignored = {str(leaf) for _, leaf in leaves(apart_from)}
        texts = {str(leaf) for _, leaf in leaves(tree)} - ignored
        return any(text in self._texts or self.hidden(text) != text for text in texts)

    def hidden(self, message: str) -> str:
        """Replace the secrets in a message with "(hidden)", the longest first."""
        for text in reversed(self._searchable):
            message = message.replace(text, "(hidden)")
        return message


def _is_secret(path: KeyPath, text: str) -> bool:
    if _CREDENTIAL.search(text):
        return True
    if path[-1] in ("name", "secretName", "mountPath") or "valueFrom" in path:
        return False
    if any(step in _SCHEDULING_KEYS for step in path[:-1]):
        return False
    return any(_SECRET_KEY.search(str(step)) for step in path)
