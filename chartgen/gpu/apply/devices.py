"""Ask for devices in each chosen container. Only a count that the user set overrides its own."""

from chartgen.gpu.apply.dra import add_claims
from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.gpu.apply.resources import add_resources
from chartgen.tree.paths import Map, dig, ensure


def add_devices(pod: PodEdit) -> None:
    plan = pod.plan
    if plan.own and plan.keeps_own_device:
        is_overruled = plan.count or plan.setting("access") != "auto"
        pod.tell("own-device-request" if is_overruled else "device-held", resource=plan.own.name)
    elif plan.access == "dra":
        add_claims(pod)
    elif plan.access == "devicePlugin" and not plan.share.get("hasNoResource"):
        for name, container in pod.containers.items():
            _set_limit(pod, name, container)
    if plan.access != "host":
        add_resources(pod)


def _set_limit(pod: PodEdit, name: str, container: Map) -> None:
    resource, count = pod.profile["resourceName"], pod.plan.count
    request = dig(container, "resources", "requests", resource)
    limits = ensure(container, "resources", "limits")
    if count:
        limits[resource] = count
        if request is not None:
            container["resources"]["requests"][resource] = count
    elif limits.get(resource) is None:
        limits[resource] = 1 if request is None else request  # A request alone is invalid.
    if pod.pool.rule.get("needsRequests"):
        ensure(container, "resources", "requests").setdefault(resource, limits[resource])
    if str(limits[resource]) == "0":
        pod.tell("zero-devices", container=name, resource=resource)
