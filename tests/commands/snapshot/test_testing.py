"""`chartgen.testing`, from a user's own suite under pytest-xdist."""

import shutil
import sys

import pytest

from tests.chart.shapes import RANDOM
from tests.commands.snapshot.support import minimal_chart
from tests.support.builders import edit, read_files, write_files
from tests.support.tools import ROOT, chartgen, run

SUITE = """\
import pytest
from chartgen.testing import Matrix

matrix = Matrix("app")

@pytest.mark.parametrize("case", matrix.cases)
def test_gpu(case, snapshot):
    assert matrix.render(case) == snapshot(extension_class=matrix.extension)
"""


@pytest.mark.slow
def test_a_users_suite_shares_its_files_with_the_command(tmp_path):
    def pytest_run(*flags, expect=0):
        command = (sys.executable, "-m", "pytest", "-p", "no:hypothesispytest", *flags)
        return run(*command, cwd=tmp_path, expect=expect).out

    chart = minimal_chart(tmp_path / "app", RANDOM)
    write_files(tmp_path, {"test_gpu.py": SUITE})
    assert "5 passed" in pytest_run("-n2", "--snapshot-update")
    recorded = read_files(chart)
    chartgen("snapshot", chart)

    shutil.copy(chart / "snapshots/objects.yaml", chart / "snapshots/old.yaml")
    edit(chart / "snapshots/changes/nvidia.yaml", "DEVICES, value: all", "DEVICES, value: none")
    said = pytest_run("-n2", "-vv", expect=1)
    assert "2 failed, 3 passed" in said and "obsolete: old.yaml" in said
    pytest_run("--snapshot-update")
    assert read_files(chart) == recorded


@pytest.mark.slow
def test_snapshots_of_the_first_format_are_migrated(tmp_path):
    chart = shutil.copytree(ROOT / "tests/release/v1/chart", tmp_path / "app")
    write_files(tmp_path, {"test_gpu.py": SUITE})
    command = (sys.executable, "-m", "pytest", "-p", "no:hypothesispytest")
    run(*command, "--snapshot-update", cwd=tmp_path)
    assert "chartgen/v3" in (chart / "snapshots/index.yaml").read_text()
    chartgen("snapshot", chart)
