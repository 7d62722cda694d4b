"""Ask a chart's values.schema.json about one value."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

from chartgen.tree.paths import KeyPath, Map, canonical, dig

_DEEPEST = 8


class SchemaRules:
    """Rules that tie several values together are left to Helm."""

    def __init__(self, schema: Any) -> None:
        self._root = schema if isinstance(schema, dict) else {}
        self.at = cache(self._at)
        self._is_valid = cache(self._validate)

    def allows(self, path: KeyPath, value: Any) -> bool:
        if not self._root or str(path[0]).startswith("@"):
            return True
        if value is None:
            return all(
                path[-1] not in self._listed(each, "required") for each in self.at(path[:-1])
            )
        is_open = not any(self._is_closed_to(path[:end]) for end in range(1, len(path) + 1))
        return is_open and (not self.at(path) or self._is_valid(path, canonical(value)))

    def _validate(self, path: KeyPath, value: str) -> bool:
        from jsonschema import Draft7Validator, exceptions
        from referencing import Registry
        from referencing.exceptions import Unresolvable

        whole = Draft7Validator(self._root, registry=Registry())
        try:
            return all(
                whole.evolve(schema=each).is_valid(json.loads(value)) for each in self.at(path)
            )
        except (Unresolvable, exceptions.UnknownType, TypeError, ValueError, AttributeError):
            return True  # Helm may understand this schema better.

    def said(self, path: KeyPath, keyword: str) -> list[Any]:
        """Collect what a keyword, such as `enum` or `type`, says of a value in any alternative."""
        parts = (part for each in self.at(path) for part in self._parts(each, ("anyOf", "oneOf")))
        return [value for part in parts for value in self._listed(part, keyword)]

    def _at(self, path: KeyPath) -> list[Map]:
        if not path:
            return list(self._parts(self._root))
        step = path[-1]
        inner = (
            each.get("items")
            if isinstance(step, int)
            else dig(each, "properties", step) or each.get("additionalProperties")
            for each in self.at(path[:-1])
        )
        return [part for each in inner for part in self._parts(each)]

    def _is_closed_to(self, path: KeyPath) -> bool:
        return any(
            each.get("additionalProperties") is False
            and "patternProperties" not in each
            and path[-1] not in each.get("properties", ())
            for each in self.at(path[:-1])
        )

    def _parts(self, schema: Any, also: tuple[str, ...] = (), depth: int = 0) -> Iterator[Map]:
        """List a schema and those that it refers to."""
        if isinstance(schema, dict) and depth < _DEEPEST:
            yield schema
            inner = [each for key in ("allOf", *also) for each in self._listed(schema, key)]
            if str(schema.get("$ref")).startswith("#/"):
                inner.append(dig(self._root, *schema["$ref"].split("/")[1:]))
            for each in inner:
                yield from self._parts(each, also, depth + 1)

    @staticmethod
    def _listed(schema: Map, keyword: str) -> list[Any]:
        value = schema.get(keyword)
        return [] if value is None else value if isinstance(value, list) else [value]
