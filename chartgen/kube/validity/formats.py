"""The formats of single values: names, ports, ranges and the like.

A format is a function that returns a complaint, or "" if the value is valid.
"""

import ipaddress
import re
from collections.abc import Callable
from typing import Any

from chartgen.kube.names import LABEL, NAME, SUBDOMAIN
from chartgen.kube.quantities import parse_quantity

Format = Callable[[Any], str]
_LARGEST_ID = 2**31 - 1
_CRON_FIELDS = ((0, 59), (0, 23), (1, 31), (1, 12), (0, 6))
_CRON_WORDS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat"
_CRON_SHORTHAND = r"@(yearly|annually|monthly|weekly|daily|midnight|hourly|every .+)"


def matching(pattern: str, what: str, longest: int = 253) -> Format:
    """Make the format of a text that matches `pattern`. The complaint is "must be `what`"."""
    compiled = re.compile(pattern, re.ASCII | re.DOTALL)

    def check(text: str) -> str:
        if len(text) > longest:
            return f"has {len(text)} characters, and may have at most {longest}"
        return "" if compiled.fullmatch(text) else f"must be {what}"

    return check


def among(*choices: str) -> Format:
    return lambda value: "" if value in choices else f"must be one of {', '.join(choices)}"


def between(least: int, most: int | None = None) -> Format:
    if most is None:
        return lambda number: "" if least <= number else f"must be at least {least}"
    return lambda number: "" if least <= number <= most else f"must be from {least} to {most}"


label = matching(LABEL, "lower-case letters, digits and inner hyphens", 63)
subdomain = matching(SUBDOMAIN, "lower-case letters, digits, and inner hyphens and dots")
service_name = matching(
    f"(?=[a-z]){LABEL}", "lower-case letters, digits and inner hyphens, starting with a letter", 63
)
host = matching(rf"(?!\d+\.\d+\.\d+\.\d+$)(\*\.)?{SUBDOMAIN}", "a host name in lower case")
path_segment = matching(r"(?!\.\.?$)[^/%]*", "a name without / or %", 10_000)
label_value = matching(f"({NAME})?", "letters, digits, and inner hyphens, dots and underscores", 63)
qualified_name = matching(f"({SUBDOMAIN}/)?{NAME}", "a name such as app or example.com/app", 317)
data_key = matching(r"(?!\.$|\.\.)[-.\w]+", "letters, digits, hyphens, dots and underscores")
variable_name = matching(r"[ -<>-~]+", "printable ASCII without =", 10_000)
relative_path = matching(r"(?!/|(.*/)?\.\.(/|$)).*", "a relative path without ..", 10_000)
no_backsteps = matching(r"(?!(.*/)?\.\.(/|$)).*", "a path without ..", 10_000)
absolute_path = matching("/.*", "an absolute path", 10_000)
port_name = matching(
    r"(?=.*[a-z])[a-z0-9]+(-[a-z0-9]+)*", "lower-case letters, digits and inner hyphens", 15
)
port = between(1, 65535)
optional_port = between(0, 65535)
count = between(0)
positive = between(1)
user_id = between(0, _LARGEST_ID)
file_mode = between(0, 0o777)


def port_or_name(value: int | str) -> str:
    return port_name(value) if isinstance(value, str) else port(value)


def target_port(value: int | str) -> str:
    return port_or_name(value) if value else ""


def count_or_percentage(value: int | str) -> str:
    if isinstance(value, str):
        return "" if re.fullmatch(r"[0-9]+%", value) else "must be a number, or a percentage"
    return count(value)


def share_of_pods(value: int | str) -> str:
    """Check a count of pods, or a percentage of at most 100."""
    if complaint := count_or_percentage(value):
        return complaint
    if isinstance(value, str) and int(value[:-1]) > 100:
        return "must be at most 100%"
    return ""


def amount(value: object) -> str:
    text = str(value).strip()
    is_negative = text.startswith("-") and parse_quantity(text[1:])  # -0 is not.
    return "must not be negative" if is_negative else ""


def positive_amount(value: object) -> str:
    return "" if parse_quantity(value) else "must be more than 0"


def address(text: str) -> str:
    without_leading_zeros = re.sub(r"\b0+(?=\d)", "", text)  # Python would refuse 010.0.0.1.
    try:
        ipaddress.ip_address(without_leading_zeros)
    except ValueError:
        return "must be an IP address"
    return ""


def network(text: str) -> str:
    start, _, bits = text.strip().partition("/")
    most_bits = 128 if ":" in start else 32
    if not address(start) and bits.isdecimal() and int(bits) <= most_bits:
        return ""
    return "must be a range such as 10.0.0.0/8"


def schedule(text: str) -> str:
    if _is_five_field_schedule(text) or re.fullmatch(_CRON_SHORTHAND, text):
        return ""
    return "must be a schedule of five fields, such as 0 3 * * *"


def _is_five_field_schedule(text: str) -> bool:
    fields = text.lower().split()
    if len(fields) != len(_CRON_FIELDS):
        return False
    for field, (least, most) in zip(fields, _CRON_FIELDS, strict=True):
        for part in field.split(","):
            if part and not _is_cron_part(part, least, most):
                return False
    return True


def _is_cron_part(part: str, least: int, most: int) -> bool:
    """Check one comma-separated part of a cron field, such as `*/5`, `1-5` or `mon`."""
    span, slash, step = part.partition("/")
    if slash and not (step.isdecimal() and int(step)):
        return False
    return all(
        re.fullmatch(rf"[*?]|{_CRON_WORDS}", end) or (end.isdecimal() and least <= int(end) <= most)
        for end in span.split("-")
    )
