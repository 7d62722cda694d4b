"""Find the file or flag that set each GPU setting, for `render --explain`."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from chartgen.files import bundled
from chartgen.settings.profiles import Profile
from chartgen.settings.schema import EXTRA_KEYS
from chartgen.settings.settings import UserValues, split_key
from chartgen.settings.types import Settings
from chartgen.settings.validate import Layer, place_of
from chartgen.tree.paths import KeyPath, dig, dotted, without_nulls

_CATALOGUES = ("platforms", "models", "modelLabels")  # Look-up tables, which are not shown.
_EXTRA_KEY_OF = {listed: extra for extra, listed in EXTRA_KEYS.items()}


class Origin(NamedTuple):
    """One effective value, or one entry of a list, and the layer that gave it."""

    key: str
    value: Any
    layer: str


class _LayerSection(NamedTuple):
    """The part of a file or flag (a layer) that stands at `path`."""

    layer: Layer
    path: tuple[str, ...] = ()
    platform: str = ""


def origins(
    settings: Settings,
    user: UserValues,
    profiles: Mapping[str, Profile],
    key: str,
    vendors: Sequence[str],
) -> Iterator[Origin]:
    """Yield the origin of each setting, and then of each value in these vendors' profiles."""
    root = split_key(key)
    yield from _walk(settings.block, [_LayerSection(layer, root) for layer in user.layers], root)
    for vendor in vendors:
        if vendor not in settings.profiles:
            continue
        path = (*root, vendor)
        sections = _profile_sections(settings, profiles[vendor], vendor)
        platform_path = (*path, "platforms", settings.platform)
        for layer in user.layers:
            sections.append(_LayerSection(layer, platform_path, settings.platform))
        sections += [_LayerSection(layer, path) for layer in user.layers]
        shown = {k: v for k, v in settings.profiles[vendor].items() if k not in _CATALOGUES}
        yield from _walk(shown, sections, path)


def _profile_sections(settings: Settings, profile: Profile, vendor: str) -> list[_LayerSection]:
    """List the places that can set a profile's keys, so that a later one wins.

    The profile's files come first, then their sections for the platform, and last the changes of a
    platform that the team defines.
    """
    sections = [_LayerSection(layer) for layer in profile.layers]
    for layer in profile.layers:
        sections.append(_LayerSection(layer, ("platforms", settings.platform), settings.platform))
    platform_name = settings.block["clusterPlatform"]
    if platform_name in profile.team_platforms:
        for layer in profile.team_platforms[platform_name].layers_for(vendor):
            sections.append(_LayerSection(layer, (), platform_name))
    return sections


def _walk(
    tree: Mapping[str, Any],
    sections: Sequence[_LayerSection],
    root: KeyPath,
    path: tuple[str, ...] = (),
) -> Iterator[Origin]:
    for key, value in tree.items():
        here = (*path, key)
        if value and isinstance(value, dict):
            yield from _walk(value, sections, root, here)
        elif value and isinstance(value, list):
            for index, entry in enumerate(value):
                layer = _layer_that_set(sections, here, entry)
                yield Origin(dotted((*root, *here, index)), entry, layer)
        else:
            yield Origin(dotted((*root, *here)), value, _layer_that_set(sections, here, value))


def _layer_that_set(sections: Sequence[_LayerSection], path: tuple[str, ...], value: Any) -> str:
    """Name the last layer that has this value, or this entry in its list."""
    for section in reversed(sections):
        for key_path in (path, (_EXTRA_KEY_OF.get(path[0], path[0]), *path[1:])):
            given = dig(section.layer.data, *section.path, *key_path)
            if given == value or (isinstance(given, list) and value in without_nulls(given)):
                return _describe(section, (*section.path, *key_path))
    return "the default"


def _describe(section: _LayerSection, path: KeyPath) -> str:
    layer = section.layer
    file = Path(str(layer.place.file))
    if file.parent == bundled.VENDORS:
        where = f"the shipped profile {file.stem}"
    else:
        place = place_of([layer], path) if layer.text else layer.place
        where = str(place._replace(key=None))
    return f"the platform {section.platform}, in {where}" if section.platform else where
