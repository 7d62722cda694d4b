"""Make one DaemonSet for each vendor's nodes, and keep a plain one for all the others."""

from chartgen.gpu.apply.access import grant_access
from chartgen.gpu.apply.node_choice import model_implies_vendor, terms_for
from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.gpu.apply.requesting import Planned
from chartgen.gpu.node_affinity import (
    Term,
    merge_own_terms,
    require_nodes,
    with_no_label,
)
from chartgen.gpu.plan.fragment import Fragment
from chartgen.gpu.plan.narrowing import parted_by_model
from chartgen.gpu.run import Run
from chartgen.kube.kinds import Pool, pools_of
from chartgen.kube.manifests import name_of
from chartgen.kube.workloads import VENDOR_LABEL, Workload
from chartgen.tree.paths import Map, clone, ensure


def split(run: Run, workload: Workload, pool: Pool, plans: list[Planned], placement: str) -> None:
    """Split a DaemonSet. A node with two vendors goes to the first that is listed.

    One that asks for a device itself cannot run on other nodes, so it keeps no plain pod.
    """
    keeps_plain = placement == "auto" and not any(plan.request.own for plan in plans)
    if any(plan.fragment.nodes.terms for plan in plans):
        merge_own_terms(pool.spec)
    original = clone(workload.manifest)
    left_out = [nodes_left_out(plan.fragment, pool) for plan in plans]
    elsewhere: list[Term] = []  # The nodes that no vendor has taken so far.
    for plan, narrowed_away in zip(plans, left_out, strict=True):
        manifest, its_pool = workload.manifest, pool
        if keeps_plain or elsewhere:
            manifest = _copy_for(original, plan.fragment.vendor)
            its_pool = pools_of(manifest, run.kinds)[0]
            run.claim_name(manifest, likeness=workload.id)
            workload.copies.append(manifest)
        pod = PodEdit(run, workload, manifest, its_pool, plan)
        grant_access(pod)
        labels = plan.fragment.fields.get("nodeLabels", [])
        wanted = terms_for(pod, parted_by_model(plan.fragment.nodes.terms)[0], on_vendor_nodes=True)
        for terms in filter(None, (*wanted[:1], elsewhere, *wanted[1:])):
            require_nodes(its_pool, terms)
        goes_by_labels = labels and not (plan.fragment.nodes.terms and model_implies_vendor(pod))
        not_here = [with_no_label(labels), *narrowed_away] if goes_by_labels else narrowed_away
        elsewhere = [[*before, *term] for before in elsewhere or [[]] for term in not_here]
        if keeps_plain:
            keys = ", ".join(label["key"] for label in labels if goes_by_labels) or "that you chose"
            pod.tell("daemonset-split", name=name_of(manifest), labels=keys)
    if keeps_plain:
        require_nodes(pool, elsewhere)
    workload.changed = True


def nodes_left_out(fragment: Fragment, pool: Pool) -> list[Term]:
    """List terms that between them match each node that a selector or a model narrows away."""
    own = pool.spec.get("nodeSelector") or {}
    selector = sorted((fragment.plain_field("nodeSelector") or {}).items())
    terms = [[{"key": k, "operator": "NotIn", "values": [v]}] for k, v in selector if k not in own]
    return [*terms, *parted_by_model(fragment.nodes.terms)[1]]


def _copy_for(original: Map, vendor: str) -> Map:
    copy: Map = clone(original)
    metadata = copy["metadata"]
    metadata["name"] = f"{name_of(original)}-{vendor}"
    # An original that was read from a cluster has an identity, which a new object cannot share.
    for key in ("uid", "resourceVersion"):
        metadata.pop(key, None)
    ensure(copy, "spec", "selector", "matchLabels")[VENDOR_LABEL] = vendor
    ensure(copy, "spec", "template", "metadata", "labels")[VENDOR_LABEL] = vendor
    return copy
