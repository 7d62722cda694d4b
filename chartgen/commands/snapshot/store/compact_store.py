"""The format chartgen/v2: the objects with GPU access off once, and what each group changes."""

import contextlib
from collections.abc import Iterator, Mapping
from functools import partial

from chartgen.commands.snapshot.cases.case_ids import (
    CRDS,
    DEFAULT_INSTALL,
    OFF,
    Known,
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
_DAMAGE = (LookupError, TypeError, ValueError, AttributeError)


def files_of(snapshots: SnapshotSet) -> dict[str, list[Map]]:
    """Lay a recorded set out as the documents of each file."""
    outcomes = {case: each for case, each in snapshots.cases.items() if each}
    base_case = next((case for case in outcomes if group_of(case) == OFF), DEFAULT_INSTALL)
    base = outcomes.get(base_case, Outcome())
    groups: dict[str, dict[str, Outcome]] = {}
    for case, outcome in outcomes.items():
        groups.setdefault(group_of(case), {})[case] = outcome
    start_of = partial(_start_of, snapshots, base)
    index: Map = {"apiVersion": API_VERSION, "source": snapshots.source, "groups": list(groups)}
    index |= {"defaults": [{axis: label} for axis, label in snapshots.defaults.items()]}
    index["ownAxes"] = snapshots.own_axes
    known = snapshots.known._asdict() if snapshots.known else {}
    index["chartgenKnew"] = {key: list(names) for key, names in known.items()}
    index["masked"] = [
        {"source": source, "kind": kind, "path": list(path), "name": name, "but": list(but)}
        for source, kind, path, name, but in dict.fromkeys(each[:5] for each in snapshots.masked)
    ]
    files = {INDEX: [index], OBJECTS: base.manifests()}
    if snapshots.found:
        index["hasOptions"] = True
        files[OPTIONS_FILE] = [options_data(snapshots.found)]
    if base_case == DEFAULT_INSTALL:
        index["base"] = base_case
    for group, cases in groups.items():
        if list(cases) not in ([f"{OFF}/default"], [index.get("base")]):
            files[group_path(group)] = [group_data(cases, snapshots.defaults, start_of)]
        else:
            index["groups"].remove(group)
    return files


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


def read_compact(found: SnapshotSet, index: Map, texts: Mapping[str, str]) -> None:
    """Fill `found` from its index and its files' texts. A damaged file's cases are left out."""
    found.defaults = {axis: label for each in index["defaults"] for axis, label in each.items()}
    found.own_axes = index["ownAxes"]
    found.known = Known(*(tuple(index["chartgenKnew"].get(key, ())) for key in Known._fields))
    found.masked = [
        Volatile(m["source"], m["kind"], tuple(m["path"]), m["name"], tuple(m["but"]))
        for m in index["masked"]
    ]
    if index.get("hasOptions"):
        _read_options(found, texts)
    groups = sorted(index["groups"], key=lambda group: group != OFF)
    documents = dict(_readable(texts, [OBJECTS, *map(group_path, groups)]))
    found.data |= dict.fromkeys([OBJECTS, *map(group_path, groups)])
    if OBJECTS not in documents:  # The other files cannot be used, but they are not at fault.
        found.data |= {name: canonical(each) for name, each in documents.items()}
        return
    found.data[OBJECTS] = canonical(documents[OBJECTS])
    base = Outcome(sort_objects(map(canonical, documents[OBJECTS])))
    if OFF not in groups:
        found.cases[index.get("base", f"{OFF}/default")] = base
    for group in groups:
        with contextlib.suppress(*_DAMAGE):
            [data] = documents[group_path(group)]
            found.cases |= restore_group(
                group, data, found.defaults, partial(_start_of, found, base)
            )
            found.data[group_path(group)] = canonical([data])


def _read_options(snapshots: SnapshotSet, texts: Mapping[str, str]) -> None:
    snapshots.data[OPTIONS_FILE] = None
    with contextlib.suppress(*_DAMAGE):
        [(_, [data])] = _readable(texts, [OPTIONS_FILE])
        snapshots.found = read_options(data)
        snapshots.data[OPTIONS_FILE] = canonical([data])


def _start_of(snapshots: SnapshotSet, base: Outcome, case: str) -> Outcome:
    if group_of(case) in (OFF, CRDS):
        return base if group_of(case) == OFF else Outcome()
    return snapshots.cases.get(off_case_of(case, snapshots.own_axes)) or base


def _readable(texts: Mapping[str, str], names: list[str]) -> Iterator[tuple[str, list[Map]]]:
    for name in names:
        with contextlib.suppress(KeyError, ChartgenError):
            documents = [each.data for each in load_documents(texts[name], name) if each.data]
            if all(isinstance(each, dict) for each in documents):
                yield name, documents
