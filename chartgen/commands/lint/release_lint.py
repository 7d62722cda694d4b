"""Render the Helm releases that Flux or Argo CD objects declare, and check the result for `lint`.

If a release mentions no GPU or cannot be rendered, only its values are checked.
"""

import textwrap
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from chartgen.commands.lint.locating import Source
from chartgen.commands.lint.repository_context import RepositoryContext, in_parallel, located
from chartgen.diagnostics import ChartgenError, Diagnostic, diagnostic
from chartgen.files.programs import ProgramError
from chartgen.files.yaml import Document
from chartgen.gitops.declared import releases_of
from chartgen.gitops.releases import Release
from chartgen.gitops.rendering import Renderer
from chartgen.gitops.repository import ObjectInFile, Repository
from chartgen.gpu.checks.pods import ignored_by
from chartgen.helm.secret_values import Secrets
from chartgen.kube.manifests import object_id
from chartgen.tree.paths import Map, canonical, dig


class _DeclaredRelease(NamedTuple):
    release: Release
    repository: Repository
    files: Sequence[Path]  # The files that may set its values, with the bases first.


class ReleaseLint:
    """Collects the releases that objects declare, then adds their findings to `context`."""

    def __init__(self, context: RepositoryContext) -> None:
        self._context = context
        self._renderer = Renderer(context.charts)
        self._declared: dict[str, _DeclaredRelease] = {}
        self._chart_mentions_gpus = cache(self._search_chart_for_gpus)

    def note(self, source: ObjectInFile, repository: Repository, files: Sequence[Path]) -> None:
        """Remember the releases that an object declares, for `check`."""
        try:
            releases = releases_of(source, repository)
        except ChartgenError as error:
            self._context.diagnostics.append(error.diagnostic)
            return
        for release in releases:
            values_files = [
                layer.file for layer in (*release.below, release.editable) if layer.file
            ]
            declared = _DeclaredRelease(release, repository, [*values_files, *files])
            self._declared[_identity(release)] = declared

    def check(self) -> None:
        """Render and check each release that has been noted."""
        declared = list(self._declared.values())
        results = in_parallel(self._render, [entry.release for entry in declared])
        for (release, repository, files), objects in zip(declared, results, strict=True):
            sources = self._context.sources(repository, files)
            sources = [source for source in sources if _may_configure(source, release)]
            for finding in self._check_release(release, objects, sources):
                if finding.code not in ignored_by(release.source.manifest):
                    self._context.diagnostics.append(finding)

    def _render(self, release: Release) -> list[Map] | None:
        """Render a release. Return None if neither its values nor its chart mention a GPU."""
        if not self._values_mention_gpus(release):
            chart = self._renderer.chart_of(release)
            if not self._chart_mentions_gpus(chart):
                return None
        return self._renderer.objects(release)

    def _values_mention_gpus(self, release: Release) -> bool:
        values = [layer.data for layer in (*release.below, release.editable)]
        return self._context.mentions_gpus(
            str([values, release.parameters, release.post_renderers])
        )

    def _search_chart_for_gpus(self, chart: Path) -> bool:
        return self._context.known.all.names_a_resource(self._renderer.text_of(chart))

    def _check_release(
        self, release: Release, objects: list[Map] | ChartgenError | None, sources: Sequence[Source]
    ) -> Iterator[Diagnostic]:
        """Check a release's objects, or only its values if it was not rendered.

        `objects` is the error if the render failed, and None if the release mentions no GPU.
        """
        has_gpu = bool(objects and isinstance(objects, list)) or self._values_mention_gpus(release)
        if has_gpu:
            for what in release.unread:
                finding = diagnostic("values-unread", release.place, release=release.id, what=what)
                yield finding._replace(severity="note", remedy="The rest is checked without it.")
        if isinstance(objects, list):
            self._context.counts["rendered"] += 1
            linter = self._context.linter_for(objects)
            for manifest in objects:
                findings = linter.of_object(manifest, Document(manifest, "", release.place))
                yield from located(findings, manifest, sources, release.place)
            return
        self._context.counts["without a GPU" if objects is None else "not rendered"] += 1
        if isinstance(objects, ChartgenError):
            is_named = release.source.file in self._context.survey.named
            for finding in _not_rendered(release, objects, has_gpu=has_gpu):
                yield finding if is_named else finding._replace(severity="note")
        values = {**release.source.manifest, "spec": release.all_own_values}
        findings = [*self._context.linter.of_parts(values, release.id, release.source.document)]
        findings += self._context.linter.foreign_in(values)
        yield from located(findings, values, sources, release.place)


def _identity(release: Release) -> str:
    """Return a text that is equal for the copies of a release, as several overlays may build them.

    The same spec can refer to other values, or to another chart, in another namespace.
    """
    source = release.source
    written = [str(source.file), source.manifest.get("spec"), release.id, release.editable.path]
    values = [layer.data for layer in (*release.below, release.editable)]
    return canonical([written, values, release.parameters, str(release.chart)])


def _may_configure(source: Source, release: Release) -> bool:
    """Say whether a document may set a release's values.

    Other releases and workloads do not, even if they share the release's file or overlay.
    """
    data = source.document.data
    if not isinstance(dig(data, "metadata"), dict):
        return True
    # An inline patch starts with blank lines, which align it with its line in the file.
    is_patch = source.document.text.startswith("\n\n")
    return is_patch or object_id(data) == release.id


def _not_rendered(release: Release, error: ChartgenError, *, has_gpu: bool) -> Iterator[Diagnostic]:
    """Report why a release did not render. A missing chart matters only if it may have a GPU."""
    if error.code in ("chart-not-fetched", "chart-unknown"):
        remedy = "Only its values are checked."
        if error.code == "chart-not-fetched":
            remedy += " Give --pull to fetch the chart."
        if has_gpu:
            yield error.diagnostic._replace(severity="note", remedy=remedy, place=release.place)
    elif isinstance(error, ProgramError):
        output = textwrap.indent(Secrets(release.all_own_values).hidden(error.output), "    ")
        finding = diagnostic(
            "release-not-rendered", release.place, release=release.id, output=output
        )
        yield finding if release.unread else finding._replace(severity="warning")
    else:
        yield error.diagnostic._replace(severity="warning", place=release.place)
