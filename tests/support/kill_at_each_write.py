"""Run a chartgen command on copies of a chart, and kill it with SIGKILL at each write in turn.

Usage: kill_at_each_write.py CHART FOLDER COMMAND. It leaves FOLDER/1/app, FOLDER/2/app and so on.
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


def kill_at(number, chart):
    writes = itertools.count(1)

    def watch(event, arguments):
        opens_to_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        is_write = event in CHANGES or opens_to_write
        if is_write and str(arguments[0]).startswith(str(chart)) and next(writes) == number:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)


def warm_up(source, command):
    """Run the command once, so that each fork finds its modules and templates loaded."""
    with tempfile.TemporaryDirectory() as scratch:
        chart = Path(scratch, "app")
        if Path(source).exists():
            shutil.copytree(source, chart)
        main([command, str(chart)], standalone_mode=False)


def run(source, folder, command):
    warm_up(source, command)
    for number in itertools.count(1):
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
