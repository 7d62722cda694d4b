"""--replace and --remove on manifests that people wrote by hand, and on chartgen's own."""

import re

import pytest

from chartgen import ChartgenError, lint, render
from chartgen.files.yaml import dump_all
from chartgen.tree.paths import clone, dig
from tests.gpu.test_held_devices import NVIDIA_CLASS, claim, claiming
from tests.support import custom_resources as custom
from tests.support.builders import affinity, find, main_container, names, pod, terms, workload
from tests.support.cluster import node, taint
from tests.support.tools import chartgen

GPU, AMD = "nvidia.com/gpu", "amd.com/gpu"
GKE_MODEL = "cloud.google.com/gke-accelerator"
AMD_TOLERATION = {"key": AMD, "operator": "Exists", "effect": "NoSchedule"}


def limits(amounts):
    return {"resources": {"limits": amounts}}


def holder(kind="Job", name="app", count=1, container=None, **fields):
    return workload(kind, name, {**limits({GPU: count}), **(container or {})}, **fields)


def is_in(key, *values):
    return {"key": key, "operator": "In", "values": list(values)}


def replace(*manifests, **gpu):
    result = render(manifests, {"gpu": gpu}, replace=True)
    if not gpu.get("targets") and all(each.severity == "note" for each in result.diagnostics):
        found = lint(result.text, {"gpu": gpu}).diagnostics
        assert [each for each in found if each.severity != "note"] == []
    return result


def remove(*manifests, **gpu):
    return render(manifests, {"gpu": gpu}, remove=True)


def said(result, code):
    return " ".join(each.message for each in result.diagnostics if each.code == code)


def refusal(*manifests, **gpu):
    with pytest.raises(ChartgenError) as caught:
        replace(*manifests, **gpu)
    return caught.value


def gke_sample(kind="Job"):
    env = [{"name": "NVIDIA_DRIVER_CAPABILITIES", "value": "compute"}, {"name": "A", "value": "b"}]
    return holder(
        kind,
        kind.lower(),
        count=2,
        container={"env": env},
        runtimeClassName="nvidia",
        nodeSelector={GKE_MODEL: "nvidia-l4", "cloud.google.com/gke-gpu-driver-version": "latest"},
        tolerations=[{"key": GPU, "value": "present", "effect": "NoSchedule"}],
    )


def test_all_of_the_old_vendor_goes_and_the_count_stays():
    result = replace(gke_sample(), vendor="amd")
    (moved,) = result.objects
    expected = workload("Job", container={**limits({AMD: 2}), "env": [{"name": "A", "value": "b"}]})
    assert pod(moved) == {**pod(expected), "tolerations": [AMD_TOLERATION]}
    assert "the model l4" in said(result, "not-carried-over")
    assert "example.com/app:1.2" in said(result, "same-image")


def test_each_container_keeps_its_own_count_as_it_was_written():
    manifest = holder(count="${GPUS}", initContainers=[{"name": "init", **limits({GPU: "1"})}])
    pod(manifest)["containers"].insert(0, {"name": "log", "image": "log:1"})
    both = {"limits": {"cpu": 1, GPU: 4, "memory": "1Gi"}, "requests": {GPU: 4}}
    pod(manifest)["containers"].append({"name": "other", "resources": both})
    moved = pod(replace(manifest, vendor="amd").objects[0])
    log, main, other = (each.get("resources") for each in moved["containers"])
    assert (log, main) == (None, {"limits": {AMD: "${GPUS}"}})
    assert other == {"limits": {"cpu": 1, AMD: 4, "memory": "1Gi"}, "requests": {AMD: 4}}
    assert list(other["limits"]) == ["cpu", AMD, "memory"]
    assert moved["initContainers"][0]["resources"] == {"limits": {AMD: "1"}}
    assert refusal(manifest, access="dra").code == "count-not-carried"


def test_a_list_with_repeated_entries_keeps_its_order():
    own = {"args": ["-x", "A", "-x", "B"], "env": [{"name": each} for each in "ABA"]}
    for result in (replace(holder(container=own)), remove(holder(container=own))):
        container = main_container(find(result.objects, "Job"))
        assert (container["args"], container["env"][:3]) == (own["args"], own["env"])


def test_another_platform_gets_its_own_labels_for_the_model():
    (moved,) = [o for o in replace(gke_sample(), clusterPlatform="eks").objects if "spec" in o]
    assert "nodeSelector" not in pod(moved)
    assert "runtimeClassName" not in pod(moved)
    assert {"matchExpressions": [is_in("karpenter.k8s.aws/instance-gpu-name", "l4")]} in terms(
        moved
    )
    assert "cloud.google.com" not in str(moved)
    assert main_container(moved)["env"][0]["value"] == "compute"


@pytest.mark.parametrize(("platform", "stays"), [("", True), ("gke", True), ("eks", False)])
def test_an_unknown_model_stays_where_its_label_exists(platform, stays):
    selector = {GKE_MODEL: "${GPU_TYPE}"}
    result = replace(holder(nodeSelector=selector), clusterPlatform=platform)
    assert pod(find(result.objects, "Job")).get("nodeSelector") == (selector if stays else None)
    assert ("${GPU_TYPE}" in said(result, "not-carried-over")) != stays


def test_a_rule_that_becomes_wider_or_idle_is_reported():
    def loses(**fields):
        return said(replace(holder(**fields), clusterPlatform="eks"), "not-carried-over")

    assert loses(nodeSelector={GKE_MODEL: "nvidia-l4"}) == ""
    assert "any h100-80gb" in loses(nodeSelector={GKE_MODEL: "nvidia-h100-mega-80gb"})
    pairs = (("nvidia-l4", "a"), ("nvidia-tesla-t4", "b"))
    paired = [{"matchExpressions": [is_in(GKE_MODEL, m), is_in("zone", z)]} for m, z in pairs]
    assert "any l4 or t4" in loses(affinity=affinity(*paired))
    not_t4 = {**is_in(GKE_MODEL, "nvidia-tesla-t4"), "operator": "NotIn"}
    assert f"label {GKE_MODEL}" in loses(affinity=affinity({"matchExpressions": [not_t4]}))


def test_a_chosen_model_takes_the_place_of_the_old():
    result = replace(gke_sample(), vendor="amd", deviceModels=["mi300x"])
    assert "AMD_Instinct_MI300X" in str(terms(result.objects[0]))
    assert not said(result, "not-carried-over")


def test_the_rest_of_an_affinity_stays():
    zone = is_in("topology.kubernetes.io/zone", "a")
    own = affinity(
        {"matchExpressions": [is_in("nvidia.com/gpu.product", "NVIDIA-L4"), zone]},
        {"matchExpressions": [zone, is_in(GKE_MODEL, "nvidia-l4")]},
    )
    wishes = [{"matchExpressions": [each]} for each in (is_in(GKE_MODEL, "nvidia-l4"), zone)]
    preferred = [{"weight": 1, "preference": each} for each in wishes]
    own["nodeAffinity"]["preferredDuringSchedulingIgnoredDuringExecution"] = preferred
    (moved,) = replace(holder(affinity=own), vendor="amd").objects
    assert list(pod(moved)["affinity"]["nodeAffinity"].values()) == [
        {"nodeSelectorTerms": [{"matchExpressions": [zone]}]},
        preferred[1:],
    ]


def test_what_may_still_tie_it_is_named_and_no_value_is_shown():
    container = {
        "image": "nvcr.io/nvidia/pytorch:25.01",
        "env": [{"name": name, "value": "hunter2"} for name in ("CUDA_X", "NCCL_DEBUG", "amd64")],
        **limits({GPU: 1, "vpc.amazonaws.com/efa": 4}),
    }
    selector = {"node.kubernetes.io/instance-type": "p5.48xlarge", "kubernetes.io/os": "linux"}
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}}
    secret["stringData"] = {"login": "nvcr.io hunter2"}
    result = replace(holder(container=container, nodeSelector=selector), secret, vendor="amd")
    assert "nvcr.io/nvidia/pytorch:25.01" in said(result, "wrong-image")
    assert "with node.kubernetes.io/instance-type=p5.48xlarge." in said(result, "own-nodes")
    assert "vpc.amazonaws.com/efa" in said(result, "other-resources")
    assert said(result, "old-vendor-named") == (
        "Job/app still mentions the old GPU vendor nvidia at containers.main.env.CUDA_X. "
        "Secret/s still mentions the old GPU vendor nvidia at stringData.login."
    )
    assert "hunter2" not in str(result.diagnostics)
    assert pod(result.objects[0])["nodeSelector"] == selector


def test_no_leftover_is_abridged():
    jobs = [holder(name=f"job-{n}", container={"image": "nvidia/cuda"}) for n in range(12)]
    done = chartgen("render", "--replace", "--vendor", "amd", stdin=dump_all(jobs))
    assert done.err.count("has the image") == 1 and done.err.count("  Also ") == 11


def test_a_node_pool_of_another_cloud_is_reported():
    pool = {"cloud.google.com/gke-nodepool": "gpus"}
    result = replace(holder(nodeSelector=pool), clusterPlatform="aks")
    assert "cloud.google.com/gke-nodepool" in said(result, "foreign-part")


@pytest.mark.parametrize(
    "amounts", [{"nvidia.com/mig-1g.5gb": 2}, {GPU: 2, "nvidia.com/gpumem": 3000}]
)
def test_parts_of_devices_stay_with_their_vendor_and_become_whole_elsewhere(amounts):
    manifest = workload("Job", container=limits(amounts))
    stayed = find(replace(manifest, clusterPlatform="eks").objects, "Job")
    assert main_container(stayed)["resources"] == {"limits": amounts}
    moved = replace(manifest, vendor="amd")
    assert main_container(moved.objects[0])["resources"] == {"limits": {AMD: 2}}
    assert re.search("1g.5gb|3000Mi", said(moved, "now-whole-devices"))


def test_a_fraction_by_annotation_becomes_a_limit():
    manifest = workload("Pod", metadata={"annotations": {"gpu-fraction": "0.5"}})
    (moved,) = replace(manifest, vendor="amd").objects
    assert list(moved["metadata"]["annotations"]) == ["chartgen/gpu"]
    assert main_container(moved)["resources"] == {"limits": {AMD: 1}}


def test_a_claim_moves_with_its_count():
    selectors = [{"cel": {"expression": "device.driver != ''"}}]
    template = claim({"exactly": {**NVIDIA_CLASS, "count": 3, "selectors": selectors}})
    result = replace(template, claiming(), vendor="amd")
    (request,) = find(result.objects, "ResourceClaimTemplate")["spec"]["spec"]["devices"][
        "requests"
    ]
    assert request["exactly"]["deviceClassName"] == "gpu.amd.com"
    assert request["exactly"]["count"] == 3
    assert "selectors of ResourceClaimTemplate/one" in said(result, "not-carried-over")
    assert "ResourceClaimTemplate/one" in said(result, "object-removed")
    (limited,) = replace(template, claiming(), vendor="amd", access="devicePlugin").objects
    assert main_container(limited)["resources"] == {"limits": {AMD: 3}}
    assert template in replace(template, claiming()).objects


def test_a_template_stays_while_another_workload_uses_it():
    template, other = claim(NVIDIA_CLASS), claiming()
    other["metadata"]["name"] = "other"
    result = remove(template, claiming(), other, targets=[{"match": "*/app"}])
    assert result.objects == [template, workload(), other]


def test_a_claim_is_read_from_its_own_namespace():
    objects = []
    for count, namespace in enumerate("ab", 1):
        objects += claim({**NVIDIA_CLASS, "count": count}), claiming()
        for each in objects[-2:]:
            each["metadata"]["namespace"] = namespace
    moved = replace(*objects, vendor="amd", access="devicePlugin").objects
    assert [main_container(each)["resources"]["limits"][AMD] for each in moved] == [1, 2]


def test_what_cannot_move_is_refused_with_its_cause():
    mixed = claim(NVIDIA_CLASS)
    mixed["spec"]["spec"]["devices"]["requests"].append({"name": "nic", "deviceClassName": "nic"})
    assert refusal(mixed, claiming(), vendor="amd").code == "mixed-claim"
    second_best = claim({"firstAvailable": [{"deviceClassName": "fpga"}, NVIDIA_CLASS]})
    assert refusal(second_best, claiming(), vendor="amd").code == "mixed-claim"
    nim = clone(custom.NIM_SERVICE)
    nim["spec"]["draResources"] = [{"resourceClaimTemplateName": "one"}]
    assert refusal(nim, vendor="amd").code == "own-claim-field"
    job = custom.train_job(trainer={"resourcesPerNode": {"limits": {GPU: 1}}})
    assert refusal(job, access="dra").code == "no-place-for-claim"
    assert refusal(workload()).code == "nothing-to-lift"
    assert "has the claim own" in str(refusal(claiming()))
    assert "claim-unread" in [each.code for each in remove(claiming()).diagnostics]
    unknown = {**holder(), "apiVersion": "example.com/v1"}
    assert "does not know this kind" in str(refusal(unknown))
    assert refusal(holder(tolerations={"key": GPU})).code == "invalid-workload"


def test_with_nothing_to_remove_the_text_passes_through():
    text = "# a comment\n" + dump_all([workload()]).replace("main", "'main'")
    result = render(text, remove=True)
    assert (result.text, [each.code for each in result.diagnostics]) == (
        text,
        ["nothing-to-remove"],
    )


def test_every_holder_is_taken_and_keeps_its_vendor_if_none_is_named():
    amd = workload("Job", "b", limits({AMD: 1}))
    result = replace(holder(), amd, workload("Job", "cpu"), count=2, projectOpenclIcd=False)
    found = [dig(main_container(each), "resources", "limits") for each in result.objects]
    assert found == [{GPU: 2}, {AMD: 2}, None]


def test_two_vendors_become_one():
    both = workload("Job", container=limits({GPU: 2, AMD: 2}))
    assert main_container(replace(both, vendor="amd").objects[0])["resources"]["limits"] == {AMD: 2}


def ray():
    cluster = clone(custom.CUSTOM_RESOURCES[0][0])
    head, (workers,) = cluster["spec"]["headGroupSpec"], cluster["spec"]["workerGroupSpecs"]
    head["template"]["spec"].update(runtimeClassName="nvidia", tolerations=[{"key": GPU}])
    workers["template"]["spec"]["containers"][0].update(limits({GPU: 4}))
    workers["rayStartParams"] = {"num-gpus": "4"}
    return cluster


def test_only_the_pools_that_hold_a_device_get_one_and_the_others_are_cleaned():
    (moved,) = replace(ray(), vendor="amd", targets=[{"match": "RayCluster/x"}]).objects
    assert moved["spec"]["headGroupSpec"] == custom.CUSTOM_RESOURCES[0][0]["spec"]["headGroupSpec"]
    (workers,) = moved["spec"]["workerGroupSpecs"]
    assert workers["template"]["spec"]["containers"][0]["resources"] == {"limits": {AMD: 4}}
    assert workers["rayStartParams"] == {"num-gpus": "4"}
    assert remove(ray()).objects[0]["spec"]["workerGroupSpecs"][0]["rayStartParams"] == {}


def test_a_pool_that_no_target_names_keeps_its_settings_and_its_mark():
    once = render([custom.MPI_JOB], {"gpu": {"vendor": "amd", "targets": [{"match": "*/*/*"}]}})
    (moved,) = replace(*once.objects, vendor="intel", targets=[{"match": "*/*/Worker"}]).objects
    assert moved["metadata"]["annotations"]["chartgen/gpu"] == (
        "pool=Launcher vendor=amd access=devicePlugin count=1; "
        "pool=Worker vendor=intel access=devicePlugin count=1"
    )


@pytest.mark.mostly_slow
@pytest.mark.parametrize(("manifest", "pool", "_"), custom.CUSTOM_RESOURCES)
def test_every_kind_moves_and_comes_back(manifest, pool, _):
    targets = [{"match": f"{manifest['kind']}/x/{pool}".removesuffix("/")}]
    nvidia = render([manifest], {"gpu": {"targets": targets, "count": 2}}).objects
    amd = render([manifest], {"gpu": {"targets": targets, "count": 2, "vendor": "amd"}}).objects
    assert replace(*nvidia, vendor="amd").objects == amd
    assert remove(*nvidia).objects == [manifest]


def test_host_access_that_was_written_by_hand_moves_as_host_access():
    env = [{"name": "NVIDIA_VISIBLE_DEVICES", "value": "0"}]
    result = replace(workload(container={"env": env}, runtimeClassName="nvidia"), vendor="intel")
    (moved,) = result.objects
    assert names(main_container(moved)["volumeMounts"]) == ["dri"]
    assert not {"env", "resources"} & set(main_container(moved))
    assert "its choice of devices, 0" in said(result, "not-carried-over")
    files = workload(
        container={"volumeMounts": [{"name": "gpu", "mountPath": "/dev/dri/renderD128"}]},
        volumes=[{"name": "gpu", "hostPath": {"path": "/dev/dri/renderD128"}}],
    )
    assert remove(files).objects == [workload()]


def test_a_hook_moves_and_what_it_needs_comes_before_it():
    hook = workload("Job", container=limits({AMD: 1}))
    hook["metadata"]["annotations"] = {"helm.sh/hook": "pre-install", "helm.sh/hook-weight": "-3"}
    icd = find(replace(hook, vendor="nvidia").objects, "ConfigMap")
    assert icd["metadata"]["annotations"] == {
        "helm.sh/hook": "pre-install",
        "helm.sh/hook-weight": "-4",
    }


def split(**gpu):
    return render([workload("DaemonSet")], {"gpu": gpu}).objects


def test_a_split_is_made_again_and_its_old_copy_is_named():
    result = replace(*split(), vendor="amd")
    assert result.objects == split(vendor="amd")
    assert "DaemonSet/app-nvidia" in said(result, "split-removed")
    assert not said(result, "not-carried-over")


@pytest.mark.parametrize("missing", ["app", "app-nvidia"])
def test_a_part_of_a_split_is_refused(missing):
    error = refusal(*(o for o in split() if o["metadata"]["name"] != missing), vendor="amd")
    assert error.code == "part-missing"
    assert f"with DaemonSet/{missing}," in str(error)


def test_an_edit_to_a_copy_is_not_lost_in_silence():
    objects = split()
    main_container(objects[-1])["args"] = ["--gpu"]
    assert "spec.containers[0].args[0]" in said(remove(*objects), "not-carried-over")


def test_objects_are_removed_from_a_list_too():
    listed = {"apiVersion": "v1", "kind": "List", "items": split(createRuntimeClass=True)}
    assert render([listed], remove=True).text == dump_all(
        [{**listed, "items": [workload("DaemonSet")]}]
    )


def test_the_values_tell_what_their_targets_and_profiles_added():
    target = {"match": "*", "nodeSelector": {"a": "b"}, "tolerations": [{"key": "a"}]}
    gpu = {"targets": [target], "nvidia": {"imageTagSuffix": "-cuda", "supplementalGroups": [44]}}
    gpu["amd"] = {"imageTagSuffix": "-rocm"}
    once = render([workload()], {"gpu": gpu}).objects
    assert remove(*once, **gpu).objects == [workload()]
    (moved,) = replace(*once, **gpu, vendor="amd").objects
    assert main_container(moved)["image"] == "example.com/app:1.2-rocm"


def test_the_moved_pods_run_on_the_amd_node(cluster):
    labels = {"feature.node.kubernetes.io/amd-gpu": "true"}
    cluster.create(
        node("amd", labels, [taint(AMD)], **{AMD: "16"}),
        node("nvidia", {GKE_MODEL: "nvidia-l4"}, [taint(GPU)], **{GPU: "16"}),
        node("plain"),
    )
    kinds = ("Pod", "Job", "Deployment", "StatefulSet", "DaemonSet")
    cluster.create(*replace(*map(gke_sample, kinds), vendor="amd").objects)
    cluster.wait_for_nodes(["amd"] * len(kinds))


def test_a_volume_stays_while_another_mount_uses_it():
    mounts = [{"name": "dri", "mountPath": "/dev/dri"}]
    volumes = [{"name": "dri", "hostPath": {"path": "/dev/dri"}}]
    volumes.append({"name": "icds", "emptyDir": {}})
    mounts += (
        {"name": "icds", "mountPath": p} for p in ("/etc/OpenCL/vendors/nvidia.icd", "/mine")
    )
    (moved,) = remove(holder(container={"volumeMounts": mounts}, volumes=volumes)).objects
    assert pod(moved)["volumes"] == [{"name": "icds", "emptyDir": {}}]


@pytest.mark.parametrize(("gpu", "size"), [({}, "1Gi"), ({"sharedMemory": "4Gi"}, "4Gi")])
def test_shared_memory_carries_over_unless_the_user_sets_it(gpu, size):
    before = render([workload("Job")], {"gpu": {"sharedMemory": "1Gi"}}).objects
    volumes = pod(replace(*before, vendor="amd", **gpu).objects[-1])["volumes"]
    assert [each["emptyDir"]["sizeLimit"] for each in volumes] == [size]


@pytest.mark.parametrize(
    ("mib", "model"), [("81920", "nvidia-a100-80gb"), ("40960", "nvidia-tesla-a100")]
)
def test_the_memory_tells_two_models_of_one_name_apart(mib, model):
    prefix = "karpenter.k8s.aws/instance-gpu"
    job = holder(nodeSelector={f"{prefix}-name": "a100", f"{prefix}-memory": mib})
    (moved,) = replace(job, clusterPlatform="gke").objects
    assert terms(moved)[0]["matchExpressions"] == [is_in(GKE_MODEL, model)]
