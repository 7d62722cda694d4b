"""`chartgen lint`: each rule, its line, and what it must leave alone."""

import json
from itertools import product

import pytest

from chartgen import ChartgenError, render
from chartgen.files.yaml import dump_all
from chartgen.tree.paths import clone
from tests.gpu.lift.test_moving import AMD, GKE_MODEL, GPU, holder, is_in, limits, ray
from tests.support import custom_resources as custom
from tests.support.builders import affinity, workload, write_files
from tests.support.cluster import runtime_class
from tests.support.tools import chartgen, refused


def lint(manifests, *flags):
    """Each finding's severity and code, with the text of its line."""
    text = manifests if isinstance(manifests, str) else "# above\n" + dump_all(manifests)
    done = chartgen("lint", "--format", "json", *flags, stdin=text, expect=None)
    found = json.loads(done.out)["diagnostics"]
    assert done.code == any(each["severity"] != "note" for each in found)
    assert all(each["remedy"] and "{" not in each["remedy"] for each in found)
    lines = text.splitlines()
    return [(each["severity"], each["code"], lines[each["line"] - 1].strip()) for each in found]


def with_variable(name, value):
    return {"env": [{"name": name, "value": value}]}


def with_amounts(**sides):
    return workload("Job", container={"resources": sides})


def with_files(kind="Job", **container):
    mounts = [{"name": "gpu", "mountPath": "/dev/dri"}]
    volumes = [{"name": "gpu", "hostPath": {"path": "/dev/dri", "type": "Directory"}}]
    return workload(kind, container={"volumeMounts": mounts, **container}, volumes=volumes)


def surging():
    manifest = holder("Deployment")
    del manifest["spec"]["strategy"]
    return manifest


def ray_with(stated):
    cluster = ray()
    cluster["spec"]["workerGroupSpecs"][0]["rayStartParams"]["num-gpus"] = stated
    return cluster


VISIBLE = "NVIDIA_VISIBLE_DEVICES"
PRIVILEGED = {"securityContext": {"privileged": True}}
MISTAKES = [
    (with_amounts(requests={GPU: 1}), "error", "request-without-limit", f"{GPU}: 1"),
    (with_amounts(limits={GPU: 1}, requests={GPU: 2}), "error", "request-differs", f"{GPU}: 2"),
    (holder(count=0.5), "error", "count-not-whole", f"{GPU}: 0.5"),
    (holder(count="500m"), "error", "count-not-whole", f"{GPU}: 500m"),
    (holder(count=None), "error", "count-not-whole", f"{GPU}: null"),
    (holder(container=with_variable(VISIBLE, "all")), "warning", "own-host-variable", VISIBLE),
    (holder(container=with_variable(VISIBLE, "void")), "warning", "hides-every-device", VISIBLE),
    (
        holder(container=with_variable("CUDA_VISIBLE_DEVICES", "")),
        "warning",
        "hides-every-device",
        "CUDA_VISIBLE_DEVICES",
    ),
    (workload(container=with_variable(VISIBLE, "all")), "note", "sees-without-asking", VISIBLE),
    (with_amounts(limits={GPU: 1, AMD: 1}), "warning", "two-vendors", f"{GPU}: 1"),
    (surging(), "note", "surging-rollout", "spec:"),
    (holder(count=2), "note", "no-shared-memory", "resources:"),
    (with_files(), "warning", "unprivileged-device", "- name: gpu"),
    (holder("DaemonSet"), "warning", "daemonset-on-every-node", "spec:"),
    (with_files("DaemonSet", **PRIVILEGED), "warning", "daemonset-on-every-node", "- name: gpu"),
    (ray_with("8"), "warning", "count-field-differs", "num-gpus:"),
    (ray_with("0"), "warning", "count-field-differs", "num-gpus:"),
    ({**holder(), "apiVersion": "a.com/v1"}, "note", "unknown-kind-has-device", f"{GPU}: 1"),
    (holder(tolerations={"key": GPU}), "error", "wrong-type", "tolerations:"),
    (
        custom.train_job(trainer={"resourcesPerNode": {"limits": {GPU: 1.5}}}),
        "error",
        "count-not-whole",
        f"{GPU}: 1.5",
    ),
]


@pytest.mark.parametrize(("manifest", "severity", "code", "line"), MISTAKES)
def test_a_mistake_is_found_at_its_line(manifest, severity, code, line):
    (found,) = lint([workload(name="plain"), manifest])
    assert found[:2] == (severity, code)
    assert line in found[2]


@pytest.mark.parametrize(
    "manifest",
    [
        workload(),
        holder(count="${GPUS}"),
        with_amounts(limits={GPU: "1"}, requests={GPU: 1}),
        with_amounts(requests={"cpu": 0.5}, limits={"example.com/other": 1}),
        workload(container=with_variable(VISIBLE, "void")),
        holder(container=with_variable("CUDA_VISIBLE_DEVICES", "0")),
        holder(count=2, hostIPC=True),
        with_files(**PRIVILEGED),
        with_files(**limits({"gpu.intel.com/i915": 1})),
        holder("DaemonSet", nodeSelector={"pool": "gpu"}),
        ray_with("4"),  # KubeRay mounts /dev/shm itself.
        ray_with("${GPUS}"),
    ],
)
def test_what_is_right_has_no_finding(manifest):
    assert lint([manifest]) == []


def test_a_platform_lacks_some_classes_and_labels():
    manifest = holder(runtimeClassName="nvidia", nodeSelector={GKE_MODEL: "nvidia-l4"})
    assert lint([manifest]) == lint([manifest], "--platform", "gpu-operator") == []
    wrong_class = ("warning", "foreign-class", "runtimeClassName: nvidia")
    wrong_label = ("warning", "foreign-part", f"{GKE_MODEL}: nvidia-l4")
    assert lint([manifest], "--platform", "eks") == [wrong_class, wrong_label]
    assert lint([manifest], "--platform", "gke") == [wrong_class]
    assert lint([manifest, runtime_class()], "--platform", "gke") == []
    agent = workload(container=with_variable(VISIBLE, "all"))
    assert ("error", "no-host-access", "spec:") in lint([agent], "--platform", "gke")


def test_a_label_of_another_cloud_does_no_harm_as_an_alternative():
    gke, any_cloud = ({"matchExpressions": [is_in(key, "x")]} for key in (GKE_MODEL, "pool"))
    assert lint([holder(affinity=affinity(gke, any_cloud))], "--platform", "eks") == []
    assert lint([holder(affinity=affinity(gke))], "--platform", "eks") == [
        ("warning", "foreign-part", f"- key: {GKE_MODEL}")
    ]


def test_a_repeated_key_can_drop_the_device():
    text = dump_all([holder("Pod")]).replace("    resources:", "    resources: {}\n    resources:")
    assert lint(text) == [("warning", "duplicate-key", "resources:")]


@pytest.mark.slow
def test_our_own_output_is_clean_wherever_render_gave_no_warning():
    checked = 0
    for kind, vendor, access, platform in product(
        ("Job", "DaemonSet"),
        ("nvidia", "amd", "gaudi", ["nvidia", "intel"]),
        ("host", "devicePlugin", "dra"),
        ("eks", "gke", "gpu-operator-nri", "k3s"),
    ):
        gpu = {"vendor": vendor, "access": access, "clusterPlatform": platform}
        gpu["deviceMemory"] = "80Gi" if vendor == "nvidia" else ""
        try:
            container = clone(PRIVILEGED) if access == "host" else {}
            result = render([workload(kind, container=container)], {"gpu": gpu})
        except ChartgenError:
            continue
        if all(each.severity == "note" for each in result.diagnostics):
            assert lint(result.text, "--platform", platform) == [], gpu
            checked += 1
    assert checked > 50


def test_the_formats_and_ignoring(tmp_path):
    folder = write_files(tmp_path / "a,b%", {"job.yaml": dump_all([holder(count=0.5)])})
    text = chartgen("lint", folder, expect=1).out
    assert text.startswith(f"error[count-not-whole]: {folder}/job.yaml:")
    assert text.endswith("Checked 1 object: 1 error.\n")
    (line,) = chartgen("lint", folder, "--format", "github", expect=1).out.splitlines()
    assert line.startswith(f"::error file={tmp_path}/a%2Cb%25/job.yaml,line=")
    assert f"title=count-not-whole::{tmp_path}/a,b%25/job.yaml:" in line
    quiet = chartgen("lint", folder, "--ignore", "count-not-whole").out
    assert quiet == "Checked 1 object: no findings.\n"
    assert "count-not-whole" in refused("invalid-option", "lint", folder, "--ignore", "not-whole")


def test_a_field_that_kubernetes_does_not_know_is_named_with_the_nearest():
    on_container = workload("Job", container={"runtimeClassName": "nvidia"})
    assert lint([on_container]) == [("error", "unknown-field", "runtimeClassName: nvidia")]
    text = dump_all([with_amounts(limit={"cpu": 1})])
    assert "Did you mean limits?" in chartgen("lint", stdin=text, expect=1).out


def test_an_empty_input_does_not_pass():
    refused("no-objects", "lint", stdin="# helm failed\n")


def test_a_device_of_the_whole_pod_is_held_by_each_container():
    manifest = workload("Job", container=with_variable(VISIBLE, "none"))
    manifest["spec"]["template"]["metadata"]["annotations"] = {"gpu-fraction": "0.5"}
    assert "hides-every-device" in [code for _, code, _ in lint([manifest])]


def test_a_sidecar_without_a_device_may_hide_them():
    manifest = holder()
    sidecar = {"name": "sidecar", "image": "a:1", **with_variable(VISIBLE, "none")}
    manifest["spec"]["template"]["spec"]["containers"].append(sidecar)
    assert lint([manifest]) == []


@pytest.mark.parametrize(
    ("gpu", "is_found"),
    [
        ({"access": "dra"}, True),
        ({"access": "dra", "adminAccess": True}, False),
        ({"access": "host"}, False),
    ],
)
def test_only_a_pod_that_consumes_a_device_can_block_its_rollout(gpu, is_found):
    manifest = workload()
    manifest["spec"]["strategy"] = {"type": "RollingUpdate"}
    found = lint(render([manifest], {"gpu": gpu}).text)
    assert ("surging-rollout" in [code for _, code, _ in found]) == is_found
