"""Reading a vendor's rules in a pod's node selector and affinity, and taking them out."""

import pytest

from chartgen.gpu.lift.node_rules import NodeRules, has_foreign_label, remove_node_rules, soft_rules
from chartgen.tree.paths import clone
from tests.gpu.lift.tools import (
    GKE_MODEL,
    MEMORY,
    PREFERRED,
    PRESENT,
    PRODUCT,
    TYPE,
    ZONE,
    destination,
    known,
    preferring,
    requiring,
    rule,
)
from tests.support.builders import affinity

L4, T4, GKE_L4 = rule(PRODUCT, "NVIDIA-L4"), rule(PRODUCT, "Tesla-T4"), rule(GKE_MODEL, "nvidia-l4")
NOT_L4 = rule(PRODUCT, "NVIDIA-L4", operator="NotIn")
A100 = rule("karpenter.k8s.aws/instance-gpu-name", "a100")
A, B, HERE = rule(ZONE, "a"), rule(ZONE, "b"), rule(PRESENT, "true")
FLOOR = rule(MEMORY, "40000", operator="Gt")


def rules_of(spec, is_marked=False, **options):
    return NodeRules(spec, known().by_vendor["nvidia"], is_marked=is_marked, **options)


@pytest.mark.parametrize(
    ("expression", "other_term", "is_split", "is_generated"),
    [
        (HERE, None, False, True),
        (rule(PRESENT, "true", operator="NotIn"), None, False, True),
        (L4, A, False, True),
        (L4, None, False, False),
        (L4, None, True, False),
        (NOT_L4, None, False, False),
        (NOT_L4, None, True, True),
        (FLOOR, A, False, True),
        (B, A, False, False),
        (rule(TYPE, "p4d.24xlarge", "Standard_ND96asr_v4"), A, False, True),
        (rule(TYPE, "p4d.24xlarge"), A, False, True),
        (rule(TYPE, "p5.48xlarge"), A, False, False),
    ],
)
def test_a_rule_counts_as_chartgens_by_its_form(expression, other_term, is_split, is_generated):
    spec = requiring([expression], [other_term or expression])
    assert rules_of(spec, True, is_split=is_split).is_generated(expression) is is_generated
    assert not rules_of(spec, False, is_split=is_split).is_generated(expression)


@pytest.mark.parametrize(
    ("spec", "on_vendor", "on_models"),
    [
        ({"nodeSelector": {PRESENT: "true"}}, False, False),
        (requiring([A, HERE]), True, True),
        (requiring([L4], [GKE_L4]), False, True),
        (requiring([NOT_L4], [A]), False, False),
    ],
)
def test_only_chartgens_rules_are_a_placement(spec, on_vendor, on_models):
    rules = rules_of(spec, True)
    assert (rules.has_vendor_placement, rules.has_model_placement) == (on_vendor, on_models)


@pytest.mark.parametrize(
    ("spec", "models", "is_finer"),
    [
        (requiring([T4], [L4]), ["l4", "t4"], False),
        (requiring([T4], [A]), [], True),
        (requiring([T4, A], [L4, A]), ["l4", "t4"], False),
        (requiring([L4, A], [L4, B]), ["l4"], False),
        (requiring([T4, A], [L4, B]), ["l4", "t4"], True),
        (requiring([NOT_L4]), [], False),
        (requiring([rule(TYPE, "p5.48xlarge")]), [], False),
        ({"nodeSelector": {PRODUCT: "NVIDIA-L4-SHARED"}}, ["l4"], True),
        (
            {
                "nodeSelector": {GKE_MODEL: "nvidia-l4"},
                **requiring([rule(PRODUCT, "NVIDIA-L4", "Tesla-T4")]),
            },
            ["l4"],
            False,
        ),
        (requiring([A100, rule(MEMORY, "40960")]), ["a100-40gb"], False),
        (requiring([A100, rule(MEMORY, "1")]), ["a100-40gb", "a100-80gb"], False),
        (
            requiring([A100, rule(MEMORY, "40960", operator="NotIn"), rule("a", "40960")]),
            ["a100-40gb", "a100-80gb"],
            False,
        ),
    ],
)
def test_the_models_are_those_that_some_term_allows(spec, models, is_finer):
    rules = rules_of(spec)
    assert (rules.models(), rules.is_finer_than_models()) == (models, is_finer)


def test_each_unknown_model_is_listed_once():
    spec = requiring([rule(PRODUCT, "Z", "NVIDIA-L4", "Y")], [rule(GKE_MODEL, "Z")])
    assert rules_of(spec).unknown_models() == ["Z", "Y"]


def test_a_floor_is_a_number_that_the_memory_must_exceed():
    others = [rule(MEMORY, "${MIB}", operator="Gt"), rule(MEMORY, "5")]
    unrelated = [rule(MEMORY, "5", operator="NotIn"), rule("cores", "5", operator="Gt"), L4]
    rules = rules_of(requiring([*others, *unrelated, FLOOR]))
    assert (rules.memory_floors(), rules.other_memory_rules()) == ([FLOOR], others)
    assert rules.pairs_models_with_memory()
    assert not rules_of(requiring([FLOOR], [L4])).pairs_models_with_memory()


BY_FIELD = {"matchFields": [rule("metadata.name", "n")]}
ON_A = {"matchExpressions": [A]}


@pytest.mark.parametrize(
    ("spec", "left"),
    [
        ({"nodeSelector": {PRODUCT: "x", "a": "b"}}, {"nodeSelector": {"a": "b"}}),
        (requiring([L4], [T4, A]), {}),
        (requiring([L4, A, B], [T4, A]), requiring([A])),
        (requiring([L4, A, B], [B, A]), requiring([A, B])),
        (requiring([A], [A, B]), requiring([A], [A, B])),
        (
            {"affinity": affinity({}, {"matchExpressions": [L4, A], "matchFields": None})},
            {"affinity": affinity({}, {**ON_A, "matchFields": None})},
        ),
        (
            {"affinity": affinity({"matchExpressions": [L4], **BY_FIELD}, ON_A)},
            {"affinity": affinity(BY_FIELD, ON_A)},
        ),
        (preferring([L4], [T4, A]), preferring([A])),
        (preferring([L4]), {}),
        ({"affinity": {"nodeAffinity": {PREFERRED: [{"weight": 1}]}}},) * 2,
    ],
)
def test_removing_rules_leaves_the_same_other_conditions(spec, left):
    spec = clone(spec)
    remove_node_rules(spec, lambda each: each["key"] == PRODUCT, preferences_too=True)
    assert spec == left


def test_preferences_go_only_on_request():
    spec = preferring([L4])
    remove_node_rules(spec, lambda _: True, preferences_too=False)
    assert spec == preferring([L4])


@pytest.mark.parametrize(
    ("spec", "is_foreign"),
    [
        ({}, False),
        (requiring([GKE_L4, A], [GKE_L4]), True),
        (requiring([GKE_L4], [A]), False),
        (requiring([{**GKE_L4, "operator": "NotIn"}]), False),
        ({"nodeSelector": {GKE_MODEL: "x"}, **requiring([A])}, True),
    ],
)
def test_a_pod_is_tied_to_another_cloud_if_every_term_is(spec, is_foreign):
    assert has_foreign_label(spec, destination("eks")) is is_foreign


def test_soft_rules_exclude_or_prefer():
    spec = requiring([A, NOT_L4])
    spec["affinity"]["nodeAffinity"] |= preferring(None, [B])["affinity"]["nodeAffinity"]
    assert soft_rules(spec) == [NOT_L4, B]
