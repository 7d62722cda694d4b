"""Suggest the right name for a wrong one, by a rule that a Helm template can follow too."""

from collections.abc import Sequence

_LONGEST_START = 40


def suggest_by_start(word: str, choices: Sequence[str]) -> str:
    """Write advice that suggests the choices with the longest prefix of `word`, then lists all."""
    closest: list[str] = []
    for length in range(2, min(len(word), _LONGEST_START) + 1):
        start = word.lower()[:length]
        closest = [choice for choice in choices if choice.lower().startswith(start)] or closest
    opening = f"Did you mean {' or '.join(closest)}? " if closest else ""
    return f"{opening}Choose from: {', '.join(choices)}."
