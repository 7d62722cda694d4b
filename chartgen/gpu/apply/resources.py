"""Add a GPU vendor's extra resources, such as hugepages, and check them by Kubernetes' rules."""

from collections.abc import Iterator
from typing import Literal

from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.kube.quantities import is_placeholder, parse_quantity
from chartgen.tree.paths import Map, dig, ensure, without_nulls

Flaw = Literal["no-limit", "unequal", "not-whole", "placeholder"]
_SIDES = ("limits", "requests")


def add_resources(pod: PodEdit) -> None:
    for name, container in pod.containers.items():
        _add_profile_resources(pod, container)
        _check_resources(pod, name, container)


def _add_profile_resources(pod: PodEdit, container: Map) -> None:
    """Add each resource for which the container has neither a limit nor a request.

    Otherwise the container's request and the profile's limit, or the reverse, might not agree.
    """
    new = []
    for side, amounts in pod.fields.get("resources", {}).items():
        for resource, amount in amounts.items():
            limit = dig(container, "resources", "limits", resource)
            request = dig(container, "resources", "requests", resource)
            if limit is None and request is None:
                new.append((side, resource, amount))
    for side, resource, amount in new:
        ensure(container, "resources", side)[resource] = amount


def unsound_resources(container: Map) -> Iterator[tuple[str, Flaw]]:
    """List the hugepages and extended resources that Kubernetes would refuse, each with its flaw.

    A `placeholder` such as ${GPUS} may still be replaced by a valid amount.
    """
    limits, requests = _amounts(container)
    for resource in sorted({*limits, *requests}):
        is_extended = "/" in resource and "kubernetes.io/" not in resource
        if is_extended or resource.startswith("hugepages-"):
            limit = limits.get(resource)
            if flaw := _flaw(limit, requests.get(resource, limit)):
                yield resource, flaw


def _flaw(limit: object, request: object) -> Flaw | None:
    if limit is None:
        return "no-limit"
    if type(limit) is int and limit >= 0 and str(request) == str(limit):
        return None  # The usual case, which needs no parsing.
    amounts = [parse_quantity(text) for text in (limit, request) if not is_placeholder(text)]
    if any(amount is None or amount % 1 for amount in amounts):
        return "not-whole"
    if is_placeholder(limit) or is_placeholder(request):
        return "placeholder"
    return None if amounts[0] == amounts[1] else "unequal"


def _amounts(container: Map) -> list[Map]:
    """Give the container's limits and its requests, without nulls."""
    return [without_nulls(dig(container, "resources", side) or {}) for side in _SIDES]


def _check_resources(pod: PodEdit, name: str, container: Map) -> None:
    """Raise if Kubernetes would refuse the container's hugepages or extended resources."""
    for resource, flaw in unsound_resources(container):
        if flaw != "placeholder":
            raise pod.error("invalid-resources", container=name, resource=resource)
    limits, requests = _amounts(container)
    resources = {*limits, *requests}
    has_hugepages = any(resource.startswith("hugepages-") for resource in resources)
    if has_hugepages and resources.isdisjoint({"cpu", "memory"}):
        raise pod.error("hugepages-need-memory", container=name)
