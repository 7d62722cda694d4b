"""Each format and rule reports exactly the problems that the tables of cases.py list."""

import pytest

from chartgen.kube.validity.judge import Judge
from tests.kube.validity.cases import CRD, PLACES, cases_by_place


@pytest.mark.parametrize("place", PLACES)
def test_each_case_has_exactly_its_problems(place):
    judge, wrong = Judge(34, [CRD]), []
    for manifest, expected in cases_by_place()[place]:
        found = [
            f"{'.'.join(map(str, problem.path))} {problem.complaint}"
            for problem in judge.problems(manifest)
        ]
        if found != expected:
            wrong.append(f"{found} and not {expected} in {str(manifest)[:600]}")
    assert not wrong, "\n".join(wrong)
