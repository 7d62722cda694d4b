"""Which values and workloads `attach` proves its plan with."""

from dataclasses import replace

import pytest

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.first_time import generate_first_time
from chartgen.chart.inline.removal import has_places
from chartgen.commands.attach.planning import _split_values
from chartgen.settings.config import Config
from tests.chart.workload_templates import HELPERS, only_if, template
from tests.commands.attach.support import APP, refusal
from tests.support.builders import edit, write_chart, write_files
from tests.support.tools import chartgen, refused

WORKER = "templates/worker.yaml"
ADOPT = ["--adopt", "--minimal", "--profile", "nvidia"]
OWN_BLOCK = {"values.yaml": "gpu:\n  enabled: false\n  access: auto\n"}
NEEDS_TOKEN = '# {{ required "no token" .Values.token }}\n'
LIMIT = only_if(".Values.gpu.enabled", "          resources: {limits: {nvidia.com/gpu: 1}}\n")


@pytest.mark.parametrize(("given", "rest"), [("{gpu: {count: 2}, b: 1}", {"b": 1}), ("1", 1)])
def test_the_gpu_block_is_taken_out_of_the_given_values(tmp_path, given, rest):
    write_files(tmp_path, {"given.yaml": f"a: {given}"})
    assert _split_values([str(tmp_path / "given.yaml")], Config("a.gpu")) == ({"a": rest}, [])


def test_the_given_files_are_merged_in_order_and_their_gpu_block_is_checked(tmp_path):
    write_files(tmp_path, {"a": "{a: 1, b: 1}", "b": "b: 2", "c": "gpu: {cuont: 2}"})
    files = [str(tmp_path / name) for name in "abc"]
    assert _split_values(files[:2], Config()) == ({"a": 1, "b": 2}, [])
    assert refusal(_split_values, files, Config()).code == "invalid-values"


@pytest.mark.slow
def test_adoption_takes_each_file_as_another_user(tmp_path):
    files = {"a.yaml": "bad: true", "b.yaml": "bad: false"}
    files[APP] = template("a") + LIMIT + only_if(".Values.bad", '{{ fail "no" }}')
    write_chart(tmp_path, OWN_BLOCK | files)
    flags = [*ADOPT, "-f", tmp_path / "a.yaml", "-f", tmp_path / "b.yaml"]
    assert "must render alone" in refused("tool-failed", "attach", tmp_path, *flags)


@pytest.mark.slow
def test_a_chart_whose_gpu_is_on_takes_another_workload_with_its_values_and_warnings(tmp_path):
    worker = template("b", containers=["logs", '{{ include "name" . }}'])
    files = {APP: template("a"), WORKER: NEEDS_TOKEN + worker, "user.yaml": "token: a"}
    draft = Draft(write_chart(tmp_path, {**files, "templates/_helpers.tpl": HELPERS}))
    workloads = {"app": {"templates": [APP]}}
    config = Config("gpu", ("nvidia",), templates=(APP,), workloads=workloads, is_minimal=True)
    generate_first_time(draft, config, {"enabled": True})
    draft.apply()
    said = chartgen("attach", tmp_path, "--template", WORKER, "-f", tmp_path / "user.yaml").err
    assert said.count("[container-depends-on-release]") == 1


@pytest.mark.slow
def test_adoption_checks_a_workload_that_is_off_with_the_values_that_the_chart_needs(tmp_path):
    files = {
        APP: NEEDS_TOKEN + template("a") + LIMIT,
        WORKER: only_if(".Values.worker", template("b")),
        "user.yaml": "token: a\n",
    }
    write_chart(tmp_path, OWN_BLOCK | files)
    flags = [*ADOPT, "--all", "-f", tmp_path / "user.yaml"]
    said = refused("adoption-changes-pods", "attach", tmp_path, *flags)
    assert "with worker=true and gpu.enabled=true, Deployment/b changes" in said


@pytest.mark.slow
def test_adoption_warns_of_a_container_that_follows_the_name_override(tmp_path):
    text = template("a", containers=["logs", '{{ include "name" . }}'])
    text += only_if(".Values.gpu.enabled", "      runtimeClassName: nvidia\n")
    values = "gpu:\n  enabled: false\n  access: host\n  placement: any\n"
    values += "  nvidia:\n    env: []\n    tolerations: []\n"
    write_chart(tmp_path, {"values.yaml": values, "templates/_helpers.tpl": HELPERS, APP: text})
    said = chartgen("attach", tmp_path, *ADOPT, "--style=wrap").err
    assert said.count("[container-depends-on-release]") == 1


@pytest.mark.slow
def test_a_chart_whose_gpu_is_on_changes_to_the_inline_style(tmp_path):
    files = {APP: template("a"), WORKER: template("b") + NEEDS_TOKEN, "user.yaml": "token: a"}
    draft = Draft(write_chart(tmp_path, files))
    workloads = {"app": {"templates": [APP]}, "worker": {"templates": [WORKER]}}
    config = Config(
        "gpu", ("nvidia",), templates=(APP, WORKER), workloads=workloads, is_minimal=True
    )
    generate_first_time(
        draft, replace(config, snapshot={"values": ["user.yaml"]}), {"enabled": True}
    )
    draft.apply()
    edit(tmp_path / "chartgen.yaml", "style: wrap", "style: inline")
    chartgen("generate", tmp_path)
    assert [has_places((tmp_path / name).read_text()) for name in (APP, WORKER)] == [True, True]
