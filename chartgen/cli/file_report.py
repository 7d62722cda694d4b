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
    """Print each file's name, after its status."""
    for change in draft.changes():
        status = f"{change.status:>9}"
        if change.status in _COLOURS:
            status = paint(status, _COLOURS[change.status])
        echo(f"{status}  {draft.label(change.name)}")


def show_diff(changes: Iterable[Change]) -> None:
    write_result("".join(change.diff() for change in changes))


def try_it(chart: str, helm_args: Sequence[str], *, has_library: bool) -> str:
    """Return the "Try it" hint: the Helm commands that fetch any library chart, and render."""
    commands = []
    if has_library:
        commands.append(["helm", "dependency", "update", chart])
    commands.append(["helm", "template", chart, *helm_args])
    return "\nTry it:" + "".join(f"\n  {shlex.join(command)}" for command in commands)


def show_count(count: int, skipped: Sequence[Path], why: str = "not attached") -> None:
    """Say how many charts a command went through, and which it skipped."""
    text = f"Went through {counted(count, 'chart')}"
    if skipped:
        names = abridged([str(chart) for chart in skipped], _MOST_NAMED)
        text += f", and passed over {len(skipped)} ({why}): {names}"
    say(f"{text}.")
