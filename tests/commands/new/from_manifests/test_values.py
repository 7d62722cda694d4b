"""Moving a field into values, and writing values.yaml and its schema."""

import pytest

from chartgen.commands.new.from_manifests.nodes import Action, Block, Entries, Guarded
from chartgen.commands.new.from_manifests.values import Values, is_portable
from tests.commands.new.from_manifests.builders import data, defaults

NODE = Action("n")
TEXT, COUNT = {"type": "string"}, {"type": "integer", "minimum": 0}
MAP, MAPS = {"type": "object"}, {"type": "array", "items": {"type": "object"}}
QUOTED, NUMBER = Action("{{ .Values.v | quote }}"), Action("{{ .Values.v | int }}")
WHOLE, MORE = (Guarded("with .Values.v", node("toYaml .")) for node in (Block, Entries))
OPTIONAL = Guarded("with .Values.v", Action("{{ . | quote }}"))


def move(method, parent, *more):
    values = Values("c")
    getattr(values, method)(parent, "k", ("v",), "About.", *more)
    return parent["k"], defaults(values).get("v"), values.schema()["properties"].get("v")


@pytest.mark.parametrize(
    ("method", "more", "given", "wanted"),
    [
        ("scalar", [], "a", (QUOTED, "a", TEXT)),
        ("scalar", [], 0, (NUMBER, 0, COUNT)),
        ("long_text", [], "a \n", (QUOTED, "a \n", TEXT)),
        ("optional_scalar", [1], "a", (QUOTED, "a", TEXT)),
        ("optional_text", [], "", (QUOTED, "", TEXT)),
        ("optional_text", [], None, (OPTIONAL, "", TEXT)),
        ("collection", [{}], None, (WHOLE, {}, MAP)),
        ("collection", [{}], {}, (Block("toYaml .Values.v"), {}, MAP)),
        ("collection", [[]], [{"a": 1}], (WHOLE, [{"a": 1}], MAPS)),
        ("extendable", [{}], None, (WHOLE, {}, MAP)),
        ("extendable", [[]], [NODE], ([NODE, MORE], [], MAPS)),
        (
            "extendable",
            [{}],
            {"a": NODE, "b": 1, "": NODE},
            (
                {"a": NODE, "": NODE, "more k": MORE},
                {"b": 1},
                {**MAP, "propertyNames": {"not": {"enum": ["a"]}}},
            ),
        ),
        ("additions", [], None, (WHOLE, [], MAPS)),
        ("additions", [], [1], ([1, MORE], [], MAPS)),
    ],
)
def test_a_field_becomes_a_node_a_default_and_a_schema(method, more, given, wanted):
    assert move(method, {"k": given}, *more) == wanted


@pytest.mark.parametrize(
    ("method", "more", "given"),
    [
        ("scalar", [], True),
        ("scalar", [], "="),
        ("long_text", [], "<no value>"),
        ("long_text", [], 1),
        ("collection", [{}], [1]),
        ("collection", [{}], {"a": NODE}),
        ("extendable", [{}], NODE),
        ("additions", [], "a"),
    ],
)
def test_a_field_that_values_cannot_hold_stays(method, more, given):
    assert move(method, {"k": given}, *more) == (given, None, None)


def test_what_passes_through_helms_values_unchanged():
    portable = [2**53 - 1, 0.5, True, "a\nb\n", {}, [], {"a": [1]}]
    changed = [2**53, -(2**53), None, "=", "<<", {"=": 1}, [NODE], "a\tb"]
    assert [each for each in portable + changed if is_portable(each)] == portable


@pytest.fixture
def values():
    values = Values("c")
    values.describe(("a",), "Group.", is_closed=True)
    values.describe(("a", "b"), "First.")
    values.add(("a", "b"), "x\n\ny\n", "Second.", TEXT)
    values.describe(("unset",), "Unset.")
    parent = {}
    values.optional_scalar(parent, "k", ("unset", "k"), "Its k.", 1)
    node = Action("{{ .Values.unset.k | int }}")
    assert parent == {"k": Guarded('if hasKey .Values.unset "k"', node)}
    values.describe(("env",), "Variables.", is_closed=True)
    values.open_group(("env",), {"additionalProperties": TEXT})
    values.add(("other", "env", "d"), 1, "Its d.", COUNT)
    return values


def test_values_yaml_describes_each_value_for_helm_docs(values):
    assert values.text().split("\n") == [
        *("# Group.", "a:", "  # -- First. Second.", "  b: |", "    x", "", "    y", ""),
        *("# -- Unset.", "unset: {}", "  # Its k.", "  # k: 1", ""),
        *("# -- Variables.", "env: {}", ""),
        *("other:", "  env:", "    # -- Its d.", "    d: 1", ""),
    ]
    assert list(values.rows()) == [
        ("a.b", "First. Second."),
        ("unset.k", "Its k."),
        ("env.NAME", "Variables."),
        ("other.env.d", "Its d."),
    ]


def test_the_schema_refuses_other_keys_except_in_an_open_group(values):
    def group(**properties):
        return {**MAP, "properties": properties, "additionalProperties": False}

    assert values.schema() == group(
        **data("global: {}, enabled: {type: boolean}"),
        a=group(b=TEXT) | {"required": ["b"]},
        unset=group(k=COUNT),
        env=group() | {"additionalProperties": TEXT},
        other=group(env=group(d=COUNT)),
    )
