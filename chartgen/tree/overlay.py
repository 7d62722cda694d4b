"""Merge values as Helm does: maps merge, and any other value, even a list, replaces."""

from collections.abc import Iterable

from chartgen.tree.paths import Map, clone


def merge(layers: Iterable[Map]) -> Map:
    """Merge layers into a new map, where later ones win.

    A null stays, so that it can remove a default. A layer that is not a map is skipped.
    """
    merged: Map = {}
    for layer in layers:
        if isinstance(layer, dict):
            _merge_into(merged, layer)
    return merged


def _merge_into(merged: Map, layer: Map) -> None:
    for key, value in layer.items():
        if isinstance(value, dict) and isinstance(merged.get(key), dict):
            _merge_into(merged[key], value)
        else:
            merged[key] = clone(value)
