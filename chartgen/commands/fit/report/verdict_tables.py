"""An assessment as JSON data, and as rows in which like nodes stand together."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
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
    return {
        "workloads": [
            {
                "id": pool.demand.id,
                "nodes": [
                    {
                        "name": host.name,
                        "verdict": fit.verdict,
                        "reasons": [f"{r.text}. {r.remedy}".rstrip() for r in fit.reasons],
                        "volumeLimit": fit.volume_limit,
                    }
                    for host, fit in pool.fits
                ],
            }
            for pool in assessment.workloads
        ],
        "diagnostics": [
            {
                "code": each.code,
                "severity": each.severity,
                "message": f"{each.message} {each.remedy}",
            }
            for each in assessment.diagnostics
        ],
    }


def verdict_rows(assessment: Assessment) -> Iterator[Row]:
    for pool in assessment.workloads:
        groups: dict[tuple[str, str], list[tuple[Host, Fit]]] = {}
        for host, fit in pool.fits:
            topic = next((reason.topic or reason.text for reason in fit.reasons), "")
            groups.setdefault((fit.verdict, topic), []).append((host, fit))
        # The plain pod of a split DaemonSet needs no node if every node has the GPU pod.
        is_placed = bool(pool.usable) or (
            pool.demand.workload.is_daemonset
            and vendor_of(pool, assessment.workloads, assessment.profiles) is None
            and any(each.usable for each in siblings_of(pool, assessment.workloads))
        )
        rows: list[Row] = []
        for verdict in _ORDER:
            alike = sorted(
                (g for (v, _), g in groups.items() if v == verdict), key=len, reverse=True
            )
            if len(alike) > _MOST_ROWS:
                alike[_MOST_ROWS - 1 :] = [[pair for g in alike[_MOST_ROWS - 1 :] for pair in g]]
            rows += (_row(pool, group, is_placed) for group in alike)
        for index, row in enumerate(rows):
            yield row._replace(workload="" if index else pool.demand.id)


def coverage_rows(assessment: Assessment) -> Iterator[tuple[str, str, str]]:
    """For each DaemonSet, with the others of its split: which nodes get which kind of pod."""
    everyone = assessment.workloads
    for pool in everyone:
        if not pool.demand.workload.is_daemonset:
            continue
        members = siblings_of(pool, everyone)
        if members[0] is not pool:
            continue
        vendors = (vendor_of(each, everyone, assessment.profiles) for each in members)
        kinds = [f"GPU pod ({vendor})" if vendor else "plain pod" for vendor in vendors]
        groups: dict[str, list[str]] = {}
        for index, (host, _) in enumerate(pool.fits):
            verdicts = (each.fits[index][1].verdict for each in members)
            gets = [
                kind if verdict == "fits" else f"perhaps {kind}"
                for kind, verdict in zip(kinds, verdicts, strict=True)
                if verdict != "no"
            ]
            groups.setdefault(" or ".join(gets) or "none", []).append(host.name)
        for index, (gets_text, names) in enumerate(sorted(groups.items())):
            yield "" if index else pool.demand.workload.original_id, gets_text, _nodes(names)


def _row(pool: PoolVerdicts, group: Sequence[tuple[Host, Fit]], is_placed: bool) -> Row:
    fits = [fit for _, fit in group]
    # Where a workload has a home, that other nodes refuse it needs no remedy.
    troubling = fits[0].verdict == "unknown" or not is_placed
    reasons = dict.fromkeys(reason for fit in fits for reason in fit.reasons)
    remedies = [each.remedy for each in reasons if each.remedy and (troubling or each.near)]
    why = (
        _why(fits)
        if reasons
        else "; ".join(filter(None, (_launches(pool, group), _volume_note(pool, fits))))
    )
    return Row("", fits[0].verdict, _nodes([host.name for host, _ in group]), why, remedies)


def _why(fits: Sequence[Fit]) -> str:
    """The most that is true of them all."""
    firsts = {fit.reasons[0] for fit in fits}
    for wording in ({each.text for each in firsts}, {each.topic or each.text for each in firsts}):
        if len(wording) == 1:
            more = min(len(fit.reasons) for fit in fits) - 1
            return wording.pop() + (f" (and {more} more)" if more else "")
    return "various reasons; see --format json"


def _launches(pool: PoolVerdicts, group: Sequence[tuple[Host, Fit]]) -> str:
    """Name the smallest instance type that suits a pod with devices, which a pool would launch."""
    machines = [each for host, fit in group if host.source == "pool" for each in fit.machines]
    typed = [each for each in machines if pool.devices and TYPE_LABEL in each.labels]

    def size(machine: Machine) -> list[float]:
        return [float(machine.amount(name, Fraction(1)).low) for name in (*pool.devices, "cpu")]

    return f"would launch {min(typed, key=size).labels[TYPE_LABEL]}, or larger" if typed else ""


def _volume_note(pool: PoolVerdicts, fits: Sequence[Fit]) -> str:
    limits = {fit.volume_limit for fit in fits if fit.volume_limit is not None}
    if not limits or not (pool.demand.own_volumes or pool.demand.shared_volumes):
        return ""
    return f"volume limit {min(limits)}" + (f" to {max(limits)}" if len(limits) > 1 else "")


def _nodes(names: Sequence[str]) -> str:
    return abridged(names, 1 if len(names[0]) > 16 else 2)
