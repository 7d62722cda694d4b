"""Build a minimal workload around an image, for `render --image`."""

import re
from collections.abc import Sequence

from chartgen.diagnostics import ChartgenError, Place
from chartgen.kube.names import LABEL
from chartgen.tree.paths import Map

KINDS = ("Job", "Pod", "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "CronJob")
_LONGEST_CRON_JOB_NAME = 52


def build_workload(
    image: str, kind: str, name: str | None, args: Sequence[str], *, is_command: bool = False
) -> Map:
    """Build a workload with one container. With `is_command`, `args` are its whole command."""
    if not image.strip():
        raise ChartgenError("invalid-option", Place("--image"), problem="the image is empty")
    name = name or _name_from_image(image)
    if not re.fullmatch(LABEL, name):
        raise ChartgenError(
            "invalid-option",
            Place("--name"),
            problem=f"'{name}' is not a DNS label",
            remedy="Use at most 63 lower-case letters, digits and hyphens.",
        )
    if kind == "CronJob" and len(name) > _LONGEST_CRON_JOB_NAME:
        raise ChartgenError(
            "invalid-option",
            Place("--name"),
            problem=f"'{name}' is too long for a CronJob",
            remedy=f"Use at most {_LONGEST_CRON_JOB_NAME} characters.",
        )
    container: Map = {"name": name, "image": image}
    if args:
        container["command" if is_command else "args"] = list(args)
    labels = {"app.kubernetes.io/name": name}
    api_version, spec = _api_version_and_spec(kind, name, labels, {"containers": [container]})
    metadata = {"name": name, "labels": labels}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec}


def _api_version_and_spec(kind: str, name: str, labels: Map, pod: Map) -> tuple[str, Map]:
    if kind in ("Pod", "Job", "CronJob"):
        pod = {"restartPolicy": "Never", **pod}
    template = {"metadata": {"labels": labels}, "spec": pod}
    job = {"backoffLimit": 0, "template": template}
    if kind == "Pod":
        return "v1", pod
    if kind == "Job":
        return "batch/v1", job
    if kind == "CronJob":
        return "batch/v1", {"schedule": "@daily", "jobTemplate": {"spec": job}}
    spec: Map = {"selector": {"matchLabels": labels}, "template": template}
    if kind == "Deployment":
        spec["strategy"] = {"type": "Recreate"}
    elif kind == "StatefulSet":
        spec["serviceName"] = name
    return "apps/v1", spec


def _name_from_image(image: str) -> str:
    """Make a name from the image's repository, short enough for any kind."""
    without_digest = image.partition("@")[0]
    name_and_tag = without_digest.rpartition("/")[2]
    repository = name_and_tag.partition(":")[0]
    name = re.sub("[^a-z0-9]+", "-", repository.lower())
    return name[:_LONGEST_CRON_JOB_NAME].strip("-") or "gpu"
