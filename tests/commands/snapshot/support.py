"""Attached charts with few cases, since each case costs a run of Helm."""

from tests.support.builders import write_chart
from tests.support.snapshots import configure
from tests.support.tools import chartgen

# A minimal chart has no other axis with a choice, and no cases for platforms.
MINIMAL_AXES = {"gpu.access": ["auto", "host"], "gpu.placement": ["auto"], "gpu.cdiDevice": [""]}


def minimal_chart(root, files=None, vendor="nvidia"):
    """Write and attach a chart whose matrix has five cases."""
    chartgen("attach", write_chart(root, files), "--minimal", "--profile", vendor)
    configure(root, axes=MINIMAL_AXES)
    return root
