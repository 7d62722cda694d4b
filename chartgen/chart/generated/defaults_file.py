"""Build `_defaults.tpl`: the data that a chart's engine reads, as YAML."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from chartgen.chart.generated.allowed_values import SHOWN_KEYS, checked_by_templates
from chartgen.chart.generated.chart_kinds import entries_of
from chartgen.diagnostics.catalogue import CODES
from chartgen.files.jinja import render_source
from chartgen.files.reading import read_text
from chartgen.files.yaml import load_map
from chartgen.gpu.apply.pod_fields import pod_fields
from chartgen.gpu.plan.queues import queue_places
from chartgen.gpu.plan.shares import IN_WORDS
from chartgen.kube.kinds import builtin_kinds, is_core, kind_name
from chartgen.kube.quantities import UNITS
from chartgen.kube.shapes import SHAPES
from chartgen.settings.config import Config
from chartgen.settings.features import left_out
from chartgen.settings.layers import IDENTITIES
from chartgen.settings.platforms import platform_names, platforms
from chartgen.settings.profiles import Profile
from chartgen.settings.schema import DEFAULTS, LIST_KEYS
from chartgen.tree.paths import Map, dig

FILE = "templates/chartgen/_defaults.tpl"
_CATALOGUE_KEYS = ("modelLabels", "models", "networks", "sharingMethods")


def defaults_text(
    config: Config, profiles: Mapping[str, Profile], block: Map, kinds: set[str], engine: str
) -> str:
    """Write the file. It holds only the tables and messages that the text of `engine` uses."""
    unwanted = {*left_out(config.features), *(() if config.has_short_block else SHOWN_KEYS)}
    tables = {
        "kinds": [_named(each) if config.is_library else each for each in entries_of(kinds)],
        "podTemplates": _pod_templates(),
        "platformSigns": [
            {"name": name, "api": api}
            for name, signs in platforms().items()
            for api in signs.get("apiVersions", ())
        ],
        "generated": {
            name: _generated(p.data, block.get(name), config) for name, p in profiles.items()
        },
        "platformBases": {name: each.base for name, each in config.project.platforms.items()},
        "identities": IDENTITIES,
        "shareWords": IN_WORDS,
        "queuePlaces": {kind: place["metadata"] for kind, place in queue_places().items()},
        "plainFields": [
            {key: row[key] for key in ("key", "of", "path", "podsOnly") if key in row}
            for row in pod_fields()
            if row["key"] not in LIST_KEYS
        ],
        "choices": {} if config.is_library else choices_by_file(config),
        "kindNames": list(dict.fromkeys(each["kind"] for each in builtin_kinds())),
        "shapes": _as_examples(SHAPES),
        "units": {unit: float(size) if size < 1 else int(size) for unit, size in UNITS.items()},
        "allowed": checked_by_templates(config),
    }
    hidden = {
        name: {key: value for key, value in profile.data.items() if value and key not in unwanted}
        for name, profile in profiles.items()
    }
    hidden = {name: _not_in(data, block.get(name)) for name, data in hidden.items()}
    catalogues = {
        name: {key: data.pop(key) for key in _CATALOGUE_KEYS if key in data}
        for name, data in hidden.items()
    }
    return render_source(
        "engine/_defaults.tpl",
        key=config.values_key,
        settings={k: v for k, v in DEFAULTS.items() if v and k != "vendor"},
        profiles=hidden,
        catalogues=catalogues if "deviceModels" in config.features else None,
        tables={name: table for name, table in tables.items() if f"data.{name}" in engine},
        messages=_messages({code for code in CODES if f'"code" "{code}"' in engine}, config),
    )


def read_profile_defaults(root: Path) -> Map:
    """Read the profiles' defaults from a chart. One in the format chartgen/v1 has none."""
    path = root / FILE
    if not path.exists():
        return {}
    below_banner = read_text(path).partition("\n")[2]
    data, *others = below_banner.split("\n---")
    profiles: Map = load_map(f"\n{data}", str(path)).get("profiles") or {}
    for catalogues in others[:-1]:  # The last document holds the messages.
        for name, catalogue in load_map(catalogues, str(path)).items():
            profiles[name] = {**profiles.get(name, {}), **catalogue}
    return profiles


def _named(entry: Map) -> Map:
    """Give a custom kind the name by which a chart asks its library for it."""
    return entry if is_core(entry) else {"name": kind_name(entry), **entry}


def _not_in(defaults: Map, standing: Any) -> Map:
    """Leave out the defaults whose keys stand in values.yaml.

    Helm deletes such a key when a user sets it to null, and a second default would bring it back.
    """
    if not isinstance(standing, dict):
        return defaults
    kept = {}
    for key, value in defaults.items():
        if key not in standing:
            kept[key] = value
        elif isinstance(value, dict) and standing[key] and (rest := _not_in(value, standing[key])):
            kept[key] = rest
    return kept


def _generated(profile: Map, standing: Any, config: Config) -> Map:
    """Give the values by which the engine tells whether a user has set a key of values.yaml."""
    if config.has_short_block:
        return {}
    layers = (profile.get("platforms") or {}).values()
    changed = {"runtimeClassName", *(key for layer in layers for key in layer or ())}
    changed.update(SHOWN_KEYS if config.global_values else ())
    generated = {key: profile[key] for key in SHOWN_KEYS if key in changed and key in profile}
    if dig(standing, "nodeLabels"):
        generated["nodeLabels"] = standing["nodeLabels"]
    return generated


def choices_by_file(config: Config) -> dict[str, list[Map]]:
    """List each wrapped template's choices, with their patterns as regular expressions."""
    by_file: dict[str, list[Map]] = {}
    for key, choice in config.workloads.items():
        entry = {"key": key, **{name: each for name, each in choice.items() if name != "templates"}}
        for name in entry.keys() & {"name", "container"}:
            literals = (re.sub(r"[^\w-]", r"\\\g<0>", part) for part in entry[name].split("*"))
            entry[name] = f"^{'.*'.join(literals)}$"
        for template in choice["templates"]:
            by_file.setdefault(template.removeprefix("templates/"), []).append(entry)
    return by_file


def _messages(codes: set[str], config: Config) -> dict[str, list[str]]:
    texts = {code: f"{each.message} {each.remedy}" for code, each in CODES.items()}
    texts = {k: v.replace("{platforms}", ", ".join(platform_names())) for k, v in texts.items()}
    for alias, setting in config.aliases.items():
        texts = {
            k: re.sub(rf"\{{key\}}\.{re.escape(setting)}\b", alias, v) for k, v in texts.items()
        }
    texts["invalid-values"] = "{where}: {problem}"
    return {code: [each.severity, texts[code]] for code, each in CODES.items() if code in codes}


def _pod_templates() -> dict[str, str]:
    """Give the path of each core kind's pod template, by `group/Kind`."""
    paths = {}
    for entry in filter(is_core, builtin_kinds()):
        (pool,) = entry["pools"]
        name = f"{entry['group']}/{entry['kind']}".removeprefix("/")
        paths[name] = pool["podSpec"].rpartition(".")[0] or "."
    return paths


def _as_examples(shape: Any) -> Any:
    """Turn a shape into plain data, in which empty text stands for the type of text."""
    if isinstance(shape, dict):
        return {key: _as_examples(inner) for key, inner in shape.items()}
    if isinstance(shape, list):
        return [_as_examples(shape[0])]
    return "" if shape is str else None
