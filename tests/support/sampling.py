"""Choose a part of many cases for a usual run. With FUZZ above 1, the tests take them all."""

import itertools
import random

from hypothesis import Phase, settings

from tests.support.tools import ROUNDS


def examples(count):
    """Make Hypothesis draw this many examples, times FUZZ.

    A failing example is not shrunk, since that takes minutes where each one runs Helm.
    """
    return settings(max_examples=count * ROUNDS, phases=[Phase.explicit, Phase.generate])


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
    left = [(case, _combinations(case.values.get("gpu", {})) or {case.id}) for case in cases]
    random.Random(seed).shuffle(left)
    chosen = []
    while left:
        case, covered = max(left, key=lambda each: len(each[1]))
        chosen.append(case)
        left = [(other, rest) for other, own in left if (rest := own - covered)]
    return chosen


def _combinations(gpu):
    """Give each pair of settings, and the three that mostly decide whether a case is an error.

    Without those three, the only case of some vendor and access might be one that renders nothing.
    """
    words = sorted(f"{name}={value}" for name, value in gpu.items())
    deciding = tuple(str(gpu.get(name)) for name in ("vendor", "access", "cdiDevice"))
    return {*itertools.combinations(words, 2), deciding} if words else set()
