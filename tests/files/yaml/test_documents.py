"""A file is read as documents, and a fault in it is named at its line."""

import pytest

from chartgen.diagnostics import Place
from chartgen.files.yaml import DocumentEdit, dump, load_documents, load_map
from chartgen.files.yaml.json_text import indent_step, split_json
from chartgen.files.yaml.outline import lines_of
from tests.files.errors import code_and_place, error_of


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", [(None, 1)]),
        ("%YAML 1.1\n---\n \t# c\n\n1\n...\n---\n...\n", [(None, 2), (1, 5), (None, 9)]),
        ("1\r\n---\r\n2\r---\r3\n---4", [(1, 1), (2, 3), (3, 5), (4, 6)]),
        ('\n{"a": 1}\n\n{}{}', [({"a": 1}, 2), ({}, 4), ({}, 4)]),
        ('{\t"a": "\\/\\uD83D\\uDE00\\\\/\\n"}', [({"a": "/😀\\/\n"}, 1)]),
        ('{"a": "\x7f\x85\x9f \u2028 \u2029 "}', [({"a": "\x7f\x85\x9f \u2028 \u2029 "}, 1)]),
        ('{i: a:1, "j":b}', [({"i": "a:1", "j": "b"}, 1)]),
        ("[!!int '1', !!float '1.5', !!bool 'on', !!null '']", [([1, 1.5, True, None], 1)]),
        ("[!!str 1, !own 1, '1', 1, !!binary aGn/]", [(["1", "1", "1", 1, "hi\ufffd"], 1)]),
        ("{'<<': {a: 1}, <<: [{b: 1}, {b: 2}]}", [({"<<": {"a": 1}, "b": 1}, 1)]),
    ],
)
def test_each_document_has_its_data_line_and_text(text, expected):
    documents = load_documents(text, "f")
    assert [(each.data, each.place.line) for each in documents] == expected
    assert "".join(each.text for each in documents) == text


def test_an_alias_is_a_copy():
    first, second = load_documents("[&a [1], *a]", "f")[0].data
    assert first == second and first is not second


def test_repeated_keys_are_listed_but_not_the_override_of_a_merge():
    text = "a: 1\na: 1\nb:\n  <<: {c: 1}\n  c: 2\n  c: 3\n---\nd: 1\n"
    assert [each.duplicates for each in load_documents(text, "f")] == [
        (("a", Place("f", 2), False, True), ("c", Place("f", 6), True, False)),
        (),
    ]


@pytest.mark.parametrize(
    ("text", "line", "problem", "remedy"),
    [
        ("a: 1\nb: .inf", 2, ".inf has no JSON form", "Put it in quotes."),
        ("a: !!binary a", 1, "is not base64", "Check"),
        ("~: 1", 1, "a key must be text", "Put the key"),
        ("[a]: 1", 1, "a key must be text", "Put the key"),
        ("{a: 1}: 1", 1, "a key must be text", "Put the key"),
        ("<<: [1]", 1, "takes a map or a list of maps", "Check"),
        ("a: &x 1\n---\nb: *x", 3, "no finished anchor", "Define"),
        ("#\na: 1\nb: \x01\nc: 1\n", 3, "characters are not allowed", "Check"),
        ("#\na: 1\nb: 'x\n\n", 5, "quoted scalar from line 3", "Check"),
        ("a:\n\tb: 1", 2, "cannot start any token", "Indent with spaces"),
        ("```\na: 1", 1, "cannot start any token", "Remove the ```"),
        ("a: \xa0\nb: `", 2, "cannot start any token", "Replace the no-break"),
        ("a: \xa0\nb: 1\nc: `\nd: \xa0", 3, "cannot start any token", "Check"),
        ("a: {b: c:1, d: \U0010fffd}", 1, "unexpected ':'", "Check"),
        ("a: '{{ x }}'\n# {{ y }}\nb: `", 3, "cannot start any token", "Check"),
        ("a: 1\n...\nb: 1", 3, "document start", "Check"),
        ("#\n- a", 2, "the top level is not a map", "Write `key"),
        ("a: 1\n---\n---\nb: 1", 4, "a second starts here", "Remove the `---`"),
    ],
)
def test_invalid_yaml_is_explained(text, line, problem, remedy):
    error = error_of(load_map, text, "f")
    assert (error.code, error.place) == ("invalid-yaml", Place("f", line))
    assert problem in error.message and error.remedy.startswith(remedy)


@pytest.mark.parametrize(
    ("text", "code", "place"),
    [
        ("a: 1\n<<<<<<< HEAD\na: 2\n", "merge-conflict", "f:2"),
        ("a: {{ MY-NAME }}", "unfilled-placeholder", "f:1"),
        ("a: {{ NAME }}\nb: {{ .Values.b }}", "unrendered-template", "f:1"),
        ("a: {{ end }}", "unrendered-template", "f:1"),
        ("{{ else }}", "unrendered-template", "f:1"),
        ("a: 1\na: 1\nb: 1\nb: 1", "duplicate-key", "f:2"),
    ],
)
def test_a_likely_cause_is_named(text, code, place):
    assert code_and_place(load_map, text, "f") == (code, place)


def test_a_part_of_a_document_has_a_place():
    (document,) = load_documents("# c\na:\n- b: 1\n  c: 1\n", "f")
    item = document.data["a"][0]
    assert document.place_of(item, ("c", "missing")) == Place("f", 4, "a[0].c.missing")
    assert document.place_of(document.data) == document.place_of({}, ("a",)) == Place("f", 2)
    assert document._replace(place=Place("f")).place_of(item) == Place("f", None, "a[0]")


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("---\n---\nz: 1\ra: 1\r\nb:\n- 1\n- 2\n", [3, 6]),
        ('z: "\x85\u2028\u2029"\na: 1', [4, 0]),
        ('{"z": "\\/\x7f",\n\t"\\u0061": 1,\n"b": [1,\n2]}', [1, 3]),
        ("k: &k 'a'\n*k : 1\n!!str b: 1\n~: 1\n<<: {}", [1, 2]),
        ("z: 1\n0x1: 1\nb: {1: 1,\n a: 1}", [0, 2]),
        ("\na: [", [0, 0]),
        ("", [0, 0]),
    ],
)
def test_a_path_has_its_line_or_that_of_its_parent(text, lines):
    assert lines_of(text, [("a",), ("b", 1)]) == lines


@pytest.mark.parametrize("text", ["[1]", "{} 1", "{a: 1}", '{"a":' * 100_000], ids=range(4))
def test_only_objects_count_as_json(text):
    assert split_json(text) == []


def test_the_first_indented_line_gives_the_step_of_json():
    assert [indent_step(text) for text in ("{}", '{\n  \n\t"a": [\n\t\t1]}')] == ["  ", "\t"]


def test_an_edit_lists_the_documents_that_result():
    edit = DocumentEdit(load_documents("1", "f")[0], before=[0], after=[2])
    edits = [edit, edit._replace(is_changed=True), edit._replace(is_changed=True, data=5)]
    assert [each.results for each in edits] == [[0, 1, 2], [0, 2], [0, 5, 2]]


def test_the_python_parser_and_emitter_can_stand_in(monkeypatch):
    monkeypatch.setattr("chartgen.files.yaml.backend.c_library", None)
    text = f"a:\n- b: é{' word' * 40}\n"
    assert dump(load_map(text, "f")) == text
