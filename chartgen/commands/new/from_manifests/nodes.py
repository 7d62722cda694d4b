"""The parts of a template that are not plain data. They stand in an object's tree for a field."""

from dataclasses import dataclass
from typing import Any

from chartgen.files.jinja import go_string

ValuePath = tuple[str, ...]


@dataclass(frozen=True)
class Action:
    """A scalar that is written as it is, such as `{{ .Release.Namespace }}`."""

    text: str


@dataclass(frozen=True)
class Block:
    """A whole map or list that a pipeline prints as YAML, under its key."""

    pipeline: str


@dataclass(frozen=True)
class Entries:
    """Further entries of the map or list that holds it. In a map, its key means nothing."""

    pipeline: str


@dataclass(frozen=True)
class Lines:
    """Lines of template that give further entries, as `Entries` does."""

    lines: tuple[str, ...]


@dataclass(frozen=True)
class Guarded:
    """An entry that stands between `{{- if ... }}` or `{{- with ... }}` and `{{- end }}`."""

    guard: str
    inner: Any


def lookup(path: ValuePath) -> str:
    """Write the expression for a value. A key that is no plain word needs `index`."""
    expression = ".Values"
    for key in path:
        if key.isascii() and key.isidentifier():
            expression += f".{key}"
        else:
            expression = f"(index {expression} {go_string(key)})"
    return expression


def action(pipeline: str) -> Action:
    return Action(f"{{{{ {pipeline} }}}}")
