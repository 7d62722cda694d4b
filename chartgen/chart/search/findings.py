"""Classify what went wrong in a render: Helm's error, or a fault in its output.

This tells a chart that rejects some values on purpose from one that breaks on them.
"""

import re
from typing import NamedTuple

from chartgen.chart.coverage.measuring import Measured
from chartgen.diagnostics import ChartgenError
from chartgen.files.programs import ProgramError
from chartgen.files.yaml import load_documents
from chartgen.helm.program import error_code, source_of

_FILE_AND_LINE = re.compile(r"[^\s/(]+/((?:charts/[^\s:]+/)?templates/[^\s:)]+)(?::(\d+))?")


class Fault(NamedTuple):
    """What went wrong, and where. A refusal is the chart's own `fail`, `required` or schema."""

    kind: str  # broken-yaml, nil-pointer, template-error, repeated-key or refusal.
    file: str = ""
    line: int = 0  # In the template, if Helm names one.
    words: str = ""  # The error's message, or the repeated key.


def fault_in(error: ProgramError) -> Fault:
    """Parse Helm's error. The file is the template being rendered, not a helper that it called."""
    without_advice = error.output.split("\n\nUse --debug")[0]
    # Warnings may precede Helm's "Error: ", and the chart's own message may have that word too.
    message = re.split(r"(?m)^Error: ", without_advice, maxsplit=1)[-1]
    text = " ".join(message.split())
    # Remove the coverage markers that chartgen added to the templates.
    text = re.sub(r"chartgen\.seen\.|\$chartgenDot|chartgen saw \[.*?\] ", "", text)
    location = _FILE_AND_LINE.search(text)
    file, line = (location[1], int(location[2] or 0)) if location else ("", 0)
    if "execution error at" in text or error_code(error):
        return Fault("refusal", file, line, text)
    if "YAML parse error" in text or "error unmarshaling" in text:
        words = re.sub(r"^.*(line \d+): ", r"at \1 of its output, ", text)
        return Fault("broken-yaml", file, 0, words)
    kind = "nil-pointer" if "nil pointer" in text else "template-error"
    action_and_reason = re.sub(r"^.* at (<.*?>): ", r"\1: ", text)
    return Fault(kind, file, line, action_and_reason)


def faults_in_output(run: Measured) -> list[Fault]:
    """List the keys that a map has twice, or report that chartgen cannot parse Helm's output."""
    try:
        documents = load_documents(run.text, "helm template")
    except ChartgenError as error:
        return [Fault("broken-yaml", words=error.diagnostic.message)]
    faults: list[Fault] = []
    source = ""
    for document in documents:
        source = source_of(document) or source
        faults += (Fault("repeated-key", source, 0, each.name) for each in document.duplicates)
    return list(dict.fromkeys(faults))
