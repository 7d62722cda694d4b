"""Work out from a chart's text which values lead to each branch, and which make Helm fail.

`lint` and `snapshot` choose the values to render from this. In
`{{ if .Values.a }}{{ .Values.b.c }}{{ end }}`, Helm enters the branch if `a` is true. Such a
condition is called a route. Helm then fails if `b` is missing, and such a place is a `Hazard`.

The values are not known yet, so each expression is evaluated to a `Symbol`, such as "the value at
b.c". A symbol may have several options, as `.Values.port | default 80` has two.
"""

import re
from collections import ChainMap
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from chartgen.chart.coverage.branches import Branch, ChartTemplates, Template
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
)
from chartgen.chart.search.functions import REQUIRED_ARGUMENTS, TYPE_HINTS, call, items_of
from chartgen.chart.search.input_tree import APIS
from chartgen.chart.search.logic import (
    FALSE,
    TRUE,
    UNKNOWN,
    Condition,
    Test,
    all_of,
    negated,
    size_of,
    tests_in,
)
from chartgen.chart.search.root_context import ROOT_FIELDS, root_context
from chartgen.chart.search.sites import Print, Site, Sites
from chartgen.chart.search.surroundings import surroundings
from chartgen.chart.search.symbols import (
    ANYTHING,
    NOTHING,
    Constant,
    Dict,
    List,
    Opaque,
    Symbol,
    Value,
    each_option,
    either,
    field_of,
    one_of,
    options_of,
    passes,
    truth,
    values_in,
)
from chartgen.chart.search.uses import Uses
from chartgen.tree.paths import KeyPath

_MOST_ROUTES = 8
_MOST_ITERATIONS = 12
_DEEPEST_CALL = 12
# These functions only test a map, pass it on, or read one key. Any other may use all the keys.
_DO_NOT_USE_WHOLE = (
    "and",
    "or",
    "not",
    "empty",
    "default",
    "dict",
    "list",
    "hasKey",
    "kindIs",
    "typeIs",
)
# In `range $i, $item`, such a first variable suggests a list, and any other a map.
_INDEX_VARIABLE = re.compile(r"\$(_?|i|j|n|id?x|\w*[iI]ndex)")


class Hazard(NamedTuple):
    """An action in a template at which Helm fails unless the condition `need` holds."""

    file: str
    line: int
    cause: str  # "nil", "type", or "refusal" for the chart's own `fail` or `required`.
    need: Condition


Spot = tuple[str, int] | Hazard  # A branch, by its file and position, or a hazard.


@dataclass
class Reading:
    """What one template or helper reads and prints, and the routes to its branches and hazards."""

    routes: dict[Spot, list[Condition]] = field(default_factory=dict)
    output: list[tuple[Condition, Symbol]] = field(default_factory=list)
    read: dict[KeyPath, None] = field(default_factory=dict)
    printed: dict[KeyPath, Condition] = field(default_factory=dict)  # With the first route to it.

    def add_route(self, spot: Spot, route: Condition) -> None:
        known = self.routes.setdefault(spot, [])
        if route != FALSE and route not in known and TRUE not in known:
            known[:] = sorted([*known, route], key=size_of)[:_MOST_ROUTES]

    def include(self, other: "Reading", when: Condition) -> None:
        """Add the reading of a helper that is called under a condition."""
        self.read |= other.read
        for path, route in other.printed.items():
            if path not in self.printed:
                self.printed[path] = all_of([when, route])
        for spot, routes in other.routes.items():
            if TRUE in self.routes.get(spot, ()):
                continue
            for route in routes:
                self.add_route(spot, all_of([when, route]))


class _Scope(NamedTuple):
    """The state at one point of a template: the dot, the variables and the enclosing conditions."""

    template: Template
    reading: Reading
    dot: Symbol
    variables: ChainMap[str, tuple[Symbol, int]]  # The int is len(conditions) at the declaration.
    conditions: tuple[Condition, ...] = ()
    start: int = 0  # Where the helper's text begins.
    position: int = 0

    @property
    def when(self) -> Condition:
        return all_of(self.conditions)

    @property
    def site(self) -> Site:
        return Site(self.template.name, self.position)

    def under(self, condition: Condition) -> "_Scope":
        """Return the scope inside a block that runs only under this further condition."""
        inner = self.variables.new_child()
        return self._replace(conditions=(*self.conditions, condition), variables=inner)


class Reader:
    """Walks each template with symbols for values, and tells `uses` how each value is used."""

    def __init__(self, templates: ChartTemplates, uses: Uses) -> None:
        self._templates, self._uses = templates, uses
        self._root = root_context(templates.package.metadata)
        self._helpers: dict[Hashable, Reading] = {}
        self._calling: list[str] = []
        self.sites = Sites()
        self.whole = Reading()  # All the templates together.
        self.files: dict[str, Reading] = {}
        for template in templates.rendered:
            reading = self._read(template, template.nodes, self._root)
            self.files[template.name] = reading
            self.whole.include(reading, TRUE)

    def routes_to(self, branch: Branch) -> list[Condition]:
        """List the conditions under which Helm reaches a branch, the simplest first."""
        return self.whole.routes.get((branch.file, branch.position), [])

    def paths_read_by(self, file: str) -> list[KeyPath]:
        """List the values that a template reads. For a helper's file, list all that are read."""
        return list(self.files.get(file, self.whole).read)

    def _read(self, template: Template, nodes: list[Node], dot: Symbol, start: int = 0) -> Reading:
        scope = _Scope(template, Reading(), dot, ChainMap({"$": (dot, 0)}), start=start)
        self._nodes(nodes, scope)
        return scope.reading

    def _nodes(self, nodes: list[Node], scope: _Scope) -> None:
        for node in nodes:
            if isinstance(node, Text):
                scope.reading.output.append((scope.when, Constant(node.text.strip())))
            elif isinstance(node, Action):
                self._action(node, scope._replace(position=node.start))
            elif not node.is_definition:
                self._block(node, scope)

    def _action(self, action: Action, scope: _Scope) -> None:
        result = self._pipeline(action.pipeline, scope)
        if action.pipeline.variables:
            return
        scope.reading.output.append((scope.when, result))
        for value in values_in(result):
            if scope.when != FALSE:
                scope.reading.printed.setdefault(value.path, scope.when)
            around = surroundings(scope.template.text, scope.start, action.start, value.indent)
            if around:  # Without YAML before the action, the helper's caller supplies the context.
                self._uses.note_printed(value, around)
                self.sites.note_printed(scope.site, Print(value.path, around.key))
        for when, option in options_of(result):
            if isinstance(option, Value) and not option.is_yaml:
                self._note_needed(option, scope.under(when))

    def _block(self, block: Block, scope: _Scope) -> None:
        scope = scope.under(TRUE)  # A block has its own variables.
        for arm in block.arms:
            scope = scope._replace(position=arm.start)
            subject: Symbol = Constant(True)
            if arm.keyword != "else":
                subject = self._pipeline(arm.pipeline, scope)
            condition = truth(subject)
            inner = scope.under(condition)
            if inner.when != FALSE:
                scope.reading.add_route((scope.template.name, arm.start), inner.when)
                if arm.keyword == "range":
                    self._range(arm, subject, inner)
                elif arm.keyword == "with":
                    self._nodes(arm.body, inner._replace(dot=subject))
                else:
                    self._nodes(arm.body, inner)
            scope = scope.under(negated(condition))

    def _range(self, arm: Arm, subject: Symbol, scope: _Scope) -> None:
        names = arm.pipeline.variables
        has_keys = len(names) > 1 and not _INDEX_VARIABLE.fullmatch(names[0])
        for when, key, item in list(self._iterations(subject, has_keys))[:_MOST_ITERATIONS]:
            inner = scope.under(when)._replace(dot=item)
            for name, symbol in zip(reversed(names), (item, key), strict=False):
                inner.variables[name] = symbol, len(inner.conditions)
            self._nodes(arm.body, inner)

    def _iterations(
        self, subject: Symbol, has_keys: bool
    ) -> Iterator[tuple[Condition, Symbol, Symbol]]:
        """List the iterations of a `range`, each with its condition, its key and its item."""
        for when, option in options_of(subject):
            if isinstance(option, Value):
                for step in self._uses.note_loop(option.path, has_keys):
                    value = Value((*option.path, step))
                    key = Constant(step) if isinstance(step, str) else ANYTHING
                    yield all_of([when, passes(value, "present")]), key, value
            elif isinstance(option, Dict):
                for name, item in list(option.items.items()):
                    yield when, Constant(name) if name else ANYTHING, item
                for part in option.below:
                    yield from self._iterations(one_of([(when, part)]), True)
            elif isinstance(option, List):
                for is_in_list, item in items_of(option):
                    yield all_of([when, is_in_list]), ANYTHING, item
            elif not isinstance(option, Constant):
                yield when, ANYTHING, ANYTHING

    def _pipeline(self, pipeline: Pipeline, scope: _Scope) -> Symbol:
        piped: list[Symbol] = []
        for command in pipeline.commands:
            piped = [self._command(command, piped, scope)]
        result = piped[0] if piped else NOTHING
        for name in pipeline.variables:
            declared_in = next((each for each in scope.variables.maps if name in each), None)
            if pipeline.is_assignment and declared_in is not None:
                old, depth = declared_in[name]
                declared_in[name] = _assigned(all_of(scope.conditions[depth:]), result, old), depth
            else:
                scope.variables[name] = result, len(scope.conditions)
        return result

    def _command(self, command: Command, piped: list[Symbol], scope: _Scope) -> Symbol:
        """Return the symbol for one command of a pipeline. `piped` has the previous result."""
        first, *rest = command
        name = first.name if isinstance(first, Function) else ""
        arguments: list[Symbol] = []
        inner = scope
        for term in rest:
            arguments.append(self._term(term, inner))
            if name in ("and", "or"):  # These stop at the first argument that decides.
                holds = truth(arguments[-1])
                inner = inner.under(holds if name == "and" else negated(holds))
        arguments += piped
        if name:
            return self._call(name, arguments, scope)
        if isinstance(first, Chain) and first.fields[-1:] == ("Has",) and arguments:
            return each_option(arguments[0], _has_api)
        for argument in arguments:  # A method, such as .Files.Get, takes text.
            self._require(argument, "type", scope, "string")
        return ANYTHING if arguments else self._term(first, scope)

    def _term(self, term: Term, scope: _Scope) -> Symbol:
        """Return the symbol for a literal, a bare function, or a chain such as `.Values.a.b`."""
        if isinstance(term, Literal):
            return Constant(term.value)
        if isinstance(term, Function):
            return self._call(term.name, [], scope)
        if isinstance(term.base, Pipeline):
            symbol = self._pipeline(term.base, scope)
        elif term.base == ".":
            symbol = scope.dot
        else:
            symbol, _ = scope.variables.get(term.base, (ANYTHING, 0))
        for number, name in enumerate(term.fields):
            if name in ROOT_FIELDS and isinstance(symbol, Value) and symbol.path:
                # `.Values` inside `with` or `range` is the chart's bug, and not a key to set.
                return ANYTHING
            is_last_of_several = number > 0 and number == len(term.fields) - 1
            if is_last_of_several:  # `.a.b` fails if `.a` is nil.
                self._require(symbol, "nil", scope)
            if name == "AsMap" and symbol == Value(()):
                continue  # .Values.AsMap is .Values.
            symbol = field_of(symbol, name)
        self._note_read(symbol, scope)
        return symbol

    def _call(self, name: str, arguments: list[Symbol], scope: _Scope) -> Symbol:
        """Record a function call's hazards and its use of values, and return its result."""
        if name in ("include", "template") and arguments:
            argument = arguments[1] if len(arguments) > 1 else NOTHING
            return each_option(arguments[0], lambda each: self._include(each, argument, scope))
        if name == "fail":
            self._add_hazard("refusal", FALSE, scope)
        elif name == "required" and len(arguments) > 1:
            self._add_hazard("refusal", truth(arguments[1]), scope)
        elif name == "set" and len(arguments) == 3:
            return _set(arguments[0], arguments[1], arguments[2], scope.when)
        elif name in REQUIRED_ARGUMENTS and arguments:
            position, shape = REQUIRED_ARGUMENTS[name]
            required = arguments if name == "concat" else [arguments[position]]
            for argument in required:
                self._require(argument, "type", scope, shape)
        elif name in TYPE_HINTS and arguments:
            for value in values_in(arguments[-1]):
                self._uses.note_shape(value, TYPE_HINTS[name])
        if name not in _DO_NOT_USE_WHOLE:
            for argument in arguments:
                self._note_used_whole(argument)
        result = call(name, arguments, self._uses.default)
        self._note_read(result, scope)
        return result

    def _include(self, called: Symbol, argument: Symbol, scope: _Scope) -> Symbol:
        """Read a helper with this argument, and return the symbol for its output."""
        name = str(called.value) if isinstance(called, Constant) else ""
        is_too_deep = self._calling.count(name) > 1 or len(self._calling) > _DEEPEST_CALL
        if name not in self._templates.helpers or is_too_deep:
            self._note_used_whole(argument)
            return Opaque(TRUE if "/" in name else UNKNOWN)
        key = name, self._cache_key(argument)
        if key not in self._helpers:
            template, arm = self._templates.helpers[name]
            self._calling.append(name)
            reading = self._read(template, arm.body, argument, arm.end)
            reading.output = [(TRUE, one_of(reading.output))]
            self._helpers[key] = reading
            self._calling.pop()
        helper = self._helpers[key]
        scope.reading.include(helper, scope.when)
        _, output = helper.output[0]
        return Constant("") if output == NOTHING else each_option(output, _as_printed)

    def _cache_key(self, symbol: Symbol, depth: int = 0) -> Hashable:
        """Make a key that is equal for arguments built alike, so that a helper is read once."""
        if symbol is self._root or depth > _DEEPEST_CALL:
            return symbol
        if isinstance(symbol, Dict):
            parts = [*symbol.items.items(), *enumerate(symbol.below)]
            return tuple((key, self._cache_key(each, depth + 1)) for key, each in parts)
        if isinstance(symbol, List):
            return tuple((when, self._cache_key(each, depth + 1)) for when, each in symbol.items)
        return tuple(options_of(symbol))

    def _require(self, symbol: Symbol, cause: str, scope: _Scope, shape: str = "") -> None:
        """Note that Helm stops here if the symbol is a value that is missing."""
        for when, option in options_of(symbol):
            if isinstance(option, Value) and option.path and not option.is_converted:
                inner = scope.under(when)
                if size_of(when) < 2 or shape != "string":
                    self._uses.note_shape(option, shape)
                if self._note_needed(option, inner):
                    self._add_hazard(cause, Test(option.path, "present"), inner)

    def _note_needed(self, value: Value, scope: _Scope) -> bool:
        """Note a value as needed and return True, unless an enclosing condition tests the value."""
        if any(test.path == value.path for test in tests_in(scope.when)):
            return False
        self._uses.note_needed(value.path, scope.when)
        return True

    def _note_used_whole(self, symbol: Symbol) -> None:
        for value in values_in(symbol):
            self._uses.note_used_whole(value.path)

    def _note_read(self, symbol: Symbol, scope: _Scope) -> None:
        for value in values_in(symbol):
            scope.reading.read[value.path] = None
            self._uses.note_read(value.path)
            self.sites.note_read(scope.site, value.path)

    def _add_hazard(self, cause: str, need: Condition, scope: _Scope) -> None:
        if need != TRUE:
            line = scope.template.line_at(scope.position)
            scope.reading.add_route(Hazard(scope.template.name, line, cause, need), scope.when)


def _has_api(name: Symbol) -> Symbol:
    """Return the symbol for `.Capabilities.APIVersions.Has NAME`."""
    return Value((*APIS, str(name.value))) if isinstance(name, Constant) else ANYTHING


def _as_printed(symbol: Symbol) -> Symbol:
    """Convert a symbol to text, as `include` does. As text, "false" counts as true."""
    if isinstance(symbol, Constant) and isinstance(symbol.value, bool):
        return Constant(str(symbol.value).lower())
    return replace(symbol, is_converted=True) if isinstance(symbol, Value) else symbol


def _assigned(when: Condition, new: Symbol, old: Symbol) -> Symbol:
    """Return what a variable holds after it was assigned under a condition."""
    if isinstance(new, List) and isinstance(old, List) and new.items[: len(old.items)] == old.items:
        appended = new.items[len(old.items) :]
        return List(
            old.items + tuple((all_of([when, in_list]), item) for in_list, item in appended)
        )
    if isinstance(new, Dict) and isinstance(old, Dict) and not old.items and not new.items:
        merged_in = [one_of([(when, part)]) for part in new.below if part is not old]
        return Dict({}, merged_in + old.below)
    return either(when, new, old)


def _set(holder: Symbol, key: Symbol, value: Symbol, when: Condition) -> Symbol:
    """Evaluate `set HOLDER KEY VALUE`, which changes the map in place, under a condition."""
    if isinstance(holder, Dict) and not isinstance(value, Dict):
        name = str(key.value) if isinstance(key, Constant) else ""
        holder.items[name] = either(when, value, field_of(holder, name))
    return holder
