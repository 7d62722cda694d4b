"""Warn about parts of a workload that are valid, but risky together with GPU access."""

from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.kube.held_devices import claimed_classes
from chartgen.tree.paths import Map, dig

_MUST_EXIST = ("Directory", "File", "Socket", "CharDevice", "BlockDevice")
_LINUX_ONLY = ("runtimeClassName", "volumes", "cdiAnnotation", "supplementalGroups")


def advise(pod: PodEdit) -> None:
    """Warn about the pod's other devices, its variables, unused volumes and Windows."""
    if pod.fragment.access != "host" and not pod.held_device:
        _advise_on_other_devices(pod)
    for name, container in pod.containers.items():
        for variable in container.get("env") or ():
            _advise_on_variable(pod, name, variable)
    _advise_on_unused_volumes(pod)
    systems = (dig(pod.spec, "os", "name"), dig(pod.spec, "nodeSelector", "kubernetes.io/os"))
    if "windows" in systems and any(pod.fields.get(key) for key in _LINUX_ONLY):
        pod.report("windows-pod")


def advise_on_any_node(pod: PodEdit) -> None:
    """Warn about what goes wrong when a pod with GPU access may run on any node."""
    if "nodeLabels" in pod.run.set_by_user[pod.fragment.vendor] and pod.fields.get("nodeLabels"):
        pod.report("node-labels-unused")
    if not pod.workload.is_daemonset:
        return
    for volume in pod.fields.get("volumes", ()):
        if must_exist(volume) and volume in (pod.spec.get("volumes") or ()):
            remedy = f"Set {pod.run.key}.placement to auto or gpuNodes."
            pod.report("daemonset-on-every-node", need=volume["hostPath"]["path"], remedy=remedy)


def _advise_on_unused_volumes(pod: PodEdit) -> None:
    mounted = {mount["name"] for mount in pod.fields.get("volumeMounts", ())}
    for container in pod.pool.containers().values():
        mounted.update(mount.get("name") for mount in container.get("volumeMounts") or ())
    for volume in pod.fields.get("volumes", ()):
        if volume["name"] not in mounted and volume["name"] not in pod.fragment.withheld:
            pod.report("volume-unused", volume=volume["name"])


def _advise_on_other_devices(pod: PodEdit) -> None:
    for held in pod.all_held:
        pod.report("second-device", resource=held.name)
    known = claimed_classes(pod.pool, pod.run.claim_objects)
    for claim in pod.spec.get("resourceClaims") or ():
        if str(claim.get("name")) not in known:
            pod.report("claim-unread", claim=claim.get("name"))


def _advise_on_variable(pod: PodEdit, container: str, variable: Map) -> None:
    """Warn if a container's existing variable exposes too many devices, or may hide them."""
    name = variable.get("name")
    if name in pod.fragment.withheld:
        pod.report("own-host-variable", container=container, variable=name)
    elif name in pod.fields.get("hostAccessOnly", ()) and variable not in pod.fields.get("env", ()):
        pod.report("devices-hidden", container=container, variable=name)


def must_exist(volume: Map) -> bool:
    """Say whether a pod with this volume cannot start on a node that lacks its host path."""
    return dig(volume, "hostPath", "type") in _MUST_EXIST
