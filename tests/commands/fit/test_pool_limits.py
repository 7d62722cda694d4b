"""Every limit of a pool counts against all the replicas that are given together."""

import pytest

from tests.commands.fit.support import TYPE, asking, cluster_config, fit, node_pool, requirement
from tests.support.builders import workload
from tests.support.cluster import node

GPU = "nvidia.com/gpu"


def replicas(count, name="app", **requests):
    manifest = asking(**requests)
    manifest["metadata"]["name"] = name
    manifest["spec"] |= {"replicas": count, "strategy": {"type": "Recreate"}}
    return manifest


def pool(limits, *types, name="p"):
    return node_pool(name, requirement(TYPE, "In", *(types or ["g6.xlarge"])), limits=limits)


def group(**fields):
    return cluster_config({"name": "g", "instanceType": "g6.12xlarge", **fields})


@pytest.mark.parametrize(
    ("fleet", "requests", "room"),
    [
        ([pool({"cpu": 8})], {GPU: 1}, 2),
        ([pool({"cpu": 11})], {GPU: 1}, 2),
        ([pool({"memory": "50Gi"})], {GPU: 1}, 3),
        # Karpenter counts 92.5% of the 16Gi of a g6.xlarge.
        ([pool({"memory": "30Gi"})], {GPU: 1}, 2),
        ([pool({GPU: 6}, "g6.12xlarge")], {GPU: 1}, 4),
        ([pool({"nodes": 2}, "g6.12xlarge")], {GPU: 3}, 2),
        ([pool({"cpu": 64}, "g6.xlarge", "g6.8xlarge")], {GPU: 1}, 16),
        ([pool({"cpu": 64}, "g6.xlarge", "g6.8xlarge")], {GPU: 1, "cpu": 20}, 2),
        ([pool({"cpu": 80}, "g6.12xlarge", "g6.16xlarge")], {GPU: 1}, 4),
        ([pool({"cpu": 8}), pool({"cpu": 4}, name="q")], {GPU: 1}, 3),
        ([group(maxSize=2)], {GPU: 1}, 8),
        ([group(maxSize=2)], {GPU: 1, "cpu": 20}, 4),
        ([pool({"cpu": 8})], {"cpu": 1}, 6),
        ([node("small", cpu="8"), node("large", cpu="16"), pool({"cpu": 4})], {"cpu": 1}, 27),
        ([node_pool("any", limits={"cpu": 8})], {"cpu": 2}, 4),
    ],
)
def test_the_last_replica_that_has_room(fleet, requests, room):
    assert fit([replicas(room, **requests)], fleet).codes == []
    code = "too-few-devices" if GPU in requests else "pool-too-small"
    assert fit([replicas(room + 1, **requests)], fleet).codes == [code]


def test_workloads_share_a_limit():
    first, fleet = replicas(2, "first", **{GPU: 1}), [pool({"cpu": 12})]
    assert fit([first, replicas(1, **{GPU: 1})], fleet).codes == []
    (said,) = fit([first, replicas(2, **{GPU: 1})], fleet).data["diagnostics"][:1]
    assert said["code"] == "too-few-devices"
    assert "p is limited to 12 of cpu" in str(said)
    # Pods that need no GPU can run beside those that do.
    assert fit([replicas(3, "first", **{GPU: 1}), replicas(9, cpu=1)], fleet).codes == []


@pytest.mark.parametrize(("count", "codes"), [(1200, []), (1201, ["volume-limit"])])
def test_a_nodes_whole_capacity_counts_against_the_limit(count, codes):
    """The limit allows 50 nodes of 4 CPUs, though pods get only 3.92. Each attaches 24 volumes."""
    manifest = workload("StatefulSet")
    manifest["spec"] |= {"replicas": count, "volumeClaimTemplates": [{"metadata": {"name": "a"}}]}
    assert fit([manifest], [pool({"cpu": 200}, "g4dn.xlarge")]).codes == codes


def test_a_daemonset_takes_its_share_of_every_node():
    agent = workload("DaemonSet", container={"resources": {"limits": {"cpu": 1}}})
    assert fit([agent, replicas(4, cpu=1)], [pool({"cpu": 8})]).codes == []
    assert fit([agent, replicas(5, cpu=1)], [pool({"cpu": 8})]).codes == ["pool-too-small"]
