"""Lift the GPU settings out of the input, so that they become the chart's values."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from chartgen.diagnostics import Diagnostic, diagnostic
from chartgen.files.trees import Map, clone, dig, remove_entries
from chartgen.files.yaml import Document
from chartgen.gpu.lift.moving import move_documents
from chartgen.gpu.lift.orphans import COMPANION_KINDS, unneeded
from chartgen.gpu.lift.signs import KnownVendors, Signs
from chartgen.gpu.lift.splits import copies_by_original
from chartgen.gpu.lift.workload_lift import Goal, LiftedWorkload, Lifter
from chartgen.gpu.run import Run
from chartgen.gpu.transform import find_workloads
from chartgen.kube.kinds import Pool, pools_of
from chartgen.kube.manifests import all_objects, identity, is_hook, object_id
from chartgen.kube.unknown_kinds import device_requests
from chartgen.values.profiles import Profile
from chartgen.values.settings import read_values, resolve

_KEY = "gpu"


class GpuWorkload(NamedTuple):
    """One workload that had a GPU."""

    targets: dict[str, Map]  # The settings of each pool that had one, by the pool's name.
    without_vendor: Map  # The workload with all of its vendor taken out.
    signs: Signs


class GpuInput(NamedTuple):
    documents: list[Document]  # The input, less all that the settings put back.
    workloads: dict[int, GpuWorkload]  # By the id of their object in `documents`.
    expected: list[Map]  # What `render --replace` makes of the input, and the chart must render.
    diagnostics: list[Diagnostic]


def lift_settings(documents: Sequence[Document], profiles: Mapping[str, Profile]) -> GpuInput:
    """Helm's hooks are left as they are, since a chart's engine passes over them."""
    settings = resolve(read_values(), profiles, _KEY)
    known = KnownVendors(profiles, settings["profiles"])
    hooks = [each for each in documents if is_hook(each.data)]
    said = [
        diagnostic("hook-keeps-gpu", each.place, object=object_id(each.data))
        for each in hooks
        if device_requests(each.data, settings["profiles"])
    ]
    kept = _copies(documents)
    run = Run(settings, _KEY)
    lifted = _lift(run, known, kept, "settings")
    if not lifted:
        return GpuInput(kept, {}, all_objects(documents), [*said, *run.diagnostics])
    bare = {
        e.workload.document: e
        for e in _lift(Run(settings, _KEY), known, _copies(documents), "remove")
    }
    workloads = {
        id(each.workload.manifest): GpuWorkload(
            {pool.name: target for pool, target in each.choices},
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
    results = move_documents(others, settings, _KEY, profiles, [], None, removes=False)
    parts = ((*each.before, each.data, *each.after) for each in results.documents)
    expected = [each for part in parts for each in part if each is not None]
    by_settings = {
        (identity(each.workload.manifest), pool.name)
        for each in lifted
        for pool, target in each.choices
        if not target.get("keepsDevices")
    }
    for manifest in expected:
        for pool in pools_of(manifest, run.kinds):
            if (identity(manifest), pool.name) in by_settings:
                _write_counts_as_a_chart_does(pool, known.all)
    said += (each for each in results.diagnostics if each.code != "runtime-class-not-created")
    kept = [each for each in kept if id(each.data) not in gone]
    return GpuInput(kept, workloads, [*expected, *all_objects(hooks)], said)


def _write_counts_as_a_chart_does(pool: Pool, signs: Signs) -> None:
    """A chart gives a device as a limit alone, from which Kubernetes takes the request."""
    for container in pool.containers().values():
        remove_entries(container, ["resources", "requests"], signs.devices.__contains__)
        limits = dig(container, "resources", "limits") or {}
        limits.update({name: int(limits[name]) for name in limits if name in signs.devices})


def _copies(documents: Sequence[Document]) -> list[Document]:
    return [each._replace(data=clone(each.data)) for each in documents]


def _lift(
    run: Run, known: KnownVendors, documents: list[Document], goal: Goal
) -> list[LiftedWorkload]:
    lifter = Lifter(run, known, all_objects(documents), [], goal=goal)
    groups = copies_by_original(find_workloads(run, documents))
    return [each for workload, copies in groups.items() if (each := lifter.lift(workload, copies))]
