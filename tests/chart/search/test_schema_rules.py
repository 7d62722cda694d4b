"""What a chart's schema allows at one path."""

import pytest

from chartgen.chart.search.schema_rules import SchemaRules
from tests.chart.bugs.made_up import path_of

NUMBER = {"type": "integer"}
SCHEMA = {
    "additionalProperties": False,
    "required": ["number"],
    "definitions": {"number": NUMBER},
    "properties": {
        "number": {"$ref": "#/definitions/number"},
        "both": {
            "allOf": [
                {"properties": {"a": NUMBER}, "required": ["b"]},
                {"properties": {"a": {"minimum": 2}}},
            ]
        },
        "list": {"items": NUMBER},
        "map": {"properties": {"text": {"type": "string"}}, "additionalProperties": NUMBER},
        "closed": {"additionalProperties": False},
        "patterns": {"additionalProperties": False, "patternProperties": {"a": {}}},
        "dangling": {"$ref": "#/nowhere"},
        "odd-type": {"type": "word"},
        "odd-limit": {"minimum": "word"},
        "odd-keys": {"items": {"properties": 1}},
    },
}


@pytest.mark.parametrize(
    ("name", "allowed", "refused"),
    [
        ("number", [1], ["a", None]),
        ("both.a", [2, None], [1, 2.5]),
        ("both.b", [1], [None]),
        ("list.0", [1], ["a"]),
        ("map.text", ["a"], [1]),
        ("map.other", [1], ["a"]),
        ("other", [None], [1]),
        ("other.a", [], [1]),
        ("closed.a", [], [1]),
        ("patterns.a", [1], []),
        ("@upgrade", [True], []),
        ("dangling", [1], []),
        ("odd-type", [1], []),
        ("odd-limit", [1], []),
        ("odd-keys", [[{}]], []),
    ],
)
def test_what_is_allowed(name, allowed, refused):
    rules = SchemaRules(SCHEMA)
    assert [each for each in allowed + refused if rules.allows(path_of(name), each)] == allowed


def test_a_schema_that_is_no_map_allows_everything():
    assert SchemaRules(True).allows(("a",), 1)


def test_a_keyword_is_collected_from_every_alternative():
    nested = {"enum": [3], "oneOf": [{"enum": [4]}]}
    rules = SchemaRules({"enum": [0, 1], "anyOf": [nested], "oneOf": [{"enum": 5}, True]})
    assert rules.keyword_values((), "enum") == [0, 1, 3, 4, 5]


def test_a_schema_that_includes_itself_is_followed_to_a_limited_depth():
    rules = SchemaRules({"properties": {"a": {"$ref": "#/properties/a"}}})
    assert len(rules.at(("a",))) == 8
