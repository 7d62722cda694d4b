"""Placement and the DaemonSet split, in all three engines."""

import pytest

from tests.support.builders import affinity, pod, terms, workload

LABELS = {
    "nvidia": {"nodeLabels": [{"key": "nv", "values": ["true"]}, {"key": "gke"}]},
    "amd": {"nodeLabels": [{"key": "amd", "values": ["true"]}]},
}
NV = {"key": "nv", "operator": "In", "values": ["true"]}
GKE = {"key": "gke", "operator": "Exists"}
AMD = {"key": "amd", "operator": "In", "values": ["true"]}
NOT_NVIDIA = [{**NV, "operator": "NotIn"}, {**GKE, "operator": "DoesNotExist"}]


def expressions(manifest):
    return [term.get("matchExpressions") for term in terms(manifest)]


def test_auto_splits_a_daemonset(engines):
    original = workload("DaemonSet")
    result = engines.render(original, vendor=["nvidia", "amd"], **LABELS)
    assert result.names("DaemonSet") == ["app", "app-nvidia", "app-amd"]
    plain, nvidia, amd = (result.one("DaemonSet", name) for name in result.names("DaemonSet"))
    assert expressions(plain) == [[*NOT_NVIDIA, {**AMD, "operator": "NotIn"}]]
    assert expressions(nvidia) == [[NV], [GKE]]
    assert expressions(amd) == [[AMD, *NOT_NVIDIA]]
    del pod(plain)["affinity"]
    assert plain["spec"] == original["spec"]
    for vendor, copy in (("nvidia", nvidia), ("amd", amd)):
        assert copy["spec"]["selector"]["matchLabels"]["chartgen/gpu-vendor"] == vendor
        assert copy["spec"]["template"]["metadata"]["labels"]["chartgen/gpu-vendor"] == vendor
    assert plain["metadata"]["annotations"] == {"chartgen/gpu": "vendor=nvidia,amd access=host"}
    assert "daemonset-split" in result.codes


def test_gpu_nodes_keeps_the_name_and_selector_for_the_first_vendor(engines):
    original = workload("DaemonSet")
    result = engines.render(original, vendor=["amd", "nvidia"], placement="gpuNodes", **LABELS)
    assert result.names("DaemonSet") == ["app", "app-nvidia"]
    assert result.one("DaemonSet", "app")["spec"]["selector"] == original["spec"]["selector"]
    assert expressions(result.one("DaemonSet", "app")) == [[AMD]]


def test_the_vendors_labels_are_anded_into_every_own_term(engines):
    zone = {"key": "zone", "operator": "In", "values": ["a"]}
    fields = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["n"]}]}
    own = affinity({"matchExpressions": [zone]}, fields, {})
    changed = engines.render(workload(affinity=own), placement="gpuNodes", **LABELS)
    assert terms(changed.one("Deployment")) == [
        {"matchExpressions": [zone, NV]},
        {"matchExpressions": [zone, GKE]},
        {**fields, "matchExpressions": [NV]},
        {**fields, "matchExpressions": [GKE]},
        {},
    ]


@pytest.mark.parametrize(
    ("manifest", "gpu", "has_affinity"),
    [
        (workload(), {"access": "host"}, True),
        (workload(), {"access": "host", "placement": "any"}, False),
        (workload("DaemonSet"), {"placement": "any"}, False),
        (workload("DaemonSet"), {"nvidia": {"nodeLabels": []}}, False),
        (
            workload("DaemonSet", container={"resources": {"limits": {"nvidia.com/gpu": 1}}}),
            {},
            True,
        ),
    ],
)
def test_changed_in_place(engines, manifest, gpu, has_affinity):
    assert (
        "affinity" in pod(engines.render(manifest, **gpu).one(manifest["kind"]))
    ) == has_affinity


def long_named(length):
    return workload("DaemonSet", metadata={"name": "a" * length})


@pytest.mark.parametrize(
    ("manifests", "gpu", "code"),
    [
        ([workload()], {"vendor": ["nvidia", "amd"]}, "vendor-list"),
        ([workload("DaemonSet")], {"vendor": ["nvidia", "amd"], "placement": "any"}, "vendor-list"),
        ([workload("DaemonSet")], {"vendor": ["nvidia", "custom"]}, "no-node-labels"),
        ([workload()], {"vendor": "custom", "placement": "gpuNodes"}, "no-node-labels"),
        (
            [workload("DaemonSet"), workload("DaemonSet", "app-nvidia")],
            {"targets": [{"match": "DaemonSet/app"}]},
            "name-taken",
        ),
    ],
)
def test_impossible_placements_are_refused(engines, manifests, gpu, code):
    assert engines.error(*manifests, **gpu) == code


def test_a_copy_whose_name_would_be_too_long_is_refused(engines):
    assert engines.python(long_named(239), vendor="amd") == "name-too-long"


def test_a_derived_name_may_have_242_characters(engines):
    assert len(engines.render(long_named(238), vendor="amd").names("DaemonSet")[1]) == 242


def test_an_expression_that_the_pod_has_is_not_repeated(engines):
    manifest = workload(affinity=affinity({"matchExpressions": [NV]}))
    changed = engines.render(manifest, placement="gpuNodes", **LABELS).one("Deployment")
    assert expressions(changed) == [[NV], [NV, GKE]]


def test_a_selector_that_the_pod_has_itself_narrows_nothing(engines):
    manifest = workload("DaemonSet", nodeSelector={"zone": "a"})
    targets = [{"match": "*", "nodeSelector": {"zone": "b"}}]
    plain = engines.render(manifest, targets=targets, **LABELS).one("DaemonSet", "app")
    assert expressions(plain) == [NOT_NVIDIA]


def test_a_copy_does_not_share_the_identity_of_a_live_original(engines):
    identity = {"uid": "1234-abcd", "resourceVersion": "7"}
    result = engines.render(workload("DaemonSet", metadata=identity))
    assert identity.items() <= result.one("DaemonSet", "app")["metadata"].items()
    assert not identity.keys() & result.one("DaemonSet", "app-nvidia")["metadata"].keys()
