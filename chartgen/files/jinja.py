"""Render the Jinja sources in `templates/`. Their delimiters leave `{{ }}` to Helm."""

import json
import textwrap
from collections.abc import Iterable
from functools import cache
from typing import Any

import jinja2

from chartgen.files import bundled
from chartgen.files.yaml import dump
from chartgen.files.yaml.compact import dump_compact, flow, folded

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
    """The paths of the sources inside `folder`."""
    names = _environment().list_templates(filter_func=lambda name: name.startswith(f"{folder}/"))
    return [name.removeprefix(f"{folder}/") for name in names]


def go_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _go_words(items: Iterable[str]) -> str:
    """Write strings as the arguments of a call, on as many lines as they need."""
    lines = [""]
    for item in items:
        if len(lines[-1]) + len(item) > 80:
            lines.append("       ")
        lines[-1] += f" {go_string(item)}"
    return "\n".join(lines).lstrip()


def _go_list(items: Iterable[str]) -> str:
    return f"list {_go_words(items)}".rstrip()


def _go_nested(path: str, value: str) -> str:
    """Write `value` inside one dict for each key of a dotted path."""
    for key in reversed(path.split(".")):
        value = f"(dict {go_string(key)} {value})"
    return value


def _values_at(root: str, keys: Iterable[str]) -> str:
    """Write an expression for the values at `keys`, which is empty where they are missing."""
    expression = f"{root}.Values"
    for key in keys:
        if key.isidentifier():
            expression = f"({expression}.{key})"
        else:
            expression = f"(get ({expression} | default dict) {go_string(key)} | default dict)"
    return expression


@jinja2.pass_context
def _of_chart(context: jinja2.runtime.Context, name: str, own: str) -> str:
    """Give a fact about the chart: as it is in its own engine, or as a library is told it."""
    return f"$.chart.{name}" if context["is_library"] else own


@jinja2.pass_context
def _gpu_values(context: jinja2.runtime.Context) -> str:
    return _of_chart(context, "values", _values_at("$.root", context["key_path"]))


@jinja2.pass_context
def _is_on(context: jinja2.runtime.Context) -> str:
    return 'include "chartgen.isOn" $' if context["per_workload"] else _switch(context)


@jinja2.pass_context
def _has_work(context: jinja2.runtime.Context) -> str:
    """Say when the engine must run. With moves, even switching GPU access off changes the pods."""
    if context["is_library"]:
        return f"or $.chart.hasMoves ({_is_on(context)})"
    return "true" if "moves" in context["parts"] else _is_on(context)


@jinja2.pass_context
def _switch(context: jinja2.runtime.Context) -> str:
    """Read `enabled`. Beside an alias its own name counts too, so that the engine can refuse it."""
    paths = dict.fromkeys([context["path_of"]("enabled"), (*context["key_path"], "enabled")])
    reads = [_values_at("$.root", path) for path in paths]
    return _of_chart(context, "enabled", reads[0] if len(reads) == 1 else f"(or {' '.join(reads)})")


@jinja2.pass_context
def _unless_lacking(context: jinja2.runtime.Context, body: str, field: str, pod: str = "$") -> str:
    """Put a block of the engine inside a check that the pod's kind has `field`.

    Every core kind has every field, so only a chart with custom kinds needs the check.
    """
    if "custom_kinds" not in context["parts"]:
        return body
    indent = body[: len(body) - len(body.lstrip(" "))]
    check = f'{{{{- if not (include "chartgen.lacks" (dict "pod" {pod} "field" "{field}")) }}}}'
    return f"{indent}{check}\n{textwrap.indent(body, '  ')}{indent}{{{{- end }}}}\n"


def _yaml_entry(key: str, value: object) -> str:
    return dump({key: value}).removesuffix("\n")


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(bundled.TEMPLATES),
        # Compiling the sources takes a third of the time of `attach`.
        bytecode_cache=jinja2.FileSystemBytecodeCache(pattern="chartgen-%s.cache"),
        **SYNTAX,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals.update(
        go_string=go_string,
        go_list=_go_list,
        go_words=_go_words,
        go_nested=_go_nested,
        values_at=_values_at,
        gpu_values=_gpu_values,
        is_on=_is_on,
        has_work=_has_work,
        switch=_switch,
        of_chart=_of_chart,
        compact=dump_compact,
        flow=flow,
        folded=folded,
        entry=_yaml_entry,
    )
    environment.filters["unless_lacking"] = _unless_lacking
    return environment
