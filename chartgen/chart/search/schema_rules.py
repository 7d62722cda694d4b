"""Ask a chart's values.schema.json what it allows at one path, so that made-up values pass."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

from chartgen.tree.paths import KeyPath, Map, canonical, dig

_DEEPEST_INCLUSION = 8


class SchemaRules:
    """The schema's rules for single values. Rules that tie several together are left to Helm."""

    def __init__(self, schema: Any) -> None:
        self._root = schema if isinstance(schema, dict) else {}
        self.at = cache(self._at)
        self._is_valid = cache(self._validate)

    def allows(self, path: KeyPath, value: Any) -> bool:
        """Say whether the schema accepts a value at a path. None stands for removing the key."""
        if not self._root or str(path[0]).startswith("@"):  # Keys with @ are not chart values.
            return True
        if value is None:
            parents = self.at(path[:-1])
            return all(path[-1] not in _as_list(parent, "required") for parent in parents)
        if any(self._forbids_key(path[:end]) for end in range(1, len(path) + 1)):
            return False
        return not self.at(path) or self._is_valid(path, canonical(value))

    def _validate(self, path: KeyPath, value: str) -> bool:
        from jsonschema import Draft7Validator, exceptions
        from referencing import Registry
        from referencing.exceptions import Unresolvable

        validator = Draft7Validator(self._root, registry=Registry())
        try:
            return all(
                validator.evolve(schema=each).is_valid(json.loads(value)) for each in self.at(path)
            )
        except (Unresolvable, exceptions.UnknownType, TypeError, ValueError, AttributeError):
            return True  # jsonschema cannot use this schema, so leave the check to Helm.

    def keyword_values(self, path: KeyPath, keyword: str) -> list[Any]:
        """Collect the values of a keyword, such as `enum` or `type`, from every alternative."""
        values = []
        for schema in self.at(path):
            for part in self._parts(schema, ("anyOf", "oneOf")):
                values += _as_list(part, keyword)
        return values

    def _at(self, path: KeyPath) -> list[Map]:
        """List the schemas that apply to the value at a path."""
        if not path:
            return list(self._parts(self._root))
        step = path[-1]
        schemas: list[Map] = []
        for parent in self.at(path[:-1]):
            if isinstance(step, int):
                child = parent.get("items")
            else:
                child = dig(parent, "properties", step) or parent.get("additionalProperties")
            schemas += self._parts(child)
        return schemas

    def _forbids_key(self, path: KeyPath) -> bool:
        for parent in self.at(path[:-1]):
            is_closed = parent.get("additionalProperties") is False
            if not is_closed or "patternProperties" in parent:
                continue
            if path[-1] not in parent.get("properties", ()):
                return True
        return False

    def _parts(self, schema: Any, also: tuple[str, ...] = (), depth: int = 0) -> Iterator[Map]:
        """List a schema and those that it includes by `$ref`, `allOf` or the keywords in `also`."""
        if not isinstance(schema, dict) or depth >= _DEEPEST_INCLUSION:
            return
        yield schema
        included = []
        for keyword in ("allOf", *also):
            included += _as_list(schema, keyword)
        if str(schema.get("$ref")).startswith("#/"):
            included.append(dig(self._root, *schema["$ref"].split("/")[1:]))
        for part in included:
            yield from self._parts(part, also, depth + 1)


def _as_list(schema: Map, keyword: str) -> list[Any]:
    value = schema.get(keyword)
    if value is None:
        return []
    return value if isinstance(value, list) else [value]
