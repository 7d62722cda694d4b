"""Build GPU.md, the page for a chart's users."""

from collections.abc import Mapping

from chartgen.chart.generate.defaults_file import SHOWN_KEYS
from chartgen.chart.generate.engine_files import OLDEST_HELM
from chartgen.chart.jinja import render_source
from chartgen.values.config import Config
from chartgen.values.profiles import Profile
from chartgen.values.schema import DEFAULTS, schema_for_features

FILE = "GPU.md"


def guide_text(config: Config, profiles: Mapping[str, Profile]) -> str:
    schema = schema_for_features(config.profiles, config.features)
    settings = schema["properties"]
    (profile,) = schema["patternProperties"].values()
    rules = {key: rule for key, rule in settings.items() if key not in DEFAULTS}
    if "targets" in settings:
        target = settings["targets"]["items"]["properties"]
        rules |= {f"targets[].{key}": rule for key, rule in target.items()}
    for key, rule in profile["properties"].items():
        if key not in SHOWN_KEYS:
            rules[f"<vendor>.{key}"] = rule
    return render_source(
        FILE,
        key=config.values_key,
        vendors=config.profiles,
        vendors_with_a_class=[n for n, p in profiles.items() if p.data.get("runtimeClassName")],
        other_keys={key: rule["description"].replace("*", "\\*") for key, rule in rules.items()},
        oldest_helm=OLDEST_HELM,
    )
