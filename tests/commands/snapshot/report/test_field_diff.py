"""The fields that differ between two objects, as the report names them."""

import pytest

from chartgen.commands.snapshot.report.field_diff import diff_fields


def named(names):
    return [{"name": name} for name in names]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (1, True, [("a", 1, True)]),
        (None, False, [("a", None, False)]),
        (None, [], [("a", None, [])]),
        ([1], 0, [("a", [1], 0)]),
        (0, [1], [("a", 0, [1])]),
        ({"b": 1}, {"c": 2}, [("a.b", 1, None), ("a.c", None, 2)]),
        (None, ["x"], [("a[]", None, "x")]),
        (named("x"), None, [("a[x]", {"name": "x"}, None)]),
        (["x", "y"], ["w", "x", "y"], [("a[]", None, "w")]),
        (["w"] + ["x"] * 200, ["x"] * 200, [("a[]", "w", None)]),
        (["x", "y"], ["z"], [("a[]", "x", None), ("a[]", "y", None), ("a[]", None, "z")]),
        ([[1], "x"], ["x"], [("a[]", [1], None)]),
        (["x"], ["x", [1]], [("a[]", None, [1])]),
        ([{"b": 1}], [{"b": 2}], [("a[].b", 1, 2)]),
        ([{"key": "k", "b": 1}], [{"key": "k", "b": 2}], [("a[k].b", 1, 2)]),
        ([{"name": "n", "key": 1}], [{"name": "n", "key": 2}], [("a[n].key", 1, 2)]),
        (named("x"), named("xx"), [("a[]", None, {"name": "x"})]),
        (named("xx"), named("x"), [("a[]", {"name": "x"}, None)]),
        (named("wxyz"), named("wyxz"), [("a (order)", ["x", "y"], ["y", "x"])]),
        (named("xy"), named("yz"), [("a[x]", {"name": "x"}, None), ("a[z]", None, {"name": "z"})]),
    ],
)
def test_field_differences(before, after, expected):
    assert list(diff_fields({"a": before}, {"a": after})) == expected


def has(key, *values, operator="In"):
    return {"key": key, "operator": operator, "values": list(values)}


def term(*expressions, **fields):
    return {"matchExpressions": list(expressions), **fields}


A, B, ANY = has("a", "1"), has("b", "2"), ["(any value)"]
A_NOT_IN, NO_B = has("a", "1", operator="NotIn"), has("b", operator="DoesNotExist")
BY_FIELD = {"matchFields": [A]}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ([term(A)], [term(has("a", "3", "2"))], [("[a]", ["1"], ["2", "3"])]),
        ([term(A)], [term(A), term(B)], [("[b]", None, ["2"])]),
        ([term(A)], [term(A, NO_B)], [("[b]", None, ANY)]),
        ([term(A)], [term(A, B)], [("[b]", None, ["2"])]),
        ([term(A, B)], [term(A)], [("[b]", ["2"], None)]),
        ([term(A)], [term(A_NOT_IN)], [("[].matchExpressions[a].operator", "In", "NotIn")]),
        ([term(A)], [term(A, NO_B, x=1)], [("[b]", None, ANY), ("[].x", None, 1)]),
        ([term(B)], [term(B, A_NOT_IN, x=1)], [("[a]", None, ["1"]), ("[].x", None, 1)]),
        ([], [term(A)], [("[]", None, term(A))]),
        ([term(A)], "text", [("", [term(A)], "text")]),
        ([term(A)], 1, [("", [term(A)], 1)]),
        ([term(A)], [term(A), BY_FIELD], [("[]", None, BY_FIELD)]),
        ([term(A), term(A, {})], [term(A)], [("[]", term(A, {}), None)]),
    ],
)
def test_node_affinities_are_compared_by_label(before, after, expected):
    key = "nodeSelectorTerms"
    changes = diff_fields({key: before}, {key: after})
    assert list(changes) == [(key + field, old, new) for field, old, new in expected]


def test_other_lists_of_terms_are_not_compared_by_label():
    assert list(diff_fields({"a": [term(A)]}, {"a": [term(A), term(B)]})) == [
        ("a[]", None, term(B))
    ]
