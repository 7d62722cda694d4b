"""Build the report's data on the template branches that the snapshots' values reach and miss."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from chartgen.chart.coverage.branches import Branch, BranchId, ChartTemplates
from chartgen.commands.snapshot.results import Found
from chartgen.tree.paths import Map


def coverage_data(
    templates: ChartTemplates,
    branches: Sequence[Branch],
    missed: Sequence[Branch],
    found: Found,
    new: Collection[Branch] = (),
) -> Map:
    """Build the report's `coverage`.

    `new` are the branches in `missed` that the stored snapshots do not yet list as missed.
    """
    subcharts = []
    for subchart in templates.package.subcharts:
        if subchart.metadata.get("type") != "library":
            subcharts.append(str(subchart.metadata.get("name")))
    return {
        "branches": len(branches),
        "reached": len(branches) - len(missed),
        "missed": [
            {"file": each.file, "line": each.line, "action": each.action, "isNew": each in new}
            for each in missed
        ],
        "notRendered": list(found.not_rendered),
        "subcharts": sorted(subcharts),
    }


def recorded_coverage(templates: ChartTemplates, found: Found) -> Map:
    """Return the coverage that the snapshots store, with the templates' present line numbers."""
    branches = list(templates.branches.values())
    # Only the missed branches are stored, so all the others were reached.
    reached = set(unrecorded_branches(branches, found.missed))
    missed = [branch for branch in branches if branch not in reached]
    return coverage_data(templates, branches, missed, found)


def unrecorded_branches(branches: Sequence[Branch], recorded: Iterable[BranchId]) -> list[Branch]:
    """List the branches that are not among the `recorded` ones.

    Branches are matched exactly first, and then by file and action alone. So a branch whose body
    was edited still counts as recorded.
    """
    unmatched = Counter(recorded)
    changed = []
    for branch in branches:
        if unmatched[branch.identity]:
            unmatched[branch.identity] -= 1
        else:
            changed.append(branch)
    actions = Counter((each.file, each.action) for each in unmatched.elements())
    new = []
    for branch in changed:
        actions[branch.file, branch.action] -= 1
        if actions[branch.file, branch.action] < 0:
            new.append(branch)
    return new
