"""Compute the value `compiledRow`, with which a user gives settings that a chart was not built for.

A chart can apply a setting such as `deviceShare` only if the pod fields for that exact value were
precomputed. Such a result is an "offer". If the chart lacks the one that a user needs,
`chartgen values` computes it here, and puts it into the user's values as `compiledRow`.
"""

from collections.abc import Mapping

from chartgen.chart.compile.lifts import LiftCompiler
from chartgen.chart.compile.offers import OfferCompiler, pod_settings
from chartgen.chart.compile.workloads import kind_key, pod_templates
from chartgen.diagnostics import Place
from chartgen.gpu.run import as_list
from chartgen.settings.config import Config
from chartgen.settings.profiles import Profile, pick
from chartgen.settings.project import Project
from chartgen.tree.paths import Map


def compiled_row(
    values: Map,
    table: Map,
    block: Map,
    profiles: Mapping[str, Profile],
    project: Project,
    gpu_objects: Mapping[str, Map] | None = None,
) -> list[Map]:
    """Compile the value of `compiledRow`, which is empty if the `values` need no offer.

    `block` is the GPU block of the chart's values.yaml, and `values` is that block merged with the
    user's values. A packaged chart has no chartgen.yaml, so everything else is read from `table`,
    the data in its `_table.tpl`. If the chart's templates have GPU fields written into them,
    `gpu_objects` maps each template's name to its object.
    """
    non_null = {name: value for name, value in values.items() if value is not None}
    values = {"vendor": table["choices"]["vendor"][0], **non_null}
    vendors: list[str] = []
    for settings in pod_settings(values):
        vendors += as_list(settings["vendor"])
    chosen_profiles = pick(profiles, [*vendors, *as_list(values["vendor"])], Place(key="vendor"))
    config = Config(
        values_key=table["valuesKey"],
        profiles=tuple(chosen_profiles),
        is_minimal="dra" not in table["choices"]["access"],
        project=project,
    )
    kinds = [*pod_templates(), *table.get("customKinds", ())]
    kinds += map(kind_key, values.get("workloadKinds") or ())
    if not table.get("canSplit"):
        kinds.remove("apps/DaemonSet")
    platform = values.get("clusterPlatform") or ""
    known_platform = None if platform == "auto" else platform
    offers = OfferCompiler(config, profiles, block, kinds, known_platform)
    offers.add(values)
    if not gpu_objects:
        return offers.offers
    lifts = LiftCompiler(gpu_objects, config, chosen_profiles, profiles, offers)
    pools = lifts.pools([values], is_complete=False)
    return [*offers.offers, {"lifts": pools}]
