"""The public functions take their input in every form."""

from pathlib import Path

import pytest

import chartgen
from chartgen.files.yaml import dump_all
from chartgen.helm.program import Helm
from tests.commands.attach.support import refusal
from tests.support.builders import workload, write_chart, write_files
from tests.support.tools import EXAMPLES, ROOT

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


def own_vendor(repo):
    """Write the profile `mine`, and give the options that use it under the key `own`."""
    profile = (ROOT / "vendors/amd.yaml").read_text().replace("amd.com/gpu", "mine.io/gpu")
    write_files(repo, {"vendors/mine.yaml": profile})
    values = {"own": {"vendor": "mine"}}
    return {"values": values, "values_key": "own", "vendors_dirs": [repo / "vendors"]}


def test_lint_and_fit_take_the_users_key_and_profiles(repo):
    options, fleet = own_vendor(repo), EXAMPLES / "fleets/nodes.yaml"
    half = workload(container={"resources": {"limits": {"mine.io/gpu": 0.5}}})
    assert codes(chartgen.lint([HALF_A_GPU]))[0] in codes(chartgen.lint([half], **options))
    assert codes(chartgen.lint([workload()], **options)) == []
    assert "values-unused" not in codes(chartgen.fit([workload()], fleet, **options))
    options["values"] = {"own": {"count": "many"}}
    assert refusal(chartgen.lint, [workload()], **options).code == "invalid-values"
    assert refusal(chartgen.fit, [workload()], fleet, **options).code == "invalid-values"


def test_the_project_excludes_files_from_render_and_fit_and_codes_from_lint(repo):
    files = {"r/a.yaml": dump_all([HALF_A_GPU]), "r/skipped.yaml": "a: ["}
    write_files(repo, {**files, "team.yaml": TEAM % ", ".join(codes(chartgen.lint([HALF_A_GPU])))})
    for manifests in (Path("r"), [HALF_A_GPU]):
        assert chartgen.lint(manifests, config="team.yaml") == ([], 1)
    write_files(repo, {"r/a.yaml": dump_all([workload()])})
    assert chartgen.render(Path("r"), config="team.yaml").objects[-1]["kind"] == "Deployment"
    report = chartgen.fit(Path("r"), EXAMPLES / "fleets/nodes.yaml", config="team.yaml")
    assert not {"invalid-yaml", "left-out"} & set(codes(report))


@pytest.mark.slow
def test_chart_values_takes_each_values_file_the_cluster_and_the_users_profiles(repo):
    template = (
        "apiVersion: v1\nkind: Pod\nmetadata: {name: {{ .Values.a }}{{ .Values.b }}"
        '-{{ .Capabilities.KubeVersion.Minor }}-{{ .Capabilities.APIVersions.Has "x/v1" }}}\n'
        "spec: {containers: [{name: a, image: a, resources: {{ toJson .Values.resources }}}]}\n"
    )
    write_chart(repo / "c", {"templates/app.yaml": template, "values.yaml": "resources: {}\n"})
    write_files(repo, {"1.yaml": "{a: p, b: p}", "2.yaml": "{b: q}"})
    options = own_vendor(repo) | {"kube_version": "1.30.0", "api_versions": ["x/v1"]}
    options["values"]["own"]["targets"] = [{"match": "Pod/pq-30-true"}]
    options["values_files"] = ["1.yaml", Path("2.yaml")]
    found = chartgen.chart_values("c", **options)
    assert found.values == {"resources": {"limits": {"mine.io/gpu": 1}}}
    assert codes(found)
    write_files(repo, {"team.yaml": TEAM % ", ".join(set(codes(found)))})
    assert chartgen.chart_values("c", config="team.yaml", **options).diagnostics == []


def test_render_names_the_kustomization_that_it_leaves_out(repo):
    files = {"r/k/kustomization.yaml": "unknownField: 1", "r/a.yaml": dump_all([workload()])}
    write_files(repo, {**files, "r/skipped.yaml": "a: [", "team.yaml": TEAM % ""})
    result = chartgen.render(Path("r"), config="team.yaml")
    assert codes(result) == ["left-out", *codes(chartgen.render([workload()]))]
