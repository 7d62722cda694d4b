"""What is known of an EC2 type, from the table or from its name alone."""

from fractions import Fraction
from math import inf

import pytest

from chartgen.commands.fit.fleet.aws.instances import (
    GIB,
    MIB,
    Instance,
    device_amount,
    disk_amount,
    estimated_cpu,
    instance_named,
)


@pytest.mark.parametrize(
    ("name", "cpu", "low_mib", "high_mib"),
    [
        ("g6f.large", "1.93", 8192 - 615 - 575, 8192 - 575),
        ("g4dn.xlarge", "3.92", 16384 - 1229 - 674, 16384 - 674),
        ("g4dn.8xlarge", "31.85", 131072 - 9831 - 993, 131072 - 993),
        ("g5g.xlarge", "3.92", 8128 - 610 - 993, 8128 - 993),
    ],
)
def test_the_machine_and_the_kubelet_keep_their_share(name, cpu, low_mib, high_mib):
    left = {key: amount[:2] for key, amount in instance_named(name).allocatable().items()}
    assert left == {
        "cpu": (Fraction(cpu), Fraction(cpu)),
        "memory": (low_mib * MIB, high_mib * MIB),
        "ephemeral-storage": (GIB, inf),
    }


@pytest.mark.parametrize(
    ("name", "capacity"),
    [
        ("g4dn.xlarge", {"cpu": 4, "memory": 15155 * MIB, "nvidia.com/gpu": 1}),
        ("g6f.large", {"cpu": 2, "memory": 7577 * MIB}),
        ("m7g.large", {}),
    ],
)
def test_what_a_node_counts_against_limits(name, capacity):
    assert instance_named(name).capacity() == capacity


@pytest.mark.parametrize(
    ("name", "devices", "cores"),
    [
        ("inf1.6xlarge", 4, 16),
        ("inf2.24xlarge", 6, 12),
        ("trn1.2xlarge", 1, 2),
        ("trn2.48xlarge", 16, 128),
    ],
)
def test_neuron_cores_are_a_resource_too(name, devices, cores):
    counts = {"aws.amazon.com/neuron": devices, "aws.amazon.com/neuroncore": cores}
    assert instance_named(name).device_counts() == counts


def test_a_name_tells_the_architecture_and_whether_there_may_be_devices():
    families = ["a1", "m7g", "c6gn", "m5", "g9", "dl9", "f9", "gr9", "inf9", "p9", "trn9", "vt9"]
    instances = [Instance(f"{family}.large") for family in families]
    assert [each.family for each in instances if each.arch == "arm64"] == families[:3]
    assert [each.family for each in instances if each.may_have_devices] == families[4:]
    assert not instance_named("g4dn.xlarge").may_have_devices


def test_an_empty_cell_of_the_table_is_not_known():
    assert instance_named("trn2.3xlarge") == Instance("trn2.3xlarge", ebs_limit=32)
    assert instance_named("p2.16xlarge").volume_limit() is None


def test_pods_can_attach_at_least_one_volume():
    limits = [instance_named("g4dn.xlarge").volume_limit(disks) for disks in (0, 2, 30)]
    assert limits == [24, 22, 1]


def test_estimates_of_disk_and_cpu():
    assert disk_amount(100 * GIB)[:2] == (84 * GIB, 90 * GIB)
    assert disk_amount(GIB)[:2] == (0, 921 * MIB)
    assert estimated_cpu(4)[:2] == (Fraction("3.86"), 4)


def test_each_pod_that_a_node_allows_reserves_memory():
    memory = instance_named("g4dn.xlarge").allocatable(max_pods=100)["memory"]
    assert memory.high == (16384 - 1100 - 355) * MIB


def test_devices_are_certain_only_with_a_driver():
    doubts = [(True, False), (False, True), (False, False)]
    assert [device_amount(4, *each)[:2] for each in doubts] == [(0, 4), (0, 4), (4, 4)]
