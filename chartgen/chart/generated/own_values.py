"""Declare, in the closed schema of a chart from manifests, the values that its maintainer adds."""

import json
from collections.abc import Iterator

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated import schema_file, values_file
from chartgen.chart.own_templates import templates_that_read
from chartgen.diagnostics import Place, diagnostic
from chartgen.files.yaml.editing.entries import load_values
from chartgen.files.yaml.editing.json_members import set_member
from chartgen.tree.paths import Map, dig


def declare_own_values(draft: Draft) -> None:
    """Allow each key that a template reads, and each subchart. Any other may well be misspelt."""
    text, label = draft.read(schema_file.FILE) or "{}", draft.label(values_file.FILE)
    values = load_values(draft.read(values_file.FILE) or "", label)
    chart = load_values(draft.read("Chart.yaml") or "", draft.label("Chart.yaml"))
    subcharts = [str(dig(e, "alias") or dig(e, "name")) for e in chart.get("dependencies") or ()]
    for path in _refused({**dict.fromkeys(subcharts), **values}, json.loads(text), ()):
        if path[0] in subcharts or templates_that_read(draft, path):
            site = tuple(step for key in path for step in ("properties", key))
            text = set_member(text, site, {})
            draft.write(schema_file.FILE, text)
        else:
            draft.diagnostics.append(
                diagnostic("value-not-declared", Place(label, key=".".join(path)))
            )


def _refused(values: Map, schema: object, path: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    is_closed = dig(schema, "additionalProperties") is False and not dig(
        schema, "patternProperties"
    )
    for key, value in values.items():
        rule = dig(schema, "properties", key)
        if rule is None and is_closed:
            yield (*path, key)
        elif isinstance(value, dict):
            yield from _refused(value, rule, (*path, key))
