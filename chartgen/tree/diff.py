"""Find where two trees of plain data differ.

Each caller passes a `Pairing`, which decides which children of two maps or lists are compared with
each other. The common pairings are here.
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


Pair = tuple[str | int, Any, Any]  # A key or index, and the old and the new child there.
# Pairs the children of two unequal values, or returns None to report the values as one difference.
Pairing = Callable[[Difference], Iterable[Pair] | None]


def by_key(old: Map, new: Map) -> Iterator[Pair]:
    """Pair the values of two maps by their keys."""
    return ((key, old.get(key, ABSENT), new.get(key, ABSENT)) for key in {**old, **new})


def by_position(old: list[Any], new: list[Any]) -> Iterator[Pair]:
    """Pair the items of two lists by index. If both have the same name, the path uses that name."""
    for index, (old_item, new_item) in enumerate(zip(old, new, strict=False)):
        name = name_of_item(old_item)
        step = name if name and name == name_of_item(new_item) else index
        yield step, old_item, new_item


def same_layout(difference: Difference) -> Iterable[Pair] | None:
    """Descend into two maps, and into two lists of the same length."""
    _, old, new = difference
    if isinstance(old, dict) and isinstance(new, dict):
        return by_key(old, new)
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return by_position(old, new)
    return None


def down_to_fields(difference: Difference) -> Iterable[Pair] | None:
    """Descend into every map and every list of named items, even if the other side lacks it."""
    old, new = _as_map(difference.old), _as_map(difference.new)
    if isinstance(old, dict) and isinstance(new, dict):
        return by_key(old, new)
    return None


def down_to_leaves(difference: Difference) -> Iterable[Pair] | None:
    """Descend into every map, and every list by position, even if the other side lacks it."""
    path, old, new = difference
    if isinstance(old, list):
        old = dict(enumerate(old))
    if isinstance(new, list):
        new = dict(enumerate(new))
    return down_to_fields(Difference(path, old, new))


def diff(
    old: Any, new: Any, pairing: Pairing = same_layout, path: KeyPath = ()
) -> Iterator[Difference]:
    """List the differences between two trees, as deep down as `pairing` goes."""
    if is_same(old, new):
        return
    difference = Difference(path, old, new)
    pairs = pairing(difference)
    if pairs is None:
        yield difference
        return
    for step, old_child, new_child in pairs:
        yield from diff(old_child, new_child, pairing, (*path, step))


def _as_map(value: Any) -> Any:
    if value is ABSENT or value is None:
        return {}
    return {item["name"]: item for item in value} if is_named_list(value) else value
