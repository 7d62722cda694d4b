"""The one walk that finds where two trees differ.

Its callers disagree only on which parts of two maps or lists belong together, so each says that
with a `Pairing`. The usual ones are here.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from chartgen.tree.matching import is_named_list, is_same, name_of_item
from chartgen.tree.paths import ABSENT, KeyPath, Map


class Difference(NamedTuple):
    """The old and the new value at a path. Either may be ABSENT."""

    path: KeyPath
    old: Any
    new: Any


Pair = tuple[str | int, Any, Any]  # A step of the path, and the old and the new part there.
# Gives the parts of two values that differ, or None if they are to count as one difference.
Pairing = Callable[[Difference], Iterable[Pair] | None]


def by_key(old: Map, new: Map) -> Iterator[Pair]:
    return ((key, old.get(key, ABSENT), new.get(key, ABSENT)) for key in {**old, **new})


def by_position(old: list[Any], new: list[Any]) -> Iterator[Pair]:
    """Pair the items that both lists have. The step is their name, if they agree on one."""
    for index, (one, other) in enumerate(zip(old, new, strict=False)):
        name = name_of_item(one)
        yield name if name and name == name_of_item(other) else index, one, other


def same_layout(found: Difference) -> Iterable[Pair] | None:
    """Open two maps, and two lists of one length."""
    _, old, new = found
    if isinstance(old, dict) and isinstance(new, dict):
        return by_key(old, new)
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return by_position(old, new)
    return None


def down_to_fields(found: Difference) -> Iterable[Pair] | None:
    """Open every map and every named list, even where the other side lacks it."""
    old, new = (_as_map(side) for side in (found.old, found.new))
    return by_key(old, new) if isinstance(old, dict) and isinstance(new, dict) else None


def down_to_leaves(found: Difference) -> Iterable[Pair] | None:
    """Open every map, and every list by position, even where the other side lacks it."""
    sides = [dict(enumerate(s)) if isinstance(s, list) else s for s in (found.old, found.new)]
    return down_to_fields(Difference(found.path, *sides))


def diff(
    old: Any, new: Any, pairing: Pairing = same_layout, path: KeyPath = ()
) -> Iterator[Difference]:
    """List the smallest parts in which two trees differ."""
    if is_same(old, new):
        return
    found = Difference(path, old, new)
    if (pairs := pairing(found)) is None:
        yield found
        return
    for step, one, other in pairs:
        yield from diff(one, other, pairing, (*path, step))


def _as_map(value: Any) -> Any:
    if value is ABSENT or value is None:
        return {}
    return {item["name"]: item for item in value} if is_named_list(value) else value
