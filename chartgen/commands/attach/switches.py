"""Guess, from a template's text, which values would turn on a workload that is off."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from chartgen.chart.edit.go_template import Block, TemplateSyntaxError, blocks_in
from chartgen.tree.paths import Map, canonical, dig

Switch = dict[tuple[str, ...], Any]  # Values, by their paths.

_KIND_LINE = re.compile(r"""^["']?kind["']?:[ \t]*["']?(\w*)""", re.MULTILINE)
_PATH = r'\.Values((?:\)?\.\w+)+|(?: "[-\w]+")+(?:\)(?:\.\w+)+)?)'
_COMPARISON = re.compile(
    rf'\b(?:eq|ne)\s+(?:[^"{{}}]{{0,12}}?{_PATH}[^"{{}}]{{0,30}}?"([^"]*)"'
    rf'|"([^"]*)"\s[^"{{}}]{{0,12}}?{_PATH})'
)
_MOST_GUESSES = 12
_HELPER_DEPTH = 2


class Spot(NamedTuple):
    """A place in a template that may give a workload. `kind` is "" where the text hides it."""

    kind: str
    position: int


def workload_spots(text: str, kinds: Sequence[str]) -> list[Spot]:
    lines = list(_KIND_LINE.finditer(text))
    if not lines and (calls := list(re.finditer(r"\b(?:include|template)\s", text))):
        return [Spot("", calls[-1].start())]  # A library chart may write the whole object.
    return [Spot(line[1], line.start()) for line in lines if line[1] in ("", *kinds)]


def defines_in(texts: Sequence[str]) -> dict[str, str]:
    """Collect the text of every define, by its name."""
    return {
        name[1]: text[block.start : block.end]
        for text in texts
        if "define" in text
        for block in _blocks(text)
        if (name := re.search(r'\bdefine\s*"([^"]*)', block.branches[0].action))
    }


def guesses(text: str, spot: Spot, defines: Mapping[str, str], values: Map) -> list[Switch]:
    """List changes of the values that might make the spot render, the smallest first."""
    conditions = _with_sources(_conditions_around(text, spot.position), text, defines)
    singles = [
        {path: value}
        for path, value in _candidates(conditions, spot.kind, values)
        if value != dig(values, *path)
    ]
    singles = list({canonical(list(each.items())): each for each in singles}.values())
    turning_on = {p: v for each in reversed(singles) for p, v in each.items() if v is not False}
    together = [turning_on] if len(turning_on) > 1 else []
    return [*singles[:_MOST_GUESSES], *together]


def paths_in(text: str) -> list[tuple[str, ...]]:
    """List the paths of the values that a template's text reads from .Values."""
    return [_steps(match[1]) for match in re.finditer(_PATH, text)]


def _candidates(conditions: str, kind: str, values: Map) -> Iterator[tuple[tuple[str, ...], Any]]:
    for match in _COMPARISON.finditer(conditions):
        if isinstance(dig(values, *(path := _steps(match[1] or match[4]))), str | None):
            yield path, match[3] if match[2] is None else match[2]
    for path in paths_in(conditions):
        now = dig(values, *path)
        if isinstance(now, bool | None):
            yield path, not now
        elif isinstance(now, str) and kind and re.search("(?i)kind|type|mode", path[-1]):
            yield path, kind.lower() if now.islower() else kind


def _steps(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[-\w]+", text))


def _conditions_around(text: str, position: int) -> str:
    around = (block for block in _blocks(text) if block.start < position < block.end)
    return "\n".join(b.action for block in around for b in block.branches if b.start <= position)


def _with_sources(conditions: str, text: str, defines: Mapping[str, str]) -> str:
    """Add the text of the variables and the helpers that the conditions use."""
    for _ in range(_HELPER_DEPTH):
        for name in dict.fromkeys(re.findall(r"\$\w+", conditions)):
            conditions += "\n".join(["", *re.findall(rf"{re.escape(name)}\s*:?=.*", text)])
        for name in dict.fromkeys(re.findall(r'\b(?:include|template)\s+"([^"]*)', conditions)):
            conditions += "\n" + defines.get(name, "")
    return conditions


def _blocks(text: str) -> list[Block]:
    try:
        return blocks_in(text)
    except TemplateSyntaxError:
        return []  # Helm ignores this file, or else the chart would not have rendered.
