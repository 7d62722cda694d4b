"""What is read from folders of charts: the charts, their templates, values, keys and team texts."""

from pathlib import Path

import pytest

from chartgen.chart.finding import (
    attached_config,
    charts_below,
    check_snapshot_folder,
    find_charts,
    is_attached,
    is_library,
    is_one_chart,
)
from chartgen.chart.held_values import ci_values, suite_files, suite_values
from chartgen.chart.own_templates import own_templates, values_reader
from chartgen.chart.team_texts import GUIDE, README, team_comments, team_text
from chartgen.chart.workload_keys import camel_case, key_for_template, unique_keys
from chartgen.settings.config import Config
from chartgen.settings.project import NO_PROJECT, Project
from tests.chart.generating import draft_of, error_of
from tests.support.builders import write_files

BARE = "apiVersion: chartgen/v3\n"


@pytest.fixture
def charts(repo):
    attached = ("a", "a/charts/ours", "deep/b", ".hidden", "skipped")
    files = {
        f"{name}/Chart.yaml": ""
        for name in (*attached, "a/charts/theirs", "bare", "locked", "plain")
    }
    files |= {f"{name}/chartgen.yaml": BARE + "valuesKey: gpu\n" for name in attached}
    files |= {"bare/chartgen.yaml": BARE, "locked/chartgen.yaml": BARE, "locked/chartgen.lock": ""}
    write_files(repo, {**files, "loose/chartgen.yaml": BARE + "isLibrary: true\n"})
    (repo / "deep/loop").symlink_to(repo / "deep")


@pytest.mark.usefixtures("charts")
@pytest.mark.parametrize(
    ("paths", "wanted", "passed_over"),
    [
        (".", "a a/charts/ours deep/b locked", "bare plain"),
        ("a deep/../a", "deep/../a", ""),
        ("plain bare", "plain", ""),
        ("plain loose missing", "loose missing", "plain"),
    ],
)
def test_each_chart_is_found_once(paths, wanted, passed_over):
    found = find_charts(
        [Path(each) for each in paths.split()], lambda _: Project(exclude=("skipped",))
    )
    assert [" ".join(map(str, each)) for each in found] == [wanted, passed_over]


@pytest.mark.usefixtures("charts")
def test_what_kind_of_chart_a_path_is():
    assert (is_library(Path("loose")), is_library(Path("a")), is_attached(Path("plain"))) == (
        False,
    ) * 3
    assert [is_one_chart(Path(each)) for each in ("a", "a/Chart.yaml", "deep")] == [
        True,
        True,
        False,
    ]
    codes = [error_of(attached_config, Path(each)).code for each in ("loose", "plain", "bare")]
    assert codes == ["not-a-chart", "not-attached", "not-attached"]
    project = Project(ignore=("a",))
    assert [attached_config(Path("a"), each).project for each in (project, None)] == [
        project,
        NO_PROJECT,
    ]


def test_a_folder_that_cannot_be_searched_is_named(tmp_path, monkeypatch):
    def refuse(folder):
        raise PermissionError(13, "Permission denied", str(folder / "a"))

    monkeypatch.setattr(Path, "iterdir", refuse)
    assert error_of(list, charts_below(tmp_path, NO_PROJECT)).place.file == str(tmp_path / "a")


@pytest.mark.parametrize("folder", [".", "..", "templates/a", "charts", "crds"])
def test_snapshots_stay_out_of_what_helm_reads(tmp_path, folder):
    assert error_of(check_snapshot_folder, tmp_path, tmp_path / folder).code == "invalid-config"


def test_own_templates_include_the_planned_and_no_hidden_or_generated_file(tmp_path):
    names = ("z.yaml", "more/.DS_Store", "chartgen/_a.tpl")
    draft = draft_of(tmp_path, {f"templates/{name}": "z" for name in names})
    (tmp_path / "templates/broken.yaml").symlink_to("nowhere")
    draft.write("templates/new.yaml", "a")
    draft.write("other.yaml", "a")
    assert list(own_templates(draft).items()) == [("new.yaml", "a"), ("z.yaml", "z")]


@pytest.mark.parametrize(
    ("text", "reads"),
    [
        (".Values.a.gpu.b", True),
        ("(.Values.a).gpu", True),
        ('index .Values "a" "gpu"', True),
        ('dig "a" "gpu" "" .Values.AsMap', True),
        ('dig "a" "gpu" "" .Values }}', True),
        ("with .Values.a }}\n{{ .gpu", True),
        ("$a := .Values.a }}{{ $a.gpu", True),
        ("with .Values.a }}{{ (.gpu)", True),
        (".Values.a.gpus", False),
        (".Values.a.gpu-b", False),
        ("with .Values.ab }}{{ .gpu", False),
        ("with .Values.a }}{{ .b.gpu", False),
        ('dig "a" "gpu" "" .Values.b', False),
        ('dig "a" "gpu" "" .b }}{{ .Values', False),
    ],
)
def test_the_ways_to_read_a_value(text, reads):
    assert bool(values_reader(("a", "gpu")).search(text)) is reads


SUITE = """\
values: [1.yml]
set: {c: suite, d: suite}
tests: [{it: one, values: [2.yml], set: {d: test, e.f: [1], "x[": 1}}]
---
tests: [{it: two}]
---
tests: {}
---
- a list
"""


def test_the_values_of_ci_and_of_unit_tests(tmp_path):
    files = {
        "tests/1.yml": "{a: 1, b: 1}",
        "tests/2.yml": "{b: 2, c: 2}",
        "unittests/b_test.yml": "",
    }
    write_files(
        tmp_path,
        {**files, "tests/a_test.yaml": SUITE, "ci/a.yml": "a: 1\n---\nb: 1", "ci/a.md": ""},
    )
    assert [file.name for file in suite_files(tmp_path)] == ["a_test.yaml", "b_test.yml"]
    assert [
        (trial.label, trial.values) for trial in (*ci_values(tmp_path), *suite_values(tmp_path))
    ] == [
        ("ci/a.yml", {"a": 1, "b": 1}),
        (
            "the test 'one' in tests/a_test.yaml",
            {"a": 1, "b": 2, "c": "suite", "d": "test", "e": {"f": [1]}},
        ),
        ("the test 'two' in tests/a_test.yaml", {}),
    ]


@pytest.mark.parametrize("suite", ["{set: [a], tests: [{set: a}]}", "{values: 1, tests: [a]}"])
def test_a_suites_fields_of_the_wrong_type_give_no_values(tmp_path, suite):
    write_files(tmp_path, {"tests/a_test.yaml": suite})
    assert [trial.values for trial in suite_values(tmp_path)] == [{}]


@pytest.mark.parametrize(
    ("template", "chart", "key"),
    [
        ("templates/argocd-server/deployment.yaml", "", "argocdServer"),
        ("web/webStatefulSet.yaml", "", "web"),
        ("cleanUpCronJob.yaml", "", "cleanUp"),
        ("my-myapp-worker.yaml", "my-app", "worker"),
        ("app-job.yaml", "my-app", "app"),
        ("job.yaml", "my-app", "myApp"),
        ("job.yaml", "", "job"),
        ("01-a.yaml", "", "workload01A"),
    ],
)
def test_a_workload_is_named_after_its_template(template, chart, key):
    assert key_for_template(template, chart) == key


def test_keys_are_never_empty_or_equal():
    assert camel_case("-") == "workload"
    assert unique_keys(["a", "a2", "a", "b", "a", "b"]) == ["a", "a2", "a3", "b", "a4", "b2"]


def test_a_teams_texts_replace_the_defaults(tmp_path):
    text = "[[ default ]] [[ valuesKey ]] [[ vendors[0] ]] [[ platforms[0] ]] [[ more ]]"
    comments = "perWorkload: |\n  a\n  b\n"
    write_files(tmp_path, {GUIDE: text, "values-comments.yaml": comments, ".keep": ""})
    config = Config("k", project=Project(templates_dir=tmp_path, platforms={"p": None}))
    assert team_text(config, GUIDE, "d", more="m").strip() == "d k nvidia p m"
    assert (team_text(config, README, "d"), team_comments(config)) == ("d", {"perWorkload": "a b"})
    write_files(tmp_path, {"values-comments.yaml": "cuont: a"})
    assert error_of(team_comments, config).code == "invalid-config"
    write_files(tmp_path, {"GPU.md": ""})
    assert GUIDE in error_of(team_text, config, README, "d").remedy
