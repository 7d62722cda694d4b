"""Add the profile's resources, such as hugepages, and check the result by Kubernetes' rules."""

from chartgen.files.trees import Map, dig, ensure, without_nulls
from chartgen.gpu.pod_edit import PodEdit
from chartgen.kube.quantities import parse_quantity

_SIDES = ("limits", "requests")


def add_resources(pod: PodEdit) -> None:
    for name, container in pod.containers.items():
        _add_profile_resources(pod, container)
        _check_resources(pod, name, container)


def _add_profile_resources(pod: PodEdit, container: Map) -> None:
    """Add each resource that the container has on neither side, since halves may not agree."""
    new = [
        (side, resource, amount)
        for side, amounts in pod.profile.get("resources", {}).items()
        for resource, amount in amounts.items()
        if all(dig(container, "resources", each, resource) is None for each in _SIDES)
    ]
    for side, resource, amount in new:
        ensure(container, "resources", side)[resource] = amount


def _check_resources(pod: PodEdit, name: str, container: Map) -> None:
    """Refuse hugepages or extended resources that Kubernetes would."""
    limits, requests = (without_nulls(dig(container, "resources", side) or {}) for side in _SIDES)
    names = sorted({*limits, *requests})
    hugepages = [each for each in names if each.startswith("hugepages-")]
    extended = [each for each in names if "/" in each and "kubernetes.io/" not in each]
    for resource in sorted([*hugepages, *extended]):
        limit = parse_quantity(limits.get(resource))
        request = parse_quantity(requests.get(resource, limits.get(resource)))
        if limit is None or request != limit or limit % 1:
            raise pod.error("invalid-resources", container=name, resource=resource)
    if hugepages and not {"cpu", "memory"} & set(names):
        raise pod.error("hugepages-need-memory", container=name)
