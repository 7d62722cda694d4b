"""Each example in the comments of values.yaml is found, with the paths it may be meant for."""

import pytest

from chartgen.chart.search.comments import commented_examples
from tests.chart.search.notation import name_of, table

EXAMPLES = {
    "a: {}\n  # b: 1\n  # c:\n  #   d: 2": {"a": {"b": 1, "c": {"d": 2}}},
    "a: []\n# - x\n# - z": {"a": ["x", "z"]},
    "a: {}\n# b: 1": {"b": 1},
    "a: {}\n  # a: {b: 1}": {"a.a": {"b": 1}, "a": {"b": 1}},
    "a: 1\n# - x": {},
    "a: []\n\n# - x": {},
    "a: []\n# - x\n# Or else\n# - z": {"a": ["x"]},
    "a: {}\n  # b: 1\n  # Or else\n  # c: 2": {"a": {"b": 1}, "a.c": 2, "c": 2},
    "a:\n  ## Some words.\n  ## e.g:\n  ## b:\n  ##   - x\n  b: []": {"a": {"b": ["x"]}},
    "a:\n  b:\n    c: 1\n    # d: 2": {"a.b.d": 2, "a.d": 2, "d": 2},
    "a:\n  b: 1\n  c: []  \n  # - x": {"a.c": ["x"]},
    "a:\n- b: 1\n  c: []\n  # - x": {"a.c": ["x"]},
    "\"a/b-c.d\": []\n# - x\n'e': []\n# - z": {"a/b-c.d": ["x"], "e": ["z"]},
    "# \"a/b-c.d\": 1\n# 'e': 2": {"a/b-c.d": 1, "e": 2},
    "# a: 1\n\n# a: 2": {"a": 1},
    "# a:\n# b: {}\n# c: 1": {"c": 1},
    "# a: {b: <integer>}\n# c: <a>b": {"c": "<a>b"},
    "# a: [\n# Or else\n# b: 1": {"b": 1},
    "# a: 1\n# https://example.com": {"a": 1},
    "# a: x # why": {"a": "x"},
}


@table("text, expected", EXAMPLES)
def test_the_examples_in_a_text(text, expected):
    assert {name_of(path): each for path, each in commented_examples(text).items()} == expected


@pytest.mark.parametrize("empty", ["", "{}", "[]", '""', "''", "~", "null", "[] # Why."])
def test_an_example_belongs_to_the_empty_value_before_it(empty):
    assert commented_examples(f"a: {empty}\n# - x") == {("a",): ["x"]}


def test_prose_is_no_example():
    words = "ref refs See NOTE default e.g. eg ex example examples doc docs info warning todo"
    assert commented_examples("".join(f"# {word}: x\n" for word in words.split())) == {}
