"""The real DaemonSet controller and scheduler, on a mixed fleet."""

from tests.support.builders import names
from tests.support.cluster import node, runtime_class, taint
from tests.support.control_plane import wait_for
from tests.support.tools import chartgen

NVIDIA = {"nvidia.com/gpu.present": "true"}
AMD = {"feature.node.kubernetes.io/amd-gpu": "true"}
CPU_NODES = {f"cpu-{number}": ["plain"] for number in range(9)}
STEPS = [
    # With GPU access off, the agent does not tolerate the NVIDIA node's taint.
    ({"enabled": False}, {"amd": ["plain"], "both": ["plain"]}),
    ({"vendor": "nvidia"}, {"nvidia": ["nvidia"], "amd": ["plain"], "both": ["nvidia"]}),
    ({"vendor": ["nvidia", "amd"]}, {"nvidia": ["nvidia"], "amd": ["amd"], "both": ["nvidia"]}),
]


def pods_by_node(cluster):
    """The kinds of pod on each node; None until every DaemonSet has rolled out."""
    found = {}
    for pod in cluster.pods():
        spec = pod["spec"]
        has_kfd = "kfd" in names(spec.get("volumes"))
        kind = spec.get("runtimeClassName") or ("amd" if has_kfd else "plain")
        found.setdefault(spec.get("nodeName"), []).append(kind)
    for each in cluster.list("DaemonSet"):
        status = each["status"]
        seen = status.get("observedGeneration") == each["metadata"]["generation"]
        if not seen or status.get("updatedNumberScheduled", 0) != status["desiredNumberScheduled"]:
            return None
    return found


def test_each_node_ends_with_one_pod_of_the_right_kind(cluster, tmp_path):
    chartgen("new", tmp_path / "agent", "--kind", "DaemonSet")
    cluster.create(
        runtime_class(),
        *map(node, CPU_NODES),
        node("nvidia", NVIDIA, [taint("nvidia.com/gpu")]),
        node("amd", AMD),
        node("both", NVIDIA | AMD),
    )
    for gpu, on_gpu_nodes in (*STEPS, *reversed(STEPS[:-1])):
        values = {"gpu": {"enabled": True, **gpu}}
        cluster.helm("helm4")("upgrade", "--install", "agent", tmp_path / "agent", values=values)
        expected = CPU_NODES | on_gpu_nodes
        wait_for(lambda expected=expected: pods_by_node(cluster) == expected, f"pods for {gpu}")
