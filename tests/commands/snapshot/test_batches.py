"""Cases are rendered many to a run of Helm, and are still what a plain run gives."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from chartgen.commands.snapshot import batches
from chartgen.commands.snapshot.renderers import ChartSource
from chartgen.commands.snapshot.suite import Suite
from chartgen.files.yaml import dump
from chartgen.helm.driver import Driver
from chartgen.helm.program import Helm
from chartgen.settings.config import Config
from chartgen.tree.paths import canonical, without_nulls
from tests.commands.snapshot.support import config_map
from tests.support.builders import CHART_YAML, workload, write_chart
from tests.support.snapshots import configure
from tests.support.tools import HELMS, ROUNDS, HelmCli, chartgen
from tests.support.turns import in_turn

APP = "templates/app.yaml"
PINNED = CHART_YAML.replace("0.1.0", "0.0.0")
WHOLE_CHART_RUNS = 12  # The search, the coverage and the detected platforms use no batch.
COUNTS = '{{ $_ := set %s "n" (add1 (get %s "n" | default 0)) }}\n'


def subchart(value):
    return {
        "charts/db/Chart.yaml": PINNED.replace("app", "db"),
        "charts/db/templates/c.yaml": config_map(value, "db"),
    }


def spy(monkeypatch, owner, name):
    """Collect the arguments of each call of a method, which still runs."""
    calls, method = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *a, **k: calls.append(a[1:]) or method(*a, **k))
    return calls


@pytest.fixture
def renderer(tmp_path):
    with ThreadPoolExecutor(1) as pool:

        def make(files, jobs=1, helm=None, **config):
            chart = write_chart(tmp_path, {"values.yaml": "gpu: {}\n", **files})
            source = Suite(chart, helm=helm and Helm(HelmCli(helm).path)).source
            return batches.BatchRenderer(source, Config(**config), pool, jobs)

        yield make


def on(**settings):
    return {"gpu": {"enabled": True, **settings}}


def printed(renderer, cases):
    """Give each case's error, or the `a` of each of its objects."""
    steps = []
    results = renderer.render(cases, lambda: steps.append(1))
    assert len(steps) == len(cases)
    return [each.code or [data["data"]["a"] for _, data in each.objects] for each in results]


@pytest.mark.slow
@pytest.mark.parametrize("version", HELMS if ROUNDS > 1 else HELMS[:1])
def test_every_case_of_an_attached_chart_is_what_a_plain_run_gives(tmp_path, monkeypatch, version):
    helm = HelmCli(version)
    write_chart(tmp_path, {"Chart.yaml": PINNED, APP: dump(workload("DaemonSet"))})
    chartgen("attach", tmp_path, "--profile", "nvidia")
    if ROUNDS == 1:
        configure(tmp_path, axes={"gpu.placement": ["auto", "any"]})
    runs = spy(monkeypatch, Helm, "template")
    chartgen("snapshot", tmp_path, "--update", "--helm", helm.path, "--jobs", "2")
    suite = Suite(tmp_path)
    cases, stored = suite.matrix.cases, suite.recorded().cases
    assert len(runs) - WHOLE_CHART_RUNS < len(cases) / 4
    # No axis has seven values, so the sample has each value of each.
    for case in cases if ROUNDS > 1 else cases[::7]:
        flags = [f"--api-versions={each}" for each in case.trial.api_versions]
        flags += ["--namespace", "release-namespace"]
        plain = helm.outcome(tmp_path, case.values, *flags, release="release-name")
        if isinstance(plain, str):
            assert stored[case.id].error == plain, case
        else:
            expected = sorted(map(canonical, without_nulls(plain)))
            assert sorted(stored[case.id].objects) == expected, case


@pytest.mark.parametrize("version", HELMS)
def test_text_at_the_edges_of_documents_is_batched_as_helm_prints_it(renderer, version):
    text = (
        config_map("|+\n    {{ .Values.none }}x\n\n")
        + "---\n# Empty.\n---\n"
        + config_map("b", "d")
    )
    made = renderer({APP: text}, helm=version)
    assert (printed(made, [on()] * 6), made.is_trusted) == ([["x\n", "b"]] * 6, True)


# For each chart: its files, what every case prints, and whether batches stay in use.
CHARTS = {
    "changes its values": (
        {"templates/z.yaml": COUNTS % ((".Values",) * 2), APP: config_map("n{{ .Values.n }}")},
        ["n1"],
        True,
    ),
    "changes shared state": (
        {
            APP: COUNTS % ((".Subcharts.db.Values",) * 2)
            + config_map("n{{ .Subcharts.db.Values.n }}"),
            **subchart("x"),
        },
        ["x", "n1"],
        False,
    ),
    "has a schema that refuses a setting": (
        {
            APP: config_map("a"),
            "values.schema.json": '{"properties": {"gpu": {"required": ["absent"]}}}',
        },
        "invalid-values",
        False,
    ),
    "refuses every case": (
        {APP: '{{ if .Values.gpu.enabled }}{{ fail "no" }}{{ end }}'},
        "chart-refused",
        True,
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize(("name", "version"), in_turn(CHARTS, HELMS))
def test_plain_runs_take_over_where_a_batch_differs_or_fails(renderer, name, version):
    files, expected, is_trusted = CHARTS[name]
    made = renderer(files, helm=version)
    assert (printed(made, [on()] * 6), made.is_trusted) == ([expected] * 6, is_trusted)


def test_an_error_that_only_a_batch_gives_ends_the_batches(renderer):
    error = '{{ $_ := set .chartgenResult "error" .Values.gpu.queueName }}'
    made = renderer({APP: '{{ if hasKey . "chartgenResult" }}' + error + "{{ end }}"})
    cases = [on(queueName="a")] + [on()] * 5
    assert (printed(made, cases), made.is_trusted) == ([[]] * 6, False)


def test_a_random_field_does_not_end_the_batches(renderer):
    made = renderer({APP: config_map("a{{ randAlpha 20 }}")})
    assert (len(printed(made, [on()] * 6)), made.is_trusted) == (6, True)


@pytest.mark.slow
def test_cases_share_a_batch_if_only_their_settings_differ(renderer, monkeypatch):
    files = {APP: config_map("n{{ .Values.cards }}"), **subchart("s{{ .Values.size }}")}
    made = renderer(files, jobs=2, aliases={"cards": "count"})
    runs, plain = spy(monkeypatch, Driver, "render"), spy(monkeypatch, ChartSource, "render")
    cases = [on(amd={}, access=None) | {"db": {"size": 1}, "cards": 1} for _ in range(12)]
    cases[3]["cards"] = 2
    cases[4]["gpu"] |= {"clusterPlatform": "eks", "queueName": "a"}
    cases += [on() | {"db": {"size": 2}, "cards": 1}] * 5 + [{"db": {"size": 3}, "cards": 1}]
    expected = [[f"s{case['db']['size']}", f"n{case['cards']}"] for case in cases]
    assert printed(made, cases) == expected
    shared = {"gpu": {"amd": {}, "access": None, "enabled": False}, "db": {"size": 1}}
    assert [(values, len(batch)) for values, batch in runs] == [(shared, 12)]
    # The batch's last case, the one with another count, and those that are too few for a batch.
    assert [values for (values,) in plain] == [cases[11], cases[3], *cases[12:]]


@pytest.mark.parametrize(("jobs", "largest"), [(3, 250), (1, 12)])
def test_cases_are_dealt_out_to_the_jobs_or_to_batches_that_are_not_too_large(
    renderer, monkeypatch, jobs, largest
):
    monkeypatch.setattr(batches, "_LARGEST_BATCH", largest)
    runs = spy(monkeypatch, Driver, "render")
    assert printed(renderer({APP: config_map("a")}, jobs), [on()] * 13) == [["a"]] * 13
    assert [len(batch) for _, batch in runs] == [7, 6]


@pytest.mark.slow
def test_a_batch_that_fails_is_halved(renderer, monkeypatch):
    made = renderer({APP: config_map('a{{ if .Values.gpu.queueName }}{{ fail "no" }}{{ end }}')})
    runs = spy(monkeypatch, Driver, "render")
    assert printed(made, [on()] * 11 + [on(queueName="a")]) == [["a"]] * 11 + ["chart-refused"]
    assert [len(batch) for _, batch in runs] == [12, 6, 6]


def test_a_platform_is_checked_by_a_plain_run_if_it_is_an_axis(renderer, monkeypatch):
    made = renderer({APP: config_map("a")}, snapshot={"axes": {"gpu.clusterPlatform": []}})
    plain = spy(monkeypatch, ChartSource, "render")
    printed(made, [on(clusterPlatform="eks")] + [on()] * 5)
    assert plain == [(on(),), (on(clusterPlatform="eks"),)]


def schema(**data):
    return {"values.schema.json": json.dumps(data)}


def dependency(**entry):
    return {
        "Chart.yaml": CHART_YAML + dump({"dependencies": [{"name": "db", **entry}]}),
        **subchart("a"),
    }


def references(count):
    """A schema that leads through this many references to one without rules."""
    chain = {str(number): {"$ref": f"#/d/{number + 1}"} for number in range(1, count)}
    return schema(**{"$ref": "#/d/1", "d": chain | {str(count): {}}})


RULES = "if not allOf anyOf oneOf dependencies dependentRequired dependentSchemas enum const"


@pytest.mark.parametrize(
    ("files", "config", "is_trusted"),
    [
        ({}, {"values_key": "global.gpu"}, False),
        ({}, {"aliases": {"tags.gpu": "enabled"}}, False),
        (subchart("a"), {"values_key": "db.gpu"}, False),
        (dependency(alias="gpu"), {}, False),
        (dependency(name="gpu"), {}, False),
        (dependency(condition="gpu.enabled"), {}, False),
        (dependency(condition="gpus"), {}, True),
        (dependency(condition="on"), {"aliases": {"cards": "count", "on": "enabled"}}, False),
        (schema(properties={"a": {"if": {}}}), {"aliases": {"a.cards": "count"}}, False),
        ({"values.schema.json": "{"}, {}, False),
        *[(schema(**{rule: {}}), {}, False) for rule in RULES.split()],
        (schema(properties={"gpu": {"if": {}}}), {}, False),
        (schema(properties={"other": {"if": {}}, "gpu": True}), {}, True),
        (schema(properties={"cards": {"enum": [1]}}), {"aliases": {"cards": "count"}}, True),
        (schema(properties={"gpu": {"$ref": "#/a"}}, a={"if": {}}), {}, False),
        (schema(properties={"gpu": {"$ref": "#/none"}}), {}, False),
        (references(9), {}, True),
        (references(10), {}, False),
    ],
)
def test_settings_that_reach_a_subchart_or_a_rule_across_keys_are_never_batched(
    renderer, files, config, is_trusted
):
    assert renderer(files, **config).is_trusted is is_trusted


def test_the_crds_of_a_subchart_count_and_its_templates_do_not(tmp_path):
    crd = "{apiVersion: v1, kind: CustomResourceDefinition, metadata: {name: %s}}"
    files = {"crds/a.yaml": crd % "a", "charts/db/crds/b.yaml": crd % "b", **subchart("x")}
    objects = Suite(write_chart(tmp_path, files)).source.render_crds({}).objects
    assert sorted(data["metadata"]["name"] for _, data in objects) == ["a", "b"]
