"""Plan `generate`: update chartgen's parts of a chart from chartgen.yaml and the vendor profiles.

A chart has one of two styles. In the style `wrap`, two lines around a workload's template pass its
output through chartgen's templates. In the inline style, the workload's template prints the GPU's
fields itself, in actions that are called "places".
"""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from posixpath import normpath

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated import schema_file, user_guide
from chartgen.chart.generated.adopted_block import check_aliases
from chartgen.chart.generated.guide_file import GUIDE_FILES, guide_file
from chartgen.chart.generated.inline_files import inline_files
from chartgen.chart.generated.library_use import (
    check_same_profiles,
    leave_library,
    with_library_profiles,
)
from chartgen.chart.generated.opening import open_chart
from chartgen.chart.generated.own_values import declare_own_values
from chartgen.chart.generated.shared_lines import update_shared_lines
from chartgen.chart.generated.template_edits import update_templates
from chartgen.chart.generated.template_files import (
    files_that_call_library,
    library_files,
    own_files,
)
from chartgen.chart.generated.values_file import update_values
from chartgen.chart.generated.workload_checks import (
    check_containers,
    check_workloads,
    warn_of_unselected_templates,
)
from chartgen.chart.library import add_dependency, library_of
from chartgen.chart.lock import BASE_FILE, Lock, digest, write_lock
from chartgen.diagnostics import ChartgenError, Place, diagnostic
from chartgen.files.lines import with_newline
from chartgen.helm.program import is_generated
from chartgen.settings import config as config_file
from chartgen.settings.config import Config
from chartgen.settings.profiles import Profile, pick
from chartgen.settings.project import Project
from chartgen.tree.paths import Map


def plan_generate(
    root: Path,
    vendors_dirs: Iterable[str | Path] = (),
    *,
    force: bool = False,
    project: Project | None = None,
) -> Draft:
    """Plan the changes that bring an attached chart up to date.

    `vendors_dirs` come after, and so win over, those of chartgen.yaml. `force` rebuilds a lock
    that holds a git conflict.
    """
    draft = Draft(root)
    config, lock = open_chart(draft, force=force, project=project)
    fill(draft, config, lock, vendors_dirs=vendors_dirs)
    return draft


def fill(
    draft: Draft,
    config: Config,
    lock: Lock,
    settings: Map | None = None,
    vendors_dirs: Iterable[str | Path] = (),
) -> None:
    """Plan all of chartgen's parts of a chart in `draft`, and record them in `lock`.

    `settings` are the first values of the GPU block, if values.yaml does not have that block yet.
    """
    config = replace(config, is_from_manifests=draft.read(BASE_FILE) is not None)
    if config.is_library:
        files = _library_files(draft, config, vendors_dirs)
        existing = files.keys() & lock.files.keys()
        if any(lock.files[name] != digest(files[name]) for name in existing):
            draft.diagnostics.append(diagnostic("library-changed", Place(str(draft.root))))
    else:
        files = _application_files(draft, config, lock, settings, vendors_dirs)
    update_generated_files(draft, files, lock)
    update_shared_lines(draft, config, lock)
    write_lock(draft, lock)


def _application_files(
    draft: Draft,
    config: Config,
    lock: Lock,
    settings: Map | None,
    vendors_dirs: Iterable[str | Path],
) -> dict[str, str]:
    """Update an application chart's templates, values and schema. Return its generated files."""
    place = Place(draft.label(config_file.FILE))
    check_aliases(config, place._replace(key="aliases"))
    update_templates(draft, config)
    check_workloads(config, place._replace(key="workloads"))
    check_containers(draft, config, place._replace(key="workloads"))
    joins_or_leaves_library = lock.values_key and bool(config.library) != bool(lock.library)
    if joins_or_leaves_library:
        profiles_without_library = chart_profiles(draft, replace(config, library=""), vendors_dirs)
        check_same_profiles(draft, config, lock, profiles_without_library)
        schema_file.remove_schema(draft, lock)
    block_moves = lock.values_key not in ("", config.values_key)
    if block_moves or (lock.schema_sites and not config.schema):
        schema_file.remove_schema(draft, lock)
    if config.library:
        files = _files_beside_library(draft, config, lock, settings)
    else:
        profiles = _profiles_with_warnings(draft, config, vendors_dirs)
        leave_library(draft, lock)
        block = update_values(draft, config, lock, profiles, settings)
        style_files = _inline_files if config.is_inline else _wrap_files
        files = style_files(draft, config, lock, profiles, block)
    if config.schema and config.is_from_manifests:
        declare_own_values(draft)
    return files


def _inline_files(
    draft: Draft, config: Config, lock: Lock, profiles: dict[str, Profile], block: Map
) -> dict[str, str]:
    # The inline helper checks the values itself, so a schema that chartgen created is not needed.
    if schema_file.FILE in lock.created:
        schema_file.remove_schema(draft, lock)
    if config.schema and draft.read(schema_file.FILE):
        schema_file.update_schema(draft, config, lock)
    return inline_files(draft, config, profiles, block)


def _wrap_files(
    draft: Draft, config: Config, lock: Lock, profiles: dict[str, Profile], block: Map
) -> dict[str, str]:
    warn_of_unselected_templates(draft, config, block)
    if config.schema:
        schema_file.update_schema(draft, config, lock)
    files = own_files(draft, config, profiles, block)
    guide = user_guide.guide_text(config, profiles)
    return {**files, guide_file(draft, lock): guide}


def _files_beside_library(
    draft: Draft, config: Config, lock: Lock, settings: Map | None
) -> dict[str, str]:
    library = library_of(draft.root, config, lock)
    config = with_library_profiles(config, library)
    if library:
        if lock.library.get("name") != library.name:
            leave_library(draft, lock)
        add_dependency(draft, config, library)
        lock.library = {"name": library.name, "path": config.library}
    profiles = library.profiles() if library else {}
    block = update_values(draft, config, lock, {}, settings, should_validate=library is not None)
    warn_of_unselected_templates(draft, config, block)
    if config.schema:
        schema_file.allow_keys(draft, lock, [config.key_path, (lock.library["name"],)])
    return files_that_call_library(draft, config, profiles, block, lock.library["name"])


def _library_files(
    draft: Draft, config: Config, vendors_dirs: Iterable[str | Path]
) -> dict[str, str]:
    profiles = _profiles_with_warnings(draft, config, vendors_dirs)
    return {
        **library_files(draft, config, profiles),
        user_guide.FILE: user_guide.guide_text(config, profiles),
    }


def _profiles_with_warnings(
    draft: Draft, config: Config, vendors_dirs: Iterable[str | Path]
) -> dict[str, Profile]:
    profiles = chart_profiles(draft, config, vendors_dirs)
    for profile in profiles.values():
        draft.diagnostics += profile.warnings
    return profiles


def chart_profiles(
    draft: Draft, config: Config, vendors_dirs: Iterable[str | Path] = ()
) -> dict[str, Profile]:
    """Load the profiles that chartgen.yaml lists. Return {} for a chart that uses a library."""
    if config.library:
        return {}
    available = config.available_profiles(draft.root, vendors_dirs)
    return pick(available, config.profiles, Place(draft.label(config_file.FILE), key="profiles"))


def refuse_hand_edits(draft: Draft) -> None:
    """Raise if the draft would overwrite a generated file that someone has edited."""
    if edited := [change for change in draft.changes() if change.status == "edited"]:
        raise ChartgenError(
            "edited-by-hand",
            Place(str(draft.root)),
            files=", ".join(change.name for change in edited),
            diff="".join(change.diff() for change in edited).rstrip("\n"),
        )


def update_generated_files(draft: Draft, files: dict[str, str], lock: Lock) -> None:
    """Write `files`, remove the generated files that are not among them, and note any edits."""
    # Anyone can edit the lock, so trust it to delete only paths that chartgen generates.
    old = [name for name in lock.files if name in GUIDE_FILES or is_generated(normpath(name))]
    for name in dict.fromkeys([*files, *old]):
        current, new_text = draft.read(name), files.get(name)
        if current is not None and digest(current) != lock.files.get(name):
            draft.edited.add(name)
        if new_text is None:
            draft.write(name, None)
        elif current is not None and with_newline(current) == new_text:
            draft.write(name, current)
        else:
            draft.write_own(name, new_text)
    lock.files = {name: digest(text) for name, text in files.items()}
