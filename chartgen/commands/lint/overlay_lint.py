"""Build a repository's kustomize overlays for `chartgen lint`, and check the objects that result.

Not every overlay is built: some cannot be, and others change no pod with a GPU. For those, this
module checks only the patches. An overlay's `closure` lists the files that its build reads.
"""

from collections.abc import Sequence
from pathlib import Path

from chartgen.commands.lint.release_lint import ReleaseLint
from chartgen.commands.lint.repository_context import RepositoryContext, in_parallel, located
from chartgen.diagnostics import ChartgenError, Diagnostic
from chartgen.files.yaml import Document
from chartgen.gitops.deployed import declared_by
from chartgen.gitops.survey import Overlay
from chartgen.kube.manifests import declares_releases
from chartgen.tree.paths import Map


class OverlayLint:
    """Adds the findings in overlays to `context`, and passes their releases on to `releases`."""

    def __init__(self, context: RepositoryContext, releases: ReleaseLint) -> None:
        self._context = context
        self._releases = releases
        self._built: list[Overlay] = []

    def buildable(self) -> list[Overlay]:
        """List the overlays that can be built, and report why the others cannot."""
        buildable = []
        for overlay in self._context.survey.overlays:
            for problem in overlay.closure.problems:
                self._context.diagnostics.append(self._not_built(overlay, problem))
            if not overlay.closure.problems:
                buildable.append(overlay)
        return buildable

    def is_worth_building(self, overlay: Overlay) -> bool:
        """Say whether the user named an overlay, or the overlay may change a pod that has a GPU."""
        if overlay.folder in self._context.survey.named:
            return True
        if not overlay.closure.changing:
            return False
        sources = self._context.sources(overlay.repository, list(overlay.closure.files))
        if self._context.run.destination.has_foreign_parts:
            return True
        return any(self._context.mentions_gpus(source.document.text) for source in sources)

    def check(self, overlays: Sequence[Overlay]) -> set[Path]:
        """Build and check these overlays, and return the files that the builds have read."""
        overlays = [overlay for overlay in overlays if overlay not in self._built]
        built_files: set[Path] = set()
        may_pull = self._context.charts.may_pull
        results = in_parallel(lambda overlay: overlay.build(may_pull=may_pull), overlays)
        for overlay, objects in zip(overlays, results, strict=True):
            if isinstance(objects, ChartgenError):
                self._context.diagnostics.append(self._not_built(overlay, objects))
            else:
                self._built.append(overlay)
                self._context.counts["built"] += 1
                built_files.update(overlay.closure.files)
                self._check_built(overlay, objects)
        # Leave out a Flux Kustomization's file, since no build has the objects in that file.
        return built_files - {overlay.file for overlay in overlays if overlay.settings}

    def _not_built(self, overlay: Overlay, error: ChartgenError) -> Diagnostic:
        is_named = overlay.folder in self._context.survey.named
        return error.diagnostic._replace(severity="warning" if is_named else "note")

    def _check_built(self, overlay: Overlay, objects: list[Map]) -> None:
        repository, files = overlay.repository, list(overlay.closure.files)
        linter = self._context.linter_for(objects)
        for manifest in objects:
            if declares_releases(manifest):
                self._releases.note(declared_by(manifest, overlay), repository, files)
            elif findings := linter.of_object(manifest, Document(manifest, "", overlay.place)):
                sources = self._context.sources(repository, files)
                self._context.diagnostics += located(findings, manifest, sources, overlay.place)

    def check_patches(self, overlay: Overlay, built_files: set[Path]) -> None:
        """Check the patches of an unbuilt overlay, by the rules that need no complete object."""
        if overlay in self._built:
            return
        patches = [*overlay.closure.patches, *overlay.closure.changing]
        files = [file for file in patches if file not in built_files]
        for source in self._context.sources(overlay.repository, files):
            document = source.document
            if isinstance(document.data, dict | list):
                findings = self._context.linter.of_parts(document.data, "a patch", document)
                for finding, path in findings:
                    self._context.diagnostics.append(finding._replace(place=source.place_of(path)))
