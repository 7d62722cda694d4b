"""A move carries a share and keeps a queue, and changes a network only on request."""

import pytest

from chartgen import ChartgenError, lint, render
from chartgen.files.yaml import dump_all
from chartgen.tree.paths import dig
from tests.gpu.lift.test_moving import GKE_MODEL, GPU, holder, limits, remove, replace, said
from tests.gpu.test_networks import EFA, QUEUE
from tests.gpu.test_shares import GKE, JOB, limits_of
from tests.support.builders import main_container, names, pod, write_files
from tests.support.tools import chartgen, read_yaml

MIG = "nvidia.com/mig-1g.10gb"
SHARES = [
    {"deviceShare": text, "sharingMethod": method, "access": access, "clusterPlatform": platform}
    for text, method, access, platform in [
        *(("1g.10gb", "mig", access, "eks") for access in ("auto", "dra")),
        ("1g.10gb", "mig", "auto", "gke"),
        ("1g.10gb", "mig-single", "auto", "eks"),
        *(
            ("0.25", method, "auto", where)
            for method in ("time-slicing", "mps")
            for where in ("eks", "gke")
        ),
        *(
            (text, method, "auto", "eks")
            for method in ("hami", "kai", "volcano")
            for text in ("0.5", "3Gi")
        ),
        ("0.5", "mps", "dra", "eks"),
        ("", "time-slicing", "dra", "eks"),
        ("3Gi", "", "dra", "eks"),
    ]
]
NETWORKS = [
    {
        "fastNetwork": "auto",
        "count": 8,
        "deviceModels": ["h200"],
        "access": access,
        "clusterPlatform": platform,
    }
    for platform in ("eks", "gke", "aks")
    for access in ("auto", "dra")
]


def through(objects, *steps):
    for gpu in steps:
        result = replace(*objects, **gpu)
        assert [each.message for each in result.diagnostics if each.severity != "note"] == []
        objects = result.objects
    return objects


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    "gpu", [*SHARES, *NETWORKS], ids=lambda gpu: "-".join(map(str, gpu.values()))
)
def test_what_chartgen_wrote_is_read_back_whole(gpu):
    rendered = render([JOB], {"gpu": gpu}).objects
    assert replace(*rendered, clusterPlatform=gpu["clusterPlatform"]).objects == rendered
    assert replace(*rendered, **gpu).objects == rendered
    assert remove(*rendered, fastNetwork="none").objects == [JOB]
    assert [
        e.code
        for e in lint(rendered, {"gpu": {"clusterPlatform": gpu["clusterPlatform"]}}).diagnostics
        if e.severity != "note"
    ] == []


def test_a_training_job_goes_round_the_clouds():
    job = holder(
        container=limits({GPU: 8, EFA: 16}),
        metadata={"labels": {QUEUE: "team"}},
        nodeSelector={"karpenter.k8s.aws/instance-gpu-name": "h200"},
    )
    objects, seen = [job], []
    for platform in ("gke", "aks", "eks"):
        objects = through(objects, {"clusterPlatform": platform, "fastNetwork": "auto"})
        seen.append((limits_of(objects[0]), "gke.io" in str(objects), "IPC_LOCK" in str(objects)))
    assert seen == [
        ({GPU: 8}, True, False),
        ({GPU: 8, "rdma/ib": 8}, False, True),
        ({GPU: 8, EFA: 16}, False, False),
    ]
    assert objects[0]["metadata"]["labels"][QUEUE] == "team"
    assert "'h200'" in str(pod(objects[0])["affinity"])
    assert not {"volumes", "env"} & {*pod(objects[0]), *main_container(objects[0])}


def test_a_slice_goes_through_gke_the_operator_and_dra():
    start = [holder(container=limits({MIG: 1}))]
    on_gke = through(start, {"clusterPlatform": "gke"})
    assert (limits_of(on_gke[0]), pod(on_gke[0])["nodeSelector"]) == (
        {GPU: 1},
        {f"{GKE}gpu-partition-size": "1g.10gb"},
    )
    by_operator = through(on_gke, {"clusterPlatform": "gpu-operator"})
    assert (limits_of(by_operator[0]), pod(by_operator[0]).get("nodeSelector")) == ({MIG: 1}, None)
    claimed = through(by_operator, {"clusterPlatform": "gpu-operator", "access": "dra"})
    assert "mig.nvidia.com" in str(claimed[0])
    (end,) = through(claimed, {"clusterPlatform": "eks", "access": "devicePlugin"})
    assert main_container(end) == main_container(start[0])


def test_gkes_time_sharing_carries_over_with_its_model():
    selector = {
        GKE_MODEL: "nvidia-l4",
        f"{GKE}gpu-sharing-strategy": "time-sharing",
        f"{GKE}max-shared-clients-per-gpu": "8",
    }
    job = holder(nodeSelector=selector)
    assert through([job], {"clusterPlatform": "gke"}) == [job]
    (moved,) = through([job], {"clusterPlatform": "eks"})
    assert pod(moved)["nodeSelector"] == {
        f"{GPU}.sharing-strategy": "time-slicing",
        f"{GPU}.replicas": "8",
    }
    assert "'l4'" in str(pod(moved)["affinity"])


def test_a_share_changes_its_method_or_becomes_whole():
    hami = holder(container=limits({GPU: 1, f"{GPU}mem": 3000, f"{GPU}cores": 30}))
    result = replace(hami, sharingMethod="volcano")
    assert limits_of(result.objects[0]) == {
        "volcano.sh/vgpu-number": 1,
        "volcano.sh/vgpu-memory": 3000,
    }
    assert f"{GPU}cores" in said(result, "not-carried-over")
    assert limits_of(replace(hami, deviceShare="").objects[0]) == {GPU: 1}
    assert limits_of(replace(holder(), deviceShare="1g.10gb").objects[0]) == {MIG: 1}
    on_gke = holder(nodeSelector={f"{GKE}gpu-partition-size": "1g.5gb"})
    assert "1g.5gb" in said(replace(on_gke, vendor="amd"), "now-whole-devices")
    with pytest.raises(ChartgenError, match="does not support the share"):
        replace(hami, sharingMethod="time-slicing", deviceShare="3Gi")


def test_a_network_stays_unless_one_is_named():
    job = holder(
        container={**limits({GPU: 8, EFA: 32}), "env": [{"name": "FI_PROVIDER", "value": "efa"}]}
    )
    assert limits_of(remove(job).objects[0]) == {EFA: 32}
    assert through([job], {"clusterPlatform": "eks", "fastNetwork": "auto"}) == [job]
    done = chartgen("render", "--remove", "--network", "none", "--strict", stdin=dump_all([job]))
    assert done.out == dump_all([JOB])


def test_tcpxo_goes_with_its_sidecar():
    job = holder(count=8, container={"env": [{"name": "NCCL_FASTRAK_IFNAME", "value": "eth1"}]})
    sidecar = {"name": "daemon", "image": "example.com/gpudirect-tcpxo/tcpgpudmarxd-dev:v1"}
    pod(job)["initContainers"] = [{**sidecar, "volumeMounts": [{"name": "sys", "mountPath": "/s"}]}]
    pod(job)["volumes"] = [
        {"name": "sys", "hostPath": {"path": "/sys"}},
        {"name": "own", "emptyDir": {}},
    ]
    job["spec"]["template"]["metadata"] = {
        "annotations": {"devices.gke.io/container.daemon": "a", "own": "b"}
    }
    (moved,) = through([job], {"clusterPlatform": "aks", "fastNetwork": "auto"})
    assert (names(pod(moved)["volumes"]), pod(moved).get("initContainers")) == (["own"], None)
    assert moved["spec"]["template"]["metadata"]["annotations"] == {"own": "b"}
    assert "NCCL" not in str(moved)


@pytest.mark.parametrize(
    ("queue", "label", "suspend"), [(None, "old", True), ("new", "new", True), ("", None, None)]
)
def test_a_job_is_not_left_suspended_without_its_queue(queue, label, suspend):
    job = holder(metadata={"labels": {QUEUE: "old"}})
    job["spec"]["suspend"] = True
    (moved,) = replace(job, queueName=queue).objects
    assert (dig(moved, "metadata", "labels", QUEUE), moved["spec"].get("suspend")) == (
        label,
        suspend,
    )


OURS = """\
extends: nvidia
networks:
  fabric:
    adapterName: example.com/port
    nodes: {any: {devices: 4, adapters: 2}}
    podAnnotations: {example.com/fabric: blue}
sharingMethods:
  slivers:
    takes: [percent]
    resourceName: nvidia.com/gpu-sliver
    podAnnotations: {example.com/percent: "{percent}"}
"""


def test_a_team_adds_a_network_and_a_method_as_data(tmp_path, engines):
    data = {key: value for key, value in read_yaml(OURS)[0].items() if key != "extends"}
    wish = {"fastNetwork": "fabric", "deviceShare": "0.3", "sharingMethod": "slivers", "count": 4}
    job = engines.render(JOB, **wish, nvidia=data).one("Job")
    assert limits_of(job) == {"nvidia.com/gpu-sliver": 4, "example.com/port": 2}
    annotations = {"example.com/fabric": "blue", "example.com/percent": "30"}
    assert job["spec"]["template"]["metadata"]["annotations"] == annotations
    folders = [write_files(tmp_path, {"nvidia.yaml": OURS})]
    gpu = {"sharingMethod": "hami", "fastNetwork": "infiniband"}
    moved = render([job], {"gpu": gpu}, replace=True, vendors_dirs=folders).objects[-1]
    assert limits_of(moved) == {GPU: 4, f"{GPU}mem-percentage": 30, "rdma/ib": 4}
    assert "example.com/" not in str(moved["spec"]["template"].get("metadata"))


def indexed(job):
    job["spec"] |= {"completionMode": "Indexed", "parallelism": 2, "completions": 2}
    return job


@pytest.mark.parametrize(
    ("manifest", "code"),
    [
        (indexed(holder(count=8)), "no-fast-network"),
        (indexed(holder(container=limits({GPU: 8, EFA: 32}))), None),
        (indexed(holder(count=1)), None),
        (holder(count=8), None),
        (
            holder(container={"env": [{"name": "FI_EFA_FORK_SAFE", "value": "1"}]}),
            "network-incomplete",
        ),
        (holder(count=2, nodeSelector={f"{GPU}.sharing-strategy": "mps"}), "share-with-count"),
        (
            holder(container=limits({MIG: 1}), nodeSelector={f"{GPU}.product": "NVIDIA-H200"}),
            "no-such-slice",
        ),
    ],
)
def test_lint_finds_what_still_runs_but_slowly_or_is_refused_late(manifest, code):
    found = lint([manifest], {"gpu": {"clusterPlatform": "eks"}}).diagnostics
    assert [each.code for each in found if each.severity != "note"] == ([code] if code else [])


def test_lint_names_the_missing_half():
    (found,) = lint([holder(container=limits({GPU: 1, "rdma/ib": 1}))]).diagnostics
    assert "lacks the capability IPC_LOCK" in found.message
