"""Write the GPU block of a chart's values.yaml, as chartgen would have it."""

from collections.abc import Mapping
from itertools import takewhile

from chartgen.chart.edit.draft import with_newline
from chartgen.chart.edit.three_way_merge import same
from chartgen.chart.edit.values_block import key_line
from chartgen.chart.edit.yaml_entry import indented, is_comment, parse_entries
from chartgen.chart.generate.defaults_file import SHOWN_KEYS
from chartgen.chart.jinja import render_source
from chartgen.diagnostics import ChartgenError
from chartgen.files.trees import Map
from chartgen.files.yaml import dump, load_map
from chartgen.values.config import Config
from chartgen.values.platforms import AUTO
from chartgen.values.profiles import Profile
from chartgen.values.schema import DEFAULTS, schema_for_features


def block_text(config: Config, profiles: Mapping[str, Profile], settings: Map | None = None) -> str:
    """Write the block under the key `gpu`, whatever key it has in the chart."""
    return render_source(
        "values-block.yaml",
        settings=schema_for_features(config.profiles, config.features)["properties"],
        values={
            **DEFAULTS,
            "vendor": config.profiles[0],
            "clusterPlatform": AUTO,
            **(settings or {}),
        },
        profiles=[_profile_text(name, profile) for name, profile in profiles.items()],
    )


def _profile_text(name: str, profile: Profile) -> str:
    """Write the profile's shown keys in its own words, unless they would then read differently."""
    shown = {name: {key: value for key, value in profile.data.items() if key in SHOWN_KEYS}}
    lines = []
    for key, entry in parse_entries(with_newline(profile.text), name).children().items():
        if key in SHOWN_KEYS:
            comments_above = reversed(list(takewhile(is_comment, reversed(entry.head))))
            lines += [*comments_above, *entry.body]
    text = f"{key_line(name)}\n" + "".join(indented(lines, 2, "\n"))
    try:
        if same(load_map(text, name), shown):
            return text.rstrip("\n")
    except ChartgenError:
        pass
    return dump(shown).rstrip("\n")
