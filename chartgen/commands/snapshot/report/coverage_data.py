"""What the cases leave out, as the report gives it."""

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
    subcharts = (each.metadata for each in templates.package.subcharts)
    return {
        "branches": len(branches),
        "reached": len(branches) - len(missed),
        "missed": [
            {"file": each.file, "line": each.line, "action": each.action, "isNew": each in new}
            for each in missed
        ],
        "notRendered": list(found.not_rendered),
        "subcharts": sorted(str(e.get("name")) for e in subcharts if e.get("type") != "library"),
    }


def recorded_coverage(templates: ChartTemplates, found: Found) -> Map:
    """Give the coverage as it was recorded, with the lines that the templates have now."""
    branches = list(templates.branches.values())
    others = set(not_among(branches, found.missed))
    return coverage_data(
        templates, branches, [each for each in branches if each not in others], found
    )


def not_among(branches: Sequence[Branch], recorded: Iterable[BranchId]) -> list[Branch]:
    """List the branches that the record lacks. A branch may move, or get another body."""
    left = Counter(recorded)
    changed = []
    for branch in branches:
        if left[branch.identity]:
            left[branch.identity] -= 1
        else:
            changed.append(branch)
    actions = Counter((each.file, each.action) for each in left.elements())
    new = []
    for branch in changed:
        actions[branch.file, branch.action] -= 1
        if actions[branch.file, branch.action] < 0:
            new.append(branch)
    return new
