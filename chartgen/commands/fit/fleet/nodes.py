"""Live nodes, with their CSINodes and ResourceSlices."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from chartgen.commands.fit.fleet.aws.instances import TYPE_LABEL, instance
from chartgen.commands.fit.fleet.hosts import (
    NONE,
    Amount,
    Host,
    Machine,
    exactly,
    label_map,
    not_known,
)
from chartgen.commands.fit.fleet.makers import (
    maker,
    vendor_behind,
)
from chartgen.commands.fit.pods.demand import amounts
from chartgen.kube.manifests import name_of
from chartgen.tree.paths import Map, dig, find_all

TAINT = {"key": str, "effect": str}
_DEVICE = {"attributes": {}, "capacity": {}, "taints": [TAINT]}
SHAPES: dict[str, Map] = {
    "Node": {
        "spec": {"taints": [TAINT]},
        "status": {"allocatable": {}, "capacity": {}, "runtimeHandlers": [{"name": str}]},
    },
    "DeviceTaintRule": {"spec": {"deviceSelector": {}, "taint": TAINT}},
    "CSINode": {"spec": {"drivers": [{"allocatable": {"count": int}}]}},
    "ResourceSlice": {
        "spec": {"devices": [{**_DEVICE, "basic": _DEVICE}], "pool": {"generation": int}}
    },
}
_CORDON = {"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}
_NOT_READY = {"key": "node.kubernetes.io/not-ready", "effect": "NoSchedule"}
_EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")
_EBS = "ebs.csi.aws.com"
# Labels of EKS, GKE and AKS, which give a pod the toleration for each device that it asks for.
_MANAGED = (
    *("eks.amazonaws.com/nodegroup", "eks.amazonaws.com/compute-type"),
    *("cloud.google.com/gke-nodepool", "kubernetes.azure.com/cluster"),
)


def node_host(node: Map, csi_node: Map | None, devices: Sequence[Map] | None) -> Host:
    labels = label_map(dig(node, "metadata", "labels"))
    listed = dig(node, "status", "allocatable") or dig(node, "status", "capacity")
    resources = {name: exactly(amount) for name, amount in amounts(listed).items()}
    row = instance(labels.get(TYPE_LABEL) or labels.get("beta.kubernetes.io/instance-type", ""))
    offered = {name for name, amount in resources.items() if "/" in name and amount.low}
    own_limit = _attach_limit(csi_node)
    machine = Machine(
        labels,
        resources,
        accelerators=row.accelerators | offered,
        volume_limit=row.volume_limit() if own_limit is None else own_limit,
    )
    machine.other_resource = _unlisted
    if not listed:
        machine.other_resource = lambda _, __: not_known("the Node has no status.allocatable")
    taints = checked_taints(dig(node, "spec", "taints"))
    if dig(node, "spec", "unschedulable") and _CORDON["key"] not in (t.get("key") for t in taints):
        taints.append(_CORDON)
    # A cluster soon taints a node that is not ready, but a file may be from before that.
    conditions = find_all(node, "status.conditions")
    if any(dig(c, "type") == "Ready" and str(dig(c, "status")) != "True" for c in conditions):
        taints += [_NOT_READY] if _NOT_READY["key"] not in (t.get("key") for t in taints) else []
    handlers = [each.get("name") or "" for each in dig(node, "status", "runtimeHandlers") or ()]
    return Host(
        name_of(node),
        "node",
        [machine],
        taints,
        is_eks=any(key in labels for key in _MANAGED),
        devices=devices,
        runtime_handlers=sorted(handlers) or None,
    )


def _unlisted(resource: str, _: Fraction) -> Amount:
    is_a_share = resource in maker(vendor_behind(resource)).get("shares", ())
    return not_known("only HAMi's scheduler counts it") if is_a_share else NONE


def checked_taints(taints: Sequence[Map] | None) -> list[Map]:
    """Return the taints, after checking each one's effect.

    A taint with a misspelt effect would otherwise keep nothing away.
    """
    for taint in taints or ():
        if taint.get("effect") not in _EFFECTS:
            raise ValueError(f"the taint {taint.get('key')} needs one of {', '.join(_EFFECTS)}")
    return list(taints or ())


def devices_by_node(slices: Sequence[Map], taint_rules: Sequence[Map] = ()) -> dict[str, list[Map]]:
    """The devices of each pool's newest generation. The key "" holds those of no one node."""

    def pool_of(spec: Map) -> tuple[str, str]:
        return str(spec.get("driver")), str(dig(spec, "pool", "name"))

    specs = [each.get("spec") or {} for each in slices]
    newest: dict[tuple[str, str], float] = {}
    for spec in specs:
        generation = dig(spec, "pool", "generation") or 0
        newest[pool_of(spec)] = max(generation, newest.get(pool_of(spec), -math.inf))
    found: dict[str, list[Map]] = {}
    for spec in specs:
        if (dig(spec, "pool", "generation") or 0) == newest[pool_of(spec)]:
            for entry in spec.get("devices") or ():
                device = {**entry, **(entry.get("basic") or {})}  # v1beta1 has it under basic.
                driver, pool = pool_of(spec)
                names = {"driver": driver, "pool": pool, "device": device.get("name")}
                device["taints"] = [*(device.get("taints") or ()), *_ruled(taint_rules, names)]
                node = str(spec.get("nodeName") or device.get("nodeName") or "")
                found.setdefault(node, []).append({**device, "driver": spec.get("driver")})
    return found


def _ruled(rules: Sequence[Map], names: Map) -> Iterator[Map]:
    """List the taints that DeviceTaintRules put on a device. A rule with no selector has none."""
    for rule in rules:
        selector, taint = dig(rule, "spec", "deviceSelector"), dig(rule, "spec", "taint")
        if taint and selector is not None and all(names.get(k) == v for k, v in selector.items()):
            yield taint


def _attach_limit(csi_node: Map | None) -> int | None:
    """Read a node's limit on attached volumes.

    EBS's figure, or the only one that there is.
    """
    counts = {
        str(driver.get("name")): count
        for driver in dig(csi_node, "spec", "drivers") or ()
        if (count := dig(driver, "allocatable", "count")) is not None
    }
    return counts.get(_EBS, next(iter(counts.values())) if len(counts) == 1 else None)
