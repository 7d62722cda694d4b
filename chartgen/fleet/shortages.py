"""Whether the nodes that a workload fits have enough volumes and devices for all its replicas."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from chartgen.diagnostics import Diagnostic, diagnostic
from chartgen.fleet.hosts import Fit, Host
from chartgen.fleet.pool_verdicts import PoolVerdicts
from chartgen.gpu.advice import surges


def _node_count(host: Host, fit: Fit) -> float:
    """The most nodes that the host can have for this pod."""
    counts = [host.max_nodes]
    for name, limit in host.limits.items():
        smallest = min(machine.amount(name, Fraction(1)).low for machine in fit.machines)
        if smallest:
            counts.append(limit // smallest)
    return min(counts)


def volume_shortage(pool: PoolVerdicts) -> Iterator[Diagnostic]:
    demand = pool.demand
    own, shared = demand.own_volumes, demand.shared_volumes
    pods: float = 0
    slots: float = 0
    for host, fit in pool.usable:
        limits = [machine.volume_limit for machine in fit.machines]
        limit = max(filter(None, limits), default=0) if host.source == "pool" else fit.volume_limit
        if limit is None or None in limits:
            return
        nodes = _node_count(host, fit)
        slots += limit * (nodes if math.isfinite(nodes) else 1)
        if nodes and limit >= own + shared:
            pods += nodes * ((limit - shared) // own if own else math.inf)
    if (own or shared) and pods < demand.replicas:
        yield diagnostic(
            "volume-limit",
            demand.workload.place,
            workload=demand.id,
            needed=demand.replicas * own + shared,
            available=int(slots),
        )


def device_shortage(pool: PoolVerdicts, everyone: Sequence[PoolVerdicts]) -> Iterator[Diagnostic]:
    demand = pool.demand
    if not demand.replicas:
        return
    for name, wanted in pool.devices.items():
        offered = sum(_devices_on(host, fit, name, wanted) for host, fit in pool.usable)
        if offered < demand.replicas * wanted:
            yield diagnostic(
                "too-few-devices",
                demand.workload.place,
                workload=demand.id,
                replicas=demand.replicas,
                resource=name,
                room=int(offered // wanted),
            )
        if surges(demand.workload.manifest) and offered < _held(name, pool, everyone) + wanted:
            yield diagnostic(
                "no-spare-device", demand.workload.place, workload=demand.id, resource=name
            )


def _held(name: str, pool: PoolVerdicts, everyone: Sequence[PoolVerdicts]) -> Fraction | int:
    """What this workload holds of a device, with the others that can run nowhere else."""
    mine = {id(host) for host, _ in pool.usable}
    return sum(
        each.devices.get(name, 0)
        * (len(each.usable) if each.demand.workload.is_daemonset else each.demand.replicas)
        for each in everyone
        if each.usable and all(id(host) in mine for host, _ in each.usable)
    )


def _devices_on(host: Host, fit: Fit, name: str, wanted: Fraction) -> float:
    """The most of a resource, or of a DeviceClass, that pods of this size can use there."""
    if "/" in name:
        each = max(float(machine.amount(name, wanted).high) for machine in fit.machines)
    else:
        each = math.inf if host.devices is None else len(host.devices)
    usable = each if math.isinf(each) else each // wanted * wanted
    return min(usable * host.max_nodes, float(host.limits.get(name, math.inf)))
