"""`chartgen.testing`, in this process and from a user's own suite under pytest-xdist."""

import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from chartgen import ChartgenError
from chartgen.commands.snapshot.results import Found, SnapshotSet
from chartgen.commands.snapshot.store.folder import write_set
from chartgen.testing import CaseResult, Matrix
from tests.chart.shapes import RANDOM
from tests.commands.snapshot.support import (
    chart_with_settings,
    config_map,
    minimal_chart,
    snapshots,
)
from tests.files.test_journal import killed
from tests.support.builders import edit, read_files, write_files
from tests.support.snapshots import FEW_AXES, configure
from tests.support.tools import ROOT, chartgen, read_yaml, run

OFF = "off/default"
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
        command = (sys.executable, "-m", "pytest", "-p", "syrupy", "-p", "xdist.plugin", *flags)
        env = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        return run(*command, cwd=tmp_path, expect=expect, env=env).out

    chart = minimal_chart(tmp_path / "app", RANDOM)
    write_files(tmp_path, {"test_gpu.py": SUITE})
    assert "5 passed" in pytest_run("-n2", "--snapshot-update")
    chartgen("snapshot", chart)

    shutil.copy(chart / "snapshots/objects.yaml", chart / "snapshots/old.yaml")
    edit(chart / "snapshots/changes/nvidia.yaml", "DEVICES, value: all", "DEVICES, value: none")
    said = pytest_run("-vv", expect=1)
    assert "2 failed, 3 passed" in said and "obsolete: old.yaml" in said


def stored_text(matrix, case=OFF):
    return matrix.extension().read_snapshot_data_from_location(snapshot_name=case)


def location(update=False, **item):
    """The parts of syrupy's description of a test that the extension reads."""
    config = SimpleNamespace(option=SimpleNamespace(update_snapshots=update))
    return SimpleNamespace(item=SimpleNamespace(config=config, **item))


@pytest.fixture
def small(manifest, tmp_path):
    configure(tmp_path, axes=FEW_AXES)
    return Path(manifest)


@pytest.mark.slow
def test_snapshots_of_the_first_format_are_migrated_only_by_an_update(tmp_path):
    folder = shutil.copytree(ROOT / "tests/release/v1/manifest", tmp_path / "app")
    (source,) = (path for path in folder.glob("*.yaml") if path.name != "chartgen.yaml")
    extension, index = Matrix(source).extension, folder / "snapshots/index.yaml"
    for update, version in ((False, "chartgen/v1"), (True, "chartgen/v3")):
        assert extension.get_location(test_location=location(update), index=0) == str(index)
        assert read_yaml(index.read_text())[0]["apiVersion"] == version
    chartgen("snapshot", source)


def test_a_result_has_its_values_objects_and_error_and_the_arguments_are_the_flags(
    small, tmp_path, monkeypatch
):
    files = {"v.yaml": "gpu: {count: 3, queueName: team}", "w.yaml": "gpu: {count: 1}"}
    files |= {"v/amd.yaml": "resourceName: a.com/b", "w/nvidia.yaml": "resourceName: a.com/c"}
    monkeypatch.chdir(write_files(tmp_path, files))
    flags = {"values": ["v.yaml", "w.yaml"], "vendors_dirs": ["v", "w"]}
    matrix = Matrix(small.relative_to(tmp_path), dir="own", **flags)
    monkeypatch.chdir("v")  # A user's test may change the folder after pytest collected it.
    assert stored_text(matrix) is None
    matrix.extension.write_snapshot_collection()
    text = (tmp_path / "own/objects.yaml").read_text().partition("\n")[2]
    off = CaseResult(OFF, {"gpu": {"enabled": False}}, read_yaml(small.read_text()), None, text)
    assert (matrix.render(OFF), stored_text(matrix)) == (off, text)
    assert matrix.render("nvidia/access=host").error == "host-with-count"
    assert stored_text(matrix, "nvidia/access=host") == "error: host-with-count\n"
    assert "a.com/b: 1" in matrix.render("amd/default").text
    assert "a.com/c: 1" in matrix.render("nvidia/default").text
    assert "queue-name: team" in matrix.render("nvidia/default").text


def test_a_chart_is_rendered_with_the_given_helm(tmp_path):
    chart = chart_with_settings(tmp_path, {"templates/app.yaml": config_map("a")})
    with pytest.raises(ChartgenError, match="absent-helm"):
        Matrix(chart, helm=tmp_path / "absent-helm").render("as-shipped/default")


def test_problems_of_the_whole_set_fail_the_first_case_until_an_update(small, tmp_path):
    chartgen("snapshot", small, "--update")
    configure(tmp_path, axes={**FEW_AXES, "gpu.access": ["auto"]})
    write_files(tmp_path / "snapshots", {"changes/mine.yaml": "", "changes/amd.yaml": "["})
    matrix = Matrix(small)
    text, stray = matrix.render(OFF).text, "# obsolete: changes/mine.yaml\n"
    problems = f"# obsolete: nvidia/access=host\n{stray}# damaged: changes/amd.yaml\n"
    assert stored_text(matrix) == text + problems
    assert stored_text(matrix, "nvidia/default") == matrix.render("nvidia/default").text
    killed(tmp_path / "snapshots", replaced=1)
    matrix.extension.write_snapshot()
    assert (stored_text(matrix), (tmp_path / "snapshots/a").read_text()) == (text + stray, "old")


@pytest.mark.slow
def test_a_new_branch_fails_the_first_case_until_an_update_reaches_it(tmp_path):
    template = config_map("a{{ if .Values.b }}b{{ end }}")
    chart = chart_with_settings(tmp_path, {"templates/app.yaml": template})
    case = "as-shipped/default"
    write_set(chart / "snapshots", SnapshotSet(), snapshots({case: []}, found=Found()))
    matrix = Matrix(chart)
    assert stored_text(matrix, case) == "# new, and in no case: templates/app.yaml:6\n"
    matrix.extension.write_snapshot()
    assert "# new" not in stored_text(matrix, case) and "a: ab" in stored_text(matrix, "options/b")


def test_a_fault_fails_its_cases_and_stops_an_update(small, tmp_path):
    configure(tmp_path, axes={**FEW_AXES, "gpu.cuont": [1]})
    matrix, before = Matrix(small), read_files(tmp_path)
    assert matrix.render(OFF).error is None
    for fails in (lambda: matrix.render("amd/cuont=1"), matrix.extension.write_snapshot):
        with pytest.raises(AssertionError, match="No case renders with GPU access on"):
            fails()
    assert read_files(tmp_path) == before


def test_a_case_that_did_not_run_fails_with_the_reason(tmp_path):
    files = {"templates/app.yaml": '{{ fail "no token" }}', "ci/a.yaml": "a: 1"}
    with pytest.raises(AssertionError, match="no token"):
        Matrix(chart_with_settings(tmp_path, files)).render("files/a")


def test_an_empty_matrix_is_refused(small, tmp_path):
    configure(tmp_path, axes={"access": []})
    with pytest.raises(ValueError, match="is empty"):
        Matrix(small)


def test_a_snapshot_is_named_by_its_name_or_else_by_a_parameter(small):
    name_of = Matrix(small).extension.get_snapshot_name
    test = location(callspec=SimpleNamespace(params={"a": [], "b": "other", "c": OFF}))
    assert name_of(test_location=test) == OFF
    assert name_of(test_location=test, index="amd/default") == "amd/default"
    with pytest.raises(ValueError, match="parametrize the test"):
        name_of(test_location=location())


def test_syrupy_finds_no_unused_snapshot_to_delete(small):
    extension = Matrix(small).extension()
    assert list(extension.discover_snapshots()) == []
    assert list(extension.read_snapshot_collection(snapshot_location="a")) == []
    extension.delete_snapshots(snapshot_location=str(small))
    assert small.exists()
