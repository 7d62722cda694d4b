"""Warn about what is valid but risky in the workload as it stands."""

from collections.abc import Iterator

from chartgen.files.trees import Map, dig
from chartgen.gpu.pod_edit import PodEdit

_LINUX_ONLY = ("runtimeClassName", "volumes", "cdiAnnotation", "supplementalGroups")


def advise(pod: PodEdit) -> None:
    plan = pod.plan
    if plan.own_count and plan.access != "devicePlugin":
        pod.tell("own-device-request", resource=pod.profile["resourceName"])
    if plan.access != "host" and surges(pod.manifest):
        pod.tell("surging-rollout")
    if plan.access != "host" and not plan.own_count:
        for name, resource in _other_devices(pod):
            pod.tell("second-device", container=name, resource=resource)
    for name, container in pod.containers.items():
        for variable in container.get("env") or ():
            if variable.get("name") in plan.withheld:
                pod.tell("own-host-variable", container=name, variable=variable["name"])
    systems = (dig(pod.spec, "os", "name"), dig(pod.spec, "nodeSelector", "kubernetes.io/os"))
    if "windows" in systems and any(pod.profile.get(key) for key in _LINUX_ONLY):
        pod.tell("windows-pod")


def _other_devices(pod: PodEdit) -> Iterator[tuple[str, str]]:
    """List the limits in any profile's domain, such as MIG slices under nvidia.com."""
    names = (dig(each, "resourceName") for each in pod.run.settings.values())
    domains = {name.partition("/")[0] for name in names if name}
    for name, container in pod.pool.containers().items():
        for resource, amount in (dig(container, "resources", "limits") or {}).items():
            if resource.partition("/")[0] in domains and amount not in (None, 0, "0"):
                yield name, resource


def surges(manifest: Map) -> bool:
    """Say whether a rollout starts a new pod before it stops an old one."""
    strategy = dig(manifest, "spec", "strategy")
    return (
        manifest["kind"] == "Deployment"
        and dig(strategy, "type") != "Recreate"
        and str(dig(strategy, "rollingUpdate", "maxSurge")) not in ("0", "0%")
    )
