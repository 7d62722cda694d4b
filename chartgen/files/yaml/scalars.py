"""Decide what an unquoted YAML scalar means, as Helm and kubectl do: `yes` is true, `010` is 8.

They read YAML with go-yaml 2 and convert it to JSON, so these are the rules of those two steps.
"""

import math
import re
import struct

Scalar = str | int | float | bool | None


def _in_each_case(*words: str) -> list[str]:
    spellings = []
    for word in words:
        spellings += [word, word.capitalize(), word.upper()]
    return spellings


_KEYWORDS: dict[str, Scalar] = {
    **dict.fromkeys(_in_each_case("y", "yes", "true", "on"), True),
    **dict.fromkeys(_in_each_case("n", "no", "false", "off"), False),
    **dict.fromkeys(_in_each_case("", "~", "null"), None),
    **dict.fromkeys((".nan", ".NaN", ".NAN"), math.nan),
    **dict.fromkeys((".inf", ".Inf", ".INF"), math.inf),
    # The sign does not matter, since the reader refuses every infinity.
    **dict.fromkeys(("+.inf", "+.Inf", "+.INF", "-.inf", "-.Inf", "-.INF"), math.inf),
}
# Group 1 matches an octal number in the old form, such as 0644.
_INTEGER = re.compile(r"[-+]?(?:0[xX][0-9a-fA-F]+|0[oO][0-7]+|0[bB][01]+|(0[0-7]*)|[1-9][0-9]*)")
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")
_LOOSE_UNDERSCORE = re.compile(r"(?<![0-9])_|_(?![0-9])")
# Helm reads these as text, but other YAML readers see a date, a base-60 number or an operator.
_NOT_TEXT_TO_OTHER_READERS = re.compile(
    r"=|<<|[-+]?[0-9][0-9_]*(?::[0-9_.]+)+|[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}(?:[Tt ].*)?"
    r"|[-+]?0[xXoObB][-+0-9a-fA-F_]+|[-+]?[0-9_]*\.?[0-9_]+(?:[eE][-+]?[0-9]+)?"
)
_LONGEST_NUMBER = 1000


def resolve(text: str) -> Scalar:
    """Return the value of the unquoted scalar `text`."""
    if text in _KEYWORDS:
        return _KEYWORDS[text]
    if text[0] not in "0123456789+-." or len(text) > _LONGEST_NUMBER:
        return text
    if text[0] == "." and _LOOSE_UNDERSCORE.search(text):
        return text
    digits = text.replace("_", "")
    if integer := _INTEGER.fullmatch(digits):
        value = int(digits, 8 if integer[1] else 0)
        if -(2**63) <= value < 2**64:
            return value
    if _FLOAT.fullmatch(digits):
        number = float(digits)
        if math.isfinite(number):
            return whole_if_possible(number)
    return text


def whole_if_possible(number: float) -> int | float:
    """Turn a float without a fraction into an integer.

    JSON has one kind of number, so `2.0` and `1e3` are integers.
    """
    return int(number) if number.is_integer() and abs(number) < 2**63 else number


def as_key(value: str | int | float | bool) -> str:
    """Spell a scalar as a map's key.

    Keys are always text. YAML 1.1 reads `y` as true, so `y: 2` has the key "true".
    """
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and abs(value) < 3e38:  # It fits in a 32-bit float.
        packed = struct.pack("f", value)  # Helm prints the shortest form of a 32-bit float.
        candidates = (f"{value:.{digits}g}" for digits in range(1, 10))
        return next(text for text in candidates if struct.pack("f", float(text)) == packed)
    return str(value)


def needs_quotes(text: str) -> bool:
    """Say whether some YAML reader would take `text`, unquoted, for anything but a string."""
    return resolve(text) is not text or _NOT_TEXT_TO_OTHER_READERS.fullmatch(text) is not None
