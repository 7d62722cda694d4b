"""Add further choices to the chartgen.yaml of a chart that is attached already."""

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
    """Give the values that turn GPU access off, whatever the chart's own say."""
    switches = [(*config.key_path, "perWorkload", key, "enabled") for key in config.per_workload]
    return merge(nest(path, False) for path in (config.path_of("enabled"), *switches))


def new_choices(config: Config, wanted: Sequence[Choice], place: Place) -> list[Choice]:
    """Leave out what the chart has chosen before, and give the others keys that are free."""

    def is_new(choice: Choice) -> bool:
        if not choice.members:
            return choice.entry["templates"][0] not in config.templates
        earlier = config.workloads.values()
        return not all(any(takes(entry, each) for entry in earlier) for each in choice.members)

    new = list(filter(is_new, wanted))
    if not new:
        raise ChartgenError("already-attached", place, remedy="It has those workloads already.")
    keys = unique_keys([*config.workloads, *(each.key for each in new)])[len(config.workloads) :]
    return [each._replace(key=key) for each, key in zip(new, keys, strict=True)]


def with_choices(draft: Draft, config: Config, choices: Sequence[Choice]) -> Config:
    """Plan chartgen.yaml with these choices after its own, and give its settings."""
    templates = [*config.templates, *(name for each in choices for name in each.entry["templates"])]
    workloads = config.workloads | {each.key: each.entry for each in choices}
    config = replace(config, templates=tuple(dict.fromkeys(templates)), workloads=workloads)
    seen = {kind_name(each.entry) for choice in choices for each in choice.members}
    unnamed = (seen - chart_kinds(draft, config)).intersection(kind_names())
    config = replace(config, kinds=(*config.kinds, *sorted(unnamed)))
    text, file = draft.read(FILE) or "", draft.label(FILE)
    changes: Map = {"templates": list(config.templates), "workloads": workloads}
    changes |= {"kinds": list(config.kinds)} if unnamed else {}
    draft.write(FILE, edit_document(text, load_map(text, file) | changes, Place(file)))
    return config
