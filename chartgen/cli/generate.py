"""`chartgen generate`"""

from pathlib import Path

import click

from chartgen.chart.generate.regeneration import plan_generate, refuse_hand_edits
from chartgen.cli import options
from chartgen.cli.file_report import show_diff, show_files
from chartgen.cli.output import say, show_diagnostics
from chartgen.files.writing import settle, write_together


@click.command("generate")
@click.argument("charts", nargs=-1, type=options.PATH, metavar="[CHART]...")
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if anything would change.")
@options.diff
@click.option(
    "--force",
    is_flag=True,
    help="Overwrite generated files that were edited by hand, or hold a git conflict.",
)
@options.vendors_dirs
def command(
    charts: tuple[str, ...], check: bool, diff: bool, force: bool, vendors_dirs: tuple[str, ...]
) -> None:
    """Regenerate chartgen's parts of attached charts.

    CHART is a chart's folder, by default this one. Your edits to values.yaml and to your own
    templates stay.

    \b
    Examples:
      chartgen generate ./my-chart
      chartgen generate --check charts/*
    """
    roots = dict.fromkeys(Path(each) for each in charts or (".",))
    for root in roots:
        settle(root, read_only=check or diff)
    drafts = [plan_generate(root, vendors_dirs, force=force) for root in roots]
    if not (check or diff):
        for draft in drafts:
            if force:
                draft.edited.clear()
            refuse_hand_edits(draft)
        write_together([draft.folder_change() for draft in drafts])
    for draft in drafts:
        if diff:
            show_diff(draft.pending())
        else:
            show_files(draft)
        show_diagnostics(draft.diagnostics)
    if (check or diff) and any(draft.pending() for draft in drafts):
        flag = " --force" if any(c.status == "edited" for d in drafts for c in d.pending()) else ""
        say(f"Out of date. Run `chartgen generate{flag}`.")
        raise SystemExit(1)
