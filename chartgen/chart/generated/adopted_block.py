"""Share a block of values with the maintainer, whose chart had a GPU block before chartgen."""

from typing import NamedTuple

from chartgen.diagnostics import ChartgenError, Place, suggest
from chartgen.settings.chart_schema import chart_schema
from chartgen.settings.config import Config
from chartgen.settings.schema import PROFILE
from chartgen.settings.schema_parts import one_of
from chartgen.settings.settings import split_key
from chartgen.settings.validate import validate
from chartgen.tree.paths import Map, nest


class SchemaPart(NamedTuple):
    """The schema of the values at `path`.

    With a `pattern` for the last key, it applies beside whatever the maintainer declares there.
    """

    path: tuple[str, ...]
    schema: Map
    pattern: str = ""


def adopted_parts(whole: Map, config: Config) -> list[SchemaPart]:
    """Cut the block's schema into one part for each setting, which leaves the other keys free."""
    pattern = one_of(config.profiles)
    profile = whole["patternProperties"][pattern]
    spelt = spelt_by_the_chart(config)
    schemas = dict(whole["properties"])
    for name in config.aliases.values():
        schemas.setdefault(name, {})
    parts = []
    for name, schema in schemas.items():
        path = config.path_of(name)
        # Hand-written blocks leave a value empty to unset it, and often quote a count.
        lenient = {"type": "string", "pattern": "^[0-9]*$" if name == "count" else "^$"}
        or_unset = {"anyOf": [schema, lenient, {"const": 0}]}
        rule = or_unset if name in config.aliases.values() else schema
        if mapped := [
            each["is"] for each in config.value_aliases if each["when"] == ".".join(path)
        ]:
            rule = {"anyOf": [rule, {"enum": mapped}]}
        parts.append(SchemaPart(path, rule, one_of(path[-1:]) if name in spelt else ""))
    if spelt.intersection(config.profiles):
        profile = {key: rule for key, rule in profile.items() if key != "additionalProperties"}
    for keys, rule in (whole["patternProperties"] | {pattern: profile}).items():
        parts.append(SchemaPart((*config.key_path, config.profiles[0]), rule, keys))
    return parts


def known_settings(config: Config) -> list[str]:
    """List the dotted name of every setting and profile key that the chart can have."""
    profile_keys = (f"{name}.{key}" for name in config.profiles for key in PROFILE["properties"])
    return [*chart_schema(config)["properties"], *profile_keys]


def spelt_by_the_chart(config: Config) -> set[str]:
    """List the settings that chartgen does not put in values.yaml, as the chart has its own."""
    return {*(config.adopted_keys or ()), *config.aliases.values()}


def shared_profiles(config: Config) -> dict[str, list[str]]:
    """Give the keys that are chartgen's in each vendor's map that the chart had before."""
    spelt = spelt_by_the_chart(config)
    return {
        vendor: [key for key in PROFILE["properties"] if f"{vendor}.{key}" not in spelt]
        for vendor in config.profiles
        if vendor in spelt
    }


def known_part(block: Map, config: Config) -> Map:
    """Leave out the keys that chartgen does not know, and those that are an alias."""
    prefix = f"{config.values_key}."
    names = {name for name in known_settings(config) if prefix + name not in config.aliases}
    mapped = [(each["when"], each["is"]) for each in config.value_aliases]
    part = {k: v for k, v in block.items() if k in names and (prefix + k, v) not in mapped}
    for vendor in config.profiles:
        if isinstance(block.get(vendor), dict):
            part[vendor] = {k: v for k, v in block[vendor].items() if f"{vendor}.{k}" in names}
    return part


def check_aliases(config: Config, place: Place) -> None:
    known, seen = known_settings(config), set()
    for each in config.value_aliases:
        split_key(each["when"], place)
        if each["set"] not in known or each["set"] == "enabled":
            problem = f"the alias {each['when']} cannot set '{each['set']}'"
            raise ChartgenError(
                "invalid-config", place, problem=problem, remedy=suggest(each["set"], known)
            )
        validate(
            nest(each["set"].split("."), each["to"]),
            chart_schema(config),
            [],
            code="invalid-config",
        )
    for alias, setting in config.aliases.items():
        split_key(alias, place)
        if setting not in known or setting in ("perWorkload", "targets"):
            problem = f"the alias {alias} names '{setting}', which is no setting that can have one"
            remedy = suggest(setting, (name for name in known if "." not in name or "." in setting))
            raise ChartgenError("invalid-config", place, problem=problem, remedy=remedy)
        if setting in seen or alias == f"{config.values_key}.{setting}":
            problem, remedy = f"the alias {alias} repeats '{setting}'", "Give it one spelling."
            raise ChartgenError("invalid-config", place, problem=problem, remedy=remedy)
        seen.add(setting)
