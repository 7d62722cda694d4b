"""Run a suite's cases, check them, and turn the results into a set of snapshots."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import NamedTuple

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.lift_table import gpu_objects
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
from chartgen.commands.snapshot.invariants import structural_faults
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
    stopped_by: ChartgenError | None = None  # The source does not render even with GPU access off.
    coverage: Map | None = None
    findings: Sequence[Map] = ()

    def report(self, stored: SnapshotSet) -> Map:
        """Compare this recording with the stored snapshots.

        Where nothing ran, the problems are all that there is to say.
        """
        ran = self.snapshots.cases and not self.stopped_by
        old = stored if ran else self.snapshots
        report = build_report(old, self.snapshots, self.problems, self.secrets)
        return report | {"coverage": self.coverage, "findings": list(self.findings)}


class Recorder:
    def __init__(
        self, suite: Suite, jobs: int = 1, progress: Callable[[], object] = lambda: None
    ) -> None:
        self._suite, self._progress = suite, progress
        self._masks = Masks(suite.config.snapshot.get("mask", ()))
        self._volatile: set[Volatile] = set()
        self._secrets = CaseSecrets(suite)
        # Most cases share most objects. Each is kept, so that its id is not used again.
        self._texts: dict[int, tuple[Sourced, list[str]]] = {}
        self._pool = ThreadPoolExecutor(jobs)
        self._jobs = jobs
        self._batches: BatchRenderer | None = None
        self._expected: Mapping[str, Outcome | None] = {}
        self._sources: set[str] = set()  # The templates that gave an object.

    def record(self, stored: SnapshotSet, *, update: bool) -> Recording:
        """Run every case. A check replays the cases that were found, and an `update` searches."""
        suite = self._suite
        suite.found = stored.found or Found()
        self._expected = {} if update else stored.cases
        try:
            if not (suite.has_coverage and isinstance(suite.source, ChartSource)):
                return self._record()
            whole = WholeChart(suite, suite.source, self._pool)
            if update:
                whole.search(self._secrets)
            recording = self._record()
            if recording.stopped_by or not recording.snapshots.cases:
                return recording
            coverage = whole.measure(recording.snapshots, stored, self._sources, update=update)
            found = recording.snapshots.found or Found()
            findings = whole.findings(found, stored, recording.secrets, update=update)
            return recording._replace(coverage=coverage, findings=findings)
        finally:
            self._pool.shutdown(cancel_futures=True)

    def _record(self) -> Recording:
        suite, matrix = self._suite, self._suite.matrix
        snapshots = SnapshotSet(suite.name, matrix.defaults, matrix.own_axes, suite.covered)
        secrets = self._secrets.texts
        if not matrix.cases:
            problem = "The matrix is empty: no case is left to run."
            return Recording(snapshots, {problem: []}, secrets)
        if suite.is_attached and isinstance(suite.source, ChartSource):
            self._batches = BatchRenderer(suite.source, suite.config, self._pool, self._jobs)
        results = self._render([case for case in matrix.cases if case.is_off])
        stopped_by = next((result.error for result in results.values() if result.error), None)
        if stopped_by is None:
            results |= self._render([case for case in matrix.cases if not case.is_off])
            self._find_volatile(results)
        ran = [case for case in matrix.cases if case.id in results]
        snapshots.cases = {case.id: self.outcome(results[case.id]) for case in ran}
        snapshots.masked = sorted(self._volatile, key=repr)
        self._sources = {each.source for result in results.values() for each in result.objects}
        unused = [diagnostic("mask-unused", mask=mask) for mask in self._masks.unused]
        about_gpu = [results[case.id] for case in ran if not self._is_measured(case)]
        said = [] if stopped_by else [*unused, *self._unknown_kinds(about_gpu)]
        if isinstance(stopped_by, ProgramError):
            stopped_by = ProgramError(stopped_by.command, secrets.hide(stopped_by.output, MASK))
        return Recording(snapshots, self._problems(ran, results), secrets, said, stopped_by)

    def mask(self, fields: Iterable[Volatile]) -> None:
        """Mask these fields from now on."""
        if self._suite.masks_widely:
            fields = (each._replace(name="*", but=()) for each in fields)
        if new := set(fields) - self._volatile:
            self._volatile |= new
            self._texts.clear()

    def render_one(self, case: Case) -> Result:
        source = self._suite.source
        if isinstance(source, ChartSource) and group_of(case.id) == CRDS:
            return source.render_crds(case.values)
        if isinstance(source, ChartSource):
            return source.render_trial(case.trial)
        return source.render(case.values)

    def outcome(self, result: Result) -> Outcome:
        if result.failed:
            return Outcome(error=result.code or "failed")
        texts = self._texts
        for each in result.objects:
            if id(each) not in texts:
                masked = mask_volatile([each], self._volatile) if self._volatile else [each]
                texts[id(each)] = (
                    each,
                    normalise(
                        masked,
                        self._masks,
                        self._secrets.texts,
                        with_digests=self._suite.has_only_own_values,
                    ),
                )
        return Outcome(sort_objects(t for each in result.objects for t in texts[id(each)][1]))

    def faults(self, case: Case, result: Result, baseline: Result) -> list[str]:
        if self._is_measured(case) and not (case.is_off and result.failed):
            return self._own_faults(case, result)
        if result.failed:
            return [] if result.code and not case.is_off else [self._summary(result)]
        faults = structural_faults(
            all_objects(result.objects),
            all_objects([*(self._as_written or ()), *baseline.objects]),
            self._suite.kinds,
            self._suite.profile_data,
        )
        if re.search(r"'(fastNetwork|sharingMethod)'", str(case.values)):  # These ask for them.
            faults = [each for each in faults if not re.search("capabilities|hostIPC", each)]
        must_be_plain = case.is_off and self._as_written is None
        return faults + self._leaks(case, result) if must_be_plain else faults

    def _own_faults(self, case: Case, result: Result) -> list[str]:
        """What a chart does with its own values is only recorded, unless it breaks."""
        file = self._suite.ci_files.get(case.id)
        if not result.failed or (result.code and not file):
            return []
        if group_of(case.id) == OPTIONS:
            return [
                f"{self._summary(result)} Mend the chart, or delete the case from {OPTIONS_FILE}."
            ]
        return [f"The chart does not render with {file or case.id}. {self._summary(result)}"]

    @cached_property
    def _as_written(self) -> Sequence[Sourced] | None:
        """The templates' own objects, if they hold GPU lines that switching off takes out."""
        suite = self._suite
        if suite.is_chart and gpu_objects(Draft(suite.path)):
            return suite.source.render_plain({}).objects
        return None

    def _render(self, cases: Sequence[Case]) -> dict[str, Result]:
        results = self._render_measured([case for case in cases if self._is_measured(case)])
        rest = [case for case in cases if case.id not in results]
        alone = [
            case for case in rest if not self._batches or group_of(case.id) in (CRDS, DETECTED)
        ]
        each = self._pool.map if self._suite.is_chart else map
        results |= zip((case.id for case in alone), each(self.render_one, alone), strict=True)
        if self._batches:
            rest = [case for case in rest if case.id not in results]
            outputs = self._batches.render([case.values for case in rest], self._progress)
            results |= {case.id: result for case, result in zip(rest, outputs, strict=True)}
        self._learn_secrets(cases, results)
        return results

    def _learn_secrets(self, cases: Sequence[Case], results: Mapping[str, Result]) -> None:
        known = self._secrets.texts.count()
        for case in cases:
            self._secrets.add(case.id, case.values, results[case.id].objects)
        if self._secrets.texts.count() != known:
            self._texts.clear()

    def _is_measured(self, case: Case) -> bool:
        is_only_default = case.id == DEFAULT_INSTALL and not self._suite.is_attached
        return is_whole_chart(case.id) or is_only_default

    def _render_measured(self, cases: Sequence[Case]) -> dict[str, Result]:
        """Render each case on the copy that measures, and then plainly, which shows what is random.

        A check needs no plain run of a case that is as it was recorded.
        """
        source = self._suite.source
        if not (cases and isinstance(source, ChartSource)):
            return {}
        trials = [case.trial for case in cases]
        results = dict(
            zip(
                (case.id for case in cases),
                self._pool.map(source.render_measured, trials),
                strict=True,
            )
        )
        self._learn_secrets(cases, results)
        unsure = [c for c in cases if self.outcome(results[c.id]) != self._expected.get(c.id)]
        for case, plain in zip(unsure, self._pool.map(self.render_one, unsure), strict=True):
            self._mask_differences(plain, results[case.id])
            results[case.id] = plain
            self._progress()
        return results

    def _mask_differences(self, one: Result, other: Result) -> None:
        self.mask(find_volatile(one.objects, other.objects, narrowly=bool(self._suite.known.masks)))

    def _find_volatile(self, results: dict[str, Result]) -> None:
        """Render a case again unless another case, which is a second render too, gave the same."""
        if not self._batches:
            return
        self._progress = lambda: None
        cases = [case for case in self._suite.matrix.cases if not results[case.id].failed]
        cases = [case for case in cases if not self._is_measured(case)]
        done: set[str] = set()

        def unconfirmed() -> list[Case]:
            outcomes = {case.id: self.outcome(results[case.id]) for case in cases}
            times = Counter(outcomes.values())
            return [c for c in cases if times[outcomes[c.id]] == 1 and c.id not in done]

        def render_again(some: Sequence[Case]) -> None:
            for case_id, again in self._render(some).items():
                self._mask_differences(results[case_id], again)
                done.add(case_id)

        render_again([case for case in cases if case.is_off])
        source = self._suite.source
        if self._suite.has_coverage and isinstance(source, ChartSource):  # Its clock differs.
            self._mask_differences(results[DEFAULT_INSTALL], source.render_measured(Trial()))
        if self._volatile:  # A vendor's copy of a random object is random too: one case shows it.
            render_again(list({group_of(c.id): c for c in reversed(unconfirmed())}.values()))
        render_again([case for case in unconfirmed() if group_of(case.id) != CRDS])

    def _problems(self, cases: Sequence[Case], results: dict[str, Result]) -> Problems:
        problems: Problems = {}
        known: dict[tuple[tuple[int, ...], str], list[str]] = {}
        for case in cases:
            result = results[case.id]
            key = tuple(map(id, result.objects)), case.baseline
            if key not in known or not result.objects:
                known[key] = self.faults(case, result, results.get(case.baseline, result))
            for fault in known[key]:
                problems.setdefault(self._secrets.texts.hide(fault, MASK), []).append(case.id)
        on = [case for case in cases if group_of(case.id) not in OTHER_GROUPS]
        if on and all(results[case.id].failed for case in on):
            summary = self._summary(self.render_one(on[0]))
            message = f"No case renders with GPU access on. {summary}"
            problems[message] = [case.id for case in on]
        return problems

    def _unknown_kinds(self, results: Iterable[Result]) -> list[Diagnostic]:
        """Warn about each object of an unknown kind that asks for a device in some case."""
        suite = self._suite
        profiles = {name: each.data for name, each in load_profiles().items()}
        profiles |= {name: data for name, data in suite.profile_data.items() if data}
        distinct = {id(each): each for result in results for each in result.objects}
        said: list[Diagnostic] = []
        for source, data in distinct.values():
            place = Place(str(suite.path / source))
            for manifest in objects_in(data):
                said += unknown_kind_warnings(
                    manifest, suite.kinds, profiles, place, suite.config.values_key
                )
        return list(dict.fromkeys(said))

    def _leaks(self, case: Case, result: Result) -> list[str]:
        plain = self._suite.source.render_plain(case.values)
        if plain.error:
            return [f"Without chartgen's templates the chart fails. {self._summary(plain)}"]
        ours, theirs = self.outcome(result).manifests(), self.outcome(plain).manifests()
        if len(ours) != len(theirs):
            return [f"GPU access leaks when off: {len(ours)} objects, not {len(theirs)}"]
        return [
            f"{object_id(one)}: GPU access leaks when off, at {dotted(path)}"
            for one, other in zip(ours, theirs, strict=True)
            for path in differing_paths(one, other)
        ]

    def _summary(self, result: Result) -> str:
        text = str(result.error or result.code)
        if isinstance(result.error, ProgramError):
            text = "Helm failed: " + result.error.output.split("\n\nUse --debug")[0]
        return " ".join(self._secrets.texts.hide(text, MASK).split())
