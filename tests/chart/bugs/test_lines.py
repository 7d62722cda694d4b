"""The line of a template that prints a field, or that reads a value."""

import pytest

from chartgen.chart.bugs.lines import (
    key_paths_by_line,
    line_of_field,
    line_reading,
    line_reading_in_chart,
    line_that_breaks,
)

FILE, HELPERS = "templates/a.yaml", "templates/_a.tpl"
COMMON = ["name", "value", "key", "port", "path", "type", "spec", "metadata", "labels"]


def test_each_key_has_the_path_that_its_indentation_shows():
    text = "a:\n- - 'b': 1\n    \"c.d/e-f\":{{ 1 }}\n  http://g\n# h: 1\ni:"
    assert key_paths_by_line(text) == {1: ("a",), 2: ("a", "b"), 3: ("a", "c.d/e-f"), 6: ("i",)}


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (("a", 0, "b"), (FILE, 3)),
        (("a", "c"), (HELPERS, 2)),
        (("a", "d"), (FILE, 2)),
        (("d",), (FILE, 1)),
        *[(("a", key), (FILE, 2)) for key in COMMON],
    ],
)
def test_a_field_is_sought_in_its_template_then_in_helpers_then_by_its_parent(path, expected):
    helpers = "".join(f"{key}:\n" for key in ("b", "c", *COMMON))
    texts = {HELPERS: helpers, FILE: "\na:\n- b: 1", "templates/b.yaml": "d:"}
    assert line_of_field(texts, FILE, path, []) == expected


@pytest.mark.parametrize(
    ("hints", "line"),
    [
        ("", 1),
        ("A", 1),
        ("B", 6),
        ("C", 6),
        ("D", 6),
        ("E", 6),
        ("F", 1),
        ("BCG", 11),
        ("BCEG", 6),
        ("DH", 1),
    ],
)
def test_hints_count_from_two_lines_above_to_one_below_and_most_on_the_line(hints, line):
    text = "a: H\n\nA\nB\nC\na: D\nE\nF\n\n\na: G"
    assert line_of_field({FILE: text}, FILE, ("a",), list(hints)) == (FILE, line)


def test_a_repeated_key_is_found_at_the_repeat_and_not_in_another_item_or_object():
    text = "a:\n  b: 1\n---\na:\n- b: 1\n- c: 1\n  b: 1\n  d:\n  - e: 1\n  b: 2\n- b: 1"
    assert line_of_field({FILE: text}, FILE, ("a", "b"), [], is_repeat=True) == (FILE, 10)


@pytest.mark.parametrize(
    ("paths", "min_steps", "line"),
    [
        (["a.b"], 1, 2),
        (["x.b", "a.b"], 1, 2),
        (["z.a.b"], 2, 3),
        (["x.b"], 1, 4),
        (["x.b"], 2, 0),
        (["x.c", "x.b"], 1, 6),
        (["p.q.r"], 1, 8),
    ],
)
def test_the_last_line_with_most_of_a_values_path_reads_it(paths, min_steps, line):
    text = ".Values.a.b\n.Values.a.b\n$x.a.b\n.b\n.Values.a.bb .Values.a.b.d\n.c\n"
    text += ".Values.p.q.r\n$x.p.q.r"
    assert line_reading(text, [tuple(each.split(".")) for each in paths], min_steps) == line


@pytest.mark.parametrize(
    ("keys", "expected"),
    [("a", (FILE, 2)), ("ba", (HELPERS, 1)), ("ca", (FILE, 2)), ("c", (FILE, 3)), ("d", (FILE, 1))],
)
def test_only_the_first_value_is_sought_in_helpers(keys, expected):
    texts = {HELPERS: ".Values.a .Values.b .c", FILE: "\n.Values.a\n.c", "b.yaml": ".Values.d"}
    assert line_reading_in_chart(texts, FILE, [(key,) for key in keys]) == expected


@pytest.mark.parametrize(
    ("template", "printed", "line"),
    [
        ("b: 1\n\nb: c: {{ . }}", "a: 1\nb: c: d\ne: 1", 3),
        ("\nb: {{ . }}", "a: 1\nb: c: d", 2),
        ("b: c:\nb: c: d", "b: c: d", 2),
        ("b: {{ . }}\nb: {{ . }}", "b: c: d", 0),
        ("a: 1", "a: 1", 0),
    ],
)
def test_broken_yaml_is_traced_to_the_one_line_that_begins_alike(template, printed, line):
    assert line_that_breaks(template, printed) == line
