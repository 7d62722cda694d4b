"""Plain data is read and changed by path."""

import pytest

from chartgen.tree import paths
from chartgen.tree.overlay import merge
from chartgen.tree.paths import ABSENT

TREE = {"a": [{"b": [1, 2]}, {"b": None}, {}, 3], "c": {"d": 0}}


@pytest.mark.parametrize(
    ("function", "arguments", "expected"),
    [
        (paths.distinct, [[[2], 1, [2]]], [[2], 1]),
        (paths.dig, [TREE, "c", "d"], 0),
        (paths.dig, [TREE, "a", "b"], None),
        (paths.part_at, [TREE, ("a", 1, "b")], None),
        (paths.part_at, [TREE, ("a", 9)], ABSENT),
        (paths.part_at, [TREE, ("a", "b")], ABSENT),
        (paths.part_at, [TREE, ("z",)], ABSENT),
        (paths.overlaps_any, [("a", "b"), [("z",), ("a",)]], True),
        (paths.overlaps_any, [("a",), [("a", "b")]], True),
        (paths.overlaps_any, [("a", "b"), [("a", "c")]], False),
        (paths.find_all, [TREE, "a.b"], [1, 2, None]),
        (paths.find_all, [[1], ""], [1]),
        (paths.path_to, [TREE["a"][2], TREE], ("a", 2)),
        (paths.path_to, [{}, TREE], None),
        (paths.nest, ["ab", 1], {"a": {"b": 1}}),
        (paths.without_nulls, [{"a": [None, {"b": None}], "c": 0}], {"a": [None, {}], "c": 0}),
        (paths.dotted, [("a", 0, "b")], "a[0].b"),
    ],
)
def test_reading(function, arguments, expected):
    assert function(*arguments) == expected


def test_leaves_are_scalars_and_empty_collections():
    assert list(paths.leaves({"a": [1, {}], "b": "x"})) == [
        (("a", 0), 1),
        (("a", 1), {}),
        (("b",), "x"),
    ]
    assert [list(paths.leaves(each)) for each in ({}, "x")] == [[((), {})], [((), "x")]]


def test_a_missing_or_null_map_is_made():
    tree = {"a": {"b": None, "k": 1}}
    paths.ensure(tree, "a", "b", "c")["d"] = 1
    assert tree == {"a": {"b": {"c": {"d": 1}}, "k": 1}}


@pytest.mark.parametrize(
    ("tree", "left"),
    [
        ({"a": {"b": 1}}, {}),
        ({"a": {"b": 1, "c": 1}}, {"a": {"c": 1}}),
        ({"a": {}}, {"a": {}}),
        ({"a": ["b"]}, {"a": ["b"]}),
    ],
)
def test_a_map_goes_only_if_the_removal_emptied_it(tree, left):
    paths.remove_at(tree, "a", "b")
    assert tree == left


@pytest.mark.parametrize(
    ("entries", "removed", "left"),
    [
        (["X", "a", "Y", "b"], ["X", "Y"], {"p": {"k": ["a", "b"]}}),
        ({"X": 1, "a": 2}, ["X"], {"p": {"k": {"a": 2}}}),
        (["X"], ["X"], {}),
        ([], [], {"p": {"k": []}}),
        (None, [], {"p": {"k": None}}),
    ],
)
def test_unwanted_entries_are_removed_and_returned(entries, removed, left):
    tree = {"p": {"k": entries}}
    assert (paths.remove_entries(tree, "pk", str.isupper), tree) == (removed, left)


def test_later_layers_win_and_no_layer_changes():
    first = {"m": {"a": 1, "b": 1}, "l": [1], "x": {}}
    merged = merge([first, {"m": {"b": None}, "l": [2], "x": 1}])
    assert merged == {"m": {"a": 1, "b": None}, "l": [2], "x": 1}
    assert first == {"m": {"a": 1, "b": 1}, "l": [1], "x": {}}
