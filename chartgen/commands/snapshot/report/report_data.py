"""The report as data. Its JSON form is this same data."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from chartgen.commands.snapshot.cases.case_ids import is_whole_chart, labels_of
from chartgen.commands.snapshot.cases.case_summary import describe_cases
from chartgen.commands.snapshot.cases.found_cases import settings_of
from chartgen.commands.snapshot.report.changes import Touch, compare_sets
from chartgen.commands.snapshot.report.old_secrets import NOT_SHOWN, stored_secrets
from chartgen.commands.snapshot.results import INDEX, SnapshotSet
from chartgen.commands.snapshot.store.compact_store import files_of
from chartgen.diagnostics.phrases import abridged
from chartgen.helm.random_text import MASK
from chartgen.kube.secrets import SecretTexts
from chartgen.tree.paths import Map, canonical, dig, dotted

_MOST_SETTINGS = 3


def build_report(
    old: SnapshotSet, new: SnapshotSet, problems: Mapping[str, Sequence[str]], secrets: SecretTexts
) -> Map:
    """Compare two sets. The report holds none of the `secrets`, nor any that a set has stored."""
    touches = compare_sets(old, new)
    secrets |= stored_secrets(touches, old, new)
    data = new.data or _data_of(new, old)
    files = _file_statuses(old, new, data, has_changes=bool(touches))
    defaults = old.defaults | new.defaults
    labels = {case: labels_of(case, defaults | s.defaults) for s in (old, new) for case in s.cases}
    failing = {
        case
        for case in labels
        if any((outcome := each.cases.get(case)) and outcome.error for each in (old, new))
    }

    @cache
    def describe(cases: frozenset[str], about_objects: bool) -> str:
        return describe_cases(cases, labels, failing if about_objects else ()) if cases else ""

    return {
        "totals": {
            "cases": len(new.cases),
            "invalidCases": sum(bool(each and each.error) for each in new.cases.values()),
            "files": len(data.keys() - {INDEX}),
            "changedCases": len({case for touch in touches for case in touch.cases}),
            "changes": len(touches),
            "problems": len(problems),
        },
        "problems": [
            {"message": message, "description": describe(frozenset(cases), True), "cases": cases}
            for message, cases in problems.items()
        ],
        "changes": [
            {
                "type": touch.change.type,
                "scope": touch.scope,
                "objects": secrets.hide(list(touch.objects), MASK),
                "field": secrets.hide(touch.change.field, MASK),
                "before": secrets.hide(touch.change.before, NOT_SHOWN, _name_of(touch)),
                "after": secrets.hide(touch.change.after, MASK, _name_of(touch)),
                "attention": touch.attention,
                "description": secrets.hide(
                    describe(frozenset(touch.cases), bool(touch.objects)) + _cause(touch, new), MASK
                ),
                "cases": secrets.hide(list(touch.cases), MASK),
            }
            for touch in touches
        ],
        "files": [{"path": name, "status": status} for name, status in files.items()],
        "masked": list(dict.fromkeys(f"{each.kind} {dotted(each.path)}" for each in new.masked)),
        "coverage": None,
        "findings": [],
    }


def _name_of(touch: Touch) -> str:
    """Give the changed field's path, cut so that it ends in a variable's name."""
    return touch.change.field.removesuffix("].value")


def _cause(touch: Touch, snapshots: SnapshotSet) -> str:
    """Name what all the found cases with a change set, and those that its field recalls first."""
    found = snapshots.found.cases if snapshots.found else {}
    shown = [settings_of(found[case]) for case in touch.cases if case in found]
    if not (shown and touch.objects and all(map(is_whole_chart, touch.cases))):
        return ""
    about = _stems(f"{touch.change.subject.partition('/')[0]} {touch.change.field}")

    def echoes(setting: str) -> float:
        stems = _stems(setting.partition("=")[0])
        return len(stems & about) / (len(stems) or 1)

    shared = [each for each in shown[0] if all(each in other for other in shown)]
    named = abridged(sorted(shared, key=echoes, reverse=True), _MOST_SETTINGS)
    return f", with {named}" if shared else ""


def _stems(text: str) -> set[str]:
    return {word[:6].lower() for word in re.findall("[A-Za-z][a-z]{2,}", text)}


def _data_of(recorded: SnapshotSet, stored: SnapshotSet) -> Mapping[str, str | None]:
    """Give the data of each file that would hold a recorded set."""
    if recorded.cases == stored.cases and stored.data and None not in stored.data.values():
        return stored.data
    return {name: canonical(documents) for name, documents in files_of(recorded).items()}


def _file_statuses(
    old: SnapshotSet, new: SnapshotSet, data: Mapping[str, str | None], *, has_changes: bool
) -> dict[str, str]:
    """Compare the files as data. Where the cases are the same, only damage and leftovers count."""
    if old is new:
        return {}
    come, go = ("added", "removed") if new.contents else ("missing", "obsolete")
    statuses = {}
    checked = new if new.contents else old
    for name in (name for name, each in checked.data.items() if each is None):
        statuses[name] = "changed" if name in checked.contents else "missing"
    if has_changes and old.version == new.version:
        for name in data.keys() | old.data.keys():
            if name not in old.contents or old.data.get(name) != data.get(name):
                statuses[name] = (
                    come if name not in old.contents else "changed" if name in data else go
                )
    if not new.contents:
        leftovers = (*old.obsolete, *old.strays)
        statuses = dict.fromkeys(leftovers, "obsolete") | statuses
    return dict(sorted(statuses.items()))


def has_findings(report: Map) -> bool:
    is_different = report["problems"] or report["changes"] or report["files"]
    return bool(is_different or new_branches(report) or any(e["isNew"] for e in report["findings"]))


def new_branches(report: Map) -> list[Map]:
    """List the branches that no case reaches, and that the recording did not know as such."""
    return [each for each in dig(report, "coverage", "missed") or () if each["isNew"]]
