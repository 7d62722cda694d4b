"""What the DaemonSets take of each node before any other pod, and where that leaves too little."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from chartgen.commands.fit.fleet.hosts import Fit, Host, Machine, Reason, Verdict
from chartgen.commands.fit.judging.pool_verdicts import PoolVerdicts
from chartgen.diagnostics import abridged
from chartgen.kube.quantities import format_quantity


class Overhead:
    """The requests of the DaemonSets that surely run on a machine. A position names a host."""

    def __init__(self, everyone: Sequence[PoolVerdicts]) -> None:
        daemons = (each for each in everyone if each.demand.workload.is_daemonset)
        self._daemons = [each for each in daemons if each.demand.requests]
        self._names = {name for each in self._daemons for name in each.demand.requests}

    def taken(self, position: int, machine: Machine, name: str) -> tuple[Fraction, list[str]]:
        """Give how much of a resource is taken, and by which. One without room takes none."""
        total, takers = Fraction(), []
        for each in self._daemons:
            host, fit = each.fits[position]
            wanted = each.demand.requests.get(name)
            runs_there = host.source == "node" or any(m is machine for m in fit.machines)
            if not (wanted and fit.verdict == "fits" and runs_there):
                continue
            if total + wanted <= machine.amount(name, wanted).high:
                total += wanted
                takers.append(each.demand.id)
        return total, takers

    def applied_to(self, pool: PoolVerdicts) -> PoolVerdicts:
        """Refuse a workload each machine on which the DaemonSets leave too little for one pod."""
        if pool.demand.workload.is_daemonset or self._names.isdisjoint(pool.demand.requests):
            return pool
        fits = [(host, self._fit(pool, n, host, fit)) for n, (host, fit) in enumerate(pool.fits)]
        return replace(pool, fits=fits)

    def _fit(self, pool: PoolVerdicts, position: int, host: Host, fit: Fit) -> Fit:
        if fit.verdict == "no":
            return fit
        machines = host.machines if host.source == "node" else fit.machines
        lacks = [self._lack(pool, position, host, machine) for machine in machines]
        reasons = [each for each in lacks if each]
        if not reasons:
            return fit
        pairs = zip(machines, lacks, strict=True)
        usable = tuple(machine for machine, lack in pairs if not lack or lack.verdict != "no")
        if not usable:
            return Fit("no", (reasons[-1],), (), fit.volume_limit)
        if host.source == "pool" and len(reasons) < len(machines):
            return fit._replace(machines=usable)  # The pool picks a machine that has the room.
        doubt = reasons[-1]
        if doubt.verdict == "no":
            doubt = Reason("unknown", f"may get an instance type that {doubt.text}", doubt.remedy)
        return Fit("unknown", (*fit.reasons, doubt), usable, fit.volume_limit)

    def _lack(
        self, pool: PoolVerdicts, position: int, host: Host, machine: Machine
    ) -> Reason | None:
        found = []
        for name, wanted in pool.demand.requests.items():
            # A Node's devices are counted along with those of DRA, by `Capacity`.
            if name not in self._names or (host.source == "node" and name in pool.demand.devices):
                continue
            taken, takers = self.taken(position, machine, name)
            amount = machine.amount(name, wanted)
            if taken and wanted + taken > amount.low:
                verdict: Verdict = "no" if wanted + taken > amount.high else "unknown"
                has = "has" if verdict == "no" else "may have"
                asked = f"{format_quantity(name, wanted)} of {name}"
                text = f"{has} less than {asked} left after {abridged(takers, 2)}"
                found.append(
                    Reason(verdict, text, "Ask for less in one of them, or use larger nodes.")
                )
        return min(found, key=lambda reason: reason.verdict != "no", default=None)
