"""Reading a pod's share of a device and its fast network, and carrying them over as settings."""

import pytest

from chartgen import ChartgenError
from chartgen.gpu.lift.claims import ClaimSources, device_claims
from chartgen.gpu.lift.networks import Network, known_networks, network_fields
from chartgen.gpu.lift.queues import leave_queue
from chartgen.gpu.lift.shares import Share, make_whole, read_share
from chartgen.kube.kinds import Pool
from chartgen.tree.paths import clone
from tests.gpu.lift.tools import (
    EFA,
    GPU,
    PRODUCT,
    box,
    claimer,
    claims_of,
    env,
    host_path,
    job,
    known,
    mount,
    move,
    named,
    pool_of,
    rendered,
    request,
    requiring,
    rule,
    selecting,
    template,
)
from tests.support.builders import pod

MIG, STRATEGY, REPLICAS = "nvidia.com/mig-1g.5gb", f"{GPU}.sharing-strategy", f"{GPU}.replicas"
EFA_CLASS = "efa.networking.k8s.aws"
A100 = "NVIDIA-A100-SXM4-40GB-MIG-"
SLICE = """device.attributes["gpu.nvidia.com"].profile == '1g.5gb'"""
PARAMETERS = {
    "apiVersion": "resource.nvidia.com/v1beta1",
    "kind": "GpuConfig",
    "sharing": {"strategy": "TimeSlicing"},
}
TIME_SLICING = [{"opaque": {"driver": "gpu.nvidia.com", "parameters": PARAMETERS}}]
TWO_CLAIMS = job(box("a", claims=["one"]), box("b", claims=["two"]), **claims_of("one", "two"))
HAMI = job(box(limits={GPU: 1, f"{GPU}mem": 3000}))


def share_of(objects):
    *sources, manifest = objects if isinstance(objects, list) else [objects]
    pool, traits = pool_of(manifest), known().by_vendor["nvidia"]
    claims = device_claims(pool, ClaimSources(sources).seen_from(manifest), traits)
    return read_share(pool, claims, traits)


@pytest.mark.parametrize(
    ("placeholders", "text"),
    [
        ({"mib": "2048", "percent": "5"}, "2Gi"),
        ({"mib": "1536"}, "1536Mi"),
        ({"mib": "${M}", "percent": "99"}, "0.99"),
        ({"percent": "100"}, ""),
        ({"clients": "1"}, ""),
        ({"clients": "2"}, "0.5"),
        ({"clients": "3"}, "0.3333"),
        ({"percent": "x", "clients": "x", "fraction": "0.2"}, "0.2"),
    ],
)
def test_a_shares_size_is_written_as_a_setting(placeholders, text):
    assert Share("", {}, placeholders).text == text


@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        (job(box(resources={"requests": {MIG: 1}})), ("mig", "1g.5gb", ())),
        (job(box(limits={GPU: 1, MIG: 0})), None),
        (
            job(box(limits={f"{GPU}.shared": 1}), nodeSelector={STRATEGY: "time-slicing"}),
            ("time-slicing-renamed", "", ()),
        ),
        (job(**requiring([rule(STRATEGY, "mps"), rule(REPLICAS, "2", "4")])), ("mps", "", ())),
        (job(**requiring([rule(STRATEGY, "mps", operator="NotIn")])), None),
        (job(nodeSelector={REPLICAS: "4"}), None),
        (job(nodeSelector={PRODUCT: f"{A100}1g.5gb"}), ("mig-single", "1g.5gb", ["a100-40gb"])),
        (job(**requiring([rule(PRODUCT, f"{A100}1g.5gb", f"{A100}2g.10gb")])), None),
        (
            job(
                **requiring(
                    [rule(PRODUCT, f"{A100}1g.5gb", operator="NotIn"), rule("a", f"{A100}1g.5gb")]
                )
            ),
            None,
        ),
        (
            claimer(request(device_class="mig.nvidia.com", selectors=selecting("true", SLICE))),
            ("dra-mig", "1g.5gb", ()),
        ),
        (claimer(request(selectors=selecting(SLICE))), None),
        (claimer(request(capacity={"requests": {"memory": "3Gi"}})), ("dra-capacity", "3Gi", ())),
        (
            [template(config=TIME_SLICING), template(name="two", config=TIME_SLICING), TWO_CLAIMS],
            ("dra-time-slicing", "", ()),
        ),
        ([template(config=TIME_SLICING), template(name="two"), TWO_CLAIMS], None),
    ],
)
def test_a_share_is_read_from_the_fields_of_its_method(objects, expected):
    share = share_of(objects)
    assert (share and (share.name, share.text, share.models)) == expected


KAI = {"gpu-fraction": "0.5"}
GKE_MPS = {"cloud.google.com/gke-gpu-sharing-strategy": "mps"}


@pytest.mark.parametrize(
    ("manifest", "whole"),
    [
        (
            job(box(resources={"limits": {MIG: 2}, "requests": {MIG: 2}})),
            job(box(resources={"limits": {GPU: 2}, "requests": {GPU: 2}})),
        ),
        (
            job(box("a"), box("b"), annotations=KAI, schedulerName="own"),
            job(box("a", {GPU: 1}), box("b"), schedulerName="own"),
        ),
        (
            job(
                box("a"),
                box("b"),
                annotations=KAI | {"gpu-fraction-container-name": "b"},
                schedulerName="kai-scheduler",
            ),
            job(box("a"), box("b", {GPU: 1})),
        ),
        (job(nodeSelector=GKE_MPS, hostIPC=True), job()),
        (job(nodeSelector={STRATEGY: "mps"}, hostIPC=True), job(hostIPC=True)),
    ],
)
def test_a_share_gives_way_to_a_whole_device(manifest, whole):
    make_whole(pool_of(manifest), share_of(manifest), GPU)
    assert manifest == whole


SLICED = job(box(limits={MIG: 1}))
BY_PRODUCT = job(nodeSelector={PRODUCT: "NVIDIA-A100-SXM4-40GB-MIG-1g.10gb"})
UNEQUAL = job(box("a", {MIG: 1}), box("log"), box("b", {"nvidia.com/mig-3g.20gb": 1}))


@pytest.mark.parametrize(
    ("objects", "gpu", "limits", "lost"),
    [
        ([SLICED], {"count": 2}, {MIG: 2}, []),
        (
            [SLICED],
            {"deviceShare": "2g.10gb", "targets": [{"match": "*", "deviceShare": ""}]},
            {GPU: 1},
            [],
        ),
        (
            [
                job(
                    box(
                        limits={
                            GPU: 1,
                            f"{GPU}mem": 3000,
                            f"{GPU}cores": 30,
                            "volcano.sh/vgpu-cores": 5,
                        }
                    )
                )
            ],
            {"deviceShare": ""},
            {GPU: 1},
            [f"its limit on {GPU}cores", "its limit on volcano.sh/vgpu-cores"],
        ),
        (
            [job(box(), annotations=KAI)],
            {"nvidia": {"resourceName": "a.com/b"}},
            {"a.com/b": 1},
            [],
        ),
        ([SLICED], {"deviceShare": "2g.10gb"}, {"nvidia.com/mig-2g.10gb": 1}, []),
        ([SLICED], {"nvidia": {"resourceName": "a.com/b"}, "count": 2}, {"a.com/b": 2}, []),
        ([job(nodeSelector={STRATEGY: "mps"})], {"deviceShare": "1g.5gb"}, {MIG: 1}, []),
        ([HAMI], {"sharingMethod": "time-slicing"}, {GPU: 1}, ["the size of its share, 3000Mi"]),
        (
            [HAMI],
            {"deviceShare": "", "sharingMethod": "time-slicing-renamed"},
            {f"{GPU}.shared": 1},
            [],
        ),
        (
            claimer(request(capacity={"requests": {"memory": "3Gi"}})),
            {"access": "devicePlugin", "sharingMethod": "hami"},
            {GPU: 1, f"{GPU}mem": 3072},
            [],
        ),
        (
            claimer(
                {"name": "a", "deviceClassName": "mig.nvidia.com", "selectors": selecting(SLICE)}
            ),
            {"access": "devicePlugin"},
            {MIG: 1},
            [],
        ),
        (
            [UNEQUAL],
            {"clusterPlatform": "gke"},
            {GPU: 1},
            ["the different shares of its containers, which now each get 1g.5gb"],
        ),
        ([UNEQUAL], {"deviceShare": "1g.5gb"}, {MIG: 1}, []),
        ([UNEQUAL], {"deviceShare": ""}, {GPU: 1}, []),
        (
            [job(box("a", {MIG: 1}), box("log"), box("b", {MIG: 1}))],
            {"clusterPlatform": "gke"},
            {GPU: 1},
            [],
        ),
    ],
)
def test_a_share_is_written_again_for_the_new_settings(objects, gpu, limits, lost):
    moved = move(*objects, **gpu)
    assert (moved.resources[0], moved.lost) == ({"limits": limits}, lost)


@pytest.mark.parametrize(
    ("gpu", "products"),
    [
        (
            {},
            ["NVIDIA-A100-SXM4-40GB", "NVIDIA-A100-PCIE-40GB", "A100-SXM4-40GB", "A100-PCIE-40GB"],
        ),
        ({"deviceModels": ["h100-80gb"]}, ["NVIDIA-H100-80GB-HBM3", "NVIDIA-H100-PCIe"]),
    ],
)
def test_the_model_in_a_slices_label_carries_over_unless_the_user_names_one(gpu, products):
    moved = move(BY_PRODUCT, sharingMethod="mig", clusterPlatform="gpu-operator", **gpu)
    values = [name + suffix for name in products for suffix in ("", "-SHARED")]
    assert moved.pod["affinity"] == requiring([rule(PRODUCT, *values)])["affinity"]


MIXED = claimer(
    request(count=8),
    {"name": "nic", "deviceClassName": EFA_CLASS, "count": 3},
    request("b", EFA_CLASS),
)
ON_EFA = job(box("log"), box(limits={GPU: 8, EFA: 4}))
EKS = {"clusterPlatform": "eks", "deviceModels": ["h200"]}


@pytest.mark.parametrize(
    ("objects", "gpu", "counts"),
    [
        (MIXED, {}, [8, 4]),
        (MIXED, {"count": 8}, [8, 16]),
        (MIXED, {"networkAdapters": 2}, [8, 2]),
        (MIXED, {"fastNetwork": "none"}, [8]),
        ([ON_EFA], {"fastNetwork": "auto", "access": "dra"}, [8, 4]),
        (
            [job(box(limits={GPU: 8, EFA: "${N}"}))],
            {"fastNetwork": "auto", "access": "dra"},
            [8, 16],
        ),
    ],
)
def test_the_number_of_adapters_carries_over_unless_the_user_changes_a_count(objects, gpu, counts):
    (requests,) = move(*objects, **EKS, **gpu).requests
    assert [each["exactly"]["count"] for each in requests] == counts


def test_adapters_that_go_with_the_gpus_claim_are_reported():
    assert move(*MIXED, goal="remove").lost == ["its efa adapters"]
    assert move(*MIXED, goal="remove", fastNetwork="none").lost == []


LAYER = {
    "adapterName": "a.com/port",
    "adapterClass": "port.a.com",
    "limits": {"a.com/pages": 1},
    "podAnnotations": {"a.com/net": "on"},
    "capabilities": ["IPC_LOCK"],
    "env": env(NET="on"),
    "volumes": [host_path("lib", "/opt/net"), {"name": "scratch", "emptyDir": {}}],
}
PORT = {
    "ResourceClaimTemplate/one": template(request("a", "port.a.com")),
    "ResourceClaimTemplate/two": template(request("a", "port.a.com"), request()),
}
LOCKING = {"capabilities": {"add": ["IPC_LOCK"]}}
PARTS = [
    "the resource a.com/port",
    "the annotation a.com/net",
    "the host path /opt/net",
    "the capability IPC_LOCK",
]


@pytest.mark.parametrize(
    ("manifest", "missing"),
    [
        (job(box(limits={"a.com/port": 0, "a.com/pages": 1})), PARTS),
        (
            job(
                box(resources={"requests": {"a.com/port": 1}}, securityContext={"privileged": True})
            ),
            PARTS[1:3],
        ),
        (job(**claims_of("one")), PARTS[2:]),
        (
            job(
                box(securityContext=LOCKING),
                annotations={"a.com/net": "x"},
                volumes=[host_path("a", "/opt/net/lib")],
            ),
            PARTS[:1],
        ),
    ],
)
def test_the_missing_parts_of_a_network_are_named(manifest, missing):
    pool = pool_of(manifest)
    assert list(Network("ours", LAYER).missing_from(pool, network_fields(pool, PORT))) == missing


@pytest.mark.parametrize(
    "manifest", [job(annotations={"a.com/net": "x"}), job(volumes=[host_path("a", "/opt/net")])]
)
def test_a_network_without_adapters_or_traces_is_known_by_its_other_parts(manifest):
    fields, layer = network_fields(pool_of(manifest), {}), {**LAYER, "adapterName": None}
    assert [Network(name, layer).is_used_by(fields) for name in ("ours", "efa")] == [True, False]


def test_every_part_of_a_network_goes_and_nothing_else():
    amounts = {"a.com/port": 1, "a.com/pages": 1}
    resources = {
        "limits": amounts,
        "requests": amounts,
        "claims": [{"name": "one"}, {"name": "two"}],
    }
    container = box(
        resources=resources,
        env=env(NET="on", A="b"),
        securityContext=LOCKING,
        volumeMounts=[mount("a"), mount("scratch")],
    )
    volumes = [host_path("a", "/opt/net"), LAYER["volumes"][1], host_path("idle", "/a")]
    manifest = clone(
        job(container, annotations={"a.com/net": "x"}, volumes=volumes, **claims_of("one", "two"))
    )
    Network("ours", LAYER).strip(manifest, pool_of(manifest), PORT)
    assert manifest == job(
        box(claims=["two"], env=env(A="b")), volumes=volumes[2:], **claims_of("two")
    )


def test_a_sidecar_among_the_containers_goes_with_its_network():
    manifest = job(box(), box("daemon", image="a/gpudirect-tcpx/tcpgpudmarxd:1"))
    fields = network_fields(pool_of(manifest), {})
    (network,) = (each for each in known_networks(known().all) if each.is_used_by(fields))
    network.strip(manifest, pool_of(manifest), {})
    assert (network.name, pod(manifest)["containers"]) == ("gke-tcpx", [box()])


@pytest.mark.parametrize(
    ("old", "new", "suspend", "left"),
    [
        ("a", "a", True, ("a", True)),
        ("a", "b", True, (None, True)),
        ("a", "", True, (None, None)),
        ("a", "", False, (None, False)),
        (None, "", True, (None, True)),
    ],
)
def test_a_job_is_resumed_only_when_it_leaves_its_queue_for_none(old, new, suspend, left):
    label = "kueue.x-k8s.io/queue-name"
    manifest = job(metadata={"labels": {"a": "b", label: old}})
    manifest["spec"]["suspend"] = suspend
    leave_queue(manifest, new)
    assert (manifest["metadata"]["labels"].get(label), manifest["spec"].get("suspend")) == left


def test_a_kind_without_pod_metadata_or_containers_loses_nothing_else():
    manifest = {"annotations": {**KAI, "a.com/net": "on"}}
    pool = Pool("", {}, clone(manifest), {})
    make_whole(pool, share_of(job(box(), annotations=KAI)), GPU)
    Network("ours", LAYER).strip(pool.holder, pool, {})
    assert (pool.holder, pool.spec) == (manifest, {})


def test_a_slice_becomes_a_claim_whatever_the_resource_is_called():
    moved = move(SLICED, access="dra", nvidia={"resourceName": "a.com/b"})
    assert [each["exactly"]["deviceClassName"] for each in moved.requests[0]] == ["mig.nvidia.com"]


def test_a_size_takes_the_place_of_the_model_in_a_slices_label():
    moved = move(BY_PRODUCT, sharingMethod="mig", deviceMemory="80Gi")
    assert "A100-SXM4-40GB" not in str(moved.pod)


def test_a_method_that_the_profile_lacks_is_refused():
    with pytest.raises(ChartgenError, match="ours"):
        move(HAMI, sharingMethod="ours")


def test_a_share_in_a_resource_claim_is_read_like_one_in_a_template():
    source = template(request(device_class="mig.nvidia.com", selectors=selecting(SLICE)))
    source |= {"kind": "ResourceClaim", "spec": source["spec"]["spec"]}
    manifest = job(box(claims=["a"]), resourceClaims=[{"name": "a", "resourceClaimName": "one"}])
    assert move(source, manifest, access="devicePlugin").resources == [{"limits": {MIG: 1}}]


def test_a_claim_without_adapters_stays_as_it_is_when_the_network_goes():
    assert move(*claimer(), fastNetwork="none").objects == claimer()


def test_a_claims_time_slicing_becomes_the_device_plugins():
    moved = move(*claimer(config=TIME_SLICING), access="devicePlugin")
    assert moved.resources == [{"limits": {GPU: 1}}]
    assert moved.pod["nodeSelector"] == {STRATEGY: "time-slicing"}


def test_a_clouds_share_stays_if_no_platform_is_named():
    assert move(job(nodeSelector=GKE_MPS)).objects == [job(nodeSelector=GKE_MPS)]


def test_a_label_for_every_model_with_the_slice_names_no_model():
    objects = rendered(sharingMethod="mig-single", deviceShare="1g.12gb")
    assert "affinity" not in move(*objects, sharingMethod="mig").pod


def test_a_network_outside_the_claim_stays_when_the_claims_adapters_go():
    manifest = job(box(limits={"rdma/ib": 1}, claims=["one"]), **claims_of("one"))
    assert move(MIXED[0], manifest, goal="remove").resources == [{"limits": {"rdma/ib": 1}}]


def test_every_network_of_a_pod_goes():
    manifest = job(box(limits={GPU: 1, EFA: 1, "rdma/ib": 1}))
    assert move(manifest, goal="remove", fastNetwork="none").objects == [job(box())]


def sliced(name):
    return template(request(device_class="mig.nvidia.com", selectors=selecting(SLICE)), name=name)


def test_the_slice_of_each_claim_carries_over():
    moved = move(sliced("one"), sliced("two"), TWO_CLAIMS, access="devicePlugin")
    assert (moved.resources, moved.lost) == ([{"limits": {MIG: 1}}] * 2, [])


def test_workloads_that_share_a_template_each_keep_its_slice():
    users = [job(box(claims=["one"]), metadata={"name": name}, **claims_of("one")) for name in "ab"]
    moved = move(sliced("one"), *users, access="devicePlugin")
    assert [pod(each)["containers"] for each in moved.objects] == [[box(limits={MIG: 1})]] * 2


@pytest.mark.parametrize("second", ["two", "whole"])
def test_each_pool_keeps_the_share_of_its_own_claim(second):
    groups = [
        {
            "groupName": name,
            "template": job(box(claims=[name]), **claims_of(name))["spec"]["template"],
        }
        for name in ("one", second)
    ]
    cluster = named("RayCluster", "x", "ray.io/v1", spec={"workerGroupSpecs": groups})
    moved = move(
        sliced("one"), sliced("two"), template(name="whole"), cluster, access="devicePlugin"
    )
    groups = moved.objects[-1]["spec"]["workerGroupSpecs"]
    amounts = [
        group["template"]["spec"]["containers"][0]["resources"]["limits"] for group in groups
    ]
    assert (amounts, moved.lost) == ([{MIG: 1}, {MIG if second == "two" else GPU: 1}], [])


@pytest.mark.parametrize(
    ("gpu", "resources"),
    [
        ({"deviceShare": ""}, {"limits": {GPU: 1}}),
        ({"sharingMethod": "hami"}, {"limits": {GPU: 1, f"{GPU}mem": 3000}}),
        ({"vendor": "amd"}, {"limits": {"amd.com/gpu": 1}}),
        ({"goal": "remove"}, None),
    ],
)
def test_volcanos_limit_on_cores_goes_with_its_share(gpu, resources):
    amounts = {"number": 1, "memory": 3000, "cores": 5}
    manifest = job(box(limits={f"volcano.sh/vgpu-{key}": each for key, each in amounts.items()}))
    assert move(manifest, **gpu).resources == [resources]
    assert move(manifest).objects == [manifest]
