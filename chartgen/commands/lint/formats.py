"""Write findings for a program to read: as JSON, or as GitHub's annotations."""

import json
from collections.abc import Sequence

from chartgen.diagnostics import Diagnostic
from chartgen.kube.manifests import STDIN_NAME

_GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_IN_A_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_A_PROPERTY = _IN_A_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def as_json(diagnostics: Sequence[Diagnostic]) -> str:
    entries = [
        {
            "code": each.code,
            "severity": each.severity,
            "message": each.message,
            "remedy": each.remedy,
            "file": each.place.file,
            "line": each.place.line,
            **({"values": each.values, "command": each.command} if each.command else {}),
        }
        for each in diagnostics
    ]
    return json.dumps({"diagnostics": entries}) + "\n"


def as_github(diagnostics: Sequence[Diagnostic]) -> str:
    return "".join(map(_annotation, diagnostics))


def _annotation(diagnostic: Diagnostic) -> str:
    file, line = diagnostic.place.file, diagnostic.place.line
    where = {"file": file, "line": line} if file and file != STDIN_NAME else {}
    properties = ",".join(
        f"{name}={str(value).translate(_IN_A_PROPERTY)}"
        for name, value in {**where, "title": diagnostic.code}.items()
    )
    start = (
        f"{diagnostic.place._replace(key=None)}: " if where else ""
    )  # For whoever reads the log.
    command = f"\n{diagnostic.command}" if diagnostic.command else ""
    message = f"{start}{diagnostic.message} {diagnostic.remedy}{command}".translate(_IN_A_MESSAGE)
    return f"::{_GITHUB_LEVELS[diagnostic.severity]} {properties}::{message}\n"
