"""Find the workloads among objects, and the pools of pods in each, by the table of kinds."""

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
_NAMESAKES = ("Job", "CronJob", "Service")
COUNT_KEY = re.compile(r"(?i)(gpu|/mig-[0-9]+g[.][0-9]+gb)$")  # As KubeRay tells a GPU.
_CONTAINER_KEYS = ("containers", "initContainers")


@cache
def builtin_kinds() -> list[Map]:
    kinds: list[Map] = load_documents(TABLE.read_text("utf-8"), TABLE.name)[0].data
    return kinds


def kind_names() -> list[str]:
    """List the names by which chartgen.yaml knows the built-in kinds."""
    return list(dict.fromkeys(map(kind_name, builtin_kinds())))


def kind_name(entry: Map) -> str:
    """Name an entry. One that is called like a kind of Kubernetes' own has its group as well."""
    is_namesake = entry["kind"] in _NAMESAKES and not is_core(entry)
    return f"{entry['kind']}.{entry['group']}" if is_namesake else str(entry["kind"])


def kinds_possible_in(text: str, kinds: Sequence[Map]) -> list[Map]:
    """Leave out each namesake of one of Kubernetes' kinds whose group the text does not have."""
    return [each for each in kinds if kind_name(each) == each["kind"] or each["group"] in text]


def is_core(entry: Map) -> bool:
    """Say whether an entry of the table is one of Kubernetes' own kinds of workload."""
    return "." not in entry["group"]


def steps(path: str | None) -> list[str]:
    """The keys of a dotted path in the table; "." has none."""
    return [key for key in (path or "").split(".") if key]


class Pool(NamedTuple):
    """Pods of one shape. `spec` and the containers are parts of the workload, not copies."""

    name: str
    rule: Map
    holder: Map
    spec: Map

    @property
    def annotations(self) -> Any:
        path = self.rule.get("podMetadata")
        return (dig(self.holder, *steps(path), "annotations") if path else None) or {}

    @property
    def is_whole_pod(self) -> bool:
        """Whether the kind has every field of a pod, each in its usual place."""
        return not (self.rule.get("lacks") or self.rule.get("view"))

    @property
    def count_path(self) -> list[str]:
        """The path in the holder of the field that repeats the count, if there is any."""
        in_map = steps(self.rule.get("countMap"))
        amounts = dig(self.holder, *in_map) if in_map else None
        if not (amounts and isinstance(amounts, dict)):
            return steps(self.rule.get("countField"))
        return [*in_map, next((key for key in sorted(amounts) if COUNT_KEY.search(key)), "GPU")]

    def containers(self) -> dict[str, Map]:
        """The containers by name, in the order of the rule's keys."""
        found: dict[str, Map] = {}
        for key in self.rule.get("containerKeys") or _CONTAINER_KEYS:
            value = dig(self.spec, *steps(key))
            for each in value if isinstance(value, list) else [value]:
                if isinstance(each, dict):
                    name = each.get("name") or self.rule.get("containerName") or ""
                    found.setdefault(str(name), each)
        return found


def kind_entry(manifest: Map, kinds: Sequence[Map]) -> Map | None:
    kind = manifest.get("kind")
    return next((e for e in kinds if e["kind"] == kind and e["group"] == group_of(manifest)), None)


def pools_of(manifest: Map, kinds: Sequence[Map]) -> list[Pool]:
    """Find an object's pools of pods.

    Empty for an object that is no workload, or keeps no pod of its own.
    """
    entry = kind_entry(manifest, kinds)
    return [
        _pool(name, rule, holder, spec)
        for rule in (entry["pools"] if entry else ())
        for name, holder in _holders(manifest, rule)
        if isinstance(spec := dig(holder, *steps(rule["podSpec"])), dict)
    ]


def _pool(name: str, rule: Map, holder: Map, spec: Map) -> Pool:
    if (variant := rule.get("when")) and dig(holder, *steps(variant["path"])):
        rule = {**rule, **variant}
    if "view" in rule:
        rule, spec = open_view(rule, holder, spec)
    return Pool(name, rule, holder, spec)


def _holders(manifest: Map, rule: Map) -> Iterator[tuple[str, Any]]:
    """Each object that the rule's paths start from, with its pool's name."""
    if not rule.get("each"):
        yield rule.get("name") or "", manifest
        return
    entries = dig(manifest, *steps(rule["each"]))
    if isinstance(entries, dict):
        yield from sorted(entries.items())
    elif isinstance(entries, list):
        for index, entry in enumerate(entries):
            name = dig(entry, *steps(rule["nameKey"])) if rule.get("nameKey") else None
            yield (
                str(name or f"{rule.get('name') or ''}{index}") + rule.get("nameSuffix", ""),
                entry,
            )
