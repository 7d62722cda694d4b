"""What a chart makes is collected across all its renders."""

from chartgen.helm.program import Sourced
from tests.chart.bugs.rendered import made, reading, release_of, service, workload


def test_each_template_that_makes_or_uses_an_object_is_kept():
    objects = made("Secret"), reading("Secret", "a")
    history = release_of(*(Sourced(file, each) for file in "12" for each in objects)).history
    assert history.makers["Secret", "a"] == history.users["Secret", "a"] == {"1", "2"}


def test_the_labels_and_ports_of_all_pods_and_services_are_kept():
    pods = [workload(pod_labels={"a": n}, main={"ports": [{"containerPort": n}]}) for n in (1, 2)]
    history = release_of(
        *pods,
        service("a", {"name": "x", "port": 3, "targetPort": 4}, {"port": 5}, labels={"b": 1}),
        service("a", {"name": "x", "port": 6}, {"name": "y", "port": 7, "targetPort": "web"}),
        made("Thing", labels={"c": 1}, spec={"ports": [{"port": 8}]}),
    ).history
    assert history.label_sets == [{"a": 1}, {"a": 2}, {"b": 1}, {}]
    assert history.container_ports == {1, 2}
    assert history.target_ports == {("a", "x"): {4, 6}, ("a", "None"): {5}}
