"""Small edits of a chart's texts: config keys, shared blocks, replaced lines and git conflicts."""

import pytest

from chartgen.chart.edit.config_text import with_lines, without_keys
from chartgen.chart.edit.git_conflicts import conflict_error, sides_of
from chartgen.chart.edit.replaced_lines import removed_lines, with_lines_back
from chartgen.chart.edit.shared_block import add_entries, remove_entries
from tests.chart.generating import error_of
from tests.support.tools import read_yaml


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("# Top.\n# A.\na: 1\n# K.\nk: 1\n# B.\n  # More.\nb: 1\n", "# Top.\n# K.\nk: 1\n"),
        ("# Top.\n{a: 1, k: 1}\n", "# Top.\n{k: 1}\n"),
        ("k: 1\n# Ours.\nj: {a: 1}\n", "k: 1\n# Ours.\nj: {a: 1}\n"),
    ],
)
def test_keys_go_with_their_comments_but_the_first_line_stays(text, left):
    assert without_keys(text, "f", ["a", "b"]) == left


@pytest.mark.parametrize(
    "text",
    ["{apiVersion: v}\n", "{\napiVersion: v}\n", "  apiVersion: v\n", "apiVersion: v\n...\n"],
)
def test_lines_are_merged_in_where_they_cannot_be_appended(text):
    assert read_yaml(with_lines(text, "f", ["# A.", "a: 1"])) == [{"apiVersion": "v", "a": 1}]


def test_lines_are_appended_with_their_comments():
    assert with_lines("apiVersion: v\n", "f", ["# A.", "a: 1"]) == "apiVersion: v\n# A.\na: 1\n"


GENERATED = "gpu:\n  # A.\n  a: 1\n  b: 1\n  amd:\n    c: 1\n    d: 1\n"
OWN = "x:\n  gpu:\n     b: 2\n     amd:\n        c: 2\ny: 1\n"
SHARED = (
    "x:\n  gpu:\n     b: 2\n     amd:\n        c: 2\n        d: 1\n     # A.\n     a: 1\ny: 1\n"
)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_missing_entries_are_added_to_a_shared_block_and_removed_again(newline):
    own, shared = OWN.replace("\n", newline), SHARED.replace("\n", newline)
    assert add_entries(own, "f", ["x", "gpu"], GENERATED) == shared
    ours = GENERATED.replace("  b: 1\n", "")
    assert remove_entries(shared, "f", ["x", "gpu"], ours, {"amd": ["d"]}) == own


def test_removing_keeps_the_maintainers_comments_and_needs_no_block():
    text = "gpu:\n  # -- Old.\n  # Mine.\n  a: 1\n  z: 1\n"
    assert remove_entries(text, "f", ["gpu"], GENERATED, {}) == "gpu:\n  # Mine.\n  z: 1\n"
    assert remove_entries("y: 1\n", "f", ["gpu"], GENERATED, {}) == "y: 1\n"
    assert (
        error_of(remove_entries, "{gpu: {a: 1}}", "f", ["gpu"], GENERATED, {}).code == "cannot-edit"
    )


@pytest.mark.parametrize(
    "text", ["{gpu: {b: 1}}", "gpu: {b: 1}", "gpu:\n  amd: {c: 1}\n", "gpu: &a\n  b: 1\ny: *a\n"]
)
def test_a_block_that_cannot_take_entries_is_refused(text):
    assert error_of(add_entries, text, "f", ["gpu"], GENERATED).code == "cannot-edit"


def test_removed_lines_come_back_below_the_nearest_equal_line():
    before, after = "1\r\na\r\nb\r\na\r\n2\r\n3\r\nc\r\n", "a\r\nb\r\na\r\nc\r\n"
    runs = removed_lines("t", before, after)
    assert runs == [
        {"template": "t", "line": 0, "above": "", "text": "1"},
        {"template": "t", "line": 3, "above": "a", "text": "2\n3"},
    ]
    assert with_lines_back(after, runs) == (before, [])
    assert with_lines_back("z\n", runs) == ("1\nz\n", runs[1:])
    assert removed_lines("t", "a\n", "b\n") == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_sides_of_conflicts(newline):
    text = (
        "a\n<<<<<<< x\nb\n||||||| z\no\n=======\nc\n>>>>>>> y\nd\n<<<<<<< x\n=======\ne\n>>>>>>> y"
    )
    sides = sides_of(text.replace("\n", newline))
    assert sides == [each.replace("\n", newline) for each in ("a\nb\nd\n", "a\nc\nd\ne\n")]
    assert str(conflict_error(text, "f").diagnostic.place) == "f:2"
