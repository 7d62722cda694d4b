"""`fit` on eksctl's and Karpenter's files."""

import pytest

from tests.commands.fit.support import (
    TYPE,
    asking,
    cluster_config,
    fit,
    node_pool,
    requirement,
    with_gpu,
)
from tests.support.builders import parse, workload

GPU = "nvidia.com/gpu"
AWS = "karpenter.k8s.aws/instance-"
G4DN = requirement(TYPE, "In", "g4dn.xlarge")
DL1 = node_pool("gaudi", requirement(TYPE, "In", "dl1.24xlarge"))


def verdict(manifests, *fleet):
    (only,) = fit(manifests, fleet, expect=None).verdicts().values()
    return only


@pytest.mark.parametrize(
    ("group", "expected"),
    [
        ({"instanceType": "g4dn.xlarge"}, "fits"),
        ({"instanceType": "g6f.large"}, "fits"),
        ({}, "no"),
        ({"instanceType": "inf2.xlarge"}, "no"),
        ({"instanceType": "g9.xlarge"}, "unknown"),
        ({"instanceTypes": ["g4dn.xlarge", "g5.xlarge"]}, "fits"),
        ({"instanceTypes": ["g4dn.xlarge", "m5.large"]}, "unknown"),
        (
            {"instanceType": "mixed", "instancesDistribution": {"instanceTypes": ["g5.xlarge"]}},
            "fits",
        ),
        ({"instanceSelector": {"gpus": 1}}, "unknown"),
        ({"instanceType": "g4dn.xlarge", "ami": "ami-123"}, "unknown"),
        ({"instanceType": "g4dn.xlarge", "amiFamily": "Ubunut2204"}, "unknown"),
        ({"instanceType": "g4dn.xlarge", "maxSize": 0}, "no"),
        ({"instanceType": "g4dn.xlarge", "taints": {GPU: "true:NoSchedule"}}, "fits"),
        ({"instanceType": "g4dn.xlarge", "taints": {"team": "NoSchedule"}}, "no"),
        ({"instanceType": "g4dn.xlarge", "taints": [{"key": "a", "effect": "NoExecute"}]}, "no"),
    ],
)
def test_node_groups(group, expected):
    assert verdict(with_gpu(), cluster_config({"name": "g", **group}, key="nodeGroups")) == expected


def test_an_image_without_drivers_is_one_warning_for_each_group_and_no_refusal():
    families = {
        "win": "WindowsServer2022FullContainer",
        "ubuntu": "ubuntu2404",
        "br": "Bottlerocket",
    }
    groups = [
        {"name": name, "amiFamily": family, "instanceTypes": ["g4dn.xlarge", "g5.xlarge"]}
        for name, family in families.items()
    ]
    cpu = {"name": "cpu", "amiFamily": "Ubuntu2404"}
    fitted = fit(with_gpu(), [cluster_config(*groups, cpu)])
    assert fitted.codes == ["no-gpu-driver"] * 2
    assert fitted.verdicts() == {"win": "unknown", "ubuntu": "unknown", "br": "fits", "cpu": "no"}
    assert [each["volumeLimit"] for each in fitted.nodes().values()] == [24, 24, 23, None]
    fit(with_gpu(), [cluster_config(groups[0])], expect=0)


@pytest.mark.parametrize(("version", "expected"), [("1.34", "unknown"), ("1.35", "fits")])
def test_eks_labels_its_nvidia_nodes_from_1_35(version, expected):
    groups = ({"name": "gpu", "instanceType": "g5.xlarge"}, {"name": "cpu"})
    fitted = fit(with_gpu(workload("DaemonSet")), [cluster_config(*groups, version=version)])
    assert fitted.verdicts(1) == {"gpu": expected, "cpu": "no"}
    assert fitted.verdicts(0)["cpu"] == "fits"
    assert ("gpu-node-unlabelled" in fitted.codes) == (version == "1.34")


@pytest.mark.parametrize(
    ("manifest", "requirements", "expected"),
    [
        (asking(**{GPU: 8}), [], "fits"),
        (asking(**{GPU: 2}), [G4DN], "no"),
        (asking(**{GPU: 1}), [requirement(f"{AWS}category", "In", "c", "m")], "no"),
        (asking(**{GPU: 1}), [requirement(f"{AWS}gpu-manufacturer", "In", "amd")], "no"),
        (asking(**{GPU: 1}), [requirement(f"{AWS}family", "In", "g6f")], "no"),
        (asking(**{GPU: 1}), [requirement(f"{AWS}family", "In", "g9")], "unknown"),
        (asking(**{GPU: 1}), [G4DN, requirement(f"{AWS}hypervisor", "In", "nitro")], "fits"),
        (asking(**{GPU: 1}), [G4DN, requirement(f"{AWS}ebs-bandwidth", "Gt", "9")], "unknown"),
        (asking(**{GPU: 4}), [requirement(f"{AWS}gpu-count", "Lte", "2")], "no"),
        (
            asking(**{"aws.amazon.com/neuroncore": 4}),
            [requirement(TYPE, "In", "inf1.xlarge")],
            "fits",
        ),
        (asking(cpu="3920m", memory="14481Mi"), [G4DN], "fits"),
        (asking(cpu="3921m"), [G4DN], "no"),
        (asking(memory="14482Mi"), [G4DN], "no"),
        (asking(cpu=1), [requirement(f"{AWS}category", "In", "c")], "unknown"),
        (workload(nodeSelector={f"{AWS}gpu-name": "l4"}), [], "fits"),
        (workload(nodeSelector={"karpenter.sh/capacity-type": "spot"}), [], "fits"),
        (
            workload(nodeSelector={"karpenter.sh/capacity-type": "spot"}),
            [requirement("karpenter.sh/capacity-type", "In", "on-demand")],
            "no",
        ),
        (workload(nodeSelector={"topology.kubernetes.io/zone": "a"}), [], "unknown"),
        (workload(nodeSelector={"team": "ml"}), [], "no"),
        (workload(nodeSelector={"team": "ml"}), [requirement("team", "Exists")], "fits"),
    ],
)
def test_node_pools(manifest, requirements, expected):
    assert verdict([manifest], node_pool("p", *requirements)) == expected


def test_an_operating_system_that_is_not_known_is_no_refusal():
    auto_mode = {**cluster_config(), "autoModeConfig": {"enabled": True}}
    assert verdict([workload(os={"name": "linux"})], auto_mode) == "unknown"


def test_a_pools_limits_count():
    assert verdict([asking(**{GPU: 8})], node_pool("p", limits={GPU: 4})) == "no"
    assert verdict([asking(cpu=1)], node_pool("p", G4DN, limits={"cpu": 3})) == "no"
    assert verdict([asking(cpu=1)], node_pool("p", G4DN, limits={"cpu": 4})) == "fits"


@pytest.mark.parametrize(
    ("term", "instance", "expected", "codes"),
    [
        ({"alias": "al2023@latest"}, "g4dn.xlarge", "fits", []),
        ({"alias": "al2023@latest"}, "g4ad.xlarge", "unknown", ["no-gpu-driver"]),
        ({"alias": "windows2022@latest"}, "g4dn.xlarge", "unknown", ["no-gpu-driver"]),
        ({"id": "ami-1"}, "g4dn.xlarge", "unknown", []),
    ],
)
def test_a_node_class_says_whether_there_are_drivers(term, instance, expected, codes):
    pool = node_pool("p", requirement(TYPE, "In", instance))
    pool["spec"]["template"]["spec"]["nodeClassRef"] = {"name": "p"}
    node_class = {**pool, "kind": "EC2NodeClass", "spec": {"amiSelectorTerms": [term]}}
    fitted = fit(with_gpu(vendor="amd" if "ad" in instance else "nvidia"), [pool, node_class])
    assert (fitted.verdicts()["p"], fitted.codes) == (expected, codes)


def overlay(name, capacity, weight=None, requirements=()):
    spec = {"requirements": list(requirements), "capacity": capacity, "weight": weight}
    return {
        "apiVersion": "karpenter.sh/v1alpha1",
        "kind": "NodeOverlay",
        "metadata": {"name": name},
        "spec": spec,
        "status": {"conditions": [{"type": "Ready", "status": "True"}]},
    }


@pytest.mark.parametrize("pool", [DL1, node_pool("gaudi")])
def test_hugepages_need_an_overlay_and_the_printed_one_works(pool):
    gaudi = with_gpu(vendor="gaudi")
    fitted = fit(gaudi, [pool], expect=1)
    assert fitted.verdicts() == {"gaudi": "no"}
    (printed,) = parse(fitted.reasons("gaudi").partition("apply:\n")[2])
    assert printed["spec"] == {
        "requirements": [requirement(TYPE, "In", "dl1.24xlarge")],
        "capacity": {"hugepages-2Mi": "4400Mi"},
    }
    pages = [asking(**{"hugepages-2Mi": "4400Mi"})]
    assert "only with that feature gate on" in fit(pages, [pool, printed]).reasons("gaudi")
    assert verdict(gaudi, pool, printed) == "unknown"
    assert verdict(pages, pool, overlay("ready", **printed["spec"])) == "fits"


ENOUGH, LITTLE = {"hugepages-2Mi": "5Gi"}, {"hugepages-2Mi": "1Gi"}


@pytest.mark.parametrize(
    ("overlays", "expected", "ignored"),
    [
        ([overlay("a", ENOUGH, requirements=[G4DN])], "no", False),
        ([overlay("a", ENOUGH, 2), overlay("b", LITTLE, 1)], "fits", False),
        ([overlay("a", ENOUGH), overlay("b", LITTLE)], "no", True),
        ([overlay("a", {**ENOUGH, "memory": "1Ti"})], "no", True),
        ([overlay("a", {"hugepages-2Mi": "700Gi"})], "no", False),  # No memory is left.
    ],
)
def test_how_overlays_combine(overlays, expected, ignored):
    fitted = fit([asking(memory="32Gi", **{"hugepages-2Mi": "4Gi"})], [DL1, *overlays], expect=None)
    assert (fitted.verdicts()["gaudi"], "overlay-ignored" in fitted.codes) == (expected, ignored)


def test_a_label_that_appears_only_after_boot():
    product = {"nvidia.com/gpu.product": "Tesla-T4"}
    fitted = fit([workload(nodeSelector=product)], [node_pool("p", G4DN)], expect=1)
    assert "only after boot" in fitted.reasons("p")
    assert verdict([workload(nodeSelector=product)], node_pool("p", G4DN, labels=product)) == "fits"
    assert verdict([workload("DaemonSet", nodeSelector=product)], node_pool("p", G4DN)) == "unknown"


def test_the_profiles_labels_hold_under_karpenter_and_auto_mode():
    auto = node_pool("auto", requirement("eks.amazonaws.com/instance-gpu-name", "In", "t4"))
    auto["spec"]["template"]["spec"]["nodeClassRef"] = {"group": "eks.amazonaws.com"}
    cpu = node_pool("cpu", requirement(f"{AWS}category", "In", "c"))
    fitted = fit(with_gpu(workload("DaemonSet")), [node_pool("gpu", G4DN), auto, cpu])
    assert fitted.verdicts(0) == {"gpu": "no", "auto": "no", "cpu": "fits"}
    assert fitted.verdicts(1) == {"gpu": "fits", "auto": "fits", "cpu": "no"}
    assert fitted.codes == []
