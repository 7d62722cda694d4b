"""Find and hide the fields that differ between two renders of the same chart and values."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from chartgen.helm.program import Sourced
from chartgen.kube.manifests import name_of
from chartgen.kube.names import generalise, glob_matches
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


def differing_paths(one: Any, other: Any, path: KeyPath = ()) -> Iterator[KeyPath]:
    if one == other:
        return
    if isinstance(one, dict) and isinstance(other, dict) and (not path or set(one) == set(other)):
        for key in {**one, **other}:
            yield from differing_paths(one.get(key), other.get(key), (*path, key))
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        for index, (item, twin) in enumerate(zip(one, other, strict=True)):
            name = _name(item)
            yield from differing_paths(
                item, twin, (*path, name if name and name == _name(twin) else index)
            )
    else:
        yield path


def _name(item: Any) -> str | None:
    name = item.get("name") if isinstance(item, dict) else None
    return name if isinstance(name, str) else None


def _mask(tree: Any, path: KeyPath) -> None:
    step = path[0]
    slots: list[Any] = []
    if isinstance(tree, dict) and step in tree:
        slots = [step]
    elif isinstance(tree, list):
        slots = [index for index, item in enumerate(tree) if step in (index, _name(item))]
    for slot in slots:
        if len(path) == 1:
            tree[slot] = MASK
        else:
            _mask(tree[slot], path[1:])
