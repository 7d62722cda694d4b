"""Write plain data as short YAML, with braces and brackets for whatever fits on a line.

This keeps generated files small, such as snapshots and the vendor data in a chart's templates.
"""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from chartgen.files.yaml.scalars import needs_quotes
from chartgen.tree.paths import Map

_WIDTH = 160
_READABLE_WIDTH = 120
# Text that needs no quotes, either anywhere or only outside braces and brackets.
_UNQUOTED_ANYWHERE = re.compile(r"[A-Za-z0-9/][-A-Za-z0-9_./]*")
_UNQUOTED_IN_BLOCK = re.compile(r'[A-Za-z][-A-Za-z0-9_./=|,+"\[\] ]*(?<! )')
_SINGLE_SPACE = re.compile(r"(?<=[^\s\\]) (?=\S)")
# Helm would take {{ for the start of an action, and YAML folds or refuses the other characters.
_TO_ESCAPE = re.compile(r"\{(?=\{)|[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def dump_compact(data: Map, indent: str = "") -> str:
    """Write a map as YAML that is safe inside a Helm template."""
    lines = []
    inner = f"{indent}  "
    for key, value in data.items():
        opening = f"{indent}{flow(key)}:"
        line = f"{opening} {flow(value)}"
        if not value or not isinstance(value, dict | list) or _fits(line):
            lines.append(_folded(line, inner))
        elif isinstance(value, list) and any(map(_is_long_map, value)):
            lines.append(opening)
            for item in value:
                lines.append(f"{inner}- " + _list_item(item, f"{inner}  "))
        elif isinstance(value, list):
            lines += _wrapped_items(f"{opening} [", map(flow, value), "]", inner)
        elif all(map(_is_short_scalar, value.values())):
            pairs = (f"{flow(name)}: {flow(item)}" for name, item in value.items())
            lines += _wrapped_items(f"{opening} {{", pairs, "}", inner)
        else:
            lines += [opening, dump_compact(value, inner)]
    return "\n".join(lines)


def flow(value: Any) -> str:
    """Write any value on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{flow(key)}: {flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(flow, value)) + "]"
    return _scalar(value)


@lru_cache(maxsize=4096, typed=True)  # Each enclosing map or list formats the same scalar again.
def _scalar(value: Any) -> str:
    if isinstance(value, str) and _UNQUOTED_ANYWHERE.fullmatch(value) and not needs_quotes(value):
        return value
    quoted = json.dumps(value, ensure_ascii=False)
    return _TO_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04x}", quoted)


def _folded(line: str, indent: str) -> str:
    """Break a long line of quoted text at single spaces. YAML reads each break as a space."""
    start, quote, text = line.partition('"')
    first, *words = _SINGLE_SPACE.split(text)
    lines = [start + quote + first]
    for word in words:
        if _fits(f"{lines[-1]} {word}"):
            lines[-1] += f" {word}"
        else:
            lines.append(indent + word)
    return "\n".join(lines)


def _is_long_map(value: Any) -> bool:
    return isinstance(value, dict) and not _fits(flow(value))


def _is_short_scalar(value: Any) -> bool:
    return not isinstance(value, dict | list) and _fits(flow(value))


def _list_item(value: Any, indent: str) -> str:
    return dump_compact(value, indent).lstrip() if _is_long_map(value) else flow(value)


def _fits(line: str) -> bool:
    return len(line) <= _WIDTH


def _wrapped_items(opening: str, items: Iterable[str], closing: str, indent: str) -> list[str]:
    """Write items between brackets or braces, with as many on each line as fit."""
    lines = [opening]
    for item in items:
        if not _fits(f"{lines[-1]}{item},"):
            lines.append(indent)
        lines[-1] += f"{item}, "
    lines[-1] = lines[-1].removesuffix(", ") + closing
    return [line.rstrip() for line in lines]


def dump_readable(data: Map | list[Any], indent: str = "", open_levels: int = 1) -> list[str]:
    """Write a map or a list as lines.

    The first `open_levels` levels always have one entry on each line. A deeper map or list goes on
    one line if it fits.
    """
    if isinstance(data, dict):
        entries = [(f"{flow(key)}:", value) for key, value in data.items()]
    else:
        entries = [("-", value) for value in data]
    lines = []
    for opening, value in entries:
        is_unquoted = (
            isinstance(value, str)
            and _UNQUOTED_IN_BLOCK.fullmatch(value)
            and not needs_quotes(value)
        )
        line = f"{indent}{opening} {value if is_unquoted else flow(value)}"
        is_one_line = open_levels <= 1 and len(line) <= _READABLE_WIDTH
        if not value or not isinstance(value, dict | list) or is_one_line:
            lines.append(line)
            continue
        inner = dump_readable(value, f"{indent}  ", open_levels - 1)
        if opening == "-":
            lines += [f"{indent}- {inner[0].lstrip()}", *inner[1:]]
        else:
            lines += [indent + opening, *inner]
    return lines
