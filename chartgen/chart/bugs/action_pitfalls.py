"""Find the known mistakes that a single `{{ ... }}` action shows, such as a swapped `default`."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from chartgen.chart.coverage.branches import NOTES, Template
from chartgen.chart.go_tree import (
    Action,
    Arm,
    Chain,
    Command,
    Function,
    Literal,
    Pipeline,
    Text,
    commands_in,
    function_of,
    value_path,
    value_paths,
    walk,
)
from chartgen.diagnostics import Diagnostic, diagnostic
from chartgen.tree.paths import ABSENT, KeyPath, Map, dotted, part_at

_WHOLE_VERSIONS = (("KubeVersion", "Version"), ("KubeVersion", "GitVersion"))
_MINOR_VERSION = ("KubeVersion", "Minor")
_CLEANS_TEXT = re.compile("(?i).*(replace|regex|trimSuffix|trimAll|split|substr|trunc).*|semver")
# The key in the text before an action, such as `image` in `  image: "repo:`.
_FIELD_AT_END = re.compile(r"""([\w./-]+)["']?: *(["']?\S.*|["']?)$""")
_RANDOM_TEXTS = {"randAlphaNum", "randAlpha", "randAscii", "randNumeric", "randBytes", "uuidv4"}
_SECRET = re.compile(r"(?m)^kind: *Secret *$")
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


def action_pitfalls(template: Template, defaults: Map) -> Iterator[tuple[Diagnostic, int]]:
    """Check each action of a template, and yield each finding with its position in the text."""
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
