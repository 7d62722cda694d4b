"""Make one DaemonSet for each vendor's nodes, and keep a plain one for all the others."""

from chartgen.files.trees import Map, clone, ensure
from chartgen.gpu.access import grant_access
from chartgen.gpu.node_affinity import require_nodes
from chartgen.gpu.plan import Plan
from chartgen.gpu.pod_edit import PodEdit
from chartgen.gpu.run import Run
from chartgen.kube.kinds import Pool, pools_of
from chartgen.kube.manifests import name_of
from chartgen.kube.workloads import VENDOR_LABEL, Workload


def split(run: Run, workload: Workload, pool: Pool, plans: list[Plan], placement: str) -> None:
    """Split a DaemonSet. A node with two vendors goes to the first that is listed.

    One that asks for a device itself cannot run on other nodes, so it keeps no plain pod.
    """
    keeps_plain = placement == "auto" and not any(plan.own_count for plan in plans)
    original = clone(workload.manifest)
    taken: list[Map] = []
    for plan in plans:
        manifest, its_pool = workload.manifest, pool
        if keeps_plain or taken:
            manifest = _copy_for(original, plan.vendor)
            its_pool = pools_of(manifest, run.kinds)[0]
            run.claim_name(manifest)
            workload.copies.append(manifest)
        pod = PodEdit(run, workload, manifest, its_pool, plan)
        grant_access(pod)
        labels = plan.profile["nodeLabels"]
        require_nodes(its_pool, labels, taken)
        taken += labels
        if keeps_plain:
            keys = ", ".join(label["key"] for label in labels)
            pod.tell("daemonset-split", name=name_of(manifest), labels=keys)
    if keeps_plain:
        require_nodes(pool, [], taken)
    workload.changed = True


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
