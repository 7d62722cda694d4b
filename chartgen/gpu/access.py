"""Lay a vendor's profile on a pod. What the workload already has stays as it is."""

from chartgen.files.trees import ensure
from chartgen.gpu.advice import advise
from chartgen.gpu.devices import add_devices
from chartgen.gpu.images import set_images
from chartgen.gpu.mounts import add_mounts, add_opencl_icd
from chartgen.gpu.pod_edit import PodEdit, append, named, unite
from chartgen.gpu.run import ClassUse
from chartgen.kube.kinds import steps


def grant_access(pod: PodEdit) -> None:
    advise(pod)
    _set_runtime_class(pod)
    _add_env(pod)
    add_mounts(pod)
    add_opencl_icd(pod)
    add_devices(pod)
    set_images(pod)
    _annotate_cdi(pod)
    _add_scheduling(pod)


def record_class(pod: PodEdit) -> None:
    """Note the profile's class if the pod names it, and not some class of its own."""
    name = pod.plan.runtime_class
    if name and pod.spec.get("runtimeClassName") == name:
        handler = pod.profile.get("runtimeHandler") or name
        pod.run.classes[ClassUse(name, handler, pod.plan.vendor, pod.workload.is_daemonset)] = None


def _set_runtime_class(pod: PodEdit) -> None:
    name = pod.plan.runtime_class
    if name and not pod.spec.get("runtimeClassName") and pod.supports("runtimeClassName"):
        pod.spec["runtimeClassName"] = name
    record_class(pod)


def _add_env(pod: PodEdit) -> None:
    for name, container in pod.containers.items():
        for variable in pod.profile.get("env", ()):
            has_own = named(container, "env", variable["name"]) is not None
            if variable["name"] not in pod.plan.withheld:
                if not has_own:
                    append(container, "env", variable)
            elif has_own:
                pod.tell("own-host-variable", container=name, variable=variable["name"])


def _annotate_cdi(pod: PodEdit) -> None:
    device, key = pod.run.settings["cdiDevice"], pod.profile.get("cdiAnnotation")
    path = pod.pool.rule.get("podMetadata")
    if not device:
        return
    if not key:
        pod.tell("cdi-ignored")
    elif not path:
        pod.tell("field-left-out", field="annotations", advice="Use access devicePlugin.")
    else:
        annotations = ensure(pod.pool.holder, *steps(path), "annotations")
        for name in pod.containers:
            annotations.setdefault(key.replace("{container}", name), device)
        pod.tell("cdi-annotation")


def _add_scheduling(pod: PodEdit) -> None:
    target = pod.plan.target
    tolerations = [*pod.profile.get("tolerations", ()), *target.get("tolerations", ())]
    unite(pod.spec, "tolerations", tolerations)
    for key, value in target.get("nodeSelector", {}).items():
        ensure(pod.spec, "nodeSelector").setdefault(key, value)
    groups = pod.profile.get("supplementalGroups")
    if groups and pod.supports("supplementalGroups"):
        unite(ensure(pod.spec, "securityContext"), "supplementalGroups", groups)
