"""One case in which each printed value differs from its default.

No branch depends on such a value, so without this case nothing would show that a template has
stopped reading it.
"""

from collections import deque
from dataclasses import replace

from chartgen.chart.coverage.measuring import MeasuredChart
from chartgen.chart.search.findings import faults_in_output
from chartgen.chart.search.samples import Samples
from chartgen.chart.search.setups import KUBE_VERSION, UPGRADE, value_at
from chartgen.helm.scratch import Trial
from chartgen.tree.overlay import merge
from chartgen.tree.paths import nest

_MOST_RENDERS = 12


def with_other_values(chart: MeasuredChart, samples: Samples, start: Trial) -> Trial:
    """Add to a trial as many other values as the chart takes. Those that it has set stay."""
    wanted = [
        nest(map(str, path), value)
        for path, value in samples.other_scalars()
        if path not in (KUBE_VERSION, UPGRADE) and value_at(start.values, path) is None
    ]
    known_faults = set(faults_in_output(chart.render(start)))
    trial, groups = start, deque([wanted] if wanted else [])
    for _ in range(_MOST_RENDERS):
        if not groups:
            break
        group = groups.popleft()
        tried = replace(trial, values=merge([*group, trial.values]))
        run = chart.render(tried)
        if not run.error and known_faults.issuperset(faults_in_output(run)):
            trial = tried
        elif len(group) > 1:
            groups += (group[: len(group) // 2], group[len(group) // 2 :])
    return trial
