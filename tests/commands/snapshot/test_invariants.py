"""A snapshot may gain a privilege only if the values ask for what needs it."""

import pytest

from chartgen.commands.snapshot.invariants import asks_for_privileges, structural_faults
from chartgen.kube.kinds import builtin_kinds
from chartgen.settings.config import Config
from tests.support.builders import workload, write_files
from tests.support.snapshots import FEW_AXES, configure, shown
from tests.support.tools import chartgen


@pytest.mark.parametrize(
    ("values", "asks"),
    [
        ({}, False),
        ({"gpu": {"fastNetwork": "efa"}}, True),
        ({"gpu": {"perWorkload": {"a": {"sharingMethod": "mps"}}}}, True),
        ({"sharing": "mps"}, True),
        ({"gpu": {"fastNetwork": "none", "sharingMethod": ""}}, False),
        ({"gpu": {"queueName": "fastNetwork"}}, False),
        ({"other": {"fastNetwork": "efa"}}, False),
    ],
    ids=str,
)
def test_only_a_chosen_network_or_method_asks_for_privileges(values, asks):
    assert asks_for_privileges(values, Config(aliases={"sharing": "sharingMethod"})) is asks


@pytest.mark.parametrize(
    ("may_need", "more"), [(True, []), (False, ["Job/a: it gains hostIPC"])], ids=str
)
def test_a_setting_excuses_no_other_fault(may_need, more):
    job = workload("Job", "a", hostIPC=True, volumes=[{"name": "capabilities"}])
    faults = structural_faults([job], [], builtin_kinds(), {}, may_need_privileges=may_need)
    assert faults == ["Job/a: nothing mounts the volume capabilities", *more]


def test_a_network_from_a_values_file_may_add_its_capability(manifest, tmp_path):
    configure(tmp_path, axes={**FEW_AXES, "gpu.access": ["auto"]})
    write_files(tmp_path, {"mine.yaml": "gpu: {fastNetwork: infiniband}\n"})
    flags = ("-f", tmp_path / "mine.yaml")
    chartgen("snapshot", manifest, "--update", *flags)
    assert "IPC_LOCK" in shown(manifest, "nvidia/default", *flags)
