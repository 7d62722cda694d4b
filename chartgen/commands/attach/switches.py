"""Guess, from a template's text, which values would turn on a workload that is off.

For a Deployment inside `{{ if .Values.worker.enabled }}`, one guess is `worker.enabled=true`.
`attach` renders each guess, so a wrong one does no harm.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from chartgen.chart.edit.go_template import TemplateSyntaxError
from chartgen.chart.go_tree import Node, blocks_in, defines, parse
from chartgen.tree.paths import Map, canonical, dig

Switch = dict[tuple[str, ...], Any]  # A change of the values: each new value, by its path.

_KIND_LINE = re.compile(r"""^["']?kind["']?:[ \t]*["']?(\w*)""", re.MULTILINE)
# A read of the values: `.Values.a.b`, `(.Values.a).b` or `index .Values "a" "b"`.
_VALUES_PATH = r'\.Values((?:\)?\.\w+)+|(?: "[-\w]+")+(?:\)(?:\.\w+)+)?)'
# An `eq` or `ne` of a value and a string, in either order. The gaps allow for a function call.
_COMPARISON = re.compile(
    rf'\b(?:eq|ne)\s+(?:[^"{{}}]{{0,12}}?{_VALUES_PATH}[^"{{}}]{{0,30}}?"([^"]*)"'
    rf'|"([^"]*)"\s[^"{{}}]{{0,12}}?{_VALUES_PATH})'
)
_KEY_THAT_PICKS_A_KIND = re.compile("(?i)kind|type|mode")
_MOST_GUESSES = 12
_HELPER_DEPTH = 2  # How many levels of variables and helpers to follow from a condition.


class WorkloadStart(NamedTuple):
    """A position in a template that may start a workload. `kind` is "" if it is not literal."""

    kind: str
    position: int


def workload_starts(text: str, kinds: Sequence[str]) -> list[WorkloadStart]:
    """List the `kind:` lines that may start a workload, or else the template's last include."""
    lines = list(_KIND_LINE.finditer(text))
    calls = list(re.finditer(r"\b(?:include|template)\s", text))
    if calls and not lines:
        return [WorkloadStart("", calls[-1].start())]  # A library chart may write the whole object.
    return [WorkloadStart(line[1], line.start()) for line in lines if line[1] in ("", *kinds)]


def defines_in(texts: Sequence[str]) -> dict[str, str]:
    """Collect the text of every define, by its name."""
    bodies = {}
    for text in texts:
        if "define" in text:
            for name, arm in defines(_nodes(text)):
                bodies[name] = text[arm.end : arm.body_end]
    return bodies


def guesses(
    text: str, start: WorkloadStart, helpers: Mapping[str, str], values: Map
) -> list[Switch]:
    """List changes of the values that might make this workload render, the smallest first."""
    conditions = _with_definitions(_conditions_around(text, start.position), text, helpers)
    changes = {}
    for path, value in _candidates(conditions, start.kind, values):
        if value != dig(values, *path):
            changes[canonical([path, value])] = (path, value)
    switches = [{path: value} for path, value in changes.values()][:_MOST_GUESSES]
    all_on: Switch = {}
    for path, value in reversed(changes.values()):  # The first value for a path wins.
        if value is not False:
            all_on[path] = value
    if len(all_on) > 1:
        switches.append(all_on)
    return switches


def paths_in(text: str) -> list[tuple[str, ...]]:
    """List the paths of the values that a template's text reads from .Values."""
    return [_steps(match[1]) for match in re.finditer(_VALUES_PATH, text)]


def _candidates(conditions: str, kind: str, values: Map) -> Iterator[tuple[tuple[str, ...], Any]]:
    """List values that might change the result of the conditions, with their paths."""
    for match in _COMPARISON.finditer(conditions):
        if match[1]:
            path, compared_text = _steps(match[1]), match[2]
        else:
            path, compared_text = _steps(match[4]), match[3]
        if isinstance(dig(values, *path), str | None):
            yield path, compared_text
    for path in paths_in(conditions):
        current = dig(values, *path)
        if isinstance(current, bool | None):
            yield path, not current
        elif isinstance(current, str) and kind and _KEY_THAT_PICKS_A_KIND.search(path[-1]):
            yield path, kind.lower() if current.islower() else kind


def _steps(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[-\w]+", text))


def _conditions_around(text: str, position: int) -> str:
    """Join the actions of the blocks around a position, up to the branch that holds it."""
    actions = []
    for block in blocks_in(_nodes(text)):
        if block.start < position < block.end:
            actions += [text[arm.start : arm.end] for arm in block.arms if arm.end <= position]
    return "\n".join(actions)


def _with_definitions(conditions: str, text: str, helpers: Mapping[str, str]) -> str:
    """Add the text of the variables and the helpers that the conditions use."""
    for _ in range(_HELPER_DEPTH):
        for name in dict.fromkeys(re.findall(r"\$\w+", conditions)):
            conditions += "\n".join(["", *re.findall(rf"{re.escape(name)}\s*:?=.*", text)])
        for name in dict.fromkeys(re.findall(r'\b(?:include|template)\s+"([^"]*)', conditions)):
            conditions += "\n" + helpers.get(name, "")
    return conditions


def _nodes(text: str) -> list[Node]:
    try:
        return parse(text)
    except TemplateSyntaxError:
        return []  # Helm ignores this file, or else the chart would not have rendered.
