"""Read YAML into plain maps, lists and scalars, from the events of ruamel.yaml's C parser.

The parser's own tree builder recurses without a bound and can crash the process. Its event
stream does not, and lets the limits on depth and aliases apply before memory is spent.
"""

import base64
import math
import re
from typing import Any, NamedTuple

from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.events import (
    AliasEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
    StreamEndEvent,
)

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.limits import MAX_ALIAS_NODES, MAX_DEPTH
from chartgen.files.yaml.parser import NextEvent, parse
from chartgen.files.yaml.scalars import as_key, resolve
from chartgen.tree.paths import Map, clone

_CORE_TAG = "tag:yaml.org,2002:"
_BYTES_PER_NODE = 64  # An alias of a long string costs as much as many small nodes.
_HINTS = {
    r"(?m)^ *\t": "Indent with spaces: YAML does not allow tabs.",
    r"(?m)^```": "Remove the ``` lines, which came along from Markdown.",
    "\xa0": "Replace the no-break space near this line with a plain one.",
}


class Duplicate(NamedTuple):
    """A key that appears twice in one map. The last one counts, as in Helm."""

    name: str
    place: Place
    differs: bool  # Whether the two values differ.
    top_level: bool


class _Anchor(NamedTuple):
    value: Any
    nodes: int
    depth: int


def too_deep(place: Place) -> ChartgenError:
    return ChartgenError("limit-exceeded", place, limit=f"nesting {MAX_DEPTH} deep")


class Reader:
    """Reads the documents of one file. The limit on aliases applies to all of them together."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._alias_nodes = 0
        self._unquoted_values: Map = {}  # A cache, keyed by the scalar's text.
        self._anchors: dict[str, _Anchor] = {}
        self._duplicates: list[Duplicate] = []
        self._first_line = 1

    def read(self, text: str, first_line: int) -> tuple[Any, list[Duplicate]]:
        """Return the data of the one document in `text`, and the keys that it repeats."""
        self._first_line = first_line
        try:
            return parse(text, self._document), self._duplicates
        except YAMLError as error:
            raise self._syntax_error(error, text) from None

    def _document(self, next_event: NextEvent) -> Any:
        self._next = next_event
        self._anchors = {}
        self._duplicates = []
        next_event()  # The start of the stream.
        if type(next_event()) is StreamEndEvent:
            return None
        data = self._node(next_event(), 0)
        next_event()  # The end of the document.
        next_event()  # Raises if anything follows the document.
        return data

    def _node(self, event: Any, depth: int) -> Any:
        kind = type(event)
        if kind is ScalarEvent:
            value = self._scalar(event)
        elif kind is AliasEvent:
            return self._alias(event, depth)
        elif depth >= MAX_DEPTH:
            raise too_deep(self._place(event))
        elif kind is MappingStartEvent:
            value = self._mapping(depth + 1)
        else:
            value = []
            while type(item := self._next()) is not SequenceEndEvent:
                value.append(self._node(item, depth + 1))
        if event.anchor is not None:
            self._anchors[event.anchor] = _Anchor(value, *_measure(value))
        return value

    def _scalar(self, event: Any) -> Any:
        text = event.value
        if event.ctag is not None:
            return self._tagged(event)
        if event.style:
            return text
        if text not in self._unquoted_values:
            self._unquoted_values[text] = self._resolved(event)
        return self._unquoted_values[text]

    def _resolved(self, event: Any) -> Any:
        """Read a scalar as the number, boolean or null that it spells, or else as a string."""
        value = resolve(event.value)
        if isinstance(value, float) and not math.isfinite(value):
            raise self._invalid(event, f"{event.value} has no JSON form", "Put it in quotes.")
        return value

    def _tagged(self, event: Any) -> Any:
        tag = str(event.ctag).removeprefix(_CORE_TAG)
        if tag == "binary":
            try:
                return base64.b64decode(event.value).decode("utf-8", "replace")
            except ValueError:
                raise self._invalid(event, "a !!binary value is not base64") from None
        return self._resolved(event) if tag in ("int", "float", "bool", "null") else event.value

    def _mapping(self, depth: int) -> Map:
        result: Map = {}
        merged_keys: set[str] = set()
        while type(event := self._next()) is not MappingEndEvent:
            key = self._node(event, depth)
            if type(key) is not str:
                key = self._key(key, event)
            value = self._node(self._next(), depth)
            if key == "<<" and not getattr(event, "style", None):
                incoming = self._merged(value, event)
                result.update(incoming)  # As in Helm, a merge also overrides the keys above it.
                merged_keys.update(incoming)
                continue
            if key in result:
                if key not in merged_keys:
                    repeat = Duplicate(key, self._place(event), result[key] != value, depth == 1)
                    self._duplicates.append(repeat)
                merged_keys.discard(key)
            result[key] = value
        return result

    def _key(self, key: Any, event: Any) -> str:
        if key is None or isinstance(key, dict | list):
            raise self._invalid(event, "a key must be text", "Put the key or value in quotes.")
        return as_key(key)

    def _merged(self, value: Any, event: Any) -> Map:
        """Return the keys that `<<` brings in. Of several maps, the first wins."""
        incoming: Map = {}
        merged_maps = value if isinstance(value, list) else [value]
        for merged_map in merged_maps:
            if not isinstance(merged_map, dict):
                raise self._invalid(event, "the merge key << takes a map or a list of maps")
            for key, item in merged_map.items():
                incoming.setdefault(key, item)
        return incoming

    def _alias(self, event: Any, depth: int) -> Any:
        anchor = self._anchors.get(event.anchor)
        if anchor is None:
            raise self._invalid(
                event,
                # The name is left out, since it may be a password that starts with *.
                "the alias here has no finished anchor above it",
                "Define the anchor first, or put text that starts with * in quotes.",
            )
        self._alias_nodes += anchor.nodes
        if self._alias_nodes > MAX_ALIAS_NODES:
            limit = f"{MAX_ALIAS_NODES:,} nodes added by aliases"
            raise ChartgenError("limit-exceeded", self._place(event), limit=limit)
        if depth + anchor.depth > MAX_DEPTH:
            raise too_deep(self._place(event))
        return clone(anchor.value)

    def _place(self, event: Any) -> Place:
        return Place(self._file, self._first_line + event.start_mark.line)

    def _invalid(self, event: Any, problem: str, remedy: str = "") -> ChartgenError:
        return ChartgenError("invalid-yaml", self._place(event), problem=problem, remedy=remedy)

    def _syntax_error(self, error: YAMLError, text: str) -> ChartgenError:
        remedy = ""
        if isinstance(error, MarkedYAMLError):
            line, problem = error.problem_mark.line, str(error.problem)
            if error.context and error.context_mark:
                problem += (
                    f" {error.context} from line {self._first_line + error.context_mark.line}"
                )
            nearby_lines = "\n".join(text.split("\n")[max(line - 1, 0) : line + 1])
            remedy = _hint_for(nearby_lines)
        else:
            line = text.encode("utf-8", "replace").count(b"\n", 0, getattr(error, "position", 0))
            problem = str(getattr(error, "reason", error))
        place = Place(self._file, self._first_line + line)
        return ChartgenError("invalid-yaml", place, problem=problem, remedy=remedy)


def _hint_for(lines: str) -> str:
    for pattern, hint in _HINTS.items():
        if re.search(pattern, lines):
            return hint
    return ""


def _measure(tree: Any) -> tuple[int, int]:
    """Return the number of nodes in `tree`, and its depth."""
    if isinstance(tree, dict):
        children = [*tree, *tree.values()]
    elif isinstance(tree, list):
        children = tree
    elif isinstance(tree, str):
        return 1 + len(tree) // _BYTES_PER_NODE, 0
    else:
        return 1, 0
    nodes, depth = 1, 0
    for child in children:
        child_nodes, child_depth = _measure(child)
        nodes += child_nodes
        depth = max(depth, child_depth)
    return nodes, depth + 1
