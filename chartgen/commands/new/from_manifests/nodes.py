"""The pieces of Go template, called nodes, that `new --from` puts in place of a manifest's fields.

They go into the manifest's dicts and lists, which `yaml_text.py` then writes as a Helm template.
`{"replicas": action(".Values.n")}` is written as `replicas: {{ .Values.n }}`.
"""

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
    """A pipeline that prints more entries of the enclosing map or list. Its own key is unused."""

    pipeline: str


@dataclass(frozen=True)
class Lines:
    """Lines of template that print more entries of the enclosing map or list."""

    lines: tuple[str, ...]


@dataclass(frozen=True)
class Guarded:
    """An entry that stands between `{{- if ... }}` or `{{- with ... }}` and `{{- end }}`."""

    guard: str
    inner: Any


def lookup(path: ValuePath) -> str:
    """Write the expression that reads a value. A key that is not an identifier needs `index`."""
    expression = ".Values"
    for key in path:
        if key.isascii() and key.isidentifier():
            expression += f".{key}"
        else:
            expression = f"(index {expression} {go_string(key)})"
    return expression


def action(pipeline: str) -> Action:
    return Action(f"{{{{ {pipeline} }}}}")


def extended(entries: Any, more: Any, condition: str) -> Any:
    """Append to a map or list the nodes in `more`, which print only while `condition` holds.

    If `entries` is empty, {} or [] is printed while `condition` is false. Without that, YAML would
    read the field as null.
    """
    if not entries:
        empty = Lines((f"{{{{- if not ({condition}) }}}}", str(entries), "{{- end }}"))
        entries = {"empty": empty} if isinstance(entries, dict) else [empty]
    return {**entries, **more} if isinstance(entries, dict) else [*entries, *more]


def move_after(parent: dict[str, Any], key: str, earlier: str | None) -> None:
    """Move `key` to just after the key `earlier`, or to the start if there is no such key."""
    if key in parent:
        keys = [name for name in parent if name != key]
        keys.insert(keys.index(earlier) + 1 if earlier in keys else 0, key)
        for name in keys:
            parent[name] = parent.pop(name)
