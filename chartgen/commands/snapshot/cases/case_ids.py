"""Build and read the ids of snapshot cases, such as `nvidia/access=host`.

A case is one set of values to render with. Its id starts with its group, which is usually a GPU
vendor, and then lists the settings (options) that are not at their default. The code calls `access`
there an axis, and `host` its label.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

# The groups that are not named after a vendor.
OFF = "off"  # GPU access is off.
AS_SHIPPED = "as-shipped"  # The chart's default values, also with only GPU access turned on.
CRDS = "crds"  # The objects in crds/.
FILES = "files"  # The files in ci/, and the entries of `snapshot.cases`.
OPTIONS = "options"  # Values that chartgen's search found, to reach more template branches.
DETECTED = "detected"  # Clusters with the APIs by which a chart detects a platform, such as GKE.
OTHER_GROUPS = (OFF, AS_SHIPPED, CRDS, FILES, OPTIONS, DETECTED)
DEFAULT_INSTALL = f"{AS_SHIPPED}/default"
PLATFORM = "clusterPlatform"


class Applicable(NamedTuple):
    """The platforms and the groups for which a chart or a manifest has cases."""

    platforms: tuple[str, ...]
    groups: tuple[str, ...]


def case_id(group: str, options: Iterable[tuple[str, str]]) -> str:
    settings = ",".join(f"{axis}={label}" for axis, label in options)
    return f"{group}/{settings or 'default'}"


def group_of(case: str) -> str:
    return case.partition("/")[0]


def is_whole_chart(case: str) -> bool:
    """Say whether a case sets the chart's own values, as written by hand or found by a search."""
    return group_of(case) in (FILES, OPTIONS)


def options_of(case: str) -> dict[str, str]:
    """Return the labels that a case's id spells out, by axis."""
    if is_whole_chart(case):
        return {}
    options = {}
    for option in case.partition("/")[2].split(","):
        if "=" in option:
            axis, label = option.split("=", 1)
            options[axis] = label
    return options


def labels_of(case: str, defaults: Mapping[str, str | None]) -> dict[str, str]:
    """Return a case's label on every axis. `defaults` are the labels that ids leave out."""
    implied = {} if group_of(case) in OTHER_GROUPS else defaults
    labels = {name: label or "" for name, label in implied.items()}
    return {"vendor": group_of(case), **labels, **options_of(case)}


def off_case_of(case: str, chart_axes: Iterable[str]) -> str:
    """Return the id of the case with GPU access off and the same labels on `chart_axes`."""
    options = options_of(case)
    return case_id(OFF, ((axis, options[axis]) for axis in chart_axes if axis in options))
