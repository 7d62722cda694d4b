"""Check whether a node has the DRA devices that a pod claims."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from chartgen.commands.fit.fleet.hosts import Fleet, Host, Reason
from chartgen.commands.fit.judging.cel import fails_on, selects
from chartgen.commands.fit.judging.taints import untolerated
from chartgen.commands.fit.pods.demand import Demand
from chartgen.commands.fit.room.packing import Need, take
from chartgen.kube.held_devices import claim_source
from chartgen.kube.shapes import TOLERATION
from chartgen.tree.paths import Map, dig

_REQUEST = {"count": int, "selectors": [{}], "tolerations": [TOLERATION]}
_DEVICES = {"requests": [{**_REQUEST, "exactly": _REQUEST}]}
CLAIM_SHAPES: dict[str, Map] = {
    "ResourceClaim": {"spec": {"devices": _DEVICES}},
    "ResourceClaimTemplate": {"spec": {"spec": {"devices": _DEVICES}}},
}


class ClaimRequest(NamedTuple):
    """One request of a claim, for devices of one class."""

    device_class: str
    count_or_all: int | None  # None asks for every device that matches.
    selectors: Sequence[str] = ()
    tolerations: Sequence[Map] = ()
    is_admin: bool = False  # With adminAccess, the pod sees the devices but uses none up.
    shared_claim: str = ""  # The ResourceClaim that all the pods share, or "" for a template.


class Claims:
    """The claims of one pod. `objects` holds the input's claims and templates by `Kind/name`."""

    def __init__(self, demand: Demand, objects: Mapping[str, Map], fleet: Fleet) -> None:
        self._fleet = fleet
        self.requests: list[ClaimRequest] = []
        self._unknowns: list[str] = []
        for claim in demand.spec.get("resourceClaims") or ():
            claim_object, devices = claim_source(claim, objects)
            if not claim_object:
                self._unknowns.append(f"the claim {claim.get('name')} is not among the manifests")
            if devices.get("constraints"):
                self._unknowns.append("a claim has constraints, which are not modelled")
            for request in devices.get("requests") or ():
                self._add(request, str(claim.get("resourceClaimName") or ""))

    @property
    def counts(self) -> Counter[str]:
        """The fewest devices that one pod uses up, by DeviceClass."""
        counts: Counter[str] = Counter()
        for request in self.requests:
            if not request.is_admin:
                counts[request.device_class] += request.count_or_all or 1
        return counts

    def reasons(self, host: Host) -> Iterator[Reason]:
        """List why the host's devices do not, or may not, satisfy the pod's claims."""
        for unknown in self._unknowns:
            yield Reason("unknown", unknown)
        if not self.requests:
            return
        if host.devices is None:
            remedy = (
                "Give the cluster's Nodes and ResourceSlices. Karpenter ignores claims by default."
            )
            yield Reason("unknown", "its DRA devices are not known", remedy)
            return
        reasons: list[Reason] = []
        for request in self.requests:
            reasons += self._request_reasons(request, host.devices)
        yield from reasons
        consuming = [request for request in self.requests if not request.is_admin]
        if len(consuming) > 1 and not any(reason.verdict == "no" for reason in reasons):
            needs = [self.need(request, host.devices) for request in consuming]
            if take(free_devices(host.devices), needs) is None:
                text = "has too few devices for all of the pod's claims together"
                remedy = "Lower the count, or let the containers share a claim with shareClaim."
                yield Reason("no", text, remedy, missing_resource=consuming[0].device_class)

    def need(self, request: ClaimRequest, devices: Sequence[Map]) -> Need:
        """Return the positions of the devices that may serve a request, and how many it needs."""
        matching, usable = 0, []
        for position, device in enumerate(devices):
            if self._matches(request, device) is not False:
                matching += 1
                if not _blocking_taints(request, device):
                    usable.append(position)
        count = request.count_or_all or max(matching, 1)
        return Need(request.device_class, tuple(usable), count)

    def for_resource(self, resource: str, count: int) -> ClaimRequest | None:
        """Return the request that a container's limit becomes, if a DeviceClass provides it."""
        for name, device_class in self._fleet.device_classes.items():
            implicit = f"deviceclass.resource.kubernetes.io/{name}"
            if resource in (dig(device_class, "spec", "extendedResourceName"), implicit):
                return ClaimRequest(name, count)
        return None

    def _add(self, request: Map, shared_claim: str) -> None:
        exactly = request.get("exactly") or request  # v1beta1 has the fields on the request.
        if request.get("firstAvailable"):
            self._unknowns.append("a claim has alternatives, which are not modelled")
            return
        if exactly.get("capacity"):
            self._unknowns.append("a claim asks for a part of a device, which is not modelled")
        self.requests.append(
            ClaimRequest(
                str(exactly.get("deviceClassName")),
                None if exactly.get("allocationMode") == "All" else exactly.get("count") or 1,
                expressions(exactly),
                exactly.get("tolerations") or (),
                bool(exactly.get("adminAccess")),
                shared_claim,
            )
        )

    def _request_reasons(self, request: ClaimRequest, devices: Sequence[Map]) -> Iterator[Reason]:
        """Yield the first reason why a node's devices do not, or may not, serve the request."""
        name, need = request.device_class, self.need(request, devices)
        usable = [devices[position] for position in need.sources]
        failing = next(
            (device for device in devices if self._selector_fails(request, device)), None
        )
        if failing:
            text = f"has the device {failing.get('name')}, on which the claim's selector fails"
            remedy = "The scheduler gives up at such an error. Test the attribute with has() first."
            yield Reason("no", text, remedy, "has a device on which the claim's selector fails")
        elif any(device.get("allowMultipleAllocations") for device in usable):
            yield Reason("unknown", "has devices that claims can share, which is not modelled")
        elif len(usable) < need.amount:
            yield self._shortfall(request, need, devices)
        elif any(untolerated(device["possible_taints"], request.tolerations) for device in usable):
            text = "its devices may be tainted by a DeviceTaintRule that selects by class or by CEL"
            yield Reason("unknown", text)
        elif sum(self._matches(request, device) is True for device in usable) < need.amount:
            if name in self._fleet.device_classes or request.selectors:
                text = f"its devices may not match a CEL selector for {name}, which is too complex"
                yield Reason("unknown", text)
            else:
                remedy = "Give the cluster's DeviceClasses with --fleet."
                yield Reason("unknown", f"its devices may not be of the class {name}", remedy)
        elif need.amount > 1 and any(device.get("consumesCounters") for device in usable):
            yield Reason("unknown", "has devices that are overlapping parts of the same hardware")
        elif self._fleet.device_classes and name not in self._fleet.device_classes:
            text = f"fits if the cluster has the DeviceClass {name}"
            yield Reason("unknown", text, "Install the DRA driver, which brings its DeviceClass.")

    def _selector_fails(self, request: ClaimRequest, device: Map) -> bool:
        """Say whether one of the request's selectors ends in an error on this device.

        The selectors are tried in order, on the devices of the class, until one does not match.
        """
        if self._is_of_class(request.device_class, device) is not True:
            return False
        for selector in request.selectors:
            if selects(selector, device) is not True:
                return fails_on(selector, device)
        return False

    def _shortfall(self, request: ClaimRequest, need: Need, devices: Sequence[Map]) -> Reason:
        name = request.device_class
        text = (
            f"has {len(need.sources)} devices of the class {name}, and the pod claims {need.amount}"
        )
        topic = f"has fewer than {need.amount} devices of the class {name}"
        remedy = "Install the DRA driver there, or lower the count."
        of_class = [device for device in devices if self._is_of_class(name, device) is not False]
        matching = [device for device in of_class if self._matches(request, device) is not False]
        taints = []
        for device in matching:
            taints += _blocking_taints(request, device)
        if taints:
            text = f"has a device of the class {name} with the taint {taints[0].get('key')}"
            remedy = "Repair the device, or add a toleration to the claim's request."
        elif len(of_class) >= need.amount:
            text = f"has too few devices of the class {name} that the claim's selector admits"
            remedy = "Ask for another model or less memory, with deviceModels or deviceMemory."
        return Reason("no", text, remedy, topic, missing_resource=name)

    def _matches(self, request: ClaimRequest, device: Map) -> bool | None:
        of_class = self._is_of_class(request.device_class, device)
        if of_class is False:
            return False
        results = [selects(selector, device) for selector in request.selectors]
        return _all([of_class, *results])

    def _is_of_class(self, class_name: str, device: Map) -> bool | None:
        """Say whether a device belongs to a DeviceClass, or return None if that cannot be told.

        If the DeviceClass was not given, it is assumed to select the driver of the same name.
        """
        device_class = self._fleet.device_classes.get(class_name)
        if device_class is not None:
            selectors = expressions(device_class.get("spec"))
            return _all([selects(selector, device) for selector in selectors])
        driver = str(device.get("driver"))
        if driver == class_name:
            return True
        # The driver gpu.nvidia.com may also serve the class mig.nvidia.com.
        same_vendor = driver.split(".")[-2:] == class_name.split(".")[-2:]
        return None if same_vendor else False


def expressions(spec: Map | None) -> list[str]:
    """List the CEL expressions of a request, or of a DeviceClass's spec."""
    return [str(dig(selector, "cel", "expression")) for selector in dig(spec, "selectors") or ()]


def free_devices(devices: Sequence[Map]) -> tuple[float, ...]:
    """Say how many claims each device can serve."""
    return tuple(
        float("inf") if device.get("allowMultipleAllocations") else 1 for device in devices
    )


def _blocking_taints(request: ClaimRequest, device: Map) -> list[Map]:
    return untolerated(device.get("taints") or (), request.tolerations)


def _all(results: Sequence[bool | None]) -> bool | None:
    """Combine results as `all` does, with None for a result that is not known."""
    if False in results:
        return False
    return None if None in results else True
