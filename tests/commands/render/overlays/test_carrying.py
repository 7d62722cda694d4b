"""A change to a built object reaches the source that has the field."""

import pytest

from chartgen.commands.render.overlays.carrying import SourceMap, carry
from chartgen.tree.paths import clone


@pytest.mark.parametrize(("old", "new"), [(None, {"limits": {"a": 1}}), ({"limits": {}}, None)])
def test_a_null_becomes_a_map_and_a_map_null(old, new):
    base, patch = SourceMap({"resources": clone(old)}), SourceMap({})
    carry([base, patch], {"resources": old}, {"resources": new})
    assert (base.data, patch.data) == ({"resources": new}, {})
