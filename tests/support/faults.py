"""Make a write fail, or interrupt it, at a chosen step."""

import os
import signal
from pathlib import Path


def fail_at(monkeypatch, method, nth, action):
    """Make the nth call of a Path method do `action` after its work."""
    real, calls = getattr(Path, method), []

    def wrapper(*arguments):
        result = real(*arguments)
        calls.append(1)
        if len(calls) == nth:
            action()
        return result

    monkeypatch.setattr(Path, method, wrapper)


def interrupt(number=signal.SIGINT):
    os.kill(os.getpid(), number)
