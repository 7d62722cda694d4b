"""Models and memory, judged by the real scheduler on nodes that are labelled in every scheme."""

import pytest

from chartgen import ChartgenError, render
from chartgen.files.yaml import dump
from chartgen.gpu.plan.narrowing import terms_with_and_without_models
from chartgen.settings.profiles import load_profiles
from tests.support.builders import parse, pod, python_outcome, terms, workload, write_files
from tests.support.cluster import node, resource_slice, runtime_class
from tests.support.control_plane import wait_for
from tests.support.tools import chartgen


def gfd(product, mib):
    labels = {"nvidia.com/gpu.product": product, "nvidia.com/gpu.memory": str(mib)}
    return {"nvidia.com/gpu.present": "true", **labels}


def aws(name, mib, prefix="karpenter.k8s.aws"):
    facts = {"manufacturer": "nvidia", "name": name, "memory": str(mib)}
    return {f"{prefix}/instance-gpu-{key}": value for key, value in facts.items()}


def azure(name, size, vendor="nvidia"):
    facts = {"manufacturer": vendor, "name": name}
    labels = {f"karpenter.azure.com/sku-gpu-{key}": value for key, value in facts.items()}
    return {"node.kubernetes.io/instance-type": f"Standard_{size}", **labels}


def gke(accelerator):
    return {"cloud.google.com/gke-accelerator": accelerator}


def amd(device_id):
    return {"amd.com/gpu.family": "AI", "amd.com/gpu.device-id": device_id}


# Each node's name starts with its model. The figures are those that real nodes report.
NODES = {
    "cpu": {},
    "t4.gfd": gfd("Tesla-T4", 15360),
    "t4.aws": aws("t4", 16384),
    "t4.gke": gke("nvidia-tesla-t4"),
    "t4.azure": azure("T4", "NC4as_T4_v3"),
    "l4.gfd": gfd("NVIDIA-L4", 23034),
    "l4.shared": gfd("NVIDIA-L4-SHARED", 23034),
    "l4.aws": aws("l4", 22888),
    "l4.gke": gke("nvidia-l4"),
    "l40s.gfd": gfd("NVIDIA-L40S", 46068),
    "a10g.auto-mode": aws("a10g", 22888, "eks.amazonaws.com"),
    "a100-40.gfd": gfd("A100-SXM4-40GB", 40536),
    "a100-40.aws": aws("a100", 40960),
    "a100-40.gke": gke("nvidia-tesla-a100"),
    "a100-80.gfd": gfd("NVIDIA-A100-SXM4-80GB", 81920),
    "a100-80.aws": aws("a100", 81920),
    "a100-80.gke": gke("nvidia-a100-80gb"),
    "a100-80.azure": azure("A100", "NC24ads_A100_v4"),
    "h100.gfd": gfd("NVIDIA-H100-80GB-HBM3", 81559),
    "h100.aws": aws("h100", 81920),
    "h100.gke": gke("nvidia-h100-mega-80gb"),
    "h200.gfd": gfd("NVIDIA-H200", 143771),
    "unlisted-48.gfd": gfd("NVIDIA-RTX-A6000", 49140),
    "mi210.amd": amd("740f"),
    "mi300x.amd": amd("74a1"),
    "mi300x.azure": azure("MI300X", "ND96isr_MI300X_v5", "amd"),
}
LARGE = "a100-80 h100 h200"
REQUESTS = [
    ({"deviceModels": ["L4", "a10g"]}, "l4 a10g"),
    ({"deviceModels": ["t4"]}, "t4"),
    ({"deviceModels": ["a100"]}, "a100-40 a100-80"),
    ({"deviceModels": ["a100-80gb"]}, "a100-80"),
    ({"deviceModels": ["a100-40gb", "h100"]}, "a100-40 h100"),
    ({"deviceModels": ["a100", "l4"], "deviceMemory": "48GB"}, "a100-80"),
    ({"deviceMemory": "80Gi"}, LARGE),
    ({"deviceMemory": "80GB"}, LARGE),
    ({"deviceMemory": "81GB"}, "h200"),
    ({"deviceMemory": "49152Mi"}, f"l40s unlisted-48 {LARGE}"),
    ({"deviceMemory": "24Gi"}, f"l4 a10g a100-40 l40s unlisted-48 {LARGE}"),
    ({"vendor": "amd", "deviceModels": ["mi300x"]}, "mi300x"),
    ({"vendor": "amd", "deviceMemory": "64GB"}, "mi210 mi300x"),
]


def of_models(models, nodes=NODES):
    return sorted(name for name in nodes if name.partition(".")[0] in models.split())


def pinned_pod(name, node_name):
    return workload("Pod", name, nodeSelector={"kubernetes.io/hostname": node_name})


def landings(cluster, nodes, gpu):
    """Ask the scheduler for one pod on each node, and list the nodes that get theirs."""
    pods = [pinned_pod(f"pod-{number}", name) for number, name in enumerate(nodes)]
    gpu = {**gpu, "targets": [{"match": "*"}]}
    cluster.create(*python_outcome(pods, {"gpu": {**gpu, "projectOpenclIcd": False}}))
    return sorted(filter(None, cluster.scheduled(len(nodes)).values()))


@pytest.mark.parametrize(("gpu", "models"), REQUESTS, ids=str)
def test_a_request_lands_on_just_the_right_nodes(cluster, engines, gpu, models):
    engines.render(workload(), **gpu)
    devices = {"nvidia.com/gpu": "1", "amd.com/gpu": "1"}
    cluster.create(runtime_class(), *(node(name, NODES[name], **devices) for name in NODES))
    assert landings(cluster, NODES, gpu) == of_models(models)


SLICES = {
    "t4.dra": ("gpu.nvidia.com", "Tesla T4", "15Gi"),
    "l4.dra": ("gpu.nvidia.com", "NVIDIA L4", "23034Mi"),
    "a100-40.dra": ("gpu.nvidia.com", "NVIDIA A100-SXM4-40GB", "40Gi"),
    "h100.dra": ("gpu.nvidia.com", "NVIDIA H100 80GB HBM3", "81559Mi"),
    "mi300x.dra": ("gpu.amd.com", "AMD_Instinct_MI300X_OAM", "196592Mi"),
}


@pytest.mark.parametrize(("gpu", "models"), [REQUESTS[n] for n in (0, 4, 6, 10, 11, 12)], ids=str)
def test_under_dra_the_claim_finds_the_right_devices(cluster, engines, gpu, models):
    result = engines.render(workload(), access="dra", **gpu)
    assert terms(result.one("Deployment")) is None
    for driver in ("gpu.nvidia.com", "gpu.amd.com"):
        spec = {"selectors": [{"cel": {"expression": f"device.driver == '{driver}'"}}]}
        device_class = {"apiVersion": "resource.k8s.io/v1", "kind": "DeviceClass", "spec": spec}
        cluster.create({**device_class, "metadata": {"name": driver}})
    for name, (driver, product, memory) in SLICES.items():
        facts = {"attributes": {"productName": {"string": product}}}
        facts["capacity"] = {"memory": {"value": memory}}
        cluster.create(node(name), resource_slice(name, 1, driver, **facts))
    expected = of_models(models, SLICES)
    landings(cluster, SLICES, {**gpu, "access": "dra"})
    # A pod is first refused while its claim is being made, so wait for the final state.
    wait_for(lambda: sorted(filter(None, cluster.scheduled(5).values())) == expected, expected, 30)


@pytest.mark.parametrize(
    ("gpu", "by_vendor"),
    [
        ({"deviceModels": ["a100-80gb", "l4"]}, {"nvidia": "a100-80 l4"}),
        ({"deviceMemory": "80Gi"}, {"nvidia": LARGE}),
        (
            {"vendor": ["nvidia", "amd"], "deviceModels": ["t4", "mi300x"]},
            {"nvidia": "t4", "amd": "mi300x"},
        ),
        (
            {
                "targets": [
                    {"match": "*", "nodeSelector": {"nvidia.com/gpu.product": "NVIDIA-H200"}}
                ]
            },
            {"nvidia": "h200"},
        ),
        (
            {"vendor": "custom", "targets": [{"match": "*", "nodeSelector": amd("740f")}]},
            {"custom": "mi210"},
        ),
    ],
    ids=str,
)
def test_a_narrowed_daemonset_leaves_one_pod_on_every_node(cluster, engines, gpu, by_vendor):
    objects = engines.render(workload("DaemonSet"), **gpu).objects
    cluster.create(runtime_class(), *(node(name, NODES[name]) for name in NODES), *objects)
    expected = dict.fromkeys(NODES, "plain")
    expected |= {name: vendor for vendor, models in by_vendor.items() for name in of_models(models)}

    def pods():
        found = (
            (
                each["spec"].get("nodeName", ""),
                each["metadata"]["labels"].get("chartgen/gpu-vendor", "plain"),
            )
            for each in cluster.pods()
        )
        return sorted(found)

    wait_for(lambda: pods() == sorted(expected.items()), "one pod on every node", 60)

    def statuses():
        found = [each["status"] for each in cluster.list("DaemonSet")]
        return all(each.get("observedGeneration") for each in found) and found

    desired = (each["desiredNumberScheduled"] for each in wait_for(statuses, "the controller"))
    assert sum(desired) == len(NODES)


@pytest.mark.parametrize(
    ("gpu", "code", "words"),
    [
        ({"deviceModels": ["h10"]}, "unknown-model", "Did you mean h100-80gb or h100-nvl?"),
        ({"deviceModels": ["MI300X"]}, "unknown-model", "It is a model of amd."),
        ({"vendor": "intel", "deviceModels": ["l4"]}, "unknown-model", "not a GPU model of intel"),
        ({"deviceMemory": 80}, "invalid-size", "such as 24Gi or 80Gi"),
        ({"deviceMemory": 0}, "invalid-size", "gpu.deviceMemory"),
        ({"deviceMemory": "80Ti"}, "invalid-size", "gpu.deviceMemory"),
        ({"deviceMemory": "500Gi"}, "no-such-device", "b200 (180GB)"),
        ({"deviceModels": ["l4"], "deviceMemory": "80Gi"}, "no-such-device", "are: l4 (24GB)."),
        ({"vendor": "intel", "deviceMemory": "8Gi"}, "no-such-device", "gpu.intel.models"),
        ({"sharedMemory": 8}, "invalid-size", "such as 512Mi or 8Gi"),
        ({"sharedMemory": "8GB"}, "invalid-size", "gpu.sharedMemory"),
    ],
)
def test_bad_values_get_the_right_choices(engines, gpu, code, words):
    assert engines.error(workload(), **gpu) == code
    with pytest.raises(ChartgenError) as raised:
        render([workload()], {"gpu": gpu})
    assert words in str(raised.value)


def keys_of(manifest):
    return {each["key"] for term in terms(manifest) for each in term["matchExpressions"]}


def test_a_cloud_leaves_out_the_other_clouds_labels(engines):
    on_gke = engines.render(workload(), clusterPlatform="gke", deviceModels=["l4"])
    assert keys_of(on_gke.one("Deployment")) == {*gke(""), "nvidia.com/gpu.product"}


def test_a_target_has_its_own_models_and_can_clear_them(engines):
    targets = [{"match": "*/a", "deviceModels": ["t4"]}, {"match": "*/b", "deviceModels": []}]
    result = engines.render(
        workload(name="a"), workload(name="b"), deviceModels=["l4"], targets=targets
    )
    assert "Tesla-T4" in str(terms(result.one("Deployment", "a")))
    assert "affinity" not in pod(result.one("Deployment", "b"))


def test_a_user_adds_a_model_to_the_catalogue(engines):
    own = {"models": {"rtx-4090": {"memory": 24, "product": ["NVIDIA-GeForce-RTX-4090"]}}}
    result = engines.render(workload(), deviceModels=["rtx-4090", "l4"], nvidia=own)
    assert all(each in str(result.objects) for each in ("GeForce-RTX-4090", "NVIDIA-L4"))


def test_a_user_removes_a_model_from_the_catalogue(engines):
    own = {"models": {"l4": None}}
    assert engines.error(workload(), deviceModels=["l4"], nvidia=own) == "unknown-model"


@pytest.mark.parametrize("wish", [{"deviceModels": ["h200"]}, {"deviceMemory": "141GB"}], ids=str)
def test_a_wish_in_a_target_alone_finds_the_catalogue(engines, wish):
    result = engines.render(workload(), targets=[{"match": "*", **wish}])
    assert "nvidia-h200-141gb" in str(terms(result.one("Deployment")))


def test_memory_leaves_out_a_model_that_is_only_a_little_smaller(engines):
    own = {"models": {"almost": {"memory": 78}}}
    changed = engines.render(workload(), deviceMemory="80Gi", nvidia=own).one("Deployment")
    above = {"key": "nvidia.com/gpu.memory", "operator": "Gt", "values": [str(78 * 1024)]}
    assert {"matchExpressions": [above]} in terms(changed)


def test_the_flags_are_the_settings(tmp_path):
    flags = ("--model", "a100", "--model", "h100", "--memory", "80GB", "--shm", "8Gi")
    gpu = {"deviceModels": ["a100", "h100"], "deviceMemory": "80GB", "sharedMemory": "8Gi"}
    manifest = write_files(tmp_path, {"a.yaml": dump(workload())}) / "a.yaml"
    assert parse(chartgen("render", manifest, *flags).out) == python_outcome(
        [workload()], {"gpu": gpu}
    )


@pytest.mark.slow
def test_every_model_in_the_catalogue_can_be_asked_for():
    catalogue = [(v, m) for v, p in load_profiles().items() for m in p.data.get("models", ())]
    assert sum(vendor in ("nvidia", "amd") for vendor, _ in catalogue) >= 20
    for vendor, model in catalogue:
        objects = python_outcome([workload()], {"gpu": {"vendor": vendor, "deviceModels": [model]}})
        assert terms(objects[-1]), model


def test_a_node_at_the_bound_of_memory_is_among_the_others():
    enough = {"key": "memory", "operator": "Gt", "values": ["40960"]}
    _, others = terms_with_and_without_models([[enough]])
    assert [{"key": "memory", "operator": "Lt", "values": ["40961"]}] in others
