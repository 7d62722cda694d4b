"""Add and delete entries in the text of one YAML map or list, and keep its layout and comments.

The YAML editor uses this for both block style and flow style, as in `[a, b]`. A `Span` says where
the map or list is in the text. The changes are only noted in `Splices`, which applies them later.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from chartgen.files.yaml.editing.splices import Splices
from chartgen.files.yaml.editing.style import Style
from chartgen.files.yaml.spans import EntrySpan, Span, skip_gap

Addition = tuple[str | None, Any]  # A key and its value, or None and a list item.


class Changes(NamedTuple):
    """The old entries to keep, and the new entries to add after each old one, by index.

    In `added`, the index -1 stands for the start.
    """

    kept: set[int]
    added: dict[int, list[Addition]]


def lay_out_block(splices: Splices, style: Style, span: Span, changes: Changes) -> None:
    """Add and delete the entries of a block map or list."""
    first = span.entries[0].start
    column = len(splices.before(first))
    follows_dash = not splices.starts_line(first)

    def lines_after(index: int) -> str:
        return "".join(style.entry(*addition, column) for addition in changes.added.get(index, ()))

    if follows_dash:
        splices.join(first)
        indent = " " * column if 0 in changes.kept else ""
        splices.insert(first, lines_after(-1) + indent)
    elif -1 in changes.added:
        splices.insert(splices.above_comments(first), lines_after(-1))
    for index, entry in enumerate(span.entries):
        end = splices.past_comments(entry.value.end, column)
        if index not in changes.kept:
            is_inline = follows_dash and index == 0
            comments = comments_in(splices, style, entry, end)
            start = first if is_inline else splices.line_start(entry.start)
            splices.replace(start, end, comments)
        if index in changes.added:
            splices.insert(end, lines_after(index))


def lay_out_flow(splices: Splices, style: Style, span: Span, changes: Changes) -> None:
    """Add and delete the entries of a flow map or list. At least one entry must be kept."""
    has_final_comma = _comma(splices, span.entries[-1]) is not None
    last_kept = max(changes.kept)
    to_insert = list(changes.added.get(-1, ()))
    for index, entry in enumerate(span.entries):
        if index not in changes.kept:
            _delete_in_flow(splices, style, entry, is_at_the_end=index > last_kept)
        elif to_insert:
            indent = splices.indent_before(entry.start)
            gap = " " if indent is None else f"\n{indent}"
            written = (_flow_entry_text(style, addition, indent) for addition in to_insert)
            splices.insert(entry.start, "".join(f"{text},{gap}" for text in written))
            to_insert = []
        to_insert += changes.added.get(index, ())
    _append_in_flow(splices, style, span.entries[last_kept], to_insert, has_final_comma)


def comments_in(splices: Splices, style: Style, entry: EntrySpan, end: int) -> str:
    """Return the comment lines between an entry's first line and `end`.

    These comments are kept when the entry is removed or rewritten. When block scalars are off,
    because one would absorb the comments, they also move to the entry's indentation.
    """
    scalars = [range(span.start, span.end) for span in _scalars(entry.value)]
    indent = " " * len(splices.before(entry.start))
    lines = []
    position = splices.next_line(entry.start)
    while position < end:
        line = splices.after(position)
        if line.lstrip().startswith("#") and not any(position in scalar for scalar in scalars):
            lines.append(line if style.block_text else indent + line.lstrip())
        position = splices.next_line(position)
    return "".join(f"{line}\n" for line in lines)


def _scalars(span: Span) -> Iterator[Span]:
    if span.kind == "scalar":
        yield span
    for entry in span.entries:
        yield from _scalars(entry.value)


def _append_in_flow(
    splices: Splices, style: Style, last: EntrySpan, added: list[Addition], has_final_comma: bool
) -> None:
    """Put new entries after the last one that stays, and leave a comma only where one belongs."""
    comma = _comma(splices, last)
    indent = splices.indent_before(last.start)
    written = [_flow_entry_text(style, addition, indent) for addition in added]
    if added and _has_own_lines(splices, last):
        if comma is None:
            splices.insert(last.value.end, ",")
        lines = ",\n".join(f"{indent}{text}" for text in written)
        if has_final_comma:
            lines += ","
        splices.insert(splices.next_line(_past_comma(splices, last)), f"{lines}\n")
        return
    gap = " " if indent is None else f"\n{indent}"
    splices.insert(last.value.end, "".join(f",{gap}{text}" for text in written))
    if comma is not None and not has_final_comma:
        splices.replace(comma, comma + 1)


def _delete_in_flow(
    splices: Splices, style: Style, entry: EntrySpan, *, is_at_the_end: bool
) -> None:
    start, end = entry.start, _past_comma(splices, entry)
    if _has_own_lines(splices, entry):
        end = splices.next_line(end)
        splices.replace(splices.line_start(start), end, comments_in(splices, style, entry, end))
        return
    if is_at_the_end and not splices.starts_line(start):
        while splices.text[start - 1] == " ":
            start -= 1
    elif not _ends_line(splices, end):
        end = skip_gap(splices.text, end)
    splices.replace(start, end)


def _flow_entry_text(style: Style, addition: Addition, indent: str | None) -> str:
    name, value = addition
    written = style.flow(value, indent=indent)
    return written if name is None else f"{style.flow(name)}: {written}"


def _comma(splices: Splices, entry: EntrySpan) -> int | None:
    """Return the position of the comma after an entry, if it has one."""
    position = skip_gap(splices.text, entry.value.end)
    return position if splices.text.startswith(",", position) else None


def _past_comma(splices: Splices, entry: EntrySpan) -> int:
    comma = _comma(splices, entry)
    return entry.value.end if comma is None else comma + 1


def _ends_line(splices: Splices, position: int) -> bool:
    gap = splices.text[position : skip_gap(splices.text, position)]
    return "\n" in gap or "\r" in gap


def _has_own_lines(splices: Splices, entry: EntrySpan) -> bool:
    return splices.starts_line(entry.start) and _ends_line(splices, _past_comma(splices, entry))
