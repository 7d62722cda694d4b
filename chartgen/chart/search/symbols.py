"""Describe what an expression in a template stands for, without knowing the chart's values.

Such a description is a symbol. `.Values.port` is a Value, `80` is a Constant, and
`.Values.port | default 80` is a OneOf with these two as its options, each under a condition.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from chartgen.chart.search.logic import (
    FALSE,
    TRUE,
    UNKNOWN,
    Condition,
    Test,
    all_of,
    any_of,
    constant,
    negated,
)
from chartgen.tree.paths import KeyPath

_MOST_OPTIONS = 16


@dataclass(frozen=True)
class Constant:
    value: Any  # A scalar.


@dataclass(frozen=True)
class Value:
    """The chart's value at a path, such as `.Values.a.b`."""

    path: KeyPath
    is_converted: bool = False  # It has been through a function.
    is_yaml: bool = False  # It has been through `toYaml` or `toJson`.
    indent: int | None = None  # The width given to `indent` or `nindent`, or -1 if unknown.


@dataclass(frozen=True, eq=False)
class Opaque:
    """An unknown result, which `if` takes as true under `when`. `is_flag` marks a boolean."""

    when: Condition = UNKNOWN
    is_flag: bool = False


@dataclass(frozen=True, eq=False)
class Length:
    of: "Symbol"


@dataclass(frozen=True, eq=False)
class Dict:
    """A map that the template made. A key that `items` lacks is looked up in `below`, in order."""

    items: dict[str, "Symbol"]
    below: list["Symbol"]


@dataclass(frozen=True, eq=False)
class List:
    """A list that the template made. Each item is in it under a condition."""

    items: tuple[tuple[Condition, "Symbol"], ...]


@dataclass(frozen=True, eq=False)
class OneOf:
    """One of several options: the symbol whose condition holds, or nil if no condition does.

    A helper's output is a `OneOf`.
    """

    options: tuple[tuple[Condition, "Symbol"], ...]


Symbol = Constant | Value | Opaque | Length | Dict | List | OneOf
NOTHING = Constant(None)  # Go's nil.
ANYTHING = Opaque()  # A result of which nothing is known.


def flag(condition: Condition) -> Symbol:
    """Return the boolean that is true under a condition."""
    return Constant(condition == TRUE) if condition in (TRUE, FALSE) else Opaque(condition, True)


def one_of(options: Iterable[tuple[Condition, Symbol]]) -> Symbol:
    """Join options into one symbol. Nested options are flattened, and equal ones merged."""
    grouped: dict[Symbol, list[Condition]] = {}
    for outer, symbol in options:
        for inner, option in options_of(symbol):
            if option == NOTHING:
                continue
            when = all_of([outer, inner])
            if when != FALSE:
                grouped.setdefault(option, []).append(when)
    kept = tuple((any_of(whens), option) for option, whens in grouped.items())[:_MOST_OPTIONS]
    if len(kept) == 1 and kept[0][0] == TRUE:
        return kept[0][1]
    return OneOf(kept) if kept else NOTHING


def either(condition: Condition, then: Symbol, otherwise: Symbol) -> Symbol:
    return one_of([(condition, then), (negated(condition), otherwise)])


def options_of(symbol: Symbol) -> Iterable[tuple[Condition, Symbol]]:
    """List what a symbol may be, each with its condition. Only a OneOf has several options."""
    return symbol.options if isinstance(symbol, OneOf) else [(TRUE, symbol)]


def each_option(symbol: Symbol, change: Callable[[Symbol], Symbol]) -> Symbol:
    """Apply a change to each symbol that this one may be."""
    if isinstance(symbol, OneOf):
        return one_of((when, change(each)) for when, each in symbol.options)
    return change(symbol)


def field_of(symbol: Symbol, key: str | int) -> Symbol:
    """Return the symbol for one key or index of a symbol."""
    match symbol:
        case Value(path):
            return Value((*path, key))
        case Dict(items) if key in items:
            return items[str(key)]
        case Dict(_, below):
            return first_filled([field_of(each, key) for each in below])
        case List(items) if isinstance(key, int) and key < len(items):
            return items[key][1]
        case OneOf():
            return each_option(symbol, lambda each: field_of(each, key))
        case Constant():
            return NOTHING
    return ANYTHING


def first_filled(symbols: list[Symbol]) -> Symbol:
    """Return the first symbol that is not empty, or else the last, as `or` does."""
    result = symbols[-1] if symbols else NOTHING
    for symbol in reversed(symbols[:-1]):
        result = either(truth(symbol), symbol, result)
    return result


def truth(symbol: Symbol) -> Condition:
    """Return the condition under which `if` takes a symbol as true."""
    return passes(symbol, "filled")


def passes(symbol: Symbol, check: str, operand: Any = None) -> Condition:
    """Return the condition under which a symbol passes one of the CHECKS in `logic`."""
    test = Test((), check, operand)
    match symbol:
        case Constant(value):
            return constant(test.accepts(value))
        case Value(is_converted=True) if check == "present":
            return TRUE
        case Value(path):
            return Test(path, check, operand)
        case OneOf(options) if test.accepts(None) or (check, operand) == ("equals", ""):
            # Nil passes this check, so it also holds if no option's condition does.
            return all_of(
                any_of([negated(when), passes(each, check, operand)]) for when, each in options
            )
        case OneOf(options):
            return any_of(all_of([when, passes(each, check, operand)]) for when, each in options)
        case Length(of):
            return _length_passes(of, check, operand)
        case Dict() | List() if check == "kind":
            return constant(test.accepts({} if isinstance(symbol, Dict) else []))
        case Dict(items, below) if check == "filled":
            present = (passes(each, "present") for each in items.values())
            return any_of([*present, *map(truth, below)])
        case List(items) if check == "filled":
            return any_of(when for when, _ in items)
        case List(items) if check == "holds":
            return any_of(all_of([when, passes(each, "equals", operand)]) for when, each in items)
        case Opaque(when, is_flag=True) if check == "equals":
            passes_as_true = all_of([when, constant(test.accepts(True))])
            passes_as_false = all_of([negated(when), constant(test.accepts(False))])
            return any_of([passes_as_true, passes_as_false])
        case Opaque(when) if check == "filled":
            return when
        case Opaque(when) if (check, operand) == ("equals", ""):
            return negated(when)
    return TRUE if check == "present" else UNKNOWN


def values_in(symbol: Symbol) -> Iterator[Value]:
    """List the values that a symbol may be, or that it was merged from."""
    for _, option in options_of(symbol):
        if isinstance(option, Value):
            yield option
        elif isinstance(option, Dict):
            for part in option.below:
                yield from values_in(part)


def _length_passes(of: Symbol, check: str, number: Any) -> Condition:
    def longer_than(length: float) -> Condition:
        if length < 0:
            return TRUE
        return truth(of) if length < 1 else passes(of, "above", length)

    if check in ("filled", "above"):
        return longer_than(number or 0)
    if check == "equals" and isinstance(number, int):
        return all_of([longer_than(number - 1), negated(longer_than(number))])
    return TRUE if check == "present" else UNKNOWN
