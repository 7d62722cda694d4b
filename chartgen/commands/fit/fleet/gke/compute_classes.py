"""Describe the nodes that GKE may create for a ComputeClass, for `chartgen fit`."""

import re
from collections.abc import Iterator
from fractions import Fraction

from chartgen.commands.fit.fleet.aws.instances import TYPE_LABEL, Instance, estimated_cpu
from chartgen.commands.fit.fleet.clouds import OS, one_of
from chartgen.commands.fit.fleet.hosts import (
    ABSENT,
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
from chartgen.commands.fit.fleet.requirements import BETA_LABELS, is_placeholder, with_beta_labels
from chartgen.commands.fit.fleet.vendors import vendor_entry, vendor_providing, vendor_table
from chartgen.kube.manifests import name_of
from chartgen.tree.paths import Map, dig

_NODES = {"nodeLabels": {}, "taints": [TAINT]}
_PRIORITY: Map = {
    **_NODES,
    "machineType": str,
    "machineFamily": str,
    "spot": bool,
    "nodepools": [str],
    "location": {"zones": [str]},
    "gpu": {"type": str, "count": None, "gpuSharing": {}},
    "tpu": {"type": str, "count": None},
}
SHAPE: Map = {
    "spec": {
        "priorities": [_PRIORITY],
        "priorityDefaults": {"location": {"zones": [str]}},
        "nodePoolConfig": _NODES,
        "nodePoolAutoCreation": {"enabled": bool},
        "autopilot": {"enabled": bool},
        "whenUnsatisfiable": str,
    }
}
_GKE = "cloud.google.com/"
CLASS_LABEL, SPOT_LABEL = f"{_GKE}compute-class", f"{_GKE}gke-spot"
# Each kind of device that a priority can ask for ("gpu" or "tpu"), with its vendor.
_VENDORS = {each["gke"]["key"]: name for name, each in vendor_table().items() if "gke" in each}
_RESOURCES = {kind: vendor_entry(name)["resource"] for kind, name in _VENDORS.items()}
_SET_BY_GKE = re.compile(r"(^|\.)(google\.com|gke\.io)/|^((node|topology)\.)?kubernetes\.io/")
# The machine families that come with each kind of device, or can have it attached.
_FAMILIES = {
    kind: re.compile(vendor_entry(name)["gke"]["families"]) for kind, name in _VENDORS.items()
}
_TYPE_WITH_CPU_COUNT = re.compile(r"\w+-(?:standard|highcpu|highmem)-(\d{1,4})(-\w+)?")
_MOST_GPUS = 16


def class_host(manifest: Map) -> Host:
    """Make a host with a machine for each of the class's `priorities`, and for its fallback."""
    name, spec = name_of(manifest), manifest.get("spec") or {}
    fallback = spec.get("whenUnsatisfiable")
    if fallback not in (None, "ScaleUpAnyway", "DoNotScaleUp"):
        raise ValueError(f"whenUnsatisfiable is '{fallback}'; write ScaleUpAnyway or DoNotScaleUp")
    machines = [
        _Priority(name, spec, priority).machine() for priority in spec.get("priorities") or [{}]
    ]
    if fallback == "ScaleUpAnyway":
        machine = _Priority(name, spec, {}).machine()
        machine.standing_reasons = [Reason("unknown", "falls back to a machine of GKE's choosing")]
        machines.append(machine)
    taints = checked_taints(dig(spec, "nodePoolConfig", "taints"))
    return Host(name, "pool", machines, taints, float("inf"), tolerates_devices=True)


class _Priority:
    """One entry of a ComputeClass's `priorities`, which GKE also calls a rule."""

    def __init__(self, name: str, spec: Map, rule: Map) -> None:
        self._name, self._spec, self._rule = name, spec, rule
        self._type = _known_text(rule.get("machineType"))
        self._family = self._type.partition("-")[0] or _known_text(rule.get("machineFamily"))
        self._kind = next((kind for kind in _RESOURCES if rule.get(kind)), "")
        self._device: Map = rule.get(self._kind) or {}
        self._model = _known_text(self._device.get("type"))
        count = _known_text(self._device.get("count"))
        if count and not re.fullmatch("[0-9]{1,6}", count):
            raise ValueError(f"{self._kind}.count is '{count}'; write a whole number, such as 1")
        self._count = int(count or 0)

    def machine(self) -> Machine:
        devices = {}
        if self._kind:
            devices[_RESOURCES[self._kind]] = self._device_amount()
        resources = dict(devices)
        cores = _TYPE_WITH_CPU_COUNT.fullmatch(self._type)
        if cores:
            resources["cpu"] = estimated_cpu(int(cores[1]))
        taints = checked_taints(self._rule.get("taints"))
        for resource in devices:
            taints.append({"key": resource, "value": "present", "effect": "NoSchedule"})
        return Machine(
            with_beta_labels(dict(self._labels())),
            resources,
            lambda key: self._other_label(BETA_LABELS.get(key, key)),
            self._other_resource,
            frozenset(devices),
            standing_reasons=list(self._undescribed_pool_reasons()),
            taints=taints,
        )

    def _undescribed_pool_reasons(self) -> Iterator[Reason]:
        auto_creation_flags = (
            dig(self._spec, key, "enabled") for key in ("nodePoolAutoCreation", "autopilot")
        )
        if self._rule.get("nodepools") or not any(auto_creation_flags):
            remedy = "Check those pools' nodes with --cluster."
            yield Reason("unknown", "uses node pools that it does not describe", remedy)

    def _may_have(self, kind: str) -> bool:
        """Say whether the machine has this kind of device, or the rule does not exclude it."""
        if self._kind:
            return self._kind == kind
        if self._family:
            return bool(_FAMILIES[kind].match(self._family))
        return not self._rule.get("podFamily")

    def _device_amount(self) -> Amount:
        if not self._count:
            return not_known(f"the class gives no number in {self._kind}.count")
        if self._device.get("gpuSharing"):
            return Amount(1, float("inf"), "its GPUs are shared or partitioned")
        if self._kind == "gpu" and not self._type:
            why = f"the class promises {self._count}, and names no machineType"
            return Amount(self._count, max(self._count, _MOST_GPUS), why)
        return exactly(self._count)

    def _labels(self) -> Iterator[tuple[str, str]]:
        facts = {
            OS: "linux",
            CLASS_LABEL: self._name,
            TYPE_LABEL: self._type,
            f"{_GKE}machine-family": self._family,
            SPOT_LABEL: "true" if self._rule.get("spot") else "",
        }
        if self._kind == "gpu":
            facts[f"{_GKE}gke-accelerator"] = self._model
        elif self._kind == "tpu":
            facts[f"{_GKE}gke-tpu-accelerator"] = self._model
            facts[f"{_GKE}gke-tpu-topology"] = _known_text(self._device.get("topology"))
        if self._count and self._type:
            facts[f"{_GKE}gke-accelerator-count"] = str(self._count)
        for key, value in facts.items():
            if value:
                yield key, value
        for holder in (self._spec.get("nodePoolConfig"), self._rule):
            yield from label_map(dig(holder, "nodeLabels")).items()

    def _other_label(self, key: str) -> Label:
        """Describe a label that has no fixed value on this rule's nodes."""
        for kind, name in _VENDORS.items():
            device_label = vendor_entry(name)["gke"]["label"]
            if key == _GKE + device_label and self._kind == kind:
                return Label("unknown", [{"operator": "Exists"}])
            if key == _GKE + device_label and not self._may_have(kind):
                return ABSENT
        if key == SPOT_LABEL and self._rule.get("spot") is False:
            return ABSENT
        default_zones = dig(self._spec, "priorityDefaults", "location", "zones")
        zones = dig(self._rule, "location", "zones") or default_zones
        if key == "topology.kubernetes.io/zone" and zones:
            return one_of(*zones)
        if _SET_BY_GKE.search(key) or self._rule.get("nodepools"):
            return Label("unknown")
        instance = Instance("", _VENDORS["gpu"] if self._may_have("gpu") else "", self._model)
        late = late_label(key, instance, "gke", may_have_devices=False)
        return late if late is ABSENT else late._replace(state="unknown")

    def _other_resource(self, name: str, _: Fraction) -> Amount:
        resource_vendor = vendor_providing(name)
        kind = dig(vendor_entry(resource_vendor), "gke", "key")
        if resource_vendor and not (kind and self._may_have(kind)):
            return NONE
        return not_known("the class does not say how much a node has")


def _known_text(value: object) -> str:
    """Return a field's text, or "" if it is still a placeholder."""
    return "" if is_placeholder(value) else label_text(value)
