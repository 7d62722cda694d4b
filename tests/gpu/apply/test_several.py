"""Pods with several containers, devices, volumes or vendors: each of them counts."""

import re

import pytest

from tests.gpu.tools import (
    AMD,
    GPU,
    changed,
    codes,
    env,
    job,
    limits,
    of_kind,
    rendered,
    rule,
    said,
    target,
    template,
    term,
)
from tests.support.builders import main_container, pod, terms

CHOSEN = target(containers=["a", "b"])
AMD_HOST = {"vendor": "amd", "access": "host"}
VOLUMES = [{"name": name, "emptyDir": {}} for name in ("x", "y")]


def with_containers(a=None, b=None, c=None):
    fields = {"a": a, "b": b, "c": c}
    return job(containers=[{"name": k, "image": "app:1", **(v or {})} for k, v in fields.items()])


def mounting(path, volume="own"):
    return {"volumeMounts": [{"name": volume, "mountPath": path}]}


def messages(code, manifest, **gpu):
    return [each.message for each in rendered(manifest, **gpu).diagnostics if each.code == code]


@pytest.mark.parametrize(
    ("a", "b", "gpu"),
    [
        ({}, {}, {"vendor": "gaudi"}),
        ({}, {}, {"clusterPlatform": "aks", "fastNetwork": "auto"}),
        ({}, {}, {"nvidia": {"image": "cuda:1"}}),
        ({}, {"image": "other:2"}, {"nvidia": {"imageTagSuffix": "-cuda"}}),
        ({}, {"image": "ollama/ollama"}, {"vendor": "amd"}),
        (mounting("/dev/dri"), mounting("/dev/kfd"), AMD_HOST),
        (mounting("/dev/shm"), {}, {"sharedMemory": "1Gi"}),
    ],
)
def test_each_chosen_container_gets_what_it_would_get_alone(a, b, gpu):
    manifest = with_containers(a, b)
    expected = list(pod(manifest)["containers"])
    for index, name in enumerate("ab"):
        alone = changed(manifest, **gpu, **target(containers=[name]))
        expected[index] = pod(alone)["containers"][index]
    assert pod(changed(manifest, **gpu, **CHOSEN))["containers"] == expected


@pytest.mark.parametrize(
    ("code", "own", "gpu"),
    [
        ("own-host-variable", env(A="1", NVIDIA_VISIBLE_DEVICES="all", Z="1"), {}),
        ("invalid-resources", limits({"a.com/a": "${N}", "a.com/b": 0.5}), {}),
        ("hugepages-need-memory", limits({"hugepages-2Mi": "2Mi"}), {}),
        ("own-setting-kept", mounting("/dev/shm"), {"sharedMemory": "1Gi"}),
    ],
)
def test_each_chosen_container_is_checked_and_no_other(code, own, gpu):
    found = [codes(with_containers(**{name: own}), **gpu, **CHOSEN) for name in "abc"]
    assert [code in each for each in found] == [True, True, False]


@pytest.mark.parametrize(("privileged", "other"), ["ab", "ba"])
def test_only_the_unprivileged_container_is_named(privileged, other):
    manifest = with_containers(**{privileged: {"securityContext": {"privileged": True}}})
    assert f"container {other} of" in said("unprivileged-device", manifest, **AMD_HOST, **CHOSEN)


def test_every_named_container_must_exist():
    text = said("missing-container", with_containers(), **target(containers=["a", "d"]))
    assert "named d (it has a, b, c)" in text


def test_a_container_that_is_not_chosen_may_mount_a_profiles_volume():
    result = rendered(with_containers(b=mounting("/x", "x")), nvidia={"volumes": VOLUMES})
    assert pod(result.objects[0])["volumes"] == VOLUMES[:1]
    assert [each.code for each in result.diagnostics] == ["volume-unused"]


def test_a_volume_is_added_if_only_its_first_mount_is_new():
    mounts = [{"name": "x", "mountPath": path} for path in ("/new", "/taken")]
    profile = {"volumes": VOLUMES[:1], "volumeMounts": mounts}
    manifest = job(None, mounting("/taken"), volumes=[{"name": "x", "hostPath": {"path": "/"}}])
    assert codes(manifest, nvidia=profile) == ["volume-conflict"]


@pytest.mark.parametrize(
    ("code", "manifest", "gpu", "subjects"),
    [
        ("second-device", job({AMD: 1, "habana.ai/gaudi": 1}), {}, [AMD, "habana.ai/gaudi"]),
        (
            "claim-unread",
            job(resourceClaims=[{"name": name, "resourceClaimName": name} for name in "xy"]),
            {},
            ["claim x", "claim y"],
        ),
        ("volume-unused", job(), {"nvidia": {"volumes": VOLUMES}}, [" x", " y"]),
        (
            "daemonset-on-every-node",
            job(kind="DaemonSet"),
            {"vendor": "amd", "placement": "any"},
            ["/dev/kfd", "/dev/dri"],
        ),
        (
            "daemonset-split",
            job(kind="DaemonSet"),
            {"vendor": ["nvidia", "amd"], "amd": {"nodeLabels": [{"key": "x"}, {"key": "y"}]}},
            ["app-nvidia", "labels x, y."],
        ),
    ],
)
def test_each_cause_gets_its_own_message(code, manifest, gpu, subjects):
    for message, subject in zip(messages(code, manifest, **gpu), subjects, strict=True):
        assert subject in message


def test_a_share_and_a_network_both_add_their_limits():
    gpu = {"sharingMethod": "hami", "deviceShare": "1Gi", "fastNetwork": "efa"}
    found = main_container(changed(job(), **gpu, networkAdapters=2))["resources"]["limits"]
    assert found.keys() == {GPU, "nvidia.com/gpumem", "vpc.amazonaws.com/efa"}


def test_a_third_vendor_keeps_off_the_nodes_of_both_earlier_ones():
    vendors = ["nvidia", "amd", "intel"]
    labels = {vendor: {"nodeLabels": [{"key": vendor}]} for vendor in vendors}
    plain, *_, last = rendered(job(kind="DaemonSet"), vendor=vendors, **labels).objects
    lacks = [rule(vendor, operator="DoesNotExist") for vendor in vendors]
    assert terms(plain) == [term(*lacks)]
    assert terms(last) == [term(rule("intel", operator="Exists"), *lacks[:2])]


def test_a_split_leaves_the_nodes_that_lack_any_label_of_a_new_selector():
    selector = target(nodeSelector={"x": "1", "y": "2"})
    plain = changed(job(kind="DaemonSet"), nvidia={"nodeLabels": []}, **selector)
    assert terms(plain) == [term(rule(*pair, operator="NotIn")) for pair in ("x1", "y2")]


def test_the_vendor_without_node_labels_is_named():
    text = said("no-node-labels", job(kind="DaemonSet"), vendor=["nvidia", "custom", "amd"])
    assert "on custom nodes" in text


def test_the_annotation_has_the_access_of_each_vendor():
    result = changed(job({AMD: 2}, kind="DaemonSet"), vendor=["nvidia", "amd"])
    marker = result["metadata"]["annotations"]["chartgen/gpu"]
    assert marker == "vendor=nvidia,amd access=host,devicePlugin count=2"


def test_a_rendered_workload_still_needs_the_class_of_each_pool():
    workers = [{"groupName": "gpu", "template": template()}]
    spec = {"headGroupSpec": {"template": template()}, "workerGroupSpecs": workers}
    gpu = {
        "targets": [{"match": "*/*/head", "vendor": "amd"}, {"match": "*/*/gpu"}],
        "createRuntimeClass": True,
        **{vendor: {"runtimeClassName": vendor} for vendor in ("amd", "nvidia")},
    }
    once = changed(of_kind("ray.io/v1", "RayCluster", spec=spec), **gpu)
    *classes, again = rendered(once, **gpu).objects
    assert ([each["metadata"]["name"] for each in classes], again) == (["amd", "nvidia"], once)


def test_a_refusal_tells_the_recorded_access_from_the_wanted():
    text = said("already-rendered", changed(job()), count=2)
    assert re.findall(r"count=\d", text) == ["count=1", "count=2"]
