"""Update the settings and records of a chart that an older chartgen wrote, for `generate`.

They are in chartgen.yaml, values.yaml and chartgen-base.lock. The last, the "base", records what
chartgen built from the manifests, if the chart was made from any.
"""

import re
from collections.abc import Mapping
from typing import Any

from chartgen.chart.compile.lift_trials import Trials
from chartgen.chart.edit.config_text import with_lines, without_keys
from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated import values_file
from chartgen.chart.generated.chart_kinds import hides_its_kinds
from chartgen.chart.generated.values_edits import value_to_keep
from chartgen.chart.generated.values_template import block_text
from chartgen.chart.lock import BASE_FILE, Lock
from chartgen.chart.own_templates import own_templates, templates_that_read
from chartgen.commands.generate.merge import Merge
from chartgen.commands.new.from_manifests.base import base_text, read_base
from chartgen.diagnostics import Place, diagnostic
from chartgen.files.yaml import Document, load_map
from chartgen.files.yaml.compact import flow
from chartgen.files.yaml.editing import edit_document
from chartgen.files.yaml.editing.entries import load_values, parse_entries
from chartgen.gpu.run import as_list
from chartgen.helm.program import Helm
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.kube.kinds import builtin_kinds, is_core, kind_name
from chartgen.settings import config as config_file
from chartgen.settings.config import API_VERSION, WRAP, Config
from chartgen.settings.old_formats import FIRST_API_VERSION, OLD_KEYS, OLD_MOVES_FILE
from chartgen.settings.profiles import Profile
from chartgen.settings.settings import on_platform
from chartgen.tree.paths import ABSENT, Map, dig, distinct, ensure

# The fields that an older chart's pods took from their vendor's profile.
_PROFILE_FIELDS = ("runtimeClassName", "env", "volumes", "volumeMounts", "tolerations", "resources")


def upgrade_config(draft: Draft, old: Config) -> None:
    """Rewrite chartgen.yaml, without the keys that no longer mean anything."""
    file = draft.label(config_file.FILE)
    text = without_keys(draft.read(config_file.FILE) or "", file, OLD_KEYS)
    text = re.sub(rf"""(apiVersion["']?\s*:\s*["']?){old.version}""", rf"\g<1>{API_VERSION}", text)
    added = [] if old.is_library else [f"style: {WRAP}"]
    if old.version == FIRST_API_VERSION and not old.kinds and hides_its_kinds(draft, old):
        custom = distinct(kind_name(entry) for entry in builtin_kinds() if not is_core(entry))
        added += ["# The custom resources that the templates may give.", f"kinds: {flow(custom)}"]
    draft.write(config_file.FILE, with_lines(text, file, added))


def keep_only_edits(
    draft: Draft, config: Config, lock: Lock, profiles: Mapping[str, Profile], *, is_v1: bool
) -> Map:
    """Remove from values.yaml the defaults that are now in _table.tpl. Return the GPU block."""
    text, file = draft.read(values_file.FILE) or "", draft.label(values_file.FILE)
    mine = parse_entries(text, file).descend(config.key_path)
    base = parse_entries(lock.values, "chartgen.lock").descend(["gpu"])
    if mine is None or base is None or not isinstance(mine.data, dict):
        return dig(load_values(text, file), *config.key_path) or {}
    generated = block_text(config, {})
    new = load_map(generated, file)["gpu"]
    # A chartgen/v1 chart gets no platform, since one could change its users' pods.
    overrides: Map = {"clusterPlatform": ""} if is_v1 else {}
    for key in base.data:
        if key in new:
            continue
        is_read = templates_that_read(draft, (*config.key_path, key))
        my_value = mine.data.get(key, ABSENT)
        default = profiles[key].data if key in profiles else base.data[key]
        overrides[key] = my_value if is_read else value_to_keep(mine, base, key, default)
    text = values_file.merge_block(draft, text, config, lock.values, generated, overrides)
    lock.values = generated
    draft.write(values_file.FILE, text)
    return dig(load_values(text, file), *config.key_path) or {}


def switch_off_image_rules(draft: Draft, config: Config, profiles: Mapping[str, Profile]) -> None:
    """Empty the image rules of each vendor that the chart's own templates mention.

    This is for a chart that had GPU values before chartgen, and so chooses those images itself.
    """
    text, file = draft.read(values_file.FILE) or "", draft.label(values_file.FILE)
    values = load_values(text, file)
    templates = "".join(own_templates(draft).values())
    for vendor, profile in profiles.items():
        if profile.data.get("imageRules") and re.search(rf"\b{re.escape(vendor)}\b", templates):
            ensure(values, *config.key_path, vendor)["imageRules"] = []
    draft.write(values_file.FILE, edit_document(text, values, Place(file)))


def remember_gpu_objects(draft: Draft, profiles: Mapping[str, Profile], helm: Helm) -> None:
    """Delete the obsolete `OLD_MOVES_FILE`, and store the GPU workloads in the base instead.

    chartgen now works out from those workloads how to switch them to another vendor.
    """
    base = read_base(draft)
    base.files.pop(OLD_MOVES_FILE, None)
    draft.write(OLD_MOVES_FILE, None)
    chart = ScratchChart(helm).write({name: text.encode() for name, text in base.files.items()})
    chart.files += (chart.path / name for name in base.files if name.startswith("ci/"))
    documents = {
        source.removeprefix("templates/"): Document(data, "", Place(source))
        for source, data in chart.render(Trial(namespace=base.namespace))
    }
    base.gpu_objects = Trials(documents, profiles).needed_objects()
    draft.write_own(BASE_FILE, base_text(base))


def keep_profile_fields(merge: Merge, config: Config, profiles: Mapping[str, Profile]) -> None:
    """Copy the profile's fields into the values when an older chart's templates gain GPU fields.

    Until now its pods got every field of the vendor's profile. From now on they get only what the
    manifests and the values specify, so the copy keeps the pods as they were.
    """
    if merge.base.gpu_objects or not (merge.base.settings and merge.next_base.gpu_objects):
        return
    text, file = merge.draft.read(values_file.FILE) or "", merge.draft.label(values_file.FILE)
    values = load_values(text, file)
    block = ensure(values, *config.key_path)
    block.setdefault("projectOpenclIcd", True)
    platform = block.get("clusterPlatform") or ""
    if platform == "auto":
        platform = ""
    vendors = []
    for settings in (block, *(block.get("perWorkload") or {}).values()):
        vendors += as_list(dig(settings, "vendor") or [])
    for vendor in profiles:
        if vendor not in vendors:
            continue
        fields: Mapping[str, Any] = on_platform(profiles[vendor].data, {}, platform, False)
        inherited = {name: fields[name] for name in _PROFILE_FIELDS if fields.get(name)}
        block[vendor] = inherited | (block.get(vendor) or {})
    merge.draft.write(values_file.FILE, edit_document(text, values, Place(file)))
    merge.draft.diagnostics.append(diagnostic("now-exact", Place(file), key=config.values_key))
