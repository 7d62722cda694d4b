"""Bring a chart from the format chartgen/v1 to the present one. Its users' objects stay."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.chart_kinds import hides_its_kinds
from chartgen.files.jinja import render_source
from chartgen.files.lines import insert_lines
from chartgen.files.yaml import load_map
from chartgen.files.yaml.editing.entries import Entry
from chartgen.files.yaml.editing.entry_merge import own_comments
from chartgen.files.yaml.outline import outline
from chartgen.kube.kinds import builtin_kinds, is_core
from chartgen.settings import config as config_file
from chartgen.settings.config import API_VERSION, FIRST_API_VERSION, Config
from chartgen.settings.profiles import Profile
from chartgen.tree.matching import is_same
from chartgen.tree.merge import Conflict
from chartgen.tree.paths import ABSENT, KeyPath, Map

# The profile keys that stood in values.yaml, and now have their default in the generated file.
_MOVED_KEYS = (
    *("runtimeHandler", "hostAccessOnly", "cdiAnnotation", "resourceName", "deviceClassName"),
    *("nodeLabels", "tolerations", "resources", "supplementalGroups", "image", "imageTagSuffix"),
)


def migrate_config(draft: Draft, config: Config) -> Config:
    """Raise the version in chartgen.yaml, and list there what the chart could do before."""
    text = draft.read(config_file.FILE) or ""
    version_line = rf"""(apiVersion["']?\s*:\s*["']?){FIRST_API_VERSION}"""
    text = re.sub(version_line, rf"\g<1>{API_VERSION}", text)
    config = replace(config, version=API_VERSION)
    stored = load_map(text, draft.label(config_file.FILE))
    top = outline(text)
    if top.is_block_map and not stored.keys() & {"features", "kinds"}:
        if hides_its_kinds(draft, config):
            custom = (e["kind"] for e in builtin_kinds() if not (is_core(e) or e.get("later")))
            config = replace(config, kinds=tuple(dict.fromkeys(custom)))
        version = top.children["apiVersion"]
        below_version = sum(map(len, text.splitlines(keepends=True)[: version.end.line + 1]))
        lines = render_source("chartgen-features.yaml", config=config).splitlines()
        text = insert_lines(text, below_version, (" " * version.start.column + x for x in lines))
    draft.write(config_file.FILE, text)
    return config


def keep_moved_keys(
    mine: Entry,
    base: Entry | None,
    merged: Map,
    profiles: Mapping[str, Profile],
    keys: KeyPath,
    conflicts: list[Conflict],
) -> list[Conflict]:
    """Settle, in `merged`, the profile keys that now have their default in the generated file.

    Such a key leaves values.yaml only if that default equals it and the maintainer has not
    commented on it. One that they had deleted comes back empty. Returns the conflicts to report.
    """
    remaining = [each for each in conflicts if not _is_moved(each.path[len(keys) :], profiles)]
    for vendor, profile in profiles.items():
        own = mine.data.get(vendor)
        if not (isinstance(own, dict) and isinstance(merged.get(vendor), dict)):
            continue
        generated = base.descend([vendor]) if base else None
        merged[vendor] = dict(merged[vendor])
        for key in {**own, **profile.data}:
            if not _is_moved((vendor, key), profiles):
                continue
            default, was = profile.data.get(key), generated.descend([key]) if generated else None
            value = _pinned(own.get(key), default)
            entry = mine.descend([vendor, key])
            is_default = is_same(value or None, default or None)
            if is_default and not (entry and own_comments(entry.head + entry.body, generated)):
                merged[vendor].pop(key, None)
                continue
            merged[vendor][key] = own[key] if own.get(key, ABSENT) is None else value
            if was and not is_default and is_same(was.data, value):
                remaining.append(Conflict((*keys, vendor, key), default))
    return remaining


def _is_moved(path: KeyPath, profiles: Mapping[str, Profile]) -> bool:
    return len(path) > 1 and path[0] in profiles and path[1] in _MOVED_KEYS


def _pinned(own: Any, default: Any) -> Any:
    """Give the value that still reads as `own` when it is laid over `default`."""
    if isinstance(default, dict):
        own = own or {}
        missing = {key: None for key in default if key not in own}
        inner = {key: _pinned(value, default.get(key)) for key, value in own.items() if value}
        return {**own, **inner, **missing}
    if own is None and default is not None:
        return type(default)()
    return own
