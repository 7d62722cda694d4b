"""Lift the GPU settings out of the input, so that they become the chart's values.

This is how a chart without `exactByDefault` follows its manifests. Its pods have all that the
profile gives, and must keep that.
"""

from collections.abc import Container, Mapping, Sequence

from chartgen.commands.new.from_manifests.gpu_input import GpuInput, KeptParts, hook_warnings
from chartgen.files.yaml import Document
from chartgen.gpu.lift.moving import move_documents
from chartgen.gpu.lift.orphans import COMPANION_KINDS, unneeded
from chartgen.gpu.lift.splits import copies_by_original
from chartgen.gpu.lift.traits import KnownVendors
from chartgen.gpu.lift.workload_lift import Goal, LiftedWorkload, Lifter
from chartgen.gpu.run import Run
from chartgen.gpu.transform import find_workloads
from chartgen.kube.manifests import all_objects, is_hook
from chartgen.settings.profiles import Profile
from chartgen.settings.settings import read_values, resolve
from chartgen.tree.paths import clone

_KEY = "gpu"


def lift_settings(documents: Sequence[Document], profiles: Mapping[str, Profile]) -> GpuInput:
    """Helm's hooks are left as they are, since a chart's engine passes over them."""
    settings = resolve(read_values(), profiles, _KEY)
    known = KnownVendors(profiles, settings.profiles)
    hooks = [each for each in documents if is_hook(each.data)]
    said = hook_warnings(hooks, profiles)
    kept = _copies(documents)
    run = Run(settings, _KEY)
    lifted = _lift(run, known, kept, "settings")
    if not lifted:
        return GpuInput(kept, {}, all_objects(documents), [*said, *run.diagnostics])
    taken = {each.workload.document for each in lifted}
    removed = _lift(Run(settings, _KEY), known, _copies(documents), "remove", taken)
    bare = {each.workload.document: each for each in removed}
    targets, kept_parts = {}, {}
    for each in (each for each in lifted if each.choices):
        workload, without_vendor = id(each.workload.manifest), bare[each.workload.document]
        targets[workload] = {choice.pool.name: choice.target for choice in each.choices}
        kept_parts[workload] = KeptParts(
            any(choice.keeps_devices for choice in each.choices),
            max(choice.cdi_device for choice in each.choices),
            without_vendor.workload.manifest,
            known.of(without_vendor.left),
        )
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
    return GpuInput(kept, targets, [*expected, *all_objects(hooks)], said, kept_parts=kept_parts)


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
