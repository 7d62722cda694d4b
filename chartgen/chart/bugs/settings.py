"""Cut a trial into single settings, and find the fewest that show a symptom."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from chartgen.chart.search.setups import APIS, UPGRADE
from chartgen.helm.scratch import Trial
from chartgen.tree.overlay import merge
from chartgen.tree.paths import KeyPath, Map, nest


class Setting(NamedTuple):
    """One value. A map that the defaults do not spell out stays whole, as a list does."""

    path: KeyPath
    value: Any

    @property
    def is_switch(self) -> bool:
        return isinstance(self.value, bool)

    @property
    def renames(self) -> bool:
        return bool(re.fullmatch("(name|fullname|namespace)Override", str(self.path[-1])))

    @property
    def imagines_another_cluster(self) -> bool:
        """Say whether it tells the chart of another version, as kubeVersionOverride does."""
        return bool(
            re.search("(?i)kube(rnetes)?(target)?Version|apiVersions?(Override|')", str(self.path))
        )


def settings_in(trial: Trial, defaults: Map) -> list[Setting]:
    found = list(_settings(trial.values, defaults, ()))
    found += (Setting((*APIS, name), True) for name in trial.api_versions)
    return [*found, Setting(UPGRADE, True)] if trial.is_upgrade else found


def _settings(values: Map, defaults: Map, path: KeyPath) -> Iterator[Setting]:
    for key, value in values.items():
        default = defaults.get(key)
        if value and default and isinstance(value, dict) and isinstance(default, dict):
            yield from _settings(value, default, (*path, key))
        elif value != default or type(value) is not type(default):
            yield Setting((*path, key), value)


def with_only(trial: Trial, settings: Sequence[Setting]) -> Trial:
    """Give a trial like this one, with these settings in place of its own."""
    values = merge(nest(map(str, each.path), each.value) for each in settings)
    return replace(
        trial,
        api_versions=tuple(values.pop(APIS[0], ())),
        is_upgrade=bool(values.pop(UPGRADE[0], False)),
        kube_version="",
        values=values,
    )


def fewest(settings: list[Setting], shows: Callable[[list[Setting]], bool]) -> list[Setting]:
    """Give settings of which none can go, by halving. All of them together must show it.

    The earlier a setting stands, the sooner it is tried.
    """

    def needed(kept: list[Setting], has_grown: bool, rest: list[Setting]) -> list[Setting]:
        if has_grown and shows(kept):
            return []
        if len(rest) <= 1:
            return rest
        first, second = rest[: len(rest) // 2], rest[len(rest) // 2 :]
        of_second = needed([*kept, *first], True, second)
        return [*needed([*kept, *of_second], bool(of_second), first), *of_second]

    return needed([], True, settings)
