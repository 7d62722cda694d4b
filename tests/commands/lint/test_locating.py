"""A field of a built object is traced to the line that a person would edit."""

import pytest

from chartgen.commands.lint.locating import Source, locate
from chartgen.commands.lint.repository_context import located
from chartgen.diagnostics import Place, diagnostic
from chartgen.files.yaml import load_documents

BUILT = {
    "kind": "Pod",
    "metadata": {"name": "prod-app"},
    "spec": {
        "limits": {"a/b": 1, "cpu": 2},
        "env": [{"name": "A", "value": "x"}, {"key": "K"}, "plain"],
    },
}
LIMITS = ("spec", "limits")
COUNT = (*LIMITS, "a/b")
ENV = ("spec", "env")


def place_of(path, *texts):
    """Give the place as FILE:LINE, where the files are numbered in the order of the build."""
    sources = []
    for number, text in enumerate(texts):
        for document in load_documents(text, str(number)):
            sources += Source(document).with_embedded
    return str(locate(BUILT, path, sources))


def pod(name, limits):
    return f"{{kind: Pod, metadata: {{name: {name}}}, spec: {{limits: {limits}}}}}"


def operation(path, value):
    return f"[{{op: add, path: {path}, value: {value}}}]"


@pytest.mark.parametrize(
    ("path", "better", "worse"),
    [
        (COUNT, pod("app", "{a/b: 2}"), pod("other", "{a/b: 1}")),
        (COUNT, pod("other", "{a/b: 1}").replace("Pod", "Job"), pod("app", "{a/b: 2}")),
        (COUNT, "{kind: Pod, metadata: 1, a/b: 1}", "limits: {a/b: 2}"),
        (COUNT, "a/b: '1'", "limits: {a/b: 2}"),
        (COUNT, "limits: {a/b: 1}", "requests: {a/b: 1}"),
        (COUNT, "a/b: 2", "limits: {}"),
        (COUNT, operation("/limits/a~1b", 1), "a/b: 1"),
        (COUNT, operation("/spec/limits", "{a/b: 1}"), "a/b: 1"),
        (LIMITS, "limits: {cpu: 2, a/b: 1}", pod("app", "{}")),
        (LIMITS, "limits: {}", pod("other", "{}")),
        (LIMITS, "{kind: Pod, limits: {}}", "spec: {limits: {}}"),
        (LIMITS, "spec: {limits: {}}", "limits: {}"),
        ((*ENV, 0, "value"), "env: [{name: B}, {name: A, value: x}]", "env: [{name: B, value: x}]"),
        ((*ENV, 0, "value"), operation("/env/5/value", "x"), "env: {B: {value: x}}"),
        ((*ENV, 0, "value"), operation("/env/-/value", "x"), "env: {B: {value: x}}"),
        ((*ENV, 0), operation("/env/-", "{name: A}"), "env: [{name: B}]"),
        ((*ENV, 1), "env: [{key: K}]", "env: [a, {key: L}]"),
        ((*ENV, 2), "env: [a, b, plain]", "env: [a]"),
    ],
)
def test_the_more_alike_field_wins_in_either_order(path, better, worse):
    assert (place_of(path, better, worse), place_of(path, worse, better)) == ("0:1", "1:1")


@pytest.mark.parametrize(
    ("path", "texts", "place"),
    [
        (COUNT, ["spec: {limits: {a/b: 1}}", "limits: {a/b: 1}"], "1:1"),
        (COUNT, ["limits: {a/b: 2}", "limits: {a/b: 3}"], "1:1"),
        (COUNT, ["a: {limits: {a/b: 1}}\nspec: {limits: {a/b: 1}}"], "0:2"),
        (LIMITS, ["limits: {cpu: 2}", "limits: {a/b: 1}"], "0:1"),
        (ENV, ["env: [a]", "env: [b]"], "0:1"),
        (COUNT, ["a: 1\n---\n# Above.\nb: 1\nspec: {}"], "0:5"),
        (COUNT, ["a: 1\npatch: |\n  b: 1\n  a/b: 1\n"], "0:4"),
        (COUNT, ["a: 1\nvalues: 'a/b: 1'"], "0:2"),
        (COUNT, ["values.yaml: |\n  a/b: 1\n"], "0:2"),
        (COUNT, ["op: add\na/b: 1"], "0:2"),
        (COUNT, ["path: /a\na/b: 1"], "0:2"),
        (COUNT, ["- op: add\n  path: ''\n  value:\n    a/b: 1"], "0:4"),
        (COUNT, ["other: 'a/b: 1'\npatch: 'a/b: ['"], "None"),
    ],
)
def test_the_line_to_edit(path, texts, place):
    assert place_of(path, *texts) == place


def test_a_field_that_no_source_has_gets_the_fallback():
    finding, fallback = diagnostic("no-objects"), Place("a.yaml")
    assert [*located([(finding, COUNT)], BUILT, [], fallback)] == [finding._replace(place=fallback)]
