"""Give the chosen containers a /dev/shm in memory. The runtime's own holds only 64 MiB."""

import re

from chartgen.gpu.mounts import add_volume, mount, mounted_paths
from chartgen.gpu.pod_edit import PodEdit

SHM_PATH = "/dev/shm"
SHM_VOLUME = "chartgen-shm"
_SIZE = re.compile(r"[0-9]+(\.[0-9]+)?([KMGT]i|[kMGT])")


def add_shared_memory(pod: PodEdit) -> None:
    size = pod.plan.setting("sharedMemory")
    lacking = [each for each in pod.containers.values() if SHM_PATH not in mounted_paths(each)]
    if size in (None, ""):
        devices = pod.plan.devices
        can_help = not pod.spec.get("hostIPC") and "volumes" not in pod.pool.rule.get("lacks", {})
        if lacking and devices.isdigit() and int(devices) > 1 and can_help:
            pod.tell("no-shared-memory")
        return
    if not _SIZE.fullmatch(str(size)):
        raise pod.error("invalid-size", setting="sharedMemory", example="512Mi or 8Gi")
    if len(lacking) < len(pod.containers):
        pod.tell("own-setting-kept", field=f"a mount at {SHM_PATH}", wanted=size)
    if mount(pod, {"name": SHM_VOLUME, "mountPath": SHM_PATH}):
        add_volume(pod, {"name": SHM_VOLUME, "emptyDir": {"medium": "Memory", "sizeLimit": size}})
