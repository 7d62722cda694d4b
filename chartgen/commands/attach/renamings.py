"""List the ways to install a chart that change only the names of its workloads.

`attach` renders each, to learn which parts of a name it can rely on.
"""

import re
from dataclasses import replace

from chartgen.helm.scratch import NAME_OVERRIDES, ScratchChart, Trial

# `helm template` always uses revision 1, so this template sets a later one. Its path is deep
# because Helm renders the deepest path first.
_REVISION_FILE = "templates/z/z/z/z/z/z/z/z/revision.yaml"
_REVISION_TEXT = b'{{ if .Release.IsUpgrade }}{{ $_ := set .Release "Revision" 12 }}{{ end }}'
_LONGEST_RELEASE = 53


def with_later_revisions(chart: ScratchChart) -> ScratchChart:
    """Make a copy on which an upgrade has a later revision."""
    return chart.copy().write({_REVISION_FILE: _REVISION_TEXT})


def renamings(base_trial: Trial, chart_name: str, *, has_overrides: bool) -> list[Trial]:
    """List trials with other release names, a later revision and, if used, the name overrides."""
    # Most charts omit the chart name from an object's name if the release name contains it, so try
    # such a release name too. The chart name is cut to stay within _LONGEST_RELEASE.
    with_chart_name = f"{re.sub('[^a-z0-9-]', '-', chart_name.lower())[:45]}-z1"
    releases = ("z0", with_chart_name, "z" * _LONGEST_RELEASE)
    trials = [
        replace(base_trial, label=f"the release name {name}", release=name) for name in releases
    ]
    trials.append(replace(base_trial, label="a later revision", is_upgrade=True))
    if has_overrides:
        for key in NAME_OVERRIDES:
            trials.append(base_trial.with_values({key: "z2"}, f"{key} set"))
    return trials
