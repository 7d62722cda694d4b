"""Give each object its file, and its place in the values. An earlier layout is kept."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from chartgen.chart.workload_keys import camel_case
from chartgen.commands.new.from_manifests.index import Index
from chartgen.commands.new.from_manifests.nodes import ValuePath
from chartgen.commands.new.from_manifests.source import chart_identity
from chartgen.kube.kinds import builtin_kinds, pools_of
from chartgen.kube.manifests import group_of, namespace_of
from chartgen.tree.paths import Map, dig


class Keys(NamedTuple):
    own: str  # For the one object of its kind that belongs to a workload.
    many: str  # For the map of all the others.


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
    *("strategy", "updateStrategy", "serveConfig", "podLabels", "podAnnotations"),
    *("imagePullSecrets", "podSecurityContext", "securityContext", "priorityClassName"),
    *("extraVolumes", "extraVolumeMounts", "startupProbe", "livenessProbe", "readinessProbe"),
)
_RESERVED = (
    *("gpu", "global", "enabled", "prefixWithRelease", "manageNamespace", "credentials"),
    *("nameOverride", "fullnameOverride"),
    *WORKLOAD_KEYS,
    *(key for keys in VALUE_KEYS.values() for key in keys),
)
_SHORT_KINDS = {
    "HorizontalPodAutoscaler": "hpa",
    "PersistentVolumeClaim": "pvc",
    "PodDisruptionBudget": "pdb",
}
_LONGEST_STEM = 90  # A packaged chart's paths must suit tar and every file system.


class Placed(NamedTuple):
    """Where one object goes."""

    file: str
    values: ValuePath  # Empty for the flat values of a sole workload, and for an object with none.
    key: str = ""  # A workload's short name.
    containers: Mapping[str, str] = {}  # For each pool, the container whose values stand first.

    def as_data(self) -> Map:
        data = {**self._asdict(), "values": list(self.values), "containers": dict(self.containers)}
        return {name: value for name, value in data.items() if value}


def is_crd(manifest: Map) -> bool:
    return manifest.get("kind") == "CustomResourceDefinition"


def value_keys(manifest: Map) -> Keys | None:
    return VALUE_KEYS.get((group_of(manifest), manifest["kind"]))


def lay_out(
    index: Index, users: Mapping[int, list[Map]], earlier: Mapping[str, Map]
) -> dict[int, Placed]:
    """Place each object, by its id. `users` has the objects that name each."""
    kept = {
        id(each): Placed(**{**stored, "values": tuple(stored.get("values", ()))})
        for each in index.objects
        if (stored := earlier.get(chart_identity(each, index.namespace)))
    }
    new = [each for each in index.objects if id(each) not in kept]
    workloads = [each for each in index.objects if pools_of(each, builtin_kinds())]
    files = _Names(each.file for each in kept.values())
    keys = _Names([*_RESERVED, *(each.key for each in kept.values())])
    paths = _Names(".".join(each.values) for each in kept.values())
    kinds = Counter(each["kind"] for each in index.objects)
    short = _short_names(index.objects, workloads)
    placed = dict(kept)
    for each in new:
        placed[id(each)] = Placed(_file(each, short[id(each)], kinds, files), ())
    is_flat = len(workloads) == 1
    for each in workloads:
        if id(each) not in kept:
            word = camel_case(short[id(each)])
            key = keys.take(word, camel_case(f"{word} {each['kind']}"))
            placed[id(each)] = placed[id(each)]._replace(values=() if is_flat else (key,), key=key)
    owners = {id(each): _owner(each, index, users, workloads) for each in index.objects}
    alike = Counter((each["kind"], id(owners[id(each)])) for each in index.objects)
    for each in new:
        is_account = each["kind"] == "ServiceAccount"
        if kind_keys := value_keys(each):
            owner = owners[id(each)]
            wishes = [f"{kind_keys.many}.{camel_case(short[id(each)])}"]
            if is_account and owner:  # A workload's `serviceAccount` is the one that its pods use.
                is_used = any(user is owner for user in users.get(id(each), ()))
                wishes[:0] = (
                    [".".join((*placed[id(owner)].values, kind_keys.own))] if is_used else []
                )
            elif owner and alike[each["kind"], id(owner)] == 1:
                wishes.insert(0, ".".join((*placed[id(owner)].values, kind_keys.own)))
            elif kinds[each["kind"]] == 1:
                wishes.insert(0, kind_keys.own)
            path = tuple(paths.take(*wishes).split("."))
            placed[id(each)] = placed[id(each)]._replace(values=path)
    return placed


class _Names:
    """Hands out names, of which no two differ only in case."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = {each.lower() for each in taken}
        self._numbers: Counter[str] = Counter()

    def take(self, *wishes: str, suffix: str = "") -> str:
        """Give the first wish that is free, or else the last with a number."""
        name = next((w for w in wishes if f"{w}{suffix}".lower() not in self._taken), wishes[-1])
        while f"{name}{suffix}".lower() in self._taken:
            self._numbers[wishes[-1]] += 1
            name = f"{wishes[-1]}{self._numbers[wishes[-1]] + 1}"
        self._taken.add(f"{name}{suffix}".lower())
        return name + suffix


def _file(manifest: Map, name: str, kinds: Counter[str], files: _Names) -> str:
    if is_crd(manifest):
        return files.take(f"crds/{_stem(manifest['metadata']['name'])}", suffix=".yaml")
    kind = _stem(_SHORT_KINDS.get(manifest["kind"]) or manifest["kind"])
    stems = [kind] if kinds[manifest["kind"]] == 1 else []
    stems.append(_stem(f"{name}-{kind}" if not name.endswith(kind) else name))
    return files.take(*(f"templates/{stem}" for stem in stems), suffix=".yaml")


def _stem(text: str) -> str:
    return re.sub(r"[^a-z0-9.]+", "-", text.lower())[-_LONGEST_STEM:].strip("-.") or "object"


def _short_names(objects: Iterable[Map], workloads: list[Map]) -> dict[int, str]:
    """Drop the first word that all the workloads share: argocd-server becomes server."""
    firsts = {each["metadata"]["name"].partition("-")[0] for each in workloads}
    shared = f"{firsts.pop()}-" if len(firsts) == 1 and len(workloads) > 1 else ""
    return {id(each): each["metadata"]["name"].removeprefix(shared) for each in objects}


def _owner(
    manifest: Map, index: Index, users: Mapping[int, list[Map]], workloads: list[Map]
) -> Map | None:
    """Find the one workload that an object serves, if there is one."""
    if len(workloads) == 1:
        return workloads[0]
    if target := dig(manifest, "spec", "scaleTargetRef"):
        found = [index.find(dig(target, "kind"), dig(target, "name"), namespace_of(manifest))]
    elif selector := dig(manifest, "spec", "selector"):
        found = [*index.pods_with(dig(selector, "matchLabels") or selector)]
    else:
        found = [*users.get(id(manifest), ())]
    owners = [each for each in found if each and pools_of(each, builtin_kinds())]
    return owners[0] if len(owners) == 1 else None
