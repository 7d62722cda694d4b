"""Find out how an edit of one kustomize overlay affects the repository's other kustomizations.

Overlays share files, such as a base. `chartgen render` must not change production when it is asked
to edit staging, so it asks here which files it may edit and which it should warn about. An
overlay's `closure` lists all the files that its build reads, those of its bases too.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from chartgen.commands.render.overlays.inputs import Inputs, overlay_at
from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic
from chartgen.files.yaml.outline import LINE_BREAK
from chartgen.gitops.flux import flux_kustomizations
from chartgen.gitops.kustomize import kustomization_in, repository_around
from chartgen.gitops.repository import Repository
from chartgen.gitops.survey import Overlay
from chartgen.gpu.results import Moved
from chartgen.kube.manifests import PathTest, is_kustomization


def editable_files(overlay: Overlay, folders: Sequence[Path]) -> set[Path]:
    """Return the overlay's files that lie in the given folders, and that nothing else reads."""
    real_folders = [folder.resolve() for folder in folders]
    files = set()
    for file in overlay.closure.files:
        if any(file.resolve().is_relative_to(folder) for folder in real_folders):
            files.add(file)
    applied_by_flux = set()
    if any(is_kustomization(file) and file.parent != overlay.folder for file in files):
        applied_by_flux = {folder for folder, _ in flux_kustomizations(overlay.repository)}
    shared = set()
    for other in _kustomizations(overlay.repository):
        is_only_base = other.file in overlay.closure.files and other.folder not in applied_by_flux
        includes_overlay = overlay.file in other.closure.files
        if not is_only_base and not includes_overlay:
            shared |= {file.resolve() for file in other.closure.files}
    return {file for file in files if file.resolve() not in shared} | {overlay.file}


def dependent_overlays(overlay: Overlay) -> list[Overlay]:
    """List the kustomizations that include this one, and change its pods further."""
    dependents = []
    for other in _kustomizations(overlay.repository):
        includes_overlay = other.file != overlay.file and overlay.file in other.closure.files
        changes_pods = any(file not in overlay.closure.files for file in other.closure.changing)
        if includes_overlay and changes_pods:
            dependents.append(other)
    return dependents


def left_behind(inputs: Inputs, moved: Moved, is_excluded: PathTest) -> Iterator[Diagnostic]:
    """Report the old GPU lines in files beside an overlay, and in overlays that build on it."""
    seen = {file.path.absolute() for file in inputs.files}
    for built in inputs.overlays:
        seen.update(built.overlay.closure.files)
    for built in inputs.overlays:
        overlay, repository = built.overlay, built.overlay.repository
        files = []
        for dependent in dependent_overlays(overlay):
            files += [dependent.file, *sorted(dependent.closure.patches)]
        if overlay.folder in inputs.folders:
            files += repository.files_in(overlay.folder, is_excluded)
        for file in files:
            if file not in seen:
                seen.add(file)
                yield from _stale_lines(repository, file, moved)
    for component in inputs.components:
        for file in component.closure.files:
            if file not in seen:
                seen.add(file)
                yield from _stale_lines(component.repository, file, moved)


def parts_among(files: Sequence[Path]) -> Iterator[Diagnostic]:
    """Warn of each file that a kustomization in its folder or the parent folder changes further.

    Raises if the file is one of that kustomization's patches.
    """
    for file in files:
        for folder in filter(kustomization_in, file.absolute().parents[:2]):
            real_folder = folder.resolve()
            try:  # This builds nothing, so `may_pull` only keeps a remote base from being an error.
                overlay = overlay_at(real_folder, repository_around(real_folder), may_pull=True)
            except ChartgenError:
                continue
            place, name = Place(str(file)), overlay.file.name
            if folder != file.absolute().parent:
                name = f"../{name}"
            if file.resolve() in overlay.closure.patches:
                raise ChartgenError(
                    "part-of-a-kustomization", place, role="a patch", kustomization=name
                )
            if file.resolve() in overlay.closure.files and overlay.file in overlay.closure.changing:
                yield diagnostic(
                    "part-of-a-kustomization", place, role="only the base", kustomization=name
                )


def _stale_lines(repository: Repository, file: Path, moved: Moved) -> Iterator[Diagnostic]:
    for number, line in enumerate(LINE_BREAK.split(repository.text(file)), 1):
        text = line.partition("#")[0].replace("~1", "/")  # A JSON patch writes / as ~1.
        if what := moved.stale_word(text):
            yield diagnostic("patch-not-moved", Place(repository.name_of(file), number), what=what)


@cache
def _kustomizations(repository: Repository) -> list[Overlay]:
    overlays = []
    for file in filter(is_kustomization, repository.files_in(repository.root)):
        try:
            overlays.append(overlay_at(file.parent, repository, may_pull=False))
        except ChartgenError:
            continue  # An invalid kustomization builds nothing, so no edit affects it.
    return overlays
