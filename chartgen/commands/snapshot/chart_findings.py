"""The bugs that a chart's cases show, as a snapshot stores and reports them."""

import re
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace

from chartgen.chart.bugs.checked_copy import chart_judge
from chartgen.chart.bugs.hunt import Hunt
from chartgen.chart.bugs.symptoms import Bug
from chartgen.chart.bugs.upgrade_bugs import version_bugs
from chartgen.commands.snapshot.cases.found_cases import settings_of
from chartgen.commands.snapshot.renderers import ChartSource
from chartgen.commands.snapshot.results import Finding, Found
from chartgen.helm.random_text import MASK
from chartgen.helm.scratch import Trial
from chartgen.kube.secrets import SecretTexts
from chartgen.tree.paths import Map


def find_bugs(
    source: ChartSource, given: Sequence[Trial], found: Found, pool: Executor, *, update: bool
) -> list[Bug]:
    """Judge the cases, and the values that showed a bug before.

    An update also judges what its search tried. It then ends as the next check will.
    """
    chart = source.measured
    if chart.usual.error:
        return []
    shown_by = [each.trial for each in found.findings if each.trial]
    hunt = Hunt(chart, [*given, *shown_by], chart_judge(source.plain.helm, source.package), pool)
    if update:
        hunt.given = [*given, *(each.trial for each in hunt.bugs() if each.trial)]
    bugs = [*hunt.bugs(list(found.cases.values())), *version_bugs(hunt, source.plain, widely=False)]
    return [each for each in bugs if each.said.severity != "note"]


def as_finding(bug: Bug, secrets: SecretTexts) -> Finding:
    """A case of the maintainer's may have secret values, and its name says where they are."""
    trial = bug.trial or Trial()
    case = trial.label if "/" in trial.label and trial.values else ""
    shown = replace(trial, values=secrets.hide(trial.values, MASK), label="")
    message = secrets.hide(bug.said.message, MASK)
    return Finding(bug.said.code, bug.file, message, None if case else shown, case, bug.line)


def findings_data(findings: Sequence[Finding], known: Sequence[Finding]) -> list[Map]:
    """Give the report's entries. Those that are not among the `known` are new, and come first."""
    old = set(map(_identity, known))
    entries = [
        {
            "kind": each.code,
            "file": each.file,
            "line": each.line or None,
            "message": each.message,
            "settings": settings_of(each.trial) if each.trial else [f"the case {each.case}"],
            "values": each.trial.values if each.trial else None,
            "isNew": _identity(each) not in old,
        }
        for each in findings
    ]
    return sorted(entries, key=lambda each: not each["isNew"])


def _identity(finding: Finding) -> tuple[str, str, str]:
    """An edit above a bug changes the numbers in its message, and each Helm has its own words."""
    is_helms = finding.code in ("broken-yaml", "template-fails")
    return finding.code, finding.file, "" if is_helms else re.sub(r"\d+", "", finding.message)
