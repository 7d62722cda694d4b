"""Work out what a call of a template function returns, without knowing the chart's values.

This lets chartgen find the values that make an `if` true. Arguments and results are symbols, which
describe an expression. For example, the symbol for `default 80 .Values.port` has two options: that
value if it is not empty, and otherwise the constant 80.

The results need not be exact, since Helm later renders every set of values that they lead to. A
function that is not listed is assumed to pass its last argument through, as `quote`, `trim` and
`int` roughly do.
"""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from chartgen.chart.search.logic import (
    TRUE,
    UNKNOWN,
    Condition,
    Test,
    all_of,
    any_of,
    as_text,
    negated,
)
from chartgen.chart.search.symbols import (
    ANYTHING,
    NOTHING,
    Constant,
    Dict,
    Length,
    List,
    Opaque,
    Symbol,
    Value,
    each_option,
    either,
    field_of,
    first_filled,
    flag,
    one_of,
    options_of,
    passes,
    truth,
)
from chartgen.tree.paths import KeyPath

Defaults = Callable[[KeyPath], Any]
# For each function, the index of the argument that must not be nil, and that argument's type.
REQUIRED_ARGUMENTS = {
    **dict.fromkeys(
        (
            "b64enc",
            "b64dec",
            "trim",
            "trimAll",
            "trimPrefix",
            "trimSuffix",
            "upper",
            "lower",
            "title",
            "replace",
            "trunc",
            "contains",
            "hasPrefix",
            "hasSuffix",
            "indent",
            "nindent",
            "split",
            "splitList",
            "sha256sum",
            "semverCompare",
            "regexMatch",
            "regexFind",
            "base",
            "dir",
        ),
        (-1, "string"),
    ),
    **dict.fromkeys(("hasKey", "get", "keys", "omit", "pick", "set", "unset"), (0, "map")),
    **dict.fromkeys(("first", "last", "append", "without", "concat", "uniq"), (0, "list")),
    **dict.fromkeys(("tpl", "fromYaml"), (0, "string")),
    **dict.fromkeys(("len", "index", "deepCopy"), (0, "")),
}
# For each function, the likely type of its last argument. These functions also accept nil.
TYPE_HINTS = {
    **dict.fromkeys(("int", "int64", "float64", "add", "sub", "mul", "div"), "number"),
    **dict.fromkeys(("join", "has", "compact", "sortAlpha"), "list"),
    **dict.fromkeys(("merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite"), "map"),
}
_MOST_MERGED = 60
_GO_TYPES = {"map[string]interface {}": "map", "[]interface {}": "slice", "<nil>": "invalid"}
_TEXT_CHECKS = {
    "contains": "contains",
    "hasPrefix": "starts",
    "hasSuffix": "ends",
    "semverCompare": "version",
}
_PASS_FIRST_ARGUMENT = ("tpl", "omit", "pick", "unset", "keys", "values")
_EVALUATED_ON_CONSTANTS: dict[str, Callable[..., Any]] = {
    "lower": str.lower,
    "upper": str.upper,
    "title": str.title,
    "replace": lambda old, new, text: text.replace(old, new),
    "toString": as_text,
}


def call(name: str, arguments: list[Symbol], defaults: Defaults) -> Symbol:
    """Return the symbol for the result of a template function."""
    try:
        if name in ("eq", "ne", "gt", "ge", "lt", "le"):
            return flag(_compared(name, arguments, defaults))
        if name in _TEXT_CHECKS:
            return flag(_text_check(_TEXT_CHECKS[name], *arguments))
        if name in _FUNCTIONS:
            return _FUNCTIONS[name](*arguments)
        constants = _constants(arguments)
        if name in _EVALUATED_ON_CONSTANTS and len(constants) == len(arguments):
            return Constant(_EVALUATED_ON_CONSTANTS[name](*constants))
    except (TypeError, ValueError, IndexError, AttributeError):
        return ANYTHING  # Helm would refuse this call, if it ran.
    if not arguments:
        return Opaque(TRUE)
    if name == "regexReplaceAll" and len(arguments) > 1:
        return _converted(arguments[1])
    return _converted(arguments[0] if name in _PASS_FIRST_ARGUMENT else arguments[-1])


def _constants(symbols: Any) -> list[Any]:
    return [each.value for each in symbols if isinstance(each, Constant)]


def _converted(symbol: Symbol, **changes: Any) -> Symbol:
    """Set `is_converted` and the fields in `changes` on each `Value` in a symbol."""

    def convert(each: Symbol) -> Symbol:
        if isinstance(each, Dict) and changes:
            return Dict(each.items, [_converted(part, **changes) for part in each.below])
        return replace(each, is_converted=True, **changes) if isinstance(each, Value) else each

    return each_option(symbol, convert)


def _for_each_constant(symbol: Symbol, test: Callable[[Any], Condition]) -> Condition:
    """Return the condition that a symbol is a constant which passes a test."""

    def holds(option: Symbol) -> Condition:
        return test(option.value) if isinstance(option, Constant) else UNKNOWN

    return any_of(all_of([when, holds(option)]) for when, option in options_of(symbol))


def _compared(name: str, arguments: list[Symbol], defaults: Defaults) -> Condition:
    left, *others = arguments
    if name in ("eq", "ne"):
        equal = any_of(_relation(left, other, _equals, _equals, defaults) for other in others)
        return equal if name == "eq" else negated(equal)
    # Use only "above": `lt a b` is `gt b a`, `le` is "not gt", and `ge` is "not lt".
    one, other = (left, others[0]) if name in ("gt", "le") else (others[0], left)
    above = _relation(one, other, _above, _below, defaults)
    return above if name in ("gt", "lt") else negated(above)


Relation = Callable[[Symbol, Any], Condition]


def _relation(
    left: Symbol, right: Symbol, forward: Relation, back: Relation, defaults: Defaults
) -> Condition:
    """Return the condition that `left` is in the relation `forward` to `right`.

    `back` is the same relation with its sides swapped. A condition can only compare with a
    constant, so if `right` is a chart value, the condition also requires it to keep its default.
    """
    if isinstance(left, Constant):
        return back(right, left.value)
    alternatives = []
    for when, option in options_of(right):
        parts: list[Condition] = [UNKNOWN]
        if isinstance(option, Constant):
            parts = [forward(left, option.value)]
        elif isinstance(option, Value):
            default = defaults(option.path)
            if isinstance(default, str | int | float):
                parts = [Test(option.path, "equals", default), forward(left, default)]
        alternatives.append(all_of([when, *parts]))
    return any_of(alternatives)


def _equals(symbol: Symbol, value: Any) -> Condition:
    return negated(passes(symbol, "present")) if value is None else passes(symbol, "equals", value)


def _above(symbol: Symbol, number: Any) -> Condition:
    return passes(symbol, "above", float(number)) if _is_number(number) else UNKNOWN


def _below(symbol: Symbol, number: Any) -> Condition:
    return negated(_above(symbol, math.ceil(float(number)) - 1)) if _is_number(number) else UNKNOWN


def _is_number(value: Any) -> bool:
    return bool(re.fullmatch(r"-?\d+(\.\d+)?", as_text(value)))


def _text_check(check: str, part: Symbol, whole: Symbol) -> Condition:
    if check == "contains" and isinstance(whole, Constant):
        return passes(part, "within", as_text(whole.value))
    return _for_each_constant(part, lambda text: passes(whole, check, as_text(text)))


def _has(item: Symbol, items: Symbol) -> Symbol:
    if isinstance(items, List) and not isinstance(item, Constant):
        equals = partial(_equals, item)
        matches = (all_of([when, _for_each_constant(entry, equals)]) for when, entry in items.items)
        return flag(any_of(matches))
    return flag(_for_each_constant(item, partial(passes, items, "holds")))


def _kind_is(kind: Symbol, value: Symbol) -> Symbol:
    return flag(
        _for_each_constant(kind, lambda name: passes(value, "kind", _GO_TYPES.get(name, name)))
    )


def _kind_of(value: Symbol, names: dict[str, str]) -> Symbol:
    kinds = ("string", "map", "slice", "bool", "float64", "invalid")
    return one_of((passes(value, "kind", each), Constant(names.get(each, each))) for each in kinds)


def _index(holder: Symbol, *keys: Symbol) -> Symbol:
    def at(inside: Symbol, key: Symbol) -> Symbol:
        if isinstance(key, Constant) and isinstance(key.value, str | int):
            return field_of(inside, key.value)
        return ANYTHING

    for key in keys:
        holder = each_option(key, partial(at, holder))
    return holder


def _dig(*arguments: Symbol) -> Symbol:
    *keys, fallback, holder = arguments
    found = _index(holder, *keys)
    return either(passes(found, "present"), found, fallback)


def _and(*parts: Symbol) -> Symbol:
    return either(all_of(map(truth, parts[:-1])), parts[-1], Constant(False))


def _dict(*arguments: Symbol) -> Symbol:
    items = {}
    for key, value in zip(arguments[::2], arguments[1::2], strict=False):
        name = as_text(key.value) if isinstance(key, Constant) else ""
        items[name] = value
    return Dict(items, [])


def _merge(*maps: Symbol, overwrites: bool = False) -> Symbol:
    parts = [each for each in maps if not isinstance(each, Dict) or each.items or each.below]
    merged = Dict({}, parts[::-1] if overwrites else parts)
    pieces = list(islice(_pieces_of(merged), _MOST_MERGED))
    if len(pieces) < _MOST_MERGED:
        return merged
    # Reading a key of a map that is merged again and again would take exponential time.
    values = dict.fromkeys(piece for piece in pieces if isinstance(piece, Value))
    return Dict({}, [*values, ANYTHING])


def _pieces_of(symbol: Symbol) -> Iterator[Symbol]:
    """List every map in which a key of this one may be looked up."""
    for _, option in options_of(symbol):
        yield option
        if isinstance(option, Dict):
            for part in option.below:
                yield from _pieces_of(part)


def items_of(symbol: Symbol) -> tuple[tuple[Condition, Symbol], ...]:
    """List what a list may hold, each with its condition. A chart value yields only item 0."""
    conditions_by_entry: dict[tuple[Condition, Symbol], list[Condition]] = {}
    for when, option in options_of(symbol):
        if isinstance(option, List):
            for entry in option.items:
                conditions_by_entry.setdefault(entry, []).append(when)
        elif not isinstance(option, Constant):
            conditions_by_entry[truth(option), field_of(option, 0)] = [when]
    items = []
    for (is_in_list, item), whens in conditions_by_entry.items():
        items.append((all_of([any_of(whens), is_in_list]), item))
    return tuple(items)


def _concat(*lists: Symbol) -> Symbol:
    items: list[tuple[Condition, Symbol]] = []
    for part in lists:
        items += items_of(part)
    return List(tuple(items))


def _without(items: Symbol, *unwanted: Symbol) -> Symbol:
    def stays(item: Symbol) -> Condition:
        return all_of(negated(_equals(item, each)) for each in _constants(unwanted))

    return List(tuple((all_of([when, stays(item)]), item) for when, item in items_of(items)))


def _join(_: Symbol, items: Symbol) -> Symbol:
    if isinstance(items, Value):
        return Opaque(truth(items))
    return Opaque(any_of(all_of([when, truth(item)]) for when, item in items_of(items)))


def _printf(pattern: Symbol, *parts: Symbol) -> Symbol:
    if not isinstance(pattern, Constant):
        return Opaque(truth(pattern))
    pieces = re.split("%[sdv]", str(pattern.value))
    if len(pieces) != len(parts) + 1:
        return Opaque(TRUE)
    joined: list[Symbol] = [Constant(pieces[0])]
    for part, piece in zip(parts, pieces[1:], strict=True):
        joined += [part, Constant(piece)]
    return _print(*joined)


def _print(*parts: Symbol) -> Symbol:
    kept = [each for each in parts if each != Constant("")]
    constants = _constants(kept)
    if len(constants) == len(kept):
        return Constant("".join(map(as_text, constants)))
    return _converted(kept[0]) if len(kept) == 1 else Opaque(any_of(map(truth, kept)))


def _indent(width: Symbol, text: Symbol) -> Symbol:
    if isinstance(width, Constant) and isinstance(width.value, int):
        return _converted(text, indent=width.value)
    return _converted(text, indent=-1)


_FUNCTIONS: dict[str, Callable[..., Symbol]] = {
    "and": _and,
    "or": lambda *parts: first_filled(list(parts)),
    "coalesce": lambda *parts: first_filled(list(parts)),
    "not": lambda part: flag(negated(truth(part))),
    "empty": lambda part: flag(negated(truth(part))),
    "all": lambda *parts: flag(all_of(map(truth, parts))),
    "any": lambda *parts: flag(any_of(map(truth, parts))),
    "default": lambda fallback, given=NOTHING: first_filled([given, fallback]),
    "ternary": lambda then, otherwise, test: either(truth(test), then, otherwise),
    "required": lambda _, value: value,
    "has": _has,
    "mustHas": _has,
    "hasKey": lambda holder, key: flag(passes(_index(holder, key), "present")),
    "kindIs": _kind_is,
    "typeIs": _kind_is,
    "kindOf": partial(_kind_of, names={}),
    "typeOf": partial(_kind_of, names={kind: name for name, kind in _GO_TYPES.items()}),
    "regexMatch": lambda *_: flag(UNKNOWN),
    "index": _index,
    "get": _index,
    "dig": _dig,
    "first": lambda items: field_of(items, 0),
    "len": Length,
    "dict": _dict,
    "merge": _merge,
    "mustMerge": _merge,
    "mergeOverwrite": partial(_merge, overwrites=True),
    "mustMergeOverwrite": partial(_merge, overwrites=True),
    "list": lambda *items: List(tuple((TRUE, each) for each in items)),
    "tuple": lambda *items: List(tuple((TRUE, each) for each in items)),
    "append": lambda items, item: List((*items_of(items), (TRUE, item))),
    "prepend": lambda items, item: List(((TRUE, item), *items_of(items))),
    "concat": _concat,
    "until": lambda count: List(((passes(count, "above", 0), ANYTHING),)),
    "without": _without,
    "compact": lambda items: _without(items, Constant("")),
    "join": _join,
    "split": lambda *_: Opaque(TRUE),
    "splitList": lambda *_: Opaque(TRUE),
    "printf": _printf,
    "print": _print,
    "toYaml": partial(_converted, is_yaml=True),
    "toJson": partial(_converted, is_yaml=True),
    "indent": _indent,
    "nindent": _indent,
    "lookup": lambda *_: NOTHING,  # It finds nothing without a cluster.
    "fail": lambda *_: NOTHING,
}
