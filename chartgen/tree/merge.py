"""Merge regenerated data, such as a chart's values, with the maintainer's edits, for `generate`.

This is a three-way merge. `base` is what chartgen generated last time, `new` is what it generates
now, and `mine` is `base` with the edits of the chart's maintainer. Maps merge by key, lists by name
or by item, and long texts by line.
"""

import json
from typing import Any, NamedTuple

from chartgen.tree.matching import is_named_list, is_same
from chartgen.tree.paths import ABSENT, KeyPath, Map
from chartgen.tree.text_merge import merge_lines


class Conflict(NamedTuple):
    """A key that both sides changed, with the new side's value."""

    path: KeyPath
    theirs: Any


class MergedData(NamedTuple):
    data: Any  # Has both changes. In a conflict, the maintainer's value wins.
    base: Any  # The next merge's base. It omits conflicting changes, so they are reported again.
    conflicts: list[Conflict]


def merge_values(
    mine: Any, base: Any, new: Any, path: KeyPath = (), *, only_maps: bool = False
) -> MergedData:
    """Bring the change from `base` to `new` into `mine`. Any of them may be ABSENT.

    With `only_maps`, a list or text that both sides changed is a conflict, and is not merged.
    """
    if is_same(base, new) or is_same(mine, new):
        return MergedData(mine, new, [])
    if is_same(mine, base):
        return MergedData(new, new, [])
    sides = (mine, base, new)
    if isinstance(mine, dict) and isinstance(new, dict):
        return _merge_maps(mine, base if isinstance(base, dict) else {}, new, path, only_maps)
    if only_maps:
        return MergedData(mine, base, [Conflict(path, new)])
    if all(map(is_named_list, sides)):
        return _merge_named_lists(mine, base, new, path)
    if all(isinstance(side, list) for side in sides):
        items = merge_lines(_as_lines(mine), _as_lines(base), _as_lines(new))
        if items.text == items.other:
            return MergedData([json.loads(line) for line in items.text.splitlines()], new, [])
    if all(isinstance(side, str) and "\n" in side for side in sides):
        lines = merge_lines(mine, base, new)
        conflicts = [] if lines.text == lines.other else [Conflict(path, lines.other)]
        return MergedData(lines.text, lines.base, conflicts)
    return MergedData(mine, base, [Conflict(path, new)])


def _as_lines(items: list[Any]) -> str:
    return "".join(f"{json.dumps(item)}\n" for item in items)


def _merge_maps(mine: Map, base: Map, new: Map, path: KeyPath, only_maps: bool) -> MergedData:
    merged = MergedData({}, {}, [])
    for key in _in_order(mine, base, new):
        my_value, base_value, new_value = (side.get(key, ABSENT) for side in (mine, base, new))
        inner = merge_values(my_value, base_value, new_value, (*path, key), only_maps=only_maps)
        if inner.data is not ABSENT:
            merged.data[key] = inner.data
        if inner.base is not ABSENT:
            merged.base[key] = inner.base
        merged.conflicts.extend(inner.conflicts)
    base_in_new_order = {key: merged.base[key] for key in new | base if key in merged.base}
    return merged._replace(base=base_in_new_order)


def _in_order(mine: Map, base: Map, new: Map) -> list[str]:
    """List all keys in the maintainer's order. An added key keeps its predecessor from `new`."""
    added_after: dict[str | None, list[str]] = {}
    last_shared = None
    for key in new:
        if key in mine:
            last_shared = key
        else:
            added_after.setdefault(last_shared, []).append(key)
    keys = list(added_after.get(None, ()))
    for key in mine:
        keys.append(key)
        keys += added_after.get(key, ())
    return keys + [key for key in base if key not in mine and key not in new]


def _merge_named_lists(
    mine: list[Map], base: list[Map], new: list[Map], path: KeyPath
) -> MergedData:
    """Merge whole items, since a mix of two, such as `value` with `valueFrom`, may be invalid."""
    my_items, base_items, new_items = map(_by_name, (mine, base, new))
    shared = my_items.keys() & base_items.keys() & new_items.keys()
    my_order = [name for name in my_items if name in shared]
    base_order = [name for name in base_items if name in shared]
    new_order = [name for name in new_items if name in shared]
    # An env variable can refer to an earlier one, so a reordering in `new` is a conflict.
    if new_order not in (my_order, base_order):
        return MergedData(mine, base, [Conflict(path, new)])
    items = []
    for name in _in_order(my_items, base_items, new_items):
        my_item, base_item, new_item = (
            side.get(name, ABSENT) for side in (my_items, base_items, new_items)
        )
        if is_same(my_item, base_item):
            items.append(new_item)
        elif is_same(base_item, new_item) or is_same(my_item, new_item):
            items.append(my_item)
        else:
            return MergedData(mine, base, [Conflict(path, new)])
    return MergedData([item for item in items if item is not ABSENT], new, [])


def _by_name(items: list[Map]) -> Map:
    return {item["name"]: item for item in items}
