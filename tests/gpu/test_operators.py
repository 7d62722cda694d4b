"""Operators' kinds, and `fit`, do what the operators' own source does."""

from bisect import bisect_left

import pytest

from chartgen import fit, render
from chartgen.files.yaml import dump_all
from tests.gpu.lift.test_moving import GPU, holder, limits, replace
from tests.support.builders import workload
from tests.support.cluster import node, resource_slice, taint
from tests.support.tools import chartgen


def of_kind(api_version, kind, spec):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}, "spec": spec}


def template(count=0):
    return {
        "spec": {
            "containers": [
                {"name": "node", "image": "a:1", **(limits({GPU: count}) if count else {})}
            ]
        }
    }


def pods_of(*manifests):
    """Count the GPUs that `fit` wants for all the pods, by the smallest node that has room."""

    def has_room(count):
        fleet = [node("one", cpu="999", **{GPU: str(count)})]
        return not any(each.severity != "note" for each in fit(manifests, fleet).diagnostics)

    return bisect_left(range(64), True, lo=1, key=has_room)


def verdict(manifests, *fleet):
    return fit(manifests, fleet).as_data()["workloads"][0]["nodes"][0]


def test_a_nim_on_several_nodes_gets_only_what_reaches_its_pods(engines):
    nim = of_kind(
        "apps.nvidia.com/v1alpha1", "NIMService", {"multiNode": {"parallelism": {"tensor": 8}}}
    )
    result = engines.render(nim, deviceModels=["h200"])
    spec = result.one("NIMService")["spec"]
    assert spec["resources"]["limits"] == {GPU: 8}
    assert not {"affinity", "runtimeClassName"} & set(spec)
    assert any("deviceModelLabel" in each.remedy for each in result.said)
    by_label = engines.render(
        nim, deviceModels=["h200"], deviceModelLabel="cloud.google.com/gke-accelerator"
    )
    assert "nodeSelector" in by_label.one("NIMService")["spec"]


def kserve(**resources):
    worker = {
        "tensorParallelSize": 4,
        "pipelineParallelSize": 2,
        "containers": [{"name": "worker-container", **resources}],
    }
    return of_kind(
        "serving.kserve.io/v1beta1",
        "InferenceService",
        {"predictor": {"model": {**resources}, "workerSpec": worker}},
    )


def test_kserve_on_several_nodes_counts_by_the_requests(engines):
    everywhere = [{"match": "*/*/*"}]
    result = engines.render(kserve(), count=4, targets=everywhere)
    predictor = result.one("InferenceService")["spec"]["predictor"]
    both = {"limits": {GPU: 4}, "requests": {GPU: 4}}
    assert (
        predictor["model"]["resources"]
        == predictor["workerSpec"]["containers"][0]["resources"]
        == both
    )
    assert "needs-annotation" not in result.codes
    assert "needs-annotation" in engines.render(kserve(), vendor="neuron", targets=everywhere).codes
    assert pods_of(kserve(resources={"limits": {GPU: 1}, "requests": {GPU: 1}})) == 8
    assert pods_of(kserve(resources=both)) == 8


@pytest.mark.parametrize(
    ("own", "gpu", "wanted"),
    [
        ({"CPU": "4"}, {"access": "dra"}, {"CPU": "4", "GPU": "1"}),
        ({GPU: "1"}, {"count": 4}, {GPU: "4"}),
        ({"CPU": "4"}, {}, {"CPU": "4"}),
    ],
)
def test_ray_keeps_its_count_in_a_groups_resources(engines, own, gpu, wanted):
    group = {"groupName": "w", "resources": own, "rayStartParams": {}, "template": template()}
    result = engines.render(
        of_kind("ray.io/v1", "RayCluster", {"workerGroupSpecs": [group]}), **gpu
    )
    (changed,) = result.one("RayCluster")["spec"]["workerGroupSpecs"]
    assert (changed["resources"], changed["rayStartParams"]) == (wanted, {})


def train_job(runtime, **fields):
    return of_kind(
        "trainer.kubeflow.org/v1alpha1",
        "TrainJob",
        {"runtimeRef": {"name": runtime}, "trainer": {"numNodes": 2}, **fields},
    )


def test_a_train_jobs_resources_merge_with_its_runtimes():
    jobs = [{"name": "node", "template": {"spec": {"template": template(8)}}}]
    runtime = of_kind(
        "trainer.kubeflow.org/v1alpha1",
        "ClusterTrainingRuntime",
        {"template": {"spec": {"replicatedJobs": jobs}}},
    )
    job = train_job("a", trainer={"numNodes": 2, "resourcesPerNode": {"limits": {"memory": "8Gi"}}})
    assert pods_of(runtime, job) == 16


@pytest.mark.parametrize("runtime", ["mpi-distributed", "torch-distributed"])
def test_an_mpi_launcher_gets_the_nodes_patch(engines, runtime):
    jobs = [
        {"name": "node", "template": {"spec": {"template": {"spec": {"nodeSelector": {"a": "b"}}}}}}
    ]
    patches = [{"trainingRuntimeSpec": {"template": {"spec": {"replicatedJobs": jobs}}}}]

    def patched(manifest):
        (patch,) = manifest["spec"]["runtimePatches"]
        return {
            each["name"]: each["template"]
            for each in patch["trainingRuntimeSpec"]["template"]["spec"]["replicatedJobs"]
        }

    result = engines.render(train_job(runtime, runtimePatches=patches), deviceModels=["h100"])
    by_job = patched(result.one("TrainJob"))
    assert by_job.get("launcher") == (by_job["node"] if "mpi" in runtime else None)
    assert ("launcher-is-a-node" in result.codes) == ("mpi" in runtime)
    assert "nvidia" not in str(patched(replace(result.one("TrainJob"), vendor="amd").objects[-1]))


def test_groups_of_pods_count():
    role = {"name": "a", "podGroupSize": 4, "template": template(8)}
    assert (
        pods_of(
            of_kind(
                "orchestration.aibrix.ai/v1alpha1",
                "StormService",
                {"template": {"spec": {"roles": [role]}}},
            )
        )
        == 32
    )
    group = {"size": 3, "leaderTemplate": template(1), "workerTemplate": template(2)}
    roles = [{"name": "decode", "spec": {"replicas": 2, "leaderWorkerTemplate": group}}]
    assert (
        pods_of(
            of_kind(
                "disaggregatedset.x-k8s.io/v1", "DisaggregatedSet", {"slices": 2, "roles": roles}
            )
        )
        == 20
    )
    tasks = [{"name": "a", "replicas": 3, "template": template(2)}]
    assert (
        pods_of(
            of_kind(
                "batch.volcano.sh/v1alpha1", "CronJob", {"jobTemplate": {"spec": {"tasks": tasks}}}
            )
        )
        == 6
    )


def test_each_role_of_a_disaggregated_set_has_two_pools(engines):
    group = {"leaderTemplate": template(), "workerTemplate": template()}
    roles = [{"name": "decode", "spec": {"leaderWorkerTemplate": group}}]
    manifest = of_kind("disaggregatedset.x-k8s.io/v1", "DisaggregatedSet", {"roles": roles})
    result = engines.render(manifest, targets=[{"match": "*/a/decode-leader"}])
    changed = result.one("DisaggregatedSet")["spec"]["roles"][0]["spec"]["leaderWorkerTemplate"]
    assert (GPU in str(changed["leaderTemplate"]), GPU in str(changed["workerTemplate"])) == (
        True,
        False,
    )


@pytest.mark.parametrize(
    ("expression", "wanted"),
    [
        ("device.attributes['gpu.nvidia.com'].profile == 'a'", "no"),
        ("has(device.attributes['gpu.nvidia.com'].profile)", "fits"),
        ("'a' in device.driver", "unknown"),
    ],
)
def test_a_selector_that_fails_on_one_device_stops_the_scheduler(expression, wanted):
    slices = resource_slice("one", 2)
    slices["spec"]["devices"][1]["attributes"] = {"profile": {"string": "a"}}
    claim, job = render(
        [workload("Job")], {"gpu": {"access": "dra", "projectOpenclIcd": False}}
    ).objects
    claim["spec"]["spec"]["devices"]["requests"][0]["exactly"]["selectors"] = [
        {"cel": {"expression": expression}}
    ]
    assert verdict([claim, job], node("one"), slices)["verdict"] == wanted


def test_a_node_that_is_not_ready_takes_no_pod():
    unwell = node("one", **{GPU: "1"})
    unwell["status"]["conditions"] = [{"type": "Ready", "status": "False"}]
    assert "not-ready" in verdict([holder()], unwell)["reasons"][0]


@pytest.mark.parametrize(
    ("operator", "value", "wanted"),
    [("Gt", "900", "fits"), ("Gt", "950", "no"), ("Lt", "999", "fits")],
)
def test_a_toleration_can_compare(operator, value, wanted):
    job = holder(tolerations=[{"key": "sla", "operator": operator, "value": value}])
    assert (
        verdict([job], node("one", taints=[taint("sla", value="950")], **{GPU: "1"}))["verdict"]
        == wanted
    )


def test_gkes_arm_machines_have_a_taint():
    spec = {
        "nodePoolAutoCreation": {"enabled": True},
        "priorities": [
            {"machineType": "a4x-highgpu-4g", "gpu": {"type": "nvidia-gb200", "count": 4}}
        ],
    }
    arm = {**of_kind("cloud.google.com/v1", "ComputeClass", spec), "metadata": {"name": "default"}}
    tolerations = [{"key": GPU, "operator": "Exists"}]
    assert "arm64" in verdict([holder(tolerations=tolerations)], arm)["reasons"][0]
    asking = holder(tolerations=tolerations, nodeSelector={"kubernetes.io/arch": "arm64"})
    assert verdict([asking], arm)["verdict"] != "no"


def test_too_few_adapters_are_no_reason_to_turn_efa_on():
    groups = [
        {"name": "cpu", "instanceType": "m5.large"},
        {"name": "p4", "instanceType": "p4d.24xlarge", "efaEnabled": True},
    ]
    config = {
        "apiVersion": "eksctl.io/v1alpha5",
        "kind": "ClusterConfig",
        "metadata": {"name": "a"},
        "managedNodeGroups": groups,
    }
    said = str(
        fit([holder(container=limits({GPU: 8, "vpc.amazonaws.com/efa": 32}))], [config]).as_data()
    )
    assert ("has 4, and the pod needs 32" in said, "efaEnabled" in said) == (True, False)


def test_a_pool_names_the_type_that_it_would_launch(tmp_path):
    requirements = [
        {"key": "karpenter.k8s.aws/instance-family", "operator": "In", "values": ["g6"]}
    ]
    reference = {"group": "karpenter.k8s.aws", "kind": "EC2NodeClass", "name": "a"}
    pool = of_kind(
        "karpenter.sh/v1",
        "NodePool",
        {"template": {"spec": {"requirements": requirements, "nodeClassRef": reference}}},
    )
    node_class = of_kind(
        "karpenter.k8s.aws/v1", "EC2NodeClass", {"amiSelectorTerms": [{"alias": "al2023@latest"}]}
    )
    (tmp_path / "fleet.yaml").write_text(dump_all([pool, node_class]))
    done = chartgen(
        "fit", "-", "--fleet", tmp_path / "fleet.yaml", stdin=dump_all([holder(count=2)])
    )
    assert "would launch g6.12xlarge" in done.out
