"""Check whether the limits of node pools leave room for every replica, for `chartgen fit`.

For example, a NodePool that is limited to 8 GPUs cannot run three pods with 4 GPUs each. Each count
is the best case, so a node pool that is reported as too small really is.

In the code, a node pool is a `host`. The argument `pools` holds the workloads' pod templates.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from chartgen.commands.fit.fleet.hosts import Fit, Host, Machine
from chartgen.commands.fit.judging.pool_verdicts import PoolVerdicts
from chartgen.commands.fit.pods.demand import Demand
from chartgen.commands.fit.room.overhead import Number, Overhead
from chartgen.diagnostics import Diagnostic, abridged, counted, diagnostic
from chartgen.kube.quantities import format_quantity

_NODES = "nodes"


def limit_shortages(pools: Sequence[PoolVerdicts], overhead: Overhead) -> dict[Demand, Diagnostic]:
    """Warn of each workload that has more replicas than its node pools' limits allow.

    A workload that can use only one node pool takes its share before later ones are counted.
    """
    hosts = [host for host, _ in pools[0].fits]
    if all(host.kind == "node" for host in hosts):
        return {}
    budgets = {id(host): _Budget(host, position, overhead) for position, host in enumerate(hosts)}
    shortages = {}
    for pods in pools:
        has_only_nodes = all(host.kind == "node" for host, _ in pods.usable)
        if pods.demand.workload.is_daemonset or has_only_nodes:
            continue
        room: float = 0
        limits, rivals = [], []
        for host, fit in pods.usable:
            budget = budgets[id(host)]
            count, limit = budget.room(pods, fit)
            room += count
            limits.append(budget.describe(limit))
            rivals += budget.users
        wanted = pods.demand.replicas
        if room < wanted:
            shortages[pods.demand] = _shortage(pods, int(room), limits, rivals)
        placed = min(room, wanted)
        if len(pods.usable) == 1 and placed:
            host, fit = pods.usable[0]
            budgets[id(host)].spend(pods, fit, int(placed))
    return shortages


def _shortage(pods: PoolVerdicts, room: int, limits: list[str], rivals: list[str]) -> Diagnostic:
    demand = pods.demand
    return diagnostic(
        "too-few-devices" if demand.devices else "pool-too-small",
        demand.workload.place,
        workload=demand.id,
        resource=" and ".join(demand.devices),
        pods=counted(demand.replicas, "pod"),
        room=room or "none",
        others=f" They also have to serve {abridged(rivals, 3)}." if rivals else "",
        remedy=f"The rest stay Pending, because {abridged(limits, 3)}. "
        "Raise the limit, or run fewer pods.",
    )


class _Budget:
    """One host's limits, and how much of each the workloads so far have used."""

    def __init__(self, host: Host, position: int, overhead: Overhead) -> None:
        self._host = host
        self._position = position  # Of the host in the fleet.
        self._overhead = overhead
        self._limits: dict[str, Number] = {**host.limits}
        if math.isfinite(host.max_nodes):
            self._limits[_NODES] = Fraction(host.max_nodes)
        # Keyed by limit and requested resource. Pods share nodes, and any one resource can be the
        # one that fills them, so each resource has its own total for the limit.
        self._used: dict[tuple[str, str], Number] = defaultdict(Fraction)
        self.users: list[str] = []

    def describe(self, limit: str) -> str:
        size = format_quantity(limit, Fraction(self._limits.get(limit, 0)))
        if limit == _NODES:
            return f"{self._host.name} has at most {size} {'node' if size == '1' else 'nodes'}"
        return f"{self._host.name} is limited to {size} of {limit}"

    def room(self, pods: PoolVerdicts, fit: Fit) -> tuple[float, str]:
        """Count the pods that can still run here, and name the limit that allows no more."""
        counts = [(math.inf, "")]
        machines = fit.machines_of(self._host)
        for limit, total in self._limits.items():
            costs = [_cost(machine, limit) for machine in machines]
            if all(costs):
                step = math.gcd(*costs)
                total = total // step * step  # Only whole nodes can be launched.
                pods_per_node = [self._pods_on(machine, pods) for machine in machines]
                if math.isfinite(max(pods_per_node)):
                    pairs = zip(pods_per_node, costs, strict=True)
                    at_best_ratio = max(total * count // cost for count, cost in pairs)
                    on_most_nodes = total // min(costs) * max(pods_per_node)
                    counts.append((float(min(at_best_ratio, on_most_nodes)), limit))
            for name, share in self._shares(pods, fit, limit):
                left = self._limits[limit] - self._used[limit, name]
                counts.append((float(max(left // share, 0)), limit))
        return min(counts)

    def spend(self, pods: PoolVerdicts, fit: Fit, count: int) -> None:
        self.users.append(pods.demand.id)
        for limit in self._limits:
            for name, share in self._shares(pods, fit, limit):
                self._used[limit, name] += count * share

    def _shares(self, pods: PoolVerdicts, fit: Fit, limit: str) -> Iterator[tuple[str, Number]]:
        """Yield each resource that a pod requests, with the least amount of `limit` that it costs.

        A pod that takes a quarter of a node's memory costs a quarter of what the node costs.
        """
        for name, wanted in pods.demand.requests.items():
            shares = []
            for machine in fit.machines_of(self._host):
                free = max(self._overhead.left(self._position, machine, name, wanted), wanted)
                shares.append(_cost(machine, limit) * wanted / free)
            least = wanted if name == limit else Fraction()
            if share := max(min(shares), least):
                yield name, share

    def _pods_on(self, machine: Machine, pods: PoolVerdicts) -> Number:
        """Count the pods that one node can hold, going by the resources whose amounts are known."""
        counts = []
        for name, wanted in pods.demand.requests.items():
            free = self._overhead.left(self._position, machine, name, wanted)
            if math.isfinite(free):
                counts.append(free // wanted)
        return min(counts, default=math.inf)


def _cost(machine: Machine, limit: str) -> int:
    """Return how much of a limit one node uses, or 0 if that is not known."""
    return 1 if limit == _NODES else machine.capacity.get(limit, 0)
