"""Read and write `chartgen.lock`, the record of what chartgen last wrote in a chart.

It lets chartgen recognise the maintainer's edits, and undo its own.
"""

import contextlib
import hashlib
from dataclasses import dataclass, field

from chartgen.chart.edit.draft import Draft
from chartgen.chart.edit.git_conflicts import conflict_error, has_conflict, sides_of
from chartgen.diagnostics import ChartgenError
from chartgen.files.lines import with_newline
from chartgen.files.yaml import load_map
from chartgen.files.yaml.compact import dump_compact
from chartgen.settings.config import API_VERSION, load_stored
from chartgen.settings.schema_parts import WORD, list_of, record
from chartgen.tree.paths import KeyPath, Map

FILE = "chartgen.lock"
BASE_FILE = "chartgen-base.lock"  # Only a chart that was made from manifests has one.
_HEADER = "# Written by chartgen. Commit it, and do not edit it.\n"
_STRING = {"type": "string"}
_SITE = record(
    {
        "path": {"type": "array", "minItems": 1, "items": {"type": ["string", "integer"]}},
        "added": {"type": "integer", "minimum": 1},
    },
    "path",
    "added",
)
_REQUIRED = {
    "apiVersion": WORD,
    "valuesKey": _STRING,
    "files": {"type": "object", "additionalProperties": WORD},
    "created": list_of(WORD),
    "ignored": list_of(WORD),
    "schemaSites": list_of(_SITE),
    "valuesSeam": record({"was": _STRING, "now": _STRING}, "was", "now"),
    "values": _STRING,
}
_LIBRARY = record({"name": WORD, "path": WORD}, "name", "path")
_REPLACED_KEYS = {"template": WORD, "line": {"type": "integer"}, "above": _STRING, "text": _STRING}
_REPLACED = record(_REPLACED_KEYS, *_REPLACED_KEYS)
_SCHEMA = record(
    {
        **_REQUIRED,
        "marked": list_of(WORD),
        "schemaHash": _STRING,
        "library": _LIBRARY,
        "given": _REQUIRED["files"],
        "replaced": list_of(_REPLACED),
    },
    *_REQUIRED,
)


@dataclass
class Lock:
    values_key: str = ""  # Empty until chartgen has put a block in values.yaml.
    files: dict[str, str] = field(default_factory=dict)  # The hash of each generated file.
    created: list[str] = field(default_factory=list)  # Maintainer's files that chartgen created.
    ignored: list[str] = field(default_factory=list)  # Lines added to .helmignore.
    marked: list[str] = field(default_factory=list)  # Lines added to .gitattributes.
    # The path of each part that chartgen wrote in values.schema.json, and how many of that path's
    # last steps chartgen added.
    schema_sites: dict[KeyPath, int] = field(default_factory=dict)
    schema_hash: str = ""  # The hashes of those parts.
    # The text just above the values block, before and after the block was added.
    text_above_values: tuple[str, str] = ("", "")
    values: str = ""  # The text of the values block that was last generated.
    version: str = API_VERSION
    library: dict[str, str] = field(default_factory=dict)  # The library chart's name and path.
    # The original hash of each file that chartgen wrote once, and that the maintainer now owns.
    given: dict[str, str] = field(default_factory=dict)
    # The hand-written GPU lines that `attach --adopt` removed.
    replaced: list[Map] = field(default_factory=list)


def digest(text: str) -> str:
    """Hash a generated file.

    Line endings do not count: git may change them on checkout.
    """
    return hashlib.sha256(with_newline(text).encode(errors="replace")).hexdigest()


def read_lock(draft: Draft, *, force: bool = False) -> Lock | None:
    """Read the lock, if there is one. With `force`, resolve a git conflict by taking one side.

    Either side will do: what `detach` must undo is the same on both, and `generate` rewrites the
    rest.
    """
    text = draft.read(FILE)
    if text is None:
        return None
    if not has_conflict(text):
        return _parse(text, draft.label(FILE))
    if not force:
        raise conflict_error(text, draft.label(FILE))
    for side in sides_of(text):
        with contextlib.suppress(ChartgenError):
            return _parse(side, draft.label(FILE))
    return None


def _parse(text: str, file: str) -> Lock:
    data = load_stored(text, file, _SCHEMA)
    return Lock(
        values_key=data["valuesKey"],
        files=data["files"],
        created=data["created"] or [],
        ignored=data["ignored"] or [],
        schema_sites={tuple(site["path"]): site["added"] for site in data["schemaSites"] or ()},
        text_above_values=(data["valuesSeam"]["was"], data["valuesSeam"]["now"]),
        values=data["values"],
        marked=data.get("marked") or [],
        schema_hash=data.get("schemaHash", ""),
        version=data["apiVersion"],
        library=data.get("library", {}),
        given=data.get("given", {}),
        replaced=data.get("replaced") or [],
    )


def write_lock(draft: Draft, lock: Lock) -> None:
    sites = [{"path": list(path), "added": added} for path, added in lock.schema_sites.items()]
    was, now = lock.text_above_values
    data = {
        "apiVersion": API_VERSION,
        "valuesKey": lock.values_key,
        "files": lock.files,
        "created": sorted(set(lock.created)),
        "ignored": lock.ignored,
        "marked": lock.marked,
        "schemaSites": sites,
        "schemaHash": lock.schema_hash,
        "valuesSeam": {"was": was, "now": now},
        "values": lock.values,
    }
    optional = {"library": lock.library, "given": lock.given, "replaced": lock.replaced}
    data |= {key: value for key, value in optional.items() if value}
    draft.write_own(FILE, f"{_HEADER}{dump_compact(data)}\n")


def read_or_create(draft: Draft, lock: Lock, name: str) -> str:
    """Read a file that chartgen shares with the maintainer. A missing one is noted as created."""
    text = draft.read(name)
    if text is None:
        lock.created.append(name)
    return text or ""


def write_or_remove(draft: Draft, lock: Lock, name: str, text: str) -> None:
    """Write a file that chartgen shares with the maintainer.

    If chartgen created the file and the new text is blank, the file is deleted.
    """
    absent = draft.read(name) is None or (name in lock.created and not text.strip())
    draft.write(name, None if absent else text)


def gpu_objects(draft: Draft) -> dict[str, Map]:
    """Read the GPU workloads, and related objects, that a chart made from manifests has stored.

    The keys are their files under templates/. For any other chart the result is empty.
    """
    text = draft.read(BASE_FILE) or ""
    if has_conflict(text):  # Only `generate --from` resolves a conflict, so read our side.
        text = sides_of(text)[0]
    above_the_files = text.partition("\nfiles:")[0]  # The rest is long and not needed here.
    base = load_map(above_the_files, draft.label(BASE_FILE))
    objects: dict[str, Map] = base.get("gpuObjects", {})
    return objects
