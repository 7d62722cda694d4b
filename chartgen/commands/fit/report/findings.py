"""What the verdicts add up to: workloads that fit nowhere, and GPU nodes that are passed over."""

from collections.abc import Iterator, Mapping, Sequence

from chartgen.commands.fit.fleet.hosts import Host, Machine
from chartgen.commands.fit.fleet.requirements import holds
from chartgen.commands.fit.judging.pool_verdicts import PoolVerdicts, siblings_of, vendor_of
from chartgen.commands.fit.report.node_traps import node_traps
from chartgen.commands.fit.room.shortages import volume_shortage
from chartgen.diagnostics import Diagnostic, abridged, diagnostic
from chartgen.kube.held_devices import is_device_of
from chartgen.settings.types import ProfileData


def findings(
    everyone: Sequence[PoolVerdicts], hosts: Sequence[Host], profiles: Mapping[str, ProfileData]
) -> Iterator[Diagnostic]:
    vendors = [vendor_of(each, everyone, profiles) for each in everyone]
    for pool, vendor in zip(everyone, vendors, strict=True):
        if not pool.usable:
            yield from _homeless(pool, vendor, everyone, profiles)
        elif not pool.demand.workload.is_daemonset:
            yield from volume_shortage(pool)
        if pool.usable:
            yield from node_traps(pool, profiles.get(vendor or "", {}))
    for name, profile in profiles.items():
        by_label = [
            j for j, v in zip(everyone, vendors, strict=True) if v == name and j.demand.terms
        ]
        yield from _unlabelled(name, profile, hosts, by_label)


def _has_label(machine: Machine, profile: ProfileData) -> bool:
    return any(
        holds(
            {**label, "operator": "In" if label.get("values") else "Exists"},
            machine.labels.get(label["key"]),
        )
        for label in profile.get("nodeLabels") or ()
    )


def _has_devices(machine: Machine, profile: ProfileData) -> bool:
    return any(is_device_of(name, profile) for name in machine.accelerators)


def _homeless(
    pool: PoolVerdicts,
    vendor: str | None,
    everyone: Sequence[PoolVerdicts],
    profiles: Mapping[str, ProfileData],
) -> Iterator[Diagnostic]:
    demand = pool.demand
    place = demand.workload.place
    if demand.workload.is_daemonset:
        siblings = siblings_of(pool, everyone)
        if vendor is None and any(each.usable for each in siblings):
            return  # Every node has a GPU pod, so none needs the plain one.
        # A node with two vendors belongs to the first.
        gpu_siblings = (each for each in siblings if vendor_of(each, everyone, profiles))
        served = {id(host) for each in gpu_siblings for host, _ in each.usable}
        profile = profiles.get(vendor or "", {})
        machines = (m for host, _ in pool.fits if id(host) not in served for m in host.machines)
        absent = not any(_has_label(m, profile) or _has_devices(m, profile) for m in machines)
        needs_vendor = demand.terms or pool.devices
        if vendor and absent and needs_vendor:
            yield diagnostic("vendor-absent", place, workload=demand.id, vendor=vendor)
            return
    yield diagnostic("fits-nowhere", place, workload=demand.id)


def _unlabelled(
    vendor: str, profile: ProfileData, hosts: Sequence[Host], by_label: Sequence[PoolVerdicts]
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
            "gpu-node-unlabelled", nodes=abridged(names, 3), vendor=vendor, label=label
        )
        # It does no harm until a workload is placed by those labels.
        yield said if by_label else said._replace(severity="note")
