"""Work out the GPU settings for a run, from `-f` files, `--set` flags and the vendors' profiles.

The files and flags merge as in Helm. Each is also kept as a `Layer`, so that an error can name it.
The GPU settings are under one key of the values, which is `gpu` unless --values-key says otherwise.
They override the profiles: the YAML files that say what each vendor's devices need.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, cast

from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic, nearest
from chartgen.files.reading import read_text
from chartgen.files.yaml.documents import load_maps
from chartgen.settings.layers import lay_over
from chartgen.settings.platforms import AUTO
from chartgen.settings.profiles import Profile, check_image_rules, team_platforms
from chartgen.settings.project import Project
from chartgen.settings.schema import DEFAULTS, EXTRA_KEYS, SETTING_NAMES, gpu_schema
from chartgen.settings.set_flag import SET_FLAGS, apply_set
from chartgen.settings.types import GpuBlock, ProfileData, Settings
from chartgen.settings.validate import Layer, validate
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, dig, nest, without_nulls

KEY_PATTERN = r"[A-Za-z_][-A-Za-z0-9_]*(\.[A-Za-z_][-A-Za-z0-9_]*)*"


class UserValues(NamedTuple):
    """What the user gave, merged, and the layers that it came from."""

    merged: Map
    layers: list[Layer]
    flags: Sequence[str] = ()  # The command-line arguments that set these values, if any.

    def with_layer(self, layer: Layer) -> "UserValues":
        """Add a layer that wins over these values."""
        return self._replace(merged=merge([self.merged, layer.data]), layers=[*self.layers, layer])

    def over(self, layer: Layer) -> "UserValues":
        """Add a layer below these values, so that they win over it."""
        return self._replace(merged=merge([layer.data, self.merged]), layers=[layer, *self.layers])


def split_key(key: str, place: Place | None = None) -> tuple[str, ...]:
    """Split a values key such as `agent.gpu` at its dots. Raise if it is malformed."""
    if not re.fullmatch(KEY_PATTERN, key):
        raise ChartgenError(
            "invalid-option",
            place or Place("--values-key"),
            problem=f"'{key}' is not a values key",
            remedy="Give names with dots between them, such as agent.gpu.",
        )
    return tuple(key.split("."))


def read_values(
    files: Iterable[str | Path] = (), sets: Mapping[str, Iterable[str]] | None = None
) -> UserValues:
    """Merge the `-f` files, and then apply `sets` in Helm's order.

    `sets` maps `--set`, `--set-json` and the like to their arguments.
    """
    layers = []
    for file in files:
        for document in load_maps(read_text(Path(file)), str(file)):
            layers.append(Layer(document.data, document.place, document.body))
    merged = merge(layer.data for layer in layers)
    for flag in SET_FLAGS:
        for text in (sets or {}).get(flag, ()):
            layers.append(Layer(apply_set(merged, text, flag), Place(flag)))
    return UserValues(merged, layers)


def with_project(user: UserValues, project: Project, key: str) -> UserValues:
    """Add the project's GPU settings as defaults, which the user's values override."""
    if not project.file:
        return user
    settings = dig(project.file.data, "project", "gpu")
    if not settings:
        return user
    moved = (split_key(key), ("project", "gpu"))
    return user.over(project.file._replace(data=nest(split_key(key), settings), moved=moved))


def resolve(
    user: UserValues,
    profiles: Mapping[str, Profile],
    key: str,
    recognise: Callable[[], str] = lambda: "",
) -> Settings:
    """Give the validated `gpu` block, without nulls, and with the platform applied to the profiles.

    GPU access is on unless the user says otherwise. `recognise` names the platform for `auto`.
    """
    path, platforms_of_team = split_key(key), team_platforms(profiles)
    given = dig(user.merged, *path)
    if given is not None:
        validate(given, gpu_schema(list(profiles), platforms_of_team), user.layers, path)
    empty_blocks: Map = {name: {} for name in profiles}
    defaults = {**DEFAULTS, "enabled": True, **empty_blocks}
    block = dig(merge([nest(path, defaults), user.merged]), *path)
    # As in a chart, a null setting gets its default, but a null `vendor` becomes an error later.
    settings = {**DEFAULTS, "vendor": "", **without_nulls(block or {})}
    platform = settings["clusterPlatform"]
    if platform == AUTO and settings["enabled"]:
        platform = recognise()
    merged_profiles = {}
    for name, profile in profiles.items():
        # A vendor's block moves out of the settings and into its profile.
        if settings.pop(name, None) is not None:
            data = on_platform(profile.data, block[name], platform, settings["createRuntimeClass"])
            merged_profiles[name] = _with_extras(data)
    set_by_user = {name: list(dig(given, name) or ()) for name in profiles}
    set_by_user[""] = list(given or ())
    base = platforms_of_team[platform].base if platform in platforms_of_team else platform
    for name, merged_profile in merged_profiles.items():
        if "imageRules" in set_by_user[name]:
            check_image_rules(merged_profile.get("imageRules", []), user.layers, (*path, name))
    return Settings(cast(GpuBlock, settings), base, merged_profiles, set_by_user, platforms_of_team)


def on_platform(profile: Map, overrides: Map, platform: str, keeps_runtime_class: bool) -> Map:
    """Apply a platform's changes to a profile, and then the user's `overrides` for the vendor.

    With `keeps_runtime_class`, the platform does not change the profile's runtimeClassName.
    """
    if changes := _platform_changes(profile, overrides, platform, keeps_runtime_class):
        profile = lay_over(profile, changes)
    if overrides:
        profile = merge([profile, overrides])
    result: Map = without_nulls(profile)
    return result


def _platform_changes(
    profile: Map, overrides: Map, platform: str, keeps_runtime_class: bool
) -> Map:
    """Return what a platform changes in a profile. The user can cancel a change with null."""
    platforms = [
        {"platforms": source["platforms"]}
        for source in (profile, overrides)
        if "platforms" in source
    ]
    changes = dig(merge(platforms), "platforms", platform) or {}
    users_changes = dig(overrides, "platforms", platform) or {}
    dropped = [key for key, value in users_changes.items() if value is None]
    if keeps_runtime_class:
        dropped.append("runtimeClassName")
    return {key: value for key, value in changes.items() if key not in dropped}


def _with_extras(profile: Map) -> ProfileData:
    """Put the entries of each key such as extraEnv at the start of its list."""
    for extra, listed in EXTRA_KEYS.items():
        if extra in profile:
            profile[listed] = [*profile.pop(extra), *profile.get(listed, ())]
    return cast(ProfileData, profile)


def check_roots(layers: Sequence[Layer], vendors: Iterable[str], key: str) -> list[Diagnostic]:
    """Refuse or warn about values that are not under the values key.

    Values that miss the values key would otherwise be ignored without a word.
    """
    path = split_key(key)
    gpu_keys = {*SETTING_NAMES, *vendors}
    for layer in _without_the_key(layers, path):
        if guess := _misspelt_root(layer.data, path):
            remedy = f"Write '{key}', or name the other key with --values-key."
            problem = f"'{guess}' is not the values key '{key}'"
            raise ChartgenError("invalid-values", layer.place, problem=problem, remedy=remedy)
        strays = [name for name in layer.data if name in gpu_keys]
        # A chart's own values may well have a top-level `enabled` among their other keys.
        is_charts_switch = strays == ["enabled"] and len(layer.data) > 1
        if strays and not is_charts_switch:
            raise ChartgenError("missing-values-root", layer.place, name=strays[0], key=key)
    return unused_layers(layers, key)


def unused_layers(layers: Sequence[Layer], key: str) -> list[Diagnostic]:
    """Warn about each file or flag that has nothing under the values key."""
    unused = _without_the_key(layers, split_key(key))
    return [diagnostic("values-unused", layer.place, key=key) for layer in unused]


def _without_the_key(layers: Sequence[Layer], path: tuple[str, ...]) -> Iterator[Layer]:
    for layer in layers:
        parent = dig(layer.data, *path[:-1])
        if layer.data and not (isinstance(parent, dict) and path[-1] in parent):
            yield layer


def _misspelt_root(data: Map, path: tuple[str, ...]) -> str | None:
    """Find a key that looks like a misspelling of the values key, and give its dotted path."""
    parent = dig(data, *path[:-1])
    if not isinstance(parent, dict):
        return None
    for name, value in parent.items():
        holds_settings = isinstance(value, dict) and value and set(value) <= set(SETTING_NAMES)
        if name.lower() == path[-1].lower() or (holds_settings and nearest(name, path[-1:])):
            return ".".join((*path[:-1], name))
    return None
