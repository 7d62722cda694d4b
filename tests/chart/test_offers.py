"""A setting that Python must work out reaches a chart by an offer, or by `chartgen values`."""

import shutil

import pytest

from chartgen import render
from chartgen.files.yaml import dump, dump_all
from chartgen.helm.driver import BatchCase
from chartgen.helm.program import Helm
from chartgen.helm.scratch import ScratchChart
from chartgen.settings.chart_schema import CHART_SETTINGS, POD_SETTINGS, VENDOR_TABLES
from tests.chart.generating import generated_chart
from tests.support.builders import (
    comparable,
    deployment_template,
    edit,
    find,
    main_container,
    workload,
    write_chart,
    write_files,
)
from tests.support.sampling import share_of
from tests.support.tools import HELMS, HelmCli, chartgen, read_yaml, refused

ON = {"enabled": True, "clusterPlatform": ""}
ECHO = {"templates/app.yaml": "{{ .Values.manifests }}\n"}
JOB = workload("Job", container={"image": "example.com/app:1"})
WIDGET = {
    "apiVersion": "example.com/v1",
    "kind": "Widget",
    "metadata": {"name": "app"},
    "spec": {"pod": {"containers": [{"name": "main", "image": "a:1"}]}},
}
L4 = {"deviceModels": ["l4"]}
# For each setting that left the charts, values in which it changes the pod.
SETTINGS = {
    "deviceModels": L4,
    "deviceMemory": {"deviceMemory": "80Gi"},
    "deviceModelLabel": {**L4, "deviceModelLabel": "nvidia.com/gpu.product"},
    "deviceShare": {"deviceShare": "1g.10gb"},
    "sharingMethod": {"sharingMethod": "time-slicing"},
    "fastNetwork": {"fastNetwork": "infiniband", "count": 8},
    "networkAdapters": {"fastNetwork": "infiniband", "networkAdapters": 3},
    "queueName": {"queueName": "team"},
    "shareClaim": {"access": "dra", "shareClaim": True},
    "adminAccess": {"access": "dra", "adminAccess": True},
    "targets": {"targets": [{"match": "Job/*", "count": 2}]},
    "workloadKinds": {
        "workloadKinds": [
            {"group": "example.com", "kind": "Widget", "pools": [{"podSpec": "spec.pod"}]}
        ]
    },
    "nvidia.models": {**L4, "nvidia": {"models": {"l4": {"product": ["Our-L4"]}}}},
    "nvidia.modelLabels": {
        **L4,
        "nvidia": {"modelLabels": [{"key": "example.com/model", "spelling": "product"}]},
    },
    "nvidia.needsModel": {**L4, "nvidia": {"needsModel": ["nvidia.com/gpu.product"]}},
    "nvidia.deviceModelLabel": {**L4, "nvidia": {"deviceModelLabel": "nvidia.com/gpu.product"}},
    "nvidia.networks": {
        "fastNetwork": "infiniband",
        "nvidia": {"networks": {"infiniband": {"adapterName": "example.com/rdma"}}},
    },
    "nvidia.sharingMethods": {
        "sharingMethod": "time-slicing",
        "nvidia": {"sharingMethods": {"time-slicing": {"resourceName": "example.com/slice"}}},
    },
    "nvidia.spellings": {"fastNetwork": "auto", "nvidia": {"spellings": {"auto": "infiniband"}}},
    "nvidia.platforms": {
        "clusterPlatform": "eks",
        "nvidia": {"platforms": {"eks": {"runtimeClassName": "ours"}}},
    },
    "nvidia.imageRules": {
        "nvidia": {"imageRules": [{"name": "example.com/app", "tag": "*", "newTag": "*-cuda"}]}
    },
}


def some_settings(turn):
    """Take the settings of the whole chart, and a quarter of the others, which share their code."""
    others = [name for name in SETTINGS if name not in CHART_SETTINGS]
    return pytest.mark.parametrize("name", [*share_of(others, turn, 4), *CHART_SETTINGS])


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    root = write_chart(
        tmp_path_factory.mktemp("plain"),
        {**ECHO, "values.yaml": dump({"manifests": dump_all([JOB])})},
    )
    chartgen("attach", "--style=wrap", root, "--profile", "nvidia", "--profile", "amd")
    edit(
        root / "chartgen.yaml",
        "valuesKey:",
        "workloadKinds: [{group: example.com, kind: Other, pools: [{podSpec: spec}]}]\nvaluesKey:",
    )
    chartgen("generate", root)
    return root


def with_offers(chart, copy, offers):
    """Copy a chart, and generate the copy with these offers."""
    shutil.copytree(chart, copy)
    edit(copy / "chartgen.yaml", "valuesKey:", dump({"offers": offers}) + "valuesKey:")
    chartgen("generate", copy)
    return copy


@pytest.fixture(scope="module")
def offering(plain, tmp_path_factory):
    return with_offers(plain, tmp_path_factory.mktemp("offering") / "app", list(SETTINGS.values()))


def case(name):
    """Give a user's values with a setting, and what `render` makes of them."""
    manifests = [WIDGET if name == "workloadKinds" else JOB]
    gpu = {**ON, **SETTINGS[name]}
    wanted = read_yaml(render(manifests, {"gpu": gpu}).text)
    return {"gpu": gpu, "manifests": dump_all(manifests)}, comparable(wanted)


def test_every_setting_that_left_is_tried():
    assert SETTINGS.keys() == {
        *POD_SETTINGS,
        *CHART_SETTINGS,
        *(f"nvidia.{n}" for n in VENDOR_TABLES),
    }


@pytest.mark.mostly_slow
@some_settings(0)
def test_helm_stops_with_the_remedy(plain, newest_helm, name):
    said = newest_helm("template", plain, values=case(name)[0], expect=1).err
    assert "[not-offered]" in said and name in said and "chartgen values CHART" in said


@pytest.mark.slow
@pytest.mark.parametrize("version", HELMS)
def test_an_offer_makes_it_work(offering, version):
    cases = [case(name) for name in share_of(list(SETTINGS), HELMS.index(version), len(HELMS))]
    driver = ScratchChart(Helm(HelmCli(version).path), offering).driver()
    results = driver.render({}, [BatchCase(values) for values, _ in cases])
    for (values, wanted), objects in zip(cases, results, strict=True):
        assert comparable([each.data for each in objects]) == wanted, values["gpu"]


@pytest.mark.slow
@some_settings(1)
def test_the_values_from_chartgen_values_give_renders_objects(plain, newest_helm, tmp_path, name):
    values, wanted = case(name)
    (tmp_path / "mine.yaml").write_text(dump(values))
    (tmp_path / "gpu.yaml").write_text(chartgen("values", plain, "-f", tmp_path / "mine.yaml").out)
    files = ("-f", tmp_path / "mine.yaml", "-f", tmp_path / "gpu.yaml")
    assert comparable(newest_helm.objects(plain, None, *files)) == wanted


@pytest.mark.slow
def test_the_message_lists_the_offers_and_an_offer_needs_no_row(tmp_path, newest_helm):
    chart = write_chart(tmp_path)
    chartgen(
        "attach",
        "--style=wrap",
        chart,
        "--offer",
        "deviceModels={l4}",
        "--offer",
        "deviceShare=1g.10gb",
    )
    said = newest_helm(
        "template", chart, values={"gpu": {**ON, "deviceModels": ["t4"]}}, expect=1
    ).err
    assert "It offers: {deviceModels: [l4]}; {deviceShare: 1g.10gb}." in said
    (values,) = read_yaml(chartgen("values", chart, "--model", "l4").out)
    assert values == {"gpu": {"enabled": True, **L4}}


@pytest.mark.slow
def test_a_row_serves_only_the_settings_that_it_was_compiled_for(plain, newest_helm, tmp_path):
    file = tmp_path / "mine.yaml"
    file.write_text("# Mine.\ngpu: {enabled: true, deviceModels: [l4]}\n")
    chartgen("values", plain, "-f", file, "--in-place")
    assert "nvidia-l4" in str(newest_helm.objects(plain, None, "-f", file))
    for other in ({"deviceModels": ["t4"]}, {"vendor": "amd"}):
        assert newest_helm.outcome(plain, {"gpu": other}, "-f", file) == "not-offered"
    chartgen("values", plain, "-f", file, "--model", "t4", "--in-place")
    printed = str(newest_helm.objects(plain, None, "-f", file))
    assert "tesla-t4" in printed and "l4" not in file.read_text() and "# Mine." in file.read_text()
    chartgen("values", plain, "-f", file, "--remove", "--in-place")
    assert (
        newest_helm.objects(plain, None, "-f", file) == [JOB]
        and "compiledRow" not in file.read_text()
    )


@pytest.mark.slow
def test_values_serves_a_packaged_chart_on_a_library_under_an_umbrella(tmp_path):
    helm = HelmCli("helm3")
    chartgen("new", tmp_path / "shared", "--as-library")
    generated_chart(tmp_path / "app", library="../shared")
    helm("dependency", "update", tmp_path / "app")
    dependency = (
        "dependencies: [{name: app, version: '*', alias: sub, repository: 'file://../app'}]"
    )
    top = write_files(
        tmp_path / "top",
        {"Chart.yaml": f"apiVersion: v2\nname: top\nversion: 1.0.0\n{dependency}\n"},
    )
    helm("dependency", "update", top)
    file = tmp_path / "mine.yaml"
    file.write_text(dump({"sub": {"gpu": {**ON, "deviceShare": "1g.10gb"}}}))
    chartgen("values", top, "-f", file, "--in-place")
    container = main_container(find(helm.objects(top, None, "-f", file), "Deployment"))
    assert container["resources"]["limits"] == {"nvidia.com/mig-1g.10gb": 1}


@pytest.mark.slow
def test_for_a_vendor_that_the_chart_lacks_values_uses_its_other_keys(tmp_path):
    HelmCli("helm3")("create", tmp_path / "app")
    chartgen("attach", "--style=wrap", tmp_path / "app")
    (values,) = read_yaml(chartgen("values", tmp_path / "app", "--vendor", "neuron").out)
    assert "gpu" not in values and values["resources"]["limits"]


@pytest.mark.parametrize("offer", ["cuont=2", "deviceShare=1g.10gb,count=x"])
def test_an_offer_that_cannot_be_met_is_refused(tmp_path, offer):
    chart = write_chart(tmp_path, {"templates/app.yaml": deployment_template()})
    said = chartgen("attach", "--style=wrap", chart, "--offer", offer, expect=2).err
    assert "offer" in said and not (chart / "chartgen.yaml").exists()


def test_an_offer_that_no_cluster_can_meet_names_its_place(tmp_path):
    said = refused("invalid-offer", "new", tmp_path / "app", "--offer", "deviceModels={l44}")
    assert "offers[0]" in said and "l44" in said


def test_f_is_only_for_a_migration(plain, tmp_path):
    (tmp_path / "a.yaml").write_text("{}")
    assert "offers" in chartgen("generate", plain, "-f", tmp_path / "a.yaml", expect=2).err
