"""Restore a template's original lines, by removing the actions that print the GPU's fields.

chartgen added those actions ("places"), and each reads the variable `$gpu`. `detach` removes them,
and so does `generate` when a template should no longer have them.
"""

import re

from chartgen.chart.inline.places import OBJECTS, PATH

# These patterns match what places.py and moved_fields.py write, so change them together.
_ORIGINAL = rf"(?:\((?P<enclosed>.+)\)|(?P<plain>{PATH}))"
_ENTRY = r"\$gpu\.\w+"
_MERGE_EXPRESSIONS = (
    rf"concat \({_ORIGINAL} \| default list\) {_ENTRY}",
    rf"mergeOverwrite {_ENTRY} \({_ORIGINAL} \| default dict\)",
    rf"{_ENTRY} \| default {_ORIGINAL}",
)
_ONE_LINE_IF_ELSE = (
    rf"\{{\{{ if {_ENTRY} \}}\}} ?\{{\{{ \w+ {_ENTRY} \}}\}}"
    r"\{\{ else \}\}(.*)\{\{ end \}\}(?=\r?$)"
)
_ADDED_LINES = (
    rf"\{{\{{- with {_ENTRY} \}}\}}\{{\{{ toYaml \. \| nindent \d+ \}}\}}\{{\{{ end \}}\}}",
    rf"\{{\{{- if {_ENTRY} \}}\}}\{{\{{ toYaml {_ENTRY} \| nindent \d+ \}}\}}\{{\{{ else \}}\}}",
    r"\{\{- with \$gpu\.moved\.[\w.]+ \}\}\{\{ nindent \d+ \. \}\}\{\{ else \}\}",
    r"\{\{- end \}\}\{\{/\* \$gpu\.[\w.]+ \*/\}\}",
)
_OBJECTS = r"\r?\n".join(["", *map(re.escape, OBJECTS), r"\{\{- end -?\}\}"])


def remove_places(text: str) -> str:
    """Undo `add_places`. A place that the maintainer has rewritten stays."""
    if not has_places(text):
        return text
    text = re.sub(_OBJECTS, "", text)
    for pattern in _ADDED_LINES:
        text = re.sub(rf"\r?\n *{pattern}(?=\r?$)", "", text, flags=re.MULTILINE)
    for pattern in _MERGE_EXPRESSIONS:
        text = re.sub(rf"(?<=with ){pattern}(?= *-?\}}\}})", _original_value, text)
        text = re.sub(rf"\({pattern}(?: \| default {PATH})?\)", _original_value, text)
    text = re.sub(_ONE_LINE_IF_ELSE, r"\1", text, flags=re.MULTILINE)
    if len(lines_with_places(text)) > 1:  # A remaining place still needs the declaration.
        return text
    return re.sub(r"(?m)^\{\{-? \$gpu := include [^\n]*\n", "", text)


def _original_value(match: re.Match[str]) -> str:
    return match["enclosed"] or match["plain"]


def lines_with_places(text: str) -> list[int]:
    """List the numbers, from 1, of the lines that name `$gpu`."""
    return [n for n, line in enumerate(text.split("\n"), 1) if re.search(r"\$gpu\b", line)]


def has_places(text: str) -> bool:
    """Say whether a template declares `$gpu` from chartgen's helper."""
    return bool(re.search(r'\$gpu := include "[-\w.]+\.gpu" ', text))


def edited_places(text: str) -> list[int]:
    """List the numbers, from 1, of the lines that still use `$gpu` after `remove_places`."""
    stripped = remove_places(text)
    stripped_lines = stripped.split("\n")
    remaining = {stripped_lines[number - 1] for number in lines_with_places(stripped)}
    lines = enumerate(text.split("\n"), 1)
    return [number for number, line in lines if line in remaining and not has_places(line)]
