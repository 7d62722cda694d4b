"""The reasons why no node can run a pod."""

import pytest

from tests.gpu.tools import GPU, assert_found, job, limits, mistakes, rule, term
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
