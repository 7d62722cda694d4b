"""Give the chosen containers DRA claims, all from one ResourceClaimTemplate."""

from typing import TypedDict

from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.tree.paths import Map

CLAIM = "chartgen-gpu"


class DeviceRequest(TypedDict, total=False):
    """The `exactly` of a claim's request."""

    deviceClassName: str
    allocationMode: str
    count: int
    selectors: list[Map]
    adminAccess: bool
    capacity: Map


def add_claims(pod: PodEdit) -> None:
    """Give each container a claim of its own, or with `shareClaim` the same one."""
    if not pod.supports("resourceClaims"):
        return
    devices, fingerprint = _devices(pod)
    spec = {"spec": {"devices": devices}}
    template = pod.add_companion(
        "resource.k8s.io/v1", "ResourceClaimTemplate", f"gpu-{fingerprint}", {"spec": spec}
    )
    for number, name in enumerate(pod.plan.containers, 1):
        claim = CLAIM if number == 1 or pod.plan.setting("shareClaim") else f"{CLAIM}-{number}"
        of_pod = {"name": claim, "resourceClaimTemplateName": template}
        pod.add(pod.spec, {"resourceClaims": [of_pod]})
        pod.add(pod.containers[name], {"resources": {"claims": [{"name": claim}]}})
    if pod.plan.setting("adminAccess"):
        pod.tell("admin-access")
    elif pod.workload.is_daemonset:
        pod.tell("daemonset-consumes-device")


def check_dra_settings(pod: PodEdit) -> None:
    """Warn about each setting that has no effect because the pod gets no claim from chartgen."""
    if pod.plan.access != "dra" or pod.plan.own:
        for key in ("adminAccess", "shareClaim"):
            if pod.plan.setting(key):
                pod.tell("needs-dra", setting=key)


def _devices(pod: PodEdit) -> tuple[Map, str]:
    """Build the requests, and a hash of them. A template is immutable, so its name has that."""
    from hashlib import sha256  # Here, because importing it would slow every other render.

    device_class, devices = pod.profile["deviceClassName"], pod.plan.devices
    exactly: DeviceRequest = {"deviceClassName": device_class, "allocationMode": "All"}
    parts = [device_class, devices]
    if devices != "all":
        exactly |= {"allocationMode": "ExactCount", "count": int(devices)}
    if pod.plan.setting("adminAccess"):
        exactly["adminAccess"] = True
        parts.append("admin")
    if pod.plan.selector:
        exactly["selectors"] = [{"cel": {"expression": pod.plan.selector}}]
        parts.append(pod.plan.selector)
    claim: Map = {"requests": [{"name": "gpu", "exactly": exactly}]}
    of_share, network = pod.plan.share.get("claim", {}), pod.plan.network
    if expression := of_share.get("selector"):
        exactly["selectors"] = [*exactly.get("selectors", ()), {"cel": {"expression": expression}}]
    if "capacity" in of_share:
        exactly["capacity"] = of_share["capacity"]
    if "opaque" in of_share:
        claim["config"] = [{"requests": ["gpu"], "opaque": of_share["opaque"]}]
    if of_share:
        parts += (pod.plan.share["name"], str(pod.plan.setting("deviceShare") or "any"))
    if count := network.get("claimed"):
        adapters = {"deviceClassName": network["adapterClass"], "allocationMode": "ExactCount"}
        claim["requests"].append({"name": "network", "exactly": {**adapters, "count": count}})
        parts += (network["adapterClass"], str(count))
    return claim, sha256(":".join(parts).encode()).hexdigest()[:8]
