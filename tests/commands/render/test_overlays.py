"""`render` on kustomizations, judged by what the real kustomize builds of the result."""

from pathlib import Path

import pytest

from chartgen import fit, render
from chartgen.files.yaml import dump
from chartgen.tree.paths import canonical
from tests.gpu.lift.test_moving import AMD, GKE_MODEL, GPU, holder
from tests.support.builders import (
    find,
    main_container,
    parse,
    pod,
    read_files,
    workload,
    write_files,
)
from tests.support.cluster import node
from tests.support.tools import ROUNDS, chartgen, refused, run, tool

TEAM = {"key": "team", "value": "research", "effect": "NoSchedule"}
VLLM = "vllm/vllm-openai"
SERVER = workload(container={"image": f"{VLLM}:v0.20.0"}, tolerations=[TEAM])
PATCH = f"""\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
spec:
  template:
    spec:
      nodeSelector:
        {GKE_MODEL}: nvidia-l4
      containers:
        - name: main
          resources:
            limits:
              {GPU}: 1  # One is enough.
"""
OPERATIONS = f"""\
- op: add
  path: /spec/template/spec/containers/0/resources
  value: {{limits: {{memory: 1Gi}}}}
- op: add
  path: /spec/template/spec/containers/0/resources/limits/nvidia.com~1gpu
  value: 1
- op: add
  path: /spec/template/spec/tolerations/-
  value: {{key: {GPU}, operator: Exists}}
"""
BASE = {"base/kustomization.yaml": "resources: [app.yaml]\n", "base/app.yaml": dump(SERVER)}
SIBLING = {"cpu/kustomization.yaml": "resources: [../base]\n"}
TARGET = {"kind": "Deployment", "name": "app"}


def overlay(patches=({"path": "patch.yaml"},), **settings):
    kustomization = dump({"resources": ["../base"], "patches": list(patches), **settings})
    return {"gpu/kustomization.yaml": kustomization, "gpu/patch.yaml": PATCH}


def unpatched(**settings):
    """A base that has the GPU itself. kustomize is many times faster without a strategic merge."""
    server = workload(container={"image": f"{VLLM}:v0.20.0", "resources": {"limits": {GPU: 1}}})
    kustomization = dump({"resources": ["../base"], **settings})
    return BASE | {"base/app.yaml": dump(server), "gpu/kustomization.yaml": kustomization}


OVERLAYS = {
    "patch file": overlay(),
    "inline patch": overlay([{"patch": PATCH}]) | {"gpu/patch.yaml": ""},
    "operations": overlay([{"target": TARGET, "patch": OPERATIONS}]) | {"gpu/patch.yaml": ""},
    "renamed": overlay(namePrefix="prod-", nameSuffix="-a", namespace="prod"),
    "labelled": overlay(labels=[{"pairs": {"a": "b"}}], commonAnnotations={"c": "d"}),
    "new tag": overlay(images=[{"name": VLLM, "newTag": "v0.21.0"}]),
    "component": overlay([], components=["../nvidia"])
    | {
        "gpu/patch.yaml": "",
        "nvidia/kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1alpha1\n"
        "kind: Component\npatches: [{path: patch.yaml}]\n",
        "nvidia/patch.yaml": PATCH,
    },
}
MOVES = {
    "vendor": ("--replace", "--vendor", "amd"),
    "cloud": ("--replace", "--platform", "eks"),
    "claim": ("--replace", "--access", "dra"),
    "removal": ("--remove",),
}


def build(folder):
    return run(tool("clients", "kustomize"), "build", folder).out


def with_sorted_lists(manifest):
    """A strategic merge puts a patch's entries first."""
    for holder_ in (pod(manifest), main_container(manifest)):
        for key in ("env", "volumes", "volumeMounts"):
            holder_.get(key, []).sort(key=canonical)
    return manifest


# A usual run takes these. FUZZ runs each overlay with each move, for both ways to name it.
USUAL = {
    ("patch file", "removal", "."),
    ("inline patch", "cloud", "gpu"),
    ("operations", "vendor", "."),
    ("operations", "claim", "gpu"),
    ("renamed", "claim", "gpu"),
    ("component", "vendor", "."),
}
COMBINATIONS = [
    pytest.param(OVERLAYS[name], MOVES[move], given, id=f"{name}-{move}-{given}")
    for name in OVERLAYS
    for move in MOVES
    for given in ("gpu", ".")
    if ROUNDS > 1 or (name, move, given) in USUAL
]


@pytest.mark.slow
@pytest.mark.parametrize(("files", "move", "given"), COMBINATIONS)
def test_the_build_differs_only_as_decided_and_a_sibling_stays(repo, files, move, given):
    write_files(repo, BASE | SIBLING | files)
    sibling = read_files("base"), read_files("cpu")
    decided = parse(chartgen("render", *move, stdin=build("gpu")).out)
    chartgen("render", given, *move, "--in-place")
    built = parse(build("gpu"))
    assert sorted(each["kind"] for each in built) == sorted(each["kind"] for each in decided)
    server, wanted = find(built, "Deployment"), find(decided, "Deployment")
    for claim in pod(wanted).get("resourceClaims", ()):  # The build may add to its name.
        claim["resourceClaimTemplateName"] = find(built, "ResourceClaimTemplate")["metadata"][
            "name"
        ]
    assert with_sorted_lists(server) == with_sorted_lists(wanted)
    assert TEAM in pod(server)["tolerations"]
    assert (read_files("base"), read_files("cpu")) == sibling


@pytest.mark.slow
def test_each_field_is_edited_in_the_file_that_owns_it(repo):
    write_files(repo, BASE | overlay(images=[{"name": VLLM, "newTag": "v0.21.0"}]))
    chartgen("render", ".", "--replace", "--vendor", "amd", "--in-place")
    assert f"{AMD}: 1  # One is enough." in (repo / "gpu/patch.yaml").read_text()
    (base,), (settings,) = (
        parse(Path(e).read_text()) for e in ("base/app.yaml", "gpu/kustomization.yaml")
    )
    assert [each["key"] for each in pod(base)["tolerations"]] == ["team", AMD]
    assert settings["images"] == [{"name": VLLM, "newTag": "v0.21.0", "newName": f"{VLLM}-rocm"}]
    assert settings["patches"] == [{"path": "patch.yaml"}]


def test_a_json_patch_is_edited_where_it_names_the_resource(repo):
    write_files(repo, BASE | SIBLING | OVERLAYS["operations"])
    chartgen("render", "gpu", "--replace", "--vendor", "amd", "--in-place")
    text = (repo / "gpu/kustomization.yaml").read_text()
    assert "amd.com~1gpu" in text and "nvidia" not in text


def test_a_mirror_and_its_version_stay(repo):
    mirror = {"name": VLLM, "newName": "mirror.example.com/vllm-openai", "newTag": "v0.21.0"}
    write_files(repo, unpatched(images=[mirror]))
    done = chartgen(
        "render", ".", "--replace", "--vendor", "amd", "--in-place", "--strict", expect=1
    )
    assert "[wrong-image]" in done.err
    assert main_container(parse(build("gpu"))[0])["image"] == f"{mirror['newName']}:v0.21.0"


@pytest.mark.slow
def test_adding_and_removing_again_leaves_the_files_as_they_were(repo):
    write_files(
        repo, BASE | SIBLING | {"gpu/kustomization.yaml": "resources: [../base]\nnamePrefix: a-\n"}
    )
    before = read_files(repo)
    done = chartgen("render", "gpu", "--in-place")
    assert "create  gpu/gpu-objects.yaml" in done.out
    built = parse(build("gpu"))
    (volume,) = pod(find(built, "Deployment"))["volumes"]
    assert volume["configMap"]["name"] == find(built, "ConfigMap")["metadata"]["name"]
    assert chartgen("render", "gpu", "--in-place").out == ""
    chartgen("render", "gpu", "--replace", "--vendor", "amd", "--in-place")
    assert (repo / "gpu/kustomization.yaml").read_text().count("rewrites this patch") == 1
    chartgen("render", "gpu", "--remove", "--in-place", "--ignore", "program-fails")
    assert read_files(repo) == before


def test_each_overlay_gets_the_runtime_class_that_it_names(repo):
    write_files(
        repo, BASE | {f"{name}/kustomization.yaml": "resources: [../base]" for name in "ab"}
    )
    chartgen("render", ".", "--in-place", "--target", "*", "--set", "gpu.createRuntimeClass=true")
    assert all(find(parse(build(name)), "RuntimeClass", "nvidia") for name in "ab")


def test_what_the_build_would_undo_is_named_and_nothing_is_written(repo):
    replacement = {
        "source": {"kind": "ConfigMap", "fieldPath": "data.image"},
        "targets": [{"select": TARGET, "fieldPaths": ["spec.template.spec.containers.0.image"]}],
    }
    generator = [{"name": "a", "literals": [f"image={VLLM}:v0.20.0"]}]
    write_files(repo, unpatched(replacements=[replacement], configMapGenerator=generator))
    write_files(repo, {"plain.yaml": dump(holder(name="plain"))})
    before = read_files(repo)
    said = refused(
        "cannot-edit-overlay", "render", ".", "--replace", "--vendor", "amd", "--in-place"
    )
    assert "containers.main.image of Deployment/app" in said and read_files(repo) == before


def test_a_patch_is_never_edited_as_a_workload_and_a_base_earns_a_warning(repo):
    own = {"kustomization.yaml": "resources: [app.yaml]\npatches: [{path: patch.yaml}]\n"}
    write_files(repo, {**own, "app.yaml": dump(SERVER), "patch.yaml": PATCH})
    refused("part-of-a-kustomization", "render", "patch.yaml", "--replace", "--in-place")
    assert "[part-of-a-kustomization]" in chartgen("render", "app.yaml", "--in-place").err


def test_an_overlay_on_top_is_named_with_its_outdated_lines(repo):
    top = f"resources: [../gpu]\nimages: [{{name: a}}]\ncommonAnnotations: {{{GPU}: a}}"
    write_files(repo, unpatched() | {"top/kustomization.yaml": top})
    said = chartgen("render", "gpu", *MOVES["vendor"], "--in-place").err
    assert "[patch-not-moved]: top/kustomization.yaml:3" in said and "[overlays-follow]" in said


def test_one_that_does_not_build_is_left_out_unless_it_is_named(repo):
    write_files(repo, unpatched() | {"broken/kustomization.yaml": "resources: [gone.yaml]"})
    assert "[left-out]: broken/" in chartgen("render", ".", "--replace", "--vendor", "amd").err
    assert "gone.yaml" in refused("not-built", "render", "broken", "--replace")


def test_outside_git_a_base_is_still_found(tmp_path):
    write_files(tmp_path, unpatched())
    chartgen(
        "render", tmp_path / "gpu/kustomization.yaml", "--replace", "--vendor", "amd", "--in-place"
    )
    assert AMD in build(tmp_path / "gpu")


def test_the_printed_result_and_the_library_have_the_built_objects(repo):
    write_files(repo, unpatched(namePrefix="prod-", nameSuffix="-a"))
    printed = chartgen("render", "gpu", "--replace", "--vendor", "amd").out
    assert printed == render(repo / "gpu", {"gpu": {"vendor": "amd"}}, replace=True).text
    assert find(parse(printed), "Deployment", "prod-app-a")


def test_fit_judges_what_is_built_and_what_a_release_renders(repo):
    chart = {
        "chart/Chart.yaml": "apiVersion: v2\nname: a\nversion: 1.0.0\n",
        "chart/templates/job.yaml": dump(holder(name="released", count="COUNT")).replace(
            "COUNT", "{{ .Values.count }}"
        ),
    }
    release = {
        "apiVersion": "helm.toolkit.fluxcd.io/v2",
        "kind": "HelmRelease",
        "metadata": {"name": "a"},
        "spec": {
            "chart": {"spec": {"chart": "./chart", "sourceRef": {"kind": "GitRepository"}}},
            "values": {"count": 9},
        },
    }
    write_files(
        repo,
        unpatched(namePrefix="prod-", nameSuffix="-a") | chart | {"release.yaml": dump(release)},
    )
    fleet = node("a", {GKE_MODEL: "nvidia-l4"})
    fleet["status"] = {"allocatable": {GPU: "1", "cpu": "4", "memory": "8Gi", "pods": "9"}}
    fleet_file = write_files(repo.parent, {"nodes.yaml": dump(fleet)}) / "nodes.yaml"
    rows = chartgen("fit", ".", "--fleet", fleet_file, expect=1).out.splitlines()[1:3]
    assert [row.split()[:2] for row in rows] == [
        ["Deployment/prod-app-a", "fits"],
        ["Job/released", "no"],
    ]
    assert [each.code for each in fit(repo / "release.yaml", [fleet]).diagnostics] == [
        "fits-nowhere"
    ]


def test_the_last_of_two_entries_for_an_image_is_edited(repo):
    entry = {"name": VLLM, "newTag": "v0.21.0"}
    base = dump({"resources": ["app.yaml"], "images": [entry]})
    write_files(repo, unpatched(images=[entry]) | {"base/kustomization.yaml": base})
    chartgen("render", ".", "--replace", "--vendor", "amd", "--in-place")
    assert (repo / "base/kustomization.yaml").read_text() == base
    assert main_container(parse(build("gpu"))[0])["image"] == f"{VLLM}-rocm:v0.21.0"
