"""Run all of `chartgen lint`'s checks on one chart, with any values that its users may give.

A bug may hide in a branch that the default values never reach. So the chart is rendered many times,
and each Trial is the values and Helm options of one render. These renders use a MeasuredChart: a
copy with marks in its templates, which show the branches that were reached.
"""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from chartgen.chart.bugs.checked_copy import chart_judge, checked_copy, earlier_chart
from chartgen.chart.bugs.command import helm_command
from chartgen.chart.bugs.failures import failure_symptom, line_of_broken_yaml
from chartgen.chart.bugs.finder import BugFinder
from chartgen.chart.bugs.left_out import left_out_of_pods, left_out_of_twins
from chartgen.chart.bugs.lines import line_of_field
from chartgen.chart.bugs.pitfalls import pitfalls
from chartgen.chart.bugs.starting_values import StartingValues
from chartgen.chart.bugs.subcharts import measured_subcharts
from chartgen.chart.bugs.symptoms import Bug
from chartgen.chart.bugs.upgrade_bugs import bugs_since, version_bugs
from chartgen.chart.bugs.wrong_fields import wrong_fields
from chartgen.chart.coverage.branches import Branch, ChartTemplates
from chartgen.chart.coverage.measuring import MeasuredChart
from chartgen.chart.finding import is_attached
from chartgen.chart.held_values import ci_values
from chartgen.chart.search.findings import fault_in
from chartgen.commands.lint.chart_options import ChartOptions, GpuChecks
from chartgen.commands.lint.chart_values import (
    dropped_values,
    idle_values,
    repeated_values,
    unread_in_file,
)
from chartgen.diagnostics import ChartgenError, Diagnostic, Place, counted, diagnostic
from chartgen.files.yaml import dump
from chartgen.gpu.checks.linting import is_explained
from chartgen.gpu.checks.pods import AtPath
from chartgen.helm.failures import does_not_render
from chartgen.helm.package import SCHEMA
from chartgen.helm.random_text import MASK
from chartgen.helm.scratch import Trial
from chartgen.kube.secrets import SecretTexts
from chartgen.settings.config import Config, load_config
from chartgen.settings.settings import read_values
from chartgen.tree.overlay import merge
from chartgen.tree.paths import Map, nest


class ChartReport(NamedTuple):
    diagnostics: list[Diagnostic]
    coverage: str  # A sentence that says how many branches were reached.


def lint_chart(
    root: Path, options: ChartOptions, gpu_checks: GpuChecks, earlier: dict[str, bytes]
) -> ChartReport:
    """Check a chart. `earlier` has the files of the chart that `--against` names.

    Raises ChartgenError if no values are found with which the chart renders.
    """
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return _ChartLint(root, options, pool).check(gpu_checks, earlier)


class _ChartLint:
    def __init__(self, root: Path, options: ChartOptions, pool: Executor) -> None:
        self._root, self._options, self._pool = root, options, pool
        self._config = load_config(root) or Config()
        stored = (str(root / each) for each in self._config.snapshot.get("values", ()))
        self._files = [*stored, *options.files]
        self._user = read_values(self._files).merged
        # The copy has no marks in its templates.
        self._copy, self._package = checked_copy(root, self._config, options.helm)
        self._copy.add_values(dump(self._user).encode())
        self._judge = chart_judge(self._copy.helm, self._package)
        self._ci_trials = list(ci_values(root))
        self._required_values: Map = {}  # Set if the chart refuses its own defaults.
        self._secrets = SecretTexts()
        self._secrets.add_credentials([self._user])

    def check(self, gpu_checks: GpuChecks, earlier: dict[str, bytes]) -> ChartReport:
        templates = ChartTemplates(self._package)
        bugs = [*self._invalid_schema(), *self._refused_ci_files()]
        chart = self._renderable_chart(templates)
        if isinstance(chart, Bug):
            coverage = "It does not render with its usual values."
            found = [*bugs, chart, *pitfalls(templates)]
            return ChartReport([self._diagnostic_for(bug) for bug in found], coverage)
        given_trials = [Trial(), *self._ci_trials]
        gpu_paths = []
        if is_attached(self._root):
            given_trials.append(Trial(values=nest(self._config.path_of("enabled"), True)))
            gpu_paths.append(self._config.key_path)

        finder = BugFinder(chart, given_trials, self._judge, self._pool)
        if self._options.may_search:
            finder.search()
            finder.try_singles(self._copy)
            finder.probe()
        bugs += finder.bugs()
        bugs += version_bugs(finder, self._copy)
        bugs = _with_gpu_bugs(bugs, _gpu_bugs(finder, gpu_checks))
        bugs += idle_values(finder, gpu_paths)
        bugs += repeated_values(self._package.text("values.yaml"))
        bugs += pitfalls(templates)
        bugs += wrong_fields(templates, finder.reader)
        bugs += left_out_of_twins(templates, finder.reader)
        bugs += left_out_of_pods(templates, finder.reader)
        upgrade_bugs = self._upgrade_bugs(finder, earlier)
        bugs += upgrade_bugs or ()
        subcharts = self._search_subcharts() if self._options.may_search else []
        for subchart in subcharts:
            bugs += _subchart_errors(subchart)

        if self._user:
            self._secrets.add_secrets(
                [manifest for _, manifest in finder.objects(chart.usual.text)]
            )
        diagnostics = [self._diagnostic_for(bug) for bug in bugs]
        for file in self._options.files:
            diagnostics += unread_in_file(finder, file, gpu_paths)
        coverage = _coverage(finder, subcharts)
        if self._options.against and upgrade_bugs is None:
            coverage += " No upgrade was checked, since there is no earlier chart that renders."
        return ChartReport(diagnostics, coverage)

    def _renderable_chart(self, templates: ChartTemplates) -> MeasuredChart | Bug:
        """Return the chart with values that render, or else the bug that its defaults show.

        Raises if the defaults fail for a reason that is no bug of the chart.
        """
        chart = MeasuredChart(self._copy, templates)
        error = chart.usual.error
        if not error:
            return chart
        start = StartingValues(self._copy, templates, self._user).find(self._ci_trials)
        if start:
            self._required_values = start
            self._copy.add_values(dump(start).encode())
            chart = MeasuredChart(self._copy, templates)
            error = chart.usual.error
            if not error:
                return chart
        if symptom := failure_symptom(error):
            text = self._package.text(symptom.file)
            line = symptom.line or line_of_broken_yaml(self._copy, Trial(), symptom.file, text)
            return Bug(symptom.diagnostic, symptom.file, line or 1, Trial())
        # Render the copy without marks, so that the error quotes the templates as written.
        result = self._copy.attempt(Trial())
        raise does_not_render(self._root, result if isinstance(result, Exception) else error)

    def _invalid_schema(self) -> Iterator[Bug]:
        """Report a schema that Helm rejects, and take it out of the copy so that checks go on."""
        result = self._copy.attempt(Trial()) if self._package.schema else None
        if isinstance(result, Exception) and "not valid against metaschema" in result.output:
            self._copy.write({SCHEMA: None})
            first_paragraph = result.output.split("\n\n")[0].strip()
            words = first_paragraph.splitlines()[-1].strip("- ")
            yield Bug(diagnostic("schema-invalid", words=words), SCHEMA, 1, Trial())

    def _refused_ci_files(self) -> Iterator[Bug]:
        """Report the chart's own values files that its `fail`, `required` or schema rejects."""
        results = self._pool.map(self._copy.attempt, self._ci_trials)
        for trial, result in zip(self._ci_trials, results, strict=True):
            if not isinstance(result, Exception):
                continue
            fault = fault_in(result)
            if fault.kind == "refusal":
                reason = fault.words.rpartition("): ")[2]  # It follows "(FILE:LINE): ".
                words = reason[:300].rstrip(".")
                finding = diagnostic("own-values-refused", file=trial.label, words=words)
                yield Bug(finding, trial.label, 1, trial)

    def _upgrade_bugs(self, finder: BugFinder, files: dict[str, bytes]) -> list[Bug] | None:
        """Check an upgrade from the chart in `files`. Return None if it is missing or fails."""
        if "Chart.yaml" not in files:
            return None
        folder = earlier_chart(self._root, files, self._copy.helm)
        try:
            earlier, package = checked_copy(folder.path, Config(), self._copy.helm)
        except ChartgenError:
            return None
        earlier.files = self._copy.files
        measured = MeasuredChart(earlier, ChartTemplates(package))
        if measured.usual.error:
            return None
        return [*bugs_since(finder, earlier), *dropped_values(finder, measured)]

    def _search_subcharts(self) -> list[BugFinder]:
        finders = []
        for chart in measured_subcharts(self._copy, self._package):
            if not chart.usual.error:
                finder = BugFinder(chart, [Trial()], self._judge, self._pool)
                finder.search()
                finders.append(finder)
        return finders

    def _diagnostic_for(self, bug: Bug) -> Diagnostic:
        """Add the file, line and reproducing command to a bug's diagnostic, and mask secrets."""
        message = "".join(filter(str.isprintable, self._secrets.hide(bug.diagnostic.message, MASK)))
        place = Place(str(self._root / bug.file), bug.line)
        finding = bug.diagnostic._replace(message=message, place=place)
        if bug.trial is None:
            return finding
        values = self._secrets.hide(merge([self._required_values, bug.trial.values]), MASK)
        trial = replace(bug.trial, values=values)
        command = helm_command(str(self._root), self._copy.helm, self._files, trial, bug.shown_by)
        return finding._replace(values=values, command=command)


def _gpu_bugs(finder: BugFinder, gpu_checks: GpuChecks) -> list[Bug]:
    """Run the GPU checks on the renders with the usual values, CI values, or GPU access on.

    Keep one bug for each diagnostic code and template file.
    """
    bugs: dict[tuple[str, str], Bug] = {}
    for trial in finder.given:
        objects = finder.objects(finder.chart.render(trial).text)
        files = {id(manifest): file for file, manifest in objects}
        for manifest, (finding, path) in gpu_checks([each.data for each in objects]):
            source = files[id(manifest)]
            file, line = line_of_field(finder.chart.templates.texts, source, path, ())
            bugs.setdefault((finding.code, source), Bug(finding, file, line, trial, source, path))
    return list(bugs.values())


def _with_gpu_bugs(bugs: list[Bug], gpu_bugs: list[Bug]) -> list[Bug]:
    """Add the GPU bugs, and drop each other bug that a GPU bug explains."""
    kept = []
    for bug in bugs:
        in_same_template = [
            AtPath(gpu.diagnostic, gpu.path) for gpu in gpu_bugs if gpu.shown_by == bug.shown_by
        ]
        if not (bug.path and is_explained(bug.path, in_same_template)):
            kept.append(bug)
    return [*kept, *gpu_bugs]


def _subchart_errors(finder: BugFinder) -> Iterator[Bug]:
    """Yield a subchart's errors, with their values as a user of the parent chart would set them."""
    subchart = finder.chart.subchart
    for bug in finder.bugs(with_notes=False):
        if subchart and bug.trial and bug.diagnostic.severity == "error":
            yield bug._replace(trial=subchart.of_parent(bug.trial))


def _coverage(finder: BugFinder, subcharts: Sequence[BugFinder]) -> str:
    """Say in a sentence how many branches were reached."""
    text = f"{counted(finder.case_count, 'case')} reached {_branches_reached(finder.chart)}"
    for subchart in subcharts:
        text += f", and {_branches_reached(subchart.chart)} in {subchart.chart.folder.rstrip('/')}"
    text += "."
    if finder.hit_limit or any(subchart.hit_limit for subchart in subcharts):
        text += " The search stopped at its limit of renders, so there may be more bugs."
    return text


def _branches_reached(chart: MeasuredChart) -> str:
    reached: set[Branch] = set()
    for trial in chart.trials.values():
        reached |= chart.render(trial).reached
    return f"{len(reached.intersection(chart.branches))} of {len(chart.branches)} branches"
