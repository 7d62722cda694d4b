"""Lift the GPU settings out of the input, so that they become the chart's values."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from chartgen.diagnostics import Diagnostic, diagnostic
from chartgen.files.yaml import Document
from chartgen.gpu.lift.moving import move_documents
from chartgen.gpu.lift.orphans import COMPANION_KINDS, unneeded
from chartgen.gpu.lift.splits import copies_by_original
from chartgen.gpu.lift.traits import KnownVendors, VendorTraits
from chartgen.gpu.lift.workload_lift import Goal, LiftedWorkload, Lifter
from chartgen.gpu.run import Run
from chartgen.gpu.transform import find_workloads
from chartgen.kube.manifests import all_objects, is_hook, object_id
from chartgen.kube.unknown_kinds import device_requests
from chartgen.settings.profiles import Profile
from chartgen.settings.settings import read_values, resolve
from chartgen.settings.types import Target
from chartgen.tree.paths import Map, clone

_KEY = "gpu"


class GpuWorkload(NamedTuple):
    """One workload that had a GPU."""

    targets: dict[str, Target]  # The settings of each pool that had one, by the pool's name.
    keeps_devices: bool  # It holds slices or claims that no setting could give it.
    cdi_device: str
    without_vendor: Map  # The workload with all of its vendor taken out.
    traits: VendorTraits


class GpuInput(NamedTuple):
    documents: list[Document]  # The input, less all that the settings put back.
    workloads: dict[int, GpuWorkload]  # By the id of their object in `documents`.
    expected: list[Map]  # The input with its settings applied again, as the chart must render it.
    diagnostics: list[Diagnostic]


def lift_settings(documents: Sequence[Document], profiles: Mapping[str, Profile]) -> GpuInput:
    """Helm's hooks are left as they are, since a chart's engine passes over them."""
    settings = resolve(read_values(), profiles, _KEY)
    known = KnownVendors(profiles, settings.profiles)
    hooks = [each for each in documents if is_hook(each.data)]
    said = [
        diagnostic("hook-keeps-gpu", each.place, object=object_id(each.data))
        for each in hooks
        if device_requests(each.data, settings.profiles)
    ]
    kept = _copies(documents)
    run = Run(settings, _KEY)
    lifted = _lift(run, known, kept, "settings")
    if not lifted:
        return GpuInput(kept, {}, all_objects(documents), [*said, *run.diagnostics])
    taken = {each.workload.document for each in lifted}
    removed = _lift(Run(settings, _KEY), known, _copies(documents), "remove", taken)
    bare = {each.workload.document: each for each in removed}
    workloads = {
        id(each.workload.manifest): GpuWorkload(
            {choice.pool.name: choice.target for choice in each.choices},
            any(choice.keeps_devices for choice in each.choices),
            max(choice.cdi_device for choice in each.choices),
            bare[each.workload.document].workload.manifest,
            known.of(bare[each.workload.document].left),
        )
        for each in lifted
        if each.choices
    }
    gone = {id(copy) for each in lifted for copy in each.copies}
    before = [manifest for each in lifted for manifest in each.before]
    remaining = [each.data for each in kept if id(each.data) not in gone]
    gone |= set(map(id, unneeded(remaining, before, COMPANION_KINDS)))
    others = _copies([each for each in documents if not is_hook(each.data)])
    results = move_documents(others, settings, _KEY, profiles, [], None, goal="settings")
    parts = ((*each.before, each.data, *each.after) for each in results.documents)
    expected = [each for part in parts for each in part if each is not None]
    said += (each for each in results.diagnostics if each.code != "runtime-class-not-created")
    kept = [each for each in kept if id(each.data) not in gone]
    return GpuInput(kept, workloads, [*expected, *all_objects(hooks)], said)


def _copies(documents: Sequence[Document]) -> list[Document]:
    return [each._replace(data=clone(each.data)) for each in documents]


def _lift(
    run: Run,
    known: KnownVendors,
    documents: list[Document],
    goal: Goal,
    only: Container[int] | None = None,
) -> list[LiftedWorkload]:
    """Lift the workloads in place; with `only`, those of the documents with these numbers."""
    lifter = Lifter(run, known, all_objects(documents), [], goal=goal)
    groups = copies_by_original(find_workloads(run, documents)).items()
    chosen = (group for group in groups if only is None or group[0].document in only)
    return [each for workload, copies in chosen if (each := lifter.lift(workload, copies))]
