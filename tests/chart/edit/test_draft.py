"""A draft shows a chart as it will be."""

import pytest

from chartgen.chart.edit.draft import Change
from tests.chart.generating import draft_of, error_of


@pytest.mark.parametrize(
    ("before", "after", "diff"),
    [
        (None, "a\n", "--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+a\n"),
        ("a", None, "--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n\\ No newline at end of file\n"),
        ("", "a\n", "--- a/f\n+++ b/f\n@@ -0,0 +1 @@\n+a\n"),
    ],
)
def test_a_diff_is_as_gits(before, after, diff):
    assert Change("f", "update", before, after).diff() == diff


def test_each_file_has_a_status_and_keeps_its_encoding(tmp_path):
    files = {"same": "a", "gone": "a", "edited": "a", "crlf": "\ufeffa\r\n"}
    draft = draft_of(tmp_path, files)
    draft.edited |= {"same", "edited"}
    for name, text in {"same": "a", "gone": None, "never": None, "edited": "b"}.items():
        draft.write(name, text)
    draft.write_own("crlf", "b\n")
    draft.create("new", b"\xff")
    assert [change[:2] for change in draft.changes()] == [
        ("crlf", "update"),
        ("edited", "edited"),
        ("gone", "remove"),
        ("new", "create"),
        ("same", "identical"),
    ]
    assert draft.contents() == {
        "crlf": b"\xef\xbb\xbfb\r\n",
        "edited": b"b",
        "gone": None,
        "new": b"\xff",
    }
    assert (draft.created(), draft.read("gone")) == (["new"], None)


def test_a_file_outside_the_chart_may_be_kept_but_not_changed(tmp_path):
    draft = draft_of(tmp_path / "app", {"a": "", "../outside": "a"})
    draft.write("../outside", "a")
    assert error_of(draft.write, "../outside", "b").severity == "error"
    assert draft.pending() == []
