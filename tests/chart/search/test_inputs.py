"""The tree of a render's inputs, and adding to it by halves."""

import copy

import pytest

from chartgen.chart.search.halving import add_by_halving
from chartgen.chart.search.input_tree import (
    paths_with_parents,
    trial_of,
    usual_tree,
    value_at,
    with_value,
)
from chartgen.helm.scratch import Trial
from tests.chart.search.notation import table


def test_a_trial_has_only_what_differs_from_the_defaults():
    usual = usual_tree({"map": {"a": 1, "b": 2, "c": 3}, "list": [1, 2]}, ["v1"], "1.30.0")
    tree = {"map": {"a": 1, "b": 5}, "list": [1, 3], "@kubeVersion": "1.20.0", "@upgrade": True}
    tree["@apis"] = {"v1": True, "on/v1": True, "off/v1": False}
    assert trial_of(usual, usual) == Trial()
    assert trial_of(tree, usual) == Trial(
        values={"map": {"b": 5, "c": None}, "list": [1, 3]},
        kube_version="1.20.0",
        is_upgrade=True,
        api_versions=("on/v1",),
    )


@table("path, value", {("a", 0): "x", ("a", 1): None, ("a", "b"): None, ("a", 0, 0): None})
def test_the_value_at_a_path(path, value):
    assert value_at({"a": ["x"]}, path) == value


@pytest.mark.parametrize(
    ("tree", "path", "value", "expected"),
    [
        ({"a": {"b": 1, "c": 2}}, ("a", "b"), None, {"a": {"c": 2}}),
        ({"a": 1}, ("a", "b"), False, {"a": {"b": False}}),
        ([1, 2, 3], (1,), 9, [1, 9, 3]),
        ([1], (2,), 9, [1, 9, 9]),
        ("text", (0, "a"), 9, [{"a": 9}]),
    ],
)
def test_a_value_is_changed_in_a_copy(tree, path, value, expected):
    before = copy.deepcopy(tree)
    assert (with_value(tree, path, value), tree) == (expected, before)


def test_the_parents_of_a_path_include_the_root():
    assert paths_with_parents([("a", "b"), ("c",)]) == {(), ("a",), ("a", "b"), ("c",)}


@pytest.mark.parametrize(
    ("items", "limits", "tries", "result"),
    [
        ("", {}, "", ">"),
        ("abc", {}, "abc", ">abc"),
        ("aXcde", {}, "aXcde aX cde a X", ">cdea"),
        ("aXcde", {"max_tries": 3}, "aXcde aX cde", ">cde"),
        ("aXcdX", {"max_depth": 1}, "aXcdX aX cdX", ">"),
    ],
)
def test_a_group_that_fails_is_halved(items, limits, tries, result):
    tried = []

    def try_adding(text, group):
        tried.append("".join(group))
        return None if "X" in group else text + tried[-1]

    assert add_by_halving(">", list(items), try_adding, **limits) == result
    assert tried == tries.split()
