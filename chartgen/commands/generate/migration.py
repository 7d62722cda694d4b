"""For `generate`, upgrade a chart from the format chartgen/v1 or chartgen/v2 to the present one."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from chartgen.chart.edit.draft import Draft
from chartgen.chart.finding import attached_config
from chartgen.chart.generated.library_use import with_library_profiles
from chartgen.chart.generated.opening import open_chart, open_lock
from chartgen.chart.generated.regeneration import fill
from chartgen.chart.generated.shared_lines import NOTES, own_notes
from chartgen.chart.library import library_of
from chartgen.commands.generate.migration_proof import OldChart
from chartgen.commands.generate.old_files import (
    keep_only_edits,
    remember_gpu_objects,
    switch_off_image_rules,
    upgrade_config,
)
from chartgen.commands.generate.old_offers import add_offers, needed_offers
from chartgen.diagnostics import ChartgenError, Place, diagnostic
from chartgen.files.yaml import load_map
from chartgen.files.yaml.compact import flow
from chartgen.helm.program import Helm
from chartgen.settings import config as config_file
from chartgen.settings.chart_schema import CHART_SETTINGS, POD_SETTINGS, VENDOR_TABLES
from chartgen.settings.config import API_VERSION
from chartgen.settings.old_formats import FIRST_API_VERSION, OLD_MOVES_FILE
from chartgen.settings.project import Project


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
    upgrade_config(draft, old)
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
    block = keep_only_edits(draft, config, lock, profiles, is_v1=old.version == FIRST_API_VERSION)
    if config.is_adopted and not had_image_rules:
        switch_off_image_rules(draft, config, profiles)
    offers = needed_offers(draft, config, profiles, block, old_chart.all_values())
    add_offers(draft, offers)
    config, _ = open_chart(draft, force=force, project=project)
    if draft.read(OLD_MOVES_FILE) is not None:
        remember_gpu_objects(draft, available, helm)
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
