"""Mount the file that lets OpenCL find the vendor's driver, from a ConfigMap."""

from chartgen.files.trees import Map
from chartgen.gpu.mounts import add_volume, mounted_paths
from chartgen.gpu.pod_edit import PodEdit, append

ICD_FOLDER = "/etc/OpenCL/vendors"
_VOLUME = "opencl-icd"


def add_opencl_icd(pod: PodEdit) -> None:
    icd = pod.profile.get("openclIcd", {})
    filename, library = icd.get("filename"), icd.get("library")
    if not (pod.run.settings["projectOpenclIcd"] and filename and library):
        return
    path = f"{ICD_FOLDER}/{filename}"
    uncovered = [each for each in pod.containers.values() if not _covers(each, path)]
    if not uncovered or not pod.supports("volumes"):
        return
    name = pod.add_companion("v1", "ConfigMap", _VOLUME, {"data": {filename: f"{library}\n"}})
    mount = {"name": _VOLUME, "mountPath": path, "subPath": filename, "readOnly": True}
    for container in uncovered:
        append(container, "volumeMounts", mount)
    add_volume(pod, {"name": _VOLUME, "configMap": {"name": name}})


def _covers(container: Map, path: str) -> bool:
    """Say whether the container already mounts that file, or a folder above it."""
    return any(f"{path}/".startswith(f"{own.rstrip('/')}/") for own in mounted_paths(container))
