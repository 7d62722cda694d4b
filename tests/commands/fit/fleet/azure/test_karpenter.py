"""The virtual machines that Karpenter can launch on AKS."""

from fractions import Fraction
from math import inf

import pytest

from chartgen.commands.fit.fleet.aws.instances import GIB, MIB
from chartgen.commands.fit.fleet.azure.karpenter import Azure
from chartgen.commands.fit.fleet.requirements import by_key, outcomes
from tests.commands.fit.support import GPU, TYPE, ZONE, bounds, label_of, requirement

SKU, AKS = "karpenter.azure.com/sku-", "kubernetes.azure.com/"
T4, AMD, GB200 = "NC4as_T4_v3", "NV4ads_V710_v5", "ND128isr_NDR_GB200_v6"
PLAIN, UNLISTED = "D4s_v5", "NC9_v9"
NO_DRIVER = {"gpu": {"mode": "None"}}


def machines(spec, *required):
    found = Azure(by_key(required), spec, "class", False).machines()
    return {each.labels.get(TYPE, "").removeprefix("Standard_"): each for each in found}


def machine(size, spec=None):
    return machines(spec, requirement(f"{SKU}name", "In", f"Standard_{size}"))[size]


@pytest.mark.parametrize(
    ("spec", "required", "sizes"),
    [
        (None, [], [T4, AMD, ""]),
        ({}, [], [T4, ""]),
        (NO_DRIVER, [], [T4, AMD, ""]),
        (None, [requirement(f"{SKU}series", "In", "Ds_v5")], [""]),
        ({}, [requirement(f"{SKU}series", "In", "Ds_v5", "NCas_T4_v3")], [T4, ""]),
        ({}, [requirement(TYPE, "In", f"Standard_{AMD}", f"Standard_{PLAIN}")], [T4, PLAIN]),
    ],
)
def test_the_sizes_on_offer(spec, required, sizes):
    offered = machines(spec, *required)
    assert [size for size in (T4, AMD, PLAIN, "") if size in offered] == sizes


def test_the_fixed_labels():
    assert machine(T4, {}).labels == {
        "kubernetes.io/os": "linux",
        "kubernetes.io/arch": "amd64",
        f"{AKS}os-sku": "Ubuntu",
        **dict.fromkeys([TYPE, f"{SKU}name"], f"Standard_{T4}"),
        **dict.fromkeys([f"{SKU}cpu", f"{AKS}sku-cpu"], "4"),
        **dict.fromkeys([f"{SKU}memory", f"{AKS}sku-memory"], "28672"),
        f"{SKU}family": "N",
        f"{SKU}version": "3",
        f"{SKU}gpu-manufacturer": "nvidia",
        f"{SKU}gpu-name": "T4",
        f"{SKU}gpu-count": "1",
    }
    assert machine(T4, {"imageFamily": "AzureLinux"}).labels[f"{AKS}os-sku"] == "AzureLinux"


@pytest.mark.parametrize(
    ("size", "labels"),
    [
        (GB200, {"kubernetes.io/arch": "arm64", f"{SKU}memory": "<unknown>"}),
        (GB200, {f"{AKS}sku-memory": "<unknown>", f"{AKS}os-sku": "<unknown>"}),
        (PLAIN, {f"{SKU}gpu-count": "0", f"{SKU}family": "D", "accelerator": "<absent>"}),
        (PLAIN, {f"{SKU}gpu-name": "<absent>", f"{SKU}gpu-manufacturer": "<absent>"}),
        (UNLISTED, {f"{SKU}gpu-count": "<unknown>", f"{SKU}gpu-name": "<unknown>"}),
        (UNLISTED, {"accelerator": "<late>", f"{GPU}.present": "<late>"}),
        (T4, {f"{AKS}accelerator": "<late>", ZONE: "<unknown>", "team": "<absent>"}),
        (T4, dict.fromkeys(["agentpool", "storageprofile", "storagetier"], "<late>")),
        (AMD, {"accelerator": "<absent>"}),
    ],
)
def test_labels(size, labels):
    node = machine(size)
    assert {key: label_of(node, key) for key in labels} == labels


@pytest.mark.parametrize(
    ("key", "values"),
    [
        ("kubernetes.io/arch", ["amd64", "arm64"]),
        ("karpenter.sh/capacity-type", ["on-demand", "spot"]),
        (f"{AKS}mode", ["system", "user"]),
        (f"{AKS}priority", ["regular", "spot"]),
        (f"{AKS}scalesetpriority", ["regular", "spot"]),
    ],
)
def test_the_values_that_a_pod_can_choose(key, values):
    assert machine(PLAIN).other_label(key)[:2] == ("chosen", [{"operator": "In", "values": values}])


def test_the_stand_in_for_other_sizes_is_no_size_with_gpus():
    other = machines(None)[""]
    for key, value in {
        TYPE: f"Standard_{T4}",
        f"{SKU}name": f"Standard_{T4}",
        f"{SKU}family": "N",
    }.items():
        assert outcomes([requirement(key, "In", value)], other.other_label(key)) == {False}
        assert outcomes([requirement(key, "Exists")], other.other_label(key)) == {True}


@pytest.mark.parametrize(
    ("size", "spec", "resource", "expected"),
    [
        (T4, None, "cpu", (Fraction("3.86"), 4)),
        (T4, None, "memory", (28 * GIB * 86 // 100 - 3 * GIB, 28672 * MIB)),
        (PLAIN, None, "cpu", (0, inf)),
        (GB200, None, "memory", (0, inf)),
        (T4, None, GPU, (1, 1)),
        (T4, NO_DRIVER, GPU, (0, 1)),
        (GB200, None, GPU, (0, 8)),
        (UNLISTED, None, GPU, (0, inf)),
        (PLAIN, None, GPU, (0, 0)),
        (T4, None, "ephemeral-storage", (GIB, inf)),
        (T4, {}, "ephemeral-storage", (1088 * 10**8 - GIB, 128 * 10**9)),
        (T4, {"osDiskSizeGB": 100}, "ephemeral-storage", (85 * 10**9 - GIB, 100 * 10**9)),
    ],
)
def test_resources(size, spec, resource, expected):
    assert bounds(machine(size, spec), resource) == expected
