"""Find the bugs in one chart's templates by rendering it many times, for `lint` and `snapshot`.

The input of one render is a `Trial`: values, a release name and a cluster. `BugFinder` renders:
1. the trials that the caller gives, such as the default values and the files in ci/;
2. trials that each reach many template branches at once (`search`);
3. trials that each change just one option (`try_singles`);
4. trials with values that no branch asks for, such as a second list entry (`probe`).

Something wrong in a render is called a symptom. `bugs` traces each one to the fewest values that
show it and to its line. It drops those for which a made-up value, or sample, is to blame.
"""

from collections.abc import Hashable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import cached_property, partial

from chartgen.chart.bugs import probes
from chartgen.chart.bugs.blame import comes_from_sample, lacks_a_name
from chartgen.chart.bugs.causes import one_for_each_cause
from chartgen.chart.bugs.documents import documents_in
from chartgen.chart.bugs.renders import Render, RenderJudge
from chartgen.chart.bugs.settings import Setting, read_among, settings_in, with_only
from chartgen.chart.bugs.singles import SinglesRenderer, notes_trials, single_trials
from chartgen.chart.bugs.symptoms import Bug, Symptom
from chartgen.chart.bugs.tracing import Occurrence, Tracer
from chartgen.chart.coverage.branches import Branch
from chartgen.chart.coverage.measuring import MeasuredChart
from chartgen.chart.search.halving import add_by_halving
from chartgen.chart.search.rounds import Search, read_chart
from chartgen.files.limits import MAX_TRACING_RENDERS
from chartgen.helm.program import Sourced
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.kube.validity.judge import Judge

_MOST_WIDEST_TRIALS = 2
_MOST_RENDERS_PER_PROBE = 7
_MOST_RETRIED_SINGLES = 20
_SYMPTOMS_PER_ROUND = 4
_UNUSUAL_PROBES = (
    probes.add_second_entries,
    probes.use_unusual_strings,
    probes.pin_tags,
    probes.unquote_tags,
    probes.enlarge_ids,
    probes.remove_default_maps,
    probes.override_names,
    probes.change_names_and_ports,
    probes.use_existing_objects,
)


class BugFinder:
    """The search for bugs in one chart, which must render with its default values.

    `search`, `try_singles` and `probe` each render more trials, and `bugs` then checks the results.
    """

    def __init__(
        self, chart: MeasuredChart, given: Sequence[Trial], judge: Judge, pool: Executor
    ) -> None:
        self.chart, self.given, self.pool = chart, given, pool
        self.reader, self._solver = read_chart(chart)
        self.samples = self._solver.samples
        self._judge = RenderJudge(chart, judge)
        self._singles: list[Render] = []
        self._unusual_keys: set[str] = set()  # `Trial.key` of each trial that is odd on purpose.
        self.hit_limit = False
        self._render_all(given)

    def search(self) -> None:
        """Render trials that reach the branches which the default values miss."""
        chart = self.chart
        wanted = [branch for branch in chart.branches if branch not in chart.usual.reached]
        search = Search(chart, self.reader, self._solver, wanted, self.pool)
        search.run()
        self.hit_limit = search.hit_limit

    def try_singles(self, plain: ScratchChart) -> None:
        """Render each option alone, using `plain`, the chart without coverage markers.

        Singles run in batches. The smallest that fail are rerun alone, to get Helm's error.
        """
        # The search's solver has learnt to avoid the bugs that it met, so take a fresh one.
        _, solver = read_chart(self.chart, self.reader, self.samples)
        trials = single_trials(self.chart, self.reader, solver)
        trials = [trial for trial in trials if self._judge.fits_cluster(trial)]
        renderer = SinglesRenderer(plain, self.chart, self.reader)
        self._singles = renderer.render(trials, self.pool)
        self._render_all(sorted(renderer.failed, key=_smallest_first)[:_MOST_RETRIED_SINGLES])
        self._render_all(notes_trials(self.reader, solver))

    def probe(self) -> None:
        """Add filled lists, unusual values and the longest release name to the `widest` trials."""
        widest = self.widest
        filled = list(self.pool.map(partial(self._apply_probe, probes.fill_empty_values), widest))
        ordinary_keys = set(self.chart.trials)
        list(self.pool.map(lambda probe: self._apply_probe(probe, filled[0]), _UNUSUAL_PROBES))
        self._render_all([probes.with_longest_name(trial) for trial in (Trial(), widest[0])])
        self._unusual_keys = set(self.chart.trials) - ordinary_keys

    @cached_property
    def widest(self) -> list[Trial]:
        """The one or two trials that render without error and together reach the most branches."""
        chart = self.chart
        candidates = [trial for trial in self._rendered_trials() if not chart.render(trial).error]
        chosen: list[Trial] = []
        reached: frozenset[Branch] = frozenset()
        while candidates and len(chosen) < _MOST_WIDEST_TRIALS:
            best = max(candidates, key=lambda trial: len(chart.render(trial).reached - reached))
            if chosen and chart.render(best).reached <= reached:
                break
            reached |= chart.render(best).reached
            candidates.remove(best)
            fitted = self._fit_to_cluster(best)
            if not chart.render(fitted).error:
                chosen.append(fitted)
        return chosen or [Trial()]

    def bugs(self, cases: Sequence[Trial] | None = None, *, with_notes: bool = True) -> list[Bug]:
        """List the bugs in the given trials and `cases`, or by default in all trials so far."""
        trials = self._rendered_trials() if cases is None else [*self.given, *cases]
        self._render_all(trials)
        groups = self._group_by_symptom(trials)
        run_limit = self.chart.runs + MAX_TRACING_RENDERS
        tracer = Tracer(self.chart, self._judge, self.reader, self.samples)
        if not with_notes:
            groups = [group for group in groups if not tracer.is_only_a_note(group)]
        bugs: list[Bug] = []
        # The limit is checked between rounds, so that where it stops does not depend on threads.
        for start in range(0, len(groups), _SYMPTOMS_PER_ROUND):
            if self.chart.runs > run_limit:
                self.hit_limit = True
                break
            for traced in self.pool.map(tracer.bugs, groups[start : start + _SYMPTOMS_PER_ROUND]):
                bugs += traced
        if not with_notes:  # Tracing may turn an error into a note.
            bugs = [bug for bug in bugs if bug.diagnostic.severity != "note"]
        return one_for_each_cause(bugs)

    @property
    def case_count(self) -> int:
        return self.chart.runs + len(self._singles)

    def objects(self, output: str) -> list[Sourced]:
        """List the objects in Helm's output whose fields have the right types."""
        return self._judge.objects(documents_in(output))

    def _render_all(self, trials: Sequence[Trial]) -> None:
        list(self.pool.map(self.chart.render, trials))

    def _rendered_trials(self) -> list[Trial]:
        """List the trials so far, in an order that does not depend on the threads."""
        return sorted(self.chart.trials.values(), key=_smallest_first)

    def _fit_to_cluster(self, trial: Trial) -> Trial:
        """Drop a trial's Kubernetes version, and the APIs that the checked cluster lacks."""
        apis = tuple(api for api in trial.api_versions if self._judge.serves(api) is not False)
        settings = settings_in(replace(trial, api_versions=apis), self.samples)
        return with_only(trial, [each for each in settings if not each.overrides_cluster_version])

    def _apply_probe(self, probe: probes.Probe, trial: Trial) -> Trial:
        """Add a probe's settings to a trial, except for those that make Helm fail.

        The failed renders stay in `chart.trials`, where `bugs` checks them later.
        """
        base = settings_in(trial, self.samples)
        wanted = [each for each in probe(self.samples, base) if self.samples.schema.allows(*each)]

        def with_more(more: list[Setting]) -> Trial:
            replaced = {setting.path for setting in more}
            kept = [setting for setting in base if setting.path not in replaced]
            return with_only(trial, [*kept, *more])

        def try_adding(added: list[Setting], group: list[Setting]) -> list[Setting] | None:
            more = [*added, *group]
            return None if self.chart.render(with_more(more)).error else more

        return with_more(add_by_halving([], wanted, try_adding, _MOST_RENDERS_PER_PROBE))

    def _symptoms_by_trial(
        self, trials: Sequence[Trial], given_keys: set[str]
    ) -> list[tuple[Trial, list[Symptom]]]:
        """Check these trials and the singles. Given trials come first, and unusual ones last."""
        judge = self._judge
        by_key = {}
        for trial in trials:
            if trial.key in given_keys or judge.fits_cluster(trial):
                by_key[trial.key] = trial
        renders = list(self._singles)
        for trial in by_key.values():
            renders.append(Render(trial, documents_in(self.chart.render(trial).text)))
        judge.note_objects(renders)

        def priority(result: tuple[Trial, list[Symptom]]) -> tuple[bool, bool, int]:
            key = result[0].key
            return key not in given_keys, key in self._unusual_keys, len(key)

        results = [(trial, judge.check_trial(trial)) for trial in by_key.values()]
        results += [(render.trial, judge.check_render(render)) for render in self._singles]
        return sorted(results, key=priority)

    def _group_by_symptom(self, trials: Sequence[Trial]) -> list[list[Occurrence]]:
        """Group the occurrences by symptom, in the order of `_symptoms_by_trial`. Errors lead."""
        given_keys = {trial.key for trial in self.given}
        groups: dict[Hashable, list[Occurrence]] = {}
        in_ordinary_trials: set[Hashable] = set()
        for trial, symptoms in self._symptoms_by_trial(trials, given_keys):
            if not symptoms:
                continue
            is_given, is_unusual = trial.key in given_keys, trial.key in self._unusual_keys
            settings = settings_in(trial, self.samples)
            for symptom in symptoms:
                if not symptom.file.startswith(f"{self.chart.folder}templates/"):
                    continue
                if not is_unusual:
                    in_ordinary_trials.add(symptom.identity)
                elif symptom.identity in in_ordinary_trials:
                    continue
                if is_given or not self._comes_from_sample(symptom, settings):
                    occurrence = Occurrence(symptom, trial, is_given, is_unusual)
                    groups.setdefault(symptom.identity, []).append(occurrence)
        return sorted(groups.values(), key=_gravest_first)

    def _comes_from_sample(self, symptom: Symptom, settings: list[Setting]) -> bool:
        """Say whether the made-up settings that a symptom's template reads are to blame for it."""
        name = symptom.file.removeprefix(self.chart.folder)
        relevant = read_among(settings, set(self.reader.paths_read_by(name)))
        return lacks_a_name(symptom, settings) or comes_from_sample(symptom, relevant, self.samples)


def _gravest_first(occurrences: list[Occurrence]) -> int:
    return ("error", "warning", "note").index(occurrences[0].symptom.diagnostic.severity)


def _smallest_first(trial: Trial) -> tuple[int, str]:
    return len(trial.key), trial.key
