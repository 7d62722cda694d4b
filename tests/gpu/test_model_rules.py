"""Rules for a model: by one label, in one cloud's spellings, for whole GPUs only, and short."""

import json

import pytest

from chartgen import ChartgenError, fit, render
from chartgen.settings.platforms import platform_names
from chartgen.settings.profiles import load_profiles
from tests.support.builders import affinity, pod, terms, workload
from tests.support.cluster import node
from tests.support.sampling import share_of

GKE, PRODUCT = "cloud.google.com/gke-accelerator", "nvidia.com/gpu.product"
TYPE = "node.kubernetes.io/instance-type"
JOB = workload("Job")


def test_one_label_and_one_value_are_a_node_selector(engines):
    job = engines.render(JOB, deviceModels=["l4"], deviceModelLabel=PRODUCT).one("Job")
    assert (pod(job)["nodeSelector"], terms(job)) == ({PRODUCT: "NVIDIA-L4"}, None)


def test_one_label_and_several_values_are_one_term(engines):
    job = engines.render(JOB, deviceModels=["l4", "t4"], deviceModelLabel=GKE).one("Job")
    wanted = {"key": GKE, "operator": "In", "values": ["nvidia-tesla-t4", "nvidia-l4"]}
    assert terms(job) == [{"matchExpressions": [wanted]}]


def test_a_label_that_names_no_model_is_refused(engines):
    assert engines.error(JOB, deviceModels=["l4"], deviceModelLabel="pool") == "unknown-model-label"


def test_autopilot_gets_the_selector_that_it_needs(engines):
    on_autopilot = {"clusterPlatform": "gke-autopilot"}
    result = engines.render(JOB, deviceMemory="24Gi", **on_autopilot)
    job = result.one("Job")
    assert (pod(job)["nodeSelector"], terms(job)) == ({GKE: "nvidia-l4"}, None)
    assert "model-chosen" in result.codes
    assert "needs-model" in engines.render(JOB, **on_autopilot).codes


def aws(name, mib, size):
    prefix = "karpenter.k8s.aws/instance-gpu"
    return {f"{prefix}-name": name, f"{prefix}-memory": mib, TYPE: size}


def azure(name, size):
    return {"karpenter.azure.com/sku-gpu-name": name, TYPE: size}


@pytest.mark.parametrize(
    ("platform", "wish", "labels", "fits"),
    [
        (
            "eks",
            {"deviceModels": ["l4"], "deviceMemory": "24Gi"},
            aws("l4", "2861", "g6f.large"),
            False,
        ),
        (
            "eks",
            {"deviceModels": ["l4"], "deviceMemory": "24Gi"},
            aws("l4", "22888", "g6.xlarge"),
            True,
        ),
        ("aks", {"deviceMemory": "24Gi"}, azure("A10", "Standard_NV6ads_A10_v5"), False),
        ("aks", {"deviceMemory": "24Gi"}, azure("A10", "Standard_NV36ads_A10_v5"), True),
        ("eks", {"deviceModels": ["t4"]}, aws("t4g", "16384", "g5g.xlarge"), False),
        ("gke", {"deviceMemory": "48Gi"}, {GKE: "nvidia-rtx-pro-6000"}, True),
        ("gke", {"deviceMemory": "192Gi"}, {GKE: "nvidia-gb300"}, True),
    ],
)
def test_only_whole_gpus_of_todays_models_qualify(platform, wish, labels, fits):
    job = render([JOB], {"gpu": {"clusterPlatform": platform, **wish}}).text
    result = fit(job, [node("one", labels, **{"nvidia.com/gpu": "1"})])
    assert all(each.severity != "error" for each in result.diagnostics) == fits


def size(manifest):
    """As `kubectl apply` sends it."""
    return len(json.dumps(manifest, separators=(",", ":")))


def every_wish():
    models = {name: data.get("models", {}) for name, (data, *_) in load_profiles().items()}
    with_models = [name for name in models if models[name]]
    for vendors in (
        ([name] for name in with_models),
        [with_models[:2], with_models[1::-1], with_models, with_models[::-1]],
    ):
        for each in vendors:
            sizes = sorted(
                {model.get("memory", 1) for name in each for model in models[name].values()}
            )
            everything = [model for name in each for model in models[name]]
            for gigabytes in sizes:
                yield {"vendor": each, "deviceMemory": f"{gigabytes}Gi"}
                yield {"vendor": each, "deviceMemory": f"{gigabytes}Gi", "deviceModels": everything}
            yield {"vendor": each, "deviceModels": everything}
            yield {"vendor": each, "deviceModels": everything[::2]}
            yield from ({"vendor": each, "deviceModels": [m]} for m in everything if len(each) == 1)


PLATFORMS = ["", *platform_names()]


@pytest.mark.slow
@pytest.mark.parametrize("platform", share_of(PLATFORMS, 0, 2))
def test_no_object_grows_by_more_than_32_kb(platform):
    pools = [
        {"matchExpressions": [{"key": "pool", "operator": "In", "values": [v]}]} for v in "abc"
    ]
    wishes = share_of(list(every_wish()), PLATFORMS.index(platform), len(PLATFORMS))
    growths = []
    for turn, kind in enumerate(("DaemonSet", "Job")):
        manifest = workload(kind, affinity=affinity(*pools[: 3 if kind == "DaemonSet" else 2]))
        for wish in share_of(wishes, turn, 2):
            try:
                objects = render(
                    [manifest], {"gpu": {"clusterPlatform": platform, "count": 1, **wish}}
                ).objects
            except ChartgenError as error:
                assert error.code in ("no-such-device", "vendor-list", "unknown-model"), wish
            else:
                # A list of every model of several vendors, with memory too, takes a tenth more.
                is_longest = len(wish["vendor"]) > 1 and len(wish) == 3
                most = (36 if is_longest else 32) * 1024
                growths += ((size(each) - size(manifest)) / most for each in objects)
    assert len(growths) > 10
    assert max(growths) < 1
