import pytest

from chartgen.kube.names import generalise, glob_matches, literal_pattern


@pytest.mark.parametrize(
    ("names", "pattern"),
    [
        ("a-b a-b", "a-b"),
        ("a-b-x-c-d a-b-y-z-c-d", "a-b-*-c-d"),
        ("x-a-x y-a-y", "*"),
        ("a a-b", "a*"),
        ("a-b a-x-b", "a*b"),
        ("a-a a", "a*"),
    ],
)
def test_a_glob_keeps_the_words_that_all_names_start_and_end_with(names, pattern):
    assert generalise(names.split()) == pattern


def test_only_a_star_is_special_in_a_glob():
    names = ["[a]?xy", "a?", "[a]x", "[A]?"]
    assert [name for name in names if glob_matches("[a]?*", name)] == ["[a]?xy"]


def test_a_literal_pattern_escapes_only_what_it_must():
    assert literal_pattern("a.b/c-d:e_+(") == r"a[.]b/c-d:e_\+\("
