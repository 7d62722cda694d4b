"""One switch on any platform, and no outage for a missing class, on a real control plane."""

import pytest

from chartgen import render
from chartgen.files.yaml import dump, dump_all
from chartgen.settings.platforms import platform_names, platforms
from tests.support.builders import find, main_container, parse, pod, workload
from tests.support.cluster import node, runtime_class, taint
from tests.support.sampling import share_of
from tests.support.tools import HELMS, chartgen, refused

GPUS = {"nvidia.com/gpu": "4"}
# For each platform: an API that it serves, its GPU node's labels and taints, and if it has a class.
IMITATIONS = {
    "eks": ("vpcresources.k8s.aws/v1beta1", {"eks.amazonaws.com/nodegroup": "a"}, [], False),
    "gke": (
        "networking.gke.io/v1",
        {"cloud.google.com/gke-nodepool": "a"},
        [taint("nvidia.com/gpu")],
        False,
    ),
    "k3s": ("k3s.cattle.io/v1", {}, [], True),
    "gpu-operator": ("nvidia.com/v1", {"nvidia.com/gpu.deploy.driver": "true"}, [], True),
    "gpu-operator-nri": ("nvidia.com/v1", {"nvidia.com/gpu.deploy.driver": "true"}, [], False),
    "aks": (None, {"kubernetes.azure.com/cluster": "a"}, [taint("sku", value="gpu")], False),
    "openshift": ("security.openshift.io/v1", {}, [], False),
    "talos": (None, {"extensions.talos.dev/nvidia-container-toolkit-lts": "1"}, [], True),
}
RECOGNISED_BY_A_CHART = ("eks", "gke", "k3s", "gpu-operator", "openshift")
CLASS = "runtimeClassName"


@pytest.fixture(scope="module")
def new_chart(tmp_path_factory):
    chart = tmp_path_factory.mktemp("new") / "app"
    chartgen("new", chart)
    return chart


def imitate(cluster, platform):
    api_version, labels, taints, has_class = IMITATIONS[platform]
    if api_version:
        cluster.serve(api_version)
    cluster.create(node("cpu"), node("gpu", labels, taints, **GPUS))
    if has_class:
        cluster.create(runtime_class())


# Autopilot needs a model too, and nothing tells it from GKE.
@pytest.mark.parametrize("platform", sorted({*platform_names()} - {"gke-autopilot"}))
def test_one_switch_gives_a_scheduled_gpu_pod(cluster, new_chart, platform):
    imitate(cluster, platform)
    named = {} if platform in RECOGNISED_BY_A_CHART else {"clusterPlatform": platform}
    helm = cluster.helm(HELMS[list(IMITATIONS).index(platform) % len(HELMS)])  # They take turns.
    notes = helm("install", "app", new_chart, values={"gpu": {"enabled": True, **named}}).out
    assert (f"this cluster looks like {platform}." in notes) == (not named)
    assert list(cluster.scheduled(1).values()) == ["gpu"]
    assert all(main_container(each)["resources"]["limits"] for each in cluster.pods())

    options = {"stdin": dump(workload()), "env": {"KUBECONFIG": str(cluster.plane.kubeconfig)}}
    done = chartgen("render", "--cluster", "--platform", "auto", "--strict", **options)
    assert "[platform-recognised]" in done.err and f"looks like {platform}." in done.err
    assert done.out == chartgen("render", "--platform", platform, **options).out


def test_a_recognised_platform_is_only_suggested_unless_it_is_auto(tmp_path):
    (tmp_path / "nodes.yaml").write_text(dump(node("gpu", IMITATIONS["eks"][1])))
    done = chartgen("render", "--existing", tmp_path / "nodes.yaml", stdin=dump(workload()))
    assert "--platform eks." in done.err
    assert done.out == chartgen("render", stdin=dump(workload())).out


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("api_versions", "platform"),
    [
        *(([each], name) for name, s in platforms().items() for each in s.get("apiVersions", ())),
        (["vpcresources.k8s.aws/v1beta1", "nvidia.com/v1"], "gpu-operator"),
        (["example.com/v1"], ""),
    ],
)
def test_auto_reads_the_api_versions(engines, newest_helm, api_versions, platform):
    def objects(gpu, *flags):
        values = {"gpu": {"enabled": True, **gpu}, "manifests": dump(workload())}
        return [
            o for o in newest_helm.objects(engines.chart, values, *flags) if "notes" not in str(o)
        ]

    flags = [f"--api-versions={each}" for each in api_versions]
    assert objects({"clusterPlatform": "auto"}, *flags) == objects({"clusterPlatform": platform})


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("platform", "for_an_application", "for_an_agent"),
    [
        *((each, "nvidia", "nvidia") for each in ("", "gpu-operator", "k3s", "talos")),
        *((each, None, None) for each in ("eks", "aks", "gpu-operator-nri")),
        ("openshift", None, "nvidia"),
    ],
)
def test_the_class_on_each_platform(engines, platform, for_an_application, for_an_agent):
    application = engines.render(workload(), clusterPlatform=platform).one("Deployment")
    assert pod(application).get(CLASS) == for_an_application
    agents = engines.render(workload("DaemonSet"), clusterPlatform=platform)
    assert pod(agents.one("DaemonSet", "app-nvidia")).get(CLASS) == for_an_agent


def test_an_agent_on_gke_is_an_error_with_a_remedy_that_works(engines):
    agent = workload("DaemonSet")
    assert engines.error(agent, clusterPlatform="gke") == "no-host-access"
    for remedy in ({"count": 1}, {"access": "devicePlugin"}):
        copy = engines.render(agent, clusterPlatform="gke", **remedy).one("DaemonSet", "app-nvidia")
        assert main_container(copy)["resources"] == {"limits": {"nvidia.com/gpu": 1}}
    assert engines.render(agent, clusterPlatform="gke", nvidia={"noHostAccess": ""}).objects


def test_an_agent_under_nri_asks_by_annotation_and_an_application_does_not(engines):
    result = engines.render(workload("DaemonSet"), clusterPlatform="gpu-operator-nri")
    assert result.one("DaemonSet", "app-nvidia")["spec"]["template"]["metadata"]["annotations"] == {
        "nvidia.cdi.k8s.io/container.main": "management.nvidia.com/gpu=all"
    }
    assert "cdi" not in str(engines.render(workload(), clusterPlatform="gpu-operator-nri").objects)


@pytest.mark.slow
def test_a_key_that_the_user_set_wins_over_the_platform(engines):
    def spec(**nvidia):
        return pod(
            engines.render(workload(), clusterPlatform="aks", nvidia=nvidia).one("Deployment")
        )

    assert [each["key"] for each in spec()["tolerations"]] == ["nvidia.com/gpu", "sku"]
    assert spec(tolerations=[{"key": "own"}])["tolerations"] == [{"key": "own"}]
    assert "tolerations" not in spec(tolerations=None)
    assert spec(runtimeClassName="kata")[CLASS] == "kata"
    extra = spec(extraTolerations=[{"key": "own"}])["tolerations"]
    assert [each["key"] for each in extra] == ["own", "nvidia.com/gpu", "sku"]
    # Only render can tell that the user set the very value that the profile has.
    gpu = {"clusterPlatform": "eks", "nvidia": {CLASS: "nvidia"}}
    assert pod(render([workload()], {"gpu": gpu}).objects[-1])[CLASS] == "nvidia"


@pytest.mark.parametrize(
    ("platform", "handler"),
    [("aks", "nvidia-container-runtime"), ("eks", "nvidia"), ("openshift", "nvidia")],
)
def test_a_created_class_is_kept_with_the_platforms_handler(engines, platform, handler):
    result = engines.render(workload(), clusterPlatform=platform, createRuntimeClass=True)
    assert result.one("RuntimeClass", "nvidia")["handler"] == handler
    assert pod(result.one("Deployment"))[CLASS] == "nvidia"


def test_talos_nodes_are_found_by_their_extension(engines):
    result = engines.render(workload(), clusterPlatform="talos", access="host")
    assert "extensions.talos.dev/nvidia-container-toolkit-lts" in str(result.one("Deployment"))


def test_an_unknown_platform_gets_the_right_choices(engines, helm):
    said = refused("invalid-values", "render", "--platform", "esk", stdin=dump(workload()))
    assert "Did you mean 'eks'?" in said
    values = {"gpu": {"enabled": True, "clusterPlatform": "esk"}}
    said = helm("template", engines.chart, values=values, expect=1).err
    assert all(name in said for name in platform_names())


def test_auto_without_a_cluster_says_so_and_changes_nothing():
    done = chartgen("render", "--platform", "auto", stdin=dump(workload()))
    assert "[platform-unknown]" in done.err
    assert done.out == chartgen("render", stdin=dump(workload())).out


def test_vendors_and_a_charts_table_show_what_each_platform_changes(new_chart):
    listed = chartgen("vendors").out
    assert "runtimeHandler is nvidia-container-runtime" in listed and "mi300x" in listed
    for text in (listed, (new_chart / "templates/chartgen/_table.tpl").read_text()):
        assert all(name in text for name in (*platform_names(), "nvidia-container-runtime"))


def upgrade(helm, chart, manifest, expect=0, **gpu):
    values = {"gpu": {"clusterPlatform": "auto", **gpu}, "manifests": dump_all([manifest])}
    return helm("upgrade", "--install", "app", chart, values=values, expect=expect)


@pytest.mark.parametrize(
    ("kind", "version"), [("Deployment", "helm4"), ("StatefulSet", "helm3"), ("DaemonSet", "helm4")]
)
def test_an_upgrade_fails_before_a_missing_class_takes_pods_away(cluster, engines, version, kind):
    cluster.create(node("gpu", {"nvidia.com/gpu.present": "true"}, **GPUS))
    helm = cluster.helm(version)
    upgrade(helm, engines.chart, workload(kind), enabled=False)
    assert list(cluster.scheduled(1).values()) == ["gpu"]
    before = [each["metadata"]["uid"] for each in cluster.pods()]
    said = upgrade(helm, engines.chart, workload(kind), expect=1, enabled=True).err
    assert "[runtime-class-missing]" in said and all(name in said for name in platform_names())
    assert cluster.get(kind, "app")["metadata"]["generation"] == 1
    assert [each["metadata"]["uid"] for each in cluster.pods()] == before
    upgrade(helm, engines.chart, workload(kind), enabled=True, clusterPlatform="eks")


@pytest.mark.parametrize("version", share_of(HELMS, 1, len(HELMS)))
def test_a_user_confined_to_a_namespace_installs_and_upgrades(cluster, engines, version):
    cluster.admit_tenant()
    helm = cluster.helm(version, as_tenant=True)
    upgrade(helm, engines.chart, workload(), enabled=False)
    said = upgrade(helm, engines.chart, workload(), expect=1, enabled=True).err
    assert "forbidden" in said and "verifyRuntimeClass=false" in said
    upgrade(helm, engines.chart, workload(), enabled=True, verifyRuntimeClass=False)
    # A workload that has the class already needs no lookup.
    upgrade(helm, engines.chart, workload(), enabled=True, count=2)


def test_render_warns_of_a_class_that_the_cluster_lacks(cluster):
    def rendered(kubeconfig, *flags, expect):
        options = {"stdin": dump(workload("Job")), "env": {"KUBECONFIG": str(kubeconfig)}}
        return chartgen("render", "--cluster", "--strict", *flags, expect=expect, **options)

    done = rendered(cluster.plane.kubeconfig, expect=1)
    assert "[runtime-class-missing]" in done.err and find(parse(done.out), "Job")
    assert (
        "runtime-class-missing"
        in rendered(cluster.plane.kubeconfig, "--platform=k3s", expect=2).err
    )
    assert "runtime-class-not-created" in rendered(cluster.plane.tenant_kubeconfig, expect=0).err
