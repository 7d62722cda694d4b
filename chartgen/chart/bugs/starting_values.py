"""Find values with which a chart renders, so that `lint` can check one whose defaults fail.

For example, a chart that has `required "..." .Values.host` gets a made-up host. The code calls it a
refusal when a chart fails on purpose, by `required`, `fail` or its schema.
"""

import re
from collections.abc import Iterator, Sequence

from chartgen.chart.coverage.branches import ChartTemplates
from chartgen.chart.search.findings import Fault, fault_in
from chartgen.chart.search.input_tree import trial_of, usual_tree, value_at
from chartgen.chart.search.logic import FALSE, negated, outcome
from chartgen.chart.search.reading import Hazard, Reader
from chartgen.chart.search.samples import Samples
from chartgen.chart.search.solver import Solver
from chartgen.files.programs import ProgramError
from chartgen.helm.defaults import KUBE_VERSION
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.tree.overlay import merge
from chartgen.tree.paths import KeyPath, Map, dotted, nest

_MOST_RENDERS = 40
_LINES_OF_A_CHECK = 6  # A `fail` is taken to be about the values this near above it.


class StartingValues:
    """Makes up the values that a chart requires. `user` has the values that the user gave."""

    def __init__(self, chart: ScratchChart, templates: ChartTemplates, user: Map) -> None:
        self._chart, self._texts = chart, templates.texts
        package = templates.package
        defaults = usual_tree(merge([package.values, user]), [], KUBE_VERSION)
        self._samples = Samples(package, defaults)
        self._reader = Reader(templates, self._samples)
        self._renders_left = _MOST_RENDERS

    def find(self, ci_trials: Sequence[Trial]) -> Map:
        """Return values that render, or else the values that get past most of the chart's checks.

        Made-up values are tried first, and then each of `ci_trials`.
        """
        trial = self._with_required()
        fault = self._fault(trial)
        if fault is None:
            return trial.values
        for ci_trial in ci_trials:
            if self._fault(ci_trial) is None:
                return ci_trial.values
        seen: list[Fault] = []
        while fault and fault.kind == "refusal":
            seen.append(fault)
            further = self._past_refusal(trial, seen)
            if further is None:
                break
            trial, fault = further
        return trial.values

    def _fault(self, trial: Trial) -> Fault | None:
        """Render a trial, and return Helm's error, or None if it renders."""
        self._renders_left -= 1
        result = self._chart.attempt(trial)
        return fault_in(result) if isinstance(result, ProgramError) else None

    def _with_required(self) -> Trial:
        """Make a trial that avoids each `required` and `fail` that the defaults surely run into."""
        solver = Solver(self._reader.whole, self._samples, "")
        state = solver.start
        for spot, routes in self._reader.whole.routes.items():
            if not isinstance(spot, Hazard) or spot.cause != "refusal":
                continue
            for route in routes:
                is_reached = outcome(route, state.value_at)
                if is_reached and outcome(spot.need, state.value_at) is False:
                    # No value satisfies a `fail`, so falsify the condition that leads to it.
                    wanted = negated(route) if spot.need == FALSE else spot.need
                    state = solver.solve(wanted, state) or state
        return Trial(values=trial_of(state.tree, solver.start.tree).values)

    def _past_refusal(self, trial: Trial, seen: list[Fault]) -> tuple[Trial, Fault | None] | None:
        """Set one more value so that the last of the faults `seen` gives way to a new one, or none.

        The result has the new trial and its fault.
        """
        for path in self._values_asked_for(seen[-1]):
            if value_at(trial.values, path):
                continue
            for sample in self._samples.of(path)[:1]:
                if self._renders_left <= 0:
                    return None
                further = trial.with_values(nest(map(str, path), sample.value))
                fault = self._fault(further)
                if fault not in seen:
                    return further, fault
        return None

    def _values_asked_for(self, refusal: Fault) -> Iterator[KeyPath]:
        """List the empty values that a refusal's message names, and then those in its lines."""
        lines = self._texts.get(refusal.file, "").split("\n")[: refusal.line]
        empty = [path for path in self._samples.paths() if not self._samples.default(path)]
        for text in (refusal.words, *reversed(lines[-_LINES_OF_A_CHECK:])):
            for path in empty:
                if re.search(rf"(?<!\w){re.escape(dotted(path))}(?!\.?\w)", text):
                    yield path
