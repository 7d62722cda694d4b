"""Ask for a device by a pod annotation of the Container Device Interface (CDI)."""

from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.kube.kinds import steps
from chartgen.tree.paths import nest


def annotate_cdi(pod: PodEdit) -> None:
    device, key = pod.fragment.cdi_device, pod.fields.get("cdiAnnotation")
    path = pod.pool.rule.get("podMetadata")
    if not device:
        return
    if not key:
        pod.report("cdi-ignored")
    elif not path:
        pod.report(
            "field-left-out",
            field="annotations",
            advice="Ask for it as a resource, with the setting access: devicePlugin.",
        )
    else:
        annotations = {key.replace("{container}", name): device for name in pod.request.containers}
        pod.add(pod.pool.holder, nest(steps(path), {"annotations": annotations}))
        pod.report("cdi-annotation")
