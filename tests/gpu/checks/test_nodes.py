"""The reasons why no node can run a pod."""

import pytest

from tests.gpu.tools import AMD, GPU, assert_found, env, job, limits, mistakes, places, rule, term
from tests.support.builders import affinity

TYPE, GKE = "node.kubernetes.io/instance-type", "cloud.google.com/gke-accelerator"
EFA, PRODUCT = "vpc.amazonaws.com/efa", f"{GPU}.product"
SMALL = rule(TYPE, "g5.xlarge")


@pytest.mark.parametrize(
    ("amounts", "terms", "reasons"),
    [
        ({GPU: 2}, [[rule(f"beta.{TYPE[5:]}", "g5.xlarge")]], ["2 devices, and g5.xlarge has 1"]),
        ({GPU: 5}, [[rule(TYPE, "g5.xlarge", "g5.12xlarge")]], ["g5.12xlarge has 4"]),
        ({GPU: 2}, [[rule(TYPE, "g5.xlarge", "our-own")]], []),
        ({GPU: 2}, [[rule(TYPE, "g5.xlarge", operator="NotIn")]], []),
        ({GPU: 1}, [[rule(TYPE, "m5.xlarge", "m5.large")]], ["m5.xlarge has no device of nvidia"]),
        ({GPU: "${N}"}, [[SMALL]], []),
        ({"nvidia.com/gpu.shared": 2}, [[SMALL]], []),
        ({"google.com/tpu": 2}, [[SMALL]], []),
        ({GPU: 1}, [[rule(GKE)]], []),
        ({GPU: 1}, [[rule(GKE, "nvidia-tesla-l4", "nvidia-l4")]], []),
        ({GPU: 9}, [[rule(GKE, "nvidia-tesla-t4", "nvidia-l4")]], ["such a node has 8"]),
        ({GPU: 9}, [[rule(GKE, "nvidia-l4", "nvidia-tesla-p4")]], []),
        (
            {GPU: 1},
            [[rule(GKE, "nvidia-l4"), rule(PRODUCT, "Tesla-T4-SHARED")]],
            [f"its rule on {GKE} means l4, and that on {PRODUCT} means t4."],
        ),
        ({GPU: 8, EFA: 4}, [[rule(TYPE, "p4d.24xlarge")]], []),
        ({GPU: 8, EFA: "${N}"}, [[rule(TYPE, "p4d.24xlarge")]], []),
        ({GPU: 8, EFA: 33}, [[rule(TYPE, "p4d.24xlarge", "p5.48xlarge")]], ["p5.48xlarge has 32"]),
        (
            {GPU: 9, EFA: 5},
            [[rule(TYPE, "m5.large")], [rule(TYPE, "p4d.24xlarge")]],
            ["9 devices, and p4d.24xlarge has 8", f"5 of {EFA}, and p4d.24xlarge has 4"],
        ),
    ],
)
def test_every_term_must_have_an_obstacle(amounts, terms, reasons):
    manifest = job(amounts, affinity=affinity(*(term(*rules) for rules in terms)))
    assert_found(mistakes("no-such-node", manifest), "affinity", *reasons)


@pytest.mark.parametrize(
    ("key", "reasons"), [("containers", ["2 devices"]), ("initContainers", [])]
)
def test_devices_add_up_among_containers_that_run_together(key, reasons):
    manifest = job({GPU: 1}, nodeSelector={TYPE: "g5.xlarge"})
    spec = manifest["spec"]["template"]["spec"]
    spec.setdefault(key, []).append({"name": "second", **limits({GPU: 1})})
    assert_found(mistakes("no-such-node", manifest), "nodeSelector", *reasons)


def test_a_label_that_the_platform_lacks_is_left_to_another_check():
    manifest = job({GPU: 9}, nodeSelector={GKE: "nvidia-l4"})
    assert mistakes("no-such-node", manifest, clusterPlatform="eks") == []


@pytest.mark.parametrize(
    ("code", "selector"),
    [
        ("no-such-node", {GKE: "nvidia-tesla-l4"}),
        ("no-such-slice", {PRODUCT: "NVIDIA-H200-MIG-1g.5gb"}),
        ("wrong-vendor-setting", {f"{AMD}.family": "AI"}),
    ],
)
def test_only_a_pod_that_asks_for_a_device_is_held_to_its_node_rules(code, selector):
    watcher = job(None, env(NVIDIA_VISIBLE_DEVICES="all"), nodeSelector=selector)
    assert len(places(code, job({GPU: 1}, nodeSelector=selector))) == 1
    assert places(code, watcher) == []


@pytest.mark.parametrize(
    ("products", "phrases"),
    [(["NVIDIA-L4", "Tesla-T4"], ["l4 has none; t4 has none"]), (["NVIDIA-L4", "NVIDIA-A30"], [])],
)
def test_one_of_the_models_must_have_the_slice(products, phrases):
    manifest = job({"nvidia.com/mig-1g.6gb": 1}, affinity=affinity(term(rule(PRODUCT, *products))))
    assert_found(mistakes("no-such-slice", manifest), "", *phrases)


def test_a_network_of_any_model_is_missed_by_a_pod_with_a_model_and_a_sidecar():
    containers = [{"name": "a", **limits({GPU: 8})}, {"name": "log"}]
    manifest = job(containers=containers, nodeSelector={PRODUCT: "NVIDIA-H200"})
    manifest["spec"] |= {"completionMode": "Indexed", "parallelism": 2}
    assert places("no-fast-network", manifest, clusterPlatform="aks") == [""]


def test_a_class_that_two_vendors_share_suits_both():
    manifest = job({AMD: 1}, runtimeClassName="nvidia")
    assert places("wrong-vendor-setting", manifest, amd={"runtimeClassName": "nvidia"}) == []
