"""The stream that `render` writes, and what it says about the input and the cluster."""

import pytest

from chartgen import ChartgenError, render
from chartgen.diagnostics import NOWHERE
from chartgen.files.yaml import Document, DocumentEdit, dump
from chartgen.gpu.cluster import ClusterView
from chartgen.gpu.rendering import as_stream
from chartgen.gpu.results import Results
from chartgen.gpu.suggestions import suggest_by_start
from tests.gpu.tools import GPU, changed, codes, job, of_kind
from tests.support.cluster import node

AMD = {"gpu": {"vendor": "amd"}}
OTHER = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {a: b, a: c}\n"


@pytest.mark.parametrize(
    ("texts", "stream"),
    [
        (["a: 1", "b: 2"], "a: 1\n---\nb: 2"),
        (["", "a: 1\n", "", "---\nb: 2\n"], "a: 1\n---\nb: 2\n"),
        ([" {}\n", "a: 1\n"], "---\n {}\n---\na: 1\n"),
        (["{}\n", ""], "{}\n"),
    ],
)
def test_documents_get_just_the_separators_that_they_lack(texts, stream):
    edits = [DocumentEdit(Document({}, text, NOWHERE), False, {}, [], []) for text in texts]
    assert as_stream(Results([], edits, [])) == stream


def test_a_changed_document_keeps_the_comments_above_it():
    text = render(f"---\n# One\n\n  # Two\n{dump(job())}", AMD).text
    assert text.startswith("---\n# One\n  # Two\napiVersion:")


def test_what_a_pod_needs_comes_before_it_and_a_copy_after_it():
    objects = render([job(kind="DaemonSet")], {"gpu": {"createRuntimeClass": True}}).objects
    names = ["nvidia", "app-nvidia-daemonset-opencl-icd", "app", "app-nvidia"]
    assert [each["metadata"]["name"] for each in objects] == names


@pytest.mark.parametrize("text", [f"kind: Job\n{dump(job())}", f"{OTHER}---\n{dump(job())}"])
def test_a_repeated_key_is_only_a_warning_if_no_value_is_lost(text):
    found = render(text, AMD).diagnostics
    assert [(each.code, each.severity) for each in found] == [("duplicate-key", "warning")]


@pytest.mark.parametrize(
    "options", [{}, {"replace": True}, {"existing": [node("a", {"eks.amazonaws.com/a": "b"})]}]
)
def test_with_gpu_access_off_nothing_changes_and_nothing_else_is_said(options):
    manifest = job({GPU: 1})
    result = render([manifest], {"gpu": {"enabled": False, "clusterPlatform": "auto"}}, **options)
    assert (result.objects, [each.code for each in result.diagnostics]) == ([manifest], ["gpu-off"])


def test_a_target_that_misses_a_rendered_workload_is_only_a_warning():
    assert codes(changed(job()), targets=[{"match": "Pod/*"}]) == ["target-unmatched"]


@pytest.mark.parametrize(
    ("wanted", "remedies"),
    [
        ("", ["To adjust the profile to it, set a.clusterPlatform=eks."]),
        ("auto", ["If it is not, set a.clusterPlatform."]),
        ("gke", []),
    ],
)
def test_a_recognised_platform_is_noted_unless_the_user_named_one(wanted, remedies):
    nodes = [of_kind("v1", "Node"), node("a", {"eks.amazonaws.com/a": "b"}), node("b")]
    notes = ClusterView.from_objects(nodes).platform_notes(wanted, "a")
    assert [each.remedy for each in notes] == remedies


def test_a_cluster_is_read_from_every_document_and_list():
    first, second = (of_kind("node.k8s.io/v1", "RuntimeClass", name) for name in "ab")
    listed = {"apiVersion": "v1", "kind": "List", "items": [node("a"), second]}
    cluster = ClusterView.from_documents([Document(each, "", NOWHERE) for each in (first, listed)])
    assert (cluster.runtime_classes(), cluster.platform_notes("auto", "a")) == ([first, second], [])


def test_a_runtime_class_tells_two_platforms_apart():
    nodes = [node("a", {"nvidia.com/gpu.deploy.driver": "true"})]
    with_class = [*nodes, of_kind("node.k8s.io/v1", "RuntimeClass", "nvidia")]
    platforms = [ClusterView.from_objects(objects).platform for objects in (nodes, with_class)]
    assert platforms == ["gpu-operator-nri", "gpu-operator"]


def test_api_versions_name_the_platform_where_nodes_cannot_be_listed():
    def forbidden(kind):
        raise ChartgenError("no-objects")

    assert ClusterView(forbidden, lambda: ["k3s.cattle.io/v1"]).platform == "k3s"


@pytest.mark.parametrize(
    ("word", "opening"),
    [
        ("JOBX", "Did you mean Job or JobSet? "),
        ("jobs", "Did you mean JobSet? "),
        ("jx", ""),
        ("po", "Did you mean Pod? "),
    ],
)
def test_the_choices_with_the_longest_common_start_are_suggested(word, opening):
    advice = suggest_by_start(word, ["Pod", "Job", "JobSet"])
    assert advice == f"{opening}Choose from: Pod, Job, JobSet."


def test_only_forty_letters_of_a_start_count():
    choices = ["a" * 39 + "b", "a" * 40 + "b", "a" * 41]
    advice = suggest_by_start("a" * 41, choices)
    assert advice.startswith(f"Did you mean {choices[1]} or {choices[2]}? ")
