"""Check data against a schema with jsonschema, and say what is wrong in the user's terms."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from jsonschema import Draft7Validator, ValidationError, validators

from chartgen.diagnostics import suggest
from chartgen.settings.precheck import matches
from chartgen.tree.paths import KeyPath, Map

_TYPE_NAMES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "a map",
}
_LISTED_KEYS = re.compile(r"\^\(([-A-Za-z0-9|]+)\)\$")  # A pattern such as ^(amd|nvidia)$.


class Problem(NamedTuple):
    path: KeyPath
    problem: str
    remedy: str


def first_problem(data: Any, schema: Map) -> Problem | None:
    """Find the problem to report first, if there is one.

    An unknown key comes first, because a misspelt key also leaves a required one missing.
    """
    errors = list(_Validator(schema).iter_errors(data))
    if not errors:
        return None
    return _explain(min(errors, key=lambda error: error.validator != "additionalProperties"))


def _check_pattern(_: Any, pattern: str, value: Any, __: Any) -> Iterator[ValidationError]:
    """Check the keyword `pattern` as Helm does, in place of jsonschema's own check."""
    if isinstance(value, str) and not matches(pattern, value):
        yield ValidationError("does not match")


_Validator = validators.extend(Draft7Validator, {"pattern": _check_pattern})  # type: ignore[no-untyped-call]


def _explain(error: ValidationError) -> Problem:
    path = tuple(error.absolute_path)
    value: Any = error.instance
    rule: Any = error.validator_value
    schema: Any = error.schema
    shown = _abridged_json(value)
    match error.validator:
        case "additionalProperties":
            return _unknown_key(path, value, schema)
        case "enum":
            allowed = [str(option) for option in rule if option]
            return Problem(path, f"{shown} is not allowed here", suggest(str(value), allowed))
        case "type":
            return _wrong_type(path, value, [rule] if isinstance(rule, str) else rule)
        case "required":
            missing = next(key for key in rule if key not in value)
            return Problem(path, f"the key '{missing}' is missing", "Add it.")
        case "pattern" | "not":
            return Problem(path, f"{shown} is not valid here", f"Give {schema['title']}.")
        case "minimum":
            return Problem(path, f"{shown} is too small", f"Give {rule} or more.")
        case "maximum":
            return Problem(path, f"{shown} is too large", f"Give {rule} or less.")
        case "maxLength":
            return Problem(path, f"{shown} is too long", f"Give at most {rule} characters.")
        case "minItems" | "minLength":
            return Problem(path, "this cannot be empty", "Give a value, or remove the key.")
        case "uniqueItems":
            return Problem(path, f"{shown} repeats an entry", "Remove the duplicate.")
    return Problem(path, error.message, "")


def _unknown_key(path: KeyPath, value: Map, schema: Map) -> Problem:
    known_keys = list(schema.get("properties", ()))
    patterns = schema.get("patternProperties", ())
    unlisted = (key for key in value if key not in known_keys)
    key = next(key for key in unlisted if not any(re.search(pattern, key) for pattern in patterns))
    remedy = ""
    for pattern in patterns:
        if listed := _LISTED_KEYS.fullmatch(pattern):
            known_keys += listed[1].split("|")
        elif "hugepages" in pattern:
            remedy = " Hugepages (hugepages-2Mi) and extended resources (example.com/x) also work."
    if not known_keys:
        return Problem((*path, key), f"'{key}' is not allowed as a key", "Use letters and digits.")
    return Problem((*path, key), f"unknown key '{key}'", suggest(key, known_keys) + remedy)


def _wrong_type(path: KeyPath, value: Any, types: list[str]) -> Problem:
    wanted = " or ".join(_TYPE_NAMES[name] for name in types if name != "null")
    remedy = f"Give {wanted}."
    if value is None and path and isinstance(path[-1], int):
        remedy = "--set replaces a whole list, so give every entry from [0] on."
    elif types[0] == "string" and "integer" not in types and isinstance(value, int | float):
        remedy = "Put it in quotes, or use --set-string."
    elif "integer" in types and isinstance(value, float):
        remedy = "Give a whole number. For part of a GPU, use a MIG or time-sliced resourceName."
    elif "integer" in types and isinstance(value, str) and value.isdigit():
        remedy = "Remove the quotes."
    return Problem(path, f"expected {wanted}, got {_abridged_json(value)}", remedy)


def _abridged_json(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=repr)
    return text if len(text) <= 80 else text[:77] + "..."
