"""The search reaches each kind of branch, on a chart that is not attached."""

import pytest

from chartgen.chart.search import rounds
from chartgen.chart.search.comments import commented_examples
from chartgen.files.yaml import dump
from tests.support.builders import edit, read_files, write_chart
from tests.support.snapshots import report, shown
from tests.support.tools import chartgen, read_yaml

MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  always: a\n"
HIT = "  hit: a\n"
REFUSAL = '{{ fail "no" }}{{ end }}'


def chart_with(folder, text, values=None, **more):
    files = {"templates/app.yaml": MAP + text, "values.yaml": dump(values or {}), **more}
    return write_chart(folder, {".helmignore": "/snapshots/\n", **files})


def when(*conditions):
    return (
        "".join(f"{{{{ {each} }}}}\n" for each in conditions)
        + HIT
        + "{{ end }}\n" * len(conditions)
    )


def cases_of(chart):
    return chartgen("snapshot", chart, "--list").out.split()


def helper(text):
    return {"templates/_helpers.tpl": '{{- define "h" -}}' + text + "{{- end -}}"}


OFF = {"a": {"enabled": False}, "b": False, "mode": "plain", "count": 1, "items": [], "name": ""}
REACHED = {
    "nested": (when("if .Values.a.enabled", "if .Values.b"), {}),
    "compound": (when("if and (or .Values.b .Values.name) (not .Values.mode)"), {}),
    "a word": (when('if eq .Values.mode "ha"'), {}),
    "a word of a list": (when('if has .Values.mode (list "ha" "big")'), {}),
    "an else": (
        '{{ if eq .Values.mode "plain" }}{{ else if .Values.b }}{{ else }}\n' + HIT + "{{ end }}",
        {},
    ),
    "a number": (when("if gt (int .Values.count) 3"), {}),
    "a length": (when("if gt (len .Values.items) 1"), {}),
    "with": (when("with .Values.tls", "if .secret"), {}),
    "range": (when("range .Values.items", "range .paths", 'if eq .kind "exact"'), {}),
    "a map": (when("range $name, $each := .Values.jobs", "if $each.enabled"), {}),
    "a variable": (
        "{{ $on := false }}{{ if .Values.b }}{{ $on = true }}{{ end }}" + when("if $on"),
        {},
    ),
    "a default": (when('if eq (.Values.name | default "a") "b"'), {}),
    "a type": (when('if kindIs "map" .Values.name'), {}),
    "index": (when('if index .Values "my-key"', 'if dig "x" "y" false .Values.AsMap'), {}),
    "an API": (when('if .Capabilities.APIVersions.Has "example.com/v1"'), {}),
    "a version": (when('if semverCompare "<1.30-0" .Capabilities.KubeVersion.Version'), {}),
    "an upgrade": (when("if .Release.IsUpgrade"), {}),
    "a helper's result": (when('if include "h" .'), helper("{{ if .Values.b }}true{{ end }}")),
    "a helper without the root": (
        '{{ dict "of" .Values.a | include "h" | nindent 2 }}',
        helper("{{ with .of }}{{ if $.of.enabled }}hit: a{{ end }}{{ end }}"),
    ),
    "required": (
        '{{ if .Values.b }}{{ $_ := required "no" .Values.name }}\n' + HIT + "{{ end }}",
        {},
    ),
    "fail": (
        when("if .Values.b"),
        {"templates/NOTES.txt": "{{ if and .Values.b (not .Values.name) }}" + REFUSAL},
    ),
    "a schema": (
        when('if ne .Values.mode "plain"'),
        {"values.schema.json": '{"properties": {"mode": {"enum": ["plain", "odd"]}}}'},
    ),
    "a list beside others": (
        "---\napiVersion: example.com/v1\nkind: Own\nmetadata: {name: a}\n"
        "items:\n- a\n{{ with .Values.more }}{{ toYaml . | nindent 0 }}\nhit: a\n{{ end }}",
        {},
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", REACHED)
def test_a_branch_is_reached_and_its_lines_are_recorded(tmp_path, name):
    text, files = REACHED[name]
    chart = chart_with(tmp_path, text, OFF, **files)
    done = report(chart, "--update", expect=0)
    assert (done["coverage"]["missed"], done["findings"]) == ([], [])
    assert "hit:" not in shown(chart, "as-shipped/default")
    assert any("hit:" in shown(chart, case) for case in cases_of(chart))


def test_cases_that_do_not_interfere_are_merged_and_named(tmp_path):
    flags = "".join(f"{{{{ if .Values.f{n} }}}}\n  f{n}: a\n{{{{ end }}}}" for n in range(6))
    chart = chart_with(tmp_path, flags, {f"f{n}": False for n in range(6)})
    chartgen("snapshot", chart, "--update")
    assert cases_of(chart) == ["as-shipped/default", "options/f0,f1,+4"]


@pytest.mark.slow
def test_a_search_is_repeatable_and_a_small_edit_keeps_the_cases(tmp_path):
    text = when("if .Values.b") + '{{ if eq .Values.mode "ha" }}{{ else if .Values.name }}{{ end }}'
    one, other = (chart_with(tmp_path / name, text, OFF) for name in "ab")
    chartgen("snapshot", one, "--update", "--jobs", "1")
    for _ in range(2):
        chartgen("snapshot", other, "--update", env={"PYTHONHASHSEED": "7"})
        assert read_files(one) == read_files(other)
    before = cases_of(one)
    edit(
        one / "templates/app.yaml",
        "data:\n",
        "data:\n{{ if .Values.a.enabled }}\n  new: a\n{{ end }}\n",
    )
    said = chartgen("snapshot", one, expect=1).out
    assert "No case reaches 1 new branch" in said and "app.yaml:5: if .Values.a.enabled" in said
    chartgen("snapshot", one, "--update")
    assert cases_of(one) == [*before, "options/a.enabled"]


@pytest.mark.slow
def test_the_charts_own_refusal_is_recorded(tmp_path):
    chart = chart_with(tmp_path, '{{ if .Values.b }}{{ "no" | fail }}{{ end }}', OFF)
    done = report(chart, "--update", expect=0)
    assert (done["coverage"]["reached"], done["findings"]) == (1, [])
    assert shown(chart, "options/b") == "error: chart-refused\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "kind", "line"),
    [
        ("   bad: [", "broken-yaml", 7),
        ("  always: b", "key-twice", 7),
        ("  port: {{ .Values.missing.port }}", "template-fails", 7),
    ],
)
def test_what_plausible_values_break_is_a_finding(tmp_path, body, kind, line):
    text = f"{{{{ if .Values.b }}}}\n{body}\n{{{{ end }}}}\n" + when("if .Values.a.enabled")
    chart = chart_with(tmp_path, text, OFF)
    [finding] = report(chart, "--update", expect=0)["findings"]
    assert (finding["kind"], finding["line"], finding["values"]) == (kind, line, {"b": True})
    assert any("hit:" in shown(chart, case) for case in cases_of(chart))


def test_the_search_says_when_its_budget_is_used_up(tmp_path, monkeypatch):
    monkeypatch.setattr(rounds, "MAX_SEARCH_RENDERS", 0)
    said = chartgen("snapshot", chart_with(tmp_path, when("if .Values.b"), OFF), "--update").out
    assert "The search used up its" in said and "reach 0 of 1 branches" in said


def test_a_commented_example_is_the_sample(tmp_path):
    chart = chart_with(tmp_path, "{{ with .Values.more }}{{ toYaml . | nindent 2 }}{{ end }}")
    (chart / "values.yaml").write_text("more: {}\n  # colour: green\n")
    chartgen("snapshot", chart, "--update")
    assert read_yaml(shown(chart, cases_of(chart)[1]))[0]["data"]["colour"] == "green"


def test_examples_in_each_style_of_comment():
    text = """\
a:
  ## Some words.
  ## e.g:
  ## list:
  ##   - name: x
  list: []
  other: []
  # - z
  # port: 80
"""
    found = commented_examples(text)
    assert found["a",] == {"list": [{"name": "x"}]}
    assert commented_examples(text.replace("  # port: 80\n", ""))["a", "other"] == ["z"]
    assert commented_examples(text.replace("  # - z\n", ""))["a", "port"] == 80


@pytest.mark.slow
@pytest.mark.parametrize(
    ("read", "fixed"),
    [
        ("{{ .Values.count }}", "1"),
        ('{{ .Values.name | default "a" }}', "a"),
        ("{{ .Values.mode }}", "plain"),
    ],
)
def test_a_value_that_a_template_stops_reading_is_noticed(tmp_path, read, fixed):
    refusing = '  picky: {{ get (dict "one" "a") .Values.picky | required "Give one." }}\n'
    text = refusing + when("if .Values.b").replace("hit: a", f'hit: "{read}"')
    chart = chart_with(tmp_path, text, {**OFF, "picky": "one"})
    chartgen("snapshot", chart, "--update")
    before = read_files(chart)
    chartgen("snapshot", chart, "--update")
    assert read_files(chart) == before
    edit(chart / "templates/app.yaml", read, fixed)
    (change,) = report(chart)["changes"]
    assert (change["field"], change["cases"]) == ("data.hit", ["options/other-values"])
