"""Ask for devices in each chosen container. An existing amount stays unless a count is set."""

from chartgen.gpu.apply.dra import add_claims
from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.gpu.apply.resources import add_resources
from chartgen.tree.paths import Map, dig, ensure


def add_devices(pod: PodEdit) -> None:
    """Add a device limit or a DRA claim, and the vendor's other resources, such as hugepages."""
    if pod.held_device and pod.keeps_held_device:
        ignores_settings = pod.fragment.count or pod.request.setting("access") != "auto"
        code = "own-device-request" if ignores_settings else "device-held"
        pod.report(code, resource=pod.held_device.name)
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
        pod.report("zero-devices", container=name, resource=resource)
