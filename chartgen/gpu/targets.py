"""Decide which pod templates get GPU access, by the setting `targets`.

Each target has a pattern such as `Deployment/web-*`. Where a workload has several pod templates,
which the code calls pools, a third part picks one: `RayCluster/train/head`.
"""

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
    is_lifted: bool = False  # The pod had GPU access, which `--replace` has removed.
    keeps_devices: bool = False  # The pod keeps slices or claims that no setting could recreate.
    cdi_device: str = ""  # The CDI device that it had. A target has no key for this.
    profile: ProfileData | None = None  # A reduced profile to use instead of the vendor's.
    had_device: bool = False  # The pod held a device before `--replace`.
    models: Sequence[str] = ()  # The models that its remaining node rules name.


def match_targets(run: Run, workloads: Sequence[Workload]) -> list[tuple[Workload, list[Choice]]]:
    """List the workloads that the targets match, each with its chosen pools.

    Without targets, this chooses the only workload. Several are an error, unless an earlier
    `render` has annotated them all (`workload.marker`).
    """
    targets = run.settings["targets"]
    check_kinds(run, targets)
    if not targets and not all(workload.marker for workload in workloads):
        originals = {
            (workload.original_id, namespace_of(workload.manifest)) for workload in workloads
        }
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
        if not any(_matches_a_pool(target, workload) for workload in workloads):
            run.report("target-unmatched", match=target["match"], found=listing(workloads))


def _matches_a_pool(target: Target, workload: Workload) -> bool:
    return any(matches(target["match"], workload.original_id, pool.name) for pool in workload.pools)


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
    """Name the workloads' pools for a message."""
    names: list[str] = []
    for workload in workloads:
        names.extend(workload.pool_id(pool) for pool in workload.pools)
    return abridged(names, _MOST_LISTED) or "none"


def _choices(run: Run, workload: Workload, targets: Sequence[Target]) -> list[Choice]:
    """Pair each pool with its first matching target.

    If the workload has several pools, that target must name the pool or match everything.
    """
    choices = []
    run.place = workload.place
    for pool in workload.pools:
        for target in targets:
            pattern = target["match"]
            if not matches(pattern, workload.original_id, pool.name):
                continue
            takes_all = run.settings["targets"] and is_everything(pattern)
            if len(workload.pools) > 1 and not (names_a_pool(pattern) or takes_all):
                raise run.error("ambiguous-target", found=listing([workload]))
            choices.append(Choice(pool, target))
            break
    run.place = NOWHERE
    return choices


def check_kinds(run: Run, targets: Sequence[Target]) -> None:
    """Raise if a target names a kind of workload that is not known."""
    known = list(dict.fromkeys(entry["kind"] for entry in run.kinds))
    for target in targets:
        kind = target["match"].split("/")[0]
        if "*" not in kind and kind not in known:
            advice = suggest_by_start(kind, known)
            raise run.error("unknown-kind", match=target["match"], advice=advice)
