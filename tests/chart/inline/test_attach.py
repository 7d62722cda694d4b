"""`attach`, `generate` and `detach` in the inline style."""

import difflib
import json
import shutil

import pytest

from chartgen.settings.config import load_config
from tests.chart.inline.charts import (
    EVERY_FIELD,
    ON,
    check_equal,
    inline_chart,
    plain,
    rendered,
    template,
)
from tests.support.builders import (
    comparable,
    edit,
    find,
    main_container,
    pod,
    read_files,
    write_chart,
)
from tests.support.tools import EXAMPLES, HELMS, HelmCli, chartgen, read_yaml, refused

HELM = HelmCli("helm3")
VENDORS = [{"vendor": "nvidia"}, {"vendor": "amd", "access": "host"}, {"access": "dra"}]
TWO_PROFILES = ("--profile", "nvidia", "--profile", "amd")
LITERAL = template(
    """\
          # The server's own variables.
          env:
          - name: NVIDIA_DRIVER_CAPABILITIES
            value: video
          resources: {limits: {memory: 1Gi}}
          volumeMounts:
            - {name: own, mountPath: /dev/dri}
""",
    """\
      volumes:
        - name: own
          emptyDir: {}
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
""",
)
SPELLINGS = {
    "no field": template(),
    "helm create's": EVERY_FIELD,
    "literal": LITERAL,
    "on the key's line": template(
        "          resources: {{- toYaml .Values.resources | nindent 12 }}\n",
        "      {{- if .Values.tolerations }}\n"
        "      tolerations: {{ .Values.tolerations | toYaml | nindent 8 }}\n"
        "      {{- end }}\n",
    ),
    "at the margin": template(
        "          resources:\n{{ toYaml .Values.resources | indent 12 }}\n",
        "    {{- with .Values.affinity }}\n      affinity:\n{{ toYaml . | indent 8 }}\n"
        "    {{- end }}\n",
    ),
    "always printed": template(pod="      tolerations: {{ toJson .Values.tolerations }}\n"),
    "under a condition": "{{- if not .Values.off }}\n" + EVERY_FIELD + "{{- end }}\n",
    "CRLF": EVERY_FIELD.replace("\n", "\r\n"),
}
OWN = {
    "env": [{"name": "NVIDIA_DRIVER_CAPABILITIES", "value": "compute"}],
    "resources": {"limits": {"cpu": 1, "nvidia.com/gpu": 2}},
    "tolerations": [{"key": "nvidia.com/gpu", "operator": "Exists", "effect": "NoSchedule"}],
}


@pytest.fixture(scope="module")
def original_chart(tmp_path_factory):
    return inline_chart(tmp_path_factory.mktemp("inline"), EVERY_FIELD, *TWO_PROFILES)


@pytest.fixture
def chart(original_chart, tmp_path):
    """A copy of an inline chart with every field. The test may change it."""
    return shutil.copytree(original_chart, tmp_path / "app")


def restyle(chart, old, new):
    edit(chart / "chartgen.yaml", f"style: {old}", f"style: {new}")
    chartgen("generate", chart)


@pytest.mark.slow
def test_each_spelling_attaches_and_detaches(tmp_path):
    files = {"templates/app.yaml": None}
    for number, text in enumerate(SPELLINGS.values()):
        files[f"templates/app{number}.yaml"] = text.replace("name: app", f"name: app{number}")
    original, chart = (write_chart(tmp_path / name, files) for name in ("original", "app"))
    chartgen("attach", chart, "--all", "--style", "inline", *TWO_PROFILES)
    for version, values, all_settings in zip(HELMS, ({}, OWN), (VENDORS, [{}]), strict=True):
        helm = HelmCli(version)
        off = helm("template", "demo", chart, values=values).out
        assert off == helm("template", "demo", original, values=values).out
        for gpu in all_settings:
            on = helm.objects(chart, {**values, "gpu": {**ON, **gpu}})
            assert comparable(plain(on)) == comparable(rendered(read_yaml(off), gpu)[0]), gpu
    chartgen("generate", "--check", chart)
    chartgen("detach", chart)
    assert read_files(chart) == read_files(original)


@pytest.mark.slow
def test_turning_it_on_only_adds_lines_and_keeps_the_comments(tmp_path):
    text = LITERAL.replace("resources: {limits: {memory: 1Gi}}", "tty: true")
    chart = inline_chart(tmp_path, text, "--profile", "nvidia")
    off, on = (HELM("template", chart, values=v).out for v in (None, {"gpu": ON}))
    assert [e for e in difflib.ndiff(off.split("\n"), on.split("\n")) if e.startswith("- ")] == []
    assert "# The server's own variables." in on


@pytest.mark.slow
@pytest.mark.parametrize(("flags", "version"), [([], "helm4"), (["--minimal"], "helm3")], ids=str)
def test_a_new_helm_chart_is_inline_and_its_template_changes_little(tmp_path, flags, version):
    helm = HelmCli(version)
    HELM("create", tmp_path / "app")
    path = tmp_path / "app/templates/deployment.yaml"
    before = path.read_text().split("\n")
    assert "The style is inline" in chartgen("attach", tmp_path / "app", *TWO_PROFILES, *flags).out
    changes = difflib.ndiff(before, path.read_text().split("\n"))
    assert sum(line.startswith("+ ") for line in changes) <= 25
    assert not {"GPU.md", "values.schema.json", "README.md"} & read_files(tmp_path / "app").keys()
    assert "[ERROR]" not in helm("lint", "--strict", tmp_path / "app", values={"gpu": ON}).out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (template(kind="DaemonSet"), "gives a DaemonSet"),
        (template() + "---\n" + template(name="other"), "has several workloads"),
        (
            '{{- define "all" }}\n' + template() + '{{- end }}\n{{ include "all" . | trim }}',
            None,
        ),
        (
            template("          env: {{ toJson (list (dict `name` `A`)) | trim }}\n"),
            "the field env",
        ),
    ],
    ids=["DaemonSet", "two", "define", "one line"],
)
def test_what_cannot_be_inline_is_refused_with_the_reason(tmp_path, text, reason):
    chart = write_chart(tmp_path, {"templates/app.yaml": text})
    before = read_files(chart)
    attach = ("attach", chart, "--all", "--profile", "nvidia")
    assert (reason or "") in refused("not-inline", *attach, "--style", "inline")
    assert read_files(chart) == before


@pytest.mark.slow
def test_what_cannot_be_inline_is_wrapped_with_the_reason(tmp_path):
    env = "          env: {{ toJson (list (dict `name` `A`)) | trim }}\n"
    chart = write_chart(tmp_path, {"templates/app.yaml": template(env)})
    said = chartgen("attach", chart, "--profile", "nvidia").out
    assert "The style is wrap, because " in said and "the field env" in said
    assert not load_config(chart).is_inline


@pytest.mark.slow
def test_a_chart_moves_between_the_styles_with_its_edits(chart):
    edit(chart / "values.yaml", "runtimeClassName: nvidia", "runtimeClassName: ours")
    inline = read_files(chart)
    restyle(chart, "inline", "wrap")
    assert "$gpu" not in (chart / "templates/app.yaml").read_text()
    assert pod(find(HELM.objects(chart, {"gpu": ON}), "Deployment"))["runtimeClassName"] == "ours"
    restyle(chart, "wrap", "inline")
    assert pod(find(HELM.objects(chart, {"gpu": ON}), "Deployment"))["runtimeClassName"] == "ours"
    assert read_files(chart).keys() == inline.keys()
    assert read_files(chart)["templates/app.yaml"] == inline["templates/app.yaml"]
    chartgen("generate", "--check", chart)


def test_generate_leaves_the_template_alone_and_names_a_field_without_a_place(chart):
    path = chart / "templates/app.yaml"
    edit(
        path, "concat (.Values.tolerations | default list) $gpu.tolerations", ".Values.tolerations"
    )
    edited = path.read_text()
    assert "warning[field-has-no-place]" in chartgen("generate", chart).err
    assert path.read_text() == edited
    assert HELM.outcome(chart, {"tolerations": [{"key": "a"}], "gpu": ON}) == "needs-wrap"
    edit(path, "$gpu.container ", "false ")
    refused("no-places", "generate", chart)


def test_detach_names_the_lines_that_were_edited_since(chart):
    edit(chart / "templates/app.yaml", "name: main", "name: main{{ $gpu.vendor }}")
    before = read_files(chart)
    assert "templates/app.yaml:" in refused("place-edited", "detach", chart)
    assert read_files(chart) == before


@pytest.mark.slow
def test_each_workload_has_its_own_settings_and_more_can_be_added(tmp_path, newest_helm):
    files = {"templates/app.yaml": template(), "templates/worker.yaml": template(name="worker")}
    chart = write_chart(tmp_path, files)
    chartgen("attach", chart, "--template", "templates/app.yaml", *TWO_PROFILES)
    chartgen("attach", chart, "--template", "templates/worker.yaml")
    assert load_config(chart).is_inline
    gpu = {"perWorkload": {"worker": {**ON, "vendor": "amd", "count": 2}}}
    objects = newest_helm.objects(chart, {"gpu": gpu})
    assert "resources" not in main_container(find(objects, "Deployment", "app"))
    limits = main_container(find(objects, "Deployment", "worker"))["resources"]["limits"]
    assert limits == {"amd.com/gpu": 2}
    assert newest_helm.outcome(chart, {"gpu": {"perWorkload": {"wroker": ON}}}) == "invalid-values"


def test_global_values_reach_it(chart, helm):
    shared = {"clusterPlatform": "eks", "nvidia": {"nodeSelector": {"a": "shared", "b": "shared"}}}
    own = {**ON, "nvidia": {"nodeSelector": {"b": "own"}}}
    objects = helm.objects(chart, {"gpu": own, "global": {"gpu": shared}})
    spec = pod(find(objects, "Deployment"))
    assert spec["nodeSelector"] == {"a": "shared", "b": "own"} and "runtimeClassName" not in spec


@pytest.mark.slow
def test_it_adds_what_the_charts_habits_call_for(tmp_path, newest_helm):
    habits = {
        "values.yaml": "## @param replicas The number of pods\nreplicas: 1\n",
        "values.schema.json": '{"properties": {"replicas": {}}, "additionalProperties": false}\n',
        "README.md.gotmpl": "# App\n",
        "README.md": "# App\n",
        "tests/app_test.yaml": "suite: app\ntests: []\n",
    }
    original = write_chart(tmp_path / "original", {**habits, "templates/app.yaml": template()})
    chart = inline_chart(tmp_path / "app", template(), "--profile", "nvidia", files=habits)
    assert "## GPU access" in (chart / "README.md.gotmpl").read_text()
    assert (chart / "README.md").read_text() == habits["README.md"]
    assert "## @param gpu.enabled " in (chart / "values.yaml").read_text()
    assert "gpu" in json.loads((chart / "values.schema.json").read_text())["properties"]
    (case,) = read_yaml((chart / "tests/gpu_test.yaml").read_text())[0]["tests"]
    assert case["set"] == {"gpu.enabled": True} and case["template"] == "app.yaml"
    wanted = 'spec.template.spec.containers[0].resources.limits["nvidia.com/gpu"]'
    assert case["asserts"][0]["equal"] == {"path": wanted, "value": 1}
    check_equal(newest_helm, chart, {})
    chartgen("detach", chart)
    assert read_files(chart) == read_files(original)


@pytest.mark.slow
def test_adoption_replaces_the_charts_own_lines_and_detach_brings_them_back(tmp_path, newest_helm):
    original = EXAMPLES / "own-gpu-block"
    chart = shutil.copytree(original, tmp_path / "app")
    said = chartgen("attach", chart, "--adopt", "--alias", "gpu.number=count", *TWO_PROFILES).out
    assert "The style is inline" in said and "templates/deployment.yaml: lines 15 to 19" in said
    assert "nvidia.com/gpu" not in (chart / "templates/deployment.yaml").read_text()
    for gpu in ({}, {**ON, "number": 3}):
        pods = [pod(newest_helm.objects(each, {"gpu": gpu})[0]) for each in (chart, original)]
        assert pods[0] == pods[1]
    moved = newest_helm.objects(chart, {"gpu": {**ON, "vendor": "amd", "number": 2}})
    assert main_container(moved[0])["resources"] == {"limits": {"amd.com/gpu": 2}}
    edited = shutil.copytree(chart, tmp_path / "edited")
    chartgen("detach", chart)
    assert read_files(chart) == read_files(original)
    edit(edited / "templates/deployment.yaml", "inference:1.0", "inference:2.0")
    said = chartgen("detach", edited).err
    assert "[lines-not-restored]" in said and "nvidia.com/gpu: {{ .Values.gpu.number }}" in said


def test_a_template_can_read_the_settings(chart, newest_helm):
    line = "name: main\n          args: [{{ $gpu.vendor }}, {{ $gpu.count | quote }}]"
    edit(chart / "templates/app.yaml", "name: main", line)
    objects = newest_helm.objects(chart, {"gpu": {**ON, "vendor": "amd", "count": 2}})
    assert main_container(find(objects, "Deployment"))["args"] == ["amd", "2"]
