"""Helm is run with the right arguments, and its output and its errors are read."""

from pathlib import Path

import pytest

from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.programs import ProgramError
from chartgen.helm.failures import does_not_render
from chartgen.helm.program import (
    Helm,
    copy_chart,
    error_code,
    first_map,
    is_generated,
    is_partial,
    parse_output,
)
from tests.commands.attach.support import refusal
from tests.helm.support import files_in
from tests.support.builders import write_chart, write_files


def test_the_flag_wins_over_the_variable(monkeypatch):
    monkeypatch.setenv("HELM_BIN", "variable")
    assert [Helm("flag").program, Helm().program] == ["flag", "variable"]
    monkeypatch.setenv("HELM_BIN", "")
    assert Helm().program == "helm"


def test_a_cluster_adds_its_apis_and_may_replace_the_version():
    helm = Helm("h", "1.30.0", ["a"])
    other = helm.for_cluster("1.31.0", ["b"])
    assert (other.program, other.kube_version, other.api_versions) == ("h", "1.31.0", ("a", "b"))
    assert helm.for_cluster("", []).kube_version == "1.30.0"
    assert helm.for_constraint("<1.20.0") is helm
    assert Helm().for_constraint("").kube_version == Helm().kube_version


@pytest.mark.parametrize(
    ("constraint", "version"),
    [(">=1.20.0", "1.34.0"), ("!=1.34.0", "1.33.0")],
)
def test_the_usual_version_is_tried_first_and_then_the_one_before(constraint, version):
    helm = Helm(api_versions=["a"]).for_constraint(constraint)
    assert (helm.kube_version, helm.api_versions) == (version, ("a",))


def test_a_version_that_the_constraint_names_is_tried_last(monkeypatch):
    monkeypatch.setattr("chartgen.helm.program._OTHER_MINORS", ())  # Each costs a run of Helm.
    assert Helm().for_constraint("1.30.7").kube_version == "1.30.7"


def test_later_files_and_then_the_values_win_whatever_the_files_are_called(tmp_path):
    template = "kind: A\nvalues: {{ toJson .Values }}\n"
    write_chart(tmp_path / "app", {"templates/app.yaml": template, "values.yaml": ""})
    files = {"a,b": "{a: 1, b: 1, c: 1}", 'a"b': "{b: 2, c: 2}"}
    paths = [write_files(tmp_path, files) / name for name in files]
    [(_, data)] = parse_output(Helm().template(tmp_path / "app", paths, {"c": "😀"}))
    assert data["values"] == {"a": 1, "b": 2, "c": "😀"}


def test_a_document_without_a_source_has_that_of_the_one_before():
    text = "a: 0\n---\n# Source: app/charts/b/t.yaml\r\na: 1\n---\n[]\n---\na: 2\n"
    source = "charts/b/t.yaml"
    assert parse_output(text) == [("", {"a": 0}), (source, {"a": 1}), (source, {"a": 2})]


def test_the_first_map_is_taken():
    assert [first_map("[]\n---\na: 1\n---\nb: 2\n", ""), first_map("[]", "")] == [{"a": 1}, {}]


@pytest.mark.parametrize(
    ("output", "code"),
    [
        ("specifications of the schema, chartgen error[a-b]", "a-b"),
        ("values don't meet the specifications of the schema(s)", "invalid-values"),
        ("error[a-b]", None),
    ],
)
def test_the_code_of_a_failure(output, code):
    assert error_code(ProgramError([], output)) == code


def test_a_copy_is_writable_and_lacks_git_and_what_is_left_out(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, dict.fromkeys(["a/.git/x", "a/s/x", "a/t/s"], "")))
    Path("a/t/s").chmod(0o400)
    Path("a/t").chmod(0o500)
    copy = copy_chart(Path("a"), Path("copy"), [Path("a/s")])
    assert files_in(copy) == ["t/s"]
    assert [(copy / name).stat().st_mode & 0o700 for name in ("t", "t/s")] == [0o700, 0o600]


def test_what_cannot_be_copied_is_named(tmp_path):
    (write_chart(tmp_path / "a") / "broken").symlink_to("nowhere")
    for chart, culprit in {"a": "a/broken", "none": "none"}.items():
        found = refusal(copy_chart, tmp_path / chart, tmp_path / f"copy-of-{chart}")
        assert (found.code, found.place.file) == ("cannot-read", str(tmp_path / culprit))


def test_templates_are_known_by_their_paths():
    names = ["0-gpu.yaml", "chartgen/_a.tpl", "chartgen.yaml", "_a/b.yaml"]
    assert [is_generated(f"templates/{name}") for name in names] == [True, True, False, False]
    assert [is_partial(f"templates/{name}") for name in names] == [False, True, False, False]


@pytest.mark.parametrize(
    ("output", "advice"),
    [
        ("found in Chart.yaml, but missing in charts/ directory", "Fetch its dependencies"),
        ("chart requires kubeVersion: <1.0", "Give a version"),
        ("library charts are not installable", "Give a chart"),
        ("nil pointer", "Give the values"),
    ],
)
def test_a_failure_gets_the_advice_for_its_cause(output, advice):
    error = ProgramError(["helm"], f"{output}\n\nUse --debug flag")
    found = does_not_render(Path("app"), error).diagnostic
    assert (found.code, found.place) == ("chart-does-not-render", Place("app"))
    assert found.message.endswith(f"\n    {output}") and found.remedy.startswith(advice)


def test_an_error_that_is_not_helms_is_kept():
    error = ChartgenError("not-a-chart")
    assert does_not_render(Path("app"), error) is error
