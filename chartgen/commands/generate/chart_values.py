"""Merge values.yaml, the GPU settings in it, and values.schema.json, for `generate --from`.

`mine` is the maintainer's version, `base` was built from the earlier manifests, and `new` from the
present ones.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from chartgen.chart.generated import schema_file
from chartgen.chart.generated.values_file import FILE
from chartgen.chart.generated.values_template import block_text
from chartgen.chart.own_templates import values_reader
from chartgen.commands.generate.chart_files import edited_templates, merge_file
from chartgen.commands.generate.merge import Merge
from chartgen.commands.generate.yaml_merge import merge_yaml
from chartgen.diagnostics import ChartgenError, Place, diagnostic
from chartgen.files.yaml.editing import edit_document
from chartgen.files.yaml.editing.blocks import insert_block
from chartgen.files.yaml.editing.entries import load_values
from chartgen.settings.config import Config
from chartgen.settings.profiles import Profile
from chartgen.tree.matching import is_same
from chartgen.tree.merge import Conflict
from chartgen.tree.paths import Map, dig, ensure


def merge_chart_values(merge: Merge) -> None:
    """Merge the values outside the GPU block, and their schema. Call `merge_files` first."""
    merge_file(merge, FILE, partial(_keep_values_in_use, merge))
    values = merge.draft.read_values(FILE)
    merge_file(merge, schema_file.FILE, partial(_keep_rules_in_use, values))


def merge_settings(
    merge: Merge, config: Config, profiles: Mapping[str, Profile], keys: list[str]
) -> None:
    """Merge the GPU settings read from the manifests into values.yaml, at the key path `keys`."""
    file, mine = merge.draft.label(FILE), merge.draft.read(FILE) or ""
    my_block = dig(load_values(mine, file), *keys)
    if not isinstance(my_block, dict):
        return  # `regeneration.fill` adds a missing block, and reports an invalid one.
    blocks = []
    for side in (merge.base, merge.next_base):
        side_config = replace(config, workloads=side.config["workloads"], is_from_manifests=True)
        lines_under_key = block_text(side_config, profiles, side.settings).split("\n")[1:-1]
        block, _ = insert_block("", file, keys, lines_under_key)
        blocks.append(block)
    base_block, new_block = blocks
    override_conflicts: list[Conflict] = []

    def hold_back(base: Map, new: Map) -> None:
        override_conflicts.extend(
            _drop_overrides(merge, my_block, dig(base, *keys), dig(new, *keys))
        )

    merged = merge_yaml(mine, base_block, new_block, file, hold_back)
    conflicts = merged.conflicts + [
        Conflict((*keys, *path), value) for path, value in override_conflicts
    ]
    per_workload = dig(load_values(merged.text, file), *keys, "perWorkload") or {}
    for name in merge.base.config["workloads"]:
        if name in per_workload and name not in config.per_workload:
            place = Place(file, key=".".join((*keys, "perWorkload", name)))
            raise ChartgenError("edit-has-no-place", place, key=".".join(keys))
    merge.draft.write(FILE, merged.text)
    merge.report_keys(FILE, conflicts)
    if not merge.keep_mine:
        # The next base keeps each conflicting setting's old value, so it is reported again.
        for key in {str(conflict.path[len(keys)]) for conflict in conflicts}:
            if key in merge.base.settings:
                merge.next_base.settings[key] = merge.base.settings[key]
            else:
                merge.next_base.settings.pop(key, None)


def keep_new_workloads_off(merge: Merge, config: Config) -> None:
    """Disable the GPU for new workloads, if only the maintainer's values turn it on chart-wide."""
    file, text = merge.draft.label(FILE), merge.draft.read(FILE) or ""
    values = load_values(text, file)
    if merge.next_base.settings or not dig(values, *config.key_path, "enabled"):
        return
    old_files = {layout["file"] for layout in merge.base.layout.values()}
    for key in config.per_workload:
        is_new = old_files.isdisjoint(config.workloads[key]["templates"])
        if is_new and key not in merge.base.config["workloads"]:
            path = (*config.key_path, "perWorkload", key)
            ensure(values, *path)["enabled"] = False
            place = Place(file, key=".".join((*path, "enabled")))
            merge.draft.diagnostics.append(diagnostic("new-workload-off", place, workload=key))
    merge.draft.write(FILE, edit_document(text, values, Place(file)))


def _drop_overrides(merge: Merge, mine: Map, base: Map, new: Map) -> Iterator[Conflict]:
    """Drop each new per-workload setting that would hide an edit to the chart-wide setting.

    Yield a conflict for it, unless its value equals the old chart-wide value or the edited one.
    """
    for _, key, value in _hiding_overrides(merge, mine, base, new):
        if is_same(value, base.get(key)):
            # This workload has not changed, so the chart-wide setting stays. The workloads that
            # need the new value get it as their own.
            for overrides in new["perWorkload"].values():
                overrides.setdefault(key, new[key])
            new[key] = value
    for name, key, value in _hiding_overrides(merge, mine, base, new):
        del new["perWorkload"][name][key]
        if not is_same(value, base.get(key)) and not is_same(value, mine.get(key)):
            yield Conflict(("perWorkload", name, key), value)


def _hiding_overrides(merge: Merge, mine: Map, base: Map, new: Map) -> list[tuple[str, str, Any]]:
    """List the workload, key and value of each new override of an edited chart-wide setting."""
    hiding = []
    for name in merge.base.config["workloads"]:
        overrides = dig(new, "perWorkload", name) or {}
        for key, value in overrides.items():
            is_new = all(dig(side, "perWorkload", name, key) is None for side in (mine, base))
            if is_new and not is_same(mine.get(key), base.get(key)):
                hiding.append((name, key, value))
    return hiding


def _keep_values_in_use(merge: Merge, base: Map, new: Map) -> None:
    """Keep each value that the manifests dropped while a template with edits still reads it."""
    dropped = list(_dropped_keys(base, new, ()))
    edited = edited_templates(merge) if dropped else {}
    for path in dropped:
        reads = values_reader(path)
        readers = [name for name, text in edited.items() if reads.search(text)]
        if readers:
            dig(new, *path[:-1])[path[-1]] = dig(base, *path)
            place = Place(merge.draft.label(FILE), key=".".join(path))
            note = diagnostic("value-still-used", place, templates=", ".join(readers))
            merge.draft.diagnostics.append(note)


def _dropped_keys(base: Map, new: Map, path: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for key, value in base.items():
        if key not in new:
            yield (*path, key)
        elif isinstance(value, dict) and isinstance(new[key], dict):
            yield from _dropped_keys(value, new[key], (*path, key))


def _keep_rules_in_use(values: Map, base: Map, new: Map) -> None:
    """Keep the schema's rule for each value that stays in values.yaml."""
    rules, new_rules = dig(base, "properties"), dig(new, "properties")
    if rules is None or new_rules is None:
        return
    for key, rule in rules.items():
        if key in values and key not in new_rules:
            new_rules[key] = rule
        elif isinstance(values.get(key), dict):
            _keep_rules_in_use(values[key], rule, new_rules[key])
