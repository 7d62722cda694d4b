"""Plan replacements in a text by character position, and apply them together.

The YAML editor finds all its positions in the original text, so no edit may shift them early.
"""

import re
from typing import NamedTuple

_REST_OF_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)?")
_COMMENT = re.compile(r"[ \t]+#[^\r\n]*")


class _Splice(NamedTuple):
    start: int
    end: int
    text: str
    joins: bool  # Whether the blank space that follows is dropped.


class Splices:
    """A text, and the replacements that are planned in it.

    Positions are always those of the original text. New text has \\n for its line ending.
    """

    def __init__(self, text: str, newline: str) -> None:
        self.text = text
        self._newline = newline
        self._planned: list[_Splice] = []

    def replace(self, start: int, end: int, text: str = "") -> None:
        self._planned.append(_Splice(start, end, text.replace("\n", self._newline), False))

    def insert(self, position: int, text: str) -> None:
        self.replace(position, position, text)

    def join(self, position: int) -> None:
        """Drop the blank space after `position`, so that an item moves up beside its dash."""
        self._planned.append(_Splice(position, position, "", True))

    def applied(self) -> str:
        """Return the text with all planned replacements."""
        splices = sorted(self._planned, key=lambda splice: (splice.start, splice.end))
        splices.append(_Splice(len(self.text), len(self.text), "", False))
        pieces = []
        position, is_joining = 0, False
        for splice in splices:
            for piece in (self.text[position : splice.start], splice.text):
                if is_joining:
                    piece = piece.lstrip(" \t\r\n")
                    is_joining = not piece
                pieces.append(piece)
            position = max(position, splice.end)
            is_joining = is_joining or splice.joins
        return "".join(pieces)

    def line_start(self, position: int) -> int:
        start = self.text.rfind("\n", 0, position) + 1
        return max(start, self.text.rfind("\r", start, position) + 1)

    def next_line(self, position: int) -> int:
        match = _REST_OF_LINE.match(self.text, position)
        return match.end() if match else position

    def before(self, position: int) -> str:
        """Return the part of the line before `position`."""
        return self.text[self.line_start(position) : position]

    def after(self, position: int) -> str:
        """Return the rest of the line, without its ending."""
        return self.text[position : self.next_line(position)].rstrip("\r\n")

    def starts_line(self, position: int) -> bool:
        while position and self.text[position - 1] in " \t":
            position -= 1
        return not position or self.text[position - 1] in "\r\n"

    def indent_before(self, position: int) -> str | None:
        """Return the indentation before `position`, or None if other text precedes it there."""
        return self.before(position) if self.starts_line(position) else None

    def comment_after(self, position: int) -> str:
        """Return the comment on the rest of the line, with the space before it.

        The rest of the line must hold no quoted text.
        """
        match = _COMMENT.search(self.after(position))
        return match[0] if match else ""

    def past_comments(self, position: int, column: int) -> int:
        """Find the start of the next line, skipping comments indented beyond `column`."""
        end = line = self.next_line(position)
        while line < len(self.text):
            content = self.after(line)
            line = self.next_line(line)
            if content.lstrip().startswith("#") and content.index("#") > column:
                end = line
            elif content.strip():
                break
        return end

    def above_comments(self, position: int) -> int:
        """Find the start of this line, or of the comment lines directly above it."""
        start = self.line_start(position)
        while start:
            ending_length = 2 if self.text.endswith("\r\n", 0, start) else 1
            above = self.line_start(start - ending_length)
            if not self.after(above).lstrip().startswith("#"):
                break
            start = above
        return start
