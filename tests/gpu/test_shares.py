"""A part of a device, by each method, in both engines."""

import pytest

from chartgen import ChartgenError, render
from chartgen.files.yaml import dump_all
from chartgen.settings.platforms import platform_names
from tests.support.builders import main_container, pod, terms, workload
from tests.support.sampling import share_of

GPU = "nvidia.com/gpu"
JOB = workload("Job")
GKE = "cloud.google.com/gke-"


def limits_of(manifest):
    return main_container(manifest).get("resources", {}).get("limits")


def claimed(result):
    return result.one("ResourceClaimTemplate")["spec"]["spec"]["devices"]


def share(engines, text, method="", manifest=JOB, **gpu):
    return engines.render(manifest, deviceShare=text, sharingMethod=method, **gpu)


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("text", "method", "platform", "limits", "fields"),
    [
        ("1g.10gb", "", "eks", {"nvidia.com/mig-1g.10gb": 1}, {}),
        ("1g.10gb", "", "gke", {GPU: 1}, {"nodeSelector": {f"{GKE}gpu-partition-size": "1g.10gb"}}),
        (
            "",
            "time-slicing",
            "eks",
            {GPU: 1},
            {"nodeSelector": {f"{GPU}.sharing-strategy": "time-slicing"}},
        ),
        (
            0.25,
            "mps",
            "aks",
            {GPU: 1},
            {"nodeSelector": {f"{GPU}.sharing-strategy": "mps", f"{GPU}.replicas": "4"}},
        ),
        (
            "0.33",
            "mps",
            "gke",
            {GPU: 1},
            {
                "hostIPC": True,
                "nodeSelector": {
                    f"{GKE}gpu-sharing-strategy": "mps",
                    f"{GKE}max-shared-clients-per-gpu": "3",
                },
            },
        ),
        ("7.5Gi", "hami", "eks", {GPU: 1, f"{GPU}mem": 7680}, {}),
        ("0.125", "hami", "eks", {GPU: 1, f"{GPU}mem-percentage": 13}, {}),
        ("2g.20gb", "hami", "eks", {GPU: 1, f"{GPU}mem": 20480}, {}),
        (
            "500Mi",
            "volcano",
            "eks",
            {"volcano.sh/vgpu-number": 1, "volcano.sh/vgpu-memory": 500},
            {"schedulerName": "volcano"},
        ),
        ("0.5", "kai", "eks", None, {"schedulerName": "kai-scheduler"}),
    ],
)
def test_each_method_has_its_own_fields(engines, text, method, platform, limits, fields):
    job = share(engines, text, method, clusterPlatform=platform).one("Job")
    assert limits_of(job) == limits
    assert {
        k: v for k, v in pod(job).items() if k in ("nodeSelector", "hostIPC", "schedulerName")
    } == fields


def test_kai_names_a_container_that_is_not_the_first(engines):
    job = workload("Job")
    pod(job)["containers"].append({"name": "second", "image": "a:1"})
    result = share(engines, "2Gi", "kai", job, targets=[{"match": "*", "containers": ["second"]}])
    wanted = {"gpu-memory": "2048", "gpu-fraction-container-name": "second"}
    assert result.one("Job")["spec"]["template"]["metadata"]["annotations"] == wanted


def test_a_fraction_is_rounded_up_to_at_most_the_whole_device(engines):
    for fraction, percent in (("0.001", 1), ("0.5", 50), ("0.99", 99), ("0.9999", 100)):
        job = share(engines, fraction, "hami").one("Job")
        assert limits_of(job) == {GPU: 1, f"{GPU}mem-percentage": percent}


def test_the_single_strategy_selects_the_products_that_have_the_slice(engines):
    job = share(engines, "1g.20gb", "mig-single").one("Job")
    boards = ("A100-SXM4-80GB", "A100-80GB-PCIe", "H100-80GB-HBM3", "H100-PCIe")
    products = [f"NVIDIA-{each}-MIG-1g.20gb" for each in boards]
    assert terms(job) == [
        {"matchExpressions": [{"key": f"{GPU}.product", "operator": "In", "values": products}]}
    ]
    assert limits_of(job) == {GPU: 1}


def test_memory_is_rounded_up_to_a_slice_of_the_model(engines):
    job = share(engines, "20Gi", "mig", deviceModels=["h200"]).one("Job")
    assert limits_of(job) == {"nvidia.com/mig-1g.35gb": 1}


def test_a_family_is_narrowed_to_the_models_with_the_slice(engines):
    job = share(engines, "2g.20gb", deviceModels=["a100"], clusterPlatform="gke-autopilot").one(
        "Job"
    )
    assert pod(job)["nodeSelector"][f"{GKE}accelerator"] == "nvidia-a100-80gb"


def test_under_dra_a_share_is_a_part_of_the_claim(engines):
    def request(*words):
        return claimed(share(engines, *words, access="dra", clusterPlatform="gke"))

    mig = request("1g.10gb")["requests"][0]["exactly"]
    assert mig["deviceClassName"] == "mig.nvidia.com"
    assert mig["selectors"][0]["cel"]["expression"].endswith("profile == '1g.10gb'")
    assert request("4Gi")["requests"][0]["exactly"]["capacity"] == {
        "requests": {"memory": "4096Mi"}
    }
    sharing = request("0.5", "mps")["config"][0]["opaque"]["parameters"]["sharing"]
    assert sharing == {"strategy": "MPS", "mpsConfig": {"defaultActiveThreadPercentage": 50}}


def test_memory_admits_slices_whose_size_no_model_has(engines):
    nvidia = {"deviceClassName": "mig.nvidia.com"}
    assert "7520Mi" in str(
        claimed(engines.render(JOB, access="dra", deviceMemory="8Gi", nvidia=nvidia))
    )


def test_a_daemonset_reserves_its_share(engines):
    result = share(engines, "1g.10gb", manifest=workload("DaemonSet"))
    assert limits_of(result.one("DaemonSet", "app-nvidia")) == {"nvidia.com/mig-1g.10gb": 1}


def test_a_pods_own_device_stays_unless_the_method_adds_to_it(engines):
    own = workload("Job", container={"resources": {"limits": {GPU: 2}}})
    result = share(engines, "1g.10gb", manifest=own)
    assert (limits_of(result.one("Job")), "own-device-request" in result.codes) == ({GPU: 2}, True)
    assert limits_of(share(engines, "1Gi", "hami", own).one("Job")) == {GPU: 2, f"{GPU}mem": 1024}


@pytest.mark.parametrize(
    ("gpu", "code", "possible"),
    [
        ({"deviceShare": "half"}, "invalid-share", "0.5"),
        ({"deviceShare": 1}, "invalid-share", "0.5"),
        ({"deviceShare": "1.0"}, "invalid-share", "0.5"),
        ({"deviceShare": "0Gi"}, "invalid-share", "10Gi"),
        ({"deviceShare": "0.5"}, "no-such-sharing", "hami, kai"),
        ({"deviceShare": "4Gi"}, "no-such-sharing", "hami, kai"),
        ({"sharingMethod": "hammy"}, "no-such-sharing", "hami, kai"),
        ({"sharingMethod": "gke-mps", "clusterPlatform": "eks"}, "no-such-sharing", "are: hami"),
        ({"deviceShare": "1g.10gb", "vendor": "amd"}, "no-such-sharing", "none"),
        ({"deviceShare": "0.5", "sharingMethod": "mig"}, "share-not-possible", "a slice"),
        ({"deviceShare": "0.4", "sharingMethod": "mps"}, "share-not-possible", "equal parts"),
        ({"sharingMethod": "hami"}, "share-not-possible", "memory"),
        ({"deviceShare": "1g.5gb", "deviceModels": ["h200"]}, "no-such-slice", "h200 has 1g.18gb"),
        ({"deviceShare": "1g.5gb", "deviceModels": ["l4"]}, "no-such-slice", "none"),
        ({"deviceShare": "9Gi", "sharingMethod": "mig"}, "no-such-slice", "a30 has"),
        ({"deviceShare": "1g.5gb", "deviceModels": ["a100", "a1000"]}, "unknown-model", "a100"),
        ({"sharingMethod": "mps", "count": 2}, "share-with-count", "allows at most 1"),
        ({"deviceShare": "1g.5gb", "access": "host"}, "host-with-share", "devicePlugin"),
    ],
)
def test_an_impossible_share_lists_what_is_possible(engines, gpu, code, possible):
    assert engines.error(JOB, **gpu) == code
    with pytest.raises(ChartgenError, match=possible):
        render([JOB], {"gpu": gpu})


METHODS = ("", "mig", "mig-single", "time-slicing", "mps", "hami", "kai", "volcano")
PLATFORMS = ["", *platform_names()]


@pytest.mark.slow
def test_the_engines_agree_on_every_platform(engines):
    """The platforms share half of the cases."""
    shares = [
        {"deviceShare": s, "sharingMethod": m}
        for m in METHODS
        for s in ("", "1g.10gb", "9Gi", 0.25)
    ]
    networks = [
        {"fastNetwork": name, "count": count, "queueName": "team"}
        for name in ("auto", "none", "efa", "gke-rdma", "infiniband")
        for count in (1, 8)
    ]
    cases = [
        {"access": access, "deviceModels": models, **each}
        for each in (*shares, *networks)
        for access, models in (("auto", []), ("auto", ["h100-80gb"]), ("dra", ["h200", "a100"]))
    ]
    batch = []
    for number, platform in enumerate(PLATFORMS):
        own = share_of(cases, number, 2 * len(PLATFORMS))
        own = [{"clusterPlatform": platform, **each} for each in own]
        assert any(not isinstance(engines.python(JOB, **each), str) for each in own), platform
        batch += own
    assert "objects" in engines.check_batch(dump_all([JOB]), batch, engines.helms[-1])


@pytest.mark.mostly_slow
@pytest.mark.parametrize("method", METHODS[1:])
def test_a_second_rendering_passes_a_share_through(engines, method):
    text = {"mig": "1g.10gb", "mig-single": "1g.10gb"}.get(method, "0.5")
    first = share(engines, text, method)
    again = engines.python(*first.objects, deviceShare=text, sharingMethod=method)
    assert again.objects == first.objects
    assert again.codes == {"passed-through", "runtime-class-not-created"}


def test_remove_takes_out_what_a_method_of_ones_own_added():
    method = {
        "takes": ["percent"],
        "limits": {"example.com/part": "{#percent}"},
        "env": [{"name": "PART", "value": "{percent}"}],
        "volumes": [{"name": "pipes", "emptyDir": {}}],
        "volumeMounts": [{"name": "pipes", "mountPath": "/pipes"}],
    }
    own = {"nvidia": {"sharingMethods": {"own": method}}}
    values = {"gpu": {**own, "sharingMethod": "own", "deviceShare": "0.5"}}
    shared = render(dump_all([JOB]), values).text
    assert "name: PART" in shared and "mountPath: /pipes" in shared
    assert render(shared, {"gpu": own}, remove=True).objects == [JOB]
