"""A profile's imageRules give a public image its counterpart, in both engines."""

import pytest

from chartgen import render
from chartgen.gpu.image_rules import (
    as_replacement,
    counterpart_advice,
    is_already_mapped,
    mapped,
    reversed_rules,
    split_image,
)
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


@pytest.mark.parametrize(
    ("image", "parts"),
    [
        ("a", ("a", "latest", "")),
        ("a:", ("a:", "latest", "")),
        ("host:5000/a", ("host:5000/a", "latest", "")),
        ("host:5000/a:1@sha256:0", ("host:5000/a", "1", "@sha256:0")),
        ("a@sha256:0", ("a", "latest", "@sha256:0")),
    ],
)
def test_an_image_has_a_name_a_tag_and_a_digest(image, parts):
    assert split_image(image) == parts


@pytest.mark.parametrize(
    ("name", "prefix"),
    [
        ("b/c", "docker.io/"),
        ("b.c", "docker.io/"),
        ("b.io/c", ""),
        ("b:5000/c", ""),
        ("localhost/c", ""),
    ],
)
def test_docker_hub_is_kept_only_for_a_new_name_without_a_registry(name, prefix):
    rule = {"name": "docker.io/a", "newName": name}
    assert mapped("docker.io/a:1-x", [rule]) == f"{prefix}{name}:1-x"
    assert as_replacement(rule) == {
        "from": "^(?P<hub>docker[.]io/)?a:(?P<version>[^/@]+)$",
        "to": ("${hub}" if prefix else "") + name + ":${version}",
    }


@pytest.mark.parametrize(
    ("tag", "is_mapped"),
    [
        *((tag, True) for tag in ("latest", "stable", "release", "v1.2", "1.10.0", "2")),
        *((tag, False) for tag in ("nightly", "1", "1.1.9", "2.0.0.0", "1234567890", "2-a")),
    ],
)
def test_a_rule_applies_from_its_first_version_on(tag, is_mapped):
    rule = {"name": "a", "tag": "*", "newTag": "*-b", "firstVersion": "1.2.0"}
    assert mapped(f"a:{tag}", [rule]) == (f"a:{tag}-b" if is_mapped else "")


def test_the_first_rule_that_applies_wins_and_each_has_a_reverse():
    rules = [{"name": "a", "newName": "b", "firstVersion": "2"}, {"name": "a", "newName": "c"}]
    assert [mapped(image, rules) for image in ("a:2", "a:1")] == ["b:2", "c:1"]
    assert [rule["name"] for rule in reversed_rules(rules)] == ["b", "c"]


def test_a_missing_minor_and_patch_count_as_zero():
    assert mapped("a:2", [{"name": "a", "newName": "b", "firstVersion": "2.0.0"}]) == "b:2"


def test_a_replacement_matches_only_the_rules_tag():
    replacement = as_replacement({"name": "b.io/a", "tag": "x", "newTag": "y"})
    assert replacement == {"from": "^b[.]io/a:x$", "to": "b.io/a:y"}


def test_only_a_rule_that_keeps_the_name_can_have_been_applied():
    rule = {"name": "a", "newTag": "*-b"}
    assert is_already_mapped("a:1-b", [{**rule, "newTag": "c"}, rule])
    assert not is_already_mapped("a:1-b", [{**rule, "newName": "c"}])


@pytest.mark.parametrize(
    ("rule", "back", "nearest"),
    [
        ({"newName": "b"}, {"name": "b"}, "b:VERSION"),
        ({"newName": "b", "tag": "x"}, {"name": "b"}, "b:x"),
        ({"tag": "x", "newTag": "y"}, {"name": "a", "tag": "y", "newTag": "x"}, "a:y"),
        ({"tag": "*", "newTag": "*-y"}, {"name": "a", "tag": "*-y", "newTag": "*"}, "a:VERSION-y"),
        ({"tag": "*", "newTag": "y"}, None, "a:y"),
        ({"newTag": "y"}, None, "a:y"),
    ],
)
def test_a_rule_has_advice_and_a_reverse_unless_it_loses_the_version(rule, back, nearest):
    rule = {"name": "a", **rule}
    assert reversed_rules([rule]) == ([{**back, "newName": "a"}] if back else [])
    assert counterpart_advice(rule) == f"The nearest is {nearest}."
