"""The smallest differences between two objects, by field."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from chartgen.files.trees import canonical, dig


class FieldChange(NamedTuple):
    """One field's value before and after.

    None stands for absent: snapshots hold no nulls.
    """

    field: str
    before: Any
    after: Any


def diff_fields(before: Any, after: Any, field: str = "") -> Iterator[FieldChange]:
    if canonical(before) == canonical(after):
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for key in {**before, **after}:
            yield from diff_fields(before.get(key), after.get(key), f"{field}.{key}".lstrip("."))
    elif isinstance(before, list | None) and isinstance(after, list | None) and (before or after):
        # A list that is new and a list that grew are the same change.
        yield from _diff_lists(before or [], after or [], field)
    else:
        yield FieldChange(field, before, after)


def _diff_lists(before: list[Any], after: list[Any], field: str) -> Iterator[FieldChange]:
    old, new = _by_name(before), _by_name(after)
    if old is None or new is None:
        yield from _diff_unnamed(before, after, field)
        return
    for name in {**old, **new}:
        yield from diff_fields(old.get(name), new.get(name), f"{field}[{name}]")
    orders = [name for name in old if name in new], [name for name in new if name in old]
    if orders[0] != orders[1]:
        yield FieldChange(f"{field} (order)", *orders)


def _diff_unnamed(before: list[Any], after: list[Any], field: str) -> Iterator[FieldChange]:
    """Compare two lists whose entries have no names.

    Positions are left out, so one change reads alike wherever in the list it lands.
    """
    matcher = SequenceMatcher(
        None, [*map(canonical, before)], [*map(canonical, after)], autojunk=False
    )
    for tag, start, end, new_start, new_end in matcher.get_opcodes():
        gone, come = before[start:end], after[new_start:new_end]
        if tag == "equal":
            continue
        if len(gone) == len(come):
            for one, other in zip(gone, come, strict=True):
                yield from diff_fields(one, other, f"{field}[]")
        else:
            yield from (FieldChange(f"{field}[]", item, None) for item in gone)
            yield from (FieldChange(f"{field}[]", None, item) for item in come)


def _by_name(items: Sequence[Any]) -> dict[str, Any] | None:
    """Index a list's entries by name.

    None unless every entry has a name, or a key, of its own.
    """
    names = [dig(item, "name") or dig(item, "key") for item in items]
    named = {str(name): item for name, item in zip(names, items, strict=True) if name}
    return named if len(named) == len(items) else None
