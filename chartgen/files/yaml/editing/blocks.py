"""Add a block, such as `gpu:` with its lines, to values.yaml, or remove it. Other bytes stay.

Removing the block should give back the original file. But adding `agent.gpu` to `agent: {}` has to
drop the braces. So `insert_block` also returns how it changed the text just above the block (the
prefix), and `remove_block` undoes that.
"""

import re
from collections.abc import Sequence
from typing import Any

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.lines import newline_of, with_newline
from chartgen.files.yaml import dump
from chartgen.files.yaml.editing.entries import Entry, indented, load_values, parse_entries
from chartgen.tree.matching import is_same
from chartgen.tree.paths import Map, clone, dig, ensure

PrefixChange = tuple[str, str]  # The text just above a block, without the block and with it.


def _key_line(key: str) -> str:
    return dump({key: None}).removesuffix(" null\n")


def insert_block(
    text: str, file: str, keys: Sequence[str], value_lines: list[str]
) -> tuple[str, PrefixChange]:
    """Add the key at the path `keys` as its parent's last child, with `value_lines` below it.

    Return the new text, and the change above the block, which `remove_block` needs.
    """
    parent = parse_entries(text, file)
    original = parent.data
    missing = list(keys)
    while child := parent.children().get(missing[0]):
        parent, missing = child, missing[1:]
    if parent.data and not parent.node.is_block_map:
        problem = f"the parent of '{missing[0]}' is not written as a block map"
        raise ChartgenError("cannot-edit", Place(file, parent.start + 1), problem=problem)

    newline = newline_of(text)
    column = _child_column(parent)
    key_lines = [" " * 2 * depth + _key_line(key) for depth, key in enumerate(missing)]
    block = indented([key_lines.pop()], column, newline)
    block += indented(value_lines, column + 2 * len(key_lines), newline)
    above, old_prefix, new_prefix, below = _split_at_end(parent, newline)
    blank_line = newline if parent.node.children else ""
    for gap in (blank_line, ""):  # Retry without a gap, which a `|+` scalar would absorb.
        full_prefix = new_prefix + gap + "".join(indented(key_lines, column, newline))
        result = above + full_prefix + "".join(block) + below
        if _reads_as(result, file, original, keys):
            return result, (old_prefix, full_prefix)
    raise ChartgenError("cannot-edit", Place(file), problem="adding a key changes other values")


def remove_block(
    text: str, file: str, keys: Sequence[str], prefixes: PrefixChange
) -> tuple[str, list[str]]:
    """Return the text without the block, and the lines that were below its key."""
    root = parse_entries(text, file)
    entry = root.descend(keys)
    if entry is None:
        if dig(root.data, *keys) is not None:
            raise not_block_key_error(file, keys)
        return text, []
    end = entry.end_with_comments
    value_lines = entry.slice(entry.start + 1, end)
    if not entry.node.is_block_map:
        value_lines = ["  " + line for line in dump(entry.data).splitlines()]
    above, below = "".join(root.lines[: entry.start]), "".join(root.lines[end:])
    converted = [with_newline(prefix, newline_of(text)) for prefix in prefixes]
    for old_prefix, new_prefix in (prefixes, converted, ("", "")):
        kept = above.removesuffix(new_prefix)
        restored = kept + old_prefix
        if below and restored and not restored.endswith("\n"):
            restored += newline_of(text)
        splits_a_line_ending = new_prefix.startswith("\n") and kept.endswith("\r")
        has_prefix = above.endswith(new_prefix) and not splits_a_line_ending
        if has_prefix and _reads_as(restored + below, file, root.data, keys):
            return restored + below, value_lines
    raise ChartgenError("cannot-edit", Place(file), problem="other values depend on the block")


def not_block_key_error(file: str, keys: Sequence[str]) -> ChartgenError:
    problem = f"'{'.'.join(keys)}' is not written as a key of a block map"
    return ChartgenError("cannot-edit", Place(file), problem=problem)


def _child_column(parent: Entry) -> int:
    """Return the column at which a new key of `parent` starts."""
    siblings = list(parent.node.children.values())
    if siblings:
        return siblings[0].start.column
    return 0 if parent.column < 0 else parent.column + 2


def _split_at_end(parent: Entry, newline: str) -> tuple[str, str, str, str]:
    """Split the text at the end of `parent`, where a new block goes.

    Return the text above, the block's old prefix, its new prefix, and the text below.
    """
    lines = parent.lines
    end = parent.end_with_comments
    if parent.column < 0 and not "".join(lines[end:]).strip():
        end = len(lines)
    start, new_prefix = end, ""
    line, first_column = parent.node.value_start
    last_line, last_column = parent.node.end
    has_one_line_value = line == last_line and first_column < last_column
    if not parent.node.is_block_map and has_one_line_value:
        # An empty parent, written as `{}` or `null`, has to become a block map.
        start = line
        new_prefix = re.sub(r" +\Z", "", lines[line][:first_column]) + lines[line][last_column:]
        new_prefix += "".join(lines[line + 1 : end])
    above = "".join(lines[:start])
    if (above + new_prefix) and not (above + new_prefix).endswith("\n"):
        new_prefix += newline
    return above, "".join(lines[start:end]), new_prefix, "".join(lines[end:])


def _reads_as(text: str, file: str, expected: Map, keys: Sequence[str]) -> bool:
    """Say whether `text` holds the same values as `expected`, apart from the block."""
    try:
        return is_same(
            _without_block(load_values(text, file), keys), _without_block(expected, keys)
        )
    except (ChartgenError, AttributeError):
        return False


def _without_block(data: Map, keys: Sequence[str]) -> Any:
    rest = clone(data)
    ensure(rest, *keys[:-1]).pop(keys[-1], None)
    return rest
