"""Build GPU.md, the page for a chart's users."""

import re
from collections.abc import Mapping

from chartgen.chart.generated.allowed_values import SHOWN_KEYS
from chartgen.chart.generated.engine_files import OLDEST_HELM
from chartgen.chart.team_texts import GUIDE, team_text
from chartgen.files.jinja import render_source
from chartgen.settings.chart_schema import chart_schema, for_features
from chartgen.settings.config import Config
from chartgen.settings.platforms import changes_in_words, platform_names, platforms
from chartgen.settings.profiles import Profile
from chartgen.settings.schema import DEFAULTS, EXTRA_KEYS, target_schema

FILE = "GPU.md"
# The page of a chart with no optional part gives these keys of a profile one row between them.
_FOR_NEW_VENDORS = (
    "runtimeHandler",
    "hostAccessOnly",
    "cdiAnnotation",
    "deviceNames",
    "noHostAccess",
    "hostCdiDevice",
    "platforms",
)


def guide_text(config: Config, profiles: Mapping[str, Profile], *, has_moves: bool = False) -> str:
    schema = chart_schema(config)
    settings = schema["properties"]
    (profile,) = schema["patternProperties"].values()
    in_values = () if config.has_short_block else (*DEFAULTS, *SHOWN_KEYS, "perWorkload")
    rules = {key: rule for key, rule in settings.items() if key not in in_values}
    if "targets" in settings or config.per_workload:
        target = for_features(target_schema(config.profiles), config.features)["properties"]
        rules |= {f"targets[].{key}": rule for key, rule in target.items()}
    only_named = () if config.features else _FOR_NEW_VENDORS
    for key, rule in profile["properties"].items():
        if key not in (*in_values, *EXTRA_KEYS, *only_named):
            rules[f"<vendor>.{key}"] = rule
    if only_named:
        about = "How the vendor's devices reach a pod. Seldom set, except for a new vendor."
        rules[f"<vendor>.{'`, `'.join(only_named)}"] = {"description": about}
    if "extraEntries" in config.features:
        extras = "`, `".join(EXTRA_KEYS)
        rules[f"<vendor>.{extras}"] = {"description": "Entries to add to the list of that name."}
    default = render_source(
        FILE,
        key=config.values_key,
        path_of=lambda setting: ".".join(config.path_of(setting)),
        workloads={
            k: as_cell(", ".join(config.workloads[k]["templates"])) for k in config.per_workload
        },
        vendors=config.profiles,
        has_moves=has_moves,
        recognised=[name for name, signs in platforms().items() if "apiVersions" in signs],
        platforms=_platform_rows(profiles, config),
        models={
            n: list(p.data["models"])
            for n, p in profiles.items()
            if p.data.get("models") and "deviceModels" in settings
        },
        other_keys={key: as_cell(rule["description"]) for key, rule in rules.items()},
        oldest_helm=OLDEST_HELM,
    )
    return team_text(config, GUIDE, default)


def _platform_rows(profiles: Mapping[str, Profile], config: Config) -> dict[str, str]:
    """Say what each platform changes. Platforms that change the same share a row."""
    alike: dict[str, list[str]] = {}
    for platform in (*platform_names(), *config.project.platforms):
        changes = ((name, changes_in_words(p.data, platform)) for name, p in profiles.items())
        text = " ".join(f"For {name}, {words}." for name, words in changes if words)
        alike.setdefault(as_cell(text) or "Nothing.", []).append(platform)
    return {"`, `".join(names): text for text, names in alike.items()}


def as_cell(text: str) -> str:
    """Keep Markdown from reading anything into a table cell's text."""
    return re.sub(r"[*|<`\[\\]", r"\\\g<0>", " ".join(text.split()))
