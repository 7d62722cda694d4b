"""Find and apply the small edits that turn one object into another, list order included.

Snapshot files store these edits instead of whole objects.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from chartgen.tree.diff import Difference, Pair, by_key, diff
from chartgen.tree.matching import is_same
from chartgen.tree.paths import ABSENT, Map, canonical, dig

_PLAIN_NAME = r"[A-Za-z_][-A-Za-z0-9_]*"
# One step of a field's path: `.key`, `."quoted key"` or `[item]`.
_STEP = re.compile(
    rf'\.?(?:(?P<key>{_PLAIN_NAME})|(?P<quoted>"(?:[^"\\]|\\.)*"))|\[(?P<item>[^]]+)\]'
)
_APPENDED = ""  # The path step for the entries that were appended to a list.


class Edit(NamedTuple):
    """One change to a field of an object.

    `action` is set, remove or append. `value` is canonical JSON, and for append it is a list.
    `field` is as in `spec.containers[app].env` or `metadata.labels."app.kubernetes.io/name"`. A
    list entry is identified by its name, or else by its position.
    """

    field: str
    action: str
    value: str = "true"


def edits_between(before: Map, after: Map) -> Iterator[Edit]:
    for path, _, new in diff(before, after, _pairs):
        field = "".join(map(str, path)).removeprefix(".")
        if new is ABSENT:
            yield Edit(field, "remove")
        else:
            yield Edit(field, "append" if path[-1] == _APPENDED else "set", canonical(new))


def apply_edits(manifest: Map, edits: Iterable[Edit]) -> None:
    """Edit an object in place. Raises LookupError, TypeError or ValueError if an edit won't fit."""
    for field, action, value in edits:
        *parents, (_, last) = _steps(field)
        holder = manifest
        for is_item, step in parents:
            holder = _item(holder, step) if is_item else holder.setdefault(step, {})
        if action == "append":
            holder[last] = [*holder.get(last, ()), *json.loads(value)]
        elif action == "set":
            holder[last] = json.loads(value)
        else:
            del holder[last]


def _pairs(difference: Difference) -> list[Pair] | None:
    """Pair the parts of two values for `diff`, or return None if they must be replaced whole.

    Each pair's path step is written as in `Edit.field`.
    """
    path, old, new = difference
    if path[-1:] == (_APPENDED,) or (path and not new):
        return None
    if isinstance(new, dict) and (old is ABSENT or isinstance(old, dict)):
        parts = by_key({} if old is ABSENT else old, new)
        return [(_key_step(str(key)), one, other) for key, one, other in parts]
    if old is ABSENT:
        old = []
    if isinstance(old, list) and isinstance(new, list) and _keeps_positions(old, new):
        pairs: list[Pair] = []
        for index, item in enumerate(old):
            if not is_same(item, new[index]):
                pairs.append((f"[{_item_step(old, new, index)}]", item, new[index]))
        pairs.append((_APPENDED, [], new[len(old) :]))
        return pairs
    return None


def _key_step(key: str) -> str:
    return f".{key if re.fullmatch(_PLAIN_NAME, key) else json.dumps(key)}"


def _keeps_positions(before: list[Any], after: list[Any]) -> bool:
    """Say whether each old entry kept its position. A map may change if its `name` stays."""

    def stays(one: Any, other: Any) -> bool:
        if isinstance(one, dict) and isinstance(other, dict):
            return is_same(one.get("name"), other.get("name"))
        return is_same(one, other)

    return len(after) >= len(before) and all(map(stays, before, after))


def _item_step(before: list[Any], after: list[Any], index: int) -> str:
    """Refer to a list's entry by its name if that is a unique word, and else by its position."""
    name = before[index].get("name")
    is_unique = [dig(item, "name") for item in after].count(name) == 1
    if is_unique and isinstance(name, str) and re.fullmatch(_PLAIN_NAME, name):
        return name
    return str(index)


def _item(items: Any, step: str) -> Any:
    if step.isdigit():
        return items[int(step)]
    names = [dig(item, "name") for item in items]
    return items[names.index(step)]


def _steps(field: str) -> Sequence[tuple[bool, str]]:
    """Split a field into its steps, each with whether it is an entry of a list."""
    matches = list(_STEP.finditer(field))
    if "".join(match[0] for match in matches) != field:
        raise ValueError(f"{field} is not the path of a field")
    steps = []
    for match in matches:
        if match["item"]:
            steps.append((True, match["item"]))
        else:
            steps.append((False, match["key"] or json.loads(match["quoted"])))
    return steps
