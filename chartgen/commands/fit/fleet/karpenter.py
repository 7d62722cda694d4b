"""Read a Karpenter NodePool, and list the instance types that it can launch.

A pool is static if it sets `replicas`: it then keeps a fixed number of nodes.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from chartgen.commands.fit.fleet.aws import karpenter as karpenter_aws
from chartgen.commands.fit.fleet.aws.instances import EC2_TYPE, TYPE_LABEL
from chartgen.commands.fit.fleet.azure import karpenter as karpenter_azure
from chartgen.commands.fit.fleet.clouds import Cloud
from chartgen.commands.fit.fleet.hosts import ABSENT, Fleet, Host, Label, Machine, Reason, label_map
from chartgen.commands.fit.fleet.nodes import TAINT, checked_taints
from chartgen.commands.fit.fleet.overlays import (
    FEATURE_GATE_REMEDY,
    Overlay,
    apply_overlays,
    overlay_by_resource,
    possible_capacities,
)
from chartgen.commands.fit.fleet.requirements import (
    BETA_LABELS,
    by_key,
    holds,
    is_placeholder,
    outcomes,
    with_beta_labels,
)
from chartgen.commands.fit.pods.demand import amounts, check_operators
from chartgen.diagnostics import Place, diagnostic
from chartgen.kube.manifests import name_of
from chartgen.kube.quantities import format_quantity
from chartgen.kube.shapes import EXPRESSION
from chartgen.tree.paths import Map, dig

_SPEC = {"requirements": [EXPRESSION], "taints": [TAINT], "nodeClassRef": {}}
SHAPES: dict[str, Map] = {
    "NodePool": {
        "spec": {
            "template": {"metadata": {"labels": {}}, "spec": _SPEC},
            "limits": {},
            "replicas": int,
        }
    },
    **karpenter_aws.SHAPES,
    **karpenter_azure.SHAPES,
}
# Each kind of node class, with its API group and its cloud.
CLOUDS: dict[str, tuple[str, type[Cloud]]] = {
    "EC2NodeClass": ("karpenter.k8s.aws", karpenter_aws.Aws),
    "NodeClass": ("eks.amazonaws.com", karpenter_aws.AutoMode),
    "AKSNodeClass": ("karpenter.azure.com", karpenter_azure.Azure),
}
_HARDWARE_LABEL = re.compile(r"/(instance|sku)-")
_STATIC_POOL_REASON = Reason(
    "unknown",
    "has a fixed number of nodes, which Karpenter starts only with its StaticCapacity feature gate",
    "Turn the gate on, and give the NodePool as `kubectl get -o yaml` prints it once it has nodes.",
)

NodeClasses = Mapping[str, Mapping[str, Map]]  # By kind, and then by name.


def add_pool(
    fleet: Fleet, manifest: Map, place: Place, overlays: Sequence[Overlay], classes: NodeClasses
) -> None:
    """Add a NodePool to the fleet, with a machine for each instance type that it allows."""
    pool = _NodePool(manifest, classes)
    machines = []
    for cloud_machine in pool.cloud.machines():
        if machine := pool.narrowed(cloud_machine):
            machines.append(machine)
    if pool.cloud.is_static:
        overlays = ()
    for machine in machines:
        winners = overlay_by_resource(machine, overlays, fleet.diagnostics)
        limit_reasons = pool.limit_reasons(machine, winners)
        machine.standing_reasons = [*machine.standing_reasons, *limit_reasons]
        apply_overlays(machine, winners)
    limits = dict(pool.limits)
    node_limits = [limits.pop("nodes", math.inf), dig(manifest, "spec", "replicas")]
    taints = checked_taints(dig(manifest, "spec", "template", "spec", "taints"))
    max_nodes = min(float(limit) for limit in node_limits if limit is not None)
    # A static pool starts its nodes without looking at any pod, as a node group does.
    host = Host(pool.name, "group" if pool.cloud.is_static else "pool", machines, taints, max_nodes)
    host.min_values = pool.min_values
    fleet.hosts.append(replace(host, limits=limits, tolerates_devices=pool.cloud.tolerates_devices))
    driverless_images = [pool.cloud.image_without_driver(machine) for machine in machines]
    if driverless_images and all(driverless_images):
        warning = diagnostic("no-gpu-driver", place, group=pool.name, image=driverless_images[0])
        fleet.diagnostics.append(warning)


class _NodePool:
    def __init__(self, manifest: Map, classes: NodeClasses) -> None:
        template = dig(manifest, "spec", "template")
        requirements = dig(template, "spec", "requirements") or ()
        check_operators(requirements)
        self.name = name_of(manifest)
        self.limits = amounts(dig(manifest, "spec", "limits"))
        self.min_values: dict[str, int] = {}
        for requirement in requirements:
            if isinstance(requirement.get("minValues"), int):
                self.min_values[str(requirement.get("key"))] = requirement["minValues"]
        with_placeholders = [
            requirement
            for requirement in requirements
            if any(map(is_placeholder, requirement.get("values") or ()))
        ]
        self._required = by_key(
            [
                _normalised(requirement)
                for requirement in requirements
                if requirement not in with_placeholders
            ]
        )
        self._labels = {
            "karpenter.sh/nodepool": self.name,
            "karpenter.sh/registered": "true",
            "karpenter.sh/initialized": "true",
            **label_map(dig(template, "metadata", "labels")),
        }
        reference = dig(template, "spec", "nodeClassRef") or {}
        kind = _node_class_kind(reference, classes, self._hinted_api_groups())
        api_group, cloud_type = CLOUDS.get(kind, ("", Cloud))
        class_name = str(reference.get("name"))
        node_class = classes.get(kind, {}).get(class_name)
        is_static = dig(manifest, "spec", "replicas") is not None
        spec = node_class and (node_class.get("spec") or {})
        self.cloud = cloud_type(self._required, spec, class_name, is_static)
        self._reasons_on_every_machine = [
            Reason("unknown", f"has a placeholder in its requirement on {requirement.get('key')}")
            for requirement in with_placeholders
        ]
        other_prefixes = tuple(f"{group}/" for group, _ in CLOUDS.values() if group != api_group)
        for key in self._required:
            if api_group and key.startswith(other_prefixes):
                text = f"requires {key}, but its own labels start with {api_group}"
                self._reasons_on_every_machine.append(Reason("unknown", text))
        if is_static and not dig(manifest, "status", "nodes"):
            self._reasons_on_every_machine.append(_STATIC_POOL_REASON)

    def narrowed(self, offered: Machine) -> Machine | None:
        """Apply the pool's labels and requirements to a machine that the cloud offers.

        Return None if the pool's requirements or labels rule the machine out.
        """
        if any(offered.labels.get(key, value) != value for key, value in self._labels.items()):
            return None
        labels = with_beta_labels({**offered.labels, **self._labels})
        reasons = [*offered.standing_reasons, *self._reasons_on_every_machine]
        for key, requirements in self._required.items():
            label = offered.other_label(key)
            # Karpenter adds a missing label that the pool requires, unless the label describes
            # hardware. So a missing hardware label is judged as it is, like a fixed one.
            if key in labels or (label is ABSENT and _HARDWARE_LABEL.search(key)):
                if not all(holds(requirement, labels.get(key)) for requirement in requirements):
                    return None
            elif label.state in ("chosen", "unknown"):
                possible_results = outcomes(requirements, label)
                if True not in possible_results:
                    return None
                if False in possible_results and offered.capacity and _HARDWARE_LABEL.search(key):
                    reasons.append(Reason("unknown", f"requires {key}, which is not in the table"))
        return replace(
            offered,
            labels=labels,
            other_label=lambda key: self._other_label(offered, BETA_LABELS.get(key, key)),
            standing_reasons=reasons,
        )

    def _hinted_api_groups(self) -> Iterator[str]:
        """Yield the API groups that the pool's labels and instance types point to."""
        for key in (*self._required, *self._labels):
            yield key.partition("/")[0]
        for requirement in self._required.get(TYPE_LABEL, ()):
            for name in map(str, requirement["values"]):
                if name.startswith("Standard_"):
                    yield "karpenter.azure.com"
                elif EC2_TYPE.fullmatch(name):
                    yield "karpenter.k8s.aws"

    def limit_reasons(self, machine: Machine, winners: Mapping[str, Overlay]) -> Iterator[Reason]:
        """Report a machine that, on its own, exceeds or may exceed the pool's limits."""
        for name, limit in self.limits.items():
            sizes = possible_capacities(machine, name, winners.get(name))
            size = min(sizes)
            if size > limit:
                node = machine.labels.get(TYPE_LABEL, "node")
                text = (
                    f"is limited to {format_quantity(name, limit)} of {name} in all, and one "
                    f"{node} has {format_quantity(name, Fraction(size))}"
                )
                yield Reason("no", text, "Raise the NodePool's limits.", is_fixable_in_pool=True)
                return
            if max(sizes) > limit:
                text = f"may exceed its limit of {name} with one node, depending on a NodeOverlay"
                yield Reason("unknown", text, FEATURE_GATE_REMEDY)
            if name == "memory" and machine.capacity and not size:
                yield Reason("unknown", "has a memory limit, and its nodes' memory is not known")

    def _other_label(self, offered: Machine, key: str) -> Label:
        """Describe a label that has no fixed value, limited to the values that the pool allows."""
        label = offered.other_label(key)
        if requirements := self._required.get(key):
            if not _HARDWARE_LABEL.search(key):
                # Karpenter sets a required label itself, so a pod can choose the value. Where the
                # cloud decides the value, as for a zone, that holds only if the pool lists values.
                lists_values = any(requirement["operator"] == "In" for requirement in requirements)
                stays_unknown = label.state == "unknown" and not lists_values
                label = Label("unknown" if stays_unknown else "chosen", label.limits)
            label = label._replace(limits=[*label.limits, *requirements])
        # A static pool starts its nodes without looking at any pod, so a pod cannot choose.
        if self.cloud.is_static and label.state == "chosen":
            return label._replace(state="unknown")
        return label


def _normalised(requirement: Map) -> Map:
    """Replace a label's beta name with its current one, and restore Azure's GPU family N."""
    key, values = str(requirement.get("key")), requirement.get("values") or ()
    if key.endswith("/sku-family"):  # YAML reads an unquoted N as false.
        values = ["N" if value is False else value for value in values]
    return {**requirement, "key": BETA_LABELS.get(key, key), "values": values}


def _node_class_kind(reference: Map, classes: NodeClasses, hints: Iterator[str]) -> str:
    """Find the kind of a pool's node class, which tells its cloud. Return "" if it is not known.

    An older NodePool gives only the class's name. The kind then comes from the node class of that
    name, or else from the pool's labels.
    """
    group = str(reference.get("group") or reference.get("apiVersion") or "").partition("/")[0]
    if group:
        return next((kind for kind, (kind_group, _) in CLOUDS.items() if kind_group == group), "")
    if reference.get("kind"):
        return str(reference["kind"])
    kinds_with_that_name = [kind for kind in CLOUDS if str(reference.get("name")) in classes[kind]]
    hinted_groups = set(hints)
    hinted_kinds = [kind for kind, (kind_group, _) in CLOUDS.items() if kind_group in hinted_groups]
    for kinds in (kinds_with_that_name, hinted_kinds):
        if len(kinds) == 1:
            return kinds[0]
    return ""
