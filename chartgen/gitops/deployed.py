"""Read files and folders as the cluster gets them, for `chartgen fit`.

kustomize overlays are built, and the Helm releases of Flux and Argo CD are rendered.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic
from chartgen.files.yaml import Document, dump
from chartgen.gitops.declared import releases_of
from chartgen.gitops.rendering import Renderer
from chartgen.gitops.repository import ObjectInFile, Repository
from chartgen.gitops.survey import Overlay, Survey, survey
from chartgen.helm.fetching import Charts
from chartgen.kube.manifests import PathTest, declares_releases, name_of, objects_in
from chartgen.tree.paths import Map


class Deployed(NamedTuple):
    documents: list[Document]
    diagnostics: list[Diagnostic]  # What could not be built or rendered.


def read_deployed(sources: Sequence[Path], is_excluded: PathTest, charts: Charts) -> Deployed:
    """Return the objects that a cluster would get from these files and folders.

    Raises if a file cannot be read, or if what the user named cannot be built or rendered.
    """
    surveyed = survey(sources, is_excluded, may_pull=charts.may_pull)
    for error in surveyed.unreadable.values():
        raise error
    for chart, is_named in surveyed.charts.items():
        if is_named:
            raise ChartgenError("unrendered-template", Place(str(chart)))
    deployed, renderer = Deployed([], []), Renderer(charts)
    for declaration, repository in list(_deployed_objects(surveyed, charts, deployed.diagnostics)):
        if not declares_releases(declaration.manifest):
            deployed.documents.append(declaration.document)
            continue
        for release in releases_of(declaration, repository):
            try:
                deployed.documents.extend(as_documents(renderer.objects(release), release.place))
            except ChartgenError as error:
                if declaration.file in surveyed.named:
                    raise
                reason = error.diagnostic.message
                deployed.diagnostics.append(diagnostic("left-out", release.place, reason=reason))
    return deployed


def as_documents(objects: Sequence[Map], place: Place) -> list[Document]:
    return [Document(manifest, dump(manifest), place) for manifest in objects]


def declared_by(manifest: Map, overlay: Overlay) -> ObjectInFile:
    """Pair a built HelmRelease or Application with the file in which it is written."""
    in_overlay = overlay.folder / "any"  # `nearest` searches from a file, which need not exist.
    origin = overlay.repository.nearest(manifest["kind"], name_of(manifest), "", in_overlay)
    if origin and origin.file in overlay.closure.files:
        return origin._replace(manifest=manifest, is_built=True)
    return ObjectInFile(manifest, overlay.file, Document(None, "", overlay.place), is_built=True)


def _deployed_objects(
    surveyed: Survey, charts: Charts, diagnostics: list[Diagnostic]
) -> Iterator[tuple[ObjectInFile, Repository]]:
    """List the objects that the overlays build, and then those in files that no overlay reads."""
    in_overlays: set[Path] = set()
    for overlay in surveyed.overlays:
        in_overlays.update(overlay.closure.files.keys() - {overlay.file})
        try:
            objects = overlay.build(may_pull=charts.may_pull)
        except ChartgenError as error:
            if overlay.folder in surveyed.named:
                raise unbuildable(error) from None
            diagnostics.append(
                diagnostic("left-out", overlay.place, reason=error.diagnostic.message)
            )
            continue
        for document in as_documents(objects, overlay.place):
            if declares_releases(document.data):
                yield declared_by(document.data, overlay), overlay.repository
            else:
                yield ObjectInFile(document.data, overlay.file, document), overlay.repository
    for file, (repository, documents) in surveyed.manifests.items():
        if file in in_overlays:
            continue
        for document in documents:
            for manifest in objects_in(document.data):
                yield ObjectInFile(manifest, file, document._replace(data=manifest)), repository


def unbuildable(error: ChartgenError) -> ChartgenError:
    """Reword the remedy of a `not-built` error, for a command that needs the built objects."""
    if error.code == "not-built":
        remedy = "Fix that, or build it yourself and pipe the result in."
        error.diagnostic = error.diagnostic._replace(remedy=remedy)
    return error
