"""Copy plain fields, such as tolerations, from the GPU settings into a pod, or remove them.

pod_fields.yaml has a row for each field. It says where the field goes, and whether it comes from
the vendor's profile, from an entry of `targets`, or from both.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from chartgen.files.yaml import load_documents
from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.kube.kinds import Pool, steps
from chartgen.tree.paths import Map, dig, nest, remove_at, remove_entries

_TABLE = Path(__file__).with_name("pod_fields.yaml")
NO_FIELD_ADVICE = "Set it in the way that this kind's operator offers."


@cache
def pod_fields() -> list[Map]:
    rows: list[Map] = load_documents(_TABLE.read_text("utf-8"), _TABLE.name)[0].data
    return rows


def add_pod_fields(pod: PodEdit) -> None:
    for row in pod_fields():
        for value in _values_to_add(pod, row):
            if _is_unsupported(row, pod.pool):
                pod.report("field-left-out", field=row["key"], advice=NO_FIELD_ADVICE)
            elif pod.supports(row["key"]):
                for parent, path in _destinations(
                    row, pod.manifest, pod.pool, pod.containers.values()
                ):
                    pod.add(parent, nest(path, value))


def _values_to_add(pod: PodEdit, row: Map) -> list[Any]:
    """List a field's values: the list from each source, or else one merged map or text."""
    settings = {"profile": pod.fields, "target": pod.fragment.target}
    values = [settings[source].get(row["key"]) for source in row["sources"]]
    if not any(isinstance(value, list) for value in values):
        values = [pod.fragment.plain_field(row["key"])]
    return [value for value in values if value]


def remove_pod_fields(manifest: Map, pool: Pool, source: str, settings: Mapping[str, Any]) -> None:
    """Remove what `settings` would have added. Their `source` is "profile" or "target"."""
    for row in pod_fields():
        has_own_rule = row.get("ownRule") and source == "profile"
        added = settings.get(row["key"])
        if added and source in row["sources"] and not has_own_rule:
            for parent, path in _destinations(row, manifest, pool, pool.containers().values()):
                _remove(parent, path, added)


def _is_unsupported(row: Map, pool: Pool) -> bool:
    """Say whether the pool's kind has nowhere to put this field."""
    if row["of"] == "podMetadata":
        return not pool.rule.get("podMetadata")
    return bool(row.get("podsOnly") and not pool.is_whole_pod)


def _destinations(
    row: Map, manifest: Map, pool: Pool, containers: Iterable[Map]
) -> list[tuple[Map, list[str]]]:
    """List where a field goes, as pairs of a map in the manifest and a path within that map."""
    path = steps(row["path"])
    if row["of"] == "podMetadata":
        if _is_unsupported(row, pool):
            return []
        return [(pool.holder, [*steps(pool.rule["podMetadata"]), *path])]
    parents = {"container": containers, "pod": [pool.spec], "workload": [manifest]}
    return [(parent, path) for parent in parents[row["of"]]]


def _remove(parent: Map, path: list[str], added: Any) -> None:
    current = dig(parent, *path)
    if type(current) is not type(added):
        return
    if isinstance(added, dict):
        remove_entries(parent, path, lambda key: key in added and current[key] == added[key])
    elif isinstance(added, list):
        remove_entries(parent, path, lambda entry: entry in added)
    elif current == added:
        remove_at(parent, *path)
