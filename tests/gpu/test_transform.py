"""Several workloads and documents in one run."""

import pytest

from chartgen import ChartgenError
from chartgen.files.yaml import dump_all, load_documents
from chartgen.gpu.run import Run
from chartgen.gpu.transform import transform
from chartgen.settings.settings import UserValues, resolve
from tests.gpu.tools import PROFILES, of_kind
from tests.support.builders import workload


def settings_with(**gpu):
    return resolve(UserValues({"own": {"targets": [{"match": "*"}], **gpu}}, []), PROFILES, "own")


def transformed(*texts, **gpu):
    documents = []
    for number, text in enumerate(texts):
        documents += load_documents(text, f"file{number}")
    return transform(documents, settings_with(**gpu), "own")


def test_every_changed_workload_of_every_document_gives_its_objects():
    a, b, c = (workload("DaemonSet", name) for name in "abc")
    hook = workload("Job", metadata={"name": "h", "annotations": {"helm.sh/hook": "test"}})
    listed = {"apiVersion": "v1", "kind": "List", "items": [a, hook, b]}
    outcome = transformed(dump_all([of_kind("v1", "Service"), listed, c]), createRuntimeClass=True)
    changed = {index: [each.id for each in found] for index, found in outcome.changed.items()}
    assert changed == {1: ["DaemonSet/a", "DaemonSet/b"], 2: ["DaemonSet/c"]}
    expected = ["nvidia"]
    for name in "abc":
        expected += [f"{name}-nvidia-daemonset-opencl-icd", f"{name}-nvidia"]
    assert [each["metadata"]["name"] for each in outcome.added_objects] == expected


def test_each_diagnostic_names_the_file_that_caused_it():
    agent = dump_all([workload("DaemonSet")])
    repeats = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {a: b, a: c, d: e, d: f}"
    found = transformed(agent, repeats, dump_all([workload()]), queueName="a").diagnostics
    assert [(each.code, each.place.file) for each in found] == [
        ("kind-has-no-queue", "file0"),
        ("daemonset-split", "file0"),
        ("runtime-class-not-created", None),
        ("duplicate-key", "file1"),
        ("duplicate-key", "file1"),
    ]


def test_an_error_names_the_file_of_its_workload_and_the_values_key():
    with pytest.raises(ChartgenError, match=r"own\.deviceMemory") as raised:
        transformed(
            dump_all([workload()]), dump_all([of_kind("v1", "Service")]), deviceMemory="much"
        )
    assert raised.value.diagnostic.place.file == "file0"


def test_a_run_knows_every_claim_and_the_names_of_its_latest_objects():
    claim, template = (
        of_kind("resource.k8s.io/v1", f"ResourceClaim{end}") for end in ("", "Template")
    )
    old = of_kind("v1", "ConfigMap")
    run = Run(settings_with(), "own", [claim, old, template])
    assert list(run.claim_objects.values()) == [claim, template]
    run.start_from([claim])
    assert list(run.claim_objects.values()) == [claim]
    assert [run.claim_name(old, "a"), run.claim_name(old, "a")] == [True, False]
    for taken in (old, claim):
        with pytest.raises(ChartgenError, match="name-taken"):
            run.claim_name(taken, "b")
