"""Read the labels, taints and resources of a cluster's Node objects, for `chartgen fit`.

A node's CSINode has its limit on attached volumes, and ResourceSlices list its DRA devices.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

from chartgen.commands.fit.fleet.aws.instances import TYPE_LABEL, instance_named
from chartgen.commands.fit.fleet.hosts import (
    NONE,
    Amount,
    Host,
    Machine,
    exactly,
    label_map,
    not_known,
)
from chartgen.commands.fit.fleet.vendors import vendor_entry, vendor_providing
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
# These labels identify a node of EKS, GKE or AKS. When a pod asks for a device, those clusters
# add a toleration for the taint that has the name of the device's resource.
_MANAGED_CLUSTER_LABELS = (
    "eks.amazonaws.com/nodegroup",
    "eks.amazonaws.com/compute-type",
    "cloud.google.com/gke-nodepool",
    "kubernetes.azure.com/cluster",
)


def node_host(node: Map, csi_node: Map | None, devices: Sequence[Map] | None) -> Host:
    """Describe a Node. `devices` are its DRA devices, or None if they are not known."""
    labels = label_map(dig(node, "metadata", "labels"))
    allocatable = dig(node, "status", "allocatable") or dig(node, "status", "capacity")
    resources = {name: exactly(amount) for name, amount in amounts(allocatable).items()}
    instance = instance_named(
        labels.get(TYPE_LABEL) or labels.get("beta.kubernetes.io/instance-type", "")
    )
    device_resources = {name for name, amount in resources.items() if "/" in name and amount.low}
    csi_limit = _attach_limit(csi_node)
    machine = Machine(
        labels,
        resources,
        accelerators=instance.accelerators | device_resources,
        volume_limit=instance.volume_limit() if csi_limit is None else csi_limit,
    )
    machine.other_resource = _unlisted_resource
    if not allocatable:
        machine.other_resource = lambda _, __: not_known("the Node has no status.allocatable")
    taints = _node_taints(node)
    handlers = [
        handler.get("name") or "" for handler in dig(node, "status", "runtimeHandlers") or ()
    ]
    return Host(
        name_of(node),
        "node",
        [machine],
        taints,
        tolerates_devices=any(key in labels for key in _MANAGED_CLUSTER_LABELS),
        devices=devices,
        runtime_handlers=sorted(handlers) or None,
    )


def _node_taints(node: Map) -> list[Map]:
    """List a node's taints, with those that it gets for being cordoned or not ready."""
    taints = checked_taints(dig(node, "spec", "taints"))
    keys = [taint.get("key") for taint in taints]
    if dig(node, "spec", "unschedulable") and _CORDON["key"] not in keys:
        taints.append(_CORDON)
    # A cluster soon taints a node that is not ready, but the Node may have been saved before
    # that happened, so add the taint here.
    is_not_ready = any(
        dig(condition, "type") == "Ready" and str(dig(condition, "status")) != "True"
        for condition in find_all(node, "status.conditions")
    )
    if is_not_ready and _NOT_READY["key"] not in keys:
        taints.append(_NOT_READY)
    return taints


def _unlisted_resource(resource: str, _: Fraction) -> Amount:
    """Say how much a node has of a resource that its status does not list.

    That is none, except for the GPU shares of the HAMi scheduler, which no Node ever lists.
    """
    is_gpu_share = resource in vendor_entry(vendor_providing(resource)).get("shares", ())
    return not_known("only HAMi's scheduler counts it") if is_gpu_share else NONE


def checked_taints(taints: Sequence[Map] | None) -> list[Map]:
    """Return the taints, after checking each one's effect.

    A taint with a misspelt effect would otherwise be ignored, and every pod would seem to fit.
    """
    for taint in taints or ():
        if taint.get("effect") not in _EFFECTS:
            raise ValueError(f"the taint {taint.get('key')} needs one of {', '.join(_EFFECTS)}")
    return list(taints or ())


def devices_by_node(slices: Sequence[Map], taint_rules: Sequence[Map] = ()) -> dict[str, list[Map]]:
    """Group the devices of ResourceSlices by the name of their node.

    A driver publishes slices in resource pools, and only the newest generation of a pool counts.
    The key "" holds the devices that are not tied to one node.
    """

    def pool_of(spec: Map) -> tuple[str, str]:
        return str(spec.get("driver")), str(dig(spec, "pool", "name"))

    specs = [resource_slice.get("spec") or {} for resource_slice in slices]
    newest_generation: dict[tuple[str, str], float] = {}
    for spec in specs:
        generation = dig(spec, "pool", "generation") or 0
        newest_generation[pool_of(spec)] = max(
            generation, newest_generation.get(pool_of(spec), -math.inf)
        )
    by_node: dict[str, list[Map]] = {}
    for spec in specs:
        driver, pool = pool_of(spec)
        if (dig(spec, "pool", "generation") or 0) != newest_generation[driver, pool]:
            continue
        for entry in spec.get("devices") or ():
            device = {**entry, **(entry.get("basic") or {})}  # v1beta1 nests fields in `basic`.
            identity = {"driver": driver, "pool": pool, "device": device.get("name")}
            certain, possible = _taints_from_rules(taint_rules, identity)
            device["taints"] = [*(device.get("taints") or ()), *certain]
            device["possible_taints"] = possible
            node = str(spec.get("nodeName") or device.get("nodeName") or "")
            by_node.setdefault(node, []).append({**device, "driver": spec.get("driver")})
    return by_node


def _taints_from_rules(rules: Sequence[Map], identity: Map) -> tuple[list[Map], list[Map]]:
    """List the taints that DeviceTaintRules put on a device, and those that they may put on it.

    `identity` has the names of its driver, its pool and the device. A rule without a selector
    matches no device. Up to Kubernetes 1.34 a rule can also select by class or by CEL, which is not
    evaluated here.
    """
    certain, possible = [], []
    for rule in rules:
        selector, taint = dig(rule, "spec", "deviceSelector"), dig(rule, "spec", "taint")
        if not taint or selector is None:
            continue
        if any(selector.get(key) not in (None, name) for key, name in identity.items()):
            continue
        if selector.get("deviceClassName") or selector.get("selectors"):
            possible.append(taint)
        else:
            certain.append(taint)
    return certain, possible


def _attach_limit(csi_node: Map | None) -> int | None:
    """Read a node's limit on attached volumes. If several drivers have a limit, use EBS's."""
    counts: dict[str, int] = {}
    for driver in dig(csi_node, "spec", "drivers") or ():
        count = dig(driver, "allocatable", "count")
        if count is not None:
            counts[str(driver.get("name"))] = count
    if len(counts) == 1:
        return next(iter(counts.values()))
    return counts.get(_EBS)
