"""DRA, hugepages, images and the documented recipes."""

import pytest

from chartgen.files.yaml import dump_all, load_map
from tests.support.builders import find, main_container, parse, pod, python_outcome, workload
from tests.support.cluster import node, resource_slice
from tests.support.tools import EXAMPLES, chartgen

DRA = "resource.k8s.io/v1"


def test_dra_gives_each_container_a_claim_and_no_limit_or_class(engines):
    manifest = workload(containers=[{"name": "a"}, {"name": "b"}])
    targets = [{"match": "*", "containers": ["a", "b"]}]
    result = engines.render(
        manifest, access="dra", count=2, targets=targets, createRuntimeClass=True
    )
    spec, template = pod(result.one("Deployment")), result.one("ResourceClaimTemplate")
    assert [each["resources"] for each in spec["containers"]] == [
        {"claims": [{"name": "chartgen-gpu"}]},
        {"claims": [{"name": "chartgen-gpu-2"}]},
    ]
    assert {c["resourceClaimTemplateName"] for c in spec["resourceClaims"]} == {
        template["metadata"]["name"]
    }
    assert template["spec"]["spec"]["devices"]["requests"][0]["exactly"]["count"] == 2
    assert "runtimeClassName" not in spec and not result.names("RuntimeClass")


def test_the_claim_templates_name_changes_with_its_spec(engines):
    variants = ({}, {"count": 2}, {"nvidia": {"deviceClassName": "mig.nvidia.com"}})
    results = (engines.render(workload(), access="dra", **each) for each in variants)
    assert len({result.names("ResourceClaimTemplate")[0] for result in results}) == 3


def test_a_dra_pod_goes_where_the_devices_are_and_count_can_change(cluster, engines):
    device_class = {
        "apiVersion": DRA,
        "kind": "DeviceClass",
        "metadata": {"name": "gpu.nvidia.com"},
    }
    cluster.create(node("cpu"), node("small"), node("big"), {**device_class, "spec": {}})
    for count, where in ((1, "small"), (4, "big")):
        cluster.create(resource_slice(where, count))
        gpu = {"enabled": True, "access": "dra", "count": count}
        values = {"gpu": gpu, "manifests": dump_all([workload()])}
        cluster.helm("helm4")("upgrade", "--install", "app", engines.chart, values=values)
        cluster.wait_for_nodes([where])
    assert len(cluster.list("ResourceClaimTemplate")) == 1


def test_a_gaudi_pod_needs_both_cards_and_hugepages(cluster):
    cards, pages = {"habana.ai/gaudi": "8"}, {"hugepages-2Mi": "21000Mi"}
    cluster.create(node("cards", **cards), node("pages", **pages))
    cluster.create(*python_outcome([workload("Pod")], {"gpu": {"vendor": "gaudi"}}))
    assert cluster.scheduled(1) == {"app": None}
    cluster.create(node("both", **cards, **pages))
    cluster.wait_for_nodes(["both"])


def test_profile_resources_yield_to_the_containers_own(engines):
    manifest = workload(container={"resources": {"requests": {"memory": "64Gi"}}})
    assert main_container(engines.render(manifest, vendor="gaudi").one("Deployment"))[
        "resources"
    ] == {
        "requests": {"memory": "64Gi"},
        "limits": {"habana.ai/gaudi": 1, "hugepages-2Mi": "4400Mi"},
    }
    host = engines.render(workload(), vendor="gaudi", access="host")
    assert "resources" not in main_container(host.one("Deployment"))


@pytest.mark.parametrize(
    ("profile", "code"),
    [
        ({"resources": {"limits": {"memory": None}}}, "hugepages-need-memory"),
        ({"resources": {"requests": {"hugepages-2Mi": "2Gi"}}}, "invalid-resources"),
        ({"resources": {"requests": {"example.com/nic": 1}}}, "invalid-resources"),
        ({"resources": {"limits": {"example.com/nic": 0.5}}}, "invalid-values"),
        ({"resources": {"limits": {"example.com/nic": "500m"}}}, "invalid-values"),
        ({"resources": {"limits": {"memroy": "1Gi"}}}, "invalid-values"),
        ({"resources": {"limits": {"memory": "1GB"}}}, "invalid-values"),
        ({"resourceName": "gpu"}, "invalid-values"),
        ({"resourceName": "kubernetes.io/gpu"}, "invalid-values"),
    ],
)
def test_kubernetes_rules_for_resources(engines, profile, code):
    assert engines.python(workload(), vendor="gaudi", gaudi=profile) == code


@pytest.mark.parametrize(
    "own",
    [
        *({"limits": {"habana.ai/gaudi": each}} for each in (0.5, -0.5, -1, "abc", True)),
        {"limits": {"habana.ai/gaudi": 2}, "requests": {"habana.ai/gaudi": 1}},
        {"requests": {"hugepages-2Mi": "1Gi"}},
    ],
)
def test_the_rules_hold_for_the_containers_own_resources_too(engines, own):
    manifest = workload(container={"resources": own})
    assert engines.python(manifest, vendor="gaudi") == "invalid-resources"


def test_cpu_is_enough_beside_hugepages(engines):
    resources = {"limits": {"hugepages-2Mi": "1Gi", "cpu": 1}}
    changed = engines.render(workload(), nvidia={"resources": resources}).one("Deployment")
    assert main_container(changed)["resources"]["limits"].items() >= resources["limits"].items()


def test_equal_quantities_may_be_spelt_differently(engines):
    resources = {"limits": {"hugepages-2Mi": "1Gi"}, "requests": {"hugepages-2Mi": "1024Mi"}}
    result = engines.render(workload(), vendor="gaudi", gaudi={"resources": resources})
    assert (
        main_container(result.one("Deployment"))["resources"]["requests"] == resources["requests"]
    )


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("image", "profile", "target", "expected"),
    [
        ("app:1.2", {"imageTagSuffix": "-rocm"}, {}, "app:1.2-rocm"),
        ("app:1.2-rocm", {"imageTagSuffix": "-rocm"}, {}, "app:1.2-rocm"),
        ("host:5000/app", {"imageTagSuffix": "-rocm"}, {}, "host:5000/app:latest-rocm"),
        ("host:5000/app:2", {"imageTagSuffix": "-rocm"}, {}, "host:5000/app:2-rocm"),
        ("app@sha256:0", {"image": "rocm:6", "imageTagSuffix": "-a"}, {}, "rocm:6-a"),
        ("app:1", {"image": "rocm:6", "imageTagSuffix": "-a"}, {"image": "own:1"}, "own:1"),
        ("app:1", {"imageTagSuffix": "-a"}, {"imageTagSuffix": "-b"}, "app:1-b"),
        ("app:1", {"imageTagSuffix": "-a"}, {"imageTagSuffix": ""}, "app:1"),
    ],
)
def test_images(engines, image, profile, target, expected):
    manifest = workload(container={"image": image})
    result = engines.render(manifest, vendor="amd", amd=profile, targets=[{"match": "*", **target}])
    assert main_container(result.one("Deployment"))["image"] == expected


def test_a_suffix_cannot_change_a_digest(engines):
    manifest = workload(container={"image": "app:1@sha256:0"})
    assert engines.error(manifest, nvidia={"imageTagSuffix": "-cuda"}) == "image-has-no-tag"


def test_a_target_adds_a_node_selector_and_tolerations(engines):
    target = {
        "match": "*",
        "nodeSelector": {"pool": "ml", "zone": "b"},
        "tolerations": [{"key": "ml"}],
    }
    spec = pod(
        engines.render(workload(nodeSelector={"zone": "a"}), targets=[target]).one("Deployment")
    )
    assert spec["nodeSelector"] == {"zone": "a", "pool": "ml"}
    assert [each["key"] for each in spec["tolerations"]] == ["nvidia.com/gpu", "ml"]


RECIPES = {
    "mig": {"nvidia.com/mig-1g.5gb": 1},
    "time-slicing": {"nvidia.com/gpu.shared": 1},
    "intel-xe": {"gpu.intel.com/xe": 1},
    "windows-directx": {"microsoft.com/directx": 1},
    "nri": None,
}


@pytest.mark.parametrize(
    "path", sorted((EXAMPLES / "recipes").iterdir()), ids=lambda path: path.stem
)
def test_recipes(engines, cluster, path):
    result = engines.render(workload(), **load_map(path.read_text(), path.name)["gpu"])
    changed = result.one("Deployment")
    assert main_container(changed).get("resources", {}).get("limits") == RECIPES[path.stem]
    assert ("runtimeClassName" in pod(changed)) == (path.stem in ("mig", "time-slicing"))
    assert "windows-pod" not in result.codes
    cluster.create(*result.objects, dry_run=True)


def test_a_users_vendor_is_one_file_in_every_command(tmp_path, newest_helm):
    own = ("--vendors-dir", EXAMPLES / "vendors")
    manifest = EXAMPLES / "deployment.yaml"
    assert "example.com/npu" in chartgen("vendors", *own).out
    (rendered,) = parse(chartgen("render", manifest, "--vendor", "acme", *own).out)
    assert main_container(rendered)["resources"] == {"limits": {"example.com/npu": 1}}
    assert "acme/default" in chartgen("snapshot", manifest, "--list", *own).out
    chartgen("new", tmp_path / "deep/app", "--profile", "acme", *own)
    chartgen("generate", "--check", tmp_path / "deep/app")
    objects = newest_helm.objects(tmp_path / "deep/app", {"gpu": {"enabled": True}})
    assert main_container(find(objects, "Deployment"))["resources"] == {
        "limits": {"example.com/npu": 1}
    }
