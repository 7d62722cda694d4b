"""`chartgen values`, judged by plain `helm template -f` against `render`."""

import io
import json
import shlex
import tarfile

import pytest

from chartgen import render
from chartgen.cli import progress
from chartgen.commands.values.finding import ChartRelease, find_values
from chartgen.commands.values.own_values import ValueLayers
from chartgen.commands.values.post_renderers import PostRenderers
from chartgen.commands.values.renders import ReleaseRenderer
from chartgen.diagnostics import Place
from chartgen.gpu.apply.rollout import take_strategy_back
from chartgen.helm.program import GENERATED_FOLDER, Helm
from chartgen.helm.scratch import ScratchChart, Trial
from chartgen.settings.settings import UserValues
from chartgen.settings.validate import Layer
from chartgen.tree.paths import remove_at, without_nulls
from tests.commands.values.builders import request
from tests.support.builders import CHART_YAML, parse, read_files, write_files
from tests.support.gitops import address_never_to_ask
from tests.support.tools import HelmCli, chartgen, refused

HELM = HelmCli("helm3")
EKS = ("--platform", "eks")


def block(key, source, indent):
    pad = " " * indent
    return f"{pad}{key}: {{{{- toYaml {source} | nindent {indent + 2} }}}}\n"


def template(values=".Values", name="app", kind="Deployment", container=None, spec=None):
    """A workload with fields from `values`. `container` and `spec` replace the usual lines."""
    if container is None:
        container = block("resources", f"{values}.resources", 10)
        container += block("env", f"{values}.extraEnv", 10)
    if spec is None:
        spec = "".join(block(key, f"{values}.{key}", 6) for key in ("tolerations", "affinity"))
    return (
        f"---\napiVersion: apps/v1\nkind: {kind}\nmetadata:\n  name: {name}\nspec:\n"
        "  selector: {matchLabels: {a: b}}\n  template:\n    spec:\n      containers:\n"
        f'        - name: main\n          image: "{{{{ {values}.image | default "app:1" }}}}"\n'
        f"{container}{spec}"
    )


def chart(root, text=None, values="", **files):
    own = {
        "Chart.yaml": CHART_YAML,
        "values.yaml": values,
        "templates/app.yaml": text or template(),
    }
    return write_files(root / "chart", own | files)


def checked(root, gpu, *own, helm=HELM, release="demo"):
    """Run the command, check its values apart from its own proof, and give them."""
    settings = (
        write_files(root.parent, {"settings.json": json.dumps({"gpu": gpu})}) / "settings.json"
    )
    done = chartgen(
        "values", root, *own, "--settings", settings, "--release", release, "--helm", helm.path
    )
    (values,) = parse(done.out)
    before, after = (helm.objects(root, each, *own, release=release) for each in (None, values))
    expected = render(before, {"gpu": {"projectOpenclIcd": False, **gpu}}).objects
    for each in expected:
        remove_at(each, "metadata", "annotations", "chartgen/gpu")
        if "[surging-rollout]" in done.err:  # The chart has no key for the strategy.
            take_strategy_back(each)
    assert comparable(after) == comparable(expected)
    return values, done


def comparable(objects):
    """Random Secrets are left out."""
    return sorted(
        (without_nulls(o) for o in objects if o["kind"] != "Secret"), key=lambda o: o["kind"]
    )


@pytest.mark.slow
def test_the_keys_that_only_the_templates_name(tmp_path, newest_helm, monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0)
    spec = (
        block("tolerations", ".Values.tolerations", 6)
        + "      runtimeClassName: {{ .Values.runtimeClass }}\n"
    )
    root = chart(tmp_path, template(spec=spec), "tolerations: [{key: own}]\n")
    before = read_files(root)
    values, done = checked(root, {"count": 2}, helm=newest_helm)
    assert values["resources"] == {"limits": {"nvidia.com/gpu": 2}}
    assert [each["key"] for each in values["tolerations"]] == ["own", "nvidia.com/gpu"]
    assert "# runtimeClassName of Deployment/app.\nruntimeClass: nvidia\n" in done.out
    assert done.out.startswith("# GPU access for Deployment/app: vendor=nvidia ")
    assert "[icd-left-out]" in done.err and "Still working: 2 runs of Helm" in done.err
    assert "warning[surging-rollout]" in done.err and "old-pod-stops-first" not in done.err
    assert read_files(root) == before


@pytest.mark.slow
def test_the_key_that_reaches_only_the_chosen_workload_is_taken(tmp_path):
    def part(name):
        spec = block(
            "tolerations", f"(.Values.{name}.tolerations | default .Values.tolerations)", 6
        )
        return template(f".Values.{name}", name, spec=spec)

    root = chart(tmp_path, part("web") + part("worker"), "web: {}\nworker: {}\ntolerations: []\n")
    values, _ = checked(root, {"vendor": "amd", "targets": [{"match": "*/worker"}]})
    assert list(values) == ["worker"]
    assert "Deployment/web, Deployment/worker" in refused("ambiguous-target", "values", root)


@pytest.mark.slow
def test_a_key_that_reaches_another_workload_too_is_not_used(tmp_path):
    root = chart(tmp_path, template(name="a") + template(name="b"))
    done = chartgen("values", root, "--target", "*/a", *EKS, expect=1)
    assert "resources" not in parse(done.out)[0]
    assert "error[no-key]" in done.err
    assert "resources also changes" in done.err


PRESET = '(.Values.resources | default (dict "requests" (dict "cpu" "1")))'
ANTI_AFFINITY = """
      affinity:
        {{- if .Values.affinity }}
        {{- PRINT | nindent 8 }}
        {{- else }}
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: zone, labelSelector: {matchLabels: {instance: {{ .Release.Name }} }}}
        {{- end }}
"""


def displacing(printing):
    spec = block("tolerations", ".Values.tolerations", 6) + ANTI_AFFINITY[1:].replace(
        "PRINT", printing
    )
    return template(container=block("resources", PRESET, 10), spec=spec)


@pytest.mark.slow
def test_what_a_key_switches_off_is_repeated(tmp_path):
    root = chart(tmp_path, displacing("toYaml .Values.affinity"))
    values, done = checked(root, {"vendor": "amd", "deviceModels": ["mi300x"]})
    assert values["resources"]["requests"] == {"cpu": "1"}
    assert set(values["affinity"]) == {"podAntiAffinity", "nodeAffinity"}
    assert done.out.count("so they are repeated here") == 2


@pytest.mark.slow
def test_a_release_that_was_not_named_is_not_written_into_the_values(tmp_path):
    flags = ("--vendor", "amd", "--model", "mi300x")
    plain = chart(tmp_path / "a", displacing("toYaml .Values.affinity"))
    assert "error[holds-release-name]" in chartgen("values", plain, *flags, expect=1).err
    with_tpl = chart(tmp_path / "b", displacing("tpl (toYaml .Values.affinity) ."))
    (values,) = parse(chartgen("values", with_tpl, *flags).out)
    assert "'instance': 'mine'" in str(HELM.objects(with_tpl, values, release="mine"))


@pytest.mark.slow
def test_a_list_item_that_a_library_chart_reads_under_an_alias(tmp_path):
    env = "          env:\n{{- range $k, $v := $model.env }}\n"
    env += "            - {name: {{ $k }}, value: {{ quote $v }} }\n{{- end }}\n"
    body = template(
        "$model", "{{ $model.name }}", container=block("resources", "$model.resources", 10) + env
    )
    files = {
        "Chart.yaml": CHART_YAML + "dependencies: [{name: sub, version: 1.0.0, alias: engine}]\n",
        "charts/sub/Chart.yaml": "apiVersion: v2\nname: sub\nversion: 1.0.0\n",
        "charts/sub/values.yaml": "models: [{name: a, image: 'a:1'}, {name: b, image: 'b:1'}]\n",
        "charts/sub/templates/all.yaml": '{{ include "lib.all" . }}',
        "charts/sub/charts/lib/Chart.yaml": CHART_YAML.replace("app", "lib") + "type: library\n",
        "charts/sub/charts/lib/templates/_all.tpl": (
            '{{ define "lib.all" }}{{ range $model := .Values.models }}\n' + body + "{{ end }}" * 2
        ),
    }
    gpu = {"clusterPlatform": "eks", "targets": [{"match": "*/b"}]}
    values, _ = checked(chart(tmp_path, "# none\n", **files), gpu)
    first, second = values["engine"]["models"]
    assert first == {"name": "a", "image": "a:1"}
    assert second["env"] == {"NVIDIA_DRIVER_CAPABILITIES": "all"}


EVERYTHING = template(
    container="".join(block(k, f".Values.{k}", 10) for k in ("resources", "env", "volumeMounts")),
    spec="".join(
        block(key, f".Values.{source}", 6)
        for key, source in {
            "volumes": "extraVolumes",
            "nodeSelector": "nodeSelector",
            "securityContext": "podSecurityContext",
            "affinity": "affinity",
            "resourceClaims": "resourceClaims",
        }.items()
    )
    + "      tolerations: {{ tpl .Values.tolerations . | nindent 8 }}\n"
    + "    metadata:\n"
    + block("annotations", ".Values.podAnnotations", 6)
    + "{{ range .Values.extraDeploy }}\n---\n{{ toYaml . }}\n{{ end }}\n"
    + "---\napiVersion: v1\nkind: Secret\nmetadata: {name: a}\n"
    + "stringData: {a: {{ randAlpha 9 }} }\n",
).replace(
    '{{ .Values.image | default "app:1" }}',
    "{{ .Values.image.repository }}:{{ .Values.image.tag }}",
)
DEFAULTS = "image: {repository: app, tag: '1'}\ntolerations: |\n  - key: {{ .Chart.Name }}\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    "gpu",
    [
        {
            "vendor": "amd",
            "access": "host",
            "sharedMemory": "1Gi",
            "amd": {"supplementalGroups": [44], "imageTagSuffix": "-rocm"},
        },
        {"clusterPlatform": "eks", "cdiDevice": "nvidia.com/gpu=0", "projectOpenclIcd": True},
        {"access": "dra", "targets": [{"match": "*", "nodeSelector": {"pool": "gpu"}}]},
    ],
)
def test_every_field_beside_a_random_secret(tmp_path, gpu):
    _, done = checked(chart(tmp_path, EVERYTHING, DEFAULTS), gpu)
    assert "no-key" not in done.err
    assert ("[icd-left-out]" in done.err) == (gpu.get("access") == "dra")


def test_a_mount_is_not_given_without_its_volume(tmp_path):
    container = "".join(block(key, f".Values.{key}", 10) for key in ("resources", "volumeMounts"))
    root = chart(tmp_path, template(container=container))
    done = chartgen("values", root, "--vendor", "amd", "--shm", "1Gi")
    assert set(parse(done.out)[0]) == {"resources", "tolerations"}
    assert done.err.count("warning[no-key]") == 2


@pytest.mark.slow
def test_a_class_without_a_key_fails_and_the_suggested_command_patches_it(tmp_path, monkeypatch):
    root = chart(tmp_path)
    done = chartgen("values", root, "--platform", "k3s", expect=1)
    assert "error[no-key]" in done.err
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path, {"gpu-values.yaml": done.out})
    command = done.err.partition("[add-by-patches]")[2].partition("the rest: ")[2].splitlines()[0]
    template_words, render_words = map(shlex.split, command.split(" | "))
    patches = chartgen(*render_words[1:], stdin=HELM(*template_words[1:]).out).out
    assert "runtimeClassName" in patches
    assert "nvidia.com/gpu:" not in patches


@pytest.mark.slow
def test_a_daemonset_is_never_narrowed_in_silence(tmp_path):
    root = chart(tmp_path, template(kind="DaemonSet"))
    refused("daemonset-cannot-split", "values", root)
    gpu = {"vendor": "amd", "count": 1}
    assert "[daemonset-narrowed]" in checked(root, {**gpu, "placement": "gpuNodes"})[1].err


@pytest.mark.slow
def test_no_secret_of_the_users_is_repeated(tmp_path):
    own = (
        write_files(tmp_path, {"own.yaml": "extraEnv: [{name: A, value: hunter2}]\n"}) / "own.yaml"
    )
    done = chartgen("values", chart(tmp_path), "-f", own, *EKS)
    assert "hunter2" not in str(done)
    assert "warning[secret-not-repeated]" in done.err
    assert done.out.endswith(
        "# Add this to extraEnv in your own values file:\n"
        "#   - name: NVIDIA_DRIVER_CAPABILITIES\n#     value: all\n"
    )
    looped = chart(tmp_path / "b", f"{{{{ range .Values.models }}}}\n{template('')}{{{{ end }}}}")
    own.write_text("models: [{image: 'a:1', hf_token: hunter2}]\n")
    done = chartgen("values", looped, "-f", own, "--vendor", "amd", expect=1)
    assert "hunter2" not in str(done)
    assert "Add this to models[0].resources" in done.out
    failing = chart(tmp_path / "c", '{{ fail (print "bad " (index .Values.models 0).hf_token) }}')
    assert "bad (hidden)" in refused("chart-does-not-render", "values", failing, "-f", own)


@pytest.mark.slow
def test_a_chart_that_asks_for_another_vendors_device_loses_it(tmp_path):
    root = chart(tmp_path, values="resources: {limits: {nvidia.com/gpu: 1}}\n")
    assert "nvidia.com/gpu: null" in chartgen("values", root, "--vendor", "amd").out
    own = write_files(tmp_path, {"own.yaml": "resources: {limits: {nvidia.com/gpu: null}}\n"})
    (values,) = parse(chartgen("values", root, "--vendor", "amd", "-f", own / "own.yaml").out)
    assert values["resources"] == {"limits": {"amd.com/gpu": 1}}


def test_a_missing_dependency_gets_helms_message_and_the_remedy(tmp_path):
    root = chart(
        tmp_path, **{"Chart.yaml": CHART_YAML + "dependencies: [{name: db, version: 1.0.0}]\n"}
    )
    said = refused("chart-does-not-render", "values", root)
    assert "missing in charts/ directory: db" in said
    assert "Fetch its subcharts" in said


def archive(path, files):
    with tarfile.open(path, "w:gz") as stream:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            stream.addfile(entry, io.BytesIO(data))
    return path


@pytest.mark.slow
def test_an_archive_with_an_archive_inside_and_a_schema_that_names_a_host(tmp_path):
    schema = {"properties": {"resources": {"$ref": f"{address_never_to_ask()}/a.json"}}}
    files = {"Chart.yaml": CHART_YAML.replace("app", "sub"), "templates/a.yaml": template()}
    files |= {"values.schema.json": json.dumps(schema), "values.yaml": "resources: {}\n"}
    inner = archive(tmp_path / "sub.tgz", {f"sub/{k}": v.encode() for k, v in files.items()})
    outer = {"app/Chart.yaml": CHART_YAML.encode(), "app/charts/sub-0.1.0.tgz": inner.read_bytes()}
    done = chartgen("values", archive(tmp_path / "app.tgz", outer), "--vendor", "amd")
    assert parse(done.out)[0]["sub"]["resources"] == {"limits": {"amd.com/gpu": 1}}


@pytest.mark.slow
def test_a_bad_archive_is_refused_and_nothing_is_written(tmp_path):
    files = {"app/Chart.yaml": CHART_YAML.encode()}
    outside = archive(tmp_path / "a.tgz", {**files, f"app/../..{tmp_path}/escaped": b"a"})
    large = archive(tmp_path / "b.tgz", {**files, "app/large": bytes(65 * 2**20)})
    text = write_files(tmp_path, {"c.tgz": "text"}) / "c.tgz"
    before = read_files(tmp_path)
    for code, path in (
        ("invalid-archive", outside),
        ("limit-exceeded", large),
        ("invalid-archive", text),
    ):
        refused(code, "values", path)
    assert read_files(tmp_path) == before


@pytest.mark.slow
def test_the_strategy_and_a_map_that_is_printed_into_the_pod_take_their_fields(tmp_path):
    spec = "      {{- with .Values.extraPodSpec }}{{ toYaml . | nindent 6 }}{{ end }}\n"
    spec += "  {{- with .Values.updateStrategy }}\n  strategy: {{ toJson . }}\n  {{- end }}\n"
    root = chart(tmp_path, template(spec=spec), "extraPodSpec: {}\nquotas: [{limits: {a: 1}}]\n")
    values, done = checked(root, {"vendor": "amd"})
    assert list(values) == ["resources", "extraPodSpec", "updateStrategy"]
    assert values["updateStrategy"] == {"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}}
    assert "[old-pod-stops-first]" in done.err and "surging-rollout" not in done.err


@pytest.mark.slow
def test_side_effects_and_the_charts_own_switch_are_named(tmp_path):
    container = block("resources", ".Values.resources", 10)
    container += "          args: [{{ if .Values.resources }}--limited{{ end }}]\n"
    text = template(container=container) + "      hostIPC: {{ .Values.server.gpu.shared }}\n"
    text += "---\n{kind: Secret, apiVersion: v1, data: {a: {{ randAlpha 8 }} }}\n"
    hook = "{name: a, annotations: {helm.sh/hook: test}}"
    text += other_pod("containers: [{name: a, resources: {{ toJson .Values.resources }} }]", hook)
    text += other_pod(
        "tolerations: {{ toJson .Values.tolerations }}, containers: [{name: a}]",
        "{name: b, annotations: {a: {{ toJson .Values.resources | sha1sum | quote }} }}",
    )
    root = chart(tmp_path, text, "server: {gpu: {shared: false}}\n")
    done = chartgen("values", root, "--vendor", "amd", "--target", "Deployment/*")
    assert list(parse(done.out)[0]) == ["resources", "tolerations"]
    changes = done.err.partition("also change ")[2].splitlines()[0]
    assert changes.replace(" in templates/app.yaml", "").split(", ") == [
        "metadata.annotations.a of the Pod",
        "spec.containers[0].resources.limits.amd.com/gpu of the Pod",
        "spec.template.spec.containers[0].args[0] of the Deployment",
        "spec.tolerations of the Pod.",
    ]
    assert "[own-gpu-switch]" in done.err and "at server.gpu." in done.err


def other_pod(spec, metadata):
    return f"---\napiVersion: v1\nkind: Pod\nmetadata: {metadata}\nspec: {{ {spec} }}\n"


@pytest.mark.slow
def test_a_key_that_fails_or_brings_an_object_is_not_used(tmp_path):
    text = template() + "{{ if .Values.tolerations }}\n---\n{kind: A, apiVersion: v1}\n{{ end }}"
    schema = {"properties": {"extraEnv": {"maxItems": 0}}}
    root = chart(tmp_path, text, **{"values.schema.json": json.dumps(schema)})
    own = write_files(tmp_path, {"own.yaml": "gpu: {count: 2}\n"}) / "own.yaml"
    more = write_files(tmp_path, {"more.yaml": "gpu: {count: 3}\n"}) / "more.yaml"
    done = chartgen("values", root, *EKS, "-f", own, "-f", more, "-n", "team", "--release", "mine")
    assert parse(done.out) == [{"resources": {"limits": {"nvidia.com/gpu": 1}}}]
    assert "# Still missing: tolerations of Deployment/app.\n" in done.out
    assert ": tolerations also changes apiVersion of the A in templates/app.yaml." in done.err
    assert ": extraEnv makes the chart fail, or its schema refuses it." in done.err
    assert done.err.count("[block-not-read]") == 2
    files = f"-f {own} -f {more} -f gpu-values.yaml"
    assert f"helm template mine {root} --namespace team {files} |" in done.err


def test_objects_are_numbered_by_name_within_their_template_and_kind(tmp_path):
    text = "".join(other_pod("", f"{{name: {name}}}") for name in "bca") + template()
    scratch = ScratchChart(Helm(HELM.path), chart(tmp_path, text))
    objects = ReleaseRenderer(Trial(), ValueLayers()).render(scratch).objects
    assert {key[1:]: each["metadata"]["name"] for key, each in objects.items()} == {
        ("Pod", 0): "a",
        ("Pod", 1): "b",
        ("Pod", 2): "c",
        ("Deployment", 0): "app",
    }


@pytest.mark.slow
def test_each_subchart_gets_its_own_keys_and_none_may_spoil_another_field(tmp_path):
    container = block("resources", ".Values.resources", 10)
    container += "          env: [{{ if .Values.tolerations }}{name: A}{{ end }}]\n"
    files = {
        "Chart.yaml": CHART_YAML + "dependencies: [{name: sub, version: 1.0.0, alias: gpu}]\n",
        "charts/sub/Chart.yaml": "apiVersion: v2\nname: sub\nversion: 1.0.0\n",
        "charts/sub/templates/a.yaml": template(name="c", container=container),
    }
    root = chart(tmp_path, template(name="a") + template(name="b"), **files)
    own = write_files(tmp_path, {"own.yaml": "gpu: {a: 1}\n"}) / "own.yaml"
    done = chartgen("values", root, *EKS, "-f", own, "--target", "*")
    (values,) = parse(done.out)
    assert set(values) == {"resources", "tolerations", "extraEnv", "gpu"}
    assert done.out.count("# GPU access for Deployment/") == 3
    assert values["gpu"] == {"resources": {"limits": {"nvidia.com/gpu": 1}}}
    assert "gpu.tolerations does not give container main of Deployment/c the wanted env" in done.err
    assert "block-not-read" not in done.err


@pytest.mark.slow
def test_a_key_behind_a_refused_one_is_found_and_one_that_does_nothing_is_patched(tmp_path):
    container = block("resources", "(merge (dict) .Values.resources .Values.moreResources)", 10)
    container += block("env", "(.Values.extraEnv | default .Values.env)", 10)
    spec = block("tolerations", "(.Values.extraTolerations | default .Values.tolerations)", 6)
    spec += '      runtimeClassName: {{ .Values.runtimeClass | replace "nvidia" "" }}\n'
    text = "".join(
        template(kind=kind, container=container, spec=spec) for kind in ("Deployment", "DaemonSet")
    )
    schema = {"properties": {key: {"maxItems": 0} for key in ("extraEnv", "extraTolerations")}}
    values = "{resources: {}, moreResources: {}, env: [], extraEnv: [], runtimeClass: ''}"
    root = chart(tmp_path, text, values, **{"values.schema.json": json.dumps(schema)})
    release = ChartRelease(root, ValueLayers(), post_renderers=PostRenderers([], Place()))
    gpu = {"clusterPlatform": "eks", "count": 1, "nvidia": {"runtimeClassName": "nvidia"}}
    asked = request(**gpu, placement="gpuNodes", targets=[{"match": "*"}])
    found = find_values(release, asked, UserValues({}, []), Helm(HELM.path))
    assert set(found.values) == {"resources", "env", "tolerations"}
    codes = {each.code for each in found.diagnostics}
    assert codes >= {"old-pod-stops-first", "post-renderer-added", "daemonset-narrowed"}


@pytest.mark.slow
def test_a_patch_stands_in_for_a_key_with_a_secret_or_a_side_effect(tmp_path):
    text = template() + "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
    text += "data: {a: {{ toJson .Values.tolerations | sha1sum | quote }} }\n"
    layers = ValueLayers({"extraEnv": [{"name": "A", "value": "hunter2"}]})
    renderers = PostRenderers([], Place())
    release = ChartRelease(chart(tmp_path, text), layers, post_renderers=renderers)
    asked = request(clusterPlatform="eks")
    found = find_values(release, asked, UserValues({}, []), Helm(HELM.path))
    assert found.values == {"resources": {"limits": {"nvidia.com/gpu": 1}}}
    patches = str(renderers.ours)
    assert "NVIDIA_DRIVER_CAPABILITIES" in patches and "tolerations" in patches
    assert "hunter2" not in patches


@pytest.mark.slow
def test_a_release_is_rendered_as_it_is_installed_and_unused_settings_are_named(tmp_path):
    files = {
        "Chart.yaml": CHART_YAML + "kubeVersion: <1.30.0-0\n",
        "values.schema.json": '{"required": ["absent"]}',
        "templates/b.yaml": '{{ if .Values.shipped }}{{ fail "no" }}{{ end }}',
    }
    root = chart(tmp_path, values="shipped: true\n", **files)
    release = ChartRelease(root, ValueLayers(), checks_schema=False, has_own_defaults=True)
    user = UserValues({}, []).with_layer(Layer({"other": 1}, Place("a.yaml")))
    found = find_values(release, request("remove"), user, Helm(HELM.path))
    assert (found.values, found.diagnostics[0].code) == ({}, "values-unused")


@pytest.mark.parametrize(
    "files",
    [
        {"templates/b.yaml": "# {{ .Values.gpu.a }}"},
        {"values.yaml": "gpu: {}\n"},
        {
            "Chart.yaml": CHART_YAML + "dependencies: [{name: gpu, version: 0.1.0}]\n",
            "charts/gpu/Chart.yaml": CHART_YAML.replace("app", "gpu"),
        },
    ],
)
def test_gpu_settings_that_the_chart_knows_get_no_warning(tmp_path, files):
    root = chart(tmp_path, **files)
    own = write_files(tmp_path, {"own.yaml": "gpu: {a: 1}\n"}) / "own.yaml"
    assert "block-not-read" not in chartgen("values", root, "-f", own, "--remove").err


def test_the_yaml_limits_hold_for_a_subchart_without_a_workload(tmp_path):
    files = {"Chart.yaml": CHART_YAML, "values.yaml": "a: " + "[" * 200 + "]" * 200}
    write_files(chart(tmp_path) / "charts/sub", files)
    refused("limit-exceeded", "values", tmp_path / "chart", "--remove")


@pytest.mark.slow
def test_a_chart_with_a_table_that_refuses_the_users_settings_says_why(tmp_path):
    table = {f"{GENERATED_FOLDER}/_table.tpl": "#\nvaluesKey: gpu\nanyDevice: a\n"}
    files = {"Chart.yaml": CHART_YAML.replace("app", "sub"), **table}
    files = {f"charts/sub/{name}": text for name, text in files.items()} | table
    root = chart(
        tmp_path, '{{ if gt .Values.gpu.count 2.0 }}{{ fail "too many" }}{{ end }}', **files
    )
    own = write_files(tmp_path, {"own.yaml": "gpu: {enabled: true, count: 1}\n"}) / "own.yaml"
    done = chartgen("values", root, "-f", own, "--count", "2")
    assert parse(done.out) == [{"gpu": {"enabled": True, "count": 2}}]
    assert "too many" in refused("chart-does-not-render", "values", root, "-f", own, "--count", "3")
    write_files(root, {"values.yaml": "gpu: {count: 2}\n"})
    chartgen("values", root, "-f", own, "--count", "2", "--in-place")
    assert parse(own.read_text()) == [{"gpu": {"enabled": True}}]
    own.write_text("sub: {gpu: {enabled: true}}\n")
    assert "too many" in refused("chart-does-not-render", "values", root, "-f", own, "--count", "3")
