"""The maintainer's change and chartgen's are merged, in data and in text."""

import pytest

from chartgen.tree.merge import merge_values
from chartgen.tree.paths import ABSENT
from chartgen.tree.text_merge import line_finder, merge_lines, with_inserted_lines


def named(words):
    """Make a list like `env` from words such as a1, whose name is a and whose value is 1."""
    return [{"name": name, "value": value} for name, value in words.split()]


def lines(characters):
    return "".join(f"{each}\n" for each in characters)


@pytest.mark.parametrize(
    ("make", "mine", "base", "new", "merged"),
    [
        (int, 1, 0, 0, 1),
        (int, 0, 0, 2, 2),
        (int, 2, 0, 2, 2),
        (named, "a1 b0 c1 d0", "a0 b0 c0 d0", "x0 a0 y0 b2 c1", "x0 a1 y0 b2 c1"),
        (named, "b0 a0", "a0 b0", "a2 b0", "b0 a2"),
        (named, "b1 a0 m0", "a0 b0", "b0 a2", "b1 a2 m0"),
        (list, "Xbc", "abc", "abY", "XbY"),
        (lines, "Xbc", "abc", "abY", "XbY"),
    ],
)
def test_changes_in_different_places_are_merged(make, mine, base, new, merged):
    assert merge_values(make(mine), make(base), make(new)) == (make(merged), make(new), [])


@pytest.mark.parametrize(
    ("mine", "base", "new", "only_maps"),
    [
        (True, 0, 1, False),
        ({"a": 1}, {}, ABSENT, False),
        ("X\nb\n", "a", "a\nY\n", False),
        ("X\n", None, "Y\n", False),
        (named("a1"), named("a0"), named("a2"), False),
        (named("a1 b0"), named("a0 b0"), named("b0 a0"), False),
        (list("X"), list("a"), list("Y"), False),
        (list("X"), None, list("Y"), False),
        (list("Xbc"), list("abc"), list("abY"), True),
    ],
)
def test_in_a_conflict_the_maintainer_wins_and_the_base_stays(mine, base, new, only_maps):
    merged = merge_values({"k": mine}, {"k": base}, {"k": new}, ("p",), only_maps=only_maps)
    assert merged == ({"k": mine}, {"k": base}, [(("p", "k"), new)])


def test_keys_keep_the_maintainers_order_and_the_base_takes_the_new_one():
    mine, base, new = (dict.fromkeys(keys, 0) for keys in ("cam", "acg", "xayzc"))
    merged = merge_values(mine, base, new)
    assert ("".join(merged.data), "".join(merged.base)) == ("xcayzm", "xayzc")
    assert merge_values({"a": 1}, None, {"b": 1}) == ({"b": 1, "a": 1}, {"b": 1}, [])


def test_a_conflict_in_a_text_holds_back_only_its_own_lines():
    merged = merge_values(*map(lines, ("XbcdM.f", "abcde.f", "YbZde.f")))
    assert merged == (lines("XbZdM.f"), lines("abZde.f"), [((), lines("YbZdM.f"))])


@pytest.mark.parametrize(
    ("sides", "expected"),
    [
        (("X", "a", "a"), ("X", "X", "a")),
        (("a", "a", "Y"), ("Y", "Y", "Y")),
        (("X\0", "a\0", "Y\0"), ("X\0", "Y\0", "a\0")),
        (("\udcffbc", "abc", "abY"), ("\udcffbY", "\udcffbY", "abY")),
    ],
    ids=range(4),
)
def test_any_text_can_be_merged(sides, expected):
    assert merge_lines(*map(lines, sides)) == tuple(map(lines, expected))


@pytest.mark.parametrize(
    ("mine", "base", "new", "expected"),
    [
        ("1a2bc3", "abc", "XaYc", "X1a2Yc3"),
        ("aB", "ab", "ab", None),
        ("a", "ab", "ab", None),
        ("\udcff1a", "\udcffa", "X\udcffa", "X\udcff1a"),
        ("\fa1bc", "\fabc", "\fabXc", "\fa1bXc"),
    ],
    ids=range(5),
)
def test_inserted_lines_move_into_the_new_text(mine, base, new, expected):
    assert with_inserted_lines(*map(lines, (mine, base, new))) == (expected and lines(expected))


@pytest.mark.parametrize(
    ("new", "numbers"),
    [
        ("aXbcd", [1, 3, 4, 5]),
        ("ad", [1, 2, 2, 2]),
        ("aXYZd", [1, 2, 2, 5]),
        ("bcXd", [1, 1, 2, 4]),
    ],
)
def test_a_line_is_followed_through_a_change(new, numbers):
    assert list(map(line_finder(lines("abcd"), lines(new)), [1, 2, 3, 4])) == numbers
