"""The state that `chartgen lint` shares among its checks of one repository.

Plain files, kustomize overlays and Helm releases are checked separately. But a pod in any of them
may name a claim from another file, and all their findings go into one report.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from chartgen.commands.lint.absence import is_nowhere
from chartgen.commands.lint.locating import Source, locate
from chartgen.diagnostics import ChartgenError, Diagnostic, Place
from chartgen.gitops.repository import Repository
from chartgen.gitops.survey import Survey
from chartgen.gpu.checks import surroundings
from chartgen.gpu.checks.linting import Linter, judge_for
from chartgen.gpu.checks.pods import AtPath, PodChecker
from chartgen.gpu.lift.traits import KnownVendors
from chartgen.gpu.run import Run
from chartgen.helm.fetching import Charts
from chartgen.kube.manifests import all_objects
from chartgen.settings.profiles import Profile
from chartgen.tree.paths import Map

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")
_GPU_WORDS = ("gpu", "resourceclaim", "/dev/dri", "runtimeclassname")


class RepositoryContext:
    """The inputs of one `lint` run over a repository, and what the run has found so far."""

    def __init__(
        self, survey: Survey, run: Run, shipped: Mapping[str, Profile], charts: Charts
    ) -> None:
        self.survey, self.run, self.charts = survey, run, charts
        self.known = KnownVendors(shipped, run.profiles)
        objects: list[Map] = []
        for _, documents in survey.manifests.values():
            objects += all_objects(documents)
        self._judge = judge_for(charts.helm.kube_version, objects)
        self._shared_objects = [
            manifest for manifest in objects if manifest["kind"] in surroundings.KINDS
        ]
        self._is_nowhere = cache(partial(is_nowhere, survey))
        self.linter = self._linter_with(self._shared_objects, self._is_nowhere)
        self.diagnostics: list[Diagnostic] = []
        self.counts = Counter(objects=len(objects))
        self._sources_in = cache(_sources_in)

    def mentions_gpus(self, text: str) -> bool:
        lower = text.lower()
        return any(word in lower for word in _GPU_WORDS) or self.known.all.names_a_resource(lower)

    def linter_for(self, objects: Sequence[Map]) -> Linter:
        """Make a linter that knows these objects, and the repository's claims and classes."""
        return self._linter_with([*self._shared_objects, *objects], self._is_nowhere)

    def linter_for_chart(self, objects: Sequence[Map]) -> Linter:
        """Like `linter_for`, but do not search the repository for an object that is missing."""
        return self._linter_with([*self._shared_objects, *objects], None)

    def _linter_with(
        self, objects: Sequence[Map], is_nowhere: surroundings.IsNowhere | None
    ) -> Linter:
        known_objects = surroundings.Surroundings(objects, is_nowhere)
        return Linter(PodChecker(self.run, self.known, known_objects), self._judge)

    def sources(self, repository: Repository, files: Sequence[Path]) -> list[Source]:
        """List the documents in these files, and those inside their strings."""
        sources = []
        for file in dict.fromkeys(files):
            sources += self._sources_in(repository, file)
        return sources


def _sources_in(repository: Repository, file: Path) -> list[Source]:
    sources = []
    try:
        for document in repository.documents(file):
            sources += Source(document).with_embedded
    except ChartgenError:
        return []  # The survey has reported it, if it matters.
    return sources


def located(
    findings: Sequence[AtPath], manifest: Map, sources: Sequence[Source], fallback: Place
) -> Iterator[Diagnostic]:
    """Place each finding at the line of the sources that sets its field."""
    for finding, path in findings:
        yield finding._replace(place=locate(manifest, path, sources) or fallback)


def in_parallel(
    work: Callable[[_Job], _Result], jobs: Sequence[_Job]
) -> Iterator[_Result | ChartgenError]:
    """Run the jobs in threads, and yield each one's result or error in order."""

    def attempt(job: _Job) -> _Result | ChartgenError:
        try:
            return work(job)
        except ChartgenError as error:
            return error

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        yield from pool.map(attempt, jobs)
