"""The branches of a chart's templates are listed, each with what it can affect."""

from hashlib import sha256

import pytest

from chartgen.chart.coverage.branches import NOTES, Branch, ChartTemplates
from chartgen.chart.edit.wrapping import wrap
from tests.chart.bugs.made_up import FILE, package_of


def templates_of(template="", files=None):
    return ChartTemplates(package_of(template, files=files))


def define(name, body):
    return f'{{{{ define "{name}" }}}}{body}{{{{ end }}}}'


def test_a_branch_is_known_by_its_words_and_not_by_its_layout():
    [branch] = templates_of("a\n{{- if  and\n .a -}} x\n  y {{ end }}").branches.values()
    digest = sha256(b"x y").hexdigest()[:8]
    assert branch == Branch(FILE, 2, 2, "if and .a", digest, only_refuses=False)
    assert branch.identity == (FILE, "if and .a", digest)


def test_the_branches_in_order_and_whether_each_only_refuses():
    text = (
        '{{ if .a }}{{ if .b }}{{ "no" | fail }}{{ end }}{{ else }}{{ include "outer" . }}{{ end }}'
    )
    text += define("outer", '{{ include "inner" . }}{{ include "outer" . }}')
    text += define("inner", "{{ with .c }}x{{ end }}")
    notes = '{{ if .d }}{{ include "note" . }}{{ end }}' + define(
        "note", "{{ range .e }}x{{ end }}"
    )
    branches = templates_of(text, {NOTES: notes}).branches.values()
    assert [(each.action, each.only_refuses) for each in branches] == [
        ("range .e", True),
        ("if .a", False),
        ("if .b", True),
        ("else", False),
        ("with .c", False),
    ]


@pytest.mark.parametrize(
    ("call", "only_refuses"), [('include (print "x") .', False), ("tpl .b .", False), (".b", True)]
)
def test_a_helper_that_nothing_names_may_be_called_by_a_computed_name(call, only_refuses):
    text = f"{{{{ {call} }}}}" + define("x", "{{ if .a }}x{{ end }}")
    text += define("note", "{{ if .c }}x{{ end }}")
    branches = templates_of(text, {NOTES: '{{ include "note" . }}'}).branches.values()
    assert [each.only_refuses for each in branches] == [only_refuses, True]


def test_the_wrap_adds_no_branch():
    branches = templates_of(wrap("{{ if .a }}x{{ else }}y{{ end }}\n", "a.yaml")).branches
    assert [each.action for each in branches.values()] == ["if .a", "else"]


@pytest.mark.parametrize(
    ("text", "prints"),
    [
        ("x", True),
        ("{{ .a }}", True),
        ("{{ $a := 1 }}{{ if .a }}{{ 1 | fail }}{{ else }}{{ end }}", False),
        ('{{ include "unknown" . }}', True),
        (define("h", "x") + '{{ include "h" . }}', True),
        (define("h", "{{ fail 1 }}") + '{{ include "h" . }}', False),
        (define("h", "{{ fail 1 }}") + '{{ include "h" . }}x', True),
        (define("h", '{{ include "h" . }}') + '{{ include "h" . }}', True),
    ],
)
def test_whether_a_template_can_print_an_object(text, prints):
    printing = templates_of(text, {NOTES: "x", "templates/_b.tpl": "x"}).printing
    assert [each.name for each in printing] == [FILE] * prints


def test_only_the_maintainers_readable_templates_count():
    others = (
        "templates/.a.swp",
        "templates/0-gpu.yaml",
        "templates/chartgen/_a.tpl",
        "crds/a.yaml",
    )
    files = {**dict.fromkeys(others, "x"), "templates/bad.yaml": "{{ end }}", "templates/_h": "h"}
    text = "a" + define("d", "b")
    templates = templates_of(text, files)
    assert list(templates.texts.items()) == [("templates/_h", "h"), (FILE, text)]
    assert [body[0].text for body in templates.own[FILE].bodies] == ["a", "b"]


def test_a_parents_helper_overrides_that_of_its_subchart():
    files = {
        "charts/s/Chart.yaml": "name: sub",
        "charts/s/templates/_h.tpl": define("a", "") + define("b", ""),
        "charts/s/templates/app.yaml": define("d", ""),
        "charts/s/charts/t/Chart.yaml": "name: deep",
        "charts/s/charts/t/templates/_h.tpl": define("b", "") + define("c", ""),
    }
    helpers = templates_of(define("a", ""), files).helpers
    assert {name: template.name for name, (template, _) in helpers.items()} == {
        "a": FILE,
        "b": "charts/sub/templates/_h.tpl",
        "c": "charts/deep/templates/_h.tpl",
    }
