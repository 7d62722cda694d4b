"""Custom resources with odd shapes, and how one is chosen beside another workload."""

import pytest

from chartgen import ChartgenError, render
from chartgen.files.yaml import dump_all
from chartgen.kube.kinds import builtin_kinds, pools_of
from chartgen.tree.paths import clone
from tests.support.builders import find, workload, write_chart
from tests.support.custom_resources import (
    CLUSTER_RUNTIME,
    KNATIVE_SERVICE,
    MPI_JOB,
    NIM_SERVICE,
    VOLCANO_JOB,
    train_job,
)
from tests.support.tools import HelmCli, chartgen

PLAIN_SERVICE = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "app"}, "spec": {}}
OWN = {"key": "team", "operator": "Exists"}
ON = {"gpu": {"enabled": True}}


def patched(form, pod, job="node"):
    """A TrainJob that lays `pod` over a job of its runtime, in one of the three forms."""
    jobs = [{"name": job, "template": {"spec": {"template": {"spec": pod}}}}]
    runtime = {"template": {"spec": {"replicatedJobs": jobs}}}
    entries = {
        "runtimePatches": {"manager": "example.com/me", "trainingRuntimeSpec": runtime},
        "podTemplateOverrides": {"targetJobs": [{"name": job}], "spec": pod},
        "podSpecOverrides": {"targetJobs": [{"name": job}], **pod},
    }
    return train_job(**{form: [entries[form]]})


def pod_of(manifest):
    (pool,) = pools_of(manifest, builtin_kinds())
    return pool.spec


def left_out(result):
    said = (each.message for each in result.said if each.code == "field-left-out")
    return {message.split(" set ")[1].split(" in ")[0] for message in said}


def marked(objects):
    return [each["apiVersion"] for each in objects if "annotations" in each["metadata"]]


@pytest.mark.parametrize("form", ["runtimePatches", "podTemplateOverrides", "podSpecOverrides"])
def test_a_train_job_is_scheduled_by_its_patch(engines, form):
    mounts = [{"name": "shm", "mountPath": "/dev/shm"}]
    pod = {"tolerations": [OWN], "containers": [{"name": "node", "volumeMounts": mounts}]}
    result = engines.render(patched(form, pod), count=2, deviceModels=["l4"], sharedMemory="1Gi")
    job = result.one("TrainJob")
    assert job["spec"]["trainer"].keys() == {"numNodes", "env", "resourcesPerNode"}
    assert job["spec"]["trainer"]["resourcesPerNode"] == {"limits": {"nvidia.com/gpu": 2}}
    assert [each["key"] for each in pod_of(job)["tolerations"]] == ["team", "nvidia.com/gpu"]
    assert "affinity" in pod_of(job) and "own-setting-kept" in result.codes
    assert left_out(result) == {"runtimeClassName", "volumes"}


def test_a_train_job_without_a_patch_says_what_it_cannot_carry(engines):
    job = patched("runtimePatches", {}, job="dataset-initializer")
    targets = [{"match": "*", "nodeSelector": {"a": "b"}}]
    result = engines.render(job, deviceModels=["l4"], targets=targets)
    assert left_out(result) >= {"affinity", "nodeSelector", "tolerations"}
    assert result.one("TrainJob")["spec"]["runtimePatches"] == job["spec"]["runtimePatches"]


def test_what_leaves_the_view_leaves_the_object():
    job = patched("podTemplateOverrides", {"tolerations": [OWN], "nodeSelector": {"a": "b"}})
    job["spec"]["trainer"] |= {"resourcesPerNode": {"limits": {"cpu": 1}}, "env": []}
    pod = pod_of(job)
    del pod["resources"]
    assert (pod.pop("tolerations"), pod.pop("env"), pod.pop("affinity", 0)) == ([OWN], [], 0)
    pod.update(nodeSelector={"c": "d"})
    assert job == patched("podTemplateOverrides", {"nodeSelector": {"c": "d"}})


def test_a_nim_service_keeps_its_image_and_its_own_claims(engines):
    nim = clone(NIM_SERVICE)
    nim["spec"]["draResources"] = [{"resourceClaimTemplateName": "gpu"}]
    result = engines.render(nim, nvidia={"imageTagSuffix": "-cuda"})
    spec = result.one("NIMService")["spec"]
    assert spec["image"] == nim["spec"]["image"] and "resources" not in spec
    assert "device-held" in result.codes and "image" in left_out(result)


def test_knative_is_told_the_flags_for_what_it_gains(engines):
    result = engines.render(KNATIVE_SERVICE, PLAIN_SERVICE, vendor="amd", access="host")
    (said,) = (each for each in result.said if each.code == "needs-feature-flags")
    assert "podspec-affinity" in said.message and "podspec-volumes-hostpath" in said.message
    assert result.one("Service", "app") == PLAIN_SERVICE
    assert "hostpath" not in str(render([KNATIVE_SERVICE]).diagnostics)


def test_a_cluster_runtimes_config_map_is_needed_elsewhere(engines):
    assert (
        "companion-elsewhere"
        in engines.render(CLUSTER_RUNTIME, targets=[{"match": "*/*/node"}]).codes
    )


def test_a_model_server_beside_another_workload_is_not_passed_over():
    with pytest.raises(ChartgenError, match=r"Service/x, Deployment/nginx") as raised:
        render([KNATIVE_SERVICE, workload(name="nginx")])
    assert raised.value.code == "ambiguous-target"


@pytest.mark.parametrize("pattern", ["*", "*/*", "*/*/*"])
def test_stars_alone_are_everything(engines, pattern):
    result = engines.render(MPI_JOB, workload(), targets=[{"match": pattern}])
    assert marked(result.objects) == ["kubeflow.org/v2beta1", "apps/v1"]


def test_a_kind_is_told_from_its_namesake_by_a_pool(engines):
    result = engines.render(VOLCANO_JOB, workload("Job", "x"), targets=[{"match": "Job/x/worker"}])
    assert marked(result.objects) == ["batch.volcano.sh/v1alpha1"]


@pytest.mark.slow
def test_a_chart_gains_nothing_for_a_namesake(tmp_path):
    def engine(name, *others):
        files = {"templates/app.yaml": dump_all([workload("Job"), *others])}
        chartgen("attach", write_chart(tmp_path / name, files))
        return [each.read_text() for each in sorted(tmp_path.glob(f"{name}/templates/chartgen/*"))]

    plain = engine("plain")
    assert engine("service", PLAIN_SERVICE) == plain
    assert "batch.volcano.sh" not in str(plain) and "knative" not in str(plain)


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("manifests", "flags"),
    [
        ([KNATIVE_SERVICE, PLAIN_SERVICE], ["--minimal"]),
        ([VOLCANO_JOB, workload("Job")], ["--target", "Job/x/worker"]),
        ([train_job()], ["--minimal"]),
    ],
)
def test_attach_takes_a_custom_kind(tmp_path, manifests, flags):
    chartgen("attach", write_chart(tmp_path, {"templates/app.yaml": dump_all(manifests)}), *flags)
    objects = HelmCli("helm3").objects(tmp_path, ON)
    assert marked(objects) == [manifests[0]["apiVersion"]]
    assert "'nvidia.com/gpu': 1" in str(find(objects, manifests[0]["kind"], "x"))


def test_a_field_is_changed_in_the_patch_that_has_it():
    job = patched("podTemplateOverrides", {"serviceAccountName": "a"})
    other = patched("podTemplateOverrides", {"tolerations": [OWN]})
    job["spec"]["podTemplateOverrides"] += other["spec"]["podTemplateOverrides"]
    result = find(render([job]).objects, "TrainJob")
    first, second = (each["spec"] for each in result["spec"]["podTemplateOverrides"])
    assert "tolerations" not in first
    assert [each["key"] for each in second["tolerations"]] == ["team", "nvidia.com/gpu"]
