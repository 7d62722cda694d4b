"""Show as one pod spec the fields that a kind keeps under other names or in other places.

A rule's `view` in the table of kinds says where they are. Reading, setting and removing a field
of the view all reach the object itself.
"""

import re
from collections.abc import Iterator
from typing import Any

from chartgen.tree.paths import KeyPath, Map, clone, dig, find_all

# What a patch may hold of a pod. The first three can be added to it as well.
SCHEDULING_FIELDS = ("affinity", "nodeSelector", "tolerations")
PATCH_FIELDS = (*SCHEDULING_FIELDS, "volumes")


class PodView(dict[str, Any]):
    """The fields of `base`, and those that are `elsewhere`: each under some key of another map."""

    def __init__(self, base: Map, elsewhere: dict[str, tuple[Map, str]]) -> None:
        self._base, self._elsewhere = base, elsewhere
        hidden = {*elsewhere, *(key for part, key in elsewhere.values() if part is base)}
        super().__init__({field: value for field, value in base.items() if field not in hidden})
        super().update({f: part[key] for f, (part, key) in elsewhere.items() if key in part})

    def real_place(self, path: KeyPath) -> tuple[Map, KeyPath]:
        """Give the map of the object that holds a path of this view, and the path from there."""
        if not path:
            return self._base, ()
        part, key = self._elsewhere.get(str(path[0]), (self._base, str(path[0])))
        return part, (key, *path[1:])

    def __setitem__(self, field: str, value: Any) -> None:
        super().__setitem__(field, value)
        part, key = self._elsewhere.get(field, (self._base, field))
        part[key] = value

    def __delitem__(self, field: str) -> None:
        super().__delitem__(field)
        part, key = self._elsewhere.get(field, (self._base, field))
        part.pop(key, None)

    # A dict's own methods do not call the two above.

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
    """Give the rule as it applies to this object, and the view of its pod."""
    elsewhere = {}
    for field, path in rule["view"].get("renamed", {}).items():
        *way, key = path.split(".")
        if isinstance(part := dig(spec, *way), dict):
            elsewhere[field] = (part, key)
    if patches := list(_patches(rule["view"], holder)):
        for field in PATCH_FIELDS:
            elsewhere[field] = (next((p for p in patches if field in p), patches[0]), field)
        for container in _maps(find_all(patches, "containers")):
            if container.get("name") == rule["containerName"] and "volumeMounts" in container:
                elsewhere.setdefault("volumeMounts", (container, "volumeMounts"))
        lacks = {k: advice for k, advice in rule["lacks"].items() if k not in SCHEDULING_FIELDS}
        rule = {**rule, "lacks": lacks}
    return rule, PodView(spec, elsewhere)


def _patches(view: Map, holder: Map) -> Iterator[Map]:
    """List the partial pod specs that the object lays over this pod."""
    for form in view.get("patches", ()):
        for entry in find_all(holder, form["each"]):
            if form["name"] in find_all(entry, form["nameKey"]):
                yield from _maps(find_all(entry, form["podSpec"]))


def _maps(values: list[Any]) -> list[Map]:
    return [each for each in values if isinstance(each, dict)]


def add_twin(view: Map, holder: Map) -> bool:
    """Give the view's twin, such as a launcher, the patches of its pod. Say if it gains any."""
    name, is_added = view["twin"]["name"], False
    for entries, entry in _twinned(view, holder):
        if not any(dig(each, "name") == name for each in entries):
            entries.append({**clone(entry), "name": name})
            is_added = True
    return is_added


def remove_twin(view: Map, holder: Map) -> None:
    """Take out a twin's patch that is a mere copy, so that it cannot keep the old settings."""
    for entries, entry in _twinned(view, holder):
        copy = {**entry, "name": view["twin"]["name"]}
        if copy in entries:
            entries.remove(copy)


def _twinned(view: Map, holder: Map) -> Iterator[tuple[Any, Map]]:
    """List each list of named entries that has the pod's, with that entry."""
    twin = view["twin"]
    if not re.search(twin["pattern"], str(dig(holder, *twin["path"].split(".")))):
        return
    for form in view["patches"]:
        way, _, key = f"{form['each']}.{form['nameKey']}".removesuffix(".name").rpartition(".")
        for parent in _maps(find_all(holder, way)):
            entries = parent.get(key)
            for entry in _maps(entries if isinstance(entries, list) else []):
                if entry.get("name") == form["name"]:
                    yield entries, entry
