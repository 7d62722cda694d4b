"""Read and write `chartgen-base.lock`: the chart as built from manifests, before any edits.

`generate --from` uses it as the base of a three-way merge, which keeps the maintainer's edits.
"""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass

from chartgen.chart.edit.draft import Draft
from chartgen.chart.edit.git_conflicts import conflict_error, has_conflict
from chartgen.chart.lock import BASE_FILE, digest
from chartgen.commands.new.from_manifests.source import Earlier
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.journal import inside
from chartgen.files.lines import with_newline
from chartgen.files.yaml import dump, load_map
from chartgen.files.yaml.compact import dump_readable
from chartgen.settings.config import API_VERSION, Config, load_stored
from chartgen.settings.schema_parts import WORD, record
from chartgen.tree.paths import Map

LISTS = ("templates", "profiles", "kinds")  # The lists in chartgen.yaml that a merge changes.
_HEADER = "# Written by chartgen for `chartgen generate --from`. Commit it, and do not edit it.\n"
_STRING_LIST = {"type": "array", "items": WORD}
_STRING_MAP = {"type": "object", "additionalProperties": {"type": "string"}}
_OBJECT_LAYOUT = record(
    {"file": WORD, "values": _STRING_LIST, "key": WORD, "containers": _STRING_MAP}, "file"
)
_WORKLOAD = {"type": "object", "properties": {"templates": _STRING_LIST}, "required": ["templates"]}
_CONFIG = {
    **dict.fromkeys(LISTS, _STRING_LIST),
    "workloads": {"type": "object", "additionalProperties": _WORKLOAD},
    "snapshot": {"type": "object"},
}
_PROPERTIES = {
    "apiVersion": WORD,
    "name": WORD,
    "namespace": WORD,
    "layout": {"type": "object", "additionalProperties": _OBJECT_LAYOUT},
    "settings": {"type": "object"},
    "config": record(_CONFIG, *_CONFIG),
    "gpuObjects": {"type": "object", "additionalProperties": {"type": "object"}},
    "hashes": _STRING_MAP,
    "files": _STRING_MAP,
}
_SCHEMA = record(
    _PROPERTIES, *(key for key in _PROPERTIES if key not in ("namespace", "gpuObjects"))
)


@dataclass
class Base:
    """A chart as built from its manifests, before any edit and without chartgen's GPU parts."""

    name: str  # The chart's original name, which prefixes the names of its helpers.
    namespace: str  # The namespace in the manifests that becomes the release's namespace.
    layout: dict[str, Map]  # Each object's template file and values path.
    settings: Map  # The default GPU values.
    config: Map  # The keys of chartgen.yaml that follow the manifests.
    gpu_objects: dict[str, Map]  # The GPU workloads and the objects beside them, by template.
    hashes: dict[str, str]  # Digests of the files in crds/, which are too big to copy.
    files: dict[str, str]  # The text of every other file.

    def digest_of(self, name: str) -> str | None:
        return digest(self.files[name]) if name in self.files else self.hashes.get(name)

    def as_earlier(self) -> Earlier:
        values = load_map(self.files.get("values.yaml", ""), BASE_FILE)
        return Earlier(self.namespace, self.layout, values)

    def take_file(self, name: str, other: "Base") -> None:
        """Replace this base's record of a file with that of `other`."""
        for records, other_records in ((self.files, other.files), (self.hashes, other.hashes)):
            records.pop(name, None)
            if name in other_records:
                records[name] = other_records[name]


def new_base(
    name: str,
    namespace: str,
    layout: dict[str, Map],
    settings: Map,
    config: Config,
    gpu_objects: dict[str, Map],
    files: Mapping[str, str],
) -> Base:
    from_config: Map = {key: list(getattr(config, key)) for key in LISTS}
    from_config |= {"workloads": config.workloads, "snapshot": config.snapshot}
    hashes = {file: digest(text) for file, text in files.items() if file.startswith("crds/")}
    texts = {file: with_newline(text) for file, text in files.items() if file not in hashes}
    return deepcopy(
        Base(name, namespace, layout, settings, from_config, gpu_objects, hashes, texts)
    )


def read_base(draft: Draft) -> Base:
    text, file = draft.read(BASE_FILE), draft.label(BASE_FILE)
    if text is None:
        raise ChartgenError("not-from-manifests", Place(str(draft.root)), file=BASE_FILE)
    if has_conflict(text):
        raise conflict_error(
            text,
            file,
            "Take this whole file from either side, resolve the conflicts in your own "
            "files, and run this command again with the merged manifests.",
        )
    data = load_stored(text, file, _SCHEMA)
    for name in (*data["files"], *data["hashes"]):
        inside(draft.root, name)
    data.setdefault("namespace", _namespace_in_readme(data["files"].get("README.md", "")))
    data["gpu_objects"] = data.pop("gpuObjects", {})
    return Base(**{key: value for key, value in data.items() if key != "apiVersion"})


def _namespace_in_readme(text: str) -> str:
    """Find the namespace of an older base, which has it only in its copy of the README."""
    return text.partition(" --namespace ")[2].partition(" ")[0]


def base_text(base: Base) -> str:
    """Return the file's text.

    Add the file to a draft before `regeneration.fill` runs, so that `fill` lists it in .helmignore
    and .gitattributes.
    """
    summary = {
        "apiVersion": API_VERSION,
        "name": base.name,
        "namespace": base.namespace,
        "layout": dict(sorted(base.layout.items())),
        "settings": base.settings,
        "config": base.config,
        "hashes": dict(sorted(base.hashes.items())),
    }
    lines = "".join(f"{line}\n" for line in dump_readable(summary, open_levels=2))
    texts = {"gpuObjects": base.gpu_objects, "files": dict(sorted(base.files.items()))}
    return _HEADER + lines + dump(texts)
