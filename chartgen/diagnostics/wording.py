"""The shape of one entry in the catalogue of diagnostics."""

from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "note"]


class Wording(NamedTuple):
    """What one diagnostic code says. `message` and `remedy` are `str.format` templates."""

    severity: Severity
    message: str
    remedy: str
