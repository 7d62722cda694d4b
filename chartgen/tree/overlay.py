"""Helm's merge: maps merge, and everything else, lists too, replaces."""

from collections.abc import Iterable

from deepmerge import Merger

from chartgen.tree.paths import Map, clone

_MERGER = Merger([(dict, ["merge"])], ["override"], ["override"])


def merge(layers: Iterable[Map]) -> Map:
    """A new map in which later layers win. A null stays, so that it can remove a default."""
    merged: Map = {}
    for layer in layers:
        _MERGER.merge(merged, clone(layer))
    return merged
