"""An edited item of a list is told from a new one, so that its comments can stay with it."""

import pytest

from chartgen.tree.matching import is_named_list, is_same, match_items, renamed_keys


@pytest.mark.parametrize(
    ("old", "new", "pairs"),
    [
        (["a", "b"], ["new", "a", "b"], {0: 1, 1: 2}),
        (["a"], [1, "b"], {0: 1}),
        ([{"name": "a", "x": 1}], [{"name": "b", "x": 1}], {}),
        ([{"key": "a", "x": 1}], [{"other": 1}, {"key": "a", "x": 2}], {0: 1}),
        ([{"key": "a", "x": 1}], [{"key": "b", "x": 2}, {"key": "a", "x": 2}], {0: 1}),
        ([{"key": "a"}], ["text"], {}),
        ([{"a": {"x": 1}}], [{"b": {"x": 1}}], {}),
        (["a"], ["b", "c"], {0: 0}),
        (["a", "b"], ["c"], {0: 0}),
        ([[1], [], {"a": 1}], [[2], [3], [4]], {0: 0}),
        ([[1]], [{"a": 1}], {}),
        (["a"], [*range(15), "b"], {0: 15}),
        (["a"], [*range(16), "b"], {}),
        ([{"name": "a", "x": 1}], [{"name": "a"}, {"name": "b", "x": 1}], {0: 0}),
        ([{"metadata": {"name": "a"}}], [{"metadata": {"name": "b"}}], {}),
        ([{"name": "a", "kind": "A"}], [{"name": "a", "kind": k} for k in "BA"], {0: 1}),
        (
            [{"metadata": {"name": "a", "namespace": "A"}}],
            [{"metadata": {"name": "a", "namespace": name}} for name in "BA"],
            {0: 1},
        ),
        ([{"a": [1], "b": 2}], [{"a": [2], "b": 1}, {"a": [1], "b": 3}], {0: 1}),
        ([{"a": 1, "b": 1}], [{"a": 2}, {"a": 2, "b": 2}], {0: 1}),
    ],
)
def test_which_item_is_the_edited_one(old, new, pairs):
    assert match_items(old, new) == pairs


@pytest.mark.parametrize(
    ("old", "new", "renamed"),
    [
        ({"a": 1, "b": 1}, {"c": 1, "d": 1}, {"a": "c", "b": "d"}),
        ({"a": 1}, {"b": True}, {}),
        ({"a": 1, "k": 0}, {"k": 0, "b": 1}, {}),
        ({"x/gpu": 1, "k": 0}, {"k": 0, "y/cpu": 1, "y/gpu": 2}, {"x/gpu": "y/gpu"}),
        ({"a": 15, "b": 17}, {str(number): number for number in range(18)}, {"a": "15"}),
    ],
)
def test_which_key_is_a_renamed_one(old, new, renamed):
    assert renamed_keys(old, new) == renamed


def test_true_is_not_one_and_order_of_keys_does_not_count():
    assert not is_same([True], [1])
    assert is_same({"a": 1, "b": 2}, {"b": 2, "a": 1})


def test_a_named_list_has_a_different_text_as_each_name():
    lists = [[], [{"name": "a"}], [{"name": "a"}] * 2, [{"name": 1}], ["a"], {}]
    assert list(map(is_named_list, lists)) == [True, True, False, False, False, False]
