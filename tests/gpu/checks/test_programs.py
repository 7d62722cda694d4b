"""What well-known programs need in order to start and to find their GPU."""

import pytest

from tests.gpu.tools import GPU, assert_found, env, job, limits, mistakes, of_kind, places

CODE, VLLM = "program-fails", "vllm/vllm-openai:v1"


@pytest.mark.parametrize(
    ("container", "fails"),
    [
        ({}, True),
        ({"image": "VLLM-OpenAI-rocm"}, True),
        ({"image": "a/vllm-openai-xpu"}, True),
        ({"image": "a/my-vllm-openai"}, False),
        ({"image": "a/vllm-openai-cpu"}, False),
        ({"image": "lmsysorg/sglang"}, False),
        ({"command": ["vllm"], "args": ["serve"]}, True),
        ({"command": ["python", "-m", "api_server"]}, True),
        ({"command": ["sleep"]}, False),
        (limits({"cpu": 1}), True),
        (limits({"example.com/npu": 1}), False),
        ({"resources": {"requests": {"example.com/npu": 1}}}, False),
        ({"resources": {"claims": [{"name": "own"}]}}, False),
        ({"securityContext": {"privileged": True}}, False),
        (env(NVIDIA_VISIBLE_DEVICES="all"), False),
    ],
)
def test_a_server_needs_some_way_to_a_device(container, fails):
    found = places(CODE, job(container={"image": VLLM, **container}))
    assert found == ["containers.0.image"] * fails


def test_a_patch_may_still_add_the_device():
    assert places(CODE, job(container={"image": VLLM}), is_complete=False) == []


@pytest.mark.parametrize(
    ("container", "pod", "service", "fails"),
    [
        ({}, {}, "vllm", True),
        ({}, {"enableServiceLinks": True}, "vllm", True),
        ({}, {"enableServiceLinks": False}, "vllm", False),
        ({}, {"metadata": {"namespace": "other"}}, "vllm", False),
        ({}, {}, "other", False),
        (env(VLLM_PORT="1"), {}, "vllm", False),
        ({"envFrom": [{"configMapRef": {"name": "a"}}]}, {}, "vllm", False),
        ({"image": "a/immich-server", "command": ["start"]}, {}, "immich", True),
        ({"image": "immich-machine-learning"}, {}, "immich", True),
    ],
)
def test_a_service_may_overwrite_the_port_variable(container, pod, service, fails):
    manifest = job({GPU: 1}, {"image": VLLM, **container}, **pod)
    found = mistakes(CODE, manifest, of_kind("v1", "Service", service))
    assert_found(found, "containers.0.image", *[f"of the Service {service}."] * fails)


@pytest.mark.parametrize(
    ("probe", "container", "seconds"),
    [
        ({}, {}, 30),
        ({"initialDelaySeconds": 14}, {}, 44),
        ({"initialDelaySeconds": 15}, {}, None),
        ({"periodSeconds": 7, "failureThreshold": 2}, {}, 14),
        ({"periodSeconds": 0, "failureThreshold": None}, {}, 30),
        ({"periodSeconds": "${N}"}, {}, None),
        ({"exec": {"command": ["true"]}}, {}, None),
        ({}, {"startupProbe": {"tcpSocket": {"port": 1}}}, None),
        ({"initialDelaySeconds": 14}, {"image": "a/sglang", "command": ["launch_server"]}, 44),
        ({}, {"image": "sglang", "command": ["sglang", "serve"]}, 30),
        ({"initialDelaySeconds": 15}, {"image": "sglang"}, None),
        ({}, {"image": "immich-server"}, None),
    ],
)
def test_a_liveness_probe_must_leave_time_to_load_the_model(probe, container, seconds):
    found = mistakes(CODE, job({GPU: 1}, {"image": VLLM, "livenessProbe": probe, **container}))
    phrases = [f"after {seconds} seconds"] if seconds else []
    assert_found(found, "containers.0.livenessProbe", *phrases)


@pytest.mark.parametrize(
    ("container", "platform", "fails"),
    [
        (env(LD_LIBRARY_PATH="/a"), "gke", True),
        (env(LD_LIBRARY_PATH="/a"), "eks", False),
        (env(LD_LIBRARY_PATH="/a:$(OLD)"), "gke", False),
        (env(LD_LIBRARY_PATH="/a:/usr/local/nvidia/lib64"), "gke", False),
        (env(LD_LIBRARY_PATH=None), "gke", False),
        ({"image": "plex", **env(NVIDIA_DRIVER_CAPABILITIES="compute")}, "eks", True),
        (env(NVIDIA_DRIVER_CAPABILITIES="compute"), "eks", False),
    ],
)
def test_a_variable_must_keep_the_drivers_part(container, platform, fails):
    found = places(CODE, job({GPU: 1}, container), clusterPlatform=platform)
    assert found == ["containers.0.env.0"] * fails
