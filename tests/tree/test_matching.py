"""An edited item of a list is told from a new one, so that its comments can stay with it."""

import pytest

from chartgen.tree.matching import match_items


@pytest.mark.parametrize(
    ("old", "new", "pairs"),
    [
        (["a", "b"], ["new", "a", "b"], {0: 1, 1: 2}),
        (["a"], [1, "b"], {0: 1}),
        ([{"name": "a", "x": 1}], [{"name": "b", "x": 1}], {}),
        ([{"key": "a", "x": 1}], [{"other": 1}, {"key": "a", "x": 2}], {0: 1}),
        ([{"key": "a", "x": 1}], [{"key": "b", "x": 2}, {"key": "a", "x": 2}], {0: 1}),
        ([{"key": "a"}], ["text"], {}),
    ],
)
def test_which_item_is_the_edited_one(old, new, pairs):
    assert match_items(old, new) == pairs
