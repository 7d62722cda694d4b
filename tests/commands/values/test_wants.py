"""What must change in a chart's output, and whether a render has exactly that."""

import pytest

from chartgen.commands.values.wanted import wanted_of
from chartgen.commands.values.wants import Goal
from chartgen.diagnostics import ChartgenError
from chartgen.tree.paths import clone, dig, nest
from tests.commands.values.builders import (
    AMD,
    FIELD,
    JOB,
    KINDS,
    NVIDIA,
    TEMPLATE,
    A,
    B,
    C,
    goal,
    job,
    limits,
    output,
    request,
    want,
)
from tests.support.builders import main_container, pod, workload

MAP = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}
MAP_KEY = (TEMPLATE, "ConfigMap", 0)


def annotated(manifest=None, **annotations):
    manifest = manifest or job()
    manifest["spec"]["template"]["metadata"]["annotations"] = annotations
    return manifest


@pytest.mark.parametrize(
    ("before", "after", "addition", "removes"),
    [
        (None, [A], [A], False),
        ([A], [A, B], [B], False),
        ([A, B], [A, C], [C], True),
        ([A], None, None, True),
        ({"a": {"b": 1}, "c": 1}, {"a": {"b": 1, "d": 2}, "c": 1}, {"a": {"d": 2}}, False),
        ({"a": [1], "b": 1}, {"a": [1, 2], "b": 1}, {"a": [1, 2]}, False),
        ({"a": 1, "b": 1}, {"a": 2}, {"a": 2}, True),
        (None, {"a": 1}, {"a": 1}, False),
        ("a", "b", "b", False),
        ("a", None, None, True),
        ({"a": "", "b": None}, None, None, False),
    ],
)
def test_what_a_change_adds_and_whether_it_removes(before, after, addition, removes):
    change = want("env", before, after)
    assert (change.addition, change.removes_something) == (addition, removes)


@pytest.mark.parametrize(
    ("before", "after", "fields"),
    [
        (job(env=[A, B]), job(env=[B, dict(reversed(A.items()))]), []),
        (job(resources=limits(AMD, "1")), job(resources=limits(AMD)), []),
        (job(env=[{"name": "A", "value": 1}]), job(env=[A]), ["env"]),
        (job(), job(env=[], resources={"limits": {}}, pod={"runtimeClassName": ""}), []),
        (annotated(myChecksum="1"), annotated(myChecksum="2"), []),
        (job(), job(pod={"nodeSelector": {"checksum": "1"}}), ["nodeSelector"]),
        (
            job(),
            job(env=[A], resources=limits(AMD), pod={"hostIPC": True}),
            ["resources", "env", "hostIPC"],
        ),
        (job(), job(metadata={"labels": {"a": "b"}}), ["workloadLabels"]),
        (job(), job(securityContext={"capabilities": {"add": ["A"]}}), ["capabilities"]),
        (
            job(),
            job(pod={"schedulerName": "a", "priorityClassName": "b"}),
            ["schedulerName", "priorityClassName"],
        ),
    ],
)
def test_only_a_real_difference_is_wanted(before, after, fields):
    assert [change.field.name for change in goal(before, after).wants] == fields


def test_a_cron_job_has_labels_at_three_levels():
    after = workload("CronJob")
    after["spec"]["jobTemplate"]["metadata"] = {"labels": {"a": "job"}}
    after["spec"]["jobTemplate"]["spec"]["template"]["metadata"] = {"labels": {"a": "pod"}}
    wants = goal(workload("CronJob"), after).wants
    assert [(each.field.name, each.after) for each in wants] == [
        ("podLabels", {"a": "pod"}),
        ("jobLabels", {"a": "job"}),
    ]


def ray(count, **container):
    head = {"template": {"spec": {"containers": [{"name": "a", "env": container.get("env")}]}}}
    workers = {"groupName": "w", "rayStartParams": {"num-gpus": count}}
    workers["template"] = {"spec": {"containers": [{"name": "b", **container}]}}
    spec = {"headGroupSpec": head, "workerGroupSpecs": [workers]}
    return {
        "apiVersion": "ray.io/v1",
        "kind": "RayCluster",
        "metadata": {"name": "r"},
        "spec": spec,
    }


def test_each_pod_template_has_its_own_changes_and_the_devices_come_first():
    wants = goal(ray("0"), ray("1", env=[A], resources=limits(AMD))).wants
    assert [(each.field.name, each.label, each.before, each.after) for each in wants] == [
        ("resources", "container b of RayCluster/r/w", None, limits(AMD)),
        ("env", "container a of RayCluster/r/head", None, [A]),
        ("env", "container b of RayCluster/r/w", None, [A]),
        ("num-gpus", "RayCluster/r/w", "0", "1"),
    ]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (job(), job(env=[A]), job(env=[A])),
        (job(env=[A]), job(), job()),
        (job(), annotated(a="1"), annotated(a="1")),
        (
            annotated(checksum="1", a="1"),
            annotated(checksum="2", b="1"),
            annotated(checksum="1", b="1"),
        ),
        (annotated(checksum="1", a="1"), job(), annotated(checksum="1")),
    ],
)
def test_setting_a_field_keeps_the_checksums(before, after, expected):
    target, manifest = goal(before, after), clone(before)
    target.set_in(target.wants[0], manifest)
    assert manifest == expected


def test_new_objects_are_wanted_last_and_may_gain_labels():
    target = goal(job(), job(env=[A]), added=[MAP])
    labelled = {**MAP, "metadata": {"name": "a", "labels": {"a": "b"}}}
    renders = [output(job(), *more) for more in ([], [labelled], [{**MAP, "data": {"a": "b"}}])]
    assert [target.is_met(target.wants[-1], each) for each in renders] == [False, True, False]
    assert [target.is_untouched(target.wants[-1], each) for each in renders] == [True, False, False]
    assert target.other_changes(renders[1]) == set()
    assert Goal(output(job()), [], KINDS, [MAP]).wants == []


ARGS = ("spec", "template", "spec", "containers", 0, "args")
CHECKSUM = {**MAP, "metadata": {"name": "a", "annotations": {"checksum": "1"}}}


@pytest.mark.parametrize(
    ("rendered", "expected"),
    [
        ([job(env=[C]), MAP], set()),
        ([annotated(job(env=[A]), checksum="2"), MAP], set()),
        ([job(env=[A], args=["a"]), MAP], {(JOB, (*ARGS, 0))}),
        ([job(), CHECKSUM], {(MAP_KEY, ("metadata", "annotations", "checksum"))}),
        ([job(), MAP, {"kind": "A"}], {((TEMPLATE, "A", 0), ("kind",))}),
        ([job()], {(MAP_KEY, path) for path in [("apiVersion",), ("kind",), ("metadata", "name")]}),
    ],
)
def test_the_side_effects_of_a_render(rendered, expected):
    assert goal(job(env=[B]), job(env=[A]), MAP).other_changes(output(*rendered)) == expected


def test_a_workload_that_vanishes_does_not_meet_the_goal():
    target = goal(job(), job(env=[A]))
    assert target.read(target.wants[0], output()) is None


@pytest.mark.parametrize(
    ("claims", "lacking", "expected"),
    [
        (None, "volumes", "volumes volumeMounts objects"),
        (None, "resources", ""),
        ([A], "volumeMounts", "volumes volumeMounts"),
        ([A], "objects", "objects resourceClaims resources"),
        ([A], "objects volumes", "objects resourceClaims resources volumes volumeMounts"),
    ],
)
def test_the_fields_that_are_of_no_use_without_each_other(claims, lacking, expected):
    target = goal(job(), job(pod={"resourceClaims": claims}))
    fields = target.fields_that_need({FIELD[name] for name in lacking.split()})
    assert {field.name for field in fields} == set(expected.split())


@pytest.mark.parametrize(
    ("mode", "gpu", "expected"),
    [
        ("add", {}, limits(NVIDIA)),
        ("replace", {"count": 2}, limits(AMD, 2)),
        ("replace", {"vendor": "nvidia"}, limits(NVIDIA)),
        ("remove", {"enabled": False}, None),
    ],
)
def test_a_present_device_gives_way_and_only_replace_keeps_its_vendor(mode, gpu, expected):
    objects = output(job(resources=limits(AMD)), MAP).objects
    wanted = wanted_of(objects, [], request(mode, **gpu))
    assert wanted.changed == [(JOB, wanted.workloads[JOB])]
    assert main_container(wanted.workloads[JOB].manifest).get("resources") == expected
    assert objects == output(job(resources=limits(AMD)), MAP).objects


def test_a_move_is_silent_about_a_workload_that_it_leaves_alone():
    objects = output(job(resources=limits(AMD)), job("b", resources=limits(f"{NVIDIA}s"))).objects
    asked = request("replace", count=2, targets=[{"match": "*/app"}])
    assert [
        each for each in wanted_of(objects, [], asked).diagnostics if each.severity != "note"
    ] == []


def test_settings_that_are_off_are_refused():
    with pytest.raises(ChartgenError, match="gpu-off"):
        request(enabled=False)


def with_a_claim():
    wanted = wanted_of(output(job()).objects, [], request(access="dra"))
    return wanted.workloads[JOB].manifest, *wanted.new_objects


def test_a_claim_template_that_the_repository_has_is_not_new():
    _, template = with_a_claim()
    assert wanted_of(output(job()).objects, [template], request(access="dra")).new_objects == []


def test_a_claim_goes_though_its_template_is_part_of_the_chart():
    wanted = wanted_of(output(*with_a_claim()).objects, [], request("remove"))
    assert pod(wanted.workloads[JOB].manifest) == pod(job())
    assert (list(wanted.workloads), wanted.diagnostics) == ([JOB], [])


def test_a_named_template_serves_only_the_gpus_claim():
    own = {"name": "disk", "resourceClaimName": "disk"}
    asked = request(access="dra")._replace(claim_template="ours")
    wanted = wanted_of(output(job(pod={"resourceClaims": [own]})).objects, [], asked)
    claims = pod(wanted.workloads[JOB].manifest)["resourceClaims"]
    assert claims == [own, {"name": "chartgen-gpu", "resourceClaimTemplateName": "ours"}]
    assert wanted.new_objects == []


def test_a_named_template_leaves_the_other_new_objects():
    asked = request(clusterPlatform="eks", projectOpenclIcd=True)._replace(claim_template="ours")
    wanted = wanted_of(output(job()).objects, [], asked)
    assert [each["kind"] for each in wanted.new_objects] == ["ConfigMap"]
    assert "resourceClaims" not in pod(wanted.workloads[JOB].manifest)


@pytest.mark.parametrize(
    ("mode", "gpu", "is_refused"),
    [
        ("add", {}, True),
        ("add", {"vendor": "amd"}, False),
        ("replace", {}, False),
        ("replace", {"vendor": "nvidia"}, True),
    ],
)
def test_a_named_template_must_suit_the_vendor_that_is_asked_for(mode, gpu, is_refused):
    asking = {"name": "a", "exactly": {"deviceClassName": "gpu.amd.com"}}
    template = {"apiVersion": "resource.k8s.io/v1", "kind": "ResourceClaimTemplate"}
    template["metadata"] = {"name": "ours"}
    template |= nest(("spec", "spec", "devices", "requests"), [asking])
    asked = request(mode, access="dra", **gpu)._replace(claim_template="ours")
    objects = output(job(resources=limits(AMD)) if mode == "replace" else job()).objects
    if is_refused:
        with pytest.raises(ChartgenError, match=r"gpu\.amd\.com, which is not a device of nvidia"):
            wanted_of(objects, [template], asked)
    else:
        (claim,) = pod(wanted_of(objects, [template], asked).workloads[JOB].manifest)[
            "resourceClaims"
        ]
        assert dig(claim, "resourceClaimTemplateName") == "ours"
