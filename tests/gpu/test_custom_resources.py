"""The pools of operators' custom resources, in all three engines."""

import json

import pytest

from chartgen import ChartgenError, render
from chartgen.kube.kinds import builtin_kinds
from chartgen.settings.explain import first_problem
from chartgen.settings.schema import WORKLOAD_KIND
from chartgen.tree.paths import clone
from tests.support.builders import workload
from tests.support.custom_resources import CUSTOM_RESOURCES, ONE_TEMPLATE

RAY, OPENSEARCH = CUSTOM_RESOURCES[0][0], CUSTOM_RESOURCES[-2][0]
ML_POOL = [{"match": "OpenSearchCluster/*/ml"}]


def take(spec, path):
    if not path:
        return {key: spec.pop(key) for key in list(spec)}
    for step in path[:-1]:
        spec = spec[step]
    return spec.pop(path[-1])


@pytest.mark.mostly_slow
@pytest.mark.parametrize(("manifest", "pool", "path"), CUSTOM_RESOURCES)
def test_only_the_chosen_pool_changes(engines, manifest, pool, path):
    match = f"{manifest['kind']}/x/{pool}".rstrip("/")
    result = engines.render(manifest, targets=[{"match": match, "count": 2}])
    changed, original = result.one(manifest["kind"])["spec"], clone(manifest["spec"])
    assert '"limits": {"nvidia.com/gpu": 2}' in json.dumps(take(changed, path))
    take(original, path)
    assert changed == original


def test_every_custom_kind_in_the_table_is_tested_and_valid():
    tested = {(each["apiVersion"].split("/")[0], each["kind"]) for each, _, _ in CUSTOM_RESOURCES}
    tested |= {(each["apiVersion"].split("/")[0], each["kind"]) for each in ONE_TEMPLATE[:2]}
    custom = {(e["group"], e["kind"]) for e in builtin_kinds() if "." in e["group"]}
    assert tested == custom
    for entry in clone(builtin_kinds()):
        for rule in entry["pools"]:
            for key in ("countMap", "nameSuffix", "when"):  # Only the table has these.
                rule.pop(key, None)
        if not any("view" in rule for rule in entry["pools"]):
            assert first_problem(entry, WORKLOAD_KIND) is None


@pytest.mark.parametrize("targets", [[], [{"match": "RayCluster/x"}]])
def test_several_pools_are_ambiguous_without_a_pool(engines, targets):
    assert engines.error(RAY, targets=targets) == "ambiguous-target"


def test_pools_take_their_own_settings_and_companions(engines):
    gpu = {"targets": [{"match": "*/*/gpu", "count": 4}, {"match": "*/*/*", "access": "host"}]}
    result = engines.render(RAY, **gpu)
    assert result.one("RayCluster")["metadata"]["annotations"]["chartgen/gpu"] == (
        "pool=head vendor=nvidia access=host; pool=gpu vendor=nvidia access=devicePlugin count=4"
    )
    assert result.names("ConfigMap") == [
        "x-raycluster-head-opencl-icd",
        "x-raycluster-gpu-opencl-icd",
    ]
    assert engines.render(*result.objects, **gpu).objects == result.objects


@pytest.mark.mostly_slow
@pytest.mark.parametrize("access", ["host", "devicePlugin", "dra"])
@pytest.mark.parametrize("vendor", ["nvidia", "amd"])
def test_an_opensearch_pool_gets_only_fields_that_it_has(engines, vendor, access):
    profile = {vendor: {"image": "cuda:1", "supplementalGroups": [44]}}
    gpu = {"vendor": vendor, "access": access, "createRuntimeClass": True, "targets": ML_POOL}
    result = engines.render(OPENSEARCH, **gpu, **profile)
    (cluster,) = result.objects
    added = cluster["spec"]["nodePools"][1].keys() - OPENSEARCH["spec"]["nodePools"][1].keys()
    assert {"tolerations"} <= added <= {"env", "resources", "tolerations", "affinity"}
    assert ("affinity-replaces-default" in result.codes) == (access == "host")


def test_a_pools_name_is_made_fit_for_a_companions(engines):
    manifest = clone(RAY)
    manifest["spec"]["workerGroupSpecs"][0]["groupName"] = "Big_GPU"
    result = engines.render(manifest, targets=[{"match": "*/*/Big_GPU"}])
    assert result.names("ConfigMap") == ["x-raycluster-big-gpu-opencl-icd"]


def test_each_thing_left_out_is_a_warning_with_what_to_do():
    gpu = {"targets": [{**ML_POOL[0], "image": "cuda:1"}]}
    said = render([OPENSEARCH], {"gpu": gpu}).diagnostics
    assert [each.code for each in said] == ["field-left-out"] * 3
    assert "default" in said[0].remedy and "spec.general.image" in said[2].remedy


def test_users_add_kinds_in_their_values(engines):
    pod_template = workload()["spec"]["template"]
    service = {
        "apiVersion": "example.com/v1",
        "kind": "Service",
        "metadata": {"name": "x"},
        "spec": {"template": pod_template},
    }
    core = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "y"}, "spec": {}}
    targets = [{"match": "Service/*"}]
    with pytest.raises(ChartgenError, match=r"(?s)unknown-kind.*gpu\.workloadKinds"):
        render([service], {"gpu": {"targets": [{"match": "Notebook/*"}]}})
    pools = [{"podSpec": "spec.template.spec", "podMetadata": "spec.template.metadata"}]
    kinds = [{"group": "example.com", "kind": "Service", "pools": pools}]
    result = engines.render(service, core, targets=targets, workloadKinds=kinds)
    assert result.one("Service", "x")["spec"]["template"]["spec"]["runtimeClassName"] == "nvidia"
    assert result.one("Service", "y") == core


@pytest.mark.parametrize("manifest", ONE_TEMPLATE, ids=lambda each: each["kind"])
def test_a_kind_with_one_template(engines, manifest):
    assert "'nvidia.com/gpu': 2" in str(engines.render(manifest, count=2).one(manifest["kind"]))
