"""Fill in chartgen's own Jinja templates, from which it writes the files of a chart.

They ship in chartgen's `templates/` folder, and use `[[ ]]`, since `{{ }}` is Helm's.
"""

import json
from functools import cache
from typing import TYPE_CHECKING, Any

from chartgen.files import bundled
from chartgen.files.yaml import dump
from chartgen.files.yaml.compact import dump_compact, flow

if TYPE_CHECKING:
    import jinja2

SYNTAX: dict[str, Any] = {
    "block_start_string": "[%",
    "block_end_string": "%]",
    "variable_start_string": "[[",
    "variable_end_string": "]]",
    "comment_start_string": "[#",
    "comment_end_string": "#]",
    "trim_blocks": True,
    "keep_trailing_newline": True,
}


def render_source(source: str, /, **context: Any) -> str:
    return _environment().get_template(source).render(context)


def source_names(folder: str) -> list[str]:
    """List the paths of the sources inside `folder`."""
    names = _environment().list_templates(filter_func=lambda name: name.startswith(f"{folder}/"))
    return [name.removeprefix(f"{folder}/") for name in names]


def go_string(text: str) -> str:
    """Quote a text as a string in a Go template."""
    return json.dumps(text, ensure_ascii=False)


def _yaml_entry(key: str, value: object) -> str:
    return dump({key: value}).removesuffix("\n")


@cache
def _environment() -> "jinja2.Environment":
    import jinja2  # Slow to import, and a command that only reads a chart does not need it.

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(bundled.TEMPLATES),
        # Compiling the sources would take longer than rendering them.
        bytecode_cache=jinja2.FileSystemBytecodeCache(pattern="chartgen-%s.cache"),
        **SYNTAX,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals.update(
        go_string=go_string,
        compact=dump_compact,
        flow=flow,
        entry=_yaml_entry,
    )
    return environment
