"""Write the errors and warnings of `chartgen fit`, such as for a workload that fits no node.

The input says, for each pod template, whether its pods fit each node, node group and node pool.
An argument called `pool` is one pod template with those verdicts.
"""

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
    pools: Sequence[PoolVerdicts], hosts: Sequence[Host], profiles: Mapping[str, ProfileData]
) -> Iterator[Diagnostic]:
    """Report pods that fit nowhere or would not work on their nodes, and unlabelled GPU nodes."""
    vendors = [vendor_of(pool, pools, profiles) for pool in pools]
    for pool, vendor in zip(pools, vendors, strict=True):
        if not pool.usable:
            yield from _unschedulable(pool, vendor, pools, profiles)
        elif not pool.demand.workload.is_daemonset:
            yield from volume_shortage(pool)
        if pool.usable:
            yield from node_traps(pool, profiles.get(vendor or "", {}))
    for name, profile in profiles.items():
        placed_by_label = []
        for pool, vendor in zip(pools, vendors, strict=True):
            if vendor == name and pool.demand.affinity_terms:
                placed_by_label.append(pool)
        yield from _unlabelled(name, profile, hosts, placed_by_label)


def _has_label(machine: Machine, profile: ProfileData) -> bool:
    for label in profile.get("nodeLabels") or ():
        requirement = {**label, "operator": "In" if label.get("values") else "Exists"}
        if holds(requirement, machine.labels.get(label["key"])):
            return True
    return False


def _has_devices(machine: Machine, profile: ProfileData) -> bool:
    return any(is_device_of(name, profile) for name in machine.accelerators)


def _unschedulable(
    pool: PoolVerdicts,
    vendor: str | None,
    pools: Sequence[PoolVerdicts],
    profiles: Mapping[str, ProfileData],
) -> Iterator[Diagnostic]:
    """Report a pod template that fits no host.

    That is an error, except for a vendor's DaemonSet in a fleet without that vendor's nodes.
    """
    demand = pool.demand
    place = demand.workload.place
    if demand.workload.is_daemonset:
        siblings = siblings_of(pool, pools)
        if vendor is None and any(sibling.usable for sibling in siblings):
            return  # The GPU copies run on every node, so the original needs no node.
        gpu_siblings = [sibling for sibling in siblings if vendor_of(sibling, pools, profiles)]
        has_nodes = _vendor_has_nodes(pool, gpu_siblings, profiles.get(vendor or "", {}))
        needs_vendor = demand.affinity_terms or pool.devices
        if vendor and needs_vendor and not has_nodes:
            yield diagnostic("vendor-absent", place, workload=demand.id, vendor=vendor)
            return
    yield diagnostic("fits-nowhere", place, workload=demand.id)


def _vendor_has_nodes(
    pool: PoolVerdicts, gpu_siblings: Sequence[PoolVerdicts], profile: ProfileData
) -> bool:
    """Say whether there is a node of the profile's vendor that this DaemonSet ought to run on.

    A node is the vendor's if it has the profile's labels or devices. `chartgen render` can split a
    DaemonSet into a copy for each vendor, and `gpu_siblings` are those copies. A node with devices
    of two vendors runs only one copy, so a node that can run another copy does not count.
    """
    served: set[int] = set()
    for sibling in gpu_siblings:
        served.update(id(host) for host, _ in sibling.usable)
    for host, _ in pool.fits:
        if id(host) in served:
            continue
        for machine in host.machines:
            if _has_label(machine, profile) or _has_devices(machine, profile):
                return True
    return False


def _unlabelled(
    vendor: str,
    profile: ProfileData,
    hosts: Sequence[Host],
    placed_by_label: Sequence[PoolVerdicts],
) -> Iterator[Diagnostic]:
    """Report the hosts that have a vendor's devices, but none of its profile's node labels."""
    if not profile.get("nodeLabels"):
        return
    served: set[int] = set()
    for pool in placed_by_label:
        served.update(id(host) for host, fit in pool.fits if fit.verdict == "fits")

    def is_unlabelled(machine: Machine) -> bool:
        return _has_devices(machine, profile) and not _has_label(machine, profile)

    names = []
    for host in hosts:
        if id(host) not in served and any(map(is_unlabelled, host.machines)):
            names.append(host.name)
    if names:
        first = profile["nodeLabels"][0]
        label = f"{first['key']}={(first.get('values') or ['true'])[0]}"
        warning = diagnostic(
            "gpu-node-unlabelled", nodes=abridged(names, 3), vendor=vendor, label=label
        )
        # The missing label is harmless unless a workload selects nodes by it.
        yield warning if placed_by_label else warning._replace(severity="note")
