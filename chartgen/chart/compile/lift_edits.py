"""Describe how an object's GPU fields were removed, as edits that a chart can repeat.

A chart made from manifests applies the edits when its user asks for another GPU, or none. This one
removes a node selector: `{at: [spec, template, spec, nodeSelector, accelerator], was: l4}`.

Other values may reorder a list, so the path `at` never has an index. It steps into a list by an
item's name, as {name: server}, by the whole item, as {is: ITEM}, or into every item, as {}.

An edit removes what is at its path, unless it has one of the first two of these keys:
    becomes     the new value
    renames     true if the resource gets the new vendor's name, and keeps its amount
    was         the old value
    keepsEmpty  the parent's key, if the parent must stay though it is now empty
    reads       the GPU settings, such as `count`, that the old value may stand for
"""

from collections.abc import Iterable, Iterator
from typing import Any

from chartgen.gpu.lift.traits import VendorTraits
from chartgen.tree.diff import Difference, Pair, by_key, diff
from chartgen.tree.matching import match_items
from chartgen.tree.paths import ABSENT, KeyPath, Map, leaves, part_at

_TERMS = "nodeSelectorTerms"
_RESOURCE_MAPS = ("limits", "requests")
_NAME_FIELDS = ("name", "groupName")


def edits_between(before: Map, after: Map, traits: VendorTraits) -> Iterator[tuple[KeyPath, Map]]:
    """List the edits that turn `before` into `after`, each with its key path in `before`."""
    for path, old, new in diff(before, after, _split_difference):
        edit: Map = {"at": _steps(before, path)}
        if isinstance(path[-1], str) and old is not ABSENT:
            edit["was"] = old
        if new is not ABSENT:
            edit["becomes"] = new
        elif part_at(after, path[:-1]) in ({}, []):
            edit["keepsEmpty"] = path[-2]
        if settings := _settings_read_from(path, old, traits):
            edit["reads"] = settings
        yield path, edit


def extract_device_renames(
    before: Map, after: Map, pod_path: KeyPath, resource: str, traits: VendorTraits
) -> tuple[list[Map], int]:
    """Turn the limits and requests of `resource` below `pod_path` into edits that rename a device.

    Each such amount gets its old resource name back in `after`, so that it no longer shows as a
    difference. Return the edits and a device count. The count is an amount that has no old name,
    such as a sum of slices, or else 0.
    """
    edits, count = [], 0
    for path, amount in list(leaves(part_at(after, pod_path), pod_path)):
        if path[-1] != resource or path[-2] not in _RESOURCE_MAPS:
            continue
        old, new = part_at(before, path[:-1]), part_at(after, path[:-1])
        del new[resource]
        old_name = _removed_device(old, new, amount, traits)
        if old_name:
            new[old_name] = amount
            edits.append({"at": _steps(before, (*path[:-1], old_name)), "renames": True})
        elif str(amount).isdecimal():
            count = int(amount)
    return edits, count


def _removed_device(old: Map, new: Map, amount: Any, traits: VendorTraits) -> str:
    """Name a device that had this amount in the `old` limits or requests, and is not in `new`."""
    if old is ABSENT:
        return ""
    for name in old:
        if name in traits.devices and name not in new and old[name] == amount:
            return name
    return ""


def _split_difference(difference: Difference) -> Iterable[Pair] | None:
    """Split a difference into its entries, or return None if it is a single edit.

    A map or list is split even if all of it was removed, since the values may add other entries.
    """
    path, old, new = difference
    if isinstance(new, dict) and new and old is ABSENT:
        return by_key({}, new)
    is_removed = new is ABSENT
    changes_type = not is_removed and type(new) is not type(old)
    if not old or changes_type:
        return None
    if isinstance(old, dict):
        if is_removed and isinstance(path[-1], int):  # A list item is removed as a whole.
            return None
        return by_key(old, {} if is_removed else new)
    if isinstance(old, list):
        new_items = [] if is_removed else new
        if path[-1] == _TERMS:
            return _term_pairs(old, new_items)
        return _item_pairs(old, new_items)
    return None


def _item_pairs(old: list[Any], new: list[Any]) -> Iterable[Pair] | None:
    """Pair the items of two lists. Return None if an item was added or a scalar was changed."""
    new_indexes = match_items(old, new)
    if len(new_indexes) < len(new):
        return None
    pairs = []
    for index, old_item in enumerate(old):
        new_item = new[new_indexes[index]] if index in new_indexes else ABSENT
        if not isinstance(old_item, dict) and new_item not in (old_item, ABSENT):
            return None
        pairs.append((index, old_item, new_item))
    return pairs


def _term_pairs(old: list[Map], new: list[Map]) -> Iterator[Pair]:
    """Pair each old affinity term with its remaining rules, so that each rule gets an edit."""
    kept_rules: list[Map] = []
    for term in new:
        for rules in term.values():
            kept_rules += rules or ()
    for index, term in enumerate(old):
        remainder = {}
        for key, rules in term.items():
            if not rules:
                remainder[key] = rules
            elif kept := [rule for rule in rules if rule in kept_rules]:
                remainder[key] = kept
        yield index, term, remainder


def _steps(tree: Any, path: KeyPath) -> list[Any]:
    """Convert a key path to an edit's `at`, in which no list index remains."""
    steps: list[Any] = []
    for depth, step in enumerate(path, 1):
        if isinstance(step, int):
            by_content = {"is": tree[step]} if depth == len(path) else {}
            steps.append(_unique_name(tree, tree[step]) or by_content)
            tree = tree[step]
        else:
            steps.append(step)
            tree = tree.get(step, {})
    return steps


def _unique_name(items: list[Any], item: Any) -> Map:
    """Return the name that identifies an item in its list, as {name: server}, or else {}."""
    if not isinstance(item, dict):
        return {}
    for field in _NAME_FIELDS:
        names = [other.get(field) for other in items if isinstance(other, dict)]
        if isinstance(item.get(field), str) and names.count(item[field]) == 1:
            return {field: item[field]}
    return {}


def _settings_read_from(path: KeyPath, old: Any, traits: VendorTraits) -> list[str]:
    """Name the GPU settings that a field may stand for, as a device's limit does for `count`."""
    name = old.get("key") if isinstance(old, dict) and _TERMS in path else path[-1]
    if name in traits.model_labels or name in traits.memory_labels:
        return ["deviceModels", "deviceMemory"]
    return ["count", "deviceShare"] if name in traits.devices else []
