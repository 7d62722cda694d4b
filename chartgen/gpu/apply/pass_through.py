"""Leave a workload that an earlier rendering marked as it is, if it has the wanted settings."""

from chartgen.gpu.apply.pod_edit import PodEdit
from chartgen.gpu.apply.requesting import Planned
from chartgen.gpu.run import Run
from chartgen.gpu.runtime_class import note_class
from chartgen.kube.workloads import Workload


def pass_through(run: Run, workload: Workload, by_pool: list[list[Planned]], wanted: str) -> None:
    if workload.marker != wanted:
        raise run.error(
            "already-rendered", workload=workload.id, recorded=workload.marker, wanted=wanted
        )
    for plans in by_pool:
        for plan in plans:
            note_class(PodEdit(run, workload, workload.manifest, plan.choice.pool, plan))
    run.tell("passed-through", workload=workload.id)
