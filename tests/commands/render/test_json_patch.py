"""A patch tests what it removes, so that it fails on an object that has changed since."""

import pytest

from chartgen.tree.json_patch import operations


@pytest.mark.parametrize(("old", "is_tested"), [({"b": 1}, True), ([1], True), ("text", False)])
def test_a_removed_map_or_list_is_tested_first(old, is_tested):
    test = [{"op": "test", "path": "/a", "value": old}] if is_tested else []
    assert list(operations({"a": old}, {})) == [*test, {"op": "remove", "path": "/a"}]
