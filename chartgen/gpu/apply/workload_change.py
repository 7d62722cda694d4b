"""Change a workload's chosen pools, and record its settings in the annotation chartgen/gpu."""

from chartgen.gpu.apply.pass_through import pass_through
from chartgen.gpu.apply.placement import place
from chartgen.gpu.plan.device_models import choose_models
from chartgen.gpu.plan.networks import choose_network
from chartgen.gpu.plan.request import describe, make_plan
from chartgen.gpu.plan.shares import choose_share
from chartgen.gpu.run import Run, as_list
from chartgen.gpu.targets import Choice
from chartgen.kube.shapes import check_pool
from chartgen.kube.workloads import MARKER, Workload
from chartgen.tree.paths import ensure


def change_workload(run: Run, workload: Workload, choices: list[Choice]) -> None:
    planned = []
    for choice in choices:
        pool, target = choice.pool, choice.target
        check_pool(workload, pool)
        vendors = as_list(target.get("vendor") or run.settings["vendor"])
        plans = []
        for vendor in vendors:
            plans.append(make_plan(run, workload, choice, vendor))
            choose_share(run, plans[-1])
            choose_models(run, plans[-1])
            choose_network(run, plans[-1])
        planned.append((pool, plans))
    marker = "; ".join(describe(pool, plans) for pool, plans in planned)
    if workload.marker:
        pass_through(run, workload, planned, marker)
        return
    for pool, plans in planned:
        place(run, workload, pool, plans)
    if workload.changed:
        for manifest in (workload.manifest, *workload.copies):
            ensure(manifest, "metadata", "annotations")[MARKER] = marker
