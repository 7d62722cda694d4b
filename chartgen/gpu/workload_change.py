"""Change one workload: in place, or as one DaemonSet for each kind of node."""

from chartgen.files.trees import Map, clone, ensure
from chartgen.gpu.access import grant_access, record_class
from chartgen.gpu.placement import require_nodes, resolve_placement
from chartgen.gpu.plan import Plan, describe, make_plan
from chartgen.gpu.pod_edit import PodEdit
from chartgen.gpu.run import Run, as_list
from chartgen.gpu.targets import Choice
from chartgen.gpu.workload_checks import check_pool
from chartgen.kube.kinds import Pool, pools_of
from chartgen.kube.manifests import name_of
from chartgen.kube.workloads import MARKER, VENDOR_LABEL, Workload


def change_workload(run: Run, workload: Workload, choices: list[Choice]) -> None:
    planned = []
    for pool, target in choices:
        check_pool(run, workload, pool)
        vendors = as_list(target.get("vendor") or run.settings["vendor"])
        planned.append((pool, [make_plan(run, workload, pool, target, each) for each in vendors]))
    marker = "; ".join(describe(pool, plans) for pool, plans in planned)
    if workload.marker:
        _pass_through(run, workload, planned, marker)
        return
    for pool, plans in planned:
        placement = resolve_placement(run, workload, plans)
        if workload.is_daemonset and placement != "any":
            _spread(run, workload, pool, plans, keep_plain=placement == "split")
        else:
            pod = PodEdit(run, workload, workload.manifest, pool, plans[0])
            _change_in_place(pod, on_vendor_nodes=placement == "gpuNodes")
    if workload.changed:
        for manifest in (workload.manifest, *workload.copies):
            ensure(manifest, "metadata", "annotations")[MARKER] = marker


def _pass_through(
    run: Run, workload: Workload, planned: list[tuple[Pool, list[Plan]]], marker: str
) -> None:
    if workload.marker != marker:
        raise run.error(
            "already-rendered", workload=workload.id, recorded=workload.marker, wanted=marker
        )
    for pool, plans in planned:
        for plan in plans:
            record_class(PodEdit(run, workload, workload.manifest, pool, plan))
    run.tell("passed-through", workload=workload.id)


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


def _spread(
    run: Run, workload: Workload, pool: Pool, plans: list[Plan], *, keep_plain: bool
) -> None:
    """A node with two vendors goes to the first listed, so each excludes those before it."""
    original = clone(workload.manifest)
    taken: list[Map] = []
    for plan in plans:
        manifest, its_pool = workload.manifest, pool
        if keep_plain or taken:
            manifest = _copy_for(run, original, plan.vendor)
            its_pool = pools_of(manifest, run.kinds)[0]
            workload.copies.append(manifest)
        pod = PodEdit(run, workload, manifest, its_pool, plan)
        grant_access(pod)
        labels = plan.profile["nodeLabels"]
        require_nodes(its_pool, labels, taken)
        taken += labels
        if keep_plain:
            keys = ", ".join(label["key"] for label in labels)
            pod.tell("daemonset-split", name=name_of(manifest), labels=keys)
    if keep_plain:
        require_nodes(pool, [], taken)
    workload.changed = True


def _copy_for(run: Run, original: Map, vendor: str) -> Map:
    copy: Map = clone(original)
    metadata = copy["metadata"]
    metadata["name"] = run.derived_name(f"{name_of(original)}-{vendor}")
    # An original that was read from a cluster has an identity, which a new object cannot share.
    for key in ("uid", "resourceVersion"):
        metadata.pop(key, None)
    ensure(copy, "spec", "selector", "matchLabels")[VENDOR_LABEL] = vendor
    ensure(copy, "spec", "template", "metadata", "labels")[VENDOR_LABEL] = vendor
    return copy
