"""Warn about nodes that the scheduler accepts for a pod, but on which the pod does not work.

A `pool` here is one pod template of a workload, and not a node pool.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from chartgen.commands.fit.fleet.vendors import vendor_entry, vendor_of_profile
from chartgen.commands.fit.judging.pool_verdicts import PoolVerdicts
from chartgen.commands.fit.judging.verdicts import NO_HANDLER
from chartgen.diagnostics import Diagnostic, abridged, diagnostic
from chartgen.kube.quantities import parse_quantity
from chartgen.tree.paths import dig


def node_traps(pool: PoolVerdicts, profile: Mapping[str, Any]) -> Iterator[Diagnostic]:
    """Warn of missing runtime handlers, GPUs kept for VMs, and oversized volumes in memory."""
    yield from _missing_handler(pool)
    yield from _passthrough(pool, profile)
    yield from _shared_memory(pool)


def _missing_handler(pool: PoolVerdicts) -> Iterator[Diagnostic]:
    names = []
    for host, fit in pool.fits:
        if len(fit.reasons) == 1 and fit.reasons[0].topic == NO_HANDLER:
            names.append(host.name)
    if names:
        demand = pool.demand
        yield diagnostic(
            "handler-missing",
            demand.workload.place,
            workload=demand.id,
            nodes=abridged(names, 3),
            name=demand.spec["runtimeClassName"],
        )


def _passthrough(pool: PoolVerdicts, profile: Mapping[str, Any]) -> Iterator[Diagnostic]:
    """Warn about nodes whose GPUs go to virtual machines, for a pod that requests no device."""
    label = vendor_entry(vendor_of_profile(profile)).get("passthrough")
    if not label or pool.devices:
        return
    key, values = label["key"], label["values"]
    names = []
    for host, _ in pool.usable:
        if any(machine.labels.get(key) in values for machine in host.machines):
            names.append(host.name)
    if names:
        yield diagnostic(
            "gpu-passthrough",
            pool.demand.workload.place,
            workload=pool.demand.id,
            nodes=abridged(names, 3),
            label=key,
        )


def _shared_memory(pool: PoolVerdicts) -> Iterator[Diagnostic]:
    """Warn about a volume in memory that is larger than a node's memory.

    Its size is not a request, so the scheduler ignores it.
    """
    for volume in pool.demand.spec.get("volumes") or ():
        text = dig(volume, "emptyDir", "sizeLimit")
        size = parse_quantity(text)
        if dig(volume, "emptyDir", "medium") != "Memory" or not size:
            continue
        names = []
        for host, _ in pool.usable:
            if all(0 < machine.amount("memory", size).high < size for machine in host.machines):
                names.append(host.name)
        if names:
            yield diagnostic(
                "memory-volume-too-large",
                pool.demand.workload.place,
                workload=pool.demand.id,
                size=text,
                nodes=abridged(names, 3),
            )
