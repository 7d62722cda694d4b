"""Say in a few words which renders a change affects, for the report of `chartgen snapshot`.

`snapshot` renders with many sets of values, called cases. Instead of listing 24 of them, the report
says "all 24 with vendor=nvidia". The code calls `vendor` there an axis, and `nvidia` its label.
"""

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
# The labels that a case may have, by axis.
Filter = dict[str, list[str]]
_MOST_GROUPS = 3


def describe_cases(touched: Iterable[str], labels: Labels, failing: Collection[str] = ()) -> str:
    """Describe the `touched` cases by the settings that they share.

    A `failing` case has no objects that could change, so the description may cover it as well.
    """
    cases = set(touched)
    if cases == set(labels):
        return f"all {len(cases)}"
    if cases == set(labels) - set(failing):
        return f"all {len(cases)} valid"
    ignored = set(failing) - cases
    phrases = sorted(case for case in cases if group_of(case) in (AS_SHIPPED, CRDS))
    for group in (FILES, OPTIONS, DETECTED):
        in_group = {case for case in labels if group_of(case) == group} - ignored
        if len(in_group) > 1 and in_group <= cases:
            phrases.append(f"all {len(in_group)} in {group}/")
        elif in_group & cases:
            phrases.append(abridged(sorted(in_group & cases), _MOST_GROUPS))
    off = sorted(case for case in cases if labels[case]["vendor"] == OFF)
    if off:
        all_off = [case for case in labels if labels[case]["vendor"] == OFF]
        phrases.append("GPU access off" if len(off) == len(all_off) else ", ".join(off))
    with_vendor = {case: labels[case] for case in labels if _has_vendor(labels[case])}
    gpu_cases = {case for case in cases if case in with_vendor}
    if gpu_cases:
        phrases += _describe_vendor_cases(gpu_cases, with_vendor, ignored)
    return "; ".join(phrases)


def _has_vendor(case_labels: Mapping[str, str]) -> bool:
    return case_labels["vendor"] not in OTHER_GROUPS


def _describe_vendor_cases(cases: set[str], labels: Labels, ignored: set[str]) -> list[str]:
    """Describe cases by a few filters that match exactly, or else as "3 of the 8 with ..."."""
    candidates = {case: labels[case] for case in labels if case not in ignored}
    filters = _exact_filters(cases, candidates, _MOST_GROUPS)
    if not filters:
        common = _filter_for(cases, candidates)
        return [
            f"{len(cases)} of the {len(_matching(common, candidates))} with {_filter_text(common)}"
        ]
    parts = []
    for exact in filters:
        count = len(_matching(exact, candidates))
        amount = "the 1" if count == 1 else f"all {count}"
        if ignored & _matching(exact, labels):
            amount += " valid"
        parts.append(f"{amount} with {_filter_text(exact)}")
    return parts


def _exact_filters(cases: set[str], labels: Labels, most: int) -> list[Filter] | None:
    """Find at most `most` filters that together match exactly these cases."""
    tightest = _filter_for(cases, labels)
    if _matching(tightest, labels) == cases:
        return [tightest]
    if most <= 1:
        return None
    best: list[Filter] | None = None
    for axis in labels[min(cases)]:
        by_label: dict[str, set[str]] = {}
        for case in sorted(cases):
            by_label.setdefault(labels[case].get(axis, ""), set()).add(case)
        if len(by_label) == 1:
            continue
        for same_label in by_label.values():
            first = _exact_filters(same_label, labels, 1)
            if not first:
                continue
            limit = len(best) - 1 if best else most
            rest = _exact_filters(cases - same_label, labels, limit - 1)
            if rest:
                best = first + rest
                if len(best) == 2:
                    return best
    return best


def _filter_for(cases: set[str], labels: Labels) -> Filter:
    """Find the tightest filter that matches the cases, without the axes that rule nothing out."""
    rows = [labels[case] for case in labels if case in cases]
    tightest: Filter = {}
    for axis in rows[0]:
        tightest[axis] = list(dict.fromkeys(row.get(axis, "") for row in rows))
    size = len(_matching(tightest, labels))
    for axis in reversed(list(tightest)):
        looser = {name: values for name, values in tightest.items() if name != axis}
        if len(_matching(looser, labels)) == size:
            tightest = looser
    return tightest


def _matching(wanted: Filter, labels: Labels) -> set[str]:
    cases = set(labels)
    for axis, values in wanted.items():
        cases = {case for case in cases if labels[case].get(axis, "") in values}
    return cases


def _filter_text(wanted: Filter) -> str:
    terms = (f"{axis}={'|'.join(values)}" for axis, values in wanted.items())
    return " and ".join(terms) or "GPU access on"
