"""Vary the widest cases in ways that no branch asks for, and that users do give."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from chartgen.chart.bugs.settings import Setting, settings_in, with_only
from chartgen.chart.search.samples import Samples
from chartgen.helm.scratch import Trial
from chartgen.tree.paths import KeyPath

LONGEST_RELEASE = "a-release-with-the-longest-name-that-helm-allows-abcd"
_WORD = re.compile(r"[a-z/][-a-z0-9./_]*|my-.*")
_HOST = re.compile("(?i)host(name)?s?$")
_TEXT_KEYS = re.compile("(?i)(password|token|value)$")
_LOOKS_LIKE_A_NUMBER = "1e3"
_STAY_AS_THEY_ARE = re.compile(
    "(?i)type|kind|protocol|operator|effect|policy|version|scheme|action"
)

Probe = Callable[[Samples, list[Setting]], Iterator[Setting]]


def filled(samples: Samples, settings: list[Setting]) -> Iterator[Setting]:
    """Put an entry into each empty map and list that a template reads."""
    for path in samples.paths():
        if samples.default(path) in ({}, []) and _is_free(path, settings):
            yield from (Setting(path, each.value) for each in samples.of(path)[:1])


def doubled(samples: Samples, settings: list[Setting]) -> Iterator[Setting]:
    """Give a second entry to each list and map of one over which a template loops."""
    for path, value in _values(samples, settings):
        if samples.is_looped_over(path) and isinstance(value, list | dict) and len(value) == 1:
            second = _another(value)
            yield Setting(path, value + second if isinstance(value, list) else value | second)


def unusual_texts(samples: Samples, settings: list[Setting]) -> Iterator[Setting]:
    """Give hosts a wildcard, and free texts one that YAML reads as a number unless it is quoted."""
    for path, value in _values(samples, settings):
        is_dumped = samples.is_dumped(path)
        if not is_dumped and (unusual := _unusual(value, path, samples)) != value:
            yield Setting(path, unusual)


def nulls(samples: Samples, settings: list[Setting]) -> Iterator[Setting]:
    """Remove each default that a template prints as a whole, such as a security context."""
    for path in samples.paths():
        is_whole = samples.is_dumped(path) and not samples.is_looked_into(path)
        if is_whole and samples.is_kubernetes_map(path) and samples.default(path):
            yield from [Setting(path, None)] if _is_free(path, settings) else []


def renamed(samples: Samples, settings: list[Setting]) -> Iterator[Setting]:
    """Set each override of a name or of the namespace, which one object may fail to follow."""
    for path in samples.paths():
        if Setting(path, "").renames and not samples.default(path) and _is_free(path, settings):
            yield Setting(path, "-".join(["other", *map(str, path)]).lower())


def probed(probe: Probe, trial: Trial, samples: Samples) -> tuple[list[Setting], list[Setting]]:
    """Give a trial's own settings, and those that a probe adds and the schema allows."""
    own = settings_in(trial, samples.usual)
    return own, [each for each in probe(samples, own) if samples.schema.allows(*each)]


def with_more(trial: Trial, own: list[Setting], more: list[Setting]) -> Trial:
    replaced = {each.path for each in more}
    return with_only(trial, [*(each for each in own if each.path not in replaced), *more])


def with_longest_name(trial: Trial) -> Trial:
    """Leave out the overrides, which would hide the release's name."""
    values = {key: value for key, value in trial.values.items() if not key.endswith("ameOverride")}
    return replace(trial, release=LONGEST_RELEASE, values=values)


def _values(samples: Samples, settings: list[Setting]) -> Iterator[tuple[KeyPath, Any]]:
    """List what a trial sets, and the defaults beside it that templates read."""
    yield from settings
    for path in samples.paths():
        default = samples.default(path)
        is_group = isinstance(default, dict) and not samples.is_looped_over(path)
        if default and not is_group and _is_free(path, settings):
            yield path, default


def _is_free(path: KeyPath, settings: list[Setting]) -> bool:
    shorter = ((each.path[: len(path)], path[: len(each.path)]) for each in settings)
    return all(one != other for one, other in shorter)


def _another(value: Any, key: str = "", *, is_top: bool = True) -> Any:
    """Give a like value whose names and ports differ."""
    if isinstance(value, dict):
        suffix = "2" if is_top else ""
        return {k + suffix: _another(v, k, is_top=False) for k, v in value.items()}
    if isinstance(value, list):
        return [_another(each, key, is_top=False) for each in value]
    if _STAY_AS_THEY_ARE.search(key) or isinstance(value, bool):
        return value
    if isinstance(value, str) and _WORD.fullmatch(value):
        return f"{value}2"
    return value + 1 if isinstance(value, int) else value


def _unusual(value: Any, path: KeyPath, samples: Samples) -> Any:
    if isinstance(value, dict):
        return {key: _unusual(each, (*path, key), samples) for key, each in value.items()}
    if isinstance(value, list):
        return [_unusual(each, (*path, 0), samples) for each in value]
    name = next(str(step) for step in reversed(path) if isinstance(step, str))
    if not isinstance(value, str):
        return value
    if _HOST.search(name) and re.search("(?i)ingress|route", str(path)):
        return "*.example.com"
    is_entry = isinstance(path[-1], str) and samples.is_looped_over(path[:-1]) and value == "sample"
    return _LOOKS_LIKE_A_NUMBER if is_entry or _TEXT_KEYS.search(name) else value
