"""Give each chosen container a DRA claim of its own, all from one template."""

from chartgen.gpu.pod_edit import PodEdit

_CLAIM = "chartgen-gpu"


def add_claims(pod: PodEdit) -> None:
    from hashlib import sha256  # Here, because importing it would slow every other render.

    if not pod.supports("resourceClaims"):
        return
    device_class, count = pod.profile["deviceClassName"], pod.plan.count or 1
    exactly = {"deviceClassName": device_class, "allocationMode": "ExactCount", "count": count}
    spec = {"spec": {"devices": {"requests": [{"name": "gpu", "exactly": exactly}]}}}
    # A template's spec is immutable, so another spec needs another name.
    digest = sha256(f"{device_class}:{count}".encode()).hexdigest()[:8]
    template = pod.add_companion(
        "resource.k8s.io/v1", "ResourceClaimTemplate", f"gpu-{digest}", {"spec": spec}
    )
    for number, name in enumerate(pod.plan.containers, 1):
        claim = _CLAIM if number == 1 else f"{_CLAIM}-{number}"
        of_pod = {"name": claim, "resourceClaimTemplateName": template}
        pod.add(pod.spec, {"resourceClaims": [of_pod]})
        pod.add(pod.containers[name], {"resources": {"claims": [{"name": claim}]}})
