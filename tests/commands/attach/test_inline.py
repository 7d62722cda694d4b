"""Which templates and containers `attach` edits in the inline style."""

import re
from dataclasses import replace

import pytest

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.first_time import generate_first_time
from chartgen.commands.attach.choosing import Choice
from chartgen.commands.attach.discovery import Survey
from chartgen.commands.attach.inline import InlineEdit
from chartgen.helm.scratch import Trial
from chartgen.settings.config import INLINE, Config
from tests.chart.workload_templates import only_if, template
from tests.commands.attach.support import APP, refusal, scratch, seen
from tests.support.builders import CHART_YAML, pod

CONFIG = Config(style=INLINE, templates=(APP,), workloads={"app": {"templates": [APP]}})
A = seen()
OFF = replace(seen("b"), trial=Trial("b=true", {"b": True}))


def edit_of(members, entry=None, config=CONFIG, chart=None, text=""):
    choice = Choice("app", {"templates": [APP], **(entry or {})}, members)
    return InlineEdit(chart, {APP: text}, {}, config, [choice])


@pytest.mark.parametrize(
    ("entry", "default", "limits", "expected"),
    [
        ({"containers": ["gone", "e"], "container": "b*"}, "d", {"a/b": 1}, "e"),
        ({"container": "b*"}, "d", {"a/b": 1}, "d"),
        ({"container": "b*"}, "gone", {"a/b": 1}, "c"),
        ({"container": "b*"}, None, {"cpu": 1}, "b"),
        ({}, None, None, "a"),
    ],
)
def test_the_first_rule_that_names_a_container_wins(entry, default, limits, expected):
    workload = seen(containers="abcde")
    annotations = {"kubectl.kubernetes.io/default-container": default}
    workload.manifest["spec"]["template"]["metadata"]["annotations"] = annotations
    pod(workload.manifest)["containers"][2]["resources"] = {"limits": limits}
    assert edit_of([workload], entry).containers() == {workload: [expected]}


def test_a_unit_test_is_made_for_each_workload_that_is_on_by_default():
    members, entry = [seen(containers="ab"), OFF], {"container": "b"}
    assert edit_of(members, entry, Config("a.gpu", ("amd", "nvidia"))).unit_tests() == [
        {
            "container": "b",
            "template": "app.yaml",
            "kind": "Deployment",
            "settings": {"a.gpu.enabled": True},
            "path": 'spec.template.spec.containers[1].resources.limits["amd.com/gpu"]',
        }
    ]
    for profile in ("custom", "ours"):
        assert edit_of(members, entry, Config(profiles=(profile,))).unit_tests() == []


@pytest.mark.parametrize(
    ("members", "others", "text", "reason"),
    [
        ([], [], "", f"no values were found with which {APP} renders"),
        ([A, seen("b")], [], "", f"{APP} has several workloads"),
        ([A], [OFF], "", f"{APP} has several workloads"),
        ([A], [], '{{- $gpu := include "app.gpu" . | fromYaml }}\n', "has a variable $gpu already"),
        ([A], [], '{{ fail "no" }}', f"{APP} does not spell out its container"),
    ],
)
def test_a_template_that_cannot_be_edited_is_refused(tmp_path, members, others, text, reason):
    edit = edit_of(members, chart=scratch(tmp_path, {APP: text}), text=text)
    assert reason in refusal(edit.edit_templates, Draft(tmp_path), Survey(members, others)).message


def test_the_chosen_container_of_each_alternative_is_edited(tmp_path):
    a, b = (template(name, containers=("logs", "main")).removeprefix("---\n") for name in "ab")
    text, draft = only_if(".Values.b", b + "{{- else }}\n" + a), Draft(tmp_path)
    edit = edit_of([A, OFF], {"container": "main"}, CONFIG, scratch(tmp_path, {APP: text}), text)
    edit.edit_templates(draft, Survey([A], [OFF]))
    found = re.findall(r"logs|main|with \$gpu.container", draft.read(APP))
    assert found == ["logs", "main", "with $gpu.container"] * 2


def test_a_field_that_has_no_place_is_named(tmp_path):
    text = template("a") + "          {{- with $gpu.container }}{{ end }}\n"
    edit = edit_of([A], chart=scratch(tmp_path, {APP: text + "# $gpu.pod \n"}))
    error = refusal(edit.prove, Draft(tmp_path), Trial())
    assert "chartgen found no way to add to the field image" in error.message


TOLERATIONS = """\
      {{- with .Values.tolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
"""
FAILS = '{{ fail "no" }}\n'
AMD_HOST = 'eq (cat (.Values.gpu).vendor (.Values.gpu).access) "amd host"'


def prove(folder, lines, files=None, *, is_minimal=True):
    """Edit a template that ends in `lines`, prove that, and return the attached chart."""
    text, draft = template("a") + lines, Draft(folder)
    config = replace(CONFIG, profiles=("nvidia", "amd"), is_minimal=is_minimal)
    edit = edit_of([A], None, config, scratch(folder, {APP: text, **(files or {})}), text)
    edit.edit_templates(draft, Survey([A]))
    generate_first_time(draft, config)
    return edit.prove(draft, Trial())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (
            only_if('eq (toString (.Values.gpu).access) "dra"', "      hostIPC: true\n"),
            "access dra, Deployment/a would be wrong at spec.template.spec.",
        ),
        (
            TOLERATIONS + only_if("and (.Values.gpu).enabled .Values.tolerations", FAILS),
            "Helm fails with GPU access on: ",
        ),
        (
            TOLERATIONS
            + only_if(f"and ({AMD_HOST}) (not .Values.tolerations)", "      hostIPC: true\n"),
            "vendor amd and access host, Deployment/a would be wrong at spec.template.spec.",
        ),
        (
            TOLERATIONS + only_if(".Values.tolerations", "# {{ len .Values }}\n"),
            "would change its text",
        ),
    ],
    ids=["differs", "fails-with-a-sample", "differs-without-a-sample", "text-with-a-sample"],
)
def test_a_pod_must_be_that_of_render_with_each_access_and_sample(tmp_path, lines, reason):
    assert reason in refusal(prove, tmp_path, lines, is_minimal="dra" not in reason).message


@pytest.mark.slow
def test_a_schema_that_refuses_the_gpu_values_does_not_hide_a_change(tmp_path):
    closed = {"values.schema.json": '{"properties": {"a": {}}, "additionalProperties": false}'}
    error = refusal(prove, tmp_path, "# {{ len .Values }}\n", closed)
    assert "would change its text" in error.message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lines", "files"),
    [
        ("      hostname: a{{ randNumeric 20 }}\n", {}),
        (TOLERATIONS + only_if(".Values.tolerations", FAILS), {}),
        ("          resources: {limits: {amd.com/gpu: 1}}\n", {}),
        ("", {"charts/db/Chart.yaml": CHART_YAML, "charts/db/templates/a.yaml": template("db")}),
    ],
    ids=["random-line", "refuses-the-samples", "has-another-device", "subchart"],
)
def test_what_the_edits_did_not_cause_passes_the_proof(tmp_path, lines, files):
    assert "$gpu.container" in (prove(tmp_path, lines, files).path / APP).read_text()
