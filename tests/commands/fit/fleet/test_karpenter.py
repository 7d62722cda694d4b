"""How a NodePool narrows its cloud's machines, and how NodeOverlays change them."""

from math import inf

import pytest

from chartgen.commands.fit.fleet.aws.instances import MIB
from tests.commands.fit.support import (
    GPU,
    TYPE,
    ZONE,
    bounds,
    fleet_of,
    host_of,
    judged,
    label_of,
    messages,
    named,
    node_pool,
    refusal,
    requirement,
    typed_pool,
    wanting,
)

AWS, AZURE, T4 = "karpenter.k8s.aws", "karpenter.azure.com", "g4dn.xlarge"
THING = "example.com/thing"
ONLY_T4 = requirement(TYPE, "In", T4)
READY = {"conditions": [{"type": "Other", "status": "False"}, {"type": "Ready", "status": "True"}]}


def overlay(capacity, *requirements, name="o", status=READY, **spec):
    spec = {"capacity": capacity, "requirements": list(requirements), **spec}
    return named("NodeOverlay", name, spec=spec, status=status)


@pytest.mark.parametrize(
    ("reference", "hints", "mark"),
    [
        ({"apiVersion": f"{AWS}/v1beta1"}, [], f"{AWS}/ec2nodeclass"),
        (
            {"group": "eks.amazonaws.com", "apiVersion": f"{AWS}/v1"},
            [],
            "eks.amazonaws.com/nodeclass",
        ),
        ({"group": "example.com", "kind": "EC2NodeClass"}, [], None),
        ({"kind": "NodeClass", "name": "given"}, [], "eks.amazonaws.com/nodeclass"),
        ({"name": "given"}, ["Standard_D4s_v5", T4], f"{AWS}/ec2nodeclass"),
        ({}, ["Standard_D4s_v5"], f"{AZURE}/sku-name"),
        ({}, ["Standard_D4s_v5", T4], None),
        ({}, ["n2-standard-4"], None),
    ],
)
def test_the_cloud_of_a_pool(reference, hints, mark):
    pool = typed_pool(*hints or [T4])
    pool["spec"]["template"]["spec"]["nodeClassRef"] = reference
    host = host_of(pool, named("EC2NodeClass", "given"))
    marks = {f"{AWS}/ec2nodeclass", "eks.amazonaws.com/nodeclass", f"{AZURE}/sku-name"}
    assert marks & host.machines[0].labels.keys() == {mark} - {None}
    assert host.tolerates_devices == bool(mark)


@pytest.mark.parametrize(
    ("pool", "types"),
    [
        (typed_pool(T4, "g5.xlarge", labels={f"{AWS}/instance-family": "g5"}), ["g5.xlarge"]),
        (node_pool("p", requirement("beta.kubernetes.io/instance-type", "In", T4)), [T4]),
        (node_pool("p", ONLY_T4, requirement(f"{AWS}/instance-accelerator-name", "Exists")), []),
        (node_pool("p", ONLY_T4, requirement("karpenter.sh/capacity-type", "In", "free")), []),
        (node_pool("p", ONLY_T4, requirement("a", "In", "b"), labels={"a": "c"}), []),
        (node_pool("p", ONLY_T4, requirement("a", "In", "b")), [T4]),
    ],
)
def test_the_types_that_a_pool_allows(pool, types):
    assert [machine.labels[TYPE] for machine in host_of(pool).machines] == types


@pytest.mark.parametrize(
    ("required", "spec", "key", "expected"),
    [
        ([], {}, "karpenter.sh/nodepool", "p"),
        ([], {}, "karpenter.sh/registered", "true"),
        ([], {}, "karpenter.sh/initialized", "true"),
        ([], {}, "beta.kubernetes.io/arch", "amd64"),
        ([requirement("a", "Exists")], {}, "a", "<chosen>"),
        ([requirement(ZONE, "In", "a")], {}, "failure-domain.beta.kubernetes.io/zone", "<chosen>"),
        ([requirement(ZONE, "NotIn", "a"), requirement(ZONE, "In", "b")], {}, ZONE, "<chosen>"),
        ([requirement(ZONE, "NotIn", "a")], {}, ZONE, "<unknown>"),
        ([requirement(ZONE, "In", "a")], {"replicas": 1}, ZONE, "<unknown>"),
        ([], {"replicas": 1}, "a", "<absent>"),
        ([requirement(f"{AWS}/instance-x", "In", "a")], {}, f"{AWS}/instance-x", "<unknown>"),
    ],
)
def test_a_label(required, spec, key, expected):
    (machine,) = host_of(node_pool("p", ONLY_T4, *required, **spec)).machines
    assert label_of(machine, key) == expected


@pytest.mark.parametrize(
    ("pool", "expected"),
    [
        (
            node_pool("p", ONLY_T4, requirement("a", "In", "b", "<c>")),
            "unknown | has a placeholder in its requirement on a",
        ),
        (
            node_pool("p", ONLY_T4, requirement("eks.amazonaws.com/x", "Exists")),
            f"unknown | requires eks.amazonaws.com/x, but its own labels start with {AWS}",
        ),
        (
            node_pool("p", ONLY_T4, requirement(f"{AWS}/instance-x", "Gt", "1")),
            f"unknown | requires {AWS}/instance-x, which is not in the table",
        ),
        (node_pool("p", ONLY_T4, requirement(f"{AWS}/instance-x", "Exists")), "fits"),
        (node_pool("p", requirement(f"{AWS}/instance-x", "Gt", "1")), "fits"),
        (typed_pool(T4, limits={"cpu": 4, "memory": "1Ti", THING: 1}), "fits"),
        (
            typed_pool(T4, limits={"cpu": 3, "memory": "1Gi"}),
            f"no | is limited to 3 of cpu in all, and one {T4} has 4",
        ),
        (typed_pool("m5.large", limits={"memory": "1Ti"}), "fits"),
        (
            typed_pool("Standard_ND128isr_GB300_v6", group=AZURE, limits={"memory": "1Ti", GPU: 8}),
            "unknown | has a memory limit, and its nodes' memory is not known",
        ),
        (typed_pool(T4, replicas=1) | {"status": {"nodes": 1}}, "fits"),
        (
            typed_pool(T4, replicas=1),
            "unknown | has a fixed number of nodes, which Karpenter starts only with its "
            "StaticCapacity feature gate",
        ),
    ],
)
def test_what_a_pool_says_to_every_pod(pool, expected):
    assert judged([wanting({})], pool) == [expected]


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ({"limits": {"cpu": 8}}, ("pool", inf, {"cpu": 8})),
        ({"limits": {"nodes": 3}}, ("pool", 3, {})),
        ({"limits": {"nodes": 3}, "replicas": 0}, ("group", 0, {})),
        ({"limits": {"nodes": 3}, "replicas": 5}, ("group", 3, {})),
    ],
)
def test_the_size_of_a_pool(spec, expected):
    host = host_of(typed_pool(T4, **spec))
    assert (host.kind, host.max_nodes, host.limits) == expected


def test_another_clouds_pool_offers_the_usual_capacity_types():
    (machine,) = host_of(node_pool("p", group="example.com")).machines
    limits = [{"operator": "In", "values": ["on-demand", "spot", "reserved"]}]
    assert machine.other_label("karpenter.sh/capacity-type")[:2] == ("chosen", limits)


def test_a_pool_is_warned_of_only_if_no_type_has_a_driver():
    node_class = named("EC2NodeClass", "p", spec={"amiFamily": "AL2"})
    assert fleet_of(typed_pool("g4ad.xlarge", T4), node_class).diagnostics == []
    assert [
        each.message for each in fleet_of(typed_pool("g4ad.xlarge"), node_class).diagnostics
    ] == ["p has accelerators, but its node image AL2 includes no driver for them."]


def test_an_unknown_operator_is_refused():
    wrong = requirement("a", "in", "b")
    assert refusal(node_pool("p", wrong)).startswith("NodePool/p: the operator 'in' is unknown")
    assert refusal(typed_pool(T4), overlay({}, wrong)).startswith("NodeOverlay/o: the operator")


@pytest.mark.parametrize(
    ("pool", "made", "resource", "expected"),
    [
        (typed_pool(T4), named("NodeOverlay", "o"), THING, (0, 0)),
        (typed_pool(T4), overlay({THING: 2}), THING, (2, 2)),
        (typed_pool(T4), overlay({THING: 2}, status=None), THING, (0, 2)),
        (typed_pool("g4dn.metal"), overlay({GPU: 2}, status=None), GPU, (2, 8)),
        (typed_pool("g4ad.xlarge"), overlay({"amd.com/gpu": 4}), "amd.com/gpu", (0, 4)),
        (typed_pool(T4, replicas=1), overlay({GPU: 4}), GPU, (1, 1)),
        (typed_pool(T4), overlay({THING: "1Mi"}), "memory", (14481 * MIB, 14481 * MIB)),
        (typed_pool(T4), overlay({"hugepages-2Mi": "481Mi"}), "memory", (14000 * MIB,) * 2),
        (typed_pool(T4), overlay({"hugepages-2Mi": "1Ti"}), "memory", (0, 0)),
        (typed_pool("x", group="example.com"), overlay({"hugepages-2Mi": 2}), "memory", (0, inf)),
    ],
)
def test_what_an_overlay_changes(pool, made, resource, expected):
    assert bounds(host_of(pool, made).machines[0], resource) == expected


@pytest.mark.parametrize(
    ("instance", "made", "expected"),
    [
        (T4, overlay({GPU: 4}), f"no | is limited to 2 of {GPU} in all, and one {T4} has 4"),
        ("g4dn.metal", overlay({GPU: 2}), "fits"),  # It has 8 without the overlay.
        (
            T4,
            overlay({GPU: 4}, status=None),
            f"unknown | may exceed its limit of {GPU} with one node, depending on a NodeOverlay",
        ),
    ],
)
def test_an_overlays_capacity_counts_against_the_pools_limit(instance, made, expected):
    given = [wanting({GPU: 1})], typed_pool(instance, limits={GPU: 2}), made
    assert judged(*given) == [expected]
    assert bool(messages(*given)) == expected.startswith("no")


@pytest.mark.parametrize(
    ("required", "applies"),
    [
        (requirement(TYPE, "NotIn", T4), False),
        (requirement("a", "Exists"), False),
        (requirement("a", "DoesNotExist"), True),
        (requirement(f"{GPU}.present", "Exists"), False),
        (requirement("karpenter.sh/capacity-type", "In", "spot"), True),
        (requirement("karpenter.sh/capacity-type", "In", "free"), False),
    ],
)
def test_the_machines_that_an_overlay_applies_to(required, applies):
    (machine,) = host_of(typed_pool(T4), overlay({THING: 1}, required)).machines
    assert (THING in machine.resources) == applies


def test_karpenter_ignores_some_overlays_and_each_is_reported_once():
    forbidden = ["cpu", "memory", "ephemeral-storage", "pods", "habana.ai/gaudi"]
    forbidden += ["vpc.amazonaws.com/efa", "vpc.amazonaws.com/pod-eni"]
    forbidden += ["aws.amazon.com/neuron", "aws.amazon.com/neuroncore"]
    overlays = [overlay({name: 1}, name=name) for name in forbidden]
    overlays += [overlay({THING: 1, "x/y": 1}, name="a", weight=1)]
    overlays += [overlay({THING: 2}, name="b", weight=1), overlay({THING: 3}, name="z")]
    fleet = fleet_of(typed_pool(T4, "g5.xlarge"), *overlays)
    assert [each.message.partition("NodeOverlay ")[2] for each in fleet.diagnostics] == [
        "a: b sets the same resource with the same weight.",
        *(f"{name}: an overlay may not set {name}." for name in sorted(forbidden, reverse=True)),
    ]
    machine = fleet.hosts[0].machines[0]
    assert (bounds(machine, THING), bounds(machine, "x/y")) == ((2, 2), (0, 0))


def test_the_remedy_for_a_resource_that_software_makes():
    def amount(name, resource, group=AWS):
        return host_of(typed_pool(name, group=group)).machines[0].amount(resource, 1)

    assert amount("g6f.large", GPU).why == "Karpenter counts a fraction of a GPU as none"
    assert amount("m5.large", THING)[:2] == (0, 0)
    assert amount("m5.large", THING).remedy.startswith("Declare the resource in a NodeOverlay")
    assert amount("Standard_NC4as_T4_v3", "nvidia.com/mig-1g.5gb", AZURE).remedy == ""
    remedy = amount("Standard_NC4as_T4_v3", THING, AZURE).remedy
    assert "  name: standard-nc4as-t4-v3-thing\n" in remedy
