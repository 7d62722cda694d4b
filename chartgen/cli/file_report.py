"""Show what a command does, or would do, to a chart's files."""

from collections.abc import Iterable

from chartgen.chart.edit.draft import Change, Draft
from chartgen.cli.output import echo, paint, write_result

_COLOURS = {"create": "green", "update": "yellow", "remove": "red", "edited": "red"}


def show_files(draft: Draft) -> None:
    """Print one word for each file."""
    for change in draft.changes():
        word = f"{change.status:>9}"
        if change.status in _COLOURS:
            word = paint(word, _COLOURS[change.status])
        echo(f"{word}  {draft.label(change.name)}")


def show_diff(changes: Iterable[Change]) -> None:
    write_result("".join(change.diff() for change in changes))


def show_gpu_difference(difference: str) -> None:
    echo("\nThe GPU settings are now values. So these objects differ from the input:\n")
    echo(difference, nl=False)
