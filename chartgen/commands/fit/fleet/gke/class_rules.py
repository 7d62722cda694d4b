"""Check which pods GKE lets onto the nodes of a ComputeClass."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from chartgen.commands.fit.fleet.clouds import ARCH
from chartgen.commands.fit.fleet.gke.compute_classes import CLASS_LABEL, SPOT_LABEL
from chartgen.commands.fit.fleet.hosts import Host, Machine, Reason
from chartgen.commands.fit.judging.taints import taint_reasons
from chartgen.commands.fit.pods.demand import Demand
from chartgen.tree.paths import Map, dig

_ARM_FAMILIES = ("a4x", "c4a", "n4a", "t2a")


def class_reasons(
    demand: Demand, tolerations: Sequence[Map], host: Host, machine: Machine
) -> Iterator[Reason]:
    """List why a pod may not get this machine of a ComputeClass. Any other host yields none."""
    name = machine.labels.get(CLASS_LABEL)
    if host.kind != "pool" or name is None:
        return

    def untolerated(*taints: Map) -> list[Reason]:
        return list(taint_reasons(demand, tolerations, replace(host, taints=taints)))

    yield from untolerated(*machine.taints)
    if name != "default" and dig(demand.spec, "nodeSelector", CLASS_LABEL) is None:
        if demand.workload.is_daemonset:
            yield from untolerated({"key": CLASS_LABEL, "value": name, "effect": "NoSchedule"})
        else:
            text = "serves the pod only if it is the default class of the pod's namespace"
            yield Reason("unknown", text, f"Give the pod the nodeSelector {CLASS_LABEL}: {name}.")
    is_arm = machine.labels.get("cloud.google.com/machine-family") in _ARM_FAMILIES
    # GKE taints Arm nodes, and adds the toleration only to a pod that selects by architecture.
    if is_arm and ARCH not in str([demand.spec.get("nodeSelector"), demand.affinity_terms]):
        yield from untolerated({"key": ARCH, "value": "arm64", "effect": "NoSchedule"})
    if SPOT_LABEL in machine.labels:
        for reason in untolerated({"key": SPOT_LABEL, "value": "true", "effect": "NoSchedule"}):
            yield Reason("unknown", f"may taint its Spot nodes with {SPOT_LABEL}", reason.remedy)
