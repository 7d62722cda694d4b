"""Remember the lines that adoption takes out of a template, and put them back."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from chartgen.files.lines import newline_of, with_newline
from chartgen.tree.paths import Map


def removed_lines(template: str, before: str, after: str) -> list[Map]:
    """Describe each run of lines that `after` lacks, with its place there and the line above it."""
    old, new = (with_newline(text).split("\n") for text in (before, after))
    edits = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [
        {"template": template, "line": at, "above": new[at - 1], "text": "\n".join(old[start:end])}
        for what, start, end, at, _ in edits
        if what == "delete"
    ]


def with_lines_back(text: str, runs: Iterable[Map]) -> tuple[str, Sequence[Map]]:
    """Put each run below the nearest line like the one that was above it. Also give those left."""
    lines, left = with_newline(text).split("\n"), []
    for run in sorted(runs, key=lambda each: -each["line"]):
        places = [number for number, line in enumerate(lines, 1) if line == run["above"]]
        if places:
            at = min(places, key=lambda number: abs(number - run["line"]))
            lines[at:at] = run["text"].split("\n")
        else:
            left.append(run)
    return newline_of(text).join(lines), left
