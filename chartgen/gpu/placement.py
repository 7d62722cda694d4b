"""Give one pool GPU access on the right nodes."""

from chartgen.files.trees import clone
from chartgen.gpu.access import grant_access
from chartgen.gpu.node_affinity import require_nodes
from chartgen.gpu.plan import Plan
from chartgen.gpu.pod_edit import PodEdit
from chartgen.gpu.run import Run
from chartgen.gpu.split import split
from chartgen.kube.kinds import Pool
from chartgen.kube.workloads import Workload


def place(run: Run, workload: Workload, pool: Pool, plans: list[Plan]) -> None:
    """Change the pool in place, or split a DaemonSet. There is one plan for each vendor."""
    placement = _placement(run, workload, plans)
    if workload.is_daemonset and placement != "any":
        split(run, workload, pool, plans, placement)
    else:
        pod = PodEdit(run, workload, workload.manifest, pool, plans[0])
        _change_in_place(pod, on_vendor_nodes=placement == "gpuNodes")


def _placement(run: Run, workload: Workload, plans: list[Plan]) -> str:
    """Settle the placement. It stays `auto` only for a DaemonSet that can be split."""
    first = plans[0]
    placement: str = first.target.get("placement") or run.settings["placement"]
    if len(plans) > 1 and (placement == "any" or not workload.is_daemonset):
        raise run.error("vendor-list", workload=first.id)
    if placement == "auto":
        if len(plans) == 1 and not first.profile.get("nodeLabels"):
            placement = "any"
        elif not workload.is_daemonset:
            placement = "gpuNodes" if first.access == "host" else "any"
    for plan in plans:
        if placement != "any" and not plan.profile.get("nodeLabels"):
            raise run.error("no-node-labels", workload=plan.id, vendor=plan.vendor)
    return placement


def _change_in_place(pod: PodEdit, *, on_vendor_nodes: bool) -> None:
    before = clone(pod.pool.holder)
    grant_access(pod)
    if on_vendor_nodes:
        advice = pod.pool.rule.get("affinityAdvice")
        if advice and not pod.spec.get("affinity"):
            pod.tell("affinity-replaces-default", advice=advice)
        require_nodes(pod.pool, pod.profile["nodeLabels"], [])
    if pod.pool.holder == before:
        pod.tell("nothing-added")
    else:
        pod.workload.changed = True
