"""Merge chartgen.yaml for `generate --from`, as the manifests gain and lose workloads.

The merge has three sides: `mine` is the maintainer's file, `base` was built from the earlier
manifests, and `new` from the present ones.
"""

from chartgen.commands.generate.merge import Merge
from chartgen.commands.new.from_manifests.base import LISTS
from chartgen.diagnostics import Place
from chartgen.files.yaml import load_map
from chartgen.files.yaml.editing import edit_document
from chartgen.settings.config import FILE, Config, parse_config
from chartgen.tree.matching import is_same
from chartgen.tree.merge import merge_values
from chartgen.tree.paths import Map, dig, ensure


def merge_config(merge: Merge, config: Config, style: str) -> Config:
    """Write the merged file to the draft, and return it parsed. Call `merge_files` first."""
    draft = merge.draft
    base, new = merge.base.config, merge.next_base.config
    _keep_removed_workloads(merge)
    mine: Map = {key: list(getattr(config, key)) for key in LISTS}
    wanted: Map = {key: _merge_names(mine[key], base[key], new[key]) for key in LISTS}
    deleted = {name for name in new["templates"] if draft.read(name) is None}
    wanted["templates"] = [name for name in wanted["templates"] if name not in deleted]
    mine["style"] = config.style
    wanted["style"] = style
    conflicts = []
    for key in ("workloads", "snapshot"):
        mine[key] = getattr(config, key)
        merged = merge_values(mine[key], base[key], new[key], (key,))
        wanted[key] = merged.data
        conflicts += merged.conflicts
        if not merge.keep_mine:
            # The next base leaves out the conflicting changes, so they are reported again.
            new[key] = merged.base
    # Drop each workload whose templates have all left the `templates` list.
    unlisted_templates = {*base["templates"], *new["templates"]} - {*wanted["templates"]}
    wanted["workloads"] = {
        key: workload
        for key, workload in wanted["workloads"].items()
        if not unlisted_templates.issuperset(workload["templates"])
    }
    text, file = draft.read(FILE) or "", draft.label(FILE)
    changed = {key: value for key, value in wanted.items() if not is_same(value, mine[key])}
    if changed:
        text = edit_document(text, load_map(text, file) | changed, Place(file))
        draft.write(FILE, text)
    remaining = [
        conflict for conflict in conflicts if not _is_in_removed_workload(conflict.path, wanted)
    ]
    merge.report_keys(FILE, remaining)
    return parse_config(text, file)


def _is_in_removed_workload(path: tuple[str | int, ...], config: Map) -> bool:
    return path[0] == "workloads" and path[1] not in config["workloads"]


def _keep_removed_workloads(merge: Merge) -> None:
    """Keep the GPU settings of a workload that left the manifests while its template stays.

    The workload is copied into the new side, so the merge sees no removal.
    """
    base, new = merge.base, merge.next_base
    gone = (name for name in base.config["templates"] if name not in merge.new)
    kept_templates = [name for name in gone if merge.draft.read(name) is not None]
    kept_workloads = {}
    for key, workload in base.config["workloads"].items():
        if any(name in kept_templates for name in workload["templates"]):
            kept_workloads[key] = workload
    # Manifests without a GPU have no settings, and their config lists every workload. So if only
    # the new manifests have a GPU, the base's workloads had none and need not be kept.
    if not kept_workloads or (new.settings and not base.settings):
        return
    if base.settings and not new.settings:
        # The new manifests have no GPU, so the kept workloads replace those that they list.
        new.config |= {"templates": [], "workloads": {}}
        new.settings = _settings_for(base.settings, next(iter(kept_workloads)))
    new.config["templates"] += kept_templates
    for key, workload in kept_workloads.items():
        if key in new.config["workloads"]:
            continue  # A workload of the new manifests has taken this key.
        new.config["workloads"][key] = workload
        for name, value in _settings_for(base.settings, key).items():
            if not is_same(value, new.settings.get(name)):
                ensure(new.settings, "perWorkload", key)[name] = value


def _settings_for(settings: Map, workload: str) -> Map:
    """Return the chart-wide GPU settings, overridden by this workload's `perWorkload` entry."""
    common = {name: value for name, value in settings.items() if name != "perWorkload"}
    return common | (dig(settings, "perWorkload", workload) or {})


def _merge_names(mine: list[str], base: list[str], new: list[str]) -> list[str]:
    """Apply to `mine` the additions and removals between `base` and `new`."""
    kept = [name for name in mine if name in new or name not in base]
    return kept + [name for name in new if name not in base and name not in mine]
