"""Leave a workload unchanged if an earlier `chartgen render` gave it the wanted GPU access."""

from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.gpu.apply.requesting import Planned
from chartgen.gpu.run import Run
from chartgen.gpu.runtime_class import record_class_use
from chartgen.kube.workloads import Workload


def pass_through(run: Run, workload: Workload, by_pool: list[list[Planned]], wanted: str) -> None:
    """Record the RuntimeClasses that the workload uses, and note that it stays unchanged.

    `wanted` is the `chartgen/gpu` annotation that this run would write. Raises if the workload's
    annotation differs.
    """
    if workload.marker != wanted:
        raise run.error(
            "already-rendered", workload=workload.id, recorded=workload.marker, wanted=wanted
        )
    for plans in by_pool:
        for plan in plans:
            record_class_use(PodEdit(run, workload, workload.manifest, plan.choice.pool, plan))
    run.report("passed-through", workload=workload.id)
