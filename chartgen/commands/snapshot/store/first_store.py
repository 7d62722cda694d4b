"""Read the format chartgen/v1: an index of the cases, and a whole file for each distinct result."""

from collections.abc import Mapping
from functools import cache

from chartgen.commands.snapshot.cases.case_ids import FIRST_KNOWN
from chartgen.commands.snapshot.normalise import sort_objects
from chartgen.commands.snapshot.results import Outcome, SnapshotSet
from chartgen.diagnostics import ChartgenError
from chartgen.files.yaml import load_documents
from chartgen.helm.volatile import Volatile
from chartgen.kube.manifests import all_objects
from chartgen.tree.paths import Map, canonical


def read_first(found: SnapshotSet, index: Map, texts: Mapping[str, str]) -> None:
    """Fill `found` from its index and its files' texts."""

    @cache
    def outcome_in(name: str) -> Outcome | None:
        found.data[name] = None
        try:
            objects = all_objects(load_documents(texts[name], name))
        except (KeyError, ChartgenError):
            return None
        found.data[name] = canonical(objects)
        return Outcome(sort_objects(map(canonical, objects)))

    found.defaults, found.known = index["defaults"], FIRST_KNOWN
    masked = index.get("masked") or ()
    found.masked = [Volatile(each["source"], each["kind"], tuple(each["path"])) for each in masked]
    for case, entry in index["cases"].items():
        found.cases[case] = (
            Outcome(error=entry["error"]) if isinstance(entry, dict) else outcome_in(entry)
        )
