"""Kubernetes quantities, such as `500m` and `16Gi`."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fractions import Fraction

UNIT = "[numkMGTPE]|[KMGTPE]i"
PATTERN = rf"^\+?([0-9]+\.?[0-9]*|\.[0-9]+)({UNIT}|[eE][-+]?[0-9]{{1,3}})?$"
# A variable that envsubst, Flux or kustomize fills in later: ${GPUS}, $GPUS or $(GPUS).
PLACEHOLDER = r"\$[{(]?[A-Za-z_]"
_DIVISORS = {"n": 10**9, "u": 10**6, "m": 10**3}
_FACTORS = {
    "k": 10**3,
    "M": 10**6,
    "G": 10**9,
    "T": 10**12,
    "P": 10**15,
    "E": 10**18,
    "Ki": 2**10,
    "Mi": 2**20,
    "Gi": 2**30,
    "Ti": 2**40,
    "Pi": 2**50,
    "Ei": 2**60,
}


def parse_quantity(value: object) -> "Fraction | None":
    """Parse a quantity exactly, or return None if `value` is not one."""
    from fractions import Fraction  # Slow to import, and most renders parse no quantity.

    match = re.fullmatch(PATTERN, str(value).strip()[:100])
    if match is None:
        return None
    number, unit = match[1], match[2] or ""
    if unit in _DIVISORS:
        return Fraction(number) / _DIVISORS[unit]
    if unit in _FACTORS:
        return Fraction(number) * _FACTORS[unit]
    return Fraction(number + unit)  # The "unit" is an exponent, as in 1e3, or empty.


def is_placeholder(value: object) -> bool:
    """Say whether `value` holds a variable in place of a quantity."""
    return isinstance(value, str) and re.search(PLACEHOLDER, value) is not None


def format_quantity(resource: str, amount: "Fraction") -> str:
    """Format an amount as people write it: `250m` of cpu, `16Gi` of memory, `2` of a device."""
    if amount.denominator != 1:
        return f"{round(amount * 1000)}m"
    if resource != "cpu" and "/" not in resource:
        for unit in ("Ti", "Gi", "Mi", "Ki"):
            if amount and amount % _FACTORS[unit] == 0:
                return f"{amount // _FACTORS[unit]}{unit}"
    return str(amount)
