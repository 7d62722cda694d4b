"""Run `chartgen lint` on files and folders, and say in one line what it did and did not check."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from chartgen.chart.finding import is_one_chart
from chartgen.commands.lint.chart_options import ChartOptions, GpuChecks
from chartgen.commands.lint.repository_lint import Checked, RepositoryLint
from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic
from chartgen.diagnostics.phrases import counted
from chartgen.gitops.survey import survey
from chartgen.gpu.run import Run
from chartgen.helm.fetching import Charts
from chartgen.helm.program import Helm, chart_metadata
from chartgen.kube.manifests import PathTest, is_kustomization
from chartgen.settings.profiles import Profile

_MAX_COVERAGE_LINES = 5


def lint_paths(
    sources: Sequence[Path],
    run: Run,
    shipped: Mapping[str, Profile],
    is_excluded: PathTest,
    charts: Charts | None = None,
    options: ChartOptions | None = None,
) -> Checked:
    """Check the manifests, overlays, releases and charts in the files and folders of `sources`.

    An unreadable file is fatal if the user named it or if nothing was checked.

    `run` has the user's GPU settings, and `shipped` the vendor profiles that come with chartgen.
    `charts` finds the chart of a Flux or Argo CD release.
    """
    charts = charts or Charts(Helm(), may_pull=False)
    inputs = survey(sources, is_excluded, may_pull=charts.may_pull)
    options = options or ChartOptions(charts.helm)
    if options.against and not inputs.charts:
        problem = "it compares charts, but the given paths have no chart"
        remedy = "Give the folder of a chart."
        raise ChartgenError("invalid-option", Place("--against"), problem=problem, remedy=remedy)
    repository = RepositoryLint(inputs, run, shipped, charts)
    checked = _with_charts(repository.check(), inputs.charts, options, repository.gpu_mistakes)
    has_checked = _has_checked(checked.counts)
    if not (has_checked or checked.diagnostics or inputs.unreadable):
        raise ChartgenError("no-objects")
    fatal = []
    for file, error in inputs.unreadable.items():
        is_named = file in inputs.named or (is_kustomization(file) and file.parent in inputs.named)
        if is_named or not has_checked:
            fatal.append(error)
        else:
            checked.diagnostics.append(error.diagnostic._replace(severity="note"))
    checked.counts.update(
        {
            "of manifests": len(inputs.manifests),
            "of kustomize": inputs.kustomizations,
            "with no manifest": inputs.others,
            "unreadable": len(inputs.unreadable),
        }
    )
    return checked._replace(unreadable=fatal)


def _with_charts(
    checked: Checked, charts: Mapping[Path, bool], options: ChartOptions, gpu_checks: GpuChecks
) -> Checked:
    """Add the findings of each chart. The values files apply only to charts that the user named."""
    if len(charts) > 1 and options.against and is_one_chart(Path(options.against)):
        problem = "it names one chart, but there are several to check"
        remedy = "Give a revision of the git repository instead, or check one chart at a time."
        raise ChartgenError("invalid-option", Place("--against"), problem=problem, remedy=remedy)
    coverage = []
    for root, is_named in charts.items():
        if not is_named and chart_metadata(root).get("type") == "library":
            continue
        # Manifests need none of these modules, and importing them takes time.
        from chartgen.chart.bugs.checked_copy import earlier_files
        from chartgen.commands.lint.chart_lint import lint_chart

        files_before = earlier_files(root, options.against) if options.against else {}
        chart_options = options if is_named else options._replace(files=())
        try:
            report = lint_chart(root, chart_options, gpu_checks, files_before)
        except ChartgenError as error:
            is_only_input = len(charts) == 1 and not checked.counts["objects"]
            if is_named and is_only_input:
                raise
            if error.code == "invalid-yaml":  # That is the chart's own bug.
                checked.diagnostics.append(error.diagnostic)
            else:
                checked.diagnostics.append(_not_checked(root, error, is_named=is_named))
            continue
        checked.diagnostics.extend(report.diagnostics)
        checked.counts["charts"] += 1
        if is_named or len(charts) <= _MAX_COVERAGE_LINES:
            coverage.append(f"{root}: {report.coverage}")
    return checked._replace(coverage=coverage)


def _not_checked(root: Path, error: ChartgenError, *, is_named: bool) -> Diagnostic:
    reason = " ".join(f"{error.diagnostic.message} {error.diagnostic.remedy}".split())
    sentence = reason[:1].upper() + reason[1:]
    finding = diagnostic("chart-not-checked", Place(str(root)), remedy=sentence)
    return finding._replace(severity="error") if is_named else finding


def summary(findings: Sequence[Diagnostic], counts: Counter[str]) -> str:
    """Write the last line of the report.

    For plain manifests the line counts only the objects. For a repository it accounts for every
    file.
    """
    subjects = []
    if counts["objects"] or not counts["charts"]:
        subjects.append(counted(counts["objects"], "object"))
    if counts["charts"]:
        subjects.append(counted(counts["charts"], "chart"))
    line = f"Checked {' and '.join(subjects)}: {_outcome(findings, counts)}."
    files = _nonzero(counts, "of manifests", "of kustomize", "with no manifest", "unreadable")
    releases = _nonzero(counts, "rendered", "without a GPU", "not rendered")
    if len(files) > 1 or releases or counts["unreadable"]:
        line += f" Files: {', '.join(files)}."
    if counts["built"]:
        line += f" Overlays: {counts['built']} built."
    if releases:
        line += f" Releases: {', '.join(releases)}."
    return line


def _outcome(findings: Sequence[Diagnostic], counts: Counter[str]) -> str:
    severities = Counter(finding.severity for finding in findings)
    totals = []
    for severity in ("error", "warning", "note"):
        if severities[severity]:
            totals.append(counted(severities[severity], severity))
    if totals:
        return ", ".join(totals)
    return "no findings" if _has_checked(counts) else "nothing was checked"


def _has_checked(counts: Counter[str]) -> bool:
    return bool(counts["objects"] or counts["built"] or counts["charts"])


def _nonzero(counts: Counter[str], *categories: str) -> list[str]:
    return [f"{counts[category]} {category}" for category in categories if counts[category]]
