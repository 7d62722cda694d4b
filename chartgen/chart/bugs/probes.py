"""Suggest values that users do give, but that no branch of a template asks for.

For example, the host `*.example.com` shows `lint` that a template lacks a `quote`. Each function
that suggests such values is called a probe, which has nothing to do with a container's probes. It
takes the `settings` (paths with values) of one render, and yields more to add. Its argument
`samples` knows the defaults, and how the templates use each value.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from chartgen.chart.bugs.settings import Setting
from chartgen.chart.bugs.symptoms import without_indexes
from chartgen.chart.search.samples import SAMPLE_PREFIX, Samples
from chartgen.helm.scratch import Trial
from chartgen.tree.paths import KeyPath, Map, leaves, overlaps_any

LONGEST_RELEASE = "a-release-with-the-longest-name-that-helm-allows-abcd"
DIGEST = "@sha256:" + "0123456789abcdef" * 4
_WORD = re.compile(rf"(--)?[a-z/][-a-z0-9./_]*|{SAMPLE_PREFIX}.*")
_ADDRESS = re.compile(r"([-\w.]*:)(\d+)")  # A host, which may be empty, and a port.
_HOST = re.compile("(?i)host(name)?s?$")
_TEXT_KEYS = re.compile("(?i)(password|token|value)$")
_ID_KEYS = re.compile("(?i)(user|group|[ug]id|(user|group)id)$")
_MAPS_OF_TEXTS = re.compile("(?i)(annotations|labels|env|envs|envvars)$")
_EVERY_FIVE_MINUTES = "*/5 * * * *"
LOOKS_LIKE_A_NUMBER = "1e3"
_KEYS_WITH_FIXED_VALUES = re.compile(
    "(?i)type|kind|protocol|operator|effect|policy|version|scheme|action"
)
# A map of Kubernetes' own fields takes no made-up key. These go with the keys in samples.yaml.
_SECOND_FIELDS: dict[str, Map] = {
    "requests": {"limits": {"cpu": 1}},
    "runAsNonRoot": {"runAsUser": 1000},
    "tcpSocket": {"periodSeconds": 5},
}
# A made-up key, or a label's or an annotation's.
_FREE_KEY = re.compile(f"^{SAMPLE_PREFIX}|^sample$|/")

Probe = Callable[[Samples, list[Setting]], Iterator[Setting]]


def fill_empty_values(samples: Samples, settings: list[Setting]) -> Iterator[Setting]:
    """Put an entry into each empty map and list that a template reads."""
    for path in samples.paths():
        if samples.default(path) in ({}, []) and _is_unset(path, settings):
            candidates = samples.of(path)
            if candidates:
                yield Setting(path, candidates[0].value)


def add_second_entries(samples: Samples, settings: list[Setting]) -> Iterator[Setting]:
    """Add a second entry to each list or map that has one entry, and that a template loops over."""
    for path, value in _effective_values(samples, settings):
        doubled = with_two_entries(value, takes_any_key=True)
        if samples.is_looped_over(path) and doubled != value:
            yield Setting(path, doubled)


def with_two_entries(value: Any, *, takes_any_key: bool) -> Any:
    """Add a similar entry to a list or map that has only one. Return other values as they are."""
    if not isinstance(value, dict | list) or len(value) != 1:
        return value
    if isinstance(value, list):
        return value + _similar_value(value)
    (key,) = value
    if key in _SECOND_FIELDS:
        return value | _SECOND_FIELDS[key]
    if takes_any_key or _FREE_KEY.search(key):
        return value | _similar_value(value)
    return value


def use_unusual_strings(samples: Samples, settings: list[Setting]) -> Iterator[Setting]:
    """Give texts that need quotes: a `*` before hosts and schedules, and `1e3` for free text."""
    for path, value in _effective_values(samples, settings):
        if samples.is_printed_as_yaml(path):
            continue
        unusual = _with_unusual_strings(value, path, samples)
        if unusual != value:
            yield Setting(path, unusual)


def pin_tags(samples: Samples, settings: list[Setting]) -> Iterator[Setting]:
    """Add a digest to each image's tag, as Renovate does, unless the chart has a key for it."""
    for path in _tag_paths(samples):
        if not any(samples.is_read((*path[:-1], key)) for key in ("digest", "sha")):
            tag = samples.default(path) or "1.2.3"
            yield Setting(path, f"{tag}{DIGEST}")


def unquote_tags(samples: Samples, settings: list[Setting]) -> Iterator[Setting]:
    """Give each image's tag as a number, which is what `tag: 1.2` is in YAML."""
    for path in _tag_paths(samples):
        yield Setting(path, 1.2)


def _tag_paths(samples: Samples) -> Iterator[KeyPath]:
    for path in samples.paths():
        default = samples.default(path)
        if path[-1] == "tag" and isinstance(default, str | None) and "@" not in (default or ""):
            yield path


def enlarge_ids(samples: Samples, settings: list[Setting]) -> Iterator[Setting]:
    """Give each user and group an id as large as OpenShift's, which Go prints as 1.00068e+09."""
    for path in samples.paths():
        is_an_id = _ID_KEYS.search(str(path[-1])) and type(samples.default(path)) is int
        if is_an_id and samples.is_passed_on(path):
            yield Setting(path, 1000680000)


def remove_default_maps(samples: Samples, settings: list[Setting]) -> Iterator[Setting]:
    """Remove each default map that a template prints with `toYaml`, such as a security context."""
    for path in samples.paths():
        is_whole = samples.is_printed_as_yaml(path) and not samples.is_read_by_key(path)
        is_default_map = is_whole and samples.is_kubernetes_map(path) and samples.default(path)
        if is_default_map and _is_unset(path, settings):
            yield Setting(path, None)


def override_names(samples: Samples, settings: list[Setting]) -> Iterator[Setting]:
    """Set each name or namespace override, to expose an object that ignores the override."""
    for path in samples.paths():
        setting = _with_other_name(path)
        if setting.is_name_override and not samples.default(path) and _is_unset(path, settings):
            yield setting


def change_names_and_ports(samples: Samples, settings: list[Setting]) -> Iterator[Setting]:
    """Change each name and port, to expose an object that has the default written into it.

    A default that several values have is left alone, since a user would change all of them.
    """
    defaults = [value for _, value in leaves(samples.usual)]
    for path in samples.paths():
        default = samples.default(path)
        if not _is_unset(path, settings):
            continue
        is_unique = defaults.count(default) == 1
        is_a_name = path[-1] == "portName" or (path[-1] == "name" and is_unique)
        if type(default) is int and is_unique and str(path[-1]).lower().endswith("port"):
            yield Setting(path, default + 11)  # The next number is often another port's.
        elif is_a_name and default and isinstance(default, str):
            yield Setting(path, f"{default}2")
        elif names_an_account(path) and not default:
            yield _with_other_name(path)


def use_existing_accounts(samples: Samples) -> Iterator[list[Setting]]:
    """For each ServiceAccount, list the settings that name the user's own in its place."""
    for path in samples.paths():
        switch = (*path[:-1], "create")
        if names_an_account(path) and isinstance(samples.default(switch), bool):
            name = _with_other_name(path)
            yield [Setting(switch, True), name]  # This shows which pods can take the name.
            yield [Setting(switch, False), name]


def names_an_account(path: KeyPath) -> bool:
    """Say whether a value is the name of a ServiceAccount, as `serviceAccount.name` is."""
    return path[-1:] == ("name",) and "serviceAccount" in path[-3:]


def _with_other_name(path: KeyPath) -> Setting:
    return Setting(path, "-".join(["other", *map(str, path)]).lower().replace("_", "-"))


def use_existing_objects(samples: Samples, settings: list[Setting]) -> Iterator[Setting]:
    """Name an object of the user's in each `existing...` value, to expose a pod that ignores it."""
    for path in samples.paths():
        default = samples.default(path)
        is_under_existing = any(str(key).startswith("existing") for key in path[-2:])
        if is_under_existing and not default and _is_unset(path, settings):
            candidates = [each.value for each in samples.of(path)]
            if candidates and isinstance(candidates[0], str | bool):
                yield Setting(path, candidates[0])


def with_longest_name(trial: Trial) -> Trial:
    """Use the longest release name, and drop the name overrides that would hide it."""
    values = {key: value for key, value in trial.values.items() if not key.endswith("ameOverride")}
    return replace(trial, release=LONGEST_RELEASE, values=values)


def _effective_values(samples: Samples, settings: list[Setting]) -> Iterator[tuple[KeyPath, Any]]:
    """List the settings, and then the untouched defaults that the templates read."""
    yield from settings
    for path in samples.paths():
        default = samples.default(path)
        is_group = isinstance(default, dict) and not samples.is_looped_over(path)
        if default and not is_group and _is_unset(path, settings):
            yield path, default


def _is_unset(path: KeyPath, settings: list[Setting]) -> bool:
    """Say whether no setting is at, above or below a path."""
    return not overlaps_any(path, (setting.path for setting in settings))


def _similar_value(value: Any, key: str = "", *, is_top: bool = True) -> Any:
    """Copy a list or map with other names and ports, so that its entries can join the original."""
    if isinstance(value, dict):
        copy = {}
        for name, inner in value.items():
            copy[_similar_key(name) if is_top else name] = _similar_value(inner, name, is_top=False)
        return copy
    if isinstance(value, list):
        return [_similar_value(each, key, is_top=False) for each in value]
    if _KEYS_WITH_FIXED_VALUES.search(key) or isinstance(value, bool):
        return value
    if key in ("name", "path") and not value:
        return "second"  # Two entries cannot both take the default.
    if isinstance(value, str) and value.isdecimal():
        return _similar_key(value)
    if isinstance(value, str) and (address := _ADDRESS.fullmatch(value)):
        return address[1] + _similar_key(address[2])
    if isinstance(value, str) and _WORD.fullmatch(value):
        return f"{value}2"
    return value + 1 if isinstance(value, int) else value


def _similar_key(key: str) -> str:
    return str(int(key) + 1) if key.isdecimal() else f"{key}2"


def _with_unusual_strings(value: Any, path: KeyPath, samples: Samples) -> Any:
    """Copy a value, and replace each string in it for which an awkward but valid one is known."""
    if isinstance(value, dict):
        return {k: _with_unusual_strings(v, (*path, k), samples) for k, v in value.items()}
    if isinstance(value, list):
        return [_with_unusual_strings(item, (*path, 0), samples) for item in value]
    if not isinstance(value, str):
        return value
    name = str(without_indexes(path)[-1])
    if _HOST.search(name) and re.search("(?i)ingress|route", str(path)):
        return "*.example.com"
    if name == "schedule" and len(value.split()) == len(_EVERY_FIVE_MINUTES.split()):
        return _EVERY_FIVE_MINUTES
    if name.lower().endswith("args") and samples.is_looped_over(path[:-1]):
        return LOOKS_LIKE_A_NUMBER
    is_entry = len(path) > 1 and isinstance(path[-1], str) and samples.is_looped_over(path[:-1])
    if is_entry and (value == "sample" or _MAPS_OF_TEXTS.search(str(path[-2]))):
        return LOOKS_LIKE_A_NUMBER
    return LOOKS_LIKE_A_NUMBER if _TEXT_KEYS.search(name) else value
