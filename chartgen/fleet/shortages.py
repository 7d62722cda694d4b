"""Whether a workload's nodes have enough volumes, CPUs and memory for all its replicas."""

import math
from collections.abc import Iterator
from fractions import Fraction

from chartgen.diagnostics import Diagnostic, diagnostic
from chartgen.fleet.hosts import Fit, Host
from chartgen.fleet.pool_verdicts import PoolVerdicts
from chartgen.kube.quantities import format_quantity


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


def room_shortage(pool: PoolVerdicts) -> Iterator[Diagnostic]:
    """Warn if the Nodes of a workload with devices run out of something else, such as CPUs."""
    demand = pool.demand
    if not pool.devices or demand.replicas < 2 or any(h.source != "node" for h, _ in pool.usable):
        return
    for name, wanted in demand.requests.items():
        if name in demand.devices:
            continue
        amounts = [host.machines[0].amount(name, wanted).high for host, _ in pool.usable]
        if (
            math.inf not in amounts
            and (room := sum(a // wanted for a in amounts)) < demand.replicas
        ):
            yield diagnostic(
                "too-little-room",
                demand.workload.place,
                workload=demand.id,
                amount=f"{format_quantity(name, wanted)} of {name}",
                replicas=demand.replicas,
                room=room,
            )
