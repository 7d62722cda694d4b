"""The checks of a whole render."""

import pytest

from chartgen.chart.bugs.documents import RenderedDocument
from chartgen.chart.bugs.renders import Render, RenderJudge
from chartgen.files.yaml import dump
from chartgen.helm.scratch import Trial
from chartgen.kube.validity.judge import Judge
from chartgen.tree.paths import clone, leaves, part_at
from tests.chart.bugs.made_up import measured
from tests.chart.bugs.rendered import APP, FILE, made, reading, service, workload

OLD_API = '{{ if .Capabilities.APIVersions.Has "batch/v1beta1" }}{{ end }}'
USERS_OWN = "templates/extra.yaml"


@pytest.fixture(scope="module")
def judge():
    chart = measured("\nkind: A", files={USERS_OWN: f"{OLD_API}  kind: A"})
    return RenderJudge(chart, Judge(34))


def codes(judge, *objects, file=FILE):
    documents = [RenderedDocument(file, dump(each)) for each in objects]
    return [each.code for each in judge.check_render(Render(Trial(release="rel"), documents))]


@pytest.mark.parametrize(
    ("version", "apis", "fits"),
    [
        ("", ("apps/v1", "apps/v1/Deployment", "example.com/v1"), True),
        ("1.34.2", (), True),
        ("1.33.0", (), False),
        ("", ("apps/v1", "batch/v1beta1"), False),
        ("", ("apps/v1/Job",), False),
    ],
)
def test_a_trial_fits_if_the_cluster_has_its_version_and_apis(judge, version, apis, fits):
    assert judge.fits_cluster(Trial(kube_version=version, api_versions=apis)) is fits


def test_each_check_runs_unless_its_object_is_unreadable_or_the_users(judge):
    objects = [reading("ConfigMap", "rel"), workload(name="b", annotations={"checksum/a": "1"})]
    objects += [service("a", {"port": 1}, selector={"a": "rel"}), made("ServiceAccount")]
    objects += [made("Role"), made("Secret", size=1), made("Secret")]
    alone = ["unknown-field", "object-twice"]
    together = ["refers-to-nothing"] * 2 + ["selects-too-much"] * 2 + ["checksum-misplaced"]
    assert codes(judge, *objects) == [*alone, *together, "role-not-bound", "object-unused"]
    assert codes(judge, *objects, file=USERS_OWN) == [*alone, *together]
    assert codes(judge, {"a": "b"}, *objects) == ["not-an-object", *alone]


def test_an_old_api_is_no_bug_if_the_chart_asks_whether_it_is_served(judge):
    assert codes(judge, made("CronJob", apiVersion="batch/v1beta1")) == []
    assert codes(judge, made("Ingress", apiVersion="extensions/v1beta1")) == ["api-not-served"]
    assert codes(judge, made("Secret", immutable="batch/v1beta1")) == ["wrong-type"]


CONTAINER = {
    "ports": [{"containerPort": 1}],
    "env": [{"name": "A", "valueFrom": {"secretKeyRef": {"name": "a", "key": "a"}}}],
    "securityContext": {"capabilities": {"drop": ["ALL"]}},
}
CUSTOM_RESOURCES = [
    workload("Rollout", main=CONTAINER, pod={"initContainers": [{}]}),
    made("Route", spec={"to": {"name": "a", "namespace": "n", "port": 1}}),
    made("ServiceMonitor", spec={"selector": {"matchLabels": APP}, "endpoints": [{"port": "a"}]}),
]


@pytest.mark.parametrize("manifest", CUSTOM_RESOURCES, ids=lambda manifest: manifest["kind"])
def test_a_wrong_type_in_a_custom_resource_does_not_stop_the_other_checks(judge, manifest):
    """No schema says which types its fields have."""
    others = [made("Secret", data={"a": ""})] * 2 + [service("a", {"port": 1}, labels=APP)]
    paths = set()
    for path, _ in leaves(manifest["spec"], ("spec",)):
        paths.update(path[:end] for end in range(1, len(path) + 1))
    for path in paths:
        for value in (1, ["a"]):
            changed = clone(manifest) | {"apiVersion": "argoproj.io/v1alpha1"}
            part_at(changed, path[:-1])[path[-1]] = value
            assert "object-twice" in codes(judge, changed, *others), path


def test_a_spare_volume_is_excused_in_each_template_whose_defaults_have_one():
    spare = workload(pod={"volumes": [{"name": "a", "emptyDir": {}}, {"name": "b", "secret": {}}]})
    objects = {"templates/b.yaml": spare, "templates/c.yaml": spare, FILE: workload()}
    files = {file: dump(manifest) for file, manifest in objects.items()}
    judge = RenderJudge(measured(files=files), Judge(34))
    judge.note_objects([])
    is_reported = ["volume-not-mounted" in codes(judge, spare, file=file) for file in files]
    assert is_reported == [False, False, True]
