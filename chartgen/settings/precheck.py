"""Accept valid data quickly, without the jsonschema library, which is slow to import.

`certainly_valid` checks data against a JSON Schema. False only means "not sure", as for an unknown
keyword, and the caller then asks jsonschema. A property test checks that the two agree.
"""

import re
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
# These keywords either check nothing by themselves, or are checked by `_properties_are_valid`.
_SKIPPED = ("description", "title", "if", "properties", "patternProperties", "additionalProperties")


def certainly_valid(value: Any, schema: Map) -> bool:
    if isinstance(value, dict) and not _properties_are_valid(value, schema):
        return False
    for keyword, rule in schema.items():
        if keyword not in _SKIPPED and not _passes(keyword, rule, value, schema):
            return False
    return True


def matches(pattern: str, text: str) -> bool:
    """Match a schema's pattern as Helm does.

    Python's `$` would let a final newline through; Helm's does not.
    """
    if pattern.endswith("$"):
        pattern = pattern[:-1] + r"\Z"
    return re.search(pattern, text) is not None


def _properties_are_valid(value: dict[Any, Any], schema: Map) -> bool:
    for key, item in value.items():
        if not isinstance(key, str):
            return False
        patterns = schema.get("patternProperties", {})
        rules = [rule for pattern, rule in patterns.items() if re.search(pattern, key)]
        if key in schema.get("properties", ()):
            rules.append(schema["properties"][key])
        for rule in rules or [schema.get("additionalProperties", {})]:
            if rule is False or not certainly_valid(item, rule):
                return False
    return True


def _passes(keyword: str, rule: Any, value: Any, schema: Map) -> bool:
    """Say whether a value certainly satisfies one keyword. An unknown keyword gives False."""
    is_text, is_list = isinstance(value, str), isinstance(value, list)
    match keyword:
        case "type":
            names = [rule] if isinstance(rule, str) else rule
            return any(type(value) in _TYPES[name] for name in names)
        case "enum":
            return (is_text or value is None) and value in rule
        case "required":
            return not isinstance(value, dict) or all(key in value for key in rule)
        case "items":
            return not is_list or all(certainly_valid(item, rule) for item in value)
        case "minItems":
            return not is_list or len(value) >= rule
        case "uniqueItems":
            if not is_list:
                return True
            texts = {item for item in value if isinstance(item, str)}
            return len(texts) == len(value)
        case "minLength":
            return not is_text or len(value) >= rule
        case "maxLength":
            return not is_text or len(value) <= rule
        case "pattern":
            return not is_text or matches(rule, value)
        case "minimum":
            return not isinstance(value, int | float) or value >= rule
        case "maximum":
            return not isinstance(value, int | float) or value <= rule
        # chartgen's schemas use `then` and `not` only for strings, so leave the rest to jsonschema.
        case "then":
            if schema["if"] != {"type": "string"}:
                return False
            return not is_text or certainly_valid(value, rule)
        case "not":
            if rule.get("type") != "string":
                return False
            return not is_text or not matches(rule.get("pattern", ""), value)
    return False
