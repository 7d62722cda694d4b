"""Report the values that do nothing: the chart's own, a user's, and an earlier chart's."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from chartgen.chart.bugs.hunt import Hunt
from chartgen.chart.bugs.lines import line_reading
from chartgen.chart.bugs.symptoms import Bug
from chartgen.chart.bugs.unread_values import UnreadValues
from chartgen.chart.coverage.branches import Template
from chartgen.chart.coverage.measuring import MeasuredChart
from chartgen.chart.go_tree import Chain, Function, Literal, Text, commands_in, defines, walk
from chartgen.chart.search.rounds import read_chart
from chartgen.diagnostics import Diagnostic, Place, diagnostic
from chartgen.files.reading import read_text
from chartgen.files.yaml.outline import lines_of
from chartgen.helm.scratch import Trial
from chartgen.settings.settings import read_values
from chartgen.tree.paths import KeyPath, dotted

_FILE = "values.yaml"


def idle_values(hunt: Hunt, ignored: Sequence[KeyPath]) -> Iterator[Bug]:
    """`ignored` are the places of values that chartgen's own templates read."""
    package = hunt.chart.templates.package
    unread = UnreadValues(hunt.chart, hunt.samples, ignored)
    paths = unread.among(package.values, hunt.widest)
    for path, line in zip(paths, lines_of(package.text(_FILE), paths), strict=True):
        meant = unread.read_in_its_place(path, package.values)
        remedy = f"The templates read {meant}, which values.yaml lacks." if meant else ""
        yield Bug(
            diagnostic("value-unread", name=dotted(path), remedy=remedy), _FILE, line + 1, None
        )
    for path in unread.only_tested():
        templates = hunt.chart.templates.own.values()
        places = ((each.name, line_reading(each.text, [path], least=2)) for each in templates)
        file, line = next((each for each in places if each[1]), (_FILE, 1))
        yield Bug(diagnostic("value-only-tested", name=dotted(path)), file, line, None)


def swapped_defaults(templates: Iterable[Template]) -> Iterator[Bug]:
    """Report each `default .Values.port 80`, which always gives 80."""
    for template in templates:
        bodies = [template.nodes, *(arm.body for _, arm in defines(template.nodes))]
        nodes = (node for body in bodies for node in walk(body) if not isinstance(node, Text))
        for command in (each for node in nodes for each in commands_in(node.pipeline)):
            match command:
                case [Function("default"), Chain() as value, Literal(fallback)] if fallback:
                    said = diagnostic(
                        "default-swapped", name=template.text[value.start : value.end]
                    )
                    yield Bug(said, template.name, template.line_at(value.start), None)


def unread_in_file(hunt: Hunt, file: str, ignored: Sequence[KeyPath]) -> Iterator[Diagnostic]:
    """Report the keys of a user's values file that change nothing."""
    unread = UnreadValues(hunt.chart, hunt.samples, ignored)
    paths = unread.among(read_values([file]).merged, [Trial()])
    lines = lines_of(read_text(Path(file)), paths) if Path(file).is_file() else [0] * len(paths)
    for path, line in zip(paths, lines, strict=True):
        guess = unread.nearest_to(path)
        remedy = f"Did you mean {guess}?" if guess else "Remove it."
        yield diagnostic("value-unread", Place(file, line + 1), name=dotted(path), remedy=remedy)


def dropped_values(hunt: Hunt, earlier: MeasuredChart) -> Iterator[Bug]:
    """Report the keys of an earlier chart's values.yaml that it read, and this one does not."""
    samples = read_chart(earlier)[1].samples
    unread = UnreadValues(hunt.chart, hunt.samples, ())
    for path in filter(
        samples.is_read, unread.among(earlier.templates.package.values, hunt.widest)
    ):
        guess = unread.nearest_to(path)
        said = diagnostic("value-dropped", name=dotted(path))
        advice = (
            f"It seems to be {guess} now. "
            if guess and not samples.is_read(tuple(guess.split(".")))
            else ""
        )
        yield Bug(said._replace(remedy=advice + said.remedy), _FILE, 1, None)
