"""A marked copy of a chart prints what the chart prints, and tells which branches Helm ran."""

import pytest

from chartgen.chart.coverage.branches import ChartTemplates
from chartgen.chart.coverage.measuring import MeasuredChart, Subchart
from chartgen.files.yaml import load_documents
from chartgen.helm.scratch import Trial
from tests.chart.bugs.made_up import CONFIG, FILE, measured, package_of, scratch, when

HELPERS = """\
{{- define "empty" }}{{ end }}
{{- define "dot" }}{{ if .a -}}  {{ .a }}{{ $.a }}{{ else if .b }}{{ .b }}{{ else }}{{ . }}{{ end }}
{{- with .c }}{{ .d }}{{ end }}{{ range .e }} {{ . }}{{ end }}{{ end }}
{{- define "late" }}{{ if .Values.late }}late{{ end }}{{ end }}
"""
CALLS = """\
  a: "{{ include "empty" . }}|{{ template "dot" }}|{{ template "dot" dict "a" 1 }}"
  b: "{{ dict "b" 2 | include "dot" }}|{{ include "dot" (dict "c" (dict "d" 3) "e" (list 4)) }}"
  c: "{{ include "dot" (dict "a" (include "dot" (dict "b" 5))) }}|{{ include (print "late") . }}"
  d: {{ include "late" . }}
{{- if .Values.stop }}{{ if true }}{{ fail "no" }}{{ end }}{{ end }}
"""


def actions(branches):
    return sorted(branch.action for branch in branches)


def data_in(text):
    return [each.data for each in load_documents(text, "") if each.data]


@pytest.fixture(scope="module")
def chart():
    files = {
        "templates/_h.tpl": HELPERS,
        "templates/ignored.yaml": when("ignored"),
        ".helmignore": "ignored.yaml\n",
    }
    return measured(CONFIG + CALLS, {"late": True}, files=files)


def test_the_marks_change_no_output_and_record_each_branch(chart):
    assert data_in(chart.usual.text) == data_in(chart.plain.text(Trial()))
    missed = set(chart.branches) - chart.usual.reached
    assert (len(chart.branches), actions(missed)) == (8, ["if .Values.stop", "if true"])
    assert (chart.is_ignored("templates/ignored.yaml"), chart.is_ignored(FILE)) == (True, False)


def test_a_render_reports_its_inputs_and_is_done_once(chart):
    trial, runs = Trial(values={"a": 1}, kube_version="1.29.3", api_versions=("x/v1",)), chart.runs
    run = chart.render(trial)
    assert (run.values, run.kube_version, run.helm) == ({"late": True, "a": 1}, "1.29.3", "3")
    assert "x/v1" in run.api_versions
    assert chart.render(trial) is run
    assert (chart.runs, chart.trials[trial.key]) == (runs + 1, trial)


def test_a_refusal_reaches_only_the_branch_that_refuses(chart):
    run = chart.render(Trial(values={"stop": True}))
    assert (run.text, actions(run.reached)) == ("", ["if true"])


def test_no_template_counts_as_ignored_in_a_chart_that_does_not_render():
    assert actions(measured(when("a") + "{{ .Values.b.c }}").branches) == ["if .Values.a"]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({}, {"use": True}),
        ({"a": 1, "global": {"b": 2}}, {"sub": {"a": 1}, "global": {"b": 2}, "use": True}),
    ],
)
def test_a_subcharts_values_go_under_its_key_except_the_global_ones(values, expected):
    trial = Subchart("charts/s/", "sub", {"use": True}).of_parent(Trial("x", values))
    assert trial == Trial("x", expected)


def test_a_subchart_is_measured_inside_its_parent_unless_it_is_switched_off():
    dependency = "dependencies: [{name: s, version: 1.0.0, alias: sub, condition: sub.enabled}]"
    files = {
        "Chart.yaml": f"apiVersion: v2\nname: app\nversion: 1.0.0\n{dependency}",
        "charts/s/Chart.yaml": "apiVersion: v2\nname: s\nversion: 1.0.0",
        f"charts/s/{FILE}": when("a"),
    }
    parent = package_of(files=files)
    templates = ChartTemplates(parent.subcharts[0])
    chart = MeasuredChart(scratch(parent), templates, Subchart("charts/s/", "sub", {}))
    assert chart.folder == "charts/sub/"
    assert actions(chart.render(Trial(values={"a": 1})).reached) == ["if .Values.a"]
    error = chart.render(Trial(values={"enabled": False})).error
    assert error.output == "execution error at: it is not rendered"


def test_a_helper_keeps_its_argument_in_an_else_and_is_followed_from_a_condition():
    helper = '{{ define "h" }}{{ range .no }}{{ else }}{{ .a.b }}{{ end }}{{ end }}'
    call = '{{ with include "h" .Values }}k: {{ . }}{{ end }}'
    chart = measured(helper + call, {"a": {"b": 1}})
    assert data_in(chart.usual.text) == [{"k": 1}]
    assert actions(set(chart.branches) - chart.usual.reached) == ["range .no"]
