"""Give the chosen workloads in some documents GPU access, and collect the diagnostics."""

from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

from chartgen.diagnostics import NOWHERE, ChartgenError, Diagnostic, diagnostic
from chartgen.files.yaml import Document
from chartgen.gpu.apply.workload_change import change_workload
from chartgen.gpu.run import Run
from chartgen.gpu.runtime_class import Lookup, runtime_classes
from chartgen.gpu.targets import Choice, match_targets
from chartgen.kube.kinds import pools_of
from chartgen.kube.manifests import all_objects, is_hook, objects_in
from chartgen.kube.shapes import check_podless
from chartgen.kube.unknown_kinds import unknown_kind_warnings
from chartgen.kube.workloads import Workload
from chartgen.settings.types import Settings
from chartgen.tree.paths import Map

Chooser = Callable[[Run, Sequence[Workload]], list[tuple[Workload, list[Choice]]]]


class Outcome(NamedTuple):
    classes: list[Map]  # The RuntimeClasses to create.
    changed: dict[int, list[Workload]]  # By the index of their document.
    diagnostics: list[Diagnostic]

    @property
    def added_objects(self) -> list[Map]:
        """The objects that the transformation created."""
        objects = list(self.classes)
        for workloads in self.changed.values():
            for workload in workloads:
                objects += workload.companions + workload.copies
        return objects


def transform(
    documents: Sequence[Document],
    settings: Settings,
    key: str,
    lookup: Lookup | None = None,
    choose: Chooser = match_targets,
) -> Outcome:
    """Add GPU access to the workloads that `choose` picks, changing the documents in place.

    `key` is the values key, for messages. `lookup` lists the cluster's RuntimeClasses.
    """
    objects = all_objects(documents)
    run = Run(settings, key, objects)
    if not run.settings["enabled"]:
        return Outcome([], {}, [diagnostic("gpu-off", key=key)])
    changed: dict[int, list[Workload]] = {}
    for workload, choices in choose(run, find_workloads(run, documents)):
        run.place = workload.place
        change_workload(run, workload, choices)
        if workload.changed:
            changed.setdefault(workload.document, []).append(workload)
    run.place = NOWHERE
    classes = runtime_classes(run, objects, lookup)
    check_duplicate_keys(run, documents, changed)
    return Outcome(classes, changed, list(dict.fromkeys(run.diagnostics)))


def find_workloads(
    run: Run, documents: Sequence[Document], *, with_hooks: bool = False
) -> list[Workload]:
    """List the workloads in the documents, and check the other objects on the way."""
    workloads = []
    for index, document in enumerate(documents):
        run.place = document.place
        for manifest in objects_in(document.data):
            run.diagnostics += unknown_kind_warnings(
                manifest, run.kinds, run.profiles, run.place, run.key
            )
            if is_hook(manifest) and not with_hooks:
                continue
            if pools := pools_of(manifest, run.kinds):
                workloads.append(Workload(manifest, pools, document, index))
            else:
                check_podless(manifest, document, run.kinds)
    run.place = NOWHERE
    return workloads


def check_duplicate_keys(run: Run, documents: Sequence[Document], changed: Container[int]) -> None:
    """Warn about each repeated YAML key.

    Raises if its values differ and its document's index is in `changed`, since rewriting the
    document would drop one value.
    """
    for index, document in enumerate(documents):
        for duplicate in document.duplicates:
            if duplicate.differs and index in changed:
                raise ChartgenError("duplicate-key", duplicate.place, name=duplicate.name)
            run.diagnostics.append(
                diagnostic("duplicate-key", duplicate.place, name=duplicate.name)
            )
