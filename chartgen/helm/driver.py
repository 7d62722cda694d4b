"""Render many cases in one run of Helm, by a template that loops over them in a scratch copy.

Helm checks no schema for such a case, and passes its values to no subchart.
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
_RESULTS = "\n# chartgen batch "
_DOCUMENT_START = re.compile(r"(?:^|\s*\n)---\s*")
# One `fail` would stop every case. So the copy notes the code of its first error, which is the one
# that Helm would have stopped at, and goes on.
_FAIL = re.compile(rb'fail \(printf "chartgen error.*')
_NOTE_THE_ERROR = b'$_ := merge (index . 2).gpu.table.batchResult (dict "error" (index . 1)) }}'
_NOTE_IT_INLINE = b'$_ := merge (first .).root.chartgenResult (dict "error" (index . 2)) }}'
_TABLE_IS_READ = b"  {{- $values := .root.Values }}"
_KEEP_THE_RESULT = b'  {{- $_ := set $table "batchResult" .root.chartgenResult }}\n'


class BatchCase(NamedTuple):
    values: Map
    release: str = RELEASE
    is_upgrade: bool = False
    files: tuple[str, ...] = ()  # Only these templates are rendered, if any are named.


class Driver:
    """Turns `chart`, a copy, into one that renders batches. `run_helm` takes values for it."""

    def __init__(self, chart: Path, run_helm: Callable[[Map], str]) -> None:
        self._chart, self._run_helm = chart, run_helm
        top = chart / "templates"
        names = (path.relative_to(top).as_posix() for path in top.rglob("*") if path.is_file())
        rendered = (name for name in names if not is_partial(name) and not name.startswith("."))
        self._templates = sorted(rendered, key=lambda name: (name.count("/"), name), reverse=True)
        (chart / "values.schema.json").unlink(missing_ok=True)
        # The helper is the chart's own, or that of its library.
        subcharts = (each.parent for each in chart.glob("charts/*/Chart.yaml"))
        libraries = (each for each in subcharts if chart_metadata(each).get("type") == "library")
        for folder in (chart, *libraries):
            if (folder / GENERATED_FOLDER / "_messages.tpl").is_file():
                _go_on_after_errors(folder / GENERATED_FOLDER)
        if (helper := chart / GENERATED_FOLDER / "_gpu.tpl").is_file():
            helper.write_bytes(_FAIL.sub(_NOTE_IT_INLINE, helper.read_bytes()))
        (chart / _DRIVER).parent.mkdir(parents=True, exist_ok=True)
        driver = render_source("batch-driver.tpl")
        (chart / _DRIVER).write_text(driver, "utf-8")

    def render(self, shared: Map, cases: Sequence[BatchCase]) -> list[list[Sourced] | str]:
        """Give each case's objects, or the code of its error. Each is laid over `shared`.

        Raises ChartgenError if any case fails in another way.
        """
        results, usual = self._run(shared, cases)
        of_subcharts = []
        if (self._chart / "charts").is_dir():
            objects = parse_output(usual)
            of_subcharts = [each for each in objects if not each.source.startswith("templates/")]
        return [
            each if isinstance(each, str) else [*of_subcharts, *_objects(each)] for each in results
        ]

    def texts(self, cases: Sequence[BatchCase]) -> list[dict[str, str]]:
        """Give what each template prints in each case, or nothing where chartgen's helper stops."""
        return [{} if isinstance(each, str) else each for each in self._run({}, cases)[0]]

    def _run(
        self, shared: Map, cases: Sequence[BatchCase]
    ) -> tuple[list[dict[str, str] | str], str]:
        """Give each case's texts by their templates, or its error; and the rest of the output."""
        files = [
            [
                name
                for name in self._templates
                if not each.files or f"templates/{name}" in each.files
            ]
            for each in cases
        ]
        batch = [each._asdict() | {"files": own} for each, own in zip(cases, files, strict=True)]
        above, _, rest = self._run_helm({**shared, "chartgenBatch": batch}).partition(_RESULTS)
        encoded, _, below = rest.partition("\n")
        done = json.loads(base64.b64decode(encoded) or "{}")
        texts = {number: text for text, number in done.get("texts", {}).items()}
        results = [
            result.get("error")
            or {
                f"templates/{name}": texts[n]
                for name, n in zip(own, result["printed"], strict=True)
            }
            for own, result in zip(files, done.get("results", ()), strict=False)
        ]
        return results, f"{above}\n{below}"


def _objects(texts: Mapping[str, str]) -> list[Sourced]:
    return [
        each
        for name, text in texts.items()
        if not name.endswith("NOTES.txt")
        for each in _parse(name, text)
    ]


def _go_on_after_errors(folder: Path) -> None:
    messages, values = folder / "_messages.tpl", folder / "_values.tpl"
    messages.write_bytes(_FAIL.sub(_NOTE_THE_ERROR, messages.read_bytes()))
    values.write_bytes(
        values.read_bytes().replace(_TABLE_IS_READ, _KEEP_THE_RESULT + _TABLE_IS_READ)
    )


def split_documents(text: str) -> list[str]:
    """Cut a template's output into documents as Helm does."""
    documents = _DOCUMENT_START.split(text.replace("<no value>", "").strip())
    return [each.strip() for each in documents]


@cache
def _parse(template: str, text: str) -> list[Sourced]:
    return [each for document in split_documents(text) for each in _parse_one(template, document)]


@cache
def _parse_one(template: str, document: str) -> list[Sourced]:
    found = load_documents(f"{document}\n", "helm template")
    return [Sourced(template, each.data) for each in found if isinstance(each.data, dict)]
