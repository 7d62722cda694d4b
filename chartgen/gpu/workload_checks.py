"""Refuse a workload whose fields are not of the types that the transformation relies on."""

from collections.abc import Iterator
from typing import Any

from chartgen.files.trees import Map, nest
from chartgen.gpu.run import Run
from chartgen.kube.field_types import shape_problems
from chartgen.kube.kinds import Pool, kind_entry, steps
from chartgen.kube.manifests import name_of, object_id
from chartgen.kube.workloads import Workload

_CONTAINER = {
    "image": str,
    "env": [{"name": str}],
    "volumeMounts": [{"name": str, "mountPath": str}],
    "resources": {"limits": {}, "requests": {}, "claims": [{}]},
    "securityContext": {},
}
_TERMS: Map = {"nodeSelectorTerms": [{"matchExpressions": [{}]}]}
_POD = {
    "containers": [{}],
    "initContainers": [{}],
    "runtimeClassName": str,
    "volumes": [{"name": str}],
    "tolerations": [{}],
    "nodeSelector": {},
    "resourceClaims": [{}],
    "securityContext": {"supplementalGroups": [None]},
    "affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": _TERMS}},
}
_METADATA: Map = {"labels": {}, "annotations": {}}
SHAPES = {"pod": _POD, "container": _CONTAINER, "metadata": _METADATA}
_DAEMONSET: Map = {"spec": {"selector": {"matchLabels": {}}}}


def check_pool(run: Run, workload: Workload, pool: Pool) -> None:
    for problem in pool_problems(workload, pool):
        raise run.error("invalid-workload", workload=workload.pool_id(pool), problem=problem)


def check_podless(run: Run, manifest: Map) -> None:
    """Refuse an object that has no pods only because of a misplaced capital or a wrong type."""
    entry = kind_entry(manifest, run.kinds)
    problems = [
        problem
        for rule in (entry["pools"] if entry else ())
        for problem in shape_problems(manifest, _along(rule.get("each") or rule["podSpec"], None))
    ]
    if entry is None:
        for known in run.kinds:
            recased = {**manifest, "kind": known["kind"]}
            if known["kind"].lower() == manifest["kind"].lower() and kind_entry(recased, [known]):
                problems.append(f"its kind is in the wrong case; write {known['kind']}")
    if problems:
        raise run.error("invalid-workload", workload=object_id(manifest), problem=problems[0])


def pool_problems(workload: Workload, pool: Pool) -> Iterator[str]:
    if not name_of(workload.manifest):
        yield "it has no metadata.name"
    yield from shape_problems(pool.spec, _POD)
    if pool.rule.get("podMetadata"):
        yield from shape_problems(pool.holder, _along(pool.rule["podMetadata"], _METADATA))
    if workload.is_daemonset:
        yield from shape_problems(workload.manifest, _DAEMONSET)
    for name, container in sorted(pool.containers().items()):
        yield from shape_problems(container, _CONTAINER, f"container {name}: ")


def _along(path: str, shape: Any) -> Any:
    return nest(steps(path), shape)
