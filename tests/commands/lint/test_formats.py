"""Findings as JSON, and as GitHub's annotations."""

import json

import pytest

from chartgen.commands.lint.formats import as_github, as_json
from chartgen.diagnostics import Diagnostic, Place

FINDING = Diagnostic("code", "error", "Wrong.", "Mend.", Place("a.yaml", 3, "spec"))


@pytest.mark.parametrize(
    ("changes", "line"),
    [
        ({}, "::error file=a.yaml,line=3,title=code::a.yaml:3: Wrong. Mend."),
        ({"place": Place("a:%,")}, "::error file=a%3A%25%2C,title=code::a:%25,: Wrong. Mend."),
        ({"place": Place(), "severity": "note"}, "::notice title=code::Wrong. Mend."),
        (
            {"place": Place("<stdin>", 1), "severity": "warning"},
            "::warning title=code::Wrong. Mend.",
        ),
        ({"place": Place(), "command": "helm\r"}, "::error title=code::Wrong. Mend.%0Ahelm%0D"),
    ],
)
def test_an_annotation(changes, line):
    assert as_github([FINDING._replace(**changes)] * 2) == f"{line}\n" * 2


def test_json_has_values_only_beside_a_command():
    entry = {"code": "code", "severity": "error", "message": "Wrong.", "remedy": "Mend."}
    entry |= {"file": "a.yaml", "line": 3}
    more = {"values": {}, "command": "helm"}
    text = as_json([FINDING, FINDING._replace(**more)])
    assert (json.loads(text), text[-1]) == ({"diagnostics": [entry, entry | more]}, "\n")
