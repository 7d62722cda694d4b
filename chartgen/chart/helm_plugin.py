"""The Helm 4 plugin that runs `chartgen render` as a post-renderer."""

import sys
from pathlib import Path

from chartgen.chart.edit.draft import Draft
from chartgen.chart.jinja import render_source
from chartgen.diagnostics import ChartgenError, Place

_FILE = "plugin.yaml"


def plan_plugin(root: Path) -> Draft:
    draft = Draft(root)
    existing = draft.read(_FILE)
    if existing is not None and "name: chartgen" not in existing.splitlines():
        raise ChartgenError(
            "folder-not-empty", Place(str(root)), remedy="It holds another plugin; choose another."
        )
    draft.write(_FILE, render_source(_FILE, python=sys.executable))
    return draft
