"""Whether a workload's nodes have enough volumes, CPUs and memory for all its replicas."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from chartgen.commands.fit.fleet.hosts import Fit, Host
from chartgen.commands.fit.judging.pool_verdicts import PoolVerdicts
from chartgen.commands.fit.room.overhead import Overhead
from chartgen.diagnostics import Diagnostic, counted, diagnostic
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


def room_shortages(everyone: Sequence[PoolVerdicts], overhead: Overhead) -> Iterator[Diagnostic]:
    """Warn if the Nodes of a workload with devices run out of something else, such as CPUs.

    The DaemonSets come first, and then each earlier workload that has no other nodes to go to.
    """
    earlier: dict[frozenset[int], Counter[str]] = {}  # What is asked of each set of nodes.
    for pool in everyone:
        demand = pool.demand
        hosts = {n: host for n, (host, fit) in enumerate(pool.fits) if fit.verdict != "no"}
        if demand.workload.is_daemonset or {each.source for each in hosts.values()} != {"node"}:
            continue
        own = frozenset(hosts)
        others = [asked for nodes, asked in earlier.items() if nodes <= own]
        machines = {n: host.machines[0] for n, host in hosts.items()}
        for name, wanted in demand.requests.items() if pool.devices else ():
            free = [
                machine.amount(name, wanted).high - overhead.taken(n, machine, name)[0]
                for n, machine in machines.items()
            ]
            if name in demand.devices or math.inf in free:
                continue
            left = sum(free) - sum(asked[name] for asked in others)
            room = max(min(sum(each // wanted for each in free), left // wanted), 0)
            if room < demand.replicas:
                yield diagnostic(
                    "too-little-room",
                    demand.workload.place,
                    workload=demand.id,
                    amount=f"{format_quantity(name, wanted)} of {name}",
                    pods=counted(demand.replicas, "pod"),
                    room=room,
                )
        total: Any = demand.total
        earlier.setdefault(own, Counter()).update(total)
