"""What an expression in a template stands for, in terms of the chart's values."""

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
    """The value at a path. With `is_converted`, it has been through a function."""

    path: KeyPath
    is_converted: bool = False
    is_yaml: bool = False
    indent: int | None = None


@dataclass(frozen=True, eq=False)
class Opaque:
    """Something of which no more is known than when it is true."""

    when: Condition = UNKNOWN
    is_flag: bool = False


@dataclass(frozen=True, eq=False)
class Length:
    of: "Symbol"


@dataclass(frozen=True, eq=False)
class Dict:
    """A map that the template made. For any other key, it has those of `below`, in order."""

    items: dict[str, "Symbol"]
    below: list["Symbol"]


@dataclass(frozen=True, eq=False)
class List:
    """A list that the template made. Each item is in it under a condition."""

    items: tuple[tuple[Condition, "Symbol"], ...]


@dataclass(frozen=True, eq=False)
class OneOf:
    """The option whose condition holds, or nothing. A helper's output is of this kind too."""

    options: tuple[tuple[Condition, "Symbol"], ...]


Symbol = Constant | Value | Opaque | Length | Dict | List | OneOf
NOTHING, ANYTHING = Constant(None), Opaque()


def flag(condition: Condition) -> Symbol:
    return Constant(condition == TRUE) if condition in (TRUE, FALSE) else Opaque(condition, True)


def one_of(options: Iterable[tuple[Condition, Symbol]]) -> Symbol:
    grouped: dict[Symbol, list[Condition]] = {}
    for outer, symbol in options:
        for inner, each in options_of(symbol):
            if each != NOTHING and (when := all_of([outer, inner])) != FALSE:
                grouped.setdefault(each, []).append(when)
    kept = tuple((any_of(whens), each) for each, whens in grouped.items())[:_MOST_OPTIONS]
    if len(kept) == 1 and kept[0][0] == TRUE:
        return kept[0][1]
    return OneOf(kept) if kept else NOTHING


def either(condition: Condition, then: Symbol, otherwise: Symbol) -> Symbol:
    return one_of([(condition, then), (negated(condition), otherwise)])


def options_of(symbol: Symbol) -> Iterable[tuple[Condition, Symbol]]:
    return symbol.options if isinstance(symbol, OneOf) else [(TRUE, symbol)]


def each_option(symbol: Symbol, change: Callable[[Symbol], Symbol]) -> Symbol:
    if isinstance(symbol, OneOf):
        return one_of((when, change(each)) for when, each in symbol.options)
    return change(symbol)


def field_of(symbol: Symbol, key: str | int) -> Symbol:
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
    """Give the first that is not empty, or else the last."""
    result = symbols[-1] if symbols else NOTHING
    for each in reversed(symbols[:-1]):
        result = either(truth(each), each, result)
    return result


def truth(symbol: Symbol) -> Condition:
    return passes(symbol, "filled")


def passes(symbol: Symbol, check: str, operand: Any = None) -> Condition:
    """Give the condition under which a symbol passes one of the checks in `logic`."""
    test = Test((), check, operand)
    match symbol:
        case Constant(value):
            return constant(test.accepts(value))
        case Value(_, True) if check == "present":
            return TRUE
        case Value(path):
            return Test(path, check, operand)
        case OneOf(options) if test.accepts(None) or (check, operand) == ("equals", ""):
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
        case Opaque(when, True) if check == "equals":
            return any_of(
                [
                    all_of([when, constant(test.accepts(True))]),
                    all_of([negated(when), constant(test.accepts(False))]),
                ]
            )
        case Opaque(when) if check == "filled" or (check, operand) == ("equals", ""):
            return when if check == "filled" else negated(when)
    return TRUE if check == "present" else UNKNOWN


def values_in(symbol: Symbol) -> Iterator[Value]:
    """List the values that a symbol may be, or that it was merged from."""
    for _, each in options_of(symbol):
        if isinstance(each, Value):
            yield each
        elif isinstance(each, Dict):
            yield from (value for part in each.below for value in values_in(part))


def _length_passes(of: Symbol, check: str, number: Any) -> Condition:
    def longer_than(length: float) -> Condition:
        return TRUE if length < 0 else truth(of) if length < 1 else passes(of, "above", length)

    if check in ("filled", "above"):
        return longer_than(number or 0)
    if check == "equals" and isinstance(number, int):
        return all_of([longer_than(number - 1), negated(longer_than(number))])
    return TRUE if check == "present" else UNKNOWN
