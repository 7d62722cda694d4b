"""Subtract the DaemonSets' requests from each node, and reject nodes that are left too small.

A `pool` here is one pod template of a workload, and not a node pool.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from chartgen.commands.fit.fleet.hosts import Fit, Host, Machine, Reason, Verdict
from chartgen.commands.fit.judging.pool_verdicts import PoolVerdicts
from chartgen.diagnostics import abridged
from chartgen.kube.quantities import format_quantity

Number = Fraction | float


class Overhead:
    """The requests of the DaemonSets that surely run on a machine.

    A `position` is the index of a host in the fleet.
    """

    def __init__(self, pools: Sequence[PoolVerdicts]) -> None:
        self._daemons: list[PoolVerdicts] = []
        self._resources: set[str] = set()
        for pool in pools:
            if pool.demand.workload.is_daemonset and pool.demand.requests:
                self._daemons.append(pool)
                self._resources.update(pool.demand.requests)

    def taken(self, position: int, machine: Machine, name: str) -> tuple[Fraction, list[str]]:
        """Return how much of a resource the DaemonSets take, and their ids.

        A DaemonSet for which there is no room takes nothing, except in a node pool, which launches
        only a machine that has room for them all.
        """
        total, takers = Fraction(), []
        for daemon in self._daemons:
            host, fit = daemon.fits[position]
            wanted = daemon.demand.requests.get(name)
            runs_there = any(other is machine for other in fit.machines_of(host))
            if not (wanted and fit.verdict == "fits" and runs_there):
                continue
            if host.kind == "pool" or total + wanted <= machine.amount(name, wanted).high:
                total += wanted
                takers.append(daemon.demand.id)
        return total, takers

    def left(self, position: int, machine: Machine, name: str, wanted: Fraction) -> Number:
        """Return the most of a resource that the DaemonSets leave. `wanted` is a pod's request."""
        taken, _ = self.taken(position, machine, name)
        return max(machine.amount(name, wanted).high - taken, Fraction())

    def applied_to(self, pool: PoolVerdicts) -> PoolVerdicts:
        """Reject each machine on which the DaemonSets leave too little for one of the pods."""
        if pool.demand.workload.is_daemonset or self._resources.isdisjoint(pool.demand.requests):
            return pool
        fits = []
        for position, (host, fit) in enumerate(pool.fits):
            fits.append((host, self._fit(pool, position, host, fit)))
        return replace(pool, fits=fits)

    def _fit(self, pool: PoolVerdicts, position: int, host: Host, fit: Fit) -> Fit:
        if fit.verdict == "no":
            return fit
        machines = fit.machines_of(host)
        reasons, usable = [], []
        for machine in machines:
            reason = self._shortage(pool, position, host, machine)
            if reason:
                reasons.append(reason)
            if not reason or reason.verdict != "no":
                usable.append(machine)
        if not reasons:
            return fit
        if not usable:
            return Fit("no", (reasons[-1],), (), fit.volume_limit)
        if host.kind == "pool" and len(reasons) < len(machines):
            return fit._replace(machines=tuple(usable))  # A node pool picks a machine with room.
        last_reason = reasons[-1]
        if last_reason.verdict == "no":
            last_reason = Reason(
                "unknown", f"may get an instance type that {last_reason.text}", last_reason.remedy
            )
        return Fit("unknown", (*fit.reasons, last_reason), tuple(usable), fit.volume_limit)

    def _shortage(
        self, pool: PoolVerdicts, position: int, host: Host, machine: Machine
    ) -> Reason | None:
        """Explain which resource the DaemonSets leave too little of, if there is one."""
        shortages = []
        for name, wanted in pool.demand.requests.items():
            # Skip a Node's devices, since `Capacity` counts them along with its DRA devices.
            is_node_device = host.kind == "node" and name in pool.demand.devices
            if name not in self._resources or is_node_device:
                continue
            taken, takers = self.taken(position, machine, name)
            amount = machine.amount(name, wanted)
            if taken and wanted + taken > amount.low:
                verdict: Verdict = "no" if wanted + taken > amount.high else "unknown"
                has = "has" if verdict == "no" else "may have"
                asked = f"{format_quantity(name, wanted)} of {name}"
                text = f"{has} less than {asked} left after {abridged(takers, 2)}"
                shortages.append(
                    Reason(verdict, text, "Ask for less in one of them, or use larger nodes.")
                )
        return min(shortages, key=lambda reason: reason.verdict != "no", default=None)
