"""How many pods of one shape a workload runs at the same time."""

import math
from collections.abc import Callable, Sequence

from chartgen.kube.kinds import Pool
from chartgen.kube.manifests import name_of
from chartgen.tree.paths import Map, dig


def pod_count(manifest: Map, pool: Pool, objects: Sequence[Map] = ()) -> int:
    """Count the pool's pods. `objects` may hold a HorizontalPodAutoscaler of the workload.

    A workload that scales by itself counts at its smallest size.
    """
    count = _BY_KIND.get(manifest["kind"], _plain)(manifest.get("spec") or {}, pool)
    for each in objects:
        if count and _scales(each, manifest):
            count = max(count, _number(dig(each, "spec", "minReplicas")))
    return count


def _number(*candidates: object, default: int = 1) -> int:
    """Give the first candidate that is a count. An annotation has its count as text."""
    texts = (str(each) for each in candidates if isinstance(each, int | str))
    return next((int(text) for text in texts if text.isdecimal() and len(text) < 19), default)


def _scales(autoscaler: Map, manifest: Map) -> bool:
    target = dig(autoscaler, "spec", "scaleTargetRef")
    return bool(
        dig(target, "kind") == manifest["kind"]
        and dig(target, "name") == name_of(manifest)
        and dig(autoscaler, "metadata", "namespace") == dig(manifest, "metadata", "namespace")
    )


def _plain(_: Map, pool: Pool) -> int:
    parts = (pool.holder, pool.holder.get("spec"), pool.spec)
    keys = ("replicas", "parallelism", "numNodes")
    return _number(*(dig(part, key) for part in parts for key in keys))


def _at_once(job_spec: object) -> int:
    parallelism = _number(dig(job_spec, "parallelism"))
    return min(parallelism, _number(dig(job_spec, "completions"), default=parallelism))


def _job(spec: Map, pool: Pool) -> int:
    is_volcano_task = bool(pool.name)
    return _plain(spec, pool) if is_volcano_task else _at_once(spec)


def _job_set(_: Map, pool: Pool) -> int:
    return _number(pool.holder.get("replicas")) * _at_once(dig(pool.holder, "template", "spec"))


def _ray(_: Map, pool: Pool) -> int:
    if not pool.rule.get("each"):
        return 1  # The head, or the submitter.
    group = pool.holder
    least = _number(group.get("minReplicas"), default=0)
    replicas = max(least, _number(group.get("replicas"), default=0))
    replicas = min(replicas, _number(group.get("maxReplicas"), default=replicas))
    return 0 if group.get("suspend") else replicas * _number(group.get("numOfHosts"))


def _leader_worker_set(spec: Map, pool: Pool) -> int:
    """A group's size includes its leader, which is a worker if it has no template of its own."""
    size = _number(dig(spec, "leaderWorkerTemplate", "size"))
    leaders = 1 if dig(spec, "leaderWorkerTemplate", "leaderTemplate") else 0
    in_a_group = leaders if "leaderTemplate" in pool.rule["podSpec"] else max(size - leaders, 0)
    return _number(spec.get("replicas")) * in_a_group


def _disaggregated_set(spec: Map, pool: Pool) -> int:
    return _number(spec.get("slices")) * _leader_worker_set(pool.holder["spec"], pool)


def _storm_service(spec: Map, pool: Pool) -> int:
    group = _number(pool.holder.get("podGroupSize"))
    return _number(spec.get("replicas")) * _plain(spec, pool) * max(group, 1)


def _inference_service(spec: Map, pool: Pool) -> int:
    """One that scales to zero still needs one pod to answer a request."""
    if pool.name != "worker":
        return max(_number(pool.spec.get("minReplicas")), 1)
    # KServe starts as many nodes as it takes to hold the whole model. One of them is the head.
    pipeline, tensor = (_number(pool.spec.get(f"{k}ParallelSize")) for k in ("pipeline", "tensor"))
    requests = dig(next(iter(pool.containers().values()), None), "resources", "requests") or {}
    on_a_node = _number(*(amount for name, amount in requests.items() if "/" in name))
    nodes = math.ceil(pipeline * tensor / max(on_a_node, 1))
    return max(nodes - 1, 0) * max(_number(dig(spec, "predictor", "minReplicas")), 1)


def _llm_service(spec: Map, pool: Pool) -> int:
    part = spec["prefill"] if pool.name.startswith("prefill") else spec
    replicas = _number(part.get("replicas"), dig(part, "scaling", "minReplicas"))
    if not pool.name.endswith("worker"):
        return replicas
    data, local, pipeline = (
        _number(dig(part, "parallelism", key)) for key in ("data", "dataLocal", "pipeline")
    )
    size = max(data // max(local, 1), pipeline, 1)
    return replicas * (size - 1 if part.get("template") else size)


def _knative_service(spec: Map, _: Pool) -> int:
    annotations = dig(spec, "template", "metadata", "annotations")
    keys = ("min-scale", "minScale", "initial-scale", "initialScale")
    return max(1, *(_number(dig(annotations, f"autoscaling.knative.dev/{key}")) for key in keys))


def _nim(_: Map, pool: Pool) -> int:
    if pool.holder.get("enabled") is False:
        return 0
    scale, nodes = pool.spec.get("scale"), pool.spec.get("multiNode")
    least = dig(scale, "hpa", "minReplicas") if dig(scale, "enabled") else None
    size = _number(dig(nodes, "parallelism", "pipeline"), dig(nodes, "size"))
    return _number(least, pool.spec.get("replicas")) * size


_BY_KIND: dict[str, Callable[[Map, Pool], int]] = {
    "Job": _job,
    "CronJob": lambda spec, pool: _job(dig(spec, "jobTemplate", "spec"), pool),
    "JobSet": _job_set,
    **dict.fromkeys(("RayCluster", "RayJob", "RayService", "RayCronJob"), _ray),
    "RayClusterFleet": lambda spec, pool: _number(spec.get("replicas")) * _ray(spec, pool),
    "StormService": _storm_service,
    "DisaggregatedSet": _disaggregated_set,
    "LeaderWorkerSet": _leader_worker_set,
    "InferenceService": _inference_service,
    "LLMInferenceService": _llm_service,
    "Service": _knative_service,
    **dict.fromkeys(("NIMService", "NIMPipeline"), _nim),
    # These are templates for other objects, and start no pod themselves.
    **dict.fromkeys(
        ("TrainingRuntime", "ClusterTrainingRuntime", "LLMInferenceServiceConfig"), lambda _, __: 0
    ),
}
