"""Ask for devices in each chosen container. Only a count that the user set overrides its own."""

from chartgen.gpu.apply.dra import add_claims
from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.gpu.apply.resources import add_resources
from chartgen.tree.paths import Map, dig, ensure


def add_devices(pod: PodEdit) -> None:
    if pod.own and pod.keeps_own_device:
        is_overruled = pod.fragment.count or pod.request.setting("access") != "auto"
        pod.tell("own-device-request" if is_overruled else "device-held", resource=pod.own.name)
    elif pod.fragment.access == "dra":
        add_claims(pod)
    elif pod.fragment.access == "devicePlugin" and pod.fragment.has_limit:
        for name, container in pod.containers.items():
            _set_limit(pod, name, container)
    if pod.fragment.access != "host":
        add_resources(pod)


def _set_limit(pod: PodEdit, name: str, container: Map) -> None:
    resource, count = pod.fields["resourceName"], pod.fragment.count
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
