"""Compare two sets of snapshots, and give each distinct change once."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from chartgen.diagnostics import ChartgenError
from chartgen.files.trees import Map, canonical
from chartgen.files.yaml import load_documents
from chartgen.kube.manifests import all_objects
from chartgen.snapshot.field_diff import FieldChange, diff_fields
from chartgen.snapshot.matrix import OFF
from chartgen.snapshot.normalise import identity
from chartgen.snapshot.store import SnapshotSet

_PRIVILEGE = re.compile(
    r"\b(privileged|allowPrivilegeEscalation|capabilities|host(Path|PID|IPC|Network|Process|Users)"
    r"|runAs(User|NonRoot)|seccompProfile|appArmorProfile|procMount)\b"
)
_IMMUTABLE = {
    **dict.fromkeys(("Deployment", "DaemonSet", "ReplicaSet"), r"spec\.selector"),
    "StatefulSet": r"spec\.(selector|serviceName|volumeClaimTemplates|podManagementPolicy)",
    "Job": r"spec\.(selector|template|completionMode)",
    "Pod": r"spec",
    "RuntimeClass": r"handler",
    "ResourceClaimTemplate": r"spec",
    "Service": r"spec\.clusterIP",
    "PersistentVolumeClaim": r"spec\.(?!resources)\w+",
    "Secret": r"type",
    **dict.fromkeys(("RoleBinding", "ClusterRoleBinding"), r"roleRef"),
}
_RENDERS = "renders"


@dataclass
class Change:
    """One difference between two sets of snapshots.

    `type` is changed, added or removed for a field; object-added or object-removed;
    case-added or case-removed; or outcome, when an error comes, goes or has another code."""

    type: str
    kind: str = ""
    field: str = ""
    before: Any = None
    after: Any = None


@dataclass
class Touch:
    """A change, with where it shows."""

    change: Change
    objects: dict[str, None] = field(default_factory=dict)
    cases: dict[str, None] = field(default_factory=dict)

    @property
    def attention(self) -> list[str]:
        """Why a reviewer must not miss it."""
        change = self.change
        immutable = _IMMUTABLE.get(change.kind)
        values = (
            value for value in (change.before, change.after) if isinstance(value, dict | list)
        )
        reasons = {
            "immutable field": immutable and re.match(rf"{immutable}\b", change.field),
            "privilege or host path": _PRIVILEGE.search(change.field + json.dumps([*values])),
            "object appears or goes": change.type.startswith("object-"),
            "error appears or goes": change.type == "outcome",
            "with GPU access off": not change.type.startswith("case-")
            and any(case.startswith(f"{OFF}/") for case in self.cases),
        }
        return [reason for reason, applies in reasons.items() if applies]


def compare_sets(old: SnapshotSet, new: SnapshotSet) -> list[Touch]:
    """List each distinct change between two sets.

    Those that need attention come first, then those that touch most cases.
    """
    pairs: dict[tuple[str, str], list[str]] = {}
    for case in {**new.cases, **old.cases}:
        pairs.setdefault((repr(old.cases.get(case)), repr(new.cases.get(case))), []).append(case)
    touches: dict[str, Touch] = {}
    for cases in pairs.values():
        for change, subject in _case_changes(old, new, cases[0]):
            touch = touches.setdefault(canonical(vars(change)), Touch(change))
            touch.cases.update(dict.fromkeys(cases))
            touch.objects.update({subject: None} if subject else {})
    return sorted(touches.values(), key=lambda touch: (not touch.attention, -len(touch.cases)))


def compare_files(old: SnapshotSet, new: SnapshotSet) -> dict[str, str]:
    """The files that differ: `missing` from the old set, `obsolete` in it, or `changed`."""
    return {
        name: "missing" if name not in old.files else "changed" if name in new.files else "obsolete"
        for name in sorted({*old.files, *new.files})
        if old.files.get(name) != new.files.get(name)
    }


def _case_changes(old: SnapshotSet, new: SnapshotSet, case: str) -> Iterator[tuple[Change, str]]:
    if case not in old.cases or case not in new.cases:
        yield Change("case-removed" if case in old.cases else "case-added"), ""
        return
    entries = old.cases[case], new.cases[case]
    outcomes = [
        f"error {each['error']}" if isinstance(each, dict) else _RENDERS for each in entries
    ]
    if outcomes[0] != outcomes[1]:
        yield Change("outcome", before=outcomes[0], after=outcomes[1]), ""
    elif old.text_of(case) != new.text_of(case):
        before, after = _objects(old.text_of(case)), _objects(new.text_of(case))
        if before is not None and after is not None:  # Else the list of files says what is wrong.
            yield from _object_changes(before, after)


def _objects(text: str | None) -> dict[tuple[str, str, str, int], Map] | None:
    if text is None:
        return None
    try:
        manifests = all_objects(load_documents(text, "snapshot"))
    except ChartgenError:
        return None
    seen: Counter[tuple[str, str, str]] = Counter()
    found = {}
    for manifest in manifests:  # Masked names can be alike.
        seen[identity(manifest)] += 1
        found[*identity(manifest), seen[identity(manifest)]] = manifest
    return found


def _object_changes(before: dict[Any, Map], after: dict[Any, Map]) -> Iterator[tuple[Change, str]]:
    for key in {**before, **after}:
        kind, name = key[:2]
        if key in before and key in after:
            for each in diff_fields(before[key], after[key]):
                yield Change(_type_of(each), kind, *each), f"{kind}/{name}"
        else:
            yield (
                Change("object-added" if key in after else "object-removed", kind),
                f"{kind}/{name}",
            )


def _type_of(change: FieldChange) -> str:
    if change.before is None:
        return "added"
    return "removed" if change.after is None else "changed"
