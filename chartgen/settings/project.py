"""Read `project` in a chartgen.yaml: the settings that a team's commands and charts share."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from chartgen.diagnostics import ChartgenError, Diagnostic, Place, suggest
from chartgen.kube.names import LABEL
from chartgen.settings.platforms import AUTO, platform_names
from chartgen.settings.schema import LAYER
from chartgen.settings.schema_parts import TEXT, WORD, list_of, optional, optional_record
from chartgen.settings.validate import Layer, place_of
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, without_nulls

_ALL_VENDORS = "allVendors"
PART_CATEGORIES = (
    "labels",
    "instanceTypes",
    "zones",
    "resources",
    "storageClasses",
    "csiDrivers",
    "hostPaths",
    "apiGroups",
    "ingressClasses",
    "annotations",
    "variables",
    "addresses",
    "metrics",
)
_PARTS = optional_record(
    dict.fromkeys(PART_CATEGORIES, optional("object", additionalProperties=TEXT))
)
_PLATFORM = {
    "type": "object",
    "properties": {"extends": TEXT, "ownParts": _PARTS},
    "additionalProperties": LAYER,
}
SCHEMA = optional_record(
    {
        "requiredVersion": TEXT,
        "gpu": optional("object"),
        "vendorsDirs": list_of(WORD),
        "platforms": optional("object", additionalProperties=_PLATFORM),
        "starter": TEXT,
        "templatesDir": TEXT,
        "exclude": list_of(WORD),
        "ignore": list_of(WORD),
    }
)


class TeamPlatform(NamedTuple):
    """A platform that a team defines for one of its clusters."""

    base: str  # The shipped platform at the base of its `extends` chain, or "".
    layers: tuple[tuple[str, Layer], ...]  # Changes to profiles, by vendor. Later ones win.
    parts: Map = {}  # Its labels, zones and so on, as in platform_parts.yaml.  # noqa: RUF012

    def layers_for(self, vendor: str) -> list[Layer]:
        return [layer for name, layer in self.layers if name in (_ALL_VENDORS, vendor)]


class Project(NamedTuple):
    """The project's settings. Paths are absolute, or relative to the current folder."""

    file: Layer | None = None
    vendors_dirs: tuple[Path, ...] = ()
    platforms: Mapping[str, TeamPlatform] = {}
    starter: Path | None = None
    templates_dir: Path | None = None
    exclude: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """The path of the project's file, or "" without one."""
        return str(self.file.place.file) if self.file else ""

    def excludes(self, path: Path) -> bool:
        """Say whether a pattern of `exclude` matches a file or folder. `**` crosses folders."""
        return matches_any_glob(self.exclude, path, Path(self.name).parent)

    def check_vendors(self, vendors: Collection[str]) -> None:
        """Refuse a platform's layer for a vendor that has no profile, as it would do nothing."""
        for platform in self.platforms.values():
            for name, layer in platform.layers:
                if name not in (_ALL_VENDORS, *vendors):
                    problem = f"there is no profile '{name}'"
                    remedy = suggest(name, [_ALL_VENDORS, *vendors])
                    raise ChartgenError(
                        "invalid-config", layer.place, problem=problem, remedy=remedy
                    )


NO_PROJECT = Project()


def project_from(file: Layer) -> Project:
    """Read `project` from a chartgen.yaml that has passed its schema."""
    given = file.data["project"] or {}
    data, project_dir = without_nulls(given), Path(str(file.place.file)).parent
    _check_version(data.get("requiredVersion", ""), _place(file, "requiredVersion"))
    platforms = {}
    for name in data.get("platforms", ()):
        platforms[name] = _platform(name, given["platforms"], file)
    return Project(
        file=file,
        vendors_dirs=tuple(project_dir / folder for folder in data.get("vendorsDirs", ())),
        platforms=platforms,
        starter=project_dir / data["starter"] if data.get("starter") else None,
        templates_dir=project_dir / data["templatesDir"] if data.get("templatesDir") else None,
        exclude=tuple(data.get("exclude", ())),
        ignore=tuple(data.get("ignore", ())),
    )


def _place(file: Layer, *path: str) -> Place:
    return place_of([file], ("project", *path))


def _check_version(wanted: str, place: Place) -> None:
    if not wanted:
        return
    from importlib.metadata import version

    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        allowed = SpecifierSet(wanted)
    except InvalidSpecifier:
        problem, remedy = f"'{wanted}' is not a version range", 'Write it as ">=0.2,<0.3".'
        raise ChartgenError("invalid-config", place, problem=problem, remedy=remedy) from None
    if not allowed.contains(version("chartgen"), prereleases=True):
        raise ChartgenError("wrong-version", place, wanted=wanted, found=version("chartgen"))


def _platform(name: str, platforms: Map, file: Layer) -> TeamPlatform:
    """Build one of the team's platforms, with everything that it extends."""
    if name in (AUTO, *platform_names()) or not re.fullmatch(LABEL, name):
        problem = f"'{name}' is a reserved or invalid platform name"
        remedy = "Use a new DNS label. To build on a shipped platform, put it in `extends`."
        raise ChartgenError(
            "invalid-config", _place(file, "platforms", name), problem=problem, remedy=remedy
        )
    chain = [name]  # The team's platforms, each extended by the next.
    base = platforms[name].get("extends") or ""
    while base and base not in platform_names():
        place = _place(file, "platforms", chain[0], "extends")
        if base in chain:
            problem = f"'{chain[0]}' and '{base}' extend each other"
            remedy = "Remove one of the `extends`."
            raise ChartgenError("invalid-config", place, problem=problem, remedy=remedy)
        if base not in platforms:
            problem = f"there is no platform '{base}'"
            remedy = suggest(base, [*platform_names(), *platforms])
            raise ChartgenError("invalid-config", place, problem=problem, remedy=remedy)
        chain.insert(0, base)
        base = platforms[base].get("extends") or ""
    layers: list[tuple[str, Layer]] = []
    for link in chain:
        layers.extend(_layers(link, platforms[link], file))
    parts = merge(platforms[link].get("ownParts") or {} for link in chain)
    return TeamPlatform(
        base, tuple(layers), {category: names for category, names in parts.items() if names}
    )


def _layers(name: str, platform: Map, file: Layer) -> Iterator[tuple[str, Layer]]:
    """Yield a platform's layers by vendor. `allVendors` is first, so that a vendor's wins."""
    vendors = platform.keys() - {"extends", "ownParts"}
    for vendor in sorted(vendors, key=lambda key: (key != _ALL_VENDORS, key)):
        yield vendor, Layer(platform[vendor] or {}, _place(file, "platforms", name, vendor))


def matches_any_glob(patterns: Sequence[str], path: Path, folder: Path) -> bool:
    """Say whether a file or folder matches any of the patterns, which are relative to `folder`."""
    if not patterns:
        return False
    name = f"{Path(os.path.relpath(path, folder)).as_posix()}/"
    return any(re.match(_glob_to_regex(pattern), name) for pattern in patterns)


def _glob_to_regex(pattern: str) -> str:
    """Make the regular expression for the paths that match `pattern`, and all paths below them."""
    wildcards = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    parts = re.split(r"(\*\*/?|[*?])", pattern.removeprefix("./").strip("/").removesuffix("/**"))
    return "".join(wildcards.get(part) or re.escape(part) for part in parts) + "/"


def not_ignored(
    diagnostics: Iterable[Diagnostic], codes: Iterable[str], project: Project
) -> list[Diagnostic]:
    """Drop the diagnostics whose code is in `codes` or in the project's `ignore`."""
    ignored = {*codes, *project.ignore}
    return [diagnostic for diagnostic in diagnostics if diagnostic.code not in ignored]
