"""Add a vendor's GPU fields to a pod. What the workload already has stays as it is."""

from chartgen.gpu.apply.advice import advise
from chartgen.gpu.apply.cdi import annotate_cdi
from chartgen.gpu.apply.custom_kinds import check_known_resources, set_count_field
from chartgen.gpu.apply.devices import add_devices
from chartgen.gpu.apply.dra import check_dra_settings
from chartgen.gpu.apply.images import set_images
from chartgen.gpu.apply.mounts import add_mounts
from chartgen.gpu.apply.needs import add_needs
from chartgen.gpu.apply.opencl_icd import add_opencl_icd
from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.gpu.apply.pod_fields import add_pod_fields
from chartgen.gpu.apply.rollout import stop_old_pod_first
from chartgen.gpu.apply.shared_memory import add_shared_memory
from chartgen.gpu.runtime_class import set_runtime_class


def grant_access(pod: PodEdit) -> None:
    """Add all the planned GPU fields except node affinity, and warn about risky ones."""
    stop_old_pod_first(pod)
    advise(pod)
    _add_queue(pod)
    set_runtime_class(pod)
    add_pod_fields(pod)
    add_mounts(pod)
    add_opencl_icd(pod)
    add_shared_memory(pod)
    add_needs(pod)
    add_devices(pod)
    check_dra_settings(pod)
    set_count_field(pod)
    check_known_resources(pod)
    set_images(pod)
    annotate_cdi(pod)


def _add_queue(pod: PodEdit) -> None:
    fragment = pod.fragment
    if fragment.workload_fields:
        pod.add(pod.manifest, fragment.workload_fields)
        if len(fragment.nodes.terms) > 1 and fragment.access != "dra":
            pod.report("queue-needs-one-label")
    elif pod.request.setting("queueName"):
        pod.report("kind-has-no-queue")
