"""Let a chart's values replace the GPU fields that its templates copied from manifests.

Suppose that a template has a `nodeSelector` with an NVIDIA label, and a user asks for AMD. The
chart's helper puts that field, without the label, into `$gpu.moved.pod.nodeSelector`. This module
adds the actions with which the template then prints that text instead of its own.
"""

import re
from collections.abc import Iterable, Iterator

from chartgen.chart.inline.template_lines import TemplateLines
from chartgen.chart.inline.workload_text import is_guarded, maps_around, value_on_line
from chartgen.files.lines import newline_of
from chartgen.tree.paths import Map

_OPENING = "{{- with $gpu.moved.%s }}{{ nindent %s . }}{{ else }}"
_END = "{{- end }}{{/* $gpu.moved.%s */}}"
_POD_TEMPLATE_PATHS = (["spec", "template"], ["spec", "jobTemplate", "spec", "template"])
_NESTING_KEYS = ("jobTemplate", "template", "containers")


def edited_fields(lift: Map, container: str) -> set[str | None]:
    """Name the fields that other GPU values may change, such as `pod.tolerations`.

    `lift` is the workload's entry in `_lift_table.tpl`, with the edits that remove its GPU fields.
    None represents an edit that the helper cannot apply, such as one in another container.
    """
    fields = set()
    for row in (lift["whenOff"], *lift["rows"]):
        for edit in row.get("edits", ()):
            fields.add(_field_at(edit["at"], container))
    return fields


def _field_at(path: list[object], container: str) -> str | None:
    """Name the field that holds an edit's path, as `pod.tolerations`, or return None."""
    maps: list[tuple[str, list[object]]] = [("workload", ["metadata"]), ("spec", ["spec"])]
    for template in _POD_TEMPLATE_PATHS:
        maps += [
            ("podMetadata", [*template, "metadata"]),
            ("pod", [*template, "spec"]),
            ("container", [*template, "spec", "containers", {"name": container}]),
        ]
    for parent, start in maps:
        rest = path[len(start) :]
        if path[: len(start)] == start and rest and rest[0] not in _NESTING_KEYS:
            return f"{parent}.{rest[0]}"
    return None


def with_movable_fields(text: str, container: int, fields: Iterable[str]) -> str:
    """Surround each field with actions that print its `$gpu.moved` value instead, if it has one.

    `container` is the line on which the container starts, counted from 0.
    """
    lines, newline = TemplateLines(text), newline_of(text)
    pieces = text.split("\n")
    for field, key_line in _key_lines(lines, container, set(fields) - set(movable_fields(text))):
        first = key_line
        last = lines.end_of_value(key_line, is_list=not value_on_line(lines, key_line))
        if is_guarded(lines, key_line) and lines[last + 1].text.strip() == "{{- end }}":
            first, last = first - 1, last + 1
        column = lines[key_line].column
        pieces[first] = " " * column + _OPENING % (field, column) + newline + pieces[first]
        pieces[last] += "\n" + " " * column + _END % field + newline.removesuffix("\n")
    return "\n".join(pieces)


def _key_lines(lines: TemplateLines, container: int, fields: set[str]) -> Iterator[tuple[str, int]]:
    for name, workload_map in maps_around(lines, container).items():
        for number in workload_map.keys:
            field = f"{name}.{lines[number].key}"
            if field in fields and not lines[number].is_item:
                yield field, number


def movable_fields(text: str) -> list[str]:
    """List the fields that `with_movable_fields` has edited in a template."""
    return list(dict.fromkeys(re.findall(r"with \$gpu\.moved\.(\w+\.\w+) ", text)))
