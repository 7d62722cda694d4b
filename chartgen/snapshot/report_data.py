"""The report as data. Its JSON form is this same data."""

from collections.abc import Mapping, Sequence
from functools import cache

from chartgen.files.trees import Map, dotted
from chartgen.snapshot.case_summary import describe_cases
from chartgen.snapshot.changes import compare_files, compare_sets
from chartgen.snapshot.matrix import labels_of
from chartgen.snapshot.store import INDEX, SnapshotSet


def build_report(
    old: SnapshotSet, new: SnapshotSet, problems: Mapping[str, Sequence[str]] | None = None
) -> Map:
    touches = compare_sets(old, new)
    files = compare_files(old, new)
    labels = {case: labels_of(case, each.defaults) for each in (old, new) for case in each.cases}
    failing = {
        case
        for case in labels
        if not (isinstance(old.cases.get(case, ""), str) and isinstance(new.cases.get(case), str))
    }

    @cache
    def describe(cases: frozenset[str], about_objects: bool) -> str:
        return describe_cases(cases, labels, failing if about_objects else ()) if cases else ""

    return {
        "totals": {
            "cases": len(new.cases),
            "invalidCases": sum(isinstance(entry, dict) for entry in new.cases.values()),
            "files": len(new.files.keys() - {INDEX}),
            "changedCases": len({case for touch in touches for case in touch.cases}),
            "changes": len(touches),
            "problems": len(problems or ()),
        },
        "problems": [
            {"message": message, "description": describe(frozenset(cases), True), "cases": cases}
            for message, cases in (problems or {}).items()
        ],
        "changes": [
            {
                "type": touch.change.type,
                "objects": list(touch.objects),
                "field": touch.change.field,
                "before": touch.change.before,
                "after": touch.change.after,
                "attention": touch.attention,
                "description": describe(frozenset(touch.cases), bool(touch.objects)),
                "cases": list(touch.cases),
            }
            for touch in touches
        ],
        "files": [{"path": name, "status": status} for name, status in files.items()],
        "masked": list(dict.fromkeys(f"{each.kind} {dotted(each.path)}" for each in new.masked)),
    }


def has_findings(report: Map) -> bool:
    return bool(report["problems"] or report["changes"] or report["files"])
