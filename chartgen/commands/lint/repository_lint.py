"""Run `chartgen lint` on a repository's manifests, kustomize overlays and Helm releases.

The releases are those that Flux or Argo CD objects declare. A chart's own folder is checked
separately, in chart_lint.py.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from chartgen.commands.lint.overlay_lint import OverlayLint
from chartgen.commands.lint.release_lint import ReleaseLint
from chartgen.commands.lint.repository_context import RepositoryContext
from chartgen.diagnostics import NOWHERE, ChartgenError, Diagnostic
from chartgen.diagnostics.grouping import without_subject
from chartgen.files.yaml import Document
from chartgen.gitops.repository import ObjectInFile
from chartgen.gitops.survey import Survey
from chartgen.gpu.checks.pods import AtPath, ignored_by
from chartgen.gpu.run import Run
from chartgen.helm.fetching import Charts
from chartgen.kube.manifests import declares_releases
from chartgen.settings.profiles import Profile
from chartgen.tree.paths import Map

# Another tool completes the objects in such a file.
_INCOMPLETE_FILE = re.compile(r"(?i)template|(?<!dis)patch|(?<![a-z])assert(?![a-z])")


class Checked(NamedTuple):
    """The findings, and the counts for the report's last line."""

    diagnostics: list[Diagnostic]
    counts: Counter[str]
    unreadable: Sequence[ChartgenError] = ()  # The read errors that end the run with exit 2.
    coverage: Sequence[str] = ()  # For each chart, a line that says what was tried.


class RepositoryLint:
    """Checks the manifests, overlays and releases among the user's files, which `survey` lists."""

    def __init__(
        self, survey: Survey, run: Run, shipped: Mapping[str, Profile], charts: Charts
    ) -> None:
        self._context = RepositoryContext(survey, run, shipped, charts)
        self._releases = ReleaseLint(self._context)
        self._overlays = OverlayLint(self._context, self._releases)

    def check(self) -> Checked:
        """Check each file once: as a part of an overlay's build if there is one, or else alone."""
        survey = self._context.survey
        buildable = self._overlays.buildable()
        worth_building = list(filter(self._overlays.is_worth_building, buildable))
        built_files = self._overlays.check(worth_building)
        by_file = {
            file: self._check_file(file) for file in survey.manifests if file not in built_files
        }

        # A build may complete a file's objects, and parses the YAML again. So build each overlay
        # that reads a file with findings, and report the build's findings instead.
        files_with_findings = {
            file for file, findings in by_file.items() if _has_more_than_notes(findings)
        }
        overlays_with_findings = [
            overlay for overlay in buildable if files_with_findings & overlay.closure.files.keys()
        ]
        built_files |= self._overlays.check(overlays_with_findings)

        # A file of an unbuilt overlay may hold incomplete objects, so check it again as incomplete.
        overlays = [*survey.overlays, *survey.components]
        in_overlays: set[Path] = set()
        for overlay in overlays:
            in_overlays.update(overlay.closure.files.keys() - {overlay.file})
        for file in (files_with_findings & in_overlays) - built_files:
            by_file[file] = self._check_file(file, is_complete=False)

        for file, findings in by_file.items():
            if file not in built_files:
                self._context.diagnostics += findings
        for overlay in overlays:
            self._overlays.check_patches(overlay, built_files)
        self._releases.check()
        return Checked(_without_repeats(self._context.diagnostics), self._context.counts)

    def _check_file(self, file: Path, *, is_complete: bool = True) -> list[Diagnostic]:
        """Check a file's documents. A release is only noted here, and checked at the end."""
        repository, documents = self._context.survey.manifests[file]
        seems_incomplete = _INCOMPLETE_FILE.search(str(file.relative_to(repository.root)))
        is_complete = is_complete and (file in self._context.survey.named or not seems_incomplete)
        findings = []
        for document in documents:
            if isinstance(document.data, dict) and declares_releases(document.data):
                self._releases.note(ObjectInFile(document.data, file, document), repository, [file])
            else:
                findings += self._context.linter.check(document, is_complete=is_complete)
        return findings

    def gpu_mistakes(self, objects: Sequence[Map]) -> Iterator[tuple[Map, AtPath]]:
        """Check the objects of a chart, which may name the repository's claims and classes."""
        linter = self._context.linter_for_chart(objects)
        for manifest in objects:
            document = Document(manifest, "", NOWHERE)
            for mistake in linter.gpu_mistakes(
                manifest, document, is_refused=True, is_complete=False
            ):
                if mistake.diagnostic.code not in ignored_by(manifest):
                    yield manifest, mistake


def _has_more_than_notes(findings: Sequence[Diagnostic]) -> bool:
    return any(finding.severity != "note" for finding in findings)


def _without_repeats(findings: Sequence[Diagnostic]) -> list[Diagnostic]:
    """Drop the findings that repeat an earlier one.

    Each overlay repeats the findings of its base, perhaps for a renamed object. A failed fetch or a
    missing program is reported once, wherever it occurs.
    """
    first: dict[object, Diagnostic] = {}
    for finding in findings:
        if finding.code in ("cannot-fetch", "tool-missing"):
            message, place = finding.message, None
        else:
            message, place = without_subject(finding.message), finding.place
        first.setdefault((finding.code, message, place), finding)
    return list(first.values())
