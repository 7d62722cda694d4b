"""Render the Jinja sources in `templates/`. Their delimiters leave `{{ }}` to Helm."""

import json
import textwrap
from collections.abc import Iterable
from functools import cache
from typing import Any

import jinja2

from chartgen.files import bundled
from chartgen.files.trees import Map
from chartgen.files.yaml import dump


def render_source(source: str, /, **context: Any) -> str:
    return _environment().get_template(source).render(context)


def source_names(folder: str) -> list[str]:
    """The paths of the sources inside `folder`."""
    names = _environment().list_templates(filter_func=lambda name: name.startswith(f"{folder}/"))
    return [name.removeprefix(f"{folder}/") for name in names]


def go_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _go_value(value: object) -> str:
    return "list" if value == [] else json.dumps(value, ensure_ascii=False)


def _go_call(function: str, arguments: Iterable[str]) -> str:
    """A call on one line if it is short, else with several arguments to a line."""
    lines = [function]
    for argument in arguments:
        if len(lines[-1]) + len(argument) > 70:
            lines.append("       ")
        lines[-1] += f" {argument}"
    return "\n".join(lines)


def _go_list(items: Iterable[str]) -> str:
    return _go_call("list", map(go_string, items))


def _go_dict(entries: Map) -> str:
    return _go_call("dict", (f"{go_string(k)} {_go_value(v)}" for k, v in entries.items()))


def _yaml_entry(key: str, value: object) -> str:
    return dump({key: value}).removesuffix("\n")


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(bundled.TEMPLATES),
        block_start_string="[%",
        block_end_string="%]",
        variable_start_string="[[",
        variable_end_string="]]",
        comment_start_string="[#",
        comment_end_string="#]",
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals.update(
        go_string=go_string,
        go_list=_go_list,
        go_dict=_go_dict,
        entry=_yaml_entry,
        wrap=textwrap.wrap,
    )
    return environment
