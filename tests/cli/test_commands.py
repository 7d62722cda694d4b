"""What each command decides itself: which flags reach its work, and what it says at the end."""

import json
import re
import shutil
from pathlib import Path

import pytest

from chartgen.chart.finding import Charts
from chartgen.cli.snapshot import _for_each_chart
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.yaml import dump, dump_all
from tests.cli.conftest import PLAIN, WITH_GPU
from tests.files.test_journal import killed
from tests.helm.support import chart_yaml, needs
from tests.support.builders import parse, read_files, workload, write_chart, write_files
from tests.support.snapshots import FEW_AXES, commit
from tests.support.tools import EXAMPLES, chartgen, refused

SMALL = "--minimal --profile nvidia"
HALF_A_GPU = dump_all([workload(container={"resources": {"limits": {"nvidia.com/gpu": 0.5}}})])


def run(command, **options):
    return chartgen(*command.split(), **options)


def codes(text):
    return re.findall(r"^\w+\[([\w-]+)\]", text, re.MULTILINE)


@pytest.mark.parametrize(
    ("flags", "unused"),
    [
        ("--remove --network none --queue= --target */app --set gpu.amd.image=a", []),
        ("--remove --set-json gpu.workloadKinds=[] --set gpu.enabled=true", []),
        ("--remove --network efa --queue q", ["--network", "--queue"]),
        ("--remove -f count.yaml", ["count.yaml:1"]),
        ("--remove -f mixed.yaml", []),
        ("--remove --existing app.yaml --pull", ["--pull", "--existing"]),
        ("--remove --cluster", ["--cluster"]),
        ("--remove --config team.yaml", []),
        ("--replace --set gpu.amd.image=a", []),
        ("-f amd.yaml", []),
        ("--set gpu.nvidia.image=a", []),
        ("--set gpu.nvidia.image=a --vendor amd", ["--set"]),
        ("--set gpu.amd.image=a,gpu.targets[0].match=*/app,gpu.targets[0].vendor=amd", []),
        ("--values-key w --set w.count=1", []),
    ],
)
def test_render_names_the_flags_that_have_no_effect(flags, unused):
    values = {"count": {"count": 2}, "amd": {"amd": {"image": "a"}}}
    values["mixed"] = {"count": 2, "targets": [{"match": "*/app"}]}
    write_files(".", {f"{name}.yaml": dump({"gpu": gpu}) for name, gpu in values.items()})
    write_files(".", {"team.yaml": "apiVersion: chartgen/v3\nproject: {gpu: {count: 2}}"})
    said = run(f"render {'gpu.yaml' if '--re' in flags else 'app.yaml'} {flags}").err
    assert re.findall(r"\[flag-unused\]: (\S+):", said) == unused


@pytest.mark.parametrize(("second", "warnings"), [({"count": 1}, 1), ({}, 0)])
def test_a_flag_is_overridden_only_if_every_target_has_the_setting(second, warnings):
    targets = [{"match": "*/app", "count": 1}, {"match": "*/b", **second}]
    write_files(".", {"v.yaml": dump({"gpu": {"targets": targets}})})
    command, stdin = "render -f v.yaml --count 2", dump_all([workload(), workload(name="b")])
    assert codes(run(command, stdin=stdin).err).count("flag-overridden") == warnings
    assert "flag-overridden" not in run(f"{command} --remove", stdin=stdin).err


def test_pull_is_of_use_with_a_kustomization():
    write_files("k", {"kustomization.yaml": "resources: [a.yaml]", "a.yaml": PLAIN})
    assert codes(run("render k --pull --vendor amd").err) == []


def test_render_builds_the_kustomizations_beside_a_file_and_names_one_that_fails():
    files = {"good/kustomization.yaml": "resources: [a.yaml]\nnamePrefix: k-", "good/a.yaml": PLAIN}
    files |= {"bad/kustomization.yaml": "resources: [gone.yaml]", "old/kustomization.yaml": "["}
    write_files("k", files)
    write_files(".", {"chartgen.yaml": "apiVersion: chartgen/v3\nproject: {exclude: [k/old/**]}"})
    done = run("render app.yaml k --target * --access dra --format patches --new-objects new.yaml")
    assert "name: app\n" in done.out and "name: k-app\n" in done.out
    assert "left-out" in codes(done.err) and "ResourceClaim" in Path("new.yaml").read_text()


def test_the_output_file_may_be_standard_output():
    assert (run("render app.yaml -o -").out, Path("-").exists()) == (WITH_GPU, False)


def test_a_misspelt_code_is_refused_before_anything_is_written():
    refused("invalid-option", "render", "app.yaml", "--in-place", "--ignore", "typo")
    assert Path("app.yaml").read_text() == PLAIN


def test_patches_leave_nothing_out_if_new_objects_have_a_file():
    said = run("render app.yaml --access dra --format patches --new-objects new.yaml").err
    assert "patches-cannot-add" not in said and "ResourceClaim" in Path("new.yaml").read_text()


def resource_list(**spec):
    config = {"apiVersion": "chartgen/v1", "kind": "Gpu", "metadata": {"name": "a"}, "spec": spec}
    header = {"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList"}
    return dump({**header, "items": parse(WITH_GPU), "functionConfig": config})


@pytest.mark.parametrize(("flags", "spec"), [("--remove", {}), ("", {"remove": True})])
def test_a_function_that_removes_says_so(flags, spec):
    said = run(f"render {flags}", stdin=resource_list(**spec)).err
    assert said.splitlines()[-1].startswith("Took the GPU from 1 workload.")


def test_a_function_that_fails_leaves_its_output_file_alone():
    refused("invalid-values", "render", "-o", "out", stdin=resource_list(count="x"))
    assert not Path("out").exists()


def test_explain_lists_the_profile_of_each_vendor_in_use():
    write_files(".", {"v/mine.yaml": "resourceName: a.io/b\n"})
    lines = run(
        "render app.yaml --explain --vendors-dir v --vendor mine --count 2"
    ).err.splitlines()
    assert "gpu.count: 2  # from --count" in lines
    assert "gpu.mine.resourceName: a.io/b  # from v/mine.yaml:1" in lines
    assert [line for line in lines if line.startswith("gpu.nvidia")] == []


def test_explain_takes_the_values_key_and_the_vendor_of_each_workload():
    targets = [{"match": "*/app", "vendor": "amd"}, {"match": "*/b", "vendor": "intel"}]
    write_files(".", {"v.yaml": dump({"w": {"targets": targets}})})
    stdin = dump({"apiVersion": "v1", "kind": "List", "items": [workload(), workload(name="b")]})
    said = run("render --explain --values-key w -f v.yaml", stdin=stdin).err
    assert re.findall(r"^w\.(\w+)\.resourceName", said, re.M) == ["amd", "intel"]


def test_explain_sorts_the_vendors():
    command = "render --explain --vendor nvidia --vendor amd --vendor intel"
    said = run(command, stdin=dump(workload("DaemonSet"))).err
    assert re.findall(r"^gpu\.(\w+)\.resourceName", said, re.M) == ["amd", "intel", "nvidia"]


def test_helm_plugin_undoes_a_killed_write_and_lists_its_files():
    killed(Path("p q"), 1)
    said = chartgen("helm-plugin", "p q").out
    assert "create  p q/plugin.yaml\n" in said and "helm plugin install 'p q'\n" in said
    assert Path("p q/a").read_text() == "old"


def test_vendors_gives_each_change_of_a_platform_its_own_row():
    rows = [re.split(r"  +", line) for line in run("vendors").out.splitlines()]
    eks = rows.index(["eks", "neuron: network is efa"])
    assert rows[eks + 1] == ["", "nvidia: runtimeClassName is empty; network is efa"]
    assert ["k3s", "nothing"] in rows and ["tpu", "v4, v5e, v5p, v6e, tpu7x"] in rows
    assert [row[1] for row in rows if row[0] == "custom"] == ["-"]


def test_fit_ignores_the_codes_of_the_flag():
    command = f"fit gpu.yaml --fleet {EXAMPLES}/fleets/nodes.yaml"
    assert codes(run(f"{command} --strict").err) == ["gpu-node-unlabelled"]
    assert run(f"{command} --ignore gpu-node-unlabelled").err == ""


def test_lint_excludes_by_the_project_the_current_folder_and_each_source():
    write_files(".", {f"r/{name}.yaml": HALF_A_GPU for name in "abcd"})
    write_files(".", {"chartgen.yaml": "apiVersion: chartgen/v3\nproject: {exclude: [r/a.yaml]}"})
    found = run("lint r --exclude r/b.yaml --exclude c.yaml", expect=1).out
    assert set(re.findall(r"r/(\w)\.yaml", found)) == {"d"}


def test_lint_reports_only_once_something_was_readable():
    write_files(".", {"a.yaml": "a: [", "b.yaml": "b: ["})
    assert re.findall(r"(\w)\.yaml", refused("invalid-yaml", "lint", "a.yaml", "b.yaml")) == [
        "a",
        "b",
    ]
    assert codes(run("lint a.yaml app.yaml", expect=2).out) == ["invalid-yaml"]
    assert codes(run("lint a.yaml app.yaml --ignore invalid-yaml").out) == []


def test_a_chart_among_the_inputs_of_lint_takes_the_values_and_counts_as_readable():
    write_files(".", {"b.yaml": "b: [", "v.yaml": "replicas: 2"})
    write_chart(Path("a"), {"templates/app.yaml": "# {{ .Values.replicas }}"})
    done = run("lint a b.yaml -f v.yaml --no-search", expect=2)
    assert (codes(done.out), codes(done.err)) == (["invalid-yaml"], [])


def test_detach_shows_a_diff_even_of_edited_files_and_writes_nothing():
    run(f"new a {SMALL}")
    write_files("a", {"templates/chartgen/_gpu.tpl": "edited\n"})
    before = read_files("a")
    assert "\n-edited\n" in run("detach a --diff").out
    assert read_files("a") == before


def test_generate_names_the_command_that_updates():
    assert "create  a/Chart.yaml\n" in run(f"new a {SMALL}").out
    shutil.copytree("a", "b")
    assert "takes one chart" in run("generate a b --from app.yaml", expect=2).err
    assert "2 charts" in run("generate a b").err
    assert "needs --from" in run("generate a --keep-mine", expect=2).err
    assert "-f is only for" in run("generate a -f app.yaml", expect=2).err
    Path("a/templates/chartgen/_gpu.tpl").unlink()
    assert run("generate a --check", expect=1).err == "Out of date. Run `chartgen generate a`.\n"
    write_files("a", {"templates/chartgen/_gpu.tpl": "edited\n"})
    Path("b/templates/chartgen/_gpu.tpl").unlink()
    done = run("generate --diff", expect=1)
    assert "\n-edited\n" in done.out and done.err.endswith("Run `chartgen generate --force`.\n")


@pytest.mark.parametrize(
    "flags", ["--vendors-dir u --vendors-dir v --no-config", "--config team.yaml"]
)
def test_the_command_that_updates_reads_the_same_profiles(flags):
    run(f"new a {SMALL}")
    write_files(".", {"team.yaml": "apiVersion: chartgen/v3\nproject: {vendorsDirs: [v]}"})
    write_files(".", {f"{name}/nvidia.yaml": f"tolerations: [{{key: {name}}}]" for name in "uv"})
    said = run(f"generate a --check {flags}", expect=1).err
    assert codes(said) == ["profile-gives-no-device"]
    assert said.endswith(f"Run `chartgen generate a {flags}`.\n")
    run(f"generate a {flags}")
    assert "- {key: v}\n" in Path("a/values.yaml").read_text()


def test_generate_reports_on_every_chart():
    run(f"new a {SMALL}")
    shutil.copytree("a", "b")
    write_chart(Path("c"))
    assert "1 chart, and passed over 1 (not attached): c." in run("generate a c").err
    Path("a/templates/chartgen/_gpu.tpl").unlink()
    listed = run("generate a b --check", expect=1).out
    assert "create  a/templates/chartgen/_gpu.tpl\n" in listed and "identical  b/" in listed


@pytest.mark.parametrize("command", ["attach b --diff", "generate a b --diff"])
def test_a_diff_does_not_undo_an_unfinished_write(command):
    for name in "ab":
        write_chart(Path(name), {"chartgen.yaml": "apiVersion: chartgen/v3\nprofiles: [amd]"})
    killed(Path("b"), 1)
    refused("unfinished-write", *command.split())


@pytest.mark.slow
def test_attach_renders_with_each_file_and_api_also_when_it_adds_a_workload():
    needs_both = '{{ if and .Values.x .Values.z (.Capabilities.APIVersions.Has "a/v1") }}\n'
    files = {
        f"templates/{name}.yaml": f"{needs_both}{dump(workload(name=name))}{{{{ end }}}}\n"
        for name in ("one", "two")
    }
    write_chart(Path("a"), {"templates/app.yaml": None, **files})
    write_files(".", {"x.yaml": "x: 1", "z.yaml": "z: 1"})
    flags = "-f x.yaml -f z.yaml --api-versions a/v1"
    run(f"attach a --target */one {SMALL} --values-key w --offer queueName=q {flags}")
    assert parse(Path("a/chartgen.yaml").read_text())[0]["offers"] == [{"queueName": "q"}]
    said = run(f"attach a --target */two {flags}").out
    assert "update  a/templates/two.yaml\n" in said
    assert said.endswith(
        f"helm template a {flags} --set w.enabled=true\n"
        "For one workload alone:\n  --set w.perWorkload.one.enabled=true\n"
    )


def test_an_attached_chart_takes_more_workloads_but_no_other_settings():
    run(f"new a {SMALL}")
    write_files(".", {"v/mine.yaml": "resourceName: a.io/b\n"})
    settings = ["--adopt", "--style=wrap", "--profile=amd", "--vendors-dir=v", "--minimal"]
    settings += ["--offer=count=2", "--no-schema", "--values-key=w", "--library=lib"]
    run("new lib --as-library --profile amd")
    choices = ["--all", "--target=Job/a", "--template=t"]
    for number, setting in enumerate(settings):
        said = refused("already-attached", "attach", "a", choices[number % 3], setting)
        assert "Change its other settings" in said


def test_a_new_chart_has_the_style_and_the_repository_that_are_given():
    assert run("new lib --as-library --profile amd").out.endswith("CHART --library lib\n")
    assert "helm dependency update a\n" in run("new a --library lib --repository oci://r/c").out
    assert (
        parse(Path("a/Chart.yaml").read_text())[0]["dependencies"][0]["repository"] == "oci://r/c"
    )
    run(f"new b {SMALL} --style wrap")
    assert Path("b/templates/chartgen/_engine.tpl").exists()


def test_new_says_why_it_wraps_and_how_to_try_the_chart():
    done = run(f"new a {SMALL} --kind daemonset")
    assert codes(done.err) == ["style-is-wrap"]
    assert done.out.endswith("Try it:\n  helm template a --set gpu.enabled=true\n")


def test_new_gives_the_kind_to_a_starter_and_runs_the_given_helm():
    write_files("s", {"templates/a.yaml.j2": '{{ fail "a [[ kind ]]" }}'})
    assert "a Job" in run("new a --starter s --kind job", expect=2).err
    for source in ("--starter=s", "--from=app.yaml"):
        refused("tool-missing", "new", "a", source, "--helm=no-such-helm")


@pytest.mark.slow
def test_a_chart_from_several_files_is_tried_with_its_placeholders():
    secret = "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {password: hunter2}}"
    write_files(".", {"s.yaml": secret})
    said = run(f"new a {SMALL} --from s.yaml --from app.yaml").out
    assert said.endswith("Try it:\n  helm template a -f a/ci/placeholder-values.yaml\n")
    assert "kind: Deployment" in str(read_files("a/templates"))


def test_a_new_library_has_the_profiles_of_the_project():
    project = "apiVersion: chartgen/v3\nproject: {vendorsDirs: [v]}"
    write_files(".", {"chartgen.yaml": project, "v/mine.yaml": "resourceName: a.io/b\n"})
    run("new lib --as-library")
    assert "mine" in parse(Path("lib/chartgen.yaml").read_text())[0]["profiles"]
    run("new few --as-library --profile amd")
    assert parse(Path("few/chartgen.yaml").read_text())[0]["profiles"] == ["amd"]


def test_new_takes_a_folder_that_a_killed_run_left():
    Path("a/templates").mkdir(parents=True)
    assert "create  a/Chart.yaml\n" in run(f"new a {SMALL}").out


@pytest.mark.parametrize("folder", ["a", "a/snapshots"])
def test_snapshot_reads_no_unfinished_write(folder):
    write_chart(Path("a"))
    killed(Path(folder), 1)
    refused("unfinished-write", "snapshot", "a")


def test_snapshot_of_a_manifest_from_nothing_to_recorded():
    config = {"apiVersion": "chartgen/v3", "profiles": ["amd"], "snapshot": {"axes": FEW_AXES}}
    write_files("m", {"chartgen.yaml": dump(config), "app.yaml": PLAIN})
    assert "Choose from" not in refused("unknown-case", "snapshot", "m/app.yaml", "--show", "a")
    assert run("snapshot m/app.yaml --list --format json").out.startswith('{\n  "cases": [\n')
    said = run("snapshot m/app.yaml --coverage", expect=1).err
    assert codes(said) == ["flag-unused"] and said.endswith("again with --update.\n")
    done = run("snapshot m/app.yaml --update --format json")
    assert {file["status"] for file in json.loads(done.out)["files"]} == {"missing"}
    assert done.err == "Recorded in m/snapshots.\n"
    assert "mean 'amd/default'" in run("snapshot m/app.yaml --show amd/defualt", expect=2).err
    assert run("snapshot m/app.yaml").err == ""
    killed(Path("m/snapshots"), 1)
    write_files("m/snapshots", {"changes/mine.yaml": "a: 1"})
    files = json.loads(run("snapshot m/app.yaml --update --format json").out)["files"]
    assert {"path": "changes/mine.yaml", "status": "obsolete"} in files


@pytest.mark.parametrize("names", ["fails passes", "broken fails passes"])
def test_snapshot_goes_on_after_a_chart_that_fails_and_remembers_it(capsys, names):
    def run_source(chart, show):
        if chart.name == "broken":
            raise ChartgenError("not-a-chart", Place("broken"))
        show({})
        return chart.name == "fails"

    charts = Charts([*map(Path, names.split())], [])
    if "broken" in names:
        with pytest.raises(SystemExit, match="2"):
            _for_each_chart(charts, run_source, print, "json")
    else:
        assert _for_each_chart(charts, run_source, print, "json")
    out, err = capsys.readouterr()
    assert json.loads(out) == {"charts": [{"chart": "fails"}, {"chart": "passes"}]}
    assert codes(err) == ["not-a-chart"] * ("broken" in names)


def test_snapshot_of_several_charts_heads_each_report_and_passes_over_a_library():
    for name in "bc":
        write_chart(Path(name), {"snapshots/.keep": ""})
    write_files("c", {"Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0, type: library}"})
    commit(".")
    done = run("snapshot b c --base HEAD --format markdown", expect=1)
    assert done.out.startswith("\n# `b`\n") and "holds no snapshots." in done.out
    assert done.err.endswith("1 chart, and passed over 1 (a library, or never recorded): c.\n")


@pytest.mark.slow
def test_a_chart_that_does_not_render_is_an_error_until_it_has_snapshots_and_then_a_change():
    failing = {"templates/app.yaml": '{{ fail "no" }}'}
    refused("chart-does-not-render", "snapshot", write_chart(Path("a"), failing))
    commit(".")
    chartgen("snapshot", write_chart(Path("a")), "--update")
    assert json.loads(run("snapshot a --base HEAD --format json", expect=1).out)["coverage"]
    chartgen("snapshot", write_chart(Path("a"), failing), expect=1)


def test_values_reads_the_project_of_its_chart():
    write_chart(Path("p/a"))
    write_files("p", {"chartgen.yaml": "apiVersion: chartgen/v3\nproject: {requiredVersion: <0}"})
    refused("wrong-version", "values", "p/a")


@pytest.mark.parametrize("source", ["a -n own", "r.yaml --chart a"])
def test_values_renders_with_the_given_cluster_and_each_file(source):
    words = ".Release.Namespace .Capabilities.KubeVersion.Minor .Values.a .Values.b"
    words += ' (.Capabilities.APIVersions.Has "a/v1")'
    write_chart(Path("a"), {"templates/app.yaml": f"{{{{ fail (cat {words}) }}}}"})
    release = {"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "spec": {}}
    release["metadata"] = {"name": "r", "namespace": "own"}
    write_files(".", {"r.yaml": dump(release), "1.yaml": "{a: one, b: one}", "2.yaml": "b: two"})
    command = f"values {source} -f 1.yaml -f 2.yaml --kube-version 1.28.0 --api-versions a/v1"
    assert "own 28 one two true" in run(command, expect=2).err
    refused("tool-missing", *command.split(), "--helm=no-such-helm")


def test_values_pulls_the_dependencies_of_a_folder():
    write_files("a", {"Chart.yaml": chart_yaml("a", needs("b", "file://../b"))})
    write_files("b", {"Chart.yaml": chart_yaml("b"), "templates/a.yaml": '{{ fail "from b" }}'})
    assert "from b" in refused("chart-does-not-render", "values", "a", "--pull")


EMPTY_LISTS = "resourceClaims: []\ntolerations: []\nresources: {}\n"
CLAIMS = """\
apiVersion: v1
kind: Pod
metadata: {name: {{ .Release.Name }}-{{ .Release.Namespace }}}
spec:
  resourceClaims: {{ toJson .Values.resourceClaims }}
  tolerations: {{ toJson .Values.tolerations }}
  containers: [{name: a, image: "a:1", resources: {{ toJson .Values.resources }}}]
"""


@pytest.mark.slow
def test_values_writes_new_objects_but_over_no_other_file():
    write_chart(Path("a"), {"templates/app.yaml": CLAIMS, "values.yaml": EMPTY_LISTS})
    command = "values a --vendor amd --access dra --release r -n n --target Pod/r-n --new-objects"
    assert "apply-new-objects" in codes(run(f"{command} new.yaml --pull").err)
    assert [each["kind"] for each in parse(Path("new.yaml").read_text())] == [
        "ResourceClaimTemplate"
    ]
    assert "flag-unused" in run(f"{command} new.yaml --values-key w --strict", expect=1).err
    assert "app.yaml already exists" in refused("invalid-option", *command.split(), "app.yaml")


@pytest.mark.slow
def test_values_takes_each_layer_of_settings_and_edits_only_the_last_file():
    write_chart(Path("a"), {"templates/app.yaml": CLAIMS, "values.yaml": EMPTY_LISTS})
    project = "{gpu: {count: 2}, ignore: [flag-unused]}"
    files = {"chartgen.yaml": f"apiVersion: chartgen/v3\nproject: {project}"}
    files |= {"v/mine.yaml": "resourceName: a.io/b\n", "1.yaml": "a: 1\n", "2.yaml": "b: 2\n"}
    files |= {"s.yaml": "gpu: {vendor: mine}", "t.yaml": "gpu: {access: devicePlugin}"}
    write_files(".", files)
    flags = "--vendors-dir v --settings s.yaml --settings t.yaml --set gpu.amd.image=a"
    done = run(f"values a -f 1.yaml -f 2.yaml --in-place {flags}")
    assert done.out == "   update  2.yaml\n" and "flag-unused" not in done.err
    (values,) = parse(Path("2.yaml").read_text())
    assert (values["b"], values["resources"]) == (2, {"limits": {"a.io/b": 2}})
    said = run("values a --remove --queue q --no-config").err
    assert "[flag-unused]: --queue" in said


@pytest.mark.slow
def test_values_writes_no_file_if_no_object_is_new():
    write_chart(Path("a"), {"templates/app.yaml": CLAIMS, "values.yaml": EMPTY_LISTS})
    said = run("values a --vendor amd --new-objects new.yaml --strict --ignore no-key").err
    assert ("apply-new-objects" in said, Path("new.yaml").exists()) == (False, False)


@pytest.mark.slow
def test_values_updates_a_release_in_the_given_namespace():
    write_chart(Path("a"), {"templates/app.yaml": CLAIMS, "values.yaml": EMPTY_LISTS})
    release = {"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease"}
    write_files(
        ".", {"r.yaml": dump({**release, "metadata": {"name": "r"}, "spec": {"values": {}}})}
    )
    command = "values r.yaml --chart a --vendor amd -n n --target Pod/r-n"
    assert "Nothing was written" not in run(f"{command} --access dra", expect=1).err
    assert run(f"{command} --in-place").out == "   update  r.yaml\n"
