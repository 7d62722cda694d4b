"""Build the JSON patch (RFC 6902) between two versions of an object, for `--format patches`.

A JSON patch means the same for every kind. A strategic merge would replace a custom resource's
lists whole, and reorder the lists of other kinds. But a JSON patch finds list items by position, so
a `test` operation checks each item first. If the object has changed since, the patch fails and
harms nothing.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from chartgen.tree.diff import Difference, Pair, diff
from chartgen.tree.matching import is_same, match_items
from chartgen.tree.paths import ABSENT, KeyPath, Map

_NAMING_KEYS = ("name", "groupName", "key")


def operations(old: Map, new: Map) -> Iterator[Map]:
    """Yield the operations that turn `old` into `new`."""
    tested: set[KeyPath] = set()
    for path, before, after in diff(old, new, _pairs):
        parent: Any = old
        for length, step in enumerate(path[:-1], start=1):
            parent = parent[step]
            if isinstance(step, int) and path[:length] not in tested:
                tested.add(path[:length])
                yield from _test_item(parent, _pointer(path[:length]), is_removed=False)
        yield from _operations_for(_pointer(path), before, after, is_item=isinstance(parent, list))


def _operations_for(path: str, old: Any, new: Any, *, is_item: bool) -> Iterator[Map]:
    if new is ABSENT:
        if is_item:
            yield from _test_item(old, path, is_removed=True)
        elif isinstance(old, dict | list):  # Test it, so that entries added since are not lost.
            yield {"op": "test", "path": path, "value": old}
        yield {"op": "remove", "path": path}
        return
    is_new = old is ABSENT or old is None
    if is_new and isinstance(new, dict | list) and not is_item:
        # kustomize reads a test for null as "still absent", so `add` cannot overwrite a new value.
        yield {"op": "test", "path": path, "value": None}
    yield {"op": "add" if is_new else "replace", "path": path, "value": new}


def _pairs(difference: Difference) -> Iterable[Pair] | None:
    _, old, new = difference
    if isinstance(old, dict) and isinstance(new, dict):
        removed = [key for key in old if key not in new]
        return [(key, old.get(key, ABSENT), new.get(key, ABSENT)) for key in [*removed, *new]]
    if isinstance(old, list) and isinstance(new, list):
        return _item_pairs(old, new)
    return None


def _item_pairs(old: list[Any], new: list[Any]) -> Iterator[Pair]:
    """Pair the old items from the end, so that removals shift no index. Then add the new items."""
    # Only maps are edited in place. Any other changed item is removed, and its replacement added.
    pairs = {}
    for index, new_index in match_items(old, new).items():
        if isinstance(old[index], dict) or is_same(old[index], new[new_index]):
            pairs[index] = new_index
    for index in reversed(range(len(old))):
        new_item = new[pairs[index]] if index in pairs else ABSENT
        yield index, old[index], new_item
    kept = set(pairs.values())
    last_kept = max(kept, default=-1)
    for index, item in enumerate(new):
        if index not in kept:
            step = index if index < last_kept else "-"  # In a JSON patch, "-" appends.
            yield step, ABSENT, item


def _pointer(path: KeyPath) -> str:
    """Write a path as a JSON pointer, in which `~0` stands for `~` and `~1` for `/`."""
    return "".join(f"/{str(step).replace('~', '~0').replace('/', '~1')}" for step in path)


def _test_item(item: Any, path: str, *, is_removed: bool) -> Iterator[Map]:
    """Yield an operation that checks that the item at this position is still the same one."""
    names = [key for key in _NAMING_KEYS if isinstance(item, dict) and item.get(key)]
    if names:
        yield {"op": "test", "path": f"{path}/{names[0]}", "value": item[names[0]]}
    elif is_removed:
        yield {"op": "test", "path": path, "value": item}
