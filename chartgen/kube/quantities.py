"""Kubernetes quantities, such as `500m` and `16Gi`."""

import re
from fractions import Fraction

UNIT = "[numkMGTPE]|[KMGTPE]i"
PATTERN = rf"^\+?([0-9]+\.?[0-9]*|\.[0-9]+)({UNIT}|[eE][-+]?[0-9]{{1,3}})?$"
# A variable that envsubst, Flux or kustomize fills in later: ${GPUS}, $GPUS or $(GPUS).
PLACEHOLDER = r"\$[{(]?[A-Za-z_]"
_FACTORS = {
    "n": Fraction(1, 10**9),
    "u": Fraction(1, 10**6),
    "m": Fraction(1, 10**3),
    "k": Fraction(10**3),
    "M": Fraction(10**6),
    "G": Fraction(10**9),
    "T": Fraction(10**12),
    "P": Fraction(10**15),
    "E": Fraction(10**18),
    "Ki": Fraction(2**10),
    "Mi": Fraction(2**20),
    "Gi": Fraction(2**30),
    "Ti": Fraction(2**40),
    "Pi": Fraction(2**50),
    "Ei": Fraction(2**60),
}


def parse_quantity(value: object) -> Fraction | None:
    """Parse a quantity exactly, or return None if `value` is not one."""
    match = re.fullmatch(PATTERN, str(value).strip()[:100])
    if match is None:
        return None
    number, unit = match[1], match[2] or ""
    return Fraction(number) * _FACTORS[unit] if unit in _FACTORS else Fraction(number + unit)


def is_placeholder(value: object) -> bool:
    """Say whether `value` holds a variable in place of a quantity."""
    return isinstance(value, str) and re.search(PLACEHOLDER, value) is not None


def format_quantity(resource: str, amount: Fraction) -> str:
    """Format an amount as people write it: `250m` of cpu, `16Gi` of memory, `2` of a device."""
    if amount.denominator != 1:
        return f"{round(amount * 1000)}m"
    if resource != "cpu" and "/" not in resource:
        for unit in ("Ti", "Gi", "Mi", "Ki"):
            if amount and amount % _FACTORS[unit] == 0:
                return f"{amount // _FACTORS[unit]}{unit}"
    return str(amount)
