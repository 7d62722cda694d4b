"""Group similar diagnostics and sort them by urgency, so that each problem is reported once."""

import re
from collections.abc import Iterable

from chartgen.diagnostics.records import Diagnostic

# The codes of problems that keep a pod from starting, or leave it without its device.
_STOP_A_POD = (
    "foreign-part",
    "foreign-class",
    "wrong-image",
    "own-nodes",
    "other-resources",
    "patch-not-moved",
    "needs-model",
    "model-not-sold",
    "no-such-node",
    "runtime-class-missing",
)
_SEVERITY_ORDER = {"error": 0, "warning": 1, "note": 2}
# The object that a message is about: "Deployment/web", or "container app of Deployment/web".
_SUBJECT = re.compile(r"(?:container \S+ of )?\b[A-Z][A-Za-z]+/[^\s,]*")


def grouped(diagnostics: Iterable[Diagnostic]) -> list[list[Diagnostic]]:
    """Group the diagnostics that differ only in their object and place, most urgent first."""
    groups: dict[tuple[str, ...], list[Diagnostic]] = {}
    for diagnostic in diagnostics:
        message = without_subject(diagnostic.message)
        values = str(diagnostic.values)
        key = diagnostic.code, diagnostic.severity, message, diagnostic.remedy, values
        groups.setdefault(key, []).append(diagnostic)
    return sorted(groups.values(), key=_rank)


def _rank(group: list[Diagnostic]) -> tuple[int, bool]:
    """Rank a group by its severity. Within a severity, what stops a pod comes first."""
    first = group[0]
    return _SEVERITY_ORDER[first.severity], first.code not in _STOP_A_POD


def subject_of(message: str) -> str:
    """Give the object that a message is about, with its container if it names one."""
    match = _SUBJECT.search(message)
    return match[0] if match else ""


def without_subject(message: str) -> str:
    return _SUBJECT.sub("", message, count=1)


def other_places(group: list[Diagnostic]) -> list[str]:
    """Write an "Also" line for each diagnostic of a group after the first."""
    lines = []
    for diagnostic in group[1:]:
        parts = (str(diagnostic.place), subject_of(diagnostic.message))
        lines.append("  Also " + ": ".join(part for part in parts if part))
    return lines
