"""Count how many pods a workload runs at once from one of its pod templates.

`chartgen fit` needs the count to work out how much room a workload takes. Each kind states it in
its own way: a Deployment by `replicas`, and a Job by `parallelism`.
"""

import math
from collections.abc import Callable, Sequence

from chartgen.kube.kinds import Pool
from chartgen.kube.manifests import name_of
from chartgen.tree.paths import Map, dig


def pod_count(manifest: Map, pool: Pool, objects: Sequence[Map] = ()) -> int:
    """Count the pods of `pool`, which is one of the manifest's pod templates.

    `objects` may hold a HorizontalPodAutoscaler of the workload. A workload that scales by itself
    counts at its smallest size.
    """
    count_pods = _COUNTERS.get(manifest["kind"], _generic_count)
    count = count_pods(manifest.get("spec") or {}, pool)
    for autoscaler in objects:
        if count and _is_autoscaler_of(autoscaler, manifest):
            count = max(count, _first_count(dig(autoscaler, "spec", "minReplicas")))
    return count


def _first_count(*candidates: object, default: int = 1) -> int:
    """Return the first candidate that is a count. It may be text, as in an annotation."""
    for candidate in candidates:
        if isinstance(candidate, int | str):
            text = str(candidate)
            if text.isdecimal() and len(text) < 19:  # Up to 18 digits always fit in an int64.
                return int(text)
    return default


def _is_autoscaler_of(autoscaler: Map, manifest: Map) -> bool:
    target = dig(autoscaler, "spec", "scaleTargetRef")
    return bool(
        dig(target, "kind") == manifest["kind"]
        and dig(target, "name") == name_of(manifest)
        and dig(autoscaler, "metadata", "namespace") == dig(manifest, "metadata", "namespace")
    )


def _generic_count(_: Map, pool: Pool) -> int:
    """Read `replicas`, `parallelism` or `numNodes`, from wherever the template has one."""
    candidates = []
    # `pool.holder` is the list entry with the pod template, such as a Ray worker group, or else
    # the whole workload.
    for parent in (pool.holder, pool.holder.get("spec"), pool.spec):
        candidates += [dig(parent, key) for key in ("replicas", "parallelism", "numNodes")]
    return _first_count(*candidates)


def _parallel_pods(job_spec: object) -> int:
    parallelism = _first_count(dig(job_spec, "parallelism"))
    return min(parallelism, _first_count(dig(job_spec, "completions"), default=parallelism))


def _job(spec: Map, pool: Pool) -> int:
    """Count the pods of a Kubernetes Job, or of a task of Volcano's kind of the same name."""
    is_volcano_task = bool(pool.name)  # A Kubernetes Job's only template has no name.
    return _generic_count(spec, pool) if is_volcano_task else _parallel_pods(spec)


def _job_set(_: Map, pool: Pool) -> int:
    jobs = _first_count(pool.holder.get("replicas"))
    return jobs * _parallel_pods(dig(pool.holder, "template", "spec"))


def _ray(_: Map, pool: Pool) -> int:
    if not pool.rule.get("each"):
        return 1  # Only worker groups are in a list. The head and a RayJob's submitter are one pod.
    group = pool.holder
    least = _first_count(group.get("minReplicas"), default=0)
    replicas = max(least, _first_count(group.get("replicas"), default=0))
    replicas = min(replicas, _first_count(group.get("maxReplicas"), default=replicas))
    return 0 if group.get("suspend") else replicas * _first_count(group.get("numOfHosts"))


def _leader_worker_set(spec: Map, pool: Pool) -> int:
    """Count the leaders or the workers of a LeaderWorkerSet.

    A group's size includes its leader, which counts as a worker if it has no template of its own.
    """
    size = _first_count(dig(spec, "leaderWorkerTemplate", "size"))
    leaders = 1 if dig(spec, "leaderWorkerTemplate", "leaderTemplate") else 0
    pods_per_group = leaders if "leaderTemplate" in pool.rule["podSpec"] else max(size - leaders, 0)
    return _first_count(spec.get("replicas")) * pods_per_group


def _disaggregated_set(spec: Map, pool: Pool) -> int:
    return _first_count(spec.get("slices")) * _leader_worker_set(pool.holder["spec"], pool)


def _storm_service(spec: Map, pool: Pool) -> int:
    pod_group_size = _first_count(pool.holder.get("podGroupSize"))
    return _first_count(spec.get("replicas")) * _generic_count(spec, pool) * max(pod_group_size, 1)


def _inference_service(spec: Map, pool: Pool) -> int:
    """Count an InferenceService's pods. Even if it scales to zero, it needs a pod to answer."""
    if pool.name != "worker":
        return max(_first_count(pool.spec.get("minReplicas")), 1)
    # KServe spreads the model over pipeline * tensor devices, with one pod on each node. One of
    # those pods is the head, so it is not counted among the workers.
    pipeline = _first_count(pool.spec.get("pipelineParallelSize"))
    tensor = _first_count(pool.spec.get("tensorParallelSize"))
    first_container = next(iter(pool.containers().values()), None)
    requests = dig(first_container, "resources", "requests") or {}
    device_counts = [amount for name, amount in requests.items() if "/" in name]
    devices_per_node = max(_first_count(*device_counts), 1)
    nodes = math.ceil(pipeline * tensor / devices_per_node)
    return max(nodes - 1, 0) * max(_first_count(dig(spec, "predictor", "minReplicas")), 1)


def _llm_service(spec: Map, pool: Pool) -> int:
    """Count the pods of a KServe LLMInferenceService. Its prefill stage has separate settings.

    Each replica is a group of pods. If the stage has a `template`, one pod of the group is made
    from it, and only the rest are workers.
    """
    stage = spec["prefill"] if pool.name.startswith("prefill") else spec
    replicas = _first_count(stage.get("replicas"), dig(stage, "scaling", "minReplicas"))
    if not pool.name.endswith("worker"):
        return replicas
    data_ranks = _first_count(dig(stage, "parallelism", "data"))
    ranks_per_pod = _first_count(dig(stage, "parallelism", "dataLocal"))
    pipeline_stages = _first_count(dig(stage, "parallelism", "pipeline"))
    pods_per_group = max(data_ranks // max(ranks_per_pod, 1), pipeline_stages, 1)
    return replicas * (pods_per_group - 1 if stage.get("template") else pods_per_group)


def _knative_service(spec: Map, _: Pool) -> int:
    annotations = dig(spec, "template", "metadata", "annotations")
    keys = ("min-scale", "minScale", "initial-scale", "initialScale")
    counts = [_first_count(dig(annotations, f"autoscaling.knative.dev/{key}")) for key in keys]
    return max(1, *counts)


def _nim_service(_: Map, pool: Pool) -> int:
    """Count the pods of NVIDIA's NIMService, or of one service of a NIMPipeline."""
    if pool.holder.get("enabled") is False:
        return 0
    scale, multi_node = pool.spec.get("scale"), pool.spec.get("multiNode")
    min_replicas = dig(scale, "hpa", "minReplicas") if dig(scale, "enabled") else None
    pods_per_replica = _first_count(
        dig(multi_node, "parallelism", "pipeline"), dig(multi_node, "size")
    )
    return _first_count(min_replicas, pool.spec.get("replicas")) * pods_per_replica


_COUNTERS: dict[str, Callable[[Map, Pool], int]] = {
    "Job": _job,
    "CronJob": lambda spec, pool: _job(dig(spec, "jobTemplate", "spec"), pool),
    "JobSet": _job_set,
    **dict.fromkeys(("RayCluster", "RayJob", "RayService", "RayCronJob"), _ray),
    "RayClusterFleet": lambda spec, pool: _first_count(spec.get("replicas")) * _ray(spec, pool),
    "StormService": _storm_service,
    "DisaggregatedSet": _disaggregated_set,
    "LeaderWorkerSet": _leader_worker_set,
    "InferenceService": _inference_service,
    "LLMInferenceService": _llm_service,
    "Service": _knative_service,
    **dict.fromkeys(("NIMService", "NIMPipeline"), _nim_service),
    # These are templates for other objects, and start no pod themselves.
    **dict.fromkeys(
        ("TrainingRuntime", "ClusterTrainingRuntime", "LLMInferenceServiceConfig"), lambda _, __: 0
    ),
}
