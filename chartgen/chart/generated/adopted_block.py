"""Tell chartgen's keys from the chart's own, in GPU values that `attach --adopt` took over.

Such a block of values.yaml holds both, so chartgen must check and remove only the keys that it
knows. One of the chart's keys may stand for a setting of chartgen's, as `gpu.number` may for
`count`. That key is an "alias".
"""

from typing import NamedTuple

from chartgen.diagnostics import ChartgenError, Place, suggest
from chartgen.settings.chart_schema import chart_schema
from chartgen.settings.config import Config
from chartgen.settings.schema import PROFILE
from chartgen.settings.schema_parts import pattern_for_names
from chartgen.settings.settings import split_key
from chartgen.settings.validate import validate
from chartgen.tree.paths import Map, nest


class SchemaPart(NamedTuple):
    """The schema of the values at `path`.

    If `pattern` is set, the schema goes under `patternProperties` instead of under the last key. It
    then applies in addition to what the maintainer declares for that key.
    """

    path: tuple[str, ...]
    schema: Map
    pattern: str = ""


def schemas_for_adopted_block(gpu_schema: Map, config: Config) -> list[SchemaPart]:
    """Split the block's schema into one part for each setting, so that other keys stay allowed."""
    original_settings = spelt_by_the_chart(config)
    schemas = dict(gpu_schema["properties"])
    for name in config.aliases.values():
        schemas.setdefault(name, {})
    parts = []
    for name, schema in schemas.items():
        path = config.path_of(name)
        pattern = pattern_for_names(path[-1:]) if name in original_settings else ""
        parts.append(SchemaPart(path, _widened_for_aliases(name, schema, config), pattern))
    for pattern, rule in gpu_schema["patternProperties"].items():
        # The pattern replaces the path's last key, so any vendor's name will do there.
        parts.append(SchemaPart((*config.key_path, config.profiles[0]), rule, pattern))
    return parts


def _widened_for_aliases(setting: str, schema: Map, config: Config) -> Map:
    """Let a setting's schema also accept the values that the chart's original key takes."""
    if setting in config.aliases.values():
        # Hand-written blocks leave a value empty to unset it, and often quote a count.
        lenient = {"type": "string", "pattern": "^[0-9]*$" if setting == "count" else "^$"}
        schema = {"anyOf": [schema, lenient, {"const": 0}]}
    key = ".".join(config.path_of(setting))
    alias_values = [alias["is"] for alias in config.value_aliases if alias["when"] == key]
    if alias_values:
        schema = {"anyOf": [schema, {"enum": alias_values}]}
    return schema


def known_settings(config: Config) -> list[str]:
    """List the dotted name of every setting and profile key that the chart can have."""
    names = list(chart_schema(config)["properties"])
    for vendor in config.profiles:
        names += [f"{vendor}.{key}" for key in PROFILE["properties"]]
    return names


def spelt_by_the_chart(config: Config) -> set[str]:
    """List the settings for which the chart has an original key, so that chartgen adds no key."""
    return {*(config.adopted_keys or ()), *config.aliases.values()}


def shared_profiles(config: Config) -> dict[str, list[str]]:
    """Map each vendor that the block had before adoption to chartgen's keys under that vendor."""
    original_settings = spelt_by_the_chart(config)
    shared = {}
    for vendor in config.profiles:
        if vendor in original_settings:
            shared[vendor] = [
                key for key in PROFILE["properties"] if f"{vendor}.{key}" not in original_settings
            ]
    return shared


def without_unknown_keys(block: Map, config: Config) -> Map:
    """Return the block without its aliases and the keys that chartgen does not know."""
    prefix = f"{config.values_key}."
    names = {name for name in known_settings(config) if prefix + name not in config.aliases}
    value_aliases = [(alias["when"], alias["is"]) for alias in config.value_aliases]
    kept = {}
    for key, value in block.items():
        if key in names and (prefix + key, value) not in value_aliases:
            kept[key] = value
    for vendor in config.profiles:
        fields = block.get(vendor)
        if isinstance(fields, dict):
            kept[vendor] = {key: fields[key] for key in fields if f"{vendor}.{key}" in names}
    return kept


def check_aliases(config: Config, place: Place) -> None:
    """Raise unless each alias in chartgen.yaml names a setting that may have an alias."""
    known = known_settings(config)
    seen = set()
    for value_alias in config.value_aliases:
        split_key(value_alias["when"], place)
        if value_alias["set"] not in known or value_alias["set"] == "enabled":
            problem = f"the alias {value_alias['when']} cannot set '{value_alias['set']}'"
            raise ChartgenError(
                "invalid-config", place, problem=problem, remedy=suggest(value_alias["set"], known)
            )
        validate(
            nest(value_alias["set"].split("."), value_alias["to"]),
            chart_schema(config),
            [],
            code="invalid-config",
        )
    for alias, setting in config.aliases.items():
        split_key(alias, place)
        if setting not in known or setting in ("perWorkload", "targets"):
            problem = f"the alias {alias} names '{setting}', which is unknown or cannot have one"
            remedy = suggest(setting, (name for name in known if "." not in name or "." in setting))
            raise ChartgenError("invalid-config", place, problem=problem, remedy=remedy)
        if setting in seen or alias == f"{config.values_key}.{setting}":
            problem = f"the alias {alias} repeats '{setting}'"
            remedy = "Give each setting at most one alias, which differs from its own key."
            raise ChartgenError("invalid-config", place, problem=problem, remedy=remedy)
        seen.add(setting)
