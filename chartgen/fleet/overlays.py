"""Karpenter's NodeOverlays, which tell it about resources that software makes."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from chartgen.diagnostics import Diagnostic, Place, diagnostic
from chartgen.files.trees import Map
from chartgen.files.yaml import dump
from chartgen.fleet import requirements
from chartgen.fleet.demand import amounts, check_operators
from chartgen.kube.manifests import name_of
from chartgen.kube.quantities import format_quantity

SHAPE: Map = {"spec": {"requirements": [requirements.SHAPE], "capacity": {}, "weight": int}}
_FORBIDDEN = (
    *("cpu", "memory", "ephemeral-storage", "pods", "habana.ai/gaudi"),
    *("aws.amazon.com/neuron", "aws.amazon.com/neuroncore"),
    *("vpc.amazonaws.com/efa", "vpc.amazonaws.com/pod-eni"),
)


class Overlay(NamedTuple):
    name: str
    weight: int
    requirements: Sequence[Map]
    capacity: dict[str, Fraction]
    place: Place


def read_overlay(manifest: Map, place: Place) -> Overlay:
    spec = manifest.get("spec") or {}
    wanted = spec.get("requirements") or ()
    check_operators(wanted)
    capacity = amounts(spec.get("capacity"))
    return Overlay(name_of(manifest), spec.get("weight") or 0, wanted, capacity, place)


def overlaid_capacity(
    overlays: Sequence[Overlay], applies: Callable[[Sequence[Map]], bool], said: list[Diagnostic]
) -> dict[str, Fraction]:
    """The higher weight wins each resource. At equal weights the last name does, and wholly."""
    winners: dict[str, Overlay] = {}
    for overlay in sorted(overlays, key=lambda each: (each.weight, each.name), reverse=True):
        if not applies(overlay.requirements):
            continue
        forbidden = [name for name in overlay.capacity if name in _FORBIDDEN]
        rivals = [winners[n] for n in overlay.capacity if n in winners]
        tied = [rival.name for rival in rivals if rival.weight == overlay.weight]
        if forbidden or tied:
            reason = (
                f"an overlay may not set {forbidden[0]}"
                if forbidden
                else f"{tied[0]} sets the same resource with the same weight"
            )
            said.append(
                diagnostic("overlay-ignored", overlay.place, name=overlay.name, reason=reason)
            )
        else:
            winners = {**dict.fromkeys(overlay.capacity, overlay), **winners}
    return {name: overlay.capacity[name] for name, overlay in winners.items()}


def overlay_remedy(selector: Map, resource: str, amount: Fraction) -> str:
    """The overlay with which Karpenter would launch a node for this request."""
    short = resource.rpartition("/")[2].lower().replace("_", "-")
    overlay = {
        "apiVersion": "karpenter.sh/v1alpha1",
        "kind": "NodeOverlay",
        "metadata": {"name": f"{selector['values'][0]}-{short}"},
        "spec": {
            "requirements": [selector],
            "capacity": {resource: format_quantity(resource, amount)},
        },
    }
    return (
        "Turn on Karpenter's NodeOverlay feature gate, make the nodes really provide the resource "
        f"(an overlay only changes Karpenter's sums), and apply:\n{dump(overlay).rstrip()}"
    )
