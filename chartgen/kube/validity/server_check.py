"""Walk through an object, and collect the reasons for which the API server would refuse it.

Each value is checked against its shape (its expected type), then against its field's format. Each
struct is then checked by the function that the `*_rules` modules have for its type.

The findings are for the user. What chartgen's own code needs of its input is in kube/shapes.py.
"""

import re
from collections.abc import Callable
from typing import Any

from chartgen.diagnostics import nearest
from chartgen.kube.quantities import UNIT
from chartgen.kube.validity import network_rules, other_rules, pod_rules, workload_rules
from chartgen.kube.validity.field_formats import FORMATS
from chartgen.kube.validity.formats import Format
from chartgen.kube.validity.problems import Problem, missing
from chartgen.kube.validity.table import Shape
from chartgen.tree.paths import KeyPath, Map

_RULES = pod_rules.RULES | workload_rules.RULES | network_rules.RULES | other_rules.RULES
# The server takes more than `parse_quantity`: a minus sign, no digits, or a long exponent.
_QUANTITY = re.compile(rf"\s*[-+]?(?=.)\d*\.?\d*({UNIT}|[eE][-+]?\d+)?\s*")
_BASE64 = re.compile(r"([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")
_NO_FORMATS: dict[str, Format] = {}


def _is_whole(value: Any, bits: int = 64) -> bool:
    is_whole = type(value) is int or (type(value) is float and value.is_integer())
    return is_whole and -(2 ** (bits - 1)) <= value < 2 ** (bits - 1)


def _is_quantity(value: Any) -> bool:
    if type(value) is str:
        return bool(_QUANTITY.fullmatch(value))
    return type(value) in (int, float)


def _is_base64(value: Any) -> bool:
    if type(value) is list:  # Go takes a list of bytes too.
        return all(each is None or _is_whole(each) for each in value)
    return type(value) is str and bool(_BASE64.fullmatch(re.sub("[\r\n]", "", value)))


# For each type of scalar: its test, and what a message calls it.
_SCALARS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "string": (lambda value: type(value) is str, "text"),
    "time": (lambda value: type(value) is str, "a time"),
    "boolean": (lambda value: type(value) is bool, "true or false"),
    "int32": (lambda value: _is_whole(value, 32), "a whole number"),
    "int64": (_is_whole, "a whole number"),
    "number": (lambda value: type(value) in (int, float), "a number"),
    "intOrString": (lambda value: type(value) is str or _is_whole(value), "a number or text"),
    "quantity": (_is_quantity, "a quantity, such as 500m or 1Gi"),
    "byte": (_is_base64, "text in base64"),
    "any": (lambda _: True, ""),
}
_TYPE_NAMES = {str: "text", bool: "true or false", int: "a number", float: "a number"}
_TYPE_NAMES |= {list: "a list", dict: "a map"}


class ServerCheck:
    """Collects the problems of one object.

    With `only_shapes` it skips formats, rules and required fields, so the object may be incomplete.
    """

    def __init__(self, *, only_shapes: bool) -> None:
        self.problems: list[Problem] = []
        self._only_shapes = only_shapes

    def check(
        self, value: Any, shape: Shape, path: KeyPath, value_format: Format | None = None
    ) -> bool:
        """Record a value's problems, and say whether it and its contents have the right types."""
        if shape.type == "struct":
            if type(value) is not dict:
                return self._wrong_type(value, "a map", path)
            return self._check_struct(value, shape, path)
        if shape.item is not None:
            return self._check_collection(value, shape, shape.item, path, value_format)
        has_type, wanted = _SCALARS[shape.type]
        if not has_type(value):
            return self._wrong_type(value, wanted, path)
        if shape.choices and value not in shape.choices:
            choices = ", ".join(map(str, shape.choices))
            self.problems.append(Problem(path, f"must be one of {choices}"))
        elif value_format:
            is_unset = value == "" and not isinstance(path[-1], int)
            if not is_unset and (complaint := value_format(value)):
                self.problems.append(Problem(path, complaint))
        return True

    def _check_collection(
        self, value: Any, shape: Shape, item: Shape, path: KeyPath, value_format: Format | None
    ) -> bool:
        wanted_type = list if shape.type == "list" else dict
        if type(value) is not wanted_type:
            return self._wrong_type(value, f"a {shape.type}", path)
        has_right_types = True
        entries = value.items() if isinstance(value, dict) else enumerate(value)
        for step, entry in entries:
            if entry is None and item.name:
                entry = {}  # The server reads null as an empty struct.
            if entry is not None:
                has_right_types &= self.check(entry, item, (*path, step), value_format)
        return has_right_types

    def _check_struct(self, value: Map, shape: Shape, path: KeyPath) -> bool:
        field_formats = _NO_FORMATS if self._only_shapes else FORMATS.get(shape.name, _NO_FORMATS)
        has_right_types = has_only_known_fields = True
        for key, entry in value.items():
            field_shape = shape.fields.get(key) or shape.item
            if field_shape is None:
                self.problems.append(_unknown_field(key, value, shape, path))
                has_only_known_fields = False
            elif entry is not None:
                has_right_types &= self.check(
                    entry, field_shape, (*path, key), field_formats.get(key)
                )
        # Skip the rules after an unknown field: if it is a misspelling, they would report the same
        # mistake again, as a missing field.
        if has_right_types and has_only_known_fields and not self._only_shapes:
            for key in shape.required:
                if value.get(key) is None or (shape.name and value[key] in ("", [])):
                    self.problems.append(missing(*path, key))
            if rule := _RULES.get(shape.name):
                self.problems += (problem.under(path) for problem in rule(value))
        return has_right_types

    def _wrong_type(self, value: Any, wanted: str, path: KeyPath) -> bool:
        """Record that a value has the wrong type, and return False."""
        found = _TYPE_NAMES.get(type(value), "")
        complaint = f"must be {wanted}"
        is_malformed_text = found == "text" and wanted.startswith(("a quantity", "text"))
        if not is_malformed_text:
            complaint += f", and is {found}"
        needs_quotes = wanted == "text" and type(value) in (bool, int, float)
        advice = "Put it in quotes." if needs_quotes else ""
        is_swapped = {wanted, found} in ({"text", "a map"}, {"text", "a list"})
        problem = Problem(path, complaint, "wrong-type", advice, is_text_for_collection=is_swapped)
        self.problems.append(problem._replace(wants_number=wanted.endswith("number")))
        return False


def _unknown_field(key: str, holder: Map, shape: Shape, path: KeyPath) -> Problem:
    """Report an unknown field, with the field that it belongs under or the name that was meant."""
    problem = Problem((*path, key), "is not a known field", "unknown-field", is_about_key=True)
    guess = nearest(key, shape.fields.keys() - holder.keys())
    parents = _likely_parents(key, holder, shape)
    if len(parents) == 1:
        parent = parents[0]
        if key in shape.fields[parent].fields or not guess:
            return problem._replace(advice=f"It belongs under {parent}.", belongs_under=parent)
    if guess:
        return problem._replace(advice=f"Did you mean {guess}?")
    return problem


def _likely_parents(key: str, holder: Map, shape: Shape) -> list[str]:
    """List the fields of a struct under which an unknown key could belong."""
    parents = [name for name, field_shape in shape.fields.items() if key in field_shape.fields]
    previous_field = None
    for name in holder:
        if name == key:
            break
        if name in shape.fields:
            previous_field = name
    if previous_field is not None and (
        previous_field in parents or shape.fields[previous_field].type == "map"
    ):
        return [previous_field]  # The key was probably not indented far enough.
    return parents
