"""For `snapshot`, search for values that reach a chart's branches, and report coverage and bugs.

This works on any chart, with or without GPU settings. A case is one set of values to render with.
The `Suite` holds the chart and its cases, and keeps the search's results in `found`.
"""

from collections.abc import Collection
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace

from chartgen.chart.bugs.symptoms import Bug
from chartgen.commands.snapshot.case_secrets import CaseSecrets
from chartgen.commands.snapshot.cases.found_cases import reached_by, update_cases, without_secrets
from chartgen.commands.snapshot.chart_findings import as_finding, find_bugs, findings_data
from chartgen.commands.snapshot.renderers import ChartSource
from chartgen.commands.snapshot.report.coverage_data import coverage_data, unrecorded_branches
from chartgen.commands.snapshot.results import Finding, Found, SnapshotSet
from chartgen.commands.snapshot.suite import Suite
from chartgen.diagnostics import ChartgenError
from chartgen.helm.program import parse_output
from chartgen.kube.secrets import SecretTexts
from chartgen.tree.paths import Map


class WholeChart:
    """The steps of a recording that concern all of a chart, and not only its GPU settings."""

    def __init__(self, suite: Suite, source: ChartSource, pool: Executor) -> None:
        self._suite, self._source, self._chart, self._pool = suite, source, source.measured, pool
        self._hit_limit = False

    def search(self, secrets: CaseSecrets) -> None:
        """Update `suite.found` by a search, and keep the user's secrets out of its cases."""
        suite = self._suite
        update = update_cases(
            self._chart, suite.given_trials, suite.found, self._pool, may_search=suite.may_search
        )
        for trial in (*suite.given_trials, *update.cases.values()):
            with suppress(ChartgenError):  # Invalid YAML is reported later, as a finding.
                objects = parse_output(self._chart.render(trial).text)
                secrets.add(trial.label, trial.values, objects)
        cases = without_secrets(self._chart, update.cases, secrets.texts)
        suite.found = replace(suite.found, cases=cases)
        self._hit_limit = update.hit_limit

    def bugs(self, stored: SnapshotSet, *, update: bool) -> list[Bug]:
        """Look for bugs with the suite's cases, and with the values of the stored findings."""
        suite = self._suite
        cases = suite.found.cases if suite.may_search else {}
        found = Found(cases, findings=_stored_findings(stored))
        return find_bugs(self._source, suite.given_trials, found, self._pool, update=update)

    def findings(
        self, bugs: list[Bug], stored: SnapshotSet, secrets: SecretTexts, *, update: bool
    ) -> list[Map]:
        """Return the report's entries for the bugs. An `update` also notes them for storing.

        Call `measure` first, since it replaces the `suite.found` in which they are noted.
        """
        known = _stored_findings(stored)
        findings = [as_finding(bug, secrets) for bug in bugs]
        self._suite.found.findings = findings if update else known
        return findings_data(findings, known)

    def measure(
        self, snapshots: SnapshotSet, stored: SnapshotSet, sources: Collection[str], *, update: bool
    ) -> Map:
        """Store in `snapshots` the branches that its cases miss, and return the report's coverage.

        `sources` are the templates that rendered an object.
        """
        suite, chart = self._suite, self._chart
        cases = suite.found.cases if suite.may_search else {}
        reached = reached_by(chart, [*suite.given_trials, *cases.values()])
        missed = [branch for branch in chart.branches if branch not in reached]
        not_rendered = []
        for template in chart.templates.printing:
            if template.name not in sources and not chart.is_ignored(template.name):
                not_rendered.append(template.name)
        running_helm = "" if chart.usual.error else chart.usual.helm
        old = stored.found or Found(helm=running_helm)
        # An update that changes no case keeps the stored Helm version.
        helm = running_helm if update and snapshots.cases != stored.cases else old.helm
        suite.found = Found(cases, [branch.identity for branch in missed], not_rendered, helm)
        snapshots.found = suite.found
        newly_missed = []
        if stored.found and not update:
            newly_missed = unrecorded_branches(missed, old.missed)
        data = coverage_data(chart.templates, chart.branches, missed, snapshots.found, newly_missed)
        return data | {
            "searchRanOut": self._hit_limit,
            "helm": running_helm,
            "recordedWithHelm": old.helm,
        }


def _stored_findings(stored: SnapshotSet) -> list[Finding]:
    return stored.found.findings if stored.found else []
