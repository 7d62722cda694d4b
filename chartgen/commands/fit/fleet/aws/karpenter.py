"""Describe the EC2 instances that Karpenter or EKS Auto Mode can launch, for `chartgen fit`."""

import math
import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property, partial

from chartgen.commands.fit.fleet.aws.instances import (
    ACCELERATED_CATEGORIES,
    GIB,
    MIB,
    TYPE_LABEL,
    Instance,
    device_amount,
    disk_amount,
    instance_named,
    table,
)
from chartgen.commands.fit.fleet.clouds import ARCH, CAPACITY_TYPE, OS, SET_AT_LAUNCH, Cloud, one_of
from chartgen.commands.fit.fleet.hosts import (
    ABSENT,
    Amount,
    Label,
    Machine,
    Reason,
    exactly,
    not_known,
)
from chartgen.commands.fit.fleet.late_labels import late_label
from chartgen.commands.fit.fleet.overlays import unlisted_amount
from chartgen.commands.fit.fleet.vendors import vendors_with_drivers
from chartgen.commands.fit.pods.demand import amounts
from chartgen.settings.machines import EFA
from chartgen.tree.paths import Map, dig

_DISK = {"deviceName": str, "ebs": {}}
SHAPES: dict[str, Map] = {
    "EC2NodeClass": {
        "spec": {
            "amiSelectorTerms": [{}],
            "blockDeviceMappings": [_DISK],
            "networkInterfaces": [{}],
            "kubelet": {"kubeReserved": {}, "systemReserved": {}},
        }
    },
    "NodeClass": {"spec": {"ephemeralStorage": {}}},
}
_DEVICE_LABEL = re.compile(r"/instance-(gpu|accelerator)-")
_VENDORS_WITH_DRIVERS = vendors_with_drivers("aws")


class Aws(Cloud):
    """Karpenter with an EC2NodeClass."""

    tolerates_devices = True
    prefix = "karpenter.k8s.aws"

    def machines(self) -> Iterator[Machine]:
        for instance in self._instances():
            yield Machine(
                {**dict(self._type_labels(instance)), **self._class_labels()},
                self._resources(instance),
                partial(self._other_label, instance),
                partial(self._other_resource, instance),
                instance.accelerators,
                instance.volume_limit(self._extra_disks()),
                capacity=instance.capacity(),
            )

    def image_without_driver(self, machine: Machine) -> str:
        instance = instance_named(machine.labels.get(TYPE_LABEL, ""))
        return self._image if self._lacks_driver(instance) else ""

    @cached_property
    def _spec(self) -> Map:
        return self.node_class or {}

    @cached_property
    def _alias(self) -> str:
        terms = self._spec.get("amiSelectorTerms") or ()
        return next((str(term["alias"]) for term in terms if term.get("alias")), "")

    @cached_property
    def _image(self) -> str:
        """The alias or family of the pool's AMI, or "" if that is not known."""
        if named := self._alias or self._spec.get("amiFamily"):
            return str(named)
        return "" if self.allows(OS, "linux") else "Windows"

    @property
    def _has_custom_image(self) -> bool:
        return bool(self._spec.get("amiSelectorTerms")) and not self._alias

    def _image_is(self, system: str) -> bool:
        return system in self._image.lower()

    def _lacks_driver(self, instance: Instance) -> bool:
        is_stock = bool(self._image) and not self._has_custom_image
        is_windows = self._image_is("windows")
        stock_has_driver = instance.vendor in _VENDORS_WITH_DRIVERS and not is_windows
        return is_stock and bool(instance.accelerators) and not stock_has_driver

    def _instances(self) -> Iterator[Instance]:
        """Yield the accelerated types of the table, and then the other types that the pool names.

        If the pool names no type or family, `Instance("")` stands for every unaccelerated type.
        """
        yield from (instance for instance in table().values() if instance.vcpus)
        if named := self.required_values(TYPE_LABEL):
            yield from (instance for instance in map(instance_named, named) if not instance.vcpus)
            return
        families = self.required_values(f"{self.prefix}/instance-family")
        categories = self.required_values(f"{self.prefix}/instance-category")
        known = {instance.family for instance in table().values()}
        if families:
            yield from (Instance(family) for family in families if family not in known)
        elif not categories or not set(categories) <= set(ACCELERATED_CATEGORIES):
            yield Instance("")

    def _type_labels(self, instance: Instance) -> Iterator[tuple[str, str]]:
        """Yield the labels that Karpenter derives from the instance type."""
        if not instance.type:
            return
        generation = re.search(r"\d+", instance.family)
        facts = {
            "family": instance.family,
            "category": instance.category,
            "generation": generation[0] if generation else "",
            "size": instance.type.partition(".")[2],
            "cpu": instance.vcpus,
            "memory": instance.memory_mib,
            "local-nvme": instance.local_nvme_gb,
        }
        if instance.vendor:
            kind = "accelerator" if instance.vendor == "aws" else "gpu"
            facts |= {f"{kind}-name": instance.model, f"{kind}-manufacturer": instance.vendor}
            facts |= {
                f"{kind}-count": str(instance.devices),
                f"{kind}-memory": instance.gpu_memory_mib,
            }
        for name, value in facts.items():
            if value:
                yield f"{self.prefix}/instance-{name}", str(value)
        if instance.hypervisor:
            yield f"{self.prefix}/instance-hypervisor", instance.hypervisor.removeprefix("none")
        yield ARCH, instance.arch
        if facts["size"]:
            yield TYPE_LABEL, instance.type

    def _class_labels(self) -> dict[str, str]:
        labels = {f"{self.prefix}/ec2nodeclass": self.class_name}
        if self._image not in ("", "Custom"):
            labels[OS] = "windows" if self._image_is("windows") else "linux"
        return labels

    def _other_label(self, instance: Instance, key: str) -> Label:
        """Describe a label that has no fixed value on this instance type."""
        if key == OS:  # The image is not known, so assume Linux unless the pool says otherwise.
            return Label("chosen", self.required.get(OS) or one_of("linux").limits)
        if key == ARCH:
            return one_of("amd64", "arm64")
        if key == CAPACITY_TYPE:
            if not self._spec or self._spec.get("capacityReservationSelectorTerms"):
                return one_of("on-demand", "spot", "reserved")
            return one_of("on-demand", "spot")
        if key.startswith(f"{self.prefix}/instance-") or key == TYPE_LABEL:
            no_device = _DEVICE_LABEL.search(key) and not instance.may_have_devices
            no_local_disk = key.endswith("/instance-local-nvme") and instance.local_nvme_gb == 0
            if no_device or no_local_disk:
                return ABSENT
            return Label("unknown", [{"operator": "Exists"}, *_unaccelerated_limits(instance, key)])
        if SET_AT_LAUNCH.match(key) or key.startswith(
            (f"{self.prefix}/", "k8s.io/cloud-provider-aws")
        ):
            return Label("unknown")
        # User data sets a label as key=value, or in Bottlerocket's TOML as "key" = "value".
        is_set_by_user_data = f"{key}=" in str(self._spec.get("userData")).replace('" = ', "=")
        if is_set_by_user_data:
            return Label("late")
        return late_label(key, instance, "aws", may_have_devices=instance.may_have_devices)

    def _extra_disks(self) -> int:
        disks = len(self._spec.get("blockDeviceMappings") or ())
        return max(disks - 1, 1 if self._image_is("bottlerocket") else 0)

    def _resources(self, instance: Instance) -> dict[str, Amount]:
        resources = instance.allocatable() | {"ephemeral-storage": self._disk(instance)}
        if instance.vcpus:
            resources |= self._left_by_kubelet(instance, resources)
        may_lack_driver = self._has_custom_image or instance.vendor not in _VENDORS_WITH_DRIVERS
        for name, count in instance.device_counts().items():
            if count or self.is_static:  # A node with a fraction of a GPU offers one.
                resources[name] = device_amount(
                    count or 1, self._lacks_driver(instance), may_lack_driver
                )
        if instance.efa is not None:
            resources[EFA] = exactly(self._efa_count(instance.efa))
        return resources

    def _left_by_kubelet(
        self, instance: Instance, defaults: dict[str, Amount]
    ) -> dict[str, Amount]:
        """Adjust Karpenter's estimates of CPU and memory to the node class's kubelet settings."""
        kubelet = self._spec.get("kubelet") or {}
        reserved = [kubelet.get(key) or {} for key in ("kubeReserved", "systemReserved")]
        if not (any(reserved) or kubelet.keys() & {"maxPods", "evictionHard", "podsPerCore"}):
            return {"memory": exactly(defaults["memory"].low)}
        why = "that depends on the kubelet settings of the node class"
        sizes = {"cpu": instance.vcpus, "memory": instance.memory_mib * MIB}
        try:
            reserved = [amounts(each) for each in reserved]
            at_max_pods = instance.allocatable(
                max(int(str(kubelet.get("maxPods") or 0)), instance.max_pods)
            )
        except ValueError:  # A setting may be an expression, whose result is not known here.
            return {name: Amount(0, size, why) for name, size in sizes.items()}
        left = {}
        for name, size in sizes.items():
            total_reserved = sum(reservation.get(name, 0) for reservation in reserved)
            least = max(at_max_pods[name].low - total_reserved, 0)
            left[name] = Amount(least, size, why)
        return left

    def _efa_count(self, supported: int) -> int:
        interfaces = self._spec.get("networkInterfaces")
        if interfaces is None:
            return supported
        return min(
            supported, sum(interface.get("interfaceType") == "efa-only" for interface in interfaces)
        )

    def _disk(self, instance: Instance) -> Amount:
        if self.node_class is None:
            remedy = "Give the pool's node class with --fleet."
            return Amount(GIB, math.inf, "its disk size is set in its node class", remedy)
        if self._spec.get("instanceStorePolicy") == "RAID0" and instance.local_nvme_gb != 0:
            if instance.local_nvme_gb is None:
                return Amount(GIB, math.inf, "the size of its local disks is not known")
            return disk_amount(instance.local_nvme_gb * 10**9)
        return disk_amount(amounts({"volumeSize": self._volume_size()})["volumeSize"])

    def _volume_size(self) -> object:
        """Find the size of the EBS volume that holds the pods' ephemeral storage."""
        if self._image_is("windows"):
            device, default_size = "/dev/sda1", "50Gi"
        elif self._image_is("bottlerocket"):
            device, default_size = "/dev/xvdb", "20Gi"
        else:
            device, default_size = "/dev/xvda", "20Gi"
        disks = self._spec.get("blockDeviceMappings") or []
        candidates = [disk for disk in disks if disk.get("rootVolume")]
        if self._image_is("custom"):
            candidates += disks[-1:]
        candidates += [disk for disk in disks if disk.get("deviceName") == device]
        for disk in candidates:
            if size := dig(disk, "ebs", "volumeSize"):
                return size
        return default_size

    def _other_resource(self, instance: Instance, name: str, wanted: Fraction) -> Amount:
        if name.startswith("vpc.amazonaws.com/"):
            return not_known("the table of instance types does not say")
        if name in instance.accelerators and wanted > 1:
            return Amount(0, 1)  # No overlay can make several GPUs of a fraction of one.
        return unlisted_amount(
            instance,
            name,
            wanted,
            may_have_devices=instance.may_have_devices,
            is_static=self.is_static,
        )


class AutoMode(Aws):
    """EKS Auto Mode: AWS's own Karpenter, with its own labels and image."""

    prefix = "eks.amazonaws.com"

    def machines(self) -> Iterator[Machine]:
        for machine in super().machines():
            instance = instance_named(machine.labels.get(TYPE_LABEL, ""))
            if instance.vendor and instance.vendor not in _VENDORS_WITH_DRIVERS:
                text = (
                    f"may not launch {instance.family}: Auto Mode has drivers for NVIDIA and Neuron"
                )
                machine.standing_reasons = [
                    Reason("unknown", text, "Use a node group for these devices.")
                ]
            yield machine

    def _class_labels(self) -> dict[str, str]:
        return {
            OS: "linux",
            f"{self.prefix}/compute-type": "auto",
            f"{self.prefix}/nodeclass": self.class_name,
        }

    def _left_by_kubelet(
        self, instance: Instance, defaults: dict[str, Amount]
    ) -> dict[str, Amount]:
        # Auto Mode allows at most 110 pods on a node, so less memory may be reserved for them.
        most = instance.allocatable(min(instance.max_pods, 110))["memory"].high
        return {"memory": defaults["memory"]._replace(high=most)}

    def _disk(self, instance: Instance) -> Amount:
        if self.node_class is None:
            return super()._disk(instance)
        size = amounts({"size": dig(self._spec, "ephemeralStorage", "size") or "80Gi"})["size"]
        disk = disk_amount(size)
        if instance.local_nvme_gb == 0:
            return disk
        most = math.inf
        if instance.local_nvme_gb is not None:
            most = max(int(size), instance.local_nvme_gb * 10**9)
        return Amount(disk.low, most, "Auto Mode may use the type's local disks")

    def _other_resource(self, instance: Instance, name: str, wanted: Fraction) -> Amount:
        if name in instance.accelerators:
            return Amount(0, 1, "Auto Mode may not count a fraction of a GPU")
        amount = super()._other_resource(instance, name, wanted)
        # The remedy would be a NodeOverlay, which needs a feature gate that only AWS can turn on.
        if amount.remedy:
            return not_known("what Auto Mode knows of this resource is not modelled")
        return amount


def _unaccelerated_limits(instance: Instance, key: str) -> list[Map]:
    """Rule out accelerated types, families and categories as label values of `Instance("")`.

    That instance stands only for the unaccelerated types, since each accelerated type has its own
    Machine.
    """
    if instance.type:
        return []
    name = key.partition("/")[2]
    if key == TYPE_LABEL:
        values = list(table())
    elif name == "instance-family":
        values = [accelerated.family for accelerated in table().values()]
    elif name == "instance-category":
        values = list(ACCELERATED_CATEGORIES)
    else:
        return []
    return [{"operator": "NotIn", "values": values}]
