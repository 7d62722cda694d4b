"""Find the hosts that no workload can tell apart, so that a large fleet is judged quickly."""

import re
from collections.abc import Hashable, Sequence
from fractions import Fraction

from chartgen.commands.fit.fleet.hosts import Fleet, Host
from chartgen.commands.fit.judging.claims import expressions
from chartgen.commands.fit.judging.verdicts import Judge
from chartgen.tree.paths import Map, dig


def alike_hosts(fleet: Fleet, judges: Sequence[Judge]) -> list[list[int]]:
    """Group the positions of the fleet's hosts. Only the first of each group has to be judged."""
    keys = {"kubernetes.io/os"}
    names = set()
    for each in fleet.runtime_classes.values():
        keys.update(dig(each, "scheduling", "nodeSelector") or ())
    for demand in (judge.demand for judge in judges):
        keys.update(demand.spec.get("nodeSelector") or ())
        names.add(str(demand.spec.get("nodeName")))
        for term in demand.terms or ():
            keys.update(str(each.get("key")) for each in term.get("matchExpressions") or ())
            names.update(
                str(v) for each in term.get("matchFields") or () for v in each.get("values") or ()
            )
    selectors = [text for j in judges for each in j.claims.requests for text in each.selectors]
    selectors += (
        t for each in fleet.device_classes.values() for t in expressions(each.get("spec"))
    )
    words = set(re.findall(r"\w+", " ".join(selectors)))

    most: dict[str, Fraction] = {}
    for name, amount in (pair for judge in judges for pair in judge.requests.items()):
        most[name] = max(amount, most.get(name, amount))

    def likeness(host: Host) -> Hashable:
        if host.source != "node" or host.name in names:
            return id(host)
        (machine,) = host.machines
        labels = frozenset(pair for pair in machine.labels.items() if pair[0] in keys)
        # Devices are counted later. Of anything else, more than any pod needs is just enough.
        resources = frozenset(
            (name, amount.low if "/" in name else min(amount.low, most.get(name, 1)))
            for name, amount in machine.resources.items()
        )
        devices = None if host.devices is None else [_device(d, words) for d in host.devices]
        rest = repr((_taints(host.taints), devices, host.runtime_handlers, host.is_eks))
        return labels, resources, machine.accelerators, machine.volume_limit, rest

    groups: dict[Hashable, list[int]] = {}
    for position, host in enumerate(fleet.hosts):
        groups.setdefault(likeness(host), []).append(position)
    return list(groups.values())


def _taints(taints: Sequence[Map]) -> object:
    return [[each.get(key) for key in ("key", "value", "effect")] for each in taints]


def _device(device: Map, words: set[str]) -> object:
    """Describe a device without what no selector mentions, such as its serial number."""
    read = [
        {key: v for key, v in (device.get(part) or {}).items() if key.split("/")[-1] in words}
        for part in ("attributes", "capacity")
    ]
    sharing = [bool(device.get(key)) for key in ("allowMultipleAllocations", "consumesCounters")]
    return device.get("driver"), read, sharing, _taints(device.get("taints") or ())
