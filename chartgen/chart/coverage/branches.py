"""List the `if`, `else`, `with` and `range` branches in a chart's templates.

`lint` and `snapshot` look for values that make Helm run each of them. The if/else that
`attach --style wrap` puts around a template does not count. In a parsed template, one such keyword
with its body is an `Arm`, and so is a `define`.
"""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from chartgen.chart.edit.go_template import TemplateSyntaxError
from chartgen.chart.edit.wrapping import unwrap
from chartgen.chart.go_tree import (
    Action,
    Arm,
    Command,
    Node,
    Text,
    all_commands,
    defines,
    function_of,
    helper_of,
    parse,
    walk,
)
from chartgen.files.reading import KEEP_BYTES, decode
from chartgen.helm.package import Package
from chartgen.helm.program import is_generated, is_partial

NOTES = "templates/NOTES.txt"
_WRAP_FLAG = '"chartgenInner"'


class Template(NamedTuple):
    name: str  # Its path in the chart.
    text: str
    nodes: list[Node]

    @property
    def bodies(self) -> list[list[Node]]:
        """The template's own nodes, and then those of each `define` in it."""
        return [self.nodes, *(define.body for _, define in defines(self.nodes))]

    def line_at(self, position: int) -> int:
        return self.text.count("\n", 0, position) + 1


class BranchId(NamedTuple):
    """A branch as snapshots store it. It has no line number, so edits above it do not matter."""

    file: str
    action: str
    body_hash: str


class Branch(NamedTuple):
    """An `if`, `else`, `with` or `range` in the chart's own templates."""

    file: str
    line: int
    position: int
    action: str  # On one line, without its braces.
    body_hash: str
    only_refuses: bool  # It only serves to fail the render, so it affects no object.

    @property
    def identity(self) -> BranchId:
        return BranchId(self.file, self.action, self.body_hash)


class ChartTemplates:
    """The templates that a chart's maintainer wrote, and the helpers that they can call."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.own = {template.name: template for template in _parsed(package)}

    @cached_property
    def texts(self) -> dict[str, str]:
        """The text of each of the chart's own templates, by its path."""
        return {name: template.text for name, template in self.own.items()}

    @cached_property
    def with_subcharts(self) -> list[Template]:
        """The subcharts' helpers, and then the chart's own templates."""
        return [*_subchart_helpers(self.package), *self.own.values()]

    @cached_property
    def helpers(self) -> dict[str, tuple[Template, Arm]]:
        """Each `define` by its name. As in Helm, the chart's define overrides a subchart's."""
        helpers = {}
        for template in self.with_subcharts:
            for name, arm in defines(template.nodes):
                helpers[name] = template, arm
        return helpers

    @cached_property
    def rendered(self) -> list[Template]:
        """The chart's own templates that Helm renders, unlike files such as _helpers.tpl."""
        return [template for template in self.own.values() if not is_partial(template.name)]

    @cached_property
    def printing(self) -> list[Template]:
        """The templates that can print an object, unlike those that only validate values."""
        return [
            template
            for template in self.rendered
            if template.name != NOTES and self._prints(template.nodes)
        ]

    @cached_property
    def branches(self) -> dict[tuple[str, int], Branch]:
        """Every branch by its file and position, except in NOTES.txt, which prints no object."""
        printing_helpers = self._helpers_called_by(self.printing)
        branches = {}
        for template in self.own.values():
            bodies = []
            for name, define in defines(template.nodes):
                bodies.append((define.body, name not in printing_helpers))
            if template.name != NOTES:
                bodies.append((template.nodes, False))
            for body, is_silent in bodies:
                for arm in _arms(template, body):
                    branches[template.name, arm.start] = _branch(template, arm, is_silent)
        return dict(sorted(branches.items()))

    def _prints(self, nodes: list[Node], callers: tuple[str, ...] = ()) -> bool:
        """Say whether these nodes, or a helper that they call, can print anything."""
        for node in walk(nodes):
            if isinstance(node, Text):
                return True
            has_result = node.pipeline.commands and not node.pipeline.variables
            if isinstance(node, Action) and has_result:
                last = node.pipeline.commands[-1]
                name = helper_of(last)
                if name in self.helpers and name not in callers:
                    _, define = self.helpers[name]
                    if self._prints(define.body, (*callers, name)):
                        return True
                elif function_of(last) != "fail":
                    return True
        return False

    def _helpers_called_by(self, templates: list[Template]) -> set[str]:
        """Name the helpers that these templates call, directly or through other helpers."""
        called: set[str] = set()
        waiting = [template.nodes for template in templates]
        while waiting:
            commands = list(all_commands(waiting.pop()))
            names = set(map(helper_of, commands))
            if any(map(_may_call_any_helper, commands)):
                names |= self._helpers_never_named
            names -= called
            called |= names
            waiting += (self.helpers[name][1].body for name in names if name in self.helpers)
        return called

    @cached_property
    def _helpers_never_named(self) -> set[str]:
        """The helpers that no template calls by a literal name."""
        names = set(self.helpers)
        for template in self.with_subcharts:
            for body in template.bodies:
                names -= set(map(helper_of, all_commands(body)))
        return names


def _may_call_any_helper(command: Command) -> bool:
    """Say whether a command is a `tpl`, or an `include` of a computed name."""
    return function_of(command) in ("include", "tpl") and not helper_of(command)


def _parsed(package: Package, prefix: str = "") -> Iterator[Template]:
    for name, data in sorted(package.files.items()):
        is_hidden = name.rpartition("/")[2].startswith(".")
        if name.startswith("templates/") and not (is_hidden or is_generated(name)):
            text = decode(data, name, KEEP_BYTES)
            with suppress(TemplateSyntaxError):  # Helm ignores this file, or reports it.
                yield Template(prefix + name, text, parse(text))


def _subchart_helpers(package: Package) -> Iterator[Template]:
    for subchart in package.subcharts:
        yield from _subchart_helpers(subchart)
        partials = {name: data for name, data in subchart.files.items() if is_partial(name)}
        yield from _parsed(Package("", partials, {}), f"charts/{subchart.metadata.get('name')}/")


def _arms(template: Template, body: list[Node]) -> Iterator[Arm]:
    """List the arms in a body, except the `if` and `else` of chartgen's wrap."""
    for node in walk(body):
        if isinstance(node, Arm) and not _belongs_to_wrap(template.text, node):
            yield node


def _belongs_to_wrap(text: str, arm: Arm) -> bool:
    if _WRAP_FLAG in text[arm.start : arm.end]:
        return True
    whole = text[arm.start : arm.body_end + len("{{- end -}}")]
    return arm.keyword == "else" and unwrap(whole) != whole


def _branch(template: Template, arm: Arm, is_silent: bool) -> Branch:
    action = " ".join(template.text[arm.start : arm.end].strip("{}").strip("-").split())
    body = " ".join(template.text[arm.end : arm.body_end].split())
    digest = hashlib.sha256(body.encode(errors=KEEP_BYTES)).hexdigest()[:8]
    direct_actions: list[Node] = [node for node in arm.body if isinstance(node, Action)]
    fails = any(function_of(command) == "fail" for command in all_commands(direct_actions))
    line = template.line_at(arm.start)
    return Branch(template.name, line, arm.start, action, digest, is_silent or fails)
