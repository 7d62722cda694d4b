"""Say whether a CEL selector of a claim or DeviceClass matches a DRA device, for `chartgen fit`.

Only the commonly used part of CEL is supported. It differs from Python's expressions only in its
operators, so Python's parser reads it. Nothing is executed: the tree is walked here, and anything
unsupported gives "not known".
"""

import ast
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from chartgen.kube.quantities import parse_quantity
from chartgen.tree.paths import Map, dig

_MAX_LENGTH = 10 * 1024  # The API server's limit on an expression.
# Python's ~ binds as tightly as CEL's !. CEL has no #, so it becomes a syntax error, not a comment.
_OPERATORS = {"&&": " and ", "||": " or ", "!": "~", "#": "?"}
# A quoted string (matched so that its content is left alone), an operator, or a comment.
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|&&|\|\||!=?|//[^\n]*|#""")
_REPEAT_OR_GROUP = re.compile(r"[*+?{(]")
_REPEATED_GROUP_OR_POSIX_CLASS = re.compile(r"\)[*+{]|\[:")
_VERSION = re.compile(r"([0-9]{1,9})\.([0-9]{1,9})\.([0-9]{1,9})")
_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class _NotKnownError(Exception):
    """The expression uses a part of CEL that is not evaluated."""


class _Version(NamedTuple):
    major: int
    minor: int
    patch: int


class _Domains(dict[str, Map]):
    """A device's attributes or capacities, by domain. An absent domain is empty."""

    def __missing__(self, _: str) -> Map:
        return {}


def fails_on(expression: str, device: Map) -> bool:
    """Say whether the expression reads an attribute that the device lacks, which is an error."""
    # Only an error makes both an expression and its negation false.
    return selects(expression, device) is False and selects(f"!({expression}\n)", device) is False


def selects(expression: str, device: Map) -> bool | None:
    """Say whether the expression selects the device, or None if that cannot be told.

    A device that lacks an attribute which the expression reads is not selected.
    """
    tree = _parse(expression)
    if tree is None:
        return None
    driver = str(device.get("driver"))
    subject = {
        "driver": driver,
        "allowMultipleAllocations": bool(device.get("allowMultipleAllocations")),
        "attributes": _by_domain(device.get("attributes"), driver, _attribute),
        "capacity": _by_domain(device.get("capacity"), driver, _capacity),
    }
    try:
        return _truth(_evaluate(tree, {"device": subject, "true": True, "false": False}))
    except KeyError:
        return False
    except (_NotKnownError, TypeError, RecursionError, re.error):
        return None


@cache
def _parse(expression: str) -> ast.expr | None:
    def in_python(token: re.Match[str]) -> str:
        return "" if token[0].startswith("//") else _OPERATORS.get(token[0], token[0])

    if len(expression) > _MAX_LENGTH:
        return None
    try:
        return ast.parse(f"({_TOKEN.sub(in_python, expression)}\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _by_domain(entries: Map | None, driver: str, read: Callable[[object], object]) -> _Domains:
    """Group entries named `domain/name` by domain. A bare name has the driver as its domain."""
    domains = _Domains()
    for key, entry in (entries or {}).items():
        domain, _, name = key.rpartition("/")
        domains.setdefault(domain or driver, {})[name] = read(entry)
    return domains


def _attribute(entry: object) -> object:
    if (version := dig(entry, "version")) is not None:
        return _version(version)
    for key in ("string", "int", "bool"):
        value = dig(entry, key)
        if value is not None:
            return value
    return None


def _capacity(entry: object) -> Fraction | None:
    return parse_quantity(dig(entry, "value"))


def _version(text: object) -> _Version | None:
    match = _VERSION.fullmatch(str(text))
    return _Version(*map(int, match.groups())) if match else None


def _truth(value: object) -> bool:
    if not isinstance(value, bool):
        raise _NotKnownError
    return value


def _evaluate(node: ast.expr, names: Map) -> Any:
    value = _evaluate_or_none(node, names)
    if value is None:
        raise _NotKnownError
    return value


def _evaluate_or_none(node: ast.expr, names: Map) -> Any:
    """Evaluate one node. None stands for what is not known."""
    match node:
        case ast.Constant(value=str() | int() as value):
            return value
        case ast.Name(id=name):
            return names.get(name)
        case ast.List(elts=items):
            return [_evaluate(each, names) for each in items]
        case ast.Attribute(value=holder, attr=key):
            return _evaluate(holder, names)[key]
        case ast.Subscript(value=holder, slice=index):
            entries = _evaluate(holder, names)
            return entries[_evaluate(index, names)] if isinstance(entries, dict) else None
        case ast.UnaryOp(op=ast.Invert(), operand=operand):
            return not _truth(_evaluate(operand, names))
        case ast.BoolOp(op=op, values=parts):
            return _logic(parts, names, decisive=isinstance(op, ast.Or))
        case ast.Compare(left=left, ops=[ast.In()], comparators=[right]):
            among = _evaluate(right, names)  # In CEL, `in` does not look into a text.
            return None if isinstance(among, str) else _evaluate(left, names) in among
        case ast.Compare(left=left, ops=[comparison], comparators=[right]):
            first, second = _evaluate(left, names), _evaluate(right, names)
            compare = _COMPARISONS.get(type(comparison))
            return compare(first, second) if compare and type(first) is type(second) else None
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_evaluate(operand, names)
        case ast.Call(func=ast.Name(id="has"), args=[ast.Attribute(value=holder, attr=key)]):
            return key in _evaluate(holder, names)
        case ast.Call(func=ast.Name(id="quantity"), args=[text]):
            return parse_quantity(_evaluate(text, names))
        case ast.Call(func=ast.Name(id="semver"), args=[text]):
            return _version(_evaluate(text, names))
        case ast.Call(
            func=ast.Attribute(value=ast.Name(id="cel"), attr="bind"),
            args=[ast.Name(id=name), bound, body],
        ):
            return _evaluate(body, {**names, name: _evaluate(bound, names)})
        case ast.Call(func=ast.Attribute(value=holder, attr=method), args=arguments):
            receiver = _evaluate(holder, names)
            return _call(receiver, method, [_evaluate(argument, names) for argument in arguments])
    return None


def _logic(operands: list[ast.expr], names: Map, *, decisive: bool) -> bool:
    """Evaluate && (`decisive` is False) or || (`decisive` is True).

    In CEL, one part with the decisive value settles the result, even if another part fails.
    """
    failures: list[Exception] = []
    for operand in operands:
        try:
            if _truth(_evaluate(operand, names)) is decisive:
                return decisive
        except (KeyError, _NotKnownError) as failure:
            failures.append(failure)
    if failures:
        # A part that is not known might have been decisive, so that outranks a missing attribute.
        raise max(failures, key=lambda error: isinstance(error, _NotKnownError))
    return not decisive


def _call(receiver: Any, method: str, arguments: list[Any]) -> object:
    """Evaluate a call of a CEL method, or return None if the method is not supported."""
    match receiver, method, arguments:
        case str(), "lowerAscii", []:
            return receiver.lower()
        case str(), "upperAscii", []:
            return receiver.upper()
        case str(), "contains", [part]:
            return part in receiver
        case str(), "startsWith", [part]:
            return receiver.startswith(part)
        case str(), "endsWith", [part]:
            return receiver.endswith(part)
        case str(), "replace", [str() as old, str() as new] if len(new) <= len(old):
            return receiver.replace(old, new)
        case str(), "matches", [str() as pattern] if _is_safe_pattern(pattern):
            return re.search(pattern, receiver) is not None
        case Fraction() | _Version(), _, [other] if type(other) is type(receiver):
            order = operator.gt(receiver, other) - operator.lt(receiver, other)
            results = {"compareTo": order, "isGreaterThan": order > 0, "isLessThan": order < 0}
            return results.get(method)
        case _Version(), "major" | "minor" | "patch", []:
            return getattr(receiver, method)
    return None


def _is_safe_pattern(pattern: str) -> bool:
    """Say whether Python reads the pattern as CEL does, and cannot be slow to match it."""
    repeats = len(_REPEAT_OR_GROUP.findall(pattern))
    return repeats <= 4 and not _REPEATED_GROUP_OR_POSIX_CLASS.search(pattern)
