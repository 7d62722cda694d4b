"""What `render` did to each YAML document. Every form of its output is written from this."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from chartgen.diagnostics import Diagnostic
from chartgen.files.yaml import Document, DocumentEdit
from chartgen.gpu.transform import Outcome
from chartgen.kube.manifests import objects_in
from chartgen.settings.types import Settings
from chartgen.tree.paths import Map


class Moved(NamedTuple):
    """A summary of `--replace` or `--remove`: how many workloads changed, and how many did not."""

    changed: int
    unchanged: int
    stale_word: Callable[[str], str]  # Finds a name in a text that the change has made outdated.
    not_chosen: Collection[str] = ()  # The workloads that no target matches, as Kind/name.
    findings_in_others: int = 0  # The number of `lint` findings in those workloads.


class Results(NamedTuple):
    """An edit for each document of the input, in order, and the warnings and notes.

    Objects that a pod needs go in an edit's `before`, since kubectl applies objects in order.
    """

    classes: list[Map]  # New RuntimeClasses, which go before everything else.
    documents: list[DocumentEdit]
    diagnostics: list[Diagnostic]
    settings: Settings | None = None  # The settings that were applied.
    moved: Moved | None = None

    @property
    def objects(self) -> list[Map]:
        objects = list(self.classes)
        for edit in self.documents:
            objects += objects_after(edit)
        return objects


def objects_after(edit: DocumentEdit) -> list[Map]:
    """List the objects that take a document's place, with a List replaced by its items."""
    return [*edit.before, *objects_in(edit.data), *edit.after]


def results_of(documents: Sequence[Document], outcome: Outcome) -> Results:
    """Turn the outcome of `transform` into one edit for each document."""
    edits = []
    for index, document in enumerate(documents):
        workloads = outcome.changed.get(index, [])
        companions: list[Map] = []
        copies: list[Map] = []
        for workload in workloads:
            companions += workload.companions
            copies += workload.copies
        edits.append(DocumentEdit(document, bool(workloads), document.data, companions, copies))
    return Results(outcome.classes, edits, outcome.diagnostics)
