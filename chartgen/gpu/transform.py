"""The whole transformation: documents and settings in, changes and diagnostics out."""

from collections.abc import Sequence
from typing import NamedTuple

from chartgen.diagnostics import NOWHERE, ChartgenError, Diagnostic, diagnostic
from chartgen.files.trees import Map, dig
from chartgen.files.yaml import Document
from chartgen.gpu.run import Job, Workload, as_list
from chartgen.gpu.runtime_class import Lookup, runtime_classes
from chartgen.gpu.targets import choose
from chartgen.gpu.workload_change import change_workload
from chartgen.gpu.workload_checks import check_podless
from chartgen.kube.kinds import is_hook, object_id, pools_of
from chartgen.kube.manifests import all_objects, objects_in


class Outcome(NamedTuple):
    classes: list[Map]
    changed: dict[int, list[Workload]]  # By the index of their document.
    diagnostics: list[Diagnostic]


def transform(
    documents: Sequence[Document], settings: Map, key: str, lookup: Lookup | None = None
) -> Outcome:
    """Change the documents' data in place. `key` is the values key, for messages."""
    job = Job(settings, key)
    if not settings["enabled"]:
        return Outcome([], {}, [diagnostic("gpu-off", key=key)])
    for vendor in as_list(settings["vendor"]):
        job.profile(vendor)
    changed: dict[int, list[Workload]] = {}
    for workload, choices in choose(job, find_workloads(job, documents)):
        job.place = workload.place
        change_workload(job, workload, choices)
        if workload.changed:
            changed.setdefault(workload.document, []).append(workload)
    job.place = NOWHERE
    objects = all_objects(documents)
    _check_new_names(job, objects, [each for group in changed.values() for each in group])
    classes = runtime_classes(job, objects, lookup)
    _check_duplicate_keys(job, documents, changed)
    return Outcome(classes, changed, list(dict.fromkeys(job.diagnostics)))


def find_workloads(job: Job, documents: Sequence[Document]) -> list[Workload]:
    workloads = []
    for index, document in enumerate(documents):
        job.place = document.place
        for manifest in objects_in(document.data):
            if is_hook(manifest):
                continue
            if pools := pools_of(manifest, job.kinds):
                workloads.append(Workload(manifest, pools, document.place, index))
            else:
                check_podless(job, manifest)
    job.place = NOWHERE
    return workloads


def _check_new_names(job: Job, objects: Sequence[Map], changed: Sequence[Workload]) -> None:
    def identity(manifest: Map) -> tuple[str, str]:
        return object_id(manifest), str(dig(manifest, "metadata", "namespace") or "")

    taken = {identity(each) for each in objects}
    for workload in changed:
        for added in (*workload.companions, *workload.copies):
            if identity(added) in taken:
                job.place = workload.place
                raise job.error("name-taken", object=object_id(added))
            taken.add(identity(added))


def _check_duplicate_keys(
    job: Job, documents: Sequence[Document], changed: dict[int, list[Workload]]
) -> None:
    """Rewriting a document would silently drop one of the two; passing it through does not."""
    for index, document in enumerate(documents):
        for duplicate in document.duplicates:
            if duplicate.differs and index in changed:
                raise ChartgenError("duplicate-key", duplicate.place, name=duplicate.name)
            job.diagnostics.append(
                diagnostic("duplicate-key", duplicate.place, name=duplicate.name)
            )
