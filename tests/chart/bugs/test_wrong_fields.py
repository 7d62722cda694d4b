"""Values that a template prints in the wrong field."""

import pytest

from chartgen.chart.bugs.symptoms import Bug
from chartgen.chart.bugs.wrong_fields import wrong_fields
from chartgen.diagnostics import diagnostic
from tests.chart.bugs.made_up import FILE
from tests.chart.bugs.reading import read

BOTH = {"args": {"command": ""}, "command": {"args": "", "command": ""}}


def found(*chart, **more):
    templates, reader, _ = read(*chart, **more)
    return list(wrong_fields(templates, reader))


def bug(name, field, line=1):
    return Bug(diagnostic("wrong-field", name=name, field=field), FILE, line, None)


@pytest.mark.parametrize(
    "group",
    [
        "livenessProbe readinessProbe startupProbe",
        "initialDelaySeconds periodSeconds timeoutSeconds",
        "failureThreshold successThreshold",
        "limits requests",
        "cpu memory",
        "minAvailable maxUnavailable maxSurge",
        "minReplicas maxReplicas",
        "relabelings metricRelabelings",
        "interval scrapeTimeout",
        "command args",
    ],
)
def test_a_value_is_printed_under_a_similar_field(group):
    field, *others = group.split()
    values = {"web": {field: {"a": None}}}
    for other in others:
        text = f"{field}:\n  a: {{{{ .Values.web.{other}.a }}}}"
        assert found(text, values) == [bug(f"web.{other}.a", field, 2)]
        assert found(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("args:\n{{- toYaml .Values.command | nindent 2 }}", [bug("command", "args", 2)]),
        ("args: {{ .Values.args | default .Values.command }}", []),
        ("args: {{ .Values.args.command }}", []),
        ("command:\n  args: {{ .Values.command }}", []),
        ("labels: {{ .Values.a.podAnnotations }}", [bug("a.podAnnotations", "labels")]),
        ("a:\n  annotations: {{ .Values.labels }}", [bug("labels", "annotations", 2)]),
        ("labels:\n  a: {{ .Values.annotations }}", []),
        ("labels: {{ .Values.annotations.a }}", []),
    ],
)
def test_a_value_belongs_under_the_field_that_it_is_named_after(text, expected):
    assert found(text, BOTH | {"args": {"command": "", "args": ""}}) == expected


def test_an_action_is_one_finding():
    assert len(found("labels: {{ .Values.annotations | default .Values.podAnnotations }}")) == 1


def test_a_librarys_helper_is_not_the_charts_fault():
    helper = '{{ define "a" }}\nlabels: {{ .Values.annotations }}{{ end }}'
    files = {"charts/b/Chart.yaml": "name: b", "charts/b/templates/_a.tpl": helper}
    assert found('{{ include "a" . }}', files=files) == []
