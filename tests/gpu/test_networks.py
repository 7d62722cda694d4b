"""Fast networks and queues, in both engines and on the control plane."""

import json

import pytest

from chartgen import ChartgenError, fit, render
from chartgen.tree.paths import dig
from tests.gpu.test_shares import GPU, JOB, claimed, limits_of
from tests.support import custom_resources as custom
from tests.support.builders import affinity, main_container, pod, workload
from tests.support.cluster import node, resource_slice
from tests.support.control_plane import wait_for

EFA, QUEUE = "vpc.amazonaws.com/efa", "kueue.x-k8s.io/queue-name"


def on(platform, **gpu):
    return {"clusterPlatform": platform, "fastNetwork": "auto", **gpu}


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("model", "count", "adapters"),
    [
        ("h100-80gb", 8, 32),
        ("h100-80gb", 1, 1),  # As a p5.4xlarge has.
        ("h100-80gb", 2, 8),
        ("l40s", 4, 1),  # As a g6e.12xlarge has.
        ("h100", 8, 32),
        ("h200", 8, 16),
        ("a100", 8, 4),
        ("a100", 1, 1),
    ],
)
def test_the_adapters_follow_the_model_and_the_count(engines, model, count, adapters):
    result = engines.render(JOB, **on("eks", deviceModels=[model], count=count))
    assert limits_of(result.one("Job")) == {GPU: count, EFA: adapters}
    assert "left-to-you" in result.codes
    assert "needs-privilege" not in result.codes


def test_a_network_that_few_models_have_needs_one_of_them(engines):
    assert "network-needs-model" in engines.render(JOB, **on("gke", count=8)).codes
    named = engines.render(JOB, **on("gke", count=8, deviceModels=["b200"]))
    assert "network-needs-model" not in named.codes


def test_a_given_number_and_a_pods_own_need_no_model(engines):
    assert limits_of(engines.render(JOB, **on("eks", networkAdapters=3)).one("Job"))[EFA] == 3
    own = workload("Job", container={"resources": {"requests": {EFA: 2}}})
    assert limits_of(engines.python(own, **on("eks")).one("Job"))[EFA] == 2


@pytest.mark.parametrize("vendor", ["nvidia", "amd"])
def test_infiniband_locks_memory_and_says_so(engines, vendor):
    result = engines.render(JOB, **on("aks", count=8, vendor=vendor))
    assert limits_of(result.one("Job"))["rdma/ib"] == 8
    assert main_container(result.one("Job"))["securityContext"] == {
        "capabilities": {"add": ["IPC_LOCK"]}
    }
    assert "needs-privilege" in result.codes


def test_gke_gets_its_interfaces_and_its_libraries(engines):
    job = engines.render(JOB, **on("gke", count=8, projectOpenclIcd=False)).one("Job")
    interfaces = job["spec"]["template"]["metadata"]["annotations"]["networking.gke.io/interfaces"]
    assert [each["network"] for each in json.loads(interfaces)] == [
        "default",
        *(f"rdma-{n}" for n in range(8)),
    ]
    paths = [each["hostPath"]["path"] for each in pod(job)["volumes"]]
    assert paths == ["/home/kubernetes/bin/nvidia", "/home/kubernetes/bin/gib"]


def test_under_dra_the_adapters_are_in_the_claim(engines):
    result = engines.render(JOB, **on("gke", count=2, access="dra"))
    adapters = claimed(result)["requests"][1]["exactly"]
    assert (adapters["deviceClassName"], adapters["count"]) == ("mrdma.google.com", 2)
    assert "annotations" not in result.one("Job")["spec"]["template"].get("metadata", {})


@pytest.mark.parametrize(
    ("gpu", "code", "possible"),
    [
        (on("gke", fastNetwork="efa"), "no-such-network", "gke-rdma, none"),
        (on(""), "no-such-network", "efa, gke-rdma, infiniband, none"),
        (on("eks", vendor="amd"), "no-such-network", "one of: none"),
        (on("eks", count=8), "adapters-unknown", "h100-80gb with 8 devices and 32 adapters"),
        (on("eks", count=8, deviceModels=["h200", "b200"]), "adapters-unknown", "networkAdapters"),
        (on("gke", count=4), "network-needs-node", "h200 with 8 devices and 8 adapters"),
        (
            on("gke", count=8, deviceModels=["l4"]),
            "network-needs-node",
            "h200 with 8 devices and 8 adapters",
        ),
    ],
)
def test_an_impossible_network_lists_what_is_possible(engines, gpu, code, possible):
    assert engines.error(JOB, **gpu) == code
    with pytest.raises(ChartgenError, match=possible):
        render([JOB], {"gpu": gpu})


@pytest.mark.parametrize(
    ("manifest", "path"),
    [
        *((workload(kind), ()) for kind in ("Job", "Pod", "Deployment", "StatefulSet")),
        (workload("CronJob"), ("spec", "jobTemplate")),
        (custom.MPI_JOB, ()),
    ],
)
def test_the_queue_is_where_the_kind_has_it(engines, manifest, path):
    result = engines.render(manifest, queueName="team", targets=[{"match": "*/*/*"}])
    assert dig(result.one(manifest["kind"]), *path, "metadata", "labels", QUEUE) == "team"
    assert str(result.one(manifest["kind"])).count(QUEUE) == 1


def test_what_kueue_cannot_do_is_said(engines):
    assert "kind-has-no-queue" in engines.render(workload("DaemonSet"), queueName="team").codes
    wish = {"queueName": "team", "deviceModels": ["l4"]}
    assert "queue-needs-one-label" in engines.render(JOB, **wish).codes
    assert (
        "queue-needs-one-label"
        not in engines.render(JOB, **wish, deviceModelLabel=f"{GPU}.product").codes
    )


H100 = {f"{GPU}.product": "NVIDIA-H100-80GB-HBM3"}
NODES = [
    node("plain", H100, **{GPU: "8"}),
    node("few-adapters", H100, **{GPU: "8", EFA: "4"}),
    node("efa", H100, **{GPU: "8", EFA: "32"}),
    node("infiniband", H100, **{GPU: "8", "rdma/ib": "8"}),
    node("mig", H100, **{"nvidia.com/mig-1g.10gb": "7"}),
    node("other-mig", H100, **{"nvidia.com/mig-3g.40gb": "2"}),
    node("mig-single", {f"{GPU}.product": "NVIDIA-H100-PCIe-MIG-1g.10gb"}, **{GPU: "7"}),
    node("gke-mig", {"cloud.google.com/gke-gpu-partition-size": "1g.10gb"}, **{GPU: "7"}),
    node("mps", {f"{GPU}.sharing-strategy": "mps", f"{GPU}.replicas": "4"}, **{GPU: "4"}),
    node("time-slicing", {f"{GPU}.sharing-strategy": "time-slicing"}, **{GPU: "4"}),
    node("dra-mig"),
    node("dra-other-mig"),
    node("dra-efa"),
]
SLICES = [
    resource_slice(
        "dra-mig", 2, attributes={"type": {"string": "mig"}, "profile": {"string": "1g.10gb"}}
    ),
    resource_slice(
        "dra-other-mig", 2, attributes={"type": {"string": "mig"}, "profile": {"string": "3g.40gb"}}
    ),
    resource_slice("dra-efa", 1, attributes={"type": {"string": "gpu"}}),
    {**resource_slice("dra-efa", 4, "dra.net"), "metadata": {"name": "adapters"}},
]
OF_TYPE = "device.driver == 'gpu.nvidia.com' && device.attributes['gpu.nvidia.com'].type == '%s'"
CLASSES = [
    {
        "apiVersion": "resource.k8s.io/v1",
        "kind": "DeviceClass",
        "metadata": {"name": name},
        "spec": {"selectors": [{"cel": {"expression": expression}}]},
    }
    for name, expression in {
        "gpu.nvidia.com": OF_TYPE % "gpu",
        "mig.nvidia.com": OF_TYPE % "mig",
        "efa.networking.k8s.aws": "device.driver == 'dra.net'",
    }.items()
]
WISHES = {
    "efa": on("eks", deviceModels=["h100-80gb"], count=8),
    "infiniband": on("aks", count=8),
    "mig": {"deviceShare": "1g.10gb"},
    "mig-single": {"deviceShare": "1g.10gb", "sharingMethod": "mig-single"},
    "gke-mig": {"deviceShare": "1g.10gb", "clusterPlatform": "gke"},
    "mps": {"deviceShare": "0.25", "sharingMethod": "mps"},
    "time-slicing": {"sharingMethod": "time-slicing"},
    "dra-mig": {"deviceShare": "1g.10gb", "access": "dra"},
    "dra-efa": on("eks", access="dra", networkAdapters=4),
}


@pytest.mark.parametrize("name", WISHES)
def test_a_pod_lands_on_its_own_node_alone_and_fit_agrees(cluster, name):
    fleet = [*NODES, *SLICES, *CLASSES]
    gpu = {"clusterPlatform": "eks", "projectOpenclIcd": False, **WISHES[name]}
    cluster.create(*fleet)
    others = [each["metadata"]["name"] for each in NODES if each["metadata"]["name"] != name]
    elsewhere = {
        "matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "In", "values": others}]
    }
    for manifest in (
        workload("Pod", "elsewhere", affinity=affinity(elsewhere)),
        workload("Pod", "free"),
    ):
        result = render([manifest], {"gpu": gpu})
        cluster.create(*result.objects)
    wait_for(lambda: cluster.scheduled(2)["free"], "the pod to be placed")
    assert cluster.scheduled(2) == {"elsewhere": None, "free": name}
    (verdicts,) = fit(result.text, fleet).as_data()["workloads"]
    assert {
        each["name"]: each["verdict"] for each in verdicts["nodes"] if each["verdict"] != "no"
    } == {name: "fits"}


@pytest.mark.parametrize(
    ("gpu", "offered"),
    [
        ({"deviceShare": "1Gi", "sharingMethod": "hami"}, {GPU: "10"}),
        ({"deviceShare": "0.5", "sharingMethod": "kai"}, {GPU: "1"}),
        (
            {"deviceShare": "1Gi", "sharingMethod": "volcano"},
            {"volcano.sh/vgpu-number": "4", "volcano.sh/vgpu-memory": "9999"},
        ),
        (on("gke", count=8), {GPU: "8"}),
    ],
)
def test_fit_does_not_know_what_another_party_decides(gpu, offered):
    job = render([JOB], {"gpu": {"clusterPlatform": "eks", **gpu}}).text
    (verdicts,) = fit(job, [node("one", **offered)]).as_data()["workloads"]
    assert [each["verdict"] for each in verdicts["nodes"]] == ["unknown"]
