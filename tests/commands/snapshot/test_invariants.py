"""A snapshot holds no invalid pod, and gains a privilege only if the values need it."""

import pytest

from chartgen.commands.snapshot.invariants import asks_for_privileges, structural_faults
from chartgen.kube.kinds import builtin_kinds
from chartgen.settings.config import Config
from chartgen.settings.profiles import load_profiles
from tests.commands.snapshot.support import thing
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
    manifest = workload("Job", "a", hostIPC=True, volumes=[{"name": "capabilities"}])
    found = structural_faults([manifest], [], builtin_kinds(), {}, may_need_privileges=may_need)
    assert found == ["Job/a: nothing mounts the volume capabilities", *more]


def test_a_network_from_a_values_file_may_add_its_capability(manifest, tmp_path):
    configure(tmp_path, axes={**FEW_AXES, "gpu.access": ["auto"]})
    write_files(tmp_path, {"mine.yaml": "gpu: {fastNetwork: infiniband}\n"})
    flags = ("-f", tmp_path / "mine.yaml")
    chartgen("snapshot", manifest, "--update", *flags)
    assert "IPC_LOCK" in shown(manifest, "nvidia/default", *flags)


PROFILES = {name: profile.data for name, profile in load_profiles().items()}
VOLUME, MOUNT = {"name": "v", "emptyDir": {}}, {"name": "v", "mountPath": "/v"}
VISIBLE = {"name": "NVIDIA_VISIBLE_DEVICES", "value": "all"}
COUNTED = {"resources": {"limits": {"nvidia.com/gpu": 1}}}


def faults(objects, baseline=()):
    return structural_faults(
        objects, baseline, builtin_kinds(), PROFILES, may_need_privileges=False
    )


def job(container=None, **pod_fields):
    return workload("Job", "a", container, **pod_fields)


@pytest.mark.parametrize(
    ("manifest", "fault"),
    [
        (job({"volumeMounts": [MOUNT]}, volumes=[VOLUME] * 2), "the volume v appears twice"),
        (
            job({"env": [VISIBLE, None, VISIBLE]}),
            f"container main has a duplicate variable {VISIBLE['name']}",
        ),
        (
            job({"volumeMounts": [MOUNT] * 2}, volumes=[VOLUME]),
            "container main has a duplicate mount at /v",
        ),
        (job({"volumeMounts": [MOUNT]}), "container main mounts v, but the pod has no such volume"),
    ],
)
def test_an_invalid_pod_is_a_fault_even_if_it_is_so_with_gpu_access_off(manifest, fault):
    assert faults([manifest], [manifest]) == [f"Job/a: {fault}"]


@pytest.mark.parametrize(
    ("manifest", "fault"),
    [
        (job(volumes=[VOLUME]), "nothing mounts the volume v"),
        *[
            (job(**{flag: True}), f"it gains {flag}")
            for flag in ("hostPID", "hostNetwork", "hostIPC")
        ],
        *[
            (job({"securityContext": {flag: True}}), f"container main gains {flag}")
            for flag in ("privileged", "allowPrivilegeEscalation")
        ],
        (
            job({"securityContext": {"capabilities": {"add": ["A"]}}}),
            "container main gains the capabilities ['A']",
        ),
        (
            job(
                containers=[
                    {"name": "a", "env": [VISIBLE]},
                    {"name": "b", "env": [VISIBLE], **COUNTED},
                ]
            ),
            "container b has NVIDIA_VISIBLE_DEVICES beside a counted GPU",
        ),
    ],
)
def test_a_risk_is_a_fault_only_if_gpu_access_adds_it(manifest, fault):
    assert (faults([manifest]), faults([manifest], [manifest])) == ([f"Job/a: {fault}"], [])


def test_what_is_no_fault():
    claimed = workload("StatefulSet", container={"volumeMounts": [MOUNT]})
    claimed["spec"]["volumeClaimTemplates"] = [{"metadata": {"name": "v"}}]
    objects = [
        claimed,
        job({"volumeDevices": [{"name": "v", "devicePath": "/v"}]}, volumes=[VOLUME]),
        workload("Job", "b", {"env": [VISIBLE], **COUNTED}, tolerations="malformed"),
        workload("Job", "c", {"env": [VISIBLE], "volumeMounts": 1, **COUNTED}),
        job() | {"apiVersion": "example.com/v1"},
        workload("Job", "a", metadata={"namespace": "other"}),
        *[{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"generateName": "a"}}] * 2,
    ]
    assert faults(objects) == []
    assert faults([job(), job()]) == ["Job/a appears twice"]


@pytest.mark.parametrize(
    ("kind", "version", "count"),
    [("Pod", "v1", 1), ("Deployment", "apps/v1", 1), ("Rollout", "argoproj.io/v1alpha1", 0)],
)
def test_only_a_built_in_kind_must_list_all_its_volumes(kind, version, count):
    manifest = workload(
        "Pod" if kind == "Pod" else "Deployment", container={"volumeMounts": [MOUNT]}
    )
    assert len(faults([manifest | {"kind": kind, "apiVersion": version}])) == count


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("Job", ["Job/a: its selector changes with GPU access"]), ("Service", [])],
)
def test_only_a_services_selector_may_change(kind, expected):
    on, off = (thing("a", kind, spec={"selector": {"a": value}}) for value in "12")
    assert faults([on], [off]) == expected
