"""`chartgen attach` and `detach`, against both Helms."""

import difflib
import json
import shutil

import pytest

from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.first_time import generate_first_time
from chartgen.files.yaml import dump
from chartgen.helm.defaults import KUBE_VERSION
from chartgen.helm.program import Sourced
from chartgen.helm.volatile import find_volatile, mask_volatile
from chartgen.settings.config import Config, load_config
from tests.chart.shapes import APP, CLOSED, SHAPES
from tests.support.builders import (
    CHART_YAML,
    deployment_template,
    edit,
    find,
    pod,
    read_files,
    write_chart,
)
from tests.support.custom_resources import CUSTOM_RESOURCES
from tests.support.tools import HELMS, ROUNDS, HelmCli, chartgen, refused

ON = {"gpu": {"enabled": True}}
NVIDIA = ["--profile", "nvidia"]  # Helm renders a chart with one profile faster.
SMALL = [*NVIDIA, "--minimal"]
FULLNAME = '{{ ternary .Release.Name (print .Release.Name "-app") (contains "app" .Release.Name) }}'
SEVERAL = {
    "templates/app.yaml": deployment_template(FULLNAME)
    + "---\n"
    + deployment_template(FULLNAME + "-worker"),
    "templates/agent.yaml": deployment_template("agent", "DaemonSet"),
}


def rendered(helm, chart, values=None):
    return [Sourced("", each) for each in helm.objects(chart, values, "--namespace", "ml")]


def generate(chart, **settings):
    """Write what `attach --style=wrap` writes, without its runs of Helm."""
    draft = Draft(chart)
    config = Config(templates=("templates/app.yaml",), profiles=("nvidia",), **settings)
    generate_first_time(draft, config)
    draft.apply()


def with_gpu(chart, release="demo", values=ON):
    objects = HelmCli("helm3").objects(chart, values, release=release)
    marked = (o for o in objects if "runtimeClassName" in str(o))
    return sorted(each["metadata"]["name"] for each in marked)


# Shapes that differ in separate files share a chart. With FUZZ, each also has one of its own.
TOGETHER = [
    "no-values-file+latin-1-comment",
    "repeated-key+define-first",
    "api-version-v1+define-last",
    "colons-in-flow-style+no-value",
    "refuses-default-namespace+separators",
    "closed-schema+in-a-folder",
    "closed-schema-behind-a-ref+block-scalar-last",
    "closed-schemas-combined+define-between-a-variable-and-its-use",
    "empty-schema+checksum-of-the-wrapped-file",
]
ALONE = [name for name in SHAPES if ROUNDS > 1 or name not in "+".join(TOGETHER).split("+")]


@pytest.mark.slow
@pytest.mark.parametrize("shape", [*TOGETHER, *ALONE])
def test_each_shape_attaches_and_detaches(tmp_path, shape):
    files = {}
    for name in shape.split("+"):
        files |= SHAPES[name]
    original = write_chart(tmp_path / "original", files)
    chart = shutil.copytree(original, tmp_path / "my chart")
    assert "helm template" in chartgen("attach", chart, *NVIDIA).out
    # `attach` proved its result with Helm 3. Only a schema is also worth a second look with that.
    is_thorough = "schema" in shape or shape == "plain" or ROUNDS > 1
    for helm in map(HelmCli, HELMS if is_thorough else HELMS[-1:]):
        before = rendered(helm, original)
        after = rendered(helm, chart)
        volatile = set() if after == before else find_volatile(before, rendered(helm, original))
        assert mask_volatile(after, volatile) == mask_volatile(before, volatile)
        was = find([each.data for each in before], "Deployment")
        now = find([each.data for each in rendered(helm, chart, ON)], "Deployment")
        assert pod(now)["runtimeClassName"] == "nvidia"
        assert now["metadata"]["labels"] == was["metadata"]["labels"]
        assert pod(now)["containers"][0].get("args") == pod(was)["containers"][0].get("args")
        if is_thorough:
            assert helm.outcome(chart, {"gpu": {"enabeld": True}}, "-n", "ml") == "invalid-values"
    chartgen("generate", "--check", chart)
    chartgen("detach", chart)
    assert read_files(chart) == read_files(original)


@pytest.mark.parametrize("shape", ["plain", "crlf-and-bom", "define-first", "define-last"])
def test_a_template_gains_two_lines_and_keeps_the_rest(tmp_path, shape):
    path = write_chart(tmp_path, SHAPES[shape]) / "templates/app.yaml"
    before = path.read_bytes().decode("utf-8-sig").splitlines(keepends=True)
    generate(tmp_path)
    after = path.read_bytes().decode("utf-8-sig").splitlines(keepends=True)
    assert [line[0] for line in difflib.ndiff(before, after) if line[0] != " "] == ["+", "+"]
    assert len({line.endswith("\r\n") for line in after}) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "values",
    [
        "agent:\n    a: 1\n    # b: 2\n\n# Next.\nz: 1\n",
        "agent: {}  # nothing yet\nz: 1\n",
        "agent:\nz: 1\n",
        "agent: ~",
        "z: |+\n  kept\n\n",
        "{}\n",
        "---\n# Only a comment.\n",
    ],
)
def test_the_block_goes_at_any_key(tmp_path, values):
    schema = {"properties": {"agent": {"$ref": "#/definitions/a"}}, "definitions": {"a": {}}}
    schema["definitions"]["a"] = {"additionalProperties": False, "properties": {"a": {}}}
    write_chart(tmp_path, {"values.yaml": values, "values.schema.json": json.dumps(schema)})
    before = read_files(tmp_path)
    generate(tmp_path, values_key="agent.gpu", is_minimal=True)
    assert with_gpu(tmp_path, values={"agent": ON}) == ["demo-app"]
    chartgen("detach", tmp_path)
    assert read_files(tmp_path) == before


def test_several_workloads_are_listed(tmp_path):
    said = refused("ambiguous-target", "attach", write_chart(tmp_path, SEVERAL))
    assert "Deployment/release-name-app-worker" in said and "templates/agent.yaml" in said


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "name", "suffixes"),
    [
        (["--target", "Deployment/release-name-app-worker"], "*-worker", ["-worker"]),
        (["--template", "templates/app.yaml"], None, ["", "-worker"]),
    ],
)
def test_a_name_is_the_last_resort_and_holds_under_any_release(tmp_path, flags, name, suffixes):
    done = chartgen("attach", write_chart(tmp_path, SEVERAL), *flags, *SMALL)
    assert ("target-depends-on-release" in done.err) == bool(name)
    [choice] = load_config(tmp_path).workloads.values()
    assert choice.get("name") == name
    assert with_gpu(tmp_path, "prod") == [f"prod-app{each}" for each in suffixes]
    assert with_gpu(tmp_path, "my-app-2") == [f"my-app-2{each}" for each in suffixes]


@pytest.mark.slow
def test_a_sibling_in_the_same_file_is_spared(tmp_path):
    write_chart(tmp_path, SEVERAL)
    done = chartgen("attach", tmp_path, "--target", "Deployment/release-name-app", *SMALL)
    assert "only by its name, *-app" in done.err
    assert with_gpu(tmp_path) == ["demo-app"]


@pytest.mark.slow
def test_the_charts_own_gpu_page_stays(tmp_path):
    before = read_files(write_chart(tmp_path, {"GPU.md": "# Ours\n"}))
    chartgen("attach", "--style=wrap", tmp_path, *SMALL)
    assert (tmp_path / "GPU.md").read_text() == "# Ours\n"
    assert "gpu.enabled" in (tmp_path / "GPU.chartgen.md").read_text()
    assert "/GPU.md" not in (tmp_path / ".gitattributes").read_text()
    chartgen("generate", "--check", tmp_path)
    chartgen("detach", tmp_path)
    assert read_files(tmp_path) == before


@pytest.mark.slow
def test_all_chooses_every_workload(tmp_path):
    flags = ["--all", *NVIDIA, "--kube-version", KUBE_VERSION]
    assert "--kube-version" not in chartgen("attach", write_chart(tmp_path, SEVERAL), *flags).out
    assert with_gpu(tmp_path) == ["agent-nvidia", "demo-app", "demo-app-worker"]


@pytest.mark.slow
def test_a_pool_is_chosen_by_its_name(tmp_path):
    write_chart(tmp_path, {"templates/app.yaml": dump(CUSTOM_RESOURCES[0][0])})
    assert "RayCluster/x/gpu" in refused("ambiguous-target", "attach", tmp_path, "--target", "*/x")
    chartgen("attach", tmp_path, "--target", "RayCluster/*/gpu", *NVIDIA)
    spec = find(HelmCli("helm4").objects(tmp_path, ON), "RayCluster")["spec"]
    assert spec["headGroupSpec"] == CUSTOM_RESOURCES[0][0]["spec"]["headGroupSpec"]


@pytest.mark.slow
def test_values_files_make_the_chart_render_and_only_their_kinds_are_stored(tmp_path):
    custom = APP.replace("apps/v1", "example.com/v1").replace("Deployment", "Pool")
    chart = write_chart(
        tmp_path / "app", {"templates/app.yaml": '# {{ required "x" .Values.token }}\n' + custom}
    )
    assert "with -f" in refused("tool-failed", "attach", chart)
    kinds = [{"group": "example.com", "kind": "Pool", "pools": [{"podSpec": "spec.template.spec"}]}]
    (tmp_path / "a,b.yaml").write_text(dump({"token": "hunter2", "gpu": {"workloadKinds": kinds}}))
    chartgen("attach", chart, "-f", tmp_path / "a,b.yaml", *SMALL)
    assert not any(b"hunter2" in data for data in read_files(chart).values() if data is not True)
    assert with_gpu(chart, values={"token": "t", **ON}) == ["demo-app"]
    chartgen("generate", "--check", chart)


SUBCHART = {
    "charts/db/Chart.yaml": CHART_YAML.replace("app", "db"),
    "charts/db/templates/db.yaml": APP,
}
COUNTS_ITS_CONTEXT = APP.replace("  labels:\n", '  labels:\n    n1: "{{ len . }}"\n', 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "files", "flags"),
    [
        ("not-a-chart", {"Chart.yaml": None}, []),
        ("values-key-occupied", {"values.yaml": "gpu: false\n"}, []),
        ("values-key-occupied", {"templates/x.yaml": "# {{ .Values.gpu }}"}, []),
        ("values-key-occupied", {}, ["--values-key", "replicas.gpu"]),
        ("subchart-workload", {**SUBCHART, "templates/app.yaml": None}, []),
        ("no-workload", {}, ["--target", "Job/*"]),
        ("no-workload", {}, ["--template", "templates/nope.yaml"]),
        ("cannot-edit", {"values.yaml": '{"replicas": 1}'}, []),
        ("edited-by-hand", {"templates/0-gpu.yaml": "# mine\n"}, ["--style=wrap"]),
        ("edited-by-hand", {"templates/chartgen/_gpu.tpl": "# mine\n"}, []),
        ("unknown-api-version", {"chartgen.yaml": "apiVersion: chartgen/v9\n"}, []),
        ("tool-missing", {}, ["--helm", "no-such-helm"]),
    ],
)
def test_a_refusal_leaves_the_chart_as_it_was(tmp_path, code, files, flags):
    before = read_files(write_chart(tmp_path, files))
    refused(code, "attach", tmp_path, *flags)
    assert read_files(tmp_path) == before


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "remedy"),
    [
        ({"templates/app.yaml": COUNTS_ITS_CONTEXT}, "such as the whole context `.`"),
        ({".helmignore": "templates/chartgen/\n"}, "remove the line of .helmignore"),
    ],
)
def test_a_failed_proof_gives_the_remedy_for_its_cause(tmp_path, files, remedy):
    before = read_files(write_chart(tmp_path, files))
    assert remedy in refused("attach-unproven", "attach", tmp_path, *NVIDIA)
    assert read_files(tmp_path) == before


@pytest.mark.slow
def test_a_subcharts_workload_does_not_make_it_ambiguous(tmp_path):
    chartgen("attach", write_chart(tmp_path, SUBCHART), "--helm", HelmCli("helm4").path, *SMALL)
    refused("already-attached", "attach", tmp_path)


def test_a_link_out_of_the_chart_is_not_written_through(tmp_path):
    chart = write_chart(tmp_path / "app", {"values.yaml": None})
    (tmp_path / "shared.yaml").write_text("a: 1\n")
    (chart / "values.yaml").symlink_to("../shared.yaml")
    before = read_files(tmp_path)
    refused("cannot-write", "attach", chart)
    assert read_files(tmp_path) == before


@pytest.mark.slow
def test_diff_writes_nothing(tmp_path):
    before = read_files(write_chart(tmp_path))
    assert "+++ b/templates/app.yaml" in chartgen("attach", tmp_path, "--diff", *SMALL).out
    assert read_files(tmp_path) == before


@pytest.mark.slow
def test_detach_keeps_later_edits(tmp_path):
    files = {"values.schema.json": json.dumps(CLOSED, indent=2)}
    chart, expected = write_chart(tmp_path / "a", files), write_chart(tmp_path / "b", files)
    chartgen("attach", chart, *SMALL)
    edit(chart / "values.yaml", "enabled: false", "enabled: true")
    for root in (chart, expected):
        edit(root / "templates/app.yaml", "app:1.2", "app:2")
        edit(root / "values.schema.json", '"replicas": {}', '"replicas": {}, "later": {}')
        for name, line in (
            ("values.yaml", "later: 1"),
            ("templates/NOTES.txt", "Hi"),
            (".helmignore", "x"),
        ):
            with (root / name).open("a") as file:
                file.write(f"{line}\n")
    chartgen("detach", chart)
    assert read_files(chart) == read_files(expected)


@pytest.mark.slow
def test_the_snapshot_settings_of_a_chart_outlive_attach_and_detach(tmp_path):
    config = "apiVersion: chartgen/v3\nsnapshot:\n  mask: [a]\n"
    before = read_files(write_chart(tmp_path, {"chartgen.yaml": config}))
    assert "--kube-version" not in chartgen("attach", tmp_path, *SMALL).out
    assert load_config(tmp_path).snapshot == {"mask": ["a"]}
    chartgen("detach", tmp_path)
    assert read_files(tmp_path) == before


def test_a_chart_that_chooses_by_name_takes_no_more_workloads(tmp_path):
    generate(write_chart(tmp_path), is_minimal=True)
    assert "workloads by name" in refused("already-attached", "attach", tmp_path, "--all")
