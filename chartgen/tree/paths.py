"""Plain data as YAML gives it (maps, lists and scalars), and paths into it."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

Map = dict[str, Any]
KeyPath = tuple[str | int, ...]
ABSENT: Any = object()  # Stands for a key or item that is not there, as None cannot.


def clone(tree: Any) -> Any:
    """Copy plain data; several times faster than `copy.deepcopy`."""
    if isinstance(tree, dict):
        return {key: clone(value) for key, value in tree.items()}
    if isinstance(tree, list):
        return [clone(item) for item in tree]
    return tree


def canonical(tree: Any) -> str:
    """Text that is equal for equal data. Unlike `==`, it tells true from 1."""
    return json.dumps(tree, sort_keys=True)


def distinct(items: Iterable[Any]) -> list[Any]:
    """The items without their repeats, in order. They may be maps or lists."""
    found: list[Any] = []
    for item in items:
        if item not in found:
            found.append(item)
    return found


def dig(tree: Any, *keys: str) -> Any:
    """The value under `keys`, or None when the way there is missing or not made of maps."""
    for key in keys:
        if not isinstance(tree, dict):
            return None
        tree = tree.get(key)
    return tree


def part_at(tree: Any, path: KeyPath) -> Any:
    """Follow keys and indexes. Unlike `dig`, this gives ABSENT and not None for a missing part."""
    for step in path:
        try:
            tree = tree[step]
        except (LookupError, TypeError):
            return ABSENT
    return tree


def find_all(tree: Any, path: str) -> list[Any]:
    """Every value at a dotted path, where each list that is met stands for its entries."""
    found = tree if isinstance(tree, list) else [tree]
    for key in filter(None, path.split(".")):
        values = (each[key] for each in found if isinstance(each, dict) and key in each)
        found = [v for value in values for v in (value if isinstance(value, list) else [value])]
    return found


def ensure(tree: Map, *keys: str) -> Map:
    """The map under `keys`, made where it is missing or null."""
    for key in keys:
        if tree.get(key) is None:
            tree[key] = {}
        tree = tree[key]
    return tree


def remove_at(tree: Any, key: str, *deeper: str) -> None:
    """Remove the value under these keys, and each map on the way that this leaves empty."""
    if not isinstance(tree, dict) or key not in tree:
        return
    if deeper:
        was_empty = not tree[key]
        remove_at(tree[key], *deeper)
        if was_empty or tree[key]:
            return
    del tree[key]


def remove_entries(tree: Any, path: Iterable[str], is_unwanted: Callable[[Any], Any]) -> list[Any]:
    """Remove some of a list's entries or of a map's keys, and give them.

    What this leaves empty goes too, as with `remove_at`.
    """
    *above, last = path
    entries = dig(tree, *above, last)
    unwanted: list[Any] = []
    kept: list[Any] = []
    for each in entries or ():
        (unwanted if is_unwanted(each) else kept).append(each)
    if unwanted and not kept:
        remove_at(tree, *above, last)
    elif unwanted:
        is_map = isinstance(entries, dict)
        dig(tree, *above)[last] = {key: entries[key] for key in kept} if is_map else kept
    return unwanted


def leaves(tree: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    """Each scalar, empty list and empty map in a tree, with its path."""
    if not tree or not isinstance(tree, dict | list):
        yield path, tree
        return
    for step, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
        if value and isinstance(value, dict | list):
            yield from leaves(value, (*path, step))
        else:
            yield (*path, step), value


def path_to(part: Any, tree: Any) -> KeyPath | None:
    """The path at which this very map or list stands in `tree`, or None if it is not there."""
    if tree is part:
        return ()
    for step, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
        if isinstance(value, dict | list) and (rest := path_to(part, value)) is not None:
            return (step, *rest)
    return None


def nest(keys: Iterable[str], value: Any) -> Any:
    """`value` inside one map for each key."""
    for key in reversed(list(keys)):
        value = {key: value}
    return value


def without_nulls(tree: Any) -> Any:
    """A copy in which no map has a null value."""
    if isinstance(tree, dict):
        return {key: without_nulls(value) for key, value in tree.items() if value is not None}
    if isinstance(tree, list):
        return [without_nulls(item) for item in tree]
    return tree


def dotted(path: Iterable[str | int]) -> str:
    """A path as `--set` spells it: `gpu.targets[0].match`."""
    parts = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(parts).removeprefix(".")
