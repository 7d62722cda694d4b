"""Describe a failed run of Helm as a symptom, which is a sign of a bug in the chart."""

import base64
import re

from chartgen.chart.bugs.lines import line_that_breaks
from chartgen.chart.bugs.quick_keys import as_written
from chartgen.chart.bugs.symptoms import Symptom
from chartgen.chart.search.findings import fault_in
from chartgen.diagnostics import diagnostic
from chartgen.files.programs import ProgramError
from chartgen.helm.program import is_partial
from chartgen.helm.scratch import ScratchChart, Trial

FAILURES = ("broken-yaml", "template-fails")
_LONGEST_MESSAGE = 300
_FILE_AND_LINE = re.compile(r"[^\s/(]+/((?:charts/[^\s:]+/)?templates/[^\s:)]+):(\d+):\d+")
# Go's errors for `.Values` and the like, where the dot is not the root context.
_LACKS_THE_ROOT = re.compile(
    r"\.(?:Values|Release|Chart)\.(\w+)[.\w]*>:\s+nil pointer evaluating interface \{\}\.\1\b"
    r"|can't evaluate field (Values|Release|Chart) "
)
_PRINT_AS_BASE64 = '# broken {{ include (print .Template.BasePath "/_broken.tpl") . | b64enc }}'


def failure_symptom(error: ProgramError) -> Symptom | None:
    """Describe Helm's error as a symptom.

    Return None for the chart's own `fail`, `required` or schema, since those are not bugs.
    """
    fault = fault_in(error)
    if fault.kind == "refusal" or not fault.file:
        return None
    words = as_written(fault.words)[:_LONGEST_MESSAGE].rstrip(".")
    if fault.kind == "broken-yaml":
        return broken_yaml(fault.file, words)
    file, line = _innermost_location(error) or (fault.file, fault.line)
    remedy = "Correct the template's syntax." if "parse error at" in error.output else ""
    finding = diagnostic("template-fails", words=words, remedy=remedy)
    return Symptom(finding, file, ("template-fails", file, line), line=line)


def broken_yaml(file: str, words: str) -> Symptom:
    return Symptom(diagnostic("broken-yaml", words=words), file, ("broken-yaml", file))


def _innermost_location(error: ProgramError) -> tuple[str, int] | None:
    """Find the file and line of the innermost helper in which Helm stopped.

    A library's helpers are skipped, since the chart's maintainer cannot fix them. If a helper was
    called with something other than the root context, the call is at fault.
    """
    if "error calling tpl" in error.output:
        return None  # Helm then pairs the template's name with a line number in the `tpl` string.
    locations = _FILE_AND_LINE.findall(error.output)
    if not locations:
        return None
    outermost_file = locations[0][0]
    folder = outermost_file.rpartition("templates/")[0] + "templates/"
    in_same_chart = [(file, int(line)) for file, line in locations if file.startswith(folder)]
    if _LACKS_THE_ROOT.search(error.output):
        callers = [(file, line) for file, line in in_same_chart if not is_partial(file)]
        return callers[0] if callers else None
    return in_same_chart[-1]


def line_of_broken_yaml(chart: ScratchChart, trial: Trial, file: str, template: str) -> int:
    """Find the line of a template at which its YAML breaks, or return 0.

    Helm refuses to print invalid YAML, so the template is rendered again as base64 in a comment.
    """
    if not file.startswith("templates/"):
        return 0
    files = {file: _PRINT_AS_BASE64.encode(), "templates/_broken.tpl": template.encode()}
    try:
        found = re.search(r"# broken (\S+)", chart.copy().write(files).text(trial))
    except ProgramError:
        return 0
    printed = base64.b64decode(found[1]).decode(errors="replace") if found else ""
    return line_that_breaks(template, printed)
