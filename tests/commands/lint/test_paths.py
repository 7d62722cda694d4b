"""What `lint` does with the charts and files that it cannot check, and its last line."""

import json
from collections import Counter
from pathlib import Path

import pytest

from chartgen import lint
from chartgen.commands.lint.chart_lint import ChartReport
from chartgen.commands.lint.paths import summary
from chartgen.diagnostics import Diagnostic
from tests.gitops.builders import resource, write
from tests.support.builders import CHART_YAML
from tests.support.tools import chartgen, refused

pytestmark = pytest.mark.usefixtures("repo")

SECRET = {"secret.yaml": resource("Secret")}


@pytest.mark.parametrize(
    ("severities", "counts", "line"),
    [
        ([], {}, "Checked 0 objects: nothing was checked."),
        ([], {"built": 1}, "Checked 0 objects: no findings. Overlays: 1 built."),
        ([], {"charts": 2}, "Checked 2 charts: no findings."),
        (
            ["note", "warning", "error", "note"],
            {"objects": 1, "of manifests": 1},
            "Checked 1 object: 1 error, 1 warning, 2 notes.",
        ),
        ([], {"unreadable": 1}, "Checked 0 objects: nothing was checked. Files: 1 unreadable."),
        (
            [],
            {"objects": 1, "with no manifest": 2, "of kustomize": 3},
            "Checked 1 object: no findings. Files: 3 of kustomize, 2 with no manifest.",
        ),
        (
            [],
            {"objects": 6, "of manifests": 1, "not rendered": 1, "without a GPU": 2, "rendered": 3},
            "Checked 6 objects: no findings. Files: 1 of manifests. "
            "Releases: 3 rendered, 2 without a GPU, 1 not rendered.",
        ),
    ],
)
def test_the_last_line(severities, counts, line):
    findings = [Diagnostic("code", severity, "", "") for severity in severities]
    assert summary(findings, Counter(counts)) == line


def test_against_needs_a_chart():
    write(SECRET)
    assert "have no chart" in refused("invalid-option", "lint", ".", "--against", "HEAD")


def test_a_broken_kustomization_is_fatal_only_if_its_folder_is_named():
    write({**SECRET, "a/kustomization.yaml": "a: ["})
    (found,) = lint(Path()).diagnostics
    assert (found.code, found.severity) == ("invalid-yaml", "note")
    assert "error[invalid-yaml]" in chartgen("lint", "a", "secret.yaml", expect=2).out


UNREADABLE_CHART = {"a/Chart.yaml": CHART_YAML, "a/values.yaml": "[not, a, map]"}


@pytest.mark.parametrize(
    ("paths", "severities"),
    [(["a"], ["note"]), (["a/b", "secret.yaml"], ["error"]), (["a/b", "a/c"], ["error"] * 2)],
)
def test_a_chart_that_cannot_be_checked_is_an_error_if_it_is_named(paths, severities):
    write(SECRET | {"a/c/Chart.yaml": CHART_YAML + "type: library\n", "a/b/Chart.yaml": CHART_YAML})
    write(dict.fromkeys(["a/b/chartgen.yaml", "a/c/chartgen.yaml"], "apiVersion: unknown"))
    done = chartgen("lint", *paths, "--format", "json", expect=int("error" in severities))
    found = json.loads(done.out)["diagnostics"]
    assert [(each["code"], each["severity"]) for each in found] == [
        ("chart-not-checked", severity) for severity in severities
    ]
    assert found[0]["file"] == "a/b" and found[0]["remedy"][0].isupper()


def test_the_error_of_the_only_chart_ends_the_run():
    write(UNREADABLE_CHART)
    done = chartgen("lint", "a", expect=2)
    assert (done.out, "a/values.yaml" in done.err) == ("", True)


@pytest.mark.parametrize(("count", "others_listed"), [(4, 4), (5, 0)])
def test_only_a_named_chart_gets_the_values_files_and_always_its_line(
    monkeypatch, count, others_listed
):
    def list_files(_root, options, *_):
        return ChartReport([], str(options.files))

    monkeypatch.setattr("chartgen.commands.lint.chart_lint.lint_chart", list_files)
    write({f"found/{number}/Chart.yaml": CHART_YAML for number in range(count)})
    write({"named/Chart.yaml": CHART_YAML, "mine.yaml": ""})
    assert chartgen("lint", "named", "found", "-f", "mine.yaml").out.splitlines() == [
        "named: ('mine.yaml',)",
        *(f"found/{number}: ()" for number in range(others_listed)),
        f"Checked {count + 1} charts: no findings.",
    ]
