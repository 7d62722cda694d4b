"""Check that the fields of an object have the expected types, given as a nested "shape".

In a shape, a map stands for a map, a list for a list of its one entry, `str` for text, `int` for
a whole number, `bool` for a boolean and None for anything. Any field may be missing or null.

This guards chartgen's own code, so a shape lists only the fields that chartgen reads, and other
fields pass. Whether the API server would accept an object is the job of validity/, which knows
every field and is too slow to load for each render.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from chartgen.tree.paths import KeyPath, dotted

_TYPE_NAMES: dict[type, str] = {
    str: "text",
    bool: "true or false",
    int: "a whole number",
    dict: "a map",
    list: "a list",
}


class WrongShape(NamedTuple):
    """A field that does not have its shape. It is at `path` inside `part`."""

    part: Any
    path: KeyPath
    complaint: str  # Such as "must be a list".
    prefix: str = ""  # Says which part this is, such as "container main: ".

    def __str__(self) -> str:
        return f"{self.prefix}{dotted(self.path)} {self.complaint}".strip()


def shape_problems(part: Any, shape: Any, prefix: str = "") -> Iterator[WrongShape]:
    """List the fields of `part` that do not have their shape."""
    for path, complaint in _compare(part, shape, ()):
        yield WrongShape(part, path, complaint, prefix)


def _compare(value: Any, shape: Any, path: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    if value is None or shape is None:
        return
    wanted = shape if isinstance(shape, type) else type(shape)
    if wanted is str and isinstance(value, bool):
        yield path, "must be text, so put it in quotes: YAML reads N, on and yes as false or true"
    elif not isinstance(value, wanted):
        yield path, f"must be {_TYPE_NAMES[wanted]}"
    elif isinstance(value, list):
        for index, item in enumerate(value):
            if item is None:
                yield (*path, index), "is empty"
            yield from _compare(item, shape[0], (*path, index))
    elif isinstance(value, dict) and shape:
        lowered = {key.lower(): key for key in sorted(value, reverse=True)}
        for key, field_shape in sorted(shape.items()):
            if key in value:
                yield from _compare(value[key], field_shape, (*path, key))
            elif key.lower() in lowered:
                yield (*path, lowered[key.lower()]), f"is in the wrong case; write {key}"
