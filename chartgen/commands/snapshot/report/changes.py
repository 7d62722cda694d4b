"""Compare two sets of snapshots, and give each distinct change once."""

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
_RENDERS = "renders"


class Change(NamedTuple):
    """One difference between two sets of snapshots.

    `type` is changed, added or removed for a field; object-added or object-removed;
    case-added or case-removed; or outcome, when an error comes, goes or has another code."""

    type: str
    field: str = ""
    before: Any = None
    after: Any = None
    subject: str = ""  # The object, as Kind/name.
    is_in_hook: bool = False  # Helm makes a hook afresh, so none of its fields is immutable.


@dataclass
class Touch:
    """A change, with where it shows.

    Its `scope` is new-cases or removed-cases if it tells what such cases hold.
    """

    change: Change
    scope: str = ""
    objects: dict[str, None] = field(default_factory=dict)
    cases: dict[str, None] = field(default_factory=dict)
    is_privileged: bool = False
    is_only_in_hooks: bool = True

    @property
    def attention(self) -> list[str]:
        """Why a reviewer must not miss it."""
        change = self.change
        kinds = (each.partition("/")[0] for each in self.objects)
        is_fixed = any(is_immutable(kind, change.field) for kind in kinds)
        is_change = not (self.scope or change.type.startswith("case-"))
        is_off = is_change and any(group_of(case) == OFF for case in self.cases)
        reasons = {
            "in a default install": is_change and DEFAULT_INSTALL in self.cases and not is_off,
            "immutable field": is_change and is_fixed and not self.is_only_in_hooks,
            "privilege or host path": self.is_privileged,
            "object appears or goes": change.type.startswith("object-"),
            "error appears or goes": change.type == "outcome",
            "with GPU access off": is_off,
        }
        return [reason for reason, applies in reasons.items() if applies]

    @property
    def rank(self) -> tuple[bool, ...]:
        """A change to a default install comes first. In that and in new cases, privilege does."""
        is_default = DEFAULT_INSTALL in self.cases and not self.change.type.startswith("case-")
        leads = self.is_privileged and (is_default or bool(self.scope))
        return not is_default, not leads, not self.attention


def compare_sets(old: SnapshotSet, new: SnapshotSet) -> list[Touch]:
    """List each distinct change between two sets: by rank, and then those in most cases first."""
    touches: dict[str, Touch] = {}
    for (scope, before, after), cases in _differing(old, new).items():
        for change in _changes(scope, before, after):
            # An earlier format masked more objects than it had to.
            if old.version != new.version and change.before == MASK:
                continue
            is_whole = change.type.startswith("object-")
            what = change.subject if change.after else change.subject.partition("/")[0]
            key = canonical([scope, change.type, what] if is_whole else [scope, *change[:4]])
            touch = touches.setdefault(key, Touch(change, scope if change.subject else ""))
            if _is_privileged(change) and not touch.is_privileged:
                touch.change, touch.is_privileged = change, True
            touch.is_only_in_hooks &= change.is_in_hook
            touch.cases.update(dict.fromkeys(cases))
            touch.objects.update({change.subject: None} if change.subject else {})
    for kind, own, other in (("case-added", new, old), ("case-removed", old, new)):
        if cases := [case for case in own.cases if case not in other.cases]:
            touches[kind] = Touch(Change(kind), cases=dict.fromkeys(cases))
    return _folded(sorted(touches.values(), key=lambda touch: (*touch.rank, -len(touch.cases))))


def _folded(touches: list[Touch]) -> list[Touch]:
    """Give an edit once, though each of the chart's own options shows it with other values."""
    kept: list[Touch] = []
    by_field: dict[tuple[str, ...], list[Touch]] = {}
    for touch in touches:
        kind, field = touch.change.subject.partition("/")[0], touch.change.field
        alike = by_field.setdefault(
            (touch.scope, touch.change.type, kind, re.sub(r"\[.*?\]", "", field)), []
        )
        first = next((each for each in alike if each.cases.keys().isdisjoint(touch.cases)), None)
        if first and field and all(map(is_whole_chart, touch.cases)):
            first.cases |= touch.cases
            first.objects |= touch.objects
        else:
            alike.append(touch)
            kept.append(touch)
    return kept


def _differing(old: SnapshotSet, new: SnapshotSet) -> dict[tuple[str, Outcome, Outcome], list[str]]:
    """Group the cases by the two outcomes to compare. A damaged file's cases have none."""
    pairs: dict[tuple[str, Outcome, Outcome], list[str]] = {}
    for case in {**new.cases, **old.cases} if old.cases and new.cases else ():
        before, after, scope = old.cases.get(case), new.cases.get(case), ""
        if is_whole_chart(case) and not (old.found and case in new.cases):
            continue  # A first search, or a case that it has dropped, would flood the report.
        if case not in old.cases:
            before, scope = _nearest(case, new, old), "new-cases"
        elif case not in new.cases:
            after, scope = _nearest(case, old, new), "removed-cases"
        if before and after and before != after and not (scope and (before.error or after.error)):
            pairs.setdefault((scope, before, after), []).append(case)
    return pairs


def _nearest(case: str, own: SnapshotSet, other: SnapshotSet) -> Outcome | None:
    """Find what to show a case against that the `other` set lacks: a like case, or else off."""
    options = options_of(case).items()
    fewer = (case_id(group_of(case), (each for each in options if each != one)) for one in options)
    for name in (*fewer, case_id(group_of(case), ())):
        if name in other.cases and (outcome := own.cases.get(name)) and not outcome.error:
            return outcome
    if is_whole_chart(case):
        return own.cases.get(DEFAULT_INSTALL)
    return Outcome() if group_of(case) == CRDS else own.cases.get(off_case_of(case, own.own_axes))


def _changes(scope: str, before: Outcome, after: Outcome) -> Iterator[Change]:
    if before.error or after.error:
        was, now = (f"error {each.error}" if each.error else _RENDERS for each in (before, after))
        yield Change("outcome", before=was, after=now)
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
    old, new = (in_reading_order(json.loads(each)) for each in (before, after))
    return [
        Change(_type_of(each), *each, subject=name, is_in_hook=is_hook(new))
        for each in diff_fields(old, new)
        if not (is_copy and (each.field == "metadata.name" or each.field.endswith(VENDOR_LABEL)))
    ]


def _is_privileged(change: Change) -> bool:
    values = [value for value in (change.before, change.after) if isinstance(value, dict | list)]
    return bool(_PRIVILEGE.search(change.field + json.dumps(values)))


def _type_of(change: FieldChange) -> str:
    if change.before is None:
        return "added"
    return "removed" if change.after is None else "changed"
