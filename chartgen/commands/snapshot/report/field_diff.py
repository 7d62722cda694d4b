"""For the snapshot report, list the fields that differ between two Kubernetes objects.

A field is written as `spec.containers[app].image`. A list's entries are matched by name if they can
be.
"""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from chartgen.tree.diff import Difference, Pair, diff
from chartgen.tree.paths import Map, canonical, dig

_SHOW_WHOLE = "\0"  # Appended to a path step to show its value whole, without descending into it.


class FieldChange(NamedTuple):
    """One field's value before and after.

    None stands for absent: snapshots hold no nulls.
    """

    field: str
    before: Any
    after: Any


def diff_fields(before: Any, after: Any) -> Iterator[FieldChange]:
    for path, old, new in diff(before, after, _pairs):
        yield FieldChange("".join(map(str, path)).lstrip(".").replace(_SHOW_WHOLE, ""), old, new)


def _pairs(difference: Difference) -> Iterable[Pair] | None:
    """Pair the parts of two values for `diff`, or return None to show them whole.

    Each pair's path step is written as the report shows it, such as `.spec` or `[app]`.
    """
    path, old, new = difference
    last = str(path[-1]) if path else ""
    if last.endswith(_SHOW_WHOLE):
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
    """Compare node affinities by label, so that a change to one label is reported once.

    A profile's node label is a term in the GPU pod's affinity, and is also negated in the terms of
    the other pods.
    """
    old, new = _label_values(before), _label_values(after)
    changed = [key for key in {**old, **new} if old.get(key) != new.get(key)]
    for key in changed:
        yield f"[{key}]{_SHOW_WHOLE}", old.get(key), new.get(key)
    old_rest, new_rest = _without_labels(before, changed), _without_labels(after, changed)
    if old_rest and new_rest:
        yield from _pair_unnamed(old_rest, new_rest)


def _are_terms(terms: Any) -> bool:
    if not (terms and isinstance(terms, list)):
        return False
    for term in terms:
        expressions = dig(term, "matchExpressions")
        if not isinstance(expressions, list):
            return False
        if not all(dig(expression, "key") for expression in expressions):
            return False
    return True


def _label_values(terms: list[Map]) -> dict[str, list[str]]:
    values: dict[str, set[str]] = {}
    for term in terms:
        for expression in term["matchExpressions"]:
            named = map(str, expression.get("values") or ["(any value)"])
            values.setdefault(str(expression["key"]), set()).update(named)
    return {key: sorted(named) for key, named in values.items()}


def _without_labels(terms: list[Map], keys: Sequence[str]) -> list[Map]:
    """Drop each term that requires one of these labels, and their negations in the other terms."""
    rest = []
    for term in terms:
        on_labels = [
            expression for expression in term["matchExpressions"] if expression["key"] in keys
        ]
        if all(expression.get("operator") in ("NotIn", "DoesNotExist") for expression in on_labels):
            others = [
                expression
                for expression in term["matchExpressions"]
                if expression["key"] not in keys
            ]
            rest.append({**term, "matchExpressions": others})
    return rest


def _pair_lists(before: list[Any], after: list[Any]) -> Iterator[Pair]:
    old, new = _by_name(before), _by_name(after)
    if old is None or new is None:
        yield from _pair_unnamed(before, after)
        return
    for name in {**old, **new}:
        yield f"[{name}]", old.get(name), new.get(name)
    old_order = [name for name in old if name in new]
    new_order = [name for name in new if name in old]
    moved = [index for index, name in enumerate(old_order) if name != new_order[index]]
    if moved:
        start, end = moved[0], moved[-1] + 1
        yield f" (order){_SHOW_WHOLE}", old_order[start:end], new_order[start:end]


def _pair_unnamed(before: list[Any], after: list[Any]) -> Iterator[Pair]:
    """Compare two lists whose entries have no names.

    The steps omit the index, so the same change has the same path at any position in the list.
    """
    matcher = SequenceMatcher(
        None, [*map(canonical, before)], [*map(canonical, after)], autojunk=False
    )
    for tag, start, end, new_start, new_end in matcher.get_opcodes():
        removed, added = before[start:end], after[new_start:new_end]
        if tag == "equal":
            continue
        if len(removed) == len(added):
            for old, new in zip(removed, added, strict=True):
                yield "[]", old, new
        else:
            for item in removed:
                yield f"[]{_SHOW_WHOLE}", item, None
            for item in added:
                yield f"[]{_SHOW_WHOLE}", None, item


def _by_name(items: Sequence[Any]) -> dict[str, Any] | None:
    """Index a list's entries by their `name` or `key`. Return None unless each has a unique one."""
    names = [dig(item, "name") or dig(item, "key") for item in items]
    named = {str(name): item for name, item in zip(names, items, strict=True) if name}
    return named if len(named) == len(items) else None
