"""Say which workloads the chart gives GPU access, and with which values."""

from collections.abc import Mapping
from typing import NamedTuple

from chartgen.chart.workload_keys import camel_case, unique_keys
from chartgen.commands.new.from_manifests.gpu_input import GpuInput
from chartgen.commands.new.from_manifests.layout import Placed
from chartgen.gpu.run import as_list
from chartgen.kube.kinds import builtin_kinds, kind_entry, kind_name, pools_of
from chartgen.kube.manifests import is_hook
from chartgen.tree.paths import Map


class GpuChoices(NamedTuple):
    workloads: dict[str, Map]  # For chartgen.yaml.
    settings: Map  # For the GPU block of the values.
    kinds: set[str]
    vendors: list[str]


def choose(gpu: GpuInput, layout: Mapping[int, Placed]) -> GpuChoices:
    """Choose the pools that had a GPU. If none had, every pool can be given one."""
    chosen = [
        (manifest, pool)
        for manifest in (each.data for each in gpu.documents)
        for pool in ([] if is_hook(manifest) else pools_of(manifest, builtin_kinds()))
        if not gpu.targets or pool.name in gpu.targets.get(id(manifest), ())
    ]
    is_one_workload = len({id(manifest) for manifest, _ in chosen}) == 1
    words = (
        pool.name if is_one_workload and pool.name else f"{layout[id(manifest)].key} {pool.name}"
        for manifest, pool in chosen
    )
    result = GpuChoices({}, {}, set(), [])
    vendors: dict[str, list[str]] = {}
    for key, (manifest, pool) in zip(unique_keys([*map(camel_case, words)]), chosen, strict=True):
        placed = layout[id(manifest)]
        target = gpu.targets[id(manifest)][pool.name] if gpu.targets else {}
        choice: Map = {"templates": [placed.file], **({"pool": pool.name} if pool.name else {})}
        main = placed.containers.get(pool.name)
        containers = target.get("containers") or ([main] if main in pool.containers() else [])
        if len(pool.containers()) > 1 and containers:
            choice["containers"] = containers
        result.workloads[key] = choice
        result.kinds.add(kind_name(kind_entry(manifest, builtin_kinds()) or {}))
        vendors[key] = as_list(target.get("vendor", []))
        result.vendors.extend(v for v in vendors[key] if v not in result.vendors)
    if gpu.targets:
        result.settings.update(_settings(vendors))
    return result


def _settings(vendors: dict[str, list[str]]) -> Map:
    """Write the values for each workload's vendors. All else is read from the pods themselves."""
    spelt = {key: each[0] if len(each) == 1 else each for key, each in vendors.items()}
    first = next(iter(spelt.values()))
    settings: Map = {"enabled": True, "vendor": first}
    if len(spelt) > 1:
        settings["perWorkload"] = {
            key: {} if vendor == first else {"vendor": vendor} for key, vendor in spelt.items()
        }
    return settings
