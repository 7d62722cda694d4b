"""Add and remove whole lines, so that removing gives back the very same bytes.

A file that ends without a newline still does so after lines are added at its end.
"""

import re
from collections.abc import Iterable

from chartgen.chart.edit.draft import newline_of


def insert_lines(text: str, position: int, lines: Iterable[str]) -> str:
    """Insert whole lines into a text.

    `position` is the start of a line, or the end of the text.
    """
    newline = newline_of(text)
    if position == 0 or text[position - 1] == "\n":
        added = "".join(line + newline for line in lines)
    else:
        added = "".join(newline + line for line in lines)
    return text[:position] + added + text[position:]


def remove_span(text: str, start: int, end: int) -> str:
    """Remove the span with its line ending, or at the end of the text with the one before it."""
    if after := re.compile(r"\r?\n").match(text, end):
        return text[:start] + text[after.end() :]
    if end == len(text):
        return re.sub(r"\r?\n\Z", "", text[:start])
    return text[:start] + text[end:]


def find_line(text: str, pattern: str) -> re.Match[str] | None:
    """The last line that `pattern` matches whole."""
    matches = list(re.finditer(rf"^(?:{pattern})(?=\r?$)", text, re.MULTILINE))
    return matches[-1] if matches else None


def remove_line(text: str, pattern: str) -> str:
    found = find_line(text, pattern)
    return remove_span(text, *found.span()) if found else text
