import pytest

from chartgen.kube.replicas import pod_count
from tests.kube.objects import of_kind, pools

RAY = "headGroupSpec: {replicas: 9, POD}, workerGroupSpecs: [{replicas: 2, numOfHosts: 3, POD}]"
GROUP = "replicas: 2, leaderWorkerTemplate: {size: 4, workerTemplate: {spec: {}}"
LEADER = ", leaderTemplate: {spec: {}}"
JOBS = "replicatedJobs: [{replicas: 2, template: {spec: {parallelism: 5, completions: 3, POD}}}]"
GPUS = "containers: [{name: a, resources: {requests: {cpu: 1, a/gpu: 4}}}, {name: b}]"
MAIN = "template: {containers: []}"
NODES = "multiNode: {size: 5, parallelism: {pipeline: 3}}"
KNATIVE = "template: {spec: {}, metadata: {annotations: {autoscaling.knative.dev/%s}}}"


@pytest.mark.parametrize(
    ("kind", "spec", "counts"),
    [
        ("Deployment", "POD", [1]),
        ("Deployment", "replicas: 0, parallelism: 2, POD", [0]),
        ("Deployment", "replicas: -1, parallelism: '2', numNodes: 3, POD", [2]),
        ("Deployment", f"replicas: {'9' * 18}, POD", [10**18 - 1]),
        ("Deployment", f"replicas: {10**18}, POD", [1]),
        ("TrainJob", "trainer: {numNodes: 3}", [3]),
        ("TrainJob", "replicas: 2, trainer: {numNodes: 3}", [2]),
        ("Job", "parallelism: 3, POD", [3]),
        ("Job", "completions: 3, POD", [1]),
        ("CronJob", "jobTemplate: {spec: {parallelism: 3, completions: 2, POD}}", [2]),
        ("Job.batch.volcano.sh", "tasks: [{replicas: 3, spec: {replicas: 2}, POD}]", [3]),
        ("JobSet", JOBS, [6]),
        ("TrainingRuntime", f"template: {{spec: {{{JOBS}}}}}", [0]),
        ("ClusterTrainingRuntime", f"template: {{spec: {{{JOBS}}}}}", [0]),
        ("LLMInferenceServiceConfig", MAIN, [0]),
        ("RayCluster", RAY, [1, 6]),
        ("RayJob", f"rayClusterSpec: {{{RAY}}}", [1, 6]),
        ("RayService", f"rayClusterConfig: {{{RAY}}}", [1, 6]),
        ("RayCronJob", f"jobTemplate: {{rayClusterSpec: {{{RAY}}}}}", [1, 6]),
        ("RayClusterFleet", f"replicas: 2, template: {{spec: {{{RAY}}}}}", [2, 12]),
        ("RayCluster", "workerGroupSpecs: [{POD}, {replicas: 2, suspend: true, POD}]", [0, 0]),
        ("RayCluster", "workerGroupSpecs: [{replicas: 1, minReplicas: 2, POD}]", [2]),
        ("RayCluster", "workerGroupSpecs: [{replicas: 5, maxReplicas: 3, POD}]", [3]),
        ("LeaderWorkerSet", GROUP + "}", [8]),
        ("LeaderWorkerSet", GROUP + LEADER + "}", [2, 6]),
        ("LeaderWorkerSet", GROUP.replace("4", "0") + LEADER + "}", [2, 0]),
        ("DisaggregatedSet", "slices: 3, roles: [{spec: {" + GROUP + "}}}]", [24]),
        (
            "StormService",
            "replicas: 2, template: {spec: {roles: [{replicas: 3, podGroupSize: 5, POD}, "
            "{podGroupSize: 0, POD}]}}",
            [30, 2],
        ),
        ("InferenceService", "predictor: {minReplicas: 0}, explainer: {minReplicas: 3}", [1, 3]),
        (
            "InferenceService",
            "predictor: {minReplicas: 3, workerSpec: "
            f"{{pipelineParallelSize: 3, tensorParallelSize: 3, {GPUS}}}}}",
            [3, 6],
        ),
        (
            "InferenceService",
            "predictor: {minReplicas: 0, workerSpec: {tensorParallelSize: 3, "
            "containers: [{resources: {requests: {a/gpu: 0}}}]}}",
            [1, 2],
        ),
        ("InferenceService", "predictor: {workerSpec: {pipelineParallelSize: 0}}", [1, 0]),
        (
            "LLMInferenceService",
            f"replicas: 2, scaling: {{minReplicas: 9}}, {MAIN}, worker: {{}}, "
            "parallelism: {data: 9, dataLocal: 2}, "
            "prefill: {scaling: {minReplicas: 3}, worker: {}, parallelism: {pipeline: 5}}",
            [2, 6, 15],
        ),
        (
            "LLMInferenceService",
            "worker: {}, parallelism: {data: 0, dataLocal: 0, pipeline: 0}",
            [1],
        ),
        ("LLMInferenceService", "worker: {}, parallelism: {data: 4}", [4]),
        *(
            ("Service.serving.knative.dev", KNATIVE % f"{key}: '3'", [3])
            for key in ("min-scale", "minScale", "initial-scale", "initialScale")
        ),
        ("Service.serving.knative.dev", KNATIVE % "min-scale: '0'", [1]),
        ("NIMService", f"replicas: 2, scale: {{hpa: {{minReplicas: 4}}}}, {NODES}", [6]),
        ("NIMService", "replicas: 2, scale: {enabled: true, hpa: {minReplicas: 4}}", [4]),
        (
            "NIMPipeline",
            "services: [{enabled: false, spec: {}}, {spec: {multiNode: {size: 5}}}]",
            [0, 5],
        ),
    ],
)
def test_each_template_runs_as_many_pods_as_its_operator_starts(kind, spec, counts):
    manifest = of_kind(kind, spec)
    assert [pod_count(manifest, pool) for pool in pools(manifest)] == counts


def test_a_kind_with_its_own_way_to_count_may_lack_a_spec():
    (pool,) = pools(of_kind("NIMService", ""))
    assert pod_count({"kind": "RayClusterFleet"}, pool) == 1


@pytest.mark.parametrize(
    ("replicas", "target", "namespace", "count"),
    [
        (2, {}, None, 3),
        (4, {}, None, 4),
        (0, {}, None, 0),
        (2, {"kind": "StatefulSet"}, None, 2),
        (2, {"name": "b"}, None, 2),
        (2, {}, "other", 2),
    ],
)
def test_a_running_workload_has_at_least_its_autoscalers_minimum(
    replicas, target, namespace, count
):
    manifest = of_kind("Deployment", f"replicas: {replicas}, POD")
    spec = {"minReplicas": 3, "scaleTargetRef": {"kind": "Deployment", "name": "a", **target}}
    autoscaler = {"metadata": {"namespace": namespace}, "spec": spec}
    assert pod_count(manifest, *pools(manifest), [autoscaler]) == count
