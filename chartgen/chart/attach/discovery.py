"""Find a chart's workloads by rendering it, and name each in a way that any release matches."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from chartgen.files.trees import Map
from chartgen.gpu.targets import matches
from chartgen.kube.kinds import pools_of
from chartgen.kube.manifests import is_hook, name_of, objects_in
from chartgen.tools.helm import Helm, Sourced, parse_output
from chartgen.tools.programs import ProgramError

_OTHER_RELEASE = "z0"


class Found(NamedTuple):
    """One pool of one workload, with its names under each trial release."""

    template: str
    kind: str
    names: tuple[str, ...]
    pool: str

    @property
    def id(self) -> str:
        return self.pattern(self.names[0])

    @property
    def subchart(self) -> str | None:
        parts = self.template.split("/")
        return parts[1] if parts[0] == "charts" else None

    def pattern(self, name: str) -> str:
        return "/".join(part for part in (self.kind, name, self.pool) if part)

    def matched_by(self, pattern: str) -> list[bool]:
        return [matches(pattern, f"{self.kind}/{name}", self.pool) for name in self.names]

    def patterns(self) -> list[str]:
        """Candidates for a target, those that hold under more release names first."""
        counts = range(len(self.names), 1, -1) or [1]
        return [self.pattern(_generalise(self.names[:count])) for count in counts]


def discover(
    helm: Helm, chart: Path, name: str, files: Sequence[str], kinds: Sequence[Map]
) -> list[Found]:
    first = workloads_in(parse_output(helm.template(chart, files)), kinds)
    # Most charts leave their own name out of a resource's when the release's already holds it.
    for release in (_OTHER_RELEASE, f"{re.sub('[^a-z0-9-]', '-', name.lower())[:45]}-z1"):
        try:
            other = workloads_in(parse_output(helm.template(chart, files, release=release)), kinds)
        except ProgramError:
            continue  # The chart insists on certain release names.
        if [(f.template, f.kind) for f in other] == [(f.template, f.kind) for f in first]:
            first = [a._replace(names=a.names + b.names) for a, b in zip(first, other, strict=True)]
    return first


def workloads_in(objects: Sequence[Sourced], kinds: Sequence[Map]) -> list[Found]:
    return [
        Found(source, manifest["kind"], (name_of(manifest),), pool.name)
        for source, data in objects
        for manifest in objects_in(data)
        if not is_hook(manifest)
        for pool in pools_of(manifest, kinds)
    ]


def _generalise(names: Sequence[str]) -> str:
    """What the names have in common, in whole words, with `*` for the rest."""
    if len(set(names)) == 1:
        return names[0]
    words = [name.split("-") for name in names]
    prefix = _common(words)
    suffix = _common([each[len(prefix) :][::-1] for each in words])[::-1]
    pattern = "-".join([*prefix, "*", *suffix])
    # A name may be the common words alone, with no hyphen to spare.
    fits = all(fnmatchcase(name, pattern) for name in names)
    return pattern if fits else re.sub(r"-?\*-?", "*", pattern)


def _common(lists: Sequence[list[str]]) -> list[str]:
    columns = zip(*lists, strict=False)
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
