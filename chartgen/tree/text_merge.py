"""Merge two changes to one text, line by line, as git does."""

import tempfile
from typing import NamedTuple

import pygit2
from pygit2.enums import FileMode, MergeFavor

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
    with tempfile.TemporaryDirectory(prefix="chartgen-") as folder:
        store = pygit2.init_repository(folder, bare=True)
        text = _merge(store, base, mine, new, MergeFavor.OURS)
        other = _merge(store, base, mine, new, MergeFavor.THEIRS)
        if text == other:
            return MergedText(text, text, new)
        return MergedText(text, other, _merge(store, mine, base, text, MergeFavor.OURS))


def _merge(store: pygit2.Repository, base: str, ours: str, theirs: str, favor: MergeFavor) -> str:
    trees = []
    for text in (base, ours, theirs):
        tree = store.TreeBuilder()
        tree.insert(_NAME, store.create_blob(text.encode(errors="surrogateescape")), FileMode.BLOB)
        trees.append(tree.write())
    index = store.merge_trees(trees[0], trees[1], trees[2], favor=favor)
    if index.conflicts:  # A text with a zero byte in it is not merged by lines.
        return ours if favor == MergeFavor.OURS else theirs
    return store[index[_NAME].id].read_raw().decode(errors="surrogateescape")
