"""Work out which keys and list items of new data correspond to which of the old data.

That lets the YAML editor and JSON patches change an item in place, instead of replacing it.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from chartgen.tree.paths import Map, canonical, dig

_LOOK_AHEAD = 16  # Keeps the work linear in a long list whose items have all changed.


def is_same(old: Any, new: Any) -> bool:
    """Compare data. Unlike `==`, this tells true from 1."""
    return old is new or (old == new and canonical(old) == canonical(new))


def match_items(old: Sequence[Any], new: Sequence[Any]) -> dict[int, int]:
    """Map the index of each old item that stays to its new index. The order is kept."""
    from difflib import SequenceMatcher  # Slow to import, and a plain render matches no items.

    old_identities = [_identity(item) for item in old]
    new_identities = [_identity(item) for item in new]
    matcher = SequenceMatcher(None, old_identities, new_identities, autojunk=False)
    pairs: dict[int, int] = {}
    for tag, old_start, old_end, start, end in matcher.get_opcodes():
        if tag == "equal":
            pairs.update(zip(range(old_start, old_end), range(start, end), strict=True))
            continue
        for index in range(old_start, old_end):
            candidates = range(start, min(end, start + _LOOK_AHEAD))
            likeness = {other: _likeness(old[index], new[other]) for other in candidates}
            if any(likeness.values()):
                pairs[index] = max(likeness, key=likeness.__getitem__)
                start = pairs[index] + 1
    return pairs


def renamed_keys(old: Map, new: Map) -> dict[str, str]:
    """Map the old name of each renamed key to its new name.

    A key counts as renamed if a new key has the same value in the same position, or if the two
    names differ only before a slash.
    """
    added = dict(_unshared_keys(new, old))
    renamed: dict[str, str] = {}
    for name, previous_key in _unshared_keys(old, new):
        for new_name in list(added)[:_LOOK_AHEAD]:
            same_ending = "/" in name and name.partition("/")[2] == new_name.partition("/")[2]
            same_position = added[new_name] == previous_key
            if same_ending or (same_position and is_same(old[name], new[new_name])):
                renamed[name] = new_name
                del added[new_name]
                break
    return renamed


def _unshared_keys(one: Map, other: Map) -> Iterator[tuple[str, str | None]]:
    """Yield each key that only `one` has, with the nearest shared key before it."""
    shared = None
    for name in one:
        if name in other:
            shared = name
        else:
            yield name, shared


def _item_name(item: Any) -> Any:
    return dig(item, "name") or dig(item, "metadata", "name")


def _identity(item: Any) -> str:
    if name := _item_name(item):
        return "named " + canonical([name, item.get("kind"), dig(item, "metadata", "namespace")])
    return canonical(item)


def _likeness(old: Any, new: Any) -> int:
    """Score how much two items share. Zero means that one is not an edit of the other."""
    if not isinstance(old, dict | list) or not isinstance(new, dict | list):
        return int(type(old) is type(new))
    if type(old) is not type(new) or _item_name(old) != _item_name(new):
        return 0
    if isinstance(old, dict) and isinstance(new, dict):
        shared = len(old.keys() & new.keys())
        if not shared:
            return 0
        return shared + len(set(_leaves(old)) & set(_leaves(new)))
    return int(bool(old and new))


def _leaves(tree: Any, nearest_key: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(tree, dict):
        for key, value in tree.items():
            yield from _leaves(value, key)
    elif isinstance(tree, list):
        for item in tree:
            yield from _leaves(item, nearest_key)
    else:
        yield nearest_key, tree


def is_named_list(value: Any) -> bool:
    """Say whether this is a list like `env`, in which each item has a unique name."""
    if not isinstance(value, list):
        return False
    names = [name_of_item(item) for item in value]
    return None not in names and len(set(names)) == len(names)


def name_of_item(item: Any) -> str | None:
    """Give the name by which an item of a list like `env` is known."""
    name = dig(item, "name")
    return name if isinstance(name, str) else None
