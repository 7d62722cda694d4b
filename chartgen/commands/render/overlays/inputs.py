"""Read the paths that `render` is given: build each kustomization, and read the other files."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from chartgen.commands.render.in_place import ManifestFile, read_files
from chartgen.diagnostics import ChartgenError, Diagnostic, diagnostic
from chartgen.files.writing import recover_killed_write
from chartgen.files.yaml import Document
from chartgen.gitops.deployed import as_documents, unbuildable
from chartgen.gitops.kustomize import (
    Kustomizations,
    kustomization_in,
    repository_around,
    settings_of,
)
from chartgen.gitops.repository import Repository
from chartgen.gitops.survey import Overlay, survey
from chartgen.kube.manifests import PathTest, holds_kustomization, is_kustomization
from chartgen.tree.paths import Map, clone


class Built(NamedTuple):
    """A kustomization, with the objects that kustomize builds from it."""

    overlay: Overlay
    objects: list[Map]  # As they were built.
    documents: list[Document]  # Copies of `objects`, for `render` to change.


class Inputs(NamedTuple):
    """All that `render` reads, when some of its sources hold kustomizations."""

    files: list[ManifestFile]  # The files that no kustomization reads.
    overlays: list[Built]
    components: list[Overlay]  # The kustomize Components that no overlay includes.
    folders: list[Path]  # The folders that the user gave, and that hold kustomizations.
    diagnostics: list[Diagnostic]

    @property
    def documents(self) -> list[Document]:
        """The documents of the plain files, and then those of the overlays."""
        documents = []
        for file in self.files:
            documents += file.documents
        for built in self.overlays:
            documents += built.documents
        return documents

    def without_built_lines(self, diagnostics: Sequence[Diagnostic]) -> list[Diagnostic]:
        """Drop line numbers that refer to built output, since no file has those lines."""
        kustomizations = {built.overlay.place.file for built in self.overlays}
        result = []
        for finding in diagnostics:
            if finding.place.file in kustomizations:
                finding = finding._replace(place=finding.place._replace(line=None))
            result.append(finding)
        return result


def read_inputs(sources: Sequence[str], is_excluded: PathTest, *, may_pull: bool) -> Inputs:
    """Build the kustomizations among the sources, and read the files that none of them uses.

    If a folder has a kustomization directly in it, only that kustomization is read, as in `kubectl
    apply -k`.
    """
    inputs = Inputs(files=[], overlays=[], components=[], folders=[], diagnostics=[])
    plain_sources = []
    used: set[Path] = set()  # The files that a kustomization reads.
    for source in sources:
        if not holds_kustomization(source, is_excluded):
            plain_sources.append(source)
            continue
        folder = Path(source).parent if is_kustomization(Path(source)) else Path(source)
        recover_killed_write(folder.resolve())
        inputs.folders.append(Path(os.path.normpath(folder.absolute())))
        overlays, components = _kustomizations_in(folder, is_excluded, may_pull=may_pull)
        inputs.components.extend(components)
        for overlay in (*overlays, *components):
            used.update(file.resolve() for file in overlay.closure.files)
        if not kustomization_in(folder):
            plain_sources.append(source)
        for overlay in overlays:
            if all(overlay.file != built.overlay.file for built in inputs.overlays):
                _add_build(inputs, overlay, may_pull=may_pull)
    if plain_sources:
        files = read_files(plain_sources, lambda path: is_excluded(path) or path.resolve() in used)
        inputs.files.extend(file for file in files if file.path.resolve() not in used)
    return inputs


def _kustomizations_in(
    folder: Path, is_excluded: PathTest, *, may_pull: bool
) -> tuple[list[Overlay], list[Overlay]]:
    """Return the kustomizations to build, and the components that none of them includes."""
    if kustomization_in(folder):
        path = Path(os.path.normpath(folder.absolute()))
        return [overlay_at(path, repository_around(folder), may_pull=may_pull)], []
    surveyed = survey([folder], is_excluded, may_pull=may_pull, with_flux=False)
    for file, error in surveyed.unreadable.items():
        if is_kustomization(file):
            raise error
    return surveyed.overlays, surveyed.components


def overlay_at(folder: Path, repository: Repository, *, may_pull: bool) -> Overlay:
    """Read a folder's kustomization and list the files that it uses, without building it."""
    file = kustomization_in(folder)
    assert file
    kustomizations = Kustomizations(repository, may_pull=may_pull)
    closure = kustomizations.closure(folder, settings_of(repository, file), file)
    return Overlay(file, folder, None, closure, repository)


def _add_build(inputs: Inputs, overlay: Overlay, *, may_pull: bool) -> None:
    """Add an overlay's build to `inputs`. A failed build is reported, or raises if it was named."""
    try:
        objects = overlay.build(may_pull=may_pull)
    except ChartgenError as error:
        if overlay.folder in inputs.folders or error.code == "tool-missing":
            raise unbuildable(error) from None
        reason = error.diagnostic.message
        inputs.diagnostics.append(diagnostic("left-out", overlay.place, reason=reason))
    else:
        inputs.overlays.append(Built(overlay, objects, as_documents(clone(objects), overlay.place)))
