"""Write the end of the snapshot report: the chart's bugs, and the branches that no values reach."""

from collections.abc import Callable, Iterable, Iterator

from chartgen.commands.snapshot.report.report_data import new_branches
from chartgen.diagnostics.phrases import abridged
from chartgen.files.limits import MAX_SEARCH_RENDERS
from chartgen.tree.paths import Map

Quote = Callable[[str], str]  # Makes a text from the chart safe for the output format.
MOST_LISTED = 8


def finding_lines(report: Map, quote: Quote) -> Iterator[str]:
    for finding in report["findings"]:
        location = finding["file"]
        if finding["line"]:
            location += f":{finding['line']}"
        settings = quoted_list(finding["settings"], quote)
        opening = "New finding" if finding["isNew"] else "Finding"
        when = f"with {settings}, " if settings else ""
        yield f"{opening}: {quote(location)}: {when}{quote(finding['message'])}"


def quoted_list(names: Iterable[str], quote: Quote) -> str:
    return abridged([quote(name) for name in names], MOST_LISTED)


def coverage_lines(report: Map, quote: Quote, *, in_full: bool) -> Iterator[str]:
    """Describe the branches that no case reaches: the new ones, or with `in_full` all of them."""
    coverage = report["coverage"]
    if not coverage:
        return
    if report["changes"] and coverage.get("helm") != coverage.get("recordedWithHelm"):
        yield (
            f"Helm {coverage['recordedWithHelm']} recorded these snapshots, and this is Helm "
            f"{coverage['helm']}. They render some charts differently."
        )
    listed = coverage["missed"] if in_full else new_branches(report)[:MOST_LISTED]
    for branch in listed:
        opening = "New, and in no case" if branch["isNew"] else "In no case"
        yield f"{opening}: " + quote(f"{branch['file']}:{branch['line']}: {branch['action']}")
    if coverage.get("searchRanOut"):
        yield f"The search used up its {MAX_SEARCH_RENDERS} renders; snapshot.cases can add more."
    gaps = []
    if coverage["missed"]:
        hint = "" if in_full else " (--coverage lists them)"
        gaps.append(f"the other {len(coverage['missed'])}{hint}")
    if coverage["notRendered"]:
        gaps.append(f"no case renders {quoted_list(coverage['notRendered'], quote)}")
    if coverage["subcharts"]:
        gaps.append(f"the branches of the subcharts {quoted_list(coverage['subcharts'], quote)}")
    reached = f"The cases reach {coverage['reached']} of {coverage['branches']} branches."
    yield f"{reached} Not covered: {'; '.join(gaps)}." if gaps else reached
