"""The index of one render's objects."""

import pytest

from tests.chart.bugs.rendered import made, release_of

PASSIVE = """Certificate Issuer ClusterIssuer ServiceMonitor PodMonitor PrometheusRule HTTPRoute
GRPCRoute Route VerticalPodAutoscaler ScaledObject VirtualService SecurityContextConstraints"""


def test_only_an_unknown_custom_kind_may_have_an_operator():
    objects = [made(kind, apiVersion="example.com/v1") for kind in PASSIVE.split()]
    objects += [made("Job"), made("Ingress")]
    assert not release_of(*objects).has_operator
    assert release_of(*objects, made("Database", apiVersion="example.com/v1")).has_operator


def test_a_certificate_stands_for_its_secret():
    certificate = made("Certificate", namespace="n", spec={"secretName": "tls"})
    release = release_of(certificate, made("Secret"))
    assert (release.names_of("Secret"), release.names_of("Certificate")) == (["tls", "a"], ["a"])
    assert release.find("Secret", "tls", "n") == certificate


@pytest.mark.parametrize(
    ("kind", "rule", "expected"),
    [
        ("Role", {"resources": ["pods"], "verbs": ["patch"]}, True),
        ("Role", {"resources": ["pods"], "verbs": ["get"]}, False),
        ("Role", {"resources": ["nodes"], "verbs": ["patch"]}, False),
        ("Role", {"resources": ["pods"], "verbs": None}, False),
        ("ClusterRole", {"resources": ["pods"], "verbs": ["patch"]}, False),
    ],
)
def test_a_role_may_let_pods_label_each_other(kind, rule, expected):
    release = release_of(made("Secret"), made(kind, rules=[{"resources": None}, rule]))
    assert release.may_label_pods is expected
