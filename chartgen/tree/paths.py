"""Read, copy and change plain data (maps, lists and scalars, as YAML gives them) by path."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

Map = dict[str, Any]
KeyPath = tuple[str | int, ...]
ABSENT: Any = object()  # Stands for a missing key or item. None cannot, since it means null.


def clone(tree: Any) -> Any:
    """Copy plain data; several times faster than `copy.deepcopy`."""
    if isinstance(tree, dict):
        return {key: clone(value) for key, value in tree.items()}
    if isinstance(tree, list):
        return [clone(item) for item in tree]
    return tree


def canonical(tree: Any) -> str:
    """Write data as text that is equal for equal data. Unlike `==`, it tells true from 1."""
    return json.dumps(tree, sort_keys=True)


def distinct(items: Iterable[Any]) -> list[Any]:
    """List the items in order, without repeats. They may be maps or lists."""
    unique: list[Any] = []
    for item in items:
        if item not in unique:
            unique.append(item)
    return unique


def dig(tree: Any, *keys: str) -> Any:
    """Return the value under `keys`, or None if a key is missing or its parent is not a map."""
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


def overlaps_any(path: KeyPath, others: Iterable[KeyPath]) -> bool:
    """Say whether any of the other paths is at, above or below a path."""
    return any(other[: len(path)] == path[: len(other)] for other in others)


def find_all(tree: Any, path: str) -> list[Any]:
    """List every value at a dotted path. A list on the way stands for each of its items."""
    values = tree if isinstance(tree, list) else [tree]
    for key in filter(None, path.split(".")):
        parents, values = values, []
        for parent in parents:
            if not isinstance(parent, dict) or key not in parent:
                continue
            if isinstance(parent[key], list):
                values += parent[key]
            else:
                values.append(parent[key])
    return values


def ensure(tree: Map, *keys: str) -> Map:
    """Return the map under `keys`, and create it where it is missing or null."""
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
    """Remove the unwanted items of a list or keys of a map, and return them.

    A list or map that becomes empty is removed too, as with `remove_at`.
    """
    *parent_keys, last = path
    entries = dig(tree, *parent_keys, last)
    unwanted: list[Any] = []
    kept: list[Any] = []
    for entry in entries or ():
        if is_unwanted(entry):
            unwanted.append(entry)
        else:
            kept.append(entry)
    if unwanted and not kept:
        remove_at(tree, *parent_keys, last)
    elif unwanted and isinstance(entries, dict):
        dig(tree, *parent_keys)[last] = {key: entries[key] for key in kept}
    elif unwanted:
        dig(tree, *parent_keys)[last] = kept
    return unwanted


def leaves(tree: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    """Yield each scalar, empty list and empty map in a tree, with its path."""
    if not tree or not isinstance(tree, dict | list):
        yield path, tree
        return
    for step, value in _children(tree):
        if isinstance(value, dict | list):
            yield from leaves(value, (*path, step))
        else:
            yield (*path, step), value


def path_to(target: Any, tree: Any) -> KeyPath | None:
    """Find the path of a map or list in `tree` by identity. Return None if it is not there."""
    if tree is target:
        return ()
    for step, value in _children(tree):
        if isinstance(value, dict | list):
            rest = path_to(target, value)
            if rest is not None:
                return (step, *rest)
    return None


def _children(tree: Any) -> Iterable[tuple[str | int, Any]]:
    return tree.items() if isinstance(tree, dict) else enumerate(tree)


def nest(keys: Iterable[str], value: Any) -> Any:
    """Wrap `value` in one map for each key."""
    for key in reversed(list(keys)):
        value = {key: value}
    return value


def without_nulls(tree: Any) -> Any:
    """Copy a tree, leaving out each key whose value is null."""
    if isinstance(tree, dict):
        return {key: without_nulls(value) for key, value in tree.items() if value is not None}
    if isinstance(tree, list):
        return [without_nulls(item) for item in tree]
    return tree


def dotted(path: Iterable[str | int]) -> str:
    """Write a path as `--set` does: `gpu.targets[0].match`."""
    parts = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(parts).removeprefix(".")
