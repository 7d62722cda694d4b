"""Render each branch with no other option beside it, many in one run of Helm.

The search packs many options into one case, which hides a bug that needs one on and another off.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor

from chartgen.chart.bugs.documents import Printed, printed_in
from chartgen.chart.bugs.renders import Render
from chartgen.chart.coverage.measuring import MeasuredChart
from chartgen.chart.search.reading import Reader
from chartgen.chart.search.samples import Samples
from chartgen.chart.search.setups import trial_of
from chartgen.chart.search.solver import Solver
from chartgen.diagnostics import ChartgenError
from chartgen.files.limits import MAX_SINGLE_OPTIONS
from chartgen.helm.driver import BatchCase, split_documents
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.tree.paths import leaves, nest

_BATCH = 40
_DEEPEST_HALVING = 3  # A part of a batch that still fails then is given up.
_MOST_ROUTES = 2


def single_trials(chart: MeasuredChart, reader: Reader, solver: Solver) -> list[Trial]:
    """Give the smallest trial for each branch. Those with only switches come first."""
    trials: dict[str, Trial] = {}
    for branch in (each for each in chart.branches if not each.only_refuses):
        for route in reader.whole.routes.get((branch.file, branch.position), ())[:_MOST_ROUTES]:
            if (state := solver.solve(route, solver.start)) and state.settings:
                trial = trial_of(state.tree, solver.start.tree)
                trials.setdefault(trial.key, trial)
    for each in _one_value_each(solver.samples):
        trials.setdefault(each.key, each)
    usable = [each for each in trials.values() if not each.kube_version]
    usable.sort(key=lambda each: any(not isinstance(v, bool) for _, v in leaves(each.values)))
    return usable[:MAX_SINGLE_OPTIONS]


def _one_value_each(samples: Samples) -> Iterator[Trial]:
    """Turn each switch, and name each existing object. A branch may be reached without them."""
    for path in samples.paths():
        default = samples.default(path)
        if isinstance(default, bool) and samples.schema.allows(path, not default):
            yield Trial(values=nest(map(str, path), not default))
        elif default == "" and str(path[-1]).startswith("existing"):
            yield from (Trial(values=nest(map(str, path), e.value)) for e in samples.of(path)[:1])


class Singles:
    """A trial renders only the templates that read its values. The others print as usual."""

    def __init__(self, plain: ScratchChart, chart: MeasuredChart, reader: Reader) -> None:
        self._plain = plain
        self._usual = printed_in(chart.usual.text)
        self._read = {
            name: {path[:1] for path in reading.read}
            for name, reading in reader.files.items()
            if not (chart.is_ignored(name) or name.endswith("NOTES.txt"))
        }
        self.failed: list[Trial] = []

    def render(self, trials: Sequence[Trial], pool: Executor) -> list[Render]:
        if not trials:
            return []
        apis = sorted({api for trial in trials for api in trial.api_versions})
        plain = self._plain
        self._driver = ScratchChart(
            plain.helm.for_cluster("", apis), plain.path, plain.files
        ).driver()
        batches = [trials[start : start + _BATCH] for start in range(0, len(trials), _BATCH)]
        return [
            each
            for part in pool.map(lambda each: list(self._batch(each)), batches)
            for each in part
        ]

    def _batch(self, trials: Sequence[Trial], depth: int = 0) -> Iterator[Render]:
        cases = [BatchCase(t.values, t.release, t.is_upgrade, self._readers(t)) for t in trials]
        try:
            results = self._driver.texts(cases)
        except ChartgenError:
            if len(trials) == 1 or depth == _DEEPEST_HALVING:
                self.failed += trials
                return
            middle = len(trials) // 2
            yield from self._batch(trials[:middle], depth + 1)
            yield from self._batch(trials[middle:], depth + 1)
            return
        for trial, texts in zip(trials, results, strict=False):
            new = [
                Printed(file, each)
                for file, text in texts.items()
                for each in split_documents(text)
            ]
            yield Render(trial, [*(each for each in self._usual if each.file not in texts), *new])

    def _readers(self, trial: Trial) -> tuple[str, ...]:
        """Name the templates that read any of the top keys that a trial sets."""
        keys = {(key,) for key in trial.values}
        return tuple(name for name, read in self._read.items() if not keys or keys & read)
