"""Set and remove one member of a JSON text, and keep every other byte."""

import json
import re
from typing import Any, NamedTuple

from chartgen.files.lines import newline_of, with_newline
from chartgen.files.yaml.json_text import skip_space
from chartgen.tree.paths import KeyPath

_MOST_ON_A_LINE = 9
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


def format_json(value: Any, indent: str = "", step: str = "  ") -> str:
    """Write indented JSON, in which a map with few members stays on one line."""
    if not _is_large(value):
        return json.dumps(value, ensure_ascii=False)
    inner = indent + step
    members = (f"{inner}{json.dumps(k)}: {format_json(v, inner, step)}" for k, v in value.items())
    return "{\n" + ",\n".join(members) + f"\n{indent}}}"


def _is_large(value: Any) -> bool:
    """Say whether a map, or one inside it, has too many members to read on one line."""
    if not isinstance(value, dict):
        return False
    return len(value) > _MOST_ON_A_LINE or any(map(_is_large, value.values()))


def set_member(text: str, path: KeyPath, value: Any) -> str:
    """Set the member at `path`, and return the new text.

    A new member goes first in its object, so that no existing line gains a comma.
    """
    opening, members = _locate(text, path[:-1])
    step = _step(text)
    existing = next((member for member in members if member.key == path[-1]), None)
    if existing:
        indent = _indent_at(text, existing.start)
        start, end, new = existing.value_start, existing.end, format_json(value, indent, step)
    else:
        indent = _indent_at(text, opening) + step
        new = f"\n{indent}{json.dumps(path[-1])}: {format_json(value, indent, step)}"
        start, end, new = opening + 1, opening + 1, new + ("," if members else "")
    return text[:start] + with_newline(new, newline_of(text)) + text[end:]


def remove_member(text: str, path: KeyPath) -> str:
    opening, members = _locate(text, path[:-1])
    index = next(index for index, member in enumerate(members) if member.key == path[-1])
    end = members[index].end
    if index:
        return text[: members[index - 1].end] + text[end:]
    if len(members) > 1:
        end = text.index(",", end) + 1
    return text[: opening + 1] + text[end:]


def _locate(text: str, path: KeyPath) -> tuple[int, list[_Member]]:
    position = skip_space(text, 0)
    for step in path:
        position = {member.key: member for member in _members(text, position)}[step].value_start
    return position, _members(text, position)


def _members(text: str, opening: int) -> list[_Member]:
    members: list[_Member] = []
    position = skip_space(text, opening + 1)
    while text[position] not in "}]":
        start = position
        key: str | int = len(members)
        if text[opening] == "{":
            key, position = _DECODER.raw_decode(text, position)
            position = skip_space(text, text.index(":", position) + 1)
        end = _DECODER.raw_decode(text, position)[1]
        members.append(_Member(key, start, position, end))
        position = skip_space(text, end)
        if text[position] == ",":
            position = skip_space(text, position + 1)
    return members


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]


def _step(text: str) -> str:
    first = re.search(r"\n([ \t]+)\S", text)
    return first[1] if first else "  "
