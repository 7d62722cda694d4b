"""How a chart's bugs are stored, and recognised in a later run."""

import pytest

from chartgen.chart.bugs.symptoms import Bug
from chartgen.commands.snapshot.chart_findings import as_finding, findings_data
from chartgen.commands.snapshot.results import Finding
from chartgen.diagnostics import diagnostic
from chartgen.helm.scratch import Trial
from chartgen.kube.secrets import SecretTexts

SECRET = "Zq8-xx-1"


@pytest.mark.parametrize(
    ("trial", "stored", "case"),
    [
        (None, Trial(""), ""),
        (Trial("files/a"), Trial(""), ""),
        (Trial("files/a", {"a": SECRET}), None, "files/a"),
        (
            Trial("a", {"a": SECRET}, is_upgrade=True),
            Trial("", {"a": "(masked)"}, is_upgrade=True),
            "",
        ),
    ],
)
def test_a_finding_holds_no_secret(trial, stored, case):
    bug = Bug(diagnostic("key-twice", field=SECRET), "a.yaml", 3, trial)
    message = diagnostic("key-twice", field="(masked)").message
    assert as_finding(bug, SecretTexts([SECRET])) == (
        "key-twice",
        "a.yaml",
        message,
        stored,
        case,
        3,
    )


@pytest.mark.parametrize(
    ("old", "new", "is_new"),
    [
        (("a", "f", "Job/x has 1"), ("a", "f", "Job/y has 22"), False),
        (("a", "f", "one"), ("a", "f", "other"), True),
        (("a", "f", "one"), ("a", "g", "one"), True),
        (("a", "f", "one"), ("b", "f", "one"), True),
        (("broken-yaml", "f", "one"), ("broken-yaml", "f", "other"), False),
        (("broken-yaml", "f", "one"), ("broken-yaml", "g", "one"), True),
        (("broken-yaml", "f", "one"), ("template-fails", "f", "one"), True),
        (("template-fails", "f", "one"), ("template-fails", "f", "other"), False),
    ],
)
def test_a_known_finding_may_have_other_numbers_names_or_words_of_helm(old, new, is_new):
    assert findings_data([Finding(*new, None)], [Finding(*old, None)])[0]["isNew"] is is_new


def test_new_findings_come_first_with_their_settings():
    trial = Trial(
        "", {"a": "x", "b": True}, is_upgrade=True, kube_version="1.30", api_versions=("c",)
    )
    old, new = Finding("a", "f", "old", None, "files/a"), Finding("b", "g", "new", trial, line=3)
    settings = ["b=true", 'a="x"', "Kubernetes 1.30", "the API c", "an upgrade"]
    keys = ("kind", "file", "line", "message", "settings", "values", "isNew")
    rows = [
        ("b", "g", 3, "new", settings, trial.values, True),
        ("a", "f", None, "old", ["the case files/a"], None, False),
    ]
    assert findings_data([old, new], [old]) == [dict(zip(keys, row, strict=True)) for row in rows]
