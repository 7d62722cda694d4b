"""Decide which pools of which workloads get GPU access, and by which entry of `targets`."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from chartgen.diagnostics import NOWHERE, abridged
from chartgen.gpu.run import Run
from chartgen.gpu.suggestions import suggest_by_start
from chartgen.kube.kinds import Pool
from chartgen.kube.manifests import namespace_of
from chartgen.kube.names import glob_matches
from chartgen.kube.workloads import Workload
from chartgen.settings.types import ProfileData, Target

_MOST_LISTED = 20


class Choice(NamedTuple):
    """A pool that gets GPU access, and the target that chose it."""

    pool: Pool
    target: Target
    is_lifted: bool = False  # It had GPU access, which the lift has taken out.
    keeps_devices: bool = False  # The lift left it slices or claims that no setting could give it.
    cdi_device: str = ""  # The one that it had. A target has no key for this.
    profile: ProfileData | None = None  # In place of the vendor's, where the pool needs less.
    had_device: bool = False  # It held one before the lift.
    models: Sequence[str] = ()  # Those that its own rules name, which the lift has left.


def match_targets(run: Run, workloads: Sequence[Workload]) -> list[tuple[Workload, list[Choice]]]:
    targets = run.settings["targets"]
    check_kinds(run, targets)
    if not targets and not all(workload.marker for workload in workloads):
        originals = {(w.original_id, namespace_of(w.manifest)) for w in workloads}
        if len(originals) > 1:
            raise run.error("ambiguous-target", found=listing(workloads))
    chosen = []
    for workload in workloads:
        if choices := _choices(run, workload, targets or [{"match": "*"}]):
            chosen.append((workload, choices))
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


def is_everything(pattern: str) -> bool:
    """Say whether a pattern has only stars, as `*` and `*/*/*` have."""
    return not pattern.strip("*/")


def names_a_pool(pattern: str) -> bool:
    return pattern.count("/") == 2


def listing(workloads: Iterable[Workload]) -> str:
    names = [workload.pool_id(pool) for workload in workloads for pool in workload.pools]
    return abridged(names, _MOST_LISTED) or "none"


def _choices(run: Run, workload: Workload, targets: Sequence[Target]) -> list[Choice]:
    """Give each pool its first matching target. Of several pools, a target must say which."""
    choices = []
    run.place = workload.place
    for pool in workload.pools:
        matching = (t for t in targets if matches(t["match"], workload.original_id, pool.name))
        if target := next(matching, None):
            takes_all = run.settings["targets"] and is_everything(target["match"])
            if len(workload.pools) > 1 and not (names_a_pool(target["match"]) or takes_all):
                raise run.error("ambiguous-target", found=listing([workload]))
            choices.append(Choice(pool, target))
    run.place = NOWHERE
    return choices


def check_kinds(run: Run, targets: Sequence[Target]) -> None:
    known = list(dict.fromkeys(entry["kind"] for entry in run.kinds))
    for target in targets:
        kind = target["match"].split("/")[0]
        if "*" not in kind and kind not in known:
            advice = suggest_by_start(kind, known)
            raise run.error("unknown-kind", match=target["match"], advice=advice)
