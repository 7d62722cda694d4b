"""Apply Karpenter's NodeOverlays, which declare resources that software adds to a node.

Karpenter launches a node for such a resource only if an overlay declares it, and reads overlays
only if its NodeOverlay feature gate is on.
"""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from chartgen.commands.fit.fleet.aws.instances import TYPE_LABEL, Instance
from chartgen.commands.fit.fleet.hosts import NONE, Amount, Machine, exactly, not_known
from chartgen.commands.fit.fleet.requirements import by_key, holds, is_in, outcomes
from chartgen.commands.fit.fleet.vendors import vendor_entry, vendor_providing, vendor_table
from chartgen.commands.fit.pods.demand import amounts, check_operators
from chartgen.diagnostics import Diagnostic, Place, diagnostic
from chartgen.files.yaml import dump
from chartgen.kube.manifests import name_of
from chartgen.kube.quantities import format_quantity
from chartgen.kube.shapes import EXPRESSION
from chartgen.tree.paths import Map, dig

SHAPE: Map = {
    "spec": {"requirements": [EXPRESSION], "capacity": {}, "weight": int},
    "status": {"conditions": [{}]},
}
FEATURE_GATE_REMEDY = (
    "Turn on Karpenter's NodeOverlay feature gate. An overlay that `kubectl get -o yaml` shows "
    "as Ready is counted in full."
)
_VENDORS_WITHOUT_OVERLAYS = [
    vendor for vendor in vendor_table().values() if vendor.get("noOverlay")
]
# The resources that an overlay may not set.
_FORBIDDEN_RESOURCES = {"cpu", "memory", "ephemeral-storage", "pods"}
_FORBIDDEN_RESOURCES |= {"vpc.amazonaws.com/efa", "vpc.amazonaws.com/pod-eni"}
_FORBIDDEN_RESOURCES |= {vendor["resource"] for vendor in _VENDORS_WITHOUT_OVERLAYS}
_FORBIDDEN_RESOURCES |= {
    vendor["cores"]["resource"] for vendor in _VENDORS_WITHOUT_OVERLAYS if "cores" in vendor
}


class Overlay(NamedTuple):
    name: str
    weight: int
    requirements: Sequence[Map]
    capacity: dict[str, Fraction]
    place: Place
    is_ready: bool  # Karpenter has accepted it, so the feature gate is on.


def read_overlay(manifest: Map, place: Place) -> Overlay:
    spec = manifest.get("spec") or {}
    requirements = spec.get("requirements") or ()
    check_operators(requirements)
    capacity = amounts(spec.get("capacity"))
    conditions = dig(manifest, "status", "conditions") or ()
    is_ready = any(
        (condition.get("type"), condition.get("status")) == ("Ready", "True")
        for condition in conditions
    )
    return Overlay(
        name_of(manifest), spec.get("weight") or 0, requirements, capacity, place, is_ready
    )


def apply_overlays(machine: Machine, winners: Mapping[str, Overlay]) -> None:
    """Give a machine what Karpenter believes it has. `winners` is from `overlay_by_resource`."""
    resources, capacity = dict(machine.resources), dict(machine.capacity)
    for name, overlay in winners.items():
        capacity[name] = min(possible_capacities(machine, name, overlay))
        declared = overlay.capacity[name]
        original = resources.get(name, NONE)
        if original.high and not original.low:
            # The machine may lack this resource, so the overlay changes only the upper bound.
            resources[name] = original._replace(high=declared)
        elif overlay.is_ready:
            resources[name] = exactly(declared)
        else:
            # The feature gate may be off, so either amount may be the one that counts.
            why = f"the NodeOverlay {overlay.name} counts only with that feature gate on"
            resources[name] = Amount(
                min(original.low, declared), max(original.high, declared), why, FEATURE_GATE_REMEDY
            )
        # Huge pages are taken out of the node's ordinary memory.
        if name.startswith("hugepages-") and (memory := resources.get("memory")):
            low = max(memory.low - declared, Fraction())
            high = max(memory.high - declared, Fraction())
            resources["memory"] = Amount(Fraction(low), high, memory.why)
    machine.resources, machine.capacity = resources, capacity


def possible_capacities(machine: Machine, name: str, overlay: Overlay | None) -> list[int]:
    """List the amounts of a resource that one node may count against its pool's limit."""
    own = machine.capacity.get(name, 0)
    if overlay is None:
        return [own]
    declared = math.ceil(overlay.capacity[name])
    return [declared] if overlay.is_ready else [own, declared]


def _applies(overlay: Overlay, machine: Machine) -> bool:
    """Say whether the machine can meet the overlay's requirements.

    A label that is added after boot counts as absent, since Karpenter decides before then.
    """
    for key, requirements in by_key(overlay.requirements).items():
        label = machine.other_label(key)
        if key in machine.labels or label.state in ("absent", "late"):
            if not all(holds(requirement, machine.labels.get(key)) for requirement in requirements):
                return False
        elif True not in outcomes(requirements, label):
            return False
    return True


def overlay_by_resource(
    machine: Machine, overlays: Sequence[Overlay], diagnostics: list[Diagnostic]
) -> dict[str, Overlay]:
    """Choose the overlay that sets each resource, and report the overlays that Karpenter ignores.

    The higher weight wins. If two of equal weight set the same resource, the one whose name sorts
    last wins, and Karpenter ignores the other for all of its resources.
    """
    winners: dict[str, Overlay] = {}
    for overlay in sorted(overlays, key=lambda each: (each.weight, each.name), reverse=True):
        if not _applies(overlay, machine):
            continue
        forbidden = [name for name in overlay.capacity if name in _FORBIDDEN_RESOURCES]
        rivals = [winners[name] for name in overlay.capacity if name in winners]
        tied = [rival.name for rival in rivals if rival.weight == overlay.weight]
        if forbidden:
            reason = f"an overlay may not set {forbidden[0]}"
        elif tied:
            reason = f"{tied[0]} sets the same resource with the same weight"
        else:
            winners = dict.fromkeys(overlay.capacity, overlay) | winners
            continue
        diagnostics.append(
            diagnostic("overlay-ignored", overlay.place, name=overlay.name, reason=reason)
        )
    return winners


def unlisted_amount(
    instance: Instance, name: str, wanted: Fraction, *, may_have_devices: bool, is_static: bool
) -> Amount:
    """Say how much a Karpenter node has of a resource that its instance type does not list.

    If the hardware could provide the resource, the result's remedy suggests a NodeOverlay.
    `may_have_devices` is for an accelerated type that the table lacks, and `is_static` for a
    NodePool with a fixed number of nodes.
    """
    resource_vendor = vendor_providing(name)
    if resource_vendor and may_have_devices:
        return not_known("the table of instance types does not say")
    has_no_mig = instance.model.lower() in vendor_entry(instance.vendor).get("withoutMig", ())
    is_of_other_vendor = resource_vendor and resource_vendor != instance.vendor
    if is_of_other_vendor or ("/mig-" in name and has_no_mig):
        return NONE
    if is_static:  # A static pool starts its nodes regardless of pods, so it needs no overlay.
        return not_known("that depends on the software that you install")
    why = "Karpenter launches no node for a resource that software makes"
    if name in instance.accelerators:
        why = "Karpenter counts a fraction of a GPU as none"
    if instance.vcpus:  # The type is in the table, so the remedy can include a complete overlay.
        return Amount(0, 0, why, _overlay_remedy(instance.type, name, wanted))
    return Amount(0, 0, why, "Declare the resource in a NodeOverlay, if the nodes really have it.")


def _overlay_remedy(instance_type: str, resource: str, amount: Fraction) -> str:
    """Write the remedy, with the overlay that would make Karpenter launch a node for a request."""
    short_name = resource.rpartition("/")[2]
    overlay = {
        "apiVersion": "karpenter.sh/v1alpha1",
        "kind": "NodeOverlay",
        "metadata": {"name": f"{instance_type}-{short_name}".lower().replace("_", "-")},
        "spec": {
            "requirements": [is_in(TYPE_LABEL, instance_type)],
            "capacity": {resource: format_quantity(resource, amount)},
        },
    }
    return (
        "Turn on Karpenter's NodeOverlay feature gate, make the nodes really provide the resource "
        f"(an overlay only changes Karpenter's sums), and apply:\n{dump(overlay).rstrip()}"
    )
