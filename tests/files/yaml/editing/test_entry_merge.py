"""Regenerated values are merged into a block, and the maintainer's comments stay."""

import pytest

from chartgen.files.yaml.editing.entries import parse_entries
from chartgen.files.yaml.editing.entry_merge import merge_text

# The lines of the chart's block, of the base, of the new block and of the result, joined by "; ".
MERGES = {
    "generated comments follow": (
        "# 1; a: 1 # 1",
        "# 1; a: 1 # 1",
        "# 2; a: 1 # 2",
        "# 2; a: 1 # 2",
    ),
    "edited comments stay": ("# me; a: 1 # me", "# 1; a: 1", "# 2; a: 1", "# me; a: 1 # me"),
    "a comment stays beside": ("a: 1 # me", "a: 1", "a: 0x2", "a: 0x2  # me"),
    "or goes above another": ("a: 1 # me", "a: 1", "a: 2 # 2", "# me; a: 2 # 2"),
    "inner comments go above": ("a: # me; - 1 # in", "a: [1]", "a: [2]", "# in; a: [2]  # me"),
    "a key leaves comments": ("# 1; # me; a: x#y; b: 1", "# 1; a: 1; b: 1", "b: 1", "# me; b: 1"),
    "new keys follow their neighbours": (
        "# me; b: 1; d: 1",
        "b: 1; d: 1",
        "a: 0x1; b: 1; # 2; c: 1; e: 1; d: 1",
        "a: 0x1; # me; b: 1; # 2; c: 1; e: 1; d: 1",
    ),
    "a kept value keeps its spelling": ("a: 0x1", "a: 0x1", "a: 2", "a: 0x1"),
    "an empty line is not indented": ("b: 1", "b: 1", "a:; ;   x: 1; b: 1", "a:; ;   x: 1; b: 1"),
    "a deleted key stays out": ("a: 1", "a: 1; b: 1", "a: 1; b: 1", "a: 1"),
    "a third value is dumped": ("'a': 1", "a: 1", "a: 2; # 2; b: 1", "'a': 3; # 2; b: 3; c: 3"),
    "an own map is edited": ("a:;   x: 0x1;   z: 1", "b: 1", "b: 1", "a:;   x: 0x1"),
    "so is one that was empty": ("a:;   x: 0x1;   z: 1", "a: {}", "a: {}", "a:;   x: 0x1"),
    "a map empties": ("a:;   x: 1", "a:;   x: 1", "a: {}", "a: {}"),
    "a map becomes a number": ("a:;   x: 1", "b: 1", "b: 1", "a: 1"),
    "a map takes braces": ("a:;   x: 1", "a:;   x: 1", "a: {x: 2}", "a: {x: 2}"),
    "a merge key is written out": ("<<: {a: 1}; b: 1", "a: 1; b: 1", "a: 2; b: 1", "a: 2; b: 1"),
}


def file_with(lines):
    indented = (f"\r\n    {line}".rstrip(" ") for line in lines.split("; "))
    return "p:\r\n  # Mine.\r\n  g:" + "".join(indented)


def block(text):
    return parse_entries(text, "f").descend(["p", "g"])


@pytest.mark.parametrize("sides", MERGES.values(), ids=MERGES)
def test_merges(sides):
    mine, base, new, expected = map(file_with, sides)
    entries = block(mine), block(base), block(new.replace("Mine", "Theirs"))
    assert merge_text(*entries, block(expected).data, "\r\n") == expected
