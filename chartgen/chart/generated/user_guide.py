"""Build GPU.md, the page for a chart's users."""

import re
from collections.abc import Mapping

from chartgen.chart.generated.template_files import OLDEST_HELM
from chartgen.chart.team_texts import GUIDE, team_text
from chartgen.files.jinja import render_source
from chartgen.files.yaml.compact import flow
from chartgen.settings.chart_schema import POD_SETTINGS, VENDOR_TABLES, chart_schema
from chartgen.settings.config import Config
from chartgen.settings.platforms import platforms
from chartgen.settings.profiles import Profile
from chartgen.settings.schema import PROFILE

FILE = "GPU.md"
_KEYS_OF_EVERY_CHART = ("sharedMemory", "cdiDevice", "verifyRuntimeClass")
_KEYS_UNLESS_MINIMAL = ("createRuntimeClass", "onRuntimeClassConflict", "projectOpenclIcd")


def guide_text(config: Config, profiles: Mapping[str, Profile]) -> str:
    settings = chart_schema(config)["properties"]
    names = list(_KEYS_OF_EVERY_CHART)
    if not config.is_minimal:
        names += _KEYS_UNLESS_MINIMAL
    workloads = {}
    for key in config.per_workload:
        workloads[key] = as_cell(", ".join(config.workloads[key]["templates"]))
    advice = {name: profile.data.get("nodeLabelAdvice") for name, profile in profiles.items()}
    default = render_source(
        FILE,
        key=config.values_key,
        path_of=lambda setting: ".".join(config.path_of(setting)),
        workloads=workloads,
        vendors=config.profiles,
        is_minimal=config.is_minimal,
        recognised=[name for name, platform in platforms().items() if "apiVersions" in platform],
        label_advice={name: as_cell(text) for name, text in advice.items() if text},
        other_keys={name: as_cell(settings[name]["description"]) for name in names},
        vendor_keys=[name for name in PROFILE["properties"] if name not in VENDOR_TABLES],
        offer_keys=POD_SETTINGS,
        offers=[as_cell(flow(offer)) for offer in config.offers],
        oldest_helm=OLDEST_HELM,
    )
    return team_text(config, GUIDE, default)


def as_cell(text: str) -> str:
    """Escape a text for a cell of a Markdown table."""
    return re.sub(r"[*|<`\[\\]", r"\\\g<0>", " ".join(text.split()))
