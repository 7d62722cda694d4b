"""Where each key of a YAML document stands, for error messages and for editing in place."""

from typing import Any, NamedTuple

from ruamel.yaml import events
from ruamel.yaml.error import YAMLError

from chartgen.files.yaml.parser import NextEvent, parse
from chartgen.tree.paths import KeyPath


class Point(NamedTuple):
    """A line and a column in a text.

    Both count from 0.
    """

    line: int
    column: int


class Node(NamedTuple):
    """A value, with the key or list item that introduces it."""

    start: Point
    value_start: Point
    end: Point
    children: "dict[str | int, Node]"
    is_block_map: bool


def outline(text: str) -> Node | None:
    """The first document that holds anything. The reader must already have accepted `text`."""
    return parse(text, _first_node)


def _first_node(next_event: NextEvent) -> Node | None:
    while (event := next_event()) is not None:
        if isinstance(event, events.NodeEvent) and getattr(event, "value", None) != "":
            return _node(next_event, event, _point(event.start_mark))
    return None


def line_of(text: str, path: KeyPath) -> int:
    """The line, from 0, of `path`, or of as much of it as the text spells out."""
    return lines_of(text, [path])[0]


def lines_of(text: str, paths: list[KeyPath]) -> list[int]:
    """The same for several paths, with one reading of the text."""
    try:
        root = outline(text)
    except YAMLError:
        root = None
    return [_deepest(root, path).start.line if root else 0 for path in paths]


def _deepest(node: Node, path: KeyPath) -> Node:
    for step in path:
        if step not in node.children:
            break
        node = node.children[step]
    return node


def _node(next_event: NextEvent, event: Any, start: Point) -> Node:
    value_start, end = _point(event.start_mark), _point(event.end_mark)
    children: dict[str | int, Node] = {}
    is_map = isinstance(event, events.MappingStartEvent)
    if isinstance(event, events.CollectionStartEvent):
        while not isinstance(child := next_event(), events.CollectionEndEvent):
            step = getattr(child, "value", "") if is_map else len(children)
            value = next_event() if is_map else child
            children[step] = _node(next_event, value, _point(child.start_mark))
            end = children[step].end
        if event.flow_style:
            end = _point(child.end_mark)
    return Node(start, value_start, end, children, is_map and not event.flow_style)


def _point(mark: Any) -> Point:
    return Point(mark.line, mark.column)
