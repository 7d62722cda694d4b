"""What `new` and `attach` share: the first chartgen.yaml, and the first generation from it."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.chart_kinds import chart_kinds, unusable_features
from chartgen.chart.generated.regeneration import fill
from chartgen.chart.library import open_library
from chartgen.chart.lock import Lock
from chartgen.diagnostics import Place
from chartgen.files.jinja import render_source
from chartgen.files.yaml import load_map
from chartgen.files.yaml.editing.document import edit_document
from chartgen.kube.kinds import kind_names
from chartgen.settings import config as config_file
from chartgen.settings.config import DEFAULT_PROFILES, Config
from chartgen.settings.features import FEATURES, left_out
from chartgen.settings.profiles import load_profiles, pick
from chartgen.settings.project import NO_PROJECT, Project
from chartgen.settings.settings import split_key
from chartgen.tree.paths import Map


def first_config(
    root: Path,
    profiles: Sequence[str],
    vendors_dirs: Sequence[str],
    values_key: str = "gpu",
    *,
    minimal: bool = False,
    schema: bool = True,
    project: Project = NO_PROJECT,
) -> Config:
    """Build a chart's settings from the flags of `new` or `attach`."""
    split_key(values_key)
    names = pick(
        load_profiles(vendors_dirs, project), profiles or DEFAULT_PROFILES, Place("--profile")
    )
    relative = (os.path.relpath(Path(each).resolve(), root.resolve()) for each in vendors_dirs)
    folders = tuple(Path(each).as_posix() for each in relative)
    features = () if minimal else tuple(FEATURES)
    return Config(
        values_key,
        tuple(names),
        folders,
        features=features,
        schema=schema,
        project=project,
        global_values=True,
        note_when_off=False,
    )


def on_library(
    config: Config, root: Path, folder: str, repository: str, profiles: Sequence[str]
) -> Config:
    """Make a new chart's settings use a library. `profiles` may name its default vendor."""
    library = open_library(Path(folder), config)
    names = pick(library.profiles(), profiles or library.config.profiles, Place("--profile"))
    path = Path(os.path.relpath(library.root.resolve(), root.resolve())).as_posix()
    return replace(config, profiles=tuple(names), library=path, library_repository=repository)


def fitted_to_chart(draft: Draft, config: Config, settings: Map, kinds: set[str]) -> Config:
    """Fit a new config to the chart whose chosen workloads are of these `kinds`.

    It loses the features that the chart cannot use, and gains those that `settings` need.
    """
    features = set(config.features) - unusable_features(draft, config)
    features.update(name for key, name in left_out(features).items() if key in settings)
    unnamed = kinds - chart_kinds(draft, config)
    return replace(
        config,
        features=tuple(name for name in FEATURES if name in features),
        kinds=tuple(name for name in kind_names() if name in unnamed),
    )


def generate_first_time(draft: Draft, config: Config, settings: Map | None = None) -> None:
    """Plan chartgen.yaml and all that follows from it. `settings` go into the new GPU block."""
    source = f"library/{config_file.FILE}" if config.is_library else config_file.FILE
    text, label = render_source(source, config=config), draft.label(config_file.FILE)
    if own := draft.read(config_file.FILE):  # It holds the settings of the chart's snapshots.
        text = edit_document(own, load_map(own, label) | load_map(text, label), Place(label))
    draft.write(config_file.FILE, text)
    # A new chart's folder does not exist yet, so `..` cannot be followed from it.
    absolute = (os.path.normpath(draft.root.resolve() / each) for each in config.vendors_dirs)
    fill(draft, replace(config, vendors_dirs=tuple(absolute)), Lock(), settings)
