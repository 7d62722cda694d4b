"""`render --replace` and `--remove`: take the GPU fields out of workloads, and add any new ones."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

from chartgen.diagnostics import NOWHERE
from chartgen.files.yaml import Document
from chartgen.gpu.apply.workload_change import change_workload
from chartgen.gpu.lift.foreign_report import report_foreign_parts
from chartgen.gpu.lift.leftovers import report_mentions
from chartgen.gpu.lift.marker import keep_marks
from chartgen.gpu.lift.orphans import COMPANION_KINDS, is_managed_class, unneeded
from chartgen.gpu.lift.rewriting import edits_for_documents
from chartgen.gpu.lift.splits import copies_by_original
from chartgen.gpu.lift.traits import KnownVendors, VendorTraits
from chartgen.gpu.lift.workload_lift import Goal, LiftedWorkload, Lifter
from chartgen.gpu.results import Moved, Results
from chartgen.gpu.run import Run
from chartgen.gpu.runtime_class import Lookup, runtime_classes
from chartgen.gpu.targets import check_kinds, check_matched, listing
from chartgen.gpu.transform import check_duplicate_keys, find_workloads
from chartgen.kube.manifests import all_objects, is_hook, object_id, objects_in
from chartgen.kube.unknown_kinds import unknown_kind_advice
from chartgen.kube.workloads import MARKER, Workload
from chartgen.settings.profiles import Profile
from chartgen.settings.types import Settings
from chartgen.tree.matching import is_same
from chartgen.tree.paths import Map, clone, dig, ensure, remove_at

_HOOK = "helm.sh/hook"
_QUALIFIED_NAME = re.compile(r"[a-z0-9.-]+\.[a-z]+/[\w.-]+")  # Such as nvidia.com/gpu.


def move_documents(
    documents: Sequence[Document],
    settings: Settings,
    key: str,
    shipped: Mapping[str, Profile],
    vendors: list[str],
    lookup: Lookup | None,
    *,
    goal: Goal,
) -> Results:
    """Replace or remove the workloads' GPU access, changing the documents' data in place.

    This first "lifts" each workload: it reads the old GPU settings and removes their fields. If
    `vendors` is empty, each workload keeps its vendor. `shipped` has the vendors' profiles, before
    the user's values are applied.
    """
    objects = all_objects(documents)
    run = Run(settings, key)
    known = KnownVendors(shipped, run.profiles)
    check_kinds(run, run.settings["targets"])
    workloads = find_workloads(run, documents, with_hooks=True)
    lifter = Lifter(run, known, objects, vendors, goal=goal)
    lifted = []
    for workload, copies in copies_by_original(workloads).items():
        if result := lifter.lift(workload, copies):
            lifted.append(result)
    _check_anything_lifted(run, workloads, lifted, removes=goal == "remove")

    before: list[Map] = []
    removed: list[Map] = []
    dropped: set[str] = set()
    for result in lifted:
        before += result.before
        removed += result.copies
        dropped.update(result.left)
    dropped_vendors = sorted(dropped)
    removed += unneeded(_without(objects, removed), before, COMPANION_KINDS)
    remaining = _without(objects, removed)
    run.start_from(remaining)
    new_copies = []
    for result in lifted:
        _give_access(run, result)
        new_copies += result.workload.copies
    run.place = NOWHERE
    # Create chartgen's RuntimeClasses again, since their handler may have changed.
    creates = run.settings["createRuntimeClass"]
    provided = [manifest for manifest in remaining if not (creates and is_managed_class(manifest))]
    classes = runtime_classes(run, provided, lookup)
    removed += unneeded([*remaining, *new_copies], before, ["RuntimeClass"])

    lifted_manifests = [result.workload.manifest for result in lifted]
    untargeted = []
    if run.settings["targets"]:
        untargeted = _without([workload.manifest for workload in workloads], lifted_manifests)
    unreported = {id(manifest) for manifest in (*removed, *untargeted)}
    if dropped_vendors:
        _report_other_mentions(
            run,
            documents,
            known,
            unreported | set(map(id, lifted_manifests)),
            dropped_vendors,
            vendors,
        )
    report_foreign_parts(run, documents, unreported)
    unchanged = sum(is_same(result.workload.manifest, result.before[0]) for result in lifted)
    results = edits_for_documents(run, documents, lifted, removed, classes)
    changed = {index for index, document in enumerate(results.documents) if document.is_changed}
    check_duplicate_keys(run, documents, changed)
    moved = Moved(
        len(lifted) - unchanged,
        unchanged,
        partial(_stale_word, run, known.of(dropped_vendors)),
        set(map(object_id, untargeted)),
    )
    return results._replace(diagnostics=list(dict.fromkeys(run.diagnostics)), moved=moved)


def _without(objects: Sequence[Map], unwanted: Sequence[Map]) -> list[Map]:
    ids = set(map(id, unwanted))
    return [manifest for manifest in objects if id(manifest) not in ids]


def _check_anything_lifted(
    run: Run, workloads: list[Workload], lifted: list[LiftedWorkload], *, removes: bool
) -> None:
    """Report a run that lifted nothing, and a target that matches no workload."""
    run.place = NOWHERE
    if not lifted and not removes:
        raise run.error("nothing-to-lift", found=listing(workloads), remedy=_likely_cause(run))
    if not lifted:
        run.report("nothing-to-remove", found=listing(workloads))
    check_matched(run, workloads)


def _likely_cause(run: Run) -> str:
    """Say why no workload seemed to have a device, or return "" if no diagnostic explains it."""
    if advice := unknown_kind_advice(run.diagnostics):
        return advice
    for diagnostic in run.diagnostics:
        if diagnostic.code == "claim-unread":
            return f"{diagnostic.message} {diagnostic.remedy}"
    return ""


def _give_access(run: Run, lifted: LiftedWorkload) -> None:
    """Give a stripped workload its new GPU access, if any, and update its annotation."""
    workload = lifted.workload
    run.place = workload.place
    if lifted.choices:
        change_workload(run, workload, lifted.choices)
    keep_marks(workload, lifted.marks)
    if not (workload.companions or workload.copies):
        _drop_needless_mark(workload.manifest, lifted.before[0])
    if is_hook(workload.manifest):
        for companion in workload.companions:
            _make_an_earlier_hook(companion, workload.manifest["metadata"]["annotations"])


def _make_an_earlier_hook(companion: Map, hook_annotations: Map) -> None:
    """Make an object that a hook needs into a hook that runs just before it.

    A hook may run before the release's other objects exist.
    """
    text = str(hook_annotations.get(f"{_HOOK}-weight"))
    weight = int(text) if text.removeprefix("-").isdecimal() else 0
    annotations = {_HOOK: hook_annotations[_HOOK], f"{_HOOK}-weight": str(weight - 1)}
    ensure(companion, "metadata", "annotations").update(annotations)


def _report_other_mentions(
    run: Run,
    documents: Sequence[Document],
    known: KnownVendors,
    skipped: set[int],
    old: list[str],
    new: list[str],
) -> None:
    """Report the objects that mention the old vendors, unless `id(object)` is in `skipped`."""
    for document in documents:
        run.place = document.place
        for manifest in objects_in(document.data):
            if id(manifest) not in skipped:
                report_mentions(run, manifest, known, old, new)


def _drop_needless_mark(manifest: Map, before: Map) -> None:
    """Restore a workload's metadata, if its only change is the new chartgen/gpu annotation."""
    old_metadata = before["metadata"]
    was_marked = dig(old_metadata, "annotations", MARKER)
    if was_marked or not is_same({**manifest, "metadata": old_metadata}, before):
        return
    metadata = clone(manifest["metadata"])
    remove_at(metadata, "annotations", MARKER)
    if _without_empty(metadata) == _without_empty(old_metadata):
        manifest["metadata"] = clone(old_metadata)


def _without_empty(fields: Map) -> Map:
    return {key: value for key, value in fields.items() if value}


def _stale_word(run: Run, old: VendorTraits, text: str) -> str:
    """Return the first resource or node label in `text` that the move made outdated, or ""."""
    names: list[str] = _QUALIFIED_NAME.findall(text)
    for name in names:
        if name in old.devices or name in old.labels or run.destination.is_foreign_label(name):
            return name
    return ""
