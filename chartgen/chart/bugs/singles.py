"""Render a chart with one option changed at a time, such as only `ingress.enabled=true`.

The search for branches turns on many options at once, which hides a bug that needs one option on
and another off. The input of a render is a `Trial`, and one with just one option is called a
single. For speed, one run of Helm renders a batch of singles.
"""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor

from chartgen.chart.bugs.documents import RenderedDocument, documents_in
from chartgen.chart.bugs.renders import Render
from chartgen.chart.bugs.variations import variations
from chartgen.chart.coverage.branches import NOTES
from chartgen.chart.coverage.measuring import MeasuredChart
from chartgen.chart.search.halving import add_by_halving
from chartgen.chart.search.input_tree import trial_of
from chartgen.chart.search.logic import Condition
from chartgen.chart.search.reading import Hazard, Reader
from chartgen.chart.search.samples import Samples
from chartgen.chart.search.solver import Solver
from chartgen.diagnostics import ChartgenError
from chartgen.files.limits import MAX_SINGLE_OPTIONS, MAX_VARIATIONS
from chartgen.helm.driver import BatchCase, split_documents
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.tree.paths import KeyPath, leaves, nest

_BATCH_SIZE = 40
_MOST_NOTES_TRIALS = 8
_DEEPEST_HALVING = 3  # A failing batch is halved this often. What still fails is given up.
_MOST_ROUTES = 2  # For each branch. A route is a condition under which Helm reaches the branch.


def single_trials(chart: MeasuredChart, reader: Reader, solver: Solver) -> list[Trial]:
    """Make the smallest trial for each branch. Then add variations of them.

    Where there are too many, those that set only booleans come first.
    """
    routes = []
    for branch in chart.branches:
        if not branch.only_refuses:
            routes += reader.routes_to(branch)[:_MOST_ROUTES]
    trials = _smallest_trials(routes, solver)
    for trial in _one_value_trials(solver.samples):
        trials.setdefault(trial.key, trial)
    usable = [trial for trial in trials.values() if not trial.kube_version]
    chosen = sorted(usable, key=_sets_more_than_booleans)[:MAX_SINGLE_OPTIONS]
    varied = variations(chart, reader, solver, chosen)
    further = {trial.key: trial for trial in varied if trial.key not in trials}
    return chosen + list(further.values())[:MAX_VARIATIONS]


def notes_trials(reader: Reader, solver: Solver) -> list[Trial]:
    """Make a trial for each branch of NOTES.txt, which a batch does not render."""
    first_routes = []
    routes_by_spot = reader.files[NOTES].routes if NOTES in reader.files else {}
    for spot, routes in routes_by_spot.items():
        if not isinstance(spot, Hazard) and spot[0] == NOTES:
            first_routes += routes[:1]
    return list(_smallest_trials(first_routes, solver).values())[:_MOST_NOTES_TRIALS]


def _smallest_trials(routes: Iterable[Condition], solver: Solver) -> dict[str, Trial]:
    """Solve each route that the defaults do not take. Return the distinct trials by their keys."""
    trials: dict[str, Trial] = {}
    for route in routes:
        state = solver.solve(route, solver.start)
        if state and state.settings:
            trial = trial_of(state.tree, solver.start.tree)
            trials.setdefault(trial.key, trial)
    return trials


def _sets_more_than_booleans(trial: Trial) -> bool:
    return any(not isinstance(value, bool) for _, value in leaves(trial.values))


def _one_value_trials(samples: Samples) -> Iterator[Trial]:
    """Make a trial for each boolean flipped, and for each `existing...` name set.

    The trials for the branches miss such a value if its branch can also be reached another way.
    """
    for path in samples.paths():
        default = samples.default(path)
        if isinstance(default, bool) and samples.schema.allows(path, not default):
            yield Trial(values=nest(map(str, path), not default))
        elif default == "" and str(path[-1]).startswith("existing"):
            candidates = samples.of(path)
            if candidates:
                yield Trial(values=nest(map(str, path), candidates[0].value))


class SinglesRenderer:
    """Renders only the templates that read a trial's values, and reuses the rest's default output.

    `plain` is the chart without coverage markers.
    """

    def __init__(self, plain: ScratchChart, chart: MeasuredChart, reader: Reader) -> None:
        self._plain = plain
        self._default_documents = documents_in(chart.usual.text)
        self._top_keys_read: dict[str, set[KeyPath]] = {}
        for name, reading in reader.files.items():
            if not (chart.is_ignored(name) or name.endswith("NOTES.txt")):
                self._top_keys_read[name] = {path[:1] for path in reading.read}
        self.failed: list[Trial] = []

    def render(self, trials: Sequence[Trial], pool: Executor) -> list[Render]:
        """Render the trials that work, and add the others to `failed`."""
        if not trials:
            return []
        apis: set[str] = set()
        for trial in trials:
            apis.update(trial.api_versions)
        helm = self._plain.helm.for_cluster("", sorted(apis))
        self._driver = ScratchChart(helm, self._plain.path, self._plain.files).driver()
        starts = range(0, len(trials), _BATCH_SIZE)
        batches = [trials[start : start + _BATCH_SIZE] for start in starts]
        by_key: dict[str, Render] = {}
        for rendered in pool.map(self._render_batch, batches):
            by_key |= rendered
        self.failed += [trial for trial in trials if trial.key not in by_key]
        return [by_key[trial.key] for trial in trials if trial.key in by_key]

    def _render_batch(self, trials: Sequence[Trial]) -> dict[str, Render]:
        return add_by_halving({}, list(trials), self._add_renders, max_depth=_DEEPEST_HALVING)

    def _add_renders(
        self, earlier: dict[str, Render], trials: list[Trial]
    ) -> dict[str, Render] | None:
        """Add the renders of these trials, from one run of Helm. Return None if that run fails."""
        cases = [
            BatchCase(trial.values, trial.release, trial.is_upgrade, self._templates_for(trial))
            for trial in trials
        ]
        try:
            results = self._driver.texts(cases)
        except ChartgenError:
            return None
        renders = dict(earlier)
        for trial, texts in zip(trials, results, strict=False):
            documents = [
                document for document in self._default_documents if document.file not in texts
            ]
            for file, text in texts.items():
                documents += [RenderedDocument(file, part) for part in split_documents(text)]
            renders[trial.key] = Render(trial, documents)
        return renders

    def _templates_for(self, trial: Trial) -> tuple[str, ...]:
        """Name the templates that read a top-level key that a trial sets, or all if none is set."""
        keys = {(key,) for key in trial.values}
        return tuple(name for name, read in self._top_keys_read.items() if not keys or keys & read)
