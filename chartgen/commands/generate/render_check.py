"""Check with Helm that `generate --from` renders the new manifests, plus the maintainer's edits.

This module renders the chart before and after the merge, with and without the maintainer's edits.
wrong_results.py compares those renders. A `Base` is the chart as built from one set of manifests.
"""

import contextlib
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.regeneration import plan_generate
from chartgen.chart.generated.shared_lines import NOTES
from chartgen.chart.generated.template_edits import update_wraps
from chartgen.chart.library import with_library
from chartgen.commands.generate.merge import Merge
from chartgen.commands.generate.wrong_results import Renders, repeated_keys, wrong_results
from chartgen.commands.new.from_manifests.base import LISTS, Base
from chartgen.commands.new.from_manifests.building import first_draft
from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic
from chartgen.files.programs import ProgramError
from chartgen.helm.defaults import NAMESPACE
from chartgen.helm.program import LAST_TEMPLATE, Helm, parse_output
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.settings.config import Config
from chartgen.tree.paths import Map


class Sides(NamedTuple):
    """The inputs for building the chart without edits, from the old and the new manifests."""

    old: Base
    new: Base
    config: Config | None  # None for a detached chart. Its `vendors_dirs` are absolute.
    vendors_dirs: Sequence[str]


def check_merge(merge: Merge, sides: Sides, helm: Helm) -> list[Diagnostic]:
    """List what the merged chart would render wrongly."""
    return list(_Check(merge, sides, helm).faults())


class _Check:
    def __init__(self, merge: Merge, sides: Sides, helm: Helm) -> None:
        self._merge = merge
        self._sides = sides
        self._root = merge.draft.root
        self._chart = ScratchChart(helm.for_chart(self._root), self._root)

    def faults(self) -> Iterator[Diagnostic]:
        merged = self._copy(self._merge.draft)
        try:
            text = self._render_merged(merged)
        except ProgramError as error:
            yield from self._explain_failure(error)
            return
        yield from repeated_keys(self._without_wraps(merged) or text, self._merge)
        if not self._merge.draft.pending():
            return
        renders = self._other_renders(text)
        if renders:
            yield from wrong_results(renders, self._merge, self._sides.new)

    def _other_renders(self, merged: str) -> Renders | None:
        """Render the three charts to compare with `merged`. Return None if one fails."""
        old, new = self._sides.old, self._sides.new
        try:
            mine = self._render(self._mine(), old)
            before = self._render(self._unedited(old), old)
            after = self._render(self._unedited(new), new)
        except (ProgramError, ChartgenError) as error:
            self._warn_not_checked(getattr(error, "output", str(error)))
            return None
        return Renders(*map(parse_output, (before, after, mine, merged)))

    def _explain_failure(self, error: ProgramError) -> Iterator[Diagnostic]:
        """Blame the merge for a failed render, unless the chart failed before it too."""
        if not self._merge.draft.pending():
            return
        try:
            self._render(self._copy(Draft(self._root)), self._sides.old)
        except ProgramError:
            self._warn_not_checked(error.output)
        else:
            place = Place(str(self._root))
            yield diagnostic("merge-breaks-chart", place, output=_indented(error.output))

    def _warn_not_checked(self, output: str) -> None:
        warning = diagnostic("merge-not-checked", Place(str(self._root)), output=_indented(output))
        self._merge.draft.diagnostics.append(warning)

    def _copy(self, draft: Draft) -> ScratchChart:
        chart = self._chart.copy().write(draft.contents())
        config = self._sides.config
        return with_library(chart, self._root, config) if config else chart

    def _mine(self) -> ScratchChart:
        """Copy the maintainer's chart, regenerated so that no chartgen fix looks like an edit."""
        draft = Draft(self._root)
        if config := self._sides.config:
            # Use the chart as it is if `generate` fails, since the merge may be what fixes it.
            with contextlib.suppress(ChartgenError):
                folders = self._sides.vendors_dirs
                draft = plan_generate(self._root, folders, force=True, project=config.project)
        return self._copy(draft)

    def _unedited(self, base: Base) -> ScratchChart:
        """Build the chart that `base` describes, without any of the maintainer's edits."""
        chart = ScratchChart(self._chart.helm)
        if self._sides.config is None:
            return chart.write({name: text.encode() for name, text in base.files.items()})
        lists: Map = {key: tuple(base.config[key]) for key in LISTS}
        config = replace(
            self._sides.config, workloads=base.config["workloads"], aliases={}, **lists
        )
        draft = first_draft(chart.path, base, base.files, config)
        return with_library(chart.write(draft.contents()), self._root, config)

    def _without_wraps(self, chart: ScratchChart) -> str:
        """Render the templates without chartgen's wrapper, which would hide a repeated key.

        Return "" if the chart has no wrapper, or does not render without it.
        """
        if self._sides.config is None or self._sides.config.is_inline:
            return ""
        draft = Draft(chart.path)
        update_wraps(draft, templates=())
        for name in (NOTES, LAST_TEMPLATE):  # These two fail without the wrapper.
            draft.write(name, None)
        chart.write(draft.contents())
        try:
            return self._render_merged(chart)
        except ProgramError:
            return ""

    def _render_merged(self, chart: ScratchChart) -> str:
        # Try with the old ci/ values too: a kept template may need a removed Secret's placeholders.
        try:
            return self._render(chart, self._sides.old, self._sides.new)
        except ProgramError:
            return self._render(chart, self._sides.new)

    def _render(self, chart: ScratchChart, *bases: Base) -> str:
        """Render with the bases' values files in ci/, overridden by the chart's own versions."""
        stored = []
        for base in bases:
            stored += [(name, text) for name, text in base.files.items() if name.startswith("ci/")]
        chart.files.clear()
        for _, text in stored:
            chart.add_values(text.encode())
        chart.files += (chart.path / name for name, _ in stored if (chart.path / name).is_file())
        namespace = self._sides.new.namespace or NAMESPACE
        return chart.text(Trial(values={"prefixWithRelease": False}, namespace=namespace))


def _indented(output: str) -> str:
    return textwrap.indent(output, "    ")
