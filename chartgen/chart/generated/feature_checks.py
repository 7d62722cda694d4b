"""Refuse a chart's values and profiles where they need a feature that the chart leaves out."""

from collections.abc import Iterator, Mapping, Sequence

from chartgen.diagnostics import ChartgenError, Place
from chartgen.settings.config import Config
from chartgen.settings.features import FEATURES, left_out
from chartgen.settings.profiles import Profile
from chartgen.settings.validate import Layer, place_of
from chartgen.tree.paths import KeyPath, Map


def check_features(block: Map, config: Config, layers: Sequence[Layer]) -> None:
    """Check the GPU block of values.yaml."""
    needs = left_out(config.features)
    for path, word in _words(block, config):
        if word in needs:
            place = place_of(layers, (*config.key_path, *path))
            raise ChartgenError("feature-left-out", place, what=f"'{word}'", feature=needs[word])


def check_profiles(profiles: Mapping[str, Profile], config: Config, place: Place) -> None:
    """Refuse a profile that would silently lose part of what it gives a pod."""
    for name, profile in profiles.items():
        for key, feature in left_out(config.features).items():
            if profile.data.get(key) and not FEATURES[feature].on_request:
                what = f"the profile {name}, with its key '{key}',"
                raise ChartgenError("feature-left-out", place, what=what, feature=feature)


def _words(block: Map, config: Config) -> Iterator[tuple[KeyPath, str]]:
    """List the keys and access modes in the settings, the profiles and the targets."""
    parts: list[tuple[KeyPath, Map]] = [((), block)]
    parts += (((name,), block.get(name) or {}) for name in config.profiles)
    parts += ((("targets", index), each) for index, each in enumerate(block.get("targets") or ()))
    parts += ((("perWorkload", k), v or {}) for k, v in (block.get("perWorkload") or {}).items())
    for path, part in parts:
        for key, value in part.items():
            if path or key not in config.profiles:
                yield (*path, key), value if key == "access" else key
