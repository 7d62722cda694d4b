"""`chartgen snapshot`"""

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
from chartgen.files.writing import settle
from chartgen.helm.failures import does_not_render
from chartgen.helm.package import read_package
from chartgen.helm.program import Helm
from chartgen.tree.paths import Map

Show = Callable[[Map], None]  # Prints a report.
# JSON says how each file was found, with or without --update.
_AS_FOUND = {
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
        raise click.UsageError("--coverage belongs to a report, so leave it out here.")
    show = partial(_show, style=style, lists_missed=coverage)

    def go_through(source: Path, show: Show) -> bool:
        """Do what the flags ask with one source, and say whether that found anything."""
        settle(source, read_only=True)
        program = Helm(helm, kube_version, api_versions)
        where = Path(folder) if folder else None
        suite = Suite(source, where, values_files, vendors_dirs, program, projects.of(source))
        settle(suite.folder, read_only=not update)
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

    paths = [Path(each) for each in sources]
    if len(paths) == 1 and not is_folder_of_charts(paths[0], projects.of(paths[0])):
        found = go_through(paths[0], show)
    elif folder or any(only_prints):
        raise click.UsageError(
            "--dir, --list, --show and --show-values take one chart or manifest."
        )
    else:
        charts = find_charts(paths, projects.of, partial(takes_part, update=update))
        found = _for_each_chart(charts, go_through, show, style)
    if found:
        raise SystemExit(1)


def _for_each_chart(
    charts: Charts, go_through: Callable[[Path, Show], bool], show_one: Show, style: str
) -> bool:
    """Give each chart's report under its name. In JSON they are the entries of one list."""
    reports: list[Map] = []

    def show(chart: Path, report: Map) -> None:
        reports.append({"chart": str(chart), **report})
        if style != "json":
            echo(f"\n# {code_span(str(chart))}\n" if style == "markdown" else f"\n{chart}")
            show_one(report)

    found, errors = False, []
    for chart in charts.wanted:
        try:
            found |= go_through(chart, partial(show, chart))
        except ChartgenError as error:
            errors.append(error.diagnostic)
    if style == "json":
        write_result(json.dumps({"charts": reports}, indent=2) + "\n")
    show_diagnostics(errors)
    show_count(len(charts.wanted), charts.passed_over, "a library, or never recorded")
    if errors:
        raise SystemExit(2)
    return found


def _stored_case(suite: Suite, stored: SnapshotSet, case: str) -> str:
    if (outcome := stored.cases.get(case)) is None:
        advice = suggest(case, stored.cases) if stored.cases else ""
        raise ChartgenError("unknown-case", Place(str(suite.folder)), case=case, advice=advice)
    return outcome.text()


def _compare_with(revision: str, suite: Suite, stored: SnapshotSet, show: Show) -> bool:
    problems = {} if stored.cases else {f"{suite.folder} holds no snapshots.": list[str]()}
    earlier = read_set_at(suite.folder, revision)
    notes = []
    if earlier.version != stored.version or (stored.found and earlier.cases and not earlier.found):
        notes = suite.leave_out_later(earlier)
        stored.cases = {
            c: each for c, each in stored.cases.items() if not suite.is_left_out(c, earlier)
        }
    report = build_report(earlier, stored, problems, secrets_in_values(suite))
    if stored.found:
        known = earlier.found.findings if earlier.found else []
        report["findings"] = findings_data(stored.found.findings, known)
        report["coverage"] = recorded_coverage(
            ChartTemplates(read_package(suite.path)), stored.found
        )
    show(report)
    show_diagnostics(notes)
    return bool(has_findings(report))


def _check_or_update(
    suite: Suite, stored: SnapshotSet, jobs: int, style: str, show: Show, *, update: bool
) -> bool:
    notes = [] if update else suite.leave_out_later(stored)
    with ThreadPoolExecutor(1) as beside:  # While Helm runs, Python has little else to do.
        drift = beside.submit(suite.drift)
        recording = _record(suite, stored, jobs, update=update)
    if recording.stopped_by and (update or not stored.cases):
        raise does_not_render(suite.path, recording.stopped_by)
    report = recording.report(stored)
    if report["changes"] and stored.known and not stored.known.masks:
        notes.append(diagnostic("recorded-by-another-version"))
    recorded = update and not recording.problems
    if recorded:
        done = write_set(suite.folder, stored, recording.snapshots)
        done |= dict.fromkeys(stored.strays, "left alone")
        words = _AS_FOUND if style == "json" else {}
        report["files"] = [{"path": n, "status": words.get(s, s)} for n, s in done.items()]
    show(report)
    warnings = [diagnostic("not-a-snapshot", Place(str(suite.folder / n))) for n in stored.strays]
    show_diagnostics([*notes, *drift.result(), *recording.diagnostics, *warnings])
    if recorded:
        say(f"Recorded in {suite.folder}.")
    elif has_findings(report):
        if recording.problems:
            say("Nothing can be recorded while there are problems.")
        else:
            say("If that is right, run the command again with --update.")
    return not recorded and bool(has_findings(report))


def _list(suite: Suite, style: str) -> bool:
    cases = suite.matrix.cases
    if style == "json":
        listing = [
            {"id": case.id, "values": case.values, **trial_data(case.trial)} for case in cases
        ]
        write_result(json.dumps({"cases": listing}, indent=2) + "\n")
    else:
        write_result("".join(f"{case.id}\n" for case in cases))
    if not cases:
        say("The matrix is empty.")
    return not cases


def _record(suite: Suite, stored: SnapshotSet, jobs: int, *, update: bool) -> Recording:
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
