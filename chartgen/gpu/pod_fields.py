"""Copy the plain fields of `pod_fields.yaml` from the profile and the target into a pod."""

from functools import cache
from pathlib import Path

from chartgen.files.yaml import load_documents
from chartgen.gpu.pod_edit import PodEdit
from chartgen.tree.paths import Map, nest

_TABLE = Path(__file__).with_name("pod_fields.yaml")


@cache
def pod_fields() -> list[Map]:
    rows: list[Map] = load_documents(_TABLE.read_text("utf-8"), _TABLE.name)[0].data
    return rows


def add_pod_fields(pod: PodEdit) -> None:
    settings = {"profile": pod.profile, "target": pod.plan.target}
    for row in pod_fields():
        parts = pod.containers.values() if row["of"] == "container" else [pod.spec]
        for source in row["sources"]:
            value = settings[source].get(row["key"])
            if value and pod.supports(row["key"]):
                for part in parts:
                    pod.add(part, nest(row["path"].split("."), value))
