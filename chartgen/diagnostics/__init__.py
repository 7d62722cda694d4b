"""Errors, warnings and notes as data. Their wording is in `chartgen.diagnostics.catalogue`."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from chartgen.diagnostics.catalogue import CODES, Severity


class Place(NamedTuple):
    """Where in the user's input something is; each part may be unknown."""

    file: str | None = None
    line: int | None = None
    key: str | None = None

    def __str__(self) -> str:
        where = f"{self.file}:{self.line}" if self.file and self.line else self.file
        return ": ".join(part for part in (where, self.key) if part)


NOWHERE = Place()


class Diagnostic(NamedTuple):
    """One thing to tell the user. `code` is stable; the wording is not."""

    code: str
    severity: Severity
    message: str
    remedy: str
    place: Place = NOWHERE

    def __str__(self) -> str:
        where = f"{self.place}: " if any(self.place) else ""
        gap = " " if self.severity == "note" else "\n  "
        return f"{self.severity}[{self.code}]: {where}{self.message}{gap}{self.remedy}".rstrip()


def diagnostic(code: str, place: Place = NOWHERE, /, **details: object) -> Diagnostic:
    """Word `code` with its details. A detail called `remedy` replaces the general remedy."""
    entry = CODES[code]
    remedy = details.get("remedy") or entry.remedy.format(**details)
    return Diagnostic(code, entry.severity, entry.message.format(**details), str(remedy), place)


class ChartgenError(Exception):
    """Bad input, or something that chartgen needs could not run. Nothing has been written."""

    def __init__(self, code: str, place: Place = NOWHERE, /, **details: object) -> None:
        self.code = code
        self.diagnostic = diagnostic(code, place, **details)._replace(severity="error")
        super().__init__(str(self.diagnostic))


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
