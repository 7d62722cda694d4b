"""The verdict on one pod for one host, and its reasons."""

import pytest

import chartgen
from tests.commands.fit.support import (
    GPU,
    TYPE,
    cluster_config,
    device_class,
    judged,
    named,
    node_pool,
    requirement,
    typed_pool,
    wanting,
)
from tests.support.builders import affinity
from tests.support.cluster import node, resource_slice, runtime_class, taint

T4, OS, STATE = "g4dn.xlarge", "kubernetes.io/os", "node.kubernetes.io/"
NEAR_OTHERS = {"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [{}]}}
BY_DRA = f"unknown | can give {GPU} only through DRA, with the feature gate DRAExtendedResource"
TWO_TYPES = requirement(TYPE, "In", T4) | {"minValues": 2}
DRA_CLASS = device_class(extendedResourceName=GPU)


def group(*types, **fields):
    return cluster_config({"name": "g", "instanceTypes": list(types), **fields})


def by_name(operator):
    return affinity({"matchFields": [requirement("metadata.name", operator, "n")]})


def any_of(*keys):
    return affinity(*({"matchExpressions": [requirement(key, "Exists")]} for key in keys))


@pytest.mark.parametrize(
    ("pod", "fleet", "expected"),
    [
        (
            wanting({}, affinity=NEAR_OTHERS),
            [node("n")],
            "unknown | the pod must be near other pods, which are not modelled",
        ),
        (wanting({}), [node("n", pods="0")], "no | offers no pods"),
        (wanting({}), [node("n", pods="1")], "fits"),
        (
            wanting({}),
            [node_pool("p", TWO_TYPES)],
            f"unknown | has minValues 2 for {TYPE}, and the pod is known to suit only 1",
        ),
        (
            wanting({}),
            [node_pool("p", TWO_TYPES, limits={"nodes": 0})],
            "no | has a maximum size of 0",
        ),
        (
            wanting({}, affinity=any_of("a", "b"), nodeSelector={"c": "d"}),
            [node("n")],
            "no | has no label c In (d), and matches no other term of the pod's affinity | "
            "has no label a Exists",
        ),
        (
            wanting({f"{GPU}mem": 1}),
            [node("n", **{f"{GPU}mem": 1})],
            "unknown | hami's scheduler decides where the pod's share fits",
        ),
        (wanting({}), [group(T4, maxSize=0)], "no | has a maximum size of 0"),
        (
            wanting({}),
            [
                node_pool(
                    "p",
                    requirement(OS, "In", "plan9"),
                    requirement("kubernetes.io/arch", "In", "z80"),
                )
            ],
            "no | has requirements that no instance type meets",
        ),
        (
            wanting({"cpu": 2}),
            [typed_pool("m5.large", limits={"cpu": 2})],
            "unknown | may not have 2 of cpu: m5.large is not in the table of accelerated types",
        ),
        (
            wanting({"cpu": 3}),
            [typed_pool("m5.large", limits={"cpu": 2})],
            "no | is limited to 2 of cpu in all",
        ),
        (
            wanting({"cpu": 9}, nodeSelector={"a": "b"}, affinity=NEAR_OTHERS),
            [node("n", taints=[taint("t", value=None)])],
            "no | has 8, and the pod needs 9 of cpu | has no label a In (b) | "
            "has the taint t:NoSchedule",
        ),
        (
            wanting({GPU: 1}),
            [group(T4, "m5.large")],
            f"unknown | may get an instance type that offers no {GPU}",
        ),
        (
            wanting({GPU: 5}),
            [typed_pool(T4, "g4dn.12xlarge")],
            f"no | has 4, and the pod needs 5 of {GPU}; its nearest type is g4dn.12xlarge",
        ),
        (wanting({GPU: 5}), [typed_pool(T4)], f"no | has 1, and the pod needs 5 of {GPU}"),
        (wanting({GPU: 5}), [group(T4, "g5.xlarge")], f"no | has 1, and the pod needs 5 of {GPU}"),
        (wanting({GPU: 1}), [typed_pool("m5.large", "c5.large")], f"no | offers no {GPU}"),
        (
            wanting({"cpu": 4}),
            [typed_pool(T4, "g5.xlarge")],
            "no | has 3920m, and the pod needs 4 of cpu",
        ),
        (wanting({GPU: 2}), [node("n"), DRA_CLASS], BY_DRA),
        (wanting({GPU: 2}), [node("n"), DRA_CLASS, resource_slice("n", 2)], BY_DRA),
        (
            wanting({GPU: 2}),
            [node("n"), DRA_CLASS, resource_slice("n", 1)],
            f"no | has fewer than 2 of {GPU}, all through DRA",
        ),
        (
            wanting({"deviceclass.resource.kubernetes.io/gpu.nvidia.com": 1}),
            [node("n"), DRA_CLASS],
            BY_DRA.replace(GPU, "deviceclass.resource.kubernetes.io/gpu.nvidia.com"),
        ),
        (wanting({GPU: 1}), [group("m5.large"), DRA_CLASS], f"no | offers no {GPU}"),
        (
            wanting({GPU: 1}),
            [node("n", **{"nvidia.com/mig-b": 1, "nvidia.com/mig-a": 1, "amd.com/gpu": 1})],
            f"no | offers no {GPU}, but it does offer nvidia.com/mig-a, nvidia.com/mig-b",
        ),
        (
            wanting({"gpu.intel.com/i915": 1}),
            [node("n", **{"gpu.intel.com/xe_monitoring": 1})],
            "no | offers no gpu.intel.com/i915",
        ),
        (wanting({}, os={"name": "windows"}), [named("Node", "n", "v1")], "fits"),
        (wanting({}, os={"name": "windows"}), [typed_pool(T4)], "no | does not run windows"),
        (
            wanting({}, affinity=affinity({"matchFields": [requirement("metadata.name", "In")]})),
            [node("n")],
            "no | is not a node that the pod allows by name",
        ),
        (wanting({}, affinity=by_name("NotIn")), [group(T4)], "fits"),
        (
            wanting({}, affinity=by_name("In")),
            [group(T4)],
            "unknown | may not hold the node that the pod names",
        ),
        (
            wanting({}, affinity=affinity({})),
            [node("n")],
            "no | the pod's required affinity has only empty terms",
        ),
        (
            wanting({}, affinity=any_of("a", f"{GPU}.present")),
            [typed_pool(T4)],
            f"no | gets the label {GPU}.present only after boot, so Karpenter launches no node "
            "for it",
        ),
        (
            wanting({}, affinity=any_of("a", f"{GPU}.present")),
            [group(T4)],
            f"unknown | may get the label {GPU}.present after boot",
        ),
        (
            wanting({}, affinity=any_of("a", OS), nodeSelector={"b": "c"}),
            [node("n")],
            "no | has no label b In (c), and matches no other term of the pod's affinity",
        ),
        (
            wanting({}, affinity=any_of("a", "b", "c"), nodeSelector={"b": "1"}),
            [node("n", {"b": "2"})],
            "no | has the label b=2, and the pod needs In (1) and Exists, and matches no other "
            "term of the pod's affinity",
        ),
        (
            wanting({}, runtimeClassName="nvidia"),
            [named("Node", "n", "v1", status={"runtimeHandlers": [{}]}), runtime_class()],
            "no | has no runtime handler nvidia, only the default one",
        ),
    ],
)
def test_a_verdict_and_its_reasons(pod, fleet, expected):
    assert judged([pod], *fleet) == [expected]


def test_a_node_with_the_hardware_but_not_the_resource_needs_its_driver():
    report = chartgen.fit([wanting({GPU: 1})], [node("n", {TYPE: T4})]).as_data()
    assert report["workloads"][0]["nodes"][0]["reasons"] == [
        f"offers no {GPU}. Install the driver and device plugin there."
    ]


def test_a_runtime_class_selects_nodes_and_tolerates_taints_except_for_a_daemonset():
    scheduling = {"nodeSelector": {"a": "b"}, "tolerations": [{"operator": "Exists"}]}
    fleet = [node("x", {"a": "b"}, [taint("t")]), node("y", {}, [taint("t")])]
    fleet.append(runtime_class() | {"scheduling": scheduling})
    pod, daemon = (wanting({}, kind, runtimeClassName="nvidia") for kind in ("Job", "DaemonSet"))
    assert judged([pod], *fleet) == ["fits", "no | has no label a In (b)"]
    assert judged([daemon], *fleet)[0] == "no | has the taint t=present:NoSchedule"


def test_extra_networks_of_gke():
    pod = wanting({})
    interfaces = '[{"network":"default"}, {"network": "fast"}]'
    pod["spec"]["template"]["metadata"]["annotations"] = {
        "networking.gke.io/interfaces": interfaces
    }
    fleet = [
        node(end, **{f"networking.gke.io.networks/{end}": 1}) for end in ("fast", "fast.IP", "x")
    ]
    assert judged([pod], *fleet) == [
        "fits",
        "fits",
        "unknown | may not be on the pod's extra networks",
    ]


@pytest.mark.parametrize(
    ("pod", "key", "verdict"),
    [
        (wanting({}, "DaemonSet"), TYPE, "fits"),
        (wanting({GPU: 2}), TYPE, "no"),
        (wanting({}), "topology.kubernetes.io/zone", "fits"),
    ],
)
def test_min_values_count_only_for_fixed_labels_and_pods_that_launch_nodes(pod, key, verdict):
    pool = node_pool(
        "p", requirement(TYPE, "In", T4), requirement(key, "Exists") | {"minValues": 2}
    )
    assert judged([pod], pool)[0].split()[0] == verdict


@pytest.mark.parametrize(
    ("limits", "fleet", "expected"),
    [
        ({}, [group(T4, "vt1.6xlarge")], 22),
        ({GPU: 1}, [group(T4, "vt1.6xlarge")], 24),
        ({GPU: 2}, [group(T4, "vt1.6xlarge")], 22),
        ({}, [group(T4, "m5.large")], None),
        (
            {},
            [node("n"), named("CSINode", "n", spec={"drivers": [{"allocatable": {"count": 0}}]})],
            0,
        ),
    ],
)
def test_the_volume_limit_is_the_lowest_of_the_usable_types(limits, fleet, expected):
    report = chartgen.fit([wanting(limits)], fleet).as_data()
    assert report["workloads"][0]["nodes"][0]["volumeLimit"] == expected


EVICTING = ["not-ready", "unreachable"]
FOR_DAEMONS = ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"]


@pytest.mark.parametrize(
    ("pod", "tolerated"),
    [
        (wanting({}, hostNetwork=True), EVICTING),
        (wanting({}, "DaemonSet"), EVICTING + FOR_DAEMONS),
        (
            wanting({}, "DaemonSet", hostNetwork=True),
            [*EVICTING, *FOR_DAEMONS, "network-unavailable"],
        ),
    ],
)
def test_the_tolerations_that_kubernetes_adds(pod, tolerated):
    effects = dict.fromkeys(EVICTING, "NoExecute")
    effects |= dict.fromkeys([*FOR_DAEMONS, "network-unavailable"], "NoSchedule")
    fleet = [node(name, {}, [taint(STATE + name, effect)]) for name, effect in effects.items()]
    verdicts = zip(effects, judged([pod], *fleet), strict=True)
    assert [name for name, verdict in verdicts if verdict == "fits"] == tolerated


@pytest.mark.parametrize(
    ("toleration", "tolerated"),
    [
        ({"key": "t", "value": "5"}, "a"),
        ({"key": "t", "operator": "Gt", "value": "5"}, "bc"),
        ({"key": "t", "operator": "Lt", "value": "6"}, "a"),
        ({"key": "", "operator": "Exists", "effect": ""}, "abc"),
        ({"operator": "Exists", "effect": "NoExecute"}, "c"),
        ({"key": "other", "operator": "Exists"}, ""),
    ],
)
def test_what_a_toleration_tolerates(toleration, tolerated):
    taints = {
        "a": taint("t", value="5"),
        "b": taint("t", value="6"),
        "c": taint("t", "NoExecute", "6"),
    }
    fleet = [node(name, {}, [each]) for name, each in taints.items()]
    verdicts = zip(taints, judged([wanting({}, tolerations=[toleration])], *fleet), strict=True)
    assert "".join(name for name, verdict in verdicts if verdict == "fits") == tolerated


@pytest.mark.parametrize(
    ("pod", "blocking"),
    [
        (wanting({GPU: 1}, "DaemonSet"), taint(GPU)),
        (wanting({GPU: 1}), taint(GPU, "NoExecute")),
        (wanting({GPU: 1}), taint("other")),
        (wanting({}, "DaemonSet", nodeName="n"), taint("other")),
    ],
)
def test_taints_that_nothing_gets_around(pod, blocking):
    managed = node("n", {"cloud.google.com/gke-nodepool": "a"}, [blocking], **{GPU: 1})
    assert judged([pod], managed)[0].startswith("no | has the taint")


@pytest.mark.parametrize("key", ["karpenter.sh/disrupted", "ToBeDeletedByClusterAutoscaler"])
def test_no_remedy_says_to_tolerate_a_draining_node(key):
    report = chartgen.fit([wanting({})], [node("n", {}, [taint(key)])]).as_data()
    assert "That node is cordoned" in report["workloads"][0]["nodes"][0]["reasons"][0]


def test_nodes_are_told_apart_by_the_largest_request_of_any_workload():
    manifests = [wanting({"cpu": 8}), wanting({"cpu": 1}, name="small")]
    verdicts = judged(manifests, node("a"), node("b", cpu=4))
    assert verdicts == ["fits", "no | has 4, and the pod needs 8 of cpu"]


def test_a_class_among_the_manifests_is_checked_too():
    with pytest.raises(chartgen.ChartgenError, match="scheduling must be a map"):
        judged([wanting({}), runtime_class() | {"scheduling": "a"}], node("n"))
