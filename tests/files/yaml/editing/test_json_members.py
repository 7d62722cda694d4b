"""One member of a JSON text is set or removed, and no other line changes."""

import pytest

from chartgen.files.yaml.editing.json_members import format_json, remove_member, set_member

LONG = "é" * 120


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (["x" * 116], f'["{"x" * 116}"]'),
        (["x" * 117], f'[\n  "{"x" * 117}"\n]'),
        ({"k": ["x" * 110], "l": {}}, f'{{\n  "k": [\n    "{"x" * 110}"\n  ],\n  "l": {{}}\n}}'),
        ([{LONG[:1]: LONG}, 1], f'[\n  {{\n    "\\u00e9": "{LONG}"\n  }},\n  1\n]'),
        ({"k" * 120: []}, f'{{\n  "{"k" * 120}": []\n}}'),
    ],
    ids=range(5),
)
def test_a_value_stays_on_one_line_up_to_120_columns(value, text):
    assert format_json(value) == text


@pytest.mark.parametrize(
    ("text", "path", "with_member"),
    [
        ("\n{}", ("k",), '\n{\n  "k": 1}'),
        ('{\r\n\t"a": 0\r\n}', ("k",), '{\r\n\t"k": 1,\r\n\t"a": 0\r\n}'),
        ('{\n "a": [0, {\n }]\n}', ("a", 1, "k"), '{\n "a": [0, {\n  "k": 1\n }]\n}'),
    ],
)
def test_a_member_comes_and_goes(text, path, with_member):
    assert set_member(text, path, 1) == with_member
    assert remove_member(with_member, path) == text


def test_a_later_member_is_replaced_or_removed_in_its_place():
    text = '{\n "a": 0,\n "b": 0,\n "k": 0\n}'
    assert set_member(text, ("k",), [LONG]) == text.replace("0\n}", f'[\n  "{LONG}"\n ]\n}}')
    assert remove_member(text, ("k",)) == '{\n "a": 0,\n "b": 0\n}'
    assert remove_member(text, ("b",)) == '{\n "a": 0,\n "k": 0\n}'


def test_a_first_member_goes_with_the_commas_inside_it():
    assert remove_member('{"a": [1, 2], "b": 0}', ("a",)) == '{ "b": 0}'
