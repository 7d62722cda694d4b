"""A template is read as lines of YAML, and a workload's maps are found in them."""

import pytest

from chartgen.chart.edit.go_template import TemplateSyntaxError
from chartgen.chart.inline.template_lines import TemplateLines
from chartgen.chart.inline.workload_text import container_lines, is_guarded, maps_around


@pytest.mark.parametrize(
    ("text", "key", "column", "margin", "is_item", "is_literal"),
    [
        ("  a1: b\r", "a1", 2, 2, False, True),
        ("  -  a:", "a", 5, 2, True, True),
        ("  -", "", 0, 2, True, True),
        ("---", "", 0, 0, False, True),
        ("a:b", "", 0, 0, False, True),
        ("a:{{ .b }}", "a", 0, 0, False, True),
        ("a:{{ if 1 }} b{{ end }}", "a", 0, 0, False, True),
        ("  ", "", 0, None, False, False),
        ("  # {{ .a | indent 2 }}", "", 0, None, False, False),
        ("  {{ .a }}", "", 0, 2, False, False),
        ("  {{- .a }}", "", 0, None, False, False),
        ("  {{- .a | indent 2 | nindent 14 }}", "", 0, 14, False, False),
        ("  {{ $a := indent 2 . }}{{ $a = 1 }}{{/* a */}}", "", 0, None, False, False),
    ],
)
def test_a_lines_key_and_margin(text, key, column, margin, is_item, is_literal):
    assert TemplateLines(text) == [
        (text.rstrip("\r"), key, column, margin, is_item, is_literal, 0, 0)
    ]


def test_the_depth_follows_the_blocks_which_must_close():
    lines = TemplateLines(
        "{{ if 1 }}\n{{ with 1 }}\n{{ else }}\n{{ end }}{{ if 1 }}\n{{ end }}{{ end }}"
    )
    assert [(line.depth, line.lowest_depth) for line in lines] == [
        (1, 0),
        (2, 1),
        (2, 1),
        (2, 1),
        (0, 0),
    ]
    with pytest.raises(TemplateSyntaxError):
        TemplateLines("{{ if 1 }}")


@pytest.mark.parametrize(
    ("text", "last", "last_of_a_list"),
    [
        ("a:\n  b: 1\n\n# c\nd: 1", 1, 1),
        ("a:\n- b\n- c\nd: 1", 0, 2),
        ("a:\n{{ toYaml . }}\nd: 1", 0, 1),
        ("a:\n  - b\n{{ toYaml . }}", 1, 1),
        ("a:\n{{ if 1 }}\n  b: 1\n{{ end }}\n{{ if 1 }}\nd: 1\n{{ end }}", 3, 3),
        ("a:\n{{ if 1 }}\n  b: 1\nd: 1\n{{ end }}", 0, 0),
        ("{{ if 1 }}a:\n  b: 1\n{{ else }}\n  c: 1\n{{ end }}", 1, 1),
    ],
)
def test_where_the_first_value_ends(text, last, last_of_a_list):
    lines = TemplateLines(text)
    assert (lines.end_of_value(0), lines.end_of_value(0, is_list=True)) == (last, last_of_a_list)


@pytest.mark.parametrize(
    ("text", "margin"),
    [(" a:", 3), ("a:\n# b\n   c:\n     d: 1", 3), ("a: {{ . | nindent 6 }}", 6)],
)
def test_the_margin_of_a_value(text, margin):
    assert TemplateLines(text).margin_of_value(0, text.count("\n")) == margin


def test_the_first_key_of_an_item_may_hold_a_list_that_is_not_indented():
    assert TemplateLines("containers:\n- env:\n  - name: a\n").parent(2) == 1


def test_parents_and_keys():
    lines = TemplateLines("a:\n  b:\n  - c: 1\n    d:\n      e: 1\n  - f: 1\ng:\n- h: 1\n- i: 1")
    assert [lines.parent(number) for number in range(9)] == [None, 0, 1, 1, 3, 1, None, 6, 6]
    assert (lines.keys_under(0), lines.keys_under(4)) == ([1], [])
    assert (lines.keys_of_item(2), lines.end_of_item(2), lines.end_of_item(7)) == ([2, 3], 5, 8)


POD = "    spec:\n      containers:\n      - name: a\n        env:\n        - name: b\n"


@pytest.mark.parametrize(
    ("text", "starts"),
    [
        (
            "metadata:\nmetadata:\nspec:\n  template:\n    a: 1\n    metadata:\n    metadata:\n"
            + POD,
            {"container": 9, "pod": 7, "podMetadata": 5, "workload": 1, "spec": 2},
        ),
        ("metadata: {}\nother:\n  template: # a\n" + POD, {"container": 5, "pod": 3}),
        ("spec: # a\n  template:\n" + POD, {"container": 4, "pod": 2, "spec": 0}),
        ("- a: 1\nspec:\n  other:\n" + POD, {"container": 5}),
    ],
)
def test_the_maps_around_a_container(text, starts):
    lines = TemplateLines(text)
    (container,) = container_lines(lines)
    assert {name: each.start for name, each in maps_around(lines, container).items()} == starts


@pytest.mark.parametrize(
    ("above", "expected"),
    [
        ("  {{- if .a }}", True),
        ("{{with .a -}} ", True),
        ("{{ range .a }}", False),
        ("{{ if .a }}b: 1", False),
        ("b: {{ if .a }}", False),
    ],
)
def test_a_line_is_guarded_by_a_lone_if_or_with(above, expected):
    assert is_guarded(TemplateLines(above + "\na: 1\n{{ end }}"), 1) is expected
