"""Read tiny charts without Helm, and write their conditions and symbols as short texts.

In a template, `@a` is short for `.Values.a`. In a condition, `a` means that this value is filled,
and `?` is unknown. Among symbols, `text(a)` is a value that has been through a function.
"""

import re

import pytest

from chartgen.chart.coverage.branches import ChartTemplates
from chartgen.chart.search import logic
from chartgen.chart.search.input_tree import usual_tree
from chartgen.chart.search.reading import Reader
from chartgen.chart.search.samples import Samples
from chartgen.chart.search.symbols import Constant, Dict, Length, List, OneOf, Opaque, Value
from tests.chart.bugs.made_up import package_of


def table(names, cases):
    """Parametrize a test by a dict from each input to its expected result."""
    return pytest.mark.parametrize(names, list(cases.items()))


def in_full(template):
    return re.sub(r"@(?=\w)", ".Values.", template)


def read(template, *chart, **more):
    """Return the reader and the samples of a chart, given as for `package_of`."""
    package = package_of(in_full(template), *chart, **more)
    samples = Samples(package, usual_tree(package.values, ["v1"], "1.30.0"))
    return Reader(ChartTemplates(package), samples), samples


def name_of(path):
    return ".".join(map(str, path))


def condition_text(condition, is_part=False):
    if condition == logic.UNKNOWN:
        return "?"
    if isinstance(condition, logic.Test):
        text = name_of(condition.path)
        if condition.operand is not None:
            text = f"{condition.check}({text}, {condition.operand})"
        elif condition.check != "filled":
            text = f"{condition.check}({text})"
        return text if condition.wanted else f"!{text}"
    if not condition.parts:
        return "true" if condition.needs_all else "false"
    sign = " & " if condition.needs_all else " | "
    text = sign.join(condition_text(part, is_part=True) for part in condition.parts)
    return f"({text})" if is_part else text


def symbol_text(symbol):
    match symbol:
        case Constant(value):
            return repr(value)
        case Value(path, is_converted=False):
            return name_of(path)
        case Value(path, _, is_yaml, indent):
            width = "" if indent is None else f", {indent}"
            return f"{'yaml' if is_yaml else 'text'}({name_of(path)}{width})"
        case Opaque(when, is_flag):
            return f"{'flag' if is_flag else 'opaque'}({condition_text(when)})"
        case Length(of):
            return f"len({symbol_text(of)})"
        case Dict(items, below):
            parts = [f"{key}: {symbol_text(item)}" for key, item in items.items()]
            parts += [f"**{symbol_text(part)}" for part in below]
            return "{" + ", ".join(parts) + "}"
        case List(items):
            return f"[{options_text(items)}]"
        case OneOf(options):
            return options_text(options)


def options_text(options):
    texts = []
    for when, symbol in options:
        suffix = "" if when == logic.TRUE else f" if {condition_text(when)}"
        texts.append(symbol_text(symbol) + suffix)
    return ", ".join(texts)
