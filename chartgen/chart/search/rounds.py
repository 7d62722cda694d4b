"""Find a few sets of values that together reach a chart's branches, for `lint` and `snapshot`.

Each set is called a case, and it grows in rounds. A round plans one step for each branch that is
not reached yet, such as setting `ingress.enabled` for `{{ if .Values.ingress.enabled }}`. Helm then
renders the case with those steps. If it fails, the steps before the failing one are kept, and the
next round tries another way.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import NamedTuple

from chartgen.chart.coverage.branches import Branch
from chartgen.chart.coverage.measuring import Measured, MeasuredChart
from chartgen.chart.search.findings import Fault, fault_in
from chartgen.chart.search.input_tree import paths_with_parents, trial_of, usual_tree, with_value
from chartgen.chart.search.logic import FALSE, Condition, Test, all_of, negated, outcome
from chartgen.chart.search.reading import Hazard, Reader
from chartgen.chart.search.samples import Samples
from chartgen.chart.search.solver import Risk, Setting, Solver, State
from chartgen.files.limits import MAX_SEARCH_RENDERS
from chartgen.helm.scratch import Trial

_SETTINGS_PER_CASE = 40  # In a large chart, the limit is one for every 12 wanted branches.
_MOST_MISSES = 2  # How often a route may fail to reach its branch.
_MOST_NIL_TRIALS = 8


class _Step(NamedTuple):
    """One branch that a case should reach, the settings added for it, and the resulting state."""

    branch: Branch
    route: Condition  # A condition under which Helm reaches the branch.
    settings: tuple[Setting, ...]
    state: State


@dataclass
class _Case:
    """A case that grows from round to round."""

    state: State  # The values so far. Only steps that Helm has rendered are added.
    reached: frozenset[Branch] = frozenset()
    tried: set[tuple[Branch, Condition]] = field(default_factory=set)


def read_chart(
    chart: MeasuredChart, reader: Reader | None = None, samples: Samples | None = None
) -> tuple[Reader, Solver]:
    """Read a chart's templates, unless `reader` and `samples` are given, and make a new solver."""
    usual, package = chart.usual, chart.templates.package
    if reader is None or samples is None:
        samples = Samples(package, usual_tree(usual.values, usual.api_versions, usual.kube_version))
        reader = Reader(chart.templates, samples)
    return reader, Solver(reader.whole, samples, str(package.metadata.get("kubeVersion") or ""))


class Search:
    """Looks for trials that reach the `wanted` branches. The same chart gives the same trials.

    A trial is the input of one render. The search avoids each error that it has met, so as to reach
    the other branches. The trial that failed stays in `chart.trials`, where the search for bugs
    finds it.
    """

    def __init__(
        self,
        chart: MeasuredChart,
        reader: Reader,
        solver: Solver,
        wanted: Sequence[Branch],
        pool: Executor,
    ) -> None:
        self._chart, self._reader, self._solver, self._pool = chart, reader, solver, pool
        self._wanted = wanted
        self._run_limit = chart.runs + MAX_SEARCH_RENDERS
        self._most_settings = max(_SETTINGS_PER_CASE, len(wanted) // 12)
        self._cases: list[_Case] = []
        self._misses: Counter[tuple[Branch, Condition]] = Counter()
        self.hit_limit = False

    def run(self) -> list[Trial]:
        """Search, and return the trials that reach branches, also those that end in a `fail`."""
        plans = self._plans()
        while plans and self._has_budget():
            counts = list(self._pool.map(self._count_working_steps, [steps for _, steps in plans]))
            for (case, steps), working in zip(plans, counts, strict=True):
                self._learn(case, steps, working)
            plans = self._plans()
        trials = [self._trial(case.state) for case in self._cases if case.reached]
        trials += self._refusal_trials()
        self._try_nil_pointers()
        return trials

    def _has_budget(self) -> bool:
        self.hit_limit = self._chart.runs >= self._run_limit
        return not self.hit_limit

    def _unreached(self) -> list[Branch]:
        reached = frozenset().union(*(case.reached for case in self._cases))
        return [each for each in self._wanted if each not in reached]

    def _routes(self, branch: Branch) -> list[Condition]:
        """List the routes to a branch that have not been given up."""
        routes = self._reader.routes_to(branch)
        return [route for route in routes if self._misses[branch, route] < _MOST_MISSES]

    def _plans(self) -> list[tuple[_Case, list[_Step]]]:
        """Assign each unreached branch to the first case that can take it, or to a new one."""
        plans = []
        unplaced = [branch for branch in self._unreached() if self._routes(branch)]
        number = 0
        while unplaced:
            is_new = number == len(self._cases)
            case = _Case(self._solver.start) if is_new else self._cases[number]
            steps = self._pack(case, unplaced)
            if is_new and not steps:
                self._give_up(unplaced)
                break
            if is_new:
                self._cases.append(case)
            if steps:
                plans.append((case, steps))
            placed = {step.branch for step in steps}
            unplaced = [branch for branch in unplaced if branch not in placed]
            number += 1
        return plans

    def _give_up(self, branches: list[Branch]) -> None:
        """Stop trying these branches, except for those that `_refusal_trials` will try."""
        for branch in branches:
            if not branch.only_refuses:
                for route in self._routes(branch):
                    self._misses[branch, route] += _MOST_MISSES

    def _pack(self, case: _Case, branches: list[Branch]) -> list[_Step]:
        """Plan a step for each of these branches that can be added to a case."""
        steps, state = [], case.state
        for branch in branches:
            for route in self._routes(branch):
                if (branch, route) in case.tried:
                    continue
                is_full = len(state.settings) >= self._most_settings
                if is_full and not outcome(route, state.value_at):
                    continue
                solved = self._solver.solve(route, state)
                if solved and solved.settings:
                    new_settings = solved.settings[len(state.settings) :]
                    steps.append(_Step(branch, route, new_settings, solved))
                    state = solved
                    break
        return steps

    def _count_working_steps(self, steps: list[_Step]) -> int:
        """Render a plan, and count its steps up to the first one that makes Helm fail."""
        while steps:
            error = self._render(steps[-1].state).error
            if not error:
                break
            steps = steps[: self._find_failing_step(steps, fault_in(error))]
        return len(steps)

    def _find_failing_step(self, steps: list[_Step], fault: Fault) -> int:
        """Bisect for the index of a step at which Helm starts to fail. The last step must fail.

        The steps from `_suspects` are searched first.
        """

        def fails(step: _Step) -> bool:
            return bool(self._render(step.state).error)

        suspects = self._suspects(steps, fault)
        position = bisect_left(suspects, True, key=lambda number: fails(steps[number]))
        if position < len(suspects):
            return suspects[position]
        return bisect_left(steps, True, suspects[-1] + 1, len(steps) - 1, key=fails)

    def _suspects(self, steps: list[_Step], fault: Fault) -> list[int]:
        """List the indexes of the steps that probably caused a fault.

        These are the steps that set a value which the failing template reads. If just one of them
        sets a key that Helm's error names, only that step is listed.
        """
        reading = self._reader.files.get(fault.file)
        read = paths_with_parents(reading.read) if reading else set()
        words = set() if fault.kind == "broken-yaml" else set(re.findall(r"\w+", fault.words))

        def sets_a_read_value(number: int) -> bool:
            return any(setting.path in read for setting in steps[number].settings)

        def sets_a_named_value(number: int) -> bool:
            return any(setting.path[-1] in words for setting in steps[number].settings)

        changing = [number for number, step in enumerate(steps) if step.settings]
        suspects = list(filter(sets_a_read_value, changing)) or changing
        named = list(filter(sets_a_named_value, suspects))
        return named if len(named) == 1 else suspects

    def _learn(self, case: _Case, steps: list[_Step], working: int) -> None:
        """Keep the first `working` steps of a plan, and find out why the next one fails."""
        if working:
            case.state = steps[working - 1].state
            case.reached = self._render(case.state).reached
        for step in steps[:working]:
            case.tried.add((step.branch, step.route))
            if step.branch not in case.reached:
                self._misses[step.branch, step.route] += 1
        if working < len(steps):
            self._learn_from_failure(case, steps[working])

    def _learn_from_failure(self, case: _Case, step: _Step) -> None:
        """Keep a failed step from failing again.

        If the step has guessed values, the guess that fails is banned. Otherwise its route is
        solved and rendered without the rest of the case. If that fails too, the solver avoids those
        settings.
        """
        guesses = [setting for setting in step.settings if setting.sample.is_guess]
        if guesses:
            self._solver.banned.add(self._failing_guess(guesses, case, step).key)
            return
        case.tried.add((step.branch, step.route))
        self._misses[step.branch, step.route] += 1
        alone = self._solver.solve(step.route, self._solver.start)
        if alone and (error := self._render(alone).error):
            self._avoid(fault_in(error), alone)
            case.tried.remove((step.branch, step.route))

    def _failing_guess(self, guesses: list[Setting], case: _Case, step: _Step) -> Setting:
        """Find the first guess with which Helm fails as it does for the whole step."""

        def fault(state: State) -> object:
            error = self._render(state).error
            if not error:
                return None
            found = fault_in(error)
            return found.kind, found.file, found.line

        tree = case.state.tree
        for setting in step.settings:
            tree = with_value(tree, setting.path, setting.sample.value)
            if setting in guesses[:-1] and fault(State(tree)) == fault(step.state):
                return setting
        return guesses[-1]

    def _avoid(self, fault: Fault, state: State) -> None:
        """Make the solver avoid the combination of settings in `state`.

        If the YAML broke and the template prints `[]` or `{}` for some values, the combination
        stays allowed once those values are filled.
        """
        tests = []
        for path, (value, _) in dict(state.settings).items():
            if value and not isinstance(value, dict | list):
                tests.append(Test(path, "equals", value))
            else:
                tests.append(Test(path, wanted=bool(value)))
        must_be_filled = []
        reading = self._reader.files.get(fault.file)
        if reading and fault.kind == "broken-yaml":
            for path in reading.read:
                if self._solver.samples.is_printed_empty(path) and not state.value_at(path):
                    must_be_filled.append(Test(path))
        need = all_of(must_be_filled) if must_be_filled else FALSE
        self._solver.avoid(Risk(Hazard(fault.file, fault.line, fault.kind, need), all_of(tests)))

    def _refusal_trials(self) -> list[Trial]:
        """Find a trial for each branch that exists only to refuse values, as with `fail`."""
        trials = []
        for branch in self._unreached():
            if branch.only_refuses and (state := self._solve_refusal(branch)):
                trials.append(self._trial(state))
        renders_left = max(0, self._run_limit - self._chart.runs)
        if len(trials) > renders_left:
            trials, self.hit_limit = trials[:renders_left], True
        runs = self._pool.map(self._chart.render, trials)
        return [trial for trial, run in zip(trials, runs, strict=True) if run.reached]

    def _solve_refusal(self, branch: Branch) -> State | None:
        for route in self._routes(branch):
            if state := self._solver.solve(route, self._solver.start, "refusal"):
                return state
        return None

    def _try_nil_pointers(self) -> None:
        """Render what the solver has avoided: the branches that read a key of a missing value."""
        solver = self._solver
        states: dict[Condition, State] = {}
        for hazard, route in solver.risks:
            if len(states) >= _MOST_NIL_TRIALS:
                break
            if hazard.cause != "nil" or hazard.need in states:
                continue
            if outcome(hazard.need, solver.start.value_at):
                continue
            state = solver.solve(all_of([negated(hazard.need), route]), solver.start, "nil")
            if state and self._has_budget():
                states[hazard.need] = state
        list(self._pool.map(self._render, states.values()))

    def _trial(self, state: State) -> Trial:
        return trial_of(state.tree, self._solver.start.tree)

    def _render(self, state: State) -> Measured:
        return self._chart.render(self._trial(state))
