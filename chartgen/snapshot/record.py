"""Run a suite's cases, check them, and turn the results into a set of snapshots."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from chartgen.chart.volatile import Volatile, differing_paths, find_volatile, mask_volatile
from chartgen.diagnostics import ChartgenError, Diagnostic, diagnostic
from chartgen.files.trees import Map, dotted
from chartgen.kube.manifests import all_objects, object_id
from chartgen.snapshot.invariants import structural_faults
from chartgen.snapshot.matrix import Case
from chartgen.snapshot.normalise import Masks, normalise
from chartgen.snapshot.renderers import Result
from chartgen.snapshot.report_data import build_report
from chartgen.snapshot.store import SnapshotSet, assemble, file_text
from chartgen.snapshot.suite import Suite
from chartgen.tools.helm import Sourced
from chartgen.tools.programs import ProgramError

Problems = dict[str, list[str]]  # What is wrong, and the ids of the cases in which it is.


class Recording(NamedTuple):
    """The result of running every case.

    With problems, the set is incomplete or wrong, and must not be stored.
    """

    snapshots: SnapshotSet
    problems: Problems
    diagnostics: Sequence[Diagnostic] = ()
    stopped_by: ChartgenError | None = None  # The source does not render even with GPU access off.

    def report(self, stored: SnapshotSet) -> Map:
        """Compare this recording with the stored snapshots.

        Where nothing ran, the problems are all that there is to say.
        """
        ran = self.snapshots.cases and not self.stopped_by
        return build_report(stored if ran else self.snapshots, self.snapshots, self.problems)


class Recorder:
    def __init__(
        self, suite: Suite, jobs: int = 1, progress: Callable[[], object] = lambda: None
    ) -> None:
        self._suite = suite
        self._jobs = jobs
        self._progress = progress
        self._masks = Masks(suite.config.snapshot.get("mask", ()))
        self._texts: dict[str, str] = {}
        self.volatile: set[Volatile] = set()

    def record(self) -> Recording:
        matrix = self._suite.matrix
        snapshots = SnapshotSet(self._suite.name, matrix.defaults)
        if not matrix.cases:
            return Recording(snapshots, {"The matrix is empty: no case is left to run.": []})
        results = self._render([case for case in matrix.cases if case.is_off])
        stopped_by = next((result.error for result in results.values() if result.error), None)
        if stopped_by is None:
            results |= self._render([case for case in matrix.cases if not case.is_off])
            self._find_volatile(results)
        problems = self._problems(results)
        rendered = {key: each for key, each in results.items() if not each.error}
        errors = {key: each.code or "failed" for key, each in results.items() if each.error}
        snapshots.cases = dict.fromkeys(results, "")
        snapshots.masked = sorted(self.volatile, key=repr)
        assemble(
            snapshots, {key: self.text(each.objects) for key, each in rendered.items()}, errors
        )
        unused = [diagnostic("mask-unused", mask=mask) for mask in self._masks.unused]
        return Recording(snapshots, problems, [] if stopped_by else unused, stopped_by)

    def note_volatile(self, first: Result, second: Result) -> None:
        self.volatile |= find_volatile(first.objects, second.objects)

    def text(self, objects: Sequence[Sourced]) -> str:
        """The snapshot of these objects. `volatile` must be complete by now."""
        key = _fingerprint(objects)
        if key not in self._texts:
            self._texts[key] = file_text(self.normalised(objects))
        return self._texts[key]

    def normalised(self, objects: Sequence[Sourced]) -> list[Map]:
        return normalise(mask_volatile(objects, self.volatile), self._masks)

    def faults(self, case: Case, result: Result, baseline: Result) -> list[str]:
        if result.error:
            return [] if result.code and not case.is_off else [_summary(result)]
        faults = structural_faults(
            all_objects(result.objects),
            all_objects(baseline.objects),
            self._suite.kinds,
            self._suite.profile_data,
        )
        return faults + self._leaks(case, result) if case.is_off else faults

    def _render(self, cases: Sequence[Case]) -> dict[str, Result]:
        source = self._suite.source
        pool = ThreadPoolExecutor(self._jobs)
        results = {}
        try:
            run = pool.map if source.runs_helm else map
            outputs = run(source.render, [case.values for case in cases])
            for case, result in zip(cases, outputs, strict=True):
                results[case.id] = result
                self._progress()
        finally:
            pool.shutdown(cancel_futures=True)
        return results

    def _find_volatile(self, results: dict[str, Result]) -> None:
        """Render a case again unless another case, which is a second render too, gave the same."""
        if not self._suite.source.runs_helm:
            return
        self._progress = lambda: None
        cases = [case for case in self._suite.matrix.cases if not results[case.id].error]
        self._render_again([case for case in cases if case.is_off], results)
        prints = {
            case.id: _fingerprint(mask_volatile(results[case.id].objects, self.volatile))
            for case in cases
        }
        times = Counter(prints.values())
        self._render_again([c for c in cases if times[prints[c.id]] == 1 and not c.is_off], results)

    def _render_again(self, cases: Sequence[Case], results: dict[str, Result]) -> None:
        for case_id, again in self._render(cases).items():
            self.note_volatile(results[case_id], again)

    def _problems(self, results: dict[str, Result]) -> Problems:
        problems: Problems = {}
        cases = [case for case in self._suite.matrix.cases if case.id in results]
        for case in cases:
            for fault in self.faults(case, results[case.id], results[case.baseline]):
                problems.setdefault(fault, []).append(case.id)
        on = [case.id for case in cases if not case.is_off]
        if on and all(results[each].error for each in on):
            problems[f"No case renders with GPU access on. {_summary(results[on[0]])}"] = on
        return problems

    def _leaks(self, case: Case, result: Result) -> list[str]:
        plain = self._suite.source.render_plain(case.values)
        if plain.error:
            return [f"Without chartgen's templates the chart fails. {_summary(plain)}"]
        ours, theirs = self.normalised(result.objects), self.normalised(plain.objects)
        if len(ours) != len(theirs):
            return [f"GPU access leaks when off: {len(ours)} objects, not {len(theirs)}"]
        return [
            f"{object_id(one)}: GPU access leaks when off, at {dotted(path)}"
            for one, other in zip(ours, theirs, strict=True)
            for path in differing_paths(one, other)
        ]


def _fingerprint(objects: Sequence[Sourced]) -> str:
    return json.dumps(objects)


def _summary(result: Result) -> str:
    if isinstance(result.error, ProgramError):
        return "Helm failed: " + " ".join(result.error.output.split("\n\nUse --debug")[0].split())
    return " ".join(str(result.error).split())
