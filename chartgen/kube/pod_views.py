"""Let code edit a custom resource's pod as a plain pod spec, wherever the kind keeps its fields.

A TrainJob, for example, has `resourcesPerNode` in place of `resources`. It keeps tolerations in
patches, which are partial pod specs that it lays over the pods of its runtime. The kind's `view` in
kinds.yaml lists such places, and an edit of the `PodView` goes to the right one.
"""

import re
from collections.abc import Iterator
from typing import Any

from chartgen.tree.paths import KeyPath, Map, clone, dig, find_all

# The pod fields that a patch may hold. The scheduling fields can also be added to a patch.
SCHEDULING_FIELDS = ("affinity", "nodeSelector", "tolerations")
PATCH_FIELDS = (*SCHEDULING_FIELDS, "volumes")


class PodView(dict[str, Any]):
    """A pod spec that writes each change through to the maps that really hold its fields.

    `elsewhere` has the map and the key of each field that `base` does not hold under its own name.
    """

    def __init__(self, base: Map, elsewhere: dict[str, tuple[Map, str]]) -> None:
        self._base, self._elsewhere = base, elsewhere
        renamed_keys = {key for owner, key in elsewhere.values() if owner is base}
        hidden = renamed_keys | elsewhere.keys()
        super().__init__({field: value for field, value in base.items() if field not in hidden})
        for field, (owner, key) in elsewhere.items():
            if key in owner:
                super().__setitem__(field, owner[key])

    def real_location(self, path: KeyPath) -> tuple[Map, KeyPath]:
        """Translate a path in the view into the map that really holds it, and the path there."""
        if not path:
            return self._base, ()
        owner, key = self._elsewhere.get(str(path[0]), (self._base, str(path[0])))
        return owner, (key, *path[1:])

    def __setitem__(self, field: str, value: Any) -> None:
        super().__setitem__(field, value)
        owner, key = self._elsewhere.get(field, (self._base, field))
        owner[key] = value

    def __delitem__(self, field: str) -> None:
        super().__delitem__(field)
        owner, key = self._elsewhere.get(field, (self._base, field))
        owner.pop(key, None)

    # dict's own methods bypass `__setitem__` and `__delitem__`, so they are overridden too.

    def setdefault(self, field: str, value: Any = None, /) -> Any:
        if field not in self:
            self[field] = value
        return self[field]

    def pop(self, field: str, /, *default: Any) -> Any:
        if field not in self:
            return super().pop(field, *default)
        value = self[field]
        del self[field]
        return value

    def update(self, *others: Any, **fields: Any) -> None:
        for field, value in dict(*others, **fields).items():
            self[field] = value

    def clear(self) -> None:
        for field in list(self):
            del self[field]


def open_view(rule: Map, holder: Map, spec: Map) -> tuple[Map, PodView]:
    """Build the view of an object's pod, and return it with the rule as adjusted to the object.

    `rule` is from kinds.yaml, and `holder` is the part of the object at which its paths start.
    """
    elsewhere = {}
    for field, path in rule["view"].get("renamed", {}).items():
        *parent_keys, key = path.split(".")
        parent = dig(spec, *parent_keys)
        if isinstance(parent, dict):
            elsewhere[field] = (parent, key)
    patches = list(_patches(rule["view"], holder))
    if patches:
        for field in PATCH_FIELDS:
            owner = next((patch for patch in patches if field in patch), patches[0])
            elsewhere[field] = (owner, field)
        for container in _maps(find_all(patches, "containers")):
            if container.get("name") == rule["containerName"] and "volumeMounts" in container:
                elsewhere.setdefault("volumeMounts", (container, "volumeMounts"))
        lacks = {key: text for key, text in rule["lacks"].items() if key not in SCHEDULING_FIELDS}
        rule = {**rule, "lacks": lacks}
    return rule, PodView(spec, elsewhere)


def _patches(view: Map, holder: Map) -> Iterator[Map]:
    """List the partial pod specs that the object lays over this pod."""
    for patch_rule in view.get("patches", ()):
        for entry in find_all(holder, patch_rule["each"]):
            if patch_rule["name"] in find_all(entry, patch_rule["nameKey"]):
                yield from _maps(find_all(entry, patch_rule["podSpec"]))


def _maps(values: list[Any]) -> list[Map]:
    return [value for value in values if isinstance(value, dict)]


def add_twin(view: Map, holder: Map) -> bool:
    """Copy the pod's patches for a second pod that needs them too, such as an MPI launcher.

    The view names that pod under `twin`. Return whether the object changed.
    """
    name, is_added = view["twin"]["name"], False
    for entries, entry in _entries_to_copy(view, holder):
        if not any(dig(other, "name") == name for other in entries):
            entries.append({**clone(entry), "name": name})
            is_added = True
    return is_added


def remove_twin(view: Map, holder: Map) -> None:
    """Undo `add_twin`, so that the twin keeps no old settings. Entries that differ are kept."""
    for entries, entry in _entries_to_copy(view, holder):
        copy = {**entry, "name": view["twin"]["name"]}
        if copy in entries:
            entries.remove(copy)


def _entries_to_copy(view: Map, holder: Map) -> Iterator[tuple[Any, Map]]:
    """List the patch entries that name the pod, each with its list, if the pod has a twin."""
    twin = view["twin"]
    if not re.search(twin["pattern"], str(dig(holder, *twin["path"].split(".")))):
        return
    for patch_rule in view["patches"]:
        list_path = f"{patch_rule['each']}.{patch_rule['nameKey']}".removesuffix(".name")
        parent_path, _, key = list_path.rpartition(".")
        for parent in _maps(find_all(holder, parent_path)):
            entries = parent.get(key)
            if not isinstance(entries, list):
                continue
            for entry in _maps(entries):
                if entry.get("name") == patch_rule["name"]:
                    yield entries, entry
