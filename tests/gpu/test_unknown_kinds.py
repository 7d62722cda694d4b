"""No command passes over a device that an object of an unknown kind asks for."""

import pytest

from chartgen import render
from chartgen.files.yaml import dump, dump_all
from chartgen.kube.unknown_kinds import device_requests
from chartgen.settings.profiles import load_profiles
from tests.support.builders import workload, write_chart
from tests.support.snapshots import FEW_AXES
from tests.support.tools import EXAMPLES, chartgen, refused

PROFILES = {name: profile.data for name, profile in load_profiles().items()}
GPU = {"limits": {"nvidia.com/gpu": 1}}
SAID = "Notebook/x asks for nvidia.com/gpu at spec.pod.containers[0].resources.limits"


def custom(spec, api_version="example.com/v1", kind="Notebook", **rest):
    head = {"apiVersion": api_version, "kind": kind, "metadata": {"name": "x"}}
    return {**head, "spec": spec, **rest}


NOTEBOOK = custom({"pod": {"containers": [{"name": "main", "resources": GPU}]}})
BOTH = dump_all([workload(), NOTEBOOK])


def test_every_name_of_a_device_is_found_at_any_depth():
    spec = {
        "a": [{"requests": {"amd.com/gpu": "2", "cpu": 1}}],
        "limits": {"nvidia.com/mig-1g.5gb": "${N}", "example.com/dongle": 1, "nvidia.com/gpu": 0},
    }
    assert device_requests(custom(spec), PROFILES) == [
        ("spec", "a", 0, "requests", "amd.com/gpu"),
        ("spec", "limits", "nvidia.com/mig-1g.5gb"),
    ]


@pytest.mark.parametrize(
    "manifest",
    [
        custom({"hard": {"requests.nvidia.com/gpu": 4}}, "v1", "ResourceQuota"),
        custom({"limits": [{"max": {"nvidia.com/gpu": 4}}]}, "v1", "LimitRange"),
        custom(GPU, "karpenter.sh/v1", "NodePool"),
        custom({"default": GPU}, "apiextensions.k8s.io/v1", "CustomResourceDefinition"),
        custom({}, status={"resources": GPU}),
    ],
)
def test_what_only_describes_devices_is_no_request(manifest):
    assert device_requests(manifest, PROFILES) == []


def test_render_warns_until_the_kind_is_declared():
    (said,) = render(BOTH, {"gpu": {"vendor": "amd"}}).diagnostics
    assert (said.code, said.severity) == ("unknown-kind-has-device", "warning")
    assert SAID in said.message and "gpu.workloadKinds" in said.remedy and said.place.line > 1
    kinds = [{"group": "example.com", "kind": "Notebook", "pools": [{"podSpec": "spec.pod"}]}]
    gpu = {"vendor": "amd", "workloadKinds": kinds, "targets": [{"match": "Deployment/*"}]}
    assert render(BOTH, {"gpu": gpu}).diagnostics == []


@pytest.mark.parametrize(
    "command", [["render"], ["fit", "--fleet", EXAMPLES / "fleets/nodes.yaml"]]
)
def test_it_is_said_beside_a_workload_and_without_one(command):
    assert SAID in chartgen(*command, stdin=BOTH).err
    assert SAID in refused("no-workload", *command, stdin=dump_all([NOTEBOOK]))


@pytest.mark.slow
def test_snapshot_and_attach_say_it_once(tmp_path):
    (tmp_path / "app.yaml").write_text(BOTH)
    config = {"apiVersion": "chartgen/v3", "snapshot": {"axes": FEW_AXES}}
    (tmp_path / "chartgen.yaml").write_text(dump(config))
    assert chartgen("snapshot", tmp_path / "app.yaml", "--update").err.count(SAID) == 1
    chart = write_chart(tmp_path / "chart", {"templates/notebook.yaml": dump_all([NOTEBOOK])})
    assert chartgen("attach", chart, "--minimal").err.count(SAID) == 1
