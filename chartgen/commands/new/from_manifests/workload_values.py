"""For `new --from`, move a workload's replicas, images and the like into the chart's values.

The values get the names that `helm create` uses, such as `replicaCount` and `image`. Those are the
main container's, and a sidecar's go under `containers.NAME`. The code calls a pod template a pool.
If a workload has several, as a RayCluster does, each gets its values under `pools.NAME`.
"""

from collections.abc import Iterator, Mapping

from chartgen.chart.workload_keys import camel_case, unique_keys
from chartgen.commands.new.from_manifests.container_values import container_values
from chartgen.commands.new.from_manifests.layout import ObjectLayout
from chartgen.commands.new.from_manifests.nodes import ValuePath, move_after
from chartgen.commands.new.from_manifests.object_values import claim_values
from chartgen.commands.new.from_manifests.usual_values import pod_values, spec_values
from chartgen.commands.new.from_manifests.values import Values
from chartgen.gpu.apply.requesting import DEFAULT_CONTAINER
from chartgen.kube.kinds import Pool, builtin_kinds, pools_of
from chartgen.settings.types import Target
from chartgen.tree.paths import Map, dig

_POOL_BOUNDS = {"minReplicas": "The fewest pods.", "maxReplicas": "The most pods."}
_SCALED = ("Deployment", "StatefulSet", "ReplicaSet")


def workload_values(
    tree: Map, object_layout: ObjectLayout, values: Values, *, has_autoscaler: bool
) -> None:
    """Replace the fields of a workload that users commonly change with references to values."""
    path, spec = object_layout.values, tree.get("spec") or {}
    had_replicas = "replicas" in spec
    replicas = (*path, "replicaCount")
    if tree["kind"] in _SCALED and not has_autoscaler:
        values.optional_scalar(spec, "replicas", replicas, "The number of pods.", 1)
    elif tree["kind"] in _SCALED and "replicas" not in spec:
        about = "The number of pods. Leave it unset while the autoscaler is on."
        values.optional_scalar(spec, "replicas", replicas, about, 1)
    else:
        values.scalar(spec, "replicas", replicas, "The number of pods.")
    values.scalar(spec, "schedule", (*path, "schedule"), "When it runs, in cron's notation.")
    if not had_replicas:  # `optional_scalar` added the key at the end, so put it first.
        move_after(spec, "replicas", None)
    spec_values(tree, path, values)
    for pool, pool_path in _pools_with_paths(tree, path):
        if pool.holder is not tree:
            for key, about in _POOL_BOUNDS.items():
                values.scalar(pool.holder, key, (*pool_path, key), about)
            values.scalar(
                pool.holder, "replicas", (*pool_path, "replicaCount"), "The number of pods."
            )
        _pod_values(pool, pool_path, object_layout.containers.get(pool.name, ""), values)
    if isinstance(spec.get("volumeClaimTemplates"), list):
        _claim_template_values(spec["volumeClaimTemplates"], path, values)


def _claim_template_values(templates: list[object], path: ValuePath, values: Values) -> None:
    claims = [claim for claim in templates if isinstance(claim, dict)]
    keys = unique_keys([camel_case(str(dig(claim, "metadata", "name"))) for claim in claims])
    for claim, key in zip(claims, keys, strict=True):
        claim_values(claim, (*path, "volumeClaims", key), values)


def main_containers(
    manifest: Map, targets: Mapping[str, Target], object_layout: ObjectLayout, earlier_values: Map
) -> dict[str, str]:
    """Name the main container of each pod template.

    The choice of an earlier build stays. Otherwise the container with the GPU is preferred.
    If the earlier main container was removed, an existing sidecar never replaces it. The sidecar
    would get the removed container's values, and lose its own.
    """
    main_by_pool = {}
    for pool, path in _pools_with_paths(manifest, object_layout.values):
        present, earlier = pool.containers(), object_layout.containers.get(pool.name, "")
        sidecars = dig(earlier_values, *path, "containers") or {}
        candidates = (
            *targets.get(pool.name, {}).get("containers", ()),
            dig(pool.annotations, DEFAULT_CONTAINER),
            manifest["metadata"]["name"],
            "manager",  # kubebuilder's main container, which may be listed after its proxy.
            *present,
        )
        possible = [name for name in candidates if isinstance(name, str) and name in present]
        if not earlier:
            main_by_pool[pool.name] = possible[0]
        elif earlier in present:
            main_by_pool[pool.name] = earlier
        else:
            new = [name for name in possible if camel_case(name) not in sidecars]
            main_by_pool[pool.name] = new[0] if new else earlier
    return main_by_pool


def _pools_with_paths(manifest: Map, path: ValuePath) -> Iterator[tuple[Pool, ValuePath]]:
    """List the pools that get values, each with the path of its values."""
    pools = [pool for pool in pools_of(manifest, builtin_kinds()) if _has_plain_containers(pool)]
    keys = unique_keys([camel_case(pool.name) for pool in pools])
    for pool, key in zip(pools, keys, strict=True):
        yield pool, (*path, "pools", key) if pool.name else path


def _has_plain_containers(pool: Pool) -> bool:
    """Say whether this is an ordinary pod spec, and not a custom resource's own form of one."""
    return "containerKeys" not in pool.rule and bool(pool.containers())


def _pod_values(pool: Pool, path: ValuePath, main: str, values: Values) -> None:
    others = dict(pool.containers())
    if (main_container := others.pop(main, None)) is not None:
        container_values(main_container, path, values, is_main=True)
    keys = unique_keys([camel_case(name) for name in others])
    for container, key in zip(others.values(), keys, strict=True):
        container_values(container, (*path, "containers", key), values, is_main=False)
    pod_values(pool, path, main_container, values)
    about = "Labels that a node must have."
    values.extendable(pool.spec, "nodeSelector", (*path, "nodeSelector"), about, {})
    about = "Taints that the pods accept."
    values.extendable(pool.spec, "tolerations", (*path, "tolerations"), about, [])
    about = "Further rules for where the pods run."
    values.collection(pool.spec, "affinity", (*path, "affinity"), about, {})
