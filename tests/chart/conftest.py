import shutil

import pytest

from tests.support.builders import write_chart
from tests.support.tools import chartgen


@pytest.fixture(scope="session")
def original_wrapped(tmp_path_factory):
    chart = write_chart(tmp_path_factory.mktemp("wrapped"))
    chartgen("attach", "--style=wrap", chart)
    return chart


@pytest.fixture
def wrapped(original_wrapped, tmp_path):
    """A copy of the plain chart, attached in the wrap style. The test may change it."""
    return shutil.copytree(original_wrapped, tmp_path / "wrapped")
