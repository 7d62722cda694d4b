"""The public functions take their input in every form."""

from pathlib import Path

import pytest

import chartgen
from chartgen.files.yaml import dump_all
from chartgen.helm.program import Helm
from tests.commands.attach.support import refusal
from tests.support.builders import workload, write_chart, write_files
from tests.support.tools import EXAMPLES

HALF_A_GPU = workload(container={"resources": {"limits": {"nvidia.com/gpu": 0.5}}})
TEAM = "apiVersion: chartgen/v3\nproject: {exclude: [r/skipped.yaml], ignore: [%s]}\n"


def codes(result):
    return [each.code for each in result.diagnostics]


def test_the_package_lists_only_its_public_names():
    assert dir(chartgen) == sorted(chartgen.__all__)
    assert not hasattr(chartgen, "Manifests")


def test_every_form_of_manifests_gives_the_same_objects(repo):
    text = dump_all([workload()])
    write_files(repo, {"a.yaml": text})
    forms = [f"\ufeff{text}", Path("a.yaml"), workload(), iter([workload()])]
    assert [chartgen.render(form).objects for form in forms] == [chartgen.render(text).objects] * 4


def test_a_finding_in_a_kustomization_has_no_line_of_the_built_text(repo):
    write_files(repo, {"k/kustomization.yaml": "resources: [a]", "k/a": dump_all([workload()])})
    result = chartgen.render(Path("k"), {"gpu": {"count": 2, "clusterPlatform": "eks"}})
    places = [(each.code, str(each.place)) for each in result.diagnostics]
    assert places == [("no-shared-memory", "k/kustomization.yaml")]


def test_lint_of_a_folder_follows_the_project_and_raises_for_an_unreadable_file(repo):
    expected = chartgen.lint([HALF_A_GPU])
    files = {"r/a.yaml": dump_all([HALF_A_GPU]), "r/skipped.yaml": dump_all([workload(name="b")])}
    write_files(repo, {**files, "team.yaml": TEAM % "", "bad.yaml": "a: ["})
    report = chartgen.lint(Path("r"), config="team.yaml")
    assert (codes(report), report.checked, expected.checked) == (codes(expected), 1, 1)
    assert chartgen.lint(Path("r"), ignore=codes(expected)) == ([], 2)
    assert refusal(chartgen.lint, Path("bad.yaml")).code == "invalid-yaml"
    assert chartgen.lint(Path("bad.yaml"), ignore=["invalid-yaml"]) == ([], 0)
    assert refusal(chartgen.lint, [], ignore=["typo"]).code == "invalid-option"


@pytest.mark.parametrize("manifests", [[HALF_A_GPU], Path("a.yaml")])
def test_mistakes_in_the_values_come_first(repo, manifests):
    write_files(repo, {"a.yaml": dump_all([HALF_A_GPU])})
    found = codes(chartgen.lint(manifests, {"other": 1}))
    assert found == ["values-unused", *codes(chartgen.lint([HALF_A_GPU]))]


def test_render_and_fit_drop_the_codes_that_the_project_ignores(repo):
    write_files(repo, {"team.yaml": TEAM % "runtime-class-not-created, gpu-node-unlabelled"})
    rendered, fleet = (
        chartgen.render([workload()], config="team.yaml"),
        EXAMPLES / "fleets/nodes.yaml",
    )
    assert codes(chartgen.fit(rendered.objects, fleet)) == ["gpu-node-unlabelled"]
    assert codes(rendered) == codes(chartgen.fit(rendered.objects, fleet, config="team.yaml")) == []


@pytest.mark.slow
def test_chart_values_renders_the_given_release_with_the_given_helm(repo):
    template = (
        "apiVersion: v1\nkind: Pod\nmetadata: {name: {{ .Release.Name }}-{{ .Release.Namespace }}"
        "-{{ .Capabilities.KubeVersion.Minor }}}\n"
        "spec: {containers: [{name: a, image: a, resources: {{ toJson .Values.resources }}}]}\n"
    )
    write_chart(repo, {"templates/app.yaml": template, "values.yaml": "resources: {}\n"})
    gpu = {"vendor": "amd", "targets": [{"match": "Pod/r-n-30"}]}
    helm = Helm(kube_version="1.30.0")
    found = chartgen.chart_values(repo, {"gpu": gpu}, release="r", namespace="n", helm=helm)
    assert found.values == {"resources": {"limits": {"amd.com/gpu": 1}}}


def test_fit_names_the_values_and_the_releases_that_it_leaves_out(repo):
    release = {"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease"}
    release |= {"metadata": {"name": "r"}, "spec": {}}
    write_files(repo, {"r/a.yaml": dump_all([workload(), release])})
    found = codes(chartgen.fit(Path("r"), EXAMPLES / "fleets/nodes.yaml", {"other": 1}))
    assert found[:2] == ["values-unused", "left-out"]
