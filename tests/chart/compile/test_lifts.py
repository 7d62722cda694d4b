"""The removal of a manifest's GPU fields is recorded as edits that a chart can repeat."""

from types import SimpleNamespace

import pytest

from chartgen import render
from chartgen.chart.compile.compiled_row import compiled_row
from chartgen.chart.compile.lift_edits import edits_between, extract_device_renames
from chartgen.chart.compile.lift_trials import Change, Outcome, Trials
from chartgen.chart.compile.lifts import LiftCompiler
from chartgen.chart.compile.offers import OfferCompiler
from chartgen.diagnostics import NOWHERE
from chartgen.files.yaml import Document
from chartgen.settings.config import Config
from chartgen.settings.profiles import load_profiles
from chartgen.settings.project import Project
from tests.support.builders import workload
from tests.support.tools import read_yaml

TRAITS = SimpleNamespace(devices=["gpu", "mig"], model_labels=["model"], memory_labels=["memory"])
MODELS = ["deviceModels", "deviceMemory"]
TERMS = "nodeSelectorTerms"
A, MODEL = {"name": "a"}, {"key": "model"}


@pytest.mark.parametrize(
    ("before", "after", "edit"),
    [
        ({"x": 1}, {"x": 2}, {"at": ["x"], "was": 1, "becomes": 2}),
        ({"a": 1}, {"a": 1, "x": {"y": 1}}, {"at": ["x", "y"], "becomes": 1}),
        ({"a": 1}, {"a": 1, "x": {}}, {"at": ["x"], "becomes": {}}),
        ({"x": {}}, {}, {"at": ["x"], "was": {}}),
        ({"x": [1]}, {"x": A}, {"at": ["x"], "was": [1], "becomes": A}),
        ({"x": [1]}, {"x": [1, 2]}, {"at": ["x"], "was": [1], "becomes": [1, 2]}),
        ({"x": [[1, 2]]}, {"x": [[1]]}, {"at": ["x"], "was": [[1, 2]], "becomes": [[1]]}),
        ({"x": ["name", 2]}, {"x": [2]}, {"at": ["x", {"is": "name"}]}),
        ({"x": [A]}, {"x": []}, {"at": ["x", A], "keepsEmpty": "x"}),
        ({"x": [1, {**A, "groupName": "g"}]}, {"x": [1]}, {"at": ["x", A]}),
        ({"x": [{"groupName": "g"}]}, {}, {"at": ["x", {"groupName": "g"}]}),
        ({"x": [A, {**A, "y": 1}]}, {"x": [A]}, {"at": ["x", {"is": {**A, "y": 1}}]}),
        ({"x": [{"name": 1}]}, {}, {"at": ["x", {"is": {"name": 1}}]}),
        ({"x": {"y": 1}}, {"x": {}}, {"at": ["x", "y"], "was": 1, "keepsEmpty": "x"}),
        ({"x": {"gpu": 1}}, {}, {"at": ["x", "gpu"], "was": 1, "reads": ["count", "deviceShare"]}),
        ({"x": {"memory": 1}}, {}, {"at": ["x", "memory"], "was": 1, "reads": MODELS}),
        ({"x": [MODEL]}, {}, {"at": ["x", {"is": MODEL}]}),
        (
            {TERMS: [{"rules": [MODEL, A], "fields": None}]},
            {TERMS: [{"rules": [A], "fields": None}]},
            {"at": [TERMS, {}, "rules", {"is": MODEL}], "reads": MODELS},
        ),
    ],
)
def test_a_difference_becomes_an_edit(before, after, edit):
    edits = edits_between({"top": 1, "in": before}, {"top": 1, "in": {**after}}, TRAITS)
    wanted = {**edit, "at": ["in", *edit["at"]]}
    if not after and len(edit["at"]) == 1:
        wanted["keepsEmpty"] = "in"
    assert [each for _, each in edits] == [wanted]


@pytest.mark.parametrize(
    ("section", "old", "new", "left", "renamed", "count"),
    [
        ("limits", {"cpu": 2, "gpu": 2}, {"new": 2}, {"gpu": 2}, "gpu", 0),
        ("requests", {"gpu": 2, "mig": 2}, {"gpu": 2, "new": 2}, {"gpu": 2, "mig": 2}, "mig", 0),
        ("limits", {"gpu": 1, "mig": 2}, {"new": "3"}, {}, None, 3),
        ("limits", None, {"new": "3k"}, {}, None, 0),
        ("labels", {"gpu": 2}, {"new": 2}, {"new": 2}, None, 0),
    ],
)
def test_a_device_is_renamed_or_counted(section, old, new, left, renamed, count):
    before, after = {"pod": {section: old} if old else {}}, {"pod": {section: dict(new)}}
    edits = [{"at": ["pod", section, renamed], "renames": True}] if renamed else []
    assert extract_device_renames(before, after, ("pod",), "new", TRAITS) == (edits, count)
    assert after == {"pod": {section: left}}


def gpu_workload(kind="Job", container=None, **fields):
    limits = {"resources": {"limits": {"nvidia.com/gpu": 2}}}
    return workload(kind, container={**limits, **(container or {})}, **fields)


def named(kind, name, **fields):
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, **fields}


def trials(**objects):
    documents = {file: Document(data, "", NOWHERE) for file, data in objects.items()}
    return Trials(documents, {name: load_profiles()[name] for name in ("nvidia", "amd")})


def outcome(tried, **change):
    return next(iter(tried.outcomes(Change(**change)).values()))


CLASS = named("RuntimeClass", "nvidia", handler="nvidia")
CLASS["metadata"]["annotations"] = {"chartgen/managed": "true"}
HOOK = gpu_workload(runtimeClassName="nvidia", metadata={"annotations": {"helm.sh/hook": "test"}})


def test_the_objects_that_the_lift_needs():
    others = {
        "disk": named("StorageClass", "a"),
        "map": named("ConfigMap", "a"),
        "cpu": workload(),
        "class": CLASS,
        "hook": HOOK,
    }
    tried = trials(**others, job=gpu_workload(runtimeClassName="nvidia"))
    assert list(tried.needed_objects()) == ["job", "disk", "class", "hook"]
    assert [(key.file, count) for key, count in tried.counts.items()] == [("job", 2)]
    assert trials(**others).needed_objects() == {}


def test_a_class_goes_when_its_last_pod_leaves_the_vendor():
    objects = {"job": gpu_workload(runtimeClassName="nvidia"), "class": CLASS}
    alone, with_hook = trials(**objects), trials(**objects, hook=HOOK)
    cases = ((alone, "amd"), (alone, "nvidia"), (with_hook, "amd"))
    assert [outcome(tried, vendors=(vendor,)).drops for tried, vendor in cases] == [
        ["class"],
        [],
        [],
    ]


@pytest.mark.parametrize("key", ["args", "command"])
def test_arguments_that_fit_one_count_are_named_when_a_count_is_set(key):
    words = ["vllm", "--tensor-parallel-size", "2"]
    tried = trials(job=gpu_workload(container={key: words}))
    (warning,) = outcome(tried, settings={"count": 1}).warnings
    assert (warning["about"], str(warning["unlessCount"])) == (words, "2")
    assert "{count}" in warning["text"] and outcome(tried).warnings == []


def test_a_cdi_device_carries_over():
    job = workload("Job")
    job["spec"]["template"]["metadata"] = {"annotations": {"cdi.k8s.io/gpu": "nvidia.com/gpu=0"}}
    assert outcome(trials(job=job)).carries["cdiDevice"] == "nvidia.com/gpu=0"


def lift_of(manifest, *vendors, values=(), **others):
    config, every = Config(profiles=vendors, is_minimal=True), load_profiles()
    profiles = {name: every[name] for name in vendors}
    offers = OfferCompiler(config, profiles, {}, ["batch/Job"])
    (entry,) = LiftCompiler({"app": manifest, **others}, config, profiles, profiles, offers).pools(
        values
    )
    return entry


@pytest.mark.parametrize(
    ("kind", "vendors", "more"),
    [
        ("Job", ["nvidia", "amd"], []),
        ("DaemonSet", ["nvidia"], []),
        ("DaemonSet", ["nvidia", "amd"], ["several vendors"]),
    ],
)
def test_only_a_daemonset_is_compiled_for_several_vendors(kind, vendors, more):
    entry = lift_of(gpu_workload(kind), *vendors, other=CLASS)
    assert entry["compiledFor"] == {"vendor": [*vendors, *more], "platform": [""], "asks": [{}]}
    described = [entry[key] for key in ("file", "kind", "name", "vendor", "count", "canTurnOff")]
    assert described == ["app", kind, "app", "nvidia", 2, []]
    assert any(row.get("hadDevice") is True for row in entry["rows"])


def test_a_setting_that_the_pod_has_can_be_turned_off():
    job = workload("Job", container={"resources": {"limits": {"nvidia.com/mig-1g.10gb": 1}}})
    entry = lift_of(job, "nvidia", values=[{"deviceModels": ["l44"], "queueName": ""}])
    assert entry["canTurnOff"] == ["deviceShare"]
    assert entry["compiledFor"]["asks"] == [{"deviceModels": ["l44"]}, {}, {"deviceShare": ""}]
    failing = [row["when"]["asks"] for row in entry["rows"] if "l44" in row.get("error", "")]
    assert failing == [[{"deviceModels": ["l44"]}]]


def test_a_minimal_chart_cannot_write_a_claim_for_another_count():
    request = {"name": "gpu", "exactly": {"deviceClassName": "gpu.nvidia.com"}}
    claim = named("ResourceClaimTemplate", "c", spec={"spec": {"devices": {"requests": [request]}}})
    job = workload(
        "Job",
        container={"resources": {"claims": [{"name": "gpu"}]}},
        resourceClaims=[{"name": "gpu", "resourceClaimTemplateName": "c"}],
    )
    entry = lift_of(job, "nvidia", claim={**claim, "apiVersion": "resource.k8s.io/v1"})
    errors = [(row["when"], row["error"]) for row in entry["rows"] if "error" in row]
    assert errors == [
        ({"access": ["auto"], "hasCount": [True]}, "a minimal chart cannot write claims.")
    ]
    assert entry["whenOff"]["drops"] == ["claim"]
    assert any(row.get("keepsDevices") is True for row in entry["rows"])
    assert [each.code for each in trials(job=job).diagnostics] == ["claim-unread"]


def test_a_lift_that_fails_gives_its_message_and_nothing_else():
    failed = outcome(trials(job=gpu_workload()), vendors=("nvidai",))
    assert failed == Outcome(error=failed.error) and "nvidai" in failed.error


def test_the_count_of_a_move_may_be_a_sum_of_slices():
    limits = {"nvidia.com/mig-1g.10gb": 1, "nvidia.com/mig-2g.20gb": 2}
    tried = trials(job=workload("Job", container={"resources": {"limits": limits}}))
    kept, moved = (outcome(tried, vendors=(vendor,)) for vendor in ("nvidia", "amd"))
    assert (kept.keeps_devices, moved.keeps_devices, moved.carries["count"]) == (True, False, 3)


@pytest.mark.slow
def test_a_split_daemonset_keeps_its_vendors_and_drops_its_copies():
    split = render([workload("DaemonSet")], {"gpu": {"vendor": ["nvidia", "amd"]}})
    original, *copies = (each for each in read_yaml(split.text) if each["kind"] == "DaemonSet")
    entry = lift_of(original, "nvidia", "amd", a=copies[0], b=copies[1])
    assert (entry["vendor"], entry["whenOff"]["drops"]) == ("amd,nvidia", ["a", "b"])
    assert entry["compiledFor"]["vendor"] == ["nvidia", "amd", "amd,nvidia", "several vendors"]


def test_an_edit_goes_to_its_own_pool_or_else_to_all():
    head = workload(container={"env": [{"name": "NVIDIA_VISIBLE_DEVICES", "value": "void"}]})
    groups = [{"groupName": name, "template": gpu_workload()["spec"]["template"]} for name in "ab"]
    spec = {"headGroupSpec": {"template": head["spec"]["template"]}, "workerGroupSpecs": groups}
    ray = {**named("RayCluster", "r", spec=spec), "apiVersion": "ray.io/v1"}
    outcomes = trials(ray=ray).outcomes(Change(is_off=True)).values()
    assert [[edit["at"][2] for edit in each.edits] for each in outcomes] == [
        ["template", {"groupName": name}] for name in "ab"
    ]


def test_a_move_renames_the_device_and_warns_of_what_stays():
    image = "nvcr.io/nvidia/pytorch:24.01-py3"
    moved = outcome(trials(job=gpu_workload(container={"image": image})), vendors=("amd",))
    assert [edit["at"][-1] for edit in moved.edits if edit.get("renames")] == ["nvidia.com/gpu"]
    assert [warning["about"] for warning in moved.warnings] == [image]


def test_a_pod_that_keeps_its_vendor_gains_no_field_that_it_did_without():
    kept = outcome(trials(job=gpu_workload()), vendors=("nvidia",))
    assert kept.leaves_out["runtimeClassName"] is True
    assert kept.leaves_out["env"] == load_profiles()["nvidia"].data["env"]


def test_the_models_that_a_pod_selects_carry_over():
    job = gpu_workload(nodeSelector={"nvidia.com/gpu.product": "Tesla-T4"})
    assert outcome(trials(job=job)).carries["ownModels"] == ["t4"]


def test_only_a_pod_with_several_containers_has_rows_for_choosing_them():
    job = gpu_workload()
    job["spec"]["template"]["spec"]["containers"].append({"name": "b", "image": "b"})
    for manifest, expected in ((job, True), (gpu_workload(), False)):
        rows = lift_of(manifest, "nvidia")["rows"]
        assert any("hasContainers" in row["when"] for row in rows) is expected


def test_a_compiled_row_is_for_the_users_vendors_and_platform():
    table = {"valuesKey": "gpu", "choices": {"vendor": ["nvidia", "intel"], "access": ["auto"]}}
    values = {"clusterPlatform": "gke", "deviceModels": ["l4"]}
    values["perWorkload"] = {"a": {"vendor": "amd", "deviceModels": []}}
    arguments = (values, table, {}, load_profiles(), Project())
    offer, *_, last = compiled_row(*arguments, {"app": gpu_workload()})
    assert compiled_row(*arguments) == [offer] and "splitTerms" not in str(offer)
    compiled_for = last["lifts"][0]["compiledFor"]
    assert (compiled_for["vendor"], compiled_for["platform"]) == (["nvidia", "amd"], ["gke"])


def test_a_compiled_row_has_only_the_users_settings_and_serves_the_charts_kinds_and_access():
    table = {"valuesKey": "gpu", "choices": {"vendor": ["nvidia"], "access": ["auto", "dra"]}}
    table |= {"canSplit": True, "customKinds": {"ray.io/RayJob": []}}
    values = {"vendor": None, "clusterPlatform": "", "queueName": "q", "adminAccess": True}
    values["workloadKinds"] = [{"group": "ray.io", "kind": "RayCluster", "pools": []}]
    _, offer = compiled_row(values, table, {}, load_profiles(), Project())
    kinds = {kind for row in offer["rows"] for kind in row["when"].get("kind", ())}
    assert {"ray.io/RayJob", "ray.io/RayCluster", "batch/Job"} <= kinds
    assert any("claim" in row for row in offer["rows"])
    values = {"deviceModels": ["l4"], "clusterPlatform": ""}
    offer, last = compiled_row(values, table, {}, load_profiles(), Project(), {"a": gpu_workload()})
    assert "splitTerms" in str(offer)
    assert last["lifts"][0]["compiledFor"]["asks"] == [{"deviceModels": ["l4"]}]


def test_each_workload_has_its_own_count_warnings_and_drops():
    image = "nvcr.io/nvidia/pytorch:24.01-py3"
    first = gpu_workload(container={"image": image}, runtimeClassName="nvidia")
    first["spec"]["template"]["spec"]["containers"].insert(0, {"name": "side", "image": "side"})
    second = workload("Job", "b", container={"resources": {"limits": {"nvidia.com/gpu": 3}}})
    tried = trials(first=first, second=second, runtime=CLASS)
    assert list(tried.counts.values()) == [2, 3]
    moved = tried.outcomes(Change(vendors=("amd",))).values()
    assert [[warning["about"] for warning in each.warnings] for each in moved] == [[image], []]
    assert [each.drops for each in moved] == [["runtime"], []]
    failed = tried.outcomes(Change(vendors=("nvidai",))).values()
    assert [bool(each.error) for each in failed] == [True, True]


def test_another_platforms_storage_class_is_warned_of_unless_the_chart_makes_it():
    volume = {"volumeClaimTemplate": {"spec": {"storageClassName": "gp3"}}}
    job = gpu_workload(volumes=[{"name": "a", "ephemeral": volume}])
    (warning,) = outcome(trials(job=job), platform="gke").warnings
    assert warning["text"].startswith("warning[foreign-part]") and "about" not in warning
    classes = {name: named("StorageClass", name) for name in ("a", "gp3", "b")}
    assert outcome(trials(job=job, **classes), platform="gke").warnings == []


def test_a_gpu_in_an_unknown_kind_is_reported():
    unknown = {**gpu_workload(), "apiVersion": "example.com/v1", "kind": "Thing"}
    assert [each.code for each in trials(a=unknown).diagnostics] == ["unknown-kind-has-device"]


def test_each_workload_is_compiled_for_each_set_of_values():
    config, profiles = Config(profiles=("nvidia",), is_minimal=True), load_profiles()
    offers = OfferCompiler(config, profiles, {}, ["batch/Job"], "")
    other = workload("Job", "b", container={"resources": {"limits": {"nvidia.com/gpu": 3}}})
    objects = {"a": gpu_workload(), "b": other}
    lifts = LiftCompiler(objects, config, {"nvidia": profiles["nvidia"]}, profiles, offers)
    values = [{"queueName": "q"}, {"fastNetwork": "infiniband"}]
    entries = lifts.pools(values, is_complete=False)
    found = [(each["name"], each["count"], each["compiledFor"]["asks"]) for each in entries]
    assert found == [("app", 2, values), ("b", 3, values)]
    networks = {f"{{fastNetwork: infiniband, count: {count}}}" for count in (2, 3)}
    assert {offer["summary"] for offer in offers.offers} >= {"{queueName: q}", *networks}
