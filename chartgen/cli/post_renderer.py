"""Run `chartgen render` as a Helm 4 post-renderer plugin, which `chartgen helm-plugin` writes.

Helm 4 discards a plugin's standard error, so messages go to the terminal and to a log instead.
"""

import io
import os
import sys
from contextlib import suppress
from pathlib import Path

from chartgen.cli import main

LOG = "last-run.log"
_TERMINAL = "CONOUT$" if sys.platform == "win32" else "/dev/tty"


def run() -> None:
    messages = sys.stderr = io.StringIO()
    try:
        main(["render", *sys.argv[1:]], prog_name="chartgen")
    except Exception:
        sys.excepthook(*sys.exc_info())
        raise
    finally:
        sys.stderr = sys.__stderr__
        paths = [Path(_TERMINAL)]
        if folder := os.environ.get("HELM_PLUGIN_DIR"):
            paths.append(Path(folder, LOG))
        for path in paths:
            with suppress(OSError):  # There may be no terminal, and the folder may be read-only.
                path.write_text(messages.getvalue(), "utf-8", "replace")


if __name__ == "__main__":
    run()
