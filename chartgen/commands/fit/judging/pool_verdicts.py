"""One pool of pods with its verdicts, and its place among the others."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from chartgen.commands.fit.fleet.hosts import Fit, Host
from chartgen.commands.fit.pods.demand import Demand
from chartgen.kube.held_devices import is_device_of
from chartgen.kube.workloads import VENDOR_LABEL
from chartgen.settings.types import ProfileData
from chartgen.tree.paths import dig


@dataclass
class PoolVerdicts:
    demand: Demand
    fits: Sequence[tuple[Host, Fit]]
    claimed: Mapping[str, int]  # DRA devices for each pod, by class.

    @property
    def devices(self) -> dict[str, Fraction]:
        return {**self.demand.devices, **{k: Fraction(v) for k, v in self.claimed.items()}}

    @cached_property
    def usable(self) -> list[tuple[Host, Fit]]:
        return [(host, fit) for host, fit in self.fits if fit.verdict != "no"]


def siblings_of(pool: PoolVerdicts, everyone: Sequence[PoolVerdicts]) -> list[PoolVerdicts]:
    """The DaemonSets of one split, this one among them."""

    def key(each: PoolVerdicts) -> tuple[str, object]:
        workload = each.demand.workload
        return workload.original_id, dig(workload.manifest, "metadata", "namespace")

    own = key(pool)
    return [each for each in everyone if key(each) == own]


def vendor_of(
    pool: PoolVerdicts, everyone: Sequence[PoolVerdicts], profiles: Mapping[str, ProfileData]
) -> str | None:
    """Whose devices the pods are for; None for plain pods, such as a split's original."""
    demand = pool.demand
    workload = demand.workload
    if own := dig(workload.manifest, "spec", "selector", "matchLabels", VENDOR_LABEL):
        return str(own)
    if marked := re.search(r"vendor=([^, ]+)", str(workload.marker or "")):
        copy = f"{workload.id}-{marked[1]}"
        is_split = any(each.demand.id == copy for each in siblings_of(pool, everyone))
        return None if is_split else marked[1]
    holders = (n for n, p in profiles.items() if any(is_device_of(d, p) for d in pool.devices))
    return next(holders, None)
