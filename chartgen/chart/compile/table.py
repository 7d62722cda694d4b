"""Build `_table.tpl`, the YAML data that a chart's GPU templates read.

chartgen works out in Python what each vendor and platform adds to a pod, and stores the answers in
this file. The templates only look them up, so the chart's users need nothing but Helm.
"""

from collections.abc import Mapping

from chartgen.chart.compile.messages import messages_for
from chartgen.chart.compile.offers import EXISTING_MODELS, OFF_WORDS
from chartgen.chart.compile.vendors import device_names, vendor_rows
from chartgen.chart.compile.workloads import pod_templates, selectors_by_template
from chartgen.files.yaml import load_map
from chartgen.files.yaml.compact import dump_compact
from chartgen.gpu.apply.pod_fields import pod_fields
from chartgen.settings.chart_schema import (
    POD_SETTINGS,
    VENDOR_TABLES,
    chart_defaults,
    chart_schema,
    workload_schema,
)
from chartgen.settings.config import Config
from chartgen.settings.platforms import platforms
from chartgen.settings.profiles import Profile
from chartgen.settings.schema import PROFILE
from chartgen.settings.schema_parts import FLAG
from chartgen.tree.paths import Map

# The comment that is written above each entry of the table whose name does not explain it.
_COMMENTS = {
    "workloads": "The workloads that get GPU access, by template. A match is for Kind/name/pool.",
    "aliases": "The chart's own spellings of settings.",
    "classTemplates": "The chart's own templates that may give a RuntimeClass.",
    "rows": "What a pod gains. Each row whose conditions hold sets its fields, and the values win.",
    "offers": "More rows, for the settings that users can give only as they stand here.",
    "libraryOffers": "More rows, for the settings that users can give only as they stand here.",
    "lifts": "How the templates' own GPU lines give way to other values. _lift.tpl says more.",
    "liftOffers": "More rows, for the settings that those lines stand for.",
    "places": "Where a row's fields go.",
    "keys": "The keys that the GPU values can have, and then the words that some of them take.",
    "anyDevice": "The names by which a pod holds a device of any vendor. A * is any text.",
}
_INLINE_COMMENTS = {
    "workloads": "The templates that get GPU access, and each place in them by its name in $gpu.",
    "vendors": "What a pod gains from each vendor, unless the values say otherwise.",
    "rows": "What a platform changes. Each row whose conditions hold sets its fields.",
    "steps": "The defines that work out a pod's gains, in order.",
}


def table_text(table: Map, *, is_inline: bool = False) -> str:
    """Write the entries of a table that are not empty."""
    comments = _COMMENTS | _INLINE_COMMENTS if is_inline else _COMMENTS
    lines = []
    for name, entry in table.items():
        if not entry:
            continue
        if name in comments:
            lines.append(f"# {comments[name]}")
        lines.append(dump_compact({name: entry}))
    return "".join(f"{line}\n" for line in lines)


def read_table(text: str, label: str) -> Map:
    """Read what `table_text` wrote, below the banner of a generated file."""
    _, _, below_banner = text.partition("\n")
    return load_map(f"\n{below_banner}", label)


def chart_entries(config: Config, class_templates: list[str]) -> Map:
    """Build the entries that are specific to one chart, and never move into a library chart."""
    return {
        "valuesKey": config.values_key,
        "workloads": selectors_by_template(config),
        "workloadKeys": list(config.workloads),
        "isAdopted": config.is_adopted,
        "aliases": _aliases(config),
        "classTemplates": class_templates,
    }


def shared_entries(
    config: Config,
    profiles: Mapping[str, Profile],
    all_profiles: Mapping[str, Profile],
    block: Map,
    templates: str,
) -> Map:
    """Build the entries that a library can hold. `templates` is the text of the GPU templates."""
    settings = chart_schema(config)["properties"]
    workload_keys = []
    if config.is_library or config.per_workload:
        workload_keys = list(workload_schema(config)["properties"])
    return {
        "rows": vendor_rows(config, profiles, block),
        "platformsByApi": [] if config.is_minimal else _platforms_by_api(),
        "places": {row["key"]: f"{row['of']}.{row['path']}" for row in pod_fields()},
        "podTemplates": pod_templates(),
        "anyDevice": device_names(all_profiles),
        "defaults": chart_defaults(config),
        "keys": {
            "settings": list(dict.fromkeys([*settings, "perWorkload"])),
            "vendor": list(PROFILE["properties"]),
            "workload": workload_keys,
            "needOffer": list(dict.fromkeys([*POD_SETTINGS, EXISTING_MODELS, *VENDOR_TABLES])),
        },
        "offWords": OFF_WORDS,
        "choices": {"vendor": list(config.profiles), **_allowed_values(settings)},
        "messages": messages_for(templates, config),
    }


def _platforms_by_api() -> list[Map]:
    entries = []
    for name, platform in platforms().items():
        for api in platform.get("apiVersions", ()):
            entries.append({"api": api, "platform": name})
    return entries


def _allowed_values(settings: Map) -> Map:
    """List the allowed values of each setting that is an enum or a boolean."""
    allowed = {}
    for name, rule in settings.items():
        if "enum" in rule:
            allowed[name] = [value for value in rule["enum"] if value is not None]
        elif rule["type"] == FLAG["type"] and name not in POD_SETTINGS:
            allowed[name] = [True, False]
    return allowed


def _aliases(config: Config) -> list[Map]:
    """List the aliases. Those for one specific value come last, so that they take precedence."""
    aliases = []
    for path, setting in config.aliases.items():
        alias = {"from": path, "setting": setting}
        standard_path = f"{config.values_key}.{setting}"
        if standard_path not in config.aliases:
            alias["refused"] = standard_path
        aliases.append(alias)
    for rule in config.value_aliases:
        alias = {"from": rule["when"], "is": rule["is"], "setting": rule["set"], "to": rule["to"]}
        aliases.append(alias)
    return aliases
