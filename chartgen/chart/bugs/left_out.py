"""Find the values that a template leaves out of a pod, although the chart's other pods get them.

One example is a Job without `tolerations`. Another is a chart that makes either a Deployment or a
StatefulSet, and prints `priorityClassName` in only one of them.
"""

import re
from collections.abc import Iterator
from itertools import permutations

from chartgen.chart.bugs.lines import key_paths_by_line
from chartgen.chart.bugs.symptoms import Bug
from chartgen.chart.coverage.branches import ChartTemplates, Template
from chartgen.chart.go_tree import Action, walk
from chartgen.chart.search.reading import Reader
from chartgen.diagnostics import diagnostic
from chartgen.tree.paths import KeyPath, dotted

_KIND_AND_NAME = re.compile(
    r"(?ms)^kind: *(Deployment|StatefulSet|DaemonSet) *$.*?^  name:([^\n]*)"
)
_POD_TEMPLATE = re.compile(r"(?ms)^  template:.*?(?=^  \w|\Z)")
# What may well differ between two kinds of workload.
_ABOUT_THE_KIND = re.compile(
    "(?i)deploy|stateful|daemon|kind|persist|volume|claim|storage|host|dns|replica|spread|affinity"
)
_MOST_NAMES = 6
_CONTAINERS = re.compile(r"(?m)^ +containers: *$")
_IS_A_TEST = re.compile(r"helm.sh/hook\W+test")
_FOR_EVERY_POD = (
    ("imagePullSecrets",),
    ("global", "imagePullSecrets"),
    ("image", "pullSecrets"),
    ("nodeSelector",),
    ("tolerations",),
)


def left_out_of_twins(templates: ChartTemplates, reader: Reader) -> Iterator[Bug]:
    """Report what a workload puts in its pod and its twin does not.

    Twins have the same name and different kinds, and a value chooses between them.
    """
    workloads = []
    for template in templates.rendered:
        heads = _KIND_AND_NAME.findall(template.text)
        if len(heads) == 1:
            workloads.append((template, *heads[0]))
    for (one, kind, name), (other, other_kind, other_name) in permutations(workloads, 2):
        if name == other_name and kind != other_kind:
            yield from _left_out(one, other, reader)


def _left_out(one: Template, other: Template, reader: Reader) -> Iterator[Bug]:
    """Report the values and the fields of one template's pod that the other's lacks."""
    read, other_read = (set(reader.paths_read_by(each.name)) for each in (one, other))
    own_names = {path[-1:] for path in other_read - read}
    missing = []
    for path in _printed_in_pod(one, reader):
        if path not in other_read and path[-1:] not in own_names and 0 not in path:
            missing.append(dotted(path))
    for field in _pod_fields(one):
        if field not in other.text and field not in str(missing):
            missing.insert(0, field)
    missing = [name for name in missing if not _ABOUT_THE_KIND.search(name)]
    if missing:
        names = ", ".join(missing[:_MOST_NAMES])
        if len(missing) > _MOST_NAMES:
            names += f" and {len(missing) - _MOST_NAMES} more"
        finding = diagnostic("twin-differs", names=names, other=one.name)
        pod = _POD_TEMPLATE.search(other.text)
        yield Bug(finding, other.name, other.line_at(pod.start() if pod else 0), None)


def _pod_fields(template: Template) -> list[str]:
    """List the fields of a pod's spec that a template's own text has."""
    paths = key_paths_by_line(template.text).values()
    return [str(path[-1]) for path in paths if path[:-1] == ("spec", "template", "spec")]


def _printed_in_pod(template: Template, reader: Reader) -> list[KeyPath]:
    """List the values that a workload's template itself prints under `spec.template`."""
    pod = _POD_TEMPLATE.search(template.text)
    paths: dict[KeyPath, None] = {}
    for node in walk(template.nodes):
        if pod and isinstance(node, Action) and pod.start() < node.start < pod.end():
            for printed in reader.sites.printed_by(template.name, node):
                if not str(printed.path[0]).startswith("@"):
                    paths[printed.path] = None
    return list(paths)


def left_out_of_pods(templates: ChartTemplates, reader: Reader) -> Iterator[Bug]:
    """Report each pod that gets neither the chart's `tolerations` (or the like) nor its own.

    The pod of a `helm test` counts only if its image comes from the values.
    """
    for template in templates.rendered:
        containers = _CONTAINERS.search(template.text)
        if not containers or "apiVersion:" not in template.text:
            continue
        keys = " ".join(str(path[-1]) for path in reader.paths_read_by(template.name) if path)
        if _IS_A_TEST.search(template.text) and not re.search("(?i)image|repository", keys):
            continue
        names = []
        for path in _FOR_EVERY_POD:
            has_own = re.search(f"(?i){path[-1].removeprefix('image')}", keys + template.text)
            if path in reader.whole.printed and not has_own:
                names.append(dotted(path))
        if names:
            finding = diagnostic("pod-ignores-value", names=", ".join(names))
            yield Bug(finding, template.name, template.line_at(containers.start()), None)
