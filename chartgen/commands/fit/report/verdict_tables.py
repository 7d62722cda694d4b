"""Lay out the report of `chartgen fit`, as JSON data or as the rows of its tables.

In a table, the nodes that have the same verdict for the same reason share a row. An argument called
`pool` is one pod template with its verdicts, and not a node pool.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from chartgen.commands.fit.assess import Assessment
from chartgen.commands.fit.fleet.aws.instances import TYPE_LABEL
from chartgen.commands.fit.fleet.hosts import Fit, Host, Machine
from chartgen.commands.fit.judging.pool_verdicts import PoolVerdicts, siblings_of, vendor_of
from chartgen.diagnostics import abridged
from chartgen.tree.paths import Map

NOT_MODELLED = (
    "Not modelled: pods already running, pod anti-affinity and spread, host ports, "
    "volume zones, quotas and admission policies."
)
_MOST_ROWS = 5  # For each verdict of a workload.
_ORDER = ("fits", "unknown", "no")


class Row(NamedTuple):
    workload: str
    verdict: str
    nodes: str
    why: str
    remedies: Sequence[str] = ()


def as_data(assessment: Assessment) -> Map:
    """Return the report that `chartgen fit --format json` prints."""
    workloads = []
    for pool in assessment.workloads:
        nodes = [_node_data(host, fit) for host, fit in pool.fits]
        workloads.append({"id": pool.demand.id, "nodes": nodes})
    diagnostics = [
        {"code": each.code, "severity": each.severity, "message": f"{each.message} {each.remedy}"}
        for each in assessment.diagnostics
    ]
    return {"workloads": workloads, "diagnostics": diagnostics}


def _node_data(host: Host, fit: Fit) -> Map:
    return {
        "name": host.name,
        "verdict": fit.verdict,
        "reasons": [f"{reason.text}. {reason.remedy}".rstrip() for reason in fit.reasons],
        "volumeLimit": fit.volume_limit,
    }


def verdict_rows(assessment: Assessment) -> Iterator[Row]:
    """List each workload's verdicts. Only the first row of a workload has its name."""
    for pool in assessment.workloads:
        is_placed = _is_placed(pool, assessment)
        rows = []
        for verdict in _ORDER:
            rows += [_row(pool, group, is_placed) for group in _host_groups(pool, verdict)]
        for index, row in enumerate(rows):
            yield row._replace(workload="" if index else pool.demand.id)


def _is_placed(pool: PoolVerdicts, assessment: Assessment) -> bool:
    """Say whether the pod template has a usable host, or needs none."""
    if pool.usable:
        return True
    # The plain pod of a split DaemonSet needs no node if every node has the GPU pod.
    return (
        pool.demand.workload.is_daemonset
        and vendor_of(pool, assessment.workloads, assessment.profiles) is None
        and any(sibling.usable for sibling in siblings_of(pool, assessment.workloads))
    )


def _host_groups(pool: PoolVerdicts, verdict: str) -> list[list[tuple[Host, Fit]]]:
    """Group the hosts that have this verdict by their first reason, with the largest first."""
    by_topic: dict[str, list[tuple[Host, Fit]]] = {}
    for host, fit in pool.fits:
        if fit.verdict == verdict:
            topic = next((reason.topic or reason.text for reason in fit.reasons), "")
            by_topic.setdefault(topic, []).append((host, fit))
    groups = sorted(by_topic.values(), key=len, reverse=True)
    for surplus in groups[_MOST_ROWS:]:
        groups[_MOST_ROWS - 1] += surplus
    return groups[:_MOST_ROWS]


def coverage_rows(assessment: Assessment) -> Iterator[tuple[str, str, str]]:
    """List which nodes get which pod of each DaemonSet: a GPU pod, a plain pod or none.

    `chartgen render` can split a DaemonSet into a copy for each GPU vendor, and keep the original
    for the nodes without GPUs. The copies are listed together, under the original's name.
    """
    pools = assessment.workloads
    for pool in pools:
        if not pool.demand.workload.is_daemonset:
            continue
        siblings = siblings_of(pool, pools)
        if siblings[0] is not pool:
            continue
        vendors = (vendor_of(sibling, pools, assessment.profiles) for sibling in siblings)
        kinds = [f"GPU pod ({vendor})" if vendor else "plain pod" for vendor in vendors]
        groups: dict[str, list[str]] = {}
        for index, (host, _) in enumerate(pool.fits):
            pods_on_host = []
            for kind, sibling in zip(kinds, siblings, strict=True):
                _, fit = sibling.fits[index]
                if fit.verdict == "fits":
                    pods_on_host.append(kind)
                elif fit.verdict == "unknown":
                    pods_on_host.append(f"perhaps {kind}")
            groups.setdefault(" or ".join(pods_on_host) or "none", []).append(host.name)
        for index, (pods_text, names) in enumerate(sorted(groups.items())):
            yield "" if index else pool.demand.workload.original_id, pods_text, _nodes(names)


def _row(pool: PoolVerdicts, group: Sequence[tuple[Host, Fit]], is_placed: bool) -> Row:
    fits = [fit for _, fit in group]
    # If a workload can run somewhere, it needs no remedy for the nodes that refuse it.
    needs_remedy = fits[0].verdict == "unknown" or not is_placed
    reasons = dict.fromkeys(chain.from_iterable(fit.reasons for fit in fits))
    remedies = [
        reason.remedy
        for reason in reasons
        if reason.remedy and (needs_remedy or reason.is_fixable_in_pool)
    ]
    if reasons:
        why = _common_reason(fits)
    else:
        notes = (_launch_note(pool, group), _volume_note(pool, fits))
        why = "; ".join(note for note in notes if note)
    return Row("", fits[0].verdict, _nodes([host.name for host, _ in group]), why, remedies)


def _common_reason(fits: Sequence[Fit]) -> str:
    """Word the most specific reason that is true of all the fits."""
    first_reasons = {fit.reasons[0] for fit in fits}
    wordings = {reason.text for reason in first_reasons}
    if len(wordings) != 1:
        wordings = {reason.topic or reason.text for reason in first_reasons}
    if len(wordings) != 1:
        return "various reasons; see --format json"
    wording = wordings.pop()
    more = min(len(fit.reasons) for fit in fits) - 1
    return f"{wording} (and {more} more)" if more else wording


def _launch_note(pool: PoolVerdicts, group: Sequence[tuple[Host, Fit]]) -> str:
    """Name the smallest instance type that a node pool would launch for a pod with devices."""
    machines = []
    for host, fit in group:
        if host.kind == "pool":
            machines += [machine for machine in fit.machines if TYPE_LABEL in machine.labels]
    if not (machines and pool.devices):
        return ""

    def size(machine: Machine) -> list[float]:
        return [float(machine.amount(name, Fraction(1)).low) for name in (*pool.devices, "cpu")]

    return f"would launch {min(machines, key=size).labels[TYPE_LABEL]}, or larger"


def _volume_note(pool: PoolVerdicts, fits: Sequence[Fit]) -> str:
    limits = {fit.volume_limit for fit in fits if fit.volume_limit is not None}
    if not limits or not (pool.demand.per_replica_volumes or pool.demand.shared_volumes):
        return ""
    if len(limits) > 1:
        return f"volume limit {min(limits)} to {max(limits)}"
    return f"volume limit {min(limits)}"


def _nodes(names: Sequence[str]) -> str:
    """Abridge a list of node names. Long names leave room for only one in the column."""
    return abridged(names, 1 if len(names[0]) > 16 else 2)
