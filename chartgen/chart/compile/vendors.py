"""Precompute, for a chart's templates, the pod fields of each vendor and each platform.

The result is a list of rows for the chart's `_table.tpl`. A row has conditions, such as
`when: {vendor: [amd]}`, and the fields that apply when they hold.
"""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from chartgen.chart.compile.rows import Situation, as_rows, changed_fields
from chartgen.gpu.image_rules import as_replacement
from chartgen.kube.names import literal_pattern
from chartgen.settings.chart_schema import VENDOR_TABLES
from chartgen.settings.config import Config
from chartgen.settings.platforms import platform_names
from chartgen.settings.profiles import Profile
from chartgen.settings.settings import on_platform
from chartgen.tree.paths import Map


def cluster_facts(config: Config) -> dict[str, list[Any]]:
    """List the values of the two settings on which a vendor's fields depend."""
    if config.is_minimal:
        return {"platform": [""], "createRuntimeClass": [False]}
    platforms = ["", *platform_names(), *config.project.platforms]
    return {"platform": platforms, "createRuntimeClass": [False, True]}


def vendor_rows(config: Config, profiles: Mapping[str, Profile], block: Map) -> list[Map]:
    """Build a row for each vendor, and rows for what a platform or `createRuntimeClass` changes.

    `block` is the GPU block of the chart's values.yaml.
    """
    facts = cluster_facts(config)
    rows = []
    for vendor, profile in profiles.items():
        situations = list(vendor_situations(config, vendor, profile, block, {}))
        defaults = situations[0].fields
        if defaults:
            rows.append({"when": {"vendor": [vendor]}, **defaults})
        changes = (
            Situation(situation.facts, changed_fields(defaults, situation.fields))
            for situation in situations
        )
        rows += as_rows(changes, facts)
    return rows


def vendor_situations(
    config: Config, vendor: str, profile: Profile, block: Map, tables: Map
) -> Iterator[Situation]:
    """List a vendor's fields for each platform and each value of `createRuntimeClass`.

    `tables` are the user's overrides of profile keys in VENDOR_TABLES, such as `models`.
    """
    facts = cluster_facts(config)
    for platform, creates_class in product(facts["platform"], facts["createRuntimeClass"]):
        fields = _row_fields(on_platform(profile.data, tables, platform, creates_class))
        if config.is_minimal:
            for name in ("openclIcd", "deviceClassName", "runtimeHandler"):
                fields.pop(name, None)
        in_values = {k: v for k, v in (block.get(vendor) or {}).items() if k not in tables}
        when = {"vendor": vendor, "platform": platform, "createRuntimeClass": creates_class}
        yield Situation(when, _without_fields_in(fields, in_values))


def _row_fields(profile: Mapping[str, Any]) -> Map:
    """Pick the keys of a resolved profile that go into a row."""
    fields = {name: value for name, value in profile.items() if value and name not in VENDOR_TABLES}
    if rules := profile.get("imageRules"):
        fields["imageRules"] = [as_replacement(rule) for rule in rules]
    return fields


def device_names(profiles: Mapping[str, Profile]) -> list[str]:
    """List the names by which a pod can hold a known device."""
    names = []
    for profile in profiles.values():
        data = profile.data
        names += [data.get("resourceName"), data.get("deviceClassName")]
        names += data.get("deviceNames") or ()
    return [name for name in dict.fromkeys(names) if name]


def glob_pattern(glob: str) -> str:
    """Turn a name in which * stands for any text into a regular expression."""
    return ".*".join(map(literal_pattern, glob.split("*")))


def _without_fields_in(fields: Map, in_values: Map) -> Map:
    """Leave out the fields that values.yaml sets.

    Helm deletes such a key when a user sets it to null, and the table would bring it back.
    """
    kept = {}
    for name, value in fields.items():
        if name not in in_values:
            kept[name] = value
        elif isinstance(value, dict) and in_values[name]:
            kept[name] = _without_fields_in(value, in_values[name])
    return kept
