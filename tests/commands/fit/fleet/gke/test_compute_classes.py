"""The nodes that GKE may create for a ComputeClass, and the pods that it lets onto them."""

from fractions import Fraction
from math import inf

import pytest

from tests.commands.fit.support import (
    GPU,
    TYPE,
    ZONE,
    bounds,
    compute_class,
    host_of,
    judged,
    label_of,
    named,
    refusal,
    requirement,
    wanting,
)
from tests.support.builders import affinity
from tests.support.cluster import node, taint

GKE, TPU, ARCH = "cloud.google.com/", "google.com/tpu", "kubernetes.io/arch"
CLASS, MODEL, SPOT = f"{GKE}compute-class", f"{GKE}gke-accelerator", f"{GKE}gke-spot"
L4 = {"gpu": {"type": "nvidia-l4", "count": 2}}
V5 = {"tpu": {"type": "v5", "count": 4, "topology": "2x2"}}


def machine(rule, **spec):
    return host_of(compute_class(rule, **spec)).machines[0]


@pytest.mark.parametrize(
    ("rule", "resource", "expected"),
    [
        (L4, GPU, (2, 16)),
        ({"gpu": {"count": 20}}, GPU, (20, 20)),
        (L4 | {"machineType": "g2-standard-24"}, GPU, (2, 2)),
        ({"gpu": {"count": 2, "gpuSharing": {"sharingStrategy": "MPS"}}}, GPU, (1, inf)),
        ({"gpu": {"count": "${N}"}}, GPU, (0, inf)),
        (V5, TPU, (4, 4)),
        (V5, GPU, (0, 0)),
        (L4, "amd.com/gpu", (0, 0)),
        (L4, "example.com/thing", (0, inf)),
        ({}, GPU, (0, inf)),
        ({"podFamily": "general-purpose"}, GPU, (0, 0)),
        *(({"machineFamily": name}, GPU, (0, inf)) for name in ("a3", "g2", "n1")),
        *(({"machineFamily": name}, TPU, (0, inf)) for name in ("ct5p", "tpu7x")),
        ({"machineFamily": "g2", "machineType": "n2-standard-4"}, GPU, (0, 0)),
        *(
            ({"machineType": name}, "cpu", (Fraction("3.86"), 4))
            for name in ("n2-standard-4", "n2-highcpu-4", "c3-highmem-4-lssd")
        ),
        ({"machineType": "a2-highgpu-1g"}, "cpu", (0, inf)),
    ],
)
def test_resources(rule, resource, expected):
    assert bounds(machine(rule), resource) == expected


@pytest.mark.parametrize(
    ("rule", "labels"),
    [
        (L4, {MODEL: "nvidia-l4", f"{MODEL}-count": "<unknown>", SPOT: "<unknown>"}),
        (L4, {f"{GKE}gke-tpu-accelerator": "<absent>", f"{GPU}.present": "<unknown>"}),
        (L4 | {"machineType": "g2-x"}, {f"{MODEL}-count": "2", f"{GKE}machine-family": "g2"}),
        ({"machineType": "g2-x"}, {TYPE: "g2-x", MODEL: "<unknown>", "kubernetes.io/os": "linux"}),
        (V5, {f"{GKE}gke-tpu-accelerator": "v5", f"{GKE}gke-tpu-topology": "2x2"}),
        (V5, {MODEL: "<absent>", f"{GPU}.present": "<absent>", "team": "<absent>"}),
        ({"spot": True}, {SPOT: "true", "beta.kubernetes.io/os": "linux"}),
        ({"spot": False}, {SPOT: "<absent>", ZONE: "<unknown>", "x.gke.io/y": "<unknown>"}),
        ({}, {TYPE: "<unknown>", "beta.kubernetes.io/arch": "<unknown>"}),
        ({"machineType": "g2-x"}, {f"{MODEL}-count": "<unknown>"}),
        ({"location": {"zones": ["a"]}}, {"team": "<absent>"}),
        ({"nodepools": ["a"]}, {"team": "<unknown>"}),
        ({"nodeLabels": {"a": "rule"}}, {"a": "rule", "b": "class", CLASS: "default"}),
    ],
)
def test_labels(rule, labels):
    node = machine(rule, nodePoolConfig={"nodeLabels": {"a": "class", "b": "class"}})
    assert {key: label_of(node, key) for key in labels} == labels


UNDESCRIBED = "unknown | uses node pools that it does not describe"
ARM_TAINT = f"no | has the taint {ARCH}=arm64:NoSchedule"
ON_ARM = affinity({"matchExpressions": [requirement(ARCH, "Exists")]})


@pytest.mark.parametrize(
    ("pod", "fleet", "expected"),
    [
        ({}, named("ComputeClass", "default", f"{GKE}v1"), UNDESCRIBED),
        ({}, compute_class({"nodepools": ["a"]}), UNDESCRIBED),
        ({}, compute_class(nodePoolAutoCreation=None, autopilot={"enabled": True}), "fits"),
        (
            {},
            compute_class(L4, whenUnsatisfiable="DoNotScaleUp"),
            f"no | has the taint {GPU}=present:NoSchedule",
        ),
        ({}, compute_class({"taints": [taint("a")]}), "no | has the taint a=present:NoSchedule"),
        (
            {},
            compute_class(nodePoolConfig={"taints": [taint("a")]}),
            "no | has the taint a=present:NoSchedule",
        ),
        (
            {},
            compute_class(L4, whenUnsatisfiable="ScaleUpAnyway"),
            "unknown | falls back to a machine of GKE's choosing",
        ),
        ({}, compute_class({"spot": True}), f"unknown | may taint its Spot nodes with {SPOT}"),
        ({"tolerations": [{"key": SPOT, "value": "true"}]}, compute_class({"spot": True}), "fits"),
        *(
            ({}, compute_class({"machineFamily": name}), ARM_TAINT)
            for name in ("a4x", "c4a", "n4a", "t2a")
        ),
        *(
            (pod, compute_class({"machineFamily": "t2a", "nodeLabels": {ARCH: "arm64"}}), "fits")
            for pod in ({"nodeSelector": {ARCH: "arm64"}}, {"affinity": ON_ARM})
        ),
        (
            {"kind": "DaemonSet"},
            compute_class(name="c"),
            f"no | has the taint {CLASS}=c:NoSchedule",
        ),
        ({}, node("n", {CLASS: "c"}), "fits"),
        (
            {
                "nodeSelector": {f"{GPU}.product": "Tesla-T4"},
                "tolerations": [{"operator": "Exists"}],
            },
            compute_class({"gpu": {"count": 1}}),
            f"unknown | may or may not have {GPU}.product In (Tesla-T4)",
        ),
        (
            {
                "affinity": affinity({"matchExpressions": [requirement(MODEL, "Exists")]}),
                "tolerations": [{"operator": "Exists"}],
            },
            compute_class({"gpu": {"count": 1}}),
            "fits",
        ),
    ],
)
def test_who_gets_a_node(pod, fleet, expected):
    assert judged([wanting({}, **pod)], fleet) == [expected]


def test_a_count_is_a_whole_number():
    assert refusal(compute_class({"gpu": {"count": 0.5}})) == (
        "ComputeClass/default: gpu.count is '0.5'; write a whole number, such as 1."
    )


def test_a_label_that_is_limited_by_the_model_may_still_be_absent():
    wanted = affinity({"matchExpressions": [requirement(f"{GPU}.memory", "DoesNotExist")]})
    pod = wanting({}, affinity=wanted, tolerations=[{"operator": "Exists"}])
    assert judged([pod], compute_class(L4))[0].startswith("unknown | may or may not have")
