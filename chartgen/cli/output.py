"""Print results to standard output and diagnostics to standard error, with colours and tables."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

import click

from chartgen.diagnostics import ChartgenError, Diagnostic, Place, lift_codes
from chartgen.diagnostics.grouping import other_places

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_MAX_SHOWN_PER_CODE = 10
# Each diagnostic with one of these codes asks for a different manual edit, so all are printed.
_NEVER_ABRIDGED = (*lift_codes.CODES, "unknown-kind-has-device", "edit-conflict", "edit-chosen")


def paint(text: str, colour: str) -> str:
    """Colour a text for the terminal.

    `colour` is a colour's name or "bold". click strips it again from redirected output.
    """
    if os.environ.get("NO_COLOR"):
        return text
    return click.style(text, bold=True) if colour == "bold" else click.style(text, fg=colour)


def echo(text: str, *, nl: bool = True) -> None:
    """Print a report to standard output, in colour if that is a terminal."""
    with _writing_output():
        click.echo(text, nl=nl)


def write_result(text: str) -> None:
    """Write a result to standard output.

    It is written exactly, as UTF-8, whatever the locale and the platform's line ending.
    """
    with _writing_output():
        rest = memoryview(text.encode(errors="replace"))
        while rest:  # Under PYTHONUNBUFFERED, a write may take only a part.
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.buffer.flush()


@contextmanager
def _writing_output() -> Iterator[None]:
    """Report a failed write to standard output, but ignore a closed pipe.

    After a closed pipe the command carries on, so that its exit status is still right.
    """
    try:
        yield
    except OSError as error:
        _discard(sys.stdout)
        if not isinstance(error, BrokenPipeError):
            raise ChartgenError("cannot-write", Place("<stdout>"), reason=error.strerror) from None


def say(text: str) -> None:
    """Print a line to standard error, or nothing if its reader has gone."""
    try:
        click.echo(text, err=True)
    except BrokenPipeError:
        _discard(sys.stderr)


def _discard(stream: TextIO) -> None:
    """Redirect a broken stream to the null device, or Python's flush at exit would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def show_error(error: ChartgenError) -> None:
    show_diagnostics([error.diagnostic])


def show_diagnostics(diagnostics: Iterable[Diagnostic]) -> None:
    """Print diagnostics to standard error. After a few with one code, only count the rest."""
    seen: Counter[tuple[str, str]] = Counter()
    for diagnostic in diagnostics:
        key = diagnostic.severity, diagnostic.code
        if diagnostic.severity == "note" or diagnostic.code not in _NEVER_ABRIDGED:
            seen[key] += 1
        if seen[key] <= _MAX_SHOWN_PER_CODE:
            say(coloured(diagnostic))
    for (severity, code), count in seen.items():
        if count > _MAX_SHOWN_PER_CODE:
            say(f"{severity}[{code}]: and {count - _MAX_SHOWN_PER_CODE} more.")


def as_work_list(groups: Iterable[list[Diagnostic]]) -> list[str]:
    """Write the first diagnostic of each group in full, and only the locations of the others."""
    lines = []
    for group in groups:
        lines.append(coloured(group[0]))
        lines += other_places(group)
    return lines


def coloured(diagnostic: Diagnostic) -> str:
    label, _, rest = str(diagnostic).partition(":")
    return f"{paint(label, _COLOURS[diagnostic.severity])}:{rest}"


def has_warning(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(diagnostic.severity == "warning" for diagnostic in diagnostics)


def table(rows: Iterable[Iterable[str]]) -> str:
    """Align rows in columns. The cells may be coloured."""
    cells = [list(row) for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    lines = []
    for row in cells:
        padded = [
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        ]
        lines.append("  ".join(padded).rstrip())
    return "\n".join(lines)


def _width(cell: str) -> int:
    return len(click.unstyle(cell))
