"""A Karpenter NodePool, as the machines that it may launch."""

import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from chartgen.diagnostics import Place, diagnostic
from chartgen.files.trees import Map, dig
from chartgen.fleet import requirements
from chartgen.fleet.demand import amounts, check_operators
from chartgen.fleet.hosts import (
    ABSENT,
    NONE,
    Amount,
    Fleet,
    Host,
    Label,
    Machine,
    Reason,
    exactly,
    label_map,
    not_known,
)
from chartgen.fleet.instances import (
    ACCELERATED_CATEGORIES,
    MIB,
    TYPE_LABEL,
    Instance,
    device_amount,
    instance,
    table,
    vendor_behind,
)
from chartgen.fleet.nodes import TAINT, checked_taints
from chartgen.fleet.overlays import Overlay, overlaid_capacity, overlay_remedy
from chartgen.fleet.requirements import by_key, holds, is_in, outcomes
from chartgen.kube.manifests import name_of

_SPEC = {"requirements": [requirements.SHAPE], "taints": [TAINT], "nodeClassRef": {}}
SHAPES: dict[str, Map] = {
    "NodePool": {
        "spec": {
            "template": {"metadata": {"labels": {}}, "spec": _SPEC},
            "limits": {},
            "replicas": int,
        }
    },
    "EC2NodeClass": {"spec": {"amiSelectorTerms": [{}], "blockDeviceMappings": [{}]}},
}
_POOL_LABEL = "karpenter.sh/nodepool"
_OS, _ARCH = "kubernetes.io/os", "kubernetes.io/arch"
_EXISTS = {"operator": "Exists"}
_FREE = (_ARCH, "karpenter.sh/capacity-type")  # Karpenter picks whichever value the pod wants.
_PLACED = re.compile(r"topology\.|kubernetes\.io/hostname|node\.kubernetes\.io/|karpenter\.")
_DEVICE_LABEL = re.compile(r"/instance-(gpu|accelerator)-")


def add_pool(
    fleet: Fleet, manifest: Map, place: Place, overlays: Sequence[Overlay], classes: dict[str, Map]
) -> None:
    pool = _Pool(manifest, classes)
    machines = [m for row in pool.instances() if (m := pool.machine(row, overlays, fleet))]
    limits = dict(pool.totals)
    sizes = [limits.pop("nodes", math.inf), dig(manifest, "spec", "replicas")]
    taints = checked_taints(dig(manifest, "spec", "template", "spec", "taints"))
    size = min(float(each) for each in sizes if each is not None)
    fleet.hosts.append(Host(pool.name, "pool", machines, taints, size, limits, pool.on_aws))
    if machines and all(
        pool.lacks_driver(instance(m.labels.get(TYPE_LABEL, ""))) for m in machines
    ):
        said = diagnostic("no-gpu-driver", place, group=pool.name, image=pool.image)
        fleet.diagnostics.append(said)


class _Pool:
    def __init__(self, manifest: Map, classes: dict[str, Map]) -> None:
        template = dig(manifest, "spec", "template")
        wanted = dig(template, "spec", "requirements") or ()
        check_operators(wanted)
        self.name = name_of(manifest)
        self._limits = by_key(wanted)
        self._labels = {
            _POOL_LABEL: self.name,
            "karpenter.sh/registered": "true",
            "karpenter.sh/initialized": "true",
            **label_map(dig(template, "metadata", "labels")),
        }
        reference = dig(template, "spec", "nodeClassRef") or {}
        group = str(reference.get("group") or reference.get("apiVersion") or "karpenter.k8s.aws")
        self.on_aws = "aws" in group
        self._prefix = "eks.amazonaws.com" if group.startswith("eks.") else "karpenter.k8s.aws"
        node_class = dig(classes.get(str(reference.get("name"))), "spec") or {}
        terms = node_class.get("amiSelectorTerms") or ()
        alias = next((str(term["alias"]) for term in terms if term.get("alias")), "")
        self._own_image = bool(terms) and not alias
        self.image = alias or str(node_class.get("amiFamily") or "")
        if not self._allows(_OS, "linux"):
            self.image = self.image or "Windows"
        self._is_windows = "windows" in self.image.lower()
        if self.image not in ("", "Custom"):
            self._labels.setdefault(_OS, "windows" if self._is_windows else "linux")
        disks = len(node_class.get("blockDeviceMappings") or ())
        data_disks = 1 if "bottlerocket" in self.image.lower() else 0
        self._extra_disks = max(disks - 1, data_disks)
        self.totals = amounts(dig(manifest, "spec", "limits"))

    def lacks_driver(self, row: Instance) -> bool:
        """Say whether the pool's image has no driver for this type's devices.

        AWS's own Linux images have drivers for NVIDIA and Neuron alone.
        """
        is_stock = bool(self.image) and not self._own_image
        served = row.vendor in ("nvidia", "aws") and not self._is_windows
        return is_stock and bool(row.accelerators) and not served

    def instances(self) -> Iterator[Instance]:
        """The table's types, and those outside it: by name, or else as one nameless type."""
        if not self.on_aws:
            yield Instance("")
            return
        yield from (row for row in table().values() if row.vcpus)
        if named := self._named(TYPE_LABEL):
            yield from (row for row in map(instance, named) if not row.vcpus)
            return
        families = self._named(f"{self._prefix}/instance-family")
        categories = self._named(f"{self._prefix}/instance-category")
        known = {row.family for row in table().values()}
        if families:
            yield from (Instance(family) for family in families if family not in known)
        elif not categories or not set(categories) <= set(ACCELERATED_CATEGORIES):
            yield Instance("")

    def machine(self, row: Instance, overlays: Sequence[Overlay], fleet: Fleet) -> Machine | None:
        """Describe the node that the pool would launch for an instance type.

        None if the pool's requirements rule the type out.
        """
        labels = {**dict(self._instance_labels(row)), **self._labels}
        machine = Machine(labels, {}, lambda key: self._other_label(row, key))
        machine.accelerators = row.accelerators
        machine.volume_limit = row.volume_limit(self._extra_disks)
        doubts = []
        for key, limits in self._limits.items():
            if key in labels or self._other_label(row, key) is ABSENT:
                if not all(holds(each, labels.get(key)) for each in limits):
                    return None
            elif row.vcpus and key.startswith(f"{self._prefix}/instance-"):
                doubts.append(Reason("unknown", f"requires {key}, which is not in the table"))
        capacity = {"cpu": row.vcpus, "memory": row.memory_mib * MIB, **row.device_counts()}
        for name, total in self.totals.items():
            if capacity.get(name, 0) > total:
                text = f"has a limit on {name} that is less than one node of a suitable type"
                doubts.append(Reason("no", text, "Raise the NodePool's limits.", near=True))
        machine.doubts = doubts
        overlaid = overlaid_capacity(overlays, lambda w: _may_meet(machine, w), fleet.diagnostics)
        machine.resources = self._resources(row, overlaid)
        machine.other_resource = lambda name, wanted: self._other_resource(row, name, wanted)
        return machine

    def _allows(self, key: str, value: str) -> bool:
        return all(holds(each, value) for each in self._limits.get(key, ()))

    def _named(self, key: str) -> list[str]:
        listing = (each for each in self._limits.get(key, ()) if each["operator"] == "In")
        return [str(value) for each in listing for value in each.get("values") or ()]

    def _instance_labels(self, row: Instance) -> Iterator[tuple[str, str]]:
        if not row.type:
            return
        generation = re.search(r"\d+", row.family)
        facts = {
            "family": row.family,
            "category": row.category,
            "generation": generation[0] if generation else "",
            "size": row.type.partition(".")[2],
            "cpu": row.vcpus,
            "memory": row.memory_mib,
        }
        if row.vendor:
            kind = "accelerator" if row.vendor == "aws" else "gpu"
            facts |= {f"{kind}-name": row.model, f"{kind}-manufacturer": row.vendor}
            facts |= {f"{kind}-count": str(row.devices), f"{kind}-memory": row.gpu_memory_mib}
        yield from ((f"{self._prefix}/instance-{k}", str(v)) for k, v in facts.items() if v)
        yield _ARCH, row.arch
        if facts["size"]:
            yield TYPE_LABEL, row.type

    def _other_label(self, row: Instance, key: str) -> Label:
        limits = self._limits.get(key, [])
        if self.on_aws and _DEVICE_LABEL.search(key) and not row.may_have_devices:
            return ABSENT
        if key == _OS:  # Only the node class, which was not given, could make it Windows.
            return Label("chosen", limits or [is_in(key, "linux")])
        if key.startswith(f"{self._prefix}/instance-") or key == TYPE_LABEL:
            return Label("unknown", [_EXISTS, *limits, *_not_accelerated(row, key)])
        if key in _FREE or limits:
            return Label("chosen", [_EXISTS, *limits] if key in _FREE else limits)
        late = row.late_label(key) if self.on_aws or not vendor_behind(key) else Label("late")
        foreign = self.on_aws and "azure" in key
        return Label("unknown") if _PLACED.match(key) and not foreign else late

    def _resources(self, row: Instance, overlaid: dict[str, Fraction]) -> dict[str, Amount]:
        resources = row.allocatable()
        if row.vcpus:
            pages = sum(size for name, size in overlaid.items() if name.startswith("hugepages-"))
            resources["memory"] = exactly(max(resources["memory"].low - pages, 0))
        resources |= {name: exactly(count) for name, count in overlaid.items()}
        for name, native in row.device_counts().items():
            if count := overlaid.get(name, native):
                resources[name] = device_amount(count, self.lacks_driver(row), self._own_image)
        return resources

    def _other_resource(self, row: Instance, name: str, wanted: Fraction) -> Amount:
        owner = vendor_behind(name)
        if name.startswith("vpc.amazonaws.com/") or (owner and row.may_have_devices):
            return not_known("the table of instance types does not say")
        if owner and not self.on_aws:
            return not_known("only AWS's instance types are modelled")
        if owner and owner != row.vendor:
            return NONE
        selector = is_in(TYPE_LABEL, row.type) if row.vcpus else is_in(_POOL_LABEL, self.name)
        why = "Karpenter launches no node for a resource that software makes"
        return Amount(0, 0, why, overlay_remedy(selector, name, wanted))


def _not_accelerated(row: Instance, key: str) -> list[Map]:
    """The nameless type is any type but the accelerated ones, which are machines of their own."""
    values = {
        TYPE_LABEL: list(table()),
        "instance-family": [each.family for each in table().values()],
        "instance-category": list(ACCELERATED_CATEGORIES),
    }.get(key if key == TYPE_LABEL else key.partition("/")[2])
    return [{"operator": "NotIn", "values": values}] if values and not row.type else []


def _may_meet(machine: Machine, wanted: Sequence[Map]) -> bool:
    for key, group in by_key(wanted).items():
        label = machine.other_label(key)
        if key in machine.labels or label.state in ("absent", "late"):
            if not all(holds(each, machine.labels.get(key)) for each in group):
                return False
        elif True not in outcomes(group, label):
            return False
    return True
