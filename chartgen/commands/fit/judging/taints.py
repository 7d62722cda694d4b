"""Find the taints of a node, node group or node pool that a pod does not tolerate."""

from collections.abc import Iterator, Sequence

from chartgen.commands.fit.fleet.hosts import Host, Reason, label_text
from chartgen.commands.fit.fleet.requirements import holds
from chartgen.commands.fit.pods.demand import Demand
from chartgen.tree.paths import Map


def _tolerating(effect: str, *conditions: str) -> list[Map]:
    keys = (f"node.kubernetes.io/{condition}" for condition in conditions)
    return [{"key": key, "operator": "Exists", "effect": effect} for key in keys]


_BLOCKING_EFFECTS = ("NoSchedule", "NoExecute")
# Prefixes of taints that report a node's state. No workload should be advised to tolerate them.
_NODE_STATE_TAINTS = (
    "node.kubernetes.io/",
    "karpenter.sh/disrupt",
    "ToBeDeletedByClusterAutoscaler",
)
_DEFAULT_TOLERATIONS = _tolerating("NoExecute", "not-ready", "unreachable")
_DAEMON_TOLERATIONS = _tolerating(
    "NoSchedule", "disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"
)
_HOST_NETWORK_TOLERATIONS = _tolerating("NoSchedule", "network-unavailable")


def tolerations_of(demand: Demand, class_tolerations: Sequence[Map]) -> list[Map]:
    """List a pod's tolerations, including those that Kubernetes adds.

    A DaemonSet does not get the tolerations of its RuntimeClass. They are added when a pod is
    created, and the controller creates no pod for a node whose taints the template does not
    tolerate.
    """
    tolerations = list(demand.spec.get("tolerations") or ()) + _DEFAULT_TOLERATIONS
    if not demand.workload.is_daemonset:
        return [*tolerations, *class_tolerations]
    tolerations += _DAEMON_TOLERATIONS
    if demand.spec.get("hostNetwork"):
        tolerations += _HOST_NETWORK_TOLERATIONS
    return tolerations


def taint_reasons(demand: Demand, tolerations: Sequence[Map], host: Host) -> Iterator[Reason]:
    """Yield a reason for each of the host's taints that keeps, or may keep, the pod away."""
    bypasses_scheduler = demand.spec.get("nodeName") and not demand.workload.is_daemonset
    effects = ("NoExecute",) if bypasses_scheduler else _BLOCKING_EFFECTS
    for taint in untolerated(host.taints, tolerations, effects):
        value = label_text(taint.get("value"))
        label = f"{taint.get('key')}={value}" if value else taint.get("key")
        text = f"has the taint {label}:{taint['effect']}"
        remedy = "Add a toleration to the pod, the profile or the target."
        if str(taint.get("key")).startswith(_NODE_STATE_TAINTS):
            remedy = (
                "That node is cordoned, draining or unhealthy. Uncordon or repair it, or add one."
            )
        platform_may_tolerate = (
            host.tolerates_devices
            and not demand.workload.is_daemonset
            and taint["effect"] == "NoSchedule"
        )
        if platform_may_tolerate and taint.get("key") in demand.devices:
            yield Reason("unknown", f"{text}, which the platform may tolerate for the pod", remedy)
        elif demand.missing_object:
            yield Reason("unknown", f"{text}, which {demand.missing_object} may tolerate", remedy)
        else:
            yield Reason("no", text, remedy, f"has a taint with the key {taint.get('key')}")


def untolerated(
    taints: Sequence[Map], tolerations: Sequence[Map], effects: Sequence[str] = _BLOCKING_EFFECTS
) -> list[Map]:
    """List the taints, of a node or of a device, that keep a pod away."""
    blocking = []
    for taint in taints:
        if taint.get("effect") not in effects:
            continue
        if not any(_tolerates(toleration, taint) for toleration in tolerations):
            blocking.append(taint)
    return blocking


def _tolerates(toleration: Map, taint: Map) -> bool:
    for field in ("key", "effect"):
        if toleration.get(field) not in (None, "", taint.get(field)):
            return False
    operator = toleration.get("operator")
    if operator in ("Gt", "Lt"):
        bound = {"operator": operator, "values": [label_text(toleration.get("value"))]}
        return holds(bound, label_text(taint.get("value")))
    same_value = label_text(toleration.get("value")) == label_text(taint.get("value"))
    return operator == "Exists" or same_value
