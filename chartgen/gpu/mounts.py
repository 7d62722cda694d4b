"""The profile's volumes and mounts, and the OpenCL ICD file."""

from posixpath import normpath

from chartgen.files.trees import Map, dig
from chartgen.gpu.pod_edit import PodEdit, append, named

_ICD_FOLDER = "/etc/OpenCL/vendors"
_ICD_VOLUME = "opencl-icd"


def add_mounts(pod: PodEdit) -> None:
    volumes = [v for v in pod.profile.get("volumes", ()) if v["name"] not in pod.plan.withheld]
    mounts = [m for m in pod.profile.get("volumeMounts", ()) if m["name"] not in pod.plan.withheld]
    if not (volumes or mounts) or not pod.supports("volumes"):
        return
    added: list[tuple[str, str]] = []
    for name, container in pod.containers.items():
        for mount in mounts:
            if _clean(mount["mountPath"]) not in _mounted_paths(container):
                append(container, "volumeMounts", mount)
                added.append((name, mount["name"]))
    dropped = {mount["name"] for mount in mounts} - {volume for _, volume in added}
    for volume in volumes:
        if volume["name"] not in dropped:
            _add_volume(pod, volume)
    for name, volume_name in added:
        _check_mount(pod, name, volume_name)


def add_opencl_icd(pod: PodEdit) -> None:
    icd = pod.profile.get("openclIcd", {})
    filename, library = icd.get("filename"), icd.get("library")
    if not (pod.run.settings["projectOpenclIcd"] and filename and library):
        return
    path = f"{_ICD_FOLDER}/{filename}"
    uncovered = [
        container
        for container in pod.containers.values()
        if not any(
            f"{path}/".startswith(f"{own.rstrip('/')}/") for own in _mounted_paths(container)
        )
    ]
    if not uncovered or not pod.supports("volumes"):
        return
    name = pod.companion_name("opencl-icd")
    mount = {"name": _ICD_VOLUME, "mountPath": path, "subPath": filename, "readOnly": True}
    for container in uncovered:
        append(container, "volumeMounts", mount)
    _add_volume(pod, {"name": _ICD_VOLUME, "configMap": {"name": name}})
    pod.add_companion("v1", "ConfigMap", name, {"data": {filename: f"{library}\n"}})


def _clean(path: str) -> str:
    return normpath("/" + path.lstrip("/"))


def _mounted_paths(container: Map) -> list[str]:
    return [_clean(mount.get("mountPath") or "") for mount in container.get("volumeMounts") or ()]


def _add_volume(pod: PodEdit, volume: Map) -> None:
    own = named(pod.spec, "volumes", volume["name"])
    if own is None:
        append(pod.spec, "volumes", volume)
    elif own != volume:
        raise pod.error("volume-conflict", volume=volume["name"])


def _check_mount(pod: PodEdit, container: str, volume_name: str) -> None:
    volume = named(pod.spec, "volumes", volume_name)
    claims = dig(pod.manifest, "spec", "volumeClaimTemplates") or ()
    if volume is None and volume_name not in (dig(claim, "metadata", "name") for claim in claims):
        raise pod.error("missing-volume", volume=volume_name)
    is_device = f"{dig(volume, 'hostPath', 'path')}/".startswith("/dev/")
    if is_device and not dig(pod.containers[container], "securityContext", "privileged"):
        pod.tell("unprivileged-device", container=container)
