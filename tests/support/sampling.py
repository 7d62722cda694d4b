"""Choose a part of many cases for a usual run. With FUZZ above 1, the tests take them all."""

import itertools
import random

from hypothesis import settings

from tests.support.tools import ROUNDS


def examples(count):
    """Make Hypothesis draw this many examples, times FUZZ."""
    return settings(max_examples=count * ROUNDS)


def share_of(cases, number, shares):
    """Deal the cases out to `shares` tests, and give those of the test with this number."""
    return cases if ROUNDS > 1 else cases[number::shares]


def covering(cases, seed):
    """Choose cases of a matrix in which each pair of GPU settings still occurs at least once.

    Cases without such settings all stay. Another seed gives other cases, so tests that differ in
    it cover more between them.
    """
    if ROUNDS > 1:
        return list(cases)
    left = [(case, _pairs(case.values.get("gpu", {})) or {case.id}) for case in cases]
    random.Random(seed).shuffle(left)
    chosen = []
    while left:
        case, covered = max(left, key=lambda each: len(each[1]))
        chosen.append(case)
        left = [(other, rest) for other, pairs in left if (rest := pairs - covered)]
    return chosen


def _pairs(gpu):
    """Give each pair of settings. One setting makes a pair with itself too."""
    words = sorted(f"{name}={value}" for name, value in gpu.items())
    return set(itertools.combinations_with_replacement(words, 2))
