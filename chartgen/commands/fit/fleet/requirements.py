"""Check node selector requirements against a machine's labels, for `chartgen fit`.

The operators are those of Kubernetes, and Karpenter's `Gte` and `Lte`. A label of a node that is
not yet launched may have no fixed value, so the answer may be "unknown".
"""

import operator
import re
from collections.abc import Iterator, Mapping, Sequence

from chartgen.commands.fit.fleet.hosts import Host, Label, Machine, Reason, label_text
from chartgen.tree.paths import Map

_COMPARISONS = {"Gt": operator.gt, "Lt": operator.lt, "Gte": operator.ge, "Lte": operator.le}
OPERATORS = ("In", "NotIn", "Exists", "DoesNotExist", *_COMPARISONS)
_PLACEHOLDER_START = re.compile(r"[$<{]")
_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
# A label that states what the hardware is. Relabelling the node is no remedy for these.
_HARDWARE_LABEL = re.compile(
    r"/(arch$|os$|instance-|sku-|gke-accelerator|gke-tpu|gpu\.(prod|mem|dev))"
)
_UNNAMED_VALUE = "\0"  # Stands for every label value that no requirement names.

# The beta names of labels. Nodes still carry them, and Karpenter reads them as the current names.
BETA_LABELS = {
    "beta.kubernetes.io/arch": "kubernetes.io/arch",
    "beta.kubernetes.io/os": "kubernetes.io/os",
    "beta.kubernetes.io/instance-type": "node.kubernetes.io/instance-type",
    "failure-domain.beta.kubernetes.io/zone": "topology.kubernetes.io/zone",
    "failure-domain.beta.kubernetes.io/region": "topology.kubernetes.io/region",
}


def with_beta_labels(labels: Mapping[str, str]) -> dict[str, str]:
    """Add the beta name of each label that has one."""
    old_labels = {old: labels[new] for old, new in BETA_LABELS.items() if new in labels}
    return {**old_labels, **labels}


def is_placeholder(value: object) -> bool:
    """Say whether a value is still to be filled in, as `${TYPE}` or `<type>` is."""
    return isinstance(value, str) and bool(_PLACEHOLDER_START.search(value))


def is_in(key: str, *values: object) -> Map:
    return {"key": key, "operator": "In", "values": list(values)}


def holds(requirement: Map, value: str | None) -> bool:
    """Say whether a label's value, or None for a missing label, meets the requirement."""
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
    for requirement in requirements:
        grouped.setdefault(str(requirement.get("key")), []).append(requirement)
    return grouped


def unmet_reasons(
    requirements: Sequence[Map], host: Host, machine: Machine, is_daemon: bool
) -> list[Reason]:
    """List why the machine does not, or may not, meet all of the requirements."""
    reasons = []
    for key, wanted in by_key(requirements).items():
        if key in machine.labels:
            value = machine.labels[key]
            if not all(holds(requirement, value) for requirement in wanted):
                text = f"has the label {key}={value}, and the pod needs {_describe(wanted)}"
                reasons.append(_selector_reason(key, text)._replace(gap=0.5))
        else:
            reason = _unfixed_label_reason(key, wanted, machine.other_label(key), host, is_daemon)
            if reason:
                reasons.append(reason)
    return reasons


def outcomes(wanted: Sequence[Map], label: Label) -> set[bool]:
    """Say whether the label can meet `wanted` (True is in the result) and can fail it (False is).

    Only the values that the label's limits allow are tried.
    """
    results = set()
    for value in _sample_values([*wanted, *label.limits]):
        if all(_is_within(limit, value) for limit in label.limits):
            results.add(all(holds(requirement, value) for requirement in wanted))
    return results


def _is_within(limit: Map, value: str | None) -> bool:
    """Say whether a limit allows a value. One with `orAbsent` also allows a missing label."""
    return holds(limit, value) or (value is None and "orAbsent" in limit)


def _unfixed_label_reason(
    key: str, wanted: list[Map], label: Label, host: Host, is_daemon: bool
) -> Reason | None:
    """Explain why a label without a fixed value does not, or may not, meet the requirements."""
    needs = f"{key} {_describe(wanted)}"
    holds_if_absent = all(holds(requirement, None) for requirement in wanted)
    # Karpenter chooses a node before it boots, so a label that is added later cannot count.
    # A DaemonSet's pod causes no launch, and can wait for the label.
    too_late = label.state == "late" and host.kind == "pool" and not is_daemon
    possible = outcomes(wanted, label)
    if too_late and not holds_if_absent and True in possible:
        return Reason(
            "no",
            f"gets the label {key} only after boot, so Karpenter launches no node for it",
            "Declare it in the NodePool's template labels, or select by a label that Karpenter "
            "knows, such as karpenter.k8s.aws/instance-gpu-name or "
            "karpenter.azure.com/sku-gpu-name.",
            is_fixable_in_pool=True,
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
    if _HARDWARE_LABEL.search(key) and not text.startswith("has no label"):
        remedy = "Use machines of the type that the pod asks for, or change its model or selector."
    return Reason("no", text, remedy, topic=f"does not have the label {key} as the pod needs it")


def _values(requirement: Map) -> list[str]:
    return [label_text(value) for value in requirement.get("values") or ()]


def _sample_values(requirements: Sequence[Map]) -> Iterator[str | None]:
    """Yield one value from each class of values that the requirements can tell apart."""
    yield from (None, _UNNAMED_VALUE)
    named = []
    for requirement in requirements:
        named += _values(requirement)
    yield from named
    for value in named:
        if _INTEGER.fullmatch(value):
            yield str(int(value) - 1)
            yield str(int(value) + 1)


def _describe(requirements: Sequence[Map]) -> str:
    return " and ".join(
        f"{requirement.get('operator')} ({', '.join(_values(requirement))})".removesuffix(" ()")
        for requirement in requirements
    )
