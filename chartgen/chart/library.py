"""Read the library chart in which several charts share their GPU templates, and depend on it.

This module adds the library to a chart's `dependencies`, and removes it again.
"""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from chartgen.chart.edit.draft import Draft
from chartgen.chart.lock import Lock
from chartgen.diagnostics import ChartgenError, Place, diagnostic
from chartgen.files.yaml import dump
from chartgen.files.yaml.editing import edit_document
from chartgen.helm.program import chart_metadata
from chartgen.helm.scratch import ScratchChart
from chartgen.helm.subcharts import put_subchart
from chartgen.settings.config import Config, load_config
from chartgen.settings.profiles import Profile, pick
from chartgen.settings.project_file import find_project
from chartgen.tree.paths import Map, dig

_REQUIREMENTS = "requirements.yaml"  # Where a chart with apiVersion v1 lists its dependencies.
_EXACT_VERSION = re.compile(r"\d+\.\d+\.\d+\S*")


class Library(NamedTuple):
    root: Path
    name: str
    version: str
    config: Config

    def profiles(self) -> dict[str, Profile]:
        available = self.config.available_profiles(self.root)
        return pick(available, self.config.profiles, Place(str(self.root), key="profiles"))


def open_library(root: Path, chart_config: Config) -> Library:
    """Read the library in a folder. `chart_config` is that of the chart that depends on it."""
    config = load_config(root) if (root / "Chart.yaml").is_file() else None
    if config is None or not config.is_library:
        problem = "this folder is not a library chart that chartgen made"
        raise ChartgenError("not-a-library", Place(str(root)), problem=problem)
    metadata = chart_metadata(root)
    name = str(metadata.get("name"))
    check_name(name, chart_config.key_path, Place(str(root / "Chart.yaml")))
    return Library(
        root, name, str(metadata.get("version")), replace(config, project=find_project(root))
    )


def library_of(root: Path, config: Config, lock: Lock) -> Library | None:
    """Read a chart's library. Return None if it comes from a repository and is not on disk."""
    folder = _library_folder(root, config)
    may_be_missing = config.library_repository and lock.library.get("path") == config.library
    if may_be_missing and not folder.exists():
        return None
    return open_library(folder, config)


def _library_folder(root: Path, config: Config) -> Path:
    return Path(os.path.normpath(root.resolve() / config.library))


def check_name(name: str, key_path: tuple[str, ...], place: Place) -> None:
    """Raise if a library's name would collide with a key in the chart's values."""
    if name in (key_path[0], "global"):
        problem = f"a library cannot be named {name}, since Helm adds its name to a chart's values"
        remedy = f"Give it another name, such as {name}-library."
        raise ChartgenError("not-a-library", place, problem=problem, remedy=remedy)


def add_dependency(draft: Draft, config: Config, library: Library) -> None:
    """Make the chart depend on the library. Update a pinned version if the library is local."""
    file, data = _dependencies_file(draft)
    dependencies = data.get("dependencies") or []
    existing = [entry for entry in dependencies if dig(entry, "name") == library.name]
    if existing:
        dependency = existing[0]
        is_exact = _EXACT_VERSION.fullmatch(str(dependency.get("version")))
        if is_exact and not config.library_repository:
            dependency["version"] = library.version
    else:
        dependency = {"name": library.name, "version": library.version}
        dependencies.append(dependency)
    dependency["repository"] = config.library_repository or f"file://{config.library}"
    _write(draft, file, {**data, "dependencies": dependencies})


def remove_dependency(draft: Draft, name: str) -> None:
    file, data = _dependencies_file(draft)
    dependencies = data.get("dependencies") or []
    others = [entry for entry in dependencies if dig(entry, "name") != name]
    if others == dependencies:
        return
    changed = {**data, "dependencies": others}
    if not others:
        del changed["dependencies"]
    _write(draft, file, changed)
    draft.diagnostics.append(diagnostic("dependencies-changed", Place(draft.label(file))))


def _dependencies_file(draft: Draft) -> tuple[str, Map]:
    """Return the name and the data of the file that lists the chart's dependencies."""
    chart = draft.read_values("Chart.yaml")
    uses_v1_layout = chart.get("apiVersion") in ("v1", None) and not chart.get("dependencies")
    if not (uses_v1_layout or draft.read(_REQUIREMENTS)):
        return "Chart.yaml", chart
    return _REQUIREMENTS, draft.read_values(_REQUIREMENTS)


def _write(draft: Draft, file: str, data: Map) -> None:
    text = draft.read(file)
    if not data:
        draft.write(file, None)
    elif text:
        draft.write(file, edit_document(text, data, Place(draft.label(file))))
    else:
        draft.write(file, dump(data))


def with_library(copy: ScratchChart, root: Path, config: Config) -> ScratchChart:
    """Put the current library, if it is on disk, into a scratch copy of the chart at `root`."""
    folder = _library_folder(root, config)
    if config.library and folder.exists():
        put_subchart(copy.path, open_library(folder, config).name, folder)
    return copy
