"""Warn about what is valid but risky in the workload as it stands."""

from chartgen.gpu.pod import Pod
from chartgen.trees import Map, dig

_LINUX_ONLY = ("runtimeClassName", "volumes", "cdiAnnotation", "supplementalGroups")


def advise(pod: Pod) -> None:
    plan = pod.plan
    if plan.own_count and plan.access != "devicePlugin":
        pod.tell("own-device-request", resource=pod.profile["resourceName"], access=plan.access)
    if plan.access != "host" and surges(pod.manifest):
        pod.tell("surging-rollout")
    systems = (dig(pod.spec, "os", "name"), dig(pod.spec, "nodeSelector", "kubernetes.io/os"))
    if "windows" in systems and any(pod.profile.get(key) for key in _LINUX_ONLY):
        pod.tell("windows-pod")


def surges(manifest: Map) -> bool:
    strategy = dig(manifest, "spec", "strategy")
    return (
        manifest["kind"] == "Deployment"
        and dig(strategy, "type") != "Recreate"
        and str(dig(strategy, "rollingUpdate", "maxSurge")) not in ("0", "0%")
    )
