"""Which workloads are lifted, which of their fields go, and how a split DaemonSet is joined."""

import pytest

from chartgen import ChartgenError, render
from chartgen.files.yaml import dump_all
from chartgen.gpu.lift.marker import Mark
from chartgen.gpu.lift.reading import Lifted
from chartgen.gpu.lift.splits import joined_settings
from chartgen.gpu.lift.stripping import strip_tag_suffix
from chartgen.tree.paths import clone
from tests.gpu.lift.test_moving import ray
from tests.gpu.lift.tools import (
    AMD,
    GPU,
    MEMORY,
    PRESENT,
    PRODUCT,
    SKU,
    TOLERATION,
    box,
    claimer,
    claims_of,
    env,
    host_path,
    job,
    marked,
    mount,
    move,
    named,
    preferring,
    rendered,
    request,
    requiring,
    rule,
    template,
)
from tests.support import custom_resources as custom
from tests.support.builders import find, main_container, parse, pod

REMOVE = {"goal": "remove"}
TO_AMD = {"vendor": "amd", "amd": {"tolerations": []}}
ON_AMD = box(limits={AMD: 1})
GAUDI = "habana.ai/gaudi"
ICD = mount("icd", "/etc/OpenCL/vendors/nvidia.icd")
VISIBLE = env(NVIDIA_VISIBLE_DEVICES="all")
CAPABLE = env(NVIDIA_DRIVER_CAPABILITIES="all")
FLOOR = requiring([rule(MEMORY, "1", operator="Gt")])
DRI = {"name": "dri", "hostPath": {"path": "/dev/dri", "type": "Directory"}}
ARM = {"key": "kubernetes.io/arch", "operator": "Equal", "value": "arm64", "effect": "NoSchedule"}
ROCM = "vllm/vllm-openai-rocm:v0.30.0"
OPENCL = {"name": "opencl-vendors", "mountPath": "/etc/OpenCL/vendors", "readOnly": True}


def on_gaudi(amounts):
    return marked(job(box(limits={GAUDI: 1, **amounts})), "vendor=gaudi access=devicePlugin")


@pytest.mark.parametrize(
    ("manifest", "gpu", "expected"),
    [
        (
            job(tolerations=[SKU, ARM, {"key": "nvidia.com/x"}, {"key": "a"}]),
            REMOVE,
            job(box(), tolerations=[{"key": "a"}]),
        ),
        (
            job(tolerations=[SKU, TOLERATION]),
            TO_AMD | {"clusterPlatform": "eks"},
            job(ON_AMD, tolerations=[SKU]),
        ),
        (marked(job(tolerations=[SKU])), TO_AMD, job(ON_AMD, tolerations=[SKU])),
        (marked(job(tolerations=[SKU])), TO_AMD | {"clusterPlatform": "eks"}, job(ON_AMD)),
        (
            job(**FLOOR),
            {"deviceModels": ["l4"], "deviceModelLabel": PRODUCT},
            job(nodeSelector={PRODUCT: "NVIDIA-L4"}),
        ),
        (
            job(box(limits={GPU: 1, "nvidia.com/gpu.shared": 2, "cpu": 1})),
            TO_AMD,
            job(box(limits={AMD: 3, "cpu": 1})),
        ),
        (job(box(limits={GPU: "${N}", f"{GPU}cores": 2})), TO_AMD, job(box(limits={AMD: "${N}"}))),
        (job(box(limits={GPU: "${N}", f"{GPU}.x": 2})), TO_AMD, job(box(limits={AMD: "${N}"}))),
        (job(box(limits={f"{GPU}cores": 2})), TO_AMD, job(ON_AMD)),
        (
            job(box(limits={GPU: 1}), box("b", env=env(NVIDIA_DRIVER_CAPABILITIES="x"))),
            TO_AMD,
            job(ON_AMD, box("b")),
        ),
        (
            job(box(env=VISIBLE + env(A="b"), volumeMounts=[ICD])),
            {"count": 1},
            job(box(limits={GPU: 1}, env=env(A="b"), volumeMounts=[ICD]), tolerations=[TOLERATION]),
        ),
        (
            job(box(volumeMounts=[mount("dri")]), volumes=[DRI]),
            {"count": 1, "intel": {"tolerations": []}},
            job(box(limits={"gpu.intel.com/i915": 1})),
        ),
        (marked(job(tolerations=[SKU])), {"clusterPlatform": "eks"}, job(tolerations=[TOLERATION])),
        (
            marked(job(box(limits={GPU: 1}, volumeMounts=[ICD | {"name": "opencl-icd"}, ICD]))),
            {"projectOpenclIcd": False},
            job(box(limits={GPU: 1}, volumeMounts=[ICD]), tolerations=[TOLERATION]),
        ),
        (
            job(box(image="a:1-x"), box("b", image="a:1-x"), runtimeClassName="nvidia-cdi"),
            REMOVE | {"nvidia": {"imageTagSuffix": "-x"}},
            job(box(image="a:1"), box("b", image="a:1-x")),
        ),
        (job(box(limits={AMD: 1}, image=ROCM)), REMOVE, job(box(image=ROCM))),
        (
            job(
                box(limits={AMD: 1}, volumeMounts=[OPENCL]),
                volumes=[host_path("opencl-vendors", "/own")],
            ),
            REMOVE,
            job(box(volumeMounts=[OPENCL]), volumes=[host_path("opencl-vendors", "/own")]),
        ),
        (
            job(box(limits={GPU: 1}, volumeMounts=[mount("chartgen-shm")])),
            REMOVE,
            job(box(volumeMounts=[mount("chartgen-shm")])),
        ),
        (
            marked(job(box(limits={GPU: 1}, volumeMounts=[mount("opencl-icd")]))),
            REMOVE,
            job(box(volumeMounts=[mount("opencl-icd")])),
        ),
        (
            job(box(limits={AMD: 1}, volumeMounts=[mount("dri")]), box("b"), volumes=[DRI]),
            REMOVE,
            job(box(), box("b")),
        ),
        (
            job(*(box(name, {GPU: 1}, image="a:1-x") for name in "ab")),
            REMOVE | {"nvidia": {"imageTagSuffix": "-x"}},
            job(box("a", image="a:1"), box("b", image="a:1")),
        ),
        (
            marked(job(*(box(name, {GPU: 1}, image="a:1-x") for name in "ab"))),
            REMOVE | {"targets": [{"match": "*", "imageTagSuffix": "-x"}]},
            job(box("a", image="a:1"), box("b", image="a:1")),
        ),
        (on_gaudi({}), REMOVE, job(box())),
        (on_gaudi({"memory": "32Gi"}), REMOVE, job(box(limits={"memory": "32Gi"}))),
        (
            on_gaudi({"memory": "32Gi", "hugepages-2Mi": "4400Mi"}),
            REMOVE,
            job(box(limits={"memory": "32Gi"})),
        ),
        (
            on_gaudi({"hugepages-2Mi": "4400Mi", "memory": "1Gi"}),
            REMOVE,
            job(box(limits={"memory": "1Gi"})),
        ),
    ],
)
def test_the_old_vendors_fields_go_and_the_users_stay(manifest, gpu, expected):
    assert move(manifest, **gpu).pod == pod(expected)


@pytest.mark.parametrize(
    "manifest",
    [
        job(
            nodeSelector={PRESENT: "true"},
            tolerations=[TOLERATION, {"key": "a"}],
            runtimeClassName="nvidia-cdi",
        ),
        job(box(env=env(NVIDIA_VISIBLE_DEVICES="0"))),
        marked(job(tolerations=[TOLERATION | {"key": AMD}, TOLERATION])),
        job(**FLOOR),
        job(**preferring([rule(PRODUCT, "NVIDIA-L4")])),
        job(box(), annotations={"gpu-fraction": "0.5"}),
        job(box(limits={GPU: 1}, env=env(NVIDIA_DRIVER_CAPABILITIES="all"))),
        marked(
            job(
                box(limits={GPU: 1}, env=VISIBLE), tolerations=[{"key": "nvidia.com/x"}, TOLERATION]
            )
        ),
        marked(
            job(
                box(limits={GPU: 1}, env=CAPABLE),
                box("b", env=CAPABLE),
                tolerations=[TOLERATION],
            )
        ),
        job(box(limits={AMD: 1}, volumeMounts=[mount("dri", "/dev/dri")]), volumes=[DRI]),
    ],
)
def test_a_pod_that_keeps_its_vendor_keeps_what_a_person_wrote(manifest):
    assert move(manifest).objects == [manifest]


@pytest.mark.parametrize(
    ("image", "left"),
    [("a:1-x", "a:1"), ("a:-x", "a:-x"), ("host:80/a-x", "host:80/a-x"), (None, None)],
)
def test_a_suffix_goes_only_from_a_tag(image, left):
    container = {"image": image}
    strip_tag_suffix(container, ["", "-x"])
    assert container == {"image": left}


def test_a_profiles_label_stays_if_the_selector_needs_it():
    manifest = job(kind="Deployment")
    labels = manifest["spec"]["selector"]["matchLabels"] | {"a": "b"}
    edited = marked(clone(manifest))
    edited["spec"]["template"]["metadata"]["labels"] = labels
    (removed,) = move(edited, **REMOVE, nvidia={"podLabels": labels}).objects
    assert removed["spec"]["template"]["metadata"] == manifest["spec"]["template"]["metadata"]


def test_the_strategy_that_chartgen_set_goes_and_comes_with_the_device():
    plain = job(box(), kind="Deployment")
    del plain["spec"]["strategy"]
    objects = render([plain]).objects
    assert move(*objects, **REMOVE).objects == [plain]
    assert move(*objects).objects == objects
    strategy = {"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}}
    for gpu in (TO_AMD, {"count": 2}, {"access": "dra"}):
        assert move(*objects, **gpu).objects[-1]["spec"].get("strategy") == strategy
    assert "strategy" not in move(*objects, sharingMethod="mps").objects[-1]["spec"]


@pytest.mark.parametrize(
    ("container", "gpu"), [(box(limits={"amd.com/cpx_nps4": 1}), {}), (box(), REMOVE)]
)
def test_a_strategy_stays_beside_a_request_that_chartgen_did_not_write(container, gpu):
    manifest = marked(job(container, kind="Deployment"), "vendor=amd access=host")
    strategy = manifest["spec"]["strategy"] = {
        "rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}
    }
    assert move(manifest, **gpu).objects[-1]["spec"].get("strategy") == strategy


def mpi(**workers):
    manifest = clone(custom.MPI_JOB)
    manifest["spec"]["mpiReplicaSpecs"]["Worker"]["template"]["spec"].update(workers)
    return manifest


@pytest.mark.parametrize(
    ("manifest", "targets", "mark"),
    [
        (
            job(box()),
            [{"match": "*", "vendor": "intel"}, {"match": "Job/app"}],
            "vendor=intel access=devicePlugin count=1",
        ),
        (mpi(), [{"match": "*/*/Worker"}], "pool=Worker vendor=amd access=devicePlugin count=1"),
        (
            mpi(containers=[ON_AMD | {"args": []}], runtimeClassName="nvidia"),
            [{"match": "*/*/Launcher"}],
            "pool=Launcher vendor=amd access=devicePlugin count=1",
        ),
    ],
)
def test_the_first_target_that_matches_may_add_a_device(manifest, targets, mark):
    (moved,) = move(manifest, vendor="amd", access="devicePlugin", targets=targets).objects
    assert moved["metadata"]["annotations"] == {"chartgen/gpu": mark}


def test_a_pod_that_gains_a_device_gets_the_default_vendor_and_keeps_its_node_rules():
    rules = {"nodeSelector": {PRODUCT: "NVIDIA-L4"}, **FLOOR}
    moved = move(job(box(), **rules), targets=[{"match": "*"}])
    assert moved.resources == [{"limits": {GPU: 1}}]
    assert {key: moved.pod.get(key) for key in rules} == rules


def test_a_pool_with_host_access_moves_beside_one_with_a_device_and_an_idle_one_has_no_mark():
    groups = [{"groupName": name, "template": job(box())["spec"]["template"]} for name in "abc"]
    cluster = named("RayCluster", "x", "ray.io/v1", spec={"workerGroupSpecs": groups})
    targets = [{"match": "*/*/a", "access": "host"}, {"match": "*/*/b"}]
    objects = render([cluster], {"gpu": {"targets": targets}}).objects
    mark = "pool=a vendor=amd access=host; pool=b vendor={} access=devicePlugin count=1"
    for gpu, vendor in (({}, "amd"), ({"targets": targets[:1]}, "nvidia")):
        moved = move(*objects, vendor="amd", **gpu).objects[-1]
        assert moved["metadata"]["annotations"] == {"chartgen/gpu": mark.format(vendor)}


def test_the_old_vendor_of_each_pool_is_dropped():
    manifest = mpi(containers=[ON_AMD])
    manifest["spec"]["mpiReplicaSpecs"]["Launcher"]["template"] = job()["spec"]["template"]
    stale_word = move(manifest, **REMOVE).results.moved.stale_word
    assert (stale_word(GPU), stale_word(AMD)) == (GPU, AMD)
    stale_word = move(manifest).results.moved.stale_word
    assert (stale_word(GPU), stale_word(AMD)) == ("", "")


def test_a_hook_and_a_malformed_workload_without_a_gpu_are_left_alone():
    hook = job(box(), metadata={"name": "hook", "annotations": {"helm.sh/hook": "test"}})
    assert move(hook, job(), targets=[{"match": "*"}]).objects == [hook, job()]
    malformed = job(box(), metadata={"name": "odd"}, tolerations="x")
    assert move(malformed, job()).objects == [malformed, job()]


@pytest.mark.parametrize(
    ("manifest", "gpu", "code"),
    [
        (mpi(), {"targets": [{"match": "MPIJob/x"}]}, "ambiguous-target"),
        (job(), {"targets": [{"match": "Jobs/app"}]}, "unknown-kind"),
        (job(box(), tolerations="x"), {"targets": [{"match": "*"}]}, "invalid-workload"),
        (marked(job(box(), tolerations="x"), "vendor=ours access=host"), {}, "invalid-workload"),
        (marked(job(box(), **claims_of("chartgen-gpu"))), {}, "part-missing"),
        (job(box(), **claims_of("chartgen-gpu")), {}, "nothing-to-lift"),
    ],
)
def test_what_cannot_be_read_is_refused(manifest, gpu, code):
    with pytest.raises(ChartgenError) as caught:
        move(manifest, **gpu)
    assert caught.value.code == code


def test_a_marked_pods_own_claim_may_be_elsewhere():
    manifest = marked(job(**claims_of("own", "other")))
    assert len(move(manifest).said("claim-unread")) == 2


def test_every_claim_for_a_gpu_goes_from_every_container():
    sources = [template(), template(name="two"), template(request("a", "nic"), name="nic")]
    containers = box("a", claims=["one", "nic"]), box("b", claims=["two"])
    removed = move(*sources, job(*containers, **claims_of("one", "nic", "two")), **REMOVE)
    assert removed.objects == [
        sources[2],
        job(box("a", claims=["nic"]), box("b"), **claims_of("nic")),
    ]


@pytest.mark.parametrize("gpu", [REMOVE, {"vendor": "amd"}])
def test_a_marked_pod_with_a_limit_of_zero_gets_no_device(gpu):
    moved = move(marked(job(box(limits={GPU: 0}), tolerations=[TOLERATION])), **gpu)
    assert moved.objects == [job(box())]


@pytest.mark.parametrize(
    ("queue", "left"), [("", {}), ("new", {"kueue.x-k8s.io/queue-name": "old"})]
)
def test_remove_leaves_a_queue_only_for_an_empty_name(queue, left):
    manifest = job(metadata={"labels": {"kueue.x-k8s.io/queue-name": "old"}})
    (moved,) = move(
        manifest, **REMOVE, queueName="other", targets=[{"match": "*", "queueName": queue}]
    ).objects
    assert moved["metadata"].get("labels", {}) == left


def split(*containers, **gpu):
    return rendered(*containers, kind="DaemonSet", vendor=["amd", "intel"], **gpu)


def test_only_what_a_copy_alone_has_is_reported():
    *_, copy = objects = split(box(image="vllm/vllm-openai:v0.30.0"))
    for each in objects:
        each["metadata"]["annotations"]["revision"] = each["metadata"]["name"]
    copy["metadata"]["annotations"]["own"] = "a"
    copy["metadata"]["labels"]["own"] = "a"
    pod(copy).update(hostPID=False, hostIPC=True)
    main_container(copy)["image"] = "own:1"
    pod(objects[0])["hostNetwork"] = True
    paths = "metadata.annotations.own, metadata.labels.own, spec.containers[0].image, spec.hostIPC"
    (lost,) = move(*objects, **REMOVE).lost
    subject, _, listed = lost.partition(" had, at ")
    assert (subject, sorted(listed.split(", "))) == (
        "what only DaemonSet/app-intel",
        paths.split(", "),
    )


def test_each_copy_of_a_split_is_read_and_needed():
    *objects, last = rendered(kind="DaemonSet", vendor=["amd", "intel", "gaudi"])
    for copy in (objects[-1], last):
        pod(copy)["hostname"] = "a"
    assert move(*objects, last, **REMOVE).lost == [
        f"what only DaemonSet/app-{vendor} had, at spec.hostname" for vendor in ("intel", "gaudi")
    ]
    with pytest.raises(ChartgenError, match="with DaemonSet/app-gaudi,"):
        move(*objects, **REMOVE)


def test_a_split_is_joined_with_its_own_namespace_and_its_original_image():
    container = box(image="vllm/vllm-openai:v0.30.0")
    objects, expected = [], []
    for namespace in "ab":
        plain = job(container, kind="DaemonSet", metadata={"namespace": namespace})
        objects += render([plain], {"gpu": {"vendor": ["amd", "intel"]}}).objects
        expected.append(plain)
    joined = move(*objects, **REMOVE)
    assert (joined.objects, joined.lost) == (expected, [])


@pytest.mark.parametrize("size", ["80Gi", "192Gi"])
def test_a_split_that_keeps_its_vendors_keeps_its_memory_and_every_document(size):
    gpu = {"vendor": ["nvidia", "amd"], "deviceMemory": size, "clusterPlatform": "gke"}
    moved = move(*rendered(kind="DaemonSet", count=1, **gpu), clusterPlatform="gke")
    assert (any(each.is_changed for each in moved.results.documents), moved.lost) == (False, [])


def test_a_copy_that_has_other_models_than_the_splits_memory_selects_is_reported():
    gpu = {"vendor": ["nvidia", "amd"], "clusterPlatform": "gke", "kind": "DaemonSet", "count": 1}
    *objects, _ = rendered(deviceMemory="80Gi", **gpu)
    *_, narrowed = rendered(deviceModels=["h200", "mi300x"], **gpu)
    assert "its choice of the model mi300x" in move(*objects, narrowed, clusterPlatform="gke").lost


def test_the_share_of_a_copy_goes_with_it():
    joined = move(*rendered(kind="DaemonSet", sharingMethod="hami", deviceShare="1Gi"), **REMOVE)
    assert (joined.objects, joined.lost) == ([job(box(), kind="DaemonSet")], [])


@pytest.mark.parametrize("gpu", [{}, {"nvidia": {"nodeLabels": [{"key": PRESENT}]}}])
def test_the_original_of_a_split_by_model_is_refused_without_its_copy(gpu):
    objects = rendered(kind="DaemonSet", deviceModels=["l4"], deviceModelLabel=PRODUCT, **gpu)
    with pytest.raises(ChartgenError, match="DaemonSet/app-nvidia"):
        move(find(objects, "DaemonSet", "app"), **REMOVE)


def test_a_split_whose_copies_hold_no_device_is_joined_too():
    objects = split(access="devicePlugin")
    for each in objects:
        main_container(each).pop("resources", None)
    assert move(*objects, **REMOVE).objects == [job(box(), kind="DaemonSet")]


def test_a_splits_settings_are_merged_and_the_first_wins():
    def lifted(vendor, **fields):
        return Lifted([vendor], "host", True, [], [], **fields)

    parts = [
        lifted("b", models=["x"]),
        lifted("a", models=["y"], memory="1", cdi_device="1"),
        lifted("c", memory="2", cdi_device="2"),
    ]
    joined = joined_settings(parts, Mark(list("abcd"), "", ""), original_has_no_gpu=True)
    assert joined == Lifted(
        list("abc"),
        "host",
        True,
        [],
        [],
        is_split=True,
        serves_other_nodes=True,
        models=["x", "y"],
        memory="1",
        cdi_device="1",
    )


def test_a_split_of_a_container_without_an_image_is_joined():
    joined = move(*split({"name": "main"}), **REMOVE)
    assert (joined.objects, joined.lost) == ([job({"name": "main"}, kind="DaemonSet")], [])


def test_a_split_for_a_vendor_without_a_profile_loses_the_known_vendors_fields():
    text = dump_all(split(access="devicePlugin")).replace("amd,intel", "ours,intel")
    assert move(*parse(text), **REMOVE).objects == [job(box(), kind="DaemonSet")]


def test_rays_count_goes_with_the_device_unless_it_is_zero():
    cluster = ray()
    cluster["spec"]["workerGroupSpecs"][0]["rayStartParams"] = {"num-gpus": "0"}
    (removed,) = move(cluster, **REMOVE).objects
    assert removed["spec"]["workerGroupSpecs"][0]["rayStartParams"] == {"num-gpus": "0"}


def test_claims_that_cannot_be_rewritten_stay_unless_they_must_change():
    mixed = claimer(request(), request("nic", "nic"))
    nim = clone(custom.NIM_SERVICE)
    nim["spec"]["draResources"] = [{"resourceClaimTemplateName": "one"}]
    assert move(*mixed, nim).objects == [*mixed, nim]
    with pytest.raises(ChartgenError, match="draResources"):
        move(nim, sharingMethod="mps")


def test_a_copy_whose_mark_cannot_be_read_is_still_joined():
    objects = split(access="devicePlugin")
    marked(objects[-1], "edited")
    assert move(*objects, **REMOVE).objects == [job(box(), kind="DaemonSet")]
