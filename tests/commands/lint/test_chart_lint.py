"""How `lint CHART` puts its checks together: values, ci/ files, subcharts and earlier charts."""

import pytest

from chartgen.commands.lint.chart_values import repeated_values
from tests.commands.lint.small_charts import (
    CONFIG,
    DEPLOYMENT,
    SECRET,
    SERVICE,
    behind,
    chart,
    findings,
)
from tests.support.builders import CHART_YAML, write_files
from tests.support.tools import chartgen


def printing(*keys):
    return CONFIG + "".join(f"  {key}: {{{{ .Values.{key} | quote }}}}\n" for key in keys)


def test_a_key_that_values_yaml_has_twice_is_reported_if_it_differs():
    bug, other = repeated_values("a: 1\na: 1\nb: 1\nb: 2\nc: 1\nc: 2\n")
    assert (bug.diagnostic.code, bug.diagnostic.severity) == ("duplicate-key", "warning")
    assert (bug.file, bug.line, other.line) == ("values.yaml", 4, 6)


@pytest.mark.slow
def test_an_idle_value_is_named_with_the_key_that_was_meant(repo):
    old_values = {"replicas": "a", "replica": "a", "legacy": "a", "never": "a"}
    chart(repo / "old", old_values, app=printing("replicas", "replica", "legacy"))
    chart(repo / "new", "replicas: a\nloglevel: a\n", app=printing("replicas", "logLevel"))
    write_files(repo, {"mine.yaml": "replicas: b\nzzz: b\n", "more.yaml": "xxx: b\nyyy: b\n"})
    found = findings("new", "--no-search", "--against", "old", "-f", "mine.yaml", "-f", "more.yaml")
    keep = "Keep reading it, or call `fail` if a user still sets it."
    assert [(each["file"], each["line"], each["remedy"]) for each in found] == [
        ("new/values.yaml", 2, "The templates read logLevel, which values.yaml lacks."),
        ("new/templates/app.yaml", 8, "Use one spelling, since upper and lower case differ."),
        ("new/values.yaml", 1, keep),
        ("new/values.yaml", 1, keep),
        ("mine.yaml", 2, "Remove it."),
        ("more.yaml", 1, "Remove it."),
        ("more.yaml", 2, "Remove it."),
    ]


@pytest.mark.slow
def test_a_ci_file_is_refused_only_by_the_charts_own_check(repo):
    refusal = behind("old", f'{{{{ fail "{"x" * 299}.y" }}}}\n')
    chart(repo, "", app=refusal + behind("odd", "{{ .Values.odd.a.b }}\n"))
    refused = ["ci/old-values.yaml", "ci/older-values.yaml"]
    write_files(repo, dict.fromkeys(refused, "old: true\n") | {"ci/odd-values.yaml": "odd: {c: 1}"})
    found = [each for each in findings(".", "--no-search") if each["code"] == "own-values-refused"]
    assert [(each["file"], each["line"], each["message"]) for each in found] == [
        (file, 1, f"the chart refuses its own values file {file}: {'x' * 299}.") for file in refused
    ]


def test_a_gpu_finding_replaces_the_refusal_in_its_own_template_only(repo):
    half = (
        DEPLOYMENT
        + "          resources:\n            limits:\n              nvidia.com/gpu: 0.5\n"
    )
    ignoring = half.replace(
        "Name }}\n", "Name }}-b\n  annotations: {chartgen/ignore: count-not-whole}\n", 1
    )
    found = findings(chart(repo, app=half, other=ignoring), "--no-search")
    errors = [(each["code"], each["file"]) for each in found if each["severity"] == "error"]
    assert errors == [
        ("invalid-field", f"{repo}/templates/other.yaml"),
        ("count-not-whole", f"{repo}/templates/app.yaml"),
    ]


@pytest.mark.slow
def test_gpus_are_checked_with_each_ci_file_and_with_the_gpu_settings_on(repo):
    limit = DEPLOYMENT + "          resources: {limits: {%s}}\n"
    half, misspelt = limit % "nvidia.com/gpu: 0.5", limit % "nvidia.com/gpus: 1"
    values = {"more": False, "gpu": {"enabled": False, "count": 1}}
    chart(repo, values, app=behind("gpu.enabled", half), other=behind("more", misspelt))
    config = "apiVersion: chartgen/v2\ntemplates: [templates/app.yaml]\n"
    write_files(repo, {"chartgen.yaml": config, "ci/a-values.yaml": "more: true\n"})
    found = [each["code"] for each in findings(".", "--no-search") if each["severity"] != "note"]
    assert sorted(found) == ["count-not-whole", "misspelt-device"]


def test_each_kind_of_gpu_finding_is_reported_for_each_template(repo):
    app = DEPLOYMENT + "          resources: {limits: {nvidia.com/gpu: 0.5, amd.com/gpus: 1}}\n"
    chart(repo, app=app, other=app.replace("Name }}", "Name }}-b"))
    found = [each for each in findings(".", "--no-search") if each["severity"] != "note"]
    assert sorted((each["file"], each["code"]) for each in found) == [
        (f"templates/{name}.yaml", code)
        for name in ("app", "other")
        for code in ("count-not-whole", "misspelt-device")
    ]


def test_stored_and_given_values_are_used_and_what_a_secret_holds_is_hidden(repo):
    app = DEPLOYMENT + "          imagePullPolicy: {{ .Values.word | quote }}\n"
    secret = SECRET + "stringData: {a: {{ .Values.word | quote }} }\n"
    chart(repo, {"more": False, "word": "Never"}, app=behind("more", app), secret=secret)
    config = "apiVersion: chartgen/v2\nsnapshot: {values: [stored.yaml]}\n"
    files = {"stored.yaml": "more: true\nword: Always\n", "mine.yaml": "word: swordfish\n"}
    write_files(repo, {"chartgen.yaml": config, **files})
    (found,) = findings(".", "--no-search", "-f", "mine.yaml")
    assert "imagePullPolicy" in found["message"] and "swordfish" not in str(found)
    assert "--values stored.yaml --values mine.yaml" in found["command"]


def test_a_malformed_gpu_pod_is_reported_once(repo):
    app = DEPLOYMENT + "          resources: {limits: {nvidia.com/gpu: 1}}\n      tolerations: a\n"
    assert [each["code"] for each in findings(chart(repo, app=app), "--no-search")] == [
        "wrong-type"
    ]


def test_a_program_may_get_its_device_from_the_values_of_a_release(repo):
    chart(repo, app=DEPLOYMENT.replace("example.com/app", "vllm/vllm-openai"))
    assert findings(".", "--no-search", expect=0) == []


def test_an_earlier_chart_that_cannot_be_read_is_passed_over(repo):
    chart(repo / "old", "a: [")
    chart(repo / "new", app=CONFIG)
    line = chartgen("lint", "new", "--no-search", "--against", "old").out.splitlines()[0]
    assert line == (
        "new: 1 case reached 0 of 0 branches. "
        "No upgrade was checked, since there is no earlier chart that renders."
    )


@pytest.mark.slow
def test_the_coverage_names_each_subchart_that_renders_and_a_search_that_stopped(repo, monkeypatch):
    monkeypatch.setattr("chartgen.chart.search.rounds.MAX_SEARCH_RENDERS", 0)
    dependencies = "dependencies: [{name: failing, version: 0.1.0, condition: failing.enabled}]\n"
    chart(repo, {"failing": {"enabled": False}}, app=CONFIG)
    write_files(repo, {"Chart.yaml": CHART_YAML + dependencies})
    inner = CONFIG.replace("{{ .Release.Name }}", "inner") + behind("more", "  more: a\n")
    # The wrong port is only a warning, which in a subchart is not reported.
    inner += f"---\n{DEPLOYMENT}---\n{SERVICE.replace(': http', ': web')}"
    for name, text in {"failing": '{{ fail "no" }}', "inner": inner, "last": ""}.items():
        root = chart(repo / "charts" / name, {"more": False}, app=text)
        write_files(root, {"Chart.yaml": CHART_YAML.replace("app", name)})
    line = chartgen("lint", ".").out.splitlines()[0]
    assert line.partition(" reached ")[2] == (
        "0 of 0 branches, and 0 of 1 branches in charts/inner, and 0 of 0 branches in charts/last. "
        "The search stopped at its limit of renders, so there may be more bugs."
    )


def test_a_valid_schema_is_not_blamed_for_a_broken_template(repo):
    write_files(chart(repo, app="{{ nosuch }}"), {"values.schema.json": '{"type": "object"}'})
    assert [each["code"] for each in findings(".")] == ["template-fails"]
