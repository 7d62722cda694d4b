"""Every diagnostic's code and wording. Python, the Helm helpers and the manual all read it."""

from chartgen.diagnostics import (
    bug_codes,
    chart_codes,
    fleet_codes,
    follow_codes,
    gitops_codes,
    gpu_codes,
    input_codes,
    lift_codes,
    lint_codes,
    output_codes,
    sharing_codes,
    snapshot_codes,
    source_codes,
    values_codes,
)
from chartgen.diagnostics.wording import Severity, Wording

AREAS: dict[str, dict[str, Wording]] = {
    "Input and tools": input_codes.CODES | output_codes.CODES,
    "GPU access": gpu_codes.CODES | gpu_codes.TEMPLATE_CODES,
    "Shares, networks and queues": sharing_codes.CODES,
    "Moving and removing": lift_codes.CODES,
    "Repositories and releases": gitops_codes.CODES,
    "Lint": lint_codes.CODES | bug_codes.OBJECT_CODES,
    "Bugs of a chart": bug_codes.CHART_CODES,
    "Charts": chart_codes.CODES,
    "Charts from manifests": source_codes.CODES,
    "Values for a chart": values_codes.CODES,
    "Following manifests": follow_codes.CODES,
    "Snapshots": snapshot_codes.CODES,
    "Fit": fleet_codes.CODES,
}
CODES = {code: entry for area in AREAS.values() for code, entry in area.items()}

__all__ = ["AREAS", "CODES", "Severity", "Wording"]
