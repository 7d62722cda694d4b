"""Read which GPUs a pod's DRA claims ask for, and how many."""

import re
from collections import ChainMap
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from chartgen.gpu.lift.traits import VendorTraits
from chartgen.kube.held_devices import claim_source
from chartgen.kube.kinds import Pool
from chartgen.kube.manifests import namespace_of, object_id
from chartgen.tree.paths import Map, dig

ALL = "all"
# The two selectors that chartgen writes.
_MEMORY_SELECTOR = re.compile(
    r"device\.capacity\[device\.driver\]\.memory\.\w+\(quantity\('(\d+)Mi'\)\)"
)
_PRODUCT_SELECTOR = re.compile(
    r"device\.attributes\[device\.driver\]\.productName\.[^[]+ in (\[.*\])"
)


class ClaimSources:
    """The ResourceClaims and ResourceClaimTemplates among some objects."""

    def __init__(self, objects: Iterable[Map]) -> None:
        self._by_namespace: dict[str, dict[str, Map]] = {"": {}}
        self._anywhere: dict[str, Map] = {}
        for source in objects:
            if source["kind"].startswith("ResourceClaim"):
                self._by_namespace.setdefault(namespace_of(source), {})[object_id(source)] = source
                self._anywhere[object_id(source)] = source

    def seen_from(self, manifest: Map) -> ChainMap[str, Map]:
        """Return the claims and templates that a workload can refer to, keyed by `Kind/name`.

        An object without a namespace may be installed in any, so it matches every namespace.
        """
        namespace = namespace_of(manifest)
        others = self._by_namespace[""] if namespace else self._anywhere
        return ChainMap(self._by_namespace.get(namespace, {}), others)


class Claim(NamedTuple):
    """A pod's claim that asks for a vendor's devices."""

    name: str
    source: Map  # The ResourceClaim or the template.
    devices: Map  # The `devices` field of `source`, which has all the requests.
    requests: dict[str, Map]  # Only the requests for the vendor's devices, by name.

    @property
    def is_mixed(self) -> bool:
        """Whether the claim also asks for something else, such as a network adapter.

        That includes a request which takes the vendor's device only as a later alternative.
        """
        first_choices = [_alternatives(request)[0] for request in self.devices["requests"]]
        return first_choices != list(self.requests.values())

    @property
    def has_admin_access(self) -> bool:
        return any(request.get("adminAccess") for request in self.requests.values())

    def device_count(self, request: Any = None) -> str:
        """Count the devices of the named request, or of all requests. The result may be "all"."""
        chosen = [body for name, body in self.requests.items() if request in (None, name)]
        if any(body.get("allocationMode") == "All" for body in chosen):
            return ALL
        return add_up([str(body.get("count", 1)) for body in chosen])

    def selectors(self) -> list[str]:
        """List the CEL expressions of the requests' selectors."""
        expressions = []
        for request in self.requests.values():
            for selector in request.get("selectors") or ():
                expressions.append(str(dig(selector, "cel", "expression")))
        return expressions

    def least_mib(self) -> list[int]:
        """List the amounts of memory in the selectors that chartgen wrote."""
        matches = map(_MEMORY_SELECTOR.fullmatch, self.selectors())
        return [int(match[1]) for match in matches if match]

    def products(self) -> list[str]:
        """List the product names in the selectors that chartgen wrote."""
        products = []
        for selector in self.selectors():
            if match := _PRODUCT_SELECTOR.fullmatch(selector):
                products += re.findall(r'"([^"]*)"', match[1])
        return products

    def extras(self) -> list[str]:
        """Describe the features of the claim that chartgen's settings cannot express."""
        extras = {
            "selectors": not all(map(_is_generated, self.selectors())),
            "constraints": self.devices.get("constraints"),
            "configuration": self.devices.get("config"),
            "alternatives": any(
                dig(request, "firstAvailable") for request in self.devices["requests"]
            ),
            "sharing between pods": self.source["kind"] == "ResourceClaim",
        }
        return [f"the {what} of {object_id(self.source)}" for what in extras if extras[what]]


def device_claims(pool: Pool, sources: Mapping[str, Map], traits: VendorTraits) -> list[Claim]:
    """List the pod's claims that ask for devices of these vendors."""
    claims = []
    for claim in pool.spec.get("resourceClaims") or ():
        source, devices = claim_source(claim, sources)
        requests = {}
        for request in devices.get("requests", ()):
            for body in _alternatives(request):
                if dig(body, "deviceClassName") in traits.devices:
                    requests[str(dig(request, "name"))] = body
                    break
        if requests:
            claims.append(Claim(str(claim.get("name")), source, devices, requests))
    return claims


def add_up(counts: list[str]) -> str:
    """Add counts. If one is not a number, such as ${GPUS}, return that one instead."""
    for count in counts:
        if not count.isdecimal():
            return count
    return str(sum(map(int, counts)))


def common_count(counts: set[str]) -> int | None:
    """Return the only count as a number, or None if there are several or it is not a number."""
    if len(counts) != 1:
        return None
    (count,) = counts
    return int(count) if count.isdecimal() else None


def _is_generated(selector: str) -> bool:
    return bool(_MEMORY_SELECTOR.fullmatch(selector) or _PRODUCT_SELECTOR.fullmatch(selector))


def _alternatives(request: Any) -> list[Any]:
    """List the parts of a request that name a class, best first, in any version of the API."""
    alternatives = dig(request, "firstAvailable")
    if alternatives and isinstance(alternatives, list):
        return alternatives
    return [dig(request, "exactly") or request]
