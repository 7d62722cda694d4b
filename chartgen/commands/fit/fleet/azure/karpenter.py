"""Describe the virtual machines that Karpenter can launch on AKS, for `chartgen fit`.

AKS calls this node auto provisioning. A size, or SKU, is Azure's word for an instance type.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial

from chartgen.commands.fit.fleet.aws.instances import (
    GIB,
    MIB,
    TYPE_LABEL,
    Instance,
    device_amount,
    disk_amount,
    estimated_cpu,
)
from chartgen.commands.fit.fleet.clouds import ARCH, CAPACITY_TYPE, OS, SET_AT_LAUNCH, Cloud, one_of
from chartgen.commands.fit.fleet.hosts import ABSENT, Amount, Label, Machine, not_known
from chartgen.commands.fit.fleet.late_labels import late_label
from chartgen.commands.fit.fleet.overlays import unlisted_amount
from chartgen.commands.fit.fleet.vendors import vendors_with_drivers
from chartgen.settings.machines import AZURE_TABLE, table_rows
from chartgen.tree.paths import Map, dig

_VENDORS_WITH_DRIVERS = vendors_with_drivers("azure")
SHAPES: dict[str, Map] = {"AKSNodeClass": {"spec": {"osDiskSizeGB": int, "gpu": {"mode": str}}}}
_SKU, _AKS = "karpenter.azure.com/sku-", "kubernetes.azure.com/"
_SELECTABLE_LABELS = {
    ARCH: one_of("amd64", "arm64"),
    CAPACITY_TYPE: one_of("on-demand", "spot"),
    f"{_AKS}mode": one_of("system", "user"),
    f"{_AKS}priority": one_of("regular", "spot"),
    f"{_AKS}scalesetpriority": one_of("regular", "spot"),
}
_OLD_LABELS = ("agentpool", "storageprofile", "storagetier")


@cache
def _sizes() -> dict[str, tuple[Instance, bool]]:
    """Load each VM size that has GPUs, with whether Azure Linux runs on it."""
    sizes = {}
    for row in table_rows(AZURE_TABLE):
        size = Instance(
            row["size"],
            row["vendor"],
            row["model"],
            devices=int(row["gpus"] or 0),
            vcpus=int(row["vcpus"]),
            memory_mib=int(row["memory_mib"] or 0),
        )
        sizes[size.type] = (size, row["azure_linux"] == "yes")
    return sizes


class Azure(Cloud):
    """Karpenter with an AKSNodeClass."""

    tolerates_devices = True

    def machines(self) -> Iterator[Machine]:
        for instance in self._instances():
            yield Machine(
                dict(self._labels(instance)),
                self._resources(instance),
                partial(self._other_label, instance),
                partial(self._other_resource, instance),
                instance.accelerators,
                capacity=instance.capacity(),
            )

    @property
    def _installs_drivers(self) -> bool:
        return (dig(self.node_class, "gpu", "mode") or "Driver") == "Driver"

    @property
    def _runs_azure_linux(self) -> bool:
        return str(dig(self.node_class, "imageFamily")) == "AzureLinux"

    def _instances(self) -> Iterator[Instance]:
        """Yield the sizes with GPUs, and then the other sizes that the pool names.

        If the pool names no size, `Instance("")` stands for every size without GPUs.
        """
        series = self.required_values(f"{_SKU}series")
        if not series or any(each.startswith("N") for each in series):
            for instance, on_azure_linux in _sizes().values():
                if self._can_launch(instance, on_azure_linux):
                    yield instance
        if named := self.required_values(f"{_SKU}name", TYPE_LABEL):
            yield from (Instance(name) for name in named if name not in _sizes())
        else:
            yield Instance("")

    def _can_launch(self, instance: Instance, on_azure_linux: bool) -> bool:
        """Say whether the node class can launch this size.

        A class that installs drivers skips the sizes with AMD GPUs, since it has no AMD driver.
        """
        installs_drivers = self.node_class is not None and self._installs_drivers
        if installs_drivers and instance.vendor not in _VENDORS_WITH_DRIVERS:
            return False
        return on_azure_linux or not self._runs_azure_linux

    def _labels(self, instance: Instance) -> Iterator[tuple[str, str]]:
        yield OS, "linux"
        if self.node_class is not None:
            yield f"{_AKS}os-sku", "AzureLinux" if self._runs_azure_linux else "Ubuntu"
        if not (instance.vendor or _may_have_gpus(instance)):
            yield f"{_SKU}gpu-count", "0"
        if instance.type:
            yield TYPE_LABEL, instance.type
            yield f"{_SKU}name", instance.type
            yield f"{_SKU}family", instance.type.removeprefix("Standard_")[:1]
        if instance.vendor:
            yield ARCH, "arm64" if instance.model.startswith("GB") else "amd64"
            facts = {
                "version": instance.type.rpartition("_v")[2],
                "gpu-manufacturer": instance.vendor,
                "gpu-name": instance.model,
                "gpu-count": instance.devices,
            }
            sizes = {"cpu": instance.vcpus, "memory": instance.memory_mib}
            for name, value in (facts | sizes).items():
                if value:
                    yield f"{_SKU}{name}", str(value)
            for name, value in sizes.items():
                if value:
                    yield f"{_AKS}sku-{name}", str(value)

    def _other_label(self, instance: Instance, key: str) -> Label:
        """Describe a label that has no fixed value on this size."""
        may_have_gpus = _may_have_gpus(instance)
        if key in _SELECTABLE_LABELS:
            return _SELECTABLE_LABELS[key]
        if key in (f"{_SKU}gpu-name", f"{_SKU}gpu-manufacturer") and not may_have_gpus:
            return ABSENT
        if key in (f"{_AKS}accelerator", "accelerator"):
            # AKS sets this label and Karpenter cannot choose nodes by it, so it counts as "late".
            vendor_limit = {"operator": "In", "values": _VENDORS_WITH_DRIVERS, "orAbsent": True}
            is_set = instance.vendor in _VENDORS_WITH_DRIVERS or may_have_gpus
            return Label("late", [vendor_limit]) if is_set else ABSENT
        if key in (f"{_SKU}name", f"{_SKU}family", TYPE_LABEL):
            others = {"operator": "NotIn", "values": ["N", *_sizes()]}
            return Label("unknown", [{"operator": "Exists"}, others])
        if SET_AT_LAUNCH.match(key) or key.startswith(("karpenter.azure.com/", _AKS)):
            return Label("unknown")
        if key in _OLD_LABELS:
            return Label("late")
        return late_label(key, instance, "azure", may_have_devices=may_have_gpus)

    def _resources(self, instance: Instance) -> dict[str, Amount]:
        unlisted = not_known(
            f"the table of GPU sizes has no figure for {instance.type or 'its size'}"
        )
        resources = {"cpu": unlisted, "memory": unlisted, "ephemeral-storage": self._disk()}
        if instance.vcpus:
            resources["cpu"] = estimated_cpu(instance.vcpus)
        if nominal := instance.memory_mib * MIB:
            why = "the system reserves some for itself"
            resources["memory"] = Amount(nominal * 86 // 100 - 3 * GIB, nominal, why)
        may_lack_driver = instance.vendor not in _VENDORS_WITH_DRIVERS or not self._installs_drivers
        for name in instance.accelerators:
            # If the table has no GPU count, the upper bound is 8, the most that any size has.
            amount = device_amount(instance.devices or 8, False, may_lack_driver)
            resources[name] = amount if instance.devices else unlisted._replace(high=amount.high)
        return resources

    def _disk(self) -> Amount:
        if self.node_class is None:
            remedy = "Give the pool's node class with --fleet."
            return Amount(GIB, math.inf, "its disk size is set in its node class", remedy)
        size = (self.node_class.get("osDiskSizeGB") or 128) * 10**9
        return disk_amount(size)._replace(high=size)

    def _other_resource(self, instance: Instance, name: str, wanted: Fraction) -> Amount:
        return unlisted_amount(
            instance,
            name,
            wanted,
            may_have_devices=_may_have_gpus(instance),
            is_static=self.is_static,
        )


def _may_have_gpus(instance: Instance) -> bool:
    """Say whether this is a size of the N family that the table lacks."""
    return not instance.vendor and instance.type.startswith("Standard_N")
