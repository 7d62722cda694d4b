"""A snapshot does not record a bug as if it were a feature."""

import re

import pytest

from tests.commands.lint.small_charts import CONFIG, DEPLOYMENT, behind, chart
from tests.support.builders import edit, read_files, write_files
from tests.support.snapshots import commit, report
from tests.support.tools import chartgen

SECRET = """\
apiVersion: v1
kind: Secret
metadata:
  name: app
stringData:
  app.conf: {{ printf "level=%s\\ntoken=%s" .Values.level .Values.token | quote }}
"""
SECRET_VALUES = {"level": "info", "token": "kq83-Zp01-xw77"}


def recorded(folder, values, **templates):
    root = write_files(chart(folder, values, **templates), {".helmignore": "/snapshots/\n"})
    chartgen("snapshot", root, "--update")
    return root


def stored_text(root):
    return "".join(path.read_text() for path in root.glob("snapshots/**/*.yaml"))


@pytest.mark.slow
def test_a_case_that_an_edit_breaks_is_kept_until_the_chart_is_mended(tmp_path):
    root = recorded(tmp_path, {"more": False}, config=CONFIG + behind("more", "  more: a\n"))
    before = read_files(root / "snapshots")
    edit(root / "templates/config.yaml", "more: a", "more: [")
    for flags in ((), ("--update",), ()):
        said = chartgen("snapshot", root, *flags, expect=1).out
        assert "Problem: Helm failed: Error: YAML parse error" in said
        assert "options/more" in said
    edit(root / "templates/config.yaml", "more: [", "more: a")
    chartgen("snapshot", root, "--update")
    assert read_files(root / "snapshots") == before


@pytest.mark.slow
def test_a_finding_that_a_change_brings_fails_the_check_and_shows_in_a_review(tmp_path):
    root = recorded(tmp_path, {"more": False}, config=CONFIG + behind("more", "  more: a\n"))
    commit(root)
    edit(root / "templates/config.yaml", "  more: a\n", "  more: a\n  more: a\n")
    (found,) = report(root)["findings"]
    assert (found["kind"], found["isNew"], found["values"]) == ("key-twice", True, {"more": True})
    chartgen("snapshot", root, "--update")
    assert [each["isNew"] for each in report(root, expect=0)["findings"]] == [False]
    assert [each["isNew"] for each in report(root, "--base", "HEAD")["findings"]] == [True]


def test_a_ci_file_that_the_chart_refuses_is_a_problem(tmp_path):
    root = chart(tmp_path, {"old": False}, refusal=behind("old", '{{ fail "old is gone" }}\n'))
    write_files(root, {"ci/old-values.yaml": "old: true\n"})
    assert "ci/old-values.yaml" in chartgen("snapshot", root, "--update", expect=1).out


def test_a_version_in_a_selector_is_a_finding(tmp_path):
    app = DEPLOYMENT.replace("app: {{ .Release.Name }}", "app: v{{ .Chart.Version }}")
    found = report(chart(tmp_path, app=app), "--update", expect=0)["findings"]
    assert [each["kind"] for each in found] == ["unsteady-immutable-field"]


def test_a_change_inside_a_secret_shows_without_its_text(tmp_path):
    root = recorded(tmp_path, SECRET_VALUES, secret=SECRET)
    edit(root / "templates/secret.yaml", "level=", "verbosity=")
    said = chartgen("snapshot", root, expect=1).out
    assert "app.conf" in said
    assert not re.search("verbosity|kq83", said + stored_text(root))


def test_no_digest_is_made_of_a_users_secret(tmp_path):
    root = chart(tmp_path / "app", SECRET_VALUES, secret=SECRET)
    write_files(tmp_path, {"mine.yaml": "token: weak\n"})
    chartgen("snapshot", root, "-f", tmp_path / "mine.yaml", "--update")
    assert "(masked)" in stored_text(root) and "digest" not in stored_text(root)


def test_a_chart_needs_no_values_file(tmp_path):
    root = chart(tmp_path)
    (root / "values.yaml").unlink()
    assert report(root, "--update", expect=0)["findings"] == []
