"""Validate merged values, and trace a fault back to the file and line that set it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from chartgen.diagnostics import ChartgenError, Place
from chartgen.settings.precheck import certainly_valid
from chartgen.tree.paths import KeyPath, Map, dotted


class Layer(NamedTuple):
    """One source of values: a document of a file, or a flag."""

    data: Map
    place: Place
    text: str = ""
    # If `data` is nested differently from `text`: a path in `data`, and its path in `text`.
    moved: tuple[KeyPath, KeyPath] = ((), ())


def validate(
    data: Any,
    schema: Map,
    layers: Sequence[Layer],
    root: KeyPath = (),
    code: str = "invalid-values",
) -> None:
    """Raise unless `data`, which stands at `root` in the layers, satisfies `schema`."""
    if certainly_valid(data, schema):
        return
    from chartgen.settings.explain import first_problem

    if fault := first_problem(data, schema):
        place = place_of(layers, (*root, *fault.path))
        raise ChartgenError(code, place, problem=fault.problem, remedy=fault.remedy)


def file_layer(data: Map, file: str, text: str) -> Layer:
    return Layer(data, Place(file, 1), text)


def place_of(layers: Sequence[Layer], path: KeyPath) -> Place:
    """Find the file and line of the last layer that sets `path`."""
    from chartgen.files.yaml.outline import line_of

    for layer in reversed(layers):
        if _holds(layer.data, path):
            root_in_data, root_in_text = layer.moved
            path = (*root_in_text, *path[len(root_in_data) :])
            line = layer.place.line and layer.place.line + line_of(layer.text, path)
            return Place(layer.place.file, line, dotted(path))
    return Place(key=dotted(path))


def _holds(tree: Any, path: KeyPath) -> bool:
    """Say whether `path` exists in `tree`, even if its value is null."""
    for step in path:
        has_key = isinstance(tree, dict) and step in tree
        has_index = isinstance(tree, list) and step in range(len(tree))
        if not (has_key or has_index):
            return False
        tree = tree[step]
    return True
