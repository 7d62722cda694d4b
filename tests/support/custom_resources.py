"""One small object of each custom kind, with two pools where the kind allows."""

from chartgen.tree.paths import clone


def _template():
    container = {"name": "main", "image": "example.com/app:1.2"}
    return {"metadata": {"labels": {"app": "x"}}, "spec": {"containers": [container]}}


def _ray():
    worker = {"groupName": "gpu", "minReplicas": 0, "maxReplicas": 1, "template": _template()}
    return {"headGroupSpec": {"template": _template()}, "workerGroupSpecs": [worker]}


def _node_pools():
    pools = [{"component": name, "replicas": 1, "roles": ["data"]} for name in ("data", "ml")]
    return {"general": {"serviceName": "x", "version": "3.0.0"}, "nodePools": pools}


def _object(api_version, kind, spec):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": "x"}, "spec": spec}


def _group(name):
    return {"name": name, "spec": {"leaderWorkerTemplate": {"workerTemplate": _template()}}}


def _job(name):
    return {"name": name, "template": {"spec": {"template": _template()}}}


def _model(**fields):
    model = {"modelFormat": {"name": "huggingface"}, "image": "example.com/app:1.2"}
    return {"model": {**model, **fields}}


def train_job(**fields):
    spec = {"runtimeRef": {"name": "torch"}, "trainer": {"numNodes": 2}, **fields}
    return _object("trainer.kubeflow.org/v1alpha1", "TrainJob", spec)


def _runtime(kind):
    spec = {"template": {"spec": {"replicatedJobs": [_job("data"), _job("node")]}}}
    return _object("trainer.kubeflow.org/v1alpha1", kind, spec)


def _llm():
    def pods():
        return {"template": _template()["spec"], "worker": _template()["spec"]}

    spec = {"model": {"uri": "hf://example/model"}, **pods(), "prefill": pods()}
    return _object("serving.kserve.io/v1alpha2", "LLMInferenceService", spec)


MPI_JOB = _object(
    "kubeflow.org/v2beta1",
    "MPIJob",
    {"mpiReplicaSpecs": {role: {"template": _template()} for role in ("Launcher", "Worker")}},
)
VOLCANO_JOB = _object(
    "batch.volcano.sh/v1alpha1",
    "Job",
    {"tasks": [{"name": name, "template": _template()} for name in ("ps", "worker")]},
)
KNATIVE_SERVICE = _object("serving.knative.dev/v1", "Service", {"template": _template()})
NIM_SERVICE = _object(
    "apps.nvidia.com/v1alpha1",
    "NIMService",
    {"image": {"repository": "example.com/nim", "tag": "1.2"}, "authSecret": "key"},
)
CLUSTER_RUNTIME = _runtime("ClusterTrainingRuntime")


def _nim_pipeline():
    services = [{"name": name, "spec": clone(NIM_SERVICE["spec"])} for name in ("a", "b")]
    return _object("apps.nvidia.com/v1alpha1", "NIMPipeline", {"services": services})


def _roles():
    return [{"name": name, "template": _template()} for name in ("prefill", "decode")]


def _aibrix(kind, spec):
    whole = {"selector": {"matchLabels": {"app": "x"}}, "template": {"spec": spec}}
    return _object("orchestration.aibrix.ai/v1alpha1", kind, whole)


# Each with the pool to choose, and the path of the part that may change.
CUSTOM_RESOURCES = [
    (_object("ray.io/v1", "RayCluster", _ray()), "gpu", ("workerGroupSpecs", 0)),
    (_object("ray.io/v1", "RayCluster", _ray()), "head", ("headGroupSpec",)),
    (
        _object(
            "ray.io/v1", "RayJob", {"rayClusterSpec": _ray(), "submitterPodTemplate": _template()}
        ),
        "gpu",
        ("rayClusterSpec", "workerGroupSpecs", 0),
    ),
    (
        _object("ray.io/v1", "RayService", {"rayClusterConfig": _ray()}),
        "gpu",
        ("rayClusterConfig", "workerGroupSpecs", 0),
    ),
    (
        _object(
            "kubeflow.org/v1",
            "PyTorchJob",
            {
                "pytorchReplicaSpecs": {
                    role: {"template": _template()} for role in ("Worker", "Master")
                }
            },
        ),
        "Worker",
        ("pytorchReplicaSpecs", "Worker"),
    ),
    (
        _object(
            "leaderworkerset.x-k8s.io/v1",
            "LeaderWorkerSet",
            {
                "leaderWorkerTemplate": {
                    "leaderTemplate": _template(),
                    "workerTemplate": _template(),
                }
            },
        ),
        "worker",
        ("leaderWorkerTemplate", "workerTemplate"),
    ),
    (
        _object("jobset.x-k8s.io/v1alpha2", "JobSet", {"replicatedJobs": [_job("a"), _job("b")]}),
        "b",
        ("replicatedJobs", 1),
    ),
    (_object("argoproj.io/v1alpha1", "Rollout", {"template": _template()}), "", ("template",)),
    (
        _object(
            "serving.kserve.io/v1beta1",
            "InferenceService",
            {"predictor": _model(), "transformer": _template()["spec"]},
        ),
        "predictor",
        ("predictor",),
    ),
    (
        _object(
            "serving.kserve.io/v1beta1",
            "InferenceService",
            {"predictor": {**_model(), "workerSpec": _template()["spec"]}},
        ),
        "worker",
        ("predictor", "workerSpec"),
    ),
    (
        _object(
            "serving.kserve.io/v1beta1",
            "InferenceService",
            {
                "predictor": _model(),
                "canary": [{"trafficPercent": 5, "predictor": _model(name="b")}],
            },
        ),
        "canary0",
        ("canary", 0),
    ),
    (
        _object(
            "ray.io/v1",
            "RayCronJob",
            {"schedule": "@daily", "jobTemplate": {"rayClusterSpec": _ray()}},
        ),
        "gpu",
        ("jobTemplate", "rayClusterSpec", "workerGroupSpecs", 0),
    ),
    (MPI_JOB, "Worker", ("mpiReplicaSpecs", "Worker")),
    (_runtime("TrainingRuntime"), "node", ("template", "spec", "replicatedJobs", 1)),
    (CLUSTER_RUNTIME, "node", ("template", "spec", "replicatedJobs", 1)),
    (train_job(), "", ("trainer",)),
    (VOLCANO_JOB, "worker", ("tasks", 1)),
    (KNATIVE_SERVICE, "", ("template",)),
    (_llm(), "prefill-worker", ("prefill", "worker")),
    ({**_llm(), "kind": "LLMInferenceServiceConfig"}, "main", ("template",)),
    (NIM_SERVICE, "", ()),
    (
        _object(
            "batch.volcano.sh/v1alpha1", "CronJob", {"jobTemplate": {"spec": {"tasks": _roles()}}}
        ),
        "decode",
        ("jobTemplate", "spec", "tasks", 1),
    ),
    (
        _object(
            "disaggregatedset.x-k8s.io/v1",
            "DisaggregatedSet",
            {"roles": [_group("a"), _group("b")]},
        ),
        "b",
        ("roles", 1),
    ),
    (_nim_pipeline(), "b", ("services", 1)),
    (_aibrix("StormService", {"roles": _roles()}), "decode", ("template", "spec", "roles", 1)),
    (_aibrix("RayClusterFleet", _ray()), "gpu", ("template", "spec", "workerGroupSpecs", 0)),
    (_object("opensearch.org/v1", "OpenSearchCluster", _node_pools()), "ml", ("nodePools", 1)),
    (
        _object("opensearch.opster.io/v1", "OpenSearchCluster", _node_pools()),
        "ml",
        ("nodePools", 1),
    ),
]

# These have one pool each, and not all of them have a spec.
ONE_TEMPLATE = [
    _object("actions.github.com/v1alpha1", "AutoscalingRunnerSet", {"template": _template()}),
    {
        "apiVersion": "kaito.sh/v1beta1",
        "kind": "Workspace",
        "metadata": {"name": "x"},
        "inference": {"template": _template()},
    },
    {"apiVersion": "v1", "kind": "PodTemplate", "metadata": {"name": "x"}, "template": _template()},
]
