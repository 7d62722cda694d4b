"""Find the values that a template prints in the wrong field.

An example is `.Values.readinessProbe` under `livenessProbe`, as when a block was copied.
"""

from collections.abc import Iterator
from itertools import permutations

from chartgen.chart.bugs.lines import key_paths_by_line
from chartgen.chart.bugs.symptoms import Bug
from chartgen.chart.coverage.branches import ChartTemplates, Template
from chartgen.chart.search.reading import Reader
from chartgen.chart.search.sites import Print
from chartgen.diagnostics import diagnostic
from chartgen.tree.paths import ABSENT, KeyPath, Map, dotted, part_at

_METADATA = ("labels", "annotations")
# The fields of each group take the same type, so that Kubernetes accepts one in place of another.
_SIMILAR_FIELDS = (
    ("livenessProbe", "readinessProbe", "startupProbe"),
    ("initialDelaySeconds", "periodSeconds", "timeoutSeconds"),
    ("failureThreshold", "successThreshold"),
    ("limits", "requests"),
    ("cpu", "memory"),
    ("minAvailable", "maxUnavailable", "maxSurge"),
    ("minReplicas", "maxReplicas"),
    ("relabelings", "metricRelabelings"),
    ("interval", "scrapeTimeout"),
    ("command", "args"),
)


def wrong_fields(templates: ChartTemplates, reader: Reader) -> Iterator[Bug]:
    """Report each value that is named after one field, and is printed in a similar one."""
    for site, prints in reader.sites.printed.items():
        template = templates.own.get(site.file)
        if template is None:
            continue
        line = template.line_at(site.position)
        paths = [each.path for each in prints]
        for printed in prints:
            keys = _keys_around(template, line, printed)
            field = _wrong_metadata(printed.path, keys)
            if not field:
                field = _wrong_similar_field(printed.path, keys, paths, templates.package.values)
            if field:
                finding = diagnostic("wrong-field", name=dotted(printed.path), field=field)
                yield Bug(finding, template.name, line, None)
                break


def _keys_around(template: Template, line: int, printed: Print) -> KeyPath:
    """List the keys under which a value is printed, as far as the template's text shows them."""
    return key_paths_by_line(template.text).get(line) or (printed.key,)


def _wrong_metadata(path: KeyPath, keys: KeyPath) -> str:
    """Name the field if annotations are printed as labels, or labels as annotations."""
    for field, other in permutations(_METADATA):
        if keys[-1] == field and str(path[-1]).lower().endswith(other):
            return field
    return ""


def _wrong_similar_field(path: KeyPath, keys: KeyPath, printed: list[KeyPath], values: Map) -> str:
    """Name a field among `keys` that has a value of its own beside the one at `path`.

    That is no mistake if the same action prints both, with one as the fallback.
    """
    for group in _SIMILAR_FIELDS:
        for field, named in permutations(group, 2):
            if field in keys and named in path and field not in path and named not in keys:
                meant = tuple(field if step == named else step for step in path)
                if part_at(values, meant) is not ABSENT and meant not in printed:
                    return field
    return ""
