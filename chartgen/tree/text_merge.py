"""Merge two sets of edits to a text, as git does, so that `generate` keeps a maintainer's edits.

`base` is the text that chartgen generated last time, `new` is the text that it generates now, and
`mine` is `base` with the edits of the chart's maintainer. `line_finder` tells where a line moved.
"""

import re
import tempfile
from bisect import bisect_right
from collections.abc import Callable
from difflib import SequenceMatcher
from operator import itemgetter
from typing import NamedTuple

_NAME = "text"
_LINE = re.compile(r".*\n|.+")  # As git counts them. `splitlines` also ends one at a form feed.


class MergedText(NamedTuple):
    text: str  # Has both changes. In a conflict, the maintainer's lines win.
    other: str  # Like `text`, but in a conflict the new lines win.
    base: str  # The next merge's base. It omits conflicting changes, so they are reported again.


def merge_lines(mine: str, base: str, new: str) -> MergedText:
    """Bring the change from `base` to `new` into `mine`."""
    if new in (base, mine):
        return MergedText(mine, mine, new)
    if mine == base:
        return MergedText(new, new, new)
    text = _merge(base, mine, new, ours_wins=True)
    other = _merge(base, mine, new, ours_wins=False)
    if text == other:
        return MergedText(text, text, new)
    # The change from `mine` to `text` is the part of `new` that was taken. Apply it to `base`.
    next_base = _merge(mine, base, text, ours_wins=True)
    return MergedText(text, other, next_base)


def with_inserted_lines(mine: str, base: str, new: str) -> str | None:
    """Add to `new` the lines that `mine` adds to `base`. Return None if `mine` has other edits.

    Unlike git, this also merges lines that are right beside a change.
    """
    base_lines, my_lines, lines = map(_LINE.findall, (base, mine, new))
    line_in_new = line_finder(base, new)
    edits = SequenceMatcher(None, base_lines, my_lines, autojunk=False).get_opcodes()
    for operation, position, _, start, end in reversed(edits):
        if operation == "insert":
            index = line_in_new(position + 1) - 1
            lines[index:index] = my_lines[start:end]
        elif operation != "equal":
            return None
    return "".join(lines)


def _merge(base: str, ours: str, theirs: str, *, ours_wins: bool) -> str:
    import pygit2  # It is slow to load, and most runs merge no text.
    from pygit2.enums import FileMode, MergeFavor

    with tempfile.TemporaryDirectory(prefix="chartgen-") as folder:
        store = pygit2.init_repository(folder, bare=True)
        trees = []
        for text in (base, ours, theirs):
            tree = store.TreeBuilder()
            tree.insert(_NAME, store.create_blob(_as_bytes(text)), FileMode.BLOB)
            trees.append(tree.write())
        favor = MergeFavor.OURS if ours_wins else MergeFavor.THEIRS
        index = store.merge_trees(trees[0], trees[1], trees[2], favor=favor)
        if index.conflicts:  # git takes a text with a zero byte for binary, and cannot merge it.
            return ours if ours_wins else theirs
        return store[index[_NAME].id].read_raw().decode(errors="surrogateescape")


def _as_bytes(text: str) -> bytes:
    """Encode a text that may hold bytes which are not UTF-8."""
    return text.encode(errors="surrogateescape")


def line_finder(old: str, new: str) -> Callable[[int], int]:
    """Give a function from a line's number in `old` to its number in `new`.

    A changed or removed line maps to the start of that change.
    """
    import pygit2  # It is slow to load, and most commands do without.

    patch = pygit2.Patch.create_from(_as_bytes(old), _as_bytes(new), context_lines=0)
    # If one side of a hunk is empty, git gives the line before the change as its start, so add 1.
    starts = []
    for hunk in patch.hunks:
        old_start = hunk.old_start if hunk.old_lines else hunk.old_start + 1
        new_start = hunk.new_start if hunk.new_lines else hunk.new_start + 1
        starts.append((old_start, new_start, hunk))

    def find(line: int) -> int:
        hunks_above = bisect_right(starts, line, key=itemgetter(0))
        if not hunks_above:
            return line
        old_start, new_start, hunk = starts[hunks_above - 1]
        past_the_hunk = line - old_start - hunk.old_lines
        if past_the_hunk < 0:
            return int(new_start)
        return int(new_start + hunk.new_lines + past_the_hunk)

    return find
