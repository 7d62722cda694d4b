"""The conditions by which a snapshot file names cases."""

import pytest

from chartgen.commands.snapshot.cases.conditions import Conditions, expand

DEFAULTS = {"a": None, "b": None}
ALL = "1x 1y 2x 2y 3x 3y"


def cases(short):
    return [f"n/a={a},b={b}" for a, b in short.split()]


@pytest.mark.parametrize(
    ("group", "wanted", "conditions"),
    [
        (ALL, ALL, ["always"]),
        (ALL, "1x 1y 3x 3y", ["a=1|3"]),
        (ALL, "1x 1y 2x 3x", ["a=1", "b=x"]),
        (ALL, "1y 2x", ["a=1, b=y", "a=2, b=x"]),
        ("1x 2y", "1x", ["a=1"]),
        ("1x 1y 2x 3y", "1x", ["a=1, b=x"]),
        ("1x 2y 3y 1y", "1x 2y", ["b=x", "a=2"]),
        ("1x 1y 2x 3x 2y 3y 1z 2z 3z", "1x 1y 2x 2z", ["a=1, b=x|y", "a=2, b=x|z"]),
    ],
)
def test_conditions_are_few_and_match_exactly(group, wanted, conditions):
    described = Conditions(cases(group), DEFAULTS)
    assert described.describe(cases(wanted)) == conditions
    assert described.matching([*conditions, "a=9"]) == cases(wanted)


def test_the_charts_own_cases_are_named_by_their_ids():
    assert Conditions(["files/a", "files/b"], DEFAULTS).describe(["files/b"]) == ["files/b"]


def test_full_conditions_allow_no_combination_that_is_not_a_case():
    group = cases("1x 1y 2x")
    conditions = Conditions(group, DEFAULTS).describe(group, in_full=True)
    assert conditions == ["a=1|2, b=x", "a=1, b=x|y"]


def test_expanding_leaves_out_default_labels_and_has_a_limit(monkeypatch):
    monkeypatch.setattr("chartgen.commands.snapshot.cases.conditions.MAX_SNAPSHOT_CASES", 2)
    expanded = expand("n", ["n/own", "b=x, a=1|2"], {"a": "1", "b": "x"})
    assert list(expanded) == ["n/own", "n/default", "n/a=2"]
    with pytest.raises(ValueError, match="too many cases"):
        list(expand("n", ["a=1|2|3, b=x"], DEFAULTS))
