"""Find known mistakes by reading a chart's templates, such as `default true .Values.enabled`.

The renders of `lint` would not show them. Most need a cluster, a chart version or a way of passing
values that those renders lack. The others make a value silently do nothing.
"""

import re
from collections.abc import Iterator

from chartgen.chart.bugs.action_pitfalls import action_pitfalls
from chartgen.chart.bugs.symptoms import Bug
from chartgen.chart.coverage.branches import NOTES, ChartTemplates, Template
from chartgen.chart.go_tree import (
    Action,
    Block,
    Chain,
    Function,
    Node,
    Pipeline,
    Term,
    all_commands,
    commands_in,
    function_of,
    value_path,
)
from chartgen.chart.search.root_context import ROOT_FIELDS
from chartgen.diagnostics import Diagnostic, diagnostic
from chartgen.helm.program import is_partial
from chartgen.tree.paths import KeyPath, Map, dotted, leaves

_MERGES = ("merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite")
# A `---` line, and then only actions that trim the line breaks before the object's first key.
_JOINED_SEPARATOR = re.compile(
    r"(?m)^---\s*(\{\{- *(if|with|range|\$\w+ *:?=)[^}]*\}\}\s*(?=\{\{-))*"
    r"(\{\{- *(if|with|range|\$\w+ *:?=)[^}]*-\}\}\s*\w|\{\{- *(tpl|toYaml)\b(?![^}]*nindent))"
)


def pitfalls(templates: ChartTemplates) -> Iterator[Bug]:
    """Report the pitfalls in a chart's own templates, each message once for a template."""
    all_text = "\n".join(each.text for each in templates.with_subcharts)
    for template in templates.own.values():
        found = list(action_pitfalls(template, templates.package.values))
        if not is_partial(template.name):
            found += _unknown_root_fields(template.nodes, all_text)
        if template.name != NOTES:
            found += _written_out_domains(template, templates.package.values)
        if not is_partial(template.name) and (joined := _JOINED_SEPARATOR.search(template.text)):
            found.append((diagnostic("separator-joined"), joined.start()))
        first_positions: dict[Diagnostic, int] = {}
        for finding, position in found:
            first_positions.setdefault(finding, position)
        for finding, position in first_positions.items():
            yield Bug(finding, template.name, template.line_at(position), None)
    yield from _shared_merge_targets(templates)


def _shared_merge_targets(templates: ChartTemplates) -> Iterator[Bug]:
    """Find a merge into a value that several parts share. `merge` changes its first argument."""
    first_sources: dict[KeyPath, list[KeyPath]] = {}
    for template in templates.own.values():
        for body in template.bodies:
            for command in all_commands(body):
                if function_of(command) not in _MERGES:
                    continue
                arguments = [_merged_value(term) for term in command[1:]]
                sources = [each for each in arguments[1:] if each]
                if not (sources and arguments[0]):
                    continue
                target = arguments[0]
                # As in `merge .Values.affinity .Values.worker.affinity`.
                is_the_general_one = any(
                    each[1:] == target for each in sources if each[0] != "global"
                )
                if is_the_general_one or first_sources.setdefault(target, sources) != sources:
                    finding = diagnostic("merge-changes-value", name=dotted(target))
                    yield Bug(finding, template.name, template.line_at(command[0].start), None)


def _merged_value(term: Term) -> KeyPath:
    """Return the path of the value in an argument of `merge`, even behind `default dict`."""
    match term:
        case Chain(Pipeline([[value], [Function("default"), _]]), ()):
            return value_path(value)
        case Chain(Pipeline([[Function("default"), _, value]]), ()):
            return value_path(value)
    return value_path(term)


def _written_out_domains(template: Template, defaults: Map) -> Iterator[tuple[Diagnostic, int]]:
    """Find `svc.cluster.local` in a chart that has a value for the cluster's domain."""
    position = template.text.find(".svc.cluster.local")
    if position < 0:
        return
    for path, default in leaves(defaults):
        if default == "cluster.local" and str(path[-1]) not in template.text:
            yield diagnostic("domain-written-out", name=dotted(path)), position
            return


def _unknown_root_fields(nodes: list[Node], all_text: str) -> Iterator[tuple[Diagnostic, int]]:
    """Find `.name` outside any `with` or `range`, where the dot has only Helm's own objects."""
    pipelines = []
    for node in nodes:
        if isinstance(node, Action):
            pipelines.append(node.pipeline)
        elif isinstance(node, Block) and not node.is_definition:
            for arm in node.arms:
                pipelines.append(arm.pipeline)
                if arm.keyword in ("if", "else"):
                    yield from _unknown_root_fields(arm.body, all_text)
    for pipeline in pipelines:
        for command in commands_in(pipeline):
            for term in command:
                match term:
                    case Chain("." | "$", (name, *_)) if name not in ROOT_FIELDS:
                        if f'"{name}"' not in all_text:  # A template may `set` it.
                            yield diagnostic("field-not-in-root", name=name), term.start
