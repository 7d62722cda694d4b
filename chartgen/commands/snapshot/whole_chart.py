"""The part of a recording that is about a chart's branches: the search, and the coverage."""

from collections.abc import Collection
from concurrent.futures import Executor
from dataclasses import replace

from chartgen.commands.snapshot.coverage.measuring import MeasuredChart
from chartgen.commands.snapshot.coverage.summary import coverage_data, not_among
from chartgen.commands.snapshot.results import Found, SnapshotSet
from chartgen.commands.snapshot.search.findings import Finding
from chartgen.commands.snapshot.search.found_cases import settings_of, update_cases
from chartgen.commands.snapshot.suite import Suite
from chartgen.tree.paths import Map


class WholeChart:
    def __init__(self, suite: Suite, chart: MeasuredChart, pool: Executor) -> None:
        self._suite, self._chart, self._pool = suite, chart, pool
        self.findings: list[Map] = []
        self._ran_out = False

    def search(self) -> None:
        suite = self._suite
        done = update_cases(
            self._chart, suite.given_trials, suite.found, self._pool, may_search=suite.may_search
        )
        suite.found = replace(suite.found, cases=done.cases)
        self.findings, self._ran_out = [_finding_data(each) for each in done.findings], done.ran_out

    def measure(
        self, snapshots: SnapshotSet, stored: SnapshotSet, sources: Collection[str], *, update: bool
    ) -> Map:
        """Note in `snapshots` what its cases miss, and give the coverage for the report."""
        suite, chart = self._suite, self._chart
        cases = suite.found.cases if suite.may_search else {}
        runs = [chart.render(trial) for trial in (*suite.given_trials, *cases.values())]
        reached = {branch for run in runs for branch in run.reached}
        missed = [each for each in chart.branches if each not in reached]
        printing = (each.name for each in chart.templates.printing)
        not_rendered = [
            name for name in printing if name not in sources and not chart.is_ignored(name)
        ]
        running = "" if chart.usual.error else chart.usual.helm
        old = stored.found or Found(helm=running)
        # A recording that would change nothing else goes on naming the Helm that made it.
        helm = running if update and snapshots.cases != stored.cases else old.helm
        snapshots.found = Found(cases, [each.identity for each in missed], not_rendered, helm)
        new = not_among(missed, old.missed) if stored.found and not update else []
        data = coverage_data(chart.templates, chart.branches, missed, snapshots.found, new)
        return data | {"searchRanOut": self._ran_out, "helm": running, "recordedWithHelm": old.helm}


def _finding_data(finding: Finding) -> Map:
    fault, trial = finding
    is_given = "/" in trial.label  # Its values may be secret, and its name says where they are.
    return {
        "kind": fault.kind,
        "file": fault.file,
        "line": fault.line or None,
        "message": fault.words,
        "settings": [f"the case {trial.label}"] if is_given else settings_of(trial),
        "values": None if is_given else trial.values,
    }
