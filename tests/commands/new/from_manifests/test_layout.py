"""Each object's template file, and the path of its values."""

import pytest

from tests.commands.new.from_manifests.builders import app, layout_of, thing

TWO = [app("Deployment/a", "serviceAccountName: sa, secretName: s"), app("Job/b", "secretName: s")]
KINDS = {
    "Service": "service service services",
    "ConfigMap": "configmap config configMaps",
    "Secret": "secret secret secrets",
    "PersistentVolumeClaim": "pvc persistence claims",
    "HorizontalPodAutoscaler": "hpa autoscaling autoscalers",
    "PodDisruptionBudget": "pdb podDisruptionBudget podDisruptionBudgets",
    "Ingress": "ingress ingress ingresses",
    "HTTPRoute": "httproute httpRoute httpRoutes",
    "GRPCRoute": "grpcroute grpcRoute grpcRoutes",
    "Route": "route route routes",
}
RESERVED = """gpu global enabled prefix-with-release manage-namespace credentials name-override
    fullname-override replica-count schedule image args env extra-env resources containers
    node-selector tolerations affinity volume-claims pools strategy update-strategy serve-config
    pod-labels pod-annotations image-pull-secrets pod-security-context security-context
    priority-class-name extra-volumes extra-volume-mounts startup-probe liveness-probe
    readiness-probe service services"""


def places(*objects, earlier=None):
    """Give each object's file, without its folder and suffix, and its values path."""
    layout = layout_of(objects, earlier)
    chosen = [layout[id(each)] for each in objects]
    stems = [each.file.removeprefix("templates/").removesuffix(".yaml") for each in chosen]
    return [
        f"{stem} {'.'.join(each.values)}".strip() for stem, each in zip(stems, chosen, strict=True)
    ]


@pytest.mark.parametrize("kind", KINDS)
def test_one_object_of_a_kind_is_named_after_the_kind_and_several_after_themselves(kind):
    stem, single, many = KINDS[kind].split()
    assert places(app(), thing(f"{kind}/a")) == ["deployment", f"{stem} {single}"]
    several = places(app(), thing(f"{kind}/a"), thing(f"{kind}/b"))
    assert several == ["deployment", f"a-{stem} {many}.a", f"b-{stem} {many}.b"]


@pytest.mark.parametrize(
    ("identity", "fields", "path"),
    [
        ("Service/x", "spec: {selector: {app: b}}", "b.service"),
        ("Service/x", "spec: {selector: app=b}", "service"),
        (
            "PodDisruptionBudget/x",
            "spec: {selector: {matchLabels: {app: a}}}",
            "a.podDisruptionBudget",
        ),
        (
            "HorizontalPodAutoscaler/x",
            "spec: {scaleTargetRef: {kind: Job, name: b}}",
            "b.autoscaling",
        ),
        (
            "HorizontalPodAutoscaler/x",
            "spec: {scaleTargetRef: {kind: Job, name: c}}",
            "autoscaling",
        ),
        ("Secret/s", "", "secret"),
        ("ServiceAccount/sa", "", "a.serviceAccount"),
        ("ServiceAccount/unused", "", "serviceAccount"),
    ],
)
def test_values_nest_under_the_one_workload_that_an_object_serves(identity, fields, path):
    no_workload = thing("Thing/t", "serviceAccountName: sa")
    assert places(*TWO, thing(identity, fields), no_workload)[2].split()[1] == path


@pytest.mark.parametrize(
    ("objects", "wanted"),
    [
        (
            [TWO[0], thing("ServiceAccount/other"), thing("ServiceAccount/sa")],
            [
                "deployment",
                "other-serviceaccount serviceAccounts.other",
                "sa-serviceaccount serviceAccount",
            ],
        ),
        (
            [app("Job/argo-a"), app("Job/argo-my-job"), thing("Thing/argo-c"), thing("Thing/d")],
            ["a-job a", "my-job myJob", "c-thing", "d-thing"],
        ),
        ([app("Job/x-a"), app("Job/y-a")], ["x-a-job xA", "y-a-job yA"]),
        (
            [app("Job/x-a"), thing("Thing/x-b"), thing("Thing/c")],
            ["job", "x-b-thing", "c-thing"],
        ),
        (
            [app(f"Job/{namespace}/a") for namespace in "wxyz"],
            ["a-job a", "a-job2 aJob", "a-job3 aJob2", "a-job4 aJob3"],
        ),
        (
            [thing("Secret/a-b"), thing("Secret/ab")],
            ["a-b-secret secrets.aB", "ab-secret secrets.ab2"],
        ),
        (
            [thing("Role/:A::b.c"), thing("Role/" + "a" * 99), thing("_/a")],
            ["a-b.c-role", "a" * 85 + "-role", "object"],
        ),
        ([thing("CustomResourceDefinition/a.io")], ["crds/a.io"]),
    ],
)
def test_names_are_short_safe_and_distinct(objects, wanted):
    assert places(*objects) == wanted


def test_a_workload_takes_no_key_that_means_something_else():
    layout = layout_of([app(f"Job/{name}") for name in RESERVED.split()])
    assert [each.key for each in layout.values() if not each.key.endswith("Job")] == []


def test_an_earlier_object_keeps_its_place_and_no_new_one_takes_it():
    earlier = {
        "Job.batch/old": {"file": "templates/Deployment.yaml", "key": "web"},
        "Secret/old": {"file": "templates/s.yaml", "values": ["secrets", "new"]},
    }
    objects = [app("Job/old"), thing("Secret/old"), app(), thing("Secret/new")]
    assert places(*objects, earlier=earlier) == [
        "Deployment",
        "s secrets.new",
        "web-deployment webDeployment",
        "new-secret secrets.new2",
    ]
    assert [each.as_data() for each in layout_of(objects[:2], earlier).values()] == [
        *earlier.values()
    ]
