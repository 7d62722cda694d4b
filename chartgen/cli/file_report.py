"""Show what a command does, or would do, to a chart's files."""

from collections.abc import Iterable
from itertools import groupby

import click

from chartgen.chart.edit.draft import Change, Draft
from chartgen.chart.generate.engine_files import FOLDER
from chartgen.cli.output import paint, write_result

_COLOURS = {"create": "green", "update": "yellow", "remove": "red", "edited": "red"}


def show_files(draft: Draft, *, fold_helpers: bool = False) -> None:
    """One word for each file, or with `fold_helpers` one for all the helpers together."""

    def group(change: Change) -> tuple[str, str]:
        folded = fold_helpers and change.name.startswith(f"{FOLDER}/")
        return change.status, FOLDER if folded else change.name

    for (status, name), changes in groupby(draft.changes(), group):
        word = paint(f"{status:>9}", _COLOURS[status]) if status in _COLOURS else status
        count = f"/ ({len(list(changes))} files)" if name == FOLDER else ""
        click.echo(f"{word}  {draft.label(name)}{count}")


def show_diff(changes: Iterable[Change]) -> None:
    write_result("".join(change.diff() for change in changes))
