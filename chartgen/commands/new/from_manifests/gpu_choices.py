"""Say which workloads the chart gives GPU access, and with which values."""

from collections.abc import Mapping
from typing import NamedTuple

from chartgen.chart.workload_keys import camel_case, unique_keys
from chartgen.commands.new.from_manifests.gpu_input import GpuInput
from chartgen.commands.new.from_manifests.layout import Placed
from chartgen.kube.kinds import builtin_kinds, kind_entry, kind_name, pools_of
from chartgen.kube.manifests import is_hook
from chartgen.settings.types import Target
from chartgen.tree.paths import Map

_SETTINGS = (
    "vendor",
    "access",
    "placement",
    "count",
    "deviceModels",
    "deviceMemory",
    "sharedMemory",
    "shareClaim",
    "adminAccess",
)


class GpuChoices(NamedTuple):
    workloads: dict[str, Map]  # For chartgen.yaml.
    settings: Map  # For the GPU block of the values.
    keys: dict[tuple[int, str], str]  # Each chosen pool's key, by its workload's id and its name.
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
    result = GpuChoices({}, {}, {}, set(), [])
    own: dict[str, Map] = {}
    for key, (manifest, pool) in zip(unique_keys([*map(camel_case, words)]), chosen, strict=True):
        placed = layout[id(manifest)]
        target = gpu.targets[id(manifest)][pool.name] if gpu.targets else {}
        choice: Map = {"templates": [placed.file], **({"pool": pool.name} if pool.name else {})}
        main = placed.containers.get(pool.name)
        containers = target.get("containers") or ([main] if main in pool.containers() else [])
        if len(pool.containers()) > 1 and containers:
            choice["containers"] = containers
        result.workloads[key] = choice
        result.keys[id(manifest), pool.name] = key
        result.kinds.add(kind_name(kind_entry(manifest, builtin_kinds()) or {}))
        # With moves, the other settings are read from the pods, and a value is always the user's.
        own[key] = _settings_of(target, ("vendor",) if gpu.moves else _SETTINGS)
        result.vendors.extend(v for v in target.get("vendor", ()) if v not in result.vendors)
        if (kept := gpu.kept_parts.get(id(manifest))) and kept.cdi_device:
            result.settings["cdiDevice"] = kept.cdi_device
    if gpu.targets:
        first, *rest = own.values()
        common = {k: v for k, v in first.items() if all(each.get(k) == v for each in rest)}
        result.settings.update({"enabled": True, "vendor": first["vendor"], **common})
        if gpu.moves:  # Only a workload of another vendor than the first names its own.
            own = {key: {} if each == first else each for key, each in own.items()}
        if rest:
            result.settings["perWorkload"] = {
                key: {k: v for k, v in each.items() if k not in common} for key, each in own.items()
            }
    return result


def _settings_of(target: Target, keys: tuple[str, ...]) -> Map:
    """Write a target as values. A count alone means access devicePlugin."""
    settings: Map = {key: target.get(key) for key in keys if key in target}
    if len(settings.get("vendor", ())) == 1:
        (settings["vendor"],) = settings["vendor"]
    if settings.get("access") == "devicePlugin":
        del settings["access"]
    return settings
