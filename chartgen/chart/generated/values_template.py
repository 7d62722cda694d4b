"""Write the default text of the GPU block for a chart's values.yaml."""

from collections.abc import Mapping

from chartgen.chart.generated.adopted_block import spelt_by_the_chart
from chartgen.chart.team_texts import team_comments
from chartgen.files.jinja import render_source
from chartgen.files.yaml import dump
from chartgen.settings.chart_schema import chart_defaults, chart_schema
from chartgen.settings.config import HELM_DOCS, README_GENERATOR, Config
from chartgen.settings.platforms import AUTO
from chartgen.settings.profiles import Profile
from chartgen.tree.paths import Map, dig

_SWITCHES = ("enabled", "vendor", "clusterPlatform", "access", "placement")
_WITHOUT_DEFAULT = ("count", "sharedMemory")
_INLINE_COMMENTS = {
    "count": "Whole devices for each pod. Empty means 1.",
    "access": "devicePlugin or dra reserves whole GPUs, and host sees them all without reserving. "
    "auto means devicePlugin.",
    "clusterPlatform": f"{AUTO}, or the kind of cluster, such as aks, eks or gke. It adjusts the "
    "vendor's fields that you have not changed.",
    "placement": "gpuNodes keeps the pods on nodes with the vendor's label, as auto does for "
    "access host. any does not.",
}


def block_text(config: Config, profiles: Mapping[str, Profile], settings: Map | None = None) -> str:
    """Write the block under the key `gpu`, whatever key it has in the chart.

    It has the main switches, such as `enabled` and `vendor`, with `settings` laid over them.
    """
    settings = settings or {}
    if config.is_inline and not config.is_adopted:
        return _inline_block(config, profiles, settings)
    defaults = {**chart_defaults(config), "clusterPlatform": AUTO}
    values = {name: defaults[name] for name in _SWITCHES}
    if config.is_minimal:
        del values["clusterPlatform"]
    if config.comment_style:  # A README generator documents only the keys that are in the file.
        values |= dict.fromkeys(_WITHOUT_DEFAULT)
    values |= settings
    if config.per_workload:
        values["perWorkload"] = {
            key: dig(settings, "perWorkload", key) or {} for key in config.per_workload
        }
    skipped = spelt_by_the_chart(config)
    comments = _descriptions(config)
    comments |= {name: text for name, text in team_comments(config).items() if name in comments}
    vendors = [name for name in config.profiles if name in settings]
    return render_source(
        "values-block.yaml",
        comments={name: text for name, text in comments.items() if name not in skipped},
        label_advice=_node_label_advice(profiles.get(config.profiles[0])),
        key=config.values_key,
        has_params=config.comment_style == README_GENERATOR,
        values=values,
        profiles=[dump({name: settings[name]}).rstrip("\n") for name in vendors],
        has_library=bool(config.library),
        has_guide=not config.is_inline,
    )


def fields_in_values(config: Config) -> tuple[str, ...]:
    """Name the vendors' fields that are written into values.yaml.

    Only the inline style has them. They are not added to a GPU block that the chart had before (an
    adopted one), nor to a chart made from manifests, whose pods may not use them.
    """
    if not config.is_inline or config.is_adopted or config.is_from_manifests:
        return ()
    fields = ("resourceName", "runtimeClassName", "tolerations", "env", "volumes", "volumeMounts")
    return fields if config.is_minimal else ("deviceClassName", *fields)


def _descriptions(config: Config) -> dict[str, str]:
    return {name: rule["description"] for name, rule in chart_schema(config)["properties"].items()}


def _inline_block(config: Config, profiles: Mapping[str, Profile], settings: Map) -> str:
    comments = _descriptions(config)
    comments |= _INLINE_COMMENTS | {"vendor": f"One of {', '.join(config.profiles)}."}
    values: Map = {"enabled": False, "vendor": config.profiles[0], "count": None, "access": "auto"}
    if not config.is_minimal:
        values["clusterPlatform"] = AUTO
    values["placement"] = "auto"
    values |= {name: value for name, value in settings.items() if name not in config.profiles}
    if config.per_workload:
        per_workload = settings.get("perWorkload") or {}
        values["perWorkload"] = {key: per_workload.get(key) or {} for key in config.per_workload}
    vendors = {}
    field_names = fields_in_values(config)
    if field_names:
        for name, profile in profiles.items():
            fields = {key: profile.data[key] for key in field_names if profile.data.get(key)}
            vendors[name] = {"resourceName": "", **fields, **settings.get(name, {})}
            comments[name] = _vendor_comment(profile)
    return render_source(
        "inline/values-block.yaml",
        key=config.values_key,
        style=config.comment_style,
        comments=comments | team_comments(config),
        values=values,
        vendors=vendors,
    )


def _vendor_comment(profile: Profile) -> str:
    sentences = ["What a pod gains with this vendor."]
    if only_for_host := profile.data.get("hostAccessOnly"):
        sentences.append(f"Only with access host does it get {', '.join(only_for_host)}.")
    if not profile.data.get("resourceName"):
        sentences.append("Name the resource that its device plugin offers.")
    return " ".join([*sentences, _node_label_advice(profile)]).strip()


def _node_label_advice(profile: Profile | None) -> str:
    """Say which label a vendor's nodes need, or return "" if no label is known."""
    return " ".join(profile.data.get("nodeLabelAdvice", "").split()) if profile else ""


def comment_style(values_text: str) -> str:
    """Name the tool that makes a README from the comments of a values file, if they show one."""
    if "## @param " in values_text:
        return README_GENERATOR
    if "# -- " in values_text:
        return HELM_DOCS
    return ""
