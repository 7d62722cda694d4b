"""Pods that hold a device already, shared memory and claims, and results that would be silent."""

import pytest

from chartgen.tree.paths import clone
from tests.commands.fit.support import fit
from tests.support.builders import find, main_container, names, pod, terms, workload
from tests.support.cluster import node, resource_slice
from tests.support.custom_resources import CUSTOM_RESOURCES

GPU = "nvidia.com/gpu"
TWO = [{"name": "a"}, {"name": "b"}]
BOTH = [{"match": "*", "containers": ["a", "b"]}]
VISIBLE = "NVIDIA_VISIBLE_DEVICES"


def holding(resource, kind="Deployment"):
    return workload(kind, container={"resources": {"limits": {resource: 1}}})


def annotated(**annotations):
    manifest = workload()
    manifest["spec"]["template"]["metadata"]["annotations"] = annotations
    return manifest


def claiming(source="resourceClaimTemplateName"):
    container = {"resources": {"claims": [{"name": "own"}]}}
    return workload(container=container, resourceClaims=[{"name": "own", source: "one"}])


def claim(request, kind="ResourceClaimTemplate"):
    spec = {"devices": {"requests": [{"name": "gpu", **request}]}}
    spec = {"spec": spec} if kind == "ResourceClaimTemplate" else spec
    return {
        "apiVersion": "resource.k8s.io/v1",
        "kind": kind,
        "metadata": {"name": "one"},
        "spec": spec,
    }


NVIDIA_CLASS = {"deviceClassName": "gpu.nvidia.com"}
HOLDERS = {
    "mig": ("nvidia", [holding("nvidia.com/mig-1g.5gb")]),
    "shared": ("nvidia", [holding("nvidia.com/gpu.shared")]),
    "hami": ("nvidia", [holding("nvidia.com/gpumem")]),
    "kai": ("nvidia", [annotated(**{"gpu-fraction": "0.5"})]),
    "partition": ("amd", [holding("amd.com/cpx_nps4")]),
    "cores": ("neuron", [holding("aws.amazon.com/neuroncore")]),
    "claim": ("nvidia", [claiming(), claim({"exactly": NVIDIA_CLASS})]),
    "older-claim": (
        "nvidia",
        [claiming("resourceClaimName"), claim(NVIDIA_CLASS, "ResourceClaim")],
    ),
    "one-of-several": (
        "nvidia",
        [claiming(), claim({"firstAvailable": [{"deviceClassName": "mig.nvidia.com"}]})],
    ),
}


@pytest.mark.mostly_slow
@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize("gpu", [{}, {"count": 2}, {"access": "dra"}, {"access": "host"}], ids=str)
def test_a_pod_that_holds_a_device_gets_no_second(engines, holder, gpu):
    vendor, manifests = HOLDERS[holder]
    result = engines.render(*manifests, vendor=vendor, **gpu)
    container = main_container(result.one("Deployment"))
    assert container.get("resources") == main_container(manifests[0]).get("resources")
    assert VISIBLE not in names(container.get("env")) and "/dev/" not in str(result.objects)
    assert ("own-device-request" if gpu else "device-held") in result.codes


def test_an_agent_with_a_mig_slice_sees_no_other_gpu(engines, minimal_engines):
    for each in (engines, minimal_engines):
        agent = each.render(holding("nvidia.com/mig-1g.5gb", "DaemonSet")).one("DaemonSet")
        assert names(main_container(agent)["env"]) == ["NVIDIA_DRIVER_CAPABILITIES"]


def test_a_pod_with_its_own_claim_gets_no_class(engines):
    assert "runtimeClassName" not in pod(engines.render(*HOLDERS["claim"][1]).one("Deployment"))


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("manifests", "code"),
    [
        ([holding("nvidia.com/mlnxnics")], None),
        ([annotated(**{"gpu-fraction": "0"})], None),
        ([claiming(), claim({"exactly": {"deviceClassName": "nic.example.com"}})], None),
        ([claiming()], "claim-unread"),
        ([holding("amd.com/spx_nps1")], "second-device"),
    ],
)
def test_what_is_not_the_vendors_device_does_not_count(engines, manifests, code):
    result = engines.render(*manifests, createRuntimeClass=True)
    assert main_container(result.one("Deployment"))["resources"]["limits"][GPU] == 1
    assert result.codes == {code} - {None}


def test_the_container_that_holds_the_device_is_the_default_one(engines, minimal_engines):
    manifest = workload(containers=[TWO[0], {"name": "b", "resources": {"limits": {GPU: 1}}}])
    for each in (engines, minimal_engines):
        first, second = pod(each.render(manifest, count=2).one("Deployment"))["containers"]
        assert first == TWO[0] and second["resources"] == {"limits": {GPU: 2}}
    manifest["spec"]["template"]["metadata"]["annotations"] = {
        "kubectl.kubernetes.io/default-container": "a"
    }
    assert "resources" not in main_container(engines.render(manifest).one("Deployment"))
    named = engines.render(manifest, targets=[{"match": "*", "containers": ["a"]}])
    assert main_container(named.one("Deployment"))["resources"] and "second-device" in named.codes


def test_shared_memory_is_one_volume_for_the_chosen_containers(engines, cluster):
    containers = [{**each, "image": "a"} for each in TWO]
    result = engines.render(
        workload(containers=containers), vendor="amd", sharedMemory="8Gi", targets=BOTH
    )
    spec = pod(result.one("Deployment"))
    assert spec["volumes"] == [
        {"name": "chartgen-shm", "emptyDir": {"medium": "Memory", "sizeLimit": "8Gi"}}
    ]
    assert [each["volumeMounts"][0]["mountPath"] for each in spec["containers"]] == ["/dev/shm"] * 2
    cluster.create(*result.objects, dry_run=True)


OWN_SHM = workload(container={"volumeMounts": [{"name": "own", "mountPath": "/dev/shm/"}]})
RAY = clone(CUSTOM_RESOURCES[0][0])
RAY["spec"]["headGroupSpec"]["rayStartParams"] = {"num-gpus": "0"}
KSERVE = CUSTOM_RESOURCES[8][0]
PREDICTOR = {"targets": [{"match": "*/*/predictor"}]}
RAW_KSERVE = {
    **KSERVE,
    "metadata": {"name": "x", "annotations": {"serving.kserve.io/deploymentMode": "Standard"}},
}
AGENT = workload("DaemonSet")
SELECTOR = {"targets": [{"match": "*", "nodeSelector": {"zone": "a"}}]}
NODE_LABELS = {"nvidia": {"nodeLabels": [{"key": "own"}]}}
VOLUME = {"name": "own", "emptyDir": {}}


def with_variable(value):
    return workload("DaemonSet", container={"env": [{"name": VISIBLE, "value": value}]})


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("code", "said", "not_said"),
    [
        ("no-shared-memory", (workload(), {"count": 2}), (workload(), {"count": 1})),
        ("no-shared-memory", (workload(), {"count": 8}), (OWN_SHM, {"count": 2})),
        ("no-shared-memory", (workload(), {"count": 8}), (workload(hostIPC=True), {"count": 2})),
        (
            "own-setting-kept",
            (OWN_SHM, {"sharedMemory": "1Gi"}),
            (workload(), {"sharedMemory": "1Gi"}),
        ),
        (
            "own-setting-kept",
            (workload(runtimeClassName="gvisor"), {}),
            (workload(runtimeClassName="nvidia"), {}),
        ),
        (
            "own-setting-kept",
            (workload(nodeSelector={"zone": "b"}), SELECTOR),
            (workload(nodeSelector={"zone": "a"}), SELECTOR),
        ),
        (
            "second-device",
            (holding("amd.com/gpu"), {}),
            (holding("amd.com/gpu"), {"access": "host"}),
        ),
        ("devices-hidden", (with_variable("void"), {}), (with_variable("all"), {})),
        ("node-labels-unused", (workload(), NODE_LABELS), (AGENT, NODE_LABELS)),
        (
            "daemonset-on-every-node",
            (AGENT, {"vendor": "amd", "placement": "any"}),
            (AGENT, {"vendor": "amd"}),
        ),
        (
            "daemonset-on-every-node",
            (AGENT, {"vendor": "intel", "placement": "any"}),
            (workload(), {"vendor": "amd", "placement": "any", "access": "host"}),
        ),
        (
            "volume-unused",
            (workload(), {"nvidia": {"volumes": [VOLUME]}}),
            (AGENT, {"vendor": "amd"}),
        ),
        (
            "shared-companion",
            (workload("Job", metadata={"name": None, "generateName": "a-"}), {}),
            (workload("Job"), {}),
        ),
        (
            "count-field-differs",
            (RAY, {"targets": [{"match": "*/*/*"}]}),
            (RAY, {"targets": [{"match": "*/*/gpu"}]}),
        ),
        ("needs-feature-flags", (KSERVE, PREDICTOR), (RAW_KSERVE, PREDICTOR)),
        (
            "needs-dra",
            (workload(), {"shareClaim": True}),
            (workload(), {"shareClaim": True, "access": "dra"}),
        ),
        ("needs-dra", (AGENT, {"adminAccess": True}), (AGENT, {"adminAccess": False})),
        (
            "daemonset-consumes-device",
            (AGENT, {"access": "dra"}),
            (AGENT, {"access": "dra", "adminAccess": True}),
        ),
        (
            "admin-access",
            (AGENT, {"access": "dra", "adminAccess": True}),
            (AGENT, {"access": "dra"}),
        ),
    ],
)
def test_each_warning_is_given_just_where_it_applies(engines, code, said, not_said):
    assert code in engines.render(said[0], **said[1]).codes
    assert code not in engines.render(not_said[0], **not_said[1]).codes


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("own", "gpu", "expected"),
    [
        ("4", {"count": 2}, "2"),
        ("4", {}, "1"),
        (None, {"count": 2}, None),
        (None, {"access": "dra", "count": 2}, "2"),
        ("4", {"access": "host"}, "4"),
    ],
)
def test_rays_count_follows_the_devices(engines, own, gpu, expected):
    manifest = clone(RAY)
    manifest["spec"]["workerGroupSpecs"][0]["rayStartParams"] = {"num-gpus": own} if own else {}
    result = engines.render(manifest, targets=[{"match": "*/*/gpu"}], **gpu)
    group = result.one("RayCluster")["spec"]["workerGroupSpecs"][0]
    assert group["rayStartParams"].get("num-gpus") == expected


def test_containers_can_share_a_claim(engines):
    result = engines.render(workload(containers=TWO), access="dra", shareClaim=True, targets=BOTH)
    spec = pod(result.one("Deployment"))
    assert names(spec["resourceClaims"]) == ["chartgen-gpu"]
    assert [names(each["resources"]["claims"]) for each in spec["containers"]] == [
        ["chartgen-gpu"]
    ] * 2


def test_an_agent_with_admin_access_leaves_the_device_to_an_application(cluster, engines):
    label = {"metadata": {"labels": {"resource.kubernetes.io/admin-access": "true"}}}
    cluster.plane.request("PATCH", f"/api/v1/namespaces/{cluster.namespace}", label)
    device_class = {"apiVersion": "resource.k8s.io/v1", "kind": "DeviceClass", "spec": {}}
    cluster.create({**device_class, "metadata": {"name": "gpu.nvidia.com"}})
    cluster.create(node("gpu", {"nvidia.com/gpu.present": "true"}), resource_slice("gpu", 1))
    agent = engines.render(workload("DaemonSet", "agent"), access="dra", adminAccess=True)
    (request,) = agent.one("ResourceClaimTemplate")["spec"]["spec"]["devices"]["requests"]
    assert request["exactly"] == {**NVIDIA_CLASS, "allocationMode": "All", "adminAccess": True}
    cluster.create(*agent.objects)
    cluster.wait_for_nodes(["gpu"])
    cluster.create(*engines.render(workload("Pod"), access="dra").objects)
    cluster.wait_for_nodes(["gpu", "gpu"])


def test_a_resource_of_kubernetes_own_may_differ_from_its_limit(engines, cluster):
    sides = {
        "requests": {"kubernetes.io/batch-cpu": 500},
        "limits": {"kubernetes.io/batch-cpu": 1000},
    }
    cluster.create(*engines.render(workload(container={"resources": sides})).objects, dry_run=True)


def test_an_extra_key_adds_one_entry_and_a_removed_mount_takes_its_volume(engines):
    extra = {"extraVolumes": [VOLUME], "extraVolumeMounts": [{"name": "own", "mountPath": "/own"}]}
    changed = engines.render(workload(), vendor="amd", access="host", amd=extra).one("Deployment")
    assert names(pod(changed)["volumes"]) == ["own", "kfd", "dri", "opencl-vendors"]
    only_kfd = {"volumeMounts": [{"name": "kfd", "mountPath": "/dev/kfd"}]}
    changed = engines.render(workload(), vendor="amd", access="host", amd=only_kfd).one(
        "Deployment"
    )
    assert names(pod(changed)["volumes"]) == ["kfd"]


def test_a_volume_that_the_workload_mounts_and_lacks_comes_from_the_profile(engines):
    manifest = workload(container={"volumeMounts": [{"name": "own", "mountPath": "/own"}]})
    result = engines.render(manifest, vendor="amd", amd={"extraVolumes": [VOLUME]})
    assert pod(result.one("Deployment"))["volumes"] == [VOLUME] and not result.codes


@pytest.mark.parametrize(
    ("device", "sees_all"),
    [("a.com/gpu=0", False), ("a.com/gpu=all", True), ("a.com/gpu=all,a.com/gpu=small", False)],
)
def test_a_named_cdi_device_brings_no_others(engines, device, sees_all):
    container = main_container(engines.render(workload(), cdiDevice=device).one("Deployment"))
    assert (VISIBLE in names(container["env"])) == sees_all


def test_a_tag_that_is_the_suffix_stays(engines):
    manifest = workload(container={"image": "ollama:rocm"})
    result = engines.render(manifest, vendor="amd", amd={"imageTagSuffix": "-rocm"})
    assert main_container(result.one("Deployment"))["image"] == "ollama:rocm"


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("vendor", "label", "value"),
    [
        ("amd", "feature.node.kubernetes.io/pci-1200_1002.present", "true"),
        ("amd", "feature.node.kubernetes.io/pci-0380_1002.present", "true"),
        ("amd", "karpenter.azure.com/sku-gpu-manufacturer", "amd"),
        ("gaudi", "feature.node.kubernetes.io/pci-1200_1da3.present", "true"),
    ],
)
def test_accelerators_of_these_classes_count_as_the_vendors(engines, vendor, label, value):
    objects = engines.render(AGENT, vendor=vendor).objects
    verdicts = fit(objects, [node("cpu"), node("gpu", {label: value})]).verdicts(1)
    assert verdicts == {"cpu": "no", "gpu": "fits"}


def test_a_tpu_pod_asks_for_chips_and_an_agent_cannot_watch_them(engines):
    result = engines.render(workload("Job"), vendor="tpu", count=4, deviceModels=["v5e"])
    assert main_container(result.one("Job"))["resources"] == {"limits": {"google.com/tpu": 4}}
    assert "tpu-v5-lite-podslice" in str(terms(find(result.objects, "Job")))
    assert engines.error(AGENT, vendor="tpu") == "no-host-access"


def test_a_host_volume_is_withheld_even_where_the_workload_mounts_it(engines):
    manifest = workload(container={"volumeMounts": [{"name": "dri", "mountPath": "/dev/dri"}]})
    assert "volumes" not in pod(engines.render(manifest, vendor="amd").one("Deployment"))


def test_a_profile_can_mount_a_volume_from_a_claim_template(engines):
    manifest = workload("StatefulSet")
    manifest["spec"]["volumeClaimTemplates"] = [{"metadata": {"name": "cache"}}]
    mount = {"name": "cache", "mountPath": "/cache"}
    changed = engines.render(manifest, nvidia={"volumeMounts": [mount]}).one("StatefulSet")
    assert mount in main_container(changed)["volumeMounts"]
    assert "cache" not in names(pod(changed)["volumes"])


def test_a_pod_with_its_own_claim_finds_its_model_by_node_labels(engines):
    result = engines.render(*HOLDERS["claim"][1], deviceModels=["l4"])
    assert "NVIDIA-L4" in str(terms(result.one("Deployment")))


def test_a_pod_that_holds_a_device_can_have_host_access_on_gke(engines):
    result = engines.render(holding(GPU), clusterPlatform="gke", access="host")
    assert "own-device-request" in result.codes


@pytest.mark.slow
def test_a_field_that_the_pod_already_has_needs_no_feature_flag(engines):
    manifest = clone(KSERVE)
    manifest["spec"]["predictor"]["tolerations"] = [{"key": "own"}]
    said = engines.render(manifest, **PREDICTOR).said
    (text,) = (f"{e.message} {e.remedy}" for e in said if e.code == "needs-feature-flags")
    assert "podspec-runtimeclassname" in text and "podspec-tolerations" not in text
