"""Read the input of `chartgen values`: a chart, or a file with a Flux or Argo CD release.

Either becomes a ChartRelease, which has the chart and the values that the user already gives it.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from chartgen.commands.values.finding import ChartRelease
from chartgen.commands.values.own_values import ValueLayers
from chartgen.commands.values.post_renderers import PostRenderers
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.reading import read_text
from chartgen.files.writing import recover_killed_write
from chartgen.files.yaml import load_map
from chartgen.gitops.declared import releases_of
from chartgen.gitops.flux import nearest_applied
from chartgen.gitops.releases import Release
from chartgen.gitops.repository import ObjectInFile, Repository
from chartgen.gitops.variables import filled_in
from chartgen.helm.fetching import Charts
from chartgen.helm.package import read_package
from chartgen.helm.scratch import Trial
from chartgen.kube.manifests import name_of, objects_in
from chartgen.settings.settings import read_values
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map

_RELEASE_FILES = (".yaml", ".yml", ".json")


class Declared(NamedTuple):
    """A release, and the repository that declares it."""

    release: Release
    repository: Repository


def is_release_file(source: str) -> bool:
    return Path(source).suffix.lower() in _RELEASE_FILES and not Path(source).is_dir()


def of_chart(chart: Path, files: Sequence[str], trial: Trial, *, in_place: bool) -> ChartRelease:
    """Describe a release of a chart. With `in_place`, the last values file is the one to edit."""
    if not in_place:
        return ChartRelease(chart, ValueLayers(), files, trial)
    if not files:
        problem, remedy = "there is no file to write into", "Give your values file with -f."
        raise ChartgenError("invalid-option", Place("--in-place"), problem=problem, remedy=remedy)
    recover_killed_write(Path(files[-1]).resolve().parent)
    editable = load_map(read_text(Path(files[-1])), files[-1])
    return ChartRelease(chart, ValueLayers(editable=editable), files[:-1], trial)


def declared_in(file: Path, name: str | None) -> Declared:
    """Find a file's only release, or the one whose object, release or chart is called `name`."""
    repository = Repository(file)
    path = Path(os.path.normpath(file.absolute()))
    recover_killed_write(repository.root.resolve())
    releases = []
    for document in repository.documents(path):
        for manifest in objects_in(document.data):
            releases += releases_of(ObjectInFile(manifest, path, document), repository)
    named = [release for release in releases if name is None or name in _names_of(release)]
    if len(named) != 1:
        listed = ", ".join(f"{release.id} ({_names_of(release)[-1]})" for release in releases)
        description = f"the releases {listed}" if releases else "no release of a chart"
        raise ChartgenError("choose-a-release", Place(str(file)), found=description)
    return Declared(named[0], repository)


def of_release(
    declared: Declared, chart: Path | None, files: Sequence[str], charts: Charts, *, in_place: bool
) -> ChartRelease:
    """Describe the release that a HelmRelease or an Application declares.

    The user's `files` stand in for values that cannot be read from the repository. The release's
    inline values override `files`.
    """
    release = declared.release
    if release.not_editable and (in_place or release.chart is None):
        problem = f"values in {release.id} would have no effect, since {release.not_editable}"
        remedy = "Run this on the chart itself, and put the values where they are read."
        raise ChartgenError("invalid-release", release.place, problem=problem, remedy=remedy)
    source = chart or release.chart
    if source is None:
        raise ChartgenError(
            "chart-unknown", release.place, release=release.id, reason=release.no_chart
        )
    chart = charts.get(source)
    beneath = merge([release.values_below(read_package(chart)), read_values(files).merged])
    layers = ValueLayers(beneath, release.editable.data, release.parameters)
    if not in_place:
        layers = ValueLayers(layers.for_helm({}))
    post_renderers = None
    if in_place and release.post_renderers is not None:
        post_renderers = PostRenderers(release.post_renderers, release.place)
    return ChartRelease(
        chart,
        layers,
        (),
        release.trial,
        release.checks_schema,
        _claims(declared),
        post_renderers,
        release.has_own_defaults,
    )


def _names_of(release: Release) -> list[str]:
    """List the names by which a user may choose a release: of its object, itself and its chart."""
    chart = release.chart.name.rpartition("/")[2] if release.chart else release.name
    return [name_of(release.source.manifest), release.name, chart]


def _claims(declared: Declared) -> list[Map]:
    """List the repository's claims and claim templates, taking the nearest of each name."""
    release, repository = declared
    claims = []
    for kind in ("ResourceClaimTemplate", "ResourceClaim"):
        for name in dict.fromkeys(name_of(claim.manifest) for claim in repository.objects(kind)):
            nearest = nearest_applied(
                repository, kind, name, release.namespace, release.source.file
            )
            if nearest:
                claims.append(filled_in(nearest.manifest, release.variables))
    return claims
