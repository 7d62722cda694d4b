"""Parse a Go template into a tree whose nodes record their positions in the text."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from chartgen.chart.edit.go_template import OPENERS, TemplateSyntaxError, tokens_in, top_level_parts
from chartgen.tree.paths import KeyPath

_TOKEN = re.compile(
    r"""(?P<text>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`)
    |(?P<number>[-+]?\d[\w.]*)
    |(?P<chain>\$\w*(?:\.\w+)*|(?:\.\w+)+|\.)
    |(?P<name>\w+)
    |(?P<sign>:=|[=,|()])""",
    re.VERBOSE,
)
_CONSTANTS = {"true": True, "false": False, "nil": None}


class Literal(NamedTuple):
    value: Any
    start: int
    end: int


class Function(NamedTuple):
    name: str
    start: int
    end: int


class Chain(NamedTuple):
    """Fields that are read from the dot, from a variable, or from a pipeline in brackets."""

    base: "str | Pipeline"
    fields: tuple[str, ...]
    start: int
    end: int


Term = Literal | Function | Chain
Command = list[Term]


class Pipeline(NamedTuple):
    commands: list[Command]
    variables: tuple[str, ...] = ()
    is_assignment: bool = False  # The variables exist already: `=`, and not `:=`.


class Text(NamedTuple):
    text: str


class Action(NamedTuple):
    """An action that opens no block. `template` is parsed as a function, like `include`."""

    pipeline: Pipeline
    start: int


@dataclass
class Arm:
    """One section of a block, such as its `else`. `start` and `end` span the opening action."""

    keyword: str  # if, with, range, else, define or block. `else if` counts as `if`.
    pipeline: Pipeline
    start: int
    end: int
    body: list["Node"] = field(default_factory=list)
    body_end: int = 0


@dataclass
class Block:
    """An `if`, `with`, `range`, `define` or `block`, from its first action through its `end`."""

    arms: list[Arm]
    start: int
    end: int = 0

    @property
    def is_definition(self) -> bool:
        return self.arms[0].keyword in ("define", "block")


Node = Text | Action | Block


def parse(text: str) -> list[Node]:
    """Parse a template's text, or raise TemplateSyntaxError."""
    top_level_parts(text)  # Raises unless the blocks are balanced.
    top: list[Node] = []
    opened: list[Block] = []
    for keyword, start, end in tokens_in(text):
        body = opened[-1].arms[-1].body if opened else top
        if keyword is None:
            continue
        if not text.startswith("{{", start):
            body.append(Text(text[start:end]))
            continue
        parser = _ActionParser(text, start, end)
        if keyword in ("else", "end"):
            opened[-1].arms[-1].body_end = start
        if keyword == "end":
            opened.pop().end = end
        elif keyword == "else":
            parser.take()
            inner = parser.take()[0] if parser.peek() else "else"  # The `if` of `else if`.
            opened[-1].arms.append(Arm(inner, parser.pipeline(), start, end))
        elif keyword in OPENERS:
            parser.take()
            opened.append(Block([Arm(keyword, parser.pipeline(), start, end)], start))
            body.append(opened[-1])
        elif keyword == "template":
            body.append(Action(parser.template_call(), start))
        else:
            body.append(Action(parser.pipeline(), start))
    return top


def defines(nodes: list[Node]) -> Iterator[tuple[str, Arm]]:
    """Yield the name and the arm of each `define` among these nodes."""
    for node in nodes:
        if isinstance(node, Block) and node.arms[0].keyword == "define":
            arm = node.arms[0]
            name = arm.pipeline.commands[0][0]
            if isinstance(name, Literal):
                yield name.value, arm


def walk(nodes: list[Node]) -> Iterator[Text | Action | Arm]:
    """Yield every text, action and arm at any depth, except those inside a `define` or `block`."""
    for node in nodes:
        if not isinstance(node, Block):
            yield node
        elif not node.is_definition:
            for arm in node.arms:
                yield arm
                yield from walk(arm.body)


def blocks_in(nodes: list[Node]) -> Iterator[Block]:
    """Yield the blocks at every depth, each before those inside it."""
    for node in nodes:
        if isinstance(node, Block):
            yield node
            for arm in node.arms:
                yield from blocks_in(arm.body)


def commands_in(pipeline: Pipeline) -> Iterator[Command]:
    """List a pipeline's commands, and those in its brackets."""
    for command in pipeline.commands:
        yield command
        for term in command:
            if isinstance(term, Chain) and isinstance(term.base, Pipeline):
                yield from commands_in(term.base)


def all_commands(nodes: list[Node]) -> Iterator[Command]:
    """List the commands in everything that `walk` yields."""
    for node in walk(nodes):
        if not isinstance(node, Text):
            yield from commands_in(node.pipeline)


def function_of(command: Command) -> str:
    """Name the function that a command calls, or return "" if it calls none."""
    return command[0].name if isinstance(command[0], Function) else ""


def helper_of(command: Command) -> str:
    """Name the helper that a command calls. Return "" unless the name is a literal."""
    is_call = function_of(command) in ("include", "template") and len(command) > 1
    return str(command[1].value) if is_call and isinstance(command[1], Literal) else ""


def value_path(term: Term) -> tuple[str, ...]:
    """Return the path of the value that a term names in full, as `.Values.a.b` does, or ()."""
    if not isinstance(term, Chain):
        return ()
    fields = term.fields
    match term.base:
        case Pipeline([[Chain() as inner]]) if value_path(inner):  # As in `(.Values.a).b`.
            return (*value_path(inner), *fields)
    return fields[fields.index("Values") + 1 :] if "Values" in fields else ()


def value_paths(commands: Iterable[Command]) -> list[KeyPath]:
    """List the values that some commands name in full, each once."""
    paths: dict[KeyPath, None] = {}
    for command in commands:
        for term in command:
            if isinstance(term, Chain) and "Values" in term.fields:
                paths[value_path(term)] = None
    return list(paths)


class _ActionParser:
    """Parses the tokens of one action, from left to right."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self._text, self._start = text, start
        between_braces = list(_TOKEN.finditer(text, start + len("{{"), end - len("}}")))
        self._remaining = between_braces[::-1]  # The next token is the last.

    def peek(self, ahead: int = 0) -> str:
        return self._remaining[-1 - ahead][0] if len(self._remaining) > ahead else ""

    def take(self) -> re.Match[str]:
        if not self._remaining:
            raise TemplateSyntaxError("an action ends too soon", self._text, self._start)
        return self._remaining.pop()

    def template_call(self) -> Pipeline:
        """Parse `template NAME ...`, in which all that follows the name is one argument."""
        command = [self._term(), self._term()]
        if self._remaining:
            start, end = self._remaining[-1].start(), self._remaining[0].end()
            command.append(Chain(self.pipeline(), (), start, end))
        return Pipeline([command])

    def pipeline(self) -> Pipeline:
        variables, operator = [], ""
        while self.peek().startswith("$") and self.peek(1) in (",", ":=", "="):
            variables.append(self.take()[0])
            operator = self.take()[0]
        commands: list[Command] = [[]]
        while self.peek() not in ("", ")"):
            if self.peek() == "|":
                self.take()
                commands.append([])
            else:
                commands[-1].append(self._term())
        return Pipeline(
            [command for command in commands if command], tuple(variables), operator == "="
        )

    def _term(self) -> Term:
        token = self.take()
        if token[0] == "(":
            inner, last = self.pipeline(), self.take()
            fields: list[str] = []
            if self.peek().startswith(".") and self._remaining[-1].start() == last.end():
                last = self.take()
                fields = last[0].split(".")[1:]
            return Chain(inner, tuple(fields), token.start(), last.end())
        if token.lastgroup == "chain":
            base, *fields = token[0].split(".")
            return Chain(base or ".", tuple(filter(None, fields)), *token.span())
        if token.lastgroup == "name" and token[0] not in _CONSTANTS:
            return Function(token[0], *token.span())
        return Literal(_literal(token[0]), *token.span())


def _literal(token: str) -> Any:
    """Evaluate a Go literal. Most have Python's syntax, and the others are returned as text."""
    if token in _CONSTANTS:
        return _CONSTANTS[token]
    if token.startswith("`"):
        return token[1:-1]
    try:
        return ast.literal_eval(token)
    except (ValueError, SyntaxError):
        return token
