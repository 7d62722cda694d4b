"""The exact fields and advice that a pod gets, in the cases that need no comparison with Helm."""

import re

import pytest

from chartgen import ChartgenError, render
from chartgen.gpu.apply.advice import must_exist
from chartgen.gpu.apply.mounts import cannot_open, mounted_paths
from chartgen.gpu.apply.pod_fields import remove_pod_fields
from chartgen.gpu.apply.resources import unsound_resources
from chartgen.gpu.apply.rollout import STOP_FIRST, take_strategy_back
from chartgen.kube.kinds import builtin_kinds, pools_of
from tests.gpu.tools import (
    AMD,
    GPU,
    changed,
    codes,
    job,
    limits,
    of_kind,
    rendered,
    rule,
    said,
    target,
    template,
    term,
)
from tests.support.builders import affinity, main_container, pod, terms
from tests.support.custom_resources import KNATIVE_SERVICE, NIM_SERVICE, train_job

GKE = "cloud.google.com/gke-accelerator"
OWN_LABELS = {"nodeLabels": [{"key": "own"}]}
HAS_OWN, LACKS_OWN = rule("own", operator="Exists"), rule("own", operator="DoesNotExist")
L4 = {"deviceModels": ["l4"], "deviceModelLabel": GKE, "clusterPlatform": ""}
VOLUME = {"name": "own", "emptyDir": {}}


def search(**fields):
    spec = {"nodePools": [{"component": "ml", **fields}]}
    return of_kind("opensearch.org/v1", "OpenSearchCluster", spec=spec)


@pytest.mark.parametrize(
    ("profile", "warns"),
    [
        ({}, False),
        ({"runtimeClassName": "a"}, True),
        ({"volumes": [VOLUME]}, True),
        ({"cdiAnnotation": "a.com/b"}, True),
        ({"supplementalGroups": [1]}, True),
    ],
)
def test_a_windows_pod_is_warned_of_fields_for_linux(profile, warns):
    found = codes(job(os={"name": "windows"}), vendor="custom", custom=profile)
    assert ("windows-pod" in found) == warns


def test_a_host_path_must_exist_unless_the_node_makes_it():
    needed = ["Directory", "File", "Socket", "CharDevice", "BlockDevice"]
    kinds = [*needed, "", "DirectoryOrCreate", "FileOrCreate"]
    assert [each for each in kinds if must_exist({"hostPath": {"type": each}})] == needed


def test_only_a_path_in_dev_needs_privilege():
    paths = ["/dev", "/dev/dri", "/devices", "/a/dev/b"]
    assert [p for p in paths if cannot_open({}, {"hostPath": {"path": p}})] == ["/dev", "/dev/dri"]


def test_mounted_paths_are_made_comparable():
    mounts = [{"mountPath": "//a/./b/"}, {"mountPath": "c"}, {"mountPath": None}]
    assert mounted_paths({"volumeMounts": mounts}) == ["/a/b", "/c", "/"]


@pytest.mark.parametrize(
    ("manifest", "gpu", "expected"),
    [
        (job(), {"nvidia": {"volumes": [VOLUME], "hostAccessOnly": ["own"]}}, []),
        (
            job(),
            {
                "clusterPlatform": "gke-autopilot",
                "access": "host",
                "placement": "any",
                "nvidia": {"noHostAccess": ""},
            },
            [],
        ),
        (job(None, {"image": None}), {"nvidia": {"imageTagSuffix": "-a"}}, ["image-has-no-tag"]),
        (job(containers=[{"name": "a"}]), {"nvidia": {"image": "a:1"}}, []),
        (job(), {"sharedMemory": "", "deviceModels": ["l4"], "deviceMemory": ""}, []),
        (
            job(),
            {"queueName": "a", "deviceModels": ["l4"], "clusterPlatform": "gke"},
            ["queue-needs-one-label"],
        ),
        (job(kind="DaemonSet"), {"vendor": "amd", "placement": "any", "count": 1}, []),
        (search(), {"sharingMethod": "hami", "deviceShare": "1Gi"}, []),
        (search(), {"vendor": "amd", "count": 2}, []),
        (job(), {"nvidia": {"nodeLabels": []}}, []),
        (job({"hugepages-2Mi": "2Mi", "cpu": 1}), {}, []),
        (job(nodeSelector={"a": "1"}), {"nvidia": {"needsModel": ["b", "c"]}}, ["needs-model"]),
        (job(nodeSelector={"c": "1"}), {"nvidia": {"needsModel": ["b", "c"]}}, []),
        (job(), {"access": "host", "nvidia": {"needsModel": ["b"]}}, []),
        (job(), {"queueName": "a", "deviceModels": ["l4"], "access": "dra"}, []),
        (job(), {"vendor": "amd", **target(adminAccess=True, shareClaim=True)}, ["needs-dra"] * 2),
        (job({GPU: 1}), {"access": "dra", "shareClaim": True}, ["own-device-request", "needs-dra"]),
        *(
            (job(), {"sharedMemory": size}, [])
            for size in ("1.5Gi", "1Ki", "1Mi", "1Ti", "1k", "1M", "1G", "1T")
        ),
        *((job(), {"sharedMemory": size}, ["invalid-size"]) for size in ("1K", "1.Gi", "1Pi")),
    ],
)
def test_a_render_says_just_this(manifest, gpu, expected):
    assert codes(manifest, **gpu) == expected


def test_an_icd_file_needs_its_library():
    gpu = {"projectOpenclIcd": True, "nvidia": {"openclIcd": {"library": ""}}}
    assert [each["kind"] for each in rendered(job(), **gpu).objects] == ["Job"]


@pytest.mark.parametrize(
    ("manifest", "gpu", "fields"),
    [
        (search(), {"clusterPlatform": "aks", "fastNetwork": "auto"}, ["IPC_LOCK"]),
        (
            search(),
            target(schedulerName="a", priorityClassName="b"),
            ["schedulerName", "priorityClassName"],
        ),
        (
            train_job(),
            {"cdiDevice": "a.com/b=c", "placement": "any"},
            ["tolerations", "annotations"],
        ),
        (train_job(), target(podLabels={"a": "b"}), ["tolerations", "podLabels"]),
        (train_job(), {**L4, "clusterPlatform": "gke"}, ["tolerations", "nodeSelector"]),
        (
            NIM_SERVICE,
            {"nvidia": {"imageRules": [{"name": "example.com/nim", "newTag": "a"}]}},
            ["image"],
        ),
    ],
)
def test_a_field_that_the_kind_lacks_is_named_and_left_out(manifest, gpu, fields):
    result = rendered(manifest, **gpu)
    messages = [each.message for each in result.diagnostics if each.code == "field-left-out"]
    assert [message.split()[3] for message in messages] == fields
    assert f"{fields[-1]}:" not in result.text or fields[-1] in ("image", "annotations")


def test_an_own_affinity_has_replaced_the_operators_default_already():
    manifest = search(affinity=affinity(term(HAS_OWN)))
    assert codes(manifest, placement="gpuNodes") == []


@pytest.mark.parametrize(
    ("amounts", "gpu", "expected"),
    [
        ({GPU: 2}, {}, "4"),
        ({GPU: 2}, {"count": 3}, "3"),
        ({"nvidia.com/mig-1g.5gb": 1}, {"count": 3}, "4"),
        (None, {"access": "dra", "adminAccess": True}, "4"),
    ],
)
def test_rays_count_changes_only_with_a_number_that_chartgen_sets(amounts, gpu, expected):
    head = {"rayStartParams": {"num-gpus": "4"}, "template": template(amounts)}
    result = changed(of_kind("ray.io/v1", "RayCluster", spec={"headGroupSpec": head}), **gpu)
    assert result["spec"]["headGroupSpec"]["rayStartParams"] == {"num-gpus": expected}


@pytest.mark.parametrize(
    ("listed", "gpu", "warns"),
    [
        ('["a.com/b", "aws.amazon.com/neuron"]', {}, False),
        ('["aws.amazon.com/neuroncore"]', {}, True),
        ("[]", {"access": "dra"}, False),
    ],
)
def test_kserve_needs_the_whole_name_of_a_resource_in_its_annotation(listed, gpu, warns):
    predictor = {"workerSpec": {"containers": [{"name": "a"}]}}
    manifest = of_kind(
        "serving.kserve.io/v1beta1", "InferenceService", spec={"predictor": predictor}
    )
    manifest["metadata"]["annotations"] = {"serving.kserve.io/gpu-resource-types": listed}
    found = codes(manifest, vendor="neuron", targets=[{"match": "*/*/worker"}], **gpu)
    assert found == ["needs-annotation"] * warns


def test_the_resources_that_kserve_refuses_are_listed_by_name():
    worker = {"containers": [{"name": "a", **limits({f"a.com/{name}": 1 for name in "dbca"})}]}
    spec = {"predictor": {"workerSpec": worker}}
    manifest = of_kind("serving.kserve.io/v1beta1", "InferenceService", spec=spec)
    text = said("needs-annotation", manifest, targets=[{"match": "*/*/worker"}])
    assert "a.com/a, a.com/b, a.com/c, a.com/d" in text


@pytest.mark.parametrize(("mode", "warns"), [("RawDeployment", False), ("Serverless", True)])
def test_kserve_needs_feature_flags_only_on_knative(mode, warns):
    spec = {"predictor": {"containers": [{"name": "a"}]}}
    manifest = of_kind("serving.kserve.io/v1beta1", "InferenceService", spec=spec)
    manifest["metadata"]["annotations"] = {"serving.kserve.io/deploymentMode": mode}
    assert codes(manifest) == ["needs-feature-flags"] * warns


@pytest.mark.parametrize("gpu", [{"deviceShare": "1g.5gb"}, {"sharingMethod": "time-slicing"}])
def test_a_daemonset_that_asks_for_a_share_gets_it_from_the_device_plugin(gpu):
    result = changed(job(kind="DaemonSet"), **gpu)
    assert "access=devicePlugin" in result["metadata"]["annotations"]["chartgen/gpu"]


def test_a_targets_suffix_goes_on_its_own_image():
    result = changed(job(), **target(image="own:1", imageTagSuffix="-a"))
    assert main_container(result)["image"] == "own:1-a"


def test_feature_flags_are_listed_by_their_fields():
    text = said("needs-feature-flags", KNATIVE_SERVICE, vendor="amd", access="host")
    flags = (
        f"kubernetes.podspec-{each}" for each in ("affinity", "tolerations", "volumes-hostpath")
    )
    assert f": {', '.join(flags)}." in text


@pytest.mark.parametrize(
    ("tensor", "own", "gpu", "count"),
    [(4, {}, {}, 4), ("${N}", {}, {}, 1), (4, {}, {"count": 2}, 2), (4, limits({GPU: 3}), {}, 3)],
)
def test_the_operators_count_is_the_last_resort(tensor, own, gpu, count):
    spec = {"multiNode": {"parallelism": {"tensor": tensor}}, **own}
    result = changed(of_kind("apps.nvidia.com/v1alpha1", "NIMService", spec=spec), **gpu)
    assert result["spec"]["resources"] == {"limits": {GPU: count}}


def test_of_several_held_devices_the_profiles_own_resource_takes_the_count():
    manifest = job({"amd.com/cpx_nps4": 1, AMD: 1})
    result = main_container(changed(manifest, vendor="amd", count=2))
    assert result["resources"] == {"limits": {"amd.com/cpx_nps4": 1, AMD: 2}}


@pytest.mark.parametrize(
    ("annotated", "chosen"), [("b", "b"), ("missing", "a"), (["b"], "a"), ("init", "init")]
)
def test_the_annotation_names_the_default_container_if_there_is_one(annotated, chosen):
    manifest = job(containers=[{"name": "a"}, {"name": "b"}], initContainers=[{"name": "init"}])
    annotations = {"kubectl.kubernetes.io/default-container": annotated}
    manifest["spec"]["template"]["metadata"]["annotations"] = annotations
    spec = pod(changed(manifest))
    containers = spec["containers"] + spec["initContainers"]
    assert [each["name"] for each in containers if "resources" in each] == [chosen]


@pytest.mark.parametrize(
    ("limit", "asked", "flaws"), [(0, 0, []), (-1, -1, ["not-whole"]), (1, 0.5, ["not-whole"])]
)
def test_an_amount_is_whole_from_zero_on(limit, asked, flaws):
    container = {"resources": {"limits": {GPU: limit}, "requests": {GPU: asked}}}
    assert [flaw for _, flaw in unsound_resources(container)] == flaws


def test_hugepages_and_extended_resources_are_checked_in_the_order_of_their_names():
    names = ["a.com/a", "a.com/b", "hugepages-1Gi", "hugepages-2Mi"]
    container = {"resources": {"requests": dict.fromkeys(reversed(names), 1)}}
    assert list(unsound_resources(container)) == [(name, "no-limit") for name in names]


def deployment(amounts=None, strategy=None):
    manifest = job(amounts, kind="Deployment")
    manifest["spec"]["strategy"] = strategy
    return manifest


OWN_KIND = [{"group": "a.com", "kind": "Deployment", "pools": [{"podSpec": "spec.template.spec"}]}]


@pytest.mark.parametrize(
    ("manifest", "gpu", "strategy", "expected"),
    [
        (
            deployment(),
            {},
            {"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}},
            ["old-pod-stops-first"],
        ),
        (deployment({GPU: 1}), {}, None, ["surging-rollout"]),
        (deployment(), {"sharingMethod": "mps"}, None, ["surging-rollout"]),
        (deployment(), {"deviceShare": "1g.5gb"}, STOP_FIRST, ["old-pod-stops-first"]),
        (deployment(), {"access": "dra", "adminAccess": True}, None, ["admin-access"]),
        (deployment(None, STOP_FIRST), {}, STOP_FIRST, []),
        (
            {**deployment(), "apiVersion": "a.com/v1"},
            {"workloadKinds": OWN_KIND},
            None,
            ["surging-rollout"],
        ),
    ],
)
def test_only_a_new_whole_device_changes_the_strategy(manifest, gpu, strategy, expected):
    result = rendered(manifest, **gpu)
    assert result.objects[-1]["spec"]["strategy"] == strategy
    assert [each.code for each in result.diagnostics] == expected


@pytest.mark.parametrize("gpu", [{"vendor": "amd"}, {"access": "dra"}])
def test_a_rollout_that_surged_with_its_old_device_gets_only_a_note(gpu):
    result = render([deployment({GPU: 1})], {"gpu": gpu}, replace=True)
    assert result.objects[-1]["spec"]["strategy"] is None
    assert [e.severity for e in result.diagnostics if e.code == "surging-rollout"] == ["note"]


@pytest.mark.parametrize(
    ("kind", "strategy", "is_ours"),
    [("Deployment", STOP_FIRST, True), ("Deployment", {}, False), ("Rollout", STOP_FIRST, False)],
)
def test_only_chartgens_strategy_is_taken_back(kind, strategy, is_ours):
    manifest = {"kind": kind, "spec": {"strategy": strategy}}
    assert take_strategy_back(manifest) == is_ours
    assert manifest["spec"] == ({} if is_ours else {"strategy": strategy})


@pytest.mark.parametrize(
    ("profile", "expected"), [({}, None), (OWN_LABELS, [term(HAS_OWN)])], ids=["shipped", "own"]
)
def test_a_model_makes_only_the_shipped_node_labels_needless(profile, expected):
    result = changed(job(), **L4, placement="gpuNodes", nvidia=profile)
    assert (pod(result)["nodeSelector"], terms(result)) == ({GKE: "nvidia-l4"}, expected)


def test_a_claim_needs_no_node_selector_for_its_model():
    assert "nodeSelector" not in pod(changed(job(), **L4, access="dra"))


def test_a_daemonset_that_holds_one_vendors_device_keeps_no_version_without_a_gpu():
    objects = rendered(job({GPU: 1}, kind="DaemonSet"), vendor=["nvidia", "amd"]).objects
    assert [each["metadata"]["name"] for each in objects] == ["app", "app-amd"]


def test_a_split_by_model_merges_the_pods_own_terms():
    own = affinity(term(rule("pool", "a")), term(rule("pool", "b")))
    plain = changed(job(kind="DaemonSet", affinity=own), **L4)
    assert terms(plain) == [term(rule("pool", "a", "b"), rule(GKE, "nvidia-l4", operator="NotIn"))]


def test_a_split_leaves_the_nodes_without_the_users_label_or_the_model():
    plain = changed(job(kind="DaemonSet"), **L4, nvidia=OWN_LABELS)
    assert terms(plain) == [term(LACKS_OWN), term(rule(GKE, "nvidia-l4", operator="NotIn"))]
    text = said("daemonset-split", job(kind="DaemonSet"), **L4)
    assert "DaemonSet app-nvidia has" in text and "labels that you chose." in text


def test_the_targets_plain_fields_win_over_the_profiles():
    profile = {"schedulerName": "a", "podLabels": {"x": "a", "y": "a"}, "priorityClassName": "a"}
    own = {"schedulerName": "b", "podLabels": {"x": "b"}, "workloadLabels": {"z": "b"}}
    result = changed(job(), nvidia=profile, **target(**own))
    name = {"app.kubernetes.io/name": "app"}
    assert (pod(result)["schedulerName"], pod(result)["priorityClassName"]) == ("b", "a")
    assert result["spec"]["template"]["metadata"]["labels"] == {**name, "x": "b", "y": "a"}
    assert result["metadata"]["labels"] == {**name, "z": "b"}


TOLERATION, VARIABLE = {"key": "a"}, {"name": "A"}
ADDED = {
    "nodeSelector": {"same": "a", "changed": "a"},
    "schedulerName": "a",
    "priorityClassName": "a",
    "tolerations": [TOLERATION],
    "supplementalGroups": [1],
    "env": [VARIABLE],
}


@pytest.mark.parametrize(
    ("source", "tolerations", "groups"),
    [("profile", [TOLERATION, {"key": "own"}], [2]), ("target", [{"key": "own"}], [1, 2])],
)
def test_removing_fields_leaves_what_their_source_did_not_add(source, tolerations, groups):
    def manifest_with(tolerations, groups, **fields):
        more = {"securityContext": {"supplementalGroups": groups}, "priorityClassName": "own"}
        return job(None, {"env": [VARIABLE]}, tolerations=tolerations, **more, **fields)

    kept = {"changed": "b", "own": "a"}
    added = {"nodeSelector": {**kept, "same": "a"}, "schedulerName": "a"}
    manifest = manifest_with([TOLERATION, {"key": "own"}], [1, 2], **added)
    remove_pod_fields(manifest, pools_of(manifest, builtin_kinds())[0], source, ADDED)
    assert manifest == manifest_with(tolerations, groups, nodeSelector=kept)


def test_no_labels_are_removed_from_a_kind_without_pod_metadata():
    manifest = train_job()
    pool = pools_of(manifest, builtin_kinds())[0]
    remove_pod_fields(manifest, pool, "target", {"podLabels": {"a": "b"}})
    assert manifest == train_job()


def test_a_null_field_that_the_settings_lack_is_not_removed():
    manifest = job(schedulerName=None)
    remove_pod_fields(manifest, pools_of(manifest, builtin_kinds())[0], "target", {})
    assert manifest == job(schedulerName=None)


def test_one_containers_device_and_adapters_do_not_stand_for_anothers():
    def second_limits(amounts, chosen, **gpu):
        manifest = job(containers=[{"name": "a", **limits(amounts)}, {"name": "b"}])
        result = changed(manifest, **target(containers=chosen), **gpu)
        return pod(result)["containers"][1]["resources"]["limits"]

    efa = "vpc.amazonaws.com/efa"
    assert second_limits({GPU: 2}, ["b"]) == {GPU: 1}
    assert second_limits({efa: 1}, ["a", "b"], fastNetwork="efa", networkAdapters=3)[efa] == 3


def test_a_networks_host_paths_count_as_a_privilege():
    gpu = {"clusterPlatform": "gke", "fastNetwork": "auto", "count": 8}
    assert "host paths" in said("needs-privilege", job(), **gpu)


def test_autopilot_gets_the_smaller_of_two_models_and_the_other_is_named():
    text = said("model-chosen", job(), clusterPlatform="gke-autopilot", deviceModels=["l4", "t4"])
    assert re.findall(r"nvidia-[\w-]+", text) == ["nvidia-tesla-t4", "nvidia-l4"]


def test_a_class_without_a_handler_is_its_own():
    gpu = {"vendor": "amd", "amd": {"runtimeClassName": "own"}, "createRuntimeClass": True}
    assert rendered(job(), **gpu).objects[0]["handler"] == "own"


def test_a_malformed_class_among_the_existing_objects_is_refused():
    existing = of_kind("node.k8s.io/v1", "RuntimeClass", "nvidia", handler=["a"])
    with pytest.raises(ChartgenError, match="invalid-workload"):
        render([job()], existing=[existing])
