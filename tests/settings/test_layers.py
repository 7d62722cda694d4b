"""Profiles that extend others, a team's platforms, and the fields that any layer can give."""

import pytest

import chartgen as api
from chartgen.files.yaml import dump, dump_all
from tests.chart.inline.charts import plain
from tests.support.builders import edit, find, pod, workload, write_chart, write_files
from tests.support.custom_resources import CUSTOM_RESOURCES, NIM_SERVICE
from tests.support.tools import chartgen, read_yaml, refused

TEAM = {"key": "team", "operator": "Exists"}
FIELDS = {
    "nodeSelector": {"pool": "fast"},
    "podLabels": {"tier": "gpu"},
    "podAnnotations": {"note": "a: b"},
    "workloadLabels": {"cost": "high"},
    "schedulerName": "packer",
    "priorityClassName": "urgent",
}
PROJECT = """\
apiVersion: chartgen/v2
project:
  gpu: {clusterPlatform: prod}
  vendorsDirs: [profiles]
  platforms:
    base:
      extends: eks
      allVendors:
        tolerations: [{key: team, operator: Exists}]
        priorityClassName: gpu
    prod:
      extends: base
      nvidia:
        nodeSelector: {pool: inference, old: null}
        env: [{name: NVIDIA_DRIVER_CAPABILITIES, value: compute}]
        openclIcd: null
"""
APP = dump_all([workload()])


@pytest.fixture
def team(tmp_path, monkeypatch):
    profile = "extends: nvidia\nnodeSelector: {old: a, kept: b}\npodLabels: {gpu: nvidia}\n"
    files = {"chartgen.yaml": PROJECT, "profiles/nvidia.yaml": profile, "apps/app.yaml": APP}
    monkeypatch.chdir(write_files(tmp_path, {**files, ".git/HEAD": ""}))
    return tmp_path


def rendered(*flags):
    return read_yaml(chartgen("render", "apps/app.yaml", *flags).out)


@pytest.mark.mostly_slow
@pytest.mark.parametrize("kind", ["Deployment", "CronJob", "Pod", "DaemonSet"])
@pytest.mark.parametrize("source", ["profile", "target"])
def test_each_field_reaches_its_place_and_is_taken_out_again(engines, kind, source):
    gpu = {"nvidia": FIELDS} if source == "profile" else {"targets": [{"match": "*", **FIELDS}]}
    objects = engines.render(workload(kind), **gpu).objects
    changed = [each for each in objects if each["kind"] == kind][-1]
    assert changed["metadata"]["labels"]["cost"] == "high"
    assert "tier: gpu" in dump(changed) and "note: " in dump(changed)
    assert pod(changed).items() >= {k: FIELDS[k] for k in ("schedulerName", "nodeSelector")}.items()
    assert "tier" not in dump(changed["spec"].get("selector", {}))
    assert api.render(objects, {"gpu": gpu}, remove=True).objects == [workload(kind)]


def test_the_target_wins_over_the_profile_and_the_workload_over_both(engines):
    target = {"match": "*", "priorityClassName": "own", "nodeSelector": {"pool": "slow", "a": "b"}}
    result = engines.render(workload(schedulerName="mine"), nvidia=FIELDS, targets=[target])
    spec = pod(result.one("Deployment"))
    assert (spec["priorityClassName"], spec["schedulerName"]) == ("own", "mine")
    assert spec["nodeSelector"] == {"pool": "slow", "a": "b"}
    assert "own-setting-kept" in result.codes


@pytest.mark.mostly_slow
@pytest.mark.parametrize(("manifest", "pool", "_"), CUSTOM_RESOURCES)
def test_the_engines_agree_on_every_kind(engines, manifest, pool, _):
    result = engines.render(manifest, nvidia=FIELDS, targets=[{"match": f"*/*/{pool or '*'}"}])
    assert "urgent" in str(result.objects) or "priorityClassName" in str(result.said)


def test_a_kind_without_the_field_is_told(engines):
    assert "field-left-out" in engines.render(NIM_SERVICE, nvidia={"schedulerName": "a"}).codes


@pytest.mark.slow
@pytest.mark.parametrize("style", ["inline", "wrap"])
def test_a_project_gives_the_same_pod_through_render_and_a_chart(team, newest_helm, style):
    (app,) = rendered()
    assert pod(app)["nodeSelector"] == {"kept": "b", "pool": "inference"}
    assert pod(app)["tolerations"][-1] == TEAM
    assert pod(app)["containers"][0]["env"][0]["value"] == "compute"
    assert "runtimeClassName" not in pod(app) and pod(app)["priorityClassName"] == "gpu"
    chartgen(
        "attach",
        write_chart(team / "chart", {"templates/app.yaml": APP}),
        "--style",
        style,
        "--offer",
        "deviceModels={l4}",
    )
    on = {"enabled": True, "clusterPlatform": "prod"}
    assert plain(newest_helm.objects(team / "chart", {"gpu": on})) == plain([app])
    assert "no findings" in chartgen("lint", stdin=dump(app)).out

    own = {"nodeSelector": {"pool": "mine"}, "tolerations": [], "env": [{"name": "A"}]}
    own_on = {"gpu": {**on, "nvidia": own, "deviceModels": ["l4"]}}
    write_files(team, {"own.yaml": dump(own_on)})
    (app,) = rendered("-f", "own.yaml")
    assert pod(app)["nodeSelector"] == {"kept": "b", "pool": "mine"}
    assert "tolerations" not in pod(app) and "gke-accelerator" not in dump(app)
    assert plain(newest_helm.objects(team / "chart", own_on)) == plain([app])


def test_values_gives_the_projects_fields_or_names_them(team, newest_helm):
    newest_helm("create", team / "theirs")
    done = chartgen("values", "theirs")
    values = read_yaml(done.out)[0]
    assert values["podLabels"] == {"gpu": "nvidia"} and TEAM in values["tolerations"]
    assert "cannot set the field priorityClassName" in done.err


@pytest.mark.slow
def test_explain_names_the_layer_of_each_value(team):
    said = chartgen("render", "apps/app.yaml", "--explain", "--count", "2").err
    for line in (
        "gpu.count: 2  # from --count",
        "gpu.access: auto  # from the default",
        "gpu.clusterPlatform: prod  # from chartgen.yaml:3",
        "gpu.nvidia.resourceName: nvidia.com/gpu  # from the shipped profile nvidia",
        'gpu.nvidia.runtimeClassName: ""  # from the platform eks, in the shipped profile nvidia',
        "gpu.nvidia.nodeSelector.kept: b  # from profiles/nvidia.yaml:2",
        "gpu.nvidia.priorityClassName: gpu  # from the platform prod, in chartgen.yaml:8",
    ):
        assert line in said.splitlines()


def test_the_nearest_project_file_is_named_and_flags_win(team):
    assert "note[project-file]: chartgen.yaml" in chartgen("render", "apps/app.yaml").err
    assert "priorityClassName" not in dump_all(rendered("--no-config"))
    assert "priorityClassName" not in dump_all(rendered("--platform", "gke"))
    write_files(team, {"apps/.git/HEAD": ""})
    assert "priorityClassName" not in dump_all(rendered())
    assert "priorityClassName" in dump_all(rendered("--config", "chartgen.yaml"))
    assert "priorityClassName" in api.render(APP, config="chartgen.yaml").text


def test_exclude_and_ignore(team):
    edit(team / "chartgen.yaml", "  gpu:", "  exclude: [apps/old/**]\n  gpu:")
    write_files(team, {"apps/old/broken.yaml": "["})
    flags = ("render", "apps", "--values-key", "a", "--strict")
    chartgen(*flags, expect=1)
    chartgen(*flags, "--ignore", "flag-unused")
    edit(team / "chartgen.yaml", "  gpu:", "  ignore: [flag-unused]\n  gpu:")
    chartgen(*flags)
    refused("invalid-yaml", "lint", "apps/old/broken.yaml")


@pytest.mark.parametrize(
    ("old", "new", "code", "line"),
    [
        ("  gpu:", "  vendorDirs: []\n  gpu:", "invalid-config", 3),
        ("  gpu:", "  requiredVersion: '>=9'\n  gpu:", "wrong-version", 3),
        ("  gpu:", "  requiredVersion: newest\n  gpu:", "invalid-config", 3),
        ("  gpu:", "  ignore: [nothing]\n  gpu:", "invalid-option", 3),
        ("Platform: prod", "Platform: prd", "invalid-values", 3),
        ("extends: eks", "extends: prod", "invalid-config", 12),
        ("extends: eks", "extends: ecs", "invalid-config", 7),
        ("      nvidia:", "      nvida:", "invalid-config", 13),
        ("priorityClassName", "priorityClass", "invalid-config", 10),
    ],
)
def test_a_wrong_project_file_is_refused_at_its_line(team, old, new, code, line):
    edit(team / "chartgen.yaml", old, new)
    assert f"chartgen.yaml:{line}" in refused(code, "render", "apps/app.yaml")


def test_profiles_that_extend_each_other_are_refused(team):
    write_files(team, {"profiles/a.yaml": "extends: b\n", "profiles/b.yaml": "# B\nextends: a\n"})
    assert "profiles/b.yaml:2" in refused("invalid-profile", "render", "apps/app.yaml")


def test_a_profile_under_a_new_name_has_all_of_its_base(team):
    write_files(
        team, {"profiles/slice.yaml": "extends: nvidia\nresourceName: nvidia.com/mig-1g.5gb\n"}
    )
    app = find(rendered("--vendor", "slice"), "Deployment")
    assert pod(app)["nodeSelector"] == {"old": "a", "kept": "b"}
    assert pod(app)["containers"][0]["resources"]["limits"] == {"nvidia.com/mig-1g.5gb": 1}
    for objects in (rendered("--vendor", "slice"), rendered()):
        assert "no findings" in chartgen("lint", stdin=dump_all(objects)).out


def test_replacing_a_profile_by_a_fragment_earns_a_warning(team):
    write_files(team, {"profiles/nvidia.yaml": dump({"tolerations": [TEAM]})})
    assert "profile-gives-no-device" in chartgen("render", "apps/app.yaml").err
    assert "profile-gives-no-device" in chartgen("new", "chart").err


def test_a_device_of_a_profile_is_not_also_of_one_that_extends_it(team):
    write_files(team, {"profiles/big.yaml": "extends: nvidia\npodLabels: {size: big}\n"})
    holder = dump(workload(container={"resources": {"limits": {"nvidia.com/gpu": 1}}}))
    assert "no findings" in chartgen("lint", "--ignore", "missing-toleration", stdin=holder).out
    assert "vendor=nvidia " in chartgen("render", "--replace", stdin=holder).out
    big = dump_all(rendered("--vendor", "big"))
    assert chartgen("render", "--replace", stdin=big).out == big
