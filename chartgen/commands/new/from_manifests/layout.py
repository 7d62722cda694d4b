"""For `new --from`, choose each object's template file, and the path of its values.

The Service of a workload `api` may get templates/api-service.yaml and `api.service`. When
`generate --from` builds the chart again, the objects that it already had keep both.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import NamedTuple

from chartgen.chart.workload_keys import camel_case
from chartgen.commands.new.from_manifests.index import Index
from chartgen.commands.new.from_manifests.nodes import ValuePath
from chartgen.commands.new.from_manifests.source import chart_identity
from chartgen.kube.kinds import builtin_kinds, pools_of
from chartgen.kube.manifests import group_of, namespace_of
from chartgen.tree.paths import Map, dig


class Keys(NamedTuple):
    """The values keys for the objects of one kind."""

    single: str  # The key for a single object of the kind, as in `api.service`.
    many: str  # The key of the map that holds the other objects by name, as in `services.db`.


VALUE_KEYS = {
    ("", "Service"): Keys("service", "services"),
    ("", "ConfigMap"): Keys("config", "configMaps"),
    ("", "Secret"): Keys("secret", "secrets"),
    ("", "ServiceAccount"): Keys("serviceAccount", "serviceAccounts"),
    ("", "PersistentVolumeClaim"): Keys("persistence", "claims"),
    ("autoscaling", "HorizontalPodAutoscaler"): Keys("autoscaling", "autoscalers"),
    ("policy", "PodDisruptionBudget"): Keys("podDisruptionBudget", "podDisruptionBudgets"),
    ("networking.k8s.io", "Ingress"): Keys("ingress", "ingresses"),
    ("gateway.networking.k8s.io", "HTTPRoute"): Keys("httpRoute", "httpRoutes"),
    ("gateway.networking.k8s.io", "GRPCRoute"): Keys("grpcRoute", "grpcRoutes"),
    ("route.openshift.io", "Route"): Keys("route", "routes"),
}
WORKLOAD_KEYS = (
    "replicaCount",
    "schedule",
    "image",
    "args",
    "env",
    "extraEnv",
    "resources",
    "containers",
    "nodeSelector",
    "tolerations",
    "affinity",
    "volumeClaims",
    "pools",
    "strategy",
    "updateStrategy",
    "serveConfig",
    "podLabels",
    "podAnnotations",
    "imagePullSecrets",
    "podSecurityContext",
    "securityContext",
    "priorityClassName",
    "extraVolumes",
    "extraVolumeMounts",
    "startupProbe",
    "livenessProbe",
    "readinessProbe",
)
# Keys at the top of values.yaml, which a workload's own key must not take.
_RESERVED = (
    "gpu",
    "global",
    "enabled",
    "prefixWithRelease",
    "manageNamespace",
    "credentials",
    "nameOverride",
    "fullnameOverride",
    *WORKLOAD_KEYS,
    *chain.from_iterable(VALUE_KEYS.values()),
)
_SHORT_KINDS = {
    "HorizontalPodAutoscaler": "hpa",
    "PersistentVolumeClaim": "pvc",
    "PodDisruptionBudget": "pdb",
}
_LONGEST_STEM = 90  # A packaged chart's paths must suit tar and every file system.


class ObjectLayout(NamedTuple):
    """One object's template file and values path."""

    file: str
    # Empty if the object has no values, or is the only workload, whose values are at the top.
    values: ValuePath
    key: str = ""  # A workload's short name.
    # The main container's name, by the name of the pod template.
    containers: Mapping[str, str] = {}

    def as_data(self) -> Map:
        data = {**self._asdict(), "values": list(self.values), "containers": dict(self.containers)}
        return {name: value for name, value in data.items() if value}


def is_crd(manifest: Map) -> bool:
    return manifest.get("kind") == "CustomResourceDefinition"


def value_keys(manifest: Map) -> Keys | None:
    return VALUE_KEYS.get((group_of(manifest), manifest["kind"]))


def lay_out(
    index: Index, users: Mapping[int, list[Map]], earlier: Mapping[str, Map]
) -> dict[int, ObjectLayout]:
    """Choose the file and the values path of each object.

    The result is keyed by `id(object)`. `users` maps the same ids to the objects that refer to that
    object. `earlier` is the last build's layout, keyed by `chart_identity`.
    """
    layouts: dict[int, ObjectLayout] = {}
    for manifest in index.objects:
        if stored := earlier.get(chart_identity(manifest, index.namespace)):
            layouts[id(manifest)] = ObjectLayout(
                **{**stored, "values": tuple(stored.get("values", ()))}
            )
    kept = list(layouts.values())
    new_objects = [manifest for manifest in index.objects if id(manifest) not in layouts]
    workloads = [manifest for manifest in index.objects if pools_of(manifest, builtin_kinds())]
    kind_counts = Counter(manifest["kind"] for manifest in index.objects)
    short_names = _short_names(index.objects, workloads)

    # Each new object gets a file, and each new workload a key.
    files = _Names(layout.file for layout in kept)
    keys = _Names([*_RESERVED, *(layout.key for layout in kept)])
    for manifest in new_objects:
        layout = ObjectLayout(_file(manifest, short_names[id(manifest)], kind_counts, files), ())
        if pools_of(manifest, builtin_kinds()):
            word = camel_case(short_names[id(manifest)])
            key = keys.take(word, camel_case(f"{word} {manifest['kind']}"))
            layout = layout._replace(values=() if len(workloads) == 1 else (key,), key=key)
        layouts[id(manifest)] = layout

    # If possible, nest each other object's values under the workload that the object serves.
    paths = _Names(".".join(layout.values) for layout in kept)
    owners = {id(manifest): _owner(manifest, index, users, workloads) for manifest in index.objects}
    counts_by_owner = Counter(
        (manifest["kind"], id(owners[id(manifest)])) for manifest in index.objects
    )
    for manifest in new_objects:
        kind_keys = value_keys(manifest)
        if not kind_keys:
            continue
        kind, owner = manifest["kind"], owners[id(manifest)]
        candidates = []
        if kind == "ServiceAccount" and owner:
            # Only the account that the workload refers to becomes its `serviceAccount`.
            if any(user is owner for user in users.get(id(manifest), ())):
                candidates.append(".".join((*layouts[id(owner)].values, kind_keys.single)))
        elif owner and counts_by_owner[kind, id(owner)] == 1:
            candidates.append(".".join((*layouts[id(owner)].values, kind_keys.single)))
        elif kind_counts[kind] == 1:
            candidates.append(kind_keys.single)
        candidates.append(f"{kind_keys.many}.{camel_case(short_names[id(manifest)])}")
        path = tuple(paths.take(*candidates).split("."))
        layouts[id(manifest)] = layouts[id(manifest)]._replace(values=path)
    return layouts


class _Names:
    """Hands out names, of which no two differ only in case."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = {name.lower() for name in taken}
        self._numbers: Counter[str] = Counter()

    def take(self, *candidates: str, suffix: str = "") -> str:
        """Reserve the first candidate that is free, or else the last candidate plus a number."""
        for name in candidates:
            if f"{name}{suffix}".lower() not in self._taken:
                break
        while f"{name}{suffix}".lower() in self._taken:
            self._numbers[candidates[-1]] += 1
            name = f"{candidates[-1]}{self._numbers[candidates[-1]] + 1}"
        self._taken.add(f"{name}{suffix}".lower())
        return name + suffix


def _file(manifest: Map, name: str, kind_counts: Counter[str], files: _Names) -> str:
    """Choose an object's file. The only object of a kind is named after that kind."""
    if is_crd(manifest):
        return files.take(f"crds/{_stem(manifest['metadata']['name'])}", suffix=".yaml")
    kind = _stem(_SHORT_KINDS.get(manifest["kind"]) or manifest["kind"])
    stems = [_stem(name if name.endswith(kind) else f"{name}-{kind}")]
    if kind_counts[manifest["kind"]] == 1:
        stems.insert(0, kind)
    return files.take(*(f"templates/{stem}" for stem in stems), suffix=".yaml")


def _stem(text: str) -> str:
    return re.sub(r"[^a-z0-9.]+", "-", text.lower())[-_LONGEST_STEM:].strip("-.") or "object"


def _short_names(objects: Iterable[Map], workloads: list[Map]) -> dict[int, str]:
    """Shorten names by the first word that all workloads share: argocd-server becomes server."""
    first_words = {manifest["metadata"]["name"].partition("-")[0] for manifest in workloads}
    shared = f"{first_words.pop()}-" if len(first_words) == 1 and len(workloads) > 1 else ""
    return {id(manifest): manifest["metadata"]["name"].removeprefix(shared) for manifest in objects}


def _owner(
    manifest: Map, index: Index, users: Mapping[int, list[Map]], workloads: list[Map]
) -> Map | None:
    """Find the one workload that an object serves, if there is one."""
    if len(workloads) == 1:
        return workloads[0]
    if target := dig(manifest, "spec", "scaleTargetRef"):
        candidates = [index.find(dig(target, "kind"), dig(target, "name"), namespace_of(manifest))]
    elif selector := dig(manifest, "spec", "selector"):
        candidates = [*index.pods_with(dig(selector, "matchLabels") or selector)]
    else:
        candidates = [*users.get(id(manifest), ())]
    owners = [
        candidate for candidate in candidates if candidate and pools_of(candidate, builtin_kinds())
    ]
    return owners[0] if len(owners) == 1 else None
