"""Give one pool GPU access on the right nodes."""

from chartgen.gpu.apply.access import grant_access
from chartgen.gpu.apply.advice import advise_on_any_node
from chartgen.gpu.apply.custom_kinds import check_feature_flags
from chartgen.gpu.apply.node_choice import terms_for
from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.gpu.apply.requesting import Planned
from chartgen.gpu.apply.split import nodes_left_out, split
from chartgen.gpu.node_affinity import require_nodes
from chartgen.gpu.run import Run
from chartgen.kube.kinds import Pool
from chartgen.kube.pod_views import add_twin
from chartgen.kube.workloads import Workload
from chartgen.tree.paths import clone


def place(run: Run, workload: Workload, pool: Pool, plans: list[Planned]) -> None:
    """Change the pool in place, or split a DaemonSet. There is one plan for each vendor."""
    placement = _placement(run, workload, pool, plans)
    if workload.is_daemonset and placement != "any":
        split(run, workload, pool, plans, placement)
    else:
        pod = PodEdit(run, workload, workload.manifest, pool, plans[0])
        _change_in_place(pod, on_vendor_nodes=placement == "gpuNodes")


def _placement(run: Run, workload: Workload, pool: Pool, plans: list[Planned]) -> str:
    """Settle the placement. It stays `auto` only for a DaemonSet that can be split."""
    first = plans[0].request
    placement: str = first.setting("placement")
    if len(plans) > 1 and (placement == "any" or not workload.is_daemonset):
        raise run.error("vendor-list", workload=first.id)
    has_nodes = [
        plan.fragment.fields.get("nodeLabels")
        or (workload.is_daemonset and nodes_left_out(plan.fragment, pool))
        for plan in plans
    ]
    if placement == "auto":
        if len(plans) == 1 and not has_nodes[0]:
            placement = "any"
        elif not workload.is_daemonset:
            placement = "gpuNodes" if first.access == "host" else "any"
    for plan, knows_its_nodes in zip(plans, has_nodes, strict=True):
        if placement != "any" and not knows_its_nodes:
            raise run.error("no-node-labels", workload=first.id, vendor=plan.fragment.vendor)
    return placement


def _change_in_place(pod: PodEdit, *, on_vendor_nodes: bool) -> None:
    before = clone(pod.pool.holder)
    spec_before = {field: value for field, value in pod.spec.items() if value}
    grant_access(pod)
    # Under DRA the claim finds the model, unless it is the pod's own claim.
    with_model = [] if pod.fragment.access == "dra" and not pod.own else pod.fragment.nodes.terms
    for terms in terms_for(pod, with_model, on_vendor_nodes=on_vendor_nodes):
        if not pod.supports("affinity"):
            break
        advice = pod.pool.rule.get("affinityAdvice")
        if advice and not pod.spec.get("affinity"):
            pod.tell("affinity-replaces-default", advice=advice)
        require_nodes(pod.pool, terms)
    view = pod.pool.rule.get("view", {})
    if "twin" in view and add_twin(view, pod.pool.holder):
        pod.tell("launcher-is-a-node")
    if not on_vendor_nodes:
        advise_on_any_node(pod)
    check_feature_flags(pod, spec_before)
    # The lift has already given a limit its new name, which may be all that the profile adds.
    is_renamed = pod.choice.is_lifted and (pod.own or pod.choice.profile)
    if pod.pool.holder == before and not is_renamed:
        pod.tell("nothing-added")
    else:
        pod.workload.changed = True
