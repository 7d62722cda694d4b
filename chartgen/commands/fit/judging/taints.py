"""Which of a host's taints keep a pod away."""

from collections.abc import Iterator, Sequence

from chartgen.commands.fit.fleet.hosts import Host, Reason, label_text
from chartgen.commands.fit.fleet.requirements import holds
from chartgen.commands.fit.pods.demand import Demand
from chartgen.tree.paths import Map


def _tolerating(effect: str, *conditions: str) -> list[Map]:
    keys = (f"node.kubernetes.io/{each}" for each in conditions)
    return [{"key": key, "operator": "Exists", "effect": effect} for key in keys]


_KEEPING_AWAY = ("NoSchedule", "NoExecute")
# Taints that tell of a node's state, which no workload should learn to tolerate.
_OF_A_STATE = ("node.kubernetes.io/", "karpenter.sh/disrupt", "ToBeDeletedByClusterAutoscaler")
_EVERY_POD = _tolerating("NoExecute", "not-ready", "unreachable")
_DAEMON = _tolerating(
    "NoSchedule", "disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"
)
_HOST_NETWORK_DAEMON = _tolerating("NoSchedule", "network-unavailable")


def tolerations_of(demand: Demand, of_class: Sequence[Map]) -> list[Map]:
    """List a pod's tolerations, including those that Kubernetes adds.

    A RuntimeClass's are added when a pod is created, too late for the DaemonSet controller,
    which has by then passed the node over.
    """
    own = [*(demand.spec.get("tolerations") or ()), *_EVERY_POD]
    if not demand.workload.is_daemonset:
        return [*own, *of_class]
    return [*own, *_DAEMON, *(_HOST_NETWORK_DAEMON if demand.spec.get("hostNetwork") else ())]


def taint_reasons(demand: Demand, tolerations: Sequence[Map], host: Host) -> Iterator[Reason]:
    bypasses_scheduler = demand.spec.get("nodeName") and not demand.workload.is_daemonset
    effects = ("NoExecute",) if bypasses_scheduler else _KEEPING_AWAY
    for taint in untolerated(host.taints, tolerations, effects):
        value = label_text(taint.get("value"))
        label = f"{taint.get('key')}={value}" if value else taint.get("key")
        text = f"has the taint {label}:{taint['effect']}"
        remedy = "Add a toleration to the pod, the profile or the target."
        if str(taint.get("key")).startswith(_OF_A_STATE):
            remedy = (
                "That node is cordoned, leaving or unwell. Uncordon or repair it, or add another."
            )
        admitted = (
            host.is_eks and not demand.workload.is_daemonset and taint["effect"] == "NoSchedule"
        )
        if admitted and taint.get("key") in demand.devices:
            yield Reason("unknown", f"{text}, which the platform may tolerate for the pod", remedy)
        elif demand.unseen:
            yield Reason("unknown", f"{text}, which {demand.unseen} may tolerate", remedy)
        else:
            yield Reason("no", text, remedy, f"has a taint with the key {taint.get('key')}")


def untolerated(
    taints: Sequence[Map], tolerations: Sequence[Map], effects: Sequence[str] = _KEEPING_AWAY
) -> list[Map]:
    """List the taints, of a node or of a device, that keep a pod away."""
    return [
        taint
        for taint in taints
        if taint.get("effect") in effects and not any(_tolerates(t, taint) for t in tolerations)
    ]


def _tolerates(toleration: Map, taint: Map) -> bool:
    if any(
        toleration.get(field) not in (None, "", taint.get(field)) for field in ("key", "effect")
    ):
        return False
    if (operator := toleration.get("operator")) in ("Gt", "Lt"):
        bound = {"operator": operator, "values": [label_text(toleration.get("value"))]}
        return holds(bound, label_text(taint.get("value")))
    same_value = label_text(toleration.get("value")) == label_text(taint.get("value"))
    return toleration.get("operator") == "Exists" or same_value
