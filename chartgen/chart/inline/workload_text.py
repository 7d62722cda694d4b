"""Find the lines of a Helm template that hold a workload's pod spec, metadata and containers.

chartgen adds the actions that print GPU fields at those lines. The template is not rendered, so
only keys that are written as literal YAML are found. Lines are counted from 0.
"""

import re
from typing import NamedTuple

from chartgen.chart.inline.fields import Field
from chartgen.chart.inline.template_lines import TemplateLines

_LITERAL_VALUE = re.compile(r"[\"']?\w|\{\w")  # As in Recreate, "nvidia" or {type: Recreate}.
_LONE_IF_OR_WITH = re.compile(r"\s*\{\{-? *(?:if|with) (?!.*\}\}.*\S)")


class WorkloadMap(NamedTuple):
    """A map of the workload: the line that opens it, and the lines of its keys."""

    start: int
    keys: list[int]


def container_lines(lines: TemplateLines) -> list[int]:
    """List the lines on which a container starts."""
    numbers = []
    for number, line in enumerate(lines):
        if line.is_item and line.key:
            parent = lines.parent(number)
            if parent is not None and lines[parent].key == "containers":
                numbers.append(number)
    return numbers


def maps_around(lines: TemplateLines, container: int) -> dict[str, WorkloadMap]:
    """Find the maps of a container's workload that are literal YAML, keyed by `Field.parent`."""
    maps = {"container": WorkloadMap(container, lines.keys_of_item(container))}
    ancestors = []
    number = lines.parent(container)
    while number is not None:
        ancestors.append(number)
        number = lines.parent(number)
    path = [lines[ancestor].key for ancestor in ancestors]
    if path[:3] != ["containers", "spec", "template"]:
        return maps
    _, pod, template, *_ = ancestors
    starts = {"pod": pod}
    for number in lines.keys_under(template):
        if lines[number].key == "metadata":
            starts["podMetadata"] = number
            break
    for number in reversed(range(template)):
        if lines[number].text.startswith("metadata:"):
            starts["workload"] = number
            break
    if path[-1] == "spec":
        starts["spec"] = ancestors[-1]
    for name, start in starts.items():
        if not value_on_line(lines, start):
            maps[name] = WorkloadMap(start, lines.keys_under(start))
    return maps


def key_lines_of(lines: TemplateLines, maps: dict[str, WorkloadMap], field: Field) -> list[int]:
    """List the lines that have the literal key of a field that GPU access may change."""
    if field.parent not in maps:
        return []
    key_lines = [number for number in maps[field.parent].keys if lines[number].key == field.key]
    if field.only_if_empty:
        return [number for number in key_lines if _may_be_empty(lines, number)]
    return key_lines


def value_on_line(lines: TemplateLines, number: int) -> str:
    """Return the text after a line's key, or "" if that is only a comment."""
    line = lines[number]
    value = line.text[line.column + len(line.key) + 1 :].strip()
    return "" if value.startswith("#") else value


def is_guarded(lines: TemplateLines, number: int) -> bool:
    """Say whether the line directly above this one opens an `if` or a `with`."""
    return bool(_LONE_IF_OR_WITH.match(lines[number - 1].text))


def _may_be_empty(lines: TemplateLines, number: int) -> bool:
    """Say whether the template may print this key with no value."""
    below = lines[number + 1 : lines.end_of_value(number) + 1]
    value = value_on_line(lines, number)
    is_literal = any(line.is_literal for line in below) or _LITERAL_VALUE.match(value)
    return not (is_guarded(lines, number) or is_literal)
