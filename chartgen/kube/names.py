"""Patterns for names. Go and Python read the regular expressions alike."""

from fnmatch import fnmatchcase

LABEL = "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"
# Without counted repeats, which are slow for Helm to compile on every run.
SUBDOMAIN = r"[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*"
NAME = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"
EXTENDED_RESOURCE = f"{SUBDOMAIN}/{NAME}"


def glob_matches(pattern: str, name: str) -> bool:
    """Say whether a name matches a pattern in which only `*` is special."""
    return fnmatchcase(name, pattern.replace("[", "[[]").replace("?", "[?]"))
