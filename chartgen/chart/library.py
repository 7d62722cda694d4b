"""The library chart that holds a chart's GPU templates, and the dependency on it."""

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
from chartgen.files.yaml.editing.entries import load_values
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


def open_library(root: Path, user: Config) -> Library:
    """Read the library in a folder, for a chart with the settings `user`."""
    config = load_config(root) if (root / "Chart.yaml").is_file() else None
    if config is None or not config.is_library:
        raise ChartgenError(
            "not-a-library", Place(str(root)), problem="this is no library of chartgen's"
        )
    metadata = chart_metadata(root)
    name = str(metadata.get("name"))
    check_name(name, user.key_path, Place(str(root / "Chart.yaml")))
    return Library(
        root, name, str(metadata.get("version")), replace(config, project=find_project(root))
    )


def library_of(root: Path, config: Config, lock: Lock) -> Library | None:
    """Read a chart's library. One that comes from a repository may be missing from this machine."""
    folder = Path(os.path.normpath(root.resolve() / config.library))
    is_known = config.library_repository and lock.library.get("path") == config.library
    return None if is_known and not folder.exists() else open_library(folder, config)


def check_name(name: str, key_path: tuple[str, ...], place: Place) -> None:
    if name in (key_path[0], "global"):
        problem = f"a library cannot be named {name}, since Helm adds its name to a chart's values"
        remedy = f"Give it another name, such as {name}-library."
        raise ChartgenError("not-a-library", place, problem=problem, remedy=remedy)


def add_dependency(draft: Draft, config: Config, library: Library) -> None:
    """Make the chart depend on the library. An exact version of a local one follows it."""
    file, data = _dependencies_file(draft)
    dependencies = data.get("dependencies") or []
    own = next((each for each in dependencies if dig(each, "name") == library.name), None)
    if own is None:
        dependencies.append(own := {"name": library.name, "version": library.version})
    elif not config.library_repository and _EXACT_VERSION.fullmatch(str(own.get("version"))):
        own["version"] = library.version
    own["repository"] = config.library_repository or f"file://{config.library}"
    _write(draft, file, {**data, "dependencies": dependencies})


def remove_dependency(draft: Draft, name: str) -> None:
    file, data = _dependencies_file(draft)
    others = [each for each in data.get("dependencies") or () if dig(each, "name") != name]
    if others != (data.get("dependencies") or []):
        rest = {key: value for key, value in data.items() if key != "dependencies"}
        _write(draft, file, {**data, "dependencies": others} if others else rest)
        draft.diagnostics.append(diagnostic("dependencies-changed", Place(draft.label(file))))


def _dependencies_file(draft: Draft) -> tuple[str, Map]:
    chart = load_values(draft.read("Chart.yaml") or "", draft.label("Chart.yaml"))
    is_old = chart.get("apiVersion") in ("v1", None) and not chart.get("dependencies")
    if not (is_old or draft.read(_REQUIREMENTS)):
        return "Chart.yaml", chart
    return _REQUIREMENTS, load_values(draft.read(_REQUIREMENTS) or "", draft.label(_REQUIREMENTS))


def _write(draft: Draft, file: str, data: Map) -> None:
    text = draft.read(file)
    if not data:
        draft.write(file, None)
    else:
        draft.write(
            file, edit_document(text, data, Place(draft.label(file))) if text else dump(data)
        )


def with_library(copy: ScratchChart, root: Path, config: Config) -> ScratchChart:
    """Give a copy of the chart at `root` its library as it is now, if that is on this machine."""
    folder = Path(os.path.normpath(root.resolve() / config.library))
    if config.library and folder.exists():
        put_subchart(copy.path, open_library(folder, config).name, folder)
    return copy
