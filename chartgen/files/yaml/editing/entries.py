"""Find the lines that each key takes up in a chart's values.yaml, and replace such lines.

This lets chartgen change some keys, with their comments, and leave the rest of the file as it is.
"""

import re
from collections.abc import Iterable
from itertools import accumulate
from typing import Any, NamedTuple

from chartgen.files.yaml import load_map
from chartgen.files.yaml.editing.splices import Splices
from chartgen.files.yaml.outline import Node, outline
from chartgen.tree.paths import Map

# The parser counts all of these as line breaks, so split at each to match its line numbers.
_LINE = re.compile(r"[^\r\n\x85\u2028\u2029]*(?:\r\n|[\r\n\x85\u2028\u2029])|.+\Z")


class Entry(NamedTuple):
    """One key and its value in a YAML text.

    Line numbers count from 0, and ends are exclusive.
    """

    lines: list[str]
    node: Node
    data: Any
    top: int  # The line at which the comments and blank lines above the key start.
    column: int  # -1 for the whole document.

    @property
    def start(self) -> int:
        return self.node.start.line

    @property
    def end(self) -> int:
        return _end_line(self.node)

    @property
    def end_with_comments(self) -> int:
        """The end, including the comments below that are indented deeper than the key."""
        end = self.end
        for number in range(end, len(self.lines)):
            line = self.lines[number]
            if is_comment(line) and indent_of(line) > self.column:
                end = number + 1
            elif line.strip():
                break
        return end

    @property
    def head(self) -> list[str]:
        """The comments and blank lines above the key."""
        return self.slice(self.top, self.start)

    @property
    def body(self) -> list[str]:
        """The lines of the key and its value."""
        return self.slice(self.start, self.end)

    def slice(self, start: int, end: int) -> list[str]:
        """Return lines without this entry's indentation, and without their endings."""
        lines = (line.rstrip("\r\n") for line in self.lines[start:end])
        return [line[min(self.column, indent_of(line)) :] for line in lines]

    def children(self) -> dict[str, "Entry"]:
        """Return a block map's entries. A flow map gives {}, since its keys share lines."""
        if not self.node.is_block_map:
            return {}
        entries: dict[str, Entry] = {}
        top = self.start + 1 if self.column >= 0 else 0
        for key, node in self.node.children.items():
            if key in self.data:
                entries[str(key)] = Entry(self.lines, node, self.data[key], top, node.start.column)
            top = _end_line(node)
        return entries

    def descend(self, keys: Iterable[str]) -> "Entry | None":
        """Follow `keys` through block maps. Return None if a key is not in a block map."""
        entry = self
        for key in keys:
            child = entry.children().get(key)
            if child is None:
                return None
            entry = child
        return entry


class LineSplices:
    """Plans replacements by line number, and applies them together.

    A text that ends without a newline still does so afterwards.
    """

    def __init__(self, lines: list[str], newline: str) -> None:
        self._added_ending = "" if lines[-1].endswith("\n") else newline
        whole_lines = [*lines[:-1], lines[-1] + self._added_ending]
        self._starts = [0, *accumulate(map(len, whole_lines))]
        self._splices = Splices("".join(whole_lines), newline)

    def replace(self, start: int, end: int, lines: Iterable[str] = (), column: int = 0) -> None:
        """Replace the lines from `start` to `end` with `lines`, indented to `column`."""
        text = "".join(indented(lines, column, "\n"))
        self._splices.replace(self._starts[start], self._starts[max(start, end)], text)

    def insert(self, number: int, lines: Iterable[str], column: int) -> None:
        """Insert lines above line `number`, after any that were inserted there before."""
        self.replace(number, number, lines, column)

    def applied(self) -> str:
        return self._splices.applied().removesuffix(self._added_ending)


def load_values(text: str, file: str) -> Map:
    """Read a chart's values file.

    Repeated keys are allowed, because Helm accepts them and uses the last value.
    """
    return load_map(text, file, allow_repeats=True)


def parse_entries(text: str, file: str) -> Entry:
    """Read a values file as one entry, whose children are its top-level keys."""
    data = load_values(text, file)
    return Entry(_LINE.findall(text), outline(text), data, 0, -1)


def indented(lines: Iterable[str], column: int, newline: str) -> list[str]:
    return [(" " * column + line if line else "") + newline for line in lines]


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def is_comment(line: str) -> bool:
    return line.lstrip().startswith("#")


def _end_line(node: Node) -> int:
    """Return the number of the first line after a node."""
    return node.end.line + 1 if node.end.column > 0 else node.end.line
