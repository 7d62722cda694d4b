"""Give the chosen containers DRA claims, all from one ResourceClaimTemplate."""

from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.gpu.plan.claims import DEVICE_REQUEST
from chartgen.tree.paths import Map

CLAIM = "chartgen-gpu"


def add_claims(pod: PodEdit) -> None:
    """Give each container a claim of its own, or with `shareClaim` the same one."""
    if not pod.supports("resourceClaims"):
        return
    devices, fingerprint = _device_requests(pod)
    spec = {"spec": {"devices": devices}}
    template = pod.add_companion(
        "resource.k8s.io/v1", "ResourceClaimTemplate", f"gpu-{fingerprint}", {"spec": spec}
    )
    for number, name in enumerate(pod.request.containers, 1):
        claim = CLAIM if number == 1 or pod.request.setting("shareClaim") else f"{CLAIM}-{number}"
        pod_claim = {"name": claim, "resourceClaimTemplateName": template}
        pod.add(pod.spec, {"resourceClaims": [pod_claim]})
        pod.add(pod.containers[name], {"resources": {"claims": [{"name": claim}]}})
    if pod.request.setting("adminAccess"):
        pod.report("admin-access")
    elif pod.workload.is_daemonset:
        pod.report("daemonset-consumes-device")


def check_dra_settings(pod: PodEdit) -> None:
    """Warn about each setting that has no effect because the pod gets no claim from chartgen."""
    if pod.fragment.access != "dra" or pod.held_device:
        for key in ("adminAccess", "shareClaim"):
            if pod.request.setting(key):
                pod.report("needs-dra", setting=key)


def _device_requests(pod: PodEdit) -> tuple[Map, str]:
    """Build the claim's `devices` field, and a hash of it.

    A ResourceClaimTemplate is immutable, so its name includes the hash.
    """
    from hashlib import sha256  # Here, because importing it would slow every other render.

    device_class, devices = pod.fields["deviceClassName"], pod.fragment.devices
    claim = pod.fragment.claim
    exactly: Map = {"deviceClassName": device_class, "allocationMode": "All"}
    if devices != "all":
        exactly |= {"allocationMode": "ExactCount", "count": int(devices)}
    request = {"name": DEVICE_REQUEST, "exactly": exactly | claim.request}
    result: Map = {"requests": [request, *claim.other_requests]}
    if claim.config:
        result["config"] = claim.config
    identity = ":".join([device_class, devices, *claim.name_parts])
    return result, sha256(identity.encode()).hexdigest()[:8]
