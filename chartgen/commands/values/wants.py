"""List the fields that `chartgen values` must change, and check Helm's output against that list.

To get a GPU, a pod may need a new limit in `resources` and a new entry in `tolerations`. Each such
field is one WantedChange, called `want` in the code. The command renders the chart with the values
that it is trying, and asks here whether they made those changes and no others.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from chartgen.commands.values.fields import (
    ANNOTATIONS,
    CLAIMS,
    FIELDS,
    MOUNTS,
    OBJECTS,
    RESOURCES,
    VOLUMES,
    Field,
)
from chartgen.commands.values.renders import ObjectKey, Output
from chartgen.kube.kinds import pools_of, steps
from chartgen.kube.workloads import Workload
from chartgen.tree.diff import diff, down_to_leaves
from chartgen.tree.paths import KeyPath, Map, canonical, clone, dig, ensure, leaves, remove_at


@dataclass(eq=False)
class WantedChange:
    """One field of one pod or container, as it is and as it should be."""

    object_key: ObjectKey
    # The name of one of the workload's pod templates, such as Ray's head.
    pool: str
    container: str
    field: Field
    label: str  # Names the pod or the container, for messages.
    before: Any = None
    after: Any = None

    @property
    def addition(self) -> Any:
        """The entries that the change adds to the field."""
        return _addition(self.before, self.after)

    @property
    def removal(self) -> Any:
        """The entries that the change removes from the field, or replaces there."""
        return _addition(self.after, self.before)

    @property
    def removes_something(self) -> bool:
        """Whether the change removes something from the field."""
        return _removes_something(self.before, self.after)


def _removes_something(before: Any, after: Any) -> bool:
    if isinstance(before, list):
        return any(item not in (after or ()) for item in before)
    if isinstance(before, dict):
        return any(_removes_something(value, dig(after, key)) for key, value in before.items())
    return before not in (None, "") and after is None


def _addition(before: Any, after: Any) -> Any:
    """Return the entries that `after` adds. A changed list inside a map is returned whole."""
    if isinstance(after, list):
        return [item for item in after if item not in (before or ())]
    if not (isinstance(after, dict) and isinstance(before, dict)):
        return after
    added = {}
    for key, value in after.items():
        if before.get(key) != value:
            added[key] = _addition(before.get(key), value) if isinstance(value, dict) else value
    return added


class Goal:
    """All the changes that new values must make to a chart's output. `wants` lists them.

    They are the differences between `base`, the output without the new values, and `changed`, the
    workloads as they should be. Any new objects in `added`, such as a claim template, count as one
    more change. `kinds` says where each kind of workload has its pod templates.
    """

    def __init__(
        self,
        base: Output,
        changed: Sequence[tuple[ObjectKey, Workload]],
        kinds: Sequence[Map],
        added: list[Map],
    ) -> None:
        self.base = base
        self._kinds = kinds
        wants: list[WantedChange] = []
        for object_key, workload in changed:
            wants += self._wants_of(object_key, workload)
        self.wants = sorted(wants, key=lambda want: FIELDS.index(want.field))
        if added and changed:
            self.wants.append(
                WantedChange(changed[0][0], "", "", OBJECTS, "the release", [], added)
            )

    def read(self, want: WantedChange, output: Output) -> Any:
        """Return what the wanted field holds in `output`. For OBJECTS, list the new objects."""
        if want.field is OBJECTS:
            return [
                manifest for key, manifest in output.objects.items() if key not in self.base.objects
            ]
        return dig(*self._locate(want, output.objects.get(want.object_key, {})))

    def set_in(self, want: WantedChange, manifest: Map) -> None:
        """Give the field its wanted content in `manifest`, and keep any checksum annotations."""
        holder, *parents, last = self._locate(want, manifest)
        checksums = {}
        if want.field is ANNOTATIONS:
            for key, value in (want.before or {}).items():
                if _is_checksum(("annotations", key)):
                    checksums[key] = value
        if checksums:
            ensure(holder, *parents)[last] = {**(want.after or {}), **checksums}
        elif want.after is None:
            remove_at(holder, *parents, last)
        else:
            ensure(holder, *parents)[last] = want.after

    def has_pods(self, manifest: Map) -> bool:
        return bool(pools_of(manifest, self._kinds))

    def is_met(self, want: WantedChange, output: Output) -> bool:
        return _same(want.field, self.read(want, output), want.after)

    def is_untouched(self, want: WantedChange, output: Output) -> bool:
        return _same(want.field, self.read(want, output), want.before)

    def fields_that_need(self, lacking: set[Field]) -> set[Field]:
        """Return the fields that must all be left unchanged if those in `lacking` cannot be set.

        For example, a mount without its volume would break the pod.
        """
        wanted = {want.field for want in self.wants}
        groups = [{VOLUMES, MOUNTS}, {OBJECTS, CLAIMS, RESOURCES}]
        if CLAIMS not in wanted:
            groups = [{VOLUMES, MOUNTS, OBJECTS}]
        dependent: set[Field] = set()
        for group in groups:
            if group & lacking:
                dependent |= group
        return dependent

    def other_changes(self, output: Output) -> set[tuple[ObjectKey, KeyPath]]:
        """List where a render differs from `base`, apart from the wanted fields."""
        changes: set[tuple[ObjectKey, KeyPath]] = set()
        object_keys = set(self.base.objects)
        if not any(want.field is OBJECTS for want in self.wants):
            object_keys.update(output.objects)
        for object_key in object_keys:
            one, other = self.base.objects.get(object_key), output.objects.get(object_key)
            if one is not other:
                changes |= {
                    (object_key, path) for path in self._unwanted_changes(object_key, one, other)
                }
        return changes

    def _unwanted_changes(self, object_key: ObjectKey, *versions: Map | None) -> Iterator[KeyPath]:
        """List the paths at which two versions of an object differ, apart from the wanted fields.

        An object with wanted changes may also get new checksum annotations.
        """
        old, new = (clone(version or {}) for version in versions)
        object_wants = [
            want
            for want in self.wants
            if want.object_key == object_key and want.field is not OBJECTS
        ]
        for want in object_wants:
            remove_at(*self._locate(want, old))
            remove_at(*self._locate(want, new))
        paths = (difference.path for difference in diff(old, new, down_to_leaves))
        return (path for path in paths if not (object_wants and _is_checksum(path)))

    def _locate(self, want: WantedChange, manifest: Map) -> tuple[Any, ...]:
        """Return a part of the manifest, followed by the keys that lead from it to the field."""
        pools = pools_of(manifest, self._kinds)
        pool = next((pool for pool in pools if pool.name == want.pool), None)
        if pool is None:
            return None, want.field.name
        if want.field.level == "podMetadata":
            return pool.holder, *steps(pool.rule.get("podMetadata")), *want.field.path
        if want.field.level == "workload":
            return manifest, *want.field.path
        if want.field.level == "count":
            return pool.holder, *(pool.count_path or [want.field.name])
        holder = pool.containers().get(want.container) if want.container else pool.spec
        return holder, *want.field.path

    def _wants_of(self, object_key: ObjectKey, workload: Workload) -> Iterator[WantedChange]:
        for pool in workload.pools:
            for field in FIELDS:
                containers = pool.containers() if field.level == "container" else [""]
                for name in containers:
                    label = workload.pool_id(pool)
                    if name:
                        label = f"container {name} of {label}"
                    want = WantedChange(object_key, pool.name, name, field, label)
                    want.before = self.read(want, self.base)
                    want.after = dig(*self._locate(want, workload.manifest))
                    if not _same(field, want.before, want.after):
                        yield want


def _is_checksum(path: KeyPath) -> bool:
    return path[-2:-1] == ("annotations",) and "checksum" in str(path[-1]).lower()


def _same(field: Field, one: Any, other: Any) -> bool:
    return bool(_normalised(field, one) == _normalised(field, other))


def _normalised(field: Field, value: Any) -> Any:
    """Leave out what makes no difference: empty fields, a list's order, and quotes on amounts."""
    if isinstance(value, list) and value:
        return sorted(canonical(sorted(_kept_leaves(field, item), key=str)) for item in value)
    return dict(_kept_leaves(field, value))


def _kept_leaves(field: Field, value: Any) -> Iterator[tuple[KeyPath, Any]]:
    """List a value's leaves, apart from empty ones, checksums, and the labels of new objects."""
    for path, leaf in leaves(value):
        is_label = field is OBJECTS and path[:2] == ("metadata", "labels")
        is_checksum = field is ANNOTATIONS and _is_checksum(("annotations", *path))
        if leaf not in (None, "", {}, []) and not (is_label or is_checksum):
            yield path, str(leaf) if field is RESOURCES else leaf
