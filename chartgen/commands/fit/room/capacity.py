"""Check whether the nodes have enough devices for all the workloads together, for `chartgen fit`.

Two pods that each fit a node with one GPU cannot both run there. So this module subtracts what the
DaemonSets take, and then tries to place all the other pods at once.

A `pool` here is one pod template of a workload, and not a node pool.
"""

import math
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from chartgen.commands.fit.fleet.hosts import Fit, Host, Reason
from chartgen.commands.fit.judging.claims import ClaimRequest, Claims, free_devices
from chartgen.commands.fit.judging.pool_verdicts import PoolVerdicts
from chartgen.commands.fit.pods.demand import Demand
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
from chartgen.diagnostics import Diagnostic, abridged, counted, diagnostic
from chartgen.gpu.apply.rollout import surges


class _PodGroup(NamedTuple):
    """Pods that each need the same devices. An `index` in this file identifies such a group."""

    pool: PoolVerdicts
    claims: Claims
    resources: dict[str, Fraction]
    requests: Sequence[ClaimRequest]
    pods: int | None  # None stands for one on each node.

    @property
    def id(self) -> str:
        return self.pool.demand.id


class Capacity:
    """The devices of the nodes, node groups and node pools, less what the DaemonSets take.

    Each of those is known by its position in `hosts`. `alike` groups the positions of those that no
    workload can tell apart.
    """

    def __init__(
        self,
        hosts: Sequence[Host],
        alike: Sequence[Sequence[int]],
        workloads: Sequence[tuple[PoolVerdicts, Claims]],
    ) -> None:
        self._hosts = hosts
        self._groups = list(_groups(workloads))
        self._batches: list[Nodes] = []  # Each is a batch of identical nodes.
        # By the index of a DaemonSet's group: the names of each node and of the device it lacks.
        self._starved: dict[int, list[tuple[str, str]]] = {}
        self._daemon_needs: list[dict[int, Sequence[Need]]] = []  # One entry for each batch.
        self._refusals: dict[Demand, list[tuple[Sequence[int], Reason]]] = {}
        if self._groups:
            for positions in alike:
                self._add_hosts(positions)

    def after_daemonsets(self, pool: PoolVerdicts) -> PoolVerdicts:
        """Reject each node on which the DaemonSets leave too few devices for even one pod."""
        fits = list(pool.fits)
        for positions, reason in self._refusals.get(pool.demand, ()):
            for position in positions:
                host, fit = fits[position]
                fits[position] = host, Fit("no", (reason,), (), fit.volume_limit)
        return replace(pool, fits=fits)

    def diagnostics(self, over_limits: Container[Demand]) -> Iterator[Diagnostic]:
        """Report pods that get no devices: ever, in an unlucky order, or during a rollout.

        The pods in `over_limits` already have a warning that names a node pool's limit.
        """
        for index, starved in self._starved.items():
            yield self._starved_daemonset(self._groups[index], starved)
        counts = self._pod_counts()
        unplaced = left_over(self._batches, counts)
        for index, group in enumerate(self._groups):
            if not counts[index]:
                continue
            rivals = self._rivals(index)
            demand = group.pool.demand
            if unplaced[index]:
                if not (demand.devices and demand in over_limits):
                    yield self._too_few(index, counts[index] - unplaced[index], rivals)
            elif not any(unplaced[rival] for rival in rivals) and self._is_at_risk(index, counts):
                others = abridged([self._groups[rival].id for rival in rivals if counts[rival]], 3)
                yield self._diagnostic("depends-on-order", index, others=others or "its other pods")
            if surges(demand.workload.manifest) and not _has_shared_claim(group):
                during_rollout = list(counts)
                during_rollout[index] += 1
                if sum(left_over(self._batches, tuple(during_rollout))) > sum(unplaced):
                    yield self._diagnostic("no-spare-device", index)

    def _pod_counts(self) -> tuple[int, ...]:
        """Count each group's pods, with 0 for a DaemonSet or a group that fits no node."""
        counts = [0] * len(self._groups)
        for nodes in self._batches:
            for index in nodes.needs:
                counts[index] = self._groups[index].pods or 0
        return tuple(counts)

    def _add_hosts(self, positions: Sequence[int]) -> None:
        """Record the devices of identical hosts, less what the DaemonSets take on each."""
        host = self._hosts[positions[0]]
        fits = [group.pool.fits[positions[0]][1] for group in self._groups]
        free, all_needs = _supply_and_needs(host, self._groups, fits)
        daemon_needs, pod_needs = {}, {}
        for index, needs in all_needs.items():
            if self._groups[index].pods is None:
                daemon_needs[index] = needs
            else:
                pod_needs[index] = needs
        _, lacking = _subtract_daemonsets(free, daemon_needs)
        if host.kind == "node":
            for index, group in enumerate(self._groups):
                if group.pods is None and (device := _only_missing_device(fits[index])):
                    lacking[index] = device
            certain_daemons = {
                index: daemon_needs[index]
                for index in daemon_needs
                if fits[index].verdict == "fits"
            }
            surely_left, _ = _subtract_daemonsets(free, certain_daemons)
            for index, needs in pod_needs.items():
                takers = [
                    daemon for daemon in certain_daemons if overlap(needs, certain_daemons[daemon])
                ]
                if takers and not room(surely_left, needs, 1):
                    self._refuse(index, positions, needs[0].name, takers)
        for index, device in lacking.items():
            starved = self._starved.setdefault(index, [])
            starved += [(self._hosts[position].name, device) for position in positions]
        for number, devices in _node_batches(host, free, all_needs):
            left, _ = _subtract_daemonsets(devices, daemon_needs)
            self._batches.append(Nodes(len(positions) * number, left, pod_needs))
            self._daemon_needs.append(daemon_needs)

    def _refuse(self, index: int, positions: Sequence[int], name: str, takers: list[int]) -> None:
        daemonsets = abridged([self._groups[taker].id for taker in takers], 2)
        text = f"has too few {name} left after {daemonsets}"
        remedy = (
            "So that the DaemonSet reserves no device, set access: host, or adminAccess with DRA."
        )
        refusals = self._refusals.setdefault(self._groups[index].pool.demand, [])
        refusals.append((positions, Reason("no", text, remedy)))

    def _is_at_risk(self, index: int, counts: tuple[int, ...]) -> bool:
        """Say whether an unlucky order of scheduling can leave one of the group's pods out.

        That cannot happen with a node pool, which launches nodes to suit the pod.
        """
        if any(host.kind == "pool" for host, _ in self._groups[index].pool.usable):
            return False
        return can_be_shut_out(self._batches, counts, index)

    def _rivals(self, index: int) -> list[int]:
        """List the other groups, DaemonSets too, that can take devices which this one can use."""
        rivals = set()
        for nodes, daemons in zip(self._batches, self._daemon_needs, strict=True):
            for other, needs in (*daemons.items(), *nodes.needs.items()):
                if other != index and overlap(nodes.needs.get(index, ()), needs):
                    rivals.add(other)
        return sorted(rivals)

    def _diagnostic(self, code: str, index: int, **details: object) -> Diagnostic:
        group = self._groups[index]
        names = list(group.resources) + [request.device_class for request in group.requests]
        resource = " and ".join(dict.fromkeys(names))
        place = group.pool.demand.workload.place
        return diagnostic(code, place, workload=group.id, resource=resource, **details)

    def _too_few(self, index: int, served: int, rivals: Sequence[int]) -> Diagnostic:
        others = abridged(list(dict.fromkeys(self._groups[rival].id for rival in rivals)), 3)
        return self._diagnostic(
            "too-few-devices",
            index,
            pods=counted(self._groups[index].pods or 0, "pod"),
            room=served or "none",
            others=f" They also have to serve {others}." if others else "",
        )

    def _starved_daemonset(self, group: _PodGroup, starved: list[tuple[str, str]]) -> Diagnostic:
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


def _has_shared_claim(group: _PodGroup) -> bool:
    return any(request.shared_claim for request in group.requests)


def _groups(workloads: Sequence[tuple[PoolVerdicts, Claims]]) -> Iterator[_PodGroup]:
    """List the groups that need devices. A ResourceClaim counts once, however many share it."""
    seen_claims: set[tuple[str, str]] = set()
    for pool, claims in workloads:
        demand = pool.demand
        consuming = [request for request in claims.requests if not request.is_admin]
        unshared = [request for request in consuming if not request.shared_claim]
        if demand.workload.is_daemonset and (demand.devices or claims.requests):
            yield _PodGroup(pool, claims, demand.devices, unshared, None)
        elif demand.replicas and (demand.devices or unshared):
            yield _PodGroup(pool, claims, demand.devices, unshared, demand.replicas)
        shared_claims = {
            (demand.namespace, request.shared_claim)
            for request in consuming
            if request.shared_claim
        }
        unseen_claims = shared_claims - seen_claims
        if demand.replicas and unseen_claims:
            seen_claims |= unseen_claims
            shared = [
                request
                for request in consuming
                if (demand.namespace, request.shared_claim) in unseen_claims
            ]
            yield _PodGroup(pool, claims, {}, shared, 1)


def _subtract_daemonsets(
    free: Free, daemons: dict[int, Sequence[Need]]
) -> tuple[Free, dict[int, str]]:
    """Return the devices that the DaemonSets leave free, and what each starved DaemonSet lacks."""
    lacking = {}
    for index, needs in daemons.items():
        left = take(free, needs)
        if left is None:
            lacking[index] = needs[0].name
        else:
            free = left
    return free, lacking


def _only_missing_device(fit: Fit) -> str:
    """Name the device that a node lacks for a pod, if nothing else keeps the pod away."""
    if fit.verdict != "no" or not all(reason.missing_resource for reason in fit.reasons):
        return ""
    for reason in fit.reasons:
        if "." in reason.missing_resource:  # A device's name has a domain, unlike cpu or memory.
            return reason.missing_resource
    return ""


def _supply_and_needs(
    host: Host, groups: Sequence[_PodGroup], fits: Sequence[Fit]
) -> tuple[Free, dict[int, Sequence[Need]]]:
    """Count the devices of one node, and say what a pod of each group that can run there needs.

    The counts are a tuple of sources, to which the needs refer by position. Each DRA device is a
    source, and after them each resource is one. Interchangeable sources are then merged.
    """
    free = list(free_devices(host.devices or ()))
    sources: dict[str, int] = {}
    needs: dict[int, Sequence[Need]] = {}

    def need_from_counter(name: str, offered: float, amount: int) -> Need:
        if name not in sources:
            sources[name] = len(free)
            free.append(0)
        free[sources[name]] = max(free[sources[name]], offered)
        return Need(name, (sources[name],), amount)

    for index, group in enumerate(groups):
        if fits[index].verdict == "no":
            continue
        group_needs, requests = [], list(group.requests)
        for name, wanted in group.resources.items():
            offered = max(
                float(machine.amount(name, wanted).high) for machine in fits[index].machines
            )
            if not offered and (request := group.claims.for_resource(name, math.ceil(wanted))):
                requests.append(request)
            else:
                group_needs.append(need_from_counter(name, offered, math.ceil(wanted)))
        for request in requests:
            if host.devices is None:
                group_needs.append(
                    need_from_counter(request.device_class, math.inf, request.count_or_all or 1)
                )
            else:
                group_needs.append(group.claims.need(request, host.devices))
        needs[index] = group_needs
    return _merge_sources(free, needs)


def _merge_sources(
    free: Sequence[float], needs: dict[int, Sequence[Need]]
) -> tuple[Free, dict[int, Sequence[Need]]]:
    """Merge the sources that every need treats alike, such as a node's eight identical GPUs."""
    all_needs = list(chain.from_iterable(needs.values()))
    signatures = []  # For each source, which of the needs can use it.
    totals: dict[tuple[bool, ...], float] = {}
    for source, amount in enumerate(free):
        signature = tuple(source in need.sources for need in all_needs)
        signatures.append(signature)
        totals[signature] = totals.get(signature, 0) + amount
    merged = list(totals)

    def renumbered(need: Need) -> Need:
        sources = {merged.index(signatures[source]) for source in need.sources}
        return need._replace(sources=tuple(sorted(sources)))

    return tuple(totals.values()), {index: list(map(renumbered, needs[index])) for index in needs}


def _node_batches(
    host: Host, free: Free, needs: dict[int, Sequence[Need]]
) -> list[tuple[float, Free]]:
    """List the most nodes that a host can have, as a number of nodes and the devices of each.

    If a node pool limits a device, the result is as many of its largest nodes as the limit allows,
    and one more node with the remaining devices.
    """
    for need in chain.from_iterable(needs.values()):
        if need.name not in host.limits:
            continue
        source, limit = need.sources[0], float(host.limits[need.name])
        if limit < free[source] * host.max_nodes:
            full, rest = divmod(limit, free[source])
            last = (*free[:source], rest, *free[source + 1 :])
            return [(full, free), (1, last)] if full else [(1, last)]
    return [(host.max_nodes, free)] if needs else []
