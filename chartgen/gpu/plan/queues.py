"""Send a workload through a queue of Kueue."""

from functools import cache
from pathlib import Path

from chartgen.files.yaml import load_map
from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.kube.kinds import steps
from chartgen.kube.manifests import group_of
from chartgen.tree.paths import Map, nest

QUEUE_LABEL = "kueue.x-k8s.io/queue-name"
_TABLE = Path(__file__).with_name("queues.yaml")


@cache
def queue_places() -> dict[str, Map]:
    return load_map(_TABLE.read_text("utf-8"), _TABLE.name)


def queue_place(manifest: Map) -> Map:
    """Give a kind's row of the table, which is empty if Kueue does not take the kind."""
    return queue_places().get(f"{group_of(manifest)}/{manifest['kind']}", {})


def add_queue(pod: PodEdit) -> None:
    name = pod.plan.setting("queueName")
    if not name:
        return
    if not (place := queue_place(pod.manifest)):
        pod.tell("kind-has-no-queue")
        return
    pod.add(pod.manifest, nest([*steps(place["metadata"]), "labels", QUEUE_LABEL], name))
    if len(pod.plan.model_terms) > 1 and pod.plan.access != "dra":
        pod.tell("queue-needs-one-label")
