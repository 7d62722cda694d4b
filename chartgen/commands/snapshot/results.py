"""The data types that hold snapshots in memory, between rendering, comparing and storing.

`snapshot` renders a chart or a manifest with many sets of values, called cases. A `SnapshotSet`
holds the result of each.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from chartgen.chart.coverage.branches import BranchId
from chartgen.commands.snapshot.normalise import in_reading_order
from chartgen.files.yaml import dump_all
from chartgen.helm.scratch import Trial
from chartgen.helm.volatile import Volatile
from chartgen.settings.config import API_VERSION
from chartgen.tree.paths import Map

INDEX = "index.yaml"


class Outcome(NamedTuple):
    """The result of one case: objects, or else the code of an error.

    The objects are sorted, and each is canonical JSON, so that they are quick to compare.
    """

    objects: tuple[str, ...] = ()
    error: str | None = None

    def manifests(self) -> list[Map]:
        return [in_reading_order(json.loads(each)) for each in self.objects]

    def text(self) -> str:
        return f"error: {self.error}\n" if self.error else dump_all(self.manifests())


class Finding(NamedTuple):
    """A bug in a chart, and the values that show it.

    `trial` holds those values. If they are a case that the maintainer wrote, `case` only names it.
    """

    code: str
    file: str
    message: str
    trial: Trial | None
    case: str = ""
    line: int = 0  # It is not stored, so that an edit above the bug changes nothing.


@dataclass
class Found:
    """What chartgen's search of a chart found: cases, the branches that they miss, and bugs."""

    cases: dict[str, Trial] = field(default_factory=dict)
    missed: list[BranchId] = field(default_factory=list)
    not_rendered: list[str] = field(default_factory=list)  # Templates that rendered no object.
    helm: str = ""  # The major version of the Helm that recorded them.
    findings: list[Finding] = field(default_factory=list)


@dataclass
class SnapshotSet:
    """The snapshots of a chart or a manifest. An outcome is None if its file is lost or damaged."""

    source: str = ""
    # For each setting that varies, the value that the cases' ids leave out.
    defaults: dict[str, str | None] = field(default_factory=dict)
    chart_axes: list[str] = field(default_factory=list)  # The chart's own values that vary.
    masked: list[Volatile] = field(default_factory=list)  # Fields that differ in every render.
    cases: dict[str, Outcome | None] = field(default_factory=dict)
    version: str = API_VERSION
    found: Found | None = None  # None for a manifest, and for a chart of an earlier release.
    # The remaining fields are filled only in a set that was read from files.
    contents: Mapping[str, bytes] = field(default_factory=dict)  # Every file, by its path.
    # The canonical JSON of each of the set's files, or None if the file is lost or damaged.
    data: dict[str, str | None] = field(default_factory=dict)
    obsolete: list[str] = field(default_factory=list)  # chartgen's files that no case needs.
    # Files in the set's folders that chartgen did not write.
    strays: list[str] = field(default_factory=list)
