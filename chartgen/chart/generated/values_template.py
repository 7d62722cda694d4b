"""Write the GPU block of a chart's values.yaml, as chartgen would have it."""

from collections.abc import Mapping
from itertools import takewhile

from chartgen.chart.generated.adopted_block import spelt_by_the_chart
from chartgen.chart.generated.allowed_values import SHOWN_KEYS
from chartgen.chart.team_texts import team_comments
from chartgen.diagnostics import ChartgenError
from chartgen.files.jinja import render_source
from chartgen.files.lines import with_newline
from chartgen.files.yaml import dump, load_map
from chartgen.files.yaml.editing.blocks import key_line
from chartgen.files.yaml.editing.entries import indented, is_comment, parse_entries
from chartgen.settings.chart_schema import chart_schema
from chartgen.settings.config import HELM_DOCS, README_GENERATOR, Config
from chartgen.settings.platforms import AUTO
from chartgen.settings.profiles import Profile
from chartgen.settings.schema import DEFAULTS
from chartgen.tree.matching import is_same
from chartgen.tree.paths import Map, dig

_SWITCHES = ("enabled", "vendor", "clusterPlatform", "access", "placement", "perWorkload")
_IN_AN_EXACT_CHART = {
    "access": "devicePlugin or dra reserves whole GPUs, and host sees them all without reserving. "
    "auto keeps the way that a pod has.",
    "count": "Whole devices for each chosen container. Unset, a pod keeps its number, or gets 1.",
}
_WITHOUT_DEFAULT = ("count", "deviceModels", "deviceMemory", "sharedMemory")


def block_text(config: Config, profiles: Mapping[str, Profile], settings: Map | None = None) -> str:
    """Write the block under the key `gpu`, whatever key it has in the chart.

    `settings` replace the usual values, in the profiles too.
    """
    settings = settings or {}
    skipped = spelt_by_the_chart(config)
    schemas = chart_schema(config)["properties"]
    values = {**DEFAULTS, "vendor": config.profiles[0], "clusterPlatform": AUTO, **settings}
    if config.per_workload:
        values["perWorkload"] = {
            key: dig(settings, "perWorkload", key) or {} for key in config.per_workload
        }
    texts = []
    for name, profile in profiles.items():
        shown = {key: value for key, value in profile.data.items() if key in SHOWN_KEYS}
        shown |= settings.get(name, {})
        shown = {key: value for key, value in shown.items() if f"{name}.{key}" not in skipped}
        texts.append(_profile_text(name, profile, shown))
    if config.has_short_block:
        # The engine has the defaults, so only the main switches and what differs stand here.
        values = {k: v for k, v in values.items() if k in _SWITCHES or k in settings}
        texts = [
            dump({name: settings[name]}).rstrip("\n")
            for name in config.profiles
            if name in settings
        ]
    if config.comment_style:
        values = dict.fromkeys(_WITHOUT_DEFAULT) | values
    comments = {key: schema["description"] for key, schema in schemas.items()} | team_comments(
        config
    )
    if config.is_exact:
        comments |= {key: text for key, text in _IN_AN_EXACT_CHART.items() if key in comments}
    return render_source(
        "values-block.yaml",
        comments={key: comments[key] for key in schemas if key not in skipped},
        key=config.values_key,
        has_params=config.comment_style == README_GENERATOR,
        values=values,
        profiles=texts,
        has_library=bool(config.library),
    )


def comment_style(values_text: str) -> str:
    """Name the tool that makes a README from the comments of a values file, if they show one."""
    signs = {README_GENERATOR: "## @param ", HELM_DOCS: "# -- "}
    return next((style for style, sign in signs.items() if sign in values_text), "")


def _profile_text(name: str, profile: Profile, shown: Map) -> str:
    """Write the `shown` keys in the profile's own words, if they then read the same."""
    lines: list[str] = []
    entries = parse_entries(with_newline(profile.layers[0].text), name).children()
    for key, value in shown.items():
        entry = entries.get(key)
        lines += reversed(list(takewhile(is_comment, reversed(entry.head if entry else []))))
        lines += (
            entry.body if entry and is_same(entry.data, value) else dump({key: value}).splitlines()
        )
    text = f"{key_line(name)}\n" + "".join(indented(lines, 2, "\n"))
    try:
        if is_same(load_map(text, name), {name: shown}):
            return text.rstrip("\n")
    except ChartgenError:
        pass
    return dump({name: shown}).rstrip("\n")
