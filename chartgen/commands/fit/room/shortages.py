"""Warn where a workload's nodes have too few volumes, CPUs or memory for all its replicas.

A `pool` here is one pod template of a workload, and not a node pool.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from chartgen.commands.fit.fleet.hosts import Fit, Host, Machine
from chartgen.commands.fit.judging.pool_verdicts import PoolVerdicts
from chartgen.commands.fit.pods.demand import Demand
from chartgen.commands.fit.room.overhead import Overhead
from chartgen.diagnostics import Diagnostic, counted, diagnostic
from chartgen.kube.quantities import format_quantity


def _node_count(host: Host, fit: Fit) -> float:
    """Return the most nodes that the host can have for this pod."""
    counts = [host.max_nodes]
    for name, limit in host.limits.items():
        sizes = []
        for machine in fit.machines:
            sizes.append(machine.capacity.get(name) or machine.amount(name, Fraction(1)).low)
        if smallest := min(sizes):
            counts.append(limit // smallest)
    return min(counts)


def volume_shortage(pool: PoolVerdicts) -> Iterator[Diagnostic]:
    """Warn if the nodes that a pod template fits cannot attach the volumes of all its replicas."""
    demand = pool.demand
    per_replica, shared = demand.per_replica_volumes, demand.shared_volumes
    pods: float = 0
    slots: float = 0
    for host, fit in pool.usable:
        limits = [machine.volume_limit for machine in fit.machines]
        limit = fit.volume_limit
        if host.kind == "pool":
            limit = max(filter(None, limits), default=0)
        if limit is None or None in limits:
            return
        nodes = _node_count(host, fit)
        slots += limit * (nodes if math.isfinite(nodes) else 1)
        if nodes and limit >= per_replica + shared:
            pods_per_node = (limit - shared) // per_replica if per_replica else math.inf
            pods += nodes * pods_per_node
    if (per_replica or shared) and pods < demand.replicas:
        yield diagnostic(
            "volume-limit",
            demand.workload.place,
            workload=demand.id,
            needed=demand.replicas * per_replica + shared,
            available=int(slots),
        )


def room_shortages(pools: Sequence[PoolVerdicts], overhead: Overhead) -> Iterator[Diagnostic]:
    """Warn if the Nodes of a workload with devices run out of something else, such as CPUs.

    The DaemonSets' requests are subtracted first, and then those of each earlier workload that
    can run only on these same nodes.
    """
    requested: dict[frozenset[int], Counter[str]] = {}  # By the positions of a set of nodes.
    for pool in pools:
        host_kinds = {host.kind for host, _ in pool.usable}
        if pool.demand.workload.is_daemonset or host_kinds != {"node"}:
            continue
        machines = {}
        for position, (host, fit) in enumerate(pool.fits):
            if fit.verdict != "no":
                machines[position] = host.machines[0]
        positions = frozenset(machines)
        if pool.devices:
            earlier = [requests for nodes, requests in requested.items() if nodes <= positions]
            yield from _resource_shortages(pool.demand, machines, earlier, overhead)
        total: Any = pool.demand.total
        requested.setdefault(positions, Counter()).update(total)


def _resource_shortages(
    demand: Demand, machines: dict[int, Machine], earlier: list[Counter[str]], overhead: Overhead
) -> Iterator[Diagnostic]:
    """Warn of each resource, other than devices, that the earlier requests leave too little of."""
    for name, wanted in demand.requests.items():
        free = []
        for position, machine in machines.items():
            free.append(overhead.left(position, machine, name, wanted))
        if name in demand.devices or math.inf in free:
            continue
        left = sum(free) - sum(requests[name] for requests in earlier)
        room_on_empty_nodes = sum(amount // wanted for amount in free)
        room = max(min(room_on_empty_nodes, left // wanted), 0)
        if room < demand.replicas:
            yield diagnostic(
                "too-little-room",
                demand.workload.place,
                workload=demand.id,
                amount=f"{format_quantity(name, wanted)} of {name}",
                pods=counted(demand.replicas, "pod"),
                room=room,
            )
