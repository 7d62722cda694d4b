"""Say which cases something touches in terms of their axes: "all 24 with vendor=nvidia"."""

from collections.abc import Collection, Iterable, Mapping

from chartgen.commands.snapshot.cases.case_ids import (
    AS_SHIPPED,
    CRDS,
    DETECTED,
    FILES,
    OFF,
    OPTIONS,
    OTHER_GROUPS,
    group_of,
)
from chartgen.diagnostics.phrases import abridged

Labels = Mapping[str, Mapping[str, str]]  # For each case, its label on each axis.
Filter = dict[str, list[str]]
_MOST_GROUPS = 3


def describe_cases(touched: Iterable[str], labels: Labels, failing: Collection[str] = ()) -> str:
    """Describe a set of cases by the options that they share.

    Cases that are `failing` have no objects to change, so they need not be ruled out.
    """
    cases = set(touched)
    if cases == set(labels):
        return f"all {len(cases)}"
    if cases == set(labels) - set(failing):
        return f"all {len(cases)} valid"
    off = sorted(case for case in cases if labels[case]["vendor"] == OFF)
    others = sorted(case for case in cases - set(off) if labels[case]["vendor"] in OTHER_GROUPS)
    on = cases - {*off, *others}
    ignored = set(failing) - cases
    candidates = {
        case: its
        for case, its in labels.items()
        if its["vendor"] not in OTHER_GROUPS and case not in ignored
    }
    parts = [case for case in others if group_of(case) in (AS_SHIPPED, CRDS)]
    for name in (FILES, OPTIONS, DETECTED):
        whole = {case for case in labels if group_of(case) == name} - ignored
        if len(whole) > 1 and whole <= cases:
            parts.append(f"all {len(whole)} in {name}/")
        elif some := sorted(whole & cases):
            parts.append(abridged(some, _MOST_GROUPS))
    if off:
        all_off = sum(its["vendor"] == OFF for its in labels.values()) == len(off)
        parts.append("GPU access off" if all_off else ", ".join(off))
    if on and (groups := _groups(on, candidates, _MOST_GROUPS)):
        for group in groups:
            count = len(_matching(group, candidates))
            also_failing = any(
                labels[case]["vendor"] not in OTHER_GROUPS
                for case in ignored & _matching(group, labels)
            )
            amount = "the 1" if count == 1 else f"all {count}"
            parts.append(f"{amount}{' valid' if also_failing else ''} with {_words(group)}")
    elif on:
        common = _filter_for(on, candidates)
        parts.append(f"{len(on)} of the {len(_matching(common, candidates))} with {_words(common)}")
    return "; ".join(parts)


def _groups(cases: set[str], labels: Labels, most: int) -> list[Filter] | None:
    """At most `most` filters that between them match just these cases."""
    whole = _filter_for(cases, labels)
    if _matching(whole, labels) == cases:
        return [whole]
    best = None
    for axis in labels[min(cases)] if most > 1 else ():
        by_label: dict[str, set[str]] = {}
        for case in sorted(cases):
            by_label.setdefault(labels[case].get(axis, ""), set()).add(case)
        for part in by_label.values() if len(by_label) > 1 else ():
            first = _groups(part, labels, 1)
            rest = first and _groups(cases - part, labels, (len(best) - 1 if best else most) - 1)
            if first and rest:
                best = first + rest
                if len(best) == 2:
                    return best
    return best


def _filter_for(cases: set[str], labels: Labels) -> Filter:
    """The tightest filter that matches the cases, without the axes that rule nothing out."""
    ordered = [its for case, its in labels.items() if case in cases]
    found = {axis: list(dict.fromkeys(its.get(axis, "") for its in ordered)) for axis in ordered[0]}
    size = len(_matching(found, labels))
    for axis in reversed(list(found)):
        looser = {name: values for name, values in found.items() if name != axis}
        if len(_matching(looser, labels)) == size:
            found = looser
    return found


def _matching(wanted: Filter, labels: Labels) -> set[str]:
    cases = set(labels)
    for axis, values in wanted.items():
        cases = {case for case in cases if labels[case].get(axis, "") in values}
    return cases


def _words(wanted: Filter) -> str:
    terms = (f"{axis}={'|'.join(values)}" for axis, values in wanted.items())
    return " and ".join(terms) or "GPU access on"
