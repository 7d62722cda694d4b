"""`fit` against the real scheduler and DaemonSet controller, on seeded random pods and nodes."""

import json
import random

from chartgen.files.yaml import dump_all
from chartgen.tree.paths import clone
from tests.commands.fit.support import Fitted, fit, requirement
from tests.support.builders import affinity, pod, terms, workload
from tests.support.cluster import node, runtime_class, taint
from tests.support.control_plane import wait_for
from tests.support.tools import ROUNDS, chartgen

GPU = "nvidia.com/gpu"
PAIRS = 600 if ROUNDS > 1 else 160
EFFECTS = ("NoSchedule", "NoExecute", "PreferNoSchedule")
CLASS = {
    **runtime_class("tuned"),
    "overhead": {"podFixed": {"cpu": "750m"}},
    "scheduling": {
        "nodeSelector": {"tuned": "1"},
        "tolerations": [{"key": "t1", "operator": "Exists"}],
    },
}


def some(rng, chance, items):
    return [item for item in items if rng.random() < chance]


def random_node(rng, name):
    labels = {key: rng.choice("123") for key in some(rng, 0.8, "abc")}
    labels |= dict.fromkeys(some(rng, 0.7, ["tuned"]), "1")
    taints = [
        taint(key, rng.choice(EFFECTS), rng.choice("xy")) for key in some(rng, 0.18, ["t1", "t2"])
    ]
    resources = {
        "cpu": rng.choice(["2", "3500m", "8", "8", "8"]),
        "memory": rng.choice(["4Gi", "4G", "16Gi", "16Gi"]),
    }
    resources |= dict(some(rng, 0.7, [(GPU, rng.choice("0124")), ("hugepages-2Mi", "1Gi")]))
    made = node(name, labels, taints, **resources)
    made["spec"]["unschedulable"] = rng.random() < 0.05
    return made


def random_expression(rng):
    operator = rng.choice(["In", "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"])
    count = {"In": 2, "NotIn": 1, "Gt": 1, "Lt": 1}.get(operator, 0)
    return requirement(rng.choice("abc"), operator, *rng.sample("123", count))


def random_container(rng, name):
    sizes = {
        "cpu": rng.choice(["250m", "250m", 1, 1.5, "2"]),
        "memory": rng.choice(["1Gi", "1Gi", "2G", "4000Mi"]),
    }
    resources = {"limits": dict(some(rng, 0.1, [(GPU, rng.choice([1, 2]))]))}
    resources.setdefault(rng.choice(["limits", "requests"]), {}).update(sizes)
    resources["limits"].update(some(rng, 0.1, [("hugepages-2Mi", rng.choice(["512Mi", "2Gi"]))]))
    return {"name": name, "image": "app", "resources": resources}


def random_scheduling(rng):
    tolerations = [
        {"key": "t1", "operator": "Exists"},
        {"key": "t2", "value": rng.choice("xy"), "effect": rng.choice(EFFECTS)},
        {"operator": "Exists", "effect": rng.choice(EFFECTS)},
    ]
    own = [
        {"matchExpressions": [random_expression(rng) for _ in some(rng, 0.8, "xy")]}
        for _ in some(rng, 0.2, "xy")
    ]
    return {
        "tolerations": some(rng, 0.4, tolerations),
        "nodeSelector": {key: rng.choice("123") for key in some(rng, 0.05, "abc")},
        "affinity": affinity(*own) if own else None,
        "runtimeClassName": "tuned" if rng.random() < 0.2 else None,
    }


def random_pod(rng, name):
    """Only the node of the same name can take it, so the pairs do not disturb each other."""
    inits = [random_container(rng, each) for each in some(rng, 0.2, ["i1", "i2"])]
    for each in some(rng, 0.5, inits):
        each["restartPolicy"] = "Always"
    containers = [random_container(rng, each) for each in ["main", *some(rng, 0.2, ["second"])]]
    manifest = workload(
        "Pod", name, containers=containers, initContainers=inits, **random_scheduling(rng)
    )
    pod(manifest)["nodeSelector"]["kubernetes.io/hostname"] = name
    return manifest


def test_verdicts_equal_the_schedulers(cluster):
    rng = random.Random(1)
    pairs = [(random_pod(rng, f"n{n}"), random_node(rng, f"n{n}")) for n in range(PAIRS)]
    cluster.create(CLASS, *(each for _, each in pairs))
    cluster.create(*(each for each, _ in pairs))
    bound = cluster.scheduled(len(pairs))
    for start in range(0, len(pairs), 20):
        pods, nodes = zip(*pairs[start : start + 20], strict=True)
        fitted = fit(pods, [CLASS, *nodes], expect=1)
        for index, name in enumerate(each["metadata"]["name"] for each in pods):
            assert fitted.verdicts(index)[name] == ("fits" if bound[name] else "no"), pairs[
                start + index
            ]
    assert 0.3 < sum(map(bool, bound.values())) / len(pairs) < 0.7


def test_daemonset_coverage_equals_the_controllers(cluster):
    rng = random.Random(2)
    nodes = [random_node(rng, f"n{n}") for n in range(24)]
    for each, condition in zip(
        nodes, ["disk-pressure", "network-unavailable", "not-ready"], strict=False
    ):
        each["spec"]["taints"] = [taint(f"node.kubernetes.io/{condition}")]
    sets = [
        workload("DaemonSet", f"d{n}", hostNetwork=n % 2 == 0, **random_scheduling(rng))
        for n in range(16)
    ]
    weightless = {**clone(CLASS), "overhead": None}  # The pods of several sets share a node.
    # The controller must have seen every node before it counts the nodes of the real sets.
    cluster.create(
        weightless, *nodes, workload("DaemonSet", "all", tolerations=[{"operator": "Exists"}])
    )
    cluster.scheduled(len(nodes))
    cluster.delete_all("DaemonSet")
    wait_for(lambda: not cluster.pods(), "its pods to go")
    cluster.create(*sets)

    def wanted():
        statuses = [each["status"] for each in cluster.list("DaemonSet")]
        settled = all(status.get("observedGeneration") for status in statuses)
        return settled and sum(status["desiredNumberScheduled"] for status in statuses)

    bound = cluster.scheduled(wait_for(wanted, "the DaemonSets"))
    actual = {(name.partition("-")[0], where) for name, where in bound.items() if where}
    env = {"KUBECONFIG": str(cluster.plane.kubeconfig)}
    done = chartgen(
        "fit", "--cluster", "--format", "json", stdin=dump_all(sets), env=env, expect=None
    )
    fitted = Fitted(json.loads(done.out))
    predicted = {
        (f"d{index}", where)
        for index in range(len(sets))
        for where, verdict in fitted.verdicts(index).items()
        if verdict == "fits"
    }
    assert predicted == actual
    assert 0.25 < len(actual) / (len(sets) * len(nodes)) < 0.75 and any(map(terms, sets))
