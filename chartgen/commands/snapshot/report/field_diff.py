"""The smallest differences between two objects, by field."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from chartgen.tree.diff import Difference, Pair, diff
from chartgen.tree.paths import Map, canonical, dig

_WHOLE = "\0"  # Ends a step whose values are shown whole.


class FieldChange(NamedTuple):
    """One field's value before and after.

    None stands for absent: snapshots hold no nulls.
    """

    field: str
    before: Any
    after: Any


def diff_fields(before: Any, after: Any) -> Iterator[FieldChange]:
    for path, old, new in diff(before, after, _pairs):
        yield FieldChange("".join(map(str, path)).lstrip(".").replace(_WHOLE, ""), old, new)


def _pairs(found: Difference) -> Iterable[Pair] | None:
    """Open two values. Each step is as a report spells it."""
    path, old, new = found
    last = str(path[-1]) if path else ""
    if last.endswith(_WHOLE):
        return None
    if last == ".nodeSelectorTerms" and _are_terms(old) and _are_terms(new):
        return _pair_terms(old, new)
    if isinstance(old, dict) and isinstance(new, dict):
        return [(f".{key}", old.get(key), new.get(key)) for key in {**old, **new}]
    if isinstance(old, list | None) and isinstance(new, list | None) and (old or new):
        # A list that is new and a list that grew are the same change.
        return _pair_lists(old or [], new or [])
    return None


def _pair_terms(before: list[Map], after: list[Map]) -> Iterator[Pair]:
    """Compare node affinities by label.

    One label of a profile is a term of the GPU pod's, and is negated in the other pods' terms.
    """
    old, new = _label_values(before), _label_values(after)
    changed = [key for key in {**old, **new} if old.get(key) != new.get(key)]
    yield from ((f"[{key}]{_WHOLE}", old.get(key), new.get(key)) for key in changed)
    rests = [_without_labels(terms, changed) for terms in (before, after)]
    if rests[0] != rests[1] and (all(rests) or not changed):
        yield from _pair_unnamed(rests[0], rests[1])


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


def _pair_lists(before: list[Any], after: list[Any]) -> Iterator[Pair]:
    old, new = _by_name(before), _by_name(after)
    if old is None or new is None:
        yield from _pair_unnamed(before, after)
        return
    for name in {**old, **new}:
        yield f"[{name}]", old.get(name), new.get(name)
    orders = [name for name in old if name in new], [name for name in new if name in old]
    if orders[0] != orders[1]:
        moved = [
            index for index, pair in enumerate(zip(*orders, strict=True)) if len(set(pair)) > 1
        ]
        before, after = (each[moved[0] : moved[-1] + 1] for each in orders)
        yield f" (order){_WHOLE}", before, after


def _pair_unnamed(before: list[Any], after: list[Any]) -> Iterator[Pair]:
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
            yield from (("[]", one, other) for one, other in zip(gone, come, strict=True))
        else:
            yield from ((f"[]{_WHOLE}", item, None) for item in gone)
            yield from ((f"[]{_WHOLE}", None, item) for item in come)


def _by_name(items: Sequence[Any]) -> dict[str, Any] | None:
    """Index a list's entries by name.

    None unless every entry has a name, or a key, of its own.
    """
    names = [dig(item, "name") or dig(item, "key") for item in items]
    named = {str(name): item for name, item in zip(names, items, strict=True) if name}
    return named if len(named) == len(items) else None
