"""For `new --from`, check with Helm that a chart renders the objects that it was made from."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from chartgen.commands.new.from_manifests.source import chart_identity
from chartgen.commands.new.from_manifests.templates import STANDARD_LABELS
from chartgen.diagnostics import ChartgenError
from chartgen.files.programs import ProgramError
from chartgen.helm.program import Sourced
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.kube.manifests import object_id
from chartgen.tree.diff import diff
from chartgen.tree.paths import Map, dig, dotted, remove_entries, without_nulls


class Mismatch(NamedTuple):
    file: str  # The template, or "" for an object that was not rendered.
    object: str
    where: str


class Proof(NamedTuple):
    """A copy of the planned chart, and how it is to be rendered."""

    chart: ScratchChart
    namespace: str
    values: Map

    def mismatches(self, expected: Sequence[Map], *, can_prefix: bool) -> list[Mismatch]:
        """Render the chart in the input's namespace, and list what differs from `expected`.

        The chart is also rendered under another release name with GPU access off, only to see that
        Helm succeeds. Raise if either render fails.
        """
        first = Trial(values=self.values, namespace=self.namespace, with_crds=True)
        others = {"prefixWithRelease": can_prefix, "gpu": {"enabled": False}}
        try:
            objects = self.chart.render(first)
            self.chart.text(Trial(values={**self.values, **others}, release="a"))
        except ProgramError as error:
            raise ChartgenError("chart-unproven", problem=f"Helm says: {error.output}") from None
        return list(_compare(objects, expected, self.namespace))


def _compare(
    rendered: list[Sourced], expected: Sequence[Map], namespace: str
) -> Iterator[Mismatch]:
    """List the first difference in each object, ignoring nulls and the chart's own labels."""
    unmatched = {chart_identity(manifest, namespace): manifest for manifest in expected}
    for source, actual in rendered:
        manifest = unmatched.pop(chart_identity(actual, namespace), None)
        if manifest is None:
            yield Mismatch(source, object_id(actual), "its name")
            continue
        added_labels = STANDARD_LABELS.keys() - (dig(manifest, "metadata", "labels") or {})
        remove_entries(actual, ["metadata", "labels"], added_labels.__contains__)
        before, after = without_nulls(manifest), without_nulls(actual)
        for version in (before, after):
            version["metadata"]["labels"] = version["metadata"].get("labels") or {}
        if first := next(diff(before, after), None):
            yield Mismatch(source, object_id(actual), dotted(first.path))
    for manifest in unmatched.values():
        yield Mismatch("", object_id(manifest), "all of it")
