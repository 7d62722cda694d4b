"""The schema of one chart's GPU block: the one schema, fitted to the chart's chartgen.yaml."""

from collections.abc import Collection

from chartgen.settings.config import Config
from chartgen.settings.features import FEATURES, left_out
from chartgen.settings.schema import PROFILE, gpu_schema, target_schema
from chartgen.settings.schema_parts import FLAG, one_of, optional_record
from chartgen.tree.paths import Map


def chart_schema(config: Config, features: Collection[str] | None = None) -> Map:
    """Build the schema with the chart's workloads, and without the features that it lacks."""
    features = config.features if features is None else features
    schema = for_features(gpu_schema(config.profiles, config.project.platforms), features)
    schema["patternProperties"] = {one_of(config.profiles): for_features(PROFILE, features)}
    if config.per_workload:
        target = for_features(target_schema(config.profiles), features)["properties"]
        entry = {"enabled": FLAG, **{key: rule for key, rule in target.items() if key != "match"}}
        schema["properties"]["perWorkload"] = {
            "description": "Settings for one workload alone, such as {enabled: true, count: 2}.",
            **optional_record({}),
            # In order, Go matches the keys' common starts once, and not each key in turn.
            "patternProperties": {one_of(sorted(config.per_workload)): optional_record(entry)},
        }
    return schema


def with_all_features(config: Config) -> Map:
    return chart_schema(config, FEATURES)


def for_features(schema: Map, features: Collection[str]) -> Map:
    """Copy a map's schema without the keys and access modes that need other features."""
    unwanted = left_out(features)
    kept = {key: rule for key, rule in schema["properties"].items() if key not in unwanted}
    if "access" in kept:
        modes = [mode for mode in kept["access"]["enum"] if mode not in unwanted]
        kept["access"] = {**kept["access"], "enum": modes}
    if "targets" in kept:
        items = for_features(kept["targets"]["items"], features)
        kept["targets"] = {**kept["targets"], "items": items}
    return {**schema, "properties": kept}
