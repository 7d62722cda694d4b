"""Set or remove one member of a JSON text, such as values.schema.json. Other bytes stay."""

import json
from typing import Any

from chartgen.files.lines import newline_of, with_newline
from chartgen.files.yaml.json_text import indent_step
from chartgen.files.yaml.spans import EntrySpan, Span, spans_of
from chartgen.tree.paths import KeyPath

_WIDTH = 120


def format_json(value: Any, indent: str = "", step: str = "  ", label: str = "") -> str:
    """Write indented JSON. A value stays on one line if it fits after `label`, its key."""
    text = json.dumps(value, ensure_ascii=False)
    if len(indent + label + text) <= _WIDTH or not (value and isinstance(value, dict | list)):
        return text
    inner = indent + step
    if isinstance(value, list):
        items = (inner + format_json(item, inner, step) for item in value)
        return "[\n" + ",\n".join(items) + f"\n{indent}]"
    members = []
    for key, member in value.items():
        key_label = f"{json.dumps(key)}: "
        members.append(inner + key_label + format_json(member, inner, step, key_label))
    return "{\n" + ",\n".join(members) + f"\n{indent}}}"


def set_member(text: str, path: KeyPath, value: Any) -> str:
    """Set the member at `path`, and return the new text.

    A new member goes first in its object, so that no existing line gains a comma.
    """
    opening, members = _locate(text, path[:-1])
    step = indent_step(text)
    existing = next((member for member in members if member.name == path[-1]), None)
    if existing:
        indent = _indent_at(text, existing.start)
        start, end = existing.value.start, existing.value.end
        member_text = format_json(value, indent, step)
    else:
        indent = _indent_at(text, opening) + step
        member_text = f"\n{indent}{json.dumps(path[-1])}: {format_json(value, indent, step)}"
        if members:
            member_text += ","
        start = end = opening + 1
    return text[:start] + with_newline(member_text, newline_of(text)) + text[end:]


def remove_member(text: str, path: KeyPath) -> str:
    opening, members = _locate(text, path[:-1])
    index = next(index for index, member in enumerate(members) if member.name == path[-1])
    end = members[index].value.end
    if index:
        return text[: members[index - 1].value.end] + text[end:]
    if len(members) > 1:
        end = text.index(",", end) + 1
    return text[: opening + 1] + text[end:]


def _locate(text: str, path: KeyPath) -> tuple[int, list[EntrySpan]]:
    """Give the position at which the object at `path` opens, and its members."""
    span = spans_of(text, is_json=True) or Span("map", 0, 0, 0)
    for step in path:
        by_step: dict[str | int | None, Span] = {}
        for index, entry in enumerate(span.entries):
            by_step[entry.name if entry.key else index] = entry.value
        span = by_step[step]
    return span.start, span.entries


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]
