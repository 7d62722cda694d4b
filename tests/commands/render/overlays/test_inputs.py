"""Which of `render`'s paths are built, and which are read as plain files."""

import pytest

from chartgen.diagnostics import ChartgenError, Place, diagnostic
from chartgen.kube.manifests import name_of
from tests.commands.render.overlays.builders import inputs_of, relative, thing, write


@pytest.fixture(autouse=True)
def files(repo):
    write(
        {
            "in/o/": {"resources": ["a.yaml"], "namePrefix": "o-"},
            "in/o/a.yaml": thing("a"),
            "in/o/unused.yaml": thing("unused"),
            "in/part/": {"kind": "Component", "patches": [{"path": "p.yaml"}]},
            "in/part/p.yaml": "{apiVersion: v1, metadata: {name: no-kind}}",
            "in/skipped/": "[",
            "in/skipped.yaml": thing("skipped"),
            "plain/b.yaml": thing("b"),
        }
    )


@pytest.mark.parametrize(
    ("sources", "names", "folders", "components"),
    [
        (["in"], ["unused", "o-a"], ["in"], ["in/part"]),
        (["in/o", "plain", "in/o/a.yaml"], ["b", "o-a"], ["in/o"], []),
        (["in/o/kustomization.yaml", "plain/../in/o"], ["o-a"], ["in/o", "in/o"], []),
    ],
)
def test_each_object_is_read_once(sources, names, folders, components):
    inputs = inputs_of(*sources)
    assert [name_of(document.data) for document in inputs.documents] == names
    assert relative(inputs.folders) == folders
    assert relative(component.folder for component in inputs.components) == components


@pytest.mark.parametrize("file", ["in/broken/", "in/broken.yaml"])
def test_a_kustomization_or_manifest_that_is_not_yaml_is_an_error(file):
    write({file: "apiVersion: v1\nkind: ["})
    with pytest.raises(ChartgenError, match=rf"^error\[invalid-yaml\]: {file}"):
        inputs_of("in")


def test_without_kustomize_nothing_is_left_out_in_silence(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ChartgenError, match=r"^error\[tool-missing\]"):
        inputs_of("in")


def test_only_a_line_of_built_output_is_dropped():
    places = [Place("in/o/kustomization.yaml", 3, "a"), Place("plain/b.yaml", 3)]
    given = [diagnostic("file-emptied", place) for place in places]
    assert [each.place.line for each in inputs_of("in/o").without_built_lines(given)] == [None, 3]
