"""Merging the terms of a required node affinity."""

import pytest

from chartgen.gpu.node_affinity import merge_required_terms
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
