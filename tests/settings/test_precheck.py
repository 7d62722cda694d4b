"""The quick check accepts exactly what jsonschema does."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartgen.kube.kinds import builtin_kinds
from chartgen.settings.explain import first_problem
from chartgen.settings.precheck import certainly_valid
from chartgen.settings.profiles import load_profiles
from chartgen.settings.schema import DEFAULTS, gpu_schema
from chartgen.tree.paths import clone
from tests.support.sampling import examples

PROFILES = {name: each.data for name, each in load_profiles().items()}
SCHEMA = gpu_schema(list(PROFILES))
TARGET = {"match": "a/b", "vendor": ["amd"], "containers": ["a"], "nodeSelector": {"a": "b"}}
VALID = {
    **DEFAULTS,
    **PROFILES,
    "count": 1,
    "targets": [TARGET],
    "workloadKinds": [each for each in builtin_kinds() if each["kind"] == "OpenSearchCluster"][-1:],
}
ODD = [
    None,
    True,
    0,
    -1,
    2**40,
    0.5,
    "",
    "a\n",
    "A B",
    "a" * 254,
    "amd",
    "kubernetes.io/x",
    [],
    ["amd"] * 2,
    [None],
    {},
    {"x": 1},
]


def paths(tree, path=()):
    steps = tree if isinstance(tree, dict) else range(len(tree)) if isinstance(tree, list) else ()
    for step in steps:
        yield (*path, step)
        yield from paths(tree[step], (*path, step))


def test_valid_values_take_the_quick_way():
    assert certainly_valid(VALID, SCHEMA)


@pytest.mark.slow
@examples(100)
@given(st.sampled_from(list(paths(VALID))), st.sampled_from(ODD))
def test_one_changed_value(path, odd):
    data = holder = {path[0]: clone(VALID[path[0]])}  # No key at the top depends on another.
    for step in path[:-1]:
        holder = holder[step]
    holder[path[-1]] = odd
    assert certainly_valid(data, SCHEMA) == (first_problem(data, SCHEMA) is None)


@pytest.mark.parametrize(
    ("value", "schema"),
    [
        ("a", {"const": "a"}),
        ({1: 1}, {}),
        (1, {"enum": [True]}),
        ([{}, 1], {"uniqueItems": True}),
        (1, {"if": {"type": "integer"}, "then": {"minimum": 2}}),
        (1, {"not": {"type": "integer"}}),
        ("a", {"not": {"type": "string"}}),
    ],
)
def test_what_is_in_doubt_is_left_to_jsonschema(value, schema):
    assert not certainly_valid(value, schema)


def test_a_keyword_for_another_type_passes():
    limits = dict.fromkeys(("minItems", "minLength", "maxLength", "minimum", "maximum"), 1)
    schema = {**limits, "required": ["a"], "items": {}, "uniqueItems": True, "pattern": "a"}
    assert certainly_valid(None, {**schema, "not": {"type": "string"}})
