"""Show what a command does, or would do, to a chart's files."""

import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path

from chartgen.chart.edit.draft import Change, Draft
from chartgen.cli.output import echo, paint, say, write_result
from chartgen.diagnostics import abridged, counted

_MOST_NAMED = 5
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


def try_it(chart: str, words: Sequence[str], *, has_library: bool) -> str:
    """Write the commands that render a chart. Helm must first fetch a library."""
    commands = [["helm", "dependency", "update", chart]] if has_library else []
    commands.append(["helm", "template", chart, *words])
    return "\nTry it:" + "".join(f"\n  {shlex.join(each)}" for each in commands)


def show_count(done: int, passed_over: Sequence[Path], why: str = "not attached") -> None:
    """Say how many charts a command went through, and which it did not."""
    names = abridged([str(each) for each in passed_over], _MOST_NAMED)
    others = f", and passed over {len(passed_over)} ({why}): {names}" if passed_over else ""
    say(f"Went through {counted(done, 'chart')}{others}.")
