"""The search reaches each kind of branch, on a chart that is not attached."""

import pytest

from chartgen.chart.search import rounds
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
SCHEMA = '{"properties": {"v0": {"properties": {"mode": {"enum": ["plain", "odd"]}}}}}'
REACHED = {
    "a schema": (when('if ne .Values.mode "plain"'), {"values.schema.json": SCHEMA}),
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
    "index": (when('if index .Values "my-key"', 'if dig "x" "y" false .Values'), {}),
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
    "a list beside others": (
        "---\napiVersion: example.com/v1\nkind: Own\nmetadata: {name: a}\n"
        "items:\n- a\n{{ with .Values.more }}{{ toYaml . | nindent 0 }}\nhit: a\n{{ end }}",
        {},
    ),
}


def own_copy(text, number):
    """Give a template values and a helper of its own, so that many fit into one chart."""
    return text.replace(".Values", f".Values.v{number}").replace('"h"', f'"h{number}"')


@pytest.mark.slow
def test_each_kind_of_branch_is_reached_and_its_lines_are_recorded(tmp_path):
    files, values = {}, {}
    for number, (text, others) in enumerate(REACHED.values()):
        values[f"v{number}"] = OFF
        text = (MAP + text).replace("{name: a}", f"{{name: a{number}}}")
        files[f"templates/{number}.yaml"] = own_copy(text, number)
        for name, other in others.items():
            files[name] = files.get(name, "") + own_copy(other, number)
    chart = chart_with(tmp_path, "", values, **files)
    done = report(chart, "--update", expect=0)
    assert (done["coverage"]["missed"], done["findings"]) == ([], [])
    hits = {}
    for case in cases_of(chart):
        objects = read_yaml(shown(chart, case))
        hits[case] = {each["metadata"]["name"] for each in objects if "hit" in str(each)}
    assert hits["as-shipped/default"] == set()
    assert set().union(*hits.values()) == {f"a{number}" for number in range(len(REACHED))}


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
def test_what_plausible_values_break_is_a_finding(tmp_path):
    bodies = {
        "broken-yaml": "   bad: [",
        "key-twice": "  always: f1",  # Of the two lines, the one that names the value is shown.
        "template-fails": "  port: {{ .Values.missing.port }}",
    }
    files, values = {}, {"b": False}
    for number, (kind, body) in enumerate(bodies.items()):
        text = MAP.replace("{name: a}", f"{{name: {kind}}}") + when(f"if .Values.f{number}")
        files[f"templates/{kind}.yaml"] = text.replace(HIT, f"{body}\n")
        values[f"f{number}"] = False
    chart = chart_with(tmp_path, when("if .Values.b"), values, **files)
    findings = report(chart, "--update", expect=0)["findings"]
    assert sorted((each["kind"], each["line"], each["values"]) for each in findings) == [
        (kind, 7, {f"f{number}": True}) for number, kind in enumerate(bodies)
    ]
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


@pytest.mark.slow
def test_a_value_that_a_template_stops_reading_is_noticed(tmp_path):
    read = '  count: "{{ .Values.count }}"\n  name: {{ .Values.name | default "a" }}\n'
    read += "  mode: {{ .Values.mode }}\n"
    refusing = '  picky: {{ get (dict "one" "a") .Values.picky | required "Give one." }}\n'
    text = refusing + when("if .Values.b").replace(HIT, read)
    chart = chart_with(tmp_path, text, {**OFF, "picky": "one"})
    chartgen("snapshot", chart, "--update")
    before = read_files(chart)
    chartgen("snapshot", chart, "--update")
    assert read_files(chart) == before
    edit(chart / "templates/app.yaml", read, '  count: "1"\n  name: a\n  mode: plain\n')
    assert {each["field"]: each["cases"] for each in report(chart)["changes"]} == {
        f"data.{key}": ["options/other-values"] for key in ("count", "name", "mode")
    }
