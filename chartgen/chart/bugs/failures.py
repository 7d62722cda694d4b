"""Turn Helm's failure into a symptom."""

import base64
import re

from chartgen.chart.bugs.lines import line_that_breaks
from chartgen.chart.bugs.symptoms import Symptom
from chartgen.chart.search.findings import fault_in
from chartgen.diagnostics import diagnostic
from chartgen.files.programs import ProgramError
from chartgen.helm.scratch import ScratchChart, Trial

FAILURES = ("broken-yaml", "template-fails")
_LONGEST = 300
_PRINTS_IT_ENCODED = '# broken {{ include (print .Template.BasePath "/_broken.tpl") . | b64enc }}'


def failure_symptom(error: ProgramError) -> Symptom | None:
    """Give None for the chart's own `fail`, `required` or schema, which are no bugs."""
    fault = fault_in(error)
    if fault.kind == "refusal" or not fault.file:
        return None
    words = fault.words[:_LONGEST].rstrip(".")
    if fault.kind == "broken-yaml":
        return broken_yaml(fault.file, words)
    file, line = _innermost_place(error) or (fault.file, fault.line)
    remedy = "Correct the template's syntax." if "parse error at" in error.output else ""
    said = diagnostic("template-fails", words=words, remedy=remedy)
    return Symptom(said, file, ("template-fails", file, line), line=line)


def broken_yaml(file: str, words: str) -> Symptom:
    return Symptom(diagnostic("broken-yaml", words=words), file, ("broken-yaml", file))


def _innermost_place(error: ProgramError) -> tuple[str, int] | None:
    """Find the helper in which Helm stopped. One of a library is not the chart's to mend."""
    places = re.findall(
        r"[^\s/(]+/((?:charts/[^\s:]+/)?templates/[^\s:)]+):(\d+):\d+", error.output
    )
    chart = places[0][0].rpartition("templates/")[0] if places else ""
    own = [(file, int(line)) for file, line in places if file.startswith(f"{chart}templates/")]
    # Inside `tpl`, Helm names the rendered template with a line of the value.
    return own[-1] if own and "error calling tpl" not in error.output else None


def line_of_broken_yaml(chart: ScratchChart, trial: Trial, file: str, template: str) -> int:
    """Find where a template's YAML breaks, from the text that Helm refuses. Gives 0 if unknown."""
    if not file.startswith("templates/"):
        return 0
    files = {file: _PRINTS_IT_ENCODED.encode(), "templates/_broken.tpl": template.encode()}
    try:
        found = re.search(r"# broken (\S+)", chart.copy().write(files).text(trial))
    except ProgramError:
        return 0
    printed = base64.b64decode(found[1]).decode(errors="replace") if found else ""
    return line_that_breaks(template, printed)
