"""Find values with which a chart renders, if it refuses its own defaults."""

from collections.abc import Sequence

from chartgen.chart.coverage.branches import ChartTemplates
from chartgen.chart.search.input_tree import trial_of, usual_tree
from chartgen.chart.search.logic import FALSE, negated, outcome
from chartgen.chart.search.reading import Hazard, Reader
from chartgen.chart.search.samples import Samples
from chartgen.chart.search.solver import Solver
from chartgen.files.programs import ProgramError
from chartgen.helm.defaults import KUBE_VERSION
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map


def starting_values(
    chart: ScratchChart, templates: ChartTemplates, ci_trials: Sequence[Trial], user: Map
) -> Map | None:
    """Return the first values that render, or None.

    Made-up values for what the chart requires are tried first, and then each of `ci_trials`.
    """
    for trial in (_with_required(templates, user), *ci_trials):
        if not isinstance(chart.attempt(trial), ProgramError):
            return trial.values
    return None


def _with_required(templates: ChartTemplates, user: Map) -> Trial:
    """Make a trial that avoids each `required` and `fail` that the defaults and `user` run into."""
    package = templates.package
    samples = Samples(package, usual_tree(merge([package.values, user]), [], KUBE_VERSION))
    reader = Reader(templates, samples)
    solver = Solver(reader.whole, samples, "")
    state = solver.start
    for spot, routes in reader.whole.routes.items():
        if not isinstance(spot, Hazard) or spot.cause != "refusal":
            continue
        for route in routes:
            if outcome(route, state.value_at) and outcome(spot.need, state.value_at) is False:
                wanted = negated(route) if spot.need == FALSE else spot.need
                state = solver.solve(wanted, state) or state
    return Trial(values=trial_of(state.tree, solver.start.tree).values)
