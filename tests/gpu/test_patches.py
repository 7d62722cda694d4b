"""The target of a patch, and the objects that no patch can change."""

import pytest

from chartgen import ChartgenError
from chartgen.gpu.patches import patches_between
from tests.gpu.tools import of_kind

OLD, NEW = (of_kind("v1", "Pod", "a.b-c:d", spec={"a": value}) for value in (1, 2))
TARGET = {"kind": "Pod", "name": r"a\.b-c:d"}


@pytest.mark.parametrize(("old", "new"), [(2, 0), (2, 1), (1, 2)])
def test_objects_of_one_name_cannot_be_patched(old, new):
    with pytest.raises(ChartgenError, match="two objects have that name"):
        patches_between([OLD] * old, [NEW] * new)


def test_a_target_has_a_namespace_only_where_its_name_is_not_enough():
    other = {**OLD, "metadata": {**OLD["metadata"], "namespace": "other"}}
    patches = patches_between([OLD], [NEW, other])
    assert [each["target"] for each in patches.entries] == [{**TARGET, "namespace": "default"}]
    assert patches.new_objects == [other]
    assert [each["target"] for each in patches_between([OLD], [NEW]).entries] == [TARGET]
