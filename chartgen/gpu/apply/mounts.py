"""Add a GPU vendor's volumes, and mount them in each container that does not use the path yet."""

from pathlib import PurePosixPath
from posixpath import normpath

from chartgen.gpu.apply.pod_edit import PodEdit, append, named
from chartgen.tree.paths import Map, dig


def add_mounts(pod: PodEdit) -> None:
    """Add the profile's mounts, and each of its volumes that a mount needs."""
    new_mounts: dict[str, list[str]] = {}  # For each volume, the containers that now mount it.
    for wanted in pod.fields.get("volumeMounts", ()):
        if wanted["name"] not in pod.fragment.withheld:
            new_mounts.setdefault(wanted["name"], []).extend(mount(pod, wanted))
    mounted: set[str] = set()
    for container in pod.pool.containers().values():
        mounted.update(entry.get("name") for entry in container.get("volumeMounts") or ())
    missing = mounted - _volume_names(pod) - set(pod.fragment.withheld)
    for volume in pod.fields.get("volumes", ()):
        if new_mounts.get(volume["name"]) or volume["name"] in missing:
            add_volume(pod, volume)
    for volume_name, container_names in sorted(new_mounts.items()):
        for name in container_names:
            _check_mount(pod, name, volume_name)


def mount(pod: PodEdit, wanted: Map, *, or_above: bool = False) -> list[str]:
    """Add a mount to each chosen container that has none at its path, and return their names.

    With `or_above`, a container that mounts a folder above the path is skipped too.
    """
    path = PurePosixPath(_clean(wanted["mountPath"]))
    blocking = {str(path)}
    if or_above:
        blocking.update(str(parent) for parent in path.parents)
    names = []
    for name, container in pod.containers.items():
        if blocking.isdisjoint(mounted_paths(container)):
            names.append(name)
    if not names or not pod.supports("volumes"):
        return []
    for name in names:
        append(pod.containers[name], "volumeMounts", wanted)
    return names


def _clean(path: str) -> str:
    return normpath("/" + path.lstrip("/"))


def mounted_paths(container: Map) -> list[str]:
    return [_clean(mount.get("mountPath") or "") for mount in container.get("volumeMounts") or ()]


def add_volume(pod: PodEdit, volume: Map) -> None:
    """Add a volume unless the pod has it. Raises if a different volume has its name."""
    existing = named(pod.spec, "volumes", volume["name"])
    if existing is None:
        append(pod.spec, "volumes", volume)
    elif existing != volume:
        raise pod.error("volume-conflict", volume=volume["name"])


def _volume_names(pod: PodEdit) -> set[str]:
    """Name the pod's volumes, with those that a StatefulSet makes from its claim templates."""
    claims = dig(pod.manifest, "spec", "volumeClaimTemplates") or ()
    volumes = pod.spec.get("volumes") or ()
    claim_names = {dig(claim, "metadata", "name") for claim in claims}
    return claim_names | {volume.get("name") for volume in volumes}


def _check_mount(pod: PodEdit, container: str, volume_name: str) -> None:
    volume = named(pod.spec, "volumes", volume_name)
    if volume_name not in _volume_names(pod):
        raise pod.error("missing-volume", volume=volume_name)
    if cannot_open(pod.containers[container], volume):
        pod.report("unprivileged-device", container=container)


def cannot_open(container: Map, volume: Map | None) -> bool:
    """Say whether a volume holds host device files that the container is not privileged to open."""
    is_device = f"{dig(volume, 'hostPath', 'path')}/".startswith("/dev/")
    return is_device and not dig(container, "securityContext", "privileged")
