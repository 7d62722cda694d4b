"""Node selector requirements: Kubernetes' operators, and Karpenter's `Gte` and `Lte`."""

import operator
import re
from collections.abc import Iterator, Mapping, Sequence

from chartgen.commands.fit.fleet.hosts import Host, Label, Machine, Reason, label_text
from chartgen.tree.paths import Map

_COMPARISONS = {"Gt": operator.gt, "Lt": operator.lt, "Gte": operator.ge, "Lte": operator.le}
OPERATORS = ("In", "NotIn", "Exists", "DoesNotExist", *_COMPARISONS)
_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
# A label that states what the hardware is. To change it on a node would only make it untrue.
_OF_THE_MACHINE = re.compile(
    r"/(arch$|os$|instance-|sku-|gke-accelerator|gke-tpu|gpu\.(prod|mem|dev))"
)
_ANY_OTHER = "\0"

# The names that labels had in beta. Nodes still carry them, and Karpenter reads them as the new.
OLD_NAMES = {
    "beta.kubernetes.io/arch": "kubernetes.io/arch",
    "beta.kubernetes.io/os": "kubernetes.io/os",
    "beta.kubernetes.io/instance-type": "node.kubernetes.io/instance-type",
    "failure-domain.beta.kubernetes.io/zone": "topology.kubernetes.io/zone",
    "failure-domain.beta.kubernetes.io/region": "topology.kubernetes.io/region",
}


def with_old_names(labels: Mapping[str, str]) -> dict[str, str]:
    return {**{old: labels[new] for old, new in OLD_NAMES.items() if new in labels}, **labels}


def is_placeholder(value: object) -> bool:
    """Whether a value is still to be filled in, as `${TYPE}` or `<type>` is."""
    return isinstance(value, str) and bool(re.search(r"[$<{]", value))


def is_in(key: str, *values: object) -> Map:
    return {"key": key, "operator": "In", "values": list(values)}


def holds(requirement: Map, value: str | None) -> bool:
    """Whether a label with this value, or None for no such label, meets the requirement."""
    name = str(requirement.get("operator"))
    if name in ("Exists", "DoesNotExist"):
        return (value is not None) == (name == "Exists")
    values = _values(requirement)
    if name in ("In", "NotIn"):
        return (value in values) == (name == "In")
    if value is None or len(values) != 1 or not all(map(_INTEGER.fullmatch, (value, values[0]))):
        return False
    return bool(_COMPARISONS[name](int(value), int(values[0])))


def by_key(requirements: Sequence[Map]) -> dict[str, list[Map]]:
    grouped: dict[str, list[Map]] = {}
    for each in requirements:
        grouped.setdefault(str(each.get("key")), []).append(each)
    return grouped


def unmet(
    requirements: Sequence[Map], host: Host, machine: Machine, is_daemon: bool
) -> list[Reason]:
    """Why the machine does not, or may not, meet all of the requirements."""
    reasons = []
    for key, wanted in by_key(requirements).items():
        if key in machine.labels:
            if not all(holds(each, machine.labels[key]) for each in wanted):
                text = (
                    f"has the label {key}={machine.labels[key]}, and the pod needs {_words(wanted)}"
                )
                reasons.append(_selector_reason(key, text)._replace(gap=0.5))
        elif reason := _unfixed(key, wanted, machine.other_label(key), host, is_daemon):
            reasons.append(reason)
    return reasons


def outcomes(wanted: Sequence[Map], label: Label) -> set[bool]:
    """Whether `wanted` holds, for every kind of value that the label's limits allow.

    A limit with `orAbsent` applies only if the label is there.
    """
    return {
        all(holds(each, value) for each in wanted)
        for value in _telling_values([*wanted, *label.limits])
        if all(holds(it, value) or (value is None and "orAbsent" in it) for it in label.limits)
    }


def _unfixed(
    key: str, wanted: list[Map], label: Label, host: Host, is_daemon: bool
) -> Reason | None:
    needs = f"{key} {_words(wanted)}"
    holds_if_absent = all(holds(each, None) for each in wanted)
    # Karpenter must choose a node before it boots. A DaemonSet simply arrives later.
    too_late = label.state == "late" and host.source == "pool" and not is_daemon
    possible = outcomes(wanted, label)
    if too_late and not holds_if_absent and True in possible:
        return Reason(
            "no",
            f"gets the label {key} only after boot, so Karpenter launches no node for it",
            "Declare it in the NodePool's template labels, or select by a label that Karpenter "
            "knows, such as karpenter.k8s.aws/instance-gpu-name or "
            "karpenter.azure.com/sku-gpu-name.",
            near=True,
        )
    if label.state == "absent" or too_late:
        return None if holds_if_absent else _selector_reason(key, f"has no label {needs}")
    if True not in possible:
        return _selector_reason(key, f"cannot have {needs}")
    if False not in possible or label.state == "chosen":
        return None
    if label.state == "late":
        remedy = "Put the label on the group or pool itself, or check a live node with --cluster."
        return Reason(
            "unknown", f"may get the label {key} after boot", remedy, "may get labels after boot"
        )
    return Reason("unknown", f"may or may not have {needs}", "Check a live node with --cluster.")


def _selector_reason(key: str, text: str) -> Reason:
    remedy = "Label the nodes, or change the pod's nodeSelector, affinity or placement."
    if _OF_THE_MACHINE.search(key) and not text.startswith("has no label"):
        remedy = "Use machines of the type that the pod asks for, or change its model or selector."
    return Reason("no", text, remedy, topic=f"does not have the label {key} as the pod needs it")


def _values(requirement: Map) -> list[str]:
    return [label_text(each) for each in requirement.get("values") or ()]


def _telling_values(requirements: Sequence[Map]) -> Iterator[str | None]:
    """One value from each class of values that the requirements can tell apart."""
    yield from (None, _ANY_OTHER)
    named = [value for each in requirements for value in _values(each)]
    yield from named
    for number in (int(value) for value in named if _INTEGER.fullmatch(value)):
        yield from (str(number - 1), str(number + 1))


def _words(requirements: Sequence[Map]) -> str:
    return " and ".join(
        f"{each.get('operator')} ({', '.join(_values(each))})".removesuffix(" ()")
        for each in requirements
    )
