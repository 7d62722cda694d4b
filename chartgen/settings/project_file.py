"""Find the chartgen.yaml whose key `project` holds the settings that a whole team shares."""

import os
from pathlib import Path

from chartgen.diagnostics import ChartgenError
from chartgen.diagnostics.ignoring import check_codes
from chartgen.files.reading import read_text
from chartgen.files.yaml import load_map
from chartgen.settings.project import NO_PROJECT, Project, project_from
from chartgen.settings.validate import file_layer, place_of

_FILE = "chartgen.yaml"


def find_project(start: Path) -> Project:
    """Read the nearest file with `project`, from `start` up to the root of its git tree."""
    absolute = Path(os.path.normpath(start.absolute()))
    for folder in (absolute, *absolute.parents):
        file = folder / _FILE
        if file.is_file() and "project" in read_text(file):
            name = file if start.is_absolute() else Path(os.path.relpath(file))
            if "project" in load_map(read_text(file), str(name)):
                return load_project(name)
        if (folder / ".git").exists():
            break
    return NO_PROJECT


def load_project(file: Path) -> Project:
    """Read and validate a chartgen.yaml that must have the key `project`."""
    from chartgen.settings.config import SCHEMA, load_stored  # Most renders have no project.

    text = read_text(file)
    layer = file_layer(load_stored(text, str(file), SCHEMA), str(file), text)
    if "project" not in layer.data:
        problem, remedy = "this file has no key `project`", "Put the team's settings under it."
        raise ChartgenError("invalid-config", layer.place, problem=problem, remedy=remedy)
    project = project_from(layer)
    check_codes(project.ignore, place_of([layer], ("project", "ignore")))
    return project
