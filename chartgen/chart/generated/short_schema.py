"""Cut the GPU block's schema down to its keys and their types, for values.schema.json.

Helm compiles a schema on every run, even with GPU access off, and each nested rule adds to that
time. Kubernetes itself checks what is inside a toleration or a volume.
"""

from chartgen.settings.chart_schema import (
    CHART_SETTINGS,
    COMPILED_ROW,
    POD_SETTINGS,
    VENDOR_TABLES,
    chart_schema,
)
from chartgen.settings.config import Config
from chartgen.settings.schema import PROFILE
from chartgen.settings.schema_parts import optional, optional_record, pattern_for_names
from chartgen.tree.paths import Map

_KEYWORDS = ("type", "enum", "minimum")


def short_schema(config: Config) -> Map:
    """Build the GPU block's schema from each key's type, choices and minimum.

    Some settings, such as `deviceModels`, work only with the values that the chart lists under
    `offers`. The schema accepts anything for those, so that the templates can give a better error.
    """
    unchecked = (*POD_SETTINGS, *CHART_SETTINGS, COMPILED_ROW)
    settings = {}
    for name, rule in chart_schema(config)["properties"].items():
        if name not in unchecked:
            settings[name] = {keyword: rule[keyword] for keyword in _KEYWORDS if keyword in rule}
    patterns = {
        pattern_for_names(unchecked): {},
        pattern_for_names(config.profiles): _vendor_schema(),
    }
    return {**optional_record(settings), "patternProperties": patterns}


def _vendor_schema() -> Map:
    by_type: dict[str, list[str]] = {}
    for name, rule in PROFILE["properties"].items():
        if name not in VENDOR_TABLES:
            by_type.setdefault(rule["type"][0], []).append(name)
    patterns = {pattern_for_names(names): optional(kind) for kind, names in by_type.items()}
    return optional("object", patternProperties=patterns)
