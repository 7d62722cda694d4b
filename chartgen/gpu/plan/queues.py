"""Work out the label that puts a workload in the queue `queueName`, which is usually Kueue's."""

from functools import cache
from pathlib import Path

from chartgen.files.yaml import load_map
from chartgen.gpu.plan.request import Request
from chartgen.kube.kinds import steps
from chartgen.kube.manifests import group_and_kind
from chartgen.tree.paths import Map, nest

QUEUE_LABEL = "kueue.x-k8s.io/queue-name"
_TABLE = Path(__file__).with_name("queues.yaml")


@cache
def _queue_paths_by_kind() -> dict[str, Map]:
    return load_map(_TABLE.read_text("utf-8"), _TABLE.name)


def queue_paths(manifest: Map) -> Map:
    """Look up where a manifest's kind keeps its queue label and its `suspend` field.

    The result is the kind's entry in queues.yaml, or {} if Kueue does not support the kind.
    """
    return _queue_paths_by_kind().get(group_and_kind(manifest), {})


def queue_fields(request: Request, share: Map) -> Map:
    """Give the queue's label, nested at its path, or {} if no queue is set or the kind has none."""
    name, kind_paths = request.setting("queueName"), _queue_paths_by_kind().get(request.kind)
    # The sharing method's scheduler has its own queues, which take any kind.
    if name and share.get("queueLabel"):
        return {"metadata": {"labels": {share["queueLabel"]: name}}}
    if not (name and kind_paths):
        return {}
    fields: Map = nest([*steps(kind_paths["metadata"]), "labels", QUEUE_LABEL], name)
    return fields
