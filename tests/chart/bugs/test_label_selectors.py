"""Selectors that match nothing or too much, and ports that what they select lacks."""

import pytest

from chartgen.chart.bugs.label_selectors import overlapping_workloads, selector_symptoms
from chartgen.diagnostics import diagnostic
from tests.chart.bugs.rendered import (
    APP,
    HOOK,
    OPERATED,
    made,
    messages,
    places,
    release_of,
    service,
    workload,
)

WRONG, THEIRS = {"app": "rel-b"}, {"app": "b"}
POD_NAME, POD_INDEX = "statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index"
NO_POD = "spec.selector names labels that no pod of the release has."
NO_SERVICE = "spec.selector names labels that no Service of the release has."
LABELLER = made("Role", rules=[{"resources": ["pods"], "verbs": ["patch"]}])
HTTP = {"name": "http", "port": 80}


def listening(number, name="a", **more):
    return workload(name=name, main={"ports": [{"name": "web", "containerPort": number}]}, **more)


def selecting(kind, labels, **spec):
    return made(kind, spec={"selector": {"matchLabels": labels}, **spec})


def found(*objects, **more):
    symptoms = selector_symptoms(release_of(*objects, **more))
    return [message.partition(", ")[2] for message in messages(symptoms)]


@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        ([service(selector=WRONG)], [NO_POD]),
        ([service(selector=WRONG), workload(pod_labels=WRONG, annotations=HOOK)], [NO_POD]),
        ([service(selector=WRONG), OPERATED], []),
        ([service(selector=WRONG), LABELLER], []),
        ([service(selector=THEIRS)], []),
        ([service(selector=None)], []),
        ([service(selector=APP | {POD_NAME: "a-0", POD_INDEX: "0"})], []),
        ([service("a", HTTP, selector={POD_NAME: "a-0"}), listening(81, "b")], []),
        ([selecting("PodDisruptionBudget", THEIRS)], [NO_POD]),
        ([selecting("PodDisruptionBudget", {"app": "my-app"})], []),
        ([selecting("PodMonitor", WRONG)], [NO_POD]),
        ([selecting("PodMonitor", None)], []),
        ([selecting("Thing", WRONG)], []),
        (
            [
                made(
                    "PodMonitor",
                    spec={"selector": {"matchLabels": WRONG, "matchExpressions": [{}]}},
                )
            ],
            [],
        ),
        ([selecting("ServiceMonitor", APP)], []),
        ([selecting("ServiceMonitor", APP), service()], [NO_SERVICE]),
        (
            [service(namespace="n")],
            ["spec.selector names pods that the chart makes in another namespace."],
        ),
        ([service(selector=THEIRS, namespace="n"), workload(pod_labels=THEIRS)], []),
        (
            [
                selecting("ServiceMonitor", WRONG),
                service(selector=None, labels=WRONG, namespace="n"),
            ],
            [],
        ),
        (
            [
                service("a", {"targetPort": "web"}, {"targetPort": "b"}, {"targetPort": ""}),
                workload(),
            ],
            ["spec.ports[1].targetPort names the port b, which its pods lack."],
        ),
        (
            [selecting("PodMonitor", APP, podMetricsEndpoints=[{"port": "web"}, {"port": "b"}])],
            ["spec.podMetricsEndpoints[1].port names the port b, which its pods lack."],
        ),
        (
            [
                selecting("ServiceMonitor", APP, endpoints=[{"port": "http"}, {"port": "web"}]),
                service("a", HTTP, labels=APP),
            ],
            ["spec.endpoints[1].port names the port web, which its Services lack."],
        ),
        (
            [service("a", HTTP, HTTP), listening(81, "b"), listening(81, "c")],
            ["the selector also matches the pods of Deployment/b."],
        ),
    ],
)
def test_a_selector_is_checked_against_the_release(objects, expected):
    assert found(listening(80), *objects) == expected


def test_a_selector_without_the_releases_name_is_the_charts_if_other_values_match_it():
    objects = workload(), service(selector=THEIRS), selecting("ServiceMonitor", {"b": "c"})
    otherwise = [workload(pod_labels=THEIRS), service(labels={"b": "c"})]
    symptoms = list(selector_symptoms(release_of(*objects, otherwise=otherwise)))
    assert [each.blamed for each in symptoms] == [
        {"matchLabels": THEIRS},
        {"matchLabels": {"b": "c"}},
    ]


def test_a_monitor_must_not_reach_the_same_pods_twice():
    monitor = selecting("ServiceMonitor", APP, endpoints=[{"port": "http"}] * 2)
    services = [service("a", labels=APP), service("b", HTTP, selector=THEIRS, labels=APP)]
    services += [service(name, HTTP, labels=APP) for name in "cde"]
    (symptom,) = selector_symptoms(release_of(monitor, *services))
    assert symptom.diagnostic == diagnostic(
        "scraped-twice", object="ServiceMonitor/a", one="c", other="d"
    )


@pytest.mark.parametrize(
    ("pod", "others", "values", "is_found"),
    [
        (listening(80), [], {"port": 81, "ports": [82]}, True),
        (listening(80), [], {"ports": [{"port": 81}]}, False),
        (workload(), [], {}, False),
        (listening(81), [], {}, False),
        (listening(80, pod={"hostname": "a81"}), [], {}, False),
        (listening(80), [made("ConfigMap", data={"a": ":81"})], {}, False),
        (listening(80), [made("ConfigMap", data={"a": ":81"}, annotations=HOOK)], {}, True),
        (listening(80), [made("ConfigMap", data={"a.conf": ""})], {}, True),
        (listening(80), [made("Secret", data={"a": "", "a.conf": ""})], {}, False),
        (listening(80), [made("Secret", data={"a": "81"})], {}, True),
    ],
)
def test_a_port_that_pods_have_only_under_other_values(pod, others, values, is_found):
    objects = pod, service("a", {"targetPort": "web"}, HTTP | {"targetPort": 81}), *others
    symptoms = selector_symptoms(release_of(*objects, values=values, otherwise=[listening(81)]))
    assert ("refers-to-nothing spec.ports[1].targetPort" in places(symptoms)) is is_found


@pytest.mark.parametrize(
    ("earlier", "is_found"),
    [
        (service("a", HTTP), True),
        (service("b", HTTP), False),
        (service("a", {"port": 80}), False),
        (service("a", HTTP) | {"kind": "Thing"}, False),
    ],
)
def test_a_port_that_has_moved_away_from_its_pods(earlier, is_found):
    objects = listening(80), service("a", HTTP | {"port": 81})
    expected = ["spec.ports[0].targetPort names the port 81, which its pods lack."] * is_found
    assert found(*objects, otherwise=[earlier]) == expected


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        ([workload("DaemonSet")], [("DaemonSet/a", "warning"), ("Deployment/a", "warning")]),
        (
            [workload("StatefulSet", name, pod_labels=APP | {"b": name}) for name in "bc"],
            [("StatefulSet/b", "note")],
        ),
        (
            [
                workload("Job"),
                workload("DaemonSet", namespace="n"),
                workload(name="b", pod_labels={}),
            ],
            [],
        ),
    ],
)
def test_a_workload_must_not_select_the_pods_of_another(others, expected):
    symptoms = overlapping_workloads(release_of(workload(), *others))
    assert [
        (each.diagnostic.message.split()[-1], each.diagnostic.severity) for each in symptoms
    ] == [(f"{other}.", severity) for other, severity in expected]
