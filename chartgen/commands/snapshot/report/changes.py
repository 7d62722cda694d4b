"""Compare old and new snapshots for the report, and list each distinct change once.

There is a snapshot for each set of values, called a case. One edit to a template often changes
hundreds of cases in the same way, so the change is reported once, with the cases that have it.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from chartgen.commands.snapshot.cases.case_ids import (
    CRDS,
    DEFAULT_INSTALL,
    OFF,
    case_id,
    group_of,
    is_whole_chart,
    off_case_of,
    options_of,
)
from chartgen.commands.snapshot.normalise import in_reading_order
from chartgen.commands.snapshot.report.field_diff import FieldChange, diff_fields
from chartgen.commands.snapshot.results import Outcome, SnapshotSet
from chartgen.commands.snapshot.store.group_file import named_objects, original_of
from chartgen.helm.random_text import MASK
from chartgen.kube.immutable import is_immutable
from chartgen.kube.manifests import is_hook
from chartgen.kube.workloads import VENDOR_LABEL
from chartgen.tree.paths import canonical

_PRIVILEGE = re.compile(
    r"\b(privileged|allowPrivilegeEscalation|capabilities|host(Path|PID|IPC|Network|Process|Users)"
    r"|runAs(User|NonRoot)|seccompProfile|appArmorProfile|procMount)\b"
)


class Change(NamedTuple):
    """One difference between two sets of snapshots.

    `type` is changed, added or removed for a field; object-added or object-removed;
    case-added or case-removed; or outcome, when an error comes, goes or has another code.
    """

    type: str
    field: str = ""
    before: Any = None
    after: Any = None
    subject: str = ""  # The object, as Kind/name.
    is_in_hook: bool = False  # Helm recreates a hook, so none of its fields is immutable.


@dataclass
class ChangeGroup:
    """A change, with the objects and the cases that have it.

    `scope` is "new-cases" or "removed-cases" if only one set has the cases, so that each was
    compared with a similar case. Otherwise it is "".
    """

    change: Change
    scope: str = ""
    objects: dict[str, None] = field(default_factory=dict)
    cases: dict[str, None] = field(default_factory=dict)
    is_privileged: bool = False
    is_only_in_hooks: bool = True

    @property
    def attention(self) -> list[str]:
        """The reasons why a reviewer must not miss this change."""
        change = self.change
        is_immutable_field = any(
            is_immutable(_kind_of(name), change.field) for name in self.objects
        )
        is_change = not (self.scope or change.type.startswith("case-"))
        is_off = is_change and any(group_of(case) == OFF for case in self.cases)
        reasons = {
            "in a default install": is_change and DEFAULT_INSTALL in self.cases and not is_off,
            "immutable field": is_change and is_immutable_field and not self.is_only_in_hooks,
            "privilege or host path": self.is_privileged,
            "object appears or goes": change.type.startswith("object-"),
            "error appears or goes": change.type == "outcome",
            "with GPU access off": is_off,
        }
        return [reason for reason, applies in reasons.items() if applies]

    @property
    def rank(self) -> tuple[bool, ...]:
        """The sort key. Changes to a default install come first.

        A change of privilege goes first among those changes, and also among the changes with a
        `scope`.
        """
        is_default = DEFAULT_INSTALL in self.cases and not self.change.type.startswith("case-")
        leads = self.is_privileged and (is_default or bool(self.scope))
        return not is_default, not leads, not self.attention


def compare_sets(old: SnapshotSet, new: SnapshotSet) -> list[ChangeGroup]:
    """List each distinct change between two sets, sorted by rank and then by most cases."""
    groups: dict[str, ChangeGroup] = {}
    for (scope, before, after), cases in _differing(old, new).items():
        for change in _changes(scope, before, after):
            # An earlier format masked more than it had to, so a mask that is gone is no change.
            if old.version != new.version and change.before == MASK:
                continue
            key = _group_key(scope, change)
            group = groups.setdefault(key, ChangeGroup(change, scope))
            if _is_privileged(change) and not group.is_privileged:
                group.change, group.is_privileged = change, True
            group.is_only_in_hooks &= change.is_in_hook
            group.cases.update(dict.fromkeys(cases))
            if change.subject:
                group.objects[change.subject] = None
    for kind, having, lacking in (("case-added", new, old), ("case-removed", old, new)):
        cases = [case for case in having.cases if case not in lacking.cases]
        if cases:
            groups[kind] = ChangeGroup(Change(kind), cases=dict.fromkeys(cases))
    return _merge_alike(sorted(groups.values(), key=lambda group: (*group.rank, -len(group.cases))))


def _group_key(scope: str, change: Change) -> str:
    """Return a key that is equal for the changes which the report shows as one."""
    if not change.type.startswith("object-"):
        return canonical([scope, change.type, change.field, change.before, change.after])
    subject = change.subject if change.after else _kind_of(change.subject)
    return canonical([scope, change.type, subject])


def _kind_of(subject: str) -> str:
    return subject.partition("/")[0]


def _merge_alike(groups: list[ChangeGroup]) -> list[ChangeGroup]:
    """Fold a change into another change to the same field, if they have no case in common.

    This applies only to a change whose cases all set the chart's own values, where the same edit
    shows up with different values in each case.
    """
    kept: list[ChangeGroup] = []
    by_field: dict[tuple[str | bool, ...], list[ChangeGroup]] = {}
    for group in groups:
        change = group.change
        field_without_indexes = re.sub(r"\[.*?\]", "", change.field)
        kind = _kind_of(change.subject)
        key = group.scope, change.type, kind, field_without_indexes, group.is_privileged
        alike = by_field.setdefault(key, [])
        disjoint = [other for other in alike if other.cases.keys().isdisjoint(group.cases)]
        if disjoint and change.field and all(map(is_whole_chart, group.cases)):
            disjoint[0].cases |= group.cases
            disjoint[0].objects |= group.objects
            disjoint[0].is_only_in_hooks &= group.is_only_in_hooks
        else:
            alike.append(group)
            kept.append(group)
    return kept


def _differing(old: SnapshotSet, new: SnapshotSet) -> dict[tuple[str, Outcome, Outcome], list[str]]:
    """Group the changed cases by (scope, old outcome, new outcome). Skip unreadable cases."""
    pairs: dict[tuple[str, Outcome, Outcome], list[str]] = {}
    if not (old.cases and new.cases):
        return pairs
    for case in new.cases | old.cases:
        before, after, scope = old.cases.get(case), new.cases.get(case), ""
        if is_whole_chart(case) and not (old.found and case in new.cases):
            # Skip the cases of a first search, and dropped ones: they would flood the report.
            continue
        if case not in old.cases:
            before, scope = _most_similar_outcome(case, new, old), "new-cases"
        elif case not in new.cases:
            after, scope = _most_similar_outcome(case, old, new), "removed-cases"
        if not (before and after) or before == after:
            continue
        if scope and (before.error or after.error):
            continue
        pairs.setdefault((scope, before, after), []).append(case)
    return pairs


def _most_similar_outcome(case: str, having: SnapshotSet, lacking: SnapshotSet) -> Outcome | None:
    """Find an outcome to compare a case with, when the `lacking` set lacks that case.

    The best is a case with one option fewer, then the group's default, then GPU access off.
    """
    group, options = group_of(case), options_of(case).items()
    candidates = []
    for dropped in options:
        candidates.append(case_id(group, [option for option in options if option != dropped]))
    candidates.append(case_id(group, ()))
    for name in candidates:
        outcome = having.cases.get(name)
        if name in lacking.cases and outcome and not outcome.error:
            return outcome
    if is_whole_chart(case):
        return having.cases.get(DEFAULT_INSTALL)
    if group == CRDS:
        return Outcome()
    return having.cases.get(off_case_of(case, having.chart_axes))


def _status(outcome: Outcome) -> str:
    return f"error {outcome.error}" if outcome.error else "renders"


def _changes(scope: str, before: Outcome, after: Outcome) -> Iterator[Change]:
    """List the changes between two outcomes.

    One vendor's copy of a DaemonSet is compared with the DaemonSet that it was copied from.
    """
    if before.error or after.error:
        yield Change("outcome", before=_status(before), after=_status(after))
        return
    old, new = named_objects(before.objects), named_objects(after.objects)
    for name in {**old, **new}:
        if name in old and name in new:
            yield from _field_changes(name, old[name], new[name])
        elif name in new and (original := original_of(name, new[name])) in old:
            yield Change("object-added", subject=name)
            yield from _field_changes(name, old[original], new[name], is_copy=True)
        elif name in new:
            yield Change(
                "object-added", after=in_reading_order(json.loads(new[name])), subject=name
            )
        elif scope and (original := original_of(name, old[name])) in new:
            yield Change("object-removed", subject=name)
            yield from _field_changes(name, old[name], new[original], is_copy=True)
        else:
            yield Change("object-removed", subject=name)


@lru_cache(maxsize=4096)
def _field_changes(name: str, before: str, after: str, *, is_copy: bool = False) -> list[Change]:
    if before == after:
        return []
    old, new = in_reading_order(json.loads(before)), in_reading_order(json.loads(after))
    changes = []
    for change in diff_fields(old, new):
        if is_copy and (change.field == "metadata.name" or change.field.endswith(VENDOR_LABEL)):
            continue  # Every vendor's copy differs in these.
        changes.append(Change(_type_of(change), *change, subject=name, is_in_hook=is_hook(new)))
    return changes


def _is_privileged(change: Change) -> bool:
    values = [value for value in (change.before, change.after) if isinstance(value, dict | list)]
    return bool(_PRIVILEGE.search(change.field + json.dumps(values)))


def _type_of(change: FieldChange) -> str:
    if change.before is None:
        return "added"
    return "removed" if change.after is None else "changed"
