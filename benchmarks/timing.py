"""Run commands in turn, so that a busy moment slows them all alike, and take medians."""

import os
import statistics
import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float
    peak_mib: float


def once(command: Command, *, may_fail: bool = False) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode and not may_fail:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def in_process(work: Callable[[], object]) -> Cost:
    return Cost(statistics.median(timeit.repeat(work, number=1, repeat=7)), 0)


def side_by_side(rounds: int, *commands: Command) -> list[Cost]:
    table = [[once(command) for command in commands] for _ in range(rounds)]
    return [
        Cost(statistics.median(c.seconds for c in costs), max(c.peak_mib for c in costs))
        for costs in zip(*table, strict=True)
    ]


def row(work: str, cost: Cost, beside: str, base: Cost, target: str) -> str:
    ratio = cost.seconds / base.seconds
    shown = f"{ratio:.2f}" if ratio >= 1 else f"{1 / ratio:.1f} times faster"
    return f"| {work} | {_time(cost)} | {beside} | {_time(base)} | {shown} | {target} |"


def _time(cost: Cost) -> str:
    return f"{cost.seconds * 1000:.0f} ms" if cost.seconds < 1 else f"{cost.seconds:.1f} s"
