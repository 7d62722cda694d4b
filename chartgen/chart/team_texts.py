"""Read a team's own versions of GPU.md, README.md and the comments in values.yaml.

They are in the folder that the project's setting `templatesDir` names.
"""

from pathlib import Path
from typing import Any

from chartgen.diagnostics import ChartgenError, Place, suggest
from chartgen.files.folders import files_below
from chartgen.files.reading import read_text
from chartgen.files.yaml import load_map
from chartgen.settings.config import Config
from chartgen.settings.schema import SETTING_NAMES
from chartgen.settings.schema_parts import WORD, record
from chartgen.settings.validate import file_layer, validate

GUIDE, README, _COMMENTS = "GPU.md.j2", "README.md.j2", "values-comments.yaml"
_NAMES = (GUIDE, README, _COMMENTS)


def team_text(config: Config, name: str, default: str, /, **more: Any) -> str:
    """Render the team's file of this name, or return `default` if there is none."""
    file = _file(config, name)
    if file is None:
        return default
    from chartgen.files.sandbox import render_file

    return render_file(file, default=default, **variables(config), **more)


def team_comments(config: Config) -> dict[str, str]:
    """Read the team's comments for values.yaml, by setting. Each is joined into one line."""
    file = _file(config, _COMMENTS)
    if file is None:
        return {}
    text = read_text(file)
    data = load_map(text, str(file))
    schema = record(dict.fromkeys((*SETTING_NAMES, "perWorkload"), WORD))
    validate(data, schema, [file_layer(data, str(file), text)], code="invalid-config")
    return {name: " ".join(comment.split()) for name, comment in data.items()}


def variables(config: Config) -> dict[str, Any]:
    """Return the variables that every team template gets. They are part of the public contract."""
    return {
        "valuesKey": config.values_key,
        "vendors": list(config.profiles),
        "platforms": list(config.project.platforms),
    }


def _file(config: Config, name: str) -> Path | None:
    """Find a file in `templatesDir`. Raise if that folder has a file with an unknown name."""
    folder = config.project.templates_dir
    if folder is None:
        return None
    for file in files_below(folder, lambda path: path.name.startswith(".")):
        if file.name not in _NAMES:
            problem = "this file's name matches none of the texts that templatesDir can replace"
            remedy = suggest(file.name, _NAMES)
            raise ChartgenError("invalid-config", Place(str(file)), problem=problem, remedy=remedy)
    return folder / name if (folder / name).exists() else None
