"""Read a Go template as lines of YAML without rendering it, so that chartgen can edit it.

For each line, find its key, its indentation ("margin"), and how many blocks such as `if` are open.
Lines are counted from 0.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from chartgen.chart.edit.go_template import OPENERS, tokens_in, top_level_parts

_PRINTING = "\0"  # Masks each character of an action that prints.
_SILENT = "\1"  # Masks each character of an action that prints nothing.
_KEY = re.compile(r" *(?:- +)?(?P<name>[A-Za-z]\w*):(?=\s|$|[\0\1])")
_INDENT = re.compile(r"\bn?indent (\d+)")


class Line(NamedTuple):
    text: str  # Without its line ending.
    key: str  # The literal YAML key on the line, or "".
    column: int  # Where that key starts.
    margin: int | None  # How far the line's output is indented, or None if it prints no YAML.
    is_item: bool  # It starts with a dash.
    is_literal: bool  # It starts with YAML, and not with an action.
    depth: int  # How many blocks, such as `if`, are open at the end of the line.
    lowest_depth: int  # The lowest depth within the line. An `else` closes a block and opens one.


class TemplateLines(list[Line]):
    """The lines of a template. Raises TemplateSyntaxError if its blocks do not close."""

    def __init__(self, text: str) -> None:
        top_level_parts(text)
        super().__init__(_lines(text))

    def parent(self, index: int) -> int | None:
        """Find the line of the key under which this line is nested."""
        line = self[index]
        for number in reversed(range(index)):
            above = self[number]
            is_outside = above.column < (line.margin or 0)
            # A list need not be indented under its key, so the same column counts too.
            holds_list = line.is_item and above.column == line.margin
            if above.key and (is_outside or holds_list):
                return number
        return None

    def keys_under(self, index: int) -> list[int]:
        """List the lines with the keys of the map that this line opens, in every branch."""
        inside = self._until_margin(index + 1, self[index].column)
        with_keys = [number for number in inside if self[number].key]
        column = min((self[number].column for number in with_keys), default=0)
        return [number for number in with_keys if self[number].column == column]

    def keys_of_item(self, index: int) -> list[int]:
        """List the lines with the keys of the list item that starts on this line."""
        inside = range(index, self.end_of_item(index))
        return [n for n in inside if self[n].key and self[n].column == self[index].column]

    def end_of_value(self, index: int, *, is_list: bool = False) -> int:
        """Find the last line of a key's value that lies in the same blocks as the key."""
        key, last, has_output = self[index], index, False
        first_margin = None
        for number in range(index + 1, len(self)):
            line = self[number]
            if line.lowest_depth < key.depth:
                break
            if line.margin is not None:
                if first_margin is None:
                    first_margin = line.margin
                # A list need not be indented under its key, even if an action prints the items.
                may_be_entry = is_list and (line.is_item or not line.is_literal)
                is_flush_entry = may_be_entry and line.margin == first_margin == key.column
                if line.margin <= key.column and not is_flush_entry:
                    break
                has_output = True
            if has_output and line.depth == key.depth:
                last, has_output = number, False
        return last

    def end_of_item(self, index: int) -> int:
        """Find the line after the list item that starts on this one."""
        return index + 1 + len(self._until_margin(index + 1, self[index].margin or 0))

    def margin_of_value(self, index: int, last: int) -> int:
        """Say how far the entries of a key's value are indented."""
        margins = [line.margin for line in self[index + 1 : last + 1] if line.margin is not None]
        margins += map(int, _INDENT.findall(self[index].text))
        return min(margins, default=self[index].column + 2)

    def _until_margin(self, start: int, margin: int) -> list[int]:
        """List the lines from `start` on, until literal YAML comes back to this margin."""
        numbers = []
        for number in range(start, len(self)):
            line = self[number]
            if line.is_literal and line.margin is not None and line.margin <= margin:
                break
            numbers.append(number)
        return numbers


def _lines(text: str) -> Iterator[Line]:
    masked, depth_changes = _masked(text)
    depth = position = 0
    for raw, mask in zip(text.split("\n"), masked.split("\n"), strict=True):
        lowest = depth
        for offset in range(position, position + len(raw)):
            for change in depth_changes.get(offset, ()):
                depth += change
                lowest = min(lowest, depth)
        position += len(raw) + 1
        start = mask.strip()[:1]
        is_literal = start not in ("", "#", _PRINTING, _SILENT)
        key = _KEY.match(mask)
        yield Line(
            text=raw.removesuffix("\r"),
            key=key["name"] if key else "",
            column=key.start("name") if key else 0,
            margin=_margin(raw, mask, is_literal=is_literal),
            is_item=is_literal and bool(re.match(r" *-(\s|$)", mask)),
            is_literal=is_literal,
            depth=depth,
            lowest_depth=lowest,
        )


def _masked(text: str) -> tuple[str, dict[int, tuple[int, ...]]]:
    """Mask each action. Also map the position of each block action to its changes of depth."""
    pieces = []
    depth_changes: dict[int, tuple[int, ...]] = {}
    for keyword, start, end in tokens_in(text):
        token = text[start:end]
        if token.startswith("{{"):
            if keyword in OPENERS:
                depth_changes[start] = (1,)
            elif keyword == "else":
                depth_changes[start] = (-1, 1)
            elif keyword == "end":
                depth_changes[start] = (-1,)
            is_assignment = re.match(r"\{\{-?\s*\$\w* *:?=", token)
            is_silent = keyword is None or start in depth_changes or is_assignment
            token = re.sub(r"[^\n]", _SILENT if is_silent else _PRINTING, token)
        pieces.append(token)
    return "".join(pieces), depth_changes


def _margin(raw: str, mask: str, *, is_literal: bool) -> int | None:
    """Work out how far a line's output is indented. Return None if it is empty or unknown."""
    spaces = len(mask) - len(mask.lstrip(" "))
    if is_literal:
        return spaces
    if _PRINTING not in mask or mask.strip().startswith("#"):
        return None
    if indents := _INDENT.findall(raw):
        return int(indents[-1])
    action = raw.lstrip()
    keeps_its_spaces = action.startswith("{{") and not action.startswith("{{-")
    return spaces if keeps_its_spaces else None
