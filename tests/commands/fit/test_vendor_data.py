"""What `fit` knows of vendors is data, so a profile of one's own counts as a shipped one."""

import shutil

import pytest

import chartgen
from chartgen.commands.fit.fleet.requirements import holds
from tests.commands.fit.support import cluster_config
from tests.support.builders import workload
from tests.support.cluster import node
from tests.support.tools import ROOT


@pytest.mark.parametrize(
    ("operator", "results"),
    [("Gt", "001"), ("Lt", "100"), ("Gte", "011"), ("Lte", "110")],
)
def test_comparisons_at_their_edge(operator, results):
    got = [holds({"operator": operator, "values": ["5"]}, value) for value in "456"]
    assert got == [each == "1" for each in results]


@pytest.mark.parametrize("vendor", ["nvidia", "mine"])
def test_a_copy_of_a_profile_is_warned_of_passthrough(tmp_path, vendor):
    shutil.copy(ROOT / "vendors/nvidia.yaml", tmp_path / "mine.yaml")
    values = {"gpu": {"vendor": vendor, vendor: {"runtimeClassName": ""}}}
    pods = chartgen.render([workload("DaemonSet")], values, vendors_dirs=[tmp_path]).objects
    labels = {"nvidia.com/gpu.present": "true", "nvidia.com/gpu.workload.config": "vm-passthrough"}
    report = chartgen.fit(pods, [node("a", labels)], vendors_dirs=[tmp_path])
    assert any("virtual machines" in each.message for each in report.diagnostics)


@pytest.mark.parametrize(("is_listed", "verdict"), [(False, "unknown"), (True, "no")])
def test_a_model_of_ones_own_rules_out_other_machines(is_listed, verdict):
    pod = workload(nodeSelector={"nvidia.com/gpu.product": "NVIDIA-X1"})
    models = {"x1": {"memory": 8, "product": ["NVIDIA-X1"]}} if is_listed else {}
    fleet = cluster_config({"name": "a", "instanceType": "g6.xlarge"})
    report = chartgen.fit([pod], [fleet], {"gpu": {"nvidia": {"models": models}}})
    assert [each["verdict"] for each in report.as_data()["workloads"][0]["nodes"]] == [verdict]
