"""For `attach`, notice that a chart already uses the values key (`gpu`), or has GPU values.

A chart's own block is its hand-written map of GPU values. `--adopt` can take that over, with an
`--alias` for each key that chartgen names differently, as in `--alias gpu.number=count`.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated import schema_file, values_file
from chartgen.chart.own_templates import templates_that_read
from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic
from chartgen.helm.program import chart_metadata, is_partial
from chartgen.settings.config import Config
from chartgen.settings.profiles import load_profiles
from chartgen.tree.paths import Map, dig

_GPU_WORD = re.compile("gpu|nvidia|cuda|rocm", re.IGNORECASE)
_COUNT_KEY = re.compile("num.*|amount|quantity|gpus|.+Count")
_GPU_RESOURCE_OUTSIDE_COMMENTS = re.compile(r"^[^#\n]*\b(nvidia|amd)\.com/gpu\b", re.MULTILINE)


def check_key_is_free(draft: Draft, config: Config, values: Map) -> None:
    """Raise if the chart's values, templates, schema or dependencies use the values key already."""
    values_file.check_free(values, config.key_path, draft.label(values_file.FILE))
    key = config.values_key
    files_using_key = templates_that_read(draft, config.key_path)
    if schema_file.declares(draft, config.key_path):
        files_using_key.append(schema_file.FILE)
    dependencies = chart_metadata(draft.root).get("dependencies") or ()
    subcharts = [dig(entry, "alias") or dig(entry, "name") for entry in dependencies]
    if key in subcharts or key in ("global", "tags"):
        files_using_key.append("Chart.yaml")
    if files_using_key:
        raise ChartgenError("values-key-occupied", Place(draft.label(files_using_key[0])), key=key)


def existing_gpu_switch_warnings(
    draft: Draft, config: Config, values: Map, texts: Mapping[str, str]
) -> list[Diagnostic]:
    """Warn once if the chosen templates or the helpers seem to have their own GPU switch.

    `texts` are the chart's templates by their paths.
    """
    relevant = {
        name: text for name, text in texts.items() if name in config.templates or is_partial(name)
    }
    for path, is_block in _gpu_switches(values, ()):
        if any(re.search(rf"\b{re.escape(path[-1])}\b", text) for text in relevant.values()):
            key = ".".join(path)
            flag = f"--values-key {key}" if is_block else f"--alias {key}=enabled"
            flags = " ".join([flag, *likely_aliases(values, path, config)])
            place = Place(draft.label(values_file.FILE), key=key)
            return [diagnostic("own-gpu-block", place, flags=flags)]
    for name, text in relevant.items():
        if _GPU_RESOURCE_OUTSIDE_COMMENTS.search(text):
            flags = "and an --alias for each of its values"
            return [diagnostic("own-gpu-block", Place(draft.label(name)), flags=flags)]
    return []


def vendor_keys(block: Any, config: Config) -> list[str]:
    """List the keys of a chart's own block, other than `vendor`, whose value is a vendor's name."""
    if not isinstance(block, dict):
        return []
    return [key for key, value in block.items() if key != "vendor" and value in config.profiles]


def resource_keys(block: Any, config: Config) -> dict[str, str]:
    """Map each key of a chart's block that names a resource, and has no alias, to its setting."""
    profiles = load_profiles()
    if not isinstance(block, dict):
        return {}
    vendor_by_resource = {}
    for vendor in config.profiles:
        if vendor in profiles:
            vendor_by_resource[profiles[vendor].data.get("resourceName")] = vendor
    settings = {}
    for key, value in block.items():
        names_resource = value and isinstance(value, str) and value in vendor_by_resource
        if names_resource and f"{config.values_key}.{key}" not in config.aliases:
            settings[key] = f"{vendor_by_resource[value]}.resourceName"
    return settings


def likely_aliases(values: Map, path: tuple[str, ...], config: Config) -> list[str]:
    """Suggest `--alias` flags for keys that seem to be the vendor, the count or a resource."""
    block = dig(values, *path)
    if not isinstance(block, dict):
        return []
    counts = [key for key in block if _COUNT_KEY.fullmatch(key) and type(block[key]) is int]
    keys_by_setting = {"vendor": vendor_keys(block, config), "count": counts}
    for key, setting in resource_keys(block, config).items():
        keys_by_setting[setting] = [key]
    flags = []
    for setting, keys in keys_by_setting.items():
        if keys and setting not in block and setting not in config.aliases.values():
            alias = ".".join((*path, keys[0]))
            flags.append(f"--alias {alias}={setting}")
    return flags


def _gpu_switches(tree: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], bool]]:
    """Find the booleans, and the maps with `enabled`, whose keys mention a GPU.

    Yield each path, and whether its value is a map.
    """
    if not isinstance(tree, dict):
        return
    for key, value in tree.items():
        is_block = isinstance(dig(value, "enabled"), bool)
        if _GPU_WORD.search(str(key)) and (is_block or isinstance(value, bool)):
            yield (*path, str(key)), is_block
        else:
            yield from _gpu_switches(value, (*path, str(key)))
