"""Copy the plain fields of `pod_fields.yaml` from the profile and the target into a pod."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from chartgen.files.yaml import load_documents
from chartgen.gpu.pod_edit import PodEdit
from chartgen.kube.kinds import Pool
from chartgen.tree.paths import Map, dig, nest, remove_at, remove_entries

_TABLE = Path(__file__).with_name("pod_fields.yaml")


@cache
def pod_fields() -> list[Map]:
    rows: list[Map] = load_documents(_TABLE.read_text("utf-8"), _TABLE.name)[0].data
    return rows


def add_pod_fields(pod: PodEdit) -> None:
    settings = {"profile": pod.profile, "target": pod.plan.target}
    for row in pod_fields():
        for source in row["sources"]:
            value = settings[source].get(row["key"])
            if value and pod.supports(row["key"]):
                for part in _parts(row, pod.pool, pod.containers.values()):
                    pod.add(part, nest(row["path"].split("."), value))


def remove_pod_fields(pool: Pool, source: str, settings: Mapping[str, Any]) -> None:
    """Take out what a profile or a target with these `settings` would have added."""
    for row in pod_fields():
        has_own_rule = row.get("ownRule") and source == "profile"
        if source in row["sources"] and not has_own_rule and (added := settings.get(row["key"])):
            for part in _parts(row, pool, pool.containers().values()):
                _remove(part, row["path"].split("."), added)


def _parts(row: Map, pool: Pool, containers: Iterable[Map]) -> Iterable[Map]:
    return containers if row["of"] == "container" else [pool.spec]


def _remove(part: Map, path: list[str], added: Any) -> None:
    own = dig(part, *path)
    if isinstance(added, dict):
        remove_entries(part, path, lambda key: key in added and own[key] == added[key])
    elif isinstance(added, list):
        remove_entries(part, path, added.__contains__)
    elif own == added:
        remove_at(part, *path)
