"""The smallest differences between two objects, by field."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from chartgen.tree.paths import Map, canonical, dig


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
    if field.endswith(".nodeSelectorTerms") and _are_terms(before) and _are_terms(after):
        yield from _diff_terms(before, after, field)
    elif isinstance(before, dict) and isinstance(after, dict):
        for key in {**before, **after}:
            yield from diff_fields(before.get(key), after.get(key), f"{field}.{key}".lstrip("."))
    elif isinstance(before, list | None) and isinstance(after, list | None) and (before or after):
        # A list that is new and a list that grew are the same change.
        yield from _diff_lists(before or [], after or [], field)
    else:
        yield FieldChange(field, before, after)


def _diff_terms(before: list[Map], after: list[Map], field: str) -> Iterator[FieldChange]:
    """Compare node affinities by label.

    One label of a profile is a term of the GPU pod's, and is negated in the other pods' terms.
    """
    old, new = _label_values(before), _label_values(after)
    changed = [key for key in {**old, **new} if old.get(key) != new.get(key)]
    yield from (FieldChange(f"{field}[{key}]", old.get(key), new.get(key)) for key in changed)
    rests = [_without_labels(terms, changed) for terms in (before, after)]
    if rests[0] != rests[1] and (all(rests) or not changed):
        yield from _diff_unnamed(rests[0], rests[1], field)


def _are_terms(terms: Any) -> bool:
    if not (terms and isinstance(terms, list)):
        return False
    lists = [dig(term, "matchExpressions") for term in terms]
    return all(isinstance(each, list) and all(dig(e, "key") for e in each) for each in lists)


def _label_values(terms: list[Map]) -> dict[str, list[str]]:
    values: dict[str, set[str]] = {}
    for expression in (each for term in terms for each in term["matchExpressions"]):
        named = map(str, expression.get("values") or ["(any value)"])
        values.setdefault(str(expression["key"]), set()).update(named)
    return {key: sorted(named) for key, named in values.items()}


def _without_labels(terms: list[Map], keys: Sequence[str]) -> list[Map]:
    """Drop the expressions on these labels, and the terms that are alternatives for them."""
    rest = []
    for term in terms:
        about = [each for each in term["matchExpressions"] if each["key"] in keys]
        if all(each.get("operator") in ("NotIn", "DoesNotExist") for each in about):
            others = [each for each in term["matchExpressions"] if each["key"] not in keys]
            rest.append({**term, "matchExpressions": others})
    return rest


def _diff_lists(before: list[Any], after: list[Any], field: str) -> Iterator[FieldChange]:
    old, new = _by_name(before), _by_name(after)
    if old is None or new is None:
        yield from _diff_unnamed(before, after, field)
        return
    for name in {**old, **new}:
        yield from diff_fields(old.get(name), new.get(name), f"{field}[{name}]")
    orders = [name for name in old if name in new], [name for name in new if name in old]
    if orders[0] != orders[1]:
        moved = [
            index for index, pair in enumerate(zip(*orders, strict=True)) if len(set(pair)) > 1
        ]
        yield FieldChange(f"{field} (order)", *(each[moved[0] : moved[-1] + 1] for each in orders))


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
