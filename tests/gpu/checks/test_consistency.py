"""A pod's parts must agree with its devices, in the eyes of `lint`, `render` and `values` alike."""

import pytest

from chartgen import ChartgenError, lint, render
from chartgen.files.yaml import dump_all
from tests.gpu.lift.test_moving import AMD, GKE_MODEL, GPU, holder, is_in, limits, replace
from tests.support.builders import affinity, find, main_container, pod, terms, workload, write_chart
from tests.support.tools import chartgen

TYPE, EFA = "node.kubernetes.io/instance-type", "vpc.amazonaws.com/efa"


def findings(*manifests, platform=""):
    found = lint(manifests, {"gpu": {"clusterPlatform": platform}}).diagnostics
    return [each for each in found if each.severity != "note"]


def codes(*manifests, **options):
    return [each.code for each in findings(*manifests, **options)]


def warnings(result):
    return " ".join(str(each) for each in result.diagnostics if each.severity == "warning")


def running(image, resource=GPU):
    return workload("Job", container={"image": image, **limits({resource: 1})})


def on(selector, amounts, **container):
    return workload(
        "Job", container={**limits(amounts), **container}, nodeSelector=selector, hostIPC=True
    )


@pytest.mark.parametrize(
    ("image", "resource", "suits"),
    [
        ("ollama/ollama:0.12.0", AMD, False),
        ("ollama/ollama:0.12.0-rocm", AMD, True),
        ("ollama/ollama:0.12.0-rocm", GPU, False),
        ("ollama/ollama:0.31.0", AMD, True),  # It has Vulkan.
        ("nvidia/cuda:12.4.1-runtime-ubuntu22.04", AMD, False),
        ("ghcr.io/blakeblackshear/frigate:0.16.0", GPU, False),
        ("ghcr.io/blakeblackshear/frigate:0.16.0", AMD, True),
        ("ghcr.io/blakeblackshear/frigate", GPU, False),
        ("ghcr.io/ggml-org/llama.cpp:server-vulkan", "gpu.intel.com/i915", True),
        ("example.com/app:1-cpu", GPU, False),
        ("example.com/app:1-amd64", GPU, True),
        ("ghcr.io/blakeblackshear/frigate:${TAG}", GPU, True),
        ("ghcr.io/blakeblackshear/frigate@sha256:" + "a" * 64, GPU, True),
    ],
)
def test_the_image_must_suit_the_device(image, resource, suits):
    assert codes(running(image, resource)) == ([] if suits else ["wrong-image"])


@pytest.mark.parametrize(
    ("selector", "amounts", "reason"),
    [
        ({GKE_MODEL: "nvidia-tesla-l4"}, {GPU: 1}, "though it has nvidia-l4"),
        ({GKE_MODEL: "nvidia-tesla-p4"}, {GPU: 1}, ""),
        ({GKE_MODEL: "nvidia-l4"}, {GPU: 16}, "such a node has 8"),
        ({GKE_MODEL: "nvidia-l4"}, {GPU: 8}, ""),
        ({GKE_MODEL: "nvidia-tesla-a100"}, {GPU: 16}, ""),
        ({TYPE: "g5.12xlarge"}, {GPU: 5}, "g5.12xlarge has 4"),
        ({TYPE: "g5.12xlarge"}, {GPU: 4}, ""),
        ({TYPE: "g5.12xlarge"}, {AMD: 1}, "has no device of amd"),
        ({TYPE: "m5.xlarge"}, {GPU: 1}, "has no device of nvidia"),
        ({TYPE: "our-own"}, {GPU: 64}, ""),
        ({TYPE: "p4d.24xlarge"}, {GPU: 8, EFA: 32}, "p4d.24xlarge has 4"),
        ({TYPE: "Standard_NC24ads_A100_v4"}, {GPU: 2}, "has 1"),
        ({TYPE: "inf2.xlarge"}, {"aws.amazon.com/neuroncore": 2}, ""),
        ({TYPE: "g5.xlarge", "nvidia.com/gpu.product": "NVIDIA-L4"}, {GPU: 1}, "means a10g"),
    ],
)
def test_some_node_must_have_all_that_the_pod_asks_for(selector, amounts, reason):
    found = findings(on(selector, amounts))
    assert [each.code for each in found] == ["no-such-node"] * bool(reason)
    assert all(reason in each.message for each in found)


def test_one_possible_alternative_is_enough():
    small, large = ({"matchExpressions": [is_in(TYPE, e)]} for e in ("g5.xlarge", "g5.48xlarge"))
    assert codes(holder(count=8, affinity=affinity(small, large))) == []
    assert codes(holder(count=8, affinity=affinity(small))) == ["no-such-node"]


@pytest.mark.parametrize(
    ("resource", "meant"),
    [
        ("nvidia/gpu", GPU),
        ("nvidia.io/gpu", GPU),
        ("nvidia.com/GPU", GPU),
        ("nvida.com/gpu", GPU),
        ("gpu.nvidia.com", GPU),
        ("alpha.kubernetes.io/nvidia-gpu", GPU),
        ("gpu", GPU),
        ("amd/gpu", AMD),
        ("intel.com/i915", "gpu.intel.com/i915"),
        ("nvidia.com/mig-1g-10gb", "nvidia.com/mig-1g.10gb"),
        ("nvidia.com/gpu-shared", "nvidia.com/gpu.shared"),
        ("nvidia.com/mig-1g.10gb.me", ""),
        ("nvidia.com/pgpu", ""),
        ("nvidia.com/rdma-vf", ""),
        ("amd.com/nic", ""),
        ("aws.amazon.com/neuroncore", ""),
        ("example.com/gpu", ""),
    ],
)
def test_a_misspelt_resource_is_named_with_the_one_that_is_meant(resource, meant):
    remedies = [each.remedy for each in findings(running("a:1", resource))]
    assert remedies == ([f"Did you mean {meant}?"] if meant else [])


def with_variable(name, value):
    return {"env": [{"name": name, "value": value}]}


@pytest.mark.parametrize(
    ("manifest", "code"),
    [
        (
            on({}, {AMD: 1}, **with_variable("VLLM_ATTENTION_BACKEND", "FLASHINFER")),
            "wrong-vendor-setting",
        ),
        (on({}, {GPU: 1}, args=["--attention-backend", "ROCM_ATTN"]), "wrong-vendor-setting"),
        (on({"nvidia.com/gpu.present": "true"}, {AMD: 1}), "wrong-vendor-setting"),
        (
            workload("Job", container=limits({AMD: 1}), runtimeClassName="nvidia"),
            "wrong-vendor-setting",
        ),
        (on({}, {GPU: 1}, **with_variable("CUDA_VISIBLE_DEVICES", "1")), "hides-every-device"),
        (on({}, {GPU: 2}, **with_variable("CUDA_VISIBLE_DEVICES", "1")), None),
        (on({}, {GPU: 8}, securityContext={"privileged": True}), None),
        (
            on({}, {GPU: 4}, command=["torchrun", "--nnodes=2", "--nproc-per-node", "8"]),
            "parallel-size-differs",
        ),
        (on({}, {GPU: 4}, command=["torchrun", "--nproc_per_node=gpu"]), None),
    ],
)
def test_settings_must_suit_the_devices(manifest, code):
    assert codes(manifest) == ([code] if code else [])


@pytest.mark.parametrize("resource", ["google.com/tpu", "aws.amazon.com/neuron"])
def test_only_nccl_needs_shared_memory(resource):
    assert lint([workload("Job", container=limits({resource: 4}))]).diagnostics == []


def plugin_config(sharing):
    data = {"default": f"version: v1\nsharing: {sharing}\n"}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "plugin"}, "data": data}


@pytest.mark.parametrize(
    ("method", "setting", "refuses"),
    [
        ("mps", "", True),
        ("mps", "failRequestsGreaterThanOne: false, ", False),
        ("timeSlicing", "", False),
        ("timeSlicing", "failRequestsGreaterThanOne: true, ", True),
    ],
)
def test_the_device_plugin_may_refuse_two_shares(method, setting, refuses):
    config = plugin_config(f"{{{method}: {{{setting}resources: [{{name: {GPU}, replicas: 4}}]}}}}")
    assert codes(holder(count=2), config) == ["share-with-count"] * refuses
    assert codes(holder(), config) == []
    assert codes(holder(count=2), config | {"apiVersion": "a.com/v1", "kind": "Other"}) == []


def test_a_plugin_configuration_that_is_unclear_gives_no_finding():
    mps = plugin_config(f"{{mps: {{resources: [{{name: {GPU}}}]}}}}")
    assert codes(holder(count=2), plugin_config("{timeSlicing: {}}"), mps) == []
    assert (
        codes(holder(), plugin_config(f"{{timeSlicing: [{{resources: [{{name: {GPU}}}]}}]}}")) == []
    )


def test_a_wrong_amount_of_devices_hides_no_other_wrong_amount():
    manifest = workload("Job", container=limits({GPU: 0.5, "memory": "1GB"}))
    assert sorted(codes(manifest)) == ["count-not-whole", "wrong-type"]


def test_render_respects_an_objects_own_list_of_ignored_codes():
    ignoring = {"annotations": {"chartgen/ignore": "wrong-image"}}
    job = workload("Job", container={"image": "nvidia/cuda:12.4.1"}, metadata=ignoring)
    assert warnings(render([job], {"gpu": {"vendor": "amd"}})) == ""


def dra(device_class="gpu.nvidia.com", use=None, **devices):
    user = workload(
        "Job",
        container={"resources": {"claims": [{"name": "gpu", **(use or {})}]}},
        resourceClaims=[{"name": "gpu", "resourceClaimTemplateName": "one"}],
    )
    requests = [{"name": "first", "exactly": {"deviceClassName": device_class}}]
    template = {
        "apiVersion": "resource.k8s.io/v1",
        "kind": "ResourceClaimTemplate",
        "metadata": {"name": "one"},
        "spec": {"spec": {"devices": {"requests": requests, **devices}}},
    }
    return user, template


OPAQUE = {"driver": "gpu.nvidia.com", "parameters": {}}
REFUSED_CLAIMS = [dra(GPU), dra(config=[{"requests": ["other"], "opaque": OPAQUE}])]


def test_a_claim_must_name_what_exists():
    assert codes(*dra(use={"request": "first"})) == codes(*dra("gpu.example.com")) == []
    assert codes(*dra(use={"request": "other"})) == ["refers-to-nothing"]
    assert findings(*dra("nvidia.com"))[0].remedy == "Did you mean gpu.nvidia.com?"
    assert [codes(*each) for each in REFUSED_CLAIMS] == [["invalid-field"]] * 2


def test_the_api_server_agrees_about_those_claims(cluster):
    cluster.create(dra(config=[{"requests": ["first"], "opaque": OPAQUE}])[1], dry_run=True)
    for _, template in REFUSED_CLAIMS:
        with pytest.raises(AssertionError, match="Invalid value"):
            cluster.create(template, dry_run=True)


def test_a_move_names_an_instance_type_and_adapters_that_the_new_model_lacks():
    job = on({TYPE: "p5.48xlarge"}, {GPU: 8, EFA: 32})
    said = warnings(replace(job, clusterPlatform="eks", deviceModels=["b200"]))
    assert "means h100-80gb" in said and "p6-b200.48xlarge has 8" in said
    assert warnings(replace(job, clusterPlatform="eks", deviceModels=["h100"])) == ""


def test_a_move_names_a_metric_and_a_shared_claim_of_the_old_cloud():
    metric = {"metric": {"name": "prometheus.googleapis.com|queue|gauge"}}
    scaler = {"apiVersion": "a.com/v1", "kind": "Scaler", "metadata": {"name": "a"}, "spec": metric}
    spec = {"accessModes": ["ReadOnlyMany"], "storageClassName": "hyperdisk-ml"}
    weights = {"apiVersion": "a.com/v1", "kind": "Claim", "metadata": {"name": "a"}, "spec": spec}
    said = warnings(replace(holder(), scaler, weights, clusterPlatform="eks"))
    assert "the metric prometheus.googleapis.com" in said and "on eks is efs-sc" in said


def test_a_made_up_instance_type_belongs_to_no_cloud():
    def pool(name):
        spec = {"instanceType": name}
        return {"apiVersion": "a.com/v1", "kind": "Pool", "metadata": {"name": "a"}, "spec": spec}

    assert codes(pool("g5-gpu-1x"), platform="eks") == []
    assert codes(pool("a3-highgpu-8g"), platform="eks") == ["foreign-part"]


@pytest.mark.slow
def test_render_and_values_check_what_they_add(tmp_path):
    job = workload("Job", container={"command": ["torchrun", "--nproc_per_node=8"]})
    assert "parallel-size-differs" in warnings(render([job], {"gpu": {"count": 4}}))
    main_container(job)["resources"] = "RESOURCES"
    template = dump_all([job]).replace("RESOURCES", "{{ toJson .Values.resources }}")
    chart = write_chart(tmp_path, {"templates/app.yaml": template, "values.yaml": "resources: {}"})
    done = chartgen("values", chart, "--count", "4", "--vendor", "amd")
    assert "[parallel-size-differs]" in done.err


def test_a_move_does_not_end_clean_while_lint_has_a_finding():
    slip = workload("Job", "other", container={"runtimeClassName": "nvidia"})
    flags = ("--replace", "--platform", "eks", "--strict")
    done = chartgen("render", *flags, stdin=dump_all([holder(), slip]), expect=1)
    assert done.err.endswith("1 thing is left to do.\n")
    done = chartgen("render", *flags, "--target", "Job/app", stdin=dump_all([holder(), slip]))
    assert done.err.endswith("has 1 finding in the workloads that were not chosen.\n")


def test_a_queue_takes_the_workload_alone_and_what_it_needs_is_named(engines):
    result = engines.render(workload("Job"), queueName="team")
    assert "kueue.x-k8s.io/queue-name" not in result.one("ConfigMap")["metadata"]["labels"]
    with pytest.raises(ChartgenError, match="DNS name"):
        render([workload("Job")], {"gpu": {"queueName": "Team_A"}})
    groups = [{"groupName": "a", "template": workload("Job")["spec"]["template"]}]
    spec = {"rayClusterSpec": {"workerGroupSpecs": groups}}
    job = {"apiVersion": "ray.io/v1", "kind": "RayJob", "metadata": {"name": "a"}, "spec": spec}
    assert "[queue-needs-field]" in warnings(render([job], {"gpu": {"queueName": "a"}}))
    spec["shutdownAfterJobFinishes"] = True
    assert warnings(render([job], {"gpu": {"queueName": "a"}})) == ""


def test_kai_has_a_queue_label_of_its_own(engines):
    result = engines.render(workload("Job"), queueName="a", sharingMethod="kai", deviceShare="0.5")
    labels = result.one("Job")["metadata"]["labels"]
    assert labels["kai.scheduler/queue"] == "a" and "kueue.x-k8s.io/queue-name" not in labels


def test_arm_nodes_of_gke_are_tolerated_only_for_their_models(engines):
    def taints(models, platform):
        job = engines.render(workload("Job"), deviceModels=models, clusterPlatform=platform).one(
            "Job"
        )
        return [each["key"] for each in pod(job)["tolerations"]]

    assert taints(["gb200"], "gke") == [GPU, "kubernetes.io/arch"]
    assert taints(["gb200", "l4"], "gke") == taints(["gb200"], "k3s") == [GPU]


def test_what_upstream_says_of_models_and_networks():
    def job(**gpu):
        return find(render([workload("Job")], {"gpu": gpu}).objects, "Job")

    by_product = {"deviceModelLabel": "nvidia.com/gpu.product", "deviceModels": ["t4"]}
    shared = pod(job(**by_product, sharingMethod="time-slicing"))["nodeSelector"]
    assert shared["nvidia.com/gpu.product"] == "Tesla-T4-SHARED"
    (term,) = terms(job(deviceModels=["l4"], clusterPlatform="gpu-operator"))
    assert [each["key"] for each in term["matchExpressions"]] == ["nvidia.com/gpu.product"]
    for model, share in (("a100-40gb", "1g.10gb"), ("a100-80gb", "1g.20gb"), ("b300", "1g.34gb")):
        amounts = main_container(job(deviceModels=[model], deviceShare=share))["resources"]
        assert amounts == {"limits": {f"nvidia.com/mig-{share}": 1}}
    with pytest.raises(ChartgenError, match="t4 nodes of aks"):
        job(deviceModels=["t4"], clusterPlatform="aks", fastNetwork="infiniband")
    rdma = job(deviceModels=["h200"], count=8, clusterPlatform="gke-autopilot", fastNetwork="auto")
    assert "gvnic-1" in str(rdma["spec"]["template"]["metadata"]["annotations"])
    assert all(each["readOnly"] for each in main_container(rdma)["volumeMounts"])


def test_what_a_hook_of_argo_cd_needs_is_applied_with_it():
    timing = {"argocd.argoproj.io/hook": "PreSync", "argocd.argoproj.io/sync-wave": "-1"}
    objects = render([workload("Job", metadata={"annotations": dict(timing)})]).objects
    assert find(objects, "ConfigMap")["metadata"]["annotations"] == timing


def test_a_remedy_names_the_flag_or_the_key_as_the_user_did(tmp_path):
    text = dump_all([workload("Job")])
    by_flags = chartgen("render", "--platform", "gke-autopilot", stdin=text).err
    assert "Name a GPU model with --model." in by_flags
    by_values = chartgen("render", "--set", "gpu.clusterPlatform=gke-autopilot", stdin=text).err
    assert "Name a GPU model with gpu.deviceModels." in by_values
    error = chartgen("render", "--platform", "gke", "--access", "host", stdin=text, expect=2).err
    assert "Give --access devicePlugin or --count," in error


def test_a_sidecar_without_a_device_may_have_any_image():
    job = running("ollama/ollama:0.12.0-rocm", AMD)
    pod(job)["containers"].append({"name": "tools", "image": "nvidia/cuda:12.4.1-base-ubuntu22.04"})
    assert codes(job) == []


@pytest.mark.parametrize(("env", "has_gpu"), [([], True), (["void"], False)])
def test_a_runtime_class_gives_no_device_to_a_pod_that_hides_them(env, has_gpu):
    variables = [{"name": "NVIDIA_VISIBLE_DEVICES", "value": value} for value in env]
    job = workload("Job", container={"env": variables}, runtimeClassName="nvidia")
    said = chartgen("render", "--remove", stdin=dump_all([job])).err
    assert ("Took the GPU from 1 workload" in said) == has_gpu


def test_a_queues_name_must_fit_in_a_label():
    assert render([workload("Job")], {"gpu": {"queueName": "a" * 63}}).objects
    with pytest.raises(ChartgenError, match="queueName"):
        render([workload("Job")], {"gpu": {"queueName": "a" * 64}})
