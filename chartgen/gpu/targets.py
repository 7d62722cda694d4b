"""Decide which pools of which workloads get GPU access, and by which entry of `targets`."""

from collections.abc import Iterable, Sequence

from chartgen.diagnostics import abridged
from chartgen.files.trees import Map, dig
from chartgen.gpu.run import Run
from chartgen.gpu.suggestions import suggest_by_start
from chartgen.kube.kinds import Pool
from chartgen.kube.names import glob_matches
from chartgen.kube.workloads import Workload

Choice = tuple[Pool, Map]
_MOST_LISTED = 20


def match_targets(run: Run, workloads: Sequence[Workload]) -> list[tuple[Workload, list[Choice]]]:
    targets = run.settings["targets"]
    check_kinds(run, targets)
    if not targets and not all(workload.marker for workload in workloads):
        originals = {(w.original_id, dig(w.manifest, "metadata", "namespace")) for w in workloads}
        if len(originals) > 1:
            raise run.error("ambiguous-target", found=listing(workloads))
    chosen = [
        (workload, choices)
        for workload in workloads
        if (choices := _choices(run, workload, targets or [{"match": "*"}]))
    ]
    if not chosen and not any(workload.marker for workload in workloads):
        raise run.no_workload(listing(workloads))
    check_matched(run, workloads)
    return chosen


def check_matched(run: Run, workloads: Sequence[Workload]) -> None:
    """Warn about each target that matches nothing."""
    for target in run.settings["targets"]:
        pools = ((w, pool) for w in workloads for pool in w.pools)
        if not any(matches(target["match"], w.original_id, pool.name) for w, pool in pools):
            run.tell("target-unmatched", match=target["match"], found=listing(workloads))


def matches(pattern: str, workload_id: str, pool_name: str) -> bool:
    """Say whether a target's pattern matches a pool."""
    subject = f"{workload_id}/{pool_name}" if names_a_pool(pattern) else workload_id
    return glob_matches(pattern, subject)


def names_a_pool(pattern: str) -> bool:
    return pattern.count("/") == 2


def listing(workloads: Iterable[Workload]) -> str:
    names = [workload.pool_id(pool) for workload in workloads for pool in workload.pools]
    return abridged(names, _MOST_LISTED) or "none"


def _choices(run: Run, workload: Workload, targets: Sequence[Map]) -> list[Choice]:
    choices = []
    for pool in workload.pools:
        for target in targets:
            if matches(target["match"], workload.original_id, pool.name):
                if len(workload.pools) > 1 and not names_a_pool(target["match"]):
                    run.place = workload.place
                    raise run.error("ambiguous-target", found=listing([workload]))
                choices.append((pool, target))
                break
    return choices


def check_kinds(run: Run, targets: Sequence[Map]) -> None:
    known = list(dict.fromkeys(entry["kind"] for entry in run.kinds))
    for target in targets:
        kind = target["match"].split("/")[0]
        if "*" not in kind and kind not in known:
            advice = suggest_by_start(kind, known)
            raise run.error("unknown-kind", match=target["match"], advice=advice)
