"""The part of a recording that is about a chart's branches: the search, and the coverage."""

from collections.abc import Collection
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace

from chartgen.commands.snapshot.case_secrets import CaseSecrets
from chartgen.commands.snapshot.cases.found_cases import update_cases, without_secrets
from chartgen.commands.snapshot.chart_findings import as_finding, find_bugs, findings_data
from chartgen.commands.snapshot.renderers import ChartSource
from chartgen.commands.snapshot.report.coverage_data import coverage_data, not_among
from chartgen.commands.snapshot.results import Found, SnapshotSet
from chartgen.commands.snapshot.suite import Suite
from chartgen.diagnostics import ChartgenError
from chartgen.helm.program import parse_output
from chartgen.kube.secrets import SecretTexts
from chartgen.tree.paths import Map


class WholeChart:
    def __init__(self, suite: Suite, source: ChartSource, pool: Executor) -> None:
        self._suite, self._source, self._chart, self._pool = suite, source, source.measured, pool
        self._ran_out = False

    def search(self, secrets: CaseSecrets) -> None:
        suite = self._suite
        done = update_cases(
            self._chart, suite.given_trials, suite.found, self._pool, may_search=suite.may_search
        )
        for trial in (*suite.given_trials, *done.cases.values()):
            with suppress(ChartgenError):  # Output that is no YAML is a finding.
                objects = parse_output(self._chart.render(trial).text)
                secrets.add(trial.label, trial.values, objects)
        cases = without_secrets(self._chart, done.cases, secrets.texts)
        suite.found = replace(suite.found, cases=cases)
        self._ran_out = done.ran_out

    def findings(
        self, found: Found, stored: SnapshotSet, secrets: SecretTexts, *, update: bool
    ) -> list[Map]:
        """Note the chart's bugs in `found`, and give them for the report."""
        known = stored.found.findings if stored.found else []
        earlier = replace(found, findings=known)
        bugs = find_bugs(self._source, self._suite.given_trials, earlier, self._pool, update=update)
        findings = [as_finding(each, secrets) for each in bugs]
        found.findings = findings if update else known
        return findings_data(findings, known)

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
