"""Find the manifests, kustomize overlays and Helm charts in the paths that a command is given."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.yaml import Document
from chartgen.gitops.flux import flux_kustomizations
from chartgen.gitops.kustomize import (
    Closure,
    Kustomizations,
    kustomization_in,
    repository_around,
    resources_in,
    settings_of,
)
from chartgen.gitops.repository import Repository
from chartgen.kube.manifests import (
    PathTest,
    checked_manifests,
    is_kustomization,
    is_meant_as_object,
)
from chartgen.tree.paths import Map, dig

_CHART_FILE = re.compile(
    r"(crds|ci|files|snapshots|tests|unittests)/|(Chart|values|chartgen)[^/]*$"
)
# These recognise a manifest by its text, in a file that is not valid YAML.
_MANIFEST_KEYS = [re.compile(rf"""(?im)^[{{ "']*{key}["']? *:""") for key in ("apiVersion", "kind")]


class Overlay(NamedTuple):
    """A kustomization and the files that it reads. A survey lists those that no other includes."""

    file: Path
    folder: Path
    settings: Map | None  # Set for a Flux Kustomization. None for the folder's kustomization file.
    closure: Closure
    repository: Repository

    @property
    def place(self) -> Place:
        return Place(self.repository.name_of(self.file))

    def build(self, *, may_pull: bool) -> list[Map]:
        """Return the objects that the cluster gets. Raise if the overlay cannot be built."""
        for problem in self.closure.problems:
            raise problem
        kustomizations = Kustomizations(self.repository, may_pull=may_pull)
        return kustomizations.build(self.folder, self.settings, self.place)


@dataclass
class Survey:
    """The files that a command is given, grouped by what they hold."""

    manifests: dict[Path, tuple[Repository, list[Document]]] = field(default_factory=dict)
    overlays: list[Overlay] = field(default_factory=list)
    # The kustomize Components that no overlay includes.
    components: list[Overlay] = field(default_factory=list)
    named: set[Path] = field(default_factory=set)  # The files and folders that the user named.
    # Each chart's folder, and whether the user named it.
    charts: dict[Path, bool] = field(default_factory=dict)
    kustomizations: int = 0  # The number of kustomization files and patch files.
    others: int = 0  # The number of files that hold no manifest.
    unreadable: dict[Path, ChartgenError] = field(default_factory=dict)


def survey(
    sources: Sequence[Path], is_excluded: PathTest, *, may_pull: bool, with_flux: bool = True
) -> Survey:
    """Classify the files at these paths by what they hold.

    A file that the user named must hold manifests, and is never left out.

    `with_flux` makes an overlay of each Flux Kustomization that changes its folder's objects.
    """
    sources = [source.parent if is_kustomization(source) else source for source in sources]
    paths = [Path(os.path.normpath(source.absolute())) for source in sources]
    result = Survey(named=set(paths))
    repositories: dict[Path, Repository] = {}
    seen: set[Path] = set()
    for source, path in zip(sources, paths, strict=True):
        repository = _repository_of(source)
        repository = repositories.setdefault(repository.root, repository)
        files, charts = [path], []
        if path.is_dir():
            files = repository.files_in(path, is_excluded)
            charts = [file.parent for file in files if file.name == "Chart.yaml"]
        for chart in charts:
            result.charts[source / chart.relative_to(path)] = chart in result.named
        files = [file for file in files if not _belongs_to_a_chart(file, charts)]
        files = [file for file in files if file not in seen]
        seen.update(files)
        patches: set[Path] = set()
        for overlay in _overlays(files, repository, result, may_pull=may_pull, with_flux=with_flux):
            patches |= overlay.closure.patches
            if _is_component(overlay):
                result.components.append(overlay)
            else:
                result.overlays.append(overlay)
        for file in files:
            if is_kustomization(file):
                continue
            if file in patches:
                result.kustomizations += 1
            else:
                _read(file, repository, result, is_named=file in result.named)
    return result


def _repository_of(source: Path) -> Repository:
    if not (source.is_dir() and kustomization_in(source)):
        return Repository(source)
    try:
        return repository_around(source)
    except ChartgenError:
        return Repository(source)  # The broken file is read again later, and reported then.


def _is_component(overlay: Overlay) -> bool:
    if overlay.settings:
        return False
    return settings_of(overlay.repository, overlay.file).get("kind") == "Component"


def _belongs_to_a_chart(file: Path, charts: Sequence[Path]) -> bool:
    """Say whether a file is part of a chart, and so is checked with that chart."""
    paths_in_charts = (file.relative_to(path) for path in charts if file.is_relative_to(path))
    return any(_CHART_FILE.match(path.as_posix()) for path in paths_in_charts)


def _read(file: Path, repository: Repository, result: Survey, *, is_named: bool) -> None:
    """Add a file to the survey, as one with manifests, one without, or one that is unreadable."""
    try:
        if documents := _manifest_documents(file, repository, is_named=is_named):
            result.manifests[file] = repository, checked_manifests(documents)
        else:
            result.others += 1
    except ChartgenError as error:
        result.unreadable[file] = error


def _manifest_documents(file: Path, repository: Repository, *, is_named: bool) -> list[Document]:
    """List a file's manifests. Invalid YAML raises only if the file is meant to hold manifests."""
    text = repository.text(file)
    try:
        documents = repository.documents(file)
        return [document for document in documents if is_named or is_meant_as_object(document)]
    except ChartgenError:
        # Such as an Ansible template.
        is_template = "templates" in file.parts[-3:] and "{{" in text
        has_manifest_keys = all(key.search(text) for key in _MANIFEST_KEYS)
        if is_named or (has_manifest_keys and not is_template):
            raise
        return []


def _overlays(
    files: Sequence[Path],
    repository: Repository,
    result: Survey,
    *,
    may_pull: bool,
    with_flux: bool,
) -> list[Overlay]:
    """List the kustomizations among these files that no other includes."""
    kustomizations = Kustomizations(repository, may_pull=may_pull)
    overlays = []
    for file in filter(is_kustomization, files):
        try:
            settings = settings_of(repository, file)
        except ChartgenError as error:
            result.unreadable[file] = error
            continue
        result.kustomizations += 1
        closure = kustomizations.closure(file.parent, settings, file)
        overlays.append(Overlay(file, file.parent, None, closure, repository))
    if with_flux and len(files) > 1:
        overlays += _flux_overlays(set(files), repository, kustomizations)
    included: set[Path] = set()
    for overlay in overlays:
        included |= overlay.closure.folders
    return [overlay for overlay in overlays if overlay.settings or overlay.folder not in included]


def _flux_overlays(
    files: set[Path], repository: Repository, kustomizations: Kustomizations
) -> Iterator[Overlay]:
    """Make an overlay of each Flux Kustomization in `files` that changes its folder's objects."""
    for folder, flux_object in flux_kustomizations(repository):
        spec = dig(flux_object.manifest, "spec")
        settings = {key: spec[key] for key in ("patches", "components", "images") if dig(spec, key)}
        if not settings or flux_object.file not in files:
            continue
        if kustomization_in(folder):
            settings["resources"] = ["."]
        else:
            settings["resources"] = resources_in(folder, repository)
        closure = kustomizations.closure(folder, settings, flux_object.file)
        yield Overlay(flux_object.file, folder, settings, closure, repository)
