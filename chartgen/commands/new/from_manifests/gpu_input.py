"""The GPUs that the input has, in the form that the chart's builder needs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from chartgen.commands.new.from_manifests.moves.recording import record_moves
from chartgen.commands.new.from_manifests.moves.trials import PoolKey, Trials
from chartgen.diagnostics import Diagnostic, diagnostic
from chartgen.files.yaml import Document
from chartgen.gpu.lift.traits import VendorTraits
from chartgen.kube.manifests import all_objects, is_hook, object_id
from chartgen.kube.unknown_kinds import device_requests
from chartgen.settings.profiles import Profile
from chartgen.settings.types import Target
from chartgen.tree.paths import Map


class KeptParts(NamedTuple):
    """What no setting can express of a workload's GPU, in a chart that is not exact."""

    keeps_devices: bool  # It holds slices or claims that no setting could give it.
    cdi_device: str
    without_vendor: Map  # The workload with all of its vendor taken out.
    traits: VendorTraits


class GpuInput(NamedTuple):
    """The maps are by the id of a workload in `documents`."""

    documents: list[Document]  # The objects that get templates.
    targets: dict[int, dict[str, Target]]  # The settings of each pool with a GPU, by its name.
    expected: list[Map]  # What the chart must render.
    diagnostics: list[Diagnostic]
    moves: Mapping[PoolKey, list[Map]] = {}  # Only in an exact chart.
    kept_parts: Mapping[int, KeptParts] = {}  # Only in any other.


def as_written(documents: Sequence[Document], profiles: Mapping[str, Profile]) -> GpuInput:
    """Leave every object as it is, and record how its GPU can move."""
    trials = Trials(documents, profiles)
    targets: dict[int, dict[str, Target]] = {}
    for (workload, pool), choice in trials.choices.items():
        targets.setdefault(workload, {})[pool] = choice.target
    said = [*hook_warnings(documents, profiles), *trials.diagnostics]
    moves = record_moves(trials, profiles) if targets else {}
    return GpuInput(list(documents), targets, all_objects(documents), said, moves)


def hook_warnings(
    documents: Sequence[Document], profiles: Mapping[str, Profile]
) -> list[Diagnostic]:
    """Name the hooks that have a GPU, since a chart's engine passes over them."""
    data = {name: profile.data for name, profile in profiles.items()}
    return [
        diagnostic("hook-keeps-gpu", each.place, object=object_id(each.data))
        for each in documents
        if is_hook(each.data) and device_requests(each.data, data)
    ]
