"""Check the few fields of a Kubernetes object that chartgen relies on, and let the rest be.

In a shape, a map stands for a map, a list for a list of its one entry, `str` for text, `int` for
a whole number and None for anything. Any field may be missing or null.
"""

from collections.abc import Iterator
from typing import Any

_TYPE_NAMES: dict[type, str] = {str: "text", int: "a whole number", dict: "a map", list: "a list"}


def shape_problems(value: Any, shape: Any, where: str = "") -> Iterator[str]:
    if value is None or shape is None:
        return
    wanted = shape if isinstance(shape, type) else type(shape)
    if not isinstance(value, wanted):
        yield f"{where.removesuffix('.')} must be {_TYPE_NAMES[wanted]}"
    elif isinstance(value, list):
        for index, item in enumerate(value):
            item_where = f"{where.removesuffix('.')}[{index}]."
            if item is None:
                yield f"{item_where[:-1]} is empty"
            yield from shape_problems(item, shape[0], item_where)
    elif isinstance(value, dict) and shape:
        lowered = {key.lower(): key for key in sorted(value, reverse=True)}
        for key, inner in sorted(shape.items()):
            if key in value:
                yield from shape_problems(value[key], inner, f"{where}{key}.")
            elif key.lower() in lowered:
                yield f"{where}{lowered[key.lower()]} is in the wrong case; write {key}"
