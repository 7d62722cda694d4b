"""Describe the nodes that an eksctl ClusterConfig's node groups would have, for `chartgen fit`."""

import math
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from fractions import Fraction

from chartgen.commands.fit.fleet.aws.instances import (
    EC2_TYPE,
    GIB,
    TYPE_LABEL,
    Instance,
    device_amount,
    disk_amount,
    instance_named,
)
from chartgen.commands.fit.fleet.hosts import (
    NONE,
    Amount,
    Host,
    Label,
    Machine,
    Reason,
    exactly,
    label_map,
    label_text,
    not_known,
)
from chartgen.commands.fit.fleet.late_labels import late_label
from chartgen.commands.fit.fleet.nodes import TAINT, checked_taints
from chartgen.commands.fit.fleet.requirements import BETA_LABELS, is_in, with_beta_labels
from chartgen.commands.fit.fleet.vendors import vendor_entry, vendor_providing, vendors_with_drivers
from chartgen.diagnostics import Diagnostic, Place, diagnostic
from chartgen.kube.field_types import shape_problems
from chartgen.kube.manifests import name_of
from chartgen.settings.machines import EFA
from chartgen.tree.paths import Map, dig

_GROUP: Map = {
    **dict.fromkeys(("name", "instanceType", "amiFamily", "ami"), str),
    **dict.fromkeys(("minSize", "maxSize", "desiredCapacity", "maxPodsPerNode", "volumeSize"), int),
    "efaEnabled": bool,
    "instanceTypes": [str],
    "instancesDistribution": {"instanceTypes": [str]},
    "availabilityZones": [str],
    "additionalVolumes": [{}],
    "labels": {},
    "taints": None,
}
SHAPE: Map = {"nodeGroups": [_GROUP], "managedNodeGroups": [_GROUP], "availabilityZones": [str]}
_ZONE = "topology.kubernetes.io/zone"
_SET_BY_AWS = re.compile(
    r"(^|\.)(kubernetes\.io|k8s\.io|k8s\.aws|amazonaws\.com|aws\.com|eksctl\.io)/|^node-lifecycle$"
)
# Labels under those domains that no node of an eksctl group has.
_NEVER_ON_EKSCTL_NODES = re.compile(
    r"karpenter|/instance-(gpu|accelerator)|/accelerator$|^node-role\."
)
_BOOT_SCRIPTS = ("overrideBootstrapCommand", "preBootstrapCommands", "bottlerocket")
_KNOWN_AMI_FAMILIES = re.compile(r"amazonlinux2(023)?|bottlerocket(fips)?|ubuntu.*|windows.*")


def cluster_hosts(config: Map, place: Place, diagnostics: list[Diagnostic]) -> Iterator[Host]:
    """Yield a host for each node group, and warn of images without a GPU driver.

    Auto Mode, Karpenter, hybrid nodes and Fargate each get a host whose nodes are unknown.
    """
    for key in ("nodeGroups", "managedNodeGroups"):
        for index, entry in enumerate(config.get(key) or ()):
            group = _Group(config, entry, f"{key}-{index}", managed=key == "managedNodeGroups")
            yield group.host()
            if any(group.lacks_driver(instance) for instance in group.instances):
                warning = diagnostic("no-gpu-driver", place, group=group.name, image=group.image)
                diagnostics.append(warning)
    if dig(config, "autoModeConfig", "enabled"):
        yield _undescribed_host("auto-mode", "Give its NodePools with --fleet.")
    if config.get("karpenter"):
        yield _undescribed_host("karpenter", "Give its NodePools with --fleet.")
    if config.get("remoteNetworkConfig"):
        yield _undescribed_host("hybrid-nodes", "Check them with --cluster.")
    if config.get("fargateProfiles"):
        fargate = _undescribed_host("fargate", "")
        # Fargate has no extended resources, such as nvidia.com/gpu.
        fargate.machines[0].other_resource = lambda name, _: NONE if "/" in name else not_known("")
        yield fargate


def _undescribed_host(name: str, remedy: str) -> Host:
    """Make a host for nodes that a ClusterConfig enables but does not describe."""
    reason = Reason("unknown", "is not described in a ClusterConfig", remedy)
    machine = Machine(
        {},
        {},
        lambda _: Label("unknown"),
        lambda _, __: not_known("it is not described", remedy),
        standing_reasons=[reason],
    )
    return Host(name, "group", [machine], max_nodes=math.inf)


class _Group:
    """One entry of `nodeGroups` or `managedNodeGroups`."""

    def __init__(self, config: Map, entry: Map, fallback_name: str, *, managed: bool) -> None:
        self._config, self._entry, self._managed = config, entry, managed
        self.name = entry.get("name") or fallback_name
        for key in entry.keys() - _GROUP.keys():
            for meant in get_close_matches(key, _GROUP, n=1, cutoff=0.9):
                raise ValueError(f"the group {self.name} has the key '{key}'; write '{meant}'")
        self.image = entry.get("amiFamily") or "AmazonLinux2023"
        self._family = self.image.lower()
        self._is_bottlerocket = self._family.startswith("bottlerocket")
        self._has_custom_image = (entry.get("ami") or "").startswith(("ami-", "resolve:"))
        self.instances = [
            # Anything but a type's name, such as ${TYPE}, means that the type is not known.
            instance_named(name if EC2_TYPE.fullmatch(name) else "")
            for name in self._types()
        ]
        self._boot_script = " ".join(str(entry.get(key) or "") for key in _BOOT_SCRIPTS).strip()

    def host(self) -> Host:
        machines = [self._machine(instance) for instance in self.instances]
        return Host(
            self.name,
            "group",
            machines,
            checked_taints(self._taints()),
            self._max_nodes(),
            tolerates_devices=True,
        )

    def lacks_driver(self, instance: Instance) -> bool:
        """Say whether the instance has devices for which the group's stock image has no driver."""
        if not instance.accelerators or self._has_custom_image:
            return False
        with_drivers = vendors_with_drivers("aws")
        if self._family.startswith(("windows", "ubuntu")) or instance.vendor not in with_drivers:
            return True
        # eksctl picks one image for the group, to suit the first type that has a stock driver.
        # If that is a metal type, eksctl does not recognise it and picks an image without drivers.
        first = next(each for each in self.instances if each.vendor in with_drivers)
        arm_on_al2 = self._family == "amazonlinux2" and instance.arch == "arm64"
        return instance.vendor != first.vendor or first.type.endswith(".metal") or arm_on_al2

    def _types(self) -> Sequence[str]:
        entry = self._entry
        listed = entry.get("instanceTypes") or dig(entry, "instancesDistribution", "instanceTypes")
        if listed:
            return list(listed)
        if entry.get("instanceType") not in (None, "", "mixed"):
            return [entry["instanceType"]]
        if entry.get("instanceSelector") or entry.get("launchTemplate"):
            return [""]  # The file does not say which type.
        return ["m5.large"]  # eksctl's default.

    def _max_nodes(self) -> int:
        """Return the most nodes that the group can have. eksctl's default is 2."""
        sizes = (self._entry.get(key) for key in ("maxSize", "desiredCapacity", "minSize"))
        size = next((each for each in sizes if each is not None), 2)
        may_grow_to_one = self._managed and self._entry.get("maxSize") is None
        return 1 if size == 0 and may_grow_to_one else size

    def _taints(self) -> list[Map]:
        """List the taints, which eksctl takes as a list or as a map of key to "value:effect"."""
        taints = self._entry.get("taints") or []
        if isinstance(taints, dict):
            as_list = []
            for key, text in taints.items():
                value, _, effect = label_text(text).rpartition(":")
                as_list.append({"key": key, "value": value, "effect": effect})
            return as_list
        for problem in shape_problems(self._entry, {"taints": [TAINT]}, f"{self.name}: "):
            raise ValueError(problem)
        return list(taints)

    def _machine(self, instance: Instance) -> Machine:
        extra_disks = len(self._entry.get("additionalVolumes") or ())
        if self._is_bottlerocket:
            extra_disks += 1  # Its data disk.
        resources = instance.allocatable(self._entry.get("maxPodsPerNode") or 0)
        for name, count in instance.device_counts().items():
            resources[name] = self._device_amount(instance, count)
        resources |= {"ephemeral-storage": self._disk(instance), EFA: self._efa_amount()}
        labels = {**dict(self._labels(instance)), **label_map(self._entry.get("labels"))}
        return Machine(
            with_beta_labels(labels),
            resources,
            lambda key: self._other_label(instance, BETA_LABELS.get(key, key)),
            lambda name, wanted: _other_resource(instance, name, wanted),
            instance.accelerators,
            instance.volume_limit(extra_disks),
        )

    def _disk(self, instance: Instance) -> Amount:
        if self._entry.get("launchTemplate"):
            return Amount(GIB, math.inf, "its launch template sets the disk size")
        disk = disk_amount((self._entry.get("volumeSize") or 80) * GIB)
        other_disks = instance.local_nvme_gb != 0 or self._entry.get("additionalVolumes")
        if other_disks and (self._boot_script or self._has_custom_image):
            return Amount(disk.low, math.inf, "its image or boot commands may add other disks")
        return disk

    def _efa_amount(self) -> Amount:
        """Say how many Elastic Fabric Adapter (EFA) interfaces each node has."""
        if self._entry.get("launchTemplate"):
            return not_known("its launch template sets the network interfaces")
        for instance in self.instances:
            if instance.efa == 0:
                return Amount(0, 0, f"{instance.type} has no EFA adapter")
        if not self._entry.get("efaEnabled"):
            if not any(each.may_have_devices or each.accelerators for each in self.instances):
                return Amount(0, 0, "EFA is off")
            return Amount(0, 0, "EFA is off", "Set efaEnabled: true on the node group.")
        # Every node gets as many interfaces as the type that supports the fewest.
        counts = [each.efa for each in self.instances if each.efa is not None]
        if len(counts) < len(self.instances):
            return Amount(1, math.inf, "the table of instance types does not say how many")
        return exactly(min(counts))

    def _device_amount(self, instance: Instance, count: int) -> Amount:
        is_neuron_on_bottlerocket = instance.vendor == "aws" and self._is_bottlerocket
        is_unknown_family = not _KNOWN_AMI_FAMILIES.fullmatch(self._family)
        may_lack_driver = (
            self._has_custom_image
            or bool(self._entry.get("launchTemplate"))
            or is_neuron_on_bottlerocket
            or is_unknown_family
        )
        # A node with a fraction of a GPU offers one.
        return device_amount(max(count, 1), self.lacks_driver(instance), may_lack_driver)

    def _labels(self, instance: Instance) -> Iterator[tuple[str, str]]:
        yield "kubernetes.io/os", "windows" if self._family.startswith("windows") else "linux"
        yield "alpha.eksctl.io/cluster-name", name_of(self._config)
        yield "alpha.eksctl.io/nodegroup-name", self.name
        if region := dig(self._config, "metadata", "region"):
            yield "topology.kubernetes.io/region", str(region)
        if instance.type:
            yield TYPE_LABEL, instance.type
            yield "kubernetes.io/arch", instance.arch
        if self._managed:
            yield "eks.amazonaws.com/nodegroup", self.name
            capacity_type = "SPOT" if self._entry.get("spot") else "ON_DEMAND"
            yield "eks.amazonaws.com/capacityType", capacity_type
        version = re.fullmatch(r"1\.(\d+)", str(dig(self._config, "metadata", "version")))
        image_sets_gpu_label = (
            self._family == "amazonlinux2023" and version and int(version[1]) >= 35
        )
        label = vendor_entry(instance.vendor).get("eksLabel")
        if image_sets_gpu_label and label and self._device_amount(instance, 1).low:
            yield label, "true"

    def _other_label(self, instance: Instance, key: str) -> Label:
        """Describe a label that has no fixed value on the group's nodes."""
        zones = self._entry.get("availabilityZones") or self._config.get("availabilityZones")
        if key == _ZONE and zones:
            return Label("chosen", [is_in(key, *zones)])
        label = late_label(key, instance, "aws", may_have_devices=instance.may_have_devices)
        if key in self._boot_script and label.state == "absent":
            return Label("late")
        if label.state == "late" or vendor_providing(key):
            return label if instance.type else Label("late")
        if _SET_BY_AWS.search(key) and not _NEVER_ON_EKSCTL_NODES.search(key):
            return Label("unknown")
        return label


def _other_resource(instance: Instance, name: str, _: Fraction) -> Amount:
    """Say how much a node has of a resource that its instance type does not list."""
    if name.startswith("hugepages-"):
        return not_known("hugepages are reserved by software on the node")
    resource_vendor = vendor_providing(name)
    if not instance.type:
        return not_known(
            "the file does not name its instance type", "List the types in instanceTypes."
        )
    if resource_vendor and resource_vendor != instance.vendor and not instance.may_have_devices:
        return NONE
    return not_known("that depends on the device plugins that you install")
