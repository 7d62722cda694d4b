"""Read a file that git left with conflict markers."""

import re

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.yaml.documents import CONFLICT_MARKER

# Captures our side and theirs, and skips the common ancestor that git's diff3 style adds.
_CONFLICT = re.compile(
    r"^<{7} .*?\n(.*?)^(?:\|{7}.*?^)?={7}\r?\n(.*?)^>{7} .*?(?:\n|\Z)", re.M | re.S
)
_REMEDY = "Resolve the conflicts in your own files, and run `chartgen generate --force`."


def has_conflict(text: str) -> bool:
    return CONFLICT_MARKER.search(text) is not None


def sides_of(text: str) -> list[str]:
    """Return two texts: one with our side of each conflict, and one with theirs."""
    return [_CONFLICT.sub(side, text) for side in (r"\1", r"\2")]


def conflict_error(text: str, file: str, remedy: str = _REMEDY) -> ChartgenError:
    before = CONFLICT_MARKER.split(text, maxsplit=1)[0]
    return ChartgenError("merge-conflict", Place(file, before.count("\n") + 1), remedy=remedy)
