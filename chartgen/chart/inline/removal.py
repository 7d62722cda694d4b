"""Take the places out of a template again, and leave its lines as they were."""

import re

from chartgen.chart.inline.places import OBJECTS, PATH

_OWN = rf"(?:\((?P<enclosed>.+)\)|(?P<plain>{PATH}))"
_NAME = r"\$gpu\.\w+"
_JOINED_PATTERNS = (
    rf"concat \({_OWN} \| default list\) {_NAME}",
    rf"mergeOverwrite {_NAME} \({_OWN} \| default dict\)",
    rf"{_NAME} \| default {_OWN}",
)
_ONE_LINE_CHOICE = (
    rf"\{{\{{ if {_NAME} \}}\}} ?\{{\{{ \w+ {_NAME} \}}\}}"
    r"\{\{ else \}\}(.*)\{\{ end \}\}(?=\r?$)"
)
_ADDED_LINES = (
    rf"\{{\{{- with {_NAME} \}}\}}\{{\{{ toYaml \. \| nindent \d+ \}}\}}\{{\{{ end \}}\}}",
    rf"\{{\{{- if {_NAME} \}}\}}\{{\{{ toYaml {_NAME} \| nindent \d+ \}}\}}\{{\{{ else \}}\}}",
    r"\{\{- with \$gpu\.moved\.[\w.]+ \}\}\{\{ nindent \d+ \. \}\}\{\{ else \}\}",
    r"\{\{- end \}\}\{\{/\* \$gpu\.[\w.]+ \*/\}\}",
)
_OBJECTS = r"\r?\n".join(["", *map(re.escape, OBJECTS), r"\{\{- end -?\}\}"])


def remove_places(text: str) -> str:
    """The inverse of `add_places`. A place that someone has rewritten stays."""
    if not has_places(text):
        return text
    text = re.sub(_OBJECTS, "", text)
    for pattern in _ADDED_LINES:
        text = re.sub(rf"\r?\n *{pattern}(?=\r?$)", "", text, flags=re.MULTILINE)
    for pattern in _JOINED_PATTERNS:
        text = re.sub(rf"(?<=with ){pattern}(?= *-?\}}\}})", _own_value, text)
        text = re.sub(rf"\({pattern}(?: \| default {PATH})?\)", _own_value, text)
    text = re.sub(_ONE_LINE_CHOICE, r"\1", text, flags=re.MULTILINE)
    if len(lines_with_places(text)) > 1:
        return text
    return re.sub(r"(?m)^\{\{-? \$gpu := include [^\n]*\n", "", text)


def _own_value(found: re.Match[str]) -> str:
    return found["enclosed"] or found["plain"]


def lines_with_places(text: str) -> list[int]:
    """Number the lines that name `$gpu`, from 1."""
    return [n for n, line in enumerate(text.split("\n"), 1) if re.search(r"\$gpu\b", line)]


def has_places(text: str) -> bool:
    return bool(re.search(r'\$gpu := include "[-\w.]+\.gpu" ', text))


def edited_places(text: str) -> list[int]:
    """Number the lines, from 1, that `remove_places` would leave with a `$gpu` in them."""
    rest = remove_places(text).split("\n")
    left = {rest[number - 1] for number in lines_with_places("\n".join(rest))}
    lines = enumerate(text.split("\n"), 1)
    return [number for number, line in lines if line in left and not has_places(line)]
