"""For `generate`, update a generated block of values.yaml, and keep the maintainer's edits to it.

`base` is what chartgen generated last time, `new` what it generates now, and `mine` the block
in the chart. Keys and comments that the maintainer left alone follow `new`; the rest stay.
The caller has already merged the data, as `merged`. This module makes the text match it.
"""

import re
from collections import defaultdict
from typing import Any

from chartgen.files.yaml import dump
from chartgen.files.yaml.editing.entries import Entry, LineSplices
from chartgen.tree.matching import is_same
from chartgen.tree.paths import ABSENT

_COMMENT = re.compile(r"(?:^|\s)(#.*)")


def merge_text(mine: Entry, base: Entry | None, new: Entry, merged: Any, newline: str) -> str:
    """Return the whole text of `mine`'s file, edited so that the block reads as `merged`."""
    splices = LineSplices(mine.lines, newline)
    # The comments above the block's top key are the maintainer's, so they are not merged.
    _edit(splices, mine._replace(top=mine.start), base, new, merged)
    return splices.applied()


def _edit(
    splices: LineSplices, mine: Entry, base: Entry | None, new: Entry | None, merged: Any
) -> None:
    """Plan the edits that make one entry hold `merged`. ABSENT removes the entry."""
    if merged is ABSENT:
        splices.replace(mine.top, mine.end, own_comments(mine.head + mine.body, base), mine.column)
        return
    if base and new and mine.head == base.head and base.head != new.head:
        splices.replace(mine.top, mine.start, new.head, mine.column)
    # This is false if some keys come from a YAML merge key, `<<`.
    writes_every_key = mine.children() and set(mine.children()) == set(mine.data)
    can_merge_by_key = new is None or new.data == {} or new.children()
    if can_merge_by_key and writes_every_key and isinstance(merged, dict) and merged:
        _edit_children(splices, mine, base, new, merged)
        return
    takes_new = new is not None and is_same(merged, new.data)
    is_unedited = base is not None and mine.body == base.body
    if not is_same(merged, mine.data) or (takes_new and is_unedited):
        body = new.body if new and takes_new else _dumped(mine, merged)
        splices.replace(mine.start, mine.end, _with_comments(body, mine, base), mine.column)


def _edit_children(
    splices: LineSplices, mine: Entry, base: Entry | None, new: Entry | None, merged: Any
) -> None:
    """Plan a map's edits from top to bottom. An added key goes after the key before it in `new`."""
    my_children = mine.children()
    base_children = base.children() if base else {}
    new_children = new.children() if new else {}
    added_after: dict[str | None, list[str]] = defaultdict(list)  # None stands for the start.
    previous = None
    for key, entry in new_children.items():
        if key in my_children:
            previous = key
        elif key in merged:
            body = entry.body if is_same(merged[key], entry.data) else _dumped(entry, merged[key])
            added_after[previous] += entry.head + body
    first = next(iter(my_children.values()))
    splices.insert(first.top, added_after[None], first.column)
    for key, entry in my_children.items():
        _edit(
            splices, entry, base_children.get(key), new_children.get(key), merged.get(key, ABSENT)
        )
        splices.insert(entry.end, added_after[key], first.column)
    for key in merged:
        if key not in my_children and key not in new_children:
            splices.insert(mine.end, dump({key: merged[key]}).splitlines(), first.column)


def _dumped(mine: Entry, data: Any) -> list[str]:
    """Write `data` as lines under the entry's key, which keeps its spelling."""
    key = mine.body[0].partition(":")[0]
    return dump({"key": data}).replace("key", key, 1).splitlines()


def own_comments(lines: list[str], base: Entry | None) -> list[str]:
    """List the comments in `lines` that chartgen did not write."""
    generated = "\n".join(base.head + base.body) if base else ""
    matches = map(_COMMENT.search, lines)
    return [comment[1] for comment in matches if comment and comment[1] not in generated]


def _with_comments(body: list[str], mine: Entry, base: Entry | None) -> list[str]:
    """Add the maintainer's comments from an entry's old lines to its new lines, `body`."""
    beside = own_comments(mine.body[:1], base)
    above = own_comments(mine.body[1:], base)
    if beside and "#" not in body[0]:
        return [*above, f"{body[0]}  {beside[0]}", *body[1:]]
    return [*beside, *above, *body]
