"""Hunt for the bugs in one chart's templates: search, probe, judge, and trace."""

import re
from collections import deque
from collections.abc import Hashable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import cached_property

from chartgen.chart.bugs import probes
from chartgen.chart.bugs.documents import printed_in
from chartgen.chart.bugs.plausibility import is_in_a_sample
from chartgen.chart.bugs.renders import Render, RenderJudge
from chartgen.chart.bugs.settings import Setting, settings_in, with_only
from chartgen.chart.bugs.singles import Singles, single_trials
from chartgen.chart.bugs.symptoms import Bug
from chartgen.chart.bugs.tracing import Sighting, Tracer
from chartgen.chart.coverage.branches import Branch
from chartgen.chart.coverage.measuring import MeasuredChart
from chartgen.chart.search.rounds import Search, read_chart
from chartgen.diagnostics import counted
from chartgen.diagnostics.grouping import without_subject
from chartgen.files.limits import MAX_TRACING_RENDERS
from chartgen.helm.defaults import RELEASE
from chartgen.helm.program import Sourced
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.kube.validity.judge import Judge

_WIDEST_CASES = 2
_RENDERS_FOR_A_PROBE = 7
_FAILED_SINGLES = 20
_ROUND = 4
_DELIBERATE = (probes.doubled, probes.unusual_texts, probes.nulls, probes.renamed)


class Hunt:
    """`chart` must render with its usual values. The maintainer wrote the `given` trials."""

    def __init__(
        self, chart: MeasuredChart, given: Sequence[Trial], judge: Judge, pool: Executor
    ) -> None:
        self.chart, self.given, self.pool = chart, given, pool
        self.reader, self._solver = read_chart(chart)
        self.samples = self._solver.samples
        self._judge = RenderJudge(chart, judge)
        self._singles: list[Render] = []
        self._deliberate: set[str] = set()  # The keys of such trials.
        self.ran_out = False
        list(pool.map(chart.render, given))

    def search(self) -> None:
        """Render cases that reach every branch."""
        wanted = [each for each in self.chart.branches if each not in self.chart.usual.reached]
        search = Search(self.chart, self.reader, self._solver, wanted, self.pool)
        search.run()
        self.ran_out = search.ran_out

    def try_singles(self, plain: ScratchChart) -> None:
        _, solver = read_chart(self.chart, self.reader, self.samples)  # It avoids no bug yet.
        trials = filter(self._judge.is_real, single_trials(self.chart, self.reader, solver))
        singles = Singles(plain, self.chart, self.reader)
        self._singles = singles.render(list(trials), self.pool)
        failed = sorted(singles.failed, key=lambda each: (len(each.key), each.key))
        list(self.pool.map(self.chart.render, failed[:_FAILED_SINGLES]))

    def probe(self) -> None:
        """Try the widest cases with full lists, with unusual values, and with a long name."""
        widest = self.widest
        filled = list(self.pool.map(lambda each: self._probed(probes.filled, each), widest))
        known = set(self.chart.trials)
        jobs = [(probe, filled[0]) for probe in _DELIBERATE] if filled else []
        list(self.pool.map(lambda job: self._probed(*job), jobs))
        list(
            self.pool.map(self.chart.render, map(probes.with_longest_name, (Trial(), *widest[:1])))
        )
        self._deliberate = set(self.chart.trials) - known

    @cached_property
    def widest(self) -> list[Trial]:
        """The working cases that reach the most branches together."""
        chart = self.chart
        left = [each for each in self._rendered() if not chart.render(each).error]
        chosen: list[Trial] = []
        reached: frozenset[Branch] = frozenset()
        while left and len(chosen) < _WIDEST_CASES:
            best = max(left, key=lambda each: len(chart.render(each).reached - reached))
            if chosen and chart.render(best).reached <= reached:
                break
            reached |= chart.render(best).reached
            left.remove(best)
            real = self._on_the_real_cluster(best)
            chosen += [] if chart.render(real).error else [real]
        return chosen or [Trial()]

    def bugs(self, cases: Sequence[Trial] | None = None) -> list[Bug]:
        """Judge the given trials and these `cases`, or else all so far, and trace each symptom."""
        trials = self._rendered() if cases is None else [*self.given, *cases]
        list(self.pool.map(self.chart.render, trials))
        groups = self._sightings(trials)
        last_run = self.chart.runs + MAX_TRACING_RENDERS
        tracer = Tracer(self.chart, self._judge, self.reader, self.samples)
        bugs: list[Bug] = []
        for start in range(0, len(groups), _ROUND):  # So that each run stops at the same place.
            if self.chart.runs > last_run:
                self.ran_out = True
                break
            bugs += (
                e
                for part in self.pool.map(tracer.bugs, groups[start : start + _ROUND])
                for e in part
            )
        bugs = _each_once(bugs)
        long = [each for each in bugs if each.trial and each.trial.release != RELEASE]
        return [each for each in bugs if each not in long] + _as_one(long)

    @property
    def cases(self) -> int:
        return self.chart.runs + len(self._singles)

    def objects(self, output: str) -> list[Sourced]:
        return self._judge.objects(printed_in(output))

    def _rendered(self) -> list[Trial]:
        """List the trials so far, in an order that does not depend on the threads."""
        return sorted(self.chart.trials.values(), key=lambda each: (len(each.key), each.key))

    def _on_the_real_cluster(self, trial: Trial) -> Trial:
        """Leave out the other version and the old APIs that the search may have tried."""
        apis = tuple(api for api in trial.api_versions if self._judge.serves(api) is not False)
        settings = settings_in(replace(trial, api_versions=apis), self.samples.usual)
        return with_only(trial, [each for each in settings if not each.imagines_another_cluster])

    def _probed(self, probe: probes.Probe, trial: Trial) -> Trial:
        """Add as many of a probe's settings as still render. Each failure is judged later."""
        own, wanted = probes.probed(probe, trial, self.samples)
        taken: list[Setting] = []
        groups = deque([wanted] if wanted else [])
        for _ in range(_RENDERS_FOR_A_PROBE):
            if groups:
                group = groups.popleft()
                if not self.chart.render(probes.with_more(trial, own, [*taken, *group])).error:
                    taken += group
                elif len(group) > 1:
                    groups += (group[: len(group) // 2], group[len(group) // 2 :])
        return probes.with_more(trial, own, taken)

    def _sightings(self, rendered: Sequence[Trial]) -> list[list[Sighting]]:
        """Group the sightings by symptom. Errors come first, and in each group the least values."""
        chart, judge = self.chart, self._judge
        real = [e for e in rendered if e.key in {t.key for t in self.given} or judge.is_real(e)]
        plain = list({each.key: each for each in real}.values())
        renders = (Render(each, printed_in(chart.render(each).text)) for each in plain)
        judge.learn([*self._singles, *renders])
        given = {each.key for each in self.given}
        seen = [(each, judge.of_trial(each)) for each in plain]
        seen += ((each.trial, judge.of_render(each)) for each in self._singles)
        seen.sort(
            key=lambda e: (e[0].key not in given, e[0].key in self._deliberate, len(e[0].key))
        )
        groups: dict[Hashable, list[Sighting]] = {}
        ordinary: set[Hashable] = set()
        for trial, symptoms in seen:
            is_given, is_deliberate = trial.key in given, trial.key in self._deliberate
            settings = settings_in(trial, self.samples.usual) if symptoms else []
            for each in (e for e in symptoms if e.file.startswith(f"{chart.folder}templates/")):
                if not is_deliberate:
                    ordinary.add(each.identity)
                elif each.identity in ordinary:
                    continue
                if is_given or not is_in_a_sample(each, settings):
                    sighting = Sighting(each, trial, is_given, is_deliberate)
                    groups.setdefault(each.identity, []).append(sighting)
        return sorted(groups.values(), key=lambda group: group[0].symptom.said.severity)


def _as_one(bugs: list[Bug]) -> list[Bug]:
    """Make one finding of all that the longest release name breaks, since it has one cause."""
    if not bugs:
        return []
    others = f" It also breaks {counted(len(bugs) - 1, 'other field')}." if bugs[1:] else ""
    remedy = (
        f"That takes a release name of 53 characters.{others} Shorten the name before its suffix."
    )
    return [bugs[0]._replace(said=bugs[0].said._replace(severity="warning", remedy=remedy))]


def _each_once(bugs: list[Bug]) -> list[Bug]:
    """One line may print a Deployment's field, and under other values a StatefulSet's."""
    causes: dict[Hashable, Bug] = {}
    for bug in bugs:
        words = re.sub(r"\[\d+\]", "", without_subject(bug.said.message))
        causes.setdefault((bug.said.code, bug.file, bug.line, words), bug)
    return list(causes.values())
