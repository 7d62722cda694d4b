"""What `detach` keeps, puts back and refuses to lose."""

import shutil

import pytest

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.first_time import generate_first_time
from chartgen.chart.lock import read_lock, write_lock
from chartgen.commands.detach import plan_detach
from chartgen.files.yaml import dump
from chartgen.settings.config import Config
from tests.commands.attach.support import APP, refusal
from tests.support.builders import write_chart, write_files
from tests.support.tools import read_yaml


@pytest.fixture(scope="module")
def attached(tmp_path_factory):
    draft = Draft(write_chart(tmp_path_factory.mktemp("attached")))
    generate_first_time(draft, Config(templates=(APP,), profiles=("nvidia",), is_minimal=True))
    draft.apply()
    return draft.root


@pytest.fixture
def chart(attached, tmp_path):
    return shutil.copytree(attached, tmp_path / "app")


@pytest.mark.parametrize(
    ("settings", "stays"),
    [
        ({"snapshot": {"options": False, "kubeVersion": "1.30.0"}}, True),
        ({"snapshot": {"cases": {"a": {}}}}, True),
        ({"snapshot": {"mask": ["a"]}}, True),
        ({"snapshot": {"values": ["a.yaml"]}}, True),
        ({"snapshot": {"dir": "golden"}}, True),
        ({"project": {"ignore": ["own-gpu-block"]}}, True),
        ({"snapshot": {"kubeVersion": "1.30.0", "apiVersions": ["a/v1"]}}, False),
        ({"snapshot": {"dir": "snapshots", "values": [], "mask": []}}, False),
        ({"snapshot": None}, False),
    ],
)
def test_the_maintainers_settings_stay_in_the_config(chart, settings, stays):
    with (chart / "chartgen.yaml").open("a") as file:
        file.write(dump(settings))
    text = plan_detach(chart).read("chartgen.yaml")
    expected = [{"apiVersion": "chartgen/v3", **settings}] if stays else None
    assert (text and read_yaml(text)) == expected


def test_the_snapshots_gpu_axes_go(chart):
    with (chart / "chartgen.yaml").open("a") as file:
        file.write("snapshot: {options: false, axes: {count: [1]}, exclude: [{count: 1}]}\n")
    assert read_yaml(plan_detach(chart).read("chartgen.yaml"))[0]["snapshot"] == {"options": False}


@pytest.mark.parametrize(
    "text",
    [
        ".Values.gpu.enabled",
        'include (print $.Template.BasePath "/chartgen/_engine.tpl") .',
        'include "chartgen.a" .',
        'template "my-app.chartgen.a" .',
        'include "app.gpu" . | fromYaml',
        'include "app.gpu" $ | fromYaml',
    ],
)
def test_what_a_template_still_uses_is_removed_only_by_force(chart, text):
    write_files(chart, {"templates/_mine.tpl": f"{{{{ {text} }}}}"})
    assert refusal(plan_detach, chart).message.endswith("are used in templates/_mine.tpl.")
    forced = plan_detach(chart, force=True)
    assert (forced.read("chartgen.lock"), forced.diagnostics) == (None, [])


def test_every_template_that_reads_or_calls_is_named(chart):
    call, read = '{{ include "chartgen.a" . }}', "{{ .Values.gpu }}"
    write_files(chart, {"templates/a": read, "templates/b": call, "templates/c": call})
    assert refusal(plan_detach, chart).message.endswith("templates/a, templates/b, templates/c.")


def test_snapshots_in_a_folder_of_the_maintainers_choice_are_said_to_stay(chart):
    with (chart / "chartgen.yaml").open("a") as file:
        file.write("snapshot: {dir: golden}\n")
    (note,) = plan_detach(write_files(chart, {"golden/index.yaml": ""})).diagnostics
    assert (note.code, note.place.file) == ("snapshots-left", str(chart / "golden"))


def test_force_removes_a_schema_with_a_conflict_in_chartgens_part(chart):
    text = (chart / "values.schema.json").read_text()
    write_files(chart, {"values.schema.json": f"<<<<<<< a\n{text}=======\n{text}>>>>>>> b\n"})
    assert refusal(plan_detach, chart).code == "merge-conflict"
    assert plan_detach(chart, force=True).read("values.schema.json") is None


def test_the_lock_is_needed(chart):
    (chart / "chartgen.lock").unlink()
    error = refusal(plan_detach, chart)
    assert (error.code, error.place.file) == ("cannot-read", str(chart / "chartgen.lock"))


def test_replaced_lines_go_back_to_their_own_templates_or_are_reported(chart):
    draft = Draft(write_files(chart, {"templates/a.yaml": "x\n", "templates/b.yaml": "x\n"}))
    lock = read_lock(draft)
    for name, above in [("gone", "x"), ("b", "z"), ("a", "x"), ("b", "y")]:
        block = {"template": f"templates/{name}.yaml", "line": 1, "above": above, "text": name}
        lock.replaced.append(block)
    write_lock(draft, lock)
    draft.apply()
    planned = plan_detach(chart)
    texts = [planned.read(f"templates/{name}.yaml") for name in ("gone", "a", "b")]
    assert texts == [None, "x\na\n", "x\n"]
    assert [(each.code, each.place.file) for each in planned.diagnostics] == [
        ("lines-not-restored", str(chart / "templates/b.yaml"))
    ] * 2
