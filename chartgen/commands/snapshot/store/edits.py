"""Turn one object into another by small edits, with nothing lost, the order of lists included."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from chartgen.tree.diff import Difference, Pair, by_key, diff
from chartgen.tree.matching import is_same
from chartgen.tree.paths import ABSENT, Map, canonical, dig

_WORD = r"[A-Za-z_][-A-Za-z0-9_]*"
_STEP = re.compile(rf'\.?(?:(?P<key>{_WORD})|(?P<quoted>"(?:[^"\\]|\\.)*"))|\[(?P<item>[^]]+)\]')
_END = ""  # The step to the entries that a list has gained.


class Edit(NamedTuple):
    """`action` is set, remove or append. `value` is canonical JSON: for append, of a list.

    `field` is as in `spec.containers[app].env` or `metadata.labels."app.kubernetes.io/name"`.
    An entry of a list goes by its name, or else by its position.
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
            yield Edit(field, "append" if path[-1] == _END else "set", canonical(new))


def apply_edits(manifest: Map, edits: Iterable[Edit]) -> None:
    """Raises LookupError, TypeError or ValueError if an edit does not fit the object."""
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


def _pairs(found: Difference) -> list[Pair] | None:
    """Open what an edit can reach into. Each step is as a field spells it."""
    path, old, new = found
    if path[-1:] == (_END,) or (path and not new):
        return None
    if isinstance(new, dict) and (old is ABSENT or isinstance(old, dict)):
        parts = by_key({} if old is ABSENT else old, new)
        return [(_key_step(str(key)), one, other) for key, one, other in parts]
    old = [] if old is ABSENT else old
    if isinstance(old, list) and isinstance(new, list) and _grew(old, new):
        changed = (index for index, item in enumerate(old) if not is_same(item, new[index]))
        items: list[Pair] = [(f"[{_item_step(old, new, i)}]", old[i], new[i]) for i in changed]
        return [*items, (_END, [], new[len(old) :])]
    return None


def _key_step(key: str) -> str:
    return f".{key if re.fullmatch(_WORD, key) else json.dumps(key)}"


def _grew(before: list[Any], after: list[Any]) -> bool:
    """Say whether each old entry is still in its place, though a map may have changed inside."""

    def stays(one: Any, other: Any) -> bool:
        are_maps = isinstance(one, dict) and isinstance(other, dict)
        return is_same(one.get("name"), other.get("name")) if are_maps else is_same(one, other)

    return len(after) >= len(before) and all(map(stays, before, after))


def _item_step(before: list[Any], after: list[Any], index: int) -> str:
    name = before[index].get("name")
    is_own = [dig(item, "name") for item in after].count(name) == 1
    return name if isinstance(name, str) and re.fullmatch(_WORD, name) and is_own else str(index)


def _item(items: Any, step: str) -> Any:
    return items[int(step) if step.isdigit() else [dig(each, "name") for each in items].index(step)]


def _steps(field: str) -> Sequence[tuple[bool, str]]:
    """Split a field into its steps, each with whether it is an entry of a list."""
    steps = list(_STEP.finditer(field))
    if "".join(step[0] for step in steps) != field:
        raise ValueError(f"{field} is no field")
    return [(bool(s["item"]), s["item"] or s["key"] or json.loads(s["quoted"])) for s in steps]
