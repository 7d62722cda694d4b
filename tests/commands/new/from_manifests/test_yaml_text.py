"""Data and template nodes as text."""

import pytest

from chartgen.commands.new.from_manifests.nodes import (
    Action,
    Block,
    Entries,
    Guarded,
    Lines,
    extended,
    lookup,
    move_after,
)
from chartgen.commands.new.from_manifests.yaml_text import data_lines
from tests.commands.new.from_manifests.builders import text_of
from tests.commands.new.test_new_from import AWKWARD
from tests.support.tools import read_yaml


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("b", "b"),
        ("on", '"on"'),
        ('"b', r'"\"b"'),
        (1, "1"),
        (True, "true"),
        (None, "null"),
        ({}, "{}"),
        ([], "[]"),
        ("b{{", 'b{{ "{{" }}'),
        ('\t"\\', r'"\t\"\\"'),
        ("<no value>", r'"\x3cno value>"'),
        ("\uffff\U000e0001é", r'"\uffff\U000e0001é"'),
        ("b\n\n\tc{{\n", '|\n  b\n\n  \tc{{ "{{" }}'),
        ("b\nc", "|-\n  b\n  c"),
        (" b\nc", r'" b\nc"'),
        ("b\n\n", r'"b\n\n"'),
        ("b\nc ", r'"b\nc "'),
        ("b\nc\t", r'"b\nc\t"'),
        (Action("{{ b }}"), "{{ b }}"),
    ],
)
def test_a_scalar_is_written_so_that_helm_and_yaml_keep_it(value, text):
    assert text_of({"a": value}) == f"a: {text}\n"


def test_awkward_keys_and_texts_are_read_back():
    tree = {text: [text, {"a": text}] for text in AWKWARD}
    assert read_yaml("\n".join(data_lines(tree)) + "\n") == [tree]


def test_a_long_key_is_quoted_and_braces_in_a_key_stay_text():
    plain, long = "a" * 100, "a" * 101
    assert (
        text_of({plain: 1, long: 1, "a{{": 1}) == f'{plain}: 1\n"{long}": 1\na{{{{ "{{{{" }}}}: 1\n'
    )


@pytest.mark.parametrize(
    ("first", "lines"),
    [
        (1, ["- a: 1"]),
        (Block("b"), ["- a:", "    {{- b | nindent 4 }}"]),
        (Guarded("if b", 1), ["-", "  {{- if b }}", "  a: 1", "  {{- end }}"]),
        (Entries("b"), ["-", "  {{- b | nindent 2 }}"]),
        (Lines(("b", "c")), ["-", "  b", "  c"]),
    ],
)
def test_only_an_entry_that_is_always_there_follows_the_dash(first, lines):
    assert text_of([{"a": first, "z": 2}]).splitlines() == [*lines, "  z: 2"]


def test_a_key_that_is_no_identifier_is_read_with_index():
    assert lookup(("a", "b-c", "é", "d")) == '(index (index .Values.a "b-c") "é").d'


def test_an_empty_collection_stays_one_until_it_is_extended():
    assert extended([1], [2], "c") == [1, 2]
    assert text_of(extended([], [2], "c")) == "{{- if not (c) }}\n[]\n{{- end }}\n- 2\n"
    assert text_of(extended({}, {"a": 2}, "c")) == "{{- if not (c) }}\n{}\n{{- end }}\na: 2\n"


@pytest.mark.parametrize(
    ("key", "earlier", "order"), [("c", "a", "acb"), ("c", "x", "cab"), ("x", "a", "abc")]
)
def test_a_key_moves_after_another_or_to_the_start(key, earlier, order):
    parent = dict.fromkeys("abc")
    move_after(parent, key, earlier)
    assert "".join(parent) == order
