"""Cases are rendered many to a run of Helm, and are still what a plain run gives."""

import json

import pytest

from chartgen.files.yaml import dump
from chartgen.helm.driver import Driver
from chartgen.helm.program import Helm
from chartgen.tree.paths import canonical, without_nulls
from tests.chart.shapes import APP
from tests.support.builders import CHART_YAML, edit, workload, write_chart, write_files
from tests.support.snapshots import configure, shown
from tests.support.tools import HELMS, ROUNDS, HelmCli, chartgen, read_yaml

AXES = {
    "gpu.placement": ["auto"],
    "gpu.createRuntimeClass": [False],
    "gpu.projectOpenclIcd": [False],
}
WHOLE_CHART_RUNS = 12  # The search, the coverage and the detected platforms use no batch.
PINNED = CHART_YAML.replace("0.1.0", "0.0.0")


def config_map(value, name="c"):
    return f"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\ndata:\n  a: {value}\n"


def subchart(value):
    return {
        "charts/db/Chart.yaml": PINNED.replace("app", "db"),
        "charts/db/templates/c.yaml": config_map(value, "db"),
    }


COUNTS = '{{ $_ := set %s "n" (add1 (get %s "n" | default 0)) }}\n'
NO_HOST_CDI = {
    "if": {
        "properties": {"gpu": {"properties": {"access": {"const": "host"}}, "required": ["access"]}}
    },
    "then": {"properties": {"gpu": {"properties": {"cdiDevice": {"const": ""}}}}},
}
# For each chart: its files, its further axes, and whether it must take far fewer runs than cases.
CHARTS = {
    "whole matrix": ({"templates/app.yaml": dump(workload("DaemonSet"))}, None, True),
    "text at the edges": (
        {
            "templates/c.yaml": config_map("|+\n    {{ .Values.none }}x\n\n")
            + "---\n# Empty.\n---\n"
            + config_map("b", "d")
        },
        {},
        False,
    ),
    "changes its values": (
        {
            "templates/z.yaml": COUNTS % ((".Values",) * 2),
            "templates/c.yaml": config_map("n{{ .Values.n }}"),
        },
        {},
        False,
    ),
    "changes shared state": (
        {
            "templates/c.yaml": COUNTS % ((".Subcharts.db.Values",) * 2)
            + config_map("n{{ .Subcharts.db.Values.n }}"),
            **subchart("x"),
        },
        {},
        False,
    ),
    "refuses a case": (
        {"templates/c.yaml": '{{ if eq .Values.gpu.access "dra" }}{{ fail "no" }}{{ end }}'},
        {"gpu.clusterPlatform": [""]},
        False,
    ),
    "axis in a subchart": (subchart("s{{ .Values.size }}"), {"db.size": [1, 2]}, False),
    "settings in a subchart": (subchart("{{ .Values.global.gpu.access }}"), {}, False),
    "axis against the schema": ({}, {"gpu.count": [None, 0]}, False),
    "rule across keys": ({"values.schema.json": json.dumps(NO_HOST_CDI)}, {}, False),
}

# The other charts are minimal, which leaves just enough cases for a batch.
LARGE = ("whole matrix", "refuses a case")
NEVER_BATCHED = ("settings in a subchart", "rule across keys")
# The Helms take turns, except where the text of their output is the point. FUZZ runs every pair.
PAIRS = [
    (name, version)
    for index, name in enumerate(CHARTS)
    for version in HELMS
    if ROUNDS > 1 or name == "text at the edges" or version == HELMS[index % 2]
]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "version"), PAIRS)
def test_every_case_is_what_a_plain_run_gives(tmp_path, monkeypatch, name, version):
    (files, axes, is_quick), helm = CHARTS[name], HelmCli(version)
    key = "global.gpu" if name == "settings in a subchart" else "gpu"
    write_chart(tmp_path, {"Chart.yaml": PINNED, "templates/app.yaml": APP, **files})
    if key != "gpu" or name in ("refuses a case", "rule across keys"):
        # These read the GPU values, so they can only follow them into the chart.
        for each in (each for each in files if not each.endswith("Chart.yaml")):
            (tmp_path / each).unlink()
    style = ["--style=wrap"] if name == "rule across keys" else []  # Which writes a schema.
    size = [] if name in LARGE else ["--minimal"]
    chartgen("attach", tmp_path, "--profile", "nvidia", "--values-key", key, *style, *size)
    if name == "rule across keys":
        edit(
            tmp_path / "values.schema.json",
            '"$schema"',
            files["values.schema.json"][1:-1] + ', "$schema"',
        )
    else:
        write_files(tmp_path, {n: text for n, text in files.items() if n != "templates/app.yaml"})
    if axes is not None:
        configure(tmp_path, axes={n.replace("gpu", key): v for n, v in (AXES | axes).items()})
    runs, template = [], Helm.template
    monkeypatch.setattr(Helm, "template", lambda *a, **k: runs.append(1) or template(*a, **k))
    batches, render = [], Driver.render
    monkeypatch.setattr(Driver, "render", lambda *a, **k: batches.append(1) or render(*a, **k))
    chartgen("snapshot", tmp_path, "--update", "--helm", helm.path, "--jobs", "2")
    cases = json.loads(chartgen("snapshot", tmp_path, "--list", "--format", "json").out)["cases"]
    assert not is_quick or len(runs) - WHOLE_CHART_RUNS < len(cases) / 4
    assert bool(batches) == (name not in NEVER_BATCHED)
    if name == "whole matrix" and ROUNDS == 1:
        cases = cases[::7]  # No axis has seven values, so the sample has each value of each.
    for case in cases:
        flags = [f"--api-versions={each}" for each in case.get("apiVersions", ())]
        flags += ["--namespace", "release-namespace"]
        plain = helm.outcome(tmp_path, case["values"], *flags, release="release-name")
        stored = read_yaml(shown(tmp_path, case["id"]))
        if isinstance(plain, str):
            assert stored == [
                {"error": "chart-refused" if "execution error" in plain else plain}
            ], case
        else:
            assert sorted(map(canonical, stored)) == sorted(map(canonical, without_nulls(plain))), (
                case
            )
