"""Show that a command which runs Helm many times is still at work."""

import time

from chartgen.cli.output import say
from chartgen.diagnostics import counted

_SECONDS_BETWEEN_LINES = 3.0


class Progress:
    """Call it each time Helm starts. It prints every few seconds, so never in a quick command."""

    def __init__(self) -> None:
        self._runs = 0
        self._start = self._last_line = time.monotonic()

    def __call__(self) -> None:
        now = time.monotonic()
        if self._runs and now - self._last_line >= _SECONDS_BETWEEN_LINES:
            self._last_line = now
            runs = counted(self._runs, "run")
            say(f"Still working: {runs} of Helm in {now - self._start:.0f} seconds.")
        self._runs += 1


def show_fetch(chart: str) -> None:
    say(f"Fetching {chart}.")
