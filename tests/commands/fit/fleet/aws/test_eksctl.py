"""The nodes that the groups of an eksctl ClusterConfig would have."""

from math import inf

import pytest

from chartgen.commands.fit.fleet.aws.instances import GIB, MIB
from tests.commands.fit.support import (
    GPU,
    TYPE,
    ZONE,
    bounds,
    cluster_config,
    fleet_of,
    host_of,
    judged,
    label_of,
    refusal,
    wanting,
)

EFA, NEURON, DISK = "vpc.amazonaws.com/efa", "aws.amazon.com/neuron", "ephemeral-storage"
TEMPLATE = {"launchTemplate": {"id": "lt-1"}}


def config(types="g4dn.xlarge", key="managedNodeGroups", version="1.34", **group):
    group = {"name": "g", "instanceTypes": types.split(), **group}
    return cluster_config(group, key=key, version=version)


def machine(*args, **group):
    return host_of(config(*args, **group)).machines[0]


@pytest.mark.parametrize(
    ("group", "types"),
    [
        ({}, ["m5.large"]),
        ({"instanceType": "mixed"}, ["m5.large"]),
        ({"instanceType": ""}, ["m5.large"]),
        ({"instanceType": "${TYPE}"}, [None]),
        ({"instanceSelector": {"gpus": 1}}, [None]),
        (TEMPLATE, [None]),
        ({"instanceType": "c5.large", **TEMPLATE}, ["c5.large"]),
        ({"instanceType": "c5.large", "instanceTypes": ["r5.large"]}, ["r5.large"]),
        ({"instancesDistribution": {"instanceTypes": ["a.b", "c.d"]}}, ["a.b", "c.d"]),
    ],
)
def test_the_types_of_a_group(group, types):
    assert [each.labels.get(TYPE) for each in host_of(cluster_config(group)).machines] == types


@pytest.mark.parametrize(
    ("sizes", "managed", "unmanaged"),
    [
        ({}, 2, 2),
        ({"minSize": 3}, 3, 3),
        ({"minSize": 3, "desiredCapacity": 4}, 4, 4),
        ({"desiredCapacity": 4, "maxSize": 5}, 5, 5),
        ({"desiredCapacity": 0}, 1, 0),
        ({"maxSize": 0}, 0, 0),
    ],
)
def test_the_most_nodes(sizes, managed, unmanaged):
    assert host_of(config(**sizes)).max_nodes == managed
    assert host_of(config(key="nodeGroups", **sizes)).max_nodes == unmanaged


@pytest.mark.parametrize(
    ("types", "group", "resource", "expected", "warns"),
    [
        ("g4dn.xlarge", {}, GPU, (1, 1), False),
        ("g6f.large", {}, GPU, (1, 1), False),
        ("g4dn.xlarge", {"amiFamily": "AmazonLinux2"}, GPU, (1, 1), False),
        ("g4dn.xlarge", {"amiFamily": "BottlerocketFips"}, GPU, (1, 1), False),
        ("g4dn.xlarge", {"amiFamily": "Ubuntu2404"}, GPU, (0, 1), True),
        ("g4dn.xlarge", {"amiFamily": "WindowsServer2022CoreContainer"}, GPU, (0, 1), True),
        ("g4dn.xlarge", {"amiFamily": "Other"}, GPU, (0, 1), False),
        ("g4dn.xlarge", {"amiFamily": "Ubuntu2404", "ami": "ami-1"}, GPU, (0, 1), False),
        ("g4dn.xlarge", {"ami": "resolve:ssm:/x"}, GPU, (0, 1), False),
        ("g4dn.xlarge", {"ami": "auto-ssm"}, GPU, (1, 1), False),
        ("g4dn.xlarge", TEMPLATE, GPU, (0, 1), False),
        ("g4dn.xlarge", {"launchTemplate": None}, GPU, (1, 1), False),
        ("g4ad.xlarge", {}, "amd.com/gpu", (0, 1), True),
        ("g4dn.metal", {}, GPU, (0, 8), True),
        ("g5g.xlarge", {}, GPU, (1, 1), False),
        ("g5g.xlarge", {"amiFamily": "AmazonLinux2"}, GPU, (0, 1), True),
        ("m5.large g4dn.xlarge", {}, GPU, (1, 1), False),
        ("inf1.xlarge g4dn.xlarge", {}, GPU, (0, 1), True),
        ("inf1.xlarge", {}, NEURON, (1, 1), False),
        ("inf1.xlarge", {"amiFamily": "Bottlerocket"}, NEURON, (0, 1), False),
    ],
)
def test_the_last_types_devices_need_a_driver(types, group, resource, expected, warns):
    fleet = fleet_of(config(types, **group))
    assert bounds(fleet.hosts[0].machines[-1], resource) == expected
    assert [each.code for each in fleet.diagnostics] == ["no-gpu-driver"] * warns


@pytest.mark.parametrize(
    ("types", "group", "resource", "expected"),
    [
        ("g4dn.xlarge", {"maxPodsPerNode": 10}, "memory", (14690 * MIB, 15919 * MIB)),
        ("g4dn.xlarge", {}, "memory", (14481 * MIB, 15710 * MIB)),
        ("g4dn.xlarge", {}, DISK, (67 * GIB, 72 * GIB)),
        ("g4dn.xlarge", {"volumeSize": 100}, DISK, (84 * GIB, 90 * GIB)),
        ("g4dn.xlarge", TEMPLATE, DISK, (GIB, inf)),
        ("g4dn.xlarge", {"ami": "ami-1"}, DISK, (67 * GIB, inf)),
        ("g4dn.xlarge", {"preBootstrapCommands": ["x"]}, DISK, (67 * GIB, inf)),
        ("g5g.xlarge", {"ami": "ami-1"}, DISK, (67 * GIB, 72 * GIB)),
        ("g5g.xlarge", {"ami": "ami-1", "additionalVolumes": [{}]}, DISK, (67 * GIB, inf)),
        ("p4d.24xlarge", TEMPLATE, EFA, (0, inf)),
        ("p4d.24xlarge", {}, EFA, (0, 0)),
        ("p4d.24xlarge g4dn.8xlarge", {"efaEnabled": True}, EFA, (1, 1)),
        ("p4d.24xlarge g4dn.xlarge", {"efaEnabled": True}, EFA, (0, 0)),
        ("p4d.24xlarge c5n.18xlarge", {"efaEnabled": True}, EFA, (1, inf)),
        ("g4dn.xlarge", {}, "amd.com/gpu", (0, 0)),
        ("g4dn.xlarge", {}, "nvidia.com/gpu.shared", (0, inf)),
        ("g4dn.xlarge", {}, "example.com/thing", (0, inf)),
        ("g9.xlarge", {}, GPU, (0, inf)),
        ("${TYPE}", {}, GPU, (0, inf)),
    ],
)
def test_resources(types, group, resource, expected):
    assert bounds(machine(types, **group), resource) == expected


def test_why_an_amount_is_what_it_is():
    assert machine().amount("hugepages-2Mi", 1).why.startswith("hugepages are reserved")
    advice = [machine(name).amount(EFA, 1).remedy for name in ("m5.large", "p9.x", "p4d.24xlarge")]
    assert advice == ["", *["Set efaEnabled: true on the node group."] * 2]


def test_other_disks_take_attachment_slots():
    assert machine(additionalVolumes=[{}, {}]).volume_limit == 22
    assert machine(additionalVolumes=[{}, {}], amiFamily="Bottlerocket").volume_limit == 21


def test_the_fixed_labels():
    cluster = config("g5g.xlarge", key="nodeGroups", labels={"on": True, "off": False, "n": 8})
    cluster["metadata"]["region"] = "r"
    assert host_of(cluster).machines[0].labels == {
        "alpha.eksctl.io/cluster-name": "demo",
        "alpha.eksctl.io/nodegroup-name": "g",
        **dict.fromkeys(["kubernetes.io/os", "beta.kubernetes.io/os"], "linux"),
        **dict.fromkeys(["kubernetes.io/arch", "beta.kubernetes.io/arch"], "arm64"),
        **dict.fromkeys([TYPE, "beta.kubernetes.io/instance-type"], "g5g.xlarge"),
        "topology.kubernetes.io/region": "r",
        "failure-domain.beta.kubernetes.io/region": "r",
        "on": "true",
        "off": "false",
        "n": "8",
    }


@pytest.mark.parametrize(
    ("group", "key", "expected"),
    [
        ({}, "eks.amazonaws.com/nodegroup", "g"),
        ({}, "eks.amazonaws.com/capacityType", "ON_DEMAND"),
        ({"spot": True}, "eks.amazonaws.com/capacityType", "SPOT"),
        ({"amiFamily": "WindowsServer2022CoreContainer"}, "kubernetes.io/os", "windows"),
        ({"labels": {"kubernetes.io/os": "own"}}, "kubernetes.io/os", "own"),
        ({"version": "1.35"}, f"{GPU}.present", "true"),
        ({"version": "1.35", "ami": "ami-1"}, f"{GPU}.present", "<late>"),
        ({"version": "1.35", "amiFamily": "Bottlerocket"}, f"{GPU}.present", "<late>"),
        ({"version": "latest"}, f"{GPU}.present", "<late>"),
        ({"types": "m5.large"}, f"{GPU}.present", "<absent>"),
        ({"types": "g9.large"}, f"{GPU}.present", "<late>"),
        ({"types": "${TYPE}"}, f"{GPU}.present", "<late>"),
        ({}, "feature.node.kubernetes.io/cpu-cpuid.AVX", "<late>"),
        ({}, "feature.node.kubernetes.io/amd-gpu", "<absent>"),
        ({}, ZONE, "<unknown>"),
        ({"availabilityZones": ["a"]}, "failure-domain.beta.kubernetes.io/zone", "<chosen>"),
        ({"availabilityZones": ["a"]}, "team", "<absent>"),
        ({"overrideBootstrapCommand": "--node-labels=team=a"}, "team", "<late>"),
        ({"preBootstrapCommands": [f"{GPU}.product"]}, f"{GPU}.product", "<late>"),
        ({"bottlerocket": {"settings": {"team": "a"}}}, "team", "<late>"),
    ],
)
def test_a_label(group, key, expected):
    assert label_of(machine(**group), key) == expected


def test_aws_may_set_most_labels_of_its_domains():
    domains = ["kubernetes.io", "k8s.io", "k8s.aws", "x.amazonaws.com", "aws.com", "eksctl.io"]
    possible = [*(f"{domain}/x" for domain in domains), "node-lifecycle"]
    impossible = [
        *("karpenter.k8s.aws/x", "k8s.aws/instance-gpu-name", "k8s.aws/instance-accelerator-name"),
        *("k8s.amazonaws.com/accelerator", "node-role.kubernetes.io/x", "myk8s.io/x"),
    ]
    node = machine()
    assert {label_of(node, key) for key in possible} == {"<unknown>"}
    assert {label_of(node, key) for key in impossible} == {"<absent>"}


@pytest.mark.parametrize(("own", "zones"), [(None, ["a", "b"]), (["c"], ["c"])])
def test_a_groups_zones_replace_the_clusters(own, zones):
    host = host_of(config(availabilityZones=own) | {"availabilityZones": ["a", "b"]})
    assert [limit["values"] for limit in host.machines[0].other_label(ZONE).limits] == [zones]


def test_taints_are_a_list_or_a_map():
    taints = [
        {"key": "a", "value": "b:c", "effect": "NoSchedule"},
        {"key": "d", "value": "", "effect": "NoExecute"},
    ]
    assert host_of(config(taints=taints)).taints == taints
    assert host_of(config(taints={"a": "b:c:NoSchedule", "d": "NoExecute"})).taints == taints
    assert refusal(config(taints="a")) == "ClusterConfig/demo: g: taints must be a list."
    assert "the taint a needs one of" in refusal(config(taints={"a": "b"}))


def test_nodes_that_are_enabled_but_not_described():
    cluster = cluster_config({}) | {
        "nodeGroups": [{}],
        "autoModeConfig": {"enabled": True},
        "karpenter": {"version": "1"},
        "remoteNetworkConfig": {"vpcGatewayID": "x"},
        "fargateProfiles": [{"name": "x"}],
    }
    hosts = fleet_of(cluster).hosts
    assert [(host.name, host.max_nodes, host.tolerates_devices) for host in hosts] == [
        ("nodeGroups-0", 2, True),
        ("managedNodeGroups-0", 2, True),
        *((name, inf, False) for name in ("auto-mode", "karpenter", "hybrid-nodes", "fargate")),
    ]
    assert [bounds(host.machines[0], GPU) for host in hosts[2:]] == [(0, inf)] * 3 + [(0, 0)]
    assert bounds(hosts[-1].machines[0], "cpu") == (0, inf)
    assert judged([wanting({}, nodeSelector={"a": "b"})], cluster)[-1] == (
        "unknown | may or may not have a In (b) | is not described in a ClusterConfig"
    )


def test_the_groups_of_one_cluster_may_be_in_several_files():
    files = [config(name="a"), config(name="b"), config(name="a", maxSize=7)]
    other_cluster = config(name="a") | {"metadata": {"name": "other"}}
    hosts = fleet_of(*files, other_cluster).hosts
    assert [(host.name, host.max_nodes) for host in hosts] == [("a", 7), ("b", 2), ("a", 2)]
