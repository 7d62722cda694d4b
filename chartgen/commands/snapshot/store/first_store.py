"""Read snapshots in the old format chartgen/v1: an index, and a file for each distinct output."""

from collections.abc import Mapping
from functools import cache

from chartgen.commands.snapshot.normalise import sort_objects
from chartgen.commands.snapshot.results import Outcome, SnapshotSet
from chartgen.diagnostics import ChartgenError
from chartgen.files.yaml import load_documents
from chartgen.helm.volatile import Volatile
from chartgen.kube.manifests import all_objects
from chartgen.tree.paths import Map, canonical


def read_v1(snapshots: SnapshotSet, index: Map, texts: Mapping[str, str]) -> None:
    """Fill `snapshots` from its index and its files' texts."""

    @cache
    def outcome_in(name: str) -> Outcome | None:
        snapshots.data[name] = None
        try:
            objects = all_objects(load_documents(texts[name], name))
        except (KeyError, ChartgenError):
            return None
        snapshots.data[name] = canonical(objects)
        return Outcome(sort_objects(map(canonical, objects)))

    snapshots.defaults = index["defaults"]
    for mask in index.get("masked") or ():
        snapshots.masked.append(Volatile(mask["source"], mask["kind"], tuple(mask["path"])))
    for case, entry in index["cases"].items():
        if isinstance(entry, dict):
            snapshots.cases[case] = Outcome(error=entry["error"])
        else:
            snapshots.cases[case] = outcome_in(entry)
