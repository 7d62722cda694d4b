"""Represent a template's conditions as data, so that values can be found which meet them.

A condition is a test of one value, or several conditions joined by "all" or "any". For example,
`if and .Values.a (eq .Values.b "x")` becomes `all_of([Test(("a",)), Test(("b",), "equals", "x")])`.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from chartgen.chart.search.versions import satisfies
from chartgen.tree.paths import KeyPath

_MOST_TESTS = 120  # In one condition. Further parts count as unknown, to keep the search quick.
_KINDS = {str: "string", dict: "map", list: "slice", bool: "bool", type(None): "invalid"}


def as_text(value: Any) -> str:
    """Write a scalar as a template prints it."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _size(value: Any) -> float:
    try:
        return len(value) if isinstance(value, dict | list) else float(value or 0)
    except ValueError:
        return 0


# Each check takes the value and the test's operand. "filled" means true to a template's `if`.
CHECKS: dict[str, Callable[[Any, Any], bool]] = {
    "filled": lambda value, _: bool(value),
    "present": lambda value, _: value is not None,
    "equals": lambda value, other: (
        value is not None and as_text(value).lower() == as_text(other).lower()
    ),
    "above": lambda value, number: _size(value) > number,
    "kind": lambda value, kind: _KINDS.get(type(value), "float64") == kind,
    "version": lambda value, constraint: satisfies(as_text(value), constraint),
    "contains": lambda value, part: isinstance(value, str) and part in value,
    "starts": lambda value, part: isinstance(value, str) and value.startswith(part),
    "ends": lambda value, part: isinstance(value, str) and value.endswith(part),
    "within": lambda value, whole: isinstance(value, str) and value in whole,
    "holds": lambda value, item: isinstance(value, list) and item in value,
}


@dataclass(frozen=True)
class Test:
    """The condition that the value at `path` passes one of the CHECKS."""

    path: KeyPath
    check: str = "filled"
    operand: Any = None
    wanted: bool = True  # False if the value must fail the check.

    def accepts(self, value: Any) -> bool:
        return CHECKS[self.check](value, self.operand) == self.wanted


@dataclass(frozen=True)
class Junction:
    """The condition that all of `parts` hold, or any of them. `size` counts the tests in it."""

    needs_all: bool
    parts: tuple["Condition", ...]
    size: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Unknown:
    """A condition that only Helm can decide."""


Condition = Test | Junction | Unknown
# "All" of no parts is true, and "any" of no parts is false.
TRUE, FALSE, UNKNOWN = Junction(True, ()), Junction(False, ()), Unknown()


def constant(holds: object) -> Condition:
    return TRUE if holds else FALSE


def all_of(parts: Iterable[Condition]) -> Condition:
    return _joined(True, parts)


def any_of(parts: Iterable[Condition]) -> Condition:
    return _joined(False, parts)


def negated(condition: Condition) -> Condition:
    if isinstance(condition, Test):
        return Test(condition.path, condition.check, condition.operand, not condition.wanted)
    if isinstance(condition, Unknown):
        return condition
    if not condition.parts:
        return constant(not condition.needs_all)
    return Junction(not condition.needs_all, tuple(map(negated, condition.parts)), condition.size)


def size_of(condition: Condition) -> int:
    """Count the tests in a condition."""
    return condition.size if isinstance(condition, Junction) else 1


def tests_in(condition: Condition) -> Iterator[Test]:
    if isinstance(condition, Test):
        yield condition
    elif isinstance(condition, Junction):
        for part in condition.parts:
            yield from tests_in(part)


def outcome(condition: Condition, value_at: Callable[[KeyPath], Any]) -> bool | None:
    """Say whether a condition holds for some values, or return None if that is unknown."""
    if isinstance(condition, Test):
        return condition.accepts(value_at(condition.path))
    if isinstance(condition, Unknown):
        return None
    result: bool | None = condition.needs_all
    for part in condition.parts:
        holds = outcome(part, value_at)
        if holds is None:
            result = None
        elif holds != condition.needs_all:
            return holds
    return result


def _joined(needs_all: bool, parts: Iterable[Condition]) -> Condition:
    """Join conditions and simplify the result. Parts beyond the size limit become UNKNOWN."""
    flat: dict[Condition, None] = {}
    for part in parts:
        if isinstance(part, Junction) and part.needs_all == needs_all:
            flat.update(dict.fromkeys(part.parts))
        elif isinstance(part, Junction) and not part.parts:
            return part
        else:
            flat[part] = None
    if len(flat) < 2:
        return next(iter(flat), constant(needs_all))
    if any(isinstance(part, Test) and negated(part) in flat for part in flat):
        return constant(not needs_all)
    kept, size = [], 0
    for part in flat:
        fits = size + size_of(part) <= _MOST_TESTS
        kept.append(part if fits else UNKNOWN)
        size += size_of(kept[-1])
    return Junction(needs_all, tuple(dict.fromkeys(kept)), size)
