"""What `--adopt` records of a chart's own GPU values, and which values it tries."""

import pytest

from chartgen.chart.edit.draft import Draft
from chartgen.commands.attach.adoption import Adoption, adopting_config
from chartgen.commands.attach.discovery import Survey
from chartgen.commands.attach.old_lines import (
    OldLines,
    _candidates,
    per_workload_warnings,
    without_lines,
)
from chartgen.files.yaml import dump
from chartgen.helm.scratch import Trial
from chartgen.kube.kinds import builtin_kinds
from chartgen.settings.config import Config
from tests.chart.workload_templates import only_if, template
from tests.commands.attach.support import APP, refusal, scratch, seen
from tests.support.builders import write_chart, write_files

ON = {"gpu": {"enabled": True}}


def adoption_of(folder, block, text, **settings):
    values = {"gpu": {"enabled": False, **block}}
    chart = scratch(folder, {"values.yaml": dump(values), APP: text})
    config = adopting_config(Draft(folder), Config(**settings), values)
    return Adoption(folder, chart, config, values, {APP: text})


def test_the_settings_that_the_block_has_under_their_own_names_are_adopted(tmp_path):
    block = {"enabled": False, "count": 1, "mine": 1, "vendor": "", "amd": {"env": [], "mine": 1}}
    config = Config(aliases={"gpu.vendor": "access", "gpu.unset": "vendor"})
    draft = Draft(write_chart(tmp_path, {APP: "{{ .Values.gpu.unset }}"}))
    adopted = adopting_config(draft, config, {"gpu": block})
    assert adopted.adopted_keys == ("enabled", "count", "amd", "amd.env")
    misspelt = Config(aliases={"gpu.mine": "access", "gpu.set": "vendor"})
    assert "no value gpu.set" in refusal(adopting_config, draft, misspelt, {"gpu": block}).message
    unknown = Config(aliases={"gpu.mine": "cuont"})
    assert refusal(adopting_config, draft, unknown, {"gpu": block}).place.file == "--alias"
    assert refusal(adopting_config, draft, Config(), {"gpu": {"count": 1}}).code == (
        "nothing-to-adopt"
    )


def test_the_gpu_workloads_are_those_whose_pods_follow_the_switch(tmp_path):
    lines = {
        "a": "      runtimeClassName: a\n",
        "b": "      tolerations: [{key: a}]\n",
        "c": "      nodeSelector: {a: b}\n",
        "d": "        - {name: second, resources: {limits: {a: 1}}}\n",
        "e": "      hostIPC: true\n",
    }
    text = "".join(template(name) + only_if(".Values.gpu.enabled", lines[name]) for name in lines)
    adoption = adoption_of(tmp_path, {}, text)
    own, in_subchart = [seen(name) for name in lines], seen(template="charts/a/templates/a.yaml")
    assert adoption.gpu_workloads(Survey([in_subchart, *own]), builtin_kinds()) == own[:4]
    assert adoption.gpu_workloads(Survey([in_subchart]), builtin_kinds()) == []


@pytest.mark.slow
def test_each_key_is_varied_and_values_that_fail_are_left_out(tmp_path):
    block = {"count": 1, "type": "nvidia", "name": "nvidia.com/gpu", "list": [], "bad": False}
    block |= {"projectOpenclIcd": True, "nvidia": {"runtimeClassName": "a", "env": []}}
    text = '{{ if .Values.gpu.bad }}{{ fail "amd.com/gpu" }}{{ end }}'
    adoption = adoption_of(tmp_path, block, text)
    write_files(tmp_path, {"tests/a_test.yaml": "tests: [{it: has no GPU values, set: {a: 1}}]"})
    adoption.record_cases([Trial("mine")])
    on = "mine and gpu.enabled=true"
    assert {case.trial.label: case.is_guess for case in adoption.cases} == {
        "mine": False,
        on: False,
        f"{on}, gpu.count=2": False,
        f'{on}, gpu.nvidia.runtimeClassName="other"': False,
        "mine and gpu.name=example.com/device": False,
        "mine and gpu.type=amd": False,
        f'{on}, gpu.list=["sample"]': True,
        f"{on}, gpu.projectOpenclIcd=false": True,
    }


@pytest.mark.parametrize(
    ("default", "tried"), [("", ["nvidia", "intel", ""]), ("amd", ["amd", "intel", ""])]
)
def test_the_default_vendor_is_tried_and_each_that_a_template_names(tmp_path, default, tried):
    profiles = ("nvidia", "amd", "intel")
    adoption = adoption_of(tmp_path, {"vendor": default}, '"intel"', profiles=profiles)
    vendors = [trial.values["gpu"]["vendor"] for trial, _ in adoption._variations(Trial())]
    assert set(vendors) == set(tried)


def test_a_key_with_an_alias_is_varied_as_its_setting(tmp_path):
    aliases = {"gpu.n": "count", "gpu.r": "nvidia.resourceName"}
    adoption = adoption_of(tmp_path, {"n": 1, "r": "a"}, "", aliases=aliases)
    assert adoption._sample_changes() == [{("gpu", "n"): 2}, {("gpu", "r"): "example.com/device"}]


def test_the_charts_own_values_are_tried_on_top_of_the_users(tmp_path):
    adoption = adoption_of(tmp_path, {}, ".Values.n1", aliases={"n1": "count"})
    files = {"ci/a-values.yaml": "a: 1", "ci/b-values.yaml": "b: 1"}
    write_files(tmp_path, {**files, "tests/a_test.yaml": "tests: [{it: counts, set: {n1: 2}}]"})
    own = [{"a": 1}, {"a": 1, **ON}, {"b": 1}, {"b": 1, **ON}, {"n1": 2}]
    trials = adoption._trials_in_chart(Trial(values={"token": "t"}))
    assert [trial.values for trial in trials] == [{"token": "t", **each} for each in own]


@pytest.mark.slow
def test_every_case_is_compared_apart_from_its_random_fields(tmp_path, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    labels = "{a: a{{ randAlpha 20 }} }"
    adoption = adoption_of(tmp_path / "old", {}, template("a", labels=labels))
    adoption.record_cases([Trial("mine")])
    text = template("a{{ if (.Values.gpu).enabled }}b{{ end }}", labels=labels)
    assert adoption.difference(scratch(tmp_path / "new", {APP: text})) == (
        "with mine and gpu.enabled=true, Deployment/a changes at metadata.name"
    )


def test_a_chart_without_a_key_for_the_vendor_has_only_the_first(tmp_path):
    assert adoption_of(tmp_path, {}, '"amd"', profiles=("nvidia", "amd"))._vendors() == ["nvidia"]


def test_an_access_that_the_chart_sets_is_not_replaced_by_one_that_fits(tmp_path):
    adoption = adoption_of(tmp_path / "old", {"access": "auto"}, template("host"))
    adoption.record_cases([Trial("mine", ON)])
    attached = scratch(tmp_path / "new", {APP: template('{{ .Values.gpu.access | default "a" }}')})
    assert refusal(adoption.settings_to_empty, attached).code == "adoption-changes-pods"


@pytest.mark.parametrize("gpu", [{"enabled": True, "quiet": True}, {"quiet": True}])
def test_a_users_values_are_no_guess_though_a_guess_has_the_same(tmp_path, gpu):
    adoption = adoption_of(tmp_path, {"quiet": False}, "")
    adoption.record_cases([Trial(), Trial("-f user.yaml", {"gpu": gpu})])
    quiet = {"gpu": {"enabled": True, "quiet": True}}
    assert [case.is_guess for case in adoption.cases if case.trial.values == quiet] == [False]


def test_a_users_values_must_render(tmp_path):
    adoption = adoption_of(tmp_path, {}, only_if(".Values.gpu.enabled", '{{ fail "no" }}'))
    error = refusal(adoption.record_cases, [Trial(), Trial("-f user.yaml", ON)])
    assert error.remedy.endswith("each -f file is one user's values, and must render alone.")


def test_a_chart_that_fails_or_differs_in_a_case_is_refused(tmp_path):
    adoption = adoption_of(tmp_path / "old", {}, template("a"))
    adoption.record_cases([Trial("mine", ON)])
    for name, text, problem in [
        ("renamed", template("b"), "with mine, Deployment/a changes at metadata.name."),
        ("failing", '{{ fail "no" }}', "with mine, Helm fails: "),
    ]:
        error = refusal(adoption.check_same, scratch(tmp_path / name, {APP: text}))
        assert error.code == "adoption-changes-pods" and problem in error.message


@pytest.mark.parametrize(
    ("lines", "spans"),
    [
        ("IF|a|END", [(2, 4), (3, 3)]),
        ("  IF|a|{{ else }}|b|c|END ", [(2, 7), (3, 3), (5, 6)]),
        ("IF|END", [(2, 3)]),
        ("IF END", [(2, 2)]),
        ("a: IF|b|END", [(3, 3)]),
        ("IF|b|END c", [(3, 3)]),
        ("IF|{{ .Values.mine }}|{{ else }}|b|END", [(5, 5)]),
        ("{{ if and .Values.on .Values.mine }}|a|END", [(3, 3)]),
        ("{{ if $a }}|a|{{ else if .Values.on }}|b|END", [(2, 6), (3, 3), (5, 5)]),
        ("IF|{{ if $a }}|a|END|END", [(2, 6), (3, 5), (3, 5), (4, 4)]),
        ("IF|IF END|{{ if $a }}END|END", [(2, 5), (3, 4), (3, 3), (4, 4)]),
        ("IF END{{ if $a }}|a|END", []),
        ("{{ if $a }}|a|END", []),
    ],
)
def test_whole_lines_that_depend_only_on_the_settings_may_be_deleted(lines, spans):
    text = lines.replace("|", "\n").replace("END", "{{ end }}").replace("IF", "{{ if .Values.on }}")
    for whole in (f"first\n{text}", f"\n{text}\n"):
        assert list(_candidates(whole, {("on",)})) == spans


def test_lines_are_deleted_by_their_numbers():
    assert without_lines("a\nb\nc\nd\ne\n", [OldLines(APP, 1, 2), OldLines(APP, 4, 4)]) == "c\ne\n"


def test_each_line_that_reads_a_per_workload_setting_is_named(tmp_path):
    text = "\n".join(f".Values.gpu.{key}" for key in ("enabled", "mine", "vendor", "count"))
    draft = Draft(write_chart(tmp_path, {APP: text}))
    workloads = {"a": {"templates": [APP]}, "b": {"templates": ["templates/gone.yaml"]}}
    warnings = per_workload_warnings(draft, Config(workloads=workloads))
    assert [each.place.line for each in warnings] == [1, 3, 4]
