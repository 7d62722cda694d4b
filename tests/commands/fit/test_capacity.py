"""`fit` counts the devices of everything that it is given, together."""

import itertools
import random

import pytest

from chartgen.commands.fit.room.packing import Need, Nodes, can_be_shut_out, left_over
from chartgen.kube.kinds import builtin_kinds, pools_of
from chartgen.kube.replicas import pod_count
from chartgen.tree.paths import clone
from tests.commands.fit.support import (
    claim_template,
    claiming,
    cluster_config,
    device_class,
    dra_object,
    fit,
    with_gpu,
)
from tests.support.builders import python_outcome, workload
from tests.support.cluster import node, resource_slice

GPU = "nvidia.com/gpu"
PRESENT = {"nvidia.com/gpu.present": "true"}
POD = {"containers": [{"name": "node", "image": "x", "resources": {"limits": {GPU: 1}}}]}
TEMPLATE = {"spec": POD}


def gpus(name, count, **labels):
    return node(name, PRESENT | labels, **{GPU: str(count)})


def holding(name, count, replicas=None, kind="StatefulSet", **pod_fields):
    made = workload(kind, name, {"resources": {"limits": {GPU: count}}}, **pod_fields)
    made["spec"] |= {"replicas": replicas} if replicas else {}
    return made


def messages(fitted):
    return "\n".join(each["message"] for each in fitted.data["diagnostics"])


@pytest.mark.parametrize(
    ("settings", "fleet"),
    [
        ({"count": 8}, [gpus("n", 8)]),
        (
            {"vendor": "intel", "access": "dra"},
            [
                node("n", {"intel.feature.node.kubernetes.io/gpu": "true"}),
                resource_slice("n", 1, "gpu.intel.com"),
            ],
        ),
    ],
)
def test_a_daemonset_takes_its_share_first(settings, fleet):
    values = {"targets": [{"match": "*"}], "nvidia": {"runtimeClassName": ""}, **settings}
    both = [workload("StatefulSet"), workload("DaemonSet", "agent")]
    fitted = fit(python_outcome(both, {"gpu": values}), fleet, expect=1)
    assert fitted.codes == ["fits-nowhere", "too-few-devices"]
    assert "left after DaemonSet/agent" in fitted.reasons("n")


def test_an_agent_with_admin_access_uses_no_device_up():
    agent = with_gpu(workload("DaemonSet", "agent"), access="dra", adminAccess=True)
    app = with_gpu(workload("Job"), access="dra")
    assert fit([*agent, *app], [node("n", PRESENT), resource_slice("n", 1)]).codes == []


def test_a_daemonset_pod_stays_pending_on_a_node_without_its_device():
    fitted = fit([holding("agent", 1, kind="DaemonSet")], [gpus("a", 1), node("cpu")])
    assert fitted.codes == ["too-few-devices"]
    assert "for its pod on cpu" in messages(fitted)


def test_a_daemonset_takes_its_share_of_each_node_of_a_group():
    group = cluster_config({"name": "g", "instanceType": "g5.12xlarge", "maxSize": 2})
    for replicas, codes in ((6, []), (7, ["too-few-devices"])):
        manifests = [holding("agent", 1, kind="DaemonSet"), holding("app", 1, replicas)]
        assert fit(manifests, [group]).codes == codes


@pytest.mark.parametrize(
    ("asks", "sizes", "codes"),
    [
        ([(1, 2), (1, 2)], [2, 2], []),
        ([(1, 2), (1, 3)], [2, 2], ["too-few-devices"]),
        ([(2, 3)], [3, 3], ["too-few-devices"]),
        ([(1, 1), (8, 1)], [8, 8], []),
        ([(1, 2), (8, 1)], [8, 8], ["depends-on-order"]),
        ([(1, 100), (8, 100)], [8] * 200, []),
        ([(1, 101), (8, 100)], [8] * 200, ["depends-on-order"]),
        ([(2, 270), (4, 15)], [8] * 100, []),
        ([(2, 270), (4, 16)], [8] * 100, ["depends-on-order"]),
        ([(1, 10**9), (2, 10**9)], [8] * 200, ["too-few-devices"] * 2),
    ],
)
def test_workloads_compete_for_devices(asks, sizes, codes):
    manifests = [holding(f"w{n}", *ask) for n, ask in enumerate(asks)]
    fleet = [gpus(f"n{n}", size) for n, size in enumerate(sizes)]
    assert fit(manifests, fleet, "--strict", expect=bool(codes)).codes == codes


def test_the_warning_names_the_rival():
    fitted = fit([holding("a", 2), holding("b", 1, 3)], [gpus("n", 4)])
    assert (
        "StatefulSet/b needs nvidia.com/gpu for 3 pods, but its nodes have enough for only 2 of "
        "them. They also have to serve StatefulSet/a."
    ) in messages(fitted)


def test_only_devices_of_the_class_count():
    app = claiming(workload("StatefulSet"), "t")
    app["spec"]["replicas"] = 2
    cards = resource_slice("n", 4, "net.example.com") | {"metadata": {"name": "cards"}}
    fleet = [node("n", PRESENT), resource_slice("n", 1), cards]
    assert fit([app, claim_template("t")], fleet).codes == ["too-few-devices"]


def test_pods_that_share_a_resource_claim_need_its_devices_once():
    claim = dra_object("ResourceClaim", "c", claim_template("c")["spec"]["spec"])
    users = [claiming(workload("StatefulSet", name), "c", "resourceClaimName") for name in "ab"]
    users[0]["spec"]["replicas"] = 3
    fleet = [node("n", PRESENT), resource_slice("n", 1), device_class()]
    fitted = fit([claim, *users], fleet)
    assert (fitted.codes, fitted.verdicts()) == ([], {"n": "fits"})
    rival = with_gpu(workload("Job"), access="dra")
    assert fit([claim, *users, *rival], fleet).codes == ["too-few-devices"]


def test_an_autoscaler_raises_the_count():
    target = {"kind": "StatefulSet", "name": "app"}
    scaler = {
        "apiVersion": "autoscaling/v2",
        "kind": "HorizontalPodAutoscaler",
        "metadata": {"name": "app"},
        "spec": {"scaleTargetRef": target, "minReplicas": 2},
    }
    other = scaler | {"spec": {"scaleTargetRef": target | {"name": "other"}}}
    manifests = [holding("app", 1), other, scaler, other]
    assert fit(manifests, [gpus("n", 1)]).codes == ["too-few-devices"]


def test_cpus_can_run_out_before_the_devices_do():
    app = workload("StatefulSet", container={"resources": {"limits": {GPU: 1, "cpu": 3}}})
    for replicas, codes in ((2, []), (3, ["too-little-room"])):
        app["spec"]["replicas"] = replicas
        assert fit([app], [gpus("n", 8)]).codes == codes


def custom(api_version, kind, **spec):
    return clone({"apiVersion": api_version, "kind": kind, "metadata": {"name": "x"}, "spec": spec})


def leader_worker_set(replicas, **group):
    group = {"workerTemplate": TEMPLATE, "size": 4, **group}
    api_version = "leaderworkerset.x-k8s.io/v1"
    return custom(api_version, "LeaderWorkerSet", replicas=replicas, leaderWorkerTemplate=group)


def test_every_pod_of_a_group_needs_its_device():
    assert fit([leader_worker_set(1)], [gpus("n", 3)]).codes == ["too-few-devices"]
    assert fit([leader_worker_set(1)], [gpus("n", 4)]).codes == []


JOB = {"parallelism": 5, "completions": 3, "template": TEMPLATE}
ROLE = {"name": "a", "replicas": 3, "template": TEMPLATE}
RAY = {
    "headGroupSpec": {"template": TEMPLATE},
    "workerGroupSpecs": [{"minReplicas": 2, "numOfHosts": 4, "template": TEMPLATE}],
}
SCALED = {"metadata": {"annotations": {"autoscaling.knative.dev/min-scale": "3"}}, "spec": POD}
NIM = {"replicas": 2, "multiNode": {"parallelism": {"pipeline": 2}}}


@pytest.mark.parametrize(
    ("api_version", "kind", "spec", "counts"),
    [
        ("batch/v1", "Job", JOB, [3]),
        ("batch/v1", "CronJob", {"jobTemplate": {"spec": JOB}}, [3]),
        (
            "leaderworkerset.x-k8s.io/v1",
            "LeaderWorkerSet",
            leader_worker_set(2, leaderTemplate=TEMPLATE)["spec"],
            [2, 6],
        ),
        (
            "jobset.x-k8s.io/v1alpha2",
            "JobSet",
            {"replicatedJobs": [{"replicas": 2, "template": {"spec": JOB}}]},
            [6],
        ),
        ("ray.io/v1", "RayCluster", RAY, [1, 8]),
        ("kubeflow.org/v2beta1", "MPIJob", {"mpiReplicaSpecs": {"Worker": ROLE}}, [3]),
        ("batch.volcano.sh/v1alpha1", "Job", {"tasks": [ROLE]}, [3]),
        ("trainer.kubeflow.org/v1alpha1", "TrainJob", {"trainer": {"numNodes": 4}}, [4]),
        ("serving.knative.dev/v1", "Service", {"template": SCALED}, [3]),
        (
            "serving.kserve.io/v1beta1",
            "InferenceService",
            {"predictor": {**POD, "minReplicas": 2, "workerSpec": {"pipelineParallelSize": 3}}},
            [2, 4],
        ),
        (
            "serving.kserve.io/v1alpha2",
            "LLMInferenceService",
            {
                "replicas": 2,
                "template": POD,
                "worker": POD,
                "parallelism": {"data": 16, "dataLocal": 4},
                "prefill": {"replicas": 3, "template": POD},
            },
            [2, 6, 3],
        ),
        ("serving.kserve.io/v1alpha2", "LLMInferenceServiceConfig", {"template": POD}, [0]),
        ("apps.nvidia.com/v1alpha1", "NIMService", NIM, [4]),
        (
            "apps.nvidia.com/v1alpha1",
            "NIMPipeline",
            {"services": [{"spec": NIM}, {"enabled": False, "spec": NIM}]},
            [4, 0],
        ),
        (
            "orchestration.aibrix.ai/v1alpha1",
            "StormService",
            {"replicas": 2, "template": {"spec": {"roles": [ROLE]}}},
            [6],
        ),
        (
            "orchestration.aibrix.ai/v1alpha1",
            "RayClusterFleet",
            {"replicas": 2, "template": {"spec": RAY}},
            [2, 16],
        ),
    ],
)
def test_the_pods_of_each_kind(api_version, kind, spec, counts):
    manifest = custom(api_version, kind, **spec)
    assert [pod_count(manifest, pool) for pool in pools_of(manifest, builtin_kinds())] == counts


def test_a_train_job_is_judged_with_its_runtime():
    api_version = "trainer.kubeflow.org/v1alpha1"
    job = custom(api_version, "TrainJob", runtimeRef={"name": "x"}, trainer={"image": "x"})
    tolerant = {"spec": {**POD, "tolerations": [{"operator": "Exists"}]}}
    jobs = [{"name": "node", "template": {"spec": {"template": tolerant}}}]
    runtime = custom(
        api_version,
        "ClusterTrainingRuntime",
        mlPolicy={"numNodes": 2},
        template={"spec": {"replicatedJobs": jobs}},
    )
    fleet = [node("n", PRESENT, [{"key": "a", "effect": "NoSchedule"}], **{GPU: "2"}), node("cpu")]
    alone = fit([job], fleet)
    assert alone.verdicts() == {"n": "unknown", "cpu": "unknown"}
    assert "ClusterTrainingRuntime/x" in alone.reasons("cpu")
    both = fit([job, runtime], fleet)
    assert (both.verdicts(), both.codes) == ({"n": "fits", "cpu": "no"}, [])
    job["spec"]["trainer"]["resourcesPerNode"] = {"limits": {GPU: 2}}
    assert fit([job, runtime], fleet).codes == ["too-few-devices"]


def after_one_pod(free, needs):
    """Every way to serve the needs, one device at a time."""
    units = [need.sources for need in needs for _ in range(need.amount)]
    lefts = {
        tuple(count - picks.count(source) for source, count in enumerate(free))
        for picks in itertools.product(*units)
    }
    return [left for left in lefts if min(left) >= 0]


@pytest.mark.slow
def test_the_arithmetic_equals_trying_every_order():
    rng = random.Random(4)
    outcomes = set()
    for _ in range(400):
        needs = [
            [
                Need("", rng.choice([(0,), (1,), (0, 1)]), rng.randint(1, 2))
                for _ in range(rng.choice([1, 1, 2]))
            ]
            for _ in range(2)
        ]
        fleet = [
            Nodes(
                rng.randint(1, 2),
                (rng.randint(0, 4), rng.randint(0, 3)),
                {group: own for group, own in enumerate(needs) if rng.random() < 0.8},
            )
            for _ in range(2)
        ]
        counts = (rng.randint(1, 2), rng.randint(1, 3))
        nodes = [each for each in fleet for _ in range(each.number)]
        states, seen, stuck = [(tuple(each.free for each in nodes), counts)], set(), set()
        while states:
            frees, waiting = state = states.pop()
            if state in seen:
                continue
            seen.add(state)
            for group in (group for group in (0, 1) if waiting[group]):
                fewer = tuple(count - (n == group) for n, count in enumerate(waiting))
                following = [
                    ((*frees[:at], left, *frees[at + 1 :]), fewer)
                    for at, each in enumerate(nodes)
                    if group in each.needs
                    for left in after_one_pod(frees[at], needs[group])
                ]
                states += following
                stuck |= set() if following else {group}
        packs = any(not any(waiting) for _, waiting in seen)
        assert packs == (not any(left_over(fleet, counts))), (fleet, counts)
        assert stuck == {g for g in (0, 1) if can_be_shut_out(fleet, counts, g)}, (fleet, counts)
        outcomes.add((packs, bool(stuck)))
    assert len(outcomes) == 3
