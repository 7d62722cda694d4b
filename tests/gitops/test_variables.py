"""Flux's ${NAME} is filled in, put back after an edit, and escaped where it is not the user's."""

import pytest

from chartgen.gitops.variables import filled_in, with_others_escaped, with_variables_back

VARIABLES = {"A": "a", "B": "b", "_N1": "80", "EMPTY": ""}


@pytest.mark.parametrize(
    ("raw", "filled"),
    [
        ("${A}-${B}", "a-b"),
        ("${_N1}", 80),
        ("${_N1}0", "800"),
        ("80", "80"),
        ("${EMPTY}", ""),
        ("${UNKNOWN} $A ${1:=x}", "${UNKNOWN} $A ${1:=x}"),
        ("$${A} $${A:=x}", "${A} ${A:=x}"),
        ("${A:=x} ${EMPTY:=x} ${C:-y} ${C=z} ${C-w}${C:=}", "a x y z w"),
        ({"${_N1}": ["${A}", 1, None]}, {"80": ["a", 1, None]}),
    ],
)
def test_variables_are_filled_in_only_where_flux_does_so(raw, filled):
    assert filled_in(raw, VARIABLES) == filled
    assert filled_in(raw, None) == raw


def test_a_default_applies_even_if_no_variable_is_set():
    assert filled_in("${A:=1}", {}) == 1


@pytest.mark.parametrize(
    ("raw", "new", "restored"),
    [
        ("${A}", "a", "${A}"),
        ("${A}", ["a"], ["a"]),
        ("${A}", {"x": "a"}, {"x": "a"}),
        (["${A}"], "b", "b"),
        ({"x": "${A}"}, "b", "b"),
        ({"${_N1}": "${A}", "x": 1}, {"80": "a", "y": "b"}, {"${_N1}": "${A}", "y": "b"}),
        (["${A}", "${B}"], ["b", "c"], ["${B}", "c"]),
        ([{"name": "${A}", "x": 1}], [{"name": "a", "x": 2}], [{"name": "${A}", "x": 2}]),
        ([{"name": "${A}"}], [{"name": "b"}, {"name": "a"}], [{"name": "b"}, {"name": "${A}"}]),
        ([{"name": "x", "key": "${A}"}], [{"key": "a"}], [{"key": "a"}]),
        ([{"key": "${A}"}], [{"name": "x", "key": "a"}], [{"name": "x", "key": "a"}]),
        ([1], [2], [2]),
    ],
)
def test_a_part_that_did_not_change_gets_its_variables_back(raw, new, restored):
    assert with_variables_back(new, raw, VARIABLES) == restored


def test_only_the_variables_of_the_users_manifest_stay_unescaped():
    tree = {"x": ["${A} ${AB} $${C} ${D:=1}", 1]}
    assert with_others_escaped(tree, "a: ${A} $${D}") == {"x": ["${A} $${AB} $${C} $${D:=1}", 1]}
