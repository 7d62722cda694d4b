"""What one document of Helm's output shows by itself."""

import base64

import pytest

from chartgen.chart.bugs.documents import DocumentJudge, RenderedDocument, Verdict, documents_in
from chartgen.diagnostics import diagnostic
from chartgen.files.yaml import dump
from chartgen.kube.validity.judge import Judge
from tests.chart.bugs.rendered import FILE, made, places, workload

HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n"
OTHER = "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a}\n"
LIST = "apiVersion: v1\nkind: List\nitems: "


def verdict(document):
    text = document if isinstance(document, str) else dump(document)
    return DocumentJudge(Judge(34)).check(RenderedDocument(FILE, text.strip()))


def found(document):
    return places(verdict(document).symptoms)


def test_the_output_is_split_at_helms_comments():
    output = "x\n---\n# Source: c/templates/a.yaml\na: 1\n---\nb: 2\n\n"
    output += "---\n# Source: c/charts/d/templates/b.yaml\n\nc: 3\n"
    assert documents_in(output) == [
        (FILE, "a: 1\n---\nb: 2"),
        ("charts/d/templates/b.yaml", "c: 3"),
    ]


def test_empty_documents_and_items_are_skipped():
    text = "# None.\n---\n" + dump(made("List", items=[None, made("Secret")])) + "---\n" + HEAD
    assert verdict(text) == Verdict([made("Secret"), made("ConfigMap")], [], is_incomplete=False)


@pytest.mark.parametrize(
    ("text", "codes", "objects", "is_incomplete"),
    [
        ("a: [", ["broken-yaml"], 0, True),
        ("a: b\n---\n" + HEAD, ["not-an-object"], 1, True),
        (HEAD + "data: {a: 1}", ["wrong-type"], 0, True),
        (HEAD + "  labels: [a]", ["wrong-type"], 0, True),
        (HEAD + "  labels: []\ndata: []", ["wrong-type"], 0, True),
        (HEAD + "  labels: []", [], 1, False),
        (HEAD + "items: [a]", ["unknown-field"], 1, False),
        (dump(workload(main={"image": "a:"})), ["image-incomplete"], 1, False),
    ],
)
def test_only_objects_with_the_right_types_are_passed_on(text, codes, objects, is_incomplete):
    result = verdict(text)
    assert [each.code for each in result.symptoms] == codes
    assert (len(result.objects), result.is_incomplete) == (objects, is_incomplete)


@pytest.mark.parametrize(
    ("text", "lack"),
    [
        ("[a]", "fields"),
        ("a: b", "apiVersion"),
        ("{apiVersion: 1, kind: A}", "apiVersion"),
        ("{apiVersion: v1, kind: ''}", "kind"),
        (LIST + "[{apiVersion: v1, kind: A}, {apiVersion: v1}]", "kind"),
        (LIST + "[{apiVersion: v1, kind: List, items: [{apiVersion: v1}]}]", "kind"),
        (LIST + "[a]", "fields"),
        (LIST + "[{}]", "apiVersion"),
    ],
)
def test_a_document_that_is_no_object_is_told_what_it_lacks(text, lack):
    (symptom,) = verdict(text).symptoms
    assert symptom.diagnostic.message == f"the template prints a document with no {lack}."
    assert (symptom.identity, bool(symptom.blamed)) == (("not-an-object", FILE), True)


def test_a_kind_may_end_in_list_without_being_one():
    assert found(OTHER.replace("Thing", "AllowList") + "items: {a: b}") == []


@pytest.mark.parametrize(
    ("manifest", "blamed"),
    [
        (made("ConfigMap", data={"a": 1}), 1),
        (made("ConfigMap", size=1), "size"),
        (made("Deployment"), None),
    ],
)
def test_a_refused_field_blames_its_value_or_its_key(manifest, blamed):
    (symptom,) = verdict(manifest).symptoms
    assert (symptom.blamed, symptom.path) == (blamed, symptom.problem.path)


@pytest.mark.parametrize(
    ("field", "names", "causes"),
    [
        ("env", ["A", "B"], 2),
        ("env", ["a", "b", "A2", "B2"], 1),
        ("data", ["a", "b"], 2),
        ("data", ["my-a", "sample", "sample2"], 1),
    ],
)
def test_made_up_names_do_not_tell_symptoms_apart(field, names, causes):
    manifest = made("ConfigMap", data=dict.fromkeys(names, 1))
    if field == "env":
        manifest = workload(main={"env": [{"name": name, "value": 1} for name in names]})
    assert len({each.identity for each in verdict(manifest).symptoms}) == causes


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (HEAD + "  name: b", [(("metadata", "name"), "error", False)]),
        (HEAD + "  name: a", [(("metadata", "name"), "warning", False)]),
        (OTHER + "spec:\n  - {a: b, a: c}", [(("a",), "error", False)]),
        (HEAD + HEAD, [(("apiVersion",), "error", True)]),
        (
            HEAD + "apiVersion: v1\nkind: Secret",
            [(("apiVersion",), "warning", False), (("kind",), "error", False)],
        ),
        (HEAD + "  name: a\n" * 3, [(("metadata", "name"), "warning", False)] * 3),
    ],
)
def test_a_repeated_key_is_told_from_a_second_object(text, expected):
    symptoms = verdict(text).symptoms
    assert expected == [
        (each.path, each.diagnostic.severity, "---" in each.diagnostic.remedy) for each in symptoms
    ]
    assert [each.blamed for each in symptoms] == [path[-1] for path, _, _ in expected]


@pytest.mark.parametrize(
    ("text", "stray", "example"),
    [
        ("a <no value>", "<no value>", "<no value>"),
        ("a\n<nil>", "<nil>", "<nil>"),
        ("%!s(int=1) b", "%!s(int=1)", "%!s"),
        ("%!(" + "a" * 41, "%!(" + "a" * 40, "%!"),
        ("map[]", "map[]", "map"),
        ("a map[b.c/d-e:f]", "map[b.c/d-e:", "map"),
        ("1e+06", "1e+06", "1e+06"),
        ("a=1.5e+09", "1.5e+09", "1e+06"),
        ("2e+10", "2e+10", "1e+06"),
        ("--a=[b c.d e]", "[b c.d e]", "[a b]"),
    ],
)
def test_what_go_prints_for_a_wrong_type_is_stray(text, stray, example):
    (symptom,) = verdict(made("ConfigMap", data={"a": text})).symptoms
    assert (symptom.path, symptom.blamed) == (("data", "a"), stray)
    assert symptom.identity == ("stray-text", FILE, ("data", "a"), example)
    assert symptom.diagnostic.message.startswith(
        f"in ConfigMap/a, data.a has a text like {example},"
    )


def test_a_text_may_only_look_stray():
    texts = ["a: 1e+06\nb", "1e+05", "1e+20", "1e+060", "a1e+06", ".1e+06", "+1e+06", "/1e+06"]
    texts += ["amap[]", ".map[]", "$map[]", "-map[]", "map[a]", "a=[b]", "[a b]", "a=[b c] d"]
    assert found(made("Thing", apiVersion="example.com/v1", spec=texts)) == []
    definition = made("CustomResourceDefinition", apiVersion="example.com/v1", spec="<nil>")
    assert found(definition) == []


def test_only_a_secrets_data_is_decoded():
    encoded = base64.b64encode(b"<nil>").decode()
    secret = made("Secret", data={"a": "/w==", "b": encoded}, stringData={"c": "<nil>"})
    assert found(secret) == ["stray-text data.b", "stray-text stringData.c"]
    assert found(made("Secret", data={"b": encoded})) == ["stray-text data.b"]
    assert found(made("ConfigMap", data={"a": encoded, "b": "<nil>"})) == ["stray-text data.b"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("- --a- --b", ["items-joined spec[0]"]),
        ("""- --a='b'- '--c'""", ["items-joined spec[0]"]),
        ("- --a\n - --b", ["items-joined spec[0]"]),
        ("- abc- abc2", ["items-joined spec[0]"]),
        ("- [abc abc2]", ["items-joined spec[0][0]"]),
        ("- ab- ab2\n- abc- abd\n- b: abc- abc", []),
    ],
)
def test_items_that_run_together(lines, expected):
    assert found(f"{OTHER}spec:\n{lines}") == expected


def test_items_that_run_together_are_reported_with_their_list():
    (symptom,) = verdict(f"{OTHER}spec:\n  args: [--a- --b]").symptoms
    assert symptom.diagnostic == diagnostic("items-joined", object="Thing/a", field="spec.args")


def test_a_quote_that_nothing_opens():
    (symptom,) = verdict(OTHER + 'spec:\n- 1\n- /a"\n- a "b"\n- a\\"\n- a"b').symptoms
    assert (symptom.code, symptom.path) == ("stray-quote", ("spec", 1))


@pytest.mark.parametrize(("kind", "field"), [("ConfigMap", "data"), ("Secret", "stringData")])
def test_a_file_must_parse_unless_it_may_be_a_template(kind, field):
    fine = {"b.yaml": "a: b", "b.xml": " <?xml version='1.0'?><a/>", "c.xml": " ", "b.txt": "["}
    marks = ["{{", "{%", "<%", "%{", "$", " !", " //", "@@", "[["]
    fine |= {f"{number}.yml": f"[a{mark}" for number, mark in enumerate(marks)}
    fine |= {"c.json": "// a\n[", "c.yaml": "!a [", "d.yaml": None, "a.yaml.txt": "["}
    broken = {"a.yaml": "[a!", "a.yml": "[a://", "a.json": "{", "a.xml": "<a>$"}
    assert found(made(kind, **{field: fine | broken})) == [
        f"broken-file {field}.{name}" for name in broken
    ]
