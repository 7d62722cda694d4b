"""Read and write the folder that holds the snapshots of one chart or manifest.

The old format chartgen/v1 can still be read, but only the current, compact format is written.
"""

from collections.abc import Mapping
from pathlib import Path

from chartgen.commands.snapshot.cases.case_ids import group_of
from chartgen.commands.snapshot.results import INDEX, SnapshotSet
from chartgen.commands.snapshot.store.compact_store import MARK, file_text, files_of, read_compact
from chartgen.commands.snapshot.store.first_store import read_v1
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.folders import files_below
from chartgen.files.git import read_folder_at
from chartgen.files.reading import read_bytes
from chartgen.files.writing import write_all
from chartgen.files.yaml import load_map
from chartgen.settings.config import load_stored
from chartgen.settings.old_formats import FIRST_API_VERSION
from chartgen.settings.schema_parts import WORD, list_of, matching, record
from chartgen.tree.paths import Map, canonical

_STRING = {"type": "string"}
_WORDS = {"type": "array", "items": WORD}
_DEFAULTS = {"type": "object", "additionalProperties": {"type": ["string", "null"]}}
_FIELD = {"source": _STRING, "kind": WORD, "path": {"type": "array"}}
_V1_ENTRY = {
    **matching(r"[^/\\.][^/\\]*/[^/\\]+\.yaml", "a file in a vendor's folder"),
    **record({"error": WORD}, "error"),
    "type": ["string", "object"],
}
_V1_SCHEMA = record(
    {
        "apiVersion": WORD,
        "source": _STRING,
        "defaults": _DEFAULTS,
        "masked": list_of(record(_FIELD, *_FIELD)),
        "cases": {"type": "object", "additionalProperties": _V1_ENTRY},
    },
    "defaults",
    "cases",
)
_MASK = {**_FIELD, "name": _STRING, "but": {"type": "array", "items": _STRING}}
_KEYS = {
    "apiVersion": WORD,
    "source": _STRING,
    "groups": {"type": "array", "items": matching(r"[^/\\]+", "a group's name")},
    "defaults": {"type": "array", "items": _DEFAULTS},
    "ownAxes": _WORDS,
    "masked": {"type": "array", "items": record(_MASK, *_MASK)},
}
# chartgen/v2 also stored chartgenKnew, which nothing reads.
_OPTIONAL_KEYS = {
    "base": WORD,
    "hasOptions": {"type": "boolean"},
    "chartgenKnew": {"type": "object"},
}


def parse_set(contents: Mapping[str, bytes], label: str) -> SnapshotSet:
    """Build a set from the bytes of the YAML files in its folder, and one folder below."""
    texts = {
        name: data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
        for name, data in contents.items()
    }
    snapshots = SnapshotSet(contents=contents)
    if INDEX in texts:
        snapshots.data[INDEX] = None
        if index := _load_index(texts[INDEX], f"{label}/{INDEX}"):
            snapshots.source, snapshots.version = index.get("source", ""), index["apiVersion"]
            snapshots.data[INDEX] = canonical([index])
            if snapshots.version == FIRST_API_VERSION:
                read_v1(snapshots, index, texts)
            else:
                read_compact(snapshots, index, texts)
    is_v1 = snapshots.version == FIRST_API_VERSION
    folders = set(map(group_of, snapshots.cases)) if is_v1 else {"changes"}
    for name in sorted(texts.keys() - snapshots.data.keys()):
        if texts[name].startswith(MARK):
            snapshots.obsolete.append(name)
        elif name.rpartition("/")[0] in folders:
            snapshots.strays.append(name)
    return snapshots


def read_set(folder: Path) -> SnapshotSet:
    contents = {}
    if folder.is_dir():
        for path in files_below(folder, lambda relative: len(relative.parts) > 2):
            if path.suffix == ".yaml":
                contents[path.relative_to(folder).as_posix()] = read_bytes(path)
    return parse_set(contents, str(folder))


def read_set_at(folder: Path, revision: str) -> SnapshotSet:
    """Read the snapshots of a git revision. The set is empty if it had none in that folder."""
    contents = read_folder_at(
        folder, revision, lambda name: name.count("/") < 2 and name.endswith(".yaml")
    )
    return parse_set(contents, f"{revision}:{folder.resolve().name}")


def write_set(folder: Path, old: SnapshotSet, new: SnapshotSet) -> dict[str, str]:
    """Replace `old` by `new`, all at once, and return the status of each file that changes.

    A file that already holds the right data is not touched, nor is a file that chartgen did not
    write.
    """
    files = files_of(new)
    is_attached = "base" not in files[INDEX][0]
    contents = {
        name: file_text(name, documents, is_attached=is_attached).encode()
        for name, documents in files.items()
    }
    if parse_set(contents, str(folder)).cases != new.cases:
        reason = "the objects would not read back as they are"
        remedy = "Add their unusual fields to snapshot.mask in chartgen.yaml."
        raise ChartgenError("cannot-write", Place(str(folder)), reason=reason, remedy=remedy)
    chartgen_files = [name for name in (*old.data, *old.obsolete) if name in old.contents]
    changes: dict[str, bytes | None] = {name: None for name in chartgen_files if name not in files}
    for name, documents in files.items():
        if (folder / name).exists() and name not in chartgen_files:
            raise ChartgenError("not-a-snapshot", Place(str(folder / name)))
        if old.data.get(name) != canonical(documents) and old.contents.get(name) != contents[name]:
            changes[name] = contents[name]
    write_all(folder, changes, {name: old.contents.get(name) for name in changes})
    statuses = {}
    for name in sorted(changes):
        if changes[name] is None:
            statuses[name] = "deleted"
        elif name in chartgen_files:
            statuses[name] = "rewritten"
        else:
            statuses[name] = "written"
    return statuses


def _load_index(text: str, file: str) -> Map | None:
    """Parse and check the index. Return None if it is chartgen's own, but damaged."""
    try:
        is_v1 = load_map(text, file).get("apiVersion") == FIRST_API_VERSION
        schema = _V1_SCHEMA if is_v1 else record(_KEYS | _OPTIONAL_KEYS, *_KEYS)
        return load_stored(text, file, schema)
    except ChartgenError as error:
        # chartgen's own damaged index, as after a merge conflict, only needs an update.
        if error.code == "unknown-api-version" or MARK not in text:
            raise
        return None
