"""Change a workload's chosen pod templates, and record that in the annotation chartgen/gpu."""

from chartgen.gpu.apply.pass_through import pass_through
from chartgen.gpu.apply.placement import grant_and_place
from chartgen.gpu.apply.requesting import Planned, describe, plan_pool
from chartgen.gpu.run import Run, as_list
from chartgen.gpu.targets import Choice
from chartgen.kube.shapes import check_pool
from chartgen.kube.workloads import MARKER, Workload
from chartgen.tree.paths import ensure


def change_workload(run: Run, workload: Workload, choices: list[Choice]) -> None:
    """Give the chosen pod templates GPU access, in place.

    A workload that already has the annotation (`workload.marker`) is only checked against it.
    """
    by_pool = [_plan_vendors(run, workload, choice) for choice in choices]
    descriptions = []
    for choice, plans in zip(choices, by_pool, strict=True):
        descriptions.append(describe(choice.pool, [plan.fragment for plan in plans]))
    marker = "; ".join(descriptions)
    if workload.marker:
        pass_through(run, workload, by_pool, marker)
        return
    for plans in by_pool:
        grant_and_place(run, workload, plans[0].choice.pool, plans)
    if workload.changed:
        for manifest in (workload.manifest, *workload.copies):
            ensure(manifest, "metadata", "annotations")[MARKER] = marker


def _plan_vendors(run: Run, workload: Workload, choice: Choice) -> list[Planned]:
    check_pool(workload, choice.pool)
    vendors = as_list(choice.target.get("vendor") or run.settings["vendor"])
    return [plan_pool(run, workload, choice, vendor) for vendor in vendors]
