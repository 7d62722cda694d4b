"""A template is split into its top-level parts, and wrapped around its defines."""

import re

import pytest

from chartgen.chart.edit.go_template import syntax_errors_in, top_level_parts
from chartgen.chart.edit.wrapping import is_wrapped, unwrap, wrap
from tests.chart.generating import error_of

A, B = '{{ define "a" }}1{{ end }}', "{{- define `b *` }}2{{ end -}}"
MOVED_A = "{{/* chartgen moved the define a below */}}"
MOVED_B = "{{- /* chartgen moved the define b__ below */ -}}"


@pytest.mark.parametrize(
    "parts",
    [
        [("silent", " \t\r\n"), ("silent", "{{- /* }}\n */ -}}"), ("content", "a"), ("define", A)],
        [
            ("content", f"{{{{ {word} . }}}}{{{{ else }}}}{{{{- end }}}}")
            for word in ("if", "range", "with", "block")
        ],
        [("content", r"""{{ f "\"}}" '"' '\'' `}}` } }}"""), ("content", "\f")],
    ],
)
def test_the_top_level_parts(parts):
    text = "".join(piece for _, piece in parts)
    assert [(kind, text[start:end]) for kind, start, end in top_level_parts(text)] == parts


@pytest.mark.parametrize(
    ("text", "line", "problem"),
    [
        ("{{ if 1 }}\n" + A, 2, "a `define` is inside another block"),
        ("{{ end }}", 1, "an `end` has no block to close"),
        ("\n\n{{ else }}", 3, "an `else` is outside any block"),
        ("{{ if 1 }}\n{{ with 1 }}\n", 2, "this with has no end"),
        ('{{ "a\n" }}', 1, "an action is not closed"),
        ("{{/* a }}", 1, "an action is not closed"),
    ],
)
def test_a_syntax_error_has_its_line(text, line, problem):
    error = error_of(syntax_errors_in("a.yaml")(top_level_parts), text)
    assert (error.code, str(error.place)) == ("invalid-template", f"a.yaml:{line}")
    assert problem in error.message


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        ("x\n", "OPEN\nx\nCLOSE\n"),
        ("{{/* c */}}\nx\n", "OPEN\n{{/* c */}}\nx\nCLOSE\n"),
        (f"{A}\n{B} \nx\n", f"{A}\n{B} \nOPEN\nx\nCLOSE\n"),
        (f"x\n{{{{/* c */}}}}\n{A}\n{B}\n", f"OPEN\nx\nCLOSE\n{{{{/* c */}}}}\n{A}\n{B}\n"),
        ("x\n{{/* c */}}\n", "OPEN\nx\n{{/* c */}}\nCLOSE\n"),
        (f"x\n{A}{B}y\n", f"OPEN\nx\n{MOVED_A}{MOVED_B}y\nCLOSE\n{A}\n{B}\n"),
        (f"{A}x\n", f"OPEN\n{MOVED_A}x\nCLOSE\n{A}\n"),
    ],
)
def test_the_two_lines_leave_the_defines_outside(text, layout):
    wrapped = wrap(text, "a.yaml")
    short = re.sub(r"(?m)^\{\{ if hasKey.*", "OPEN", re.sub(r"(?m)^\{\{ else .*", "CLOSE", wrapped))
    assert (short, unwrap(wrapped)) == (layout, text)
    assert is_wrapped(wrapped) and not is_wrapped(text)


def test_an_added_newline_is_trimmed():
    assert "x\n{{- else }}" in wrap("x", "a.yaml")


def test_moved_defines_come_back_by_their_names_and_order():
    text = f"x\n{A}{B}y\n"
    assert unwrap(wrap(text, "a.yaml").replace(f"{A}\n{B}", f"{B}\n{A}")) == text
    twice = f"x\n{A}{A.replace('1', '2')}y\n"
    assert unwrap(wrap(twice, "a.yaml")) == twice


def test_a_placeholder_without_a_moved_define_stays():
    assert unwrap(f"{MOVED_A}\n{A}") == f"{MOVED_A}\n{A}"
    assert unwrap(wrap("x\n", "a.yaml") + MOVED_A + A) == f"x\n{MOVED_A}{A}"
    assert unwrap(wrap(f"x{MOVED_A}\n", "a.yaml") + B) == f"x{MOVED_A}\n{B}"
