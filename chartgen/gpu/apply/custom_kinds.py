"""Meet the extra demands that some operators, such as KubeRay, make of a workload with a GPU.

An operator may need the device count in a second field, a feature flag or an annotation.
kube/kinds.yaml lists these demands for each kind.
"""

import re

from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.tree.paths import Map, dig, ensure, find_all


def set_count_field(pod: PodEdit) -> None:
    """Keep a field such as Ray's num-gpus equal to the device count.

    If the field is unset, the operator reads the device limit instead. So a missing field is added
    only for DRA, which has no limit. An existing 0 is deliberate, and stays.
    """
    path = pod.pool.count_path
    if not path or pod.fragment.access == "host":
        return
    stated = dig(pod.pool.holder, *path)
    chartgen_sets_count = (
        not pod.keeps_held_device
        and (pod.fragment.count or not pod.held_device)
        and pod.fragment.devices != "all"
    )
    if str(stated) == "0":
        details = {"field": path[-1], "stated": 0, "count": pod.fragment.devices}
        remedy = f"Leave this pool out of the targets, or remove {path[-1]}."
        pod.report("count-field-differs", **details, remedy=remedy)
    elif chartgen_sets_count and (stated or pod.fragment.access == "dra"):
        ensure(pod.pool.holder, *path[:-1])[path[-1]] = pod.fragment.devices


def check_feature_flags(pod: PodEdit, spec_before: Map) -> None:
    """Warn about the new fields of a pod that its operator refuses without a feature flag."""
    rule = pod.pool.rule.get("featureFlags", {})
    annotations = dig(pod.manifest, "metadata", "annotations") or {}
    exceptions = rule.get("unlessAnnotated", {}).items()
    if any(annotations.get(key) in values for key, values in exceptions):
        return
    flags = []
    for field, flag in sorted(rule.get("fields", {}).items()):
        if any(find_all(pod.spec, field)) and not any(find_all(spec_before, field)):
            flags.append(flag)
    if flags:
        pod.report("needs-feature-flags", flags=", ".join(flags), where=rule["of"])


def check_known_resources(pod: PodEdit) -> None:
    """Warn about resources that an operator's webhook refuses unless an annotation lists them."""
    rule = pod.pool.rule.get("knownResources")
    if not rule:
        return
    annotation = str(dig(pod.manifest, "metadata", "annotations", rule["annotation"]))
    allowed = {*rule["names"], *re.findall(r"[-\w./]+", annotation)}
    names: set[str] = set()
    for container in pod.containers.values():
        names.update(dig(container, "resources", "limits") or {})
    if unknown := sorted(names - allowed):
        pod.report("needs-annotation", resources=", ".join(unknown), annotation=rule["annotation"])
