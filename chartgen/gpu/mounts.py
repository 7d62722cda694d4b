"""Add the profile's mounts where a container's path is free, and their volumes."""

from posixpath import normpath

from chartgen.files.trees import Map, dig
from chartgen.gpu.pod_edit import PodEdit, append, named


def add_mounts(pod: PodEdit) -> None:
    volumes = [v for v in pod.profile.get("volumes", ()) if v["name"] not in pod.plan.withheld]
    mounts = [m for m in pod.profile.get("volumeMounts", ()) if m["name"] not in pod.plan.withheld]
    if not (volumes or mounts) or not pod.supports("volumes"):
        return
    added: list[tuple[str, str]] = []
    for name, container in pod.containers.items():
        for mount in mounts:
            if _clean(mount["mountPath"]) not in mounted_paths(container):
                append(container, "volumeMounts", mount)
                added.append((name, mount["name"]))
    containers = pod.pool.containers().values()
    mounted = {each.get("name") for c in containers for each in c.get("volumeMounts") or ()}
    needed = (mounted - _own_volumes(pod)) | {volume_name for _, volume_name in added}
    for volume in volumes:
        if volume["name"] in needed:
            add_volume(pod, volume)
    for name, volume_name in added:
        _check_mount(pod, name, volume_name)


def _clean(path: str) -> str:
    return normpath("/" + path.lstrip("/"))


def mounted_paths(container: Map) -> list[str]:
    return [_clean(mount.get("mountPath") or "") for mount in container.get("volumeMounts") or ()]


def add_volume(pod: PodEdit, volume: Map) -> None:
    own = named(pod.spec, "volumes", volume["name"])
    if own is None:
        append(pod.spec, "volumes", volume)
    elif own != volume:
        raise pod.error("volume-conflict", volume=volume["name"])


def _own_volumes(pod: PodEdit) -> set[str]:
    """Name the pod's volumes, with those that a StatefulSet makes from its claim templates."""
    claims = dig(pod.manifest, "spec", "volumeClaimTemplates") or ()
    volumes = pod.spec.get("volumes") or ()
    return {*(dig(c, "metadata", "name") for c in claims), *(each.get("name") for each in volumes)}


def _check_mount(pod: PodEdit, container: str, volume_name: str) -> None:
    volume = named(pod.spec, "volumes", volume_name)
    if volume_name not in _own_volumes(pod):
        raise pod.error("missing-volume", volume=volume_name)
    is_device = f"{dig(volume, 'hostPath', 'path')}/".startswith("/dev/")
    if is_device and not dig(pod.containers[container], "securityContext", "privileged"):
        pod.tell("unprivileged-device", container=container)
