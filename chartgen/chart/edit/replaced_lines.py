"""Remember the lines that `attach --adopt` removes from a template, and put them back."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from chartgen.files.lines import newline_of, with_newline
from chartgen.tree.paths import Map


def removed_lines(template: str, before: str, after: str) -> list[Map]:
    """Describe each run of deleted lines: its text, its position in `after`, and the line above."""
    old = with_newline(before).split("\n")
    new = with_newline(after).split("\n")
    edits = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    runs = []
    for operation, start, end, line, _ in edits:
        if operation == "delete":
            text = "\n".join(old[start:end])
            above = new[line - 1] if line else ""
            runs.append({"template": template, "line": line, "above": above, "text": text})
    return runs


def with_lines_back(text: str, runs: Iterable[Map]) -> tuple[str, Sequence[Map]]:
    """Reinsert each run of lines below the nearest line that equals the run's `above`.

    Return the new text, and the runs for which there is no such line.
    """
    lines = with_newline(text).split("\n")
    unplaced = []
    for run in sorted(runs, key=lambda run: -run["line"]):
        candidates = [number for number, line in enumerate(lines, 1) if line == run["above"]]
        if run["line"] == 0:  # These were the file's first lines.
            candidates = [0]
        if candidates:
            nearest = min(candidates, key=lambda number: abs(number - run["line"]))
            lines[nearest:nearest] = run["text"].split("\n")
        else:
            unplaced.append(run)
    return newline_of(text).join(lines), unplaced
