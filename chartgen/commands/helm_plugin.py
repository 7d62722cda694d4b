"""Write the Helm 4 plugin that runs `chartgen render` as a post-renderer."""

import sys
from pathlib import Path

from chartgen.chart.edit.draft import Draft
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.jinja import render_source

_FILE = "plugin.yaml"


def plan_plugin(root: Path) -> Draft:
    """Plan the plugin's file in the folder `root`. Raise if another plugin is there."""
    draft = Draft(root)
    existing = draft.read(_FILE)
    if existing is not None and "name: chartgen" not in existing.splitlines():
        remedy = "It holds another plugin, so choose a different folder."
        raise ChartgenError("folder-not-empty", Place(str(root)), remedy=remedy)
    command = [sys.executable, "-P", "-m", "chartgen.cli.post_renderer"]
    # Helm splits the command at spaces, but not the arguments. So make the path an argument.
    if " " in sys.executable:
        command.insert(0, "env")
    draft.write(_FILE, render_source(_FILE, command=command[0], arguments=command[1:]))
    return draft
