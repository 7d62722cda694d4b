"""Patches and the KRM function, through the real kustomize."""

import json

import pytest

from chartgen.files.yaml import dump, dump_all
from chartgen.gpu.patches import patches_between
from chartgen.tree.paths import canonical, clone
from tests.support.builders import find, main_container, parse, pod, workload, write_files
from tests.support.custom_resources import CUSTOM_RESOURCES
from tests.support.tools import ROUNDS, SCRIPT, chartgen, read_yaml, refused, run, tool

OWN = {"env": [{"name": "B", "value": "on"}, {"name": "A", "value": "$(B)"}]}
OBJECTS = [
    workload("Deployment", "app", OWN, {"name": "a.b"}, tolerations=[{"key": "spot"}]),
    workload("Deployment", "a-b"),
    workload("Job", "twin"),
    workload("Job", "twin", OWN, {"namespace": "other", "annotations": {"a": "b"}}),
    workload("DaemonSet", "agent"),
    {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "a-b"}},
    *(
        {**each, "metadata": {"name": f"custom{number}"}}
        for number, (each, _, _) in enumerate(CUSTOM_RESOURCES)
    ),
]
SETTINGS = {"targets": [{"match": "*/*/*"}, {"match": "*"}], "createRuntimeClass": True}


def build(folder, kustomization, files, expect=0):
    write_files(folder, {"kustomization.yaml": kustomization, **files})
    flags = ("--enable-alpha-plugins", "--enable-exec")
    return run(tool("clients", "kustomize"), "build", *flags, folder, expect=expect)


def unordered(text):
    return sorted(map(canonical, read_yaml(text)))


def config(**spec):
    runs = dump({"exec": {"path": str(SCRIPT), "args": ["render"]}})
    metadata = {"name": "gpu", "annotations": {"config.kubernetes.io/function": runs}}
    return {"apiVersion": "chartgen/v2", "kind": "Render", "metadata": metadata, "spec": spec}


def resource_list(items, function_config):
    head = {"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList"}
    return {**head, "items": items, "functionConfig": function_config}


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["add", "replace", "remove"] if ROUNDS > 1 else ["replace"])
def test_patches_and_the_function_give_what_render_prints(tmp_path, mode):
    text, spec = dump_all(OBJECTS), SETTINGS
    flags = ["--set-json", json.dumps({"gpu": spec})]
    if mode != "add":
        text = chartgen("render", *flags, stdin=text).out
        spec = {**spec, "vendor": "amd"} if mode == "replace" else {}
        flags = ["--set-json", json.dumps({"gpu": spec}), f"--{mode}"]
        spec = {**spec, mode: True}
    printed = unordered(chartgen("render", *flags, stdin=text).out)
    assert printed != unordered(text)
    flags += ["--format=patches", "--new-objects", tmp_path / "new.yaml"]
    patches = chartgen("render", *flags, stdin=text).out
    files = {"in.yaml": text, "gpu.yaml": dump(config(**spec))}
    for kustomization in (
        f"resources: [in.yaml, new.yaml]\n{patches}",
        "resources: [in.yaml]\ntransformers: [gpu.yaml]",
    ):
        assert unordered(build(tmp_path, kustomization, files).out) == printed


def test_patches_remove_objects_keys_and_items(tmp_path):
    new = clone(OBJECTS)
    del main_container(new[0])["env"][0], pod(new[0])["tolerations"]
    del new[3]["metadata"]["annotations"], new[6]["spec"]["workerGroupSpecs"][0]["minReplicas"]
    new[2] = new[5] = new[7] = None
    patches = patches_between(OBJECTS, list(filter(None, new)))
    built = build(tmp_path, f"resources: [in.yaml]\n{patches.text}", {"in.yaml": dump_all(OBJECTS)})
    assert unordered(built.out) == unordered(dump_all(filter(None, new)))


@pytest.mark.parametrize(
    "later", [workload(container={"name": "sidecar"}), workload(tolerations=[{"key": "new"}])]
)
def test_a_patch_fails_on_an_object_that_has_changed_under_it(tmp_path, later):
    patches = chartgen("render", "--vendor=amd", "--format=patches", stdin=dump(workload())).out
    done = build(tmp_path, f"resources: [in.yaml]\n{patches}", {"in.yaml": dump(later)}, expect=1)
    assert "test failed" in done.err


def test_patches_say_what_they_cannot_add():
    agent = dump(workload("DaemonSet"))
    done = chartgen("render", "--format=patches", "--strict", stdin=agent, expect=1)
    assert "warning[patches-cannot-add]" in done.err
    for name in ("DaemonSet/app-nvidia", "ConfigMap/app-nvidia-daemonset-opencl-icd"):
        assert name in done.err and f"#   {name}\n" in done.out


def test_patches_need_names_that_tell_objects_apart():
    nameless = {**workload(), "metadata": {"generateName": "app-"}}
    command = ("render", "--format=patches", "--vendor=amd", "--target=*")
    assert "no name" in refused("cannot-patch", *command, stdin=dump(nameless))
    assert "two objects" in refused("cannot-patch", *command, stdin=dump_all([workload()] * 2))


def test_an_overlay_renames_what_the_function_added(tmp_path):
    base = {
        "base/kustomization.yaml": "{resources: [a.yaml], namePrefix: b-, transformers: [g.yaml]}",
        "base/a.yaml": dump(workload("DaemonSet")),
        "base/g.yaml": dump(config()),
    }
    objects = read_yaml(build(tmp_path, "{resources: [base], namePrefix: o-}", base).out)
    (volume,) = pod(find(objects, "DaemonSet", "o-b-app-nvidia"))["volumes"]
    assert volume["configMap"]["name"] == find(objects, "ConfigMap")["metadata"]["name"]


@pytest.mark.slow
def test_an_error_fails_the_build_and_can_be_read(tmp_path):
    files = {"a.yaml": dump(workload()), "g.yaml": dump(config(cuont=2))}
    done = build(tmp_path, "{resources: [a.yaml], transformers: [g.yaml]}", files, expect=1)
    assert "error[invalid-values]: functionConfig: spec" in done.err and "cuont" in done.err


@pytest.mark.parametrize("write", [dump, lambda data: json.dumps(data, indent="\t")])
def test_diagnostics_go_in_results(write):
    tracked = {"annotations": {"internal.config.kubernetes.io/path": "a.yaml"}}
    local = {"annotations": {"config.kubernetes.io/local-config": "true"}}
    items = [workload(name="local", metadata=local), workload("Job", metadata=tracked)]
    given = resource_list(items, config(vendor="amd", count=2))
    done = chartgen("render", "--count=4", stdin=write(given))
    (answer,) = parse(done.out)
    assert answer["items"][0] == items[0]
    assert main_container(answer["items"][1])["resources"]["limits"] == {"amd.com/gpu": 4}
    (result,) = answer["results"]
    assert "spec.sharedMemory=8Gi" in result.pop("message")
    assert result == {
        "severity": "info",
        "tags": {"code": "no-shared-memory"},
        "resourceRef": {"apiVersion": "batch/v1", "kind": "Job", "name": "app"},
        "file": {"path": "a.yaml"},
    }
    assert done.err.startswith("note[no-shared-memory]: a.yaml: ")


def test_the_function_keeps_comments_and_takes_set():
    text = dump(resource_list([workload()], config(count=2))).replace(":1.2\n", ":1.2 # Pinned.\n")
    out = chartgen("render", "--set", "gpu.vendor=amd", stdin=text).out
    assert "# Pinned." in out and "amd.com/gpu: 2" in out


@pytest.mark.parametrize("wrong", [{"data": {"vendor": "amd"}}, {"spec": [1]}, config(remove="x")])
def test_a_config_that_would_be_misread_is_refused(wrong):
    done = chartgen("render", stdin=dump(resource_list([workload()], wrong)), expect=2)
    (answer,) = parse(done.out)
    assert answer["items"] == [workload()]
    assert [each["tags"]["code"] for each in answer["results"]] == ["invalid-function-config"]
