"""Add the maintainer's new values to the schema of a chart that was made from manifests.

That schema is closed: it rejects every key that it does not declare.
"""

import json
from collections.abc import Iterator

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated import schema_file, values_file
from chartgen.chart.own_templates import templates_that_read
from chartgen.diagnostics import Place, diagnostic
from chartgen.files.yaml.editing.json_members import set_member
from chartgen.tree.paths import Map, dig


def declare_own_values(draft: Draft) -> None:
    """Declare each subchart and each key that a template reads. Warn of other keys as typos."""
    text = draft.read(schema_file.FILE) or "{}"
    label = draft.label(values_file.FILE)
    values = draft.read_values(values_file.FILE)
    dependencies = draft.read_values("Chart.yaml").get("dependencies") or ()
    subcharts = [str(dig(entry, "alias") or dig(entry, "name")) for entry in dependencies]
    for path in _refused_keys(dict.fromkeys(subcharts) | values, json.loads(text), ()):
        if path[0] in subcharts or templates_that_read(draft, path):
            text = _with_declaration(text, path)
            draft.write(schema_file.FILE, text)
        else:
            place = Place(label, key=".".join(path))
            draft.diagnostics.append(diagnostic("value-not-declared", place))


def _with_declaration(text: str, path: tuple[str, ...]) -> str:
    """Declare a key in the schema's text. Its parent may have no `properties` yet."""
    site = schema_file.schema_path(path)
    if dig(json.loads(text), *site[:-1]) is None:
        return set_member(text, site[:-1], {path[-1]: {}})
    return set_member(text, site, {})


def _refused_keys(values: Map, schema: object, path: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Yield the path of each key that a closed schema does not declare."""
    has_patterns = dig(schema, "patternProperties")
    is_closed = dig(schema, "additionalProperties") is False and not has_patterns
    for key, value in values.items():
        rule = dig(schema, "properties", key)
        if rule is None and is_closed:
            yield (*path, key)
        elif isinstance(value, dict):
            yield from _refused_keys(value, rule, (*path, key))
