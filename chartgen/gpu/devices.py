"""Allocate devices, by a limit or by a DRA claim, with the resources that go with them."""

from chartgen.files.trees import Map, dig, ensure, without_nulls
from chartgen.gpu.plan import own_amount
from chartgen.gpu.pod_edit import PodEdit, unite
from chartgen.kube.quantities import parse_quantity

_CLAIM = "chartgen-gpu"


def add_devices(pod: PodEdit) -> None:
    if pod.plan.access == "host":
        return
    if pod.plan.access == "devicePlugin":
        for name, container in pod.containers.items():
            _set_limit(pod, name, container)
    elif pod.supports("resourceClaims"):
        _add_claims(pod)
    for name, container in pod.containers.items():
        _add_profile_resources(pod, container)
        _check_resources(pod, name, container)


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
    if str(limits[resource]) == "0":
        pod.tell("zero-devices", container=name, resource=resource)


def _add_claims(pod: PodEdit) -> None:
    """Each container gets a claim of its own, all from one template."""
    from hashlib import sha256

    device_class, count = pod.profile["deviceClassName"], pod.plan.count or 1
    # A template's spec is immutable, so another spec needs another name.
    digest = sha256(f"{device_class}:{count}".encode()).hexdigest()[:8]
    template = pod.companion_name(f"gpu-{digest}")
    for number, container in enumerate(pod.containers.values(), 1):
        claim = _CLAIM if number == 1 else f"{_CLAIM}-{number}"
        unite(pod.spec, "resourceClaims", [{"name": claim, "resourceClaimTemplateName": template}])
        unite(ensure(container, "resources"), "claims", [{"name": claim}])
    exactly = {"deviceClassName": device_class, "allocationMode": "ExactCount", "count": count}
    spec = {"spec": {"devices": {"requests": [{"name": "gpu", "exactly": exactly}]}}}
    pod.add_companion("resource.k8s.io/v1", "ResourceClaimTemplate", template, {"spec": spec})


def _add_profile_resources(pod: PodEdit, container: Map) -> None:
    """A resource that the container has on either side stays whole: halves may not agree."""
    new = [
        (side, resource, amount)
        for side, amounts in pod.profile.get("resources", {}).items()
        for resource, amount in amounts.items()
        if not own_amount(container, resource)
    ]
    for side, resource, amount in new:
        ensure(container, "resources", side)[resource] = amount


def _check_resources(pod: PodEdit, name: str, container: Map) -> None:
    """Kubernetes' rules for hugepages and extended resources, on the finished container."""
    limits, requests = (
        without_nulls(dig(container, "resources", side) or {}) for side in ("limits", "requests")
    )
    exact = sorted(r for r in {*limits, *requests} if "/" in r or r.startswith("hugepages-"))
    for resource in exact:
        limit = parse_quantity(limits.get(resource))
        request = parse_quantity(requests.get(resource, limits.get(resource)))
        if limit is None or request != limit or limit % 1:
            raise pod.error("invalid-resources", container=name, resource=resource)
    if any("/" not in each for each in exact) and not {"cpu", "memory"} & {*limits, *requests}:
        raise pod.error("hugepages-need-memory", container=name)
