"""Read and rewrite the annotation chartgen/gpu, in which `chartgen render` records what it did.

`--replace` and `--remove` need it to know which GPU access chartgen itself added. It has an entry
for each changed pod template, such as `pool=workers vendor=amd access=devicePlugin count=2`. There,
`pool` is the pod template's name, if it has one. Semicolons separate the entries.
"""

import re
from typing import NamedTuple

from chartgen.kube.workloads import MARKER, Workload
from chartgen.tree.paths import dig, ensure, remove_at

_MARK = re.compile(r"(?:pool=(.+) )?vendor=(\S+) access=(\S+)(?: count=.+)?")


class Mark(NamedTuple):
    """The vendors and the access mode that an earlier `render` gave one pod template."""

    vendors: list[str]
    access: str
    text: str


def read_marks(marker: object) -> dict[str, Mark]:
    """Parse the annotation into its entries, by pod template name. An unnamed one has ""."""
    marks = {}
    for text in str(marker or "").split("; "):
        if match := _MARK.fullmatch(text):
            pool, vendors, access = match.groups()
            marks[pool or ""] = Mark(vendors.split(","), access.split(",")[0], text)
    return marks


def keep_marks(workload: Workload, kept: dict[str, Mark]) -> None:
    """Write the marks of the pod templates that were left unchanged back into the annotation."""
    if kept:
        marks = kept | read_marks(dig(workload.manifest, "metadata", "annotations", MARKER))
        parts = (marks[pool.name].text for pool in workload.pools if pool.name in marks)
        ensure(workload.manifest, "metadata", "annotations")[MARKER] = "; ".join(parts)


def unmark(workload: Workload) -> None:
    remove_at(workload.manifest, "metadata", "annotations", MARKER)
    workload.marker = None
