"""A profile's imageRules give a public image its counterpart, in both engines."""

import pytest

from chartgen import render
from tests.support.builders import main_container, workload, write_files
from tests.support.tools import refused

VLLM, TGI = "vllm/vllm-openai", "ghcr.io/huggingface/text-generation-inference"


def running(image, **container):
    return workload("Job", container={"image": image, **container})


def moved(image, **gpu):
    manifest = running(image, resources={"limits": {"nvidia.com/gpu": 1}})
    return render([manifest], {"gpu": gpu}, replace=True)


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("vendor", "image", "counterpart"),
    [
        ("amd", f"{VLLM}:v0.14.0", f"{VLLM}-rocm:v0.14.0"),
        ("amd", f"{VLLM}:v1.2", f"{VLLM}-rocm:v1.2"),
        ("amd", f"docker.io/{VLLM}:latest", f"docker.io/{VLLM}-rocm:latest"),
        ("amd", "ollama/ollama:0.5.7", "ollama/ollama:0.5.7-rocm"),
        ("amd", "ollama/ollama:latest", "ollama/ollama:rocm"),
        ("amd", "ollama/ollama", "ollama/ollama:rocm"),
        ("intel", f"{TGI}:2.10.0", f"{TGI}:2.10.0-intel-xpu"),
        ("gaudi", f"{TGI}:3.3.0", f"{TGI}:3.3.0-gaudi"),
    ],
)
def test_a_public_image_gets_its_counterpart(engines, vendor, image, counterpart):
    result = engines.render(running(image), vendor=vendor)
    assert main_container(result.one("Job"))["image"] == counterpart
    assert "image-mapped" in result.codes


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("image", "is_named"),
    [
        (f"{VLLM}:v0.9.2", True),
        (f"{VLLM}:v0.20.0@sha256:{'0' * 64}", True),
        (f"{VLLM}:v0.20.0-cu129", True),
        (f"mirror.example.com/{VLLM}:v0.20.0", False),
        ("ollama/ollama:0.5.7-rocm", False),
    ],
)
def test_an_old_tag_a_digest_and_a_mirror_stay(engines, image, is_named):
    result = engines.render(running(image), vendor="amd")
    assert main_container(result.one("Job"))["image"] == image
    assert ("wrong-image" in result.codes) == is_named


def test_an_empty_list_turns_the_rules_off(engines):
    result = engines.render(running(f"{VLLM}:v0.20.0"), vendor="amd", amd={"imageRules": []})
    assert main_container(result.one("Job"))["image"] == f"{VLLM}:v0.20.0"


def test_a_team_maps_its_own_mirror(engines):
    rule = {"name": "example.com/app", "tag": "*-cuda", "newTag": "*-rocm"}
    result = engines.render(
        running("example.com/app:3-cuda"), vendor="amd", amd={"imageRules": [rule]}
    )
    assert main_container(result.one("Job"))["image"] == "example.com/app:3-rocm"


@pytest.mark.parametrize(
    "rule",
    [
        "{newTag: x}",
        "{name: 'a/b:1', newTag: x}",
        "{name: a, tag: '**'}",
        "{name: a, firstVersion: new}",
    ],
)
def test_a_malformed_rule_is_refused_when_its_profile_is_read(tmp_path, rule):
    write_files(tmp_path, {"mine.yaml": f"extends: amd\nimageRules: [{rule}]\n"})
    assert "imageRules" in refused("invalid-values", "vendors", "--vendors-dir", tmp_path)


def test_a_move_there_and_back_gives_the_first_image():
    there = moved(f"{VLLM}:v0.20.0", vendor="amd")
    back = render(there.text, {"gpu": {"vendor": "nvidia"}}, replace=True)
    assert main_container(there.objects[-1])["image"] == f"{VLLM}-rocm:v0.20.0"
    assert main_container(back.objects[-1])["image"] == f"{VLLM}:v0.20.0"


@pytest.mark.parametrize(
    ("image", "words"),
    [
        (f"{VLLM}:v0.10.0", "vllm/vllm-openai-rocm:VERSION, from version 0.14.0 on"),
        (f"mirror.example.com/{VLLM}:v0.20.0", "vllm/vllm-openai-rocm"),
        ("pytorch/pytorch:2.4.0", "rocm/pytorch"),
        ("nvcr.io/nim/meta/llama:1", "No counterpart"),
    ],
)
def test_a_move_names_the_nearest_counterpart_once(image, words):
    (said,) = (each for each in moved(image, vendor="amd").diagnostics if "image" in each.code)
    assert (said.code, words in said.remedy) == ("wrong-image", True), said.remedy
