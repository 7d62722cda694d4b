"""Look up an EC2 instance type's devices, and estimate the CPU, memory and disk left for pods.

`chartgen fit` needs these for nodes that are not yet launched. They come from a table of the types
that have a GPU or another accelerator. Of any other type, only what its name implies is known.
"""

import math
import re
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from chartgen.commands.fit.fleet.hosts import Amount, exactly, not_known
from chartgen.commands.fit.fleet.vendors import vendor_entry
from chartgen.settings.machines import EC2_TABLE, table_rows

MIB, GIB = 2**20, 2**30
EC2_TYPE = re.compile(r"[a-z][a-z0-9-]*\.[a-z0-9-]+")
_GRAVITON_FAMILY = re.compile(r"a1|[a-z]+\d+g")
TYPE_LABEL = "node.kubernetes.io/instance-type"
_RESERVED_MILLICORES = (60, 10, 5, 5)  # What the kubelet keeps of each of the first four cores.
ACCELERATED_CATEGORIES = ("dl", "f", "g", "gr", "inf", "p", "trn", "vt")


class Instance(NamedTuple):
    """One instance type. For a type that is not in the table, only the name is known.

    Other clouds use this class too, but the properties that parse the name are right only for EC2.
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
    efa: int | None = None
    hypervisor: str = ""  # "none" on bare metal.
    local_nvme_gb: int | None = None

    @property
    def family(self) -> str:
        return self.type.partition(".")[0]

    @property
    def category(self) -> str:
        """The letters that start the family, such as "g" for g4dn.xlarge."""
        return re.split("[^a-z]", self.family)[0]

    @property
    def arch(self) -> str:
        """The processor architecture. Graviton families have a g after their generation."""
        if self.table_arch:
            return self.table_arch
        return "arm64" if _GRAVITON_FAMILY.match(self.family) else "amd64"

    @property
    def may_have_devices(self) -> bool:
        """Whether the type is of an accelerated family, but the table lacks its devices."""
        return not self.vcpus and self.category in ACCELERATED_CATEGORIES

    @property
    def accelerators(self) -> frozenset[str]:
        """The resource name of the type's devices, such as nvidia.com/gpu, if it has any."""
        resource = vendor_entry(self.vendor).get("resource")
        return frozenset([resource] if resource else [])

    def device_counts(self) -> dict[str, int]:
        """Count the devices by resource name, and their cores where those are a resource too."""
        counts = dict.fromkeys(self.accelerators, self.devices)
        cores = vendor_entry(self.vendor).get("cores", {})
        if self.model in cores.get("ofModel", ()):
            counts[cores["resource"]] = self.devices * cores["ofModel"][self.model]
        return counts

    @property
    def nominal_mib(self) -> int:
        """The memory that the operating system can be given. An Arm machine keeps 64 MiB."""
        return self.memory_mib - (64 if self.arch == "arm64" else 0)

    @property
    def estimated_mib(self) -> int:
        """Karpenter's estimate of a node's memory, which allows 7.5% for the virtual machine."""
        return self.nominal_mib - math.ceil(self.nominal_mib * 0.075)

    def capacity(self) -> dict[str, int]:
        """Return how much of a node pool's limits one node uses, leaving out unknown amounts."""
        memory = self.estimated_mib * MIB if self.memory_mib else 0
        sizes = {"cpu": self.vcpus, "memory": memory, **self.device_counts()}
        return {name: size for name, size in sizes.items() if size}

    def volume_limit(self, extra_disks: int = 0) -> int | None:
        """Count the volumes that pods can attach, besides the root disk.

        This assumes one network interface, which is the best case on a type with shared slots.
        """
        return max(1, self.ebs_limit - 1 - extra_disks) if self.ebs_limit else None

    def allocatable(self, max_pods: int = 0) -> dict[str, Amount]:
        """Estimate the cpu, memory and disk that are left for pods.

        The memory's `low` is Karpenter's estimate. Its `high` starts from the nominal size.
        """
        disk = Amount(2**30, math.inf, "its disk size is not modelled")
        if not self.vcpus:
            why = f"{self.type or 'its instance type'} is not in the table of accelerated types"
            return {"cpu": not_known(why), "memory": not_known(why), "ephemeral-storage": disk}
        on_first_cores = sum(_RESERVED_MILLICORES[: self.vcpus])
        on_further_cores = max(self.vcpus - len(_RESERVED_MILLICORES), 0) * 10 // 4
        cpu = self.vcpus - Fraction(on_first_cores + on_further_cores, 1000)
        # The kubelet reserves 11 MiB a pod plus 255 MiB, and evicts pods below 100 MiB free.
        reserved_mib = 11 * (max_pods or self.max_pods) + 255 + 100
        low, high = self.estimated_mib - reserved_mib, self.nominal_mib - reserved_mib
        memory = Amount(low * MIB, high * MIB, "the system reserves some for itself")
        return {"cpu": Amount(cpu, cpu), "memory": memory, "ephemeral-storage": disk}


def disk_amount(size: Fraction | int) -> Amount:
    """Say how much of a disk is left for pods: the kubelet keeps a tenth of it, and 1Gi."""
    low, high = size * 85 // 100 - GIB, size * 9 // 10
    return Amount(max(low, 0), high // MIB * MIB, "the system reserves some for itself")


def estimated_cpu(vcpus: int) -> Amount:
    """Say how many CPUs AKS and GKE leave for pods, with a margin."""
    return Amount(vcpus - Fraction(10 + vcpus, 100), vcpus, "the system keeps some for itself")


def device_amount(count: Fraction | int, lacks_driver: bool, may_lack_driver: bool) -> Amount:
    """Say how many devices a machine offers, given its driver.

    Even without a driver it may offer them all, since users install drivers themselves.
    """
    if lacks_driver:
        remedy = "Install the driver and device plugin yourself."
        return Amount(0, count, "its image has no driver", remedy)
    if may_lack_driver:
        return Amount(0, count, "its image may have no driver")
    return exactly(count)


@cache
def table() -> dict[str, Instance]:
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
            efa=int(row["efa"]) if row["efa"] else None,
            hypervisor=row["hypervisor"],
            local_nvme_gb=int(row["local_nvme_gb"]) if row["local_nvme_gb"] else None,
        )
        for row in table_rows(EC2_TABLE)
    }


def instance_named(name: str) -> Instance:
    """Look an instance type up. One that is not in the table has only its name."""
    return table().get(name) or Instance(name)
