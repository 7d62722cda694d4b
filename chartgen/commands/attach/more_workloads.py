"""Add workloads to a chart's chartgen.yaml, when `attach` runs on that chart a second time.

A choice is one entry of `workloads` in that file.
"""

from collections.abc import Sequence
from dataclasses import replace

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.chart_kinds import chart_kinds
from chartgen.chart.workload_keys import unique_keys
from chartgen.commands.attach.choosing import Choice, takes
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.yaml import load_map
from chartgen.files.yaml.editing import edit_document
from chartgen.kube.kinds import kind_name, kind_names
from chartgen.settings.config import FILE, Config
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, nest


def all_off(config: Config) -> Map:
    """Build the values that turn GPU access off for every workload, whatever values.yaml says."""
    switches = [(*config.key_path, "perWorkload", key, "enabled") for key in config.per_workload]
    return merge(nest(path, False) for path in (config.path_of("enabled"), *switches))


def new_choices(config: Config, wanted: Sequence[Choice], place: Place) -> list[Choice]:
    """Leave out the choices that the chart has already, and give the others unused keys."""
    new = [choice for choice in wanted if _is_new(choice, config)]
    if not new:
        remedy = "chartgen.yaml already lists the workloads that you chose."
        raise ChartgenError("already-attached", place, remedy=remedy)
    all_keys = unique_keys(list(config.workloads) + [choice.key for choice in new])
    new_keys = all_keys[len(config.workloads) :]
    return [choice._replace(key=key) for choice, key in zip(new, new_keys, strict=True)]


def _is_new(choice: Choice, config: Config) -> bool:
    """Say whether a choice covers a workload or template that chartgen.yaml does not yet."""
    if not choice.members:
        return choice.entry["templates"][0] not in config.templates
    for member in choice.members:
        if not any(takes(entry, member) for entry in config.workloads.values()):
            return True
    return False


def with_choices(draft: Draft, config: Config, choices: Sequence[Choice]) -> Config:
    """Append these choices to chartgen.yaml in the draft, and return the new config."""
    templates = list(config.templates)
    workloads = dict(config.workloads)
    seen_kinds: set[str] = set()
    for choice in choices:
        templates += choice.entry["templates"]
        workloads[choice.key] = choice.entry
        seen_kinds.update(kind_name(member.entry) for member in choice.members)
    config = replace(config, templates=tuple(dict.fromkeys(templates)), workloads=workloads)
    new_kinds = (seen_kinds - chart_kinds(draft, config)).intersection(kind_names())
    config = replace(config, kinds=(*config.kinds, *sorted(new_kinds)))
    text, file = draft.read(FILE) or "", draft.label(FILE)
    changes: Map = {"templates": list(config.templates), "workloads": workloads}
    if new_kinds:
        changes["kinds"] = list(config.kinds)
    draft.write(FILE, edit_document(text, load_map(text, file) | changes, Place(file)))
    return config
