"""Give the chosen containers a /dev/shm in memory. The runtime's own holds only 64 MiB."""

import re

from chartgen.gpu.mounts import add_volume, mount, mounted_paths
from chartgen.gpu.pod_edit import PodEdit

_PATH = "/dev/shm"
_VOLUME = "chartgen-shm"
_SIZE = re.compile(r"[0-9]+(\.[0-9]+)?([KMGT]i|[kMGT])")


def add_shared_memory(pod: PodEdit) -> None:
    size = pod.plan.setting("sharedMemory")
    lacking = [each for each in pod.containers.values() if _PATH not in mounted_paths(each)]
    if size in (None, ""):
        devices = pod.plan.devices
        if lacking and devices.isdigit() and int(devices) > 1 and not pod.spec.get("hostIPC"):
            pod.tell("no-shared-memory")
        return
    if not _SIZE.fullmatch(str(size)):
        raise pod.error("invalid-size", setting="sharedMemory", example="512Mi or 8Gi")
    if len(lacking) < len(pod.containers):
        pod.tell("own-setting-kept", field=f"a mount at {_PATH}", wanted=size)
    if mount(pod, {"name": _VOLUME, "mountPath": _PATH}):
        add_volume(pod, {"name": _VOLUME, "emptyDir": {"medium": "Memory", "sizeLimit": size}})
