"""Write the "Did you mean" advice for a misspelt name, such as a GPU model's.

It compares only the starts of names, by a rule that a Helm template can follow too.
"""

from collections.abc import Sequence

_LONGEST_START = 40


def suggest_by_start(word: str, choices: Sequence[str]) -> str:
    """Suggest the choices that share the longest start with `word`, and then list all choices."""
    closest: list[str] = []
    for length in range(2, min(len(word), _LONGEST_START) + 1):
        start = word.lower()[:length]
        closest = [choice for choice in choices if choice.lower().startswith(start)] or closest
    opening = f"Did you mean {' or '.join(closest)}? " if closest else ""
    return f"{opening}Choose from: {', '.join(choices)}."
