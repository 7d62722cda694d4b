"""Edit a workload's template so that it prints the GPU's fields.

chartgen's helper puts those fields into the variable `$gpu`, and each added action (a "place")
prints one of them. With GPU access off they print nothing, so the output stays the same.
For example, `with .Values.resources` becomes `with $gpu.resources | default .Values.resources`.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from chartgen.chart.inline.fields import FIELDS, Field
from chartgen.chart.inline.template_lines import TemplateLines
from chartgen.chart.inline.workload_text import (
    WorkloadMap,
    is_guarded,
    key_lines_of,
    maps_around,
    value_on_line,
)
from chartgen.files.lines import newline_of

_DECLARATION = '{{- $gpu := include "%s.gpu" . | fromYaml -}}'
OBJECTS = ("{{- range $gpu.objects }}", "---", "{{ toYaml . }}")
PATH = r"(?:\$\w*(?:\.\w+)*|(?:\.\w+)+|\.)"  # As in .Values.resources, $pod.env or a dot.
# The end of an action, with any pipeline steps that change only whitespace.
_TAIL = r"(?: *\| *(?:n?indent \d+|trim))* *-?\}\}"
# Actions that print one value unchanged.
_PRINTERS = (
    rf"\{{\{{-? *to(?:Yaml|Json) (?P<value>{PATH}){_TAIL}",
    rf"\{{\{{-? *(?P<value>{PATH}) *\| *to(?:Yaml|Json){_TAIL}",
)
# Actions that also pass the value through `tpl`. They count only for a "whole" field.
_TEMPLATING_PRINTERS = (
    rf"\{{\{{-? *tpl \( *toYaml (?P<value>{PATH}) *\) [.$]\w*{_TAIL}",
    rf'\{{\{{-? *include "[\w.-]+" \( *dict "value" (?P<value>{PATH}) "context" [.$] *\){_TAIL}',
)
_WITH = re.compile(r"\s*\{\{-? *with (?P<value>[^=]+?) *-?\}\}\s*")
# How to merge the template's `original` value with the one in `$gpu`, by `Field.shape`. A
# "whole" field is replaced rather than added to.
_MERGE_EXPRESSIONS = {
    "list": "concat (%(original)s | default list) $gpu.%(name)s",
    "map": "mergeOverwrite $gpu.%(name)s (%(original)s | default dict)",
    "whole": "$gpu.%(name)s | default %(original)s",
}
_PRINT_IF_SET = "{{- with $gpu.%(name)s }}{{ toYaml . | nindent %(margin)d }}{{ end }}"
_IF_ELSE_START = "{{- if %(value)s }}{{ toYaml %(value)s | nindent %(margin)d }}{{ else }}"
_IF_ELSE_END = "{{- end }}{{/* %s */}}"
# `$gpu` always has these keys, if only as an empty list or map. So they are the only lists and
# maps that are safe to use in a merge expression.
_HAS_EMPTY_DEFAULT = (
    "env",
    "volumeMounts",
    "volumes",
    "tolerations",
    "nodeSelector",
    "podAnnotations",
)


class Edit(NamedTuple):
    """A line's new text, or with `is_addition` a new line below it."""

    number: int
    text: str
    is_addition: bool = False


class EditedTemplate(NamedTuple):
    """A template with its places added."""

    text: str
    own_values: dict[str, Field]  # The paths under .Values from which the template fills a field.


def add_places(
    text: str, chart_name: str, containers: Sequence[int], *, is_minimal: bool
) -> EditedTemplate:
    """Add the places for the containers that start on these lines, which count from 0."""
    lines = TemplateLines(text)
    fields = [field for field in FIELDS if field.is_basic or not is_minimal]
    edits: list[Edit] = []
    own_values: dict[str, Field] = {}
    for container in containers:
        maps = maps_around(lines, container)
        for field in fields:
            if re.search(rf"\$gpu\.{field.name}\b", text):  # The template has this place already.
                continue
            key_lines = key_lines_of(lines, maps, field)
            edits += _field_edits(lines, key_lines, field)
            for path in _value_paths_of(lines, key_lines, field):
                own_values[path] = field
        edits += _map_edits(lines, maps, text, is_minimal=is_minimal)
    if not is_minimal and "$gpu.objects" not in text:
        edits += _objects_edits(lines)
    edited = _apply_edits(text, edits)
    if "$gpu :=" not in text:
        edited = _DECLARATION % chart_name + newline_of(text) + edited
    return EditedTemplate(edited, own_values)


def _field_edits(lines: TemplateLines, key_lines: list[int], field: Field) -> list[Edit]:
    """Edit a field at each line with its key. Return [] if any of them cannot be edited."""
    edits = []
    for key_line in key_lines:
        key_edits = _key_edits(lines, key_line, field, is_only_key_line=len(key_lines) == 1)
        if not key_edits:
            return []
        edits += key_edits
    return edits


def _objects_edits(lines: TemplateLines) -> list[Edit]:
    """Add the loop that prints `$gpu.objects` at the end of the template."""
    last = max(number for number, line in enumerate(lines) if line.text.strip())
    end = "{{- end -}}" if lines[last].text.rstrip().endswith("-}}") else "{{- end }}"
    return [Edit(last, text, is_addition=True) for text in (*OBJECTS, end)]


def _apply_edits(text: str, edits: Sequence[Edit]) -> str:
    newline = newline_of(text)
    lines = text.split("\n")
    for number in sorted({edit.number for edit in edits}, reverse=True):
        line_edits = [edit for edit in edits if edit.number == number]
        ending = "\r" if lines[number].endswith("\r") else ""
        changed = [edit.text for edit in line_edits if not edit.is_addition]
        added = dict.fromkeys(edit.text for edit in line_edits if edit.is_addition)
        first = changed[0] if changed else lines[number].removesuffix(ending)
        lines[number] = newline.join([first, *added]) + ending
    return "\n".join(lines)


def _map_edits(
    lines: TemplateLines, maps: dict[str, WorkloadMap], text: str, *, is_minimal: bool
) -> Iterator[Edit]:
    """Add a place to each map of the workload, for the fields whose keys the template lacks.

    A map is skipped if it has that place already, or if no such field can be missing.
    """
    for name, (start, keys) in maps.items():
        unconditional = {lines[key].key for key in keys if lines[key].depth == lines[start].depth}
        # `kind: {{ ... }}` counts too, since it may give any kind.
        may_need_strategy = re.search('Deployment|Job|kind: *"?\\{', text)
        is_needless = {
            "workload": is_minimal or "labels" in unconditional,
            "spec": "strategy" in unconditional or not may_need_strategy,
            "podMetadata": is_minimal or unconditional >= {"labels", "annotations"},
        }
        if keys and not is_needless.get(name) and f"$gpu.{name} " not in text:
            line_above = _line_for_new_fields(lines, start, keys) if name == "container" else start
            yield _new_place(line_above, name, lines[keys[0]].column)


def _line_for_new_fields(lines: TemplateLines, start: int, keys: list[int]) -> int:
    """Find the line of a container below which new fields read best, usually its image."""
    depth = lines[start].depth
    for key in ("imagePullPolicy", "image", "name"):
        for number in keys:
            stays_in_block = all(line.lowest_depth >= depth for line in lines[start + 1 : number])
            if lines[number].key == key and lines[number].depth == depth and stays_in_block:
                return lines.end_of_value(number)
    return lines.end_of_value(start, is_list=True)


def _new_place(line_above: int, name: str, margin: int) -> Edit:
    """Add a line that prints `$gpu.NAME` with this indentation."""
    text = _PRINT_IF_SET % {"name": name, "margin": margin}
    return Edit(line_above, " " * margin + text, is_addition=True)


def _key_edits(
    lines: TemplateLines, key_line: int, field: Field, *, is_only_key_line: bool
) -> list[Edit]:
    """Make the field on this line print its value in `$gpu` too. Return [] if impossible."""
    last = lines.end_of_value(key_line, is_list=field.shape == "list")
    line = lines[key_line]
    opens_or_closes_block = (
        line.lowest_depth != line.depth or line.depth != lines[key_line - 1].depth
    )
    if opens_or_closes_block:
        return []
    if edit := _expression_edit(lines, key_line, last, field, is_only_key_line=is_only_key_line):
        return [edit]
    same_line_value, margin = value_on_line(lines, key_line), lines.margin_of_value(key_line, last)
    if field.shape in ("list", "map"):
        is_block = not same_line_value or "indent" in same_line_value
        if not is_block:  # Entries cannot be appended below a value such as `[]`.
            return []
        return [_new_place(last, field.name, margin)]
    if same_line_value and last == key_line:
        return [_one_line_if_else(lines, key_line, field)]
    if same_line_value or field.shape == "text":
        return []
    margin, value = lines[key_line].column + 2, f"$gpu.{field.name}"
    opening = _IF_ELSE_START % {"value": value, "margin": margin}
    return [
        Edit(key_line, " " * margin + opening, is_addition=True),
        Edit(last, " " * margin + _IF_ELSE_END % value, is_addition=True),
    ]


def _expression_edit(
    lines: TemplateLines, key_line: int, last: int, field: Field, *, is_only_key_line: bool
) -> Edit | None:
    """Merge `$gpu`'s value into the action that prints the field, or into the `with` above it.

    Return None unless the field can be merged, and a single action prints its value.
    """
    can_merge = field.shape == "whole" or field.name in _HAS_EMPTY_DEFAULT
    if field.shape == "text" or not can_merge:
        return None
    has_several_lines = last > key_line + 1 or (last > key_line and value_on_line(lines, key_line))
    if has_several_lines:
        return None
    text = lines[last].text
    action = value_on_line(lines, key_line) or text.strip()
    printer = _match_printer(action, field)
    if printer is None:
        return None
    guard = _WITH.fullmatch(lines[key_line - 1].text)
    if guard and printer["value"] == "." and is_only_key_line:
        guard_value = (
            guard["value"] if re.fullmatch(PATH, guard["value"]) else f"({guard['value']})"
        )
        merged = _MERGE_EXPRESSIONS[field.shape] % {"original": guard_value, "name": field.name}
        return Edit(key_line - 1, _replaced(guard.string, guard.span("value"), merged))
    merged = _MERGE_EXPRESSIONS[field.shape] % {"original": printer["value"], "name": field.name}
    if field.shape != "whole" and not is_guarded(lines, key_line):
        merged += f" | default {printer['value']}"  # So that an empty value prints as before.
    offset = text.rindex(action)
    span = (offset + printer.start("value"), offset + printer.end("value"))
    return Edit(last, _replaced(text, span, f"({merged})"))


def _match_printer(action: str, field: Field) -> re.Match[str] | None:
    """Match an action that prints one value unchanged."""
    patterns = list(_PRINTERS)
    if field.shape == "whole":
        patterns += _TEMPLATING_PRINTERS
    for pattern in patterns:
        if match := re.fullmatch(pattern, action):
            return match
    return None


def _replaced(text: str, span: tuple[int, int], new: str) -> str:
    return text[: span[0]] + new + text[span[1] :]


def _one_line_if_else(lines: TemplateLines, key_line: int, field: Field) -> Edit:
    """Put an `if` around a one-line value, so that the value in `$gpu` replaces it."""
    line, value = lines[key_line], f"$gpu.{field.name}"
    after_colon = line.column + len(line.key) + 1
    head, old = line.text[:after_colon], line.text[after_colon:]
    function = "quote" if field.shape == "text" else "toJson"
    opening = "{{ if " + value + " }}"
    new = "{{ " + function + " " + value + " }}"
    if old.startswith(" ") and not old.lstrip().startswith("{{-"):
        return Edit(key_line, head + " " + opening + new + "{{ else }}" + old[1:] + "{{ end }}")
    # The old value may trim the space after the colon, so that space must stay in the `else`.
    return Edit(key_line, head + opening + " " + new + "{{ else }}" + old + "{{ end }}")


def _value_paths_of(lines: TemplateLines, key_lines: list[int], field: Field) -> Iterator[str]:
    """List the dotted paths under .Values that seem to fill a field, judging by their names."""
    for key_line in key_lines:
        first = key_line - 1 if is_guarded(lines, key_line) else key_line
        last = lines.end_of_value(key_line, is_list=field.shape == "list")
        text = "\n".join(line.text for line in lines[first : last + 1])
        for path in re.findall(r"\.Values\.([\w.]+)", text):
            if field.key.lower().removesuffix("s") in path.rpartition(".")[2].lower():
                yield path
