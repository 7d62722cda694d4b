"""Mount the file that lets OpenCL find the vendor's driver, from a ConfigMap."""

from chartgen.gpu.apply.mounts import add_volume, mount
from chartgen.gpu.apply.pod_edit import PodEdit

ICD_FOLDER = "/etc/OpenCL/vendors"
ICD_VOLUME = "opencl-icd"


def add_opencl_icd(pod: PodEdit) -> None:
    icd = pod.fields.get("openclIcd", {})
    filename, library = icd.get("filename"), icd.get("library")
    if not (pod.run.settings["projectOpenclIcd"] and filename and library):
        return
    path = f"{ICD_FOLDER}/{filename}"
    wanted = {"name": ICD_VOLUME, "mountPath": path, "subPath": filename, "readOnly": True}
    if mount(pod, wanted, or_above=True):
        name = pod.add_companion(
            "v1", "ConfigMap", ICD_VOLUME, {"data": {filename: f"{library}\n"}}
        )
        add_volume(pod, {"name": ICD_VOLUME, "configMap": {"name": name}})
