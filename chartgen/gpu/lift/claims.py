"""Read what a pod's DRA claims ask of a vendor."""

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
_MEMORY = re.compile(r"device\.capacity\[device\.driver\]\.memory\.\w+\(quantity\('(\d+)Mi'\)\)")
_PRODUCTS = re.compile(r"device\.attributes\[device\.driver\]\.productName\.[^[]+ in (\[.*\])")


class ClaimSources:
    """The ResourceClaims and ResourceClaimTemplates among some objects."""

    def __init__(self, objects: Iterable[Map]) -> None:
        self._by_namespace: dict[str, dict[str, Map]] = {"": {}}
        self._anywhere: dict[str, Map] = {}
        for each in objects:
            if each["kind"].startswith("ResourceClaim"):
                self._by_namespace.setdefault(namespace_of(each), {})[object_id(each)] = each
                self._anywhere[object_id(each)] = each

    def seen_from(self, manifest: Map) -> ChainMap[str, Map]:
        """Give those that a workload can name, by `Kind/name`. No namespace may be any."""
        namespace = namespace_of(manifest)
        others = self._by_namespace[""] if namespace else self._anywhere
        return ChainMap(self._by_namespace.get(namespace, {}), others)


class Claim(NamedTuple):
    """A pod's claim that asks for a vendor's devices."""

    name: str
    source: Map  # The ResourceClaim or the template.
    devices: Map  # The part of it that has the requests.
    requests: dict[str, Map]  # Those for the vendor's devices, by name.

    @property
    def is_mixed(self) -> bool:
        return len(self.requests) < len(self.devices["requests"])

    @property
    def has_admin_access(self) -> bool:
        return any(each.get("adminAccess") for each in self.requests.values())

    def device_count(self, request: Any = None) -> str:
        """Count the devices of one request, or of all."""
        chosen = [each for name, each in self.requests.items() if request in (None, name)]
        if any(each.get("allocationMode") == "All" for each in chosen):
            return ALL
        return add_up([str(each.get("count", 1)) for each in chosen])

    def selectors(self) -> list[str]:
        listed = (s for each in self.requests.values() for s in each.get("selectors") or ())
        return [str(dig(each, "cel", "expression")) for each in listed]

    def least_mib(self) -> list[int]:
        return [int(found[1]) for each in self.selectors() if (found := _MEMORY.fullmatch(each))]

    def products(self) -> list[str]:
        lists = (found[1] for each in self.selectors() if (found := _PRODUCTS.fullmatch(each)))
        return [product for text in lists for product in re.findall(r'"([^"]*)"', text)]

    def extras(self) -> list[str]:
        """Name what the claim asks for that no setting can say."""
        own = (_MEMORY, _PRODUCTS)
        found = {
            "selectors": any(not any(p.fullmatch(s) for p in own) for s in self.selectors()),
            "constraints": self.devices.get("constraints"),
            "configuration": self.devices.get("config"),
            "alternatives": any(dig(each, "firstAvailable") for each in self.devices["requests"]),
            "sharing between pods": self.source["kind"] == "ResourceClaim",
        }
        return [f"the {what} of {object_id(self.source)}" for what in found if found[what]]


def device_claims(pool: Pool, sources: Mapping[str, Map], traits: VendorTraits) -> list[Claim]:
    claims = []
    for claim in pool.spec.get("resourceClaims") or ():
        source, devices = claim_source(claim, sources)
        requests = {
            str(dig(request, "name")): form
            for request in devices.get("requests", ())
            if dig(form := _first_form(request), "deviceClassName") in traits.devices
        }
        if requests:
            claims.append(Claim(str(claim.get("name")), source, devices, requests))
    return claims


def add_up(counts: list[str]) -> str:
    """Add counts. One that is no number, such as ${GPUS}, stands for them all."""
    odd = [each for each in counts if not each.isdecimal()]
    return odd[0] if odd else str(sum(map(int, counts)))


def _first_form(request: Any) -> Any:
    """Give the part of a request that names a class, in any version of the API."""
    alternatives = dig(request, "firstAvailable")
    if alternatives and isinstance(alternatives, list):
        return alternatives[0]
    return dig(request, "exactly") or request
