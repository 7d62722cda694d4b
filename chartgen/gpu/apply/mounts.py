"""Add the profile's mounts where a container's path is free, and their volumes."""

from pathlib import PurePosixPath
from posixpath import normpath

from chartgen.gpu.apply.pod_edit import PodEdit, append, named
from chartgen.tree.paths import Map, dig


def add_mounts(pod: PodEdit) -> None:
    """Add the profile's mounts, and those of its volumes that something mounts and needs."""
    gained_by: dict[str, list[str]] = {}
    for each in pod.fields.get("volumeMounts", ()):
        if each["name"] not in pod.fragment.withheld:
            gained_by.setdefault(each["name"], []).extend(mount(pod, each))
    containers = pod.pool.containers().values()
    mounted = {each.get("name") for c in containers for each in c.get("volumeMounts") or ()}
    missing = mounted - _own_volumes(pod) - set(pod.fragment.withheld)
    for volume in pod.fields.get("volumes", ()):
        if gained_by.get(volume["name"]) or volume["name"] in missing:
            add_volume(pod, volume)
    for volume_name, names in sorted(gained_by.items()):
        for name in names:
            _check_mount(pod, name, volume_name)


def mount(pod: PodEdit, wanted: Map, *, or_above: bool = False) -> list[str]:
    """Add a mount to each chosen container whose path is free, and name those containers.

    With `or_above`, a mount of a folder above the path takes it too.
    """
    path = PurePosixPath(_clean(wanted["mountPath"]))
    taking = {str(each) for each in (path, *(path.parents if or_above else ()))}
    free = [name for name, each in pod.containers.items() if taking.isdisjoint(mounted_paths(each))]
    if not free or not pod.supports("volumes"):
        return []
    for name in free:
        append(pod.containers[name], "volumeMounts", wanted)
    return free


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
    if cannot_open(pod.containers[container], volume):
        pod.tell("unprivileged-device", container=container)


def cannot_open(container: Map, volume: Map | None) -> bool:
    """Say whether a volume has the host's device files, and the container lacks the privilege."""
    is_device = f"{dig(volume, 'hostPath', 'path')}/".startswith("/dev/")
    return is_device and not dig(container, "securityContext", "privileged")
