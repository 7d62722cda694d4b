"""Find the strings in the user's values files that must never be printed.

They are kept out of Helm's errors, and out of the values that `chartgen values` suggests. A string
that only might be secret counts too, since leaving out a harmless one spoils nothing.
"""

import re
from collections.abc import Iterable
from typing import Any

from chartgen.kube.credentials import (
    credential_spans,
    may_hold_credential,
    may_name_a_secret,
    named_texts,
)
from chartgen.kube.secrets import SHORTEST_TO_SEARCH, secret_texts
from chartgen.kube.text_search import TextSearch, replace_spans
from chartgen.tree.paths import KeyPath, Map, leaves

# These keys hold free text for a program or a storage driver.
_FREE_TEXT_KEY = re.compile(
    r"env(s|vars?|ironment|ironmentvariables|variables|raw)?$"
    r"|(args|command|options|volumeAttributes|parameters)$",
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
        for name, text in named_texts(user_values):
            self._texts.update(text[start:end] for start, end in credential_spans(text, name))
        self._search = TextSearch(text for text in self._texts if len(text) >= SHORTEST_TO_SEARCH)

    def are_in(self, tree: Any, apart_from: Any) -> bool:
        """Say whether plain data holds a secret. Texts that `apart_from` has too are ignored."""
        ignored = {str(leaf) for _, leaf in leaves(apart_from)}
        texts = {str(leaf) for _, leaf in leaves(tree)} - ignored
        return any(text in self._texts or self._search.spans(text) for text in texts)

    def hidden(self, message: str) -> str:
        """Replace the secrets in a message with "(hidden)", even if they are encoded."""
        return replace_spans(message, self._search.spans(message), lambda _: "(hidden)")


def _is_secret(path: KeyPath, text: str) -> bool:
    if may_hold_credential(text):
        return True
    if path[-1] in ("name", "secretName", "mountPath") or "valueFrom" in path:
        return False
    if any(step in _SCHEDULING_KEYS for step in path[:-1]):
        return False
    return any(may_name_a_secret(key) or _FREE_TEXT_KEY.search(key) for key in map(str, path))
