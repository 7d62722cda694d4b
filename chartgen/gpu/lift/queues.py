"""Take a workload out of its queue, when the user names another or none."""

from chartgen.gpu.plan.queues import QUEUE_LABEL, queue_place
from chartgen.kube.kinds import steps
from chartgen.tree.paths import Map, dig, remove_at


def leave_queue(manifest: Map, new_queue: str) -> None:
    """Without a queue nothing would resume a job that waits for one, so that is not suspended."""
    place = queue_place(manifest)
    label = (*steps(place.get("metadata")), "labels", QUEUE_LABEL)
    if not place or dig(manifest, *label) in (None, new_queue):
        return
    remove_at(manifest, *label)
    switch = steps(place.get("suspend"))
    if switch and not new_queue and dig(manifest, *switch) is True:
        remove_at(manifest, *switch)
