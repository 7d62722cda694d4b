"""What the verdicts add up to: workloads that fit nowhere, and the known traps."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from chartgen.diagnostics import Diagnostic, diagnostic
from chartgen.fleet.model import Fit, Host, Machine
from chartgen.fleet.pods import Demand
from chartgen.fleet.requirements import holds
from chartgen.gpu.advice import surges
from chartgen.gpu.job import VENDOR_LABEL
from chartgen.trees import Map, dig


@dataclass
class Judged:
    demand: Demand
    fits: Sequence[tuple[Host, Fit]]
    claimed: Mapping[str, int]  # DRA devices for each pod, by class.

    @property
    def devices(self) -> dict[str, Fraction]:
        return {**self.demand.devices, **{k: Fraction(v) for k, v in self.claimed.items()}}

    @cached_property
    def usable(self) -> list[tuple[Host, Fit]]:
        return [(host, fit) for host, fit in self.fits if fit.verdict != "no"]


def siblings_of(judged: Judged, everyone: Sequence[Judged]) -> list[Judged]:
    """The DaemonSets of one split, this one among them."""

    def key(each: Judged) -> tuple[str, object]:
        workload = each.demand.workload
        return workload.original_id, dig(workload.manifest, "metadata", "namespace")

    return [each for each in everyone if key(each) == key(judged)]


def vendor_of(
    judged: Judged, everyone: Sequence[Judged], profiles: Mapping[str, Map]
) -> str | None:
    """Whose devices the pods are for; None for plain pods, such as a split's original."""
    demand = judged.demand
    workload = demand.workload
    if own := dig(workload.manifest, "spec", "selector", "matchLabels", VENDOR_LABEL):
        return str(own)
    if marked := re.search(r"vendor=([^, ]+)", str(workload.marker or "")):
        copy = f"{workload.id}-{marked[1]}"
        is_split = any(each.demand.id == copy for each in siblings_of(judged, everyone))
        return None if is_split else marked[1]
    return next((n for n, p in profiles.items() if p.get("resourceName") in demand.devices), None)


def findings(
    everyone: Sequence[Judged], hosts: Sequence[Host], profiles: Mapping[str, Map]
) -> Iterator[Diagnostic]:
    vendors = [vendor_of(each, everyone, profiles) for each in everyone]
    for judged, vendor in zip(everyone, vendors, strict=True):
        if not judged.usable:
            yield from _homeless(judged, vendor, everyone, profiles)
        elif not judged.demand.workload.is_daemonset:
            yield from _volumes(judged)
            yield from _device_supply(judged, everyone)
    for name, profile in profiles.items():
        by_label = [
            j for j, v in zip(everyone, vendors, strict=True) if v == name and j.demand.terms
        ]
        yield from _unlabelled(name, profile, hosts, by_label)


def some_names(names: Sequence[str], most: int = 3) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def _has_label(machine: Machine, profile: Map) -> bool:
    return any(
        holds(
            {**label, "operator": "In" if label.get("values") else "Exists"},
            machine.labels.get(label["key"]),
        )
        for label in profile.get("nodeLabels") or ()
    )


def _has_devices(machine: Machine, profile: Map) -> bool:
    """By the resource's domain, so that MIG slices and shares count too."""
    domain = (profile.get("resourceName") or "").partition("/")[0]
    return any(name.partition("/")[0] == domain for name in machine.accelerators)


def _homeless(
    judged: Judged, vendor: str | None, everyone: Sequence[Judged], profiles: Mapping[str, Map]
) -> Iterator[Diagnostic]:
    demand = judged.demand
    place = demand.workload.place
    if demand.workload.is_daemonset:
        siblings = siblings_of(judged, everyone)
        if vendor is None and any(each.usable for each in siblings):
            return  # Every node has a GPU pod, so none needs the plain one.
        # A node with two vendors belongs to the first.
        gpu_siblings = (each for each in siblings if vendor_of(each, everyone, profiles))
        served = {id(host) for each in gpu_siblings for host, _ in each.usable}
        profile = profiles.get(vendor or "", {})
        machines = (m for host, _ in judged.fits if id(host) not in served for m in host.machines)
        absent = not any(_has_label(m, profile) or _has_devices(m, profile) for m in machines)
        needs_vendor = demand.terms or judged.devices
        if vendor and absent and needs_vendor:
            yield diagnostic("vendor-absent", place, workload=demand.id, vendor=vendor)
            return
    yield diagnostic("fits-nowhere", place, workload=demand.id)


def _unlabelled(
    vendor: str, profile: Map, hosts: Sequence[Host], by_label: Sequence[Judged]
) -> Iterator[Diagnostic]:
    if not profile.get("nodeLabels"):
        return
    served = {id(host) for each in by_label for host, fit in each.fits if fit.verdict == "fits"}
    names = [
        host.name
        for host in hosts
        if id(host) not in served
        and any(_has_devices(m, profile) and not _has_label(m, profile) for m in host.machines)
    ]
    if names:
        first = profile["nodeLabels"][0]
        label = f"{first['key']}={(first.get('values') or ['true'])[0]}"
        said = diagnostic(
            "gpu-node-unlabelled", nodes=some_names(names), vendor=vendor, label=label
        )
        # It does no harm until a workload is placed by those labels.
        yield said if by_label else said._replace(severity="note")


def _node_count(host: Host, fit: Fit) -> float:
    """The most nodes that the host can have for this pod."""
    counts = [host.max_nodes]
    for name, limit in host.limits.items():
        smallest = min(machine.amount(name, Fraction(1)).low for machine in fit.machines)
        if smallest:
            counts.append(limit // smallest)
    return min(counts)


def _volumes(judged: Judged) -> Iterator[Diagnostic]:
    demand = judged.demand
    own, shared = demand.own_volumes, demand.shared_volumes
    pods: float = 0
    slots: float = 0
    for host, fit in judged.usable:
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


def _device_supply(judged: Judged, everyone: Sequence[Judged]) -> Iterator[Diagnostic]:
    demand = judged.demand
    if not demand.replicas:
        return
    mine = {id(host) for host, _ in judged.usable}
    for name, wanted in judged.devices.items():
        offered = [_devices_on(host, fit, name, wanted) for host, fit in judged.usable]
        # Others that can run nowhere else hold their share of the same devices.
        held = sum(
            each.devices.get(name, 0)
            * (len(each.usable) if each.demand.workload.is_daemonset else each.demand.replicas)
            for each in everyone
            if all(id(host) in mine for host, _ in each.usable) and each.usable
        )
        if sum(offered) < demand.replicas * wanted:
            yield diagnostic(
                "too-few-devices",
                demand.workload.place,
                workload=demand.id,
                replicas=demand.replicas,
                resource=name,
                room=int(sum(offered) // wanted),
            )
        if surges(demand.workload.manifest) and sum(offered) < held + wanted:
            yield diagnostic(
                "no-spare-device", demand.workload.place, workload=demand.id, resource=name
            )


def _devices_on(host: Host, fit: Fit, name: str, wanted: Fraction) -> float:
    """The most of a resource, or of a DeviceClass, that pods of this size can use there."""
    if "/" in name:
        each = max(float(machine.amount(name, wanted).high) for machine in fit.machines)
    else:
        each = math.inf if host.devices is None else len(host.devices)
    usable = each if math.isinf(each) else each // wanted * wanted
    return min(usable * host.max_nodes, float(host.limits.get(name, math.inf)))
