"""Add and remove whole lines, so that removing added lines restores the original bytes.

A file that ends without a newline still does so after lines are added at its end.
"""

import re
from collections.abc import Iterable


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


def append_lines(text: str, lines: Iterable[str]) -> str:
    """Add lines at the end of a file, or above its last line if that line has no newline.

    If the last new line had no newline, text that is appended to the file later would join it.
    """
    return insert_lines(text, text.rfind("\n") + 1, lines)


def remove_span(text: str, start: int, end: int) -> str:
    """Remove a span. If it is a whole line, a line ending goes with it."""
    if start > 0 and text[start - 1] != "\n":
        return text[:start] + text[end:]
    if after := re.compile(r"\r?\n").match(text, end):
        return text[:start] + text[after.end() :]
    if end == len(text):
        return re.sub(r"\r?\n\Z", "", text[:start])
    return text[:start] + text[end:]


def whole_line(line: str) -> str:
    """Make the pattern of a line with exactly this text."""
    return rf"(?m)^{re.escape(line)}(?=\r?$)"


def find_last(text: str, pattern: str) -> re.Match[str] | None:
    matches = list(re.finditer(pattern, text))
    return matches[-1] if matches else None


def remove_last(text: str, pattern: str) -> str:
    """Remove the last match of `pattern`, and keep any other text on its line."""
    match = find_last(text, pattern)
    return remove_span(text, *match.span()) if match else text


def newline_of(text: str, *, allow_cr: bool = False) -> str:
    """Return the line ending that a text uses most, or LF if it has none.

    A lone CR counts only with `allow_cr`. It ends a line in YAML, but not in a chart's other files.
    """
    crlf = text.count("\r\n")
    counts = {"\n": text.count("\n") - crlf, "\r\n": crlf}
    if allow_cr:
        counts["\r"] = text.count("\r") - crlf
    return max(counts, key=counts.__getitem__)


def with_newline(text: str, newline: str = "\n") -> str:
    """Convert all line endings to `newline`."""
    return text.replace("\r\n", "\n").replace("\n", newline)
