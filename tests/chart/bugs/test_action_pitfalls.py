"""The known mistakes that a single action shows."""

import pytest

from chartgen.chart.bugs.action_pitfalls import action_pitfalls
from chartgen.chart.coverage.branches import NOTES, Template
from chartgen.chart.go_tree import parse
from chartgen.diagnostics import diagnostic

DEFAULTS = {"on": True, "one": 1, "unset": None, "cache": {"enabled": False, "size": 1}}
DEFAULTS |= {"flat": {"enabled": "no"}, "url": "", "URL": ""}
KUBE = ".Capabilities.KubeVersion"
TRUE_IF_UNSET = """automountServiceAccountToken enableServiceLinks allowPrivilegeEscalation
allocateLoadBalancerNodePorts hostUsers"""
POSITIVE_IF_UNSET = """replicas revisionHistoryLimit backoffLimit successfulJobsHistoryLimit
failedJobsHistoryLimit"""
SECRET = "kind: Secret\n"


def found(text, name="templates/a.yaml"):
    return [each for each, _ in action_pitfalls(Template(name, text, parse(text)), DEFAULTS)]


def call(action, before=""):
    return f"{before}{{{{ {action} }}}}"


def guarded(field, condition="if .Values.a.b", printed=".Values.a.b", rest=""):
    return f"{call(condition)}\n  {field}: {call(printed)}\n{rest}{call('end')}"


SWAPPED, FALSE, ZERO = (
    diagnostic(code, name="a.b") for code in ("default-swapped", "false-ignored", "zero-ignored")
)
SWITCH = diagnostic("switch-not-tested", name="cache")
INT = diagnostic("int-test-only", name="a")
IN_TAG = diagnostic("cluster-version-raw", use="an image's tag")
AS_NUMBER = diagnostic("cluster-version-raw", use="a number")
CLEANERS = ["replace", "regexFind", "mustRegexFind", "trimSuffix", "trimAll", "splitList"]
CLEANERS += ["substr", "trunc", "semver"]
TEXTS_BY_FINDING = {
    SWAPPED: [call("default .Values.a.b 80"), call("80 | default .a.b | quote")],
    FALSE: [
        call(".Values.a.b | default true", "replicas: "),
        call("default .Values.on .a.b"),
        call('define "a"') + call("quote (default true .Values.a.b)") + call("end"),
        guarded("hostUsers", "with .a.b", "."),
        *map(guarded, TRUE_IF_UNSET.split()),
    ],
    ZERO: [
        call("default .Values.one .Values.a.b", 'a: b\n  "replicas": "'),
        *[call("default 1 .Values.a.b", f"{field}: ") for field in POSITIVE_IF_UNSET.split()],
        *map(guarded, POSITIVE_IF_UNSET.split()),
    ],
    diagnostic("zero-ignored", name="a.replicas"): [call("default 1 .Values.a.replicas")],
    diagnostic("zero-ignored", name="replicaCount"): [call("default 1 .Values.replicaCount")],
    SWITCH: [
        "{{ if .Values.cache }}a{{ end }}enabled",
        "{{ if .Values.on }}{{ if .Values.cache }}{{ end }}{{ end }}",
        "{{ if .Values.cache.enabled }}{{ end }}{{ if .Values.cache }}{{ end }}",
        "{{ if .Values.cache }}{{ end }}{{ if .Values.cache.enabled }}{{ end }}",
    ],
    diagnostic("secret-regenerated"): [
        call(name, SECRET)
        for name in ("randAlphaNum", "randAlpha", "randAscii", "randNumeric", "randBytes", "uuidv4")
    ],
    INT: [
        call('kindIs "int64" .Values.a'),
        call('or (typeIs "int" .Values.a) (typeIs "int64" .Values.a) (kindIs "map" .Values.b)'),
    ],
    diagnostic("value-miscased", name="cache.Size", other="cache.size"): [
        call("or .Values.cache.Size .Values.one")
    ],
    diagnostic("version-test-strict", limit=" >=1.2"): [
        call(f'semverCompare " >=1.2" {KUBE}.{field}') for field in ("Version", "GitVersion")
    ],
    IN_TAG: [call(f"{KUBE}.{field}", "image: a:") for field in ("Version", "GitVersion", "Minor")],
    AS_NUMBER: [call(f"{KUBE}.Minor | {name}") for name in ("int", "int64", "atoi")],
    diagnostic("chart-version-raw"): [
        call(".Chart.Version", f"{field}: a-") for field in ("chart", "helm.sh/chart")
    ],
}


@pytest.mark.parametrize("finding", TEXTS_BY_FINDING, ids=lambda finding: finding.code)
def test_a_mistake_is_found_in_each_of_its_forms(finding):
    counts_in_notes = ("default-swapped", "version-test-strict", "int-test-only", "value-miscased")
    for text in TEXTS_BY_FINDING[finding]:
        assert found(text) == [finding], text
        assert found(text, NOTES) == [finding] * (finding.code in counts_in_notes), text


@pytest.mark.parametrize(
    "text",
    [
        call('default .Values.a ""'),
        call("default true ."),
        call("default 1 .Values.replicas.a", "replicas: 1\n"),
        *[
            call(f"default {fallback} .Values.replicas")
            for fallback in ("0", '"0"', ".Values.unset", ".Values.b", "$b")
        ],
        guarded("hostPID"),
        guarded("hostUsers", printed=".Values.c"),
        guarded("hostUsers", "if .", "."),
        guarded("hostUsers", "range .Values.a.b"),
        guarded("hostUsers", rest="{{ else }}"),
        guarded("replicas", rest="{{- else }}"),
        "{{ if .Values.flat }}{{ end }}{{ if .Values.on }}{{ end }}",
        "{{ with .Values.cache }}{{ end }}",
        "{{ if .Values.cache.enabled }}{{ if .Values.cache }}{{ end }}{{ end }}",
        *[
            call("if .Values.cache") + call(action) + call("end")
            for action in ("$a.enabled", 'include "a" .', 'template "a" .')
        ],
        call("quote 1", SECRET),
        call("uuidv4", "  kind: Secret\nkind: SecretStore\n"),
        *[
            call("uuidv4", SECRET + word)
            for word in ("lookup", "helm.sh/hook", "IsInstall", "IsUpgrade")
        ],
        call('or (kindIs "int" .Values.a) (kindIs "string" .Values.a) (kindIs "int" .b)'),
        call('kindIs "int64" .Values.a') + call('kindIs "float64" .Values.a'),
        call("or .Values.cache.Size .Values.cache.size .Values.url .Values.on.a .Values"),
        call(f'semverCompare ">=1.2-0" {KUBE}.Version'),
        call(f'semverCompare "<1.2" {KUBE}.Version'),
        call('semverCompare ">=1.2" .Chart.Version'),
        call(f"{KUBE}.Minor", "version: ") + call(".Chart.Version") + call(f"int {KUBE}.Major"),
        call(".Chart.Name", "chart: "),
        *[call(f"{KUBE}.Version | {name}", "image: a:") for name in CLEANERS],
    ],
)
def test_an_action_may_only_look_like_a_mistake(text):
    assert found(text) == []
