"""Word lists of names, and suggestions for a misspelt one."""

from collections.abc import Iterable, Sequence


def abridged(names: Sequence[str], most: int) -> str:
    """The first `most` names, and how many more there are."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` most likely stands for."""
    from difflib import get_close_matches

    by_lower = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word.lower()[:200], by_lower, n=1)
    return by_lower[close[0]] if close else None


def suggest(word: str, choices: Iterable[str]) -> str:
    """A remedy for a name that is not among `choices`."""
    names = list(choices)
    guess = nearest(word, names)
    opening = f"Did you mean '{guess}'? " if guess else ""
    return f"{opening}Choose from: {', '.join(names)}."


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
