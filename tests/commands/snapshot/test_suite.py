"""What a chart or a manifest is rendered with, and where its snapshots are. Helm does not run."""

import pytest

from chartgen.commands.snapshot.case_secrets import CaseSecrets
from chartgen.commands.snapshot.case_values import values_text
from chartgen.commands.snapshot.results import Found
from chartgen.commands.snapshot.store.folder import write_set
from chartgen.commands.snapshot.suite import Suite, is_folder_of_charts, takes_part
from chartgen.diagnostics import ChartgenError
from chartgen.files.yaml import dump, dump_all
from chartgen.helm.program import Helm, Sourced
from chartgen.helm.scratch import Trial
from chartgen.settings.project import NO_PROJECT
from tests.commands.snapshot.support import chart_with_settings, snapshots, thing
from tests.support.builders import (
    CHART_YAML,
    find,
    main_container,
    workload,
    write_chart,
    write_files,
)


def suite(root, files=None, **snapshot):
    return Suite(chart_with_settings(root, files, snapshot=snapshot))


def values_by_case(made):
    return {case.id: case.values for case in made.matrix.cases}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a/Chart.yaml": ""}, True),
        ({"a.yaml": ""}, False),
        ({"a/Chart.yaml": "", "Chart.yaml": ""}, False),
        ({"a/Chart.yaml": "", "snapshots/index.yaml": ""}, False),
        (
            {
                "a/Chart.yaml": "",
                "s/index.yaml": "",
                "chartgen.yaml": "{apiVersion: chartgen/v3, snapshot: {dir: s}}",
            },
            False,
        ),
    ],
)
def test_a_folder_of_charts_is_no_chart_and_has_no_snapshots(tmp_path, files, expected):
    assert is_folder_of_charts(write_files(tmp_path, files), NO_PROJECT) is expected


@pytest.mark.parametrize(
    ("files", "config", "in_check", "in_update"),
    [
        ({}, {}, False, True),
        ({"snapshots/a": ""}, {}, True, True),
        ({}, {"profiles": ["amd"]}, True, True),
        ({}, {"isLibrary": True}, False, False),
        ({"Chart.yaml": CHART_YAML + "type: library\n"}, {}, False, False),
    ],
)
def test_which_charts_of_a_folder_take_part(tmp_path, files, config, in_check, in_update):
    chart = chart_with_settings(tmp_path, files, **config)
    assert (takes_part(chart, update=False), takes_part(chart, update=True)) == (
        in_check,
        in_update,
    )


@pytest.mark.parametrize(
    ("config", "files", "message"),
    [
        ({"snapshot": {"axes": {}}}, {}, "snapshot.axes is about the GPU settings"),
        ({"snapshot": {"exclude": []}}, {}, "snapshot.exclude is about the GPU settings"),
        ({"snapshot": {"cases": {"a": None}}}, {"ci/a.yaml": "a: 1"}, "two cases are named 'a'"),
        ({"snapshot": {"dir": "templates/s"}}, {}, "a folder that Helm reads"),
        ({"isLibrary": True}, {}, "a library renders nothing"),
        ({"profiles": ["amd", "nvidia"]}, {}, "Run `chartgen generate` on it first"),
    ],
)
def test_a_chart_that_cannot_have_snapshots_is_refused(tmp_path, config, files, message):
    with pytest.raises(ChartgenError) as raised:
        values_by_case(Suite(chart_with_settings(tmp_path, files, **config)))
    assert message in raised.value.diagnostic.message + raised.value.diagnostic.remedy


def test_a_missing_source_is_refused(tmp_path):
    with pytest.raises(ChartgenError, match="No such file"):
        Suite(tmp_path / "none")


@pytest.mark.parametrize("file", ["crds/a.yaml", "charts/db/crds/a.yaml", "charts/db.tgz"])
@pytest.mark.parametrize("options", [True, False])
def test_the_cases_of_a_chart_that_is_not_attached(tmp_path, file, options):
    files = {file: "", "ci/a.b.yaml": "a: 1", "more.yaml": "{a: 2, b: 2}"}
    cases = {"empty": None, "both": {"files": ["more.yaml"], "values": {"b": 3}}}
    made = suite(tmp_path, files, cases=cases, options=options)
    made.found = Found({"options/c": Trial(values={"c": 4})})
    written = {"files/a.b": {"a": 1}, "files/empty": {}, "files/both": {"a": 2, "b": 3}}
    found = {"options/c": {"c": 4}} if options else {}
    assert values_by_case(made) == {"as-shipped/default": {}, "crds/default": {}} | written | found
    assert [trial.label for trial in made.given_trials] == ["as-shipped/default", *written]


@pytest.mark.parametrize(
    ("config", "has_platforms"),
    [({}, True), ({"minimal": True}, False), ({"apiVersion": "chartgen/v1"}, False)],
)
def test_only_a_chart_with_platforms_has_cases_for_them(tmp_path, config, has_platforms):
    made = Suite(chart_with_settings(tmp_path, profiles=["amd"], **config))
    cases = {case.id: case[1:] for case in made.matrix.cases}
    cluster = Trial(api_versions=("k3s.cattle.io/v1",))
    detected = ({"gpu": {"enabled": True}}, "off/default", cluster)
    assert cases.get("detected/k3s") == (detected if has_platforms else None)
    assert ("amd/clusterPlatform=k3s" in cases) is has_platforms


def test_an_empty_matrix_gets_no_further_cases(tmp_path):
    snapshot = {"axes": {"access": []}, "cases": {"a": None}}
    assert (
        Suite(chart_with_settings(tmp_path, profiles=["amd"], snapshot=snapshot)).matrix.cases == []
    )


@pytest.mark.parametrize(
    ("annotations", "both"), [({}, ["nvidia+amd"]), ({"helm.sh/hook": "test"}, [])]
)
def test_a_daemonset_that_is_no_hook_also_serves_two_vendors(tmp_path, annotations, both):
    daemon = workload("DaemonSet", metadata={"annotations": annotations})
    cases = values_by_case(Suite(write_files(tmp_path, {"a.yaml": dump(daemon)})))
    groups = list(dict.fromkeys(case.partition("/")[0] for case in cases))
    assert groups[:5] == ["off", "nvidia", "amd", "intel", "custom"]
    assert {"gaudi", "neuron", "tpu"} < set(groups)
    assert [group for group in groups if "+" in group] == both


@pytest.mark.parametrize(
    ("ignored", "folder", "count"),
    [
        ("other", "app/a/b", 1),
        ("other\n /a/ ", "app/a/b", 0),
        ("b*", "app/a/b", 0),
        ("a/b", "app/a/b", 0),
        ("", "outside", 0),
    ],
)
def test_snapshots_that_helm_would_package_are_pointed_out(tmp_path, ignored, folder, count):
    chart = write_chart(tmp_path / "app", {".helmignore": ignored})
    warnings = Suite(chart, tmp_path / folder).drift()
    assert ["/a/b/" in each.message + each.remedy for each in warnings] == [True] * count


def test_the_snapshots_of_another_manifest_may_be_taken_if_it_is_gone_or_with_dir(tmp_path):
    write_files(tmp_path, {"a.yaml": "", "b.yaml": ""})
    write_set(
        tmp_path / "snapshots", snapshots({}), snapshots({"off/default": []}, source="a.yaml")
    )
    assert Suite(tmp_path / "b.yaml", tmp_path / "snapshots").recorded().source == "a.yaml"
    assert Suite(tmp_path).recorded().source == "a.yaml"
    assert (Suite(tmp_path).name, Suite(tmp_path / "b.yaml").name) == ("", "b.yaml")
    (tmp_path / "a.yaml").unlink()
    assert Suite(tmp_path / "b.yaml").recorded().source == "a.yaml"


def test_snapshots_and_values_are_not_read_as_manifests(tmp_path):
    files = {f"{name}.yaml": dump_all([workload(name=name[-1])]) for name in ("a", "snapshots/b")}
    write_files(tmp_path, files | {"values.yaml": "gpu: {}"})
    of_folder = Suite(tmp_path, values_files=[tmp_path / "values.yaml"])
    for made, name in ((of_folder, "a"), (Suite(tmp_path / "snapshots/b.yaml", tmp_path), "b")):
        assert made.source.render_plain({}).objects == [Sourced("", workload(name=name))]


def test_values_files_are_laid_over_the_charts_values_and_its_profiles(tmp_path):
    kind = {"kind": "Own", "group": None}
    values = {"a": 0, "b": 0, "gpu": {"workloadKinds": [kind], "amd": None, "own": {"a": 1}}}
    values["gpu"]["nvidia"] = {"resourceName": "a.com/b"}
    files = {"values.yaml": dump(values), "one.yaml": "{b: 1, c: 1}", "two.yaml": "c: 2"}
    config = {"profiles": ["nvidia", "amd", "own"], "snapshot": {"values": ["one.yaml"]}}
    made = Suite(chart_with_settings(tmp_path, files, **config), None, [tmp_path / "two.yaml"])
    assert made.all_values == values | {"b": 1, "c": 2}
    assert made.kinds[0] == {"kind": "Own"}
    nvidia, amd, own = made.profile_data.values()
    assert (nvidia["resourceName"], nvidia["runtimeClassName"]) == ("a.com/b", "nvidia")
    assert (amd, own) == ({}, {"a": 1})


@pytest.mark.parametrize(
    ("snapshot", "expected"),
    [
        ({"cases": {"a": {"values": {}}}}, True),
        ({"cases": {"a": {"files": ["a.yaml"]}}}, False),
        ({"cases": [{"name": "a", "files": ["a.yaml"]}]}, False),
        ({"values": ["a.yaml"]}, False),
    ],
)
def test_any_further_values_file_may_be_private(tmp_path, snapshot, expected):
    assert suite(tmp_path, **snapshot).uses_only_chart_values is expected


STORED = {"kubeVersion": "1.29.0", "apiVersions": ["a/v1"]}
UPGRADE = Trial(values={"a": 1}, is_upgrade=True, kube_version="1.28.0", api_versions=("c/v1",))


@pytest.mark.parametrize(
    ("snapshot", "helm", "case", "flags"),
    [
        ({}, None, "as-shipped/default", "1.34.0"),
        ({}, None, "crds/default", "1.34.0 --include-crds"),
        (STORED, None, "as-shipped/default", "1.29.0 --api-versions=a/v1"),
        (
            STORED,
            Helm(None, "1.30.0", ["b/v1"]),
            "as-shipped/default",
            "1.30.0 --api-versions=b/v1",
        ),
        (STORED, None, "options/a", "1.28.0 --api-versions=a/v1 --api-versions=c/v1 --is-upgrade"),
    ],
)
def test_the_command_that_renders_a_case(tmp_path, snapshot, helm, case, flags):
    chart = chart_with_settings(tmp_path, {"crds/a.yaml": ""}, snapshot=snapshot)
    made = Suite(chart, values_files=["my values.yaml"], helm=helm)
    made.found = Found({"options/a": UPGRADE})
    assert values_text(made, case).splitlines() == [
        f"# helm template release-name {chart} --namespace release-namespace --kube-version {flags}"
        " -f 'my values.yaml' -f -",
        "a: 1" if case == "options/a" else "{}",
    ]


def test_a_manifests_case_has_only_values(manifest, tmp_path):
    assert values_text(Suite(tmp_path), "off/default") == "gpu:\n  enabled: false\n"


@pytest.mark.parametrize(
    ("cases", "text", "is_masked"),
    [
        (["files/a"], "Zq8-made-up", True),
        (["options/a"], "Zq8-made-up", False),
        (["options/a", "files/a"], "Zq8-made-up", True),
        (["options/a"], "Zq8-shipped", True),
        (["options/a"], "Zq8-in-ci", True),
        (["files/a"], "Zq8-a-key", False),
    ],
)
def test_a_secrets_text_is_masked_unless_it_is_made_up_or_a_key(tmp_path, cases, text, is_masked):
    files = {"values.yaml": "Zq8-a-key: Zq8-shipped", "ci/a.yaml": "a: Zq8-in-ci"}
    secrets = CaseSecrets(suite(tmp_path, files))
    objects = [Sourced("", thing("a", "Secret", apiVersion="v1", stringData={"token": text}))]
    for case in cases:
        secrets.add(case, {"a": text}, objects)
    assert secrets.texts.hide(text, "?") == ("?" if is_masked else text)


def test_a_given_credential_is_masked_before_any_render(tmp_path):
    secrets = CaseSecrets(suite(tmp_path, {"ci/a.yaml": "password: Zq8-in-ci"}))
    assert secrets.texts.hide("Zq8-in-ci", "?") == "?"


def test_a_manifests_values_must_be_under_the_values_key(manifest, tmp_path):
    write_files(tmp_path, {"v.yaml": "vendor: amd"})
    with pytest.raises(ChartgenError, match="missing-values-root"):
        values_by_case(Suite(tmp_path / "deployment.yaml", values_files=[tmp_path / "v.yaml"]))


def test_the_rendered_copy_of_a_schema_has_no_remote_reference(tmp_path):
    made = suite(tmp_path, {"values.schema.json": '{"$ref": "https://a.invalid/a.json"}'})
    assert "a.invalid" not in (made.source.chart / "values.schema.json").read_text()


def test_a_credential_outside_a_secret_is_masked_in_any_object_of_a_case(tmp_path):
    secrets = CaseSecrets(suite(tmp_path))
    objects = [Sourced("", thing(name, spec={"password": f"Zq8-in-{name}"})) for name in "abc"]
    secrets.add("files/a", {}, objects[:1])
    secrets.add("files/b", {}, objects)
    assert secrets.texts.hide("Zq8-in-a Zq8-in-b Zq8-in-c", "?") == "? ? ?"


def test_a_manifests_case_overrides_the_given_values_and_has_the_added_class(tmp_path):
    files = {
        "chartgen.yaml": "{apiVersion: chartgen/v3, valuesKey: card}",
        "a.yaml": dump(workload()),
        "v.yaml": "card: {vendor: nvidia, count: 2, createRuntimeClass: true}",
    }
    write_files(tmp_path, files)
    source = Suite(tmp_path / "a.yaml", values_files=[tmp_path / "v.yaml"]).source
    objects = [each.data for each in source.render({"card": {"enabled": True, "count": 3}}).objects]
    limits = main_container(find(objects, "Deployment"))["resources"]["limits"]
    assert (limits, find(objects, "RuntimeClass")["handler"]) == ({"nvidia.com/gpu": 3}, "nvidia")
    assert source.render_plain({}).objects == [Sourced("", workload())]


def test_a_malformed_workload_is_refused_wherever_it_stands(tmp_path):
    items = [workload(), workload(name="b", containers="none")]
    text = dump_all([workload(name="c"), {"apiVersion": "v1", "kind": "List", "items": items}])
    with pytest.raises(ChartgenError, match="invalid-workload"):
        Suite(write_files(tmp_path, {"a.yaml": text})).source.render_plain({})
