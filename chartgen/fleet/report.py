"""An assessment as JSON data, and as rows in which like nodes stand together."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from chartgen.fleet.assess import Assessment
from chartgen.fleet.findings import Judged, siblings_of, some_names, vendor_of
from chartgen.fleet.model import Fit
from chartgen.trees import Map

NOT_MODELLED = (
    "Not modelled: pods already running, pod anti-affinity and spread, host ports, "
    "volume zones, quotas and admission policies."
)
_MOST_ROWS = 6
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
                "id": judged.demand.id,
                "nodes": [
                    {
                        "name": host.name,
                        "verdict": fit.verdict,
                        "reasons": [f"{r.text}. {r.remedy}".rstrip() for r in fit.reasons],
                        "volumeLimit": fit.volume_limit,
                    }
                    for host, fit in judged.fits
                ],
            }
            for judged in assessment.workloads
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
    for judged in assessment.workloads:
        groups: dict[tuple[str, str], tuple[Fit, list[str]]] = {}
        for host, fit in judged.fits:
            topic = next((reason.topic or reason.text for reason in fit.reasons), "")
            groups.setdefault((fit.verdict, topic), (fit, []))[1].append(host.name)
        ranked = sorted(groups.values(), key=lambda g: (_ORDER.index(g[0].verdict), -len(g[1])))
        rows = [_row(judged, fit, names) for fit, names in ranked[:_MOST_ROWS]]
        for verdict in _ORDER:
            rest = [
                n for fit, names in ranked[_MOST_ROWS:] if fit.verdict == verdict for n in names
            ]
            if rest:
                rows.append(Row("", verdict, _nodes(rest), "other reasons; see --format json"))
        for index, row in enumerate(rows):
            yield row._replace(workload="" if index else judged.demand.id)


def coverage_rows(assessment: Assessment) -> Iterator[tuple[str, str, str]]:
    """For each DaemonSet, with the others of its split: which nodes get which kind of pod."""
    everyone = assessment.workloads
    for judged in everyone:
        members = siblings_of(judged, everyone)
        if not judged.demand.workload.is_daemonset or members[0] is not judged:
            continue
        vendors = (vendor_of(each, everyone, assessment.profiles) for each in members)
        kinds = [f"GPU pod ({vendor})" if vendor else "plain pod" for vendor in vendors]
        groups: dict[str, list[str]] = {}
        for index, (host, _) in enumerate(judged.fits):
            verdicts = (each.fits[index][1].verdict for each in members)
            gets = [
                kind if verdict == "fits" else f"perhaps {kind}"
                for kind, verdict in zip(kinds, verdicts, strict=True)
                if verdict != "no"
            ]
            groups.setdefault(" or ".join(gets) or "none", []).append(host.name)
        for index, (gets_text, names) in enumerate(sorted(groups.items())):
            yield "" if index else judged.demand.workload.original_id, gets_text, _nodes(names)


def _row(judged: Judged, fit: Fit, names: Sequence[str]) -> Row:
    """The reasons are those of the first node; the others fail for the same first reason."""
    if fit.reasons:
        first, more = fit.reasons[0], len(fit.reasons) - 1
        # Where a workload has a home, that other nodes refuse it needs no remedy.
        troubling = fit.verdict == "unknown" or not judged.usable
        remedies = [each.remedy for each in fit.reasons if each.remedy and (troubling or each.near)]
        why = first.text + (f" (and {more} more)" if more else "")
        return Row("", fit.verdict, _nodes(names), why, remedies)
    limits = {f.volume_limit for _, f in judged.fits if f.verdict == "fits"} - {None}
    needs_volumes = judged.demand.own_volumes or judged.demand.shared_volumes
    note = (
        f"volume limit {min(filter(None, limits), default=0)}" if needs_volumes and limits else ""
    )
    return Row("", fit.verdict, _nodes(names), note)


def _nodes(names: Sequence[str]) -> str:
    return some_names(names, 1 if len(names[0]) > 16 else 2)
