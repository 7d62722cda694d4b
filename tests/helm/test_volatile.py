"""The fields that differ between two renders are found and masked."""

import pytest

from chartgen.helm.program import Sourced
from chartgen.helm.volatile import Volatile, differing_paths, find_volatile, mask_volatile


def rendered(data=None, name="a", source="t", kind="ConfigMap"):
    return Sourced(source, {"kind": kind, "metadata": {"name": name}, "data": data})


def field(*path, **fields):
    return Volatile("t", "ConfigMap", path, **fields)


@pytest.mark.parametrize(
    ("old", "new", "path", "form"),
    [
        ({"a": "id 1", "b": 1}, {"a": "id 2", "b": 1}, ("data", "a"), "id (masked)"),
        (1, "id 2", ("data",), "(masked)"),
        ("id 1", 2, ("data",), "(masked)"),
        ({"a": 1}, {"b": 1}, ("data",), "(masked)"),
        ({"a": 1}, 2, ("data",), "(masked)"),
    ],
)
def test_a_field_that_differs_is_found_with_its_form(old, new, path, form):
    assert find_volatile([rendered(old)], [rendered(new)]) == {field(*path, name="a", form=form)}


def test_a_random_name_becomes_a_pattern_without_the_stable_names():
    stable = [rendered(name="a-kept"), rendered(name="b"), rendered(name="a-other", source="u")]
    found = find_volatile([rendered(name="a-1"), *stable], [rendered(name="a-2"), *stable])
    assert found == {field("metadata", "name", name="a-*", but=("a-kept",), form="a-(masked)")}


def test_a_mask_is_for_its_own_template_kind_and_names():
    others = [
        rendered(1, source="u"),
        rendered(1, kind="Secret"),
        rendered(1, "b"),
        rendered(1, "ab"),
    ]
    own = rendered(1)
    masked = mask_volatile([own, *others], [field("data", name="a*", but=("ab",)), field()])
    assert (masked, own) == ([rendered("(masked)"), *others], rendered(1))


@pytest.mark.parametrize(
    ("data", "path", "expected"),
    [
        ([1, 2], (1,), [1, "(masked)"]),
        ([{"v": 1}, {"name": "n", "v": 2}], ("n", "v"), [{"v": 1}, {"name": "n", "v": "(masked)"}]),
        ({"a": 1}, ("b",), {"a": 1}),
        ("ab", ("a",), "ab"),
    ],
)
def test_a_path_leads_through_keys_positions_and_names(data, path, expected):
    assert mask_volatile([rendered(data)], [field("data", *path)]) == [rendered(expected)]


def test_the_longest_form_that_matches_wins_and_then_the_first_in_the_alphabet():
    forms = ["(masked)", "a(masked)", "(masked)z", "other (masked)"]
    fields = [field("data", form=form) for form in forms]
    assert mask_volatile([rendered("a-z")], fields) == [rendered("(masked)z")]
    assert mask_volatile([rendered("a-z")], fields[-1:]) == [rendered("a-z")]


def test_only_the_top_is_split_although_its_keys_differ():
    assert differing_paths({"a": {"x": 1}}, {"a": {"y": 1}, "b": 1}) == [("a",), ("b",)]
