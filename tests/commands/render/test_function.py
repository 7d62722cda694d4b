"""`render` reads a ResourceList, and answers with one."""

import json

import pytest

from chartgen.commands.render.function import FunctionCall
from chartgen.diagnostics import ChartgenError, Diagnostic, Place
from chartgen.files.yaml import DocumentEdit, load_documents
from chartgen.gpu.results import Results
from tests.support.builders import main_container, workload
from tests.support.tools import chartgen, read_yaml

HEAD = {"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList"}
PATH = "internal.config.kubernetes.io/path"
LIST = f"""\
# Only a comment.
---
# Another.
kind: ResourceList
functionConfig: {{kind: Render, metadata: {{name: gpu}}}}
results: [{{message: Earlier.}}]
items:
- kind: A
  metadata: {{name: a, namespace: ns, annotations: {{{PATH}: a.yaml}}}}
- kind: B
  x: {{z: 1, z: 2}}
"""


def call_of(text):
    return FunctionCall(load_documents(text, "in"))


def call_with(**fields):
    return call_of(json.dumps(HEAD | fields))


def item(name, annotations=None):
    return {"kind": "A", "metadata": {"name": name, "annotations": annotations or {}}}


def finding(place, severity="warning", remedy=""):
    return Diagnostic("code", severity, "Wrong.", remedy, place)


def test_each_item_is_a_document_with_its_own_line_and_repeated_keys():
    documents = call_of(LIST).documents()
    assert [each.place for each in documents] == [Place("in", 8), Place("in", 10)]
    assert [[repeat.name for repeat in each.duplicates] for each in documents] == [[], ["z"]]


@pytest.mark.parametrize("fields", [{}, {"items": None}, {"items": []}])
def test_a_list_may_have_no_items(fields):
    call = call_with(**fields)
    assert (call.documents(), read_yaml(call.answer(None, []))) == ([], [HEAD | {"items": []}])


@pytest.mark.parametrize(("mark", "is_local"), [("true", True), ("", True), ("false", False)])
def test_a_local_config_gets_an_empty_document(mark, is_local):
    given = item("a", {"config.kubernetes.io/local-config": mark})
    (document,) = call_with(items=[given]).documents()
    assert document.data == (None if is_local else given)


@pytest.mark.parametrize("key", ["items", "results"])
def test_items_and_results_must_be_lists_of_maps(key):
    with pytest.raises(ChartgenError, match=rf"invalid-manifest\]: in:1: {key}\[0\]: the Res"):
        call_with(**{key: ["a"]})


@pytest.mark.parametrize(
    ("config", "problem"),
    [
        ("text", "the config and its spec must be maps."),
        ({"spec": "text"}, "the config and its spec must be maps."),
        ({"data": {"a": 1}}, "the function's config has an unknown key 'data'."),
        ({"spec": {"remove": 1}}, "spec.remove must be true or false."),
    ],
)
def test_a_wrong_config_is_explained(config, problem):
    with pytest.raises(ChartgenError) as caught:
        call_with(functionConfig=config).switch("remove")
    assert caught.value.diagnostic.message == problem


@pytest.mark.parametrize("config", [None, {"spec": None}, {"data": {}}])
def test_an_empty_config_turns_nothing_on(config):
    assert call_with(functionConfig=config).switch("replace") is False


@pytest.mark.parametrize(
    ("spec", "limits"),
    [
        ({"replace": True, "remove": False, "vendor": "amd"}, {"cpu": 1, "amd.com/gpu": 2}),
        ({"remove": True}, {"cpu": 1}),
    ],
)
def test_the_config_may_replace_or_remove(spec, limits):
    holder = workload(container={"resources": {"limits": {"cpu": 1, "nvidia.com/gpu": 2}}})
    given = HEAD | {"items": [holder], "functionConfig": {"spec": spec}}
    (answer,) = read_yaml(chartgen("render", stdin=json.dumps(given)).out)
    assert [main_container(each)["resources"]["limits"] for each in answer["items"]] == [limits]


def test_new_items_keep_their_order_and_their_path_but_no_other_tracking():
    kept = {PATH: "a.yaml", "own": "a"}
    tracked = kept | {
        "internal.config.kubernetes.io/id": "1",
        "config.kubernetes.io/index": "1",
        "config.k8s.io/id": "1",
        "kustomize.config.k8s.io/id": "1",
    }
    call = call_with(items=[item("old"), item("removed"), item("same")])
    old, removed, same = call.documents()
    before, new, after = (item(name, dict(tracked)) for name in ("before", "new", "after"))
    edits = [
        DocumentEdit(old, True, new, [before], [after]),
        DocumentEdit(removed, True, None),
        DocumentEdit(same),
    ]
    (answer,) = read_yaml(call.answer(Results([item("class")], edits, []), []))
    around = [item("before", kept), item("new", tracked), item("after", kept)]
    assert answer == HEAD | {"items": [item("class"), *around, item("same")]}


def test_a_list_whose_anchors_prevent_an_edit_is_written_afresh():
    call = call_of("items: [{kind: A, spec: &s {a: 1}}, {kind: B, spec: *s}]")
    first, second = call.documents()
    first.data["spec"]["a"] = 2
    edits = [DocumentEdit(first, True, first.data), DocumentEdit(second)]
    (answer,) = read_yaml(call.answer(Results([], edits, []), []))
    assert answer == {"items": [{"kind": "A", "spec": {"a": 2}}, {"kind": "B", "spec": {"a": 1}}]}


ABOUT_A = {"resourceRef": {"kind": "A", "name": "a", "namespace": "ns"}, "file": {"path": "a.yaml"}}


@pytest.mark.parametrize(
    ("place", "about", "for_people"),
    [
        (Place("in", 7), {}, Place("in", 7)),
        (Place("in", 8), ABOUT_A, Place("a.yaml")),
        (Place("in", 9, "k"), ABOUT_A | {"field": {"path": "k"}}, Place("a.yaml", None, "k")),
        (Place("in", 10), {"resourceRef": {"kind": "B"}}, Place()),
        (Place("in"), {}, Place("in")),
        (Place("other", 8), {}, Place("other", 8)),
        (
            Place("functionConfig"),
            {"resourceRef": {"kind": "Render", "name": "gpu"}},
            Place("functionConfig"),
        ),
    ],
)
def test_a_diagnostic_points_at_the_item_on_its_line(place, about, for_people):
    call = call_of(LIST)
    entry = {"message": "Wrong.", "severity": "warning", "tags": {"code": "code"}, **about}
    (answer,) = read_yaml(call.answer(None, [finding(place)]))
    assert answer["results"] == [{"message": "Earlier."}, entry]
    assert call.for_people(finding(place)) == finding(for_people)


@pytest.mark.parametrize(("count", "place"), [(1, Place("a.yaml")), (2, Place("in", 1))])
def test_items_that_share_a_line_are_not_told_apart(count, place):
    call = call_with(items=[item("a", {PATH: "a.yaml"})] * count)
    assert call.for_people(finding(Place("in", 1))).place == place


def test_a_result_has_the_remedy_and_the_severity():
    (answer,) = read_yaml(call_with().answer(None, [finding(Place(), "error", "Mend it.")]))
    entry = {"message": "Wrong. Mend it.", "severity": "error", "tags": {"code": "code"}}
    assert answer["results"] == [entry]
