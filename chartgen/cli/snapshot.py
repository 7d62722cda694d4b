"""`chartgen snapshot`"""

import json
import os
import sys
from pathlib import Path

import click

from chartgen.cli import options
from chartgen.cli.output import echo, paint, say, show_diagnostics, write_result
from chartgen.diagnostics import Place, diagnostic
from chartgen.files.trees import Map
from chartgen.files.writing import settle
from chartgen.snapshot.record import Recorder, Recording
from chartgen.snapshot.report_data import build_report, has_findings
from chartgen.snapshot.report_text import as_markdown, as_text
from chartgen.snapshot.store import read_set_at, write_set
from chartgen.snapshot.suite import Suite
from chartgen.tools.helm import Helm

_DONE = {"missing": "written", "changed": "rewritten", "obsolete": "deleted"}


@click.command("snapshot")
@click.argument("source", type=options.PATH)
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
@click.option(
    "--jobs", type=click.IntRange(min=1), help="Helm processes at a time.  [default: one a core]"
)
@click.option("--format", "style", type=click.Choice(["text", "markdown", "json"]), default="text")
@click.option("--base", metavar="REF", help="Compare the stored snapshots with a git revision's.")
@options.vendors_dirs
@options.helm
@options.kube_version
@options.api_versions
def command(
    source: str,
    update: bool,
    folder: str | None,
    values_files: tuple[str, ...],
    list_only: bool,
    jobs: int | None,
    style: str,
    base: str | None,
    vendors_dirs: tuple[str, ...],
    helm: str | None,
    kube_version: str | None,
    api_versions: tuple[str, ...],
) -> None:
    """Compare every vendor and option combination with its snapshot.

    SOURCE is an attached chart, or a manifest.

    \b
    Examples:
      chartgen snapshot ./my-chart --update
      chartgen snapshot ./my-chart
      chartgen snapshot ./my-chart --base origin/main --format markdown
    """
    if [update, list_only, base is not None].count(True) > 1:
        raise click.UsageError("Give only one of --update, --list and --base.")
    path = Path(folder) if folder else None
    settle(Path(source), read_only=True)
    suite = Suite(
        Path(source), path, values_files, vendors_dirs, Helm(helm, kube_version, api_versions)
    )
    if list_only:
        _list(suite, style)
        return
    settle(suite.folder, read_only=not update)
    stored = suite.recorded()
    if base is not None:
        problems = {} if stored.cases else {f"{suite.folder} holds no snapshots.": list[str]()}
        report = build_report(read_set_at(suite.folder, base), stored, problems)
        _show(report, style)
        raise SystemExit(has_findings(report))

    notes = [] if update else suite.skip_later_vendors(stored)
    recording = _record(suite, jobs or os.cpu_count() or 1)
    if recording.stopped_by and (update or not stored.cases):
        raise recording.stopped_by
    report = recording.report(stored)
    strays = [name for name in stored.files if not stored.owns(name)]
    recorded = update and not recording.problems
    if recorded:
        write_set(suite.folder, stored, recording.snapshots)
        for file in report["files"] if style != "json" else ():
            file["status"] = _DONE[file["status"]] if file["path"] not in strays else "left alone"
    _show(report, style)
    warnings = [diagnostic("not-a-snapshot", Place(str(suite.folder / name))) for name in strays]
    show_diagnostics([*notes, *suite.drift(), *recording.diagnostics, *warnings])
    if recorded:
        say(f"Recorded in {suite.folder}.")
    elif has_findings(report):
        if recording.problems:
            say("Nothing can be recorded while there are problems.")
        else:
            say("If that is right, run the command again with --update.")
        raise SystemExit(1)


def _list(suite: Suite, style: str) -> None:
    cases = suite.matrix.cases
    if style == "json":
        listing = [{"id": case.id, "values": case.values} for case in cases]
        write_result(json.dumps({"cases": listing}, indent=2) + "\n")
    else:
        write_result("".join(f"{case.id}\n" for case in cases))
    if not cases:
        say("The matrix is empty.")
        raise SystemExit(1)


def _record(suite: Suite, jobs: int) -> Recording:
    hidden = not (suite.is_chart and sys.stderr.isatty())
    length = len(suite.matrix.cases)
    with click.progressbar(length=length, label="Rendering", file=sys.stderr, hidden=hidden) as bar:
        return Recorder(suite, jobs, lambda: bar.update(1)).record()


def _show(report: Map, style: str) -> None:
    if style == "json":
        write_result(json.dumps(report, indent=2) + "\n")
    elif style == "markdown":
        write_result(as_markdown(report))
    else:
        echo(as_text(report, paint), nl=False)
