import pytest

from chartgen.kube.pod_views import PodView, add_twin, remove_twin
from chartgen.tree.paths import clone
from tests.kube.objects import of_kind, pools


def test_every_change_to_a_view_reaches_the_map_that_holds_the_field():
    base, other = {"a": 1, "old": 2, "far": 0, "b": 3}, {"b": 4}
    view = PodView(base, {"new": (base, "old"), "far": (other, "b"), "unset": (other, "c")})
    assert view == {"a": 1, "b": 3, "new": 2, "far": 4}
    locations = [view.real_location(path) for path in ((), ("a",), ("far", 0))]
    assert locations == [(base, ()), (base, ("a",)), (other, ("b", 0))]
    assert (view.setdefault("new", 9), view.setdefault("unset", 5)) == (2, 5)
    assert (view.pop("far"), view.pop("far", 6)) == (4, 6)
    view.update({"new": 7}, a=8)
    assert (base, other) == ({"a": 8, "old": 7, "far": 0, "b": 3}, {"c": 5})
    view.clear()
    assert (view, base, other) == ({}, {"far": 0}, {})


@pytest.mark.parametrize(("image", "seen"), [("{repository: a}", "a"), ("b", "b")])
def test_a_field_is_renamed_only_if_its_parent_is_a_map(image, seen):
    assert pools(of_kind("NIMService", f"image: {image}"))[0].spec == {"image": seen}


def test_a_field_is_in_the_first_patch_that_has_it_or_else_in_the_first():
    manifest = of_kind(
        "TrainJob",
        """trainer: {}, podTemplateOverrides: [
        {targetJobs: [{name: other}], spec: {affinity: other}},
        {targetJobs: &node [{name: node}], spec: null},
        {targetJobs: *node, spec: {containers: [null, {name: a, volumeMounts: a}, {name: node}]}},
        {targetJobs: *node, spec: {affinity: b, volumes: c,
            containers: [{name: node, volumeMounts: d}]}},
        {targetJobs: *node, spec: {affinity: e, nodeSelector: f,
            containers: [{name: node, volumeMounts: g}]}}]
        """,
    )
    (pool,) = pools(manifest)
    assert pool.spec == {"affinity": "b", "volumes": "c", "volumeMounts": "d", "nodeSelector": "f"}
    pool.spec["tolerations"] = "h"
    assert manifest["spec"]["podTemplateOverrides"][2]["spec"]["tolerations"] == "h"
    (unpatched,) = pools(of_kind("TrainJob", "trainer: {}"))
    gained = unpatched.rule["lacks"].keys() - pool.rule["lacks"].keys()
    assert gained == {"affinity", "nodeSelector", "tolerations"}


@pytest.mark.parametrize(
    ("runtime", "before", "added", "removed"),
    [
        ("mpi", "node other", "node other launcher", "node other"),
        ("a-mlx", "launcher node", "launcher node", "node"),
        ("mpi", "other", "other", "other"),
        ("torch", "node", "node", "node"),
    ],
)
def test_the_launcher_of_an_mpi_runtime_shares_the_nodes_patch(runtime, before, added, removed):
    manifest = of_kind("TrainJob", f"trainer: {{}}, runtimeRef: {{name: {runtime}}}")
    targets = [{"name": name} for name in before.split()]
    manifest["spec"]["podSpecOverrides"] = [None, {}, {"targetJobs": targets}]
    view = pools(manifest)[0].rule["view"]
    assert add_twin(view, manifest) is (added != before)
    assert [target["name"] for target in targets] == added.split()
    remove_twin(view, manifest)
    assert [target["name"] for target in targets] == removed.split()


def test_a_launchers_patch_is_a_copy_and_is_kept_once_it_differs():
    jobs = "replicatedJobs: [{name: node, template: {a: b}}]"
    patch = f"{{trainingRuntimeSpec: {{template: {{spec: {{{jobs}}}}}}}}}"
    manifest = of_kind(
        "TrainJob", f"trainer: {{}}, runtimeRef: {{name: mpi}}, runtimePatches: [{patch}]"
    )
    view = pools(manifest)[0].rule["view"]
    add_twin(view, manifest)
    runtime = manifest["spec"]["runtimePatches"][0]["trainingRuntimeSpec"]
    runtime["template"]["spec"]["replicatedJobs"][1]["template"]["a"] = "c"
    edited = clone(manifest)
    remove_twin(view, manifest)
    assert manifest == edited
