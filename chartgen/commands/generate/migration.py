"""Bring a chart from the formats chartgen/v1 and chartgen/v2 to the present one.

In the present format, a chart's users can set some GPU values only if those are compiled into the
chart. Each such set of values is an "offer", and is listed in chartgen.yaml.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from chartgen.chart.compile.lift_trials import Trials
from chartgen.chart.compile.offers import needs_offer
from chartgen.chart.edit.config_text import with_lines, without_keys
from chartgen.chart.edit.draft import Draft
from chartgen.chart.finding import attached_config
from chartgen.chart.generated import values_file
from chartgen.chart.generated.chart_kinds import hides_its_kinds, kind_entries
from chartgen.chart.generated.library_use import with_library_profiles
from chartgen.chart.generated.opening import open_chart, open_lock
from chartgen.chart.generated.regeneration import fill
from chartgen.chart.generated.shared_lines import NOTES, own_notes
from chartgen.chart.generated.template_files import compile_offers
from chartgen.chart.generated.values_edits import value_to_keep
from chartgen.chart.generated.values_template import block_text
from chartgen.chart.library import library_of
from chartgen.chart.lock import BASE_FILE, Lock
from chartgen.chart.own_templates import own_templates, templates_that_read
from chartgen.commands.generate.merge import Merge
from chartgen.commands.generate.migration_proof import OldChart
from chartgen.commands.new.from_manifests.base import base_text, read_base
from chartgen.diagnostics import ChartgenError, Place, diagnostic
from chartgen.files.jinja import render_source
from chartgen.files.yaml import Document, load_map
from chartgen.files.yaml.compact import flow
from chartgen.files.yaml.editing import edit_document
from chartgen.files.yaml.editing.entries import load_values, parse_entries
from chartgen.gpu.run import as_list
from chartgen.helm.program import Helm
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.kube.kinds import builtin_kinds, is_core, kind_name
from chartgen.settings import config as config_file
from chartgen.settings.chart_schema import CHART_SETTINGS, POD_SETTINGS, VENDOR_TABLES
from chartgen.settings.config import API_VERSION, WRAP, Config
from chartgen.settings.old_formats import FIRST_API_VERSION, OLD_KEYS, OLD_MOVES_FILE
from chartgen.settings.profiles import Profile
from chartgen.settings.project import Project
from chartgen.settings.settings import on_platform
from chartgen.tree.overlay import merge
from chartgen.tree.paths import ABSENT, Map, dig, distinct, ensure, leaves

# The fields that an older chart's pods took from their vendor's profile.
_PROFILE_FIELDS = ("runtimeClassName", "env", "volumes", "volumeMounts", "tolerations", "resources")


def plan_migration(
    root: Path,
    project: Project,
    helm: Helm,
    values_files: Sequence[str],
    vendors_dirs: Sequence[str],
    *,
    libraries: Mapping[Path, Draft],
    force: bool,
) -> Draft:
    """Plan the chart in the present format, and check that it renders the same objects.

    `libraries` maps the folder of each library that is migrated in the same run to its plan.
    """
    draft, old = Draft(root), attached_config(root, project)
    stored = load_map(draft.read(config_file.FILE) or "", draft.label(config_file.FILE))
    lock = open_lock(draft, old, force=force)
    _upgrade_config(draft, old)
    config, _ = open_chart(draft, force=force, project=project)
    if config.is_library:
        fill(draft, config, lock, vendors_dirs=vendors_dirs)
        return draft
    library = library_of(root, config, lock) if config.library else None
    if library and library.config.version != API_VERSION and library.root not in libraries:
        raise ChartgenError("library-needs-migration", Place(str(root)), library=library.root)
    available = config.available_profiles(root, vendors_dirs)
    if library:
        config = with_library_profiles(config, library)
    profiles = {name: available[name] for name in config.profiles if name in available}

    old_chart = OldChart(root, project, helm, values_files, vendors_dirs)
    had_image_rules = "imageRules" in (stored.get("features") or ())
    block = _keep_only_edits(draft, config, lock, profiles, is_v1=old.version == FIRST_API_VERSION)
    if config.is_adopted and not had_image_rules:
        _switch_off_image_rules(draft, config, profiles)
    offers = _needed_offers(draft, config, profiles, block, old_chart.all_values())
    _add_offers(draft, offers)
    config, _ = open_chart(draft, force=force, project=project)
    if draft.read(OLD_MOVES_FILE) is not None:
        _remember_gpu_objects(draft, available, helm)
    notes = draft.read(NOTES) or ""
    if "/_notes.tpl" in notes:
        draft.write(NOTES, own_notes(notes))  # `fill` adds the line of the present format.
    fill(draft, config, lock, vendors_dirs=vendors_dirs)

    planned = libraries.get(library.root) if library else None
    draft.diagnostics += old_chart.compare(
        draft, config, planned, profiles, has_new_image_rules=not had_image_rules, force=force
    )
    listed = "; ".join(map(flow, offers)) or "none"
    names = ", ".join([*POD_SETTINGS, *CHART_SETTINGS])
    names += f", and under a vendor {', '.join(VENDOR_TABLES)}"
    draft.diagnostics.append(
        diagnostic("now-by-offer", Place(str(root)), names=names, offers=listed)
    )
    return draft


def _upgrade_config(draft: Draft, old: Config) -> None:
    """Rewrite chartgen.yaml, without the keys that no longer mean anything."""
    file = draft.label(config_file.FILE)
    text = without_keys(draft.read(config_file.FILE) or "", file, OLD_KEYS)
    text = re.sub(rf"""(apiVersion["']?\s*:\s*["']?){old.version}""", rf"\g<1>{API_VERSION}", text)
    added = [] if old.is_library else [f"style: {WRAP}"]
    if old.version == FIRST_API_VERSION and not old.kinds and hides_its_kinds(draft, old):
        custom = distinct(kind_name(entry) for entry in builtin_kinds() if not is_core(entry))
        added += ["# The custom resources that the templates may give.", f"kinds: {flow(custom)}"]
    draft.write(config_file.FILE, with_lines(text, file, added))


def _keep_only_edits(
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


def _switch_off_image_rules(draft: Draft, config: Config, profiles: Mapping[str, Profile]) -> None:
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


def _needed_offers(
    draft: Draft, config: Config, profiles: Mapping[str, Profile], block: Map, cases: list[Map]
) -> list[Map]:
    """List the offers that these cases need, leaving out any that cannot be compiled."""
    blocks = distinct(dig(values, *config.key_path) or {} for values in cases)
    offers = []
    for offer in distinct(_offer_in(settings, config.profiles) for settings in blocks):
        is_needed = needs_offer(merge([block, offer]), config.profiles)
        if offer and (is_needed or any(offer.get(name) for name in CHART_SETTINGS)):
            try:
                alone = replace(config, offers=(offer,))
                compile_offers(draft, alone, profiles, block, kind_entries(draft, config))
            except ChartgenError:
                continue
            offers.append(offer)
    return offers


def _offer_in(settings: Map, vendors: Sequence[str]) -> Map:
    """Pick the GPU settings that a chart now accepts only as part of an offer."""
    offer = dict(_offer_entries(settings, vendors))
    if not offer:
        return {}
    # The number of network adapters depends on the count of GPUs.
    has_network = any("fastNetwork" in path for path, _ in leaves(offer))
    if has_network and settings.get("count"):
        offer["count"] = settings["count"]
    if isinstance(settings.get("vendor"), list):
        offer["vendor"] = settings["vendor"]
    return offer


def _offer_entries(settings: Map, vendors: Sequence[str]) -> Iterator[tuple[str, Any]]:
    for name, value in settings.items():
        if name in (*POD_SETTINGS, *CHART_SETTINGS):
            yield name, value
        elif name == "perWorkload" and value:
            offers = {key: _offer_in(overrides or {}, vendors) for key, overrides in value.items()}
            if any(offers.values()):
                yield name, {key: offer for key, offer in offers.items() if offer}
        elif name in vendors and value:
            tables = {key: table for key, table in value.items() if key in VENDOR_TABLES}
            if tables:
                yield name, tables


def _add_offers(draft: Draft, offers: list[Map]) -> None:
    lines = render_source("chartgen-offers.yaml", config=Config(offers=tuple(offers))).splitlines()
    text = draft.read(config_file.FILE) or ""
    draft.write(config_file.FILE, with_lines(text, draft.label(config_file.FILE), lines))


def _remember_gpu_objects(draft: Draft, profiles: Mapping[str, Profile], helm: Helm) -> None:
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
