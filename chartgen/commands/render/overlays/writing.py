"""Write the results of `render` into the kustomizations and plain files that they came from."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from chartgen.commands.render.in_place import Rewritten, edits_of, rewrite
from chartgen.commands.render.overlays.editing import build_edited, edit_overlay
from chartgen.commands.render.overlays.inputs import Inputs
from chartgen.commands.render.overlays.neighbours import dependent_overlays, editable_files
from chartgen.diagnostics import ChartgenError, Diagnostic, abridged, diagnostic
from chartgen.files.writing import Contents
from chartgen.files.yaml import DocumentEdit
from chartgen.files.yaml.editing import changes_anything
from chartgen.gitops.survey import Overlay
from chartgen.gpu.results import Results
from chartgen.kube.manifests import name_of
from chartgen.tree.paths import Map, leaves

_MOST_LISTED = 5


def rewrite_inputs(inputs: Inputs, results: Results) -> Rewritten:
    """Edit the overlays and plain files. Either every changed file is written, or none is."""
    # The edits are in the order of `inputs.documents`: the plain files, and then each overlay.
    edits = iter(edits_of(results._replace(classes=[])))
    file_edits = list(islice(edits, sum(len(file.documents) for file in inputs.files)))
    file_edits = _with_classes(file_edits, results.classes)
    contents: Contents = {}
    diagnostics: list[Diagnostic] = []
    for built in inputs.overlays:
        overlay_edits = _with_classes(list(islice(edits, len(built.documents))), results.classes)
        if not changes_anything(overlay_edits):
            continue
        overlay = built.overlay
        _refuse_overlap(overlay, inputs)
        edited = edit_overlay(built, overlay_edits, editable_files(overlay, inputs.folders))
        diagnostics += _check_dependents(overlay, edited)
        for file, change in edited.items():
            contents[Path(overlay.repository.name_of(file))] = change
    rewritten = rewrite(inputs.files, file_edits, contents, inputs.folders)
    rewritten.diagnostics.extend(diagnostics)
    return rewritten


def _with_classes(edits: list[DocumentEdit], classes: list[Map]) -> list[DocumentEdit]:
    """Add the new RuntimeClasses that these documents name.

    Each overlay is applied alone, so each needs its own copy.
    """
    edits = list(edits)
    for runtime_class in classes:
        for number, edit in enumerate(edits):
            names = [
                leaf for path, leaf in leaves(edit.results) if path[-1:] == ("runtimeClassName",)
            ]
            if name_of(runtime_class) in names:
                edits[number] = edit._replace(before=[runtime_class, *edit.before])
                break
    return edits


def _refuse_overlap(overlay: Overlay, inputs: Inputs) -> None:
    """Refuse to edit a kustomization that another of the inputs includes.

    The including kustomization's edit is checked by a build, which would be outdated once its base
    changed.
    """
    for built in inputs.overlays:
        other = built.overlay
        if other.file != overlay.file and overlay.file in other.closure.files:
            reason = f"{other.place} includes it, and would also be edited."
            remedy = "Nothing was changed. Edit the base in one run, then the overlay."
            raise ChartgenError("cannot-edit-overlay", overlay.place, reason=reason, remedy=remedy)


def _check_dependents(overlay: Overlay, contents: Contents) -> Iterator[Diagnostic]:
    """Report the kustomizations that include an edited one. Raises if the edit breaks a build."""
    dependents = dependent_overlays(overlay)
    for other in dependents:
        if other.closure.problems:
            continue  # Building it might fetch something, or read outside the repository.
        if not _builds(other, contents) and _builds(other, {}):
            reason = f"{other.place} includes it, and would no longer build."
            remedy = "Nothing was changed. Give that kustomization instead, or fix its patches."
            raise ChartgenError("cannot-edit-overlay", overlay.place, reason=reason, remedy=remedy)
    if dependents:
        others = abridged([str(other.place) for other in dependents], _MOST_LISTED)
        yield diagnostic("overlays-follow", overlay.place, others=others)


def _builds(overlay: Overlay, contents: Contents) -> bool:
    try:
        build_edited(overlay, contents)
    except ChartgenError:
        return False
    return True
