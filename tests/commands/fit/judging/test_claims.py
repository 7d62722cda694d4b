"""Whether a node has the DRA devices that a pod claims."""

import pytest

from tests.commands.fit.support import (
    claim_template,
    claiming,
    device_class,
    judged,
    messages,
    wanting,
)
from tests.support.cluster import node, resource_slice, taint

CLASS = "gpu.nvidia.com"
APP = claiming(wanting({}), "t")
HAS_X = "device.attributes[device.driver].x == 1"
TWO, SHAREABLE = resource_slice("n", 2), resource_slice("n", 1, allowMultipleAllocations=True)
PARTS = resource_slice("n", 2, consumesCounters=[{}])
TOO_COMPLEX = (
    f"unknown | its devices may not match a CEL selector for {CLASS}, which is too complex"
)
CAN_SHARE = "unknown | has devices that claims can share, which is not modelled"
NOT_ADMITTED = f"no | has too few devices of the class {CLASS} that the claim's selector admits"


def request(*expressions, **fields):
    selectors = [{"cel": {"expression": each}} for each in expressions]
    return {"exactly": {"deviceClassName": CLASS, "selectors": selectors, **fields}}


def template(*requests, **devices):
    made = claim_template("t")
    made["spec"]["spec"]["devices"] = {"requests": list(requests), **devices}
    return made


@pytest.mark.parametrize(
    ("claim", "fleet", "expected"),
    [
        (claim_template("other"), [], "unknown | the claim gpu is not among the manifests"),
        (
            template(request(), constraints=[{}]),
            [TWO],
            "unknown | a claim has constraints, which are not modelled",
        ),
        (
            template({"firstAvailable": [{}]}),
            [TWO],
            "unknown | a claim has alternatives, which are not modelled",
        ),
        (
            template(request(capacity={"requests": {}})),
            [TWO],
            "unknown | a claim asks for a part of a device, which is not modelled",
        ),
        (template(request(count=2)), [SHAREABLE], CAN_SHARE),
        (template(request(), request()), [SHAREABLE], CAN_SHARE),
        (template(request(), request()), [TWO], "fits"),
        (template(request(count=2), request(adminAccess=True)), [TWO], "fits"),
        (
            template(request(count=2), request()),
            [TWO],
            "no | has too few devices for all of the pod's claims together",
        ),
        (
            template(request(count=3), request()),
            [TWO],
            f"no | has 2 devices of the class {CLASS}, and the pod claims 3",
        ),
        (template(request()), [PARTS], "fits"),
        (
            template(request(count=2)),
            [PARTS],
            "unknown | has devices that are overlapping parts of the same hardware",
        ),
        (template(request("other")), [TWO], TOO_COMPLEX),
        (template(request()), [TWO, device_class("other")], TOO_COMPLEX),
        (template(request(HAS_X)), [TWO, device_class("other")], NOT_ADMITTED),
        (template(request("false", HAS_X, count=2)), [TWO], NOT_ADMITTED),
        (
            template(request("true", HAS_X)),
            [TWO],
            "no | has the device gpu-0, on which the claim's selector fails",
        ),
        (template(request("false")), [resource_slice("n", 1, taints=[taint("a")])], NOT_ADMITTED),
        (
            template(request()),
            [resource_slice("n", 1, taints=[taint("a", "NoExecute"), taint("b")])],
            f"no | has a device of the class {CLASS} with the taint a",
        ),
        (
            template(request(deviceClassName="mig.nvidia.com")),
            [TWO],
            "unknown | its devices may not be of the class mig.nvidia.com",
        ),
        (
            template(request(deviceClassName="gpu.amd.com")),
            [TWO],
            "no | has 0 devices of the class gpu.amd.com, and the pod claims 1",
        ),
        (
            template(request()),
            [TWO, device_class() | {"metadata": {"name": "other"}}],
            f"unknown | fits if the cluster has the DeviceClass {CLASS}",
        ),
    ],
)
def test_a_claim_against_a_nodes_devices(claim, fleet, expected):
    assert judged([APP, claim], node("n"), *fleet) == [expected]


def test_the_clusters_class_wins_over_that_of_the_manifests():
    manifests = [APP, template(request()), device_class("false")]
    assert judged(manifests, node("n"), TWO)[0].startswith("no")
    assert judged(manifests, node("n"), TWO, device_class()) == ["fits"]


def test_a_claim_of_the_pods_own_namespace_wins():
    metadata = {"metadata": {"name": "t", "namespace": "a"}}
    manifests = [APP | metadata, template(request(count=3)), template(request()) | metadata]
    assert judged(manifests, node("n"), TWO) == ["fits"]


@pytest.mark.parametrize(
    ("claim", "fleet"),
    [(template(request()), [SHAREABLE]), (template(request(allocationMode="All")), [])],
)
def test_devices_that_cannot_be_counted_do_not_run_out(claim, fleet):
    assert messages([claiming(wanting({}, replicas=9), "t"), claim], node("n"), *fleet) == []


@pytest.mark.parametrize(
    "difference",
    [
        {"driver": "other"},
        {"taints": [taint("a")]},
        {"allowMultipleAllocations": True},
        {"consumesCounters": [{}]},
        {"attributes": {f"{CLASS}/x": {"int": 2}}},
    ],
)
def test_nodes_that_differ_only_in_their_devices_are_told_apart(difference):
    usual = {"attributes": {f"{CLASS}/x": {"int": 1}}}
    slices = [resource_slice("a", 2, **usual), resource_slice("b", 2, **usual | difference)]
    manifests = [
        APP,
        template(request(count=2)),
        device_class(f"device.attributes['{CLASS}'].x == 1 && device.driver != 'other'"),
    ]
    verdicts = judged(manifests, node("a"), node("b"), *slices)
    assert [each == "fits" for each in verdicts] == [True, False]


def test_a_workloads_own_pods_can_shut_one_of_them_out():
    devices = resource_slice("n", 4)
    for number, device in enumerate(devices["spec"]["devices"]):
        device["attributes"] = {"x": {"int": number % 2}}
    manifests = [claiming(wanting({}, replicas=2), "t"), template(request(), request(HAS_X))]
    assert messages(manifests, node("n"), devices) == [
        f"StatefulSet/app may find no node with enough {CLASS} left, if the scheduler places "
        "its other pods first."
    ]
