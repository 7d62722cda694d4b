"""For `new --from`, read which pods in the manifests have a GPU, and with which settings.

The chart will offer GPU values for those pods, with their present vendor as the default.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from chartgen.chart.compile.lift_trials import Change, Trials
from chartgen.commands.new.from_manifests.layout import ObjectLayout
from chartgen.diagnostics import Diagnostic, diagnostic
from chartgen.files.yaml import Document
from chartgen.kube.manifests import is_hook, object_id
from chartgen.kube.unknown_kinds import device_requests
from chartgen.settings.profiles import Profile
from chartgen.settings.types import Target
from chartgen.tree.paths import Map


class GpuInput(NamedTuple):
    documents: Sequence[Document]
    # The settings of each pod template with a GPU, by `id(workload)` and then by its name.
    targets: dict[int, dict[str, Target]]
    objects: dict[str, Map]  # The GPU workloads and related objects, by template name.
    droppable: list[str]  # The templates whose objects are dropped when GPU access is off.
    diagnostics: list[Diagnostic]


def read_gpus(
    documents: Sequence[Document],
    layout: Mapping[int, ObjectLayout],
    profiles: Mapping[str, Profile],
) -> GpuInput:
    """Find the pods that have a GPU, and work out which settings their fields amount to."""
    by_file = {
        layout[id(document.data)].file.removeprefix("templates/"): document
        for document in documents
    }
    trials = Trials(by_file, profiles)
    targets: dict[int, dict[str, Target]] = {}
    for key, choice in trials.choices.items():
        targets.setdefault(id(by_file[key.file].data), {})[key.pool] = choice.target
    droppable: set[str] = set()
    for outcome in trials.outcomes(Change(is_off=True)).values():
        droppable.update(f"templates/{file}" for file in outcome.drops)
    diagnostics = [*_hook_warnings(documents, profiles), *trials.diagnostics]
    return GpuInput(documents, targets, trials.needed_objects(), sorted(droppable), diagnostics)


def _hook_warnings(
    documents: Sequence[Document], profiles: Mapping[str, Profile]
) -> list[Diagnostic]:
    """Warn about each Helm hook that has a GPU, since the chart's GPU templates skip hooks."""
    data = {name: profile.data for name, profile in profiles.items()}
    return [
        diagnostic("hook-keeps-gpu", document.place, object=object_id(document.data))
        for document in documents
        if is_hook(document.data) and device_requests(document.data, data)
    ]
