"""Compile one user's GPU values for a chart that does not offer them."""

from collections.abc import Mapping

from chartgen.chart.compile.offers import OfferCompiler, pod_settings
from chartgen.chart.compile.workloads import kind_key
from chartgen.gpu.run import as_list
from chartgen.settings.config import Config
from chartgen.settings.profiles import Profile
from chartgen.settings.project import Project
from chartgen.tree.paths import Map


def compiled_row(
    values: Map, table: Map, block: Map, profiles: Mapping[str, Profile], project: Project
) -> list[Map]:
    """Give the value of `compiledRow`, which is empty if the `values` need no offer.

    `block` is the GPU block of the chart's values.yaml, and `values` is that with the user's.
    A packaged chart has no chartgen.yaml, so all else is read from its `table`.
    """
    values = table["defaults"] | {name: each for name, each in values.items() if each is not None}
    vendors = (vendor for each in pod_settings(values) for vendor in as_list(each["vendor"]))
    config = Config(
        values_key=table["valuesKey"],
        profiles=tuple(dict.fromkeys(vendors)),
        is_minimal=not table.get("canClaim"),
        project=project,
    )
    kinds = [*table["podTemplates"], *table.get("customKinds", ())]
    kinds += map(kind_key, values.get("workloadKinds") or ())
    if not table.get("canSplit"):
        kinds.remove("apps/DaemonSet")
    platform = values.get("clusterPlatform") or ""
    is_known = platform != "auto"
    compiler = OfferCompiler(config, profiles, block, kinds, platform if is_known else None)
    compiler.add(values)
    return compiler.offers
