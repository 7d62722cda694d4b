"""The known mistakes that a chart's templates show without a render."""

import pytest

from chartgen.chart.bugs.pitfalls import pitfalls
from chartgen.chart.bugs.symptoms import Bug
from chartgen.chart.coverage.branches import NOTES, ChartTemplates
from chartgen.diagnostics import diagnostic
from tests.chart.bugs.made_up import FILE, package_of

HELPERS = "templates/_a.tpl"
DOMAINS = {"other": "a", "dns": {"domain": "cluster.local"}, "zone": "cluster.local"}


def found(*chart, **more):
    return list(pitfalls(ChartTemplates(package_of(*chart, **more))))


def bug(code, line=1, file=FILE, **details):
    return Bug(diagnostic(code, **details), file, line, None)


def test_a_message_is_given_once_at_its_first_line():
    assert found("\n{{ default true .Values.a }}" * 2) == [bug("false-ignored", 2, name="a")]


def test_helpers_and_notes_are_spared_some_checks():
    text = "{{ .a }}.svc.cluster.local\n---\n{{- toYaml . }}"
    bugs = found("", DOMAINS, files={HELPERS: text, NOTES: text})
    assert sorted((each.file, each.diagnostic.code, each.line) for each in bugs) == [
        (NOTES, "field-not-in-root", 1),
        (NOTES, "separator-joined", 2),
        (HELPERS, "domain-written-out", 1),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (".svc.cluster.local", [bug("domain-written-out", name="dns.domain")]),
        ("domain\na.svc.cluster.local", [bug("domain-written-out", 2, name="zone")]),
        ("domain zone.svc.cluster.local", []),
    ],
)
def test_the_clusters_domain_must_come_from_its_value(text, expected):
    assert found(text, DOMAINS) == expected


def test_a_field_of_the_root_must_be_helms_or_be_set_somewhere():
    text = (
        "{{ if .a }}{{ $.b }}{{ else }}{{ quote (.c.x) }}{{ end }}{{ .Release.Name }}{{ $x.y }}\n"
    )
    text += '{{ with .d }}{{ .x }}{{ end }}{{ define "h" }}{{ .x }}{{ end }}{{ .set }}'
    expected = [bug("field-not-in-root", name=name) for name in "abc"]
    expected.append(bug("field-not-in-root", 2, name="d"))
    assert sorted(found(text, files={HELPERS: '{{ set . "set" 1 }}'})) == expected


@pytest.mark.parametrize(
    ("text", "is_joined"),
    [
        *[
            (f"{{{{- {head} -}}}}\na: b{{{{ end }}}}", True)
            for head in ("if 1", "with 1", "range 1")
        ],
        ("{{- $a := 1 -}}\na: b", True),
        (
            "{{- if 1 }}{{- with 1 }}\n{{- range 1 }}{{- $a = 1 }}{{- tpl . . }}" + "{{ end }}" * 3,
            True,
        ),
        ("{{- toYaml . }}", True),
        ("{{- toYaml . | nindent 0 }}", False),
        ("{{ toYaml . }}", False),
        ("{{- if 1 }}\na: b{{ end }}", False),
        ("{{- if 1 -}}\n# a{{ end }}", False),
    ],
)
def test_a_separator_must_keep_its_line_break(text, is_joined):
    assert found(f"\n---\n{text}") == [bug("separator-joined", 2)] * is_joined


@pytest.mark.parametrize(
    ("actions", "lines"),
    [
        *[
            ([f"{name} .Values.a .Values.web.a"], [1])
            for name in ("merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite")
        ],
        (["merge (.Values.a | default dict) .Values.b (default dict .Values.web.a)"], [1]),
        (
            ["merge .Values.a .Values.b", "merge .Values.a .Values.b", "merge .Values.a .Values.c"],
            [3],
        ),
        (
            [
                "merge .Values.a .Values.global.a",
                "merge .Values.a $b",
                "merge .Values.a",
                "1 | merge",
            ],
            [],
        ),
        (["merge (deepCopy .Values.a) .Values.b", "merge dict .Values.c"], []),
        (["list .Values.a .Values.web.a", "merge .Values.web.a .Values.a"], []),
    ],
)
def test_a_merge_must_not_change_a_value_that_parts_share(actions, lines):
    text = "\n".join(f"{{{{ {action} }}}}" for action in actions)
    assert found(text) == [bug("merge-changes-value", line, name="a") for line in lines]
