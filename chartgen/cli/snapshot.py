"""`chartgen snapshot`: render with many sets of values, and compare with the stored output."""

import json
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import click

from chartgen.chart.coverage.branches import ChartTemplates
from chartgen.chart.finding import Charts, find_charts
from chartgen.cli import options
from chartgen.cli.file_report import show_count
from chartgen.cli.help_groups import GroupedCommand
from chartgen.cli.output import echo, paint, say, show_diagnostics, write_result
from chartgen.cli.project_flags import ProjectFlags, project_flags
from chartgen.commands.snapshot.case_secrets import secrets_in_values
from chartgen.commands.snapshot.case_values import values_text
from chartgen.commands.snapshot.chart_findings import findings_data
from chartgen.commands.snapshot.record import Recorder, Recording
from chartgen.commands.snapshot.report.coverage_data import recorded_coverage
from chartgen.commands.snapshot.report.report_data import build_report, has_findings
from chartgen.commands.snapshot.report.report_text import as_markdown, as_text, code_span
from chartgen.commands.snapshot.results import Found, SnapshotSet
from chartgen.commands.snapshot.store.folder import read_set_at, write_set
from chartgen.commands.snapshot.store.options_file import trial_data
from chartgen.commands.snapshot.suite import Suite, is_folder_of_charts, takes_part
from chartgen.diagnostics import ChartgenError, Place, diagnostic, suggest
from chartgen.files.writing import recover_killed_write
from chartgen.helm.failures import does_not_render
from chartgen.helm.package import read_package
from chartgen.helm.program import Helm
from chartgen.settings.old_formats import OLD_VERSIONS
from chartgen.tree.paths import Map

Show = Callable[[Map], None]  # Prints a report.
# JSON gives a file's status from before the run, with or without --update.
_STATUS_BEFORE_UPDATE = {
    "written": "missing",
    "rewritten": "changed",
    "deleted": "obsolete",
    "left alone": "obsolete",
}


@click.command("snapshot", cls=GroupedCommand)
@click.argument("sources", nargs=-1, required=True, type=options.PATH, metavar="SOURCE...")
@click.option("--update", is_flag=True, help="Record the snapshots, instead of comparing.")
@click.option(
    "--dir",
    "folder",
    type=options.PATH,
    metavar="DIR",
    help="Where the snapshots are.  [default: snapshots, in the chart or beside the manifest]",
)
@options.values_files
@click.option("--list", "list_only", is_flag=True, help="List the cases, without running them.")
@click.option("--show", "shown", metavar="CASE", help="Print the recorded objects of one case.")
@click.option(
    "--show-values", "shown_values", metavar="CASE", help="Print one case's values, for plain Helm."
)
@click.option("--coverage", is_flag=True, help="List each branch that no case reaches.")
@click.option(
    "--jobs",
    type=click.IntRange(min=1),
    help="How many Helm processes run at once.  [default: one for each core]",
)
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "markdown", "json"]),
    default="text",
    help="markdown suits a comment on a pull request.  [default: text]",
)
@click.option(
    "--base",
    metavar="REF",
    help="Compare the recorded snapshots with those at a git revision, such as origin/main.",
)
@options.vendors_dirs
@options.helm
@options.kube_version
@options.api_versions
@project_flags
def command(
    sources: tuple[str, ...],
    update: bool,
    folder: str | None,
    values_files: tuple[str, ...],
    list_only: bool,
    shown: str | None,
    shown_values: str | None,
    coverage: bool,
    jobs: int | None,
    style: str,
    base: str | None,
    vendors_dirs: tuple[str, ...],
    helm: str | None,
    kube_version: str | None,
    api_versions: tuple[str, ...],
    projects: ProjectFlags,
) -> None:
    """Record or compare the output for every option and vendor.

    SOURCE is any chart, a folder of charts, or a manifest.

    \b
    Example:
      chartgen snapshot ./my-chart --update
    """
    only_prints = [list_only, shown is not None, shown_values is not None]
    if [update, base is not None, *only_prints].count(True) > 1:
        raise click.UsageError(
            "Give only one of --update, --list, --show, --show-values and --base."
        )
    if coverage and any(only_prints):
        raise click.UsageError("--coverage cannot be used with --list, --show or --show-values.")
    show = partial(_show, style=style, lists_missed=coverage)

    def run_source(source: Path, show: Show) -> bool:
        """Do what the flags ask with one source. Return True if the exit status should be 1."""
        recover_killed_write(source, read_only=True)
        program = Helm(helm, kube_version, api_versions)
        snapshot_dir = Path(folder) if folder else None
        project = projects.of(source)
        suite = Suite(source, snapshot_dir, values_files, vendors_dirs, program, project)
        recover_killed_write(suite.folder, read_only=not update)
        stored = suite.recorded()
        suite.found = stored.found or Found()
        if coverage and not suite.is_chart:
            reason = "a manifest has no branches"
            show_diagnostics([diagnostic("flag-unused", Place("--coverage"), reason=reason)])
        if list_only:
            return _list(suite, style)
        if shown_values is not None:
            write_result(values_text(suite, shown_values))
            return False
        if shown is not None:
            write_result(_stored_case(suite, stored, shown))
            return False
        if base is not None:
            return _compare_with(base, suite, stored, show)
        return _check_or_update(
            suite, stored, jobs or os.cpu_count() or 1, style, show, update=update
        )

    paths = [Path(path) for path in sources]
    if len(paths) == 1 and not is_folder_of_charts(paths[0], projects.of(paths[0])):
        failed = run_source(paths[0], show)
    elif folder or any(only_prints):
        raise click.UsageError(
            "--dir, --list, --show and --show-values take one chart or manifest."
        )
    else:
        charts = find_charts(paths, projects.of, partial(takes_part, update=update))
        failed = _for_each_chart(charts, run_source, show, style)
    if failed:
        raise SystemExit(1)


def _for_each_chart(
    charts: Charts, run_source: Callable[[Path, Show], bool], show_one: Show, style: str
) -> bool:
    """Print each chart's report under its name. In JSON the reports form one list."""
    reports: list[Map] = []

    def show(chart: Path, report: Map) -> None:
        reports.append({"chart": str(chart), **report})
        if style != "json":
            echo(f"\n# {code_span(str(chart))}\n" if style == "markdown" else f"\n{chart}")
            show_one(report)

    failed, errors = False, []
    for chart in charts.wanted:
        try:
            failed |= run_source(chart, partial(show, chart))
        except ChartgenError as error:
            errors.append(error.diagnostic)
    if style == "json":
        write_result(json.dumps({"charts": reports}, indent=2) + "\n")
    show_diagnostics(errors)
    show_count(len(charts.wanted), charts.passed_over, "a library, or never recorded")
    if errors:
        raise SystemExit(2)
    return failed


def _stored_case(suite: Suite, stored: SnapshotSet, case: str) -> str:
    if (outcome := stored.cases.get(case)) is None:
        advice = suggest(case, stored.cases) if stored.cases else ""
        raise ChartgenError("unknown-case", Place(str(suite.folder)), case=case, advice=advice)
    return outcome.text()


def _compare_with(revision: str, suite: Suite, stored: SnapshotSet, show: Show) -> bool:
    """Compare the stored snapshots with those at a git revision. Say whether they differ."""
    problems: dict[str, list[str]] = {}
    if not stored.cases:
        problems[f"{suite.folder} holds no snapshots."] = []
    earlier = read_set_at(suite.folder, revision)
    report = build_report(earlier, stored, problems, secrets_in_values(suite))
    if stored.found:
        known = earlier.found.findings if earlier.found else []
        report["findings"] = findings_data(stored.found.findings, known)
        report["coverage"] = recorded_coverage(
            ChartTemplates(read_package(suite.path)), stored.found
        )
    show(report)
    return has_findings(report)


def _check_or_update(
    suite: Suite, stored: SnapshotSet, jobs: int, style: str, show: Show, *, update: bool
) -> bool:
    """Render every case, and compare or record the results. Say whether the check failed."""
    notes = []
    with ThreadPoolExecutor(1) as background:  # See if the chart is stale while Helm runs.
        drift = background.submit(suite.drift)
        recording = _record(suite, stored, jobs, update=update)
    if recording.stopped_by and (update or not stored.cases):
        raise does_not_render(suite.path, recording.stopped_by)
    report = recording.report(stored)
    if report["changes"] and stored.version in OLD_VERSIONS:
        notes.append(diagnostic("recorded-by-another-version"))
    was_written = update and not recording.problems
    if was_written:
        statuses = write_set(suite.folder, stored, recording.snapshots)
        statuses |= dict.fromkeys(stored.strays, "left alone")
        if style == "json":
            statuses = {name: _STATUS_BEFORE_UPDATE[status] for name, status in statuses.items()}
        report["files"] = [{"path": name, "status": status} for name, status in statuses.items()]
    show(report)
    warnings = []
    for name in stored.strays:
        warnings.append(diagnostic("not-a-snapshot", Place(str(suite.folder / name))))
    show_diagnostics([*notes, *drift.result(), *recording.diagnostics, *warnings])
    if was_written:
        say(f"Recorded in {suite.folder}.")
    elif has_findings(report):
        if recording.problems:
            say("Nothing can be recorded while there are problems.")
        else:
            say("If these changes are intended, run the command again with --update.")
    return not was_written and has_findings(report)


def _list(suite: Suite, style: str) -> bool:
    """Print the cases, and say whether there are none."""
    cases = suite.matrix.cases
    if style == "json":
        listing = [
            {"id": case.id, "values": case.values, **trial_data(case.trial)} for case in cases
        ]
        write_result(json.dumps({"cases": listing}, indent=2) + "\n")
    else:
        write_result("".join(f"{case.id}\n" for case in cases))
    if not cases:
        say("There are no cases. Check `snapshot` in chartgen.yaml.")
    return not cases


def _record(suite: Suite, stored: SnapshotSet, jobs: int, *, update: bool) -> Recording:
    """Render every case, with a progress bar for a chart if there is a terminal."""
    hidden = not (suite.is_chart and sys.stderr.isatty())
    length = len(stored.cases) or 1
    with click.progressbar(length=length, label="Rendering", file=sys.stderr, hidden=hidden) as bar:
        return Recorder(suite, jobs, lambda: bar.update(1)).record(stored, update=update)


def _show(report: Map, style: str, lists_missed: bool) -> None:
    if style == "json":
        write_result(json.dumps(report, indent=2) + "\n")
    elif style == "markdown":
        write_result(as_markdown(report, lists_missed=lists_missed))
    else:
        echo(as_text(report, paint, lists_missed=lists_missed), nl=False)
