"""Work out the pods of a Kubeflow TrainJob: those of its runtime, with a few fields replaced."""

from collections.abc import Sequence

from chartgen.kube.kinds import Pool
from chartgen.kube.manifests import object_id
from chartgen.kube.workloads import Workload
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, dig

_TRAINER = "node"  # The name of the runtime's job, and of its container.


def runtime_id(train_job: Map) -> str:
    reference = dig(train_job, "spec", "runtimeRef")
    return f"{dig(reference, 'kind') or 'ClusterTrainingRuntime'}/{dig(reference, 'name')}"


def with_runtime(train_job: Map, job_template: Pool, workloads: Sequence[Workload]) -> Pool | None:
    """Merge the TrainJob's own pod fields (`job_template`) into the pod template of its runtime.

    Return None if the runtime is not among the workloads.
    """
    for runtime in workloads:
        if object_id(runtime.manifest) != runtime_id(train_job):
            continue
        default_nodes = dig(runtime.manifest, "spec", "mlPolicy", "numNodes")
        for pool in runtime.pools:
            if pool.name == _TRAINER:
                node_count = {"numNodes": job_template.spec.get("numNodes") or default_nodes}
                return Pool(
                    job_template.name,
                    pool.rule,
                    node_count,
                    _overlaid(pool.spec, job_template.spec),
                )
    return None


def _overlaid(runtime_spec: Map, job_spec: Map) -> Map:
    """Lay the TrainJob's own fields over the pod spec of its runtime."""
    spec = dict(runtime_spec)
    for key in ("affinity", "tolerations"):
        if job_spec.get(key):
            spec[key] = job_spec[key]
    spec["nodeSelector"] = {
        **(runtime_spec.get("nodeSelector") or {}),
        **(job_spec.get("nodeSelector") or {}),
    }
    spec["containers"] = []
    for container in runtime_spec.get("containers") or ():
        if container.get("name") == _TRAINER:
            container = merge([container, {"resources": job_spec.get("resources") or {}}])
        spec["containers"].append(container)
    return spec
