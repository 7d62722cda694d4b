"""The DaemonSets' requests come first, pools keep their minValues, and no remedy does harm."""

import pytest

from tests.commands.fit.support import TYPE, fit, node_pool, requirement, with_gpu
from tests.support.builders import pod, workload
from tests.support.cluster import node, taint

GPU = "nvidia.com/gpu"
NODE = node("one", **{GPU: "8"})


def asking(kind, name, amounts, replicas=None):
    manifest = workload(kind, name, {"resources": {"limits": amounts}})
    if replicas:
        manifest["spec"]["replicas"] = replicas
    return manifest


def pool(*types, **more):
    return node_pool("gpu", {**requirement(TYPE, "In", *types), **more})


@pytest.mark.parametrize(
    ("fleet", "agent", "app", "verdict"),
    [
        (NODE, {"cpu": 2}, {"cpu": 6}, "fits"),
        (NODE, {"cpu": 2}, {"cpu": 7}, "no"),
        (pool("g5.xlarge"), {"cpu": "100m"}, {"cpu": "3500m"}, "fits"),
        (pool("g5.xlarge"), {"cpu": 1}, {"cpu": "3500m"}, "no"),
        (pool("g5.xlarge", "g5.2xlarge"), {"cpu": 1}, {"cpu": "3500m"}, "fits"),
        (pool("g5.xlarge"), {GPU: 1}, {}, "no"),
        (pool("g5.xlarge", "g5.12xlarge"), {GPU: 1}, {}, "fits"),
    ],
)
def test_a_pod_gets_what_the_daemonsets_leave(fleet, agent, app, verdict):
    manifests = [asking("DaemonSet", "agent", agent), asking("Job", "app", {**app, GPU: 1})]
    found = fit(manifests, [fleet], expect=int(verdict == "no"))
    (result,) = found.nodes(1).values()
    assert result["verdict"] == verdict
    assert ("left after DaemonSet/agent" in str(result["reasons"])) == (verdict == "no")


@pytest.mark.parametrize("kind", ["DaemonSet", "Job"])
@pytest.mark.parametrize(("cpus", "codes"), [(2, []), (3, ["too-little-room"])])
def test_the_cpus_of_all_workloads_count_together(kind, cpus, codes):
    app = asking("Deployment", "app", {"cpu": 3, GPU: 1}, replicas=2)
    assert fit([asking(kind, "other", {"cpu": cpus}), app], [NODE]).codes == codes


def test_karpenter_leaves_room_for_every_daemonset():
    """Each DaemonSet fits the 3.92 CPUs of a g5.xlarge, but no node is launched for both."""
    agents = [asking("DaemonSet", name, {"cpu": 2}) for name in ("one", "two")]
    found = fit([*agents, asking("Job", "app", {"cpu": 1})], [pool("g5.xlarge")], expect=1)
    assert found.verdicts(2) == {"gpu": "no"}


def sandboxed(manifest):
    """Add a RuntimeClass that costs each of the workload's pods one CPU."""
    pod(manifest)["runtimeClassName"] = "kata"
    runtime_class = {
        "apiVersion": "node.k8s.io/v1",
        "kind": "RuntimeClass",
        "metadata": {"name": "kata"},
        "handler": "kata",
        "overhead": {"podFixed": {"cpu": 1}},
    }
    return [runtime_class, manifest]


@pytest.mark.parametrize(("cpus", "verdict"), [(5, "fits"), (6, "no")])
@pytest.mark.parametrize("with_overhead", [0, 1])
def test_a_runtime_classs_overhead_counts_beside_a_daemonset(with_overhead, cpus, verdict):
    both = [asking("DaemonSet", "agent", {"cpu": 2}), asking("Job", "app", {"cpu": cpus})]
    runtime_class, _ = sandboxed(both[with_overhead])
    found = fit([runtime_class, *both], [NODE], expect=int(verdict == "no"))
    assert found.verdicts(1) == {"one": verdict}


@pytest.mark.parametrize(("cpus", "codes"), [(3, []), (4, ["too-little-room"])])
def test_a_runtime_classs_overhead_counts_for_each_replica(cpus, codes):
    app = asking("Deployment", "app", {"cpu": cpus, GPU: 1}, replicas=2)
    assert fit(sandboxed(app), [NODE]).codes == codes


@pytest.mark.parametrize(("replicas", "codes"), [(2, []), (3, ["pool-too-small"])])
def test_a_runtime_classs_overhead_counts_against_a_pools_limit(replicas, codes):
    """The limit allows two nodes, and each has 3.92 CPUs for pods that cost 2."""
    fleet = [node_pool("gpu", requirement(TYPE, "In", "g5.xlarge"), limits={"cpu": 8})]
    app = asking("Deployment", "app", {"cpu": 1}, replicas)
    assert fit(sandboxed(app), fleet).codes == codes


@pytest.mark.parametrize(("count", "verdict"), [(1, "fits"), (4, "unknown")])
def test_a_pod_must_leave_a_pool_its_choice_of_types(count, verdict):
    fleet = [pool("g5.xlarge", "g5.12xlarge", minValues=2)]
    assert list(fit(with_gpu(count=count), fleet).verdicts().values()) == [verdict]


def test_no_remedy_says_to_tolerate_a_cordon_or_to_mislabel_hardware():
    cordoned = node("one", taints=[taint("node.kubernetes.io/unschedulable")], **{GPU: "1"})
    assert "Uncordon" in fit(with_gpu(), [cordoned], expect=1).reasons("one")
    h100 = with_gpu(deviceModels=["h100"], clusterPlatform="eks")
    (result,) = fit(h100, [pool("g5.xlarge")], expect=1).nodes().values()
    assert "Use machines of the type" in str(result["reasons"])
    assert "Label the nodes" not in str(result["reasons"])
