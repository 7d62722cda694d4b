"""`lint` on a whole repository, and the mistakes that people make there."""

import json
from pathlib import Path

import pytest

from chartgen import lint
from chartgen.files.yaml import dump_all
from tests.commands.values.test_releases import (
    APPLICATIONS,
    APPLIER,
    VALUES,
    helm_release,
    published,
)
from tests.gpu.lift.test_moving import GKE_MODEL, GPU, holder, limits
from tests.support.builders import workload, write_files
from tests.support.gitops import chart_in
from tests.support.tools import chartgen, refused


def findings(*arguments, expect=1):
    """Give each warning and error as its code and the text of its line."""
    found = json.loads(chartgen("lint", *arguments, "--format", "json", expect=expect).out)[
        "diagnostics"
    ]
    return [
        (
            each["code"],
            each["file"],
            Path(each["file"]).read_text().splitlines()[(each["line"] or 1) - 1].strip(),
        )
        for each in found
        if each["severity"] != "note"
    ]


def last_line(*arguments, expect=0):
    return chartgen("lint", *arguments, expect=expect).out.splitlines()[-1]


def test_other_yaml_is_passed_over_and_every_file_is_counted(repo):
    broken = dump_all([holder(count="0.5")])
    files = {
        "app.yaml": dump_all([workload()]),
        "config.yaml": "log: {level: info}\n",
        "playbook.yml": "- hosts: {{ all }}: a\n",
        "role/templates/a.yaml": "apiVersion: v1\nkind: A\nb: {{ c }}: d\n",
        "kustomization.yaml": "resources: [app.yaml]\n",
        ".gitignore": "build/\n*.old.yaml\n",
        "build/a.yaml": broken,
        "archive/a.yaml": broken,
        "a.old.yaml": broken,
        **chart_in("chart"),
    }
    write_files(repo, files)
    assert last_line(".", "--exclude", "archive/**") == (
        "Checked 1 object and 1 chart: no findings. "
        "Files: 1 of manifests, 1 of kustomize, 3 with no manifest."
    )
    assert [each[0] for each in findings("a.old.yaml")] == ["count-not-whole"]
    refused("invalid-manifest", "lint", "config.yaml")


def test_a_manifest_that_does_not_parse_stops_nothing_but_exits_2(repo):
    write_files(
        repo, {"a.yaml": "apiVersion: v1\nkind: a: b\n", "b.yaml": dump_all([holder(count="0.5")])}
    )
    assert [each[0] for each in findings(".", expect=2)] == ["invalid-yaml", "count-not-whole"]
    assert "1 unreadable" in last_line(".", expect=2)


def test_a_run_that_checked_nothing_says_so(repo):
    write_files(repo, {"config.yaml": "a: b\n"})
    refused("no-objects", "lint", ".")


BASE = {"base/app.yaml": dump_all([holder()]), "base/kustomization.yaml": "resources: [app.yaml]\n"}
PATCH = "apiVersion: batch/v1\nkind: Job\nmetadata: {name: app}\nspec:\n  template:\n    spec:\n"
OPERATION = (
    "- {op: replace, path: "
    "/spec/template/spec/containers/0/resources/limits/nvidia.com~1gpu, value: 0.5}"
)


def test_a_finding_points_to_the_patch_that_made_it(repo):
    files = {
        "a/kustomization.yaml": "resources: [../base]\npatches: [{path: zone.yaml}]\n",
        "a/zone.yaml": f"{PATCH}      nodeSelector:\n        {GKE_MODEL}: nvidia-l4\n",
        "b/kustomization.yaml": (
            f"resources: [../base]\npatches:\n- target: {{kind: Job}}\n  patch: |\n"
            f"    - {{op: test, path: /kind, value: Job}}\n    {OPERATION}\n"
        ),
    }
    write_files(repo, BASE | files)
    assert findings(".", "--platform", "eks") == [
        ("foreign-label", "a/zone.yaml", f"{GKE_MODEL}: nvidia-l4"),
        ("count-not-whole", "b/kustomization.yaml", OPERATION),
    ]


def test_a_bases_finding_is_given_once_and_not_where_every_overlay_mends_it(repo):
    base = holder(
        container={
            "env": [{"name": "NVIDIA_VISIBLE_DEVICES", "value": "all"}],
            "resources": {"requests": {GPU: 1}},
        }
    )
    mended = f"{PATCH}      containers: [{{name: main, resources: {{limits: {{{GPU}: 1}}}}}}]\n"
    overlays = {
        f"{name}/kustomization.yaml": (
            f"namePrefix: {name}-\nresources: [../base]\npatches: [{{path: ../mend.yaml}}]\n"
        )
        for name in "ab"
    }
    write_files(repo, {**BASE, "base/app.yaml": dump_all([base]), "mend.yaml": mended, **overlays})
    assert findings(".") == [
        ("own-host-variable", "base/app.yaml", "- name: NVIDIA_VISIBLE_DEVICES")
    ]
    assert "Overlays: 2 built." in last_line(".", expect=1)


def test_a_flux_kustomizations_patch_counts(repo):
    applier = {
        **APPLIER,
        "spec": {
            "path": "./base",
            "patches": [{"target": {"kind": "Job"}, "patch": f"{OPERATION}\n"}],
        },
    }
    write_files(repo, {**BASE, "flux.yaml": dump_all([applier])})
    assert findings(".") == [("count-not-whole", "flux.yaml", OPERATION)]


def test_an_overlay_that_does_not_build_is_reported_and_its_files_are_checked(repo):
    files = {
        "base/app.yaml": dump_all([holder(count="0.5")]),
        "a/kustomization.yaml": "resources: [../base, gone.yaml]\n",
        "b/kustomization.yaml": "resources: [../base]\npatches: [{patch: 'no patch'}]\n",
        "c/kustomization.yaml": "resources: [../../outside.yaml]\n",
    }
    write_files(repo, BASE | files | {"../outside.yaml": dump_all([holder()])})
    assert sorted(each[0] for each in findings(".")) == ["count-not-whole", *["does-not-build"] * 3]


def test_a_strangers_repository_fetches_and_runs_nothing(repo, servers):
    annotation = "config.kubernetes.io/function: 'exec: {path: ./run.sh}'"
    files = {
        "a/kustomization.yaml": (
            f"resources: [../base, {servers.repository}/a.yaml]\npatches: [{{patch: a}}]\n"
        ),
        "b/kustomization.yaml": "resources: [../base]\ntransformers: [plugin.yaml]\n",
        "b/plugin.yaml": (
            f"apiVersion: a/v1\nkind: Plugin\n"
            f"metadata: {{name: a, annotations: {{{annotation}}}}}\n"
        ),
        "b/run.sh": f"#!/bin/sh\ntouch {repo}/ran\n",
        "c/kustomization.yaml": "resources: [../base]\ntransformers: [remote.yaml]\n",
        "c/remote.yaml": (
            f"apiVersion: builtin\nkind: PatchTransformer\n"
            f"metadata: {{name: a}}\npath: {servers.repository}/p.yaml\n"
        ),
    }
    write_files(repo, BASE | files)
    (repo / "b/run.sh").chmod(0o755)
    asked = len(servers.asked)
    said = chartgen("lint", ".", expect=1).out
    assert (said.count("[not-built]"), said.count("[does-not-build]")) == (2, 1)
    assert (len(servers.asked), (repo / "ran").exists()) == (asked, False)


def test_a_release_is_rendered_and_its_finding_is_in_its_values(repo):
    text = (
        helm_release()
        .replace("HOST:", "NVIDIA_VISIBLE_DEVICES: all\n          HOST:")
        .replace("memory: 1Gi", f"{GPU}: 1")
    )
    write_files(
        repo,
        {
            **chart_in("chart"),
            "app.yaml": text,
            "plain.yaml": helm_release().replace("name: app", "name: plain"),
        },
    )
    assert findings(".") == [("own-host-variable", "app.yaml", "NVIDIA_VISIBLE_DEVICES: all")]
    assert last_line(".", expect=1).endswith("Releases: 1 rendered, 1 without a GPU.")


@pytest.mark.parametrize("has_chart", [True, False])
@pytest.mark.parametrize("form", ["flux", "values", "valuesObject", "sources"])
def test_a_wrong_count_is_found_with_or_without_the_chart(repo, form, has_chart):
    files = {"app.yaml": {**APPLICATIONS, "flux": helm_release()}[form], "mine.yaml": VALUES}
    files = {name: text.replace("memory: 1Gi", f"{GPU}: 0.5") for name, text in files.items()}
    write_files(repo, files | (chart_in("chart") if has_chart else {}))
    file = "mine.yaml" if form == "sources" else "app.yaml"
    assert findings(".") == [("count-not-whole", file, f"{GPU}: 0.5")]


def test_an_overlays_patch_of_a_release_is_rendered(repo):
    head = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: app}\n"
    patch = (
        f"{head}spec:\n  values:\n    controllers:\n      main:\n"
        f"        resources:\n          limits: {{{GPU}s: 1}}\n"
    )
    overlay = {
        "a/kustomization.yaml": "resources: [../base]\npatches: [{path: gpu.yaml}]\n",
        "a/gpu.yaml": patch,
    }
    write_files(repo, {**chart_in("chart"), **BASE, "base/app.yaml": helm_release(), **overlay})
    assert findings(".") == [("misspelt-device", "a/gpu.yaml", f"limits: {{{GPU}s: 1}}")]


def test_a_chart_that_cannot_be_fetched_or_rendered_is_reported_once(repo, servers):
    release, source = published(servers, "repository")
    release = release.replace("memory: 1Gi", f"{GPU}: 1")
    gone = {
        f"{name}.yaml": release.replace("1.2.3", "9.9.9").replace("name: app", f"name: {name}")
        for name in "ab"
    }
    broken = release.replace("example.com/app:1", "'a: hunter2: ['").replace("IMAGE:", "TOKEN:")
    write_files(repo, {"source.yaml": source, "c.yaml": broken, **gone})
    assert last_line(".").endswith("Releases: 3 not rendered.")
    assert [each[0] for each in findings(".", "--pull")] == ["cannot-fetch", "release-not-rendered"]


def test_an_annotation_silences_one_object():
    wrong = holder(
        count="0.5", metadata={"annotations": {"chartgen/ignore": "two-vendors, count-not-whole"}}
    )
    assert [
        each.message.count("Job/b")
        for each in lint([wrong, holder(name="b", count="0.5")]).diagnostics
    ] == [1]


TEMPLATE = {
    "apiVersion": "resource.k8s.io/v1",
    "kind": "ResourceClaimTemplate",
    "metadata": {"name": "card"},
    "spec": {
        "spec": {
            "devices": {
                "requests": [{"name": "a", "exactly": {"deviceClassName": "gpu.nvidia.com"}}]
            }
        }
    },
}
CLAIMS = [{"name": "gpu", "resourceClaimTemplateName": "card"}]
VOID = [{"name": "NVIDIA_VISIBLE_DEVICES", "value": "void"}]


@pytest.mark.parametrize(
    ("manifest", "platform", "code"),
    [
        (workload("Job", **limits({GPU: 1})), "", "misplaced-device"),
        (workload("Job", container={"resources": {GPU: 1}}), "", "misplaced-device"),
        *(
            (workload("Job", container=limits({name: 1})), "", "misspelt-device")
            for name in ("intel.com/i915", f"{GPU}s", "Nvidia.com/GPU", "gpu")
        ),
        *(
            (workload("Job", container=limits({name: 1})), "", None)
            for name in (f"{GPU}.shared", "nvidia.com/mig-1g.5gb", "example.com/gpu", "amd.com/nic")
        ),
        (
            workload(
                "Job",
                container={"resources": {"claims": [{"name": "gpuu"}]}},
                resourceClaims=CLAIMS,
            ),
            "",
            "claim-not-declared",
        ),
        (workload("Job", resourceClaims=CLAIMS), "", "claim-not-used"),
        (
            workload(
                "Job",
                container={"resources": {"claims": [{"name": "gpu"}]}, "env": VOID},
                resourceClaims=CLAIMS,
            ),
            "k3s",
            None,
        ),
        (holder(), "k3s", "missing-class"),
        (holder(runtimeClassName="nvidia"), "k3s", None),
        *(
            (holder(), platform, None)
            for platform in ("", "eks", "aks", "gpu-operator", "openshift")
        ),
    ],
)
def test_a_slip_is_found(manifest, platform, code):
    found = lint([TEMPLATE, manifest], {"gpu": {"clusterPlatform": platform}}).diagnostics
    assert [each.code for each in found if each.severity != "note"] == ([code] if code else [])


def test_the_teams_toleration_is_needed(repo):
    platforms = {
        "prod": {
            "extends": "eks",
            "allVendors": {"tolerations": [{"key": "team", "operator": "Exists"}]},
        }
    }
    config = json.dumps({"apiVersion": "chartgen/v2", "project": {"platforms": platforms}})
    write_files(
        repo,
        {
            "chartgen.yaml": config,
            "a.yaml": dump_all([holder(), holder(name="b", tolerations=[{"key": "team"}])]),
        },
    )
    assert [each[0] for each in findings(".", "--platform", "prod")] == ["missing-toleration"]


def test_lines_are_right_with_bare_carriage_returns(repo):
    write_files(repo, {"a.yaml": dump_all([workload(), holder(count="0.5")]).replace("\n", "\r")})
    assert findings("a.yaml") == [("count-not-whole", "a.yaml", f'{GPU}: "0.5"')]
