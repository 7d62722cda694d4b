"""Match Kubernetes names by regular expressions, and by globs such as `app-*`.

The regular expressions mean the same in Go and in Python, so that Helm can use them too.
"""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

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
    """Build a glob from the words that all the names start and end with.

    For example, `app-x1-db` and `app-y2-db` give `app-*-db`.
    """
    if len(set(names)) == 1:
        return names[0]
    words = [name.split("-") for name in names]
    prefix = common_prefix(words)
    reversed_rests = [name_words[len(prefix) :][::-1] for name_words in words]
    suffix = common_prefix(reversed_rests)[::-1]
    pattern = "-".join([*prefix, "*", *suffix])
    if all(fnmatchcase(name, pattern) for name in names):
        return pattern
    # One name consists of the common words alone, so it lacks a hyphen next to the `*`.
    return re.sub(r"-?\*-?", "*", pattern)


def common_prefix(lists: Sequence[list[str]]) -> list[str]:
    """Return the entries that all the lists start with."""
    prefix = []
    for column in zip(*lists, strict=False):
        if len(set(column)) != 1:
            break
        prefix.append(column[0])
    return prefix
