"""Split the input of a render into single values, and find the fewest that still show a fault.

That input is a Trial. `{"ingress": {"enabled": True}}` gives the setting `ingress.enabled=true`.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from chartgen.chart.search.input_tree import APIS, UPGRADE, paths_with_parents
from chartgen.chart.search.samples import Samples
from chartgen.helm.scratch import Trial
from chartgen.tree.overlay import merge
from chartgen.tree.paths import KeyPath, Map, nest

_VERSION_OVERRIDE = re.compile("(?i)kube(rnetes)?(target)?Version|apiVersions?(Override|')")


class Setting(NamedTuple):
    """One value at a path. A list is one setting, and so is a map of the user's own keys."""

    path: KeyPath
    value: Any

    @property
    def is_switch(self) -> bool:
        return isinstance(self.value, bool)

    @property
    def is_name_override(self) -> bool:
        is_override = re.fullmatch("(name|fullname|namespace)Override", str(self.path[-1]))
        return bool(is_override) or self.path == ("namespace",)

    @property
    def is_under_existing(self) -> bool:
        """Whether it is a key of a map such as `existingSecret`."""
        return len(self.path) > 1 and str(self.path[-2]).startswith("existing")

    @property
    def overrides_cluster_version(self) -> bool:
        """Whether it overrides the Kubernetes or API version, like kubeVersionOverride."""
        return bool(_VERSION_OVERRIDE.search(str(self.path)))


ShowsSymptom = Callable[[list[Setting]], bool]


def settings_in(trial: Trial, samples: Samples) -> list[Setting]:
    """List what a trial changes: its values, its extra APIs, and whether it is an upgrade."""
    settings = list(_changed_values(trial.values, (), samples))
    settings += [Setting((*APIS, name), True) for name in trial.api_versions]
    if trial.is_upgrade:
        settings.append(Setting(UPGRADE, True))
    return settings


def _changed_values(values: Map, above: KeyPath, samples: Samples) -> Iterator[Setting]:
    for key, value in values.items():
        path = (*above, key)
        default = samples.default(path)
        if value and isinstance(value, dict) and _is_a_group(path, samples):
            yield from _changed_values(value, path, samples)
        elif value != default or type(value) is not type(default):
            yield Setting(path, value)


def _is_a_group(path: KeyPath, samples: Samples) -> bool:
    """Say whether a map holds separate options: it has defaults, or templates read it by key."""
    default = samples.default(path)
    if default:
        return isinstance(default, dict)
    return samples.is_read_by_key(path) and not samples.is_used_whole(path)


def with_only(trial: Trial, settings: Sequence[Setting]) -> Trial:
    """Copy a trial, with these settings in place of its own."""
    values = merge(nest(map(str, each.path), each.value) for each in settings)
    return replace(
        trial,
        api_versions=tuple(values.pop(APIS[0], ())),
        is_upgrade=bool(values.pop(UPGRADE[0], False)),
        kube_version="",
        values=values,
    )


def read_among(settings: Sequence[Setting], read: Collection[KeyPath]) -> list[Setting]:
    """Keep the settings that matter to a template which reads these paths."""
    with_parents = paths_with_parents(read)
    return [each for each in settings if each.path in with_parents or each.path[:-1] in read]


def fewest(settings: list[Setting], shows: ShowsSymptom) -> list[Setting]:
    """Reduce settings that show a symptom to a subset in which each one is needed.

    This works by halving the list. Earlier settings are tried first, so put the likeliest there.
    """

    def needed(kept: list[Setting], has_grown: bool, rest: list[Setting]) -> list[Setting]:
        """Return the part of `rest` that must be added to `kept` to show the symptom.

        `has_grown` is false if `kept` alone is already known not to show it.
        """
        if has_grown and shows(kept):
            return []
        if len(rest) <= 1:
            return rest
        middle = len(rest) // 2
        first, second = rest[:middle], rest[middle:]
        from_second = needed([*kept, *first], True, second)
        from_first = needed([*kept, *from_second], bool(from_second), first)
        return [*from_first, *from_second]

    return needed([], True, settings)
