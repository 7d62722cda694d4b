"""The project's own snapshots. `make snapshots` records them; read the diff before you commit."""

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from chartgen.chart.generated.first_time import first_config
from chartgen.commands.new.starter import KINDS, plan_new
from chartgen.testing import Matrix
from tests.support.tools import EXAMPLES, ROOT

SNAPSHOTS = ROOT / "snapshots"
daemonset = Matrix(EXAMPLES / "daemonset.yaml", dir=SNAPSHOTS / "daemonset")
deployment = Matrix(EXAMPLES / "deployment.yaml", dir=SNAPSHOTS / "deployment")


@pytest.mark.parametrize("case", daemonset.cases)
def test_daemonset(case, snapshot):
    assert daemonset.render(case) == snapshot(extension_class=daemonset.extension)


@pytest.mark.parametrize("case", deployment.cases)
def test_deployment(case, snapshot):
    assert deployment.render(case) == snapshot(extension_class=deployment.extension)


class ChartFile(SingleFileSnapshotExtension):
    """Keeps each file as it is, under the name given to `snapshot`."""

    _write_mode = WriteMode.TEXT
    file_extension = ""

    @classmethod
    def dirname(cls, *, test_location):
        return str(SNAPSHOTS / "chart")

    @classmethod
    def get_file_basename(cls, *, test_location, index):
        return index

    @classmethod
    def matches_test_location(cls, *, test_location, snapshot_location):
        return True


def test_generated_chart(snapshot, tmp_path):
    """Each kind's workload, and a Deployment chart's other files but the lock."""
    files = {}
    for kind in reversed(KINDS):
        changes = plan_new(
            tmp_path / "example",
            first_config(tmp_path / "example", (), ()),
            kind,
            "example.com/app:1.2",
        ).changes()
        files |= {change.name: change.after for change in changes}
    del files["chartgen.lock"]
    recorded = set()
    for name, text in files.items():
        flat = name.removeprefix("templates/").removeprefix(".").replace("/", "-")
        assert text == snapshot(extension_class=ChartFile, name=flat)
        recorded.add(flat)
    assert {path.name for path in (SNAPSHOTS / "chart").iterdir()} == recorded
