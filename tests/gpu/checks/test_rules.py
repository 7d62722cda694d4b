"""Each general rule finds its mistake at the right field, and leaves similar pods alone."""

import pytest

from tests.gpu.checks.test_consistency import dra
from tests.gpu.test_held_devices import NVIDIA_CLASS, claim
from tests.gpu.tools import (
    AMD,
    GPU,
    assert_found,
    env,
    job,
    limits,
    mistakes,
    of_kind,
    places,
    target,
    template,
)
from tests.gpu.tools import changed as with_access
from tests.support.builders import main_container, pod
from tests.support.cluster import runtime_class

RESOURCES, VARIABLE = "containers.0.resources", "containers.0.env.0"
PRIVILEGED = {"securityContext": {"privileged": True}}
TPU, TPU_MODEL = "google.com/tpu", "cloud.google.com/gke-tpu-accelerator"
TOPOLOGY = "cloud.google.com/gke-tpu-topology"


def annotated(manifest, **annotations):
    manifest["spec"]["template"]["metadata"]["annotations"] = annotations
    return manifest


@pytest.mark.parametrize(
    ("code", "resources", "side"),
    [
        ("request-without-limit", {"requests": {GPU: 1}}, "requests"),
        ("request-differs", {"limits": {GPU: 2}, "requests": {GPU: 1}}, "requests"),
        ("count-not-whole", {"limits": {GPU: 0.5}, "requests": {GPU: 0.5}}, "limits"),
        ("count-not-whole", {"limits": {GPU: None}}, "limits"),
        ("count-not-whole", {"requests": {GPU: None}}, "requests"),
        ("count-not-whole", {"limits": {"example.com/nic": 0.5}}, None),
    ],
)
def test_a_wrong_amount_is_found_on_its_side(code, resources, side):
    found = places(code, job(container={"resources": resources}))
    assert found == ([f"{RESOURCES}.{side}.{GPU}"] if side else [])


@pytest.mark.parametrize(
    ("count", "variables", "code"),
    [
        *((1, {"CUDA_VISIBLE_DEVICES": v}, "hides-every-device") for v in (None, "", "-1", "1,0")),
        (1, {"NVIDIA_VISIBLE_DEVICES": "void"}, "hides-every-device"),
        (1, {"NVIDIA_VISIBLE_DEVICES": "1"}, "own-host-variable"),
        (1, {"CUDA_VISIBLE_DEVICES": "0,1"}, None),
        (1, {"CUDA_VISIBLE_DEVICES": "GPU-1"}, None),
        ("${N}", {"CUDA_VISIBLE_DEVICES": "1"}, None),
        (1, {"OTHER": ""}, None),
        (0, {"NVIDIA_VISIBLE_DEVICES": "all"}, "sees-without-asking"),
        (0, {"NVIDIA_VISIBLE_DEVICES": "void"}, None),
    ],
)
def test_a_variable_may_hide_or_expose_devices(count, variables, code):
    manifest = job({GPU: count} if count else None, env(**variables))
    for each in ("hides-every-device", "own-host-variable", "sees-without-asking"):
        assert places(each, manifest) == [VARIABLE] * (each == code)


def test_a_variable_hides_nothing_if_its_value_is_unknown_or_dra_sets_it():
    variable = {"name": "CUDA_VISIBLE_DEVICES", "valueFrom": {"fieldRef": {"fieldPath": "a"}}}
    assert places("hides-every-device", job({GPU: 1}, {"env": [variable]})) == []
    user, claim = dra()
    main_container(user).update(env(NVIDIA_VISIBLE_DEVICES="void", CUDA_VISIBLE_DEVICES=""))
    assert places("hides-every-device", user, claim) == ["containers.0.env.1"]


def test_two_vendors_are_found_at_the_last_limit():
    found = mistakes("two-vendors", job({AMD: 1, GPU: 1}))
    assert_found(found, f"{RESOURCES}.limits.{GPU}", f"{AMD} and {GPU},")
    assert places("two-vendors", annotated(job({AMD: 1}), **{"gpu-fraction": "0.5"})) == [""]


def mounting(path, path_type, amounts=None, **fields):
    mounts = [{"name": "v", "mountPath": "/a"}, {"name": "v", "mountPath": "/b"}]
    volumes = [{"name": "v", "hostPath": {"path": path, "type": path_type}}]
    return job(amounts, {"volumeMounts": mounts}, "DaemonSet", volumes=volumes, **fields)


def test_a_device_file_is_reported_once_for_a_container_without_the_device():
    found = places("unprivileged-device", mounting("/dev/dri", ""))
    assert found == ["containers.0.volumeMounts.0"]
    assert places("unprivileged-device", mounting("/dev/dri", "", {AMD: 1})) == []
    assert places("unprivileged-device", mounting("/dev/other", "")) == []


@pytest.mark.parametrize(
    ("manifest", "where", "needs"),
    [
        (mounting("/dev/dri", "Directory", {AMD: 1}), "volumes.0", ["/dev/dri"]),
        (mounting("/var/log", "Directory", {AMD: 1}), "", [AMD]),
        (mounting("/dev/dri", ""), "", []),
        (job({GPU: 1}, kind="DaemonSet", nodeSelector={"kubernetes.io/os": "linux"}), "", [GPU]),
        (job({GPU: 1}, kind="DaemonSet", nodeSelector={"pool": "a"}), "", []),
        (job({GPU: 1}, kind="DaemonSet", nodeName="a"), "", []),
        (job({GPU: 1}), "", []),
    ],
)
def test_a_daemonset_must_keep_off_nodes_without_its_device(manifest, where, needs):
    found = mistakes("daemonset-on-every-node", manifest)
    assert_found(found, where, *(f"that lacks {need}." for need in needs))


def test_a_daemonset_that_chartgen_put_on_any_node_is_left_alone():
    manifest = with_access(job(kind="DaemonSet"), **target(placement="any", count=1))
    assert places("daemonset-on-every-node", manifest) == []


def ray(manifest, stated="2"):
    head = {"rayStartParams": {"num-gpus": stated}, "template": manifest["spec"]["template"]}
    return of_kind("ray.io/v1", "RayCluster", spec={"headGroupSpec": head})


@pytest.mark.parametrize(
    ("manifests", "count"),
    [
        ([ray(job({GPU: 1}))], "1"),
        ([ray(job())], "0"),
        ([ray(dra()[0]), dra()[1]], "1"),
        ([ray(job({GPU: 2}))], None),
        ([ray(job({GPU: 1}), "$N")], None),
        ([ray(job({GPU: "${N}"}))], None),
        ([ray(job(runtimeClassName="nvidia"))], None),
        ([ray(dra()[0])], None),
        ([ray(annotated(job(), **{"gpu-fraction": "0.5"}))], None),
    ],
)
def test_rays_count_must_equal_a_known_number_of_devices(manifests, count):
    phrases = [f"sets num-gpus to 2 but asks for {count} devices"] if count else []
    where = "spec.headGroupSpec.rayStartParams.num-gpus"
    assert_found(mistakes("count-field-differs", *manifests), where, *phrases)


WITH_CLASS = job({GPU: 1}, runtimeClassName="nvidia")


@pytest.mark.parametrize(
    ("code", "platform", "manifests", "where"),
    [
        ("foreign-class", "eks", [WITH_CLASS], ["runtimeClassName"]),
        ("foreign-class", "eks", [WITH_CLASS, runtime_class()], []),
        ("foreign-class", "eks", [job({GPU: 1}, runtimeClassName="kata")], []),
        ("foreign-class", "k3s", [WITH_CLASS], []),
        ("needs-model", "gke-autopilot", [job({GPU: 1})], [""]),
        ("needs-model", "gke-autopilot", [job(runtimeClassName="nvidia")], []),
        ("needs-model", "gke-autopilot", [job({TPU: 4})], [""]),
        (
            "needs-model",
            "gke-autopilot",
            [job({TPU: 4}, nodeSelector={TPU_MODEL: "a"})],
            ["nodeSelector"],
        ),
        ("needs-model", "gke", [job({TPU: 4}, nodeSelector={TPU_MODEL: "a"})], []),
        (
            "needs-model",
            "gke-autopilot",
            [job({TPU: 4}, nodeSelector={TPU_MODEL: "a", TOPOLOGY: "b"})],
            [],
        ),
        ("no-host-access", "gke", [job(runtimeClassName="nvidia")], [""]),
        ("no-host-access", "gke", [job({GPU: 1})], []),
        ("missing-class", "k3s", [job({GPU: 1})], [""]),
        ("missing-class", "k3s", [WITH_CLASS], []),
        ("missing-class", "k3s", dra(), []),
        *(
            ("missing-class", each, [job({GPU: 1})], [])
            for each in ("", "openshift", "gpu-operator")
        ),
        ("missing-toleration", "aks", [job({GPU: 1})], []),
    ],
)
def test_a_platform_has_needs_and_limits(code, platform, manifests, where):
    assert places(code, *manifests, clusterPlatform=platform) == where


@pytest.mark.parametrize(
    ("own", "is_missing"),
    [({"key": "other"}, True), ({"key": "team"}, False), ({}, False), ({"key": ""}, False)],
)
def test_a_toleration_from_the_settings_is_required(own, is_missing):
    manifest = job({GPU: 1}, tolerations=[{**own, "operator": "Exists"}])
    gpu = {"clusterPlatform": "eks", "nvidia": {"extraTolerations": [{"key": "team"}]}}
    found = mistakes("missing-toleration", manifest, **gpu)
    words = "tolerate the taint team, which the GPU nodes of eks"
    assert_found(found, "tolerations", *[words] * is_missing)


@pytest.mark.parametrize(
    ("manifest", "where", "words"),
    [
        *(
            (job(None, {k: {GPU: 1}}), f"containers.0.{k}", f"a container's {k}")
            for k in ("limits", "requests", "resources")
        ),
        *(
            (job(resources={k: {GPU: 1}}), f"resources.{k}", f"the pod's resources.{k}")
            for k in ("limits", "requests")
        ),
    ],
)
def test_a_device_outside_a_containers_amounts_is_misplaced(manifest, where, words):
    assert_found(mistakes("misplaced-device", manifest), f"{where}.{GPU}", f"under {words},")


@pytest.mark.parametrize("sides", [["limits"], ["requests"], ["limits", "requests"]])
def test_a_misspelt_device_is_found_once_and_at_its_limit_if_it_has_one(sides):
    manifest = job(container={"resources": {side: {"gpu": 1} for side in sides}})
    assert places("misspelt-device", manifest) == [f"{RESOURCES}.{sides[0]}.gpu"]


@pytest.mark.parametrize(
    ("amounts", "is_found"),
    [({GPU: 3}, True), ({GPU: 4}, False), ({GPU: "${N}"}, False), ({TPU: 1}, False)],
)
def test_a_privileged_container_with_few_devices_can_use_others(amounts, is_found):
    found = places("privileged-holder", job(amounts, PRIVILEGED))
    assert found == ["containers.0.securityContext.privileged"] * is_found


LOCKING = {"securityContext": {"privileged": True, "capabilities": {"add": ["IPC_LOCK"]}}}
HOST = {"hostIPC": True, "volumes": [{"name": "a", "hostPath": {"path": "/a"}}]}
EVERYTHING = "a privileged container and a host path and hostIPC and IPC_LOCK"


@pytest.mark.parametrize(
    ("manifest", "level", "platform", "what"),
    [
        (job({GPU: 1}, LOCKING, **HOST), "restricted", "", EVERYTHING),
        (job({GPU: 1}, hostIPC=True), "baseline", "", "hostIPC"),
        (job({GPU: 1}, hostIPC=True), "", "talos", "hostIPC"),
        (job({GPU: 1}, hostIPC=True), "privileged", "talos", None),
        (job({GPU: 1}, {"securityContext": {"privileged": False}}), "baseline", "", None),
        (job(hostIPC=True), "baseline", "", None),
    ],
)
def test_pod_security_refuses_a_gpu_pods_host_access(manifest, level, platform, what):
    manifest["metadata"]["namespace"] = "ml"
    namespace = of_kind("v1", "Namespace", "ml")
    namespace["metadata"]["labels"] = {"pod-security.kubernetes.io/enforce": level}
    nameless = {"apiVersion": "v1", "kind": "Namespace"}
    found = mistakes(
        "pod-security-refuses",
        manifest,
        namespace,
        of_kind("v1", "Namespace"),
        nameless,
        clusterPlatform=platform,
    )
    assert_found(found, "", *([f"has {what}. The namespace ml"] if what else []))


def test_claims_and_their_uses_must_match():
    user, claim = dra(use={"name": "other"})
    found = mistakes("claim-not-declared", user, claim)
    assert_found(found, f"{RESOURCES}.claims.0", "resourceClaims: gpu.")
    assert places("claim-not-used", user, claim) == []
    del main_container(user)["resources"]
    assert places("claim-not-used", user, claim) == ["resourceClaims.0"]
    found = mistakes("refers-to-nothing", *dra(use={"request": "other"}))
    assert_found(found, f"{RESOURCES}.claims.0.request", "Choose from: first.")
    assert places("refers-to-nothing", *dra(use={"request": ""})) == []


@pytest.mark.parametrize("kind", ["ResourceClaimTemplate", "ResourceClaim"])
def test_a_claims_source_is_missing_only_if_that_is_certain(kind):
    key = f"r{kind[1:]}Name"
    user, _ = dra(use={"request": "unknown"})
    pod(user)["resourceClaims"] = [{"name": "gpu", key: "one"}]
    assert places("refers-to-nothing", user) == []
    found = mistakes("refers-to-nothing", user, is_nowhere=lambda name: name == "one")
    assert_found(found, f"resourceClaims.0.{key}", f"the {kind} one,")


def indexed(pods, count=8, mode="Indexed", **pod_fields):
    manifest = job({GPU: count}, **pod_fields)
    manifest["spec"] |= {"completionMode": mode, "parallelism": pods}
    return manifest


def mpi(workers, kind="MPIJob", key="mpiReplicaSpecs", first=None):
    launcher = {"template": template(first, tolerations=[{"key": GPU, "operator": "Exists"}])}
    roles = {"Launcher": launcher, "Worker": {"replicas": workers, "template": template({GPU: 8})}}
    return of_kind("kubeflow.org/v1", kind, spec={key: roles})


def leader_worker_set(size):
    spec = {"leaderWorkerTemplate": {"size": size, "workerTemplate": template({GPU: 8})}}
    return of_kind("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", spec=spec)


JOBS = [{"name": "a", "replicas": 2, "template": {"spec": {"template": template({GPU: 8})}}}]
TRAINER = {"numNodes": 2, "resourcesPerNode": limits({GPU: 8})["resources"]}
GROUPS = {"workerGroupSpecs": [{"groupName": "a", "replicas": 2, "template": template({GPU: 8})}]}


@pytest.mark.parametrize(
    ("manifest", "is_slow"),
    [
        (indexed(2), True),
        (indexed(1), False),
        (indexed(2, count=4), False),
        (indexed(2, mode="NonIndexed"), False),
        (indexed(2, nodeSelector={f"{GPU}.product": "NVIDIA-H200"}), True),
        (indexed(2, nodeSelector={f"{GPU}.product": "Tesla-T4"}), False),
        (mpi(2), True),
        (mpi(1, first={GPU: 1}), True),
        (mpi(1, first={AMD: 1}), False),
        (mpi(1), False),  # The launcher only tolerates the GPU nodes.
        (mpi(2, "PyTorchJob", "pytorchReplicaSpecs"), True),
        (of_kind("jobset.x-k8s.io/v1", "JobSet", spec={"replicatedJobs": JOBS}), True),
        (of_kind("trainer.kubeflow.org/v1", "TrainJob", spec={"trainer": TRAINER}), True),
        (of_kind("ray.io/v1", "RayJob", spec={"rayClusterSpec": GROUPS}), True),
        (of_kind("ray.io/v1", "RayCluster", spec=GROUPS), False),
        *((leader_worker_set(size), size == 2) for size in (None, 1, 2)),
    ],
)
def test_a_task_on_several_whole_nodes_needs_the_fast_network(manifest, is_slow):
    found = mistakes("no-fast-network", manifest, clusterPlatform="eks")
    assert ["without the fast network efa," in text for _, text in found] == [True] * is_slow


@pytest.mark.parametrize(
    ("kind", "pods", "is_slow"),
    [
        ("ResourceClaimTemplate", 2, True),
        ("ResourceClaimTemplate", 1, False),
        ("ResourceClaim", 2, False),  # Its pods share one node.
    ],
)
def test_claimed_devices_need_the_fast_network_too(kind, pods, is_slow):
    user, _ = dra()
    user["spec"] |= {"completionMode": "Indexed", "parallelism": pods}
    pod(user)["resourceClaims"] = [{"name": "gpu", f"r{kind[1:]}Name": "one"}]
    source = claim({"exactly": {**NVIDIA_CLASS, "count": 8}}, kind)
    assert len(mistakes("no-fast-network", user, source, clusterPlatform="eks")) == is_slow


@pytest.mark.parametrize(("value", "is_wrong"), [("true", True), ("false", False)])
def test_a_pod_may_keep_off_another_vendors_nodes(value, is_wrong):
    found = places("wrong-vendor-setting", job({AMD: 1}, nodeSelector={f"{GPU}.present": value}))
    assert found == [f"nodeSelector.{GPU}.present"] * is_wrong


@pytest.mark.parametrize("key", ["args", "command"])
def test_a_parallel_size_is_found_in_the_arguments_or_else_the_command(key):
    container = {"command": ["a"], key: ["--tp=2"]}
    found = mistakes("parallel-size-differs", job({GPU: 1}, container))
    assert [where for where, _ in found] == [f"containers.0.{key}"]


@pytest.mark.parametrize("size", [1, 2])
def test_a_process_can_use_only_one_slice(size):
    manifest = job({"nvidia.com/mig-1g.5gb": size}, {"args": [f"--tp={size}"]})
    assert places("program-fails", manifest) == ["containers.0.args"] * (size - 1)


def plugin(data):
    return of_kind("v1", "ConfigMap", data=data)


def sharing(method="mps", name=GPU, version="v1", more=""):
    return f"version: {version}\nsharing: {{{method}: {{{more}resources: [{{name: {name}}}]}}}}"


@pytest.mark.parametrize(
    ("manifest", "data", "refuses"),
    [
        (job({GPU: 2}), {"a": sharing(), "same": sharing()}, True),
        (
            job({GPU: 2}),
            {"a": sharing(), "b": 1, "c": "sharing: [", "d": "version: v1\nsharing: a"},
            True,
        ),
        (
            job({GPU: 2}, nodeSelector={"config": "b"}),
            {"a": sharing("timeSlicing"), "b": sharing()},
            True,
        ),
        (job({GPU: 2}), {"a": sharing(), "b": sharing("timeSlicing")}, False),
        (job({GPU: 2}), {"a": sharing(version="v2")}, False),
        (job({GPU: 2}), {"a": sharing(name="other")}, False),
        (job({GPU: 2}), {"a": f"version: v1\n{sharing()}"}, True),
        (job({GPU: 2}), {"a": sharing("a: 1, timeSlicing: {}, mps")}, True),
        (job({GPU: 2}), {"a": sharing(name=f"other}}, {{name: {GPU}")}, True),
        (job({GPU: 2}), None, False),
        (job({GPU: "${N}"}), {"a": sharing()}, False),
        (annotated(job(), **{"gpu-memory": "2"}), {"a": sharing(name="gpu-memory")}, False),
    ],
)
def test_only_a_clear_configuration_of_the_plugin_refuses_two_shares(manifest, data, refuses):
    found = mistakes("share-with-count", manifest, plugin(data))
    phrase = "2 shares, but the sharing method mps allows at most 1"
    assert_found(found, RESOURCES, *[phrase] * refuses)


def test_a_plugins_configuration_may_be_in_any_config_map():
    others = [plugin(None), plugin({"a": sharing()}), plugin({"b": "c"})]
    assert places("share-with-count", job({GPU: 2}), *others) == [RESOURCES]


@pytest.mark.parametrize(
    ("code", "fields", "others", "where", "words"),
    [
        (
            "parallel-size-differs",
            {},
            [],
            ".args",
            "has 2 devices, but its arguments spread the work over 4.",
        ),
        ("no-shared-memory", {}, [], ".resources", "/dev/shm"),
        (
            "wrong-vendor-setting",
            {},
            [],
            "",
            "vendor nvidia, but it also has ATTENTION_BACKEND=ROCM, which is for the vendor amd.",
        ),
        (
            "share-with-count",
            {"nodeSelector": {f"{GPU}.sharing-strategy": "mps"}},
            [],
            ".resources",
            "2 shares",
        ),
        ("share-with-count", {}, [plugin({"a": sharing()})], ".resources", "2 shares"),
    ],
)
def test_each_container_with_devices_is_checked_and_no_other(code, fields, others, where, words):
    program = {"args": ["--tp=4"], **env(A="b", ATTENTION_BACKEND="ROCM", C="d")}
    containers = [{"name": "log", **program}]
    containers += [{"name": name, **program, **limits({GPU: 2})} for name in "ab"]
    found = mistakes(code, job(containers=containers, **fields), *others)
    assert [place for place, _ in found] == [f"containers.1{where}", f"containers.2{where}"]
    assert words in found[0][1]


def test_each_setting_of_another_vendor_is_found():
    selector = {"own": "a", f"{GPU}.present": "true", f"{GPU}.count": "1"}
    manifest = job({AMD: 1}, runtimeClassName="nvidia", nodeSelector=selector)
    assert places("wrong-vendor-setting", manifest) == [
        "runtimeClassName",
        f"nodeSelector.{GPU}.present",
        f"nodeSelector.{GPU}.count",
    ]


def test_each_pod_template_is_checked_and_named():
    groups = [{"groupName": name, "template": template({GPU: 0.5})} for name in "ab"]
    cluster = of_kind("ray.io/v1", "RayCluster", spec={"workerGroupSpecs": groups})
    for (_, text), name in zip(mistakes("count-not-whole", cluster), "ab", strict=True):
        assert f"RayCluster/app/{name} " in text


@pytest.mark.parametrize("labels", [{}, {"kueue.x-k8s.io/queue-name": "a"}])
def test_what_a_queue_needs_is_said_once_and_only_in_a_queue(labels):
    groups = [{"groupName": name, "template": template({GPU: 1})} for name in "ab"]
    manifest = of_kind("ray.io/v1", "RayJob", spec={"rayClusterSpec": {"workerGroupSpecs": groups}})
    manifest["metadata"]["labels"] = labels
    words = "RayJob/app names a queue, and Kueue refuses it unless spec.shutdownAfterJobFinishes is"
    assert_found(mistakes("queue-needs-field", manifest), "", *[words] * len(labels))


@pytest.mark.parametrize(
    ("amounts", "phrases"),
    [
        ({GPU: 8}, ["network efa: it lacks the resource vpc.amazonaws.com/efa."]),
        ({GPU: 8, "rdma/ib": 1}, ["network infiniband: it lacks the capability IPC_LOCK."]),
        ({}, []),
    ],
)
def test_the_network_in_use_is_checked_or_else_the_one_that_was_meant(amounts, phrases):
    manifest = indexed(2)
    main_container(manifest).update(limits(amounts) | env(FI_EFA_FORK_SAFE="1"))
    assert_found(mistakes("network-incomplete", manifest), "", *phrases)
    assert places("no-fast-network", manifest, clusterPlatform="eks") == []


def test_every_missing_part_of_a_network_is_named():
    ours = {"adapterName": "a.com/port", "podAnnotations": {"a": "b"}, "capabilities": ["IPC_LOCK"]}
    manifest = job({GPU: 1, "a.com/port": 1})
    found = mistakes("network-incomplete", manifest, nvidia={"networks": {"ours": ours}})
    assert_found(found, "", "lacks the annotation a and the capability IPC_LOCK.")
