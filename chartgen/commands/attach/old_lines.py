"""Find the hand-written GPU lines that a chart's templates no longer need after `--adopt`.

`attach --adopt` takes over a chart's own GPU values, so chartgen's templates then print what those
lines printed.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from chartgen.chart.edit.draft import Draft
from chartgen.chart.edit.wrapping import unwrap
from chartgen.chart.generated.adopted_block import spelt_by_the_chart
from chartgen.chart.go_tree import blocks_in, parse
from chartgen.chart.own_templates import values_reader
from chartgen.commands.attach.adoption import Adoption
from chartgen.commands.attach.switches import paths_in
from chartgen.diagnostics import Diagnostic, Place, diagnostic
from chartgen.files.reading import KEEP_BYTES
from chartgen.helm.scratch import ScratchChart
from chartgen.settings.config import Config


class OldLines(NamedTuple):
    """Whole lines of a template. They count from 1, and `last` is included."""

    template: str
    first: int
    last: int


def deletable_lines(
    draft: Draft, config: Config, adoption: Adoption, attached: ScratchChart
) -> list[OldLines]:
    """List the lines that can all be deleted together. This edits the two copies of the chart.

    Lines qualify if deleting them changes the original chart's output, and does not change the
    attached chart's output in any case that `adoption` recorded.
    """
    settings = {config.path_of(name) for name in spelt_by_the_chart(config)}
    deletable: list[OldLines] = []
    for template in config.templates:
        text = draft.read(template) or ""
        deleted: list[OldLines] = []
        for first, last in _candidates(text, settings):
            if any(earlier.first <= first <= earlier.last for earlier in deleted):
                continue
            lines = OldLines(template, first, last)
            _write(adoption.original, template, unwrap(without_lines(text, [lines])))
            _write(attached, template, without_lines(text, [*deleted, lines]))
            if not adoption.difference(attached) and adoption.difference(adoption.original):
                deleted.append(lines)
        _write(adoption.original, template, unwrap(text))
        _write(attached, template, without_lines(text, deleted))
        deletable += sorted(deleted)
    return deletable


def per_workload_warnings(draft: Draft, config: Config) -> Iterator[Diagnostic]:
    """Warn of each remaining line that reads a GPU setting directly, ignoring `perWorkload`."""
    readers = [values_reader(config.path_of(name)) for name in ("enabled", "vendor", "count")]
    for key in config.per_workload:
        for template in config.workloads[key]["templates"]:
            for number, line in enumerate((draft.read(template) or "").split("\n"), 1):
                if any(reader.search(line) for reader in readers):
                    place = Place(draft.label(template), number)
                    yield diagnostic("line-must-ask", place, key=config.values_key, name=key)


def _candidates(text: str, settings: set[tuple[str, ...]]) -> Iterator[tuple[int, int]]:
    """List the first and last line of each block or branch that may be only for the GPU.

    Such a block or branch is under a condition on the `settings`, and reads no other value.
    """
    condition_end = 0  # Where the outermost block that tests a setting ends.
    for block in blocks_in(parse(text)):
        if any(settings.intersection(paths_in(text[arm.start : arm.end])) for arm in block.arms):
            condition_end = max(condition_end, block.end)
        if block.start >= condition_end:
            continue
        spans = []
        line_start = text.rfind("\n", 0, block.start) + 1
        if not text[line_start : block.start].strip():
            spans.append((line_start, block.end))
        for arm in block.arms:
            body_start = text.find("\n", arm.end) + 1
            body_end = text.rfind("\n", 0, arm.body_end)
            spans.append((body_start, body_end))
        for start, end in spans:
            ends_its_line = not text[end:].partition("\n")[0].strip()
            is_whole_lines = 0 < start < end and ends_its_line
            if is_whole_lines and settings.issuperset(paths_in(text[start:end])):
                yield text.count("\n", 0, start) + 1, text.count("\n", 0, end) + 1


def without_lines(text: str, deleted: Sequence[OldLines]) -> str:
    numbers: set[int] = set()
    for span in deleted:
        numbers.update(range(span.first, span.last + 1))
    lines = enumerate(text.split("\n"), 1)
    return "\n".join(line for number, line in lines if number not in numbers)


def _write(chart: ScratchChart, template: str, text: str) -> None:
    chart.write({template: text.encode(errors=KEEP_BYTES)})
