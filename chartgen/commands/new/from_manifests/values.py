"""Collect the values of a chart that `new --from` builds, for values.yaml and its schema.

Moving a field into the values keeps its content as the default: `replicas: 3` becomes
`replicas: {{ .Values.replicaCount | int }}`, and values.yaml gets `replicaCount: 3`. The piece of
Go template that stays in the manifest is called a template node.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from chartgen.commands.new.from_manifests.nodes import (
    Action,
    Block,
    Entries,
    Guarded,
    ValuePath,
    action,
    extended,
    lookup,
)
from chartgen.commands.new.from_manifests.yaml_text import NO_VALUE, data_lines, needs_no_escapes
from chartgen.tree.paths import Map, dig, ensure, leaves

TEXT: Map = {"type": "string"}
FLAG: Map = {"type": "boolean"}
COUNT: Map = {"type": "integer", "minimum": 0}
_LEFT_UNQUOTED_BY_TO_YAML = ("=", "<<")
_LARGEST_EXACT = 2**53  # Helm reads every number in the values as a float.


class Value(NamedTuple):
    default: Any
    about: str
    schema: Map
    is_set: bool = True  # If not, values.yaml shows the default as a comment.


class Values:
    """Collects a chart's values.

    A method with `parent` and `key` moves that field into the value at `path`, and leaves a
    template node in its place. It does nothing if the field cannot pass through Helm's values.
    """

    def __init__(self, chart: str, app_name: str = "") -> None:
        self.chart = chart  # The chart's name, which prefixes the names of its helpers.
        self.app_name = app_name  # The only workload's name, which the values can override.
        self._tree: Map = {}
        self._about: dict[ValuePath, str] = {}
        self._closed: set[ValuePath] = set()
        self._rules: dict[ValuePath, Map] = {}

    def add(
        self, path: ValuePath, default: Any, about: str, schema: Map, *, is_set: bool = True
    ) -> str:
        """Add a value, and return the expression that reads it."""
        ensure(self._tree, *path[:-1])[path[-1]] = Value(default, about, schema, is_set)
        return lookup(path)

    def describe(self, path: ValuePath, about: str, *, is_closed: bool = False) -> None:
        """Set the comment on a map of values. `is_closed` makes the schema require its keys."""
        self._about[path] = about
        if is_closed:
            self._closed.add(path)

    def list_schema(self, field: str) -> Map:
        """Return the schema for a list field: maps as items, except in `args` and `hostnames`."""
        is_loose = field in ("args", "hostnames")
        return {"type": "array"} if is_loose else {"type": "array", "items": {"type": "object"}}

    def has(self, path: ValuePath) -> bool:
        return dig(self._tree, *path) is not None

    def open_group(self, path: ValuePath, rule: Map) -> None:
        """Let a map of values accept further keys. `rule` is merged into that map's schema."""
        ensure(self._tree, *path)
        self._rules[path] = rule

    def scalar(self, parent: Any, key: str, path: ValuePath, about: str) -> None:
        """Move a string or an integer, if the object has it."""
        value = dig(parent, key)
        if type(value) in (str, int) and is_portable(value):
            parent[key] = self._printed(self.add(path, value, about, _schema_of(value)), value)

    def long_text(self, parent: Map, key: str, path: ValuePath, about: str) -> None:
        """Move a string that may have several lines, and spaces at their ends."""
        if isinstance(text := parent.get(key), str) and NO_VALUE not in text:
            parent[key] = self._printed(self.add(path, text, about, TEXT), text)

    def optional_scalar(
        self, parent: Map, key: str, path: ValuePath, about: str, example: Any
    ) -> None:
        """Move a scalar, or add an unset value if there is none. Even 0 and "" can then be set."""
        if key in parent:
            self.scalar(parent, key, path, about)
            return
        expression = self.add(path, example, about, _schema_of(example), is_set=False)
        guard = f'if hasKey {lookup(path[:-1])} "{path[-1]}"'
        parent[key] = Guarded(guard, self._printed(expression, example))

    def optional_text(self, parent: Map, key: str, path: ValuePath, about: str) -> None:
        """Move a string, or add an empty value that renders nothing."""
        if parent.get(key) is not None:
            self.scalar(parent, key, path, about)
        else:
            parent[key] = Guarded(f"with {self.add(path, '', about, TEXT)}", action(". | quote"))

    def collection(
        self, parent: Map, key: str, path: ValuePath, about: str, empty: Map | list[Any]
    ) -> None:
        """Move a whole map or list, or add an empty value if there is none."""
        if parent.get(key, empty) is None:
            del parent[key]
        value = parent.get(key, empty)
        if type(value) is not type(empty) or not is_portable(value):
            return
        schema = {"type": "object"} if isinstance(value, dict) else self.list_schema(key)
        expression = self.add(path, value, about, schema)
        if key in parent and not value:
            parent[key] = Block(f"toYaml {expression}")  # The input's empty field is rendered too.
        else:
            parent[key] = Guarded(f"with {expression}", Block("toYaml ."))

    def extendable(
        self, parent: Map, key: str, path: ValuePath, about: str, empty: Map | list[Any]
    ) -> None:
        """Move a map or list. Entries that cannot be values stay, and the value adds to them."""
        value = parent.get(key) or empty
        if is_portable(value):
            self.collection(parent, key, path, about, empty)
        elif isinstance(value, list):
            self.additions(parent, key, path, f"{about} They add to those in the template.")
        elif isinstance(value, dict):
            movable = {name: entry for name, entry in value.items() if is_portable({name: entry})}
            fixed = {name: entry for name, entry in value.items() if name not in movable}
            schema = {"type": "object", **without_names(filter(None, fixed))}
            more = Guarded(f"with {self.add(path, movable, about, schema)}", Entries("toYaml ."))
            parent[key] = {**fixed, f"more {key}": more}

    def additions(self, parent: Map, key: str, path: ValuePath, about: str) -> None:
        """Add a value whose items are appended to the list `parent[key]`."""
        if isinstance(parent.get(key), list | None):
            expression = self.add(path, [], about, self.list_schema(key))
            if parent.get(key) is None:
                parent[key] = Guarded(f"with {expression}", Block("toYaml ."))
            else:
                more = Guarded(f"with {expression}", Entries("toYaml ."))
                parent[key] = extended(parent[key], [more], expression)

    def rows(self, path: ValuePath = ()) -> Iterator[tuple[str, str]]:
        """List each value's key and description for the README. All of `env` is one entry."""
        node, about = dig(self._tree, *path), self._about.get(path, "")
        if isinstance(node, Value):
            yield ".".join(path), f"{about} {node.about}".lstrip()
        elif path in self._rules and path[-1] == "env":
            yield ".".join((*path, "NAME")), about
        else:
            for key in node:
                yield from self.rows((*path, key))

    def text(self) -> str:
        """Write values.yaml."""
        sections = ["".join(self._lines((key,), node)) for key, node in self._tree.items()]
        return "\n".join(sections)

    def schema(self) -> Map:
        schema = self._schema((), self._tree)
        # Allow the two keys that a parent chart passes to its subcharts.
        schema["properties"] = {"global": {}, "enabled": FLAG, **schema["properties"]}
        return schema

    def _printed(self, expression: str, value: str | int) -> Action:
        # Without `int`, Helm would print a large number as 1e+06.
        return action(f"{expression} | {'quote' if isinstance(value, str) else 'int'}")

    def _lines(self, path: ValuePath, node: Any) -> Iterator[str]:
        indent = 2 * (len(path) - 1)
        pad = " " * indent
        about = self._about.get(path, "")
        if isinstance(node, Value):
            comment_sign = "" if node.is_set else "# "
            # `# --` starts a description for helm-docs. A commented-out value gets none, since
            # helm-docs would attach it to another value.
            comment = " ".join(f"{about} {node.about}".split())
            yield f"{pad}# {'-- ' if node.is_set else ''}{comment}\n"
            for line in data_lines({path[-1]: node.default}, indent):
                yield f"{pad}{comment_sign}{line[indent:]}\n" if line else "\n"
            return
        (head,) = data_lines({path[-1]: {}}, indent)
        is_empty = all(isinstance(child, Value) and not child.is_set for child in node.values())
        if about or is_empty:
            yield f"{pad}# {'-- ' if is_empty else ''}{about}\n"
        yield f"{head}\n" if is_empty else f"{head.removesuffix(' {}')}\n"
        for key, child in node.items():
            yield from self._lines((*path, key), child)

    def _schema(self, path: ValuePath, node: Any) -> Map:
        if isinstance(node, Value):
            return node.schema
        properties = {key: self._schema((*path, key), child) for key, child in node.items()}
        schema: Map = {"type": "object", "properties": properties}
        schema["additionalProperties"] = False
        if path in self._closed and node:
            schema["required"] = [*node]
        return schema | self._rules.get(path, {})


def without_names(names: Iterable[str]) -> Map:
    """Return a schema rule that forbids these keys in a map, because the template prints them."""
    listed = list(dict.fromkeys(names))
    return {"propertyNames": {"not": {"enum": listed}}} if listed else {}


def is_portable(data: Any) -> bool:
    """Say whether data has no template node, and survives Helm's values and `toYaml` unchanged."""
    for path, leaf in leaves(data):
        for part in (*path, leaf):
            if not _is_portable_part(part):
                return False
    return True


def _is_portable_part(part: Any) -> bool:
    if isinstance(part, str):
        return needs_no_escapes(part) and part not in _LEFT_UNQUOTED_BY_TO_YAML
    if isinstance(part, int | float):
        return abs(part) < _LARGEST_EXACT
    # Anything else is a null, which Helm deletes, or a template node.
    return isinstance(part, dict | list)


def _schema_of(value: str | int) -> Map:
    return TEXT if isinstance(value, str) else COUNT
