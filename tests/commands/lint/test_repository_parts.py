"""Which files, patches and releases of a repository `lint` checks, and how gravely it reports."""

from pathlib import Path

import pytest

from chartgen import lint
from chartgen.files.yaml import dump
from tests.commands.lint.test_repository import CLAIMS, TEMPLATE
from tests.gitops.builders import LOCAL_CHART, flux_kustomization, helm_release, resource, write
from tests.support.builders import workload
from tests.support.tools import chartgen

pytestmark = pytest.mark.usefixtures("repo")

HALF = {"resources": {"limits": {"nvidia.com/gpu": 0.5}}}
EMPTY_POD = resource("Pod", spec={})
GONE = [{"kind": "Secret", "name": "gone"}]


def found(path=".", **gpu):
    findings = lint(Path(path), {"gpu": gpu}).diagnostics
    return [(each.severity, each.code, each.place.file) for each in findings]


def test_a_file_that_another_tool_completes_is_checked_whole_only_if_it_is_named():
    whole = ["asserts.yaml", "dispatch.yaml", "reassert.yaml"]
    write(dict.fromkeys([*whole, "Templates/a.yaml", "a-patch.yaml", "01-assert.yaml"], EMPTY_POD))
    assert found() == [("error", "missing-field", file) for file in whole]
    write({"a-patch.yaml": "# Only a comment.\n---\n" + Path("a-patch.yaml").read_text()})
    assert found("a-patch.yaml") == [("error", "missing-field", "a-patch.yaml")]


@pytest.mark.parametrize("kind", ["Kustomization", "Component"])
def test_of_what_is_not_built_the_patches_are_checked_and_objects_may_be_incomplete(kind):
    patches = [{"path": "patch.yaml"}, {"path": "broken.yaml"}, {"path": "blank.yaml"}]
    patches.append({"patch": "resources:\n  limits: {nvidia.com/gpu: 1.5}\n"})
    write(
        {"kustomization.yaml": {"kind": kind, "resources": ["a.yaml", "gone"], "patches": patches}}
    )
    write({"a.yaml": EMPTY_POD, "patch.yaml": HALF, "broken.yaml": "a: [", "blank.yaml": "# None."})
    assert sorted(found()) == [
        ("error", "count-not-whole", "kustomization.yaml"),
        ("error", "count-not-whole", "patch.yaml"),
        *[("warning", "not-built", "kustomization.yaml")] * (kind == "Kustomization"),
    ]


@pytest.mark.parametrize(
    ("text", "is_built"),
    [
        *((word, True) for word in ("GPU", "resourceClaims", "/dev/dri", "runtimeClassName")),
        ("habana.ai/gaudi", True),
        ("plain", False),
    ],
)
def test_an_overlay_that_changes_pods_is_built_if_it_mentions_a_gpu(monkeypatch, text, is_built):
    monkeypatch.setenv("PATH", "")  # An attempt to build then shows as a missing program.
    for folder in "ab":
        write(
            {f"{folder}/kustomization.yaml": {"resources": ["a.yaml"], "images": [{"name": "a"}]}}
        )
        write({f"{folder}/a.yaml": resource("ConfigMap", data={"a": text})})
    assert [each[:2] for each in found()] == [("note", "tool-missing")] * is_built


def test_an_overlay_that_changes_no_pod_and_has_only_notes_is_built_only_if_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    two = workload("Job", container={"resources": {"limits": {"nvidia.com/gpu": 2}}})
    write({"a/kustomization.yaml": {"resources": ["a.yaml"]}, "a/a.yaml": two})
    assert found() == [("note", "no-shared-memory", "a/a.yaml")]
    assert found("a")[0][:2] == ("warning", "tool-missing")


def test_the_objects_beside_a_flux_kustomization_are_checked_whole_and_once():
    applier = flux_kustomization(path="apps", images=[{"name": "gpu", "newTag": "a"}])
    write({"flux.yaml": [applier, EMPTY_POD, workload("Job", container=HALF)]})
    write({"apps/a.yaml": resource("Secret")})
    *lines, last = chartgen("lint", ".", expect=1).out.splitlines()
    codes = [line.partition(":")[0] for line in lines if line.startswith("error")]
    assert sorted(codes) == ["error[count-not-whole]", "error[missing-field]"]
    assert last == "Checked 4 objects: 2 errors. Overlays: 1 built."


def test_a_malformed_release_is_an_error_and_the_others_are_checked():
    write({"a.yaml": helm_release(values=[1]), "b.yaml": helm_release(values=HALF)})
    assert found() == [
        ("error", "invalid-release", "a.yaml"),
        ("note", "chart-unknown", "b.yaml"),
        ("error", "count-not-whole", "b.yaml"),
    ]


def test_what_cannot_be_read_is_noted_only_for_a_release_with_a_gpu():
    ignoring = helm_release(values=HALF)
    ignoring["metadata"]["annotations"] = {"chartgen/ignore": "count-not-whole,chart-unknown"}
    write({"plain.yaml": helm_release(valuesFrom=GONE), "ignoring.yaml": ignoring})
    write({"a.yaml": helm_release(valuesFrom=GONE, postRenderers=[{"a": "gpu"}])})
    assert [(each.severity, each.code, each.remedy) for each in lint(Path()).diagnostics] == [
        ("note", "values-unread", "The rest is checked without it."),
        ("note", "chart-unknown", "Only its values are checked."),
    ]


def test_each_source_of_an_application_is_checked_in_its_own_values():
    source = {"repoURL": "https://example.com", "chart": "a"}
    sources = [
        source | {"helm": {"valueFiles": ["$here/mine.yaml"], "valuesObject": {}}},
        source | {"helm": {"parameters": [{"name": "gpu", "value": "1"}]}, "chart": "b"},
        {"ref": "here"},
    ]
    write({"a.yaml": resource("Application", spec={"sources": sources}), "mine.yaml": HALF})
    findings = lint(Path()).diagnostics
    assert [(each.code, each.place.file) for each in findings] == [
        ("chart-not-fetched", "a.yaml"),
        ("count-not-whole", "mine.yaml"),
        ("chart-not-fetched", "a.yaml"),
    ]
    assert findings[0].remedy == "Only its values are checked. Give --pull to fetch the chart."


@pytest.mark.parametrize("wrong", ["a", "b"])
def test_releases_that_differ_only_in_the_values_they_refer_to_are_both_checked(wrong):
    values_from = [{"kind": "ConfigMap", "name": "app"}]
    write({"apps.yaml": [helm_release(namespace=name, valuesFrom=values_from) for name in "ab"]})
    for name in "ab":
        data = {"values.yaml": dump(HALF if name == wrong else {"replicas": 1})}
        write({f"{name}.yaml": resource("ConfigMap", namespace=name, data=data)})
    assert found() == [
        ("note", "chart-unknown", "apps.yaml"),
        ("error", "count-not-whole", f"{wrong}.yaml"),
    ]


def test_a_finding_is_in_its_own_release_and_not_in_a_neighbour():
    neighbour = resource("Other", spec=HALF)
    write({"a.yaml": [helm_release(values=HALF), neighbour]})
    lines = Path("a.yaml").read_text().splitlines()
    assert lint(Path()).diagnostics[-1].place.line == lines.index("---")


def test_an_inline_patch_sets_the_values_of_a_release_of_any_name():
    patch = "kind: HelmRelease\nmetadata: {name: a}\nspec:\n  values:\n"
    patch += "    resources: {limits: {nvidia.com/gpu: 0.5}}\n"
    patches = [{"target": {"kind": "HelmRelease"}, "patch": patch}]
    write({"kustomization.yaml": {"resources": ["a.yaml"], "patches": patches}})
    write({"a.yaml": helm_release()})
    unknown, wrong = found()
    assert (unknown[1], wrong) == (
        "chart-unknown",
        ("error", "count-not-whole", "kustomization.yaml"),
    )


def test_a_patch_that_one_overlay_builds_is_not_checked_again_for_another():
    write({"a.yaml": workload("Job"), "patch.yaml": workload("Job", container=HALF)})
    for folder, resources in {"a": ["../a.yaml"], "b": ["gone"]}.items():
        settings = {"resources": resources, "patches": [{"path": "../patch.yaml"}]}
        write({f"{folder}/kustomization.yaml": settings})
    assert [code for _, code, _ in found()].count("count-not-whole") == 1


@pytest.mark.parametrize(("own", "shared"), [([TEMPLATE], []), ([], [TEMPLATE])])
def test_a_release_is_checked_against_its_own_claim_templates_and_the_repositorys(own, shared):
    write({**LOCAL_CHART, "a.yaml": [helm_release(values={"gpu": 1}), *shared]})
    write({"chart/templates/a.yaml": [*own, workload("Job", resourceClaims=CLAIMS)]})
    assert [code for _, code, _ in found("a.yaml")] == ["claim-not-used"]


def test_the_values_of_a_release_are_checked_against_the_platform():
    write({"a.yaml": helm_release(values={"nodeSelector": {"cloud.google.com/gke-nodepool": "a"}})})
    assert found(clusterPlatform="eks") == [("warning", "foreign-part", "a.yaml")]


def test_a_gpu_in_the_chart_alone_is_found_at_the_release():
    misspelt = {"resources": {"limits": {"nvidia.com/gpus": 1}}}
    jobs = [workload("Job", "a", HALF), workload("Job", "b", misspelt)]
    write({**LOCAL_CHART, "chart/templates/a.yaml": jobs})
    write({"a.yaml": helm_release(valuesFrom=[*GONE, {"kind": "Secret", "name": "lost"}])})
    assert found("a.yaml") == [
        *[("note", "values-unread", "a.yaml")] * 2,
        ("error", "count-not-whole", "a.yaml"),
        ("warning", "misspelt-device", "a.yaml"),
    ]


@pytest.mark.parametrize(("values_from", "severity"), [([], "warning"), (GONE, "note")])
def test_a_failed_render_is_a_note_if_unread_values_may_be_the_cause(values_from, severity):
    write({**LOCAL_CHART, "chart/templates/a.yaml": "{{ fail .Values.password }}"})
    write(
        {"a.yaml": helm_release(values={"gpu": 1, "password": "hunter2"}, valuesFrom=values_from)}
    )
    finding = lint(Path("a.yaml")).diagnostics[-1]
    assert (finding.code, finding.severity) == ("release-not-rendered", severity)
    assert "hunter2" not in finding.message
