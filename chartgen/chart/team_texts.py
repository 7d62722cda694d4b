"""The texts that a team writes in place of chartgen's, in the project's `templatesDir`."""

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


def team_text(config: Config, name: str, default: str, /, **more: Any) -> str:
    """Render the team's file of this name, or give chartgen's own text if there is none."""
    if (file := _file(config, name)) is None:
        return default
    from chartgen.files.sandbox import render_file

    return render_file(file, default=default, **variables(config), **more)


def team_comments(config: Config) -> dict[str, str]:
    """Give the team's comment for each setting that has one, on one line."""
    if (file := _file(config, _COMMENTS)) is None:
        return {}
    text = read_text(file)
    data = load_map(text, str(file))
    schema = record(dict.fromkeys((*SETTING_NAMES, "perWorkload"), WORD))
    validate(data, schema, [file_layer(data, str(file), text)], code="invalid-config")
    return {name: " ".join(comment.split()) for name, comment in data.items()}


def variables(config: Config) -> dict[str, Any]:
    """The variables that every file of a team's has. They are part of the public contract."""
    return {
        "valuesKey": config.values_key,
        "vendors": list(config.profiles),
        "platforms": list(config.project.platforms),
    }


def _file(config: Config, name: str) -> Path | None:
    if (folder := config.project.templates_dir) is None:
        return None
    for each in files_below(folder, lambda path: path.name.startswith(".")):
        if each.name not in (GUIDE, README, _COMMENTS):
            problem, remedy = (
                "chartgen writes no such text",
                suggest(each.name, (GUIDE, README, _COMMENTS)),
            )
            raise ChartgenError("invalid-config", Place(str(each)), problem=problem, remedy=remedy)
    return folder / name if (folder / name).exists() else None
