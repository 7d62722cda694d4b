"""The limits hold exactly."""

import pytest

from chartgen import ChartgenError
from chartgen.files.limits import MAX_DEPTH
from chartgen.files.yaml import load_documents


def test_nesting_may_be_as_deep_as_the_limit_and_no_deeper():
    assert load_documents("[" * MAX_DEPTH + "]" * MAX_DEPTH, "a")[0].data
    with pytest.raises(ChartgenError, match="limit-exceeded"):
        load_documents("[" * (MAX_DEPTH + 1) + "]" * (MAX_DEPTH + 1), "a")
