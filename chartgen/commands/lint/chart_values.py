"""Report the values that do nothing, in values.yaml, in a user's file, or since an upgrade."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from chartgen.chart.bugs.finder import BugFinder
from chartgen.chart.bugs.lines import line_reading
from chartgen.chart.bugs.symptoms import Bug
from chartgen.chart.bugs.unread_values import UnreadValues
from chartgen.chart.bugs.wrong_conditions import wrong_conditions
from chartgen.chart.coverage.measuring import MeasuredChart
from chartgen.chart.search.rounds import read_chart
from chartgen.diagnostics import Diagnostic, Place, diagnostic
from chartgen.files.reading import read_text
from chartgen.files.yaml import load_documents
from chartgen.files.yaml.outline import lines_of
from chartgen.helm.scratch import Trial
from chartgen.settings.settings import read_values
from chartgen.tree.paths import KeyPath, dotted

_FILE = "values.yaml"


def idle_values(finder: BugFinder, ignored: Sequence[KeyPath]) -> Iterator[Bug]:
    """Report the keys of values.yaml that no template reads, and conditions on the wrong value.

    `ignored` has the paths of the values that chartgen's own templates read.
    """
    package = finder.chart.templates.package
    unread = UnreadValues(finder.chart, finder.samples, ignored)
    paths = unread.among(package.values, finder.widest)
    paths += dict.fromkeys(unread.in_list_items(package.values))
    for path, line in zip(paths, lines_of(package.text(_FILE), paths), strict=True):
        meant = unread.similar_missing_key(path, package.values)
        remedy = f"The templates read {meant}, which values.yaml lacks." if meant else ""
        finding = diagnostic("value-unread", name=dotted(path), remedy=remedy)
        yield Bug(finding, _FILE, line + 1, None)
    mix_ups: list[Bug] = []
    for template in finder.chart.templates.own.values():
        mix_ups += wrong_conditions(template, finder.reader.sites, finder.samples)
    yield from mix_ups
    for path in unread.only_tested():
        file, line = _where_read(finder.chart.templates.texts, path)
        if not any((bug.file, bug.line) == (file, line) for bug in mix_ups):
            yield Bug(diagnostic("value-only-tested", name=dotted(path)), file, line, None)


def repeated_values(text: str) -> Iterator[Bug]:
    """Report each key that values.yaml has twice with different values. Helm takes the last."""
    for document in load_documents(text, _FILE):
        for duplicate in document.duplicates:
            if duplicate.differs:
                finding = diagnostic("duplicate-key", name=duplicate.name, severity="warning")
                yield Bug(finding, _FILE, duplicate.place.line or 1, None)


def _where_read(texts: Mapping[str, str], path: KeyPath) -> tuple[str, int]:
    """Find a template's line that reads a value, or fall back on the top of values.yaml."""
    for file, text in texts.items():
        if line := line_reading(text, [path], min_steps=2):
            return file, line
    return _FILE, 1


def unread_in_file(
    finder: BugFinder, file: str, ignored: Sequence[KeyPath]
) -> Iterator[Diagnostic]:
    """Report the keys of a user's values file that change nothing."""
    unread = UnreadValues(finder.chart, finder.samples, ignored)
    paths = unread.among(read_values([file]).merged, [Trial()])
    lines = lines_of(read_text(Path(file)), paths)
    for path, line in zip(paths, lines, strict=True):
        guess = unread.likely_meant(path)
        remedy = f"Did you mean {guess}?" if guess else "Remove it."
        yield diagnostic("value-unread", Place(file, line + 1), name=dotted(path), remedy=remedy)


def dropped_values(finder: BugFinder, earlier: MeasuredChart) -> Iterator[Bug]:
    """Report the values.yaml keys that the earlier chart read, and the present chart does not."""
    _, earlier_solver = read_chart(earlier)
    was_read = earlier_solver.samples.is_read
    unread = UnreadValues(finder.chart, finder.samples, ())
    for path in unread.among(earlier.templates.package.values, finder.widest):
        if not was_read(path):
            continue
        finding = diagnostic("value-dropped", name=dotted(path))
        guess = unread.likely_meant(path)
        if guess and not was_read(tuple(guess.split("."))):
            finding = finding._replace(remedy=f"It seems to be {guess} now. {finding.remedy}")
        yield Bug(finding, _FILE, 1, None)
