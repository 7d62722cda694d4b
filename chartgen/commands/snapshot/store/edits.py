"""Turn one object into another by small edits, with nothing lost, the order of lists included."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from chartgen.tree.paths import Map, canonical, dig

_WORD = r"[A-Za-z_][-A-Za-z0-9_]*"
_STEP = re.compile(rf'\.?(?:(?P<key>{_WORD})|(?P<quoted>"(?:[^"\\]|\\.)*"))|\[(?P<item>[^]]+)\]')


class Edit(NamedTuple):
    """`action` is set, remove or append. `value` is canonical JSON: for append, of a list.

    `field` is as in `spec.containers[app].env` or `metadata.labels."app.kubernetes.io/name"`.
    An entry of a list goes by its name, or else by its position.
    """

    field: str
    action: str
    value: str = "true"


def edits_between(before: Map, after: Map, field: str = "") -> Iterator[Edit]:
    for key in {**before, **after}:
        step = key if re.fullmatch(_WORD, key) else json.dumps(key)
        inner = f"{field}.{step}" if field else step
        if key not in after:
            yield Edit(inner, "remove")
        elif key not in before or not _same(before[key], after[key]):
            yield from _edits_of(before.get(key, type(after[key])()), after[key], inner)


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


def _edits_of(before: Any, after: Any, field: str) -> Iterator[Edit]:
    if isinstance(before, dict) and isinstance(after, dict) and after:
        yield from edits_between(before, after, field)
    elif isinstance(before, list) and isinstance(after, list) and after and _grew(before, after):
        for index, (one, other) in enumerate(zip(before, after, strict=False)):
            if not _same(one, other):
                yield from edits_between(one, other, f"{field}[{_item_step(before, after, index)}]")
        if len(after) > len(before):
            yield Edit(field, "append", canonical(after[len(before) :]))
    else:
        yield Edit(field, "set", canonical(after))


def _grew(before: list[Any], after: list[Any]) -> bool:
    """Say whether each old entry is still in its place, though a map may have changed inside."""

    def stays(one: Any, other: Any) -> bool:
        are_maps = isinstance(one, dict) and isinstance(other, dict)
        return _same(one.get("name"), other.get("name")) if are_maps else _same(one, other)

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


def _same(one: Any, other: Any) -> bool:
    return bool(one == other) and canonical(one) == canonical(other)
