"""Whole lines come and go, and the line endings stay."""

import pytest

from chartgen.files import lines


@pytest.mark.parametrize(
    ("text", "position", "expected"),
    [("", 0, "x\ny\n"), ("a", 0, "x\ny\na"), ("a", 1, "a\nx\ny"), ("a\r\n", 3, "a\r\nx\r\ny\r\n")],
)
def test_lines_are_inserted(text, position, expected):
    assert lines.insert_lines(text, position, "xy") == expected


def test_appended_lines_go_above_an_unfinished_one():
    assert lines.append_lines("a\nb\nc", "x") == "a\nb\nx\nc"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x\na", "a"),
        ("x\nx\r\na\nb", "x\na\nb"),
        ("ax\nb", "a\nb"),
        ("a\n\r\nx", "a\n"),
        ("a\nxb", "a\nb"),
        ("a\n", "a\n"),
    ],
)
def test_the_last_match_goes_with_its_line_if_it_fills_that(text, expected):
    assert lines.remove_last(text, "x") == expected


def test_a_whole_line_matches_nothing_longer():
    assert lines.find_last("-\na.\r\nab\nba.\na.b", lines.whole_line("a.")).span() == (2, 4)


@pytest.mark.parametrize(
    ("text", "usually", "with_cr"),
    [
        ("", "\n", "\n"),
        ("\r\n\n", "\n", "\n"),
        ("\r\n\r\n\n\r", "\r\n", "\r\n"),
        ("\r\n\r\r", "\r\n", "\r"),
    ],
)
def test_the_commonest_line_ending_counts(text, usually, with_cr):
    assert (lines.newline_of(text), lines.newline_of(text, allow_cr=True)) == (usually, with_cr)


def test_line_endings_are_converted():
    assert lines.with_newline("a\r\nb\n") == "a\nb\n"
    assert lines.with_newline("a\r\nb\n", "\r\n") == "a\r\nb\r\n"
