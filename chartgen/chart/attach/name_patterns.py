"""Make patterns for names that follow the release."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import takewhile

from chartgen.chart.attach.discovery import Found


def name_patterns(found: Found) -> list[str]:
    """List patterns for a workload's name, those that hold under more trials first."""
    names = [each.name for each in found.versions]
    counts = range(len(names), 1, -1) or [1]
    return list(dict.fromkeys(generalise(names[:count]) for count in counts))


def generalise(names: Sequence[str]) -> str:
    """Keep what the names have in common, in whole words, with `*` for the rest."""
    if len(set(names)) == 1:
        return names[0]
    words = [name.split("-") for name in names]
    prefix = _common(words)
    suffix = _common([each[len(prefix) :][::-1] for each in words])[::-1]
    pattern = "-".join([*prefix, "*", *suffix])
    # A name may be the common words alone, with no hyphen to spare.
    fits = all(fnmatchcase(name, pattern) for name in names)
    return pattern if fits else re.sub(r"-?\*-?", "*", pattern)


def _common(lists: Sequence[list[str]]) -> list[str]:
    columns = zip(*lists, strict=False)
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
