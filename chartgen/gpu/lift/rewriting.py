"""Build each document's result after `--replace` or `--remove`, with the smallest possible diff."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from chartgen.files.yaml import Document, DocumentEdit
from chartgen.gpu.lift.additions import report_lost_keys, with_additions
from chartgen.gpu.lift.workload_lift import LiftedWorkload
from chartgen.gpu.results import Results
from chartgen.gpu.run import Run
from chartgen.kube.manifests import all_objects, identity, object_id, objects_in
from chartgen.tree.paths import Map, canonical

# chartgen removes entries from these lists and appends them again, so only these are reordered.
_REORDERED_LISTS = ("env", "tolerations", "volumes", "volumeMounts", "resourceClaims", "claims")


def edits_for_documents(
    run: Run,
    documents: Sequence[Document],
    lifted: list[LiftedWorkload],
    removed: list[Map],
    runtime_classes: list[Map],
) -> Results:
    """Return each document's edit. A new object takes the place of an old one with its name.

    `lifted` has the workloads whose old GPU access was taken out, and perhaps replaced. `removed`
    has the objects that only served that access.
    """
    replacements = _Replacements(run, documents, lifted, removed)
    objects_above: dict[int, list[Map]] = {}
    objects_below: dict[int, list[Map]] = {}
    for result in lifted:
        workload, index = result.workload, result.workload.document
        as_read = result.before[0]  # The manifest itself has been edited in place.
        replacements.replace(workload.manifest, as_read, workload.manifest)
        objects_above.setdefault(index, []).extend(
            replacements.replace_namesakes(workload.companions)
        )
        objects_below.setdefault(index, []).extend(replacements.replace_namesakes(workload.copies))
    new_classes = replacements.replace_namesakes(runtime_classes)

    results = []
    for index, document in enumerate(documents):
        run.place = document.place
        changed = [old for old in objects_in(document.data) if id(old) in replacements.by_id]
        for old in changed:
            if replacements.by_id[id(old)] is None:
                code = "split-removed" if old["kind"] == "DaemonSet" else "object-removed"
                run.report(code, object=object_id(old))
                report_lost_keys(run, old)
        data = replacements.applied_to(document.data) if changed else document.data
        around = objects_above.get(index, []), objects_below.get(index, [])
        results.append(DocumentEdit(document, bool(changed), data, *around))
    return Results(new_classes, results, [])


class _Replacements:
    """Records what replaces each object of the input that was changed or removed."""

    def __init__(
        self,
        run: Run,
        documents: Sequence[Document],
        lifted: list[LiftedWorkload],
        removed: list[Map],
    ) -> None:
        self._profiles = run.profiles
        # The replacement for each object, keyed by `id(object)`. None stands for a removal.
        self.by_id: dict[int, Map | None] = dict.fromkeys(map(id, removed))
        # By identity, the old objects that a new object may replace.
        self._replaceable: dict[tuple[str, str], list[Map]] = {}
        classes = [
            manifest for manifest in all_objects(documents) if manifest["kind"] == "RuntimeClass"
        ]
        for old in (*removed, *classes):
            self._replaceable.setdefault(identity(old), []).append(old)
        # The per-vendor copies of a DaemonSet were edited in place, so keep each as it was read.
        self._copies_as_read: dict[int, Map] = {}
        for result in lifted:
            for copy, as_read in zip(result.copies, result.before[1:], strict=True):
                self._copies_as_read[id(copy)] = as_read

    def replace(self, old: Map, as_read: Map, new: Map) -> None:
        """Record that `new` replaces `old`, or restore `old` if nothing differs from `as_read`."""
        ordered = in_the_order_of(as_read, new)
        if canonical(ordered) == canonical(as_read):
            self.by_id.pop(id(old), None)
            old.clear()
            old.update(as_read)
        else:
            self.by_id[id(old)] = ordered

    def replace_namesakes(self, objects: list[Map]) -> list[Map]:
        """Replace each old object that has a new one's identity. Return the other new objects."""
        for new in objects:
            for old in self._replaceable.get(identity(new), ()):
                if id(old) in self._copies_as_read:
                    self.replace(old, self._copies_as_read[id(old)], new)
                else:
                    self.replace(old, dict(old), with_additions(new, old, self._profiles))
        return [new for new in objects if identity(new) not in self._replaceable]

    def applied_to(self, data: Any) -> Any:
        """Return a document's data, which may be a List, with its objects replaced."""
        if id(data) in self.by_id:
            return self.by_id[id(data)]
        if data is None or next(objects_in(data), None) is data:
            return data
        items = [self.applied_to(item) for item in data["items"]]
        return {**data, "items": [item for item in items if item is not None]}


def in_the_order_of(old: Any, new: Any, key: str = "") -> Any:
    """Return `new`, with the keys and entries that it shares with `old` in their old order.

    A field that was removed and added again then shows in no diff.
    """
    if isinstance(old, dict) and isinstance(new, dict):
        # A new key keeps its position. The shared keys fill the other positions, in the old order.
        common = iter([name for name in old if name in new])
        names = [next(common) if name in old else name for name in new]
        return {name: in_the_order_of(old.get(name), new[name], name) for name in names}
    if not (isinstance(old, list) and isinstance(new, list)):
        return new
    if key not in _REORDERED_LISTS:
        return list(map(in_the_order_of, old, new)) if len(old) == len(new) else new
    return _entries_in_old_order(old, new)


def _entries_in_old_order(old: list[Any], new: list[Any]) -> list[Any]:
    """Reorder the entries that both lists have. The others keep their positions in `new`."""
    old_entries = {canonical(entry): entry for entry in old}
    texts = [canonical(entry) for entry in new]
    kept = Counter(text for text in texts if text in old_entries)
    if any(count > 1 for count in kept.values()):
        return new
    in_old_order = (entry for text, entry in old_entries.items() if text in kept)
    ordered = []
    for text, entry in zip(texts, new, strict=True):
        ordered.append(next(in_old_order) if text in kept else entry)
    return ordered
