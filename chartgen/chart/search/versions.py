"""Evaluate the version ranges in `semverCompare`, roughly: a real render checks each result."""

import operator
import re
from collections.abc import Iterator
from functools import cache

# The groups are an operator, and the major, minor and patch numbers.
_BOUND = re.compile(r"([<>=!~^]*)\s*v?(\d+)(?:\.(\d+))?(?:\.(\d+))?")
_COMPARISONS = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "!=": operator.ne,
}


@cache
def satisfies(version: str, constraint: str) -> bool:
    """Say whether a version is in a range such as ">=1.21-0 <1.30". Suffixes are ignored."""
    match = _BOUND.match(version)
    if not match:
        return False
    numbers = tuple(int(number or 0) for number in match.groups()[1:])
    for alternative in constraint.split("||"):
        if all(_is_within(numbers, sign, bound) for sign, bound in _bounds(alternative)):
            return True
    return False


def versions_near(constraint: str) -> Iterator[str]:
    """List versions on both sides of each bound."""
    for _, bound in _bounds(constraint):
        major, minor, patch = (*bound, 0, 0)[:3]
        yield f"{major}.{minor}.{patch}"
        yield f"{major}.{minor - 1}.0" if minor else f"{max(major - 1, 0)}.0.0"
        yield f"{major}.{minor + 1}.0"


def _bounds(constraint: str) -> Iterator[tuple[str, tuple[int, ...]]]:
    without_suffixes = re.sub(r"(?<=\d)-[\w.]+", "", constraint)
    for sign, *numbers in _BOUND.findall(without_suffixes):
        yield sign, tuple(int(each) for each in numbers if each)


def _is_within(version: tuple[int, ...], sign: str, bound: tuple[int, ...]) -> bool:
    if sign in ("^", "~"):
        fixed = 1 if sign == "^" else 2
        return version >= bound and version[: len(bound[:fixed])] == bound[:fixed]
    return bool(_COMPARISONS.get(sign, operator.eq)(version[: len(bound)], bound))
