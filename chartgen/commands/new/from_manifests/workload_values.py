"""Turn what people change in a workload into values, under the names that `helm create` uses."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from chartgen.chart.workload_keys import camel_case, unique_keys
from chartgen.commands.new.from_manifests.layout import Placed
from chartgen.commands.new.from_manifests.nodes import Action, Block, Entries, Guarded, ValuePath
from chartgen.commands.new.from_manifests.object_values import claim_values
from chartgen.commands.new.from_manifests.values import TEXT, Values, is_portable
from chartgen.gpu.plan import DEFAULT_CONTAINER
from chartgen.kube.kinds import Pool, builtin_kinds, pools_of
from chartgen.settings.types import Target
from chartgen.tree.paths import Map, dig

_IMAGE = re.compile(r"(?P<name>[-\w.:/]+?)(?::(?P<tag>[-\w.]+))?(?:@(?P<digest>[\w:]+))?", re.ASCII)
_SCALED = ("Deployment", "StatefulSet", "ReplicaSet")


def workload_values(tree: Map, placed: Placed, values: Values, *, has_autoscaler: bool) -> None:
    path, spec = placed.values, tree.get("spec") or {}
    replicas = (*path, "replicaCount")
    if tree["kind"] in _SCALED and not has_autoscaler:
        values.optional_scalar(spec, "replicas", replicas, "The number of pods.", 1)
    elif tree["kind"] in _SCALED and "replicas" not in spec:
        about = "The number of pods. Leave it unset while the autoscaler is on."
        values.optional_scalar(spec, "replicas", replicas, about, 1)
    else:
        values.scalar(spec, "replicas", replicas, "The number of pods.")
    values.scalar(spec, "schedule", (*path, "schedule"), "When it runs, in cron's notation.")
    for pool, pool_path in _pools_with_paths(tree, path):
        if pool.holder is not tree:
            values.scalar(
                pool.holder, "replicas", (*pool_path, "replicaCount"), "The number of pods."
            )
        _pod_values(pool, pool_path, placed.containers.get(pool.name, ""), values)
    claims = spec.get("volumeClaimTemplates")
    claims = [each for each in claims if isinstance(each, dict)] if isinstance(claims, list) else []
    keys = unique_keys([camel_case(str(dig(each, "metadata", "name"))) for each in claims])
    for claim, key in zip(claims, keys, strict=True):
        claim_values(claim, (*path, "volumeClaims", key), values)


def main_containers(
    manifest: Map, targets: Mapping[str, Target], placed: Placed, earlier_values: Map
) -> dict[str, str]:
    """Name each pool's main container: that of an earlier build, the GPU's, or the likeliest.

    A sidecar never takes the place of a main container that has gone. It would get that one's
    values, and lose its own.
    """
    found = {}
    for pool, path in _pools_with_paths(manifest, placed.values):
        present, earlier = pool.containers(), placed.containers.get(pool.name, "")
        sidecars = dig(earlier_values, *path, "containers") or {}
        candidates = (
            *targets.get(pool.name, {}).get("containers", ()),
            dig(pool.annotations, DEFAULT_CONTAINER),
            manifest["metadata"]["name"],
            "manager",  # kubebuilder's, which may follow its proxy.
            *present,
        )
        possible = [name for name in candidates if isinstance(name, str) and name in present]
        if not earlier:
            found[pool.name] = possible[0]
        elif earlier in present:
            found[pool.name] = earlier
        else:
            found[pool.name] = next((c for c in possible if camel_case(c) not in sidecars), earlier)
    return found


def _pools_with_paths(manifest: Map, path: ValuePath) -> Iterator[tuple[Pool, ValuePath]]:
    """List the pools that get values, each with the place of those."""
    pools = [each for each in pools_of(manifest, builtin_kinds()) if _has_plain_containers(each)]
    keys = unique_keys([camel_case(each.name) for each in pools])
    for pool, key in zip(pools, keys, strict=True):
        yield pool, (*path, "pools", key) if pool.name else path


def _has_plain_containers(pool: Pool) -> bool:
    """Say whether a pool is an ordinary pod spec, unlike a NIMService or a node pool."""
    return "containerKeys" not in pool.rule and bool(pool.containers())


def _pod_values(pool: Pool, path: ValuePath, main: str, values: Values) -> None:
    others = dict(pool.containers())
    if main in others:
        _container_values(others.pop(main), path, values, is_main=True)
    for container, key in zip(
        others.values(), unique_keys([*map(camel_case, others)]), strict=True
    ):
        _container_values(container, (*path, "containers", key), values, is_main=False)
    for key, about, empty in _SCHEDULING:
        values.collection(pool.spec, key, (*path, key), about, empty())


_SCHEDULING: tuple[tuple[str, str, Any], ...] = (
    ("nodeSelector", "Labels that a node must have.", dict),
    ("tolerations", "Taints that the pods accept.", list),
    ("affinity", "Further rules for where the pods run.", dict),
)


def _container_values(container: Map, path: ValuePath, values: Values, *, is_main: bool) -> None:
    """The main container is offered all the values, and another only those that it has."""
    _image_values(container, (*path, "image"), values)
    if is_main and container.get("args"):
        values.collection(container, "args", (*path, "args"), "The container's arguments.", [])
    _env_values(container, path, values, is_main=is_main)
    if is_main or container.get("resources"):
        about = "The container's requests and limits."
        values.collection(container, "resources", (*path, "resources"), about, {})


def _image_values(container: Map, path: ValuePath, values: Values) -> None:
    image = container.get("image")
    parts = _IMAGE.fullmatch(image) if isinstance(image, str) else None
    if parts is None:
        return
    text = f"{{{{ {values.add((*path, 'repository'), parts['name'], '', TEXT)} }}}}"
    if parts["tag"]:
        # Apart from its digest, a changed tag would have no effect.
        pinned = "@".join(filter(None, (parts["tag"], parts["digest"])))
        text += f":{{{{ {values.add((*path, 'tag'), pinned, '', TEXT)} }}}}"
    else:
        text += f"{{{{ with {values.add((*path, 'tag'), '', '', TEXT)} }}}}:{{{{ . }}}}"
        if parts["digest"]:
            digest = values.add((*path, "digest"), parts["digest"], "A tag wins over it.", TEXT)
            text += f"{{{{ else }}}}@{{{{ {digest} }}}}"
        text += "{{ end }}"
    container["image"] = Action(f'"{text}"')
    values.scalar(container, "imagePullPolicy", (*path, "pullPolicy"), "")
    values.describe(path, "The container's image.", is_closed=True)


def _env_values(container: Map, path: ValuePath, values: Values, *, is_main: bool) -> None:
    """Each variable keeps its line, since a change of order would restart the pods."""
    env = container.get("env", [])
    if not isinstance(env, list):
        return
    for variable in _with_plain_values(env):
        values.scalar(variable, "value", (*path, "env", variable["name"]), "")
    further = " Add others under extraEnv." if is_main else ""
    values.describe((*path, "env"), f"The container's variables, as text.{further}", is_closed=True)
    if is_main and (env or "env" not in container):
        about = "Further variables, as a list of name and value."
        extra = values.add((*path, "extraEnv"), [], about, {"type": "array"})
        if env:
            env.append(Guarded(f"with {extra}", Entries("toYaml .")))
        else:
            container["env"] = Guarded(f"with {extra}", Block("toYaml ."))


def _with_plain_values(env: list[Any]) -> Iterator[Map]:
    named = [each for each in env if isinstance(dig(each, "name"), str)]
    uses = Counter(each["name"] for each in named)
    for each in named:
        name = each["name"]
        if uses[name] == 1 and isinstance(each.get("value"), str) and is_portable({name: ""}):
            yield each
