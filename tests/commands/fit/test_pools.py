"""`fit` says fits or no of a node pool only where that is known."""

import pytest

from tests.commands.fit.support import (
    TYPE,
    asking,
    cluster_config,
    fit,
    fit_text,
    node_pool,
    requirement,
    with_gpu,
)
from tests.support.builders import workload

GPU, EFA, DISK = "nvidia.com/gpu", "vpc.amazonaws.com/efa", "ephemeral-storage"
AUTO, AZURE, SKU = "eks.amazonaws.com", "karpenter.azure.com", "karpenter.azure.com/sku-"
CLASS = "cloud.google.com/compute-class"


def judged(manifests, *fleet):
    """The verdict on the fleet's only host, and its reasons."""
    listed = manifests if isinstance(manifests, list) else [manifests]
    (only,) = fit(listed, fleet, expect=None).nodes().values()
    return only["verdict"], "\n".join(only["reasons"])


def gpus(count):
    return asking(**{GPU: count})


def selecting(key, value):
    return workload(nodeSelector={key: value})


def aws(*families, group="karpenter.k8s.aws", **spec):
    wanted = requirement(f"{group}/instance-family", "In", *families)
    return node_pool("p", wanted, group=group, **spec)


def azure(key, *values, **spec):
    return node_pool("p", requirement(SKU + key, "In", *values), group=AZURE, **spec)


def node_class(kind, **spec):
    return {"apiVersion": "example.com/v1", "kind": kind, "metadata": {"name": "p"}, "spec": spec}


def group(instance_type, **fields):
    return cluster_config({"name": "p", "instanceType": instance_type, **fields})


def compute_class(*priorities, name="p", **spec):
    return {
        "apiVersion": "cloud.google.com/v1",
        "kind": "ComputeClass",
        "metadata": {"name": name},
        "spec": {"priorities": list(priorities), "nodePoolAutoCreation": {"enabled": True}, **spec},
    }


def in_class(**gpu):
    return with_gpu(selecting(CLASS, "p"), clusterPlatform="gke", **gpu)


L4 = {"machineType": "g2-standard-24", "gpu": {"type": "nvidia-l4", "count": 2}}
RUNNING = {**aws("g6", replicas=2), "status": {"nodes": 2}}


@pytest.mark.parametrize(
    ("requirements", "others", "expected"),
    [
        ([requirement(f"{SKU}family", "In", "D")], [], "no"),
        ([requirement(TYPE, "In", "Standard_D4s_v5")], [], "no"),
        ([requirement(TYPE, "In", "p5.48xlarge")], [], "fits"),
        ([], [node_class("AKSNodeClass", gpu={"mode": "None"})], "unknown"),
        ([], [node_class("EC2NodeClass")], "fits"),
        ([], [], "unknown"),
    ],
)
def test_the_cloud_of_a_pool_that_only_names_its_class(requirements, others, expected):
    assert judged(gpus(8), node_pool("p", *requirements, group=None), *others)[0] == expected


@pytest.mark.parametrize("pod", [workload(), gpus(1), selecting("example.com/gpu", "a")])
def test_another_clouds_pool_is_unknown(pod):
    assert judged(pod, node_pool("p", group="karpenter.example.com"))[0] == "unknown"


@pytest.mark.parametrize(
    ("key", "value", "pool", "expected"),
    [
        (f"{AUTO}/compute-type", "auto", aws("g6", group=AUTO), "fits"),
        (f"{AUTO}/compute-type", "auto", aws("g6"), "no"),
        ("kubernetes.azure.com/mode", "user", azure("family", "N"), "fits"),
        ("kubernetes.azure.com/mode", "other", azure("family", "N"), "no"),
        ("kubernetes.azure.com/cluster", "mine", azure("family", "N"), "unknown"),
        ("kubernetes.azure.com/accelerator", "nvidia", azure("family", "N"), "no"),
        ("beta.kubernetes.io/arch", "amd64", aws("g6"), "fits"),
        ("beta.kubernetes.io/arch", "arm64", aws("g6"), "no"),
        ("beta.kubernetes.io/os", "linux", aws("g6"), "fits"),
        ("beta.kubernetes.io/instance-type", "g6.xlarge", group("g6.xlarge"), "fits"),
        ("karpenter.k8s.aws/ec2nodeclass", "p", aws("g6"), "fits"),
        ("nvidia.com/gpu.product", "NVIDIA-L4", aws("g6", replicas=2), "unknown"),
        ("nvidia.com/gpu.product", "NVIDIA-L4", RUNNING, "unknown"),
        ("nvidia.com/gpu.product", "Tesla-T4", RUNNING, "no"),
        ("karpenter.sh/capacity-type", "spot", RUNNING, "unknown"),
        ("karpenter.sh/capacity-type", "ON_DEMAND", aws("g6"), "no"),
        ("karpenter.sh/capacity-type", "on-demand", aws("g6"), "fits"),
        ("team", "a", group("g6.xlarge", preBootstrapCommands=["label team=a"]), "unknown"),
    ],
)
def test_selectors(key, value, pool, expected):
    assert judged(selecting(key, value), pool)[0] == expected


@pytest.mark.parametrize(
    ("count", "pool", "expected"),
    [
        (1, aws("g6", replicas=2), "unknown"),  # A feature gate decides.
        (1, RUNNING, "fits"),
        (4, RUNNING, "unknown"),  # Its nodes are not chosen for the pod.
        (1, aws("${FAMILY}"), "unknown"),
        (1, group("${TYPE}"), "unknown"),
        (1, {**cluster_config(), "karpenter": {"version": "1.8.0"}}, "unknown"),
        (1, {key: value for key, value in aws("g6").items() if key != "metadata"}, "fits"),
        (8, azure("family", "N"), "fits"),
        (8, azure("family", False), "fits"),  # As YAML reads an unquoted N.
        (9, azure("family", "N"), "no"),
        (1, azure("family", "D", "E"), "no"),
        (1, azure("series", "Ds_v5"), "no"),
        (4, azure("gpu-name", "T4"), "fits"),
        (5, azure("gpu-name", "T4"), "no"),
        (2, azure("name", "Standard_NC24ads_A100_v4"), "no"),
        (1, azure("name", "Standard_NC1_X900_v9"), "unknown"),
        (4, azure("gpu-name", "T4", limits={"cpu": 32}), "no"),
    ],
)
def test_gpu_counts(count, pool, expected):
    assert judged(gpus(count), pool)[0] == expected


def test_amd_fits_no_pool_for_certain():
    amd = with_gpu(vendor="amd")
    verdict, reasons = judged(amd, aws("g4ad", group=AUTO))
    assert (verdict, "Auto Mode has drivers for NVIDIA and Neuron" in reasons) == ("unknown", True)
    assert judged(amd, aws("g4ad"))[0] == "unknown"
    assert judged(amd, azure("family", "N"))[0] == "unknown"
    assert judged(amd, azure("family", "N"), node_class("AKSNodeClass"))[0] == "no"


@pytest.mark.parametrize("cloud", [AUTO, "karpenter.k8s.aws"])
def test_a_limit_is_the_reason_where_a_type_would_fit(cloud):
    pool = aws("g6", "g6f", group=cloud, limits={"cpu": 100, GPU: 5})
    verdict, reasons = judged(gpus(8), pool)
    assert verdict == "no"
    assert "is limited to 100 of cpu in all, and one g6.48xlarge has 192" in reasons
    assert "NodeOverlay" not in reasons


@pytest.mark.parametrize(
    ("resource", "count", "family", "is_advised"),
    [
        (GPU, 1, "g6f", True),
        (GPU, 2, "g6f", False),
        ("nvidia.com/mig-1g.5gb", 1, "p4d", True),
        ("nvidia.com/mig-1g.5gb", 1, "g6", False),
        ("google.com/tpu", 1, "g6", False),
    ],
)
def test_no_overlay_invents_devices(resource, count, family, is_advised):
    verdict, reasons = judged(asking(**{resource: count}), aws(family))
    assert (verdict, "NodeOverlay" in reasons) == ("no", is_advised)


def test_the_largest_type_is_quoted():
    assert "has 191450m, and the pod needs 500 of cpu" in judged(asking(cpu=500), aws("g6"))[1]
    assert "has 8, and the pod needs 9" in judged(gpus(9), aws("g6"))[1]


def ec2_disk(device, size, image="al2023", **spec):
    disks = [{"deviceName": device, "ebs": {"volumeSize": size}}]
    terms = [{"alias": f"{image}@latest"}]
    return node_class("EC2NodeClass", amiSelectorTerms=terms, blockDeviceMappings=disks, **spec)


@pytest.mark.parametrize(
    ("fleet", "expected"),
    [
        ([aws("g6")], "unknown"),
        ([aws("g6"), ec2_disk("/dev/xvda", "200Gi")], "fits"),
        ([aws("g6"), ec2_disk("/dev/xvda", "100Gi")], "no"),
        ([aws("g6"), ec2_disk("/dev/xvda", "200Gi", "bottlerocket")], "no"),
        ([aws("g6"), ec2_disk("/dev/xvdb", "200Gi", "bottlerocket")], "fits"),
        ([aws("g6"), ec2_disk("/dev/xvda", "20Gi", instanceStorePolicy="RAID0")], "fits"),
        ([aws("g6", group=AUTO), node_class("NodeClass")], "unknown"),
        (
            [aws("g6", group=AUTO), node_class("NodeClass", ephemeralStorage={"size": "1Ti"})],
            "fits",
        ),
        ([azure("family", "N"), node_class("AKSNodeClass", osDiskSizeGB=256)], "fits"),
        ([azure("family", "N"), node_class("AKSNodeClass", osDiskSizeGB=64)], "no"),
        ([group("g6.xlarge")], "no"),
        ([group("g6.xlarge", volumeSize=200)], "fits"),
        ([group("g6.xlarge", preBootstrapCommands=["setup-local-disks raid0"])], "unknown"),
    ],
)
def test_ephemeral_storage(fleet, expected):
    assert judged(asking(**{DISK: "100Gi"}), *fleet)[0] == expected


@pytest.mark.parametrize(
    ("fleet", "expected"),
    [
        ([group("p5.48xlarge", efaEnabled=True)], "fits"),
        ([group("p4d.24xlarge", efaEnabled=True)], "no"),
        ([group("p5.48xlarge")], "no"),
        ([group("c7gn.16xlarge", efaEnabled=True)], "unknown"),
        ([aws("p5")], "fits"),
        ([aws("p5"), node_class("EC2NodeClass", networkInterfaces=[{"interfaceType": "a"}])], "no"),
    ],
)
def test_efa(fleet, expected):
    assert judged(asking(**{EFA: 32}), *fleet)[0] == expected


@pytest.mark.parametrize("kubelet", [{"kubeReserved": {"memory": "4Gi"}}, {"maxPods": "vcpus * 8"}])
def test_kubelet_settings_move_what_is_left(kubelet):
    pool = node_pool("p", requirement(TYPE, "In", "g4dn.xlarge"))
    settings = node_class("EC2NodeClass", kubelet=kubelet)
    assert judged(asking(memory="14Gi"), pool, settings)[0] == "unknown"


@pytest.mark.parametrize(
    ("platform", "pool"),
    [
        ("eks", aws("g6")),
        ("eks", aws("g6", group=AUTO)),
        ("eks", group("g6.xlarge")),
        ("aks", azure("name", "Standard_NC4as_T4_v3")),
        ("gke", compute_class(L4, name="default")),
    ],
)
def test_models_and_memory(platform, pool):
    def verdict(**gpu):
        found, reasons = judged(with_gpu(clusterPlatform=platform, **gpu), pool)
        assert "after boot" not in reasons
        return found

    assert verdict(deviceModels=["l4", "t4"]) == verdict(deviceMemory="16Gi") == "fits"
    assert verdict(deviceModels=["h100-80gb"]) == verdict(deviceMemory="40Gi") == "no"


@pytest.mark.parametrize(
    ("count", "fleet", "expected"),
    [
        (2, compute_class(L4), "fits"),
        (4, compute_class(L4), "no"),
        (4, compute_class(L4, {"gpu": {"type": "nvidia-l4", "count": 4}}), "fits"),
        (4, compute_class({"gpu": L4["gpu"]}), "unknown"),
        (4, compute_class(L4, whenUnsatisfiable="ScaleUpAnyway"), "unknown"),
        (1, compute_class(L4, nodePoolAutoCreation=None), "unknown"),
        (1, compute_class(L4, name="other"), "no"),
        (1, compute_class({**L4, "spot": True}), "unknown"),
        (1, compute_class({**L4, "taints": [{"key": "a", "effect": "NoSchedule"}]}), "no"),
        (1, compute_class({"machineFamily": "n4"}), "no"),
        (1, compute_class({"machineFamily": "g2"}), "unknown"),
        (1, compute_class({"nodepools": ["mine"]}), "unknown"),
        (1, compute_class({"gpu": {"type": "${TYPE}", "count": "${COUNT}"}}), "unknown"),
        (1, compute_class({"tpu": {"type": "tpu-v6e-slice", "count": 4}}), "no"),
    ],
)
def test_compute_classes(count, fleet, expected):
    assert judged(in_class(count=count), fleet)[0] == expected


def test_a_size_whose_name_gives_no_model_is_still_no_other_model():
    static = {**azure("name", "Standard_NV12s_v3", replicas=1), "status": {"nodes": 1}}
    assert judged(with_gpu(deviceModels=["b200"]), static)[0] == "no"


def test_a_compute_class_serves_the_pods_that_select_it():
    verdict, reasons = judged(with_gpu(), compute_class(L4))
    assert (verdict, f"nodeSelector {CLASS}: p" in reasons) == ("unknown", True)
    assert judged(workload("DaemonSet"), compute_class({"machineFamily": "n4"}))[0] == "no"
    tpus = compute_class({"tpu": {"type": "tpu-v6e-slice", "count": 4}})
    assert judged(in_class(vendor="tpu", count=4, deviceModels=["v6e"]), tpus)[0] == "fits"


@pytest.mark.parametrize(
    "broken",
    [compute_class({"gpu": {"count": "two"}}), compute_class(L4, whenUnsatisfiable="Never")],
)
def test_a_misspelt_compute_class_is_refused(broken):
    assert fit_text([workload()], [broken], expect=2) == ""


@pytest.mark.parametrize(
    ("size", "runs"), [("Standard_NC24s_v3", True), ("Standard_NV12s_v3", False)]
)
def test_azure_linux_runs_only_on_some_sizes(size, runs):
    fleet = [azure("name", size), node_class("AKSNodeClass", imageFamily="AzureLinux")]
    assert (fit(with_gpu(), fleet, expect=None).verdicts()["p"] != "no") == runs


@pytest.mark.parametrize(
    ("rule", "expected"), [(L4, "no"), ({**L4, "location": {"zones": ["b"]}}, "fits")]
)
def test_a_prioritys_own_zones_replace_the_default_ones(rule, expected):
    fleet = compute_class(rule, priorityDefaults={"location": {"zones": ["a"]}})
    app = workload(nodeSelector={CLASS: "p", "topology.kubernetes.io/zone": "b"})
    assert judged(with_gpu(app, clusterPlatform="gke"), fleet)[0] == expected
