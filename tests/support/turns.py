"""Let the Helms, or other choices, take turns over the cases of a test."""

from tests.support.tools import ROUNDS


def in_turn(cases, choices):
    """Pair each case with the next choice. With FUZZ above 1, pair it with every choice."""
    return [
        (case, choice)
        for number, case in enumerate(cases)
        for turn, choice in enumerate(choices)
        if ROUNDS > 1 or number % len(choices) == turn
    ]
