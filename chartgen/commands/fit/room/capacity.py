"""Whether the fleet has devices enough for all the workloads together."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from chartgen.commands.fit.fleet.hosts import Fit, Host, Reason
from chartgen.commands.fit.judging.claims import ClaimRequest, Claims, free_devices
from chartgen.commands.fit.judging.pool_verdicts import PoolVerdicts
from chartgen.commands.fit.room.packing import (
    Free,
    Need,
    Nodes,
    can_be_shut_out,
    left_over,
    overlap,
    room,
    take,
)
from chartgen.diagnostics import Diagnostic, abridged, diagnostic
from chartgen.gpu.apply.rollout import surges


class _Group(NamedTuple):
    """Pods that each need the same devices."""

    pool: PoolVerdicts
    claims: Claims
    resources: dict[str, Fraction]
    requests: Sequence[ClaimRequest]
    pods: int | None  # None stands for one on each node.

    @property
    def id(self) -> str:
        return self.pool.demand.id


class Capacity:
    """The devices of a fleet, after each DaemonSet has taken its share.

    `alike` lists the positions of the hosts, with those that no workload can tell apart together.
    """

    def __init__(
        self,
        hosts: Sequence[Host],
        alike: Sequence[Sequence[int]],
        workloads: Sequence[tuple[PoolVerdicts, Claims]],
    ) -> None:
        self._hosts = hosts
        self._groups = list(_groups(workloads))
        self._fleet: list[Nodes] = []
        self._starved: dict[int, list[tuple[str, str]]] = {}  # A DaemonSet's nodes and devices.
        self._daemons: list[dict[int, Sequence[Need]]] = []  # For each entry of the fleet.
        self._taken: dict[int, list[tuple[Sequence[int], Reason]]] = {}  # By id of the pool.
        for positions in alike if self._groups else ():
            self._add(positions)

    def after_daemonsets(self, pool: PoolVerdicts) -> PoolVerdicts:
        """Refuse the workload each node where the DaemonSets leave too little for even one pod."""
        fits = list(pool.fits)
        for positions, reason in self._taken.get(id(pool), ()):
            for position in positions:
                host, fit = fits[position]
                fits[position] = host, Fit("no", (reason,), (), fit.volume_limit)
        return replace(pool, fits=fits)

    def diagnostics(self) -> Iterator[Diagnostic]:
        for index, starved in self._starved.items():
            yield self._starved_daemonset(self._groups[index], starved)
        placed = {index for each in self._fleet for index in each.needs}
        counts = tuple(
            (group.pods or 0) if index in placed else 0 for index, group in enumerate(self._groups)
        )
        short = left_over(self._fleet, counts)
        for index, group in enumerate(self._groups):
            if not counts[index]:
                continue
            rivals = self._rivals(index)
            if short[index]:
                yield self._too_few(index, counts[index] - short[index], rivals)
            elif not any(short[each] for each in rivals) and self._is_at_risk(index, counts):
                others = abridged([self._groups[n].id for n in rivals if counts[n]], 3)
                yield self._say("depends-on-order", index, others=others or "its other pods")
            if surges(group.pool.demand.workload.manifest) and not _shares(group):
                surging = tuple(count + (n == index) for n, count in enumerate(counts))
                if sum(left_over(self._fleet, surging)) > sum(short):
                    yield self._say("no-spare-device", index)

    def _add(self, positions: Sequence[int]) -> None:
        """Add some like hosts to the fleet, less what the DaemonSets take on each."""
        host = self._hosts[positions[0]]
        fits = {n: group.pool.fits[positions[0]][1] for n, group in enumerate(self._groups)}
        free, every = _stock(host, self._groups, fits)
        daemons = {n: own for n, own in every.items() if self._groups[n].pods is None}
        needs = {n: own for n, own in every.items() if n not in daemons}
        lacking = _after(free, daemons)[1]
        if host.source == "node":
            refused = {n: _only_lack(f) for n, f in fits.items() if self._groups[n].pods is None}
            lacking |= {index: name for index, name in refused.items() if name}
            sure = {n: own for n, own in daemons.items() if fits[n].verdict == "fits"}
            surely_left = _after(free, sure)[0]
            for index, own in needs.items():
                takers = [n for n, theirs in sure.items() if overlap(own, theirs)]
                if takers and not room(surely_left, own, 1):
                    self._refuse(index, positions, own[0].name, takers)
        for index, name in lacking.items():
            names = (self._hosts[each].name for each in positions)
            self._starved.setdefault(index, []).extend((each, name) for each in names)
        for number, devices in _sizes(host, free, every):
            self._fleet.append(Nodes(len(positions) * number, _after(devices, daemons)[0], needs))
            self._daemons.append(daemons)

    def _refuse(self, index: int, positions: Sequence[int], name: str, takers: list[int]) -> None:
        daemonsets = abridged([self._groups[n].id for n in takers], 2)
        text = f"has too few {name} left after {daemonsets}"
        remedy = (
            "Give the DaemonSet access host, or adminAccess under dra. Neither uses a device up."
        )
        refusals = self._taken.setdefault(id(self._groups[index].pool), [])
        refusals.append((positions, Reason("no", text, remedy)))

    def _is_at_risk(self, index: int, counts: tuple[int, ...]) -> bool:
        """Say whether bad luck can leave a pod out. A pool makes nodes to suit the pod."""
        if any(host.source == "pool" for host, _ in self._groups[index].pool.usable):
            return False
        return can_be_shut_out(self._fleet, counts, index)

    def _rivals(self, index: int) -> list[int]:
        """List the other groups, DaemonSets too, that can take devices which this one can use."""
        found = {
            other
            for nodes, daemons in zip(self._fleet, self._daemons, strict=True)
            for other, needs in (*daemons.items(), *nodes.needs.items())
            if other != index and overlap(nodes.needs.get(index, ()), needs)
        }
        return sorted(found)

    def _say(self, code: str, index: int, **details: object) -> Diagnostic:
        group = self._groups[index]
        names = [*group.resources, *(each.device_class for each in group.requests)]
        resource = " and ".join(dict.fromkeys(names))
        place = group.pool.demand.workload.place
        return diagnostic(code, place, workload=group.id, resource=resource, **details)

    def _too_few(self, index: int, served: int, rivals: Sequence[int]) -> Diagnostic:
        others = abridged(list(dict.fromkeys(self._groups[n].id for n in rivals)), 3)
        return self._say(
            "too-few-devices",
            index,
            pods=_pods(self._groups[index].pods or 0),
            room=served or "none",
            others=f" They also have to serve {others}." if others else "",
        )

    def _starved_daemonset(self, group: _Group, starved: list[tuple[str, str]]) -> Diagnostic:
        nodes = abridged([name for name, _ in starved], 3)
        return diagnostic(
            "too-few-devices",
            group.pool.demand.workload.place,
            workload=group.id,
            resource=starved[0][1],
            pods=f"its {'pod' if len(starved) == 1 else 'pods'} on {nodes}",
            room="none of those",
            others="",
            remedy="Such a pod stays Pending. Keep the DaemonSet off those nodes, or give it "
            "access host, or adminAccess under dra. Neither uses a device up.",
        )


def _pods(count: int) -> str:
    return "1 pod" if count == 1 else f"{count} pods"


def _shares(group: _Group) -> bool:
    return any(each.shared_claim for each in group.requests)


def _groups(workloads: Sequence[tuple[PoolVerdicts, Claims]]) -> Iterator[_Group]:
    """List what needs devices. A ResourceClaim counts once, however many pods share it."""
    counted: set[tuple[str, str]] = set()
    for pool, claims in workloads:
        demand = pool.demand
        consuming = [each for each in claims.requests if not each.is_admin]
        own = [each for each in consuming if not each.shared_claim]
        if demand.workload.is_daemonset and (demand.devices or claims.requests):
            yield _Group(pool, claims, demand.devices, own, None)
        elif demand.replicas and (demand.devices or own):
            yield _Group(pool, claims, demand.devices, own, demand.replicas)
        names = {(demand.namespace, each.shared_claim) for each in consuming if each.shared_claim}
        if demand.replicas and (new := names - counted):
            counted |= new
            shared = [each for each in consuming if (demand.namespace, each.shared_claim) in new]
            yield _Group(pool, claims, {}, shared, 1)


def _after(free: Free, daemons: dict[int, Sequence[Need]]) -> tuple[Free, dict[int, str]]:
    """Give what the DaemonSets leave of a node's devices, and which of them go without."""
    lacking = {}
    for index, needs in daemons.items():
        if (left := take(free, needs)) is None:
            lacking[index] = needs[0].name
        else:
            free = left
    return free, lacking


def _only_lack(fit: Fit) -> str:
    """Name the device for want of which a node refuses a pod, if nothing else keeps it away."""
    if fit.verdict != "no" or not all(reason.lacks for reason in fit.reasons):
        return ""
    return next((each.lacks for each in fit.reasons if "." in each.lacks), "")


def _stock(
    host: Host, groups: Sequence[_Group], fits: dict[int, Fit]
) -> tuple[Free, dict[int, Sequence[Need]]]:
    """Count the devices of one node, and say what a pod of each group that can run there needs.

    The node's DRA devices come first among the sources, and then its resources.
    """
    free = list(free_devices(host.devices or ()))
    sources: dict[str, int] = {}
    needs: dict[int, Sequence[Need]] = {}

    def counted(name: str, offered: float, amount: int) -> Need:
        if name not in sources:
            sources[name] = len(free)
            free.append(0)
        free[sources[name]] = max(free[sources[name]], offered)
        return Need(name, (sources[name],), amount)

    for index, group in enumerate(groups):
        if fits[index].verdict == "no":
            continue
        own, requests = [], list(group.requests)
        for name, wanted in group.resources.items():
            offered = max(float(each.amount(name, wanted).high) for each in fits[index].machines)
            if not offered and (request := group.claims.for_resource(name, math.ceil(wanted))):
                requests.append(request)
            else:
                own.append(counted(name, offered, math.ceil(wanted)))
        for request in requests:
            if host.devices is None:
                own.append(counted(request.device_class, math.inf, request.count_or_all or 1))
            else:
                own.append(group.claims.need(request, host.devices))
        needs[index] = own
    return _merged(free, needs)


def _merged(
    free: Sequence[float], needs: dict[int, Sequence[Need]]
) -> tuple[Free, dict[int, Sequence[Need]]]:
    """Make one source of those that every need treats alike, such as a node's eight like GPUs."""
    every = [need for own in needs.values() for need in own]
    users = [tuple(source in need.sources for need in every) for source in range(len(free))]
    distinct = list(dict.fromkeys(users))
    totals = [
        sum(n for n, its in zip(free, users, strict=True) if its == each) for each in distinct
    ]

    def renumbered(need: Need) -> Need:
        return need._replace(
            sources=tuple(sorted({distinct.index(users[n]) for n in need.sources}))
        )

    return tuple(totals), {index: [*map(renumbered, own)] for index, own in needs.items()}


def _sizes(host: Host, free: Free, needs: dict[int, Sequence[Need]]) -> list[tuple[float, Free]]:
    """Give the most nodes that a host stands for, with their devices.

    Under a pool's limit on a device, those are its largest nodes, and one with the remainder.
    """
    for need in (need for own in needs.values() for need in own if need.name in host.limits):
        source, limit = need.sources[0], float(host.limits[need.name])
        if free[source] and limit < free[source] * host.max_nodes:
            full, rest = divmod(limit, free[source])
            last = (*free[:source], rest, *free[source + 1 :])
            return [(full, free), (1, last)] if full else [(1, last)]
    return [(host.max_nodes, free)] if needs else []
