"""Prove with real Helm that a chart renders the objects that it was made from."""

import difflib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from chartgen.commands.new.from_manifests.source import chart_identity
from chartgen.commands.new.from_manifests.templates import STANDARD_LABELS
from chartgen.diagnostics import ChartgenError
from chartgen.files.programs import ProgramError
from chartgen.files.yaml import dump
from chartgen.gpu.lift.rewriting import REFILLED
from chartgen.helm.program import Sourced
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.kube.manifests import object_id
from chartgen.kube.workloads import MARKER
from chartgen.tree.diff import diff
from chartgen.tree.paths import Map, canonical, dig, dotted, remove_entries


class Mismatch(NamedTuple):
    file: str  # The template, or "" for an object that none gave.
    object: str
    where: str


class Proof(NamedTuple):
    """A copy of the planned chart, and how it is to be rendered."""

    chart: ScratchChart
    namespace: str
    values: Map
    is_exact: bool

    def mismatches(self, expected: Sequence[Map], *, can_prefix: bool) -> list[Mismatch]:
        """Render the chart in the input's namespace, and list what differs from `expected`.

        It must also render as a second release, with GPU access off.
        """
        first = Trial(values=self.values, namespace=self.namespace, with_crds=True)
        others = {"prefixWithRelease": can_prefix, "gpu": {"enabled": False}}
        try:
            objects = self.chart.render(first)
            self.chart.text(Trial(values={**self.values, **others}, release="a"))
        except ProgramError as error:
            raise ChartgenError("chart-unproven", problem=f"Helm says: {error.output}") from None
        return list(_compare(objects, expected, self.namespace, is_exact=self.is_exact))


def _compare(
    rendered: list[Sourced], expected: Sequence[Map], namespace: str, *, is_exact: bool
) -> Iterator[Mismatch]:
    wanted = {chart_identity(each, namespace): each for each in expected}
    for source, got in rendered:
        if (manifest := wanted.pop(chart_identity(got, namespace), None)) is None:
            yield Mismatch(source, object_id(got), "its name")
            continue
        own = dig(manifest, "metadata", "labels") or {}
        remove_entries(got, ["metadata", "labels"], (STANDARD_LABELS.keys() - own).__contains__)
        has_gpu = not is_exact and bool(dig(manifest, "metadata", "annotations", MARKER))
        one, other = (_normal(each, "", has_gpu=has_gpu) for each in (manifest, got))
        for each in (one, other):
            each["metadata"]["labels"] = each["metadata"].get("labels") or {}
        if first := next(diff(one, other), None):
            yield Mismatch(source, object_id(got), dotted(first.path))
    yield from (Mismatch("", object_id(each), "all of it") for each in wanted.values())


def _normal(tree: Any, key: str, *, has_gpu: bool) -> Any:
    """Make equal what Kubernetes reads alike: 1.0 and 1, and a null and a missing field.

    A chart that is not exact appends the vendor's entries to a pod's lists, where the lift keeps
    their places.
    """
    if isinstance(tree, dict):
        inner = {k: _normal(v, k, has_gpu=has_gpu) for k, v in tree.items() if v is not None}
        return {k: v for k, v in inner.items() if not (has_gpu and v in ({}, []))}
    if isinstance(tree, list):
        items = [_normal(each, "", has_gpu=has_gpu) for each in tree]
        return sorted(items, key=canonical) if has_gpu and key in REFILLED else items
    return int(tree) if isinstance(tree, float) and tree.is_integer() else tree


def gpu_difference(before: Sequence[Map], after: Sequence[Map], namespace: str) -> str:
    """Show what the lift changed, as a diff."""
    old, new = ({chart_identity(e, namespace): e for e in side} for side in (before, after))
    lines: list[str] = []
    for key in {**old, **new}:
        if old.get(key) != new.get(key):
            name = object_id(old.get(key) or new[key])
            texts = [
                dump(side[key]).splitlines(keepends=True) if key in side else []
                for side in (old, new)
            ]
            lines += difflib.unified_diff(texts[0], texts[1], f"input/{name}", f"chart/{name}", n=2)
    return "".join(lines)
