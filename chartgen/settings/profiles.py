"""Load the vendor profiles: the YAML files that say what each vendor's devices need.

chartgen ships some in vendors/. A user's own folders can add to them, replace them or extend them.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic, suggest
from chartgen.files import bundled
from chartgen.files.reading import cannot_read, read_text
from chartgen.files.yaml import load_map
from chartgen.kube.names import LABEL
from chartgen.settings.layers import lay_over
from chartgen.settings.project import NO_PROJECT, Project, TeamPlatform
from chartgen.settings.schema import PROFILE, SETTING_NAMES
from chartgen.settings.schema_parts import WORD
from chartgen.settings.validate import Layer, file_layer, place_of, validate
from chartgen.tree.paths import Map, clone, dig, ensure, without_nulls

_EXTENDS = "extends"
_FIRST_COMMENT_SENTENCE = re.compile(r"# (?!--)(.*?)(?:\. |\.?\r?\n|\.?\Z)")
FILE_SCHEMA = {**PROFILE, "properties": {**PROFILE["properties"], _EXTENDS: WORD}}
# A profile that has none of these cannot bring a device into a pod.
_WAYS_TO_A_DEVICE = (
    "resourceName",
    "deviceClassName",
    "runtimeClassName",
    "volumes",
    "cdiAnnotation",
)


class Profile(NamedTuple):
    """A vendor's profile. `data` includes the profiles that it extends and the team's platforms."""

    data: Map
    text: str  # The text of the profile's file, without the files that it extends.
    layers: tuple[Layer, ...] = ()  # The files that `data` is merged from, with the base first.
    origin: str = ""  # The name of the profile at the base of the `extends` chain.
    team_platforms: Mapping[str, TeamPlatform] = {}
    warnings: tuple[Diagnostic, ...] = ()

    @property
    def summary(self) -> str:
        """The first sentence of the file's opening comment."""
        opening = _FIRST_COMMENT_SENTENCE.match(self.text)
        return opening[1] if opening else ""


def load_profiles(
    folders: Iterable[str | Path] = (), project: Project = NO_PROJECT
) -> dict[str, Profile]:
    """Load every profile by name: the shipped ones, then the project's, then those in `folders`.

    A later file replaces an earlier file of the same name, unless it `extends` that name.
    """
    # The tests validate the shipped profiles, so that a run need not.
    files = {name: [layer] for name, layer in _shipped().items()}
    for folder in _distinct_folders([*project.vendors_dirs, *folders]):
        for path in _files(folder):
            _check_name(path)
            layer = _read(path)
            validate(layer.data, FILE_SCHEMA, [layer])
            check_image_rules(layer.data.get("imageRules") or [], [layer])
            files.setdefault(path.stem, []).append(layer)
    project.check_vendors(files)
    profiles = {}
    for name in files:
        profiles[name] = _with_team_platforms(name, _resolve_extends(name, files), project)
    return profiles


def shipped_data(name: str) -> Map:
    """Return the profile of this name as chartgen ships it, or {} if it ships none."""
    return _shipped()[name].data if name in _shipped() else {}


def check_image_rules(
    rules: Sequence[Map], layers: Sequence[Layer], path: tuple[str, ...] = ()
) -> None:
    """Raise for an image rule that passes the schema but cannot work."""
    for number, rule in enumerate(rules):
        has_version = "*" in rule.get("tag", "*")
        if not (rule.get("newName") or rule.get("newTag")):
            problem, remedy = "this rule changes nothing", "Give it a newName or a newTag."
        elif not has_version and ("*" in rule.get("newTag", "") or "firstVersion" in rule):
            problem = "this rule needs a version, and its tag has none"
            remedy = "Put a * in its tag."
        else:
            continue
        place = place_of(layers, (*path, "imageRules", number))
        raise ChartgenError("invalid-values", place, problem=problem, remedy=remedy)


def team_platforms(profiles: Mapping[str, Profile]) -> Mapping[str, TeamPlatform]:
    """Give the team's own platforms, which are the same in every profile."""
    return next((profile.team_platforms for profile in profiles.values()), {})


def _distinct_folders(folders: Iterable[str | Path]) -> Iterable[Path]:
    return {Path(folder).resolve(): Path(folder) for folder in folders}.values()


def _resolve_extends(name: str, files: Mapping[str, list[Layer]]) -> Profile:
    """Follow `extends` from the last file of this name, and merge the files from the base up."""
    origin, index = name, len(files[name]) - 1
    layers = [files[name][index]]
    while base := layers[0].data.get(_EXTENDS):
        place = place_of(layers[:1], (_EXTENDS,))
        if base == origin:  # The file extends the previous file of the same name.
            index -= 1
        else:
            index = len(files.get(base, ())) - 1
        if index < 0:
            problem = f"there is no profile '{base}' to extend"
            raise ChartgenError(
                "invalid-profile", place, problem=problem, remedy=suggest(base, files)
            )
        if any(files[base][index] is visited for visited in layers):
            problem = f"'{origin}' and '{base}' extend each other"
            remedy = "Remove one of the `extends`."
            raise ChartgenError("invalid-profile", place, problem=problem, remedy=remedy)
        origin = base
        layers.insert(0, files[base][index])
    data = clone(layers[0].data)
    for layer in layers[1:]:
        data = _without_removed(lay_over(data, layer.data))
    replaces_earlier_file = origin == name and index > 0
    warnings = _warn_if_no_device(name, data, layers[0]) if replaces_earlier_file else ()
    return Profile(data, layers[-1].text, tuple(layers), origin, {}, warnings)


def _without_removed(data: Map) -> Map:
    """Drop `extends` and the nulls. Nulls under `platforms` stay until a platform is applied."""
    kept: Map = without_nulls({key: value for key, value in data.items() if key != _EXTENDS})
    return {**kept, "platforms": data["platforms"]} if "platforms" in kept else kept


def _warn_if_no_device(name: str, data: Map, replacement: Layer) -> tuple[Diagnostic, ...]:
    """Warn if a file replaces a shipped profile, and drops every way to get a device."""
    shipped = shipped_data(name)
    if any(map(shipped.get, _WAYS_TO_A_DEVICE)) and not any(map(data.get, _WAYS_TO_A_DEVICE)):
        return (diagnostic("profile-gives-no-device", replacement.place, vendor=name),)
    return ()


def _with_team_platforms(name: str, profile: Profile, project: Project) -> Profile:
    """Add each of the team's platforms to a profile's `platforms`, beside the shipped ones."""
    for key, platform in project.platforms.items():
        layer = dig(profile.data, "platforms", platform.base) or {}
        for team_layer in platform.layers_for(name):
            layer = lay_over(layer, team_layer.data)
        ensure(profile.data, "platforms")[key] = layer
    return profile._replace(team_platforms=project.platforms)


def pick(profiles: Mapping[str, Profile], names: Iterable[str], place: Place) -> dict[str, Profile]:
    """Pick the named profiles, in that order. Raises if one does not exist."""
    picked = {}
    for name in names:
        if name not in profiles:
            problem = f"there is no profile '{name}'"
            raise ChartgenError(
                "invalid-values", place, problem=problem, remedy=suggest(name, profiles)
            )
        picked[name] = profiles[name]
    return picked


@cache
def _shipped() -> dict[str, Layer]:
    return {path.stem: _read(path) for path in _files(bundled.VENDORS)}


def _files(folder: Path) -> Iterator[Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise cannot_read(folder, error) from None
    return (p for p in paths if p.suffix in (".yaml", ".yml") and not p.name.startswith("."))


def _read(path: Path) -> Layer:
    text = read_text(path)
    return file_layer(load_map(text, str(path)), str(path), text)


def _check_name(path: Path) -> None:
    if not re.fullmatch(LABEL, path.stem):
        problem = f"'{path.stem}' is not a DNS label"
    elif path.stem in SETTING_NAMES:
        problem = f"'{path.stem}' is the name of a setting"
    else:
        return
    raise ChartgenError("invalid-profile", Place(str(path)), problem=problem)
