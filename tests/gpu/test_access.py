"""Access modes and own-settings-win. Every test holds Python, Helm 3 and Helm 4 equal."""

import pytest

from chartgen.files.yaml import dump_all
from chartgen.kube.one_off import KINDS
from tests.support.builders import comparable, main_container, names, pod, workload

GPU = "nvidia.com/gpu"
ICD = "/etc/OpenCL/vendors/nvidia.icd"


def marker(manifest):
    return manifest["metadata"]["annotations"]["chartgen/gpu"]


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "DaemonSet"])
def test_an_application_gets_one_counted_device(engines, kind):
    result = engines.render(workload(kind))
    changed = result.one(kind)
    assert main_container(changed)["resources"] == {"limits": {GPU: 1}}
    assert names(main_container(changed)["env"]) == ["NVIDIA_DRIVER_CAPABILITIES"]
    assert pod(changed)["runtimeClassName"] == "nvidia"
    assert "affinity" not in pod(changed)
    assert marker(changed) == "vendor=nvidia access=devicePlugin count=1"
    assert result.codes == {"runtime-class-not-created"}


def test_host_access_gives_the_whole_profile_and_no_limit(engines):
    result = engines.render(workload(), vendor="amd", access="host")
    container = main_container(result.one("Deployment"))
    assert names(container["volumeMounts"]) == ["kfd", "dri", "opencl-vendors"]
    assert names(pod(result.one("Deployment"))["volumes"]) == ["kfd", "dri", "opencl-vendors"]
    assert "resources" not in container and "securityContext" not in container
    assert result.codes == {"unprivileged-device"}


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("manifest", "gpu", "access"),
    [
        (workload("DaemonSet"), {"placement": "any"}, "host"),
        (workload("DaemonSet"), {"placement": "any", "count": 1}, "devicePlugin"),
        (workload("DaemonSet", container={"resources": {"limits": {GPU: 1}}}), {}, "devicePlugin"),
        (workload(), {"cdiDevice": "nvidia.com/gpu=all"}, "host"),
        (workload(), {"cdiDevice": "amd.com/gpu=all", "vendor": "amd"}, "devicePlugin"),
        (workload(), {"nvidia": {"resourceName": ""}}, "host"),
        (workload(), {"count": 2, "targets": [{"match": "*", "access": "host"}]}, "host"),
    ],
)
def test_auto_takes_the_first_rule_that_applies(engines, manifest, gpu, access):
    assert f"access={access}" in marker(engines.render(manifest, **gpu).one(manifest["kind"]))


@pytest.mark.parametrize(
    ("gpu", "code"),
    [
        ({"access": "host", "count": 1}, "host-with-count"),
        ({"targets": [{"match": "*", "access": "host", "count": 1}]}, "host-with-count"),
        ({"vendor": "custom", "count": 1}, "access-unsupported"),
        ({"access": "dra", "nvidia": {"deviceClassName": None}}, "access-unsupported"),
        ({"count": 1, "cdiDevice": "nvidia.com/gpu=0"}, "cdi-needs-host"),
        ({"vendor": "nvida"}, "invalid-values"),
        ({"count": 0.5}, "invalid-values"),
        ({"nvidia": {"volumeMounts": [{"name": "x", "mountPath": "/x"}]}}, "missing-volume"),
    ],
)
def test_invalid_settings_are_refused(engines, gpu, code):
    assert engines.error(workload(), **gpu) == code


@pytest.mark.parametrize("key", ["nvidia", "vendor"])
def test_a_null_leaves_render_no_profile_and_a_chart_its_default(engines, helm, key):
    assert engines.python(workload(), **{key: None}) == "missing-profile"
    values = {"gpu": {"enabled": True, key: None}, "manifests": dump_all([workload()])}
    assert comparable(helm.objects(engines.chart, values)) == comparable(
        engines.render(workload()).objects
    )


def test_own_settings_stay_in_their_place(engines):
    own = {
        "env": [{"name": "NVIDIA_DRIVER_CAPABILITIES", "value": "compute"}, {"name": "A"}],
        "resources": {"limits": {GPU: 4}},
    }
    tolerations = [{"key": "a"}, {"key": GPU, "operator": "Exists", "effect": "NoSchedule"}]
    manifest = workload(container=own, runtimeClassName="kata", tolerations=tolerations)
    result = engines.render(manifest, projectOpenclIcd=False, createRuntimeClass=True)
    assert result.objects == [manifest]
    assert result.codes == {"nothing-added", "own-setting-kept"}


@pytest.mark.parametrize(
    ("own", "count", "expected"),
    [
        ({"limits": {GPU: 4}}, 2, {"limits": {GPU: 2}}),
        ({"limits": {GPU: 4}, "requests": {GPU: 4}}, 2, {"limits": {GPU: 2}, "requests": {GPU: 2}}),
        ({"requests": {GPU: "3"}}, None, {"limits": {GPU: "3"}, "requests": {GPU: "3"}}),
        ({"limits": {GPU: None, "cpu": 1}}, None, {"limits": {GPU: 1, "cpu": 1}}),
        (None, 1_000_000, {"limits": {GPU: 1_000_000}}),
    ],
)
def test_only_an_explicit_count_overrides(engines, own, count, expected):
    result = engines.render(workload(container={"resources": own}), count=count)
    assert main_container(result.one("Deployment"))["resources"] == expected


def test_a_volume_goes_with_its_dropped_mount(engines):
    manifest = workload(
        container={"volumeMounts": [{"name": "own", "mountPath": "/dev//dri/"}]},
        volumes=[{"name": "own", "emptyDir": {}}],
    )
    changed = engines.render(manifest, vendor="amd", access="host").one("Deployment")
    assert names(pod(changed)["volumes"]) == ["own", "kfd", "opencl-vendors"]
    assert names(main_container(changed)["volumeMounts"]) == ["own", "kfd", "opencl-vendors"]


def test_a_volume_name_is_shared_only_with_the_same_source(engines):
    same = {"name": "kfd", "hostPath": {"path": "/dev/kfd", "type": "CharDevice"}}
    changed = engines.render(workload(volumes=[same]), vendor="amd", access="host")
    assert names(pod(changed.one("Deployment"))["volumes"]).count("kfd") == 1
    other = workload(volumes=[{"name": "kfd", "emptyDir": {}}])
    assert engines.error(other, vendor="amd", access="host") == "volume-conflict"


def test_the_icd_is_one_file_from_a_config_map_beside_the_workload(engines):
    result = engines.render(workload(metadata={"namespace": "ml"}))
    config_map = result.one("ConfigMap", "app-deployment-opencl-icd")
    assert config_map["metadata"]["namespace"] == "ml"
    assert config_map["data"] == {"nvidia.icd": "libnvidia-opencl.so.1\n"}
    assert main_container(result.one("Deployment"))["volumeMounts"] == [
        {"name": "opencl-icd", "mountPath": ICD, "subPath": "nvidia.icd", "readOnly": True}
    ]


@pytest.mark.parametrize(
    ("path", "projected"),
    [(ICD, False), ("/etc/OpenCL/", False), ("/", False), ("/etc/Open", True)],
)
def test_the_icd_is_skipped_under_an_own_mount(engines, path, projected):
    manifest = workload(container={"volumeMounts": [{"name": "own", "mountPath": path}]})
    assert bool(engines.render(manifest).names("ConfigMap")) == projected


def test_cdi_adds_an_annotation_for_each_container_and_nothing_else(engines):
    manifest = workload(containers=[{"name": "a"}, {"name": "b"}])
    gpu = {
        "access": "host",
        "targets": [{"match": "*", "containers": ["a", "b"]}],
        "nvidia": {"cdiAnnotation": "nvidia.cdi.k8s.io/container.{container}"},
    }
    result = engines.render(manifest, **gpu, cdiDevice="management.nvidia.com/gpu=all")
    changed = result.one("Deployment")
    assert changed["spec"]["template"]["metadata"].pop("annotations") == {
        "nvidia.cdi.k8s.io/container.a": "management.nvidia.com/gpu=all",
        "nvidia.cdi.k8s.io/container.b": "management.nvidia.com/gpu=all",
    }
    assert changed == engines.render(manifest, **gpu).one("Deployment")


def test_groups_are_united(engines):
    manifest = workload(securityContext={"supplementalGroups": [44, 1000680000]})
    result = engines.render(manifest, vendor="amd", amd={"supplementalGroups": [109, 44]})
    context = pod(result.one("Deployment"))["securityContext"]
    assert context == {"supplementalGroups": [44, 1000680000, 109]}


def test_host_access_never_exposes_all_gpus_beside_a_counted_one(engines):
    result = engines.render(workload(container={"resources": {"limits": {GPU: 1}}}), access="host")
    assert "NVIDIA_VISIBLE_DEVICES" not in names(main_container(result.one("Deployment"))["env"])
    assert "own-device-request" in result.codes


def surging(strategy):
    manifest = workload()
    manifest["spec"]["strategy"] = strategy
    return manifest


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("manifest", "gpu", "codes"),
    [
        (workload(), {"enabled": False}, {"gpu-off"}),
        (workload(), {"vendor": "custom"}, {"nothing-added"}),
        (workload(), {"vendor": "amd"}, set()),
        (workload(), {"vendor": "amd", "cdiDevice": "amd.com/gpu=all"}, {"cdi-ignored"}),
        (workload(), {"cdiDevice": "nvidia.com/gpu=all"}, {"cdi-annotation"}),
        (
            workload(container={"resources": {"limits": {GPU: 1}}}),
            {"vendor": "amd"},
            {"second-device"},
        ),
        (workload(container={"resources": {"limits": {"example.com/nic": 1}}}), {}, set()),
        (surging(None), {}, {"old-pod-stops-first"}),
        (surging({"type": "RollingUpdate"}), {}, {"surging-rollout"}),
        (surging({"rollingUpdate": {"maxSurge": "0%"}}), {}, set()),
        (surging(None), {"access": "host"}, set()),
        (workload(nodeSelector={"kubernetes.io/os": "windows"}), {}, {"windows-pod"}),
        (workload(container={"resources": {"limits": {GPU: 0}}}), {}, {"zero-devices"}),
        (
            workload(container={"env": [{"name": "NVIDIA_VISIBLE_DEVICES"}]}),
            {},
            {"own-host-variable"},
        ),
        (
            workload(container={"securityContext": {"privileged": True}}),
            {"vendor": "amd", "access": "host"},
            set(),
        ),
    ],
)
def test_warnings(engines, manifest, gpu, codes):
    assert engines.render(manifest, createRuntimeClass=True, **gpu).codes == codes


@pytest.mark.slow
def test_users_text_stays_text(engines):
    text = "{{ fail 1 }} */}} [[ x ]] [% y %] \"q\" 'q'\n---\nkind: Evil\n"
    values = [text, "on", "0644", "1e3", "", "é😀"]
    env = [{"name": f"V{index}", "value": value} for index, value in enumerate(values)]
    result = engines.render(workload(), vendor="custom", custom={"env": env, "image": text})
    assert main_container(result.one("Deployment"))["env"] == env
    assert main_container(result.one("Deployment"))["image"] == text
    assert len(result.objects) == 1
