"""Build the JSON Schema and the defaults of the GPU values that chartgen adds to a chart."""

from chartgen.settings.config import Config
from chartgen.settings.schema import DEFAULTS, DEVICE_SETTINGS, gpu_schema, target_schema
from chartgen.settings.schema_parts import (
    FLAG,
    about,
    choice,
    list_of,
    optional_record,
    pattern_for_names,
)
from chartgen.tree.paths import Map

COMPILED_ROW = "compiledRow"  # The key under which `chartgen values` passes precomputed settings.
# A chart's templates cannot work out the effect of the settings in these three groups. So a chart
# accepts only the values that chartgen.yaml lists under `offers`, which chartgen precomputes.
POD_SETTINGS = tuple(name for name in DEVICE_SETTINGS if name != "sharedMemory")
CHART_SETTINGS = ("targets", "workloadKinds")
VENDOR_TABLES = (
    "models",
    "modelLabels",
    "needsModel",
    "deviceModelLabel",
    "networks",
    "sharingMethods",
    "spellings",
    "platforms",
    "imageRules",
)
# The allowed values of these settings in a chart made with --minimal.
MINIMAL_CHOICES: dict[str, list[object]] = {
    "access": ["auto", "host", "devicePlugin"],
    "clusterPlatform": [""],
    "createRuntimeClass": [False],
    "projectOpenclIcd": [False],
}


def chart_schema(config: Config) -> Map:
    """Build the whole schema of a chart's GPU block, with its vendors and its workloads."""
    schema = gpu_schema(config.profiles, config.project.platforms)
    settings = schema["properties"]
    if config.is_minimal:
        for name, allowed in MINIMAL_CHOICES.items():
            settings[name] = about(settings[name]["description"], choice(*allowed))
    if config.per_workload:
        settings["perWorkload"] = {
            "description": "Settings for one workload alone, such as {enabled: true, count: 2}.",
            **optional_record({}),
            "patternProperties": {pattern_for_names(config.per_workload): workload_schema(config)},
        }
    settings[COMPILED_ROW] = about(
        "What `chartgen values` has compiled for settings that the chart does not offer.",
        list_of({"type": "object"}),
    )
    return schema


def workload_schema(config: Config) -> Map:
    """Build the schema of an entry of `perWorkload`."""
    rules = target_schema(config.profiles)["properties"]
    del rules["match"]
    return optional_record({"enabled": FLAG, **rules})


def chart_defaults(config: Config) -> Map:
    """Give the default of each setting, for a chart whose values leave it out."""
    defaults = {**DEFAULTS, "vendor": config.profiles[0]}
    del defaults["targets"]
    if config.is_minimal:
        defaults["projectOpenclIcd"] = False
    return defaults
