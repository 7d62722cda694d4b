"""Read `chartgen.yaml`: the maintainer's settings for a chart, or for a manifest's snapshots."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.reading import read_text
from chartgen.files.yaml import load_map
from chartgen.kube.kinds import kind_names
from chartgen.settings.old_formats import OLD_VERSIONS, without_old_keys
from chartgen.settings.profiles import Profile, load_profiles
from chartgen.settings.project import NO_PROJECT, Project
from chartgen.settings.project import SCHEMA as PROJECT_SCHEMA
from chartgen.settings.schema import WORKLOAD_KIND
from chartgen.settings.schema_parts import (
    FLAG,
    TEXT,
    WORD,
    choice,
    list_of,
    matching,
    optional,
    optional_record,
    record,
)
from chartgen.settings.settings import KEY_PATTERN
from chartgen.settings.validate import file_layer, validate
from chartgen.tree.paths import Map, without_nulls

FILE = "chartgen.yaml"
API_VERSION = "chartgen/v3"
INLINE, WRAP = "inline", "wrap"
HELM_DOCS, README_GENERATOR = "helm-docs", "readme-generator"
DEFAULT_PROFILES = ("nvidia", "amd", "intel", "custom")

_TEMPLATE = {
    **matching(r"templates(/[^/\\\n]+)+", "a workload template's path under templates/"),
    # Not a path with . or .., a generated template, a file of named templates, or NOTES.txt.
    "not": {"pattern": r"/\.\.?(/|$)|^templates/chartgen/|/_[^/]*$|/NOTES\.txt$"},
}
_DOTTED_KEY = matching(KEY_PATTERN, "a dotted key")
_SCALAR = {"type": ["string", "boolean", "integer"]}
_WORKLOAD_KEY = "^[A-Za-z][A-Za-z0-9]*$"
_WORKLOAD_SELECTOR = record(
    {
        "templates": {"type": "array", "minItems": 1, "items": _TEMPLATE},
        "kinds": list_of(WORD),
        "labels": optional("object", additionalProperties={"type": "string"}),
        "containers": list_of(WORD),
        **dict.fromkeys(("hasContainer", "name", "pool", "poolsOf", "container"), TEXT),
    },
    "templates",
)
_SNAPSHOT_CASE = {"values": optional("object"), "files": list_of(WORD)}
SCHEMA = record(
    {
        "apiVersion": WORD,
        "valuesKey": {**_DOTTED_KEY, **optional("string")},
        "profiles": optional("array", items=WORD, minItems=1, uniqueItems=True),
        "vendorsDirs": list_of(WORD),
        "templates": optional("array", items=_TEMPLATE, uniqueItems=True),
        "workloads": optional(
            "object",
            additionalProperties=False,
            patternProperties={_WORKLOAD_KEY: _WORKLOAD_SELECTOR},
        ),
        "adoptedKeys": list_of(_DOTTED_KEY),
        "aliases": optional("object", additionalProperties=_DOTTED_KEY),
        "style": choice(INLINE, WRAP),
        "offers": list_of({"type": "object", "minProperties": 1}),
        "minimal": FLAG,
        "workloadKinds": list_of(WORKLOAD_KIND),
        "kinds": list_of({"enum": kind_names()}),
        "schema": FLAG,
        "isLibrary": FLAG,
        "library": TEXT,
        "libraryRepository": TEXT,
        "commentStyle": choice(HELM_DOCS, README_GENERATOR),
        "valueAliases": list_of(
            record(
                {"when": _DOTTED_KEY, "is": _SCALAR, "set": _DOTTED_KEY, "to": _SCALAR},
                "when",
                "is",
                "set",
                "to",
            )
        ),
        "project": PROJECT_SCHEMA,
        "hideValuesWhenOff": FLAG,
        "snapshot": optional_record(
            {
                "dir": optional("string", minLength=1),
                "values": list_of(WORD),
                "axes": optional("object", additionalProperties=optional("array")),
                "exclude": list_of({"type": "object", "minProperties": 1}),
                "mask": list_of(WORD),
                "options": FLAG,
                "cases": {
                    "type": ["array", "object", "null"],
                    "items": record({"name": WORD, **_SNAPSHOT_CASE}, "name"),
                    "additionalProperties": optional_record(_SNAPSHOT_CASE),
                },
                "kubeVersion": TEXT,
                "apiVersions": list_of(WORD),
            }
        ),
    }
)


@dataclass(frozen=True)
class Config:
    """The settings in chartgen.yaml.

    Paths are relative to the file's folder.
    """

    values_key: str = "gpu"
    profiles: tuple[str, ...] = DEFAULT_PROFILES
    vendors_dirs: tuple[str, ...] = ()
    templates: tuple[str, ...] = ()
    snapshot: Map = field(default_factory=dict)
    hide_values: bool = False  # Take the GPU block out of `.Values` while GPU access is off.
    names_profiles: bool = False  # The file has the key `profiles`.
    is_bare: bool = False  # The file has only keys that a chart can have without being attached.
    style: str = WRAP  # INLINE edits a workload's template, and WRAP post-processes its output.
    is_from_manifests: bool = False  # Not a key of the file: the chart has a chartgen-base.lock.
    offers: tuple[Map, ...] = ()  # Sets of GPU values that are compiled into the chart.
    is_minimal: bool = False  # Leave out DRA, platforms, RuntimeClass creation and the OpenCL file.
    workload_kinds: tuple[Map, ...] = ()  # Custom resources that chartgen does not know.
    kinds: tuple[str, ...] = ()  # Workload kinds that the chart renders but no template names.
    schema: bool = True
    version: str = API_VERSION
    workloads: dict[str, Map] = field(default_factory=dict)  # The selected workloads, by key.
    # If `attach --adopt` took over the chart's existing GPU block, the settings that the block had.
    adopted_keys: tuple[str, ...] | None = None
    aliases: dict[str, str] = field(default_factory=dict)  # From a values path to its setting.
    is_library: bool = False  # This chart holds the GPU templates and profiles for other charts.
    library: str = ""  # The folder of the library that holds this chart's GPU templates.
    library_repository: str = ""  # Where Helm gets that library, if not from its folder.
    comment_style: str = ""  # If set, values.yaml also lists the settings that have no default.
    # Each entry says: if the value at `when` equals `is`, give the setting `set` the value `to`.
    value_aliases: tuple[Map, ...] = ()
    project: Project = NO_PROJECT  # From the nearest chartgen.yaml with `project`, maybe this file.

    @property
    def per_workload(self) -> list[str]:
        """The keys of `perWorkload`. A chart with one entry in `workloads` has no such keys."""
        return list(self.workloads) if len(self.workloads) > 1 else []

    @property
    def is_inline(self) -> bool:
        return self.style == INLINE

    @property
    def is_adopted(self) -> bool:
        return self.adopted_keys is not None or bool(self.aliases)

    def available_profiles(
        self, root: Path, folders: Iterable[str | Path] = ()
    ) -> dict[str, Profile]:
        """Load every profile that the chart at `root` can have. Profiles in `folders` win."""
        library = Path(os.path.normpath(root.resolve() / self.library))
        library_config = load_config(library) if self.library else None
        if library_config:
            library_folders = [library / folder for folder in library_config.vendors_dirs]
            return load_profiles(library_folders, self.project)
        chart_folders = [root / folder for folder in self.vendors_dirs]
        return load_profiles([*chart_folders, *folders], self.project)

    def path_of(self, setting: str) -> tuple[str, ...]:
        """Give the path in the values of a setting, such as `vendor` or `nvidia.resourceName`."""
        alias = next((path for path, meant in self.aliases.items() if meant == setting), None)
        return tuple((alias or f"{self.values_key}.{setting}").split("."))

    @property
    def key_path(self) -> tuple[str, ...]:
        return tuple(self.values_key.split("."))

    @property
    def snapshot_dir(self) -> str:
        return str(self.snapshot.get("dir") or "snapshots")


def load_config(folder: Path) -> Config | None:
    """Read the chartgen.yaml in `folder`, or return None if there is none."""
    path = folder / FILE
    return parse_config(read_text(path), str(path)) if path.exists() else None


def parse_config(text: str, file: str) -> Config:
    data = load_stored(text, file, SCHEMA)
    # Nulls are meaningful inside `offers` and `snapshot`, so read both before nulls are dropped.
    offers = tuple(data.get("offers") or ())
    snapshot = {k: v for k, v in (data.get("snapshot") or {}).items() if v is not None}
    data = without_nulls(data)
    return Config(
        values_key=data.get("valuesKey", "gpu"),
        profiles=tuple(data.get("profiles", DEFAULT_PROFILES)),
        vendors_dirs=tuple(data.get("vendorsDirs", ())),
        templates=tuple(data.get("templates", ())),
        snapshot=snapshot,
        hide_values=data.get("hideValuesWhenOff", False),
        names_profiles="profiles" in data,
        is_bare=data.keys() <= {"apiVersion", "snapshot", "project"},
        style=data.get("style", WRAP),
        offers=offers,
        is_minimal=data.get("minimal", False),
        workload_kinds=tuple(data.get("workloadKinds", ())),
        kinds=tuple(data.get("kinds", ())),
        schema=data.get("schema", True),
        version=data["apiVersion"],
        workloads=data.get("workloads", {}),
        adopted_keys=tuple(data["adoptedKeys"]) if "adoptedKeys" in data else None,
        aliases=data.get("aliases", {}),
        is_library=data.get("isLibrary", False),
        library=data.get("library", ""),
        library_repository=data.get("libraryRepository", ""),
        comment_style=data.get("commentStyle", ""),
        value_aliases=tuple(data.get("valueAliases", ())),
    )


def load_stored(text: str, file: str, schema: Map) -> Map:
    """Read and validate one of chartgen's files. The version is checked before anything else."""
    data = load_map(text, file)
    version = data.get("apiVersion")
    if version is None and not any(key.lower() == "apiversion" for key in data):
        remedy = f"Add `apiVersion: {API_VERSION}`."
        problem = "apiVersion is missing"
        raise ChartgenError("invalid-config", Place(file, 1), problem=problem, remedy=remedy)
    if version not in (*OLD_VERSIONS, API_VERSION, None):
        place = Place(file, key="apiVersion")
        known = f"{', '.join(OLD_VERSIONS)} and {API_VERSION}"
        raise ChartgenError("unknown-api-version", place, found=version, known=known)
    if version in OLD_VERSIONS:
        data = without_old_keys(data)
    validate(data, schema, [file_layer(data, file, text)], code="invalid-config")
    return data
