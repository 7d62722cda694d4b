"""The search: pack many branches into each case, let Helm try it, and learn from what fails."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import NamedTuple

from chartgen.chart.coverage.branches import Branch
from chartgen.chart.coverage.measuring import Measured, MeasuredChart
from chartgen.chart.search.findings import Fault, fault_in
from chartgen.chart.search.logic import FALSE, Condition, Test, all_of, negated, outcome
from chartgen.chart.search.reading import Hazard, Reader
from chartgen.chart.search.samples import Samples
from chartgen.chart.search.setups import trial_of, usual_tree, with_value
from chartgen.chart.search.solver import Danger, Setting, Solver, State
from chartgen.files.limits import MAX_SEARCH_RENDERS
from chartgen.helm.scratch import Trial

_FEWEST_SETTINGS = 40  # A case is full with this many, or with more in a large chart.
_MOST_MISSES = 2  # How often a route may fail to reach its branch.
_MOST_NIL_TRIALS = 8


class _Step(NamedTuple):
    """One branch that a case is to reach, and the state of the case once it should."""

    branch: Branch
    route: Condition
    settings: tuple[Setting, ...]
    state: State


@dataclass
class _Case:
    state: State  # Helm has rendered this.
    steps: list[_Step] = field(default_factory=list)  # Those that led to it.
    reached: frozenset[Branch] = frozenset()
    tried: set[tuple[Branch, Condition]] = field(default_factory=set)


def read_chart(
    chart: MeasuredChart, reader: Reader | None = None, samples: Samples | None = None
) -> tuple[Reader, Solver]:
    """Read a chart's templates, unless that is done, and make a fresh solver for them."""
    usual, package = chart.usual, chart.templates.package
    if reader is None or samples is None:
        samples = Samples(package, usual_tree(usual.values, usual.api_versions, usual.kube_version))
        reader = Reader(chart.templates, samples)
    return reader, Solver(reader.whole, samples, str(package.metadata.get("kubeVersion") or ""))


class Search:
    """Looks for trials that reach the `wanted` branches. The same chart gives the same trials.

    It goes round each error that it meets, so as to reach the other branches. The chart keeps the
    trial that failed, for whoever looks for bugs.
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
        self._last_run = chart.runs + MAX_SEARCH_RENDERS
        self._room = max(_FEWEST_SETTINGS, len(wanted) // 12)
        self._cases: list[_Case] = []
        self._misses: Counter[tuple[Branch, Condition]] = Counter()
        self.ran_out = False

    def run(self) -> list[Trial]:
        while (plans := self._plans()) and self._has_budget():
            for (case, steps), working in zip(
                plans, list(self._pool.map(self._try, plans)), strict=True
            ):
                self._learn(case, steps, working)
        trials = [self._trial(case.state) for case in self._cases if case.reached]
        trials += self._refusals()
        self._try_nil_pointers()
        return trials

    def _has_budget(self) -> bool:
        self.ran_out = self._chart.runs >= self._last_run
        return not self.ran_out

    def _left(self) -> list[Branch]:
        reached = frozenset().union(*(case.reached for case in self._cases))
        return [each for each in self._wanted if each not in reached]

    def _routes(self, branch: Branch) -> list[Condition]:
        routes = self._reader.whole.routes.get((branch.file, branch.position), ())
        return [each for each in routes if self._misses[branch, each] < _MOST_MISSES]

    def _plans(self) -> list[tuple[_Case, list[_Step]]]:
        """Give each branch that is left to the first case that can take it, or to a new one."""
        plans = []
        left = [each for each in self._left() if self._routes(each)]
        number = 0
        while left:
            is_new = number == len(self._cases)
            case = _Case(self._solver.start) if is_new else self._cases[number]
            steps = self._packed(case, left)
            if is_new and not steps:
                self._misses.update(
                    {
                        (b, r): _MOST_MISSES
                        for b in left
                        if not b.only_refuses
                        for r in self._routes(b)
                    }
                )
                break
            self._cases += [case] if is_new else []
            plans += [(case, steps)] if steps else []
            placed = {step.branch for step in steps}
            left, number = [each for each in left if each not in placed], number + 1
        return plans

    def _packed(self, case: _Case, branches: list[Branch]) -> list[_Step]:
        steps, state = [], case.state
        for branch in branches:
            for route in self._routes(branch):
                is_full = len(state.settings) >= self._room
                if (branch, route) in case.tried or (
                    is_full and not outcome(route, state.value_at)
                ):
                    continue
                if (solved := self._solver.solve(route, state)) and solved.settings:
                    steps.append(
                        _Step(branch, route, solved.settings[len(state.settings) :], solved)
                    )
                    state = solved
                    break
        return steps

    def _try(self, plan: tuple[_Case, list[_Step]]) -> int:
        """Render a plan, and give the number of its steps that work. The next one fails."""
        steps = plan[1]
        while steps and (error := self._render(steps[-1].state).error):
            suspect = self._first_that(
                lambda state: bool(self._render(state).error), steps, fault_in(error)
            )
            steps = steps[:suspect]
        return len(steps)

    def _first_that(
        self, is_faulty: Callable[[State], bool], steps: list[_Step], fault: Fault
    ) -> int:
        """Find by halving a step that is faulty, as the last one is. The likely ones come first."""
        suspects = self._suspects(steps, fault)
        found = bisect_left(suspects, True, key=lambda number: is_faulty(steps[number].state))
        if found < len(suspects):
            return suspects[found]
        last = len(steps) - 1
        return bisect_left(
            steps, True, suspects[-1] + 1, last, key=lambda step: is_faulty(step.state)
        )

    def _suspects(self, steps: list[_Step], fault: Fault) -> list[int]:
        """List the steps that set what Helm's error names, or else what its template reads."""
        reading = self._reader.files.get(fault.file)
        words = set(re.findall(r"\w+", fault.words)) if fault.kind != "broken-yaml" else set()
        read = {
            path[:end] for path in (reading.read if reading else ()) for end in range(len(path) + 1)
        }
        changing = [number for number, step in enumerate(steps) if step.settings]
        in_file = [
            n for n in changing if any(each.path in read for each in steps[n].settings)
        ] or changing
        named = [n for n in in_file if any(each.path[-1] in words for each in steps[n].settings)]
        return named if len(named) == 1 else in_file or [0]

    def _learn(self, case: _Case, steps: list[_Step], working: int) -> None:
        if working:
            case.state = steps[working - 1].state
            case.reached = self._render(case.state).reached
            case.steps += steps[:working]
        for step in steps[:working]:
            case.tried.add((step.branch, step.route))
            self._misses[step.branch, step.route] += step.branch not in case.reached
        if working < len(steps):
            self._blame(case, steps[working])

    def _blame(self, case: _Case, step: _Step) -> None:
        """A guess is given up. Other values are tried alone, and then kept apart."""
        if guesses := [each for each in step.settings if each.sample.is_guess]:
            self._solver.banned.add(self._worst(guesses, case, step).key)
            return
        case.tried.add((step.branch, step.route))
        self._misses[step.branch, step.route] += 1
        alone = self._solver.solve(step.route, self._solver.start)
        if alone and step.settings and (error := self._render(alone).error):
            self._avoid(fault_in(error), alone)
            case.tried.remove((step.branch, step.route))

    def _worst(self, guesses: list[Setting], case: _Case, step: _Step) -> Setting:
        """Give the first guess with which Helm fails as it does for the whole step."""

        def fault(state: State) -> object:
            error = self._render(state).error
            return fault_in(error)[:3] if error else None

        tree = case.state.tree
        for each in step.settings:
            tree = with_value(tree, each.path, each.sample.value)
            if each in guesses[:-1] and fault(State(tree)) == fault(step.state):
                return each
        return guesses[-1]

    def _avoid(self, fault: Fault, state: State) -> None:
        """Keep these settings apart from now on, unless filling some empty values mends them."""
        together = all_of(
            Test(path, "equals", value)
            if value and not isinstance(value, dict | list)
            else Test(path, wanted=bool(value))
            for path, (value, _) in dict(state.settings).items()
        )
        reading = self._reader.files.get(fault.file)
        paths = reading.read if reading and fault.kind == "broken-yaml" else ()
        empty = [
            p for p in paths if self._solver.samples.is_printed_empty(p) and not state.value_at(p)
        ]
        need = all_of(map(Test, empty)) if empty else FALSE
        self._solver.avoid(Danger(Hazard(fault.file, fault.line, fault.kind, need), together))

    def _refusals(self) -> list[Trial]:
        """Give a trial for each branch that is only there to stop the chart."""
        trials = []
        for branch in (each for each in self._left() if each.only_refuses):
            solved = (
                self._solver.solve(r, self._solver.start, "refusal") for r in self._routes(branch)
            )
            if (state := next(filter(None, solved), None)) and self._has_budget():
                trials.append(self._trial(state))
        trials = trials[: max(0, self._last_run - self._chart.runs)]
        runs = self._pool.map(self._chart.render, trials)
        return [trial for trial, run in zip(trials, runs, strict=True) if run.reached]

    def _try_nil_pointers(self) -> None:
        """Render what the solver has steered round: a branch that reads below a missing value."""
        states: dict[Condition, State] = {}
        for hazard, route in self._solver.dangers:
            if (
                hazard.cause == "nil"
                and hazard.need not in states
                and len(states) < _MOST_NIL_TRIALS
            ):
                if outcome(hazard.need, self._solver.start.value_at):
                    continue
                state = self._solver.solve(
                    all_of([negated(hazard.need), route]), self._solver.start, "nil"
                )
                if state and self._has_budget():
                    states[hazard.need] = state
        list(self._pool.map(self._render, states.values()))

    def _trial(self, state: State) -> Trial:
        return trial_of(state.tree, self._solver.start.tree)

    def _render(self, state: State) -> Measured:
        return self._chart.render(self._trial(state))
