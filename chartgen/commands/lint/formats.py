"""Write findings for a program to read: as JSON, or as GitHub's annotations."""

import json
from collections.abc import Sequence

from chartgen.diagnostics import Diagnostic
from chartgen.kube.manifests import STDIN_NAME

_GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def as_json(diagnostics: Sequence[Diagnostic]) -> str:
    return json.dumps({"diagnostics": [*map(_json_entry, diagnostics)]}) + "\n"


def _json_entry(diagnostic: Diagnostic) -> dict[str, object]:
    entry: dict[str, object] = {
        "code": diagnostic.code,
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        "remedy": diagnostic.remedy,
        "file": diagnostic.place.file,
        "line": diagnostic.place.line,
    }
    if diagnostic.command:
        entry["values"] = diagnostic.values
        entry["command"] = diagnostic.command
    return entry


def as_github(diagnostics: Sequence[Diagnostic]) -> str:
    return "".join(map(_annotation, diagnostics))


def _annotation(diagnostic: Diagnostic) -> str:
    place = diagnostic.place
    properties: dict[str, object] = {}
    message = f"{diagnostic.message} {diagnostic.remedy}"
    if place.file and place.file != STDIN_NAME:
        properties["file"] = place.file
        if place.line:
            properties["line"] = place.line
        message = f"{place._replace(key=None)}: {message}"  # For whoever reads the log.
    properties["title"] = diagnostic.code
    if diagnostic.command:
        message += f"\n{diagnostic.command}"
    pairs = [
        f"{name}={str(value).translate(_PROPERTY_ESCAPES)}" for name, value in properties.items()
    ]
    level = _GITHUB_LEVELS[diagnostic.severity]
    return f"::{level} {','.join(pairs)}::{message.translate(_MESSAGE_ESCAPES)}\n"
