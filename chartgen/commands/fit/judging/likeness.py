"""Group the nodes that no workload can tell apart, so that each group is checked only once."""

import re
from collections.abc import Hashable, Sequence
from fractions import Fraction

from chartgen.commands.fit.fleet.hosts import Fleet, Host
from chartgen.commands.fit.judging.claims import expressions
from chartgen.commands.fit.judging.verdicts import Judge
from chartgen.tree.paths import Map, dig


def alike_hosts(fleet: Fleet, judges: Sequence[Judge]) -> list[list[int]]:
    """Group the positions of the fleet's hosts. Only the first of each group has to be judged."""
    label_keys = _selected_label_keys(fleet, judges)
    node_names = _selected_node_names(judges)
    cel_identifiers = _cel_identifiers(fleet, judges)
    largest_requests: dict[str, Fraction] = {}
    for judge in judges:
        for name, amount in judge.demand.requests.items():
            largest_requests[name] = max(amount, largest_requests.get(name, amount))

    def group_key(host: Host) -> Hashable:
        if host.kind != "node" or host.name in node_names:
            return id(host)
        (machine,) = host.machines
        labels = frozenset(pair for pair in machine.labels.items() if pair[0] in label_keys)
        # Device counts must be equal, since they are added up later. Any other resource is capped
        # at the largest request, since more than that changes no verdict.
        resources = frozenset(
            (name, amount.low if "/" in name else min(amount.low, largest_requests.get(name, 1)))
            for name, amount in machine.resources.items()
        )
        devices = None
        if host.devices is not None:
            devices = [_device_key(device, cel_identifiers) for device in host.devices]
        rest = repr(
            (_taints_key(host.taints), devices, host.runtime_handlers, host.tolerates_devices)
        )
        return labels, resources, machine.accelerators, machine.volume_limit, rest

    groups: dict[Hashable, list[int]] = {}
    for position, host in enumerate(fleet.hosts):
        groups.setdefault(group_key(host), []).append(position)
    return list(groups.values())


def _selected_label_keys(fleet: Fleet, judges: Sequence[Judge]) -> set[str]:
    """Collect the keys of the labels by which any pod or RuntimeClass selects nodes."""
    keys = {"kubernetes.io/os"}
    for runtime_class in fleet.runtime_classes.values():
        keys.update(dig(runtime_class, "scheduling", "nodeSelector") or ())
    for judge in judges:
        keys.update(judge.demand.spec.get("nodeSelector") or ())
        for term in judge.demand.affinity_terms or ():
            for expression in term.get("matchExpressions") or ():
                keys.add(str(expression.get("key")))
    return keys


def _selected_node_names(judges: Sequence[Judge]) -> set[str]:
    names = set()
    for judge in judges:
        names.add(str(judge.demand.spec.get("nodeName")))
        for term in judge.demand.affinity_terms or ():
            for field in term.get("matchFields") or ():
                names.update(map(str, field.get("values") or ()))
    return names


def _cel_identifiers(fleet: Fleet, judges: Sequence[Judge]) -> set[str]:
    """Collect the words in the CEL selectors of all claims and DeviceClasses."""
    selectors: list[str] = []
    for judge in judges:
        for request in judge.claims.requests:
            selectors += request.selectors
    for device_class in fleet.device_classes.values():
        selectors += expressions(device_class.get("spec"))
    return set(re.findall(r"\w+", " ".join(selectors)))


def _taints_key(taints: Sequence[Map]) -> object:
    return [(taint.get("key"), taint.get("value"), taint.get("effect")) for taint in taints]


def _device_key(device: Map, cel_identifiers: set[str]) -> object:
    """Describe a device, leaving out the attributes that no selector mentions, such as its UUID."""
    mentioned = []
    for section in ("attributes", "capacity"):
        entries = device.get(section) or {}
        mentioned.append(
            {key: entries[key] for key in entries if key.split("/")[-1] in cel_identifiers}
        )
    sharing = [bool(device.get(key)) for key in ("allowMultipleAllocations", "consumesCounters")]
    taints = _taints_key(device["taints"]), _taints_key(device["possible_taints"])
    return device.get("driver"), mentioned, sharing, taints
