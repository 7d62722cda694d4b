"""`attach --adopt` takes over a hand-written GPU block, and no user's pod changes."""

import json
import shutil

import pytest

from chartgen.chart.edit.replaced_lines import removed_lines, with_lines_back
from chartgen.files.yaml import load_map
from tests.chart.workload_templates import template
from tests.support.builders import edit, find, main_container, pod, read_files, write_chart
from tests.support.sampling import share_of
from tests.support.tools import HELMS, HelmCli, chartgen, refused

VALUES = """\
server:
  gpu:
    enabled: false
    type: nvidia  # Or amd.
    number: 1
    verbose: false
      # A comment of the maintainer's.

  port: 80
"""
SERVER = (
    template("server").replace("example.com/app:1", "ollama/ollama:0.8.0")  # AMD has a rule for it.
    + """\
          {{- if and .Values.server.gpu.enabled .Values.server.gpu.verbose }}
          args: [--log-gpu]
          {{- end }}
          {{- if .Values.server.gpu.enabled }}
          resources:
            limits:
              {{- if eq .Values.server.gpu.type "amd" }}
              amd.com/gpu: {{ .Values.server.gpu.number }}
              {{- else }}
              nvidia.com/gpu: {{ .Values.server.gpu.number }}
              {{- end }}
          {{- end }}
          {{- if gt (int .Values.server.gpu.number) 7 }}
          tty: true
          {{- end }}
      {{- if and .Values.server.gpu.enabled (ne .Values.server.gpu.type "amd") }}
      runtimeClassName: nvidia
      {{- end }}
"""
)
FILES = {"values.yaml": VALUES, "templates/app.yaml": SERVER, "templates/ui.yaml": template("ui")}
ADOPT = ["--adopt", "--values-key", "server.gpu"]
ALIASES = ["--alias", "server.gpu.type=vendor", "--alias", "server.gpu.number=count"]
SMALL = ["--minimal", "--profile", "nvidia"]  # Helm renders such a chart faster.
# The proof takes a run of Helm for each vendor that a template names, and for each flag.
ONE_VENDOR = (
    template("server")
    + """\
          {{- if .Values.server.gpu.enabled }}
          resources: {limits: {nvidia.com/gpu: {{ .Values.server.gpu.number }}}}
          {{- end }}
"""
)
USERS = [
    {},
    {"enabled": True},
    {"enabled": True, "number": "2"},
    {"enabled": True, "type": "", "number": 3, "verbose": True},
    {"enabled": True, "type": "amd", "number": 8},
]


def pods(helm, chart, gpu):
    objects = HelmCli(helm).objects(chart, {"server": {"gpu": gpu}})
    return [(each["kind"], each["spec"]["template"]) for each in objects]


@pytest.fixture(scope="module")
def adopted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("adopted")
    original = write_chart(folder / "original", FILES)
    chart = shutil.copytree(original, folder / "app")
    profiles = ["--profile", "nvidia", "--profile", "amd"]
    return original, chart, chartgen("attach", chart, *ADOPT, *ALIASES, *profiles)


@pytest.mark.slow
@pytest.mark.parametrize("helm", HELMS)
def test_the_charts_gpu_lines_go_and_the_pods_stay_the_same(adopted, helm):
    original, chart, done = adopted
    assert "templates/app.yaml: lines " in done.out
    text = (chart / "templates/app.yaml").read_text()
    assert ".com/gpu" not in text and "runtimeClassName" not in text
    assert "--log-gpu" in text and "tty" in text  # One is the maintainer's, and one was never seen.
    for gpu in share_of(USERS, HELMS.index(helm), len(HELMS)):
        assert pods(helm, original, gpu) == pods(helm, chart, gpu)


@pytest.mark.slow
def test_only_the_entries_that_would_add_something_start_empty(adopted):
    _, chart, done = adopted
    text = (chart / "values.yaml").read_text()
    assert text.startswith(VALUES.split("\n\n")[0]) and text.endswith("\n\n  port: 80\n")
    gpu = load_map(text, "values.yaml")["server"]["gpu"]
    assert gpu["nvidia"]["env"] == [] and "runtimeClassName" not in gpu["nvidia"]
    assert gpu["amd"]["imageRules"] == [] and "imageRules" not in gpu["nvidia"]
    assert "volumes" not in gpu["amd"] and gpu["clusterPlatform"] == "" and "vendor" not in gpu
    assert "Deployment/ui in templates/ui.yaml was not chosen" in done.out and done.err == ""


@pytest.mark.slow
@pytest.mark.parametrize("helm", HELMS)
def test_the_users_gain_the_settings_and_an_alias_is_the_only_spelling(adopted, helm):
    def outcome(**gpu):
        return HelmCli(helm).outcome(adopted[1], {"server": {"gpu": {"enabled": True, **gpu}}})

    assert "affinity" in pod(find(outcome(placement="gpuNodes"), "Deployment", "server"))
    assert outcome(vendor="amd") == "aliased-setting"
    assert (
        outcome(type="nvidai") == outcome(access="hots") == outcome(number=-1) == "invalid-values"
    )
    assert outcome(mine=1) == outcome()


@pytest.mark.slow
@pytest.mark.parametrize("helm", HELMS)
def test_the_charts_usual_count_does_not_bar_host_access(adopted, helm):
    host = {"enabled": True, "access": "host"}
    objects = HelmCli(helm).objects(adopted[1], {"server": {"gpu": host}})
    assert "resources" not in main_container(find(objects, "Deployment", "server"))
    two = {"server": {"gpu": {**host, "number": 2}}}
    assert HelmCli(helm).outcome(adopted[1], two) == "host-with-count"


@pytest.mark.slow
def test_snapshots_vary_the_vendor_by_its_alias(adopted, tmp_path):
    chart = shutil.copytree(adopted[1], tmp_path / "app")
    cases = json.loads(chartgen("snapshot", chart, "--list", "--format", "json").out)["cases"]
    amd = next(case["values"] for case in cases if case["id"] == "amd/default")["server"]["gpu"]
    assert amd["type"] == "amd" and "vendor" not in amd
    with (chart / "chartgen.yaml").open("a") as file:
        file.write("snapshot: {axes: {access: [auto], createRuntimeClass: [false]}}\n")
    chartgen("snapshot", chart, "--update")


CLOSED = {
    "additionalProperties": False,
    "properties": {key: {} for key in ("enabled", "type", "number", "verbose", "nvidia")},
}
SCHEMA = json.dumps({"properties": {"server": {"properties": {"gpu": CLOSED}}}}, indent=2)
SHARED = VALUES.replace("    number", "    nvidia:\n      mine: 1\n    number").split("\n      #")[
    0
]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "flags"),
    [
        ({}, ["--no-schema", "--minimal"]),
        ({"values.schema.json": SCHEMA, "values.yaml": SHARED.replace("\n", "\r\n")}, []),
    ],
)
def test_an_adopted_chart_regenerates_and_detaches_to_its_bytes(tmp_path, files, flags):
    text = "{{- if not .Values.elsewhere }}\n" + ONE_VENDOR + "{{- end }}\n"
    before = read_files(write_chart(tmp_path, FILES | files | {"templates/app.yaml": text}))
    chartgen("attach", tmp_path, *ADOPT, *ALIASES, *flags, "--profile=nvidia", "--profile=custom")
    # A user who has none of the chosen workloads keeps what they had.
    values = {"elsewhere": True, "server": {"gpu": {"enabled": True}}}
    assert [each["metadata"]["name"] for each in HelmCli("helm3").objects(tmp_path, values)] == [
        "ui"
    ]
    chartgen("generate", "--check", tmp_path)
    edit(tmp_path / "chartgen.yaml", "nvidia, custom]", "nvidia, intel]")
    chartgen("generate", tmp_path)
    assert pods("helm4", tmp_path, {"enabled": True, "intel": {"env": []}})
    edit(tmp_path / "chartgen.yaml", "valuesKey: server.gpu", "valuesKey: gpu")
    refused("invalid-config", "generate", tmp_path)
    edit(tmp_path / "chartgen.yaml", "valuesKey: gpu", "valuesKey: server.gpu")
    chartgen("detach", tmp_path)
    assert read_files(tmp_path) == before


@pytest.mark.slow
def test_a_plain_flag_is_adopted_by_an_alias(tmp_path):
    limit = (
        "          {{- if .Values.useGpu }}\n          resources: {limits: {nvidia.com/gpu: 1}}\n"
    )
    text = template("server") + limit + "          {{- end }}\n"
    before = read_files(
        write_chart(tmp_path, {"values.yaml": "useGpu: false\n", "templates/app.yaml": text})
    )
    said = chartgen("attach", tmp_path, "--diff", *SMALL).err
    assert "own-gpu-block" in said and "--adopt --alias useGpu=enabled" in said
    done = chartgen("attach", tmp_path, "--adopt", "--alias", "useGpu=enabled", *SMALL)
    assert "--set useGpu=true" in done.out and "lines 15 to 17" in done.out
    assert HelmCli("helm3").outcome(tmp_path, {"gpu": {"enabled": True}}) == "aliased-setting"
    assert chartgen("detach", tmp_path).err == ""
    assert read_files(tmp_path) == before


@pytest.mark.slow
def test_without_adopt_the_block_is_noticed(tmp_path):
    write_chart(tmp_path, FILES)
    said = chartgen("attach", tmp_path, "--template", "app.yaml", "--diff", *SMALL).err
    assert "--adopt --values-key server.gpu" in said
    assert "--adopt" in refused("values-key-occupied", "attach", tmp_path, *ADOPT[1:])


@pytest.mark.slow
def test_a_users_file_that_would_change_stops_it_and_a_guess_only_warns(tmp_path):
    text = ONE_VENDOR.replace(
        "if .Values.server.gpu.enabled }}",
        "if and .Values.server.gpu.enabled (not .Values.server.gpu.verbose) }}",
    )
    chart = write_chart(tmp_path / "app", {**FILES, "templates/app.yaml": text})
    (tmp_path / "user.yaml").write_text("server: {gpu: {enabled: true, verbose: true}}\n")
    flags = [*ADOPT, *ALIASES, *SMALL, "--style=wrap"]
    said = refused("adoption-changes-pods", "attach", chart, *flags, "-f", tmp_path / "user.yaml")
    assert "user.yaml" in said and "Deployment/server changes" in said
    assert "adoption-may-change-pods" in chartgen("attach", chart, *flags).err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "flags"),
    [
        ("nothing-to-adopt", ["--adopt"]),
        ("invalid-config", [*ADOPT, "--alias", "server.gpu.type=vendr"]),
        ("invalid-config", [*ADOPT, "--alias", "server.gpu.tpye=vendor"]),
        ("adoption-changes-pods", [*ADOPT, *ALIASES, *SMALL, "--all"]),
    ],
)
def test_a_refusal_leaves_the_chart_as_it_was(tmp_path, code, flags):
    before = read_files(write_chart(tmp_path, FILES))
    refused(code, "attach", tmp_path, *flags)
    assert read_files(tmp_path) == before


@pytest.mark.slow
def test_detach_says_that_an_adopted_block_stays_if_no_line_was_replaced(tmp_path):
    own = "          {{- if .Values.gpu.enabled }}\n          tty: true\n          {{- end }}\n"
    own += "          resources: {limits: {nvidia.com/gpu: 1}}\n"
    files = {"values.yaml": "gpu:\n  enabled: true\n"}
    write_chart(tmp_path, {**files, "templates/app.yaml": template("server") + own})
    chartgen("attach", tmp_path, "--adopt", *SMALL)
    assert "[adopted-block-left]" in chartgen("detach", tmp_path).err


def test_the_first_lines_of_a_template_go_back_to_its_top():
    before, after = "a\nb\n\nc\n", "b\n\nc\n"
    assert with_lines_back(after, removed_lines("app.yaml", before, after)) == (before, [])
