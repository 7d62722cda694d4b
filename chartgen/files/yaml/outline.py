"""Find the lines and columns of a YAML document's keys, for messages and for editing by line."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from ruamel.yaml.error import YAMLError

from chartgen.files.yaml.json_text import split_json
from chartgen.files.yaml.spans import Span, spans_of
from chartgen.tree.paths import KeyPath

# The parser counts all of these as line breaks.
LINE_BREAK = re.compile(r"\r\n|[\r\n\x85\u2028\u2029]")


class Point(NamedTuple):
    """A line and a column in a text. Both count from 0."""

    line: int
    column: int


class Node:
    """A value, with the key that introduces it. `start` is the position of that key."""

    def __init__(self, span: Span, start: int, line_starts: list[int]) -> None:
        self._span = span
        self._line_starts = line_starts
        self.start = self._point(start)
        self.is_block_map = span.kind == "map" and not span.style

    @property
    def value_start(self) -> Point:
        return self._point(self._span.start)

    @property
    def end(self) -> Point:
        return self._point(self._span.end)

    @cached_property
    def children(self) -> "dict[str | int, Node]":
        nodes: dict[str | int, Node] = {}
        for index, entry in enumerate(self._span.entries):
            step = (entry.name or "") if entry.key else index
            nodes[step] = Node(entry.value, (entry.key or entry.value).start, self._line_starts)
        return nodes

    def _point(self, position: int) -> Point:
        line = bisect_right(self._line_starts, position) - 1
        return Point(line, position - self._line_starts[line])


def outline(text: str) -> Node:
    """Locate the keys of the first document that is not empty. `text` must be valid."""
    span = spans_of(text, is_json=bool(split_json(text)), skip_empty=True)
    if span is None:
        span = Span("scalar", 0, 0, 0)
    line_starts = [0] + [line_break.end() for line_break in LINE_BREAK.finditer(text)]
    return Node(span, span.start, line_starts)


def line_of(text: str, path: KeyPath) -> int:
    """Find the line of `path`, counted from 0. If the text lacks it, use its nearest parent."""
    return lines_of(text, [path])[0]


def lines_of(text: str, paths: list[KeyPath]) -> list[int]:
    """Find the line of each path as `line_of` does, but parse the text only once."""
    try:
        root = outline(text)
    except YAMLError:
        return [0] * len(paths)
    return [_deepest(root, path).start.line for path in paths]


def _deepest(node: Node, path: KeyPath) -> Node:
    for step in path:
        if step not in node.children:
            break
        node = node.children[step]
    return node
