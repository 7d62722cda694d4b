"""For `snapshot`, find a chart's bugs, and turn them into findings to store and report.

A finding is stored with the values that show it, so that a later run can tell new bugs from known
ones. A case is one set of values that a snapshot is rendered with.
"""

import re
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace

from chartgen.chart.bugs.checked_copy import chart_judge
from chartgen.chart.bugs.finder import BugFinder
from chartgen.chart.bugs.symptoms import Bug
from chartgen.chart.bugs.upgrade_bugs import version_bugs
from chartgen.commands.snapshot.cases.found_cases import settings_of
from chartgen.commands.snapshot.renderers import ChartSource
from chartgen.commands.snapshot.results import Finding, Found
from chartgen.diagnostics.grouping import without_subject
from chartgen.helm.random_text import MASK
from chartgen.helm.scratch import Trial
from chartgen.kube.secrets import SecretTexts
from chartgen.tree.paths import Map


def find_bugs(
    source: ChartSource, given: Sequence[Trial], found: Found, pool: Executor, *, update: bool
) -> list[Bug]:
    """Look for bugs with the cases, and with the values that showed a bug before.

    An `update` looks twice, the second time with the values that showed the bugs of the first. The
    next check will start from those values, and must find the same bugs.
    """
    chart = source.measured
    if chart.usual.error:
        return []
    shown_by = [finding.trial for finding in found.findings if finding.trial]
    finder = BugFinder(
        chart, [*given, *shown_by], chart_judge(source.plain.helm, source.package), pool
    )
    if update:
        bug_trials = [bug.trial for bug in finder.bugs(with_notes=False) if bug.trial]
        finder.given = [*given, *bug_trials]
    return [
        *finder.bugs(list(found.cases.values()), with_notes=False),
        *version_bugs(finder, source.plain, with_options=False),
    ]


def as_finding(bug: Bug, secrets: SecretTexts) -> Finding:
    """Turn a bug into a finding that can be stored, with its secrets masked.

    A maintainer's case may have secret values, so the finding holds only the name of that case.
    """
    trial = bug.trial or Trial()
    case = trial.label if "/" in trial.label and trial.values else ""
    shown = replace(trial, values=secrets.hide(trial.values, MASK), label="")
    message = secrets.hide(bug.diagnostic.message, MASK)
    return Finding(bug.diagnostic.code, bug.file, message, None if case else shown, case, bug.line)


def findings_data(findings: Sequence[Finding], known: Sequence[Finding]) -> list[Map]:
    """Build the report's entries. Findings that are not among the `known` are new, and go first."""
    old = set(map(_identity, known))
    entries: list[Map] = []
    for finding in findings:
        trial = finding.trial
        entries.append(
            {
                "kind": finding.code,
                "file": finding.file,
                "line": finding.line or None,
                "message": finding.message,
                "settings": settings_of(trial) if trial else [f"the case {finding.case}"],
                "values": trial.values if trial else None,
                "isNew": _identity(finding) not in old,
            }
        )
    return sorted(entries, key=lambda entry: not entry["isNew"])


def _identity(finding: Finding) -> tuple[str, str, str]:
    """Return the key by which a finding is recognised in a later run."""
    if finding.code in ("broken-yaml", "template-fails"):
        return finding.code, finding.file, ""  # Each version of Helm words these differently.
    # An edit above a bug changes the numbers in its message, and an object's name may be random.
    return finding.code, finding.file, re.sub(r"\d+", "", without_subject(finding.message))
