"""Write a chart's first chartgen.yaml and generate from it, for `new` and `attach`."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.chart_kinds import chart_kinds
from chartgen.chart.generated.regeneration import fill
from chartgen.chart.library import open_library
from chartgen.chart.lock import Lock
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.jinja import render_source
from chartgen.files.yaml import load_map
from chartgen.files.yaml.editing.document import edit_document
from chartgen.kube.kinds import kind_names
from chartgen.settings import config as config_file
from chartgen.settings.config import DEFAULT_PROFILES, Config
from chartgen.settings.profiles import load_profiles, pick
from chartgen.settings.project import NO_PROJECT, Project
from chartgen.settings.set_flag import apply_set
from chartgen.settings.settings import split_key
from chartgen.tree.paths import Map


def first_config(
    root: Path,
    profiles: Sequence[str],
    vendors_dirs: Sequence[str],
    values_key: str = "gpu",
    *,
    offers: Sequence[str] = (),
    minimal: bool = False,
    schema: bool = True,
    project: Project = NO_PROJECT,
) -> Config:
    """Build a chart's settings from the flags of `new` or `attach`."""
    split_key(values_key)
    names = pick(
        load_profiles(vendors_dirs, project), profiles or DEFAULT_PROFILES, Place("--profile")
    )
    folders = tuple(_relative_path(Path(folder), root) for folder in vendors_dirs)
    return Config(
        values_key,
        tuple(names),
        folders,
        offers=tuple(map(_read_offer, offers)),
        is_minimal=minimal,
        schema=schema,
        project=project,
    )


def _relative_path(folder: Path, root: Path) -> str:
    return Path(os.path.relpath(folder.resolve(), root.resolve())).as_posix()


def _read_offer(text: str) -> Map:
    """Parse one `--offer`, which gives GPU values in the syntax of Helm's `--set`."""
    offer: Map = {}
    try:
        apply_set(offer, text)
    except ChartgenError as error:
        cause = error.diagnostic
        raise ChartgenError(
            "invalid-offer", Place("--offer"), problem=cause.message, remedy=cause.remedy
        ) from None
    return offer


def on_library(
    config: Config, root: Path, folder: str, repository: str, profiles: Sequence[str]
) -> Config:
    """Make a new chart's settings use a library. `profiles` may name its default vendor."""
    library = open_library(Path(folder), config)
    names = pick(library.profiles(), profiles or library.config.profiles, Place("--profile"))
    path = _relative_path(library.root, root)
    return replace(config, profiles=tuple(names), library=path, library_repository=repository)


def with_kinds(draft: Draft, config: Config, kinds: set[str]) -> Config:
    """Record in a new config each of the workloads' `kinds` that the templates do not name."""
    unnamed = kinds - chart_kinds(draft, config)
    return replace(config, kinds=tuple(name for name in kind_names() if name in unnamed))


def generate_first_time(
    draft: Draft, config: Config, settings: Map | None = None, lock: Lock | None = None
) -> None:
    """Plan chartgen.yaml and all that follows from it. `settings` go into the new GPU block."""
    template = f"library/{config_file.FILE}" if config.is_library else config_file.FILE
    text = render_source(template, config=config)
    label = draft.label(config_file.FILE)
    if existing := draft.read(config_file.FILE):  # Keep the snapshot settings that it has.
        text = edit_document(
            existing, load_map(existing, label) | load_map(text, label), Place(label)
        )
    draft.write(config_file.FILE, text)
    # A new chart's folder does not exist yet, so a relative path with `..` would not resolve.
    absolute = (os.path.normpath(draft.root.resolve() / folder) for folder in config.vendors_dirs)
    fill(draft, replace(config, vendors_dirs=tuple(absolute)), lock or Lock(), settings)
