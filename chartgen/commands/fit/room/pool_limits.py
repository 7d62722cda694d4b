"""Whether the limits of node pools leave room for every replica.

Each count is the best case, so a pool that is called too small really is.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from chartgen.commands.fit.fleet.hosts import Fit, Host, Machine
from chartgen.commands.fit.judging.pool_verdicts import PoolVerdicts
from chartgen.diagnostics import Diagnostic, abridged, diagnostic
from chartgen.kube.quantities import format_quantity

_NODES = "nodes"
Number = Fraction | float


def with_limits(said: Sequence[Diagnostic], everyone: Sequence[PoolVerdicts]) -> list[Diagnostic]:
    """Add a warning for each workload whose pods do not all fit within its pools' limits.

    It names the limit, so it replaces a plain count of that workload's devices.
    """
    found = list(_shortages(everyone))

    def subject(each: Diagnostic) -> tuple[object, ...]:
        return each.code, each.place, each.message.split()[0]

    replaced = set(map(subject, found))
    return [*(each for each in said if subject(each) not in replaced), *found]


def _shortages(everyone: Sequence[PoolVerdicts]) -> Iterator[Diagnostic]:
    """A workload that has only one pool uses up its share before the later ones are counted."""
    daemons = [each for each in everyone if each.demand.workload.is_daemonset]
    hosts = [host for host, _ in everyone[0].fits]
    if all(host.source == "node" for host in hosts):
        return
    budgets = {id(host): _Budget(host, daemons) for host in hosts}
    for pods in everyone:
        wanted = pods.demand.replicas
        if pods.demand.workload.is_daemonset or all(h.source == "node" for h, _ in pods.usable):
            continue
        own = [budgets[id(host)] for host, _ in pods.usable]
        rooms = [budget.room(pods, fit) for budget, (_, fit) in zip(own, pods.usable, strict=True)]
        room = sum(count for count, _ in rooms)
        if room < wanted:
            limits = [it.describe(limit) for it, (_, limit) in zip(own, rooms, strict=True)]
            rivals = [name for budget in own for name in budget.users]
            yield _shortage(pods, int(room), limits, rivals)
        if len(own) == 1 and min(room, wanted):
            own[0].spend(pods, pods.usable[0][1], int(min(room, wanted)))


def _shortage(pods: PoolVerdicts, room: int, limits: list[str], rivals: list[str]) -> Diagnostic:
    demand = pods.demand
    return diagnostic(
        "too-few-devices" if demand.devices else "pool-too-small",
        demand.workload.place,
        workload=demand.id,
        resource=" and ".join(demand.devices),
        pods="1 pod" if demand.replicas == 1 else f"{demand.replicas} pods",
        room=room or "none",
        others=f" They also have to serve {abridged(rivals, 3)}." if rivals else "",
        remedy=f"The rest stay Pending, because {abridged(limits, 3)}. "
        "Raise the limit, or run fewer pods.",
    )


class _Budget:
    """One host's limits, and how much of each the workloads so far have used."""

    def __init__(self, host: Host, daemons: Sequence[PoolVerdicts]) -> None:
        self._host = host
        self._limits: dict[str, Number] = {**host.limits}
        if math.isfinite(host.max_nodes):
            self._limits[_NODES] = Fraction(host.max_nodes)
        self._daemons = [
            (each.demand, fit)
            for each in daemons
            for other, fit in each.fits
            if other is host and fit.verdict == "fits"
        ]
        # Pods share nodes, so a limit's use is added up once for each resource that fills them.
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
        for limit, total in self._limits.items():
            costs = [_cost(machine, limit) for machine in fit.machines]
            if all(costs):
                total = total // math.gcd(*costs) * math.gcd(*costs)  # Nodes come whole.
                holds = [self._pods_on(machine, pods) for machine in fit.machines]
                if math.isfinite(max(holds)):
                    best = max(total * n // cost for n, cost in zip(holds, costs, strict=True))
                    counts.append((float(min(best, total // min(costs) * max(holds))), limit))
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
        """The least of a limit that one pod uses up, going by each resource that it asks for."""
        for name, wanted in pods.demand.requests.items():
            least = wanted if name == limit else Fraction()
            shares = (
                _cost(machine, limit) * wanted / max(self._free(machine, name, wanted), wanted)
                for machine in fit.machines
            )
            if share := max(min(shares), least):
                yield name, share

    def _pods_on(self, machine: Machine, pods: PoolVerdicts) -> Number:
        free = ((self._free(machine, name, n), n) for name, n in pods.demand.requests.items())
        return min((have // n for have, n in free if math.isfinite(have)), default=math.inf)

    def _free(self, machine: Machine, name: str, wanted: Fraction) -> Number:
        """The most of a resource that a node has once the DaemonSets have taken theirs."""
        taken = sum(
            demand.requests.get(name, 0)
            for demand, fit in self._daemons
            if any(each is machine for each in fit.machines)
        )
        return max(machine.amount(name, wanted).high - taken, Fraction())


def _cost(machine: Machine, limit: str) -> int:
    """How much of a limit one node uses up; 0 if that is not known."""
    return 1 if limit == _NODES else machine.capacity.get(limit, 0)
