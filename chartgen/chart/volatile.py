"""Find and hide the fields that differ between two renders of the same chart and values."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from chartgen.files.trees import KeyPath, clone
from chartgen.tools.helm import Sourced

MASK = "(masked)"


class Volatile(NamedTuple):
    """A field that differs between two renders.

    Objects are known by template and kind, since a name can be random too.

    In `path`, an entry of a list is known by its name if it has a steady one.
    """

    source: str
    kind: str
    path: KeyPath


def find_volatile(first: Sequence[Sourced], second: Sequence[Sourced]) -> set[Volatile]:
    return {
        Volatile(one.source, str(one.data.get("kind")), path)
        for one, other in zip(first, second, strict=False)
        for path in differing_paths(one.data, other.data)
    }


def mask_volatile(objects: Iterable[Sourced], fields: Iterable[Volatile]) -> list[Sourced]:
    masked = [Sourced(each.source, clone(each.data)) for each in objects]
    for field in fields:
        for source, data in masked:
            if field.path and (source, data.get("kind")) == (field.source, field.kind):
                _mask(data, field.path)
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
