"""An adopted chart gives its users the pods that they had, or `attach` says where it does not."""

import re
import shutil
from functools import cache

import pytest

from chartgen.files.yaml import dump
from tests.support.builders import edit, find, pod, write_chart
from tests.support.tools import HELMS, HelmCli, chartgen, read_yaml, refused

pytestmark = pytest.mark.slow

LIMIT = """\
          {{- if .Values.gpu.enabled }}
          resources: {limits: {nvidia.com/gpu: {{ .Values.gpu.number | default 1 }}}}
          {{- end }}
"""
PATHS = """\
      {{- if .Values.gpu.enabled }}
      volumes:
      {{- range .Values.gpu.paths | default (list "kfd" "dri") }}
        - {name: {{ . }}, hostPath: {path: /dev/{{ . }}}}
      {{- end }}
      {{- end }}
"""
ON = {"enabled": True}
# Adoption runs Helm dozens of times, and Helm renders a chart with few profiles faster.
NVIDIA = ["--profile", "nvidia"]
SMALL = [*NVIDIA, "--minimal"]
TWO_VENDORS = [*SMALL, "--profile", "amd"]


def template(rest, name="demo", kind="Deployment", image="a:1"):
    return f"""\
apiVersion: apps/v1
kind: {kind}
metadata: {{name: {name}}}
spec:
  selector: {{matchLabels: {{app: {name}}}}}
  template:
    metadata: {{labels: {{app: {name}}}}}
    spec:
      containers:
        - name: {name}
          image: {image}
{rest}"""


def chart_with(folder, block, text, **more):
    return write_chart(
        folder, {"values.yaml": dump({"gpu": block}), "templates/app.yaml": text, **more}
    )


def on_each_helm(ask):
    """Give the answer of `ask(helm)`, which must be the same for Helm 3 and 4."""
    one, other = (ask(HelmCli(version)) for version in HELMS)
    assert one == other
    return one


def pod_of(chart, kind="Deployment", **gpu):
    return on_each_helm(lambda helm: pod(find(helm.objects(chart, {"gpu": gpu}), kind)))


def main_of(chart, **gpu):
    return pod_of(chart, **gpu)["containers"][0]


def error_of(chart, **gpu):
    return on_each_helm(lambda helm: helm.outcome(chart, {"gpu": gpu}))


def test_a_list_of_the_charts_own_keeps_its_pod(tmp_path):
    block = {"enabled": False, "vendor": "amd", "paths": []}
    chart = chart_with(tmp_path, block, template(PATHS, kind="DaemonSet"))
    users = [{**ON, "paths": ["dri"]}, {**ON, "vendor": "", "paths": ["accel"]}]
    before = [pod_of(chart, "DaemonSet", **gpu) for gpu in users]
    flags = ["--adopt", *TWO_VENDORS, "--profile", "custom"]
    said = chartgen("attach", chart, *flags, "--diff").err
    assert "adoption-may-change-pods" in said and 'gpu.vendor=""' in said
    chartgen("attach", chart, *flags, "--alias", "gpu.vendor:=vendor:custom")
    assert [pod_of(chart, "DaemonSet", **gpu) for gpu in users] == before


def test_each_set_of_values_that_the_chart_holds_is_tried(tmp_path):
    suite = {
        "set": {"gpu.enabled": True},
        "tests": [{"it": "takes a word", "set": {"gpu.vendor": "own"}}],
    }
    files = {
        "tests/gpu_test.yaml": dump(suite),
        "ci/other.yaml": dump({"gpu": {"vendor": "other"}}),
    }
    chart = chart_with(tmp_path, {"enabled": False, "vendor": "nvidia"}, template(LIMIT), **files)
    said = chartgen("attach", chart, "--adopt", *SMALL).err
    assert "the test 'takes a word' in tests/gpu_test.yaml" in said and "ci/other.yaml" in said


DRA_FLAG = {"enabled": False, "dra": False}


@pytest.fixture(scope="module")
def with_dra_flag(tmp_path_factory):
    """Give a function that adopts a chart with a flag for DRA once, and copies the result."""

    @cache
    def adopt(has_library):
        folder, flags = tmp_path_factory.mktemp("once"), NVIDIA
        if has_library:
            chartgen("new", folder / "gpu-lib", "--as-library", *NVIDIA)
            flags = ["--library", folder / "gpu-lib"]
        chart = chart_with(folder / "app", DRA_FLAG, template(LIMIT))
        alias = "gpu.dra:true=access:dra"
        chartgen("attach", chart, "--adopt", "--alias", alias, "--style=wrap", *flags)
        return folder

    def copy(has_library):
        return shutil.copytree(adopt(has_library), tmp_path_factory.mktemp("dra") / "copy") / "app"

    return copy


@pytest.mark.parametrize("has_library", [False, True])
def test_a_flag_can_stand_for_an_access_mode(with_dra_flag, newest_helm, has_library):
    chart = with_dra_flag(has_library)
    edit(chart / "templates/app.yaml", LIMIT, "")  # It stayed, since the flag changes the pods.
    newest_helm("dependency", "update", "--skip-refresh", chart)
    assert list(main_of(chart, **ON, dra=True)["resources"]) == ["claims"]
    assert list(main_of(chart, **ON)["resources"]) == ["limits"]


def test_a_line_that_cannot_see_per_workload_is_named(tmp_path):
    image = "a:1{{ if .Values.gpu.enabled }}-cuda{{ end }}"
    worker = {"templates/worker.yaml": template(LIMIT, "worker")}
    block = {"enabled": False, "number": 1}
    chart = chart_with(tmp_path, block, template(LIMIT, image=image), **worker)
    said = chartgen("attach", chart, "--adopt", *SMALL, "--alias", "gpu.number=count").err
    assert said.count("warning[line-must-ask]") == 1
    (number,) = re.findall(r"must-ask\]: \S*templates/app.yaml:(\d+)", said)
    assert image in (chart / "templates/app.yaml").read_text().split("\n")[int(number) - 1]


def test_a_pod_never_asks_for_two_vendors(tmp_path):
    text = template(LIMIT.replace("gpu.enabled", "gpu.nvidia.enabled"))
    chart = chart_with(tmp_path, {"nvidia": {"enabled": False}}, text)
    chartgen("attach", chart, "--adopt", *TWO_VENDORS, "--alias", "gpu.nvidia.enabled=enabled")
    assert error_of(chart, nvidia=ON, vendor="amd") == "chart-asks-for-another-vendor"


def test_a_second_container_is_named_and_a_misspelt_one_refused(tmp_path):
    text = template("        - name: embed\n          image: b:1\n")
    done = chartgen("attach", write_chart(tmp_path, {"templates/app.yaml": text}), *SMALL)
    assert "The container embed of Deployment/demo gets no GPU" in done.out
    edit(tmp_path / "chartgen.yaml", "container: demo", "container: embd")
    assert "Did you mean 'embed'?" in refused("invalid-config", "generate", tmp_path)


@pytest.mark.parametrize(
    ("own", "comment"),
    [("## @param replicas Pods", "## @param gpu.count "), ("# -- Pods", "# -- Whole")],
)
def test_every_switch_is_listed_in_the_files_own_style(tmp_path, own, comment):
    chartgen("attach", write_chart(tmp_path, {"values.yaml": f"{own}\nreplicas: 1\n"}), *NVIDIA)
    text = (tmp_path / "values.yaml").read_text()
    assert read_yaml(text)[0]["gpu"].keys() >= {"enabled", "vendor", "count", "access"}
    assert comment in text
    assert main_of(tmp_path, **ON, count=2)["resources"]["limits"] == {"nvidia.com/gpu": 2}


def test_a_key_for_the_vendor_needs_its_alias(tmp_path):
    limit = ' {{ eq .Values.gpu.type "amd" | ternary "amd.com/gpu" "nvidia.com/gpu" }}'
    text = template(LIMIT.replace("nvidia.com/gpu", limit))
    chart = chart_with(tmp_path, {"enabled": False, "type": "nvidia", "number": 1}, text)
    flags = "--alias gpu.type=vendor --alias gpu.number=count"
    assert f"add {flags}." in refused(
        "adoption-changes-pods", "attach", chart, "--adopt", *TWO_VENDORS
    )


def test_detach_leaves_none_of_chartgens_keys_in_a_chart_on_a_library(with_dra_flag):
    chart = with_dra_flag(has_library=True)
    assert "runtimeClassName" in (chart / "values.yaml").read_text()
    chartgen("detach", chart)
    assert (chart / "values.yaml").read_text() == dump({"gpu": DRA_FLAG})


def test_a_key_that_names_the_resource_needs_its_alias(tmp_path):
    lines = LIMIT.replace("nvidia.com/gpu", " {{ .Values.gpu.resource }}")
    chart = chart_with(
        tmp_path, {"enabled": False, "number": 1, "resource": "nvidia.com/gpu"}, template(lines)
    )
    flags = ["--adopt", *SMALL, "--alias", "gpu.number=count"]
    alias = "gpu.resource=nvidia.resourceName"
    assert f"--alias {alias}" in refused("adoption-changes-pods", "attach", chart, *flags)
    users = [{**ON, "resource": name} for name in ("example.com/gpu", "nvidia.com/mig-1g.5gb")]
    before = [pod_of(chart, **each) for each in users]
    chartgen("attach", chart, *flags, "--alias", alias)
    assert [pod_of(chart, **each) for each in users] == before
