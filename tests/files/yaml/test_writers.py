"""Data is written as block YAML, as compact YAML for a template, or as readable lines."""

import pytest

from chartgen.files.yaml import dump, dump_all
from chartgen.files.yaml.compact import dump_compact, dump_readable, flow
from tests.files.errors import error_of

A, B = "a" * 100, "b" * 100


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ((1, True, 1.0, None), "\n- 1\n- true\n- 1.0\n- null"),
        ([1e30, 1.5e30], "\n- 1.0e+30\n- 1.5e+30"),
        ("é" + " word" * 40, " é" + " word" * 40),
        ("on", ' "on"'),
        ("a\nb\n", " |\n  a\n  b"),
        ("a\n\n", r' "a\n\n"'),
        (" a\nb", r' " a\nb"'),
        (["a\x85b", "a\u2028b", "a\u2029b"], '\n- "a\\Nb"\n- "a\\Lb"\n- "a\\Pb"'),
    ],
)
def test_block_yaml(value, text):
    assert dump({"k": value}) == f"k:{text}\n"


def test_documents_are_separated():
    assert dump_all(["a", {"b": 1}]) == "a\n---\nb: 1\n"


def test_what_yaml_cannot_hold_is_refused():
    assert error_of(dump, ["\udcff"]).code == "bad-encoding"
    with pytest.raises(TypeError, match="not set"):
        dump({1})


def test_flow_quotes_what_yaml_or_helm_would_misread():
    data = {"/a-b_c.9": ["on", "a b", "-a", 1, True, "é{{{x", "\x7f\x9f\u2028\u2029"]}
    assert flow(data) == (
        r'{/a-b_c.9: ["on", "a b", "-a", 1, true, "é\u007b\u007b{x", "\u007f\u009f\u2028\u2029"]}'
    )
    assert flow("\ufeff\ufffe\uffff") == r'"\ufeff\ufffe\uffff"'


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ({"a": ["x" * 150]}, f"k: {{a: [{'x' * 150}]}}"),
        ({"a": ["x" * 151]}, f"k:\n  a: [{'x' * 151}]"),
        ([A, "x" * 53, 1, B], f"k: [{A}, {'x' * 53},\n  1, {B}]"),
        ([A, "x" * 54], f"k: [{A},\n  {'x' * 54}]"),
        ({"a": A, "b": B, "c": 1}, f"k: {{a: {A},\n  b: {B}, c: 1}}"),
        ({"a": 1, "b": A + B}, f"k:\n  a: 1\n  b: {A}{B}"),
        ([{"a": A, "b": B}, {"c": 1}, 1], f"k:\n  - a: {A}\n    b: {B}\n  - {{c: 1}}\n  - 1"),
        (f"{A} x {B} y", f'k: "{A} x\n  {B} y"'),
        (f"{A}  {B}\\ {A}", f'k: "{A}  {B}\\\\ {A}"'),
    ],
    ids=range(9),
)
def test_compact_yaml_breaks_lines_at_160_columns(value, text):
    assert dump_compact({"k": value}) == text


@pytest.mark.parametrize(
    ("data", "open_levels", "lines"),
    [
        ({"a": {"b": [1]}, "c": {}}, 1, ["a: {b: [1]}", "c: {}"]),
        ({"a": {"b": [1]}, "c": {}}, 2, ["a:", "  b: [1]", "c: {}"]),
        ([{"a": 1, "b": [1]}], 3, ["- a: 1", "  b:", "    - 1"]),
        (
            ['a-_./=|,+"[] 9', "a ", "on", "1 a"],
            1,
            ['- a-_./=|,+"[] 9', '- "a "', '- "on"', '- "1 a"'],
        ),
        ({"a": ["x" * 115]}, 1, [f"a: [{'x' * 115}]"]),
        ({"a": ["x" * 116]}, 1, ["a:", f"  - {'x' * 116}"]),
    ],
)
def test_readable_yaml_opens_the_first_levels_and_what_is_long(data, open_levels, lines):
    assert dump_readable(data, open_levels=open_levels) == lines
