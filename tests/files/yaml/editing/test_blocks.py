"""A block is added to a values file, and removing it restores every byte."""

import pytest

from chartgen.files.yaml.editing.blocks import insert_block, remove_block
from tests.files.errors import error_of


@pytest.mark.parametrize(
    ("text", "key", "with_block"),
    [
        ("", "g", "g:\n  x: 1\n"),
        ("{}\n", "g", "\ng:\n  x: 1\n"),
        ("a: 1", "g", "a: 1\n\ng:\n  x: 1\n"),
        ("a: 1\r\n# c\r\n\r\n", "g", "a: 1\r\n# c\r\n\r\n\r\ng:\r\n  x: 1\r\n"),
        ("a: 1\n...\n", "g", "a: 1\n\ng:\n  x: 1\n...\n"),
        ("a: |+\n  t\n", "g", "a: |+\n  t\ng:\n  x: 1\n"),
        ("a: 1\n", "p.q.g", "a: 1\n\np:\n  q:\n    g:\n      x: 1\n"),
        ("p: {} # c\n  # d\nz: 1\n", "p.g", "p: # c\n  # d\n  g:\n    x: 1\nz: 1\n"),
        ("p:\n\n", "p.g", "p:\n  g:\n    x: 1\n\n"),
        ("p:\n a: 1\n\n # c\n# d\n # e\n", "p.g", "p:\n a: 1\n\n # c\n\n g:\n   x: 1\n# d\n # e\n"),
    ],
)
def test_a_block_comes_and_goes(text, key, with_block):
    result, prefixes = insert_block(text, "f", key.split("."), ["  x: 1"])
    assert result == with_block
    assert remove_block(result, "f", key.split("."), prefixes) == (text, ["  x: 1"])


@pytest.mark.parametrize(
    ("text", "prefixes", "rest"),
    [
        ("a: 1\n", ("", "\n"), ("a: 1\n", [])),
        ("a: 1\ng: {x: 1}\n", ("", "# gone\n"), ("a: 1\n", ["  x: 1"])),
        ("a: 1\ng:\n  x: 1\n", ("# old\n", "# gone\n"), ("a: 1\n", ["  x: 1"])),
        ("a: 1\r\n\r\ng:\r\n  x: 1\r\n  # c\r\n", ("", "\n"), ("a: 1\r\n", ["  x: 1", "  # c"])),
        ("a: 1\n\ng:\n  x: 1\nz: 1\n", ("", "\n\n"), ("a: 1\nz: 1\n", ["  x: 1"])),
        ("p:\n  a: 1\ng:\n  x: 1\n", ("", "  a: 1\n"), ("p:\n  a: 1\n", ["  x: 1"])),
    ],
)
def test_a_block_goes_from_a_file_that_has_changed(text, prefixes, rest):
    assert remove_block(text, "f", ["g"], prefixes) == rest


@pytest.mark.parametrize(
    ("change", "text", "problem"),
    [
        (insert_block, "p: {a: 1}\n", "f:1: cannot change this file in place: the parent of 'g'"),
        (insert_block, "p: false\n", "adding a key changes other values"),
        (insert_block, "p: &p\n  a: 1\nq: *p\n", "adding a key changes other values"),
        (remove_block, "p: {g: 1}\n", "'p.g' is not written as a key of a block map"),
        (remove_block, "p:\n  g: &g {}\nq: *g\n", "other values depend on the block"),
    ],
)
def test_a_change_that_would_reach_other_values_is_refused(change, text, problem):
    assert problem in str(error_of(change, text, "f", ["p", "g"], ("", "")))
