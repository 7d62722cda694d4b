"""Notice that a chart uses the values key already, or has a GPU block of its own elsewhere."""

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
_COUNT_WORD = re.compile("num.*|amount|quantity|gpus|.+Count")
_DEVICE = re.compile(r"^[^#\n]*\b(nvidia|amd)\.com/gpu\b", re.MULTILINE)


def check_key_is_free(draft: Draft, config: Config, values: Map) -> None:
    values_file.check_free(values, config.key_path, draft.label(values_file.FILE))
    key = config.values_key
    users = templates_that_read(draft, config.key_path)
    if schema_file.declares(draft, config.key_path):
        users.append(schema_file.FILE)
    dependencies = chart_metadata(draft.root).get("dependencies") or ()
    if key in (*(dig(d, "alias") or dig(d, "name") for d in dependencies), "global", "tags"):
        users.append("Chart.yaml")
    if users:
        raise ChartgenError("values-key-occupied", Place(draft.label(users[0])), key=key)


def notice_own_block(
    draft: Draft, config: Config, values: Map, texts: Mapping[str, str]
) -> list[Diagnostic]:
    """Warn if the wrapped templates, whose `texts` are by path, seem to have their own switch."""
    near = {
        name: text for name, text in texts.items() if name in config.templates or is_partial(name)
    }
    for path, is_block in _gpu_switches(values, ()):
        if any(re.search(rf"\b{re.escape(path[-1])}\b", text) for text in near.values()):
            key = ".".join(path)
            flags = f"--values-key {key}" if is_block else f"--alias {key}=enabled"
            flags = " ".join([flags, *likely_aliases(values, path, config)])
            place = Place(draft.label(values_file.FILE), key=key)
            return [diagnostic("own-gpu-block", place, flags=flags)]
    flags = "and an --alias for each of its values"
    naming = (name for name, text in near.items() if _DEVICE.search(text))
    return [diagnostic("own-gpu-block", Place(draft.label(name)), flags=flags) for name in naming][
        :1
    ]


def vendor_keys(block: Any, config: Config) -> list[str]:
    """List the keys of a chart's own block, other than `vendor`, whose value is a vendor's name."""
    entries = block.items() if isinstance(block, dict) else ()
    return [key for key, value in entries if key != "vendor" and value in config.profiles]


def resource_keys(block: Any, config: Config) -> dict[str, str]:
    """Give the setting for each key of a chart's block that names a resource and has no alias."""
    profiles = load_profiles()
    names = {profiles[n].data.get("resourceName"): n for n in config.profiles if n in profiles}
    entries = block.items() if isinstance(block, dict) else ()
    return {
        key: f"{names[value]}.resourceName"
        for key, value in entries
        if value
        and isinstance(value, str)
        and value in names
        and f"{config.values_key}.{key}" not in config.aliases
    }


def likely_aliases(values: Map, path: tuple[str, ...], config: Config) -> list[str]:
    """Write the flags for a block's keys that seem to be the vendor, the count or a resource."""
    block = dig(values, *path)
    keys = block if isinstance(block, dict) else {}
    counts = [key for key in keys if _COUNT_WORD.fullmatch(key) and type(keys[key]) is int]
    likely = {"vendor": vendor_keys(block, config), "count": counts}
    likely |= {setting: [key] for key, setting in resource_keys(block, config).items()}
    return [
        f"--alias {'.'.join((*path, found[0]))}={setting}"
        for setting, found in likely.items()
        if found and setting not in (*keys, *config.aliases.values())
    ]


def _gpu_switches(tree: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], bool]]:
    """Find the flags, and the maps with `enabled`, whose keys speak of a GPU."""
    for key, value in tree.items() if isinstance(tree, dict) else ():
        is_block = isinstance(dig(value, "enabled"), bool)
        if _GPU_WORD.search(str(key)) and (is_block or isinstance(value, bool)):
            yield (*path, str(key)), is_block
        else:
            yield from _gpu_switches(value, (*path, str(key)))
