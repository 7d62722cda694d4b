"""Make a set of values for `snapshot` that changes the strings and numbers which a chart prints.

The other sets change only what is needed to reach a branch. Without this one, no snapshot would
change if a template replaced `{{ .Values.port }}` with its default, 80.
"""

from dataclasses import replace

from chartgen.chart.coverage.measuring import MeasuredChart
from chartgen.chart.search.findings import faults_in_output
from chartgen.chart.search.halving import add_by_halving
from chartgen.chart.search.input_tree import KUBE_VERSION, value_at
from chartgen.chart.search.samples import Samples
from chartgen.helm.scratch import Trial
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, nest

_MOST_RENDERS = 12


def with_other_values(chart: MeasuredChart, samples: Samples, start: Trial) -> Trial:
    """Change as many printed values as the chart accepts, but keep the values that `start` sets."""
    changes = []
    for path, value in samples.other_scalars():
        if path != KUBE_VERSION and value_at(start.values, path) is None:
            changes.append(nest(map(str, path), value))
    known_faults = set(faults_in_output(chart.render(start)))

    def try_adding(trial: Trial, group: list[Map]) -> Trial | None:
        changed = replace(trial, values=merge([*group, trial.values]))
        run = chart.render(changed)
        if run.error or not known_faults.issuperset(faults_in_output(run)):
            return None
        return changed

    return add_by_halving(start, changes, try_adding, _MOST_RENDERS)
