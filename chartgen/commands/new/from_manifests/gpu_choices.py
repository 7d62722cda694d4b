"""For `new --from`, choose which pod templates get GPU access, and the chart's default vendors.

The choice goes into `workloads` in chartgen.yaml, and the defaults into the chart's `gpu` values.
The code calls a pod template a pool, since a workload such as a RayCluster has several.
"""

from collections.abc import Mapping
from typing import NamedTuple

from chartgen.chart.workload_keys import camel_case, unique_keys
from chartgen.commands.new.from_manifests.gpu_input import GpuInput
from chartgen.commands.new.from_manifests.layout import ObjectLayout
from chartgen.gpu.run import as_list
from chartgen.kube.kinds import Pool, builtin_kinds, kind_entry, kind_name, pools_of
from chartgen.kube.manifests import is_hook
from chartgen.settings.types import Target
from chartgen.tree.paths import Map


class GpuChoices(NamedTuple):
    workloads: dict[str, Map]  # For chartgen.yaml.
    settings: Map  # For the GPU block of the values.
    kinds: set[str]
    vendors: list[str]


def choose(gpu: GpuInput, layout: Mapping[int, ObjectLayout]) -> GpuChoices:
    """Choose the pools that have a GPU in the input, or every pool if the input has no GPU."""
    chosen = _chosen_pools(gpu)
    result = GpuChoices({}, {}, set(), [])
    vendors: dict[str, list[str]] = {}
    for key, (manifest, pool) in zip(_workload_keys(chosen, layout), chosen, strict=True):
        target = gpu.targets[id(manifest)][pool.name] if gpu.targets else {}
        result.workloads[key] = _config_entry(pool, layout[id(manifest)], target)
        result.kinds.add(kind_name(kind_entry(manifest, builtin_kinds()) or {}))
        vendors[key] = as_list(target.get("vendor", []))
        for vendor in vendors[key]:
            if vendor not in result.vendors:
                result.vendors.append(vendor)
    if gpu.targets:
        result.settings.update(_settings(vendors))
    return result


def _chosen_pools(gpu: GpuInput) -> list[tuple[Map, Pool]]:
    chosen = []
    for document in gpu.documents:
        manifest = document.data
        if is_hook(manifest):
            continue
        for pool in pools_of(manifest, builtin_kinds()):
            if not gpu.targets or pool.name in gpu.targets.get(id(manifest), ()):
                chosen.append((manifest, pool))
    return chosen


def _workload_keys(chosen: list[tuple[Map, Pool]], layout: Mapping[int, ObjectLayout]) -> list[str]:
    """Make each pool's key under `workloads`: `rayHead` for the pool `head` of the workload `ray`.

    If all the pools belong to one workload, that key is just `head`.
    """
    is_one_workload = len({id(manifest) for manifest, _ in chosen}) == 1
    keys = []
    for manifest, pool in chosen:
        if is_one_workload and pool.name:
            keys.append(camel_case(pool.name))
        else:
            keys.append(camel_case(f"{layout[id(manifest)].key} {pool.name}"))
    return unique_keys(keys)


def _config_entry(pool: Pool, object_layout: ObjectLayout, target: Target) -> Map:
    """Build a pool's entry under `workloads` in chartgen.yaml."""
    entry: Map = {"templates": [object_layout.file]}
    if pool.name:
        entry["pool"] = pool.name
    if len(pool.containers()) > 1:
        main = object_layout.containers.get(pool.name)
        if containers := target.get("containers"):
            entry["containers"] = containers
        elif main in pool.containers():
            entry["containers"] = [main]
    return entry


def _settings(vendors: dict[str, list[str]]) -> Map:
    """Build the GPU values that set each workload's vendors. Other settings come from the pods."""
    by_workload = {key: names[0] if len(names) == 1 else names for key, names in vendors.items()}
    first = next(iter(by_workload.values()))
    settings: Map = {"enabled": True, "vendor": first}
    if len(by_workload) > 1:
        settings["perWorkload"] = {
            key: {} if vendor == first else {"vendor": vendor}
            for key, vendor in by_workload.items()
        }
    return settings
