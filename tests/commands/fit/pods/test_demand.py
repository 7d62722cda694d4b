"""What a pod asks of a node."""

import pytest

from chartgen import ChartgenError
from tests.commands.fit.support import judged, named, requirement, wanting
from tests.support.builders import affinity, workload
from tests.support.cluster import node, runtime_class, taint

TINY = node("n", cpu="1")


def container(name, cpu, **fields):
    return {"name": name, "image": "x", "resources": {"requests": {"cpu": cpu}}, **fields}


SIDECAR = container("sidecar", 3, restartPolicy="Always")
MAIN = [container("main", 2)]


@pytest.mark.parametrize(
    ("pod", "cpus"),
    [
        ({"containers": [container("a", 2), container("b", 3)]}, 5),
        (
            {
                "containers": [
                    {"name": "a", "resources": {"limits": {"cpu": 9}, "requests": {"cpu": 2}}}
                ]
            },
            2,
        ),
        ({"containers": MAIN, "initContainers": [container("a", 5), container("b", 4)]}, 5),
        ({"containers": MAIN, "initContainers": [SIDECAR, container("a", 4)]}, 7),
        ({"containers": MAIN, "initContainers": [container("a", 4), SIDECAR]}, 5),
        ({"containers": MAIN, "resources": {"requests": {"cpu": 6}}}, 6),
        ({"containers": MAIN, "resources": {"limits": {"cpu": 6}}}, 2),
        ({"resources": {"limits": {"cpu": 6}}}, 6),
        ({"containers": MAIN, "overhead": {"cpu": 1}}, 3),
        ({"overhead": {"cpu": 1}, "runtimeClassName": "nvidia"}, 4),
    ],
)
def test_requests_add_up_as_in_the_scheduler(pod, cpus):
    with_overhead = runtime_class() | {"overhead": {"podFixed": {"cpu": 4}}}
    expected = f"no | has 1, and the pod needs {cpus} of cpu"
    assert judged([workload(**pod)], TINY, with_overhead) == [expected]


def test_a_request_of_zero_is_none():
    pod = wanting({"a/b": 1}, resources={"requests": {"cpu": 0}})
    assert judged([pod], node("n", **{"a/b": 1})) == ["fits"]


def test_a_claim_in_a_kinds_own_field_is_not_modelled():
    service = named("NIMService", "s", "apps.nvidia.com/v1alpha1", spec={"draResources": [{}]})
    expected = "unknown | the pod asks for a device by gpu.nvidia.com, which is not modelled"
    assert judged([service], TINY) == [expected]


@pytest.mark.parametrize("field", ["matchExpressions", "matchFields"])
def test_an_unknown_operator_is_refused(field):
    with pytest.raises(ChartgenError, match="the operator 'Is' is unknown"):
        judged([workload(affinity=affinity({field: [requirement("a", "Is")]}))], TINY)


def train_job(runtime_pod, patch, job_name="node", **trainer):
    """A TrainJob, and its runtime with a second job."""
    version = "trainer.kubeflow.org/v1alpha1"
    pods = {"other": {"containers": [container("node", 99)]}, job_name: runtime_pod}
    jobs = [
        {"name": name, "template": {"spec": {"template": {"spec": pod}}}}
        for name, pod in pods.items()
    ]
    spec = {
        "runtimeRef": {"kind": "TrainingRuntime", "name": "r"},
        "trainer": {"image": "x", **trainer},
        "podSpecOverrides": [{"targetJobs": [{"name": "node"}], **patch}],
    }
    runtime = named(
        "TrainingRuntime", "r", version, spec={"template": {"spec": {"replicatedJobs": jobs}}}
    )
    return [named("TrainJob", "j", version, spec=spec), runtime]


NODE = {"containers": [container("node", 1)]}
NEEDS_Z = affinity({"matchExpressions": [requirement("z", "Exists")]})


@pytest.mark.parametrize(
    ("manifests", "expected"),
    [
        (
            train_job(NODE | {"nodeSelector": {"a": "1", "b": "1"}}, {"nodeSelector": {"b": "2"}}),
            "no | has no label a In (1) | has no label b In (2)",
        ),
        (train_job({"nodeSelector": {"a": "1"}}, {}), "no | has no label a In (1)"),
        (train_job(NODE, {"affinity": NEEDS_Z}), "no | has no label z Exists"),
        (
            train_job(
                {"containers": [container("node", 1), container("log", 2)]},
                {},
                resourcesPerNode={"requests": {"cpu": 5}},
            ),
            "no | has 1, and the pod needs 7 of cpu",
        ),
        (
            train_job(NODE, {}, job_name="worker"),
            "unknown | the rest of the pod is in TrainingRuntime/r, "
            "which is not among the manifests",
        ),
    ],
)
def test_a_train_job_is_laid_over_its_runtime(manifests, expected):
    assert judged(manifests, TINY) == [expected]


def test_a_train_jobs_tolerations_replace_those_of_its_runtime():
    first, second = ({"tolerations": [{"key": key, "operator": "Exists"}]} for key in "ab")
    fleet = [node(key, {}, [taint(key)]) for key in "ab"]
    assert judged(train_job(NODE | first, second), *fleet) == [
        "no | has the taint a=present:NoSchedule",
        "fits",
    ]
