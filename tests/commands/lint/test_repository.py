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
from tests.gpu.checks.test_consistency import dra
from tests.gpu.lift.test_moving import GKE_MODEL, GPU, holder, limits
from tests.support.builders import workload, write_chart, write_files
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


def notes(*arguments, expect=0):
    out = chartgen("lint", *arguments, "--format", "json", expect=expect).out
    return [each["code"] for each in json.loads(out)["diagnostics"] if each["severity"] == "note"]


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
        "Files: 1 of manifests, 1 of kustomize, 3 with no manifest. Overlays: 1 built."
    )
    assert [each[0] for each in findings("a.old.yaml")] == ["count-not-whole"]
    refused("invalid-manifest", "lint", "config.yaml")


def test_a_manifest_that_does_not_parse_is_a_note_unless_it_is_named(repo):
    write_files(repo, {"a.yaml": "apiVersion: v1\nkind: a: b\n", "b.yaml": dump_all([holder()])})
    assert notes(".") == ["invalid-yaml"]
    assert "1 unreadable" in last_line(".")
    assert [each[0] for each in findings("a.yaml", "b.yaml", expect=2)] == ["invalid-yaml"]


def test_a_folder_of_which_nothing_can_be_read_fails_unless_that_is_ignored(repo):
    write_files(repo, {"a.yaml": "apiVersion: v1\nkind: Pod\n{{- if .a }}\nspec: {}\n"})
    refused("unrendered-template", "lint", ".")
    assert "nothing was checked" in last_line(".", "--ignore", "unrendered-template")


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
        ("foreign-part", "a/zone.yaml", f"{GKE_MODEL}: nvidia-l4"),
        ("count-not-whole", "b/kustomization.yaml", OPERATION),
    ]


@pytest.mark.slow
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
    assert [each[0] for each in findings(".")] == ["count-not-whole"]
    assert notes(".", expect=1) == ["not-built"] * 3
    assert [each[0] for each in findings("a")] == ["not-built"]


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
    assert notes(".") == ["not-built"] * 3
    for folder in "abc":
        chartgen("render", folder, expect=2)
    assert (len(servers.asked), (repo / "ran").exists()) == (asked, False)


@pytest.mark.slow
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


@pytest.mark.mostly_slow
@pytest.mark.parametrize("has_chart", [True, False])
@pytest.mark.parametrize("form", ["flux", "values", "valuesObject", "sources"])
def test_a_wrong_count_is_found_with_or_without_the_chart(repo, form, has_chart):
    files = {"app.yaml": {**APPLICATIONS, "flux": helm_release()}[form], "mine.yaml": VALUES}
    files = {name: text.replace("memory: 1Gi", f"{GPU}: 0.5") for name, text in files.items()}
    write_files(repo, files | (chart_in("chart") if has_chart else {}))
    file = "mine.yaml" if form == "sources" else "app.yaml"
    assert findings(".") == [("count-not-whole", file, f"{GPU}: 0.5")]


@pytest.mark.slow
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
    assert notes(".", "--pull") == ["cannot-fetch", "release-not-rendered"]
    assert [each[0] for each in findings("c.yaml", "--pull")] == ["release-not-rendered"]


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


def test_a_repositorys_notes_take_one_line_and_like_notes_of_a_file_too(repo):
    servers = [holder("Deployment", f"app-{number}") for number in range(20)]
    for each in servers:
        del each["spec"]["strategy"]
    write_files(repo, {"all.yaml": dump_all(servers)})
    first, _ = chartgen("lint", ".").out.splitlines()
    assert first.startswith("Notes: 20 surging-rollout.")
    first, _ = chartgen("lint", "all.yaml").out.splitlines()
    assert first.endswith("The same holds for 19 more.")
    assert chartgen("lint", ".", "--format", "github").out == ""


def test_a_claim_template_that_the_repository_lacks_is_found(repo):
    user, template = dra()
    write_files(
        repo, {"app/kustomization.yaml": "resources: [a.yaml]", "app/a.yaml": dump_all([user])}
    )
    assert [each[0] for each in findings("app")] == ["refers-to-nothing"]
    assert findings("app/a.yaml", expect=0) == []
    write_files(
        repo, {"gpu/kustomization.yaml": "resources: [a.yaml]", "gpu/a.yaml": dump_all([template])}
    )
    assert findings("app", expect=0) == []


def test_what_no_cluster_gets_as_it_stands_is_no_error(repo):
    policy = (
        "apiVersion: admissionregistration.k8s.io/v1\n"
        "kind: MutatingAdmissionPolicy\nmetadata: {name: a}\n"
    )
    unquoted = dump_all([workload(container={"args": ["--cache", "WORD"]})]).replace("WORD", "on")
    files = {
        "talos/node.yaml": "apiVersion: v1alpha1\nkind: HostnameConfig\nhostname: a\n",
        "spark/pod-template.yaml": "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {}\n",
        "newer/policy.yaml": policy,
        "built/kustomization.yaml": "resources: [app.yaml]",
        "built/app.yaml": unquoted,  # kustomize reads it as text.
    }
    write_files(repo, files)
    assert findings(".", expect=0) == []
    assert [each[0] for each in findings("newer", "--kube-version", "1.34")] == ["api-not-served"]
    assert [each[0] for each in findings("built/app.yaml")] == ["wrong-type"]


def test_flux_builds_a_folder_that_has_no_kustomization(repo):
    path = f"/spec/template/spec/containers/0/resources/limits/{GPU.replace('/', '~1')}"
    patch = {
        "target": {"kind": "Job"},
        "patch": json.dumps([{"op": "replace", "path": path, "value": "0.5"}]),
    }
    applier = {**APPLIER, "spec": {"path": "./apps", "patches": [patch]}}
    write_files(repo, {"apps/deep/a.yaml": dump_all([holder()]), "sync.yaml": dump_all([applier])})
    assert [each[:2] for each in findings(".")] == [("count-not-whole", "sync.yaml")]


def test_with_a_platform_an_overlay_without_a_gpu_is_built(repo):
    label = "{cloud.google.com/gke-nodepool: a}"
    operation = f"- {{op: add, path: /spec/template/spec/nodeSelector, value: {label}}}"
    files = {
        "base/kustomization.yaml": "resources: [app.yaml]\n",
        "base/app.yaml": dump_all([workload("Job")]),
        "a/kustomization.yaml": (
            "resources: [../base]\npatches:\n- target: {kind: Job}\n"
            f"  patch: |\n    {operation}\n"
        ),
    }
    write_files(repo, files)
    assert findings(".", "--platform", "eks") == [
        ("foreign-part", "a/kustomization.yaml", operation)
    ]


def test_two_findings_of_one_kind_on_one_line_are_both_given(repo):
    sidecar = {"name": "b", "image": "b:1", **limits({"amd.com/gpu": "1.5"})}
    write_files(repo, {"a.json": json.dumps(holder(count="0.5", initContainers=[sidecar]))})
    assert [each[0] for each in findings(".")].count("count-not-whole") == 2


@pytest.mark.parametrize("file", ["claim.yaml", "chart/templates/claim.yaml"])
def test_a_chart_is_checked_against_its_own_claim_templates_and_the_repositorys(repo, file):
    write_chart(
        repo / "chart", {"templates/app.yaml": dump_all([workload("Job", resourceClaims=CLAIMS)])}
    )
    write_files(repo, {file: dump_all([TEMPLATE])})
    assert "[claim-not-used]" in chartgen("lint", ".", "--no-search", expect=1).out
