"""Take a workload out of its Kueue queue, when the user sets another queue or an empty one."""

from chartgen.gpu.plan.queues import QUEUE_LABEL, queue_paths
from chartgen.kube.kinds import steps
from chartgen.tree.paths import Map, dig, remove_at


def leave_queue(manifest: Map, new_queue: str) -> None:
    """Remove a workload's queue label, unless it names `new_queue`.

    With no new queue, the job is also no longer suspended, since nothing would resume it.
    """
    kind_paths = queue_paths(manifest)
    label = (*steps(kind_paths.get("metadata")), "labels", QUEUE_LABEL)
    if not kind_paths or dig(manifest, *label) in (None, new_queue):
        return
    remove_at(manifest, *label)
    suspend_path = steps(kind_paths.get("suspend"))
    if not new_queue and dig(manifest, *suspend_path) is True:
        remove_at(manifest, *suspend_path)
