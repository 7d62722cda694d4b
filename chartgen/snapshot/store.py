"""A set of snapshots: one index, and one plain YAML file for each distinct result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from chartgen.chart.volatile import Volatile
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.reading import read_bytes
from chartgen.files.trees import Map
from chartgen.files.writing import write_all
from chartgen.files.yaml import dump, dump_all
from chartgen.snapshot.matrix import short_hash
from chartgen.tools.git import read_folder_at
from chartgen.values.config import FIRST_API_VERSION, load_stored
from chartgen.values.schema_parts import WORD, list_of, matching, record

INDEX = "index.yaml"
HEADER = "# Recorded by chartgen snapshot; index.yaml says which cases give this result.\n"
_INDEX_HEADER = "# Recorded by chartgen snapshot: each case's file, or its error code.\n"
_LONGEST_STEM = 200

_ENTRY = {
    **matching(r"[^/\\.][^/\\]*/[^/\\]+\.yaml", "a file in a vendor's folder"),
    **record({"error": WORD}, "error"),
    "type": ["string", "object"],
}
_MASKED = {"source": {"type": "string"}, "kind": WORD, "path": {"type": "array"}}
_SCHEMA = record(
    {
        "apiVersion": WORD,
        "source": {"type": "string"},
        "defaults": {"type": "object", "additionalProperties": {"type": ["string", "null"]}},
        "masked": list_of(record(_MASKED, *_MASKED)),
        "cases": {"type": "object", "additionalProperties": _ENTRY},
    },
    "defaults",
    "cases",
)


@dataclass
class SnapshotSet:
    """The snapshots of one source.

    `files` holds every text by its path, the index's too, with Unix line endings.
    """

    source: str = ""
    defaults: dict[str, str | None] = field(default_factory=dict)
    masked: list[Volatile] = field(default_factory=list)
    cases: dict[str, str | Map] = field(default_factory=dict)  # A path, or {"error": code}.
    files: dict[str, str] = field(default_factory=dict)
    contents: Mapping[str, bytes] = field(default_factory=dict)  # The files as they were read.

    def text_of(self, case_id: str) -> str | None:
        """What the case gave, as its file's text or its error. None if that is not recorded."""
        entry = self.cases.get(case_id)
        if isinstance(entry, dict):
            return error_text(entry["error"])
        return self.files.get(entry) if entry else None

    def unused(self) -> list[str]:
        needed = {INDEX, *(entry for entry in self.cases.values() if isinstance(entry, str))}
        return [name for name in self.files if name not in needed]

    def owns(self, name: str) -> bool:
        return name == INDEX or name in self.cases.values() or self.files[name].startswith(HEADER)


def file_text(objects: Sequence[Map]) -> str:
    return HEADER + dump_all(objects)


def error_text(code: str) -> str:
    return f"error: {code}\n"


def assemble(empty: SnapshotSet, texts: Mapping[str, str], errors: Mapping[str, str]) -> None:
    """Fill a set. Cases with one text share a file, named after the one with fewest options."""
    names: dict[str, str] = {}
    for case_id in sorted(texts, key=lambda each: each.count("=")):
        stem = case_id if len(case_id) <= _LONGEST_STEM else case_id[:150] + short_hash(case_id)
        names.setdefault(texts[case_id], f"{stem}.yaml")
    for case_id in empty.cases:
        failed = case_id in errors
        empty.cases[case_id] = {"error": errors[case_id]} if failed else names[texts[case_id]]
    empty.files = {name: text for text, name in names.items()}
    index: Map = {"apiVersion": FIRST_API_VERSION}
    if empty.source:
        index["source"] = empty.source
    index["defaults"] = empty.defaults
    index["masked"] = [{**each._asdict(), "path": list(each.path)} for each in empty.masked]
    empty.files[INDEX] = _INDEX_HEADER + dump({**index, "cases": empty.cases})


def parse_set(contents: Mapping[str, bytes], label: str) -> SnapshotSet:
    """Build a set from its files' bytes.

    `contents` is the index and the YAML files one folder below it.
    """
    texts = {
        name: data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
        for name, data in contents.items()
    }
    found = SnapshotSet(contents=contents)
    if INDEX in texts:
        try:
            index = load_stored(texts[INDEX], f"{label}/{INDEX}", _SCHEMA)
        except ChartgenError as error:
            # Our own index with a merge conflict in it is simply out of date.
            if error.code == "unknown-api-version" or _INDEX_HEADER not in texts[INDEX]:
                raise
        else:
            masked = index.get("masked") or ()
            found.masked = [Volatile(m["source"], m["kind"], tuple(m["path"])) for m in masked]
            found.source = index.get("source", "")
            found.defaults, found.cases = index["defaults"], index["cases"]
    folders = {each.partition("/")[0] for each in found.cases}
    found.files = {
        name: text
        for name, text in texts.items()
        if name == INDEX or name.partition("/")[0] in folders or text.startswith(HEADER)
    }
    return found


def read_set(folder: Path) -> SnapshotSet:
    paths = (p for p in (folder / INDEX, *folder.glob("*/*.yaml")) if p.is_file())
    contents = {path.relative_to(folder).as_posix(): read_bytes(path) for path in paths}
    return parse_set(contents, str(folder))


def read_set_at(folder: Path, revision: str) -> SnapshotSet:
    """Read the snapshots of a git revision. The set is empty if it had none in that folder."""

    def is_snapshot(name: str) -> bool:
        return name == INDEX or (name.count("/") == 1 and name.endswith(".yaml"))

    contents = read_folder_at(folder, revision, is_snapshot)
    return parse_set(contents, f"{revision}:{folder.resolve().name}")


def write_set(folder: Path, old: SnapshotSet, new: SnapshotSet) -> None:
    """Replace `old` by `new`, all at once, and touch no file that chartgen did not write."""
    changes: dict[str, bytes | None] = {
        name: None for name in old.files if name not in new.files and old.owns(name)
    }
    for name, text in new.files.items():
        if (folder / name).exists() and not (name in old.files and old.owns(name)):
            raise ChartgenError("not-a-snapshot", Place(str(folder / name)))
        if old.files.get(name) != text:
            changes[name] = text.encode()
    write_all(folder, changes, {name: old.contents.get(name) for name in changes})
