import pytest

from chartgen.diagnostics import ChartgenError
from chartgen.kube.one_off import build_workload

LABELS = {"app.kubernetes.io/name": "a"}
POD = {"containers": [{"name": "a", "image": "b"}]}
ONCE = {"restartPolicy": "Never", **POD}
JOB = {"backoffLimit": 0, "template": {"metadata": {"labels": LABELS}, "spec": ONCE}}
LASTING = {"selector": {"matchLabels": LABELS}, "template": {**JOB["template"], "spec": POD}}


@pytest.mark.parametrize(
    ("api_version", "kind", "spec"),
    [
        ("v1", "Pod", ONCE),
        ("batch/v1", "Job", JOB),
        ("batch/v1", "CronJob", {"schedule": "@daily", "jobTemplate": {"spec": JOB}}),
        ("apps/v1", "Deployment", {**LASTING, "strategy": {"type": "Recreate"}}),
        ("apps/v1", "StatefulSet", {**LASTING, "serviceName": "a"}),
        ("apps/v1", "DaemonSet", LASTING),
    ],
)
def test_each_kind_gets_just_what_it_needs(api_version, kind, spec):
    metadata = {"name": "a", "labels": LABELS}
    expected = {"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec}
    assert build_workload("b", kind, "a", []) == expected


@pytest.mark.parametrize(("is_command", "key"), [(False, "args"), (True, "command")])
def test_the_words_are_the_arguments_or_the_command(is_command, key):
    pod = build_workload("b", "Pod", "a", ("c",), is_command=is_command)["spec"]
    assert pod["containers"] == [{"name": "a", "image": "b", key: ["c"]}]


@pytest.mark.parametrize(
    ("image", "name"),
    [
        ("example.com:5000/team/My__App.2:1@sha256:a/b", "my-app-2"),
        ("a" * 53, "a" * 52),
        ("a" * 51 + "-b", "a" * 51),
        ("_", "gpu"),
    ],
)
def test_the_name_comes_from_the_images_repository(image, name):
    assert build_workload(image, "Pod", None, [])["metadata"]["name"] == name


@pytest.mark.parametrize(
    ("image", "name", "option"),
    [(" ", "a", "--image"), ("a", "a.b", "--name"), ("a", "a" * 64, "--name")],
)
def test_an_empty_image_or_a_bad_name_is_refused(image, name, option):
    with pytest.raises(ChartgenError, match=rf"^error\[invalid-option\]: {option}: "):
        build_workload(image, "Pod", name, [])


def test_only_a_cron_jobs_name_ends_at_52_characters():
    for kind, name in (("CronJob", "a" * 52), ("Job", "a" * 63)):
        assert build_workload("b", kind, name, [])["metadata"]["name"] == name
    with pytest.raises(ChartgenError, match=r"--name: 'a+' is too long for a CronJob"):
        build_workload("b", "CronJob", "a" * 53, [])
