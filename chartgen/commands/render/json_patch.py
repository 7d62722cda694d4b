"""The JSON patch (RFC 6902) between two forms of an object.

A JSON patch means the same for every kind. A strategic merge would replace a custom resource's
lists whole, and reorder those of the other kinds. But a JSON patch finds list items by position,
so each is tested first: on an object that has changed since, the patch fails and harms nothing.
"""

from collections.abc import Iterator
from typing import Any

from chartgen.tree.matching import is_same, match_items
from chartgen.tree.paths import Map

_NAMING_KEYS = ("name", "groupName", "key")


def operations(old: Any, new: Any, path: str = "") -> Iterator[Map]:
    if is_same(old, new):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        yield from _for_map(old, new, path)
    elif isinstance(old, list) and isinstance(new, list):
        yield from _for_list(old, new, path)
    else:
        yield from _put(path, new, "add" if old is None else "replace")


def _for_map(old: Map, new: Map, path: str) -> Iterator[Map]:
    for key in old:
        if key not in new:
            if isinstance(old[key], dict | list):  # It may have gained entries since.
                yield {"op": "test", "path": _child(path, key), "value": old[key]}
            yield {"op": "remove", "path": _child(path, key)}
    for key, value in new.items():
        if key in old:
            yield from operations(old[key], value, _child(path, key))
        else:
            yield from _put(_child(path, key), value, "add")


def _put(path: str, value: Any, operation: str) -> Iterator[Map]:
    if operation == "add" and isinstance(value, dict | list):
        # To kustomize this means "still absent". Adding would overwrite what has come since.
        yield {"op": "test", "path": path, "value": None}
    yield {"op": operation, "path": path, "value": value}


def _for_list(old: list[Any], new: list[Any], path: str) -> Iterator[Map]:
    # Only maps are changed where they are. Any other item is removed, and its successor added.
    pairs = {
        index: new_index
        for index, new_index in match_items(old, new).items()
        if isinstance(old[index], dict) or is_same(old[index], new[new_index])
    }
    for index in reversed(range(len(old))):
        here = f"{path}/{index}"
        if index not in pairs:
            yield from _test(old[index], here, is_removed=True)
            yield {"op": "remove", "path": here}
        elif inside := list(operations(old[index], new[pairs[index]], here)):
            yield from _test(old[index], here, is_removed=False)
            yield from inside
    kept = set(pairs.values())
    last_kept = max(kept, default=-1)
    for index, item in enumerate(new):
        if index not in kept:
            yield {
                "op": "add",
                "path": f"{path}/{index if index < last_kept else '-'}",
                "value": item,
            }


def _test(item: Any, path: str, *, is_removed: bool) -> Iterator[Map]:
    """Check that the item at this position is still the same one."""
    names = [key for key in _NAMING_KEYS if isinstance(item, dict) and item.get(key)]
    if names:
        yield {"op": "test", "path": f"{path}/{names[0]}", "value": item[names[0]]}
    elif is_removed:
        yield {"op": "test", "path": path, "value": item}


def _child(path: str, key: str) -> str:
    return f"{path}/{key.replace('~', '~0').replace('/', '~1')}"
