"""Render a chart or a manifest with many sets of values, and turn the objects into snapshots.

`chartgen snapshot` then stores these, or compares them with the stored ones. Each set of values is
called a case. On the way, the objects are checked for faults, and their secrets are masked. So are
volatile fields: those that differ between two renders of one case, such as a random password.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from typing import NamedTuple

from chartgen.chart.bugs.symptoms import Bug
from chartgen.chart.edit.draft import Draft
from chartgen.chart.lock import gpu_objects
from chartgen.commands.snapshot.batches import BatchRenderer
from chartgen.commands.snapshot.case_secrets import CaseSecrets
from chartgen.commands.snapshot.cases.case_ids import (
    CRDS,
    DEFAULT_INSTALL,
    DETECTED,
    OPTIONS,
    OTHER_GROUPS,
    group_of,
    is_whole_chart,
)
from chartgen.commands.snapshot.cases.matrix import Case
from chartgen.commands.snapshot.invariants import asks_for_privileges, structural_faults
from chartgen.commands.snapshot.normalise import Masks, normalise, sort_objects
from chartgen.commands.snapshot.renderers import ChartSource, Result
from chartgen.commands.snapshot.report.report_data import build_report
from chartgen.commands.snapshot.results import Found, Outcome, SnapshotSet
from chartgen.commands.snapshot.store.options_file import OPTIONS_FILE
from chartgen.commands.snapshot.suite import Suite
from chartgen.commands.snapshot.whole_chart import WholeChart
from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic
from chartgen.files.programs import ProgramError
from chartgen.helm.program import Sourced
from chartgen.helm.random_text import MASK
from chartgen.helm.scratch import Trial
from chartgen.helm.volatile import Volatile, differing_paths, find_volatile, mask_volatile
from chartgen.kube.manifests import all_objects, object_id, objects_in
from chartgen.kube.secrets import SecretTexts
from chartgen.kube.unknown_kinds import unknown_kind_warnings
from chartgen.settings.profiles import load_profiles
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, dotted

Problems = dict[str, list[str]]  # What is wrong, and the ids of the cases in which it is.


class Recording(NamedTuple):
    """The result of running every case.

    With problems, the set is incomplete or wrong, and must not be stored.
    """

    snapshots: SnapshotSet
    problems: Problems
    secrets: SecretTexts
    diagnostics: Sequence[Diagnostic] = ()
    # The error, if the source fails even with GPU access off.
    stopped_by: ChartgenError | None = None
    coverage: Map | None = None
    findings: Sequence[Map] = ()

    def report(self, stored: SnapshotSet) -> Map:
        """Compare this recording with the stored snapshots.

        If nothing ran, the report holds only the problems.
        """
        ran = self.snapshots.cases and not self.stopped_by
        old = stored if ran else self.snapshots
        report = build_report(old, self.snapshots, self.problems, self.secrets)
        return report | {"coverage": self.coverage, "findings": list(self.findings)}


class Recorder:
    """Renders, masks and checks the cases of one suite. It can be used only once."""

    def __init__(
        self, suite: Suite, jobs: int = 1, progress: Callable[[], object] = lambda: None
    ) -> None:
        self._suite, self._progress = suite, progress
        self._masks = Masks(suite.config.snapshot.get("mask", ()))
        self._volatile: set[Volatile] = set()
        self._secrets = CaseSecrets(suite)
        # Normalised objects, by `id`. Holding each object stops Python from reusing its id.
        self._texts: dict[int, tuple[Sourced, list[str]]] = {}
        self._pool = ThreadPoolExecutor(jobs)
        self._jobs = jobs
        self._batches: BatchRenderer | None = None
        self._expected: Mapping[str, Outcome | None] = {}
        self._sources: set[str] = set()  # The templates that rendered an object.

    def record(self, stored: SnapshotSet, *, update: bool) -> Recording:
        """Run every case. An `update` searches for new cases, and a check reuses stored ones."""
        suite = self._suite
        suite.found = stored.found or Found()
        self._expected = {} if update else stored.cases
        background = ThreadPoolExecutor(1)
        try:
            if not isinstance(suite.source, ChartSource):
                return self._record()
            whole = WholeChart(suite, suite.source, self._pool)
            bugs: Callable[[], list[Bug]] = partial(whole.bugs, stored, update=update)
            if update:
                whole.search(self._secrets)
                if self._jobs > 1:  # Tracing a bug keeps only one core busy, so start it early.
                    bugs = background.submit(bugs).result
            recording = self._record()
            if recording.stopped_by or not recording.snapshots.cases:
                return recording
            coverage = whole.measure(recording.snapshots, stored, self._sources, update=update)
            findings = whole.findings(bugs(), stored, recording.secrets, update=update)
            return recording._replace(coverage=coverage, findings=findings)
        finally:
            self._pool.shutdown(cancel_futures=True)
            background.shutdown()

    def _record(self) -> Recording:
        suite, matrix = self._suite, self._suite.matrix
        snapshots = SnapshotSet(suite.name, matrix.defaults, matrix.chart_axes)
        secrets = self._secrets.texts
        if not matrix.cases:
            problem = "The matrix is empty: no case is left to run."
            return Recording(snapshots, {problem: []}, secrets)
        if suite.is_attached and isinstance(suite.source, ChartSource):
            self._batches = BatchRenderer(suite.source, suite.config, self._pool, self._jobs)
        results = self._render([case for case in matrix.cases if case.is_off])
        errors = [result.error for result in results.values() if result.error]
        stopped_by = errors[0] if errors else None
        if stopped_by is None:
            results |= self._render([case for case in matrix.cases if not case.is_off])
            self._mask_volatile_fields(results)
        ran = [case for case in matrix.cases if case.id in results]
        snapshots.cases = {case.id: self._outcome(results[case.id]) for case in ran}
        snapshots.masked = sorted(self._volatile, key=repr)
        for result in results.values():
            self._sources.update(sourced.source for sourced in result.objects)
        warnings = []
        if stopped_by is None:
            warnings += [diagnostic("mask-unused", mask=mask) for mask in self._masks.unused]
            gpu_results = [results[case.id] for case in ran if not self._is_measured(case)]
            warnings += self._unknown_kinds(gpu_results)
        elif isinstance(stopped_by, ProgramError):
            stopped_by = ProgramError(stopped_by.command, secrets.hide(stopped_by.output, MASK))
        return Recording(snapshots, self._problems(ran, results), secrets, warnings, stopped_by)

    def _render_one(self, case: Case) -> Result:
        source = self._suite.source
        if not isinstance(source, ChartSource):
            return source.render(case.values)
        if group_of(case.id) == CRDS:
            return source.render_crds(case.values)
        return source.render_trial(case.trial)

    def _outcome(self, result: Result) -> Outcome:
        """Turn a result into what a snapshot stores: masked objects, or the code of an error."""
        if result.failed:
            return Outcome(error=result.code or "failed")
        texts: list[str] = []
        for sourced in result.objects:
            if id(sourced) not in self._texts:
                self._texts[id(sourced)] = (sourced, self._normalise(sourced))
            texts += self._texts[id(sourced)][1]
        return Outcome(sort_objects(texts))

    def _normalise(self, sourced: Sourced) -> list[str]:
        objects = [sourced]
        if self._volatile:
            objects = mask_volatile(objects, self._volatile)
        with_digests = self._suite.uses_only_chart_values
        return normalise(objects, self._masks, self._secrets.texts, with_digests=with_digests)

    def _faults(self, case: Case, result: Result, baseline: Result) -> list[str]:
        """List what is wrong with one case. `baseline` is its result with GPU access off."""
        if self._is_measured(case) and not (case.is_off and result.failed):
            return self._measured_case_faults(case, result)
        if result.failed:
            is_invalid_combination = result.code and not case.is_off
            return [] if is_invalid_combination else [self._summary(result)]
        as_written = self._as_written or ()
        faults = structural_faults(
            all_objects(result.objects),
            all_objects([*as_written, *baseline.objects]),
            self._suite.kinds,
            self._suite.profile_data,
            may_need_privileges=self._may_need_privileges(case),
        )
        if case.is_off and self._as_written is None:
            faults += self._leaks(case, result)
        return faults

    def _may_need_privileges(self, case: Case) -> bool:
        return asks_for_privileges(merge([self._suite.all_values, case.values]), self._suite.config)

    def _measured_case_faults(self, case: Case, result: Result) -> list[str]:
        """Check a case of the chart's own values. Only a failure to render can be a fault."""
        file = self._suite.ci_files.get(case.id)
        if not result.failed or (result.code and not file):
            return []
        summary = self._summary(result)
        if group_of(case.id) == OPTIONS:
            return [f"{summary} Fix the chart, or delete the case from {OPTIONS_FILE}."]
        return [f"The chart does not render with {file or case.id}. {summary}"]

    @cached_property
    def _as_written(self) -> Sequence[Sourced] | None:
        """The objects without chartgen's edits, if the chart's templates have GPU fields.

        The render with GPU access off cannot stand in for them, since it drops those fields.
        """
        suite = self._suite
        if suite.is_chart and gpu_objects(Draft(suite.path)):
            return suite.source.render_plain({}).objects
        return None

    def _render(self, cases: Sequence[Case]) -> dict[str, Result]:
        """Render the cases, in batches where that is possible, and collect their secrets."""
        results = self._render_measured([case for case in cases if self._is_measured(case)])
        unbatched = [case for case in cases if case.id not in results]
        if self._batches:
            unbatched = [case for case in unbatched if group_of(case.id) in (CRDS, DETECTED)]
        map_cases = self._pool.map if self._suite.is_chart else map
        results |= _by_id(unbatched, map_cases(self._render_one, unbatched))
        if self._batches:
            batched = [case for case in cases if case.id not in results]
            outputs = self._batches.render([case.values for case in batched], self._progress)
            results |= _by_id(batched, outputs)
        self._learn_secrets(cases, results)
        return results

    def _learn_secrets(self, cases: Sequence[Case], results: Mapping[str, Result]) -> None:
        known = self._secrets.texts.count()
        for case in cases:
            self._secrets.add(case.id, case.values, results[case.id].objects)
        if self._secrets.texts.count() != known:
            self._texts.clear()

    def _is_measured(self, case: Case) -> bool:
        """Say whether a case is about the chart's own branches, and not about the GPU settings.

        Such a case is "measured": it is rendered on a copy of the chart that notes which ones run.
        """
        is_only_default = case.id == DEFAULT_INSTALL and not self._suite.is_attached
        return is_whole_chart(case.id) or is_only_default

    def _render_measured(self, cases: Sequence[Case]) -> dict[str, Result]:
        """Render each case on the copy that measures coverage, and then on the ordinary copy.

        The fields that differ are volatile. A check skips the second render of a case that equals
        its snapshot.
        """
        source = self._suite.source
        if not (cases and isinstance(source, ChartSource)):
            return {}
        trials = [case.trial for case in cases]
        results = _by_id(cases, self._pool.map(source.render_measured, trials))
        self._learn_secrets(cases, results)
        changed = []
        for case in cases:
            if self._outcome(results[case.id]) != self._expected.get(case.id):
                changed.append(case)
        for case, second in zip(changed, self._pool.map(self._render_one, changed), strict=True):
            self._mask_differences(second, results[case.id])
            results[case.id] = second
            self._progress()
        return results

    def _mask_differences(self, one: Result, other: Result) -> None:
        """From now on, mask the fields that differ between two renders of one case."""
        fields = find_volatile(one.objects, other.objects)
        if not fields <= self._volatile:
            self._volatile |= fields
            self._texts.clear()

    def _mask_volatile_fields(self, results: dict[str, Result]) -> None:
        """Render cases a second time, and mask the fields that differ.

        Two cases with the same outcome have no unmasked volatile field, so they are not repeated.
        """
        if not self._batches:
            return
        self._progress = lambda: None
        cases = [case for case in self._suite.matrix.cases if not results[case.id].failed]
        cases = [case for case in cases if not self._is_measured(case)]
        repeated: set[str] = set()

        def unconfirmed() -> list[Case]:
            outcomes = {case.id: self._outcome(results[case.id]) for case in cases}
            times = Counter(outcomes.values())
            unique = [case for case in cases if times[outcomes[case.id]] == 1]
            return [case for case in unique if case.id not in repeated]

        def render_again(chosen: Sequence[Case]) -> None:
            for case_id, again in self._render(chosen).items():
                self._mask_differences(results[case_id], again)
                repeated.add(case_id)

        render_again([case for case in cases if case.is_off])
        source = self._suite.source
        if isinstance(source, ChartSource):
            # The measuring copy uses a different clock, so a comparison finds the timestamps.
            self._mask_differences(results[DEFAULT_INSTALL], source.render_measured(Trial()))
        # Each vendor's copy of a volatile object is volatile too. One case per group finds it.
        if self._volatile:
            first_in_group = {group_of(case.id): case for case in reversed(unconfirmed())}
            render_again(list(first_in_group.values()))
        render_again([case for case in unconfirmed() if group_of(case.id) != CRDS])

    def _problems(self, cases: Sequence[Case], results: dict[str, Result]) -> Problems:
        """Check every case, and map each fault to the cases that have it."""
        problems: Problems = {}
        # Cases with the same objects, baseline and allowed privileges have the same faults.
        faults: dict[tuple[tuple[int, ...], str, bool], list[str]] = {}
        for case in cases:
            result = results[case.id]
            key = tuple(map(id, result.objects)), case.baseline, self._may_need_privileges(case)
            if key not in faults or not result.objects:
                faults[key] = self._faults(case, result, results.get(case.baseline, result))
            for fault in faults[key]:
                problems.setdefault(self._secrets.texts.hide(fault, MASK), []).append(case.id)
        gpu_cases = [case for case in cases if group_of(case.id) not in OTHER_GROUPS]
        if gpu_cases and all(results[case.id].failed for case in gpu_cases):
            summary = self._summary(self._render_one(gpu_cases[0]))
            message = f"No case renders with GPU access on. {summary}"
            problems[message] = [case.id for case in gpu_cases]
        return problems

    def _unknown_kinds(self, results: Iterable[Result]) -> list[Diagnostic]:
        """Warn about each object of an unknown kind that asks for a device in some case."""
        suite = self._suite
        profiles = {name: profile.data for name, profile in load_profiles().items()}
        profiles |= {name: data for name, data in suite.profile_data.items() if data}
        distinct: dict[int, Sourced] = {}
        for result in results:
            distinct |= {id(sourced): sourced for sourced in result.objects}
        warnings: list[Diagnostic] = []
        for source, data in distinct.values():
            place = Place(str(suite.path / source))
            for manifest in objects_in(data):
                warnings += unknown_kind_warnings(
                    manifest, suite.kinds, profiles, place, suite.config.values_key
                )
        return list(dict.fromkeys(warnings))

    def _leaks(self, case: Case, result: Result) -> list[str]:
        """List how a case with GPU access off differs from a render without chartgen."""
        plain = self._suite.source.render_plain(case.values)
        if plain.error:
            return [f"Without chartgen's templates the chart fails. {self._summary(plain)}"]
        with_chartgen = self._outcome(result).manifests()
        original = self._outcome(plain).manifests()
        if len(with_chartgen) != len(original):
            return [f"GPU access leaks when off: {len(with_chartgen)} objects, not {len(original)}"]
        leaks = []
        for one, other in zip(with_chartgen, original, strict=True):
            for path in differing_paths(one, other):
                leaks.append(f"{object_id(one)}: GPU access leaks when off, at {dotted(path)}")
        return leaks

    def _summary(self, result: Result) -> str:
        text = str(result.error or result.code)
        if isinstance(result.error, ProgramError):
            text = "Helm failed: " + result.error.output.split("\n\nUse --debug")[0]
        return " ".join(self._secrets.texts.hide(text, MASK).split())


def _by_id(cases: Sequence[Case], results: Iterable[Result]) -> dict[str, Result]:
    return {case.id: result for case, result in zip(cases, results, strict=True)}
