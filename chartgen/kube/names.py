"""Patterns for names. Go and Python read the regular expressions alike."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import takewhile

LABEL = "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"
# Without counted repeats, which are slow for Helm to compile on every run.
SUBDOMAIN = r"[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*"
NAME = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"
EXTENDED_RESOURCE = f"{SUBDOMAIN}/{NAME}"


def glob_matches(pattern: str, name: str) -> bool:
    """Say whether a name matches a pattern in which only `*` is special."""
    return fnmatchcase(name, pattern.replace("[", "[[]").replace("?", "[?]"))


def literal_pattern(text: str) -> str:
    """Write the regular expression that matches just this text, and is easy to read."""
    escaped = re.sub(r"[^\w/.:-]", r"\\\g<0>", text)
    return escaped.replace(".", "[.]")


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
