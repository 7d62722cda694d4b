"""The pods of a Kubeflow TrainJob, which are those of its runtime with a few fields replaced."""

from collections.abc import Sequence

from chartgen.kube.kinds import Pool
from chartgen.kube.manifests import name_of
from chartgen.kube.workloads import Workload
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, dig

_TRAINER = "node"  # The name of the runtime's job, and of its container.


def runtime_id(train_job: Map) -> str:
    reference = dig(train_job, "spec", "runtimeRef")
    return f"{dig(reference, 'kind') or 'ClusterTrainingRuntime'}/{dig(reference, 'name')}"


def with_runtime(train_job: Map, own: Pool, workloads: Sequence[Workload]) -> Pool | None:
    """Give the TrainJob's whole pod, or None if its runtime is not among the workloads."""
    for each in workloads:
        if f"{each.manifest['kind']}/{name_of(each.manifest)}" != runtime_id(train_job):
            continue
        for pool in (pool for pool in each.pools if pool.name == _TRAINER):
            nodes = own.spec.get("numNodes") or dig(each.manifest, "spec", "mlPolicy", "numNodes")
            return Pool(own.name, pool.rule, {"numNodes": nodes}, _overlaid(pool.spec, own.spec))
    return None


def _overlaid(base: Map, own: Map) -> Map:
    resources = {"resources": own.get("resources") or {}}
    containers = [
        merge([each, resources]) if each.get("name") == _TRAINER else each
        for each in base.get("containers") or ()
    ]
    return {
        **base,
        **{key: own[key] for key in ("affinity", "tolerations") if own.get(key)},
        "nodeSelector": {**(base.get("nodeSelector") or {}), **(own.get("nodeSelector") or {})},
        "containers": containers,
    }
