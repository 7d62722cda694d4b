"""The EC2 instances that Karpenter and EKS Auto Mode can launch."""

from fractions import Fraction
from math import inf

import pytest

from chartgen.commands.fit.fleet.aws.instances import ACCELERATED_CATEGORIES, GIB, MIB, disk_amount
from chartgen.commands.fit.fleet.aws.karpenter import AutoMode, Aws
from chartgen.commands.fit.fleet.requirements import by_key, outcomes
from tests.commands.fit.support import GPU, TYPE, ZONE, bounds, label_of, requirement

AWS = "karpenter.k8s.aws/"
OS, EFA, DISK = "kubernetes.io/os", "vpc.amazonaws.com/efa", "ephemeral-storage"
T4, AMD = "g4dn.xlarge", "g4ad.xlarge"
CUSTOM = {"amiFamily": "Custom", "amiSelectorTerms": [{"id": "ami-1"}]}


def cloud(spec, *required, kind=Aws, is_static=False):
    return kind(by_key(required), spec, "class", is_static)


def machine(name, spec=None, *required, **options):
    """The machine of this type, or for "" the one that stands for all unaccelerated types."""
    if name:
        required = (*required, requirement(TYPE, "In", name))
    machines = cloud(spec, *required, **options).machines()
    return next(each for each in machines if each.labels.get(TYPE, "") == name)


def alias(name, **spec):
    return {"amiSelectorTerms": [{"tags": {}}, {"alias": f"{name}@latest"}], **spec}


def disks(*extra):
    sizes = {"/dev/sda1": "30Gi", "/dev/xvda": "40Gi", "/dev/xvdb": "60Gi", "/dev/xvdc": "70Gi"}
    mappings = [{"deviceName": name, "ebs": {"volumeSize": size}} for name, size in sizes.items()]
    return {"blockDeviceMappings": [*mappings, *extra]}


@pytest.mark.parametrize(
    ("required", "families"),
    [
        (requirement(TYPE, "In", T4, "m5.large"), ["m5"]),
        (requirement(TYPE, "NotIn", "m5.large"), [None]),
        (requirement(f"{AWS}instance-family", "In", "g5", "c7g"), ["c7g"]),
        (requirement(f"{AWS}instance-category", "In", "g", "p"), []),
        (requirement(f"{AWS}instance-category", "In", *ACCELERATED_CATEGORIES), []),
        (requirement(f"{AWS}instance-category", "In", "g", "m"), [None]),
    ],
)
def test_the_machines_besides_those_of_the_table(required, families):
    others = [each for each in cloud(None, required).machines() if not each.capacity]
    assert [each.labels.get(f"{AWS}instance-family") for each in others] == families


@pytest.mark.parametrize(
    ("name", "arch", "facts"),
    [
        (
            "g4dn.metal",
            "amd64",
            "family=g4dn category=g generation=4 size=metal cpu=96 memory=393216 local-nvme=1800 "
            "gpu-name=t4 gpu-manufacturer=nvidia gpu-count=8 gpu-memory=16384 hypervisor=",
        ),
        (
            "inf1.xlarge",
            "amd64",
            "family=inf1 category=inf generation=1 size=xlarge cpu=4 memory=8192 hypervisor=nitro "
            "accelerator-name=inferentia accelerator-manufacturer=aws accelerator-count=1",
        ),
        ("m7g.large", "arm64", "family=m7g category=m generation=7 size=large"),
        ("mac.metal", "amd64", "family=mac category=mac size=metal"),
    ],
)
def test_the_labels_of_a_type(name, arch, facts):
    labels = dict(f"{AWS}instance-{fact}".split("=") for fact in facts.split())
    labels |= {TYPE: name, "kubernetes.io/arch": arch, f"{AWS}ec2nodeclass": "class"}
    assert machine(name).labels == labels


@pytest.mark.parametrize(
    ("name", "spec", "key", "expected"),
    [
        (T4, alias("al2023"), OS, "linux"),
        (T4, alias("windows2022", amiFamily="AL2023"), OS, "windows"),
        (T4, CUSTOM, OS, "<chosen>"),
        ("m5.large", None, f"{AWS}instance-gpu-name", "<absent>"),
        ("m5.large", None, f"{AWS}instance-accelerator-name", "<absent>"),
        ("g9.large", None, f"{AWS}instance-gpu-name", "<unknown>"),
        ("g5g.xlarge", None, f"{AWS}instance-local-nvme", "<absent>"),
        ("g5g.xlarge", None, f"{AWS}instance-ebs-bandwidth", "<unknown>"),
        ("m5.large", None, f"{AWS}instance-local-nvme", "<unknown>"),
        ("g9.large", None, f"{GPU}.present", "<late>"),
        (T4, None, ZONE, "<unknown>"),
        (T4, None, "kubernetes.io/hostname", "<unknown>"),
        (T4, None, "node.kubernetes.io/x", "<unknown>"),
        (T4, None, "karpenter.sh/x", "<unknown>"),
        (T4, None, f"{AWS}x", "<unknown>"),
        (T4, None, "k8s.io/cloud-provider-aws", "<unknown>"),
        (T4, {"userData": "--node-labels=team=a"}, "team", "<late>"),
        (T4, {"userData": '"team" = "a"'}, "team", "<late>"),
        (T4, {"userData": "echo team"}, "team", "<absent>"),
    ],
)
def test_a_label(name, spec, key, expected):
    assert label_of(machine(name, spec), key) == expected


@pytest.mark.parametrize(
    ("spec", "key", "values"),
    [
        (None, OS, "linux"),
        (None, "kubernetes.io/arch", "amd64 arm64"),
        (None, "karpenter.sh/capacity-type", "on-demand spot reserved"),
        (CUSTOM, "karpenter.sh/capacity-type", "on-demand spot"),
        (
            {"capacityReservationSelectorTerms": [{}]},
            "karpenter.sh/capacity-type",
            "on-demand spot reserved",
        ),
    ],
)
def test_the_values_that_a_pod_can_choose(spec, key, values):
    limits = [{"operator": "In", "values": values.split()}]
    assert machine("", spec).other_label(key)[:2] == ("chosen", limits)


def test_a_pool_may_allow_windows():
    both = requirement(OS, "In", "linux", "windows")
    assert machine(T4, None, both).other_label(OS).limits == [both]
    assert machine(T4, None, requirement(OS, "In", "windows")).labels[OS] == "windows"


@pytest.mark.parametrize(
    ("key", "accelerated", "other"),
    [
        (TYPE, T4, "m5.large"),
        (f"{AWS}instance-family", "g5", "m5"),
        (f"{AWS}instance-category", "g", "m"),
    ],
)
def test_the_stand_in_for_other_types_is_no_accelerated_type(key, accelerated, other):
    label = machine("").other_label(key)
    assert outcomes([requirement(key, "In", accelerated)], label) == {False}
    assert outcomes([requirement(key, "In", other)], label) == {True, False}
    assert outcomes([requirement(key, "Exists")], label) == {True}


@pytest.mark.parametrize(
    ("name", "spec", "image"),
    [
        (AMD, alias("al2023"), "al2023@latest"),
        (AMD, {"amiFamily": "AL2"}, "AL2"),
        (AMD, CUSTOM, ""),
        (T4, alias("al2023"), ""),
        (T4, alias("windows2022"), "windows2022@latest"),
        ("m5.large", alias("windows2022"), ""),
    ],
)
def test_an_image_without_a_driver_is_named(name, spec, image):
    assert cloud(spec).image_without_driver(machine(name, spec)) == image


@pytest.mark.parametrize(
    ("spec", "size", "volumes"),
    [
        (alias("al2023"), 20, 24),
        (alias("bottlerocket"), 20, 23),
        (alias("windows2022"), 50, 24),
        (alias("windows2022") | disks(), 30, 21),
        (alias("al2023") | disks(), 40, 21),
        (alias("bottlerocket") | disks(), 60, 21),
        (CUSTOM | disks(), 70, 21),
        (CUSTOM | disks({"deviceName": "/dev/xvdd"}), 40, 20),
        (
            CUSTOM
            | disks(
                {"rootVolume": True, "ebs": {"volumeSize": "90Gi"}}, {"ebs": {"volumeSize": "1Gi"}}
            ),
            90,
            19,
        ),
    ],
)
def test_the_disk_that_pods_use_and_the_slots_that_disks_take(spec, size, volumes):
    node = machine(T4, spec)
    assert (node.resources[DISK], node.volume_limit) == (disk_amount(size * GIB), volumes)


RAID = {"instanceStorePolicy": "RAID0"}
EFA_ONLY = {"interfaceType": "efa-only"}


@pytest.mark.parametrize(
    ("name", "spec", "resource", "expected"),
    [
        (T4, None, DISK, (GIB, inf)),
        (T4, RAID, DISK, disk_amount(125 * 10**9)[:2]),
        ("g5g.xlarge", RAID, DISK, (16 * GIB, 18 * GIB)),
        ("m5.large", RAID, DISK, (GIB, inf)),
        (T4, CUSTOM, GPU, (0, 1)),
        (AMD, None, "amd.com/gpu", (0, 1)),
        ("g6f.large", None, GPU, (0, 0)),
        ("g9.large", None, GPU, (0, inf)),
        (T4, None, "vpc.amazonaws.com/pod-eni", (0, inf)),
        ("p4d.24xlarge", {}, EFA, (4, 4)),
        ("p4d.24xlarge", {"networkInterfaces": []}, EFA, (0, 0)),
        ("p4d.24xlarge", {"networkInterfaces": [{}, EFA_ONLY]}, EFA, (1, 1)),
        ("p4d.24xlarge", {"networkInterfaces": [EFA_ONLY] * 5}, EFA, (4, 4)),
    ],
)
def test_resources(name, spec, resource, expected):
    assert bounds(machine(name, spec), resource) == expected


@pytest.mark.parametrize(
    ("kubelet", "cpu", "mib"),
    [
        ({"clusterDNS": []}, ("3.92", "3.92"), (14481, 14481)),
        ({"evictionHard": {}}, ("3.92", 4), (14481, 16384)),
        ({"podsPerCore": 2}, ("3.92", 4), (14481, 16384)),
        ({"maxPods": 10}, ("3.92", 4), (14481, 16384)),
        ({"maxPods": 39}, ("3.92", 4), (14371, 16384)),
        ({"maxPods": "2 * cpus"}, (0, 4), (0, 16384)),
        ({"kubeReserved": {"cpu": 1}, "systemReserved": {"cpu": 2}}, ("0.92", 4), (14481, 16384)),
        ({"systemReserved": {"memory": "20Gi"}}, ("3.92", 4), (0, 16384)),
    ],
)
def test_kubelet_settings_widen_the_estimates(kubelet, cpu, mib):
    node = machine(T4, {"kubelet": kubelet})
    assert bounds(node, "cpu") == tuple(map(Fraction, cpu))
    assert bounds(node, "memory") == (mib[0] * MIB, mib[1] * MIB)


def test_a_fraction_of_a_gpu_is_at_most_one():
    assert bounds(machine("g6f.large"), GPU, wanted=2) == (0, 1)
    assert bounds(machine("g6f.large", is_static=True), GPU) == (1, 1)
    assert bounds(machine(T4, is_static=True), "hugepages-2Mi") == (0, inf)


@pytest.mark.parametrize(
    ("name", "spec", "resource", "expected"),
    [
        ("g6f.large", {}, GPU, (0, 1)),
        (T4, {}, "hugepages-2Mi", (0, inf)),
        (T4, {}, "amd.com/gpu", (0, 0)),
        (T4, {}, "memory", (14481 * MIB, 15710 * MIB)),
        ("g4dn.metal", {}, "memory", ((393216 - 29492 - 8462) * MIB, (393216 - 1565) * MIB)),
        (T4, None, DISK, (GIB, inf)),
        (T4, {}, DISK, (67 * GIB, 125 * 10**9)),
        (T4, {"ephemeralStorage": {"size": "200Gi"}}, DISK, (169 * GIB, 200 * GIB)),
        ("g5g.xlarge", {}, DISK, (67 * GIB, 72 * GIB)),
        ("m5.large", {}, DISK, (67 * GIB, inf)),
    ],
)
def test_resources_under_auto_mode(name, spec, resource, expected):
    assert bounds(machine(name, spec, kind=AutoMode), resource) == expected


def test_auto_mode_has_its_own_labels_and_drivers():
    assert machine("", kind=AutoMode).labels == {
        OS: "linux",
        "eks.amazonaws.com/compute-type": "auto",
        "eks.amazonaws.com/nodeclass": "class",
    }
    reasons = [machine(name, kind=AutoMode).standing_reasons for name in (AMD, T4, "vt1.3xlarge")]
    assert [[reason.verdict for reason in each] for each in reasons] == [["unknown"], [], []]
