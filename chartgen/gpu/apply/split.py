"""Split a DaemonSet into one for each vendor's nodes, and one without a GPU for all other nodes."""

from itertools import product

from chartgen.gpu.apply.access import grant_access
from chartgen.gpu.apply.node_choice import model_implies_vendor, select_nodes
from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.gpu.apply.requesting import Planned
from chartgen.gpu.node_affinity import Term, merge_required_terms, require_nodes, with_no_label
from chartgen.gpu.plan.fragment import Fragment
from chartgen.gpu.plan.narrowing import terms_with_and_without_models
from chartgen.gpu.run import Run
from chartgen.kube.kinds import Pool, pools_of
from chartgen.kube.manifests import name_of
from chartgen.kube.workloads import VENDOR_LABEL, Workload
from chartgen.tree.paths import Map, clone, distinct, ensure


def split(run: Run, workload: Workload, pool: Pool, plans: list[Planned], placement: str) -> None:
    """Split a DaemonSet by vendor. A node with two vendors goes to the first that is listed.

    A version without a GPU is kept only if `placement` is `auto`, and the DaemonSet does not
    already ask for a device.
    """
    keeps_one_without_gpu = placement == "auto" and not any(
        plan.request.held_device for plan in plans
    )
    if any(plan.fragment.nodes.terms for plan in plans):
        merge_required_terms(pool.spec)
    original = clone(workload.manifest)
    left_out_by_plan = [nodes_left_out(plan.fragment, pool) for plan in plans]
    # Terms for the nodes that no vendor has taken yet. At the start, empty means all nodes.
    remaining: list[Term] = []
    for plan, left_out in zip(plans, left_out_by_plan, strict=True):
        manifest, vendor_pool = workload.manifest, pool
        if keeps_one_without_gpu or remaining:
            manifest = _copy_for(original, plan.fragment.vendor)
            vendor_pool = pools_of(manifest, run.kinds)[0]
            run.claim_name(manifest, fingerprint=workload.id)
            workload.copies.append(manifest)
        pod = PodEdit(run, workload, manifest, vendor_pool, plan)
        grant_access(pod)
        _keep_on_vendor_nodes(pod, remaining)
        labels = _labels_in_use(pod)
        if labels:
            left_out = [with_no_label(labels), *left_out]
        remaining = _intersection(remaining or [[]], left_out)
        if keeps_one_without_gpu:
            keys = ", ".join(label["key"] for label in labels) or "that you chose"
            pod.report("daemonset-split", name=name_of(manifest), labels=keys)
    if keeps_one_without_gpu:
        require_nodes(pool, remaining)
    workload.changed = True


def nodes_left_out(fragment: Fragment, pool: Pool) -> list[Term]:
    """List terms that together match the nodes excluded by a new nodeSelector or by the models."""
    existing = pool.spec.get("nodeSelector") or {}
    selector = fragment.plain_field("nodeSelector") or {}
    terms = []
    for key, value in sorted(selector.items()):
        if key not in existing:
            terms.append([{"key": key, "operator": "NotIn", "values": [value]}])
    _, without_model = terms_with_and_without_models(fragment.nodes.terms)
    return terms + without_model


def _keep_on_vendor_nodes(pod: PodEdit, remaining: list[Term]) -> None:
    """Require the vendor's nodes and models, among the nodes that no earlier vendor has taken."""
    with_model, _ = terms_with_and_without_models(pod.fragment.nodes.terms)
    required = select_nodes(pod, with_model, on_vendor_nodes=True)
    if remaining:
        required.insert(1, remaining)
    for terms in required:
        require_nodes(pod.pool, terms)


def _labels_in_use(pod: PodEdit) -> list[Map]:
    """Give the vendor's node labels, or none if the pod's models already select its nodes."""
    if pod.fragment.nodes.terms and model_implies_vendor(pod):
        return []
    return pod.fields.get("nodeLabels", [])


def _intersection(first: list[Term], second: list[Term]) -> list[Term]:
    """List the terms for the nodes that meet one term of each list."""
    return [distinct(left + right) for left, right in product(first, second)]


def _copy_for(original: Map, vendor: str) -> Map:
    """Copy a DaemonSet for one vendor, with a name and a selector of its own."""
    copy: Map = clone(original)
    metadata = copy["metadata"]
    metadata["name"] = f"{name_of(original)}-{vendor}"
    # An original that was read from a cluster has an identity, which a new object cannot share.
    for key in ("uid", "resourceVersion"):
        metadata.pop(key, None)
    ensure(copy, "spec", "selector", "matchLabels")[VENDOR_LABEL] = vendor
    ensure(copy, "spec", "template", "metadata", "labels")[VENDOR_LABEL] = vendor
    return copy
