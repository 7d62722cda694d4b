"""Recognise valid values without importing jsonschema, which takes longer than a whole render.

This only ever says "certainly valid". Anything else, and any keyword that it does not know,
goes to jsonschema. A property test holds the two equal.
"""

import re
from collections.abc import Callable
from typing import Any

from chartgen.tree.paths import Map

_TYPES: dict[str, tuple[type, ...]] = {
    "null": (type(None),),
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
    "string": (str,),
    "array": (list,),
    "object": (dict,),
}
# These check nothing by themselves, or are checked together in `_members`.
_PASSIVE = ("description", "title", "if", "properties", "patternProperties", "additionalProperties")


def certainly_valid(value: Any, schema: Map) -> bool:
    return _members(value, schema) and all(
        keyword in _PASSIVE or (keyword in _CHECKS and _CHECKS[keyword](value, rule, schema))
        for keyword, rule in schema.items()
    )


def matches(pattern: str, text: str) -> bool:
    """Match a schema's pattern as Helm does.

    Python's `$` would let a final newline through; Helm's does not.
    """
    return re.search(pattern[:-1] + r"\Z" if pattern.endswith("$") else pattern, text) is not None


def _members(value: Any, schema: Map) -> bool:
    for key, item in value.items() if isinstance(value, dict) else ():
        if not isinstance(key, str):
            return False
        rules = [
            rule for p, rule in schema.get("patternProperties", {}).items() if re.search(p, key)
        ]
        if key in schema.get("properties", ()):
            rules.append(schema["properties"][key])
        for rule in rules or [schema.get("additionalProperties", {})]:
            if rule is False or not certainly_valid(item, rule):
                return False
    return True


def _type(value: Any, names: str | list[str], _: Map) -> bool:
    return any(type(value) in _TYPES[n] for n in ([names] if isinstance(names, str) else names))


_CHECKS: dict[str, Callable[[Any, Any, Map], bool]] = {
    "type": _type,
    "enum": lambda v, words, _: isinstance(v, str | None) and v in words,
    "required": lambda v, keys, _: not isinstance(v, dict) or all(key in v for key in keys),
    "items": lambda v, rule, _: not isinstance(v, list) or all(certainly_valid(i, rule) for i in v),
    "minItems": lambda v, least, _: not isinstance(v, list) or len(v) >= least,
    "uniqueItems": lambda v, _, __: (
        not isinstance(v, list) or len({each for each in v if isinstance(each, str)}) == len(v)
    ),
    "minLength": lambda v, least, _: not isinstance(v, str) or len(v) >= least,
    "maxLength": lambda v, most, _: not isinstance(v, str) or len(v) <= most,
    "pattern": lambda v, pattern, _: not isinstance(v, str) or matches(pattern, v),
    "minimum": lambda v, least, _: not isinstance(v, int | float) or v >= least,
    "maximum": lambda v, most, _: not isinstance(v, int | float) or v <= most,
    # The schemas use these two only to say something about text.
    "then": lambda v, rule, s: (
        s["if"] == {"type": "string"} and (not isinstance(v, str) or certainly_valid(v, rule))
    ),
    "not": lambda v, rule, _: (
        rule.get("type") == "string"
        and not (isinstance(v, str) and matches(rule.get("pattern", ""), v))
    ),
}
