"""Merge two changes to one text, line by line, as git does."""

import tempfile
from typing import NamedTuple

_NAME = "text"


class MergedText(NamedTuple):
    text: str  # With both changes. Where they clash, it has the maintainer's.
    other: str  # The same, but where they clash it has the new lines.
    base: str  # For the next merge. It lacks the changes that clash, so they come up again.


def merge_lines(mine: str, base: str, new: str) -> MergedText:
    """Bring the change from `base` to `new` into `mine`."""
    if new in (base, mine):
        return MergedText(mine, mine, new)
    if mine == base:
        return MergedText(new, new, new)
    text, other = (_merge(base, mine, new, ours_wins=each) for each in (True, False))
    if text == other:
        return MergedText(text, text, new)
    return MergedText(text, other, _merge(mine, base, text, ours_wins=True))


def _merge(base: str, ours: str, theirs: str, *, ours_wins: bool) -> str:
    import pygit2  # It is slow to load, and most runs merge no text.
    from pygit2.enums import FileMode, MergeFavor

    with tempfile.TemporaryDirectory(prefix="chartgen-") as folder:
        store = pygit2.init_repository(folder, bare=True)
        trees = []
        for text in (base, ours, theirs):
            tree = store.TreeBuilder()
            blob = store.create_blob(text.encode(errors="surrogateescape"))
            tree.insert(_NAME, blob, FileMode.BLOB)
            trees.append(tree.write())
        favor = MergeFavor.OURS if ours_wins else MergeFavor.THEIRS
        index = store.merge_trees(trees[0], trees[1], trees[2], favor=favor)
        if index.conflicts:  # A text with a zero byte in it is not merged by lines.
            return ours if ours_wins else theirs
        return store[index[_NAME].id].read_raw().decode(errors="surrogateescape")
