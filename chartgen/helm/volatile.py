"""Find and hide the fields that differ between two renders of the same chart and values."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from chartgen.helm.program import Sourced
from chartgen.kube.manifests import name_of
from chartgen.kube.names import generalise, glob_matches
from chartgen.tree.diff import Difference, Pair, diff, same_layout
from chartgen.tree.matching import name_of_item
from chartgen.tree.paths import KeyPath, Map, clone

MASK = "(masked)"


class Volatile(NamedTuple):
    """A field that differs between two renders.

    In `path`, an entry of a list is known by its name if it has a steady one. The object's `name`
    is a pattern if it is random too, and then `but` lists the steady names that also match.
    """

    source: str
    kind: str
    path: KeyPath
    name: str = "*"
    but: tuple[str, ...] = ()

    def is_in(self, source: str, data: Map) -> bool:
        if (source, data.get("kind")) != (self.source, self.kind):
            return False
        return glob_matches(self.name, name_of(data)) and name_of(data) not in self.but


def find_volatile(first: Sequence[Sourced], second: Sequence[Sourced]) -> set[Volatile]:
    pairs = list(zip(first, second, strict=False))
    steady = [one for one, other in pairs if name_of(one.data) == name_of(other.data)]
    found = set()
    for one, other in pairs:
        for path in differing_paths(one.data, other.data):
            name = generalise([name_of(one.data), name_of(other.data)])
            field = Volatile(one.source, str(one.data.get("kind")), path, name)
            alike = (name_of(each.data) for each in steady if "*" in name and field.is_in(*each))
            found.add(field._replace(but=tuple(alike)))
    return found


def mask_volatile(objects: Iterable[Sourced], fields: Collection[Volatile]) -> list[Sourced]:
    masked = []
    for source, data in objects:
        masked.append(Sourced(source, clone(data)))
        for field in fields:
            if field.path and field.is_in(source, data):
                _mask(masked[-1].data, field.path)
    return masked


def differing_paths(one: Map, other: Map) -> list[KeyPath]:
    return [each.path for each in diff(one, other, _same_keys)]


def _same_keys(found: Difference) -> Iterable[Pair] | None:
    """A map whose keys differ may have random keys, so it differs as a whole."""
    path, old, new = found
    has_other_keys = isinstance(old, dict) and isinstance(new, dict) and old.keys() != new.keys()
    return None if path and has_other_keys else same_layout(found)


def _mask(tree: Any, path: KeyPath) -> None:
    step = path[0]
    slots: list[Any] = []
    if isinstance(tree, dict) and step in tree:
        slots = [step]
    elif isinstance(tree, list):
        slots = [index for index, item in enumerate(tree) if step in (index, name_of_item(item))]
    for slot in slots:
        if len(path) == 1:
            tree[slot] = MASK
        else:
            _mask(tree[slot], path[1:])
