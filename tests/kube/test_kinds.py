import pytest

from chartgen.files.yaml import load_documents
from chartgen.kube import kinds
from chartgen.kube.kinds import Pool, builtin_kinds, kind_name, pools_of
from chartgen.kube.workloads import Workload
from tests.kube.objects import of_kind, pools

ROLE = "spec: {leaderWorkerTemplate: {leaderTemplate: {spec: {}}, workerTemplate: {spec: {}}}}"


def test_a_custom_kind_with_a_core_name_is_known_by_its_group_too():
    volcano = ["Job.batch.volcano.sh", "CronJob.batch.volcano.sh"]
    names = kinds.kind_names()
    assert [name for name in names if "." in name] == [*volcano, "Service.serving.knative.dev"]
    assert names.count("OpenSearchCluster") == 1
    possible = kinds.kinds_possible_in("apiVersion: batch.volcano.sh/v1", builtin_kinds())
    assert set(names) - set(map(kind_name, possible)) == {"Service.serving.knative.dev"}


@pytest.mark.parametrize(
    ("kind", "spec", "ids"),
    [
        ("Job", "POD", ["Job/a"]),
        ("Job", "template: {spec: []}", []),
        (
            "Job.batch.volcano.sh",
            "tasks: [{name: b, POD}, null, {POD}]",
            ["Job/a/b", "Job/a/task2"],
        ),
        ("Job.batch.volcano.sh", "tasks: b", []),
        ("MPIJob", "mpiReplicaSpecs: {c: {POD}, b: {POD}}", ["MPIJob/a/b", "MPIJob/a/c"]),
        ("MPIJob", "mpiReplicaSpecs: [{POD}]", ["MPIJob/a/0"]),
        (
            "DisaggregatedSet",
            f"roles: [{{name: b, {ROLE}}}]",
            ["DisaggregatedSet/a/b-leader", "DisaggregatedSet/a/b"],
        ),
    ],
)
def test_each_pod_template_has_a_name(kind, spec, ids):
    manifest = of_kind(kind, spec)
    workload = Workload(manifest, pools(manifest), load_documents("a: b", "a")[0])
    assert list(map(workload.pool_id, workload.pools)) == ids


def test_a_kind_of_another_group_is_no_workload():
    assert pools_of(of_kind("Job", "POD") | {"apiVersion": "a.b/v1"}, builtin_kinds()) == []


@pytest.mark.parametrize(
    ("resources", "path"),
    [
        ("{}", "rayStartParams num-gpus"),
        ("[GPU]", "rayStartParams num-gpus"),
        ("{CPU: 1, gpus: 1}", "resources GPU"),
        ("{b/gpu: 1, a/GPU: 1}", "resources a/GPU"),
        ("{a/mig-1g.10gb: 1}", "resources a/mig-1g.10gb"),
    ],
)
def test_rays_count_is_in_its_map_of_resources_if_it_has_one(resources, path):
    (pool,) = pools(of_kind("RayCluster", f"workerGroupSpecs: [{{resources: {resources}, POD}}]"))
    assert pool.count_path == path.split()


def test_a_pool_has_only_what_its_rule_gives_it():
    holder = {"annotations": {"a": "b"}}
    bare = Pool("", {}, holder, {})
    assert (bare.annotations, bare.count_path, bare.is_whole_pod) == ({}, [], True)
    assert Pool("", {"podMetadata": "."}, holder, {}).annotations == {"a": "b"}
    assert Pool("", {"podMetadata": "a"}, holder, {}).annotations == {}
    assert not any(Pool("", {key: {"a": "b"}}, {}, {}).is_whole_pod for key in ("lacks", "view"))


def test_the_first_container_of_each_name_counts():
    spec = {
        "initContainers": [{"name": "a", "image": "b"}, {}],
        "containers": [None, {"name": "a"}],
    }
    assert list(Pool("", {}, {}, spec).containers().items()) == [("a", {"name": "a"}), ("", {})]
    rule = {"containerKeys": ["a", "b"], "containerName": "c"}
    assert list(Pool("", rule, {}, {"b": {}, "a": {"name": "d"}}).containers()) == ["d", "c"]


def test_a_variant_of_a_rule_applies_only_where_its_path_is_set():
    alone, spread = (pools(of_kind("NIMService", spec))[0] for spec in ("", "multiNode: {size: 2}"))
    assert ["affinity" in pool.rule["lacks"] for pool in (alone, spread)] == [False, True]


@pytest.mark.parametrize(
    ("marker", "vendor", "original"),
    [("x", "amd", "DaemonSet/a"), (None, "amd", "DaemonSet/a-amd"), ("x", None, "DaemonSet/a-amd")],
)
def test_only_a_marked_copy_for_a_vendor_has_an_original(marker, vendor, original):
    manifest = {
        "kind": "DaemonSet",
        "metadata": {"name": "a-amd", "annotations": {"chartgen/gpu": marker}},
        "spec": {"selector": {"matchLabels": {"chartgen/gpu-vendor": vendor}}},
    }
    found = Workload(manifest, [], load_documents("a: b", "a")[0])
    assert (found.original_id, found.changed) == (original, False)
