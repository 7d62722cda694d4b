"""Run a chartgen command on copies of a chart, and kill it with SIGKILL at each write in turn.

Usage: kill_at_each_write.py CHART FOLDER COMMAND STEP. A kill at write N leaves FOLDER/N/app.
With a STEP above 1, it takes the first and last writes, and one in every STEP between them.
The last copy is the first on which the command ended by itself.
"""

import itertools
import os
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from chartgen.cli import main

CHANGES = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod", "shutil.rmtree")


def on_each_write(chart, action):
    def watch(event, arguments):
        opens_to_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        is_write = event in CHANGES or opens_to_write
        if is_write and str(arguments[0]).startswith(str(chart)):
            action()

    sys.addaudithook(watch)


def kill_at(number, chart):
    writes = itertools.count(1)

    def count_and_kill():
        if next(writes) == number:
            os.kill(os.getpid(), signal.SIGKILL)

    on_each_write(chart, count_and_kill)


def count_writes(source, command):
    """Run the command to its end. Each later fork then finds its modules and templates loaded."""
    writes = []
    with tempfile.TemporaryDirectory() as scratch:
        chart = Path(scratch, "app")
        if Path(source).exists():
            shutil.copytree(source, chart)
        on_each_write(chart, lambda: writes.append(1))
        main([command, str(chart)], standalone_mode=False)
        return len(writes)


def run(source, folder, command, step):
    last = count_writes(source, command)
    for number in itertools.chain([1], range(2, last - 1, int(step)), itertools.count(last - 1)):
        chart = Path(folder, str(number), "app")
        if Path(source).exists():
            shutil.copytree(source, chart)
        if not (child := os.fork()):
            kill_at(number, chart)
            main([command, str(chart)])
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status != -signal.SIGKILL:
            sys.exit(status)


if __name__ == "__main__":
    run(*sys.argv[1:])
