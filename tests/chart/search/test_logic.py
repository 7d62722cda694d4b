"""Conditions are simplified and evaluated, and so are the ranges of versions in them."""

import pytest

from chartgen.chart.search import logic
from chartgen.chart.search.logic import FALSE, TRUE, UNKNOWN, all_of, any_of, negated, outcome
from chartgen.chart.search.versions import satisfies, versions_near
from tests.chart.search.notation import condition_text, table

A, B, C = (logic.Test((name,)) for name in "abc")


@pytest.mark.parametrize(
    ("check", "operand", "passing", "failing"),
    [
        ("filled", None, [1, "a", [0]], [0, "", {}, None]),
        ("present", None, [False, ""], [None]),
        ("equals", "True", [True, "TRUE"], [False, 1]),
        ("equals", 2, [2.0, "2"], [2.5]),
        ("equals", "none", ["none"], [None]),
        ("above", 1, [2, "1.5", [0, 0], {"a": 0, "b": 0}], [1, [9]]),
        ("above", 0, [1], [None, "word", ""]),
        ("kind", "string", [""], [1]),
        ("kind", "map", [{}], [[]]),
        ("kind", "slice", [[]], [{}]),
        ("kind", "bool", [False], [0]),
        ("kind", "invalid", [None], [""]),
        ("kind", "float64", [1, 1.5], [True]),
        ("version", ">=2", [2, "v2.1"], ["1.9", "latest"]),
        ("contains", "b", ["abc"], ["", ["b"]]),
        ("starts", "a", ["ab"], ["ba", None]),
        ("ends", "a", ["ba"], ["ab", None]),
        ("within", "abc", ["b"], ["abcd", None]),
        ("holds", "a", [["b", "a"]], [["b"], "a"]),
    ],
)
def test_each_check(check, operand, passing, failing):
    test = logic.Test((), check, operand)
    assert list(filter(test.accepts, passing + failing)) == passing
    assert list(filter(negated(test).accepts, passing + failing)) == failing


@pytest.mark.parametrize(
    ("condition", "text", "size", "holds"),
    [
        (all_of([]), "true", 0, True),
        (negated(TRUE), "false", 0, False),
        (all_of([A, TRUE, A]), "a", 1, True),
        (all_of([A, FALSE]), "false", 0, False),
        (any_of([B, TRUE]), "true", 0, True),
        (all_of([A, negated(A)]), "false", 0, False),
        (any_of([A, negated(A)]), "true", 0, True),
        (all_of([A, all_of([B, C])]), "a & b & c", 3, False),
        (negated(all_of([A, any_of([B, C])])), "!a | (!b & !c)", 3, True),
        (negated(UNKNOWN), "?", 1, None),
        (all_of([UNKNOWN, A]), "? & a", 2, None),
        (all_of([UNKNOWN, B]), "? & b", 2, False),
        (any_of([UNKNOWN, A]), "? | a", 2, True),
        (any_of([B, C]), "b | c", 2, False),
    ],
)
def test_a_joined_condition_and_its_outcome_where_only_a_is_set(condition, text, size, holds):
    assert (condition_text(condition), logic.size_of(condition)) == (text, size)
    assert outcome(condition, {("a",): 1}.get) is holds


def test_the_tests_beyond_the_limit_become_one_unknown():
    tests = [logic.Test((number,)) for number in range(122)]
    assert all_of(tests).parts == (*tests[:120], UNKNOWN)


@pytest.mark.parametrize(
    ("constraint", "inside", "outside"),
    [
        ("<=1.21", "1.21.9", "1.22.0"),
        ("!=1.21", "1.22.0", "1.21.3"),
        ("<2", "1.21.0", "latest"),
        ("=1.21.0", "1.21", "1.21.1"),
        (">= v1.21.0-rc.5, <1.23", "v1.22.0-eks", "1.23.0"),
    ],
)
def test_a_range_of_versions(constraint, inside, outside):
    assert (satisfies(inside, constraint), satisfies(outside, constraint)) == (True, False)


@table(
    "constraint, versions",
    {
        ">=1.21.3-0": "1.21.3 1.20.0 1.22.0",
        ">0 <3": "0.0.0 0.0.0 0.1.0 3.0.0 2.0.0 3.1.0",
    },
)
def test_the_versions_on_both_sides_of_each_bound(constraint, versions):
    assert list(versions_near(constraint)) == versions.split()
