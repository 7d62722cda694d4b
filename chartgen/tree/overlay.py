"""Merge values as Helm does: maps merge, and any other value, even a list, replaces."""

from collections.abc import Iterable

from deepmerge import Merger

from chartgen.tree.paths import Map, clone

_MERGER = Merger([(dict, ["merge"])], ["override"], ["override"])


def merge(layers: Iterable[Map]) -> Map:
    """Merge layers into a new map, where later ones win.

    A null stays, so that it can remove a default.
    """
    merged: Map = {}
    for layer in layers:
        _MERGER.merge(merged, clone(layer))
    return merged
