"""What a move says about images and other fields that may still tie a pod to its old vendor."""

import pytest

from chartgen.gpu.lift.images import image_advice, report_images, undo_image_rules
from chartgen.gpu.lift.leftovers import report_mentions, report_pool_leftovers
from tests.gpu.lift.tools import (
    EFA,
    GKE_MODEL,
    GPU,
    TYPE,
    ZONE,
    box,
    claims_of,
    env,
    job,
    known,
    mount,
    move,
    named,
    new_run,
    pool_of,
    preferring,
    requiring,
    rule,
)
from tests.support.builders import main_container

NEUTRAL = [
    *(f"{beta}kubernetes.io/{name}" for beta in ("", "beta.") for name in ("os", "arch")),
    "karpenter.sh/capacity-type",
    "eks.amazonaws.com/capacityType",
    "cloud.google.com/gke-spot",
    "cloud.google.com/gke-preemptible",
    "topology.kubernetes.io/region",
    ZONE,
]
MIXED = job(
    nodeSelector={TYPE: "a", "eks.amazonaws.com/nodegroup": "b", "agentpool": "c", "own": "d"}
)


@pytest.mark.parametrize(
    ("manifest", "platform", "old", "said"),
    [
        (job(nodeSelector=dict.fromkeys(NEUTRAL, "a")), "", ["nvidia"], []),
        (MIXED, "", [], []),
        (MIXED, "eks", [], ["note: Job/app runs only on nodes with own=d."]),
        (
            MIXED,
            "eks",
            ["nvidia"],
            [
                f"warning: Job/app runs only on nodes with {TYPE}=a, "
                "eks.amazonaws.com/nodegroup=b, own=d."
            ],
        ),
        (
            job(
                nodeName="n",
                **requiring(
                    [
                        rule("a", "1", "2"),
                        rule("b", operator="Exists"),
                        rule("c", "1", operator="NotIn"),
                    ],
                    [rule("a", "3")],
                ),
            ),
            "",
            ["amd"],
            ["warning: Job/app runs only on nodes with nodeName=n, a=1|2, b."],
        ),
        (
            job(box(limits={"cpu": 1, GPU: 1, EFA: 1, "a.com/b": 1})),
            "gke",
            ["amd"],
            [
                "warning: container main of Job/app still asks for a.com/b, "
                "which may be available only on amd nodes."
            ],
        ),
        (job(box(limits={"a.com/b": 1})), "gke", [], []),
        (job(**preferring([rule("agentpool", "a"), rule(GKE_MODEL, "a")])), "gke", [], []),
    ],
)
def test_rules_and_resources_of_ones_own_are_named(manifest, platform, old, said):
    run = new_run(clusterPlatform=platform)
    report_pool_leftovers(run, "Job/app", pool_of(manifest), known(), old)
    assert [f"{each.severity}: {each.message}" for each in run.diagnostics] == said


def mentions(manifest, pools=()):
    run = new_run()
    report_mentions(run, manifest, known(), ["nvidia"], ["amd"], pools)
    return [each.message.partition(" at ")[2][:-1] for each in run.diagnostics]


def test_mentions_are_listed_by_short_paths():
    cuda = [{"name": "cuda"}]
    container = box(
        "cuda",
        image="cuda",
        args=["a", "cuda"],
        env=env(CUDA="cuda", NCCL_A="b"),
        volumeMounts=[mount("cuda")],
    )
    manifest = job(
        container,
        metadata={"name": "cuda", "namespace": "cuda", "labels": {"cuda": "a"}},
        initContainers=[box("init", workingDir="cuda")],
        nodeSelector={"cuda": "a"},
        volumes=cuda,
        imagePullSecrets=cuda,
        resourceClaims=cuda,
        tolerations=[{"key": "cuda"}],
        affinity={"a": {"image": "cuda"}},
    )
    (listed,) = mentions(manifest, [pool_of(manifest)])
    assert listed.split(", ") == [
        "metadata.labels.cuda",
        "containers.cuda.args[1]",
        "containers.cuda.env.CUDA",
        "containers.cuda.volumeMounts.cuda",
        "initContainers.init.workingDir",
        "volumes.cuda",
        "spec.template.spec.imagePullSecrets.cuda",
        "spec.template.spec.resourceClaims.cuda",
        "tolerations[0].key",
        "affinity.a.image",
    ]


@pytest.mark.parametrize("count", [20, 21])
def test_at_most_twenty_mentions_are_listed(count):
    (listed,) = mentions(named("X", a=["cuda"] * count))
    assert listed.count("a[") == 20


ROCM, PLAIN = "vllm/vllm-openai-rocm:v0.30.0", "vllm/vllm-openai:v0.30.0"
OURS = {"amd": {"imageRules": [{"name": "app", "newName": "app-rocm", "tag": "*"}]}}


def target(vendor, containers=("main",), **fields):
    return {"vendor": [vendor] if vendor else [], "containers": containers, **fields}


@pytest.mark.parametrize(
    ("image", "to", "gpu", "new", "is_reported"),
    [
        (ROCM, target("nvidia"), {}, PLAIN, True),
        (ROCM, target("nvidia", ()), {}, ROCM, False),
        (ROCM, target("intel"), {}, PLAIN, False),
        (ROCM, target("gaudi"), {}, ROCM, False),
        (ROCM, {}, {}, PLAIN, False),
        (
            "ghcr.io/blakeblackshear/frigate:1-rocm",
            target("nvidia"),
            {},
            "ghcr.io/blakeblackshear/frigate:1-tensorrt",
            True,
        ),
        ("app-rocm:1", target("nvidia"), OURS, "app-rocm:1", False),
    ],
)
def test_an_image_rule_is_undone_if_the_new_vendor_can_use_the_result(
    image, to, gpu, new, is_reported
):
    run, manifest = new_run(**gpu), job(box(image=image))
    undo_image_rules(run, "Job/app", pool_of(manifest), known(), ["amd"], to)
    assert main_container(manifest)["image"] == new
    assert [each.code for each in run.diagnostics] == ["image-mapped"] * is_reported


@pytest.mark.parametrize(
    ("image", "to", "gpu", "codes"),
    [
        ("a/PyTorch:1", target("amd"), {}, ["wrong-image"]),
        ("a/pytorch:1", target("amd", ()), {}, []),
        ("cuda:1", target("amd", (), image="b"), {}, ["wrong-image"]),
        ("cuda:1", target("amd", image="b"), {}, []),
        ("cuda:1", target("amd"), {"amd": {"imageTagSuffix": "-x"}}, []),
        ("rocm/pytorch:1", target("amd"), {}, []),
        (PLAIN, target("amd"), {}, []),
        (PLAIN, target("amd") | {"vendor": ["amd", "gaudi"]}, {}, ["wrong-image"]),
        ("ollama/ollama", target("intel"), {}, ["same-image"]),
        (None, target("amd"), {}, []),
    ],
)
def test_an_image_is_reported_unless_it_changes_or_suits_the_new_vendor(image, to, gpu, codes):
    run = new_run(**gpu)
    report_images(run, "Job/app", pool_of(job(box(image=image))), known(), ["nvidia"], to)
    assert [each.code for each in run.diagnostics] == codes


def test_an_image_that_is_built_for_the_new_vendor_is_not_reported():
    manifest = job(box(limits={"amd.com/gpu": 1}, image="a/pytorch:1"))
    assert move(manifest, vendor="nvidia").said("same-image") == []


@pytest.mark.parametrize(
    ("image", "advice"),
    [
        (PLAIN, f"Its counterpart is {ROCM}."),
        ("a/JAX-cuda:1", "The nearest is rocm/jax."),
        ("a/tensorrt-pytorch:1", "No counterpart for amd is known."),
    ],
)
def test_the_advice_names_the_nearest_image(image, advice):
    assert image_advice(new_run(), known(), image, "amd") == advice


def test_a_mirrored_image_gets_the_advice_of_its_original():
    old, mirrored = "vllm/vllm-openai:v0.1.0", "mirror/my-vllm-openai:v0.1.0"
    advice = [image_advice(new_run(), known(), image, "amd") for image in (old, mirrored)]
    assert advice[0] == advice[1]
    assert "0.14.0" in advice[0]


def test_a_move_counts_its_workloads_and_knows_the_outdated_names():
    on_amd = job(box(limits={"amd.com/gpu": 1}), metadata={"name": "app2"})
    other = job(metadata={"name": "other"})
    note = named("ConfigMap", data={"a": "cuda"})
    outcome = move(
        job(),
        on_amd,
        other,
        note,
        vendor="amd",
        clusterPlatform="eks",
        targets=[{"match": "Job/app*"}],
    )
    moved = outcome.results.moved
    assert (moved.changed, moved.unchanged, moved.not_chosen) == (1, 1, {"Job/other"})
    assert outcome.said("old-vendor-named") == [
        "ConfigMap/x still mentions the old GPU vendor nvidia at data.a."
    ]
    stale = [GPU, "nvidia.com/cuda.driver", "cloud.google.com/gke-spot", "volcano.sh/vgpu-number"]
    assert [moved.stale_word(f"amd.com/gpu: {name}=1 {GPU}") for name in stale] == stale
    assert moved.stale_word("amd.com/gpu") == ""


def test_the_old_vendors_of_all_workloads_are_looked_for():
    on_amd = job(box(limits={"amd.com/gpu": 1}), metadata={"name": "b"})
    note = named("ConfigMap", data={"a": "cuda", "b": "rocm"})
    (said,) = move(job(), on_amd, note, goal="remove").said("old-vendor-named")
    assert said.endswith(" at data.a, data.b.")


def test_what_is_said_of_a_workload_has_its_line():
    jobs = [
        job(
            box(limits={GPU: 1}, image="ollama/ollama"), metadata={"name": name}, **claims_of("own")
        )
        for name in "ab"
    ]
    results = move(*jobs, vendor="amd").results
    for code in ("claim-unread", "image-mapped"):
        places = [each.place for each in results.diagnostics if each.code == code]
        assert places == [edit.document.place for edit in results.documents]
