"""Reading Nodes, and the objects beside them, into a fleet."""

from math import inf

import pytest

from chartgen.commands.fit.fleet.nodes import devices_by_node
from tests.commands.fit.support import (
    GPU,
    TYPE,
    bounds,
    cluster_config,
    compute_class,
    dra_object,
    fleet_of,
    host_of,
    named,
    node_pool,
    refusal,
)
from tests.support.cluster import node, resource_slice, taint

CORDON, NOT_READY = "node.kubernetes.io/unschedulable", "node.kubernetes.io/not-ready"


def bare(**fields):
    return named("Node", "n", "v1", **fields)


@pytest.mark.parametrize(
    ("spec", "conditions", "keys"),
    [
        ({"unschedulable": True}, {}, [CORDON]),
        ({"unschedulable": True, "taints": [taint(CORDON)]}, {}, [CORDON]),
        ({}, {"DiskPressure": "False", "Ready": "True"}, []),
        ({}, {"Ready": True}, []),
        ({"taints": [taint("a", "PreferNoSchedule")]}, {"Ready": "Unknown"}, ["a", NOT_READY]),
        ({"taints": [taint(NOT_READY)]}, {"Ready": "False"}, [NOT_READY]),
    ],
)
def test_a_nodes_state_taints_it(spec, conditions, keys):
    conditions = [{"type": name, "status": status} for name, status in conditions.items()]
    host = host_of(bare(spec=spec, status={"conditions": conditions}))
    assert [each["key"] for each in host.taints] == keys


@pytest.mark.parametrize(
    ("status", "resource", "expected"),
    [
        ({"allocatable": {"cpu": 3}, "capacity": {"cpu": 4}}, "cpu", (3, 3)),
        ({"capacity": {"cpu": 4, GPU: None}}, "cpu", (4, 4)),
        ({}, "cpu", (0, inf)),
        ({"capacity": {"cpu": 4}}, GPU, (0, 0)),
        *(
            ({"capacity": {"cpu": 4}}, f"{GPU}{share}", (0, inf))
            for share in ("mem", "mem-percentage", "cores")
        ),
    ],
)
def test_resources(status, resource, expected):
    assert bounds(host_of(bare(status=status)).machines[0], resource) == expected


def test_hardware_shows_in_the_type_or_in_a_resource_above_zero():
    made = node("n", {"beta.kubernetes.io/instance-type": "g4dn.xlarge"}, **{"a/b": 1, "c/d": 0})
    assert host_of(made).machines[0].accelerators == {GPU, "a/b"}
    made["metadata"]["labels"][TYPE] = "m5.large"
    assert host_of(made).machines[0].accelerators == {"a/b"}


def test_managed_clusters_tolerate_the_taints_of_devices():
    keys = ["eks.amazonaws.com/nodegroup", "eks.amazonaws.com/compute-type"]
    keys += ["cloud.google.com/gke-nodepool", "kubernetes.azure.com/cluster", "other"]
    hosts = fleet_of(*(node(key, {key: "x"}) for key in keys)).hosts
    assert [host.tolerates_devices for host in hosts] == [True] * 4 + [False]


@pytest.mark.parametrize(
    ("counts", "limit"),
    [
        ({"a": 5, "b": None}, 5),
        ({"a": 0}, 0),
        ({"a": 5, "ebs.csi.aws.com": 7}, 7),
        ({"a": 5, "b": 7}, 24),
    ],
)
def test_the_volume_limit_of_a_csi_node(counts, limit):
    drivers = [{"name": name, "allocatable": {"count": count}} for name, count in counts.items()]
    host = host_of(
        node("n", {TYPE: "g4dn.xlarge"}), named("CSINode", "n", spec={"drivers": drivers})
    )
    assert host.machines[0].volume_limit == limit


def test_only_the_newest_generation_of_a_drivers_pool_counts():
    def made(device, generation, pool="p", driver="d"):
        devices, pool = (
            [{"name": device, "nodeName": "n"}],
            {"name": pool, "generation": generation},
        )
        return {"spec": {"driver": driver, "pool": pool, "devices": devices}}

    slices = [made("old", 1), made("a", 2), made("b", 2), made("older", None), {}]
    slices += [made("c", None, pool="q"), made("d", 1, driver="e")]
    assert [device["name"] for device in devices_by_node(slices)["n"]] == ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    ("spec", "is_tainted"),
    [
        ({"deviceSelector": {}}, True),
        ({"deviceSelector": {"driver": "gpu.nvidia.com", "pool": "n", "device": "gpu-0"}}, True),
        ({"deviceSelector": {"pool": "n", "device": "gpu-1"}}, False),
        ({}, False),
        ({"deviceSelector": {}, "taint": None}, False),
    ],
)
def test_a_rule_adds_its_taint_to_the_devices_own(spec, is_tainted):
    rule = dra_object("DeviceTaintRule", "r", {"taint": taint("rule"), **spec})
    (device,) = host_of(node("n"), resource_slice("n", 1, taints=[taint("own")]), rule).devices
    assert device["taints"] == [taint("own"), *[taint("rule")] * is_tainted]


def test_a_device_of_no_one_node_makes_every_nodes_devices_unknown():
    shared = resource_slice("shared", 1)
    del shared["spec"]["nodeName"]
    assert host_of(node("n"), resource_slice("n", 1), shared).devices is None


def test_the_hosts_of_a_mixed_fleet():
    nameless = node_pool("p", group="example.com") | {"metadata": None}
    objects = [compute_class(), nameless, nameless, cluster_config({"name": "g"})]
    objects += [node("n"), node("n"), named("NodePool", "foreign"), named("Service", "s")]
    names = [host.name for host in fleet_of(*objects).hosts]
    assert names == ["n", "g", "nodepool-1", "nodepool-2", "default"]


@pytest.mark.parametrize(
    ("objects", "message"),
    [
        ([], "no nodes are described (found: nothing)."),
        ([named("B", "b"), named("A", "a")], "no nodes are described (found: A, B)."),
        (
            [bare(), named("Nodepool", "p")],
            "Nodepool/p: its kind is in the wrong case; write NodePool.",
        ),
        (
            [bare(), named("RuntimeClass", "r", overhead={"podFixed": {"cpu": "x"}})],
            "RuntimeClass/r: 'x' is not a quantity of cpu; write one such as 2 or 512Mi.",
        ),
    ],
)
def test_refusals(objects, message):
    assert refusal(*objects) == message


CHECKED_FIELDS = {
    "Node": "spec.taints.0.key status.allocatable status.capacity status.runtimeHandlers.0.name",
    "CSINode": "spec.drivers.0.allocatable.count",
    "DeviceTaintRule": "spec.deviceSelector spec.taint.effect",
    "DeviceClass": "spec.selectors.0",
    "ResourceSlice": "spec.pool.generation spec.devices.0.attributes spec.devices.0.capacity "
    "spec.devices.0.basic.taints.0.key",
    "RuntimeClass": "scheduling.nodeSelector scheduling.tolerations.0.key overhead.podFixed",
    "NodePool": "spec.limits spec.replicas spec.template.metadata.labels "
    "spec.template.spec.requirements.0.key spec.template.spec.taints.0.key "
    "spec.template.spec.nodeClassRef",
    "NodeOverlay": "spec.requirements.0.key spec.capacity spec.weight status.conditions.0",
    "EC2NodeClass": "spec.amiSelectorTerms.0 spec.blockDeviceMappings.0.deviceName "
    "spec.blockDeviceMappings.0.ebs spec.networkInterfaces.0 spec.kubelet.kubeReserved "
    "spec.kubelet.systemReserved",
    "NodeClass": "spec.ephemeralStorage",
    "AKSNodeClass": "spec.osDiskSizeGB spec.gpu.mode",
    "ClusterConfig": "availabilityZones.0 managedNodeGroups.0.name",
    "ClusterConfig nodeGroups.0.": "instanceType amiFamily ami minSize maxSize desiredCapacity "
    "maxPodsPerNode volumeSize efaEnabled instanceTypes.0 instancesDistribution.instanceTypes.0 "
    "availabilityZones.0 additionalVolumes.0 labels",
    "ComputeClass spec.": "priorityDefaults.location.zones.0 nodePoolConfig.nodeLabels "
    "nodePoolAutoCreation.enabled autopilot.enabled whenUnsatisfiable",
    "ComputeClass spec.priorities.0.": "taints.0.key machineType machineFamily spot nodepools.0 "
    "location.zones.0 gpu.type gpu.gpuSharing tpu.type",
}
API_VERSIONS = {
    "Node": "v1",
    "NodePool": "karpenter.sh/v1",
    "ClusterConfig": "eksctl.io/v1alpha5",
    "ComputeClass": "cloud.google.com/v1",
}


@pytest.mark.parametrize("where", CHECKED_FIELDS)
def test_a_field_of_the_wrong_type_is_refused(where):
    kind, _, prefix = where.partition(" ")
    for path in CHECKED_FIELDS[where].split():
        fields = 1.5
        for step in reversed(f"{prefix}{path}".split(".")):
            fields = [fields] if step == "0" else {step: fields}
        message = refusal(node("other"), named(kind, "x", API_VERSIONS.get(kind, "a/v1"), **fields))
        assert f"{prefix}{path} must be".replace(".0", "[0]") in message
