"""Write a set of cases as conditions on their options, such as `access=host|dra, placement=any`."""

import itertools
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import reduce
from operator import or_

from chartgen.commands.snapshot.cases.case_ids import OTHER_GROUPS, case_id, group_of, labels_of
from chartgen.files.limits import MAX_SNAPSHOT_CASES

ALWAYS = "always"


class Conditions:
    """Conditions over the `cases` of one group. Sets of those cases are kept as bits."""

    def __init__(self, cases: Sequence[str], defaults: Mapping[str, str | None]) -> None:
        self._cases = list(cases)
        self._bit = {case: 1 << index for index, case in enumerate(cases)}
        self._all = (1 << len(cases)) - 1
        self._labels = [labels_of(case, defaults) for case in cases]
        self._with: dict[str, dict[str, int]] = {axis: {} for axis in defaults}
        self._by_name = any(group_of(case) in OTHER_GROUPS for case in cases)
        for case, labels in zip(cases, self._labels, strict=True) if not self._by_name else ():
            for axis, by_label in self._with.items():
                by_label[labels[axis]] = by_label.get(labels[axis], 0) | self._bit[case]

    def describe(self, cases: Collection[str], *, in_full: bool = False) -> list[str]:
        """List conditions that between them match these cases and no other of the group's.

        `in_full`, each names every axis, and every combination that it allows is a case.
        """
        wanted = sum(self._bit[case] for case in set(cases))
        if wanted == self._all and not in_full:
            return [ALWAYS]
        if self._by_name or not self._with:
            return [case for case in self._cases if case in cases]
        found, left = [], wanted
        while left:
            first = self._labels[(left & -left).bit_length() - 1]
            found.append(
                self._widened({axis: [first[axis]] for axis in self._with}, wanted, in_full)
            )
            left &= ~self._bits(found[-1])
        for allowed in list(found):  # A later condition may cover an earlier one.
            others = [each for each in found if each is not allowed]
            if reduce(or_, map(self._bits, others), 0) == wanted:
                found = others
        return [
            ", ".join(f"{axis}={'|'.join(labels)}" for axis, labels in allowed.items())
            for allowed in found
        ]

    def matching(self, conditions: Sequence[str]) -> list[str]:
        bits = 0
        for each in conditions:
            bits |= self._bit[each] if "/" in each else self._bits(_parsed(each))
        return [case for case, bit in self._bit.items() if bits & bit]

    def _widened(
        self, allowed: dict[str, list[str]], wanted: int, in_full: bool
    ) -> dict[str, list[str]]:
        def fits(wider: dict[str, list[str]]) -> bool:
            bits = self._bits(wider)
            is_whole = not in_full or bits.bit_count() == math.prod(map(len, wider.values()))
            return is_whole and not bits & ~wanted

        for axis in reversed(self._with) if not in_full else ():
            if fits(without := {name: each for name, each in allowed.items() if name != axis}):
                allowed = without
        for axis in list(allowed):
            for label in self._with[axis]:
                labels = [each for each in self._with[axis] if each in (label, *allowed[axis])]
                wider = {**allowed, axis: labels}
                if self._bits(wider) != self._bits(allowed) and fits(wider):
                    allowed = wider
        return allowed

    def _bits(self, allowed: Mapping[str, Sequence[str]]) -> int:
        bits = self._all
        for axis, labels in allowed.items():
            bits &= sum(self._with[axis].get(label, 0) for label in set(labels))
        return bits


def expand(
    group: str, conditions: Sequence[str], defaults: Mapping[str, str | None]
) -> Iterator[str]:
    """List the cases that conditions name which were described in full."""
    for condition in conditions:
        if "/" in condition:
            yield condition
            continue
        allowed = _parsed(condition)
        if math.prod(map(len, allowed.values())) > MAX_SNAPSHOT_CASES:
            raise ValueError(f"too many cases in {condition}")
        for labels in itertools.product(*(allowed[axis] for axis in defaults)):
            options = zip(defaults, labels, strict=True)
            yield case_id(group, (each for each in options if each[1] != defaults[each[0]]))


def _parsed(condition: str) -> dict[str, list[str]]:
    terms = [] if condition == ALWAYS else [term.split("=") for term in condition.split(", ")]
    return {axis: labels.split("|") for axis, labels in terms}
