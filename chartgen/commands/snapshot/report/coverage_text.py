"""The end of a report: what the search found wrong, and what no case covers."""

from collections.abc import Callable, Iterator

from chartgen.commands.snapshot.report.report_data import new_branches
from chartgen.diagnostics.phrases import abridged
from chartgen.files.limits import MAX_SEARCH_RENDERS
from chartgen.tree.paths import Map

Quote = Callable[[str], str]
_MOST_LISTED = 8


def finding_lines(report: Map, quote: Quote) -> Iterator[str]:
    for each in report["findings"]:
        place = f"{each['file']}:{each['line']}" if each["line"] else each["file"]
        settings = abridged([*map(quote, each["settings"])], _MOST_LISTED)
        opening = "New finding" if each["isNew"] else "Finding"
        when = f"with {settings}, " if settings else ""
        yield f"{opening}: {quote(place)}: {when}{quote(each['message'])}"


def coverage_lines(report: Map, quote: Quote, *, in_full: bool) -> Iterator[str]:
    if not (coverage := report["coverage"]):
        return
    if report["changes"] and coverage.get("helm") != coverage.get("recordedWithHelm"):
        yield (
            f"Helm {coverage['recordedWithHelm']} recorded these snapshots, and this is Helm "
            f"{coverage['helm']}. They render some charts differently."
        )
    for each in coverage["missed"] if in_full else new_branches(report)[:_MOST_LISTED]:
        opening = "New, and in no case" if each["isNew"] else "In no case"
        yield f"{opening}: " + quote(f"{each['file']}:{each['line']}: {each['action']}")
    if coverage.get("searchRanOut"):
        yield f"The search used up its {MAX_SEARCH_RENDERS} renders; snapshot.cases can add more."
    missed = len(coverage["missed"])
    gaps = (
        [f"the other {missed}" + ("" if in_full else " (--coverage lists them)")] if missed else []
    )
    for key, words in (
        ("notRendered", "no case renders"),
        ("subcharts", "the branches of the subcharts"),
    ):
        if coverage[key]:
            gaps.append(f"{words} {abridged([*map(quote, coverage[key])], _MOST_LISTED)}")
    reached = f"The cases reach {coverage['reached']} of {coverage['branches']} branches."
    yield f"{reached} Not covered: {'; '.join(gaps)}." if gaps else reached
