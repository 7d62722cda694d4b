"""What a cluster gets from a repository: plain files, built overlays and rendered releases."""

from pathlib import Path

import pytest

from chartgen import ChartgenError
from chartgen.diagnostics import Place
from chartgen.gitops.deployed import declared_by, read_deployed, unbuildable
from chartgen.gitops.survey import survey
from chartgen.helm.fetching import Charts
from chartgen.helm.program import Helm
from tests.gitops.builders import LOCAL_CHART, flux_kustomization, helm_release, resource, write

pytestmark = pytest.mark.usefixtures("repo")


def deployed(path):
    return read_deployed([Path(path)], lambda _: False, Charts(Helm(), may_pull=False))


def test_overlays_come_first_and_each_object_has_its_place():
    items = [resource("Secret", "one"), resource("Secret", "two")]
    template = "apiVersion: v1\nkind: Secret\nmetadata: {name: {{ .Values.name }}}\n"
    files = {
        "a.yaml": resource("List", items=items),
        "b/kustomization.yaml": {"resources": ["all.yaml"], "namePrefix": "b-"},
        "b/all.yaml": [helm_release(values={"name": "rendered"}), resource("Secret", "built")],
        "chart/templates/a.yaml": template,
    }
    write(LOCAL_CHART | files)
    documents, left_out = deployed(".")
    assert sorted((each.data["metadata"]["name"], each.place.file) for each in documents[:2]) == [
        ("b-built", "b/kustomization.yaml"),
        ("rendered", "b/kustomization.yaml"),
    ]
    assert ([each.data for each in documents[2:]], left_out) == (items, [])


def test_a_built_release_has_the_namespace_of_its_overlay_and_not_of_its_base():
    files = {
        "base/kustomization.yaml": {"resources": ["app.yaml"], "namespace": "base"},
        "base/app.yaml": helm_release(namespace="own"),
        "prod/kustomization.yaml": {"resources": ["../base"], "namespace": "prod"},
        "chart/templates/a.yaml": "kind: Secret\nmetadata: {name: {{ .Release.Namespace }} }\n",
    }
    write(LOCAL_CHART | files)
    assert [each.data["metadata"]["name"] for each in deployed("prod").documents] == ["prod"]


def test_what_fails_is_left_out_unless_it_is_named():
    applier = flux_kustomization(path="c", components=["gone"])
    write({"a.yaml": helm_release(), "b/kustomization.yaml": {"resources": ["b.yaml", "gone"]}})
    write({"b/b.yaml": resource("Secret"), "c/c.yaml": resource("Secret"), "flux.yaml": applier})
    documents, left_out = deployed(".")
    assert [each.data for each in documents] == [applier]
    assert [(each.code, each.place.file) for each in left_out] == [
        ("left-out", file) for file in ("b/kustomization.yaml", "flux.yaml", "a.yaml")
    ]
    with pytest.raises(ChartgenError, match=r"HelmRelease/app .* chart is not a chart in this"):
        deployed("a.yaml")
    with pytest.raises(ChartgenError) as raised:
        deployed("b")
    assert (
        raised.value.diagnostic.remedy == "Fix that, or build it yourself and pipe the result in."
    )


@pytest.mark.parametrize(
    ("path", "code"), [("chart", "unrendered-template"), (".", "invalid-yaml")]
)
def test_a_named_chart_and_a_broken_manifest_are_refused(path, code):
    write({**LOCAL_CHART, "a.yaml": "apiVersion: v1\nkind: a: b\n"})
    with pytest.raises(ChartgenError) as raised:
        deployed(path)
    assert raised.value.code == code


def test_an_error_of_another_kind_keeps_its_remedy():
    assert unbuildable(ChartgenError("no-objects", remedy="Mine.")).diagnostic.remedy == "Mine."


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("app", Place("b/app.yaml", 1)),
        ("unused", Place("b/kustomization.yaml")),
        ("renamed", Place("b/kustomization.yaml")),
    ],
)
def test_a_built_release_is_placed_in_a_file_that_its_overlay_reads(repo, name, place):
    write({"a.yaml": [helm_release(), helm_release("unused")], "b/app.yaml": helm_release()})
    write({"b/kustomization.yaml": {"resources": ["app.yaml"]}})
    (overlay,) = survey([Path()], lambda _: False, may_pull=False).overlays
    built = helm_release(name, values={"patched": True})
    manifest, file, document, _ = declared_by(built, overlay)
    assert (manifest, file, document.place) == (built, repo / place.file, place)
