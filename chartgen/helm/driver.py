"""Render many sets of values in one run of Helm, which is faster than one run for each.

A copy of the chart gains a template, the driver, that loops over those sets. Each set is called a
case. Helm does not check a case against the schema, and does not pass it to subcharts.
"""

import base64
import json
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from chartgen.files.jinja import render_source
from chartgen.files.yaml import load_documents
from chartgen.helm.defaults import RELEASE
from chartgen.helm.program import (
    GENERATED_FOLDER,
    Sourced,
    chart_metadata,
    is_partial,
    parse_output,
)
from chartgen.tree.paths import Map

_DRIVER = "templates/z/z/z/z/z/z/z/z/driver.yaml"  # Helm renders the deepest path first.
# Starts the line of output that holds the results.
_RESULTS = "\n# chartgen batch "
_DOCUMENT_START = re.compile(r"(?:^|\s*\n)---\s*")
# One `fail` would stop every case. So in the copy, each of chartgen's `fail` calls records its
# error code instead. A case keeps its first code, which is where Helm would have stopped.
_FAIL = re.compile(rb'fail \(printf "chartgen error.*')
# Go template code that replaces `fail`, in the helpers of the styles wrap and inline.
_RECORD_WRAP_ERROR = b'$_ := merge (index . 2).gpu.table.batchResult (dict "error" (index . 1)) }}'
_RECORD_INLINE_ERROR = b'$_ := merge (first .).root.chartgenResult (dict "error" (index . 2)) }}'
_LINE_AFTER_TABLE = b"  {{- $values := .root.Values }}"
_STORE_RESULT = b'  {{- $_ := set $table "batchResult" .root.chartgenResult }}\n'


class BatchCase(NamedTuple):
    values: Map
    release: str = RELEASE
    is_upgrade: bool = False
    files: tuple[str, ...] = ()  # Only these templates are rendered, if any are named.


class Driver:
    """Renders batches of cases. It edits `chart`, which must be a scratch copy.

    `run_helm` renders that copy with the values that it is given.
    """

    def __init__(self, chart: Path, run_helm: Callable[[Map], str]) -> None:
        self._chart, self._run_helm = chart, run_helm
        self._templates = _templates_in_render_order(chart / "templates")
        (chart / "values.schema.json").unlink(missing_ok=True)
        _record_errors_instead_of_failing(chart)
        (chart / _DRIVER).parent.mkdir(parents=True, exist_ok=True)
        driver = render_source("batch-driver.tpl")
        (chart / _DRIVER).write_text(driver, "utf-8")

    def render(self, shared: Map, cases: Sequence[BatchCase]) -> list[list[Sourced] | str]:
        """Render each case, with its values merged over `shared`.

        A result is the case's objects, or the code of the error that chartgen's templates raised.
        Raises ChartgenError if any case fails in another way.
        """
        results, other_output = self._run(shared, cases)
        subchart_objects = []
        if (self._chart / "charts").is_dir():
            objects = parse_output(other_output)
            subchart_objects = [
                sourced for sourced in objects if not sourced.source.startswith("templates/")
            ]
        rendered: list[list[Sourced] | str] = []
        for result in results:
            if isinstance(result, str):
                rendered.append(result)
            else:
                rendered.append(subchart_objects + _objects(result))
        return rendered

    def texts(self, cases: Sequence[BatchCase]) -> list[dict[str, str]]:
        """Return what each template prints in each case, or {} for a case with a chartgen error."""
        results, _ = self._run({}, cases)
        return [{} if isinstance(result, str) else result for result in results]

    def _run(
        self, shared: Map, cases: Sequence[BatchCase]
    ) -> tuple[list[dict[str, str] | str], str]:
        """Run Helm, and return the results of the cases and the rest of Helm's output.

        A result is the text that each template printed, or else the case's error code.
        """
        batch = [case._asdict() | {"files": self._templates_for(case)} for case in cases]
        before, _, rest = self._run_helm({**shared, "chartgenBatch": batch}).partition(_RESULTS)
        encoded, _, after = rest.partition("\n")
        report = json.loads(base64.b64decode(encoded) or "{}")
        # The driver reports each distinct text once, and the results refer to it by number.
        texts = {number: text for text, number in report.get("texts", {}).items()}
        results = []
        for case, result in zip(batch, report.get("results", ()), strict=False):
            if result.get("error"):
                results.append(result["error"])
            else:
                printed = zip(case["files"], result["printed"], strict=True)
                results.append({f"templates/{name}": texts[number] for name, number in printed})
        return results, f"{before}\n{after}"

    def _templates_for(self, case: BatchCase) -> list[str]:
        if not case.files:
            return self._templates
        return [name for name in self._templates if f"templates/{name}" in case.files]


def _templates_in_render_order(folder: Path) -> list[str]:
    """List the templates that Helm renders, the deepest first."""
    names = []
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if path.is_file() and not is_partial(name) and not name.startswith("."):
            names.append(name)
    return sorted(names, key=lambda name: (name.count("/"), name), reverse=True)


def _objects(texts: Mapping[str, str]) -> list[Sourced]:
    objects = []
    for template, text in texts.items():
        if not template.endswith("NOTES.txt"):
            objects += _parse(template, text)
    return objects


def _record_errors_instead_of_failing(chart: Path) -> None:
    """Make chartgen's templates record an error instead of calling `fail`."""
    # The helper templates of the "wrap" style are in the chart or in its library chart.
    charts = [chart]
    for file in chart.glob("charts/*/Chart.yaml"):
        if chart_metadata(file.parent).get("type") == "library":
            charts.append(file.parent)
    for folder in charts:
        messages = folder / GENERATED_FOLDER / "_messages.tpl"
        values = folder / GENERATED_FOLDER / "_values.tpl"
        if messages.is_file():
            messages.write_bytes(_FAIL.sub(_RECORD_WRAP_ERROR, messages.read_bytes()))
            text = values.read_bytes()
            values.write_bytes(text.replace(_LINE_AFTER_TABLE, _STORE_RESULT + _LINE_AFTER_TABLE))
    inline_helper = chart / GENERATED_FOLDER / "_gpu.tpl"
    if inline_helper.is_file():
        inline_helper.write_bytes(_FAIL.sub(_RECORD_INLINE_ERROR, inline_helper.read_bytes()))


def split_documents(text: str) -> list[str]:
    """Cut a template's output into documents as Helm does."""
    documents = _DOCUMENT_START.split(text.replace("<no value>", "").strip())
    return [document.strip() for document in documents]


@cache
def _parse(template: str, text: str) -> list[Sourced]:
    objects = []
    for document in split_documents(text):
        objects += _parse_document(template, document)
    return objects


@cache
def _parse_document(template: str, document: str) -> list[Sourced]:
    documents = load_documents(f"{document}\n", "helm template")
    return [Sourced(template, parsed.data) for parsed in documents if isinstance(parsed.data, dict)]
