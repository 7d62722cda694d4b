"""Check files and folders, and say in one line what was checked and what was not."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from chartgen.commands.lint.repository_lint import Checked, RepositoryLint
from chartgen.commands.lint.survey import survey
from chartgen.diagnostics import ChartgenError, Diagnostic
from chartgen.diagnostics.phrases import counted
from chartgen.gpu.run import Run
from chartgen.helm.fetching import Charts
from chartgen.helm.program import Helm
from chartgen.kube.manifests import PathTest
from chartgen.settings.profiles import Profile


def lint_paths(
    sources: Sequence[Path],
    run: Run,
    shipped: Mapping[str, Profile],
    is_excluded: PathTest,
    charts: Charts | None = None,
) -> Checked:
    charts = charts or Charts(Helm(), may_pull=False)
    found = survey(sources, is_excluded, may_pull=charts.may_pull)
    checked = RepositoryLint(found, run, shipped, charts).check()
    if not (checked.counts["objects"] or checked.counts["built"] or checked.diagnostics):
        raise ChartgenError("no-objects")
    checked.counts.update(
        {
            "of manifests": len(found.manifests),
            "of kustomize": found.kustomizations,
            "with no manifest": found.others,
            "unreadable": len(found.unreadable),
        }
    )
    return checked


def summary(found: Sequence[Diagnostic], counts: Counter[str]) -> str:
    """Plain manifests need only their number. A repository's line accounts for every file."""
    severities = Counter(each.severity for each in found)
    parts = [counted(severities[s], s) for s in ("error", "warning", "note") if severities[s]]
    nothing = "no findings" if counts["objects"] or counts["built"] else "nothing was checked"
    line = f"Checked {counted(counts['objects'], 'object')}: {', '.join(parts) or nothing}."
    files = _listed(counts, "of manifests", "of kustomize", "with no manifest", "unreadable")
    releases = _listed(counts, "rendered", "without a GPU", "not rendered")
    if len(files) > 1 or releases or counts["unreadable"]:
        line += f" Files: {', '.join(files)}."
    line += f" Overlays: {counts['built']} built." if counts["built"] else ""
    return line + (f" Releases: {', '.join(releases)}." if releases else "")


def _listed(counts: Counter[str], *things: str) -> list[str]:
    return [f"{counts[each]} {each}" for each in things if counts[each]]
