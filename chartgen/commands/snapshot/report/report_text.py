"""Format the report of `chartgen snapshot`, as text or as Markdown for a pull request."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from chartgen.commands.snapshot.report.coverage_text import (
    MOST_LISTED,
    Quote,
    coverage_lines,
    finding_lines,
    quoted_list,
)
from chartgen.commands.snapshot.report.report_data import new_branches
from chartgen.diagnostics import abridged, counted
from chartgen.files.yaml import dump
from chartgen.tree.paths import Map

Paint = Callable[[str, str], str]  # Styles a text for a terminal, as in paint(text, "red").

_COMMENT_BYTES = 60_000  # GitHub takes 65,536 characters; the rest is for a workflow's own text.
_MOST_LINES = 20
_WIDEST = 300
_HEADINGS = {
    "object-added": "appears",
    "object-removed": "is gone",
    "case-added": "New cases",
    "case-removed": "Cases that are gone",
    "outcome": "Another outcome",
}
_SCOPES = {"": "", "new-cases": "In new cases, ", "removed-cases": "With the cases that are gone, "}


def as_text(report: Map, paint: Paint, *, lists_missed: bool = False) -> str:
    lines = [paint(_totals(report), "bold")]
    for problem in report["problems"]:
        lines += ["", paint(f"Problem: {_one_line(problem['message'], 2000)}", "red")]
        if problem["cases"]:
            lines.append(f"  cases: {problem['description']}")
    for change in report["changes"]:
        flag = f"[{', '.join(change['attention'])}] " if change["attention"] else ""
        lines += ["", paint(flag, "red") + paint(_heading(change, _one_line), "bold")]
        for line in _diff_lines(change):
            lines.append("  " + paint(line, "red" if line.startswith("-") else "green"))
        lines.append(f"  cases: {change['description']}")
    footer = list(_footer(report, _one_line, lists_missed))
    if footer:
        lines += ["", *footer]
    return "\n".join(lines) + "\n"


def as_markdown(report: Map, *, lists_missed: bool = False) -> str:
    blocks = []
    for problem in report["problems"]:
        blocks.append(f"**Problem:** {code_span(problem['message'])}" + _cases_line(problem))
    for change in report["changes"]:
        flag = f":warning: **{', '.join(change['attention'])}**: " if change["attention"] else ""
        block = f"#### {flag}{_heading(change, code_span)}"
        if body := "\n".join(_diff_lines(change)):
            fence = _fence(body, 3)
            block += f"\n\n{fence}diff\n{body}\n{fence}"
        blocks.append(block + _cases_line(change))
    parts = ["### Snapshots", _totals(report)]
    footer = list(_footer(report, code_span, lists_missed))
    room = _COMMENT_BYTES - sum(len(part.encode()) + 2 for part in (*parts, *footer))
    for index, block in enumerate(blocks):
        room -= len(block.encode()) + 2
        if room < 0:
            parts.append(f"{len(blocks) - index} more did not fit; `--format text` shows them all.")
            break
        parts.append(block)
    return "\n\n".join([*parts, *footer]) + "\n"


def _totals(report: Map) -> str:
    totals = report["totals"]
    size = f"{counted(totals['files'], 'file')}, {totals['invalidCases']} invalid combinations"
    sentences = []
    if totals["problems"]:
        sentences.append(f"{counted(totals['problems'], 'problem')}.")
    if new := len(new_branches(report)):
        noun = "branch" if new == 1 else "branches"
        sentences.append(f"No case reaches {new} new {noun}.")
    if totals["changes"]:
        opening = f"{counted(totals['changes'], 'change')} in {totals['changedCases']} of"
    elif report["files"]:
        opening = "No change in the objects of"
    else:
        opening = "No change in"
    sentences.append(f"{opening} {counted(totals['cases'], 'case')} ({size}).")
    return " ".join(sentences)


def _heading(change: Map, quote: Quote) -> str:
    objects = quoted_list(change["objects"], quote)
    summary = _HEADINGS.get(change["type"]) or quote(change["field"])
    if not objects:
        return summary
    heading = f"{objects} {summary}" if change["type"] in _HEADINGS else f"{objects}: {summary}"
    return _SCOPES[change["scope"]] + heading


def _diff_lines(change: Map) -> Iterator[str]:
    for sign, value in (("-", change["before"]), ("+", change["after"])):
        if value is None:
            continue
        lines = dump(value).splitlines()
        for line in lines[:_MOST_LINES]:
            yield f"{sign} {_one_line(line)}"
        if len(lines) > _MOST_LINES:
            yield f"{sign} ... and {len(lines) - _MOST_LINES} more lines"


def _footer(report: Map, quote: Quote, lists_missed: bool) -> Iterator[str]:
    yield from finding_lines(report, quote)
    files = report["files"]
    if files and report["changes"]:
        counts = Counter(file["status"] for file in files)
        yield "Files: " + ", ".join(f"{count} {status}" for status, count in counts.items()) + "."
    elif files:
        named = [f"{quote(file['path'])} {file['status']}" for file in files]
        yield f"Files: {abridged(named, MOST_LISTED)}."
    if report["masked"]:
        yield f"Masked, as they differ between runs: {quoted_list(report['masked'], quote)}."
    yield from coverage_lines(report, quote, in_full=lists_missed)


def _cases_line(entry: Map) -> str:
    return f"\n\nCases: {code_span(entry['description'])}" if entry["cases"] else ""


def _one_line(text: str, widest: int = _WIDEST) -> str:
    """Shorten a text to one line, and escape any line break or terminal control code in it."""
    shown = "".join(char if char.isprintable() else repr(char)[1:-1] for char in text[:widest])
    return shown + ("..." if len(text) > widest else "")


def _fence(text: str, least: int) -> str:
    """Return a run of backticks that is longer than any in the text."""
    longest = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(least, longest + 1)


def code_span(text: str) -> str:
    """Write a text as a code span, inside which Markdown, HTML and mentions have no effect."""
    line = _one_line(text, 1000)
    fence = _fence(line, 1)
    pad = " " if "`" in line else ""
    return f"{fence}{pad}{line}{pad}{fence}"
