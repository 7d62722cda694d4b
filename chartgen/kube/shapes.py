"""Check the types of the fields that chartgen reads in Kubernetes objects.

A shape, such as `{"env": [{"name": str}]}`, gives the expected types; see field_types.py.
Other code may rely on these types once an object has passed the check. An object that a command
only passes through is not checked. For all that the API server requires, see validity/.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from chartgen.diagnostics import ChartgenError
from chartgen.files.yaml import Document
from chartgen.kube.field_types import WrongShape, shape_problems
from chartgen.kube.kinds import Pool, kind_entry, pools_of, steps
from chartgen.kube.manifests import group_of, name_of, object_id
from chartgen.kube.pod_views import PodView
from chartgen.kube.workloads import Workload
from chartgen.tree.paths import Map, nest

TOLERATION = {"key": str, "operator": str, "effect": str}
EXPRESSION = {"key": str, "operator": str, "values": [None]}
_TERM = {"matchExpressions": [EXPRESSION], "matchFields": [EXPRESSION]}
_AMOUNTS: Map = {"limits": {}, "requests": {}}
_CONTAINER = {
    "name": str,
    "image": str,
    "env": [{"name": str}],
    "volumeMounts": [{"name": str, "mountPath": str}],
    "resources": {**_AMOUNTS, "claims": [{"name": str, "request": str}]},
    "securityContext": {},
}
_POD = {
    "containers": [{}],
    "initContainers": [{}],
    "runtimeClassName": str,
    "volumes": [{"name": str}],
    "tolerations": [TOLERATION],
    "nodeSelector": {},
    "overhead": {},
    "resources": _AMOUNTS,
    "resourceClaims": [{"name": str}],
    "securityContext": {"supplementalGroups": [None]},
    "affinity": {
        "nodeAffinity": {
            "requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [_TERM]},
            "preferredDuringSchedulingIgnoredDuringExecution": [{"preference": _TERM}],
        }
    },
}
_POD_METADATA: Map = {"labels": {}, "annotations": {}}
# The labels are not checked: Helm rewrites an object's labels, so it accepts even `labels: []`.
_WORKLOAD: Map = {"metadata": {"name": str, "namespace": str, "annotations": {}}}
_OBJECT: Map = {"metadata": {**_WORKLOAD["metadata"], "labels": {}, "ownerReferences": [{}]}}
_DAEMONSET: Map = {"spec": {"selector": {"matchLabels": {}}}}
_STATEFULSET: Map = {"spec": {"volumeClaimTemplates": [{"metadata": {"name": str}}]}}
# The templates that chartgen adds to a chart check these shapes too.
SHAPES = {
    "workload": _WORKLOAD,
    "pod": _POD,
    "container": _CONTAINER,
    "metadata": _POD_METADATA,
    "statefulSet": _STATEFULSET,
}

_REQUEST = {"deviceClassName": str, "selectors": [{}], "tolerations": [TOLERATION]}
_DEVICES = {"requests": [{**_REQUEST, "exactly": _REQUEST, "firstAvailable": [_REQUEST]}]}
# The other objects that affect a workload's GPU access, by group and kind.
_RELATED_OBJECTS: dict[tuple[str, str], Map] = {
    ("resource.k8s.io", "ResourceClaim"): {"spec": {"devices": _DEVICES}},
    ("resource.k8s.io", "ResourceClaimTemplate"): {"spec": {"spec": {"devices": _DEVICES}}},
    ("node.k8s.io", "RuntimeClass"): {"handler": str},
}


def check_pool(workload: Workload, pool: Pool) -> None:
    """Refuse a pod template that has a field of the wrong shape."""
    for problem in pool_problems(workload, pool):
        raise invalid_workload(workload.source, workload.pool_id(pool), problem)


def check_podless(manifest: Map, document: Document, kinds: Sequence[Map]) -> None:
    """Check an object in which no pod template was found.

    Refuse a malformed claim or RuntimeClass, and a workload whose pod template was missed because
    of a mistake, such as a key in the wrong case.
    """
    for problem in _podless_problems(manifest, kinds):
        raise invalid_workload(document, object_id(manifest), problem)


def check_object(manifest: Map, document: Document, kinds: Sequence[Map]) -> None:
    """Check an object's metadata and pod templates, for a command that reads every object."""
    for problem in shape_problems(manifest, _OBJECT):
        raise invalid_workload(document, object_id(manifest), problem)
    check_pools(manifest, document, kinds)


def check_pools(manifest: Map, document: Document, kinds: Sequence[Map]) -> None:
    """Check every pod template of an object, whether or not it is to get a GPU."""
    workload = Workload(manifest, pools_of(manifest, kinds), document)
    for pool in workload.pools:
        check_pool(workload, pool)
    if not workload.pools:
        check_podless(manifest, document, kinds)


def pool_problems(workload: Workload, pool: Pool) -> Iterator[WrongShape]:
    """List the fields of a pod template and of its workload that have the wrong shape."""
    manifest = workload.manifest
    yield from shape_problems(manifest, _WORKLOAD)
    if not name_of(manifest):
        yield WrongShape(manifest, (), "it has no metadata.name")
    yield from shape_problems(pool.spec, _POD)
    if pool.rule.get("podMetadata"):
        yield from shape_problems(pool.holder, _nested_at(pool.rule["podMetadata"], _POD_METADATA))
    if workload.is_daemonset:
        yield from shape_problems(manifest, _DAEMONSET)
    for name, container in sorted(pool.containers().items()):
        yield from shape_problems(container, _CONTAINER, f"container {name}: ")
    if manifest["kind"] == "StatefulSet":
        yield from shape_problems(manifest, _STATEFULSET)


def invalid_workload(document: Document, name: str, problem: WrongShape) -> ChartgenError:
    """Make the error for a wrong shape, with its file, line and key."""
    parent, path = problem.part, problem.path
    if isinstance(parent, PodView):
        parent, path = parent.real_location(path)
    place = document.place_of(parent, path)
    return ChartgenError("invalid-workload", place, workload=name, problem=problem)


def _podless_problems(manifest: Map, kinds: Sequence[Map]) -> Iterator[WrongShape]:
    if shape := _RELATED_OBJECTS.get((group_of(manifest), manifest["kind"])):
        yield from shape_problems(manifest, {**_OBJECT, **shape})
    elif entry := kind_entry(manifest, kinds):
        for rule in entry["pools"]:
            yield from shape_problems(
                manifest, _nested_at(rule.get("each") or rule["podSpec"], None)
            )
    else:
        for known in kinds:
            recased = {**manifest, "kind": known["kind"]}
            if known["kind"].lower() == manifest["kind"].lower() and kind_entry(recased, [known]):
                complaint = f"is in the wrong case; write {known['kind']}"
                yield WrongShape(manifest, ("kind",), complaint, "its ")


def _nested_at(path: str, shape: Any) -> Any:
    return nest(steps(path), shape)
