"""Build the report of `chartgen snapshot` as data, which is also its JSON output.

The old set of snapshots is read from files. The new set is either freshly rendered, or also read
from files when the stored snapshots are compared with those of a git revision.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from chartgen.commands.snapshot.cases.case_ids import is_whole_chart, labels_of
from chartgen.commands.snapshot.cases.case_summary import describe_cases
from chartgen.commands.snapshot.cases.found_cases import settings_of
from chartgen.commands.snapshot.report.changes import ChangeGroup, compare_sets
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
    """Compare two sets. Mask the `secrets`, and any other secret that either set contains."""
    groups = compare_sets(old, new)
    secrets |= stored_secrets(groups, old, new)
    data = new.data or _data_of(new, old)
    files = _file_statuses(old, new, data, has_changes=bool(groups))
    defaults = old.defaults | new.defaults
    labels: dict[str, dict[str, str]] = {}
    failing: set[str] = set()
    for snapshots in (old, new):
        for case, outcome in snapshots.cases.items():
            labels[case] = labels_of(case, defaults | snapshots.defaults)
            if outcome and outcome.error:
                failing.add(case)

    @cache
    def describe(cases: frozenset[str], about_objects: bool) -> str:
        if not cases:
            return ""
        return describe_cases(cases, labels, failing if about_objects else ())

    changed_cases: set[str] = set()
    changes = []
    for group in groups:
        changed_cases.update(group.cases)
        description = describe(frozenset(group.cases), bool(group.objects)) + _cause(group, new)
        changes.append(_change_data(group, description, secrets))
    return {
        "totals": {
            "cases": len(new.cases),
            "invalidCases": sum(bool(each and each.error) for each in new.cases.values()),
            "files": len(data.keys() - {INDEX}),
            "changedCases": len(changed_cases),
            "changes": len(groups),
            "problems": len(problems),
        },
        "problems": [
            {"message": message, "description": describe(frozenset(cases), True), "cases": cases}
            for message, cases in problems.items()
        ],
        "changes": changes,
        "files": [{"path": name, "status": status} for name, status in files.items()],
        "masked": list(dict.fromkeys(f"{each.kind} {dotted(each.path)}" for each in new.masked)),
        "coverage": None,
        "findings": [],
    }


def _change_data(group: ChangeGroup, description: str, secrets: SecretTexts) -> Map:
    change = group.change
    # For an environment variable this ends in its name, which may show that the value is secret.
    name = change.field.removesuffix("].value")
    return {
        "type": change.type,
        "scope": group.scope,
        "objects": secrets.hide(list(group.objects), MASK),
        "field": secrets.hide(change.field, MASK),
        "before": secrets.hide(change.before, NOT_SHOWN, name),
        "after": secrets.hide(change.after, MASK, name),
        "attention": group.attention,
        "description": secrets.hide(description, MASK),
        "cases": secrets.hide(list(group.cases), MASK),
    }


def _cause(group: ChangeGroup, snapshots: SnapshotSet) -> str:
    """Return a phrase such as ", with ingress.enabled=true" for a change's description, or "".

    It names the settings common to the change's cases, counting only the cases that chartgen's
    search generated. The settings whose names are most like the changed field come first.
    """
    generated_cases = snapshots.found.cases if snapshots.found else {}
    settings = [
        settings_of(generated_cases[case]) for case in group.cases if case in generated_cases
    ]
    if not (settings and group.objects and all(map(is_whole_chart, group.cases))):
        return ""
    field_stems = _stems(f"{group.change.subject.partition('/')[0]} {group.change.field}")

    def likeness(setting: str) -> float:
        stems = _stems(setting.partition("=")[0])
        return len(stems & field_stems) / (len(stems) or 1)

    shared = settings[0]
    for others in settings[1:]:
        shared = [setting for setting in shared if setting in others]
    if not shared:
        return ""
    return f", with {abridged(sorted(shared, key=likeness, reverse=True), _MOST_SETTINGS)}"


def _stems(text: str) -> set[str]:
    """Return the first six letters of each word, so that `replicas` matches `replicaCount`."""
    return {word[:6].lower() for word in re.findall("[A-Za-z][a-z]{2,}", text)}


def _data_of(rendered: SnapshotSet, stored: SnapshotSet) -> Mapping[str, str | None]:
    """Return the canonical JSON of each file that a freshly rendered set would be written to."""
    if rendered.cases == stored.cases and stored.data and None not in stored.data.values():
        return stored.data
    return {name: canonical(documents) for name, documents in files_of(rendered).items()}


def _file_statuses(
    old: SnapshotSet, new: SnapshotSet, data: Mapping[str, str | None], *, has_changes: bool
) -> dict[str, str]:
    """Return the status of each file that is out of date. `data` is the new set's, by file.

    Files are compared as data, not as text. Without `has_changes`, report only the unreadable,
    missing and obsolete files.
    """
    if old is new:
        return {}
    new_is_from_files = bool(new.contents)  # Otherwise `new` has just been rendered.
    statuses = {}
    if not new_is_from_files:
        statuses = dict.fromkeys([*old.obsolete, *old.strays], "obsolete")
    checked = new if new_is_from_files else old
    for name, file_data in checked.data.items():
        if file_data is None:
            statuses[name] = "changed" if name in checked.contents else "missing"
    if has_changes and old.version == new.version:
        for name in data.keys() | old.data.keys():
            if name not in old.contents:
                statuses[name] = "added" if new_is_from_files else "missing"
            elif old.data.get(name) == data.get(name):
                continue
            elif name in data:
                statuses[name] = "changed"
            else:
                statuses[name] = "removed" if new_is_from_files else "obsolete"
    return dict(sorted(statuses.items()))


def has_findings(report: Map) -> bool:
    """Say whether a report holds anything that fails a check."""
    if report["problems"] or report["changes"] or report["files"] or new_branches(report):
        return True
    return any(finding["isNew"] for finding in report["findings"])


def new_branches(report: Map) -> list[Map]:
    """List the branches that no case reaches, unless the snapshots record them as missed."""
    missed = dig(report, "coverage", "missed") or ()
    return [branch for branch in missed if branch["isNew"]]
