"""Guessing from a template's text which values turn a workload on."""

import pytest

from chartgen.commands.attach.switches import defines_in, guesses, paths_in, workload_starts

KIND = "\nkind: Job\n"


def under(condition):
    return f"{{{{ if {condition} }}}}{KIND}{{{{ end }}}}"


def guessed(text, values=None, helpers=None):
    [start] = workload_starts(text, ["Job"])
    switches = guesses(text, start, helpers or {}, values or {})
    return [{".".join(path): value for path, value in each.items()} for each in switches]


@pytest.mark.parametrize(
    ("text", "starts"),
    [
        ("kind: Job\nkind: Service\n  kind: Job\n", [("Job", 0)]),
        ("\"kind\":\t\"Job\"\n'kind': 'Job'", [("Job", 0), ("Job", 14)]),
        ('a\nkind: {{ include "k" . }}', [("", 2)]),
        ('{{ include "a" . }}{{ template "b" . }}', [("", 22)]),
        ('{{ include "a" . }} included x', [("", 3)]),
        ('kind: Service\n{{ include "a" . }}', []),
        ("a: b", []),
    ],
)
def test_a_workload_starts_at_a_kind_or_else_at_the_last_include(text, starts):
    assert workload_starts(text, ["Job"]) == starts


def test_each_way_to_read_a_value_is_understood():
    text = '.Values.a.b (.Values.c).d index .Values "e-f" "g" | (index .Values "h").i.j .Value.k'
    assert paths_in(text) == [("a", "b"), ("c", "d"), ("e-f", "g"), ("h", "i", "j")]


def test_defines_are_collected_from_the_files_that_parse():
    texts = ['{{ define "a" }}x{{ end }}{{ define "b" }}y{{ end }}', '{{ define "broken" }}']
    assert defines_in(texts) == {"a": "x", "b": "y"}


@pytest.mark.parametrize(
    ("condition", "values", "expected"),
    [
        (".Values.a.b", {}, [{"a.b": True}]),
        ("not .Values.a", {"a": True}, [{"a": False}]),
        ("or .Values.a .Values.a", {"a": False}, [{"a": True}]),
        (".Values.a", {"a": "text"}, []),
        ('eq .Values.a "x"', {"a": "y"}, [{"a": "x"}]),
        ('ne "x" (lower .Values.a)', {"a": "y"}, [{"a": "x"}]),
        ('eq (lower .Values.a) "x"', {"a": "y"}, [{"a": "x"}]),
        ('eq .Values.a "x"', {"a": "x"}, []),
        ('eq .Values.a "x"', {"a": 1}, []),
        ('eq .Values.a "x"', {}, [{"a": "x"}, {"a": True}]),
        (".Values.kind", {"kind": "Pod"}, [{"kind": "Job"}]),
        (".Values.a.runType", {"a": {"runType": "pod"}}, [{"a.runType": "job"}]),
        (".Values.mode", {"mode": "pod"}, [{"mode": "job"}]),
        (".Values.mode", {"mode": 1}, []),
        (
            'and .Values.a (not .Values.b) (eq .Values.c "x")',
            {"b": True},
            [{"c": "x"}, {"a": True}, {"b": False}, {"c": True}, {"a": True, "c": "x"}],
        ),
    ],
)
def test_a_condition_suggests_values(condition, values, expected):
    assert guessed(under(condition), values) == expected


@pytest.mark.parametrize(
    ("form", "longest"),
    [('eq {} .Values.a "x"', 11), ('eq .Values.a {} "x"', 28), ('eq "x" {} .Values.a', 11)],
)
def test_the_sides_of_a_comparison_must_be_close(form, longest):
    near, far = (under(form.format("f" * gap)) for gap in (longest, longest + 1))
    assert (guessed(near, {"a": "y"}), guessed(far, {"a": "y"})) == ([{"a": "x"}], [])


def test_a_kind_that_is_not_literal_is_no_guess():
    assert guessed(under(".Values.kind").replace("Job", "{{ . }}"), {"kind": "Pod"}) == []


def test_twelve_single_guesses_are_followed_by_all_together():
    keys = "abcdefghijklm"
    text = under("and " + " ".join(f".Values.{key}" for key in keys))
    assert guessed(text) == [*({key: True} for key in keys[:12]), dict.fromkeys(keys, True)]


def test_only_the_conditions_that_lead_to_the_workload_count():
    text = (
        "{{ if .Values.before }}{{ end }}{{ if .Values.a }}{{ else if .Values.b }}"
        + KIND
        + "{{ else if .Values.later }}{{ end }}{{ if .Values.after }}{{ end }}"
    )
    assert guessed(text, {"a": True}) == [{"a": False}, {"b": True}]


def test_variables_and_helpers_are_followed_two_levels_deep():
    helpers = {"one": '.Values.b template "two"', "two": '.Values.c include "far"'}
    helpers["far"] = ".Values.d"
    text = "{{ $on := false }}\n{{ $on = .Values.a }}\n{{ $x := .Values.e }}\n"
    text += under('or $on (include "one" .) (include "unknown" .)')
    got = guessed(text, dict.fromkeys("abcde", True), helpers)
    assert got == [{"a": False}, {"b": False}, {"c": False}]
    assert guessed("{{ $on := .Values.a }}\n" + under("$on")) == [{"a": True}]
