"""The table of accelerated EC2 instance types, and what follows from a type's name."""

import csv
import math
import re
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import NamedTuple

from chartgen.fleet.hosts import ABSENT, Amount, Label, exactly, not_known

MIB = 2**20
TYPE_LABEL = "node.kubernetes.io/instance-type"
_TABLE = Path(__file__).with_name("ec2-accelerated.csv")
_RESOURCES = {
    "nvidia": "nvidia.com/gpu",
    "amd": "amd.com/gpu",
    "habana": "habana.ai/gaudi",
    "aws": "aws.amazon.com/neuron",
}
_RESERVED_MILLICORES = (60, 10, 5, 5)  # What the kubelet keeps of each of the first four cores.
_NEURON_CORES = {"inferentia": 4, "inferentia2": 2, "trainium": 2, "trainium2": 8}
# Words in the labels and resources that each vendor's software adds after boot.
_VENDOR_WORDS = {
    "nvidia": r"nvidia\.com/|10de",
    "amd": r"amd\.com/|amd-v?gpu|1002",
    "habana": r"habana\.ai/|1da3|/gaudi",
    "aws": r"amazon\.com/neuron",
    "intel": r"gpu\.intel\.com/|intel\.feature\.node\.kubernetes\.io/gpu",
}
ACCELERATED_CATEGORIES = ("dl", "f", "g", "gr", "inf", "p", "trn", "vt")


class Instance(NamedTuple):
    """One EC2 instance type.

    Of a type that is not in the table, only the name is known.
    """

    type: str
    vendor: str = ""
    model: str = ""
    devices: int = 0
    vcpus: int = 0
    memory_mib: int = 0
    table_arch: str = ""
    ebs_limit: int = 0
    max_pods: int = 0
    gpu_memory_mib: int = 0

    @property
    def family(self) -> str:
        return self.type.partition(".")[0]

    @property
    def category(self) -> str:
        return re.split("[^a-z]", self.family)[0]

    @property
    def arch(self) -> str:
        """The processor architecture.

        Graviton families have a g after their generation.
        """
        return self.table_arch or ("arm64" if re.match(r"a1|[a-z]+\d+g", self.family) else "amd64")

    @property
    def may_have_devices(self) -> bool:
        """Whether the type may hold devices that we do not know.

        It is of an accelerated family, and the table does not say what it holds.
        """
        return not self.vcpus and self.category in ACCELERATED_CATEGORIES

    @property
    def accelerators(self) -> frozenset[str]:
        return frozenset([_RESOURCES[self.vendor]] if self.vendor in _RESOURCES else [])

    def device_counts(self) -> dict[str, int]:
        counts = dict.fromkeys(self.accelerators, self.devices)
        if self.model in _NEURON_CORES:
            counts["aws.amazon.com/neuroncore"] = self.devices * _NEURON_CORES[self.model]
        return counts

    def volume_limit(self, extra_disks: int = 0) -> int | None:
        """Count the volumes that pods can attach.

        Less the root disk, with one network interface: the best case on a shared-slot type.
        """
        return max(1, self.ebs_limit - 1 - extra_disks) if self.ebs_limit else None

    def allocatable(self, max_pods: int = 0) -> dict[str, Amount]:
        """Estimate the cpu, memory and disk that are left for pods.

        `low` is Karpenter's estimate; `high` has no overhead for the virtual machine.
        """
        disk = Amount(2**30, math.inf, "its disk size is not modelled")
        if not self.vcpus:
            why = f"{self.type or 'its instance type'} is not in the table of accelerated types"
            return {"cpu": not_known(why), "memory": not_known(why), "ephemeral-storage": disk}
        on_first_cores = sum(_RESERVED_MILLICORES[: self.vcpus])
        on_further_cores = max(self.vcpus - len(_RESERVED_MILLICORES), 0) * 10 // 4
        cpu = self.vcpus - Fraction(on_first_cores + on_further_cores, 1000)
        nominal = self.memory_mib - (64 if self.arch == "arm64" else 0)
        kept = 11 * (max_pods or self.max_pods) + 255 + 100
        low, high = nominal - math.ceil(nominal * 0.075) - kept, nominal - kept
        memory = Amount(low * MIB, high * MIB, "that is near all that the system leaves")
        return {"cpu": Amount(cpu, cpu), "memory": memory, "ephemeral-storage": disk}

    def late_label(self, key: str) -> Label:
        """Say whether software may add this label after boot.

        Node Feature Discovery and the vendors' labellers run on the node, once it is up.
        """
        owner = vendor_behind(key)
        if owner:
            return Label("late") if owner == self.vendor or self.may_have_devices else ABSENT
        return Label("late") if "feature.node.kubernetes.io/" in key else ABSENT


def device_amount(count: Fraction | int, lacks_driver: bool, may_lack_driver: bool) -> Amount:
    """Say how many devices a machine offers, given its driver.

    Never none: users install drivers themselves.
    """
    if lacks_driver:
        remedy = "Install the driver and device plugin yourself."
        return Amount(0, count, "its image has no driver", remedy)
    return Amount(0, count, "its image may have no driver") if may_lack_driver else exactly(count)


def vendor_behind(name: str) -> str | None:
    """Whose software provides this label or resource, by the table's name for the vendor."""
    return next((vendor for vendor, words in _VENDOR_WORDS.items() if re.search(words, name)), None)


@cache
def table() -> dict[str, Instance]:
    lines = (line for line in _TABLE.read_text("utf-8").splitlines() if not line.startswith("#"))
    return {
        row["instance_type"]: Instance(
            type=row["instance_type"],
            vendor=row["accelerator_vendor"],
            model=row["accelerator_model"],
            devices=int(row["accelerator_count"] or 0),
            vcpus=int(row["vcpus"] or 0),
            memory_mib=int(row["memory_mib"] or 0),
            table_arch=row["arch"],
            ebs_limit=int(row["ebs_limit"] or 0),
            max_pods=int(row["max_pods"] or 0),
            gpu_memory_mib=int(row["gpu_memory_mib"] or 0),
        )
        for row in csv.DictReader(lines)
    }


def instance(name: str) -> Instance:
    return table().get(name) or Instance(name)
