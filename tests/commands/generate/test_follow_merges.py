"""The merges of text, data and YAML behind `generate --from`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartgen.commands.generate.yaml_merge import merge_yaml
from chartgen.diagnostics import ChartgenError
from chartgen.files.yaml import dump, load_map
from chartgen.tree.merge import merge_values
from chartgen.tree.paths import canonical
from chartgen.tree.text_merge import merge_lines
from tests.support.sampling import examples


def lines(letters):
    return "".join(f"{each}\n" for each in letters)


def env(**variables):
    return [{"name": name, "value": value} for name, value in variables.items()]


def test_lines_that_do_not_clash_follow_and_only_the_clash_comes_up_again():
    merged = merge_lines(lines("MbcdefghN"), lines("abcdefghi"), lines("XbcdYfghi"))
    assert merged == (lines("MbcdYfghN"), lines("XbcdYfghN"), lines("abcdYfghi"))
    later = merge_lines(merged.text, merged.base, lines("XbcdZfghi"))
    assert (later.text, later.other) == (lines("MbcdZfghN"), lines("XbcdZfghN"))


def test_a_text_that_is_not_utf_8_or_has_a_zero_byte_keeps_the_edit():
    assert merge_lines(lines("\udce9bcd"), lines("abcd"), lines("abcX")).text == lines("\udce9bcX")
    merged = merge_lines(lines("\0bcd"), lines("abcd"), lines("abcX"))
    assert merged == (lines("\0bcd"), lines("abcX"), lines("abcd"))


def test_a_list_of_named_items_merges_by_name():
    merged = merge_values(env(A=1, M=1, B=1, C=1), env(A=1, B=1, C=1), env(N=1, A=2, B=1))
    assert (merged.data, merged.conflicts) == (env(N=1, A=2, M=1, B=1), [])


def test_other_lists_merge_item_by_item():
    base = ["--model", "a", "--port", 80]
    merged = merge_values([*base, "--eager"], base, ["--model", "b", "--port", 80])
    assert (merged.data, merged.conflicts) == (["--model", "b", "--port", 80, "--eager"], [])
    assert merge_values(["m"], ["a"], ["b"]) == (["m"], ["a"], [((), ["b"])])


def test_a_changed_order_or_item_is_not_dropped_in_silence():
    for new in (env(B=1, A=1), env(A=3, B=1), env(B=1)):
        merged = merge_values(env(A=2, B=1), env(A=1, B=1), new)
        assert (merged.data, merged.conflicts) == (env(A=2, B=1), [((), new)])


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_comments_order_and_edits_stay_and_new_keys_bring_their_comments(newline):
    base = "# A.\na: 1\n\n# B.\nb:\n  x: 1\n  text: |\n    1\n    2\n    3\n\n# C.\nc: 1\n"
    mine = "# B.\nb:\n  x: 1  # Why.\n  text: |\n    # M\n    2\n    3\n# Mine.\na: 5\n# C.\nc: 1\n"
    new = "# N.\nnew: 1\n\n# A.\na: 1\n\n# B.\nb:\n  x: 2\n  text: |\n    1\n    2\n    4\n"
    merged = merge_yaml(mine.replace("\n", newline), base, new, "values.yaml")
    assert merged.text == (
        "# N.\nnew: 1\n# B.\nb:\n  x: 2  # Why.\n  text: |\n    # M\n    2\n    4\n# Mine.\na: 5\n"
    ).replace("\n", newline)
    assert (merged.base, merged.conflicts) == (new, [])


def test_an_option_in_a_comment_follows_above_the_keys_that_only_the_chart_has():
    base, new = "a:\n  x: 1\n  # y: 1\n", "a:\n  x: 1\n  # y: 1\n\nb:\n  x: 1\n  # z: 1\n"
    assert merge_yaml(f"{base}\ngpu: 1\n", base, new, "").text == f"{new}\ngpu: 1\n"


def test_a_key_that_both_sides_add_in_different_places_is_there_once():
    base = "a: 1\nb: 1\nc: 1\n"
    assert merge_yaml(f"x: 1\n{base}", base, f"{base}x: 1\n", "").text == f"x: 1\n{base}"


def test_a_value_with_an_anchor_that_nothing_uses_follows():
    merged = merge_yaml("a: &one 1\nb: 3\n", "a: 1\nb: 1\n", "a: 2\nb: 1\n", "values.yaml")
    assert load_map(merged.text, "") == {"a": 2, "b": 3}


@pytest.mark.parametrize(
    ("mine", "data"),
    [
        ("<<: {a: 1}\nb: 3\n", {"a": 2, "b": 3}),
        ("{a: 1, b: 3}\n", {"a": 2, "b": 3}),
        ("# No keys.\n", {}),
    ],
)
def test_an_unusual_layout_follows(mine, data):
    assert load_map(merge_yaml(mine, "a: 1\nb: 1\n", "a: 2\nb: 1\n", "").text, "") == data


def test_a_change_to_a_value_that_an_alias_shares_is_refused():
    with pytest.raises(ChartgenError):
        merge_yaml("a: &one 1\nb: *one\n", "a: 1\nb: 1\n", "a: 2\nb: 1\n", "values.yaml")


LEAVES = st.sampled_from([0, False, "", "on", None, [], [1], {}, env(A=1), "a\n# b\n", "a\nc\n"])
KEYS = st.sampled_from(["a", "b", "c.d"])
TREES = st.dictionaries(KEYS, LEAVES | st.dictionaries(KEYS, LEAVES), min_size=1)


@pytest.mark.slow
@given(TREES, TREES, TREES)
@examples(15)
def test_the_text_holds_the_merged_data_and_a_second_merge_changes_nothing(mine, base, new):
    merged = merge_yaml(dump(mine), dump(base), dump(new), "values.yaml")
    assert canonical(load_map(merged.text, "")) == canonical(merge_values(mine, base, new).data)
    again = merge_yaml(merged.text, merged.base, dump(new), "values.yaml")
    assert (again.text, again.base) == (merged.text, merged.base)
    assert dict(again.conflicts) == dict(merged.conflicts)
