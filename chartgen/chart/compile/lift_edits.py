"""Say what the lift did to an object, as edits that hold when the chart's other values change.

An edit's `at` is a path. Into a list it steps by a name, as {name: server}, by the whole item, as
{is: ITEM}, or into every item, as {}. The edit removes what is there, unless it `becomes`
something else or `renames` a device for the new vendor.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from chartgen.gpu.lift.traits import VendorTraits
from chartgen.tree.diff import Difference, Pair, by_key, diff
from chartgen.tree.matching import match_items
from chartgen.tree.paths import ABSENT, KeyPath, Map, leaves, part_at

_TERMS = "nodeSelectorTerms"
_SIDES = ("limits", "requests")
_NAME_FIELDS = ("name", "groupName")


def edits_between(before: Map, after: Map, traits: VendorTraits) -> Iterator[tuple[KeyPath, Map]]:
    """List the edits, each with its plain path in `before`."""
    for path, old, new in diff(before, after, _parts):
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


def take_renamings(
    before: Map, after: Map, holder: KeyPath, resource: str, traits: VendorTraits
) -> tuple[list[Map], int]:
    """Turn the amounts of `resource` that `after` has below `holder` into edits that rename.

    They get their old names back in `after`, so that they are no difference. An amount that
    had no such name, as a sum of slices, is given as a count.
    """
    edits, count = [], 0
    for path, amount in list(leaves(part_at(after, holder), holder)):
        if path[-1] == resource and path[-2] in _SIDES:
            old, new = (part_at(side, path[:-1]) for side in (before, after))
            del new[resource]
            devices = (n for n in ({} if old is ABSENT else old) if n in traits.devices)
            if name := next((n for n in devices if n not in new and old[n] == amount), ""):
                new[name] = amount
                edits.append({"at": _steps(before, (*path[:-1], name)), "renames": True})
            elif str(amount).isdecimal():
                count = int(amount)
    return edits, count


def _parts(found: Difference) -> Iterable[Pair] | None:
    """Open what holds entries, even if all of it went, since the values may add others."""
    path, old, new = found
    if isinstance(new, dict) and new and old is ABSENT:
        return by_key({}, new)
    if not old or not (new is ABSENT or type(new) is type(old)):
        return None
    if isinstance(old, dict):
        is_whole_item = new is ABSENT and isinstance(path[-1], int)
        return None if is_whole_item else by_key(old, {} if new is ABSENT else new)
    if isinstance(old, list):
        new = [] if new is ABSENT else new
        return _terms(old, new) if path[-1] == _TERMS else _items(old, new)
    return None


def _items(old: list[Any], new: list[Any]) -> Iterable[Pair] | None:
    places = match_items(old, new)
    pairs = [(n, each, new[places[n]] if n in places else ABSENT) for n, each in enumerate(old)]
    gains_items = len(places) < len(new)
    changes_a_scalar = any(
        not isinstance(one, dict) and other not in (one, ABSENT) for _, one, other in pairs
    )
    return None if gains_items or changes_a_scalar else pairs


def _terms(old: list[Map], new: list[Map]) -> Iterator[Pair]:
    """Pair each term of an affinity with what is left of it, so that each rule is its own edit."""
    kept = [rule for term in new for rules in term.values() for rule in rules or ()]
    for number, term in enumerate(old):
        left = {key: [r for r in rules or () if r in kept] for key, rules in term.items()}
        yield (
            number,
            term,
            {key: left[key] or term[key] for key in term if left[key] or not term[key]},
        )


def _steps(tree: Any, path: KeyPath) -> list[Any]:
    steps: list[Any] = []
    for depth, step in enumerate(path, 1):
        if isinstance(step, int):
            whole = {"is": tree[step]} if depth == len(path) else {}
            steps.append(_name_among(tree, tree[step]) or whole)
            tree = tree[step]
        else:
            steps.append(step)
            tree = tree.get(step, {})
    return steps


def _name_among(items: list[Any], item: Any) -> Map:
    for field in _NAME_FIELDS if isinstance(item, dict) else ():
        names = [each.get(field) for each in items if isinstance(each, dict)]
        if isinstance(item.get(field), str) and names.count(item[field]) == 1:
            return {field: item[field]}
    return {}


def _settings_read_from(path: KeyPath, old: Any, traits: VendorTraits) -> list[str]:
    """Name the settings that the lift may have taken from an entry."""
    name = old.get("key") if isinstance(old, dict) and _TERMS in path else path[-1]
    if name in traits.model_labels or name in traits.memory_labels:
        return ["deviceModels", "deviceMemory"]
    return ["count", "deviceShare"] if name in traits.devices else []
