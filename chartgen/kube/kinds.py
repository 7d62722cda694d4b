"""Find the pod templates in an object, such as a Deployment's one or a RayCluster's several.

The code calls a pod template a `Pool`, which has nothing to do with a node pool. The table
kinds.yaml says where each kind keeps them, by rules such as `podSpec: spec.template.spec`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from chartgen.files.yaml import load_documents
from chartgen.kube.manifests import group_of
from chartgen.kube.pod_views import open_view
from chartgen.tree.paths import Map, dig

TABLE = Path(__file__).with_name("kinds.yaml")
_AMBIGUOUS_KINDS = ("Job", "CronJob", "Service")
COUNT_KEY = re.compile(r"(?i)(gpu|/mig-[0-9]+g[.][0-9]+gb)$")  # How KubeRay recognises a GPU.
_CONTAINER_KEYS = ("containers", "initContainers")


@cache
def builtin_kinds() -> list[Map]:
    kinds: list[Map] = load_documents(TABLE.read_text("utf-8"), TABLE.name)[0].data
    return kinds


def kind_names() -> list[str]:
    """List the names by which chartgen.yaml knows the built-in kinds."""
    return list(dict.fromkeys(map(kind_name, builtin_kinds())))


def kind_name(entry: Map) -> str:
    """Name an entry of the table, adding its group if Kubernetes has a kind of the same name."""
    needs_group = entry["kind"] in _AMBIGUOUS_KINDS and not is_core(entry)
    return f"{entry['kind']}.{entry['group']}" if needs_group else str(entry["kind"])


def kinds_possible_in(text: str, kinds: Sequence[Map]) -> list[Map]:
    """Drop the custom kinds named Job, CronJob or Service whose group is not in the text."""
    return [entry for entry in kinds if kind_name(entry) == entry["kind"] or entry["group"] in text]


def is_core(entry: Map) -> bool:
    """Say whether an entry of the table is one of Kubernetes' own kinds of workload."""
    return "." not in entry["group"]


def steps(path: str | None) -> list[str]:
    """Split a dotted path of the table into its keys. The path "." has none."""
    return [key for key in (path or "").split(".") if key]


class Pool(NamedTuple):
    """One pod template of a workload. Changing `spec` or a container changes the workload."""

    name: str
    rule: Map  # The rule in kinds.yaml for this pod template.
    holder: Map  # The part of the workload at which the rule's paths start.
    spec: Map

    @property
    def annotations(self) -> Any:
        path = self.rule.get("podMetadata")
        if not path:
            return {}
        return dig(self.holder, *steps(path), "annotations") or {}

    @property
    def is_whole_pod(self) -> bool:
        """Whether the kind has every field of a pod, each at the same path as in a PodSpec."""
        return not (self.rule.get("lacks") or self.rule.get("view"))

    @property
    def count_path(self) -> list[str]:
        """The path in `holder` of a field that repeats the GPU count, such as Ray's `num-gpus`.

        It is empty if the kind has no such field.
        """
        map_path = steps(self.rule.get("countMap"))
        amounts = dig(self.holder, *map_path) if map_path else None
        if not (amounts and isinstance(amounts, dict)):
            return steps(self.rule.get("countField"))
        for key in sorted(amounts):
            if COUNT_KEY.search(key):
                return [*map_path, key]
        return [*map_path, "GPU"]

    def containers(self) -> dict[str, Map]:
        """Return the containers by name, in the order of the rule's keys."""
        by_name: dict[str, Map] = {}
        for key in self.rule.get("containerKeys") or _CONTAINER_KEYS:
            value = dig(self.spec, *steps(key))
            containers = value if isinstance(value, list) else [value]
            for container in containers:
                if isinstance(container, dict):
                    name = container.get("name") or self.rule.get("containerName") or ""
                    by_name.setdefault(str(name), container)
        return by_name


def kind_entry(manifest: Map, kinds: Sequence[Map]) -> Map | None:
    """Find the entry of the table for an object's kind and group."""
    kind = manifest.get("kind")
    for entry in kinds:
        if entry["kind"] == kind and entry["group"] == group_of(manifest):
            return entry
    return None


def pools_of(manifest: Map, kinds: Sequence[Map]) -> list[Pool]:
    """Find an object's pod templates. An object that is not a workload has none."""
    entry = kind_entry(manifest, kinds)
    if not entry:
        return []
    pools = []
    for rule in entry["pools"]:
        for name, holder in _holders(manifest, rule):
            spec = dig(holder, *steps(rule["podSpec"]))
            if isinstance(spec, dict):
                pools.append(_pool(name, rule, holder, spec))
    return pools


def _pool(name: str, rule: Map, holder: Map, spec: Map) -> Pool:
    variant = rule.get("when")
    if variant and dig(holder, *steps(variant["path"])):
        rule = {**rule, **variant}
    if "view" in rule:
        rule, spec = open_view(rule, holder, spec)
    return Pool(name, rule, holder, spec)


def _holders(manifest: Map, rule: Map) -> Iterator[tuple[str, Any]]:
    """List the name of each pod template of the rule, with the map at which its paths start."""
    if not rule.get("each"):
        yield rule.get("name") or "", manifest
        return
    entries = dig(manifest, *steps(rule["each"]))
    if isinstance(entries, dict):
        yield from sorted(entries.items())
    elif isinstance(entries, list):
        for index, entry in enumerate(entries):
            name = dig(entry, *steps(rule["nameKey"])) if rule.get("nameKey") else None
            numbered_name = f"{rule.get('name') or ''}{index}"
            yield str(name or numbered_name) + rule.get("nameSuffix", ""), entry
