"""Prove with Helm that a merged chart renders the new manifests, plus the maintainer's edits."""

import contextlib
import tempfile
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.first_time import generate_first_time
from chartgen.chart.generated.regeneration import plan_generate, update_wraps
from chartgen.chart.generated.shared_lines import NOTES
from chartgen.commands.generate.merge import Merge
from chartgen.commands.generate.wrong_results import Renders, repeated_keys, wrong_results
from chartgen.commands.new.from_manifests.base import LISTS, Base
from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic
from chartgen.files.programs import ProgramError
from chartgen.files.writing import write_all
from chartgen.helm.program import GENERATED_FOLDER, NAMESPACE, Helm, copy_chart, parse_output
from chartgen.settings.config import Config
from chartgen.tree.paths import Map


class Sides(NamedTuple):
    """What it takes to build the chart without any edit, as it was and as it is to be."""

    old: Base
    new: Base
    config: Config  # Its folders of profiles are absolute.
    vendors_dirs: Sequence[str]


def check_merge(merge: Merge, sides: Sides, helm: Helm) -> list[Diagnostic]:
    """List what the merged chart would render wrongly."""
    with tempfile.TemporaryDirectory(prefix="chartgen-") as folder:
        return list(_Check(merge, sides, helm, Path(folder)).faults())


class _Check:
    def __init__(self, merge: Merge, sides: Sides, helm: Helm, folder: Path) -> None:
        self._merge = merge
        self._sides = sides
        self._root = merge.draft.root
        self._helm = helm.for_chart(self._root)
        self._folder = folder

    def faults(self) -> Iterator[Diagnostic]:
        merged = self._copy("merged", self._merge.draft)
        try:
            text = self._render_merged(merged)
        except ProgramError as error:
            yield from self._explain_failure(error)
            return
        yield from repeated_keys(self._without_wraps(merged) or text, self._merge)
        if self._merge.draft.pending() and (renders := self._other_renders(text)):
            yield from wrong_results(renders, self._merge, self._sides.new)

    def _other_renders(self, merged: str) -> Renders | None:
        old, new = self._sides.old, self._sides.new
        try:
            mine = self._render(self._mine(), old)
            before = self._render(self._unedited("old", old), old)
            after = self._render(self._unedited("new", new), new)
        except (ProgramError, ChartgenError) as error:
            self._tell_not_checked(getattr(error, "output", str(error)))
            return None
        return Renders(*map(parse_output, (before, after, mine, merged)))

    def _explain_failure(self, error: ProgramError) -> Iterator[Diagnostic]:
        """A chart that did not render before is not the merge's fault."""
        if not self._merge.draft.pending():
            return
        try:
            self._render(self._copy("before", Draft(self._root)), self._sides.old)
        except ProgramError:
            self._tell_not_checked(error.output)
        else:
            place = Place(str(self._root))
            yield diagnostic("merge-breaks-chart", place, output=_indented(error.output))

    def _tell_not_checked(self, output: str) -> None:
        said = diagnostic("merge-not-checked", Place(str(self._root)), output=_indented(output))
        self._merge.draft.diagnostics.append(said)

    def _copy(self, name: str, draft: Draft) -> Path:
        chart = copy_chart(self._root, self._folder / name)
        draft.apply_to_copy(chart)
        return chart

    def _mine(self) -> Path:
        """The maintainer's chart with today's engine, so that a correction is taken for no edit."""
        draft = Draft(self._root)
        with contextlib.suppress(ChartgenError):  # The merge itself may be what mends the chart.
            draft = plan_generate(self._root, self._sides.vendors_dirs, force=True)
        return self._copy("mine", draft)

    def _unedited(self, name: str, base: Base) -> Path:
        lists: Map = {key: tuple(base.config[key]) for key in LISTS}
        config = replace(
            self._sides.config, workloads=base.config["workloads"], aliases={}, **lists
        )
        draft = Draft(self._folder / name)
        for file, text in base.files.items():
            draft.write(file, text)
        generate_first_time(draft, config, base.settings)
        draft.apply_to_copy(draft.root)
        return draft.root

    def _without_wraps(self, chart: Path) -> str:
        """Render the templates' own text. With a GPU, the engine would hide a repeated key."""
        plain = Draft(chart)
        update_wraps(plain, templates=())
        for name in (NOTES, f"{GENERATED_FOLDER}/gpu.yaml"):  # These two run the engine.
            plain.write(name, None)
        plain.apply()
        try:
            return self._render_merged(chart)
        except ProgramError:
            return ""

    def _render_merged(self, chart: Path) -> str:
        # A template that stays may need the placeholders of a Secret that has gone.
        try:
            return self._render(chart, self._sides.old, self._sides.new)
        except ProgramError:
            return self._render(chart, self._sides.new)

    def _render(self, chart: Path, *bases: Base) -> str:
        """Render a chart with the bases' files in ci/, and with its own of the same names."""
        placeholders = {
            f"{number}/{name}": text.encode()
            for number, base in enumerate(bases)
            for name, text in base.files.items()
            if name.startswith("ci/")
        }
        folder = self._folder / "placeholders"
        write_all(folder, placeholders)
        own = (chart / name.partition("/")[2] for name in placeholders)
        files = [*(folder / name for name in placeholders), *filter(Path.is_file, own)]
        namespace = self._sides.new.namespace or NAMESPACE
        return self._helm.template(chart, files, {"prefixWithRelease": False}, namespace=namespace)


def _indented(output: str) -> str:
    return textwrap.indent(output, "    ")
