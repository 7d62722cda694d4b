"""Keep a pod on its vendor's nodes and on those with its models, by as few rules as will do."""

from collections.abc import Sequence

from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.gpu.node_affinity import Term, with_any_label


def terms_for(
    pod: PodEdit, with_model: Sequence[Term], *, on_vendor_nodes: bool
) -> list[list[Term]]:
    """Add the selector for a model, and list the alternatives that the pod must require besides."""
    wanted = [with_any_label(pod.fields.get("nodeLabels", []))]
    if not on_vendor_nodes or (with_model and model_implies_vendor(pod)):
        wanted = []
    if not (with_model and pod.fragment.nodes.selector):
        wanted.append(list(with_model))
    elif pod.supports("nodeSelector"):
        pod.add(pod.spec, {"nodeSelector": dict(pod.fragment.nodes.selector)})
    needed = pod.fields.get("needsModel", [])
    selector = pod.spec.get("nodeSelector") or {}
    if needed and pod.fragment.access != "host" and selector.keys().isdisjoint(needed):
        pod.tell("needs-model", labels=" or ".join(needed))
    return [each for each in wanted if each]


def model_implies_vendor(pod: PodEdit) -> bool:
    """It does, unless the user's own labels pick some of the vendor's nodes."""
    return "nodeLabels" not in pod.run.set_by_user[pod.fragment.vendor]
