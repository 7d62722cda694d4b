"""Work out the fields that one pod template needs for one vendor, from the GPU settings."""

from chartgen.gpu.plan.claims import plan_claim
from chartgen.gpu.plan.device_models import choose_models, tolerations_of
from chartgen.gpu.plan.fragment import Fragment
from chartgen.gpu.plan.layers import needs_of, overrides_of
from chartgen.gpu.plan.networks import choose_network
from chartgen.gpu.plan.queues import queue_fields
from chartgen.gpu.plan.request import Request
from chartgen.gpu.plan.shares import choose_share
from chartgen.gpu.run import Run

# The field that a vendor's profile must have for each access mode.
_NEEDED_FIELD = {"devicePlugin": "resourceName", "dra": "deviceClassName"}


def plan(run: Run, request: Request) -> Fragment:
    """Work out what to add to the request's pods. Raises if the settings cannot be met."""
    _check_access(run, request)
    profile = request.profile
    request, share, is_share_unused = choose_share(run, request)
    models = choose_models(run, request, share)
    network = choose_network(run, request, models.names)
    layers = [layer for layer in (share, network) if layer]
    model_layer = {"tolerations": tolerations_of(run, request, models.names)}
    cdi_device = _cdi_device(request)
    withheld = _withheld(request, cdi_device)
    return Fragment(
        vendor=request.vendor,
        access=request.access,
        count=request.count,
        devices=request.devices,
        vendor_fields=profile,
        overrides=overrides_of([*layers, model_layer]),
        target=request.target,
        withheld=withheld,
        runtime_class=_runtime_class(request, withheld),
        cdi_device=cdi_device,
        nodes=models.nodes,
        claim=plan_claim(request, models.expression, share, network),
        needs=[needs_of(layer) for layer in layers],
        workload_fields=queue_fields(request, share),
        share_name=share.get("name", ""),
        has_limit=not share.get("hasNoResource"),
        is_shared=bool(share) and "slice" not in share.get("takes", ()),
        is_share_unused=is_share_unused,
        most_devices=share.get("mostDevices"),
    )


def _check_access(run: Run, request: Request) -> None:
    profile = request.profile
    details = {"workload": request.id, "vendor": request.vendor, "access": request.access}
    if request.access == "host":
        if request.count:
            raise run.error("host-with-count", **details)
        if profile.get("noHostAccess") and not request.held_device:
            raise run.error("no-host-access", reason=profile["noHostAccess"], **details)
    elif not profile.get(_NEEDED_FIELD[request.access]):
        raise run.error("access-unsupported", field=_NEEDED_FIELD[request.access], **details)
    elif request.wants_cdi:
        raise run.error("cdi-needs-host", **details)


def _cdi_device(request: Request) -> str:
    if named := request.existing_cdi_device or request.settings["cdiDevice"]:
        return named
    uses_host_devices = request.access == "host" and not request.held_device
    return request.profile.get("hostCdiDevice", "") if uses_host_devices else ""


def _withheld(request: Request, cdi_device: str) -> list[str]:
    """Name the profile's entries to leave out, because they would expose every device.

    Nothing is left out if the pod is meant to see every device.
    """
    cdi_names = [name for name in cdi_device.split(",") if name]
    names_single_devices = any(not name.endswith("=all") for name in cdi_names)
    is_limited_by_cdi = request.profile.get("cdiAnnotation") and names_single_devices
    if request.access == "host" and not request.held_device and not is_limited_by_cdi:
        return []
    return request.profile.get("hostAccessOnly", [])


def _runtime_class(request: Request, withheld: list[str]) -> str:
    is_withheld = "runtimeClassName" in withheld and not request.settings["createRuntimeClass"]
    if request.access == "dra" or is_withheld:
        return ""
    return request.profile.get("runtimeClassName", "")
