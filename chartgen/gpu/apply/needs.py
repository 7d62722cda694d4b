"""Add the limits and privileges that a pod needs to share a GPU, or to use a fast network."""

from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.gpu.apply.pod_fields import NO_FIELD_ADVICE
from chartgen.gpu.plan.fragment import Needs
from chartgen.kube.held_devices import own_amount
from chartgen.tree.paths import ensure


def add_needs(pod: PodEdit) -> None:
    if pod.held_device and pod.fragment.is_share_unused:
        pod.report("own-device-request", resource=pod.held_device.name)
    for needs in pod.fragment.needs:
        _add_limits(pod, needs)
        privileges = _add_privileges(pod, needs)
        if needs.has_host_paths:
            privileges.append("host paths")
        if privileges:
            pod.report("needs-privilege", name=needs.name, what=" and ".join(privileges))
        if needs.advice:
            pod.report("left-to-you", name=needs.name, advice=needs.advice)


def _add_limits(pod: PodEdit, needs: Needs) -> None:
    """Add the extra limits. A container that already asks for a resource keeps its own amount."""
    for container in pod.containers.values():
        for resource, amount in needs.limits.items():
            existing = own_amount(container, resource)
            ensure(container, "resources", "limits")[resource] = (
                amount if existing is None else existing
            )


def _add_privileges(pod: PodEdit, needs: Needs) -> list[str]:
    """Add the capabilities and hostIPC. Return their names, since Pod Security may refuse them."""
    wanted = list(needs.capabilities)
    if needs.host_ipc:
        wanted.append("hostIPC")
    if wanted and not pod.pool.is_whole_pod:
        pod.report("field-left-out", field=" and ".join(wanted), advice=NO_FIELD_ADVICE)
        return []
    if needs.capabilities:
        for container in pod.containers.values():
            pod.add(container, {"securityContext": {"capabilities": {"add": needs.capabilities}}})
    if needs.host_ipc:
        pod.add(pod.spec, {"hostIPC": True})
    return wanted
