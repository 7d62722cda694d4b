"""Find the GPUs that a pod template asks for: by a resource, a DRA claim or an annotation.

The vendors' profiles alone say which names stand for a device.
"""

from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from chartgen.kube.kinds import Pool
from chartgen.tree.paths import Map, dig

# The values of a variable such as NVIDIA_VISIBLE_DEVICES that hide every device.
HIDING_VALUES = ("", "none", "void")


class Held(NamedTuple):
    """A resource, claim or annotation through which a pod holds devices."""

    vendor: str
    container: str  # Empty for a pod annotation.
    name: str  # Of the resource, the DeviceClass or the annotation.
    amount: str  # Empty for a claim.


def is_device_of(name: str, profile: Mapping[str, Any]) -> bool:
    """Say whether a resource, DeviceClass or pod annotation stands for the profile's device."""
    exact = (profile.get("resourceName"), profile.get("deviceClassName"))
    patterns = profile.get("deviceNames") or ()
    return name in exact or any(fnmatchcase(name, pattern) for pattern in patterns)


def held_devices(
    pool: Pool, profiles: Mapping[str, Mapping[str, Any]], claims: Mapping[str, list[str]]
) -> list[Held]:
    """List the devices that a pod template asks for. `claims` comes from `claimed_classes`."""
    held = []
    for container, name, amount in _requests(pool, claims):
        for vendor, profile in sorted(profiles.items()):
            if is_device_of(name, profile):
                held.append(Held(vendor, container, name, amount))
    return held


def own_amount(container: Map, resource: str) -> Any:
    """Return the container's limit of a resource, or else its request, or else None."""
    limit = dig(container, "resources", "limits", resource)
    if limit is not None:
        return limit
    return dig(container, "resources", "requests", resource)


def claimed_classes(pool: Pool, objects: Mapping[str, Map]) -> dict[str, list[str]]:
    """Map each of the pod's claims to its DeviceClasses, if `objects` describes the claim.

    `objects` holds ResourceClaims and ResourceClaimTemplates by `Kind/name`.
    """
    classes_by_claim = {}
    for claim in pool.spec.get("resourceClaims") or ():
        _, devices = claim_source(claim, objects)
        if not devices.get("requests"):
            continue
        classes = []
        for request in devices["requests"]:
            classes += class_names(request)
        classes_by_claim[str(claim.get("name"))] = classes
    return classes_by_claim


def claim_source(claim: Map, objects: Mapping[str, Map]) -> tuple[Map, Map]:
    """Find the object that a pod's claim names, and the part of it that has the requests.

    Both results are empty if there is no such object, or the object has no list of requests.
    """
    template = objects.get(f"ResourceClaimTemplate/{claim.get('resourceClaimTemplateName')}")
    claim_object = template or objects.get(f"ResourceClaim/{claim.get('resourceClaimName')}") or {}
    devices = dig(claim_object.get("spec") if template else claim_object, "spec", "devices")
    if not isinstance(dig(devices, "requests"), list):
        return {}, {}
    return claim_object, devices


def class_names(request: Map) -> list[str]:
    """List the classes that a request names, in any version of the API."""
    variants = [request, dig(request, "exactly")]
    variants += dig(request, "firstAvailable") or ()
    names = [dig(variant, "deviceClassName") for variant in variants]
    return [str(name) for name in names if name]


def _requests(pool: Pool, claims: Mapping[str, list[str]]) -> Iterator[tuple[str, str, str]]:
    """List each request that might be for a device, as its container, name and amount."""
    for name, container in pool.containers().items():
        for section in ("limits", "requests"):
            yield from _amounts(name, dig(container, "resources", section) or {})
        for claim in dig(container, "resources", "claims") or ():
            for device_class in claims.get(str(claim.get("name")), ()):
                yield name, device_class, ""
        for field, device_class in (dig(pool.rule, "view", "claims") or {}).items():
            if pool.spec.get(field):
                yield name, device_class, ""
    yield from _amounts("", pool.annotations)


def _amounts(container: str, amounts: Map) -> Iterator[tuple[str, str, str]]:
    for name, amount in sorted(amounts.items()):
        if amount and amount != "0":
            yield container, name, "true" if amount is True else str(amount)
