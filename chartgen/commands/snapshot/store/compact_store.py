"""Convert between snapshots in memory and their files, in the format of chartgen/v2 and later.

There is a snapshot for each set of values, called a case. To keep the files small, only one case is
stored whole:

    objects.yaml        the objects with GPU access off
    changes/GROUP.yaml  how a group of cases, such as one vendor's, differs from those objects
    options.yaml        what the search of the chart's template branches found
    index.yaml          the list of groups
"""

import contextlib
from collections.abc import Mapping
from functools import partial

from chartgen.commands.snapshot.cases.case_ids import (
    CRDS,
    DEFAULT_INSTALL,
    OFF,
    group_of,
    off_case_of,
)
from chartgen.commands.snapshot.normalise import sort_objects
from chartgen.commands.snapshot.results import INDEX, Outcome, SnapshotSet
from chartgen.commands.snapshot.store.group_file import group_data, restore_group
from chartgen.commands.snapshot.store.options_file import OPTIONS_FILE, options_data, read_options
from chartgen.diagnostics import ChartgenError
from chartgen.files.yaml import dump_all, load_documents
from chartgen.files.yaml.compact import dump_readable
from chartgen.helm.volatile import Volatile
from chartgen.settings.config import API_VERSION
from chartgen.tree.paths import Map, canonical

OBJECTS = "objects.yaml"
MARK = "# Recorded by chartgen snapshot"
_HEADERS = {
    INDEX: f"{MARK}. `chartgen snapshot SOURCE --show CASE` prints any case whole.\n",
    OBJECTS: f"{MARK}: the objects with GPU access off.\n",
    OPTIONS_FILE: f"{MARK}: the cases that it found, and what no case covers.\n",
}
_GROUP_HEADER = (
    f"{MARK}: what these cases change from the objects with GPU access off.\n"
    "# A change applies to the cases that meet any line of its `when`.\n"
)
_OPEN_LEVELS = 4  # A change's own keys each get a line.
_DAMAGE_ERRORS = (LookupError, TypeError, ValueError, AttributeError)


def files_of(snapshots: SnapshotSet) -> dict[str, list[Map]]:
    """Return the YAML documents of each file that stores a set of snapshots."""
    outcomes = {case: outcome for case, outcome in snapshots.cases.items() if outcome}
    off_cases = [case for case in outcomes if group_of(case) == OFF]
    base_case = off_cases[0] if off_cases else DEFAULT_INSTALL
    base = outcomes.get(base_case, Outcome())
    groups: dict[str, dict[str, Outcome]] = {}
    for case, outcome in outcomes.items():
        groups.setdefault(group_of(case), {})[case] = outcome
    index = _index_data(snapshots)
    files = {INDEX: [index], OBJECTS: base.manifests()}
    if snapshots.found:
        index["hasOptions"] = True
        files[OPTIONS_FILE] = [options_data(snapshots.found)]
    if base_case == DEFAULT_INSTALL:
        index["base"] = base_case
    start_of = partial(_start_of, snapshots, base)
    for group, cases in groups.items():
        is_only_base = list(cases) in ([f"{OFF}/default"], [index.get("base")])
        if not is_only_base:
            index["groups"].append(group)
            files[group_path(group)] = [group_data(cases, snapshots.defaults, start_of)]
    return files


def _index_data(snapshots: SnapshotSet) -> Map:
    """Build the index, with no groups in it yet."""
    masked = []
    # The slice leaves out each field's `form`, which is not stored.
    for source, kind, path, name, but in dict.fromkeys(field[:5] for field in snapshots.masked):
        masked.append(
            {"source": source, "kind": kind, "path": list(path), "name": name, "but": list(but)}
        )
    return {
        "apiVersion": API_VERSION,
        "source": snapshots.source,
        "groups": [],
        "defaults": [{axis: label} for axis, label in snapshots.defaults.items()],
        "ownAxes": snapshots.chart_axes,
        "masked": masked,
    }


def file_text(name: str, documents: list[Map], *, is_attached: bool = True) -> str:
    header = _HEADERS.get(name, _GROUP_HEADER)
    if not is_attached:
        header = header.replace("with GPU access off", "of a default install")
    if name == OBJECTS:
        return header + dump_all(documents)
    lines = dump_readable(documents[0], open_levels=1 if name == INDEX else _OPEN_LEVELS)
    return header + "".join(f"{line}\n" for line in lines)


def group_path(group: str) -> str:
    return f"changes/{group}.yaml"


def read_compact(snapshots: SnapshotSet, index: Map, texts: Mapping[str, str]) -> None:
    """Fill `snapshots` from its index and its files' texts. A damaged file's cases are left out."""
    for default in index["defaults"]:
        snapshots.defaults |= default
    snapshots.chart_axes = index["ownAxes"]
    for mask in index["masked"]:
        path, but = tuple(mask["path"]), tuple(mask["but"])
        snapshots.masked.append(Volatile(mask["source"], mask["kind"], path, mask["name"], but))
    if index.get("hasOptions"):
        _read_options(snapshots, texts)
    groups = sorted(index["groups"], key=lambda group: group != OFF)
    names = [OBJECTS, *map(group_path, groups)]
    documents = _load_readable(texts, names)
    snapshots.data |= dict.fromkeys(names)
    # No case can be rebuilt without this file. Still note the others as undamaged.
    if OBJECTS not in documents:
        snapshots.data |= {name: canonical(documents[name]) for name in documents}
        return
    snapshots.data[OBJECTS] = canonical(documents[OBJECTS])
    base = Outcome(sort_objects(map(canonical, documents[OBJECTS])))
    if OFF not in groups:
        snapshots.cases[index.get("base", f"{OFF}/default")] = base
    start_of = partial(_start_of, snapshots, base)
    for group in groups:
        with contextlib.suppress(*_DAMAGE_ERRORS):
            [data] = documents[group_path(group)]
            snapshots.cases |= restore_group(group, data, snapshots.defaults, start_of)
            snapshots.data[group_path(group)] = canonical([data])


def _read_options(snapshots: SnapshotSet, texts: Mapping[str, str]) -> None:
    snapshots.data[OPTIONS_FILE] = None
    with contextlib.suppress(*_DAMAGE_ERRORS):
        [data] = _load_readable(texts, [OPTIONS_FILE])[OPTIONS_FILE]
        snapshots.found = read_options(data)
        snapshots.data[OPTIONS_FILE] = canonical([data])


def _start_of(snapshots: SnapshotSet, base: Outcome, case: str) -> Outcome:
    """Return the outcome that a case's stored changes start from."""
    if group_of(case) == OFF:
        return base
    if group_of(case) == CRDS:
        return Outcome()
    return snapshots.cases.get(off_case_of(case, snapshots.chart_axes)) or base


def _load_readable(texts: Mapping[str, str], names: list[str]) -> dict[str, list[Map]]:
    """Parse the named files, and skip any that is missing or damaged."""
    loaded = {}
    for name in names:
        with contextlib.suppress(KeyError, ChartgenError):
            documents = [each.data for each in load_documents(texts[name], name) if each.data]
            if all(isinstance(document, dict) for document in documents):
                loaded[name] = documents
    return loaded
