"""Give one pod template (a `Pool`) GPU access, and keep its pods on the right nodes.

The setting `placement` is `gpuNodes` for only the vendor's nodes, `any` for no such rule, or
`auto`, which splits a DaemonSet into versions with and without a GPU.
"""

from chartgen.gpu.apply.access import grant_access
from chartgen.gpu.apply.advice import advise_on_any_node
from chartgen.gpu.apply.custom_kinds import check_feature_flags
from chartgen.gpu.apply.node_choice import select_nodes
from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.gpu.apply.requesting import Planned
from chartgen.gpu.apply.split import nodes_left_out, split
from chartgen.gpu.node_affinity import require_nodes
from chartgen.gpu.run import Run
from chartgen.kube.kinds import Pool
from chartgen.kube.pod_views import add_twin
from chartgen.kube.workloads import Workload
from chartgen.tree.paths import clone


def grant_and_place(run: Run, workload: Workload, pool: Pool, plans: list[Planned]) -> None:
    """Edit the pod template, or split a DaemonSet into one per vendor. Each vendor has one plan."""
    placement = _placement(run, workload, pool, plans)
    if workload.is_daemonset and placement != "any":
        split(run, workload, pool, plans, placement)
    else:
        pod = PodEdit(run, workload, workload.manifest, pool, plans[0])
        _change_in_place(pod, on_vendor_nodes=placement == "gpuNodes")


def _placement(run: Run, workload: Workload, pool: Pool, plans: list[Planned]) -> str:
    """Resolve and check the placement. It stays `auto` only for a DaemonSet that can be split."""
    first = plans[0].request
    placement: str = first.setting("placement")
    if len(plans) > 1 and (placement == "any" or not workload.is_daemonset):
        raise run.error("vendor-list", workload=first.id)
    unplaceable = [plan for plan in plans if not _can_find_nodes(workload, pool, plan)]
    if placement == "auto":
        if len(plans) == 1 and unplaceable:
            placement = "any"
        elif not workload.is_daemonset:
            placement = "gpuNodes" if first.access == "host" else "any"
    if placement != "any" and unplaceable:
        raise run.error("no-node-labels", workload=first.id, vendor=unplaceable[0].fragment.vendor)
    return placement


def _can_find_nodes(workload: Workload, pool: Pool, plan: Planned) -> bool:
    """Say whether anything tells the vendor's nodes from the others."""
    if plan.fragment.fields.get("nodeLabels"):
        return True
    return workload.is_daemonset and bool(nodes_left_out(plan.fragment, pool))


def _change_in_place(pod: PodEdit, *, on_vendor_nodes: bool) -> None:
    before = clone(pod.pool.holder)
    spec_before = {field: value for field, value in pod.spec.items() if value}
    grant_access(pod)
    # A DRA claim from chartgen selects the model, so no node rule is needed. A claim that the pod
    # already had may not.
    claim_finds_model = pod.fragment.access == "dra" and not pod.held_device
    model_terms = [] if claim_finds_model else pod.fragment.nodes.terms
    for terms in select_nodes(pod, model_terms, on_vendor_nodes=on_vendor_nodes):
        if not pod.supports("affinity"):
            break
        advice = pod.pool.rule.get("affinityAdvice")
        if advice and not pod.spec.get("affinity"):
            pod.report("affinity-replaces-default", advice=advice)
        require_nodes(pod.pool, terms)
    # A "twin" is a second pod, such as a launcher, that needs the same patches.
    view = pod.pool.rule.get("view", {})
    if "twin" in view and add_twin(view, pod.pool.holder):
        pod.report("launcher-is-a-node")
    if not on_vendor_nodes:
        advise_on_any_node(pod)
    check_feature_flags(pod, spec_before)
    # `--replace` has already renamed the limit, so the pod counts as changed even if nothing was
    # added here.
    is_renamed = pod.choice.is_lifted and (pod.held_device or pod.choice.profile)
    if pod.pool.holder == before and not is_renamed:
        pod.report("nothing-added")
    else:
        pod.workload.changed = True
