"""Reading, extending and merging the terms of a required node affinity."""

import pytest

from chartgen.gpu.node_affinity import (
    merge_required_terms,
    require_nodes,
    required_terms,
    selector_as_term,
    values_of,
)
from chartgen.kube.kinds import Pool
from tests.gpu.tools import rule, term
from tests.support.builders import affinity

A, B = term(rule("pool", "a")), term(rule("pool", "b", "a"))


@pytest.mark.parametrize(
    ("terms", "merged"),
    [
        ([A, B], [term(rule("pool", "a", "b"))]),
        ([A, term(rule("pool"))], [A]),
        ([term(rule("pool", "a", "a"))], None),
        ([A, {}], None),
        ([A, term(rule("zone", "b"))], None),
        ([A, term(rule("pool", "b", operator="NotIn"))], None),
        ([A, term(rule("pool", "b"), rule("zone", "b"))], None),
        ([A, {**B, "matchFields": [rule("metadata.name", "n")]}], None),
    ],
)
def test_terms_merge_only_if_each_lists_values_of_the_same_label(terms, merged):
    spec = {"affinity": affinity(*terms)}
    merge_required_terms(spec)
    assert spec == {"affinity": affinity(*(merged or terms))}


def test_each_term_that_matches_a_node_is_paired_with_each_new_one():
    a, b, c = rule("a", "1"), rule("b", "1"), rule("c", "1")
    named = {"matchFields": [rule("metadata.name", "n")]}
    spec = {"affinity": affinity({}, term(a), named)}
    require_nodes(Pool("", {}, {}, spec), [[a, b], [c]])
    paired = [term(a, b), term(a, c), named | term(a, b), named | term(c)]
    assert spec == {"affinity": affinity({}, *paired)}
    assert required_terms(spec) == [[], [a, b], [a, c], [a, b], [c]]


def test_every_label_of_a_selector_and_every_value_is_read():
    spec = {"nodeSelector": {"a": "1", "b": "2"}}
    assert selector_as_term(spec) == [rule("a", "1"), rule("b", "2")]
    assert (values_of(rule("a", 1, "b")), values_of({"values": "ab"})) == (["1", "b"], [])
