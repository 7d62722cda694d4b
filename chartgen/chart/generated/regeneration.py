"""Plan `generate`: update chartgen's parts of a chart from chartgen.yaml and the vendor profiles.

A chart has one of two styles. In the style `wrap`, two lines around a workload's template pass its
output through chartgen's templates. In the inline style, the workload's template prints the GPU's
fields itself, in actions that are called "places".
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from posixpath import normpath

from chartgen.chart.edit.draft import Draft, require_chart
from chartgen.chart.edit.go_template import syntax_errors_in
from chartgen.chart.edit.wrapping import is_wrapped, unwrap, wrap
from chartgen.chart.finding import is_attached
from chartgen.chart.generated import schema_file, user_guide
from chartgen.chart.generated.adopted_block import check_aliases
from chartgen.chart.generated.guide_file import GUIDE_FILES, guide_file
from chartgen.chart.generated.inline_files import check_fits_inline, inline_files
from chartgen.chart.generated.library_use import (
    check_same_profiles,
    leave_library,
    with_library_profiles,
)
from chartgen.chart.generated.lift_table import gpu_objects
from chartgen.chart.generated.own_values import declare_own_values
from chartgen.chart.generated.shared_lines import (
    GITATTRIBUTES,
    HELMIGNORE,
    NOTES,
    update_shared_lines,
    wanted_lines,
)
from chartgen.chart.generated.template_files import (
    files_that_call_library,
    library_files,
    own_files,
)
from chartgen.chart.generated.values_file import update_values
from chartgen.chart.inline.removal import edited_places, has_places, remove_places
from chartgen.chart.library import add_dependency, library_of
from chartgen.chart.lock import BASE_FILE, Lock, digest, read_lock, write_lock
from chartgen.chart.own_templates import own_templates
from chartgen.chart.workload_keys import key_for_template
from chartgen.diagnostics import ChartgenError, Place, diagnostic, nearest
from chartgen.files.lines import with_newline
from chartgen.files.yaml.compact import flow
from chartgen.helm.program import is_generated
from chartgen.settings import config as config_file
from chartgen.settings.config import API_VERSION, Config, load_config, parse_config
from chartgen.settings.profiles import Profile, pick
from chartgen.settings.project import Project
from chartgen.settings.project_file import find_project
from chartgen.tree.paths import Map

_LIST_ITEM_NAME = re.compile(r"- name: *[\"']?([-\w]+)")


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


def open_chart(
    draft: Draft, *, force: bool = False, project: Project | None = None
) -> tuple[Config, Lock]:
    """Read an attached chart's settings and its lock, as the draft has them."""
    project = attached_config(draft.root, project).project
    config = parse_config(draft.read(config_file.FILE) or "", draft.label(config_file.FILE))
    if config.version != API_VERSION:
        raise ChartgenError("needs-migration", Place(str(draft.root)), version=config.version)
    config = replace(config, project=project)
    return config, open_lock(draft, config, force=force)


def open_lock(draft: Draft, config: Config, *, force: bool) -> Lock:
    """Read the lock, and with `force` settle a git conflict in the generated files."""
    lock = read_lock(draft, force=force) or _lock_from_files(draft, config)
    if config.schema:
        schema_file.settle_conflict(draft, lock, force=force)
    return lock


def _lock_from_files(draft: Draft, config: Config) -> Lock:
    """Rebuild a lost lock from the chart's files, so that `detach` can still undo everything.

    It is safe to assume that chartgen created NOTES.txt and the like, since `detach` deletes such a
    file only if nothing else is in it.
    """
    lock = Lock(version=config.version, text_above_values=("", "\n"))
    lock.created = [NOTES, HELMIGNORE, GITATTRIBUTES]
    if schema_file.holds_only_the_block(draft, config.key_path):
        lock.created.append(schema_file.FILE)
    wanted = wanted_lines(draft, config, lock)
    lock.ignored, lock.marked = wanted[HELMIGNORE], wanted[GITATTRIBUTES]
    return lock


def attached_config(root: Path, project: Project | None = None) -> Config:
    """Read a chart's chartgen.yaml, with the given `project` or else the nearest one."""
    require_chart(root)
    config = load_config(root)
    if config is None or not is_attached(root):
        raise ChartgenError("not-attached", Place(str(root)))
    check_snapshot_folder(root, root / config.snapshot_dir)
    return replace(config, project=find_project(root) if project is None else project)


def check_snapshot_folder(root: Path, folder: Path) -> None:
    """Refuse a snapshot folder that Helm reads, since the folder goes into .helmignore."""
    chart, real = root.resolve(), folder.resolve()
    read_by_helm = (chart / name for name in ("templates", "charts", "crds"))
    if chart.is_relative_to(real) or any(map(real.is_relative_to, read_by_helm)):
        raise ChartgenError(
            "invalid-config",
            Place(str(folder)),
            problem="snapshots cannot go into a folder that Helm reads",
            remedy="Give them a folder of their own, with snapshot.dir or --dir.",
        )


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
    _update_templates(draft, config)
    _check_workloads(config, place._replace(key="workloads"))
    _check_containers(draft, config, place._replace(key="workloads"))
    joins_or_leaves_library = lock.values_key and bool(config.library) != bool(lock.library)
    if joins_or_leaves_library:
        profiles_without_library = chart_profiles(draft, replace(config, library=""), vendors_dirs)
        check_same_profiles(draft, config, lock, profiles_without_library)
        schema_file.remove_schema(draft, lock)
    block_moves = lock.values_key not in ("", config.values_key)
    if block_moves or (lock.schema_sites and not config.schema):
        schema_file.remove_schema(draft, lock)
    if config.is_inline:
        files = _inline_files(draft, config, lock, settings, vendors_dirs)
    elif config.library:
        files = _files_beside_library(draft, config, lock, settings)
    else:
        files = _files_without_library(draft, config, lock, settings, vendors_dirs)
    if config.schema and config.is_from_manifests:
        declare_own_values(draft)
    return files


def _update_templates(draft: Draft, config: Config) -> None:
    """Give the listed templates the chart's style, and undo chartgen's edits in all others.

    In the inline style this keeps the existing places, and adds none.
    """
    if config.is_inline:
        check_fits_inline(draft, config)
        take_out_places(draft, but=config.templates)
        update_wraps(draft, ())
    else:
        take_out_places(draft)
        update_wraps(draft, config.templates)


def take_out_places(draft: Draft, but: Sequence[str] = ()) -> None:
    """Remove the places from every template that is not in `but`. Raise if a place was edited."""
    for name, text in own_templates(draft).items():
        is_inline_workload = has_places(text) and "$gpu.container" in text
        if is_inline_workload and f"templates/{name}" not in but:
            if edited := edited_places(text):
                place = Place(draft.label(f"templates/{name}"), edited[0])
                raise ChartgenError("place-edited", place, lines=", ".join(map(str, edited)))
            draft.write(f"templates/{name}", remove_places(text))


def _inline_files(
    draft: Draft,
    config: Config,
    lock: Lock,
    settings: Map | None,
    vendors_dirs: Iterable[str | Path],
) -> dict[str, str]:
    profiles = _profiles_with_warnings(draft, config, vendors_dirs)
    leave_library(draft, lock)
    block = update_values(draft, config, lock, profiles, settings)
    # The inline helper checks the values itself, so a schema that chartgen created is not needed.
    if schema_file.FILE in lock.created:
        schema_file.remove_schema(draft, lock)
    if config.schema and draft.read(schema_file.FILE):
        schema_file.update_schema(draft, config, lock)
    return inline_files(draft, config, profiles, block)


def _files_without_library(
    draft: Draft,
    config: Config,
    lock: Lock,
    settings: Map | None,
    vendors_dirs: Iterable[str | Path],
) -> dict[str, str]:
    profiles = _profiles_with_warnings(draft, config, vendors_dirs)
    leave_library(draft, lock)
    block = update_values(draft, config, lock, profiles, settings)
    _warn_of_unselected_templates(draft, config, block)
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
    _warn_of_unselected_templates(draft, config, block)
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


def _check_workloads(config: Config, place: Place) -> None:
    """Refuse a workload whose template is not listed under `templates`."""
    wrapped = set(config.templates)
    for key, workload in config.workloads.items():
        for template in workload["templates"]:
            if template not in wrapped:
                problem = f"the workload {key} names {template}, which is not among templates"
                remedy = "List it there too, or correct it here."
                raise ChartgenError("invalid-config", place, problem=problem, remedy=remedy)


def _check_containers(draft: Draft, config: Config, place: Place) -> None:
    """Refuse a container name that the chart never mentions and that looks like a typo."""
    for key, workload in config.workloads.items():
        container = workload.get("container", "*")
        if "*" in container or "Chart.yaml" in draft.created():
            continue
        texts = [
            *own_templates(draft).values(),
            draft.read("values.yaml"),
            draft.read("Chart.yaml"),
        ]
        text = "\n".join(draft.read(name) or "" for name in workload["templates"])
        guess = nearest(container, _LIST_ITEM_NAME.findall(text))
        chart_words = set(re.findall(r"\w+", " ".join(filter(None, texts))))
        # A template may build the name from pieces, so accept it if the chart has all its words.
        if guess and not chart_words.issuperset(re.findall(r"\w+", container)):
            problem = f"the workload {key} has no container '{container}'"
            raise ChartgenError(
                "invalid-config", place, problem=problem, remedy=f"Did you mean '{guess}'?"
            )


def _warn_of_unselected_templates(draft: Draft, config: Config, block: Map) -> None:
    """Warn of a wrapped template in which no workload is selected."""
    selected = {
        template for workload in config.workloads.values() for template in workload["templates"]
    }
    droppable = gpu_objects(draft)  # These are wrapped so that other GPU values can remove them.
    if not selected or block.get("targets"):
        return
    for template in config.templates:
        if template not in selected and template.removeprefix("templates/") not in droppable:
            entry = f"{key_for_template(template)}: {flow({'templates': [template]})}"
            place = Place(draft.label(config_file.FILE), key="workloads")
            draft.diagnostics.append(
                diagnostic("never-chosen", place, template=template, entry=entry)
            )


def refuse_hand_edits(draft: Draft) -> None:
    """Raise if the draft would overwrite a generated file that someone has edited."""
    if edited := [change for change in draft.changes() if change.status == "edited"]:
        raise ChartgenError(
            "edited-by-hand",
            Place(str(draft.root)),
            files=", ".join(change.name for change in edited),
            diff="".join(change.diff() for change in edited).rstrip("\n"),
        )


def update_wraps(draft: Draft, templates: Sequence[str]) -> None:
    """Wrap these templates, and unwrap all others.

    Otherwise a file that was copied from a wrapped template would render that template instead.
    """
    wrapped = [
        f"templates/{name}" for name, text in own_templates(draft).items() if is_wrapped(text)
    ]
    for name in dict.fromkeys([*templates, *wrapped]):
        text = draft.read(name)
        if text is None:
            raise ChartgenError(
                "invalid-config",
                Place(draft.label(config_file.FILE), key="templates"),
                problem=f"{name} does not exist",
                remedy="Correct the path, or remove it from the list.",
            )
        with syntax_errors_in(draft.label(name)):
            text = unwrap(text)
            if name in templates:
                text = wrap(text, name.removeprefix("templates/"))
        draft.write(name, text)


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
