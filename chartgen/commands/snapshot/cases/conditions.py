"""Shorten a list of snapshot cases to conditions, such as `access=host|dra, placement=any`.

A case is one set of values to render with. A snapshot file says which cases have each change, and
would be long if it named them all. The code calls `access` an axis, and `host` and `dra` labels.
"""

import itertools
import math
from collections.abc import Collection, Iterator, Mapping, Sequence

from chartgen.commands.snapshot.cases.case_ids import OTHER_GROUPS, case_id, group_of, labels_of
from chartgen.files.limits import MAX_SNAPSHOT_CASES

ALWAYS = "always"
Condition = dict[str, list[str]]  # The labels that are allowed, by axis.


class Conditions:
    """Conditions over the `cases` of one group. A set of cases is an int, with a bit for each."""

    def __init__(self, cases: Sequence[str], defaults: Mapping[str, str | None]) -> None:
        self._cases = list(cases)
        self._bit = {case: 1 << index for index, case in enumerate(cases)}
        self._all = (1 << len(cases)) - 1
        self._labels = [labels_of(case, defaults) for case in cases]
        # The cases that have each label, by axis.
        self._with_label: dict[str, dict[str, int]] = {axis: {} for axis in defaults}
        self._uses_case_ids = any(group_of(case) in OTHER_GROUPS for case in cases)
        if self._uses_case_ids:
            return
        for case, labels in zip(cases, self._labels, strict=True):
            for axis, by_label in self._with_label.items():
                by_label[labels[axis]] = by_label.get(labels[axis], 0) | self._bit[case]

    def describe(self, cases: Collection[str], *, in_full: bool = False) -> list[str]:
        """List conditions that together match exactly these cases of the group.

        With `in_full`, each condition names every axis, and every combination that it allows is a
        case, so `expand` can rebuild the cases from the conditions alone.
        """
        wanted = sum(self._bit[case] for case in set(cases))
        if wanted == self._all and not in_full:
            return [ALWAYS]
        if self._uses_case_ids:
            return [case for case in self._cases if case in cases]
        conditions: list[Condition] = []
        left = wanted
        while left:
            lowest_bit = left & -left
            labels = self._labels[lowest_bit.bit_length() - 1]
            exact = {axis: [labels[axis]] for axis in self._with_label}
            conditions.append(self._widened(exact, wanted, in_full))
            left &= ~self._bits(conditions[-1])
        for condition in list(conditions):  # A later condition may cover an earlier one.
            others = [other for other in conditions if other is not condition]
            covered = 0
            for other in others:
                covered |= self._bits(other)
            if covered == wanted:
                conditions = others
        return [_written(condition) for condition in conditions]

    def matching(self, conditions: Sequence[str]) -> list[str]:
        """List the cases that meet any of the conditions. A case's id is a condition too."""
        bits = 0
        for condition in conditions:
            if "/" in condition:
                bits |= self._bit[condition]
            else:
                bits |= self._bits(_parsed(condition))
        return [case for case, bit in self._bit.items() if bits & bit]

    def _widened(self, allowed: Condition, wanted: int, in_full: bool) -> Condition:
        """Drop axes and add labels, for as long as the condition matches only `wanted` cases."""

        def fits(wider: Condition) -> bool:
            bits = self._bits(wider)
            if in_full and bits.bit_count() != math.prod(map(len, wider.values())):
                return False
            return not bits & ~wanted

        if not in_full:
            for axis in reversed(self._with_label):
                wider = {name: labels for name, labels in allowed.items() if name != axis}
                if fits(wider):
                    allowed = wider
        for axis in list(allowed):
            all_labels = self._with_label[axis]
            for label in all_labels:
                labels = [name for name in all_labels if name == label or name in allowed[axis]]
                wider = {**allowed, axis: labels}
                if self._bits(wider) != self._bits(allowed) and fits(wider):
                    allowed = wider
        return allowed

    def _bits(self, allowed: Mapping[str, Sequence[str]]) -> int:
        bits = self._all
        for axis, labels in allowed.items():
            bits &= sum(self._with_label[axis].get(label, 0) for label in set(labels))
        return bits


def expand(
    group: str, conditions: Sequence[str], defaults: Mapping[str, str | None]
) -> Iterator[str]:
    """List the cases that conditions match. They must have been described `in_full`."""
    for condition in conditions:
        if "/" in condition:
            yield condition
            continue
        allowed = _parsed(condition)
        if math.prod(map(len, allowed.values())) > MAX_SNAPSHOT_CASES:
            raise ValueError(f"too many cases in {condition}")
        for labels in itertools.product(*(allowed[axis] for axis in defaults)):
            options = zip(defaults, labels, strict=True)
            yield case_id(
                group, [(axis, label) for axis, label in options if label != defaults[axis]]
            )


def _written(condition: Condition) -> str:
    return ", ".join(f"{axis}={'|'.join(labels)}" for axis, labels in condition.items())


def _parsed(text: str) -> Condition:
    if text == ALWAYS:
        return {}
    terms = [term.split("=") for term in text.split(", ")]
    return {axis: labels.split("|") for axis, labels in terms}
