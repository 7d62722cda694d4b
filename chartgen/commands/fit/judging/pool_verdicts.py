"""Record, for one pod template, whether its pods fit each node, node group and node pool.

`chartgen fit` makes its tables and warnings from these verdicts. It also finds each workload's GPU
vendor here, because a DaemonSet for AMD that fits nowhere is no error if there are no AMD nodes.

An argument called `pool` is one pod template with its verdicts, and never a node pool.
"""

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
    """What one pod template asks for, and a verdict of "fits", "no" or "unknown" for each Host.

    A Host is a node, a node group or a node pool. `fits` lists every Host, whatever its verdict.
    """

    demand: Demand
    fits: Sequence[tuple[Host, Fit]]
    claimed: Mapping[str, int]  # DRA devices for each pod, by class.

    @property
    def devices(self) -> dict[str, Fraction]:
        """The devices that one pod asks for, by resource name or by DeviceClass."""
        claimed = {name: Fraction(count) for name, count in self.claimed.items()}
        return self.demand.devices | claimed

    @cached_property
    def usable(self) -> list[tuple[Host, Fit]]:
        """The hosts that the pods fit, or may fit."""
        return [(host, fit) for host, fit in self.fits if fit.verdict != "no"]


def siblings_of(pool: PoolVerdicts, pools: Sequence[PoolVerdicts]) -> list[PoolVerdicts]:
    """List the pod templates that come from the same original workload, including `pool`.

    `chartgen render` can split the DaemonSet `agent` into a copy for each GPU vendor, such as
    `agent-amd`, and keep `agent` for the nodes without GPUs. Given either, this lists both.
    """

    def original_workload(candidate: PoolVerdicts) -> tuple[str, object]:
        workload = candidate.demand.workload
        return workload.original_id, dig(workload.manifest, "metadata", "namespace")

    original = original_workload(pool)
    return [candidate for candidate in pools if original_workload(candidate) == original]


def vendor_of(
    pool: PoolVerdicts, pools: Sequence[PoolVerdicts], profiles: Mapping[str, ProfileData]
) -> str | None:
    """Name the GPU vendor whose devices the pods of `pool` use, or return None if they use none.

    `pools` has every pod template of the input, to show whether a DaemonSet has been split.
    """
    demand = pool.demand
    workload = demand.workload
    if label := dig(workload.manifest, "spec", "selector", "matchLabels", VENDOR_LABEL):
        return str(label)
    # chartgen's annotation names a vendor even on the original of a split, which has no GPU.
    if vendor_match := re.search(r"vendor=([^, ]+)", str(workload.marker or "")):
        copy_id = f"{workload.id}-{vendor_match[1]}"
        is_split = any(sibling.demand.id == copy_id for sibling in siblings_of(pool, pools))
        return None if is_split else vendor_match[1]
    for vendor, profile in profiles.items():
        if any(is_device_of(name, profile) for name in pool.devices):
            return vendor
    return None
