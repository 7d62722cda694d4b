"""Say which layer gave each setting its value, for `render --explain`."""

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

_CATALOGUES = ("platforms", "models", "modelLabels")  # These say nothing about a pod by themselves.
_EXTRAS = {listed: extra for extra, listed in EXTRA_KEYS.items()}


class Origin(NamedTuple):
    """One effective value, or one entry of a list, and the layer that gave it."""

    key: str
    value: Any
    layer: str


class _Source(NamedTuple):
    """The part of a layer that stands at `path`."""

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
    """List the settings, and then the profiles of these vendors."""
    root = split_key(key)
    yield from _walk(settings.block, [_Source(each, root) for each in user.layers], root)
    for vendor in filter(settings.profiles.__contains__, vendors):
        profile, wanted = profiles[vendor], settings.block["clusterPlatform"]
        sources = [_Source(each) for each in profile.layers]
        sources += (
            _Source(e, ("platforms", settings.platform), settings.platform) for e in profile.layers
        )
        if wanted in profile.team_platforms:
            sources += (
                _Source(e, (), wanted) for e in profile.team_platforms[wanted].layers_for(vendor)
            )
        own = (*root, vendor)
        sources += (
            _Source(e, (*own, "platforms", settings.platform), settings.platform)
            for e in user.layers
        )
        sources += (_Source(each, own) for each in user.layers)
        shown = {k: v for k, v in settings.profiles[vendor].items() if k not in _CATALOGUES}
        yield from _walk(shown, sources, own)


def _walk(
    tree: Mapping[str, Any], sources: Sequence[_Source], root: KeyPath, path: tuple[str, ...] = ()
) -> Iterator[Origin]:
    for key, value in tree.items():
        here = (*path, key)
        if value and isinstance(value, dict):
            yield from _walk(value, sources, root, here)
        elif value and isinstance(value, list):
            for index, entry in enumerate(value):
                yield Origin(dotted((*root, *here, index)), entry, _giver(sources, here, entry))
        else:
            yield Origin(dotted((*root, *here)), value, _giver(sources, here, value))


def _giver(sources: Sequence[_Source], path: tuple[str, ...], value: Any) -> str:
    """Name the last layer that has this value, or this entry in its list."""
    for source in reversed(sources):
        for spelling in (path, (_EXTRAS.get(path[0], path[0]), *path[1:])):
            given = dig(source.layer.data, *source.path, *spelling)
            if given == value or (isinstance(given, list) and value in without_nulls(given)):
                return _name(source, (*source.path, *spelling))
    return "the default"


def _name(source: _Source, path: KeyPath) -> str:
    place = place_of([source.layer], path) if source.layer.text else source.layer.place
    file = Path(str(place.file))
    where = str(place._replace(key=None))
    if file.parent == bundled.VENDORS:
        where = f"the shipped profile {file.stem}"
    return f"the platform {source.platform}, in {where}" if source.platform else where
