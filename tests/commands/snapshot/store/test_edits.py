"""The small edits that turn one object into another."""

import json

import pytest

from chartgen.commands.snapshot.store.edits import Edit, apply_edits, edits_between
from chartgen.tree.paths import clone


def entry(name, **fields):
    return {"name": name, **fields}


@pytest.mark.parametrize(
    ("before", "after", "edits"),
    [
        ({"b": 1, "c": 1}, {"c": 1}, [("a.b", "remove", True)]),
        ({"b": 1}, {}, [("a", "set", {})]),
        ({}, {"_b-2": {"c.d": [1]}}, [('a._b-2."c.d"', "append", [1])]),
        ({}, {"2": 1}, [('a."2"', "set", 1)]),
        ({}, {'"': 1}, [(r'a."\""', "set", 1)]),
        (1, {"b": 1}, [("a", "set", {"b": 1})]),
        ([1], [1, 2], [("a", "append", [2])]),
        ([1, 2], [1], [("a", "set", [1])]),
        ([1], [True], [("a", "set", [True])]),
        ([{"b": 1}], ["text"], [("a", "set", ["text"])]),
        (["text"], [{"b": 1}], [("a", "set", [{"b": 1}])]),
        ([entry("x")], [entry("y")], [("a", "set", [entry("y")])]),
        ([1, entry("x")], [1, entry("x", b=1)], [("a[x].b", "set", 1)]),
        ([1, entry("x.y")], [1, entry("x.y", b=1)], [("a[1].b", "set", 1)]),
        ([{"b": 1}], [{"b": 2}], [("a[0].b", "set", 2)]),
        (
            [entry("x")],
            [entry("x", b=1), entry("x")],
            [("a[0].b", "set", 1), ("a", "append", [entry("x")])],
        ),
    ],
)
def test_edits_are_small_and_give_the_other_object(before, after, edits):
    found = list(edits_between({"a": before}, {"a": after}))
    assert [(field, action, json.loads(value)) for field, action, value in found] == edits
    edited = {"a": clone(before)}
    apply_edits(edited, found)
    assert edited == {"a": after}


def test_a_field_that_is_no_path_is_refused():
    with pytest.raises(ValueError, match="a b is not the path of a field"):
        apply_edits({}, [Edit("a b", "set")])
