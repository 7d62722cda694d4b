"""Find the character positions of each value, key and list item in a YAML or JSON document.

The editor uses them to replace one value and keep the text around it.
"""

import json
import re
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ruamel.yaml import events

from chartgen.files.yaml.parser import NextEvent, parse
from chartgen.files.yaml.scalars import as_key, resolve

_SPACE_AND_COMMENTS = re.compile(r"(?>\s+|#[^\r\n]*)*+")
_ANCHOR_AND_TAG = re.compile(r"(?>(?:&[-\w]+|!\S*)(?>\s+|#[^\r\n]*)*+)*+")
_NOT_YAML = re.compile(r"\\.|[\x7f-\x9f\u2028\u2029]")


@dataclass(eq=False)
class Span:
    """One value. Positions count characters, and `end` is exclusive."""

    kind: Literal["scalar", "map", "list", "alias"]
    start: int
    content_start: int  # Past its anchor and tag.
    end: int
    style: str = ""  # A scalar's quote, | or >; a flow collection's opening bracket.
    anchor: str | None = None  # The value's anchor, or the anchor that an alias refers to.
    target: "Span | None" = None  # What an alias stands for.
    entries: "list[EntrySpan]" = field(default_factory=list)

    @property
    def is_block(self) -> bool:
        """Whether the value takes whole lines."""
        return self.style in ("|", ">") or (bool(self.entries) and not self.style)


class EntrySpan(NamedTuple):
    """A key with its value, or an item of a list."""

    name: str | None  # None for a list's item and for the merge key.
    key: Span | None
    start: int  # Of the key or the dash.
    opening: int  # Past the colon or the dash.
    value: Span


def spans_of(text: str, *, is_json: bool, skip_empty: bool = False) -> Span | None:
    """Locate the values of the first document in `text`, which must be valid."""
    parsed = text
    if is_json:  # Only positions are needed, so mask the characters that YAML would refuse.
        parsed = _NOT_YAML.sub(lambda match: "x" * len(match[0]), text).replace("\t", " ")
    return parse(
        parsed, lambda next_event: _Builder(text, next_event, is_json).document(skip_empty)
    )


def skip_gap(text: str, position: int) -> int:
    """Return the first position from here on that is neither blank space nor comment."""
    return _end_of(_SPACE_AND_COMMENTS, text, position)


def _end_of(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


class _Builder:
    def __init__(self, text: str, next_event: NextEvent, is_json: bool) -> None:
        self._text = text
        self._next = next_event
        self._is_json = is_json
        self._anchors: dict[str, Span] = {}

    def document(self, skip_empty: bool) -> Span | None:
        while (event := self._next()) is not None:
            is_skipped = skip_empty and getattr(event, "value", None) == ""
            if isinstance(event, events.NodeEvent) and not is_skipped:
                return self._span(event)
        return None

    def _span(self, event: Any) -> Span:
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, events.AliasEvent):
            return Span("alias", start, start, end, "", event.anchor, self._anchors[event.anchor])
        content = start
        if event.anchor or event.ctag:
            content = min(_end_of(_ANCHOR_AND_TAG, self._text, start), end)
        if isinstance(event, events.ScalarEvent):
            span = Span("scalar", start, content, end, event.style or "", event.anchor)
            if span.is_block:
                span.end = self._block_scalar_end(span, event.value)
        else:
            is_map = isinstance(event, events.MappingStartEvent)
            style = self._text[content] if event.flow_style else ""
            span = Span("map" if is_map else "list", start, content, content, style, event.anchor)
            if not is_map and not style:  # The parser's position may be past the first dash.
                span.end = span.content_start = _end_of(_ANCHOR_AND_TAG, self._text, start)
            self._read_entries(span)
        if event.anchor:
            self._anchors[event.anchor] = span
        return span

    def _read_entries(self, span: Span) -> None:
        while not isinstance(event := self._next(), events.CollectionEndEvent):
            if span.kind == "map":
                key = self._span(event)
                colon = skip_gap(self._text, key.end)
                opening = colon + 1 if self._text.startswith(":", colon) else key.end
                name = self._key_name(event, key)
                start = self._key_start(span, key)
                entry = EntrySpan(name, key, start, opening, self._span(self._next()))
            elif span.style:
                value = self._span(event)
                entry = EntrySpan(None, None, value.start, value.start, value)
            else:
                dash = skip_gap(self._text, span.end)
                entry = EntrySpan(None, None, dash, dash + 1, self._span(event))
            if entry.value.start == entry.value.end:
                entry.value.start = entry.value.content_start = entry.value.end = entry.opening
            span.entries.append(entry)
            span.end = entry.value.end
        if span.style:
            span.end = event.end_mark.index

    def _key_start(self, span: Span, key: Span) -> int:
        """Find where a key starts, or the question mark that may stand before a long one."""
        position = skip_gap(self._text, span.end)
        if position < key.start and self._text[position] in "{,":
            position = skip_gap(self._text, position + 1)
        return position if self._text.startswith("?", position) else key.start

    def _key_name(self, event: Any, key: Span) -> str | None:
        """Return a key as the data spells it, or None for a null key and for the merge key."""
        if self._is_json:
            return str(json.loads(self._text[key.start : key.end]))
        if key.target:
            return self._text[key.target.content_start : key.target.end].strip("\"'")
        if event.style or event.ctag:
            return str(event.value)
        value = resolve(event.value)
        return None if value is None or value == "<<" else as_key(value)

    def _block_scalar_end(self, span: Span, value: str) -> int:
        """Find a block scalar's end, before its last line break and unused blank lines."""
        written = self._text[span.start : span.end]
        ends_with_empty_line = value == "\n" or value.endswith("\n\n")
        if ends_with_empty_line:
            return span.start + len(re.sub(r"(?:\r\n?|\n) *\Z", "", written))
        end = len(written.rstrip())
        blank_tail = value[len(value.rstrip()) :].rstrip("\n")
        blank_lines = blank_tail.count("\n")
        lines = re.compile(rf"[^\r\n]*(?:(?:\r\n?|\n)[^\r\n]*){{{blank_lines}}}")
        return span.start + _end_of(lines, written, end)
