"""Two trees are compared, and the differences make a JSON patch."""

import pytest

from chartgen.tree.diff import diff, down_to_fields, down_to_leaves, same_layout
from chartgen.tree.json_patch import operations
from chartgen.tree.paths import ABSENT

A, B = {"name": "a"}, {"name": "b"}


@pytest.mark.parametrize(
    ("pairing", "old", "new", "differences"),
    [
        (same_layout, {"a": 1}, {"b": {}}, [(("a",), 1, ABSENT), (("b",), ABSENT, {})]),
        (same_layout, [1], [1, 2], [((), [1], [1, 2])]),
        (same_layout, [1], [True], [((0,), 1, True)]),
        (same_layout, [A], [{**A, "x": 1}], [(("a", "x"), ABSENT, 1)]),
        (same_layout, [A], [B], [((0, "name"), "a", "b")]),
        (down_to_fields, None, {"l": [A]}, [(("l", "a", "name"), ABSENT, "a")]),
        (down_to_fields, [A, B], [B, A], []),
        (down_to_fields, [1], [2], [((), [1], [2])]),
        (down_to_leaves, [1, A], [2], [((0,), 1, 2), ((1, "name"), "a", ABSENT)]),
    ],
)
def test_the_pairing_decides_how_deep_a_difference_is(pairing, old, new, differences):
    assert list(diff(old, new, pairing)) == differences


@pytest.mark.parametrize(
    ("old", "new", "patch"),
    [
        (1, 2, [("replace", "/k", 2)]),
        ({"a": 1}, {"~/": 1}, [("remove", "/k/a"), ("add", "/k/~0~1", 1)]),
        ({"a": [1]}, {}, [("test", "/k/a", [1]), ("remove", "/k/a")]),
        ({"a": {}}, {}, [("test", "/k/a", {}), ("remove", "/k/a")]),
        (None, [1], [("test", "/k", None), ("add", "/k", [1])]),
        ({}, {"a": {}}, [("test", "/k/a", None), ("add", "/k/a", {})]),
        ([1], [A, 1, 2], [("add", "/k/0", A), ("add", "/k/-", 2)]),
        ([1], [2], [("test", "/k/0", 1), ("remove", "/k/0"), ("add", "/k/-", 2)]),
        (
            [{"key": "x", "groupName": "g"}, {"name": "", "key": "x"}],
            [],
            [
                ("test", "/k/1/key", "x"),
                ("remove", "/k/1"),
                ("test", "/k/0/groupName", "g"),
                ("remove", "/k/0"),
            ],
        ),
        (
            [{"groupName": "g", **A}],
            [{"groupName": "h", **A, "x": 1}],
            [("test", "/k/0/name", "a"), ("replace", "/k/0/groupName", "h"), ("add", "/k/0/x", 1)],
        ),
        ([{"x": 1}], [{"x": 2}], [("replace", "/k/0/x", 2)]),
    ],
)
def test_a_patch_tests_what_it_could_harm(old, new, patch):
    expected = [dict(zip(("op", "path", "value"), each, strict=False)) for each in patch]
    assert list(operations({"k": old}, {"k": new})) == expected
