"""Find known mistakes by reading a chart's templates, such as `default true .Values.enabled`.

The renders of `lint` would not show them. Most need a cluster, a chart version or a way of passing
values that those renders lack. The others make a value silently do nothing.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from chartgen.chart.bugs.symptoms import Bug
from chartgen.chart.coverage.branches import NOTES, ChartTemplates, Template
from chartgen.chart.go_tree import (
    Action,
    Arm,
    Block,
    Chain,
    Command,
    Function,
    Literal,
    Node,
    Pipeline,
    Term,
    Text,
    all_commands,
    commands_in,
    function_of,
    value_path,
    value_paths,
    walk,
)
from chartgen.chart.search.root_context import ROOT_FIELDS
from chartgen.diagnostics import Diagnostic, diagnostic
from chartgen.helm.program import is_partial
from chartgen.tree.paths import ABSENT, KeyPath, Map, dotted, leaves, part_at

_WHOLE_VERSIONS = (("KubeVersion", "Version"), ("KubeVersion", "GitVersion"))
_MINOR_VERSION = ("KubeVersion", "Minor")
_CLEANS_TEXT = re.compile("(?i).*(replace|regex|trimSuffix|trimAll|split|substr|trunc).*|semver")
# The key in the text before an action, such as `image` in `  image: "repo:`.
_FIELD_AT_END = re.compile(r"""([\w./-]+)["']?: *(["']?\S.*|["']?)$""")
_RANDOM_TEXTS = {"randAlphaNum", "randAlpha", "randAscii", "randNumeric", "randBytes", "uuidv4"}
_SECRET = re.compile(r"(?m)^kind: *Secret *$")
_MERGES = ("merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite")
# A `---` line, and then only actions that trim the line breaks before the object's first key.
_JOINED_SEPARATOR = re.compile(
    r"(?m)^---\s*(\{\{- *(if|with|range|\$\w+ *:?=)[^}]*\}\}\s*(?=\{\{-))*"
    r"(\{\{- *(if|with|range|\$\w+ *:?=)[^}]*-\}\}\s*\w|\{\{- *(tpl|toYaml)\b(?![^}]*nindent))"
)
_ELSE = re.compile(r"\{\{-?\s*else")
# Kubernetes takes these fields as true, or as a number above 0, if they are left out.
_TRUE_IF_UNSET = (
    "automountServiceAccountToken",
    "enableServiceLinks",
    "allowPrivilegeEscalation",
    "allocateLoadBalancerNodePorts",
    "hostUsers",
)
_REPLICAS = ("replicas", "replicaCount")
_POSITIVE_IF_UNSET = (
    "replicas",
    "revisionHistoryLimit",
    "backoffLimit",
    "successfulJobsHistoryLimit",
    "failedJobsHistoryLimit",
)


class _Site(NamedTuple):
    """One `{{ ... }}` action, with what the checks need to know about its place."""

    template: Template
    node: Action | Arm
    commands: list[Command]  # A command that is piped a plain value has it as its last argument.
    field: str  # The key of the YAML line on which the action stands, or "".
    defaults: Map


def pitfalls(templates: ChartTemplates) -> Iterator[Bug]:
    """Report the pitfalls in a chart's own templates, each message once for a template."""
    all_text = "\n".join(each.text for each in templates.with_subcharts)
    for template in templates.own.values():
        found = list(_in_actions(template, templates.package.values))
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


def _in_actions(template: Template, defaults: Map) -> Iterator[tuple[Diagnostic, int]]:
    checks = [_swapped_default, _strict_version_test, _whole_number_test, _miscased_value]
    if template.name != NOTES:
        checks += [
            _false_replaced,
            _false_left_out,
            _raw_versions,
            _map_for_its_switch,
            _random_secret,
        ]
    for body in template.bodies:
        for node in walk(body):
            if isinstance(node, Text):
                continue
            line_start = template.text.rfind("\n", 0, node.start) + 1
            field = _FIELD_AT_END.search(template.text[line_start : node.start])
            commands = _with_piped(node.pipeline)
            site = _Site(template, node, commands, field[1] if field else "", defaults)
            for check in checks:
                for finding in check(site):
                    yield finding, node.start


def _with_piped(pipeline: Pipeline) -> list[Command]:
    """List the commands of a pipeline, with `.a | f` written as `f .a`."""
    commands = list(commands_in(pipeline))
    if len(pipeline.commands) > 1 and len(pipeline.commands[0]) == 1:
        first, second = pipeline.commands[:2]
        commands[commands.index(second)] = [*second, *first]
    return commands


def _default_of(term: Any, defaults: Map) -> Any:
    """Return a literal's value, or the default of the value that a term names, or ABSENT."""
    if isinstance(term, Literal):
        return term.value
    path = value_path(term)
    return part_at(defaults, path) if path else ABSENT


def _swapped_default(site: _Site) -> Iterator[Diagnostic]:
    """Find `default .Values.port 80`, which always returns 80."""
    for command in site.commands:
        match command:
            case [Function("default"), Chain() as value, Literal(fallback)] if fallback:
                yield diagnostic("default-swapped", name=dotted(value_path(value) or value.fields))


def _false_replaced(site: _Site) -> Iterator[Diagnostic]:
    """Find `default true .Values.a`, which is true even if the user sets false."""
    for command in site.commands:
        match command:
            case [Function("default"), fallback, Chain() as value] if value.fields:
                name = dotted(value_path(value) or value.fields)
                replacement = _default_of(fallback, site.defaults)
                is_a_count = site.field in _POSITIVE_IF_UNSET or value.fields[-1] in _REPLICAS
                if replacement is True:
                    yield diagnostic("false-ignored", name=name)
                elif is_a_count and replacement not in (ABSENT, 0, "0", None):
                    yield diagnostic("zero-ignored", name=name)


def _false_left_out(site: _Site) -> Iterator[Diagnostic]:
    """Find an `if` that omits a field for false or 0, where Kubernetes defaults to true or more."""
    match site.node:
        case Arm(
            "if" | "with",
            Pipeline([[Chain() as value]]),
            body=[Text(text), Action(Pipeline([[Chain() as printed]])), *_],
        ) if value.fields and printed.fields in ((), value.fields):
            field, name = text.strip().removesuffix(":"), dotted(value_path(value) or value.fields)
            if _ELSE.match(site.template.text, site.node.body_end):
                return
            if field in _TRUE_IF_UNSET:
                yield diagnostic("false-ignored", name=name)
            elif field in _POSITIVE_IF_UNSET:
                yield diagnostic("zero-ignored", name=name)


def _map_for_its_switch(site: _Site) -> Iterator[Diagnostic]:
    """Find `if .Values.cache` where `cache.enabled` is meant. A map with keys is always true."""
    match site.node:
        case Arm("if", Pipeline([[tested]])):
            default = _default_of(tested, site.defaults)
            if not (isinstance(default, dict) and isinstance(default.get("enabled"), bool)):
                return
            path = value_path(tested)
            inside = site.template.text[site.node.end : site.node.body_end]
            may_test_it_inside = re.search("enabled|include|template", inside)
            if not (may_test_it_inside or _is_tested_around((*path, "enabled"), site)):
                yield diagnostic("switch-not-tested", name=dotted(path))


def _is_tested_around(path: KeyPath, site: _Site) -> bool:
    """Say whether the condition of an enclosing block reads a value."""
    for body in site.template.bodies:
        for node in (each for each in walk(body) if isinstance(each, Arm)):
            encloses = node.start < site.node.start < node.body_end
            if encloses and path in value_paths(commands_in(node.pipeline)):
                return True
    return False


def _random_secret(site: _Site) -> Iterator[Diagnostic]:
    """Find a random password in a Secret whose template never looks for the installed one."""
    text = site.template.text
    if _RANDOM_TEXTS.isdisjoint(map(function_of, site.commands)) or not _SECRET.search(text):
        return
    if not re.search("lookup|helm.sh/hook|IsInstall|IsUpgrade", text):
        yield diagnostic("secret-regenerated")


def _shared_merge_targets(templates: ChartTemplates) -> Iterator[Bug]:
    """Find a merge into a value that several parts share. `merge` changes its first argument."""
    first_sources: dict[KeyPath, list[KeyPath]] = {}
    for template in templates.own.values():
        for body in template.bodies:
            for command in all_commands(body):
                is_merge = function_of(command) in _MERGES and len(command) > 2
                if not is_merge:
                    continue
                target, *others = map(_merged_value, command[1:])
                sources = [each for each in others if each]
                if not (target and sources):
                    continue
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


def _whole_number_test(site: _Site) -> Iterator[Diagnostic]:
    """Find a test for int64 alone. Helm reads the numbers of a values file as float64."""
    kinds: dict[KeyPath, set[str]] = {}
    for command in site.commands:
        match command:
            case [Function("kindIs" | "typeIs"), Literal(str(kind)), value] if value_path(value):
                kinds.setdefault(value_path(value), set()).add(kind)
    for path, tested in kinds.items():
        if tested <= {"int", "int64"} and '"float64"' not in site.template.text:
            yield diagnostic("int-test-only", name=dotted(path))


def _miscased_value(site: _Site) -> Iterator[Diagnostic]:
    """Find a value that values.yaml has only with other capitals."""
    for path in value_paths(site.commands):
        holder = part_at(site.defaults, path[:-1])
        if not (path and isinstance(holder, dict)) or path[-1] in holder:
            continue
        for key in holder:
            meant = dotted((*path[:-1], key))
            # An action that reads both spellings does so on purpose.
            if meant.lower() == dotted(path).lower() and not _reads_in_action(site, key):
                yield diagnostic("value-miscased", name=dotted(path), other=meant)


def _reads_in_action(site: _Site, key: str) -> bool:
    return any(path[-1:] == (key,) for path in value_paths(site.commands))


def _strict_version_test(site: _Site) -> Iterator[Diagnostic]:
    """Find a lower limit on the cluster's version that has no suffix such as -0.

    `semverCompare` takes EKS's v1.33.5-eks-113cf36 for a pre-release, which such a limit excludes.
    """
    for command in site.commands:
        match command:
            case [Function("semverCompare"), Literal(str(limit)), Chain() as version]:
                is_strict = limit.lstrip().startswith(">") and "-" not in limit
                if is_strict and version.fields[-2:] in _WHOLE_VERSIONS:
                    yield diagnostic("version-test-strict", limit=limit)


def _raw_versions(site: _Site) -> Iterator[Diagnostic]:
    """Find a version that may have a `+`, in an image, a label or a conversion to a number."""
    functions = set(map(function_of, site.commands))
    if any(map(_CLEANS_TEXT.fullmatch, functions)):
        return
    read = set()
    for command in site.commands:
        read |= {term.fields[-2:] for term in command if isinstance(term, Chain)}
    if site.field == "image" and read & {*_WHOLE_VERSIONS, _MINOR_VERSION}:
        yield diagnostic("cluster-version-raw", use="an image's tag")
    elif _MINOR_VERSION in read and functions & {"int", "int64", "atoi"}:
        yield diagnostic("cluster-version-raw", use="a number")
    if ("Chart", "Version") in read and site.field in ("chart", "helm.sh/chart"):
        yield diagnostic("chart-version-raw")


def _unknown_root_fields(nodes: list[Node], all_text: str) -> Iterator[tuple[Diagnostic, int]]:
    """Find `.name` outside any `with` or `range`, where the dot has only Helm's own objects."""
    pipelines = []
    for node in nodes:
        if isinstance(node, Action):
            pipelines.append(node.pipeline)
        elif isinstance(node, Block) and node.arms[0].keyword not in ("define", "block"):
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
