"""Check with Helm that a chart renders the same objects after `generate` upgrades its format.

Both versions are rendered with the same sets of values (`Case`). A change is allowed only if it is
a known correction of something that the older chartgen got wrong.
"""

import os
import textwrap
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from chartgen.chart.edit.draft import Draft
from chartgen.chart.held_values import values_in_files
from chartgen.chart.library import open_library, with_library
from chartgen.commands.generate.corrections import Corrections, describe_changes
from chartgen.commands.generate.model_rules import model_rule_keys
from chartgen.commands.snapshot.batches import BatchRenderer
from chartgen.commands.snapshot.cases.case_ids import (
    CRDS,
    PLATFORM,
    group_of,
    is_whole_chart,
    options_of,
)
from chartgen.commands.snapshot.cases.extras import EXTRA
from chartgen.commands.snapshot.cases.matrix import Case
from chartgen.commands.snapshot.renderers import ChartSource, Result
from chartgen.commands.snapshot.results import Found
from chartgen.commands.snapshot.suite import Suite
from chartgen.diagnostics import ChartgenError, Diagnostic, Place, abridged, diagnostic
from chartgen.files.reading import read_text
from chartgen.helm.program import GENERATED_FOLDER, Helm
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.helm.subcharts import put_subchart
from chartgen.helm.volatile import find_volatile, mask_volatile
from chartgen.settings.config import API_VERSION, Config
from chartgen.settings.profiles import Profile
from chartgen.settings.project import Project
from chartgen.settings.settings import read_values
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, canonical

_MOST_LISTED = 4


class OldChart:
    """A chart before its migration, with the cases of its snapshots and values files."""

    def __init__(
        self,
        root: Path,
        project: Project,
        helm: Helm,
        values_files: Sequence[str],
        vendors_dirs: Sequence[str],
    ) -> None:
        self._root = root
        self._suite = suite = Suite(root, vendors_dirs=vendors_dirs, helm=helm, project=project)
        self._base = read_values(suite.values_files)
        library = root / suite.config.library
        if suite.config.library and library.exists():
            is_migrated = open_library(library, suite.config).config.version == API_VERSION
            # The old chart cannot use a migrated library, so rely on its copy under charts/.
            if is_migrated:
                suite.config = replace(suite.config, library="")
        stored = suite.recorded()
        suite.found = stored.found or Found()
        generated = "".join(map(read_text, (root / GENERATED_FOLDER).glob("*.tpl")))
        self._cases: list[Case] = []
        for case in suite.matrix.cases:
            if group_of(case.id) == CRDS:
                continue
            if case.id in stored.cases or _is_basic(case, generated):
                self._cases.append(case)
        for name in values_files:
            self._cases.append(Case(name, values_in_files([Path(name)]), ""))

    def all_values(self) -> list[Map]:
        return [merge([self._base.merged, case.values]) for case in self._cases]

    def compare(
        self,
        draft: Draft,
        config: Config,
        library: Draft | None,
        profiles: Mapping[str, Profile],
        *,
        has_new_image_rules: bool,
        force: bool,
    ) -> list[Diagnostic]:
        """Report each correction with its cases. Raise at any other change, unless `force`."""
        place, old_source = Place(str(self._root)), self._suite.source
        assert isinstance(old_source, ChartSource)
        if error := old_source.render({}).error:
            output = textwrap.indent(getattr(error, "output", str(error)), "    ")
            return [diagnostic("migration-not-checked", place, output=output)]
        chart = self._migrated(draft, config, library)
        new_source = ChartSource(
            chart.path, replace(config, library=""), self._base, chart.helm, self._suite.folder
        )
        results = zip(self._cases, self._render(old_source), self._render(new_source), strict=True)
        profile_data = [profile.data for profile in profiles.values()]
        corrected: dict[str, list[str]] = {}
        wrong: dict[str, list[str]] = {}
        for case, old, new in results:
            if old.failed or canonical(old.objects) == canonical(new.objects):
                continue
            keys = model_rule_keys([self._suite.all_values, case.values], profile_data)
            possible = Corrections(has_new_image_rules, keys)
            changes = list(describe_changes(old, new, possible))
            if not all(is_correction for _, is_correction in changes) and not new.failed:
                # Render again to mask what differs in every render, such as a random password.
                volatile = find_volatile(old.objects, old_source.render_trial(case.trial).objects)
                old = Result(mask_volatile(old.objects, volatile))
                new = Result(mask_volatile(new.objects, volatile))
                changes = list(describe_changes(old, new, possible))
            for change, is_correction in dict.fromkeys(changes):
                cases_by_change = corrected if is_correction else wrong
                cases_by_change.setdefault(change, []).append(case.id)
        if wrong and not force:
            raise ChartgenError("migration-changes-objects", place, changes=_listed(wrong))
        if corrected or wrong:
            return [diagnostic("pods-will-restart", place, changes=_listed(corrected | wrong))]
        return []

    def _migrated(self, draft: Draft, config: Config, library: Draft | None) -> ScratchChart:
        """Make a scratch copy of the migrated chart, with its library."""
        helm = self._suite.helm.for_chart(self._root)
        chart = ScratchChart(helm, self._root).copy([self._suite.folder]).write(draft.contents())
        if library is None:
            return with_library(chart, self._root, config)
        migrated = ScratchChart(helm, library.root).copy().write(library.contents())
        put_subchart(chart.path, open_library(library.root, config).name, migrated.path)
        return chart

    def _render(self, source: ChartSource) -> list[Result]:
        """Render the cases. Batch those that set neither cluster options nor non-GPU values."""
        unbatched = [
            case for case in self._cases if case.cluster != Trial() or is_whole_chart(case.id)
        ]
        batched = [case for case in self._cases if case not in unbatched]
        jobs = os.cpu_count() or 1
        with ThreadPoolExecutor(jobs) as pool:
            batches = BatchRenderer(source, self._suite.config, pool, jobs)
            outputs = batches.render([case.values for case in batched], lambda: None)
            outputs += pool.map(source.render_trial, [case.trial for case in unbatched])
        by_id = dict(zip((case.id for case in (*batched, *unbatched)), outputs, strict=True))
        return [by_id[case.id] for case in self._cases]


def _is_basic(case: Case, generated: str) -> bool:
    """Say whether a case varies at most one thing, and one that the old chart supports.

    Such a case is compared even if it has no snapshot. `generated` is the text of the old chart's
    generated helpers, which name the platforms that it supports.
    """
    options = options_of(case.id)
    return len(options) <= 1 and EXTRA not in options and options.get(PLATFORM, "") in generated


def _listed(changes: dict[str, list[str]]) -> str:
    lines = (f"{change}, in {abridged(cases, _MOST_LISTED)}" for change, cases in changes.items())
    return "".join(f"\n    - {line}" for line in lines)
