"""`lint CHART` finds what would make an upgrade fail, or lose data."""

import shutil

import pytest

from tests.commands.lint.small_charts import CONFIG, DEPLOYMENT, behind, chart, findings, line_with
from tests.support.builders import edit
from tests.support.snapshots import commit
from tests.support.tools import chartgen, refused

CLAIM = """\
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ .Release.Name }}-data
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 1Gi
"""


def test_a_selector_that_follows_the_charts_version(tmp_path):
    label = "app: v{{ (semver .Chart.Version).Patch }}"
    root = chart(tmp_path, app=DEPLOYMENT.replace("app: {{ .Release.Name }}", label))
    (found,) = findings(root)
    assert found["code"] == "unsteady-immutable-field"
    assert "spec.selector" in found["message"]


@pytest.mark.slow
def test_a_selector_that_changed_since_a_revision(tmp_path):
    root = chart(tmp_path / "charts/app")
    commit(tmp_path)
    assert not findings(root, "--no-search", "--against", "HEAD", expect=0)
    (root / "templates/app.yaml").write_text(DEPLOYMENT.replace("app: {{", "name: {{"))
    assert not findings(root, "--no-search", expect=0)
    (found,) = findings(root, "--no-search", "--against", "HEAD")
    assert found["code"] == "immutable-field-changed"
    assert line_with(found) in ("selector:", "matchLabels:")


@pytest.mark.slow
def test_a_claim_that_an_option_made_under_another_name(tmp_path):
    root = chart(tmp_path / "new", {"keep": False}, claim=behind("keep", CLAIM))
    earlier = shutil.copytree(root, tmp_path / "old")
    edit(root / "templates/claim.yaml", "-data", "-files")
    (found,) = findings(root, "--against", earlier)
    assert (found["code"], found["values"]) == ("claim-vanishes", {"keep": True})


def test_a_value_that_stopped_working(tmp_path):
    def reading(key):
        text = CONFIG.replace("info", f"{{{{ .Values.{key} | quote }}}}")
        return chart(tmp_path / key, {key: "info"}, config=text)

    (found,) = findings(reading("logLevel"), "--no-search", "--against", reading("loglevel"))
    assert found["code"] == "value-dropped"
    assert "logLevel now" in found["remedy"]


def test_a_wrong_revision_stops_the_run_of_a_whole_repository(tmp_path):
    one, _ = chart(tmp_path / "one"), chart(tmp_path / "other")
    commit(tmp_path)
    assert "nosuch" in refused("tool-failed", "lint", tmp_path, "--against", "nosuch")
    assert "Give a revision" in refused("invalid-option", "lint", tmp_path, "--against", one)


def test_a_chart_that_was_broken_before_is_still_checked(tmp_path):
    root = chart(tmp_path, config=CONFIG + " loose: 1\n")
    commit(root)
    edit(root / "templates/config.yaml", " loose: 1", "dada: {}")
    said = chartgen("lint", root, "--no-search", "--against", "HEAD", expect=1).out
    assert "unknown-field" in said and "No upgrade was checked" in said


@pytest.mark.slow
def test_one_archive_cannot_be_the_earlier_version_of_several_charts(tmp_path, monkeypatch):
    for name in "ab":
        chart(tmp_path / "charts" / name)
    archive = shutil.make_archive(tmp_path / "old", "gztar", tmp_path / "charts", "a")
    done = chartgen("lint", tmp_path / "charts", "--against", archive, expect=2)
    assert "there are several to check" in done.err
    monkeypatch.chdir(tmp_path / "charts/a")
    assert "2 charts" in chartgen("lint", ".", "../b", "--no-search").out
