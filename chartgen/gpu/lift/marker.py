"""Read and rewrite the annotation chartgen/gpu, which has one part for each changed pool."""

import re
from typing import NamedTuple

from chartgen.kube.workloads import MARKER, Workload
from chartgen.tree.paths import dig, ensure, remove_at

_PART = re.compile(r"(?:pool=(.+) )?vendor=(\S+) access=(\S+)(?: count=.+)?")


class Mark(NamedTuple):
    """What an earlier rendering gave one pool."""

    vendors: list[str]
    access: str
    text: str


def read_marks(marker: object) -> dict[str, Mark]:
    """Give the marks by the name of their pool."""
    parts = (_PART.fullmatch(part) for part in str(marker or "").split("; "))
    return {
        part[1] or "": Mark(part[2].split(","), part[3].split(",")[0], part[0])
        for part in parts
        if part
    }


def keep_marks(workload: Workload, kept: dict[str, Mark]) -> None:
    """Put back the marks of the pools that were not lifted."""
    if kept:
        marks = kept | read_marks(dig(workload.manifest, "metadata", "annotations", MARKER))
        parts = (marks[pool.name].text for pool in workload.pools if pool.name in marks)
        ensure(workload.manifest, "metadata", "annotations")[MARKER] = "; ".join(parts)


def unmark(workload: Workload) -> None:
    remove_at(workload.manifest, "metadata", "annotations", MARKER)
    workload.marker = None
